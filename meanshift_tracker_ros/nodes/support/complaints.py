"""Warnings that do not flood the log."""

import re
import time
from typing import Any

QUIET_SECONDS = 30.0
MAX_REASONS = 32
MAX_LENGTH = 500
_NUMBER = re.compile(r"(?<![A-Za-z_\d])[-+]?\d[\d.e+-]*(x\d+)?")


class Complaints:
    """Logs a reason once in `QUIET_SECONDS`. Those that differ only in numbers are one reason."""

    def __init__(self, logger: Any) -> None:
        self._logger = logger
        self._said_at: dict[str, float] = {}

    def say(self, text: str) -> None:
        text, now = text[:MAX_LENGTH], time.monotonic()
        said = {key: at for key, at in self._said_at.items() if now - at < QUIET_SECONDS}
        reason = _NUMBER.sub("", text)
        if reason not in said and len(said) < MAX_REASONS:
            said[reason] = now
            self._logger.warning(text)
        self._said_at = said
