"""The console script."""

import os
import signal
import subprocess
from importlib.metadata import version

import axsnap
from support import BROWSER_ARGUMENTS, PATIENCE, PYTHON_COMMAND, SEEDS, attempt, ref_of, run


def test_output_and_exit_statuses():
    assert run(PYTHON_COMMAND, "snapshot", SEEDS) == f"{axsnap.Snapshot.parse(SEEDS).render()}\n"
    assert run(PYTHON_COMMAND, "--version") == f"axsnap {version('axsnap')}\n"
    assert axsnap.__version__ == version("axsnap")
    assert attempt(PYTHON_COMMAND, "find", SEEDS, "zzqqxx").returncode == 1
    assert attempt(PYTHON_COMMAND, "snapshot", "absent.json").returncode == 2


def test_a_file_name_need_not_be_unicode(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.json")
    path.write_bytes(SEEDS.read_bytes())
    assert "Fenwick" in run(PYTHON_COMMAND, "snapshot", path)


def test_ctrl_c_ends_a_waiting_command_quietly(tmp_path):
    os.mkfifo(pipe := tmp_path / "capture.json")
    command = subprocess.Popen(
        [PYTHON_COMMAND, "count", pipe],
        stderr=subprocess.PIPE,
        # A shell's background jobs inherit an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    # Opening returns once the command has the other end.
    with command, pipe.open("wb"):
        command.send_signal(signal.SIGINT)
        assert command.wait(PATIENCE) == -signal.SIGINT
        assert command.stderr.read() == b""


def test_the_background_process_starts_through_python(site, tmp_path):
    (tmp_path / "axsnap.py").write_text("raise SystemExit('the working folder was imported')")
    flags = [f"--browser-arg={argument}" for argument in BROWSER_ARGUMENTS]
    flags += [f"--name=python-{os.getpid()}", f"--timeout={PATIENCE}"]

    def browser(*words):
        return run(PYTHON_COMMAND, "browser", *flags, *words, cwd=tmp_path)

    try:
        page = browser("navigate", f"{site}/examples/seeds.html")
        assert "Runner beans added" in browser("click", ref_of("Add", page))
    finally:
        browser("close")
