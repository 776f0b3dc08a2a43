"""The items in a recording's stream."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...imaging.frame import Frame
from ...imaging.messages import NANOSECONDS, frame_from_message
from ...imaging.pictures import read_picture

_LAYOUT = "height", "width", "encoding", "is_bigendian", "step"


@dataclass(frozen=True)
class StoredImage:
    """One image as it is stored: a bag's `message`, a picture `file` or a video's `pixels`.

    `index` counts from 0. `stamp` is when it was taken and `time` when it was recorded, both in
    nanoseconds. One that cannot be read has none of the three, and `problem` says why.
    """

    index: int
    stamp: int
    time: int
    message: Any = None
    file: Path | None = None
    pixels: np.ndarray | None = None
    problem: str = "its data is corrupt"

    def since(self, first: StoredImage) -> float:
        """Seconds after `first`, by the recorder's clock: stamps may be zero or jump back."""
        return (self.time - first.time) / NANOSECONDS

    def stamped_for_ros(self) -> StoredImage:
        """A file's time starts at 0, which to ROS means "none" or "the latest"."""
        if self.message is not None:
            return self
        return replace(self, stamp=self.stamp + NANOSECONDS, time=self.time + NANOSECONDS)

    @property
    def layout(self) -> dict[str, Any]:
        """The fields that say how to read a raw image message's data; empty for other images."""
        is_raw = hasattr(self.message, "encoding")
        return {name: getattr(self.message, name) for name in _LAYOUT} if is_raw else {}

    def without_pixels(self) -> StoredImage:
        return StoredImage(self.index, self.stamp, self.time)

    def frame(self) -> Frame:
        """Decode the image; refuses a bad one with the reason."""
        if self.message is not None:
            try:
                return frame_from_message(self.message)
            except AttributeError:
                raise ValueError("the bag's definition of its type is corrupt") from None
        if self.pixels is not None:
            return Frame.of(self.pixels)
        if self.file is None:
            raise ValueError(self.problem)
        return read_picture(self.file)


class DecodedImage(NamedTuple):
    image: StoredImage
    frame: Frame


class BagMessage(NamedTuple):
    """A message on one of a bag's other topics."""

    topic: str
    time: int
    content: Any
