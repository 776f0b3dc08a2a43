"""A place in a recording, as a user names it."""

from __future__ import annotations

import re
from typing import NamedTuple

_TIME = re.compile(r"(?:(?:(\d+):)?(\d+):)?(\d+\.?\d*|\.\d+)s?")
# Stamps are rounded; frame 3 of a 30 Hz recording still counts as 0.1 s.
_ROUNDING_SECONDS = 1e-6


class Moment(NamedTuple):
    """A frame number, or the seconds since the first frame."""

    frame: int = 0
    seconds: float = 0.0

    @classmethod
    def parse(cls, text: str) -> Moment:
        if text.isdecimal():
            return cls(frame=int(text))
        if not (time := _TIME.fullmatch(text)):
            raise ValueError(f"expected a frame number or a time (2.5s, 1:30), not {text!r}")
        hours, minutes, seconds = map(float, time.groups("0"))
        return cls(seconds=(hours * 60 + minutes) * 60 + seconds)

    def reached(self, frame: int, seconds: float) -> bool:
        return frame >= self.frame and seconds >= self.seconds - _ROUNDING_SECONDS

    def __str__(self) -> str:
        return f"{self.seconds:g} s" if self.seconds else f"frame {self.frame}"


BEGINNING = Moment()
