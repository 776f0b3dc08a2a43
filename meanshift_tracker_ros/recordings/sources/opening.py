"""Telling what kind of recording a path is, and opening it."""

import re
from pathlib import Path

from ..message_types import importing_rosbags
from . import image_folder, video
from .image_folder import ImageFolder, pictures_in
from .recording import Recording, Warn, check_fps, log_warning, visible_entries

_BAG_FILE = re.compile(
    r"(?P<name>.+?)(_(?P<part>\d+))?\.(?P<kind>mcap|db3|bag)(\.zstd|\.active)?", re.IGNORECASE
)


def open_recording(
    source: str | Path,
    topic: str | None = None,
    *,
    fps: float | None = None,
    warn: Warn = log_warning,
) -> Recording:
    """Open a bag, a video, an image folder, or a webcam by its index or /dev path.

    `topic` picks among a bag's image topics, and `fps` stamps sources that are not bags.
    `warn` hears of bad frames and missing parts.
    """
    path = Path(source)
    fps = None if fps is None else check_fps(fps)
    if str(source).isdecimal() and not path.exists():
        return video.Webcam(int(str(source)), fps, warn)
    if path.is_char_device():
        return video.Webcam(str(path), fps, warn)
    if not str(source) or not path.exists():
        raise ValueError(f"{str(source)!r} does not exist")
    if path.name == "metadata.yaml":
        path = path.parent
    if files := _bag_files(path):
        if len(files) > 1 and not (_are_parts(files) or _is_bag_folder(path)):
            raise ValueError(f"{path} holds several bags; name one: {_names(files)}")
        with importing_rosbags():
            from .bag import Bag
        return Bag(path, files, topic, warn)
    if not path.is_dir():
        if path.suffix.lower() in image_folder.SUFFIXES:
            return ImageFolder(path, [path], fps, warn)
        return video.Video(path, fps, warn)
    if files := pictures_in(path):
        return ImageFolder(path, files, fps, warn)
    if len(inside := _recordings_inside(path)) == 1:
        return open_recording(inside[0], topic, fps=fps, warn=warn)
    if inside:
        raise ValueError(f"{path} is a folder of recordings; name one: {_names(inside)}")
    raise ValueError(f"{path} holds no bag and no pictures")


def find_recordings(source: str | Path) -> list[Path]:
    """The recording at `source`, or all those below it if it is a folder of recordings."""
    if not str(source):
        raise ValueError("'' does not exist")
    return _recordings_inside(Path(source)) or [Path(source)]


def _recordings_inside(path: Path) -> list[Path]:
    if not path.is_dir() or _is_bag_folder(path):
        return []
    found: list[Path] = []
    for each in visible_entries(path):
        if not each.is_dir():
            if _BAG_FILE.fullmatch(each.name) or video.is_video(each):
                found.append(each)
        elif each.name.lower() in image_folder.FRAME_FOLDERS:
            return []
        elif inside := _recordings_inside(each):
            found += inside
        elif _is_bag_folder(each) or pictures_in(each) or any(each.glob("groundtruth*")):
            found.append(each)
    # A sequence's own pictures outrank the masks or previews that are kept beside them.
    return [] if any(path.glob("groundtruth*")) and pictures_in(path) else found


def _is_bag_folder(path: Path) -> bool:
    """Whether rosbag2 made the folder: it numbers its files from 0."""
    files = _bag_files(path)
    numbered = files and files[0].suffix != ".bag" and _are_parts(files)
    return bool(numbered) or (path / "metadata.yaml").is_file()


def _bag_files(path: Path) -> list[Path]:
    entries = visible_entries(path) if path.is_dir() else [path]
    files = [each for each in entries if _BAG_FILE.fullmatch(each.name) and each.is_file()]
    # Playing a compressed bag leaves its unpacked copy beside it.
    return [each for each in files if each.with_suffix("") not in files]


def _are_parts(files: list[Path]) -> bool:
    names = [match for each in files if (match := _BAG_FILE.fullmatch(each.name))]
    return names[0]["part"] == "0" and len({each["name"] for each in names}) == 1


def _names(paths: list[Path]) -> str:
    return ", ".join(each.name for each in paths[:8]) + (", ..." if len(paths) > 8 else "")
