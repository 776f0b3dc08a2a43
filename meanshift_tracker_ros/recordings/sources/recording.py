"""What bags, videos and image folders have in common: a stream of stamped images."""

from __future__ import annotations

import logging
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from ...imaging.messages import NANOSECONDS
from .moment import BEGINNING, Moment
from .stream import BagMessage, DecodedImage, StoredImage

Warn = Callable[[str], None]
log_warning: Warn = logging.getLogger(__package__).warning

DEFAULT_FPS = 30.0
BAD_FRAMES_NAMED = 5
_FRAMES_TIMED = 31


class Recording(ABC):
    """A context manager. Each stream starts at the beginning; read one at a time.

    `topics` maps a bag's topics to their types. `frame_count` is what the source promises,
    if anything, and `damaged` turns true once a part is found missing.
    """

    live = False
    frame_count: int | None = None

    def __init__(self, path: Path, warn: Warn) -> None:
        self.path = path
        self._warn = warn
        self.topics: dict[str, str] = {}
        self.damaged = False
        self._resources = ExitStack()
        self._said: set[str] = set()

    @abstractmethod
    def stored(self, topics: Collection[str] = ()) -> Iterator[StoredImage | BagMessage]:
        """The undecoded images, and the messages on `topics`, in the order recorded."""

    def images(self) -> Iterator[StoredImage]:
        return (each for each in self.stored() if isinstance(each, StoredImage))

    def decoded(
        self, topics: Collection[str] = (), start: Moment = BEGINNING
    ) -> Iterator[StoredImage | DecodedImage | BagMessage]:
        """As `stored`, but from `start` on with frames. A bad frame is reported and left out."""
        first, exposure, good, bad, reason = None, None, 0, 0, "it holds none"
        complaints: list[str] = []  # they wait for a good frame: without one, the error says it all
        for each in self.stored(topics):
            if isinstance(each, BagMessage):
                yield each
                continue
            first, last = first or each.without_pixels(), each
            if not (good or bad or start.reached(each.index, each.since(first))):
                yield each
                continue
            try:
                frame = each.frame()
            except ValueError as error:
                frame, bad, reason = None, bad + 1, str(error)
                if bad <= BAD_FRAMES_NAMED:
                    complaints.append(f"frame {each.index} is skipped: {reason}")
            good += frame is not None
            while good and complaints:
                self.warn_once(complaints.pop(0))
            if frame:
                exposure = frame.expose(exposure)
                yield DecodedImage(each, frame)
        if first and not (good or bad):
            end = f"frame {last.index}, {last.since(first):.2f} s"
            raise ValueError(f"{start} is past the end of {self.path} ({end})")
        if not good:
            raise ValueError(f"{self.path} has no readable frame: {reason}")
        if bad > BAD_FRAMES_NAMED:
            self.warn_once(f"{bad} bad frames were skipped in all")

    def frames(self, start: Moment = BEGINNING) -> Iterator[DecodedImage]:
        """The frames from `start` on; refuses one past the end."""
        return (each for each in self.decoded(start=start) if isinstance(each, DecodedImage))

    def frame_rate(self) -> float:
        """The usual frames a second among the first few, whatever stalls and bursts they have."""
        times = np.array([image.time for image in islice(self.images(), _FRAMES_TIMED)])
        apart = max(len(times) // 5, 1)
        spans = times[apart:] - times[:-apart]
        if not (spans > 0).any():
            return DEFAULT_FPS
        return apart * NANOSECONDS / float(np.median(spans[spans > 0]))

    def topic_named(self, name: str, types: Collection[str], purpose: str) -> str:
        """The bag's spelling of a topic of one of these types; a refusal lists the candidates."""
        candidates = self.topics_of(types)
        for each in candidates:
            if each.strip("/") == name.strip("/"):
                return each
        choice = f"choose from: {', '.join(candidates)}" if candidates else "it has none"
        raise ValueError(f"{self.path} has no {purpose} topic {name!r}; {choice}")

    def topics_of(self, types: Collection[str]) -> list[str]:
        return sorted(name for name, kind in self.topics.items() if kind in types)

    def warn(self, text: str) -> None:
        # ROS's logger refuses the name of a file that is not UTF-8.
        self._warn(text.encode(errors="backslashreplace").decode())

    def warn_once(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self.warn(text)

    def report_damage(self, text: str) -> None:
        self.damaged = True
        self.warn_once(text)

    def close(self) -> None:
        self._resources.close()

    def __enter__(self) -> Recording:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def check_fps(fps: float) -> float:
    if not 0.001 <= fps <= 1e6:
        raise ValueError(f"the frame rate must be from 0.001 to 1000000, not {fps:g}")
    return fps


def visible_entries(folder: Path) -> list[Path]:
    """A folder's entries in natural order (2 before 10, any letter case), hidden ones aside."""

    def natural(path: Path) -> tuple[list[Any], str]:
        parts = re.split(r"(\d+)", path.name.casefold())
        return [int(part) if odd % 2 else part for odd, part in enumerate(parts)], path.name

    return sorted((each for each in folder.iterdir() if each.name[0] != "."), key=natural)
