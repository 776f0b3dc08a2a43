"""The `meanshift-tracker` entry point. All else is imported where Ctrl-C is caught."""

import signal
import sys

INTERRUPTED = 130


def main(argv: list[str] | None = None) -> int:
    heard = False

    def interrupt(*_: object) -> None:
        nonlocal heard
        heard = True
        raise KeyboardInterrupt

    before = signal.signal(signal.SIGINT, interrupt)
    try:
        from .parser import run_command

        return run_command(sys.argv[1:] if argv is None else argv)
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:
        if heard:  # while NumPy loads, it turns a KeyboardInterrupt into an ImportError
            return INTERRUPTED
        raise
    finally:
        signal.signal(signal.SIGINT, before)
