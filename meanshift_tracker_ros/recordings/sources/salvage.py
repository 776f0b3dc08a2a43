"""Reading MCAP files and ROS 1 bags from the front, for those whose index is gone.

A recorder writes the index last, so a crash loses it, and rosbags refuses such files.
A chunk that is cut short gives the messages before the cut; a corrupt one is passed over.
"""

import bz2
import struct
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import SEEK_END, BytesIO
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import lz4.frame

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


class Channel(NamedTuple):
    """`definition` is the type's .msg text, or empty if the bag has none."""

    topic: str
    type: str
    definition: str


class RawMessage(NamedTuple):
    channel: Channel
    time: int
    data: bytes | memoryview


_MCAP_MAGIC, _ROS1_MAGIC = b"\x89MCAP0\r\n", b"#ROSBAG V2.0\n"
_MCAP_SCHEMA, _MCAP_CHANNEL, _MCAP_MESSAGE, _MCAP_CHUNK = 3, 4, 5, 6
_ROS1_MESSAGE, _ROS1_CHUNK, _ROS1_CONNECTION = b"\x02", b"\x05", b"\x07"
_DECOMPRESSORS: dict[bytes, Callable[[], Any]] = {
    b"zstd": zstd.ZstdDecompressor,
    b"lz4": lz4.frame.LZ4FrameDecompressor,
    b"bz2": bz2.BZ2Decompressor,
}
# Larger than a chunk that holds the largest image; a corrupt length must not fill the memory.
_MAX_RECORD = 1 << 29


class _Cursor:
    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self.left = stream.seek(0, SEEK_END)
        stream.seek(0)

    def read(self, size: int, partly: bool = False) -> bytes:
        if min(size, self.left) > _MAX_RECORD or (size > self.left and not partly):
            raise EOFError
        data = self._stream.read(min(size, self.left))
        self.left -= len(data)
        return data

    def numbers(self, layout: str) -> tuple[int, ...]:
        return struct.unpack(f"<{layout}", self.read(struct.calcsize(f"<{layout}")))

    def sized(self, partly: bool = False) -> bytes:
        return self.read(self.numbers("I")[0], partly)


def scan_mcap(path: Path) -> Iterator[RawMessage]:
    schemas: dict[int, tuple[str, str]] = {}
    channels: dict[int, Channel] = {}

    def records(cursor: _Cursor) -> Iterator[RawMessage]:
        while cursor.left:
            kind, size = cursor.numbers("BQ")
            # A chunk that was still open has a length past the end of the file.
            body = _Cursor(BytesIO(cursor.read(size, partly=kind == _MCAP_CHUNK)))
            if kind == _MCAP_SCHEMA:
                (key,) = body.numbers("H")
                name, encoding, text = (body.sized().decode() for _ in range(3))
                schemas[key] = name, text if encoding == "ros2msg" else ""
            elif kind == _MCAP_CHANNEL:
                key, schema = body.numbers("HH")
                channels[key] = Channel(body.sized().decode(), *schemas.get(schema, ("", "")))
            elif kind == _MCAP_MESSAGE:
                key, _, time, _ = body.numbers("HIQQ")
                if key in channels:
                    yield RawMessage(channels[key], time, body.read(body.left))
            elif kind == _MCAP_CHUNK:
                body.numbers("QQQI")
                compression = body.sized()
                (size,) = body.numbers("Q")
                yield from _chunk(body.read(size, partly=True), compression, records)
            elif not kind:
                return  # zeros, which a file system leaves after a power cut

    yield from _scan(path, _MCAP_MAGIC, records)


def scan_ros1(path: Path) -> Iterator[RawMessage]:
    channels: dict[bytes, Channel] = {}

    def records(cursor: _Cursor) -> Iterator[RawMessage]:
        while cursor.left:
            header = _fields(cursor.sized())
            data = cursor.sized(partly=header["op"] == _ROS1_CHUNK)
            if header["op"] == _ROS1_CONNECTION:
                about = _fields(data)
                channels[header["conn"]] = Channel(
                    header["topic"].decode(),
                    about["type"].decode().replace("/", "/msg/"),
                    about["message_definition"].decode(),
                )
            elif header["op"] == _ROS1_MESSAGE and header["conn"] in channels:
                seconds, nanoseconds = struct.unpack("<II", header["time"])
                yield RawMessage(channels[header["conn"]], seconds * 10**9 + nanoseconds, data)
            elif header["op"] == _ROS1_CHUNK:
                # A chunk that was still open has length 0, and its records simply follow.
                yield from _chunk(data, header["compression"], records)

    yield from _scan(path, _ROS1_MAGIC, records)


_Records = Callable[[_Cursor], Iterator[RawMessage]]


def _scan(path: Path, magic: bytes, records: _Records) -> Iterator[RawMessage]:
    with path.open("rb") as stream, suppress(EOFError):
        cursor = _Cursor(stream)
        if cursor.read(len(magic)) == magic:
            yield from records(cursor)


def _chunk(data: bytes, compression: bytes, records: _Records) -> Iterator[RawMessage]:
    with suppress(EOFError, OSError, RuntimeError, ValueError, KeyError, zstd.ZstdError):
        if compression in _DECOMPRESSORS:
            data = _DECOMPRESSORS[compression]().decompress(data, _MAX_RECORD)
        yield from records(_Cursor(BytesIO(data)))


def _fields(header: bytes) -> dict[str, bytes]:
    cursor, fields = _Cursor(BytesIO(header)), {}
    while cursor.left:
        name, _, value = cursor.sized().partition(b"=")
        fields[name.decode()] = value
    return fields
