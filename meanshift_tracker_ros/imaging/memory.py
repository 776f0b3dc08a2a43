"""Telling a lack of memory from a bad input: the libraries report it in many ways."""

import errno
import re

_SIGNS = re.compile(
    r"Insufficient memory|bad_alloc"  # OpenCV
    r"|out of memory|not enough memory|allocation_failed"  # SQLite, zstd, LZ4
    r"|failed to map segment|cannot allocate memory"  # loading a library
    r"|can't start new thread",  # no room for its stack
    re.IGNORECASE,
)


def is_out_of_memory(error: BaseException | None) -> bool:
    """Whether a lack of memory caused `error`, or the one that it wraps."""
    while error is not None:
        if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
            return True
        # Our own refusals quote file names, which may say anything.
        if not isinstance(error, ValueError | OSError) and _SIGNS.search(str(error)):
            return True
        error = error.__cause__ or error.__context__
    return False
