"""The `axsnap` command."""

import signal
import sys

from axsnap import _engine


def main() -> int:
    """Run the command with this process's arguments, and return its exit status."""
    # Python's handler only sets a flag, which nothing would look at until the command is over.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Without -P, a file named axsnap.py in the working folder would become the background process.
    return _engine.run_command([sys.executable, "-P", "-m", "axsnap"], sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
