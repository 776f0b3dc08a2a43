"""A node ends with the program that started it: an orphaned follower would drive on unseen."""

import ctypes
import signal
import sys

# In a node's environment, this asks for it. `ros2 launch` leaves its nodes running when killed.
END_WITH_PARENT = "MEANSHIFT_END_WITH_PARENT"
_PR_SET_PDEATHSIG = 1


def end_with_parent() -> None:
    """Have SIGTERM sent to this process when its parent ends."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
