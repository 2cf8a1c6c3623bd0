"""Times a capture's way to compact text, from each kind of input, beside native Rust and `json`.

The cases take turns, so that a busy machine slows them alike. Install a release build first.
"""

import argparse
import json
import platform
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from axsnap import Input, Snapshot

# Cases run several times in a row, so that one's garbage is not charged to the next every time.
RUN = 5
NATIVE = ["cargo", "run", "--quiet", "--release", "-p", "axsnap-cli", "--example", "bytes_to_text"]


def compact(input: Input) -> str:
    return Snapshot.parse(input).render().text


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def native_seconds(process: "subprocess.Popen[str]", length: int) -> float:
    assert process.stdin and process.stdout  # noqa: PT018 - this is no test
    print(file=process.stdin, flush=True)
    taken, native_length = process.stdout.readline().split()
    assert int(native_length) == length, "native Rust gives other text"
    return float(taken)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("capture", type=Path)
    parser.add_argument("--rounds", type=int, default=40)
    arguments = parser.parse_args()

    raw = arguments.capture.read_bytes()
    parsed, expected = json.loads(raw), compact(raw)
    inputs = {"bytes": raw, "str": raw.decode(), "path": arguments.capture, "dict": parsed}
    assert all(compact(each) == expected for each in inputs.values()), "the inputs disagree"
    work: dict[str, Callable[[], object]] = {
        **{name: partial(compact, each) for name, each in inputs.items()},
        "dict through json.dumps": lambda: compact(json.dumps(parsed)),
        "json.loads alone": partial(json.loads, raw),
    }

    pipe = subprocess.PIPE
    command = [*NATIVE, "--", arguments.capture.resolve()]
    folder = Path(__file__).parent
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, cwd=folder) as process:
        cases = {"native Rust": partial(native_seconds, process, len(expected.encode()))}
        cases |= {name: partial(seconds, each) for name, each in work.items()}
        times: dict[str, list[float]] = {name: [] for name in cases}
        for _ in range(0, arguments.rounds, RUN):
            for name, case in cases.items():
                times[name] += [case() for _ in range(RUN)]

    print(f"{len(raw):,} bytes, Python {platform.python_version()}\n")
    print("| Case | Best, ms | Of native | Median, ms | Of native |\n|---|--:|--:|--:|--:|")
    for name, taken in times.items():
        cells = [
            f"{pick(taken) * 1000:.1f} | {pick(taken) / pick(times['native Rust']):.2f}"
            for pick in (min, statistics.median)
        ]
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
