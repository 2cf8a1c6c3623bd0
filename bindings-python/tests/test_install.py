"""Installs from a wheel and from a git URL, outside the checkout, and runs the main job.

Builds use the dev profile and the checkout's target folder, so that dependencies compile once.
"""

import os
import shutil
import sys

import pytest

import axsnap
from support import ROOT, SEEDS, run

EXPECTED = f"{axsnap.Snapshot.parse(SEEDS).render()}\n"
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
BUILDING = {**os.environ, "CARGO_TARGET_DIR": str(TARGET), "MATURIN_PEP517_ARGS": "--profile dev"}
JOB = """
import axsnap, importlib.resources, pathlib, sys
assert axsnap.__file__.startswith(sys.prefix)
for name in ("py.typed", "_engine.pyi", "_engine.abi3.so"):
    assert (importlib.resources.files("axsnap") / name).is_file(), name
print(axsnap.Snapshot.parse(pathlib.Path(sys.argv[1])).render())
"""


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git URL with the working tree's files, committed or not."""
    folder = tmp_path_factory.mktemp("repository")
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in names.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for words in (["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "Test"]):
        run("git", *words, cwd=folder)
    return folder.as_uri()


def check_pip_install(folder, requirement):
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    python = folder / "bin/python"
    pip = [sys.executable, "-m", "pip", "--python", python]
    run(*pip, "install", "--no-cache-dir", requirement, cwd=folder, env=BUILDING)
    assert run(python, "-c", JOB, SEEDS, cwd=folder) == EXPECTED
    assert run(folder / "bin/axsnap", "snapshot", SEEDS, cwd=folder) == EXPECTED


def test_pip_installs_the_wheel(tmp_path):
    wheel = os.environ["AXSNAP_WHEEL"]
    assert "-cp311-abi3-" in wheel
    check_pip_install(tmp_path, wheel)


def test_pip_installs_from_git(tmp_path, repository):
    check_pip_install(tmp_path, f"git+{repository}#subdirectory=bindings-python")


def test_cargo_installs_from_git(tmp_path, repository):
    flags = ["--locked", "--debug", "--root", tmp_path]
    run("cargo", "install", "--git", repository, *flags, "axsnap-cli", cwd=tmp_path, env=BUILDING)
    assert run(tmp_path / "bin/axsnap", "snapshot", SEEDS, cwd=tmp_path) == EXPECTED
