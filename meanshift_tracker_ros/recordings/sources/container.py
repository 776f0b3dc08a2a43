"""What a video file says of itself and OpenCV does not tell: its orientation, and if it is whole.

MP4 (and MOV), Matroska (and WebM) and AVI are all trees of named elements with sizes.
"""

import math
import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import SEEK_END
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

_MP4_STARTS = b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip"
_MP4_PARENTS = b"moov", b"trak", b"edts", b"mdia"
_MKV_START, _SEGMENT, _CLUSTER = b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67", b"\x1f\x43\xb6\x75"
_TRACKS, _TRACK, _VIDEO, _PROJECTION = b"\x16\x54\xae\x6b", b"\xae", b"\xe0", b"\x76\x70"
_YAW, _ROLL = b"\x76\x73", b"\x76\x75"
_MKV_PARENTS = _SEGMENT, _CLUSTER, _TRACKS, _TRACK, _VIDEO, _PROJECTION
_AVI_PARENTS = b"RIFF", b"LIST"
_LONGEST_READ = 1 << 16  # no header is longer; a corrupt size must not fill the memory


class Presentation(NamedTuple):
    """A player shows the pixel (x, y) at `(x, y) @ matrix`.

    If `counts_frames`, the file lists its frames; other counts are estimated from the length of
    the longest stream. `seconds` is how much of them an edit list shows.
    """

    matrix: np.ndarray = np.eye(2)
    counts_frames: bool = False
    seconds: float = math.inf


class _BrokenError(Exception):
    """Its text is "truncated" or "damaged"."""


def presentation_of(path: Path) -> Presentation:
    with path.open("rb") as file, suppress(struct.error, ZeroDivisionError, IndexError):
        if (read_header := _header_reader(file)) is _mp4_header:
            return _mp4_presentation(file)
        if read_header is _mkv_header:
            return _mkv_presentation(file)
    return Presentation()


def condition_of(path: Path) -> str:
    """One of "whole", "truncated", "damaged" and, for other kinds of file, "unknown"."""
    with path.open("rb") as file:
        if not (read_header := _header_reader(file)):
            return "unknown"
        try:
            names = {name for name, _ in _elements(file, read_header)}
        except _BrokenError as error:
            return str(error)
    # A recorder writes an MP4's index last.
    return "truncated" if read_header is _mp4_header and b"moov" not in names else "whole"


def _mp4_presentation(file: BinaryIO) -> Presentation:
    movie = track = edits = b""
    video, fragmented = None, False
    with suppress(_BrokenError):
        for name, size in _elements(file, _mp4_header):
            if name == b"mvhd":
                movie = file.read(min(size, _LONGEST_READ))
            elif name == b"tkhd":
                track, edits = file.read(min(size, _LONGEST_READ)), b""
            elif name == b"elst":
                edits = file.read(min(size, _LONGEST_READ))
            elif name == b"hdlr" and file.read(12)[8:] == b"vide":
                video = video or (track, edits)
            fragmented |= name == b"mvex"
    if not video:
        return Presentation()
    track, edits = video
    # The first byte is the version, and version 1 has times of 64 bits.
    matrix = _matrix(track, 52 if track[0] else 40) @ _matrix(movie, 48 if movie[0] else 36)
    if fragmented or not edits:
        return Presentation(matrix, not fragmented)
    (ticks_a_second,) = struct.unpack_from(">I", movie, 20 if movie[0] else 12)
    spans = struct.iter_unpack(">Qq4x" if edits[0] else ">Ii4x", edits[8:])
    ticks = sum(length for length, start in spans if start >= 0)  # the others are delays
    return Presentation(matrix, True, ticks / ticks_a_second or math.inf)


def _matrix(header: bytes, offset: int) -> np.ndarray:
    return np.reshape(struct.unpack_from(">6i", header, offset), (2, 3))[:, :2] / 65536


def _mkv_presentation(file: BinaryIO) -> Presentation:
    degrees: dict[bytes, float] = {}
    with suppress(_BrokenError):
        for name, size in _elements(file, _mkv_header):
            if name == _CLUSTER:
                break
            if name in (_YAW, _ROLL) and size in (4, 8):
                (angle,) = struct.unpack(">f" if size == 4 else ">d", file.read(size))
                degrees.setdefault(name, angle if math.isfinite(angle) else 0.0)
    roll, mirrored = math.radians(degrees.get(_ROLL, 0)), abs(degrees.get(_YAW, 0)) == 180
    turn = np.array([[math.cos(roll), -math.sin(roll)], [math.sin(roll), math.cos(roll)]])
    return Presentation(np.diag([-1 if mirrored else 1, 1]) @ turn)


# Gives an element's name, the size of its content (None: to the end) and whether it has children.
_ReadHeader = Callable[[BinaryIO], tuple[bytes, int | None, bool]]


def _header_reader(file: BinaryIO) -> _ReadHeader | None:
    start = file.read(12)
    if start[4:8] in _MP4_STARTS:
        return _mp4_header
    if start.startswith(_MKV_START):
        return _mkv_header
    return _avi_header if start.startswith(b"RIFF") else None


def _elements(file: BinaryIO, read_header: _ReadHeader) -> Iterator[tuple[bytes, int]]:
    """Each name and size, parents before their children, with `file` at the element's content."""
    end, at, parents_end = file.seek(0, SEEK_END), 0, 0
    while file.seek(at) < end:
        try:
            name, size, is_parent = read_header(file)
        except (struct.error, IndexError, ValueError):
            if at >= parents_end:  # phones append notes of their own
                return
            raise _BrokenError("truncated" if file.tell() >= end else "damaged") from None
        content = file.tell()
        size = end - content if size is None else size
        if content + size > end + 1:  # an AVI may lack its last byte of padding
            if at < parents_end or is_parent or name in (b"mdat", b"moof"):
                raise _BrokenError("truncated")
            return
        yield name, size
        parents_end = max(parents_end, content + size * is_parent)
        at = content if is_parent else content + size


def _mp4_header(file: BinaryIO) -> tuple[bytes, int | None, bool]:
    size, name = struct.unpack(">I4s", file.read(8))
    content = struct.unpack(">Q", file.read(8))[0] - 16 if size == 1 else size - 8
    if size and content < 0:
        raise ValueError
    return name, content if size else None, name in _MP4_PARENTS


def _avi_header(file: BinaryIO) -> tuple[bytes, int | None, bool]:
    name, size = struct.unpack("<4sI", file.read(8))
    if not name.decode("ascii").isprintable():
        raise ValueError
    if name not in _AVI_PARENTS:
        return name, size + size % 2, False
    file.read(4)  # the kind of list
    return name, size - 4 if 4 <= size < 0xFFFFFFFF else None, True


def _mkv_header(file: BinaryIO) -> tuple[bytes, int | None, bool]:
    name, coded = _mkv_number(file), _mkv_number(file)
    unknown = (1 << 7 * len(coded)) - 1  # as a live stream has it
    size = int.from_bytes(coded, "big") & unknown
    return name, None if size == unknown else size, name in _MKV_PARENTS


def _mkv_number(file: BinaryIO) -> bytes:
    """Its first byte has a leading zero for each that follows."""
    first = file.read(1)
    if not first[0]:
        raise ValueError
    return first + file.read(8 - first[0].bit_length())
