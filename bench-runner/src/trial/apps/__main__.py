"""Lists the jobs, hosts one for a player, or verifies an app's checks. `bench-runner` runs this."""

import json
import signal
import socket
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .kit import Job, NotDoneError, Stage

# A trial that nobody finishes stops its app after this long.
LONGEST_PLAY_SECONDS = 2 * 60 * 60
# A page may save a moment after the last action, as TiddlyWiki does.
SAVING_SECONDS = 3


def jobs_of(app: str) -> dict[str, Callable[[Any], Job]]:
    makers = import_module(f"apps.{app}_jobs").JOBS
    return {f"{app}-{make.__name__.replace('_', '-')}": make for make in makers}


def fault(job: Job, answer: str | None) -> str | None:
    try:
        job.check(answer or "")
    except NotDoneError as error:
        return str(error)
    return None


def list_jobs(*apps: str) -> None:
    print(json.dumps([(name, make.__doc__) for app in apps for name, make in jobs_of(app).items()]))


def host(name: str, seed: str, state: str, work: str, *installed: str) -> None:
    """Print the job, take one answer on a socket in `state`, and reply with the fault or null."""
    app = name.partition("-")[0]
    with socket.socket(socket.AF_UNIX) as door:
        with Stage(installed, Path(state), Path(work), int(seed)) as stage:
            world = import_module(f"apps.{app}_jobs").APP(stage)
            job = jobs_of(app)[name](world)
            door.bind(f"{state}/referee")
            door.listen()
            door.settimeout(LONGEST_PLAY_SECONDS)
            print(json.dumps(f"{world.entrance}\n{job.text}"), flush=True)
            player, _ = door.accept()
            answer = player.makefile(encoding="utf-8").read()
            if verdict := fault(job, answer):
                time.sleep(SAVING_SECONDS)
                verdict = fault(job, answer)
        # Only now, so that the app has stopped when its folder is removed.
        player.sendall(json.dumps(verdict).encode())


def verify(app: str, seed: str, *installed: str) -> None:
    """Fail unless each check refuses an untouched app and a near miss, and accepts the job done."""
    for exactly in (False, True):
        with (
            TemporaryDirectory() as state,
            TemporaryDirectory() as work,
            Stage(installed, Path(state), Path(work), int(seed)) as stage,
        ):
            world = import_module(f"apps.{app}_jobs").APP(stage)
            for name, make in jobs_of(app).items():
                job = make(world)
                if fault(job, None) is None:
                    sys.exit(f"{name} passes on an untouched app")
                found = fault(job, job.imitate(exactly))
                if (found is None) != exactly:
                    sys.exit(f"{name}: {found or 'a near miss passes'}")
                print(f"{name} {'passes when done' if exactly else f'fails on {found}'}")


COMMANDS: dict[str, Callable[..., None]] = {"list": list_jobs, "host": host, "verify": verify}

signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
COMMANDS[sys.argv[1]](*sys.argv[2:])
