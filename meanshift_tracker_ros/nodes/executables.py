"""The nodes' entry points. Each imports its node only once Ctrl-C can end it quietly."""

import os
import signal
from functools import partial
from importlib import import_module

from .support.orphans import END_WITH_PARENT, end_with_parent


def _start(node: str) -> int:
    # Until `run` takes the signal over there is nothing to clean up.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if node == "follower" or os.environ.get(END_WITH_PARENT):
        end_with_parent()
    return int(import_module(f".{node}_node", __package__).main())


tracker, player = partial(_start, "tracker"), partial(_start, "player")
locator, follower = partial(_start, "locator"), partial(_start, "follower")
