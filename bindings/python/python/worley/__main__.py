"""The `worley` command, which is also `python -m worley`."""

import signal
import sys

from worley import _worley


def main() -> int:
    # Python's own handler would only note Ctrl-C, to act on it once the command had finished.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _worley.command(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
