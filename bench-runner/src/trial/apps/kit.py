"""What every app's jobs are made from. It needs only Python's standard library."""

import json
import os
import re
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

START_SECONDS = 300
# Longer than this, an answer could list every candidate.
LONGEST_ANSWER = 300

FIRST_NAMES = ["Ada", "Bram", "Chiara", "Dmitri", "Elif", "Farid", "Greta", "Hugo", "Ines", "Jonas"]
LAST_NAMES = ["Okafor", "Lind", "Moreau", "Tanaka", "Novak", "Silva", "Haddad", "Weber", "Quinn"]
ADJECTIVES = ["Amber", "Birch", "Cobalt", "Dune", "Ember", "Fjord", "Granite", "Harbour", "Ivory"]
THINGS = ["Kettle", "Lamp", "Stool", "Blanket", "Planter", "Mirror", "Basket", "Clock", "Tray"]
PEOPLE = [f"{first} {last}" for first in FIRST_NAMES for last in LAST_NAMES]
GOODS = [f"{adjective} {thing}" for adjective in ADJECTIVES for thing in THINGS]


class NotDoneError(Exception):
    """The app's state, or the answer, is not what the job asked for."""


class Job(NamedTuple):
    text: str
    # Given the player's answer; raises NotDoneError.
    check: Callable[[str], None]
    # Does the job without a browser, exactly (True) or with one slip (False), and gives the answer.
    imitate: Callable[[bool], str | None]


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise NotDoneError(f"{what}: wanted {wanted!r}, found {found!r}")


def expect_same(what: str, found: Mapping[str, object], wanted: Mapping[str, object]) -> None:
    """Name only the first entry that differs, however many there are."""
    for key in sorted(found.keys() | wanted.keys()):
        expect(f"{what} {key}", found.get(key), wanted.get(key))


def expect_answer(answer: str, wanted: str) -> None:
    """Accept a short answer that holds the wanted value whole. Thousands may be set apart."""
    plain = re.sub(r"(?<=\d),(?=\d{3})", "", answer)
    whole = rf"(?<![\w.]){re.escape(wanted)}(?!\w|\.\w)"
    if len(answer) > LONGEST_ANSWER or not re.search(whole, plain, re.IGNORECASE):
        raise NotDoneError(f"the answer: wanted {wanted!r}, found {answer!r}")


# All that an app stores and a job could damage, by a name for each record.
Records = dict[str, Any]


def by_name(pairs: Iterable[tuple[str, object]]) -> Records:
    """Keep a second record of the same name, so that a duplicate fails a check."""
    records: Records = {}
    for name, record in pairs:
        while name in records:
            name += " again"
        records[name] = record
    return records


def change(
    text: str, read: Callable[[], Records], changes: Records, imitate: Callable[[bool], None]
) -> Job:
    """Make a job that must change these records and no others. None stands for a deleted one."""
    wanted = read() | changes
    return Job(text, lambda _: expect_same("the record", read(), wanted), imitate)


def question(text: str, read: Callable[[], Records], wanted: object, slip: object) -> Job:
    """Make a job that must give one value and change nothing that `read` gives."""
    before = read()

    def check(answer: str) -> None:
        expect_answer(answer, str(wanted))
        expect_same("the record", read(), before)

    return Job(text, check, lambda exactly: str(wanted if exactly else slip))


class Stage(ExitStack):
    """One app's folders, port and random values. Leaving it stops the app."""

    def __init__(self, installed: Sequence[str], state: Path, work: Path, seed: int) -> None:
        super().__init__()
        # The program that runs the app, and the paths of any packages that it needs.
        self.program, *self.packages = installed
        self.state = state
        # The player's working folder: files to upload start here, and downloads must end here.
        self.work = work
        self.random = Random(seed)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port: int = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        # Sent with every call of its API.
        self.headers: dict[str, str] = {}
        self.environment = {
            "HOME": str(state),
            "LANG": "C.UTF-8",
            "PATH": f"{Path(self.program).parent}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": str(Path(__file__).parent.parent),
        }

    def code(self, prefix: str) -> str:
        return f"{prefix}-{self.random.randrange(10_000, 100_000)}"

    def run(self, *words: str) -> None:
        """Run the app's program to its end."""
        process = self._start(words)
        if process.wait() != 0:
            raise RuntimeError(f"{' '.join(words)} failed: {self._log()}")

    def serve(self, *words: str, ready: str) -> None:
        """Start the app's program, and wait until the path `ready` answers."""
        process = self._start(words)
        self.callback(_stop, process)
        deadline = time.monotonic() + START_SECONDS
        while process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                connection = HTTPConnection("127.0.0.1", self.port, timeout=START_SECONDS)
                connection.request("GET", ready)
                if connection.getresponse().status == 200:
                    return
            time.sleep(0.2)
        raise RuntimeError(f"the app did not start: {self._log()}")

    def call(self, method: str, path: str, body: object = None) -> Any:
        """Use the app's JSON API. Bytes are sent as they are."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=START_SECONDS)
        headers = self.headers
        if not isinstance(body, bytes | None):
            body = json.dumps(body).encode()
            headers = headers | {"Content-Type": "application/json"}
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        text = response.read().decode()
        if method == "GET" and response.status == 404:
            raise NotDoneError(f"there is no {path}")
        if response.status >= 300:
            raise RuntimeError(f"{method} {path} gave {response.status}: {text}")
        return json.loads(text or "null")

    def download(self, what: str, content: str, slip: str) -> Job:
        """Make a job that must leave a file with these lines, whatever its name."""

        def check(_answer: str) -> None:
            files = (file for file in self.work.rglob("*") if file.is_file())
            if not any(file.read_bytes().split() == content.encode().split() for file in files):
                raise NotDoneError("no file under the working folder has the wanted content")

        def imitate(exactly: bool) -> None:
            (self.work / "download").write_text(content if exactly else slip)

        return Job(f"{what} into your working folder or a folder under it.", check, imitate)

    def _start(self, words: tuple[str, ...]) -> subprocess.Popen[bytes]:
        with (self.state / "app.log").open("ab") as log:
            return subprocess.Popen(
                [self.program, *words],
                cwd=self.state,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def _log(self) -> str:
        return (self.state / "app.log").read_text(errors="replace")[-2000:]


def _stop(process: subprocess.Popen[bytes]) -> None:
    # Asked first, since only Jupyter itself can stop its kernels.
    process.terminate()
    try:
        process.wait(20)
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
