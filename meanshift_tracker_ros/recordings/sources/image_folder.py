"""A folder of pictures as a recording."""

from collections.abc import Collection, Iterator
from pathlib import Path

from ...imaging.messages import NANOSECONDS
from .recording import Recording, Warn, visible_entries
from .stream import StoredImage

SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".pgm", ".ppm", ".tif", ".tiff", ".webp"}
# Where OTB, MOTChallenge and VOT keep a sequence's frames.
FRAME_FOLDERS = {"img", "img1", "color"}


def pictures_in(folder: Path) -> list[Path]:
    """The frames of an image folder or an annotated sequence, in order."""
    entries = visible_entries(folder)
    for each in entries:
        if each.name.lower() in FRAME_FOLDERS and each.is_dir():
            return pictures_in(each)
    return [each for each in entries if each.suffix.lower() in SUFFIXES]


class ImageFolder(Recording):
    def __init__(self, path: Path, files: list[Path], fps: float, warn: Warn) -> None:
        super().__init__(path, warn)
        self.frame_count = len(files)
        self._files = files
        self._fps = fps

    def stored(self, topics: Collection[str] = ()) -> Iterator[StoredImage]:  # noqa: ARG002
        for index, file in enumerate(self._files):
            stamp = round(index * NANOSECONDS / self._fps)
            yield StoredImage(index, stamp, stamp, file=file)
