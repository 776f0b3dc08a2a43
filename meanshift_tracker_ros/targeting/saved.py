"""A target kept for another day: its remembered views, as a folder of ordinary pictures."""

from os import PathLike
from pathlib import Path

import cv2

from ..imaging.frame import Frame
from ..imaging.pictures import read_picture
from ..tracking.tracker import Tracker

MAX_PICTURES = 64
_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".webp"}


def save_target(tracker: Tracker, folder: str | PathLike[str]) -> None:
    """Write the tracker's remembered views in a new or empty folder."""
    views, folder = tracker.views(), Path(folder).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise ValueError(f"{folder} is not empty: save each target in a folder of its own")
    for number, view in enumerate(views, 1):
        (folder / f"view_{number:02}.png").write_bytes(cv2.imencode(".png", view)[1].tobytes())


def read_target(path: str | PathLike[str]) -> list[Frame]:
    """One cropped picture, or those in a folder by name, for `Tracker.init_from_picture`."""
    path = Path(path).expanduser()
    if not path.is_dir():
        return [read_picture(path)]
    files = sorted(e for e in path.iterdir() if e.suffix.lower() in _SUFFIXES and e.name[0] != ".")
    if not 0 < len(files) <= MAX_PICTURES:
        raise ValueError(
            f"{path} has {len(files)} pictures; a target's folder has 1 to {MAX_PICTURES}"
        )
    return [read_picture(each) for each in files]
