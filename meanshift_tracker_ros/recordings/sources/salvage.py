"""Reading MCAP files and ROS 1 bags from the front, for those that rosbags refuses.

A recorder writes the index last, so a crash loses it; a whole MCAP file may hold more than ROS 2's
messages. A chunk that is cut short gives the messages before the cut, and a corrupt one is passed
over. A scan that met any damage ends with an exception.
"""

import bz2
import struct
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from io import SEEK_END, BytesIO
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import lz4.frame

from ...imaging.memory import raise_if_out_of_memory

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


class DamageError(Exception):
    pass


class Channel(NamedTuple):
    """`definition` is the type's .msg text, or empty if the bag has none."""

    topic: str
    type: str
    definition: str
    ros1: bool = False


class RawMessage(NamedTuple):
    channel: Channel
    time: int
    data: bytes | memoryview


_MCAP_FOOTER_SIZE = 20
_MCAP_FOOTER, _MCAP_SCHEMA, _MCAP_CHANNEL, _MCAP_MESSAGE, _MCAP_CHUNK = 2, 3, 4, 5, 6
_ROS1_MESSAGE, _ROS1_CHUNK, _ROS1_CHUNK_INFO, _ROS1_CONNECTION = b"\x02", b"\x05", b"\x06", b"\x07"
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


class _Scan(ABC):
    """An iterable of a file's messages."""

    magic: bytes

    def __init__(self, path: Path) -> None:
        self._path = path
        self._saw_the_end = self._saw_damage = False

    def __iter__(self) -> Iterator[RawMessage]:
        with self._path.open("rb") as stream:
            cursor = _Cursor(stream)
            if cursor.read(len(self.magic)) == self.magic:
                yield from self._records(cursor)
        if self._saw_damage or not self._saw_the_end:
            raise DamageError

    @abstractmethod
    def _records(self, cursor: _Cursor) -> Iterator[RawMessage]: ...

    def _chunk(self, data: bytes, compression: bytes) -> Iterator[RawMessage]:
        try:
            if compression in _DECOMPRESSORS:
                decompressor = _DECOMPRESSORS[compression]()
                data = decompressor.decompress(data, _MAX_RECORD)
                self._saw_damage |= not decompressor.eof
            yield from self._records(_Cursor(BytesIO(data)))
        except (EOFError, OSError, RuntimeError, ValueError, KeyError, zstd.ZstdError) as error:
            raise_if_out_of_memory(error)
            self._saw_damage = True


class McapScan(_Scan):
    magic = b"\x89MCAP0\r\n"

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._schemas: dict[int, tuple[str, str, bool]] = {}
        self._channels: dict[int, Channel] = {}

    def _records(self, cursor: _Cursor) -> Iterator[RawMessage]:
        while cursor.left and not self._saw_the_end:
            kind, size = cursor.numbers("BQ")
            # A chunk that was still open has a length past the end of the file.
            body = _Cursor(BytesIO(cursor.read(size, partly=kind == _MCAP_CHUNK)))
            if kind == _MCAP_SCHEMA:
                (key,) = body.numbers("H")
                name, encoding, text = body.sized().decode(), body.sized(), body.sized()
                definition = text.decode() if encoding in (b"ros1msg", b"ros2msg") else ""
                ros1 = encoding == b"ros1msg"
                self._schemas[key] = _ros2_name(name) if ros1 else name, definition, ros1
            elif kind == _MCAP_CHANNEL:
                key, schema = body.numbers("HH")
                topic = body.sized().decode()
                self._channels[key] = Channel(topic, *self._schemas.get(schema, ("", "", False)))
            elif kind == _MCAP_MESSAGE:
                key, _, time, _ = body.numbers("HIQQ")
                if key in self._channels:
                    yield RawMessage(self._channels[key], time, body.read(body.left))
            elif kind == _MCAP_CHUNK:
                body.numbers("QQQI")
                compression = body.sized()
                (size,) = body.numbers("Q")
                yield from self._chunk(body.read(size, partly=True), compression)
            elif not kind:
                raise EOFError  # zeros, which a file system leaves after a power cut
            self._saw_the_end |= kind == _MCAP_FOOTER and size == _MCAP_FOOTER_SIZE


class Ros1Scan(_Scan):
    magic = b"#ROSBAG V2.0\n"

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._channels: dict[bytes, Channel] = {}

    def _records(self, cursor: _Cursor) -> Iterator[RawMessage]:
        while cursor.left:
            header = _fields(cursor.sized())
            data = cursor.sized(partly=header["op"] == _ROS1_CHUNK)
            if header["op"] == _ROS1_CONNECTION:
                about = _fields(data)
                self._channels[header["conn"]] = Channel(
                    header["topic"].decode(),
                    _ros2_name(about["type"].decode()),
                    about["message_definition"].decode(),
                    ros1=True,
                )
            elif header["op"] == _ROS1_MESSAGE and header["conn"] in self._channels:
                seconds, nanoseconds = struct.unpack("<II", header["time"])
                time = seconds * 10**9 + nanoseconds
                yield RawMessage(self._channels[header["conn"]], time, data)
            elif header["op"] == _ROS1_CHUNK and data:
                # A chunk that was still open has length 0, and its records simply follow.
                yield from self._chunk(data, header["compression"])
            self._saw_the_end |= header["op"] == _ROS1_CHUNK_INFO


def _ros2_name(ros1_type: str) -> str:
    return ros1_type.replace("/", "/msg/")


def _fields(header: bytes) -> dict[str, bytes]:
    cursor, fields = _Cursor(BytesIO(header)), {}
    while cursor.left:
        name, _, value = cursor.sized().partition(b"=")
        fields[name.decode()] = value
    return fields
