"""Installs outside the checkout, and runs the main job. The wheel was built from a git URL."""

import os
import sys

import axsnap
from support import SEEDS, run

EXPECTED = f"{axsnap.Snapshot.parse(SEEDS).render()}\n"
JOB = """
import axsnap, importlib.resources, pathlib, sys
assert axsnap.__file__.startswith(sys.prefix)
for name in ("py.typed", "_engine.pyi", "_engine.abi3.so"):
    assert (importlib.resources.files("axsnap") / name).is_file(), name
print(axsnap.Snapshot.parse(pathlib.Path(sys.argv[1])).render())
"""


def test_pip_installs_the_wheel(tmp_path):
    wheel = os.environ["AXSNAP_WHEEL"]
    assert "-cp311-abi3-" in wheel
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path)
    python = tmp_path / "bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", wheel, cwd=tmp_path)
    assert run(python, "-c", JOB, SEEDS, cwd=tmp_path) == EXPECTED
    assert run(tmp_path / "bin/axsnap", "snapshot", SEEDS, cwd=tmp_path) == EXPECTED
