"""Reading the command line, and running the module of `commands/` that it names."""

import argparse
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from typing import Any, NoReturn

from ..imaging.memory import OUT_OF_MEMORY, is_out_of_memory, load_numpy
from .support.outputs import discard_standard_output

COMMANDS = "demo", "track", "evaluate", "convert", "explain", "segment"
MISTAKE = 2
_LIBRARY_DEFAULTS = {
    # The commands name each bad frame themselves; these libraries would add pages about it.
    "OPENCV_LOG_LEVEL": "OFF",
    "OPENCV_FFMPEG_LOGLEVEL": "-8",
    # On a busy machine, its threads make small products ten times slower.
    "OPENBLAS_NUM_THREADS": "1",
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # Else `--box -5,0,40,40`, a box that overhangs the image, reads as an unknown flag.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def error(self, message: str) -> NoReturn:
        self.exit(MISTAKE, f"{self.prog}: {message} (see --help)\n")


def run_command(argv: Sequence[str]) -> int:
    parser = _Parser(prog="meanshift-tracker", description="Mean-shift object tracking.")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        command = import_module(f".commands.{name}", __package__)
        subparser = subparsers.add_parser(name, help=command.__doc__, description=command.__doc__)
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    arguments = parser.parse_args(argv or ["--help"])
    for name, value in _LIBRARY_DEFAULTS.items():
        os.environ.setdefault(name, value)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for file names that are not UTF-8
    try:
        load_numpy()  # left to OpenCV, Ctrl-C during it would print "pip install numpy"
        return int(arguments.run(arguments))
    except BrokenPipeError:
        discard_standard_output()
        return 0
    except Exception as error:
        if not (isinstance(error, ValueError | OSError) or is_out_of_memory(error)):
            raise
        reason = OUT_OF_MEMORY if is_out_of_memory(error) else " ".join(str(error).splitlines())
        print(f"meanshift-tracker: {reason}", file=sys.stderr)
        return MISTAKE
