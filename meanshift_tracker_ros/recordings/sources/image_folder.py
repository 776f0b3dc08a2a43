"""A folder of pictures as a recording."""

import configparser
from collections.abc import Collection, Iterator
from pathlib import Path

from ...imaging.messages import NANOSECONDS
from ..text import read_text
from .recording import DEFAULT_FPS, Recording, Warn, check_fps, visible_entries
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
    def __init__(self, path: Path, files: list[Path], fps: float | None, warn: Warn) -> None:
        super().__init__(path, warn)
        self.frame_count = len(files)
        self._files = files
        self._fps = fps or self._stated_fps() or DEFAULT_FPS

    def stored(self, topics: Collection[str] = ()) -> Iterator[StoredImage]:  # noqa: ARG002
        for index, file in enumerate(self._files):
            stamp = round(index * NANOSECONDS / self._fps)
            yield StoredImage(index, stamp, stamp, file=file)

    def _stated_fps(self) -> float | None:
        """That of a MOTChallenge sequence, which is kept beside the folder of its frames."""
        file = self._files[0].absolute().parent.parent / "seqinfo.ini"
        if not file.is_file():
            return None
        info = configparser.ConfigParser()
        try:
            info.read_string(read_text(file))
            return check_fps(info.getfloat("Sequence", "frameRate"))
        except (OSError, ValueError, configparser.Error) as error:
            reason = str(error).splitlines()[0]
            self.warn(f"{file} gives no frame rate, so it is {DEFAULT_FPS:g}: {reason}")
            return None
