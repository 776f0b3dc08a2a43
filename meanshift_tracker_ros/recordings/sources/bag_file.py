"""One file of a bag: read through its index, or from the front if rosbags cannot."""

import shutil
import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rosbags import rosbag1, rosbag2
from rosbags.interfaces import MessageDefinitionFormat
from rosbags.serde import SerdeError

from ...imaging.memory import raise_if_out_of_memory
from ..message_types import IMAGE, parser
from .recording import Warn
from .salvage import Channel, McapScan, RawMessage, Ros1Scan, zstd
from .salvage_sqlite import scan_sqlite

_SCANNERS: dict[str, Callable[[Path], Iterable[RawMessage]]] = {
    ".mcap": McapScan,
    ".db3": scan_sqlite,
    ".bag": Ros1Scan,
}
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


class BagFile:
    """`counts` gives the number of messages on each channel.

    On damaged data, rosbags and the libraries under it raise exceptions of a dozen unrelated
    kinds, which is why this class catches them all.
    """

    def __init__(self, path: Path, resources: ExitStack, report_damage: Warn) -> None:
        self._name = path
        self._report_damage = report_damage
        self._kind = Path(path.name.lower().removesuffix(".zstd").removesuffix(".active")).suffix
        self._path = self._readable(path, resources)
        self._indexed = True
        self._scanned_whole = False
        self.counts: Counter[Channel] = Counter()
        try:
            with self._reader() as reader:
                for each in reader.connections:
                    self.counts[self._channel(each)] += each.msgcount
        except Exception as error:
            raise_if_out_of_memory(error)
            self._indexed = False
            self.counts = Counter(raw.channel for raw in self._salvage())
            if not (self.counts or self._scanned_whole):
                reason = str(error).replace(str(self._path), path.name)
                raise ValueError(f"{path} is not a readable bag: {reason}") from None
            if not self._scanned_whole:
                report_damage(f"{path} is truncated or damaged; reading the messages that it has")

    def messages(self, topics: Collection[str]) -> Iterator[RawMessage]:
        """The messages on these topics, by the time they were recorded."""
        reached = -1
        if not any(channel.topic in topics for channel in self.counts):
            return
        if self._indexed:
            try:
                # Opened for each pass: a bag of a thousand parts would run out of files.
                with self._reader() as reader:
                    wanted = [each for each in reader.connections if each.topic in topics]
                    channels = {each.id: self._channel(each) for each in wanted}
                    for connection, reached, data in reader.messages(wanted):
                        yield RawMessage(channels[connection.id], reached, data)
                return
            except Exception as error:
                raise_if_out_of_memory(error)
                self._report_damage(f"{self._name} is damaged ({error}); reading what is left")
        for raw in self._salvage():
            if raw.channel.topic in topics and raw.time > reached:
                yield raw

    def parse(self, channel: Channel, data: bytes | memoryview) -> Any:
        try:
            if not channel.ros1 and data[:4] == _ZSTD_MAGIC:
                data = zstd.decompress(data)
            parse = parser(channel.type, channel.definition, channel.ros1)
            if channel.ros1 and channel.type == IMAGE:
                with suppress(SerdeError):
                    return parse(data)
                # RealSense's SDK appends a float32, the depth unit, that it does not declare.
                data = memoryview(data)[:-4]
            return parse(data)
        except Exception as error:
            raise_if_out_of_memory(error)
            raise ValueError(str(error)) from None

    def _reader(self) -> Any:
        return (rosbag1 if self._kind == ".bag" else rosbag2).Reader(self._path)

    def _channel(self, connection: Any) -> Channel:
        described = connection.msgdef.format == MessageDefinitionFormat.MSG
        definition = connection.msgdef.data if described else ""
        return Channel(connection.topic, connection.msgtype, definition, self._kind == ".bag")

    def _salvage(self) -> Iterator[RawMessage]:
        try:
            yield from _SCANNERS[self._kind](self._path)
            self._scanned_whole = True
        except Exception as error:
            raise_if_out_of_memory(error)

    def _readable(self, path: Path, resources: ExitStack) -> Path:
        """The file in a form, and under a name, that rosbags reads. The original is untouched."""
        plain = Path(resources.enter_context(TemporaryDirectory()), f"bag{self._kind}")
        log = path.with_name(f"{path.name}-wal")
        if path.suffix.lower() == ".zstd":
            with zstd.open(path) as packed, plain.open("wb") as unpacked:
                try:
                    while block := packed.read1(1 << 20):
                        unpacked.write(block)
                except (EOFError, zstd.ZstdError) as error:
                    raise_if_out_of_memory(error)
                    self._report_damage(f"{path} is truncated or damaged; unpacking what it has")
        elif log.is_file() and log.stat().st_size:
            # A recorder that crashed left its last messages in SQLite's write-ahead log.
            shutil.copyfile(path, plain)
            shutil.copyfile(log, f"{plain}-wal")
            with suppress(sqlite3.Error), closing(sqlite3.connect(plain)) as database:
                database.execute("PRAGMA wal_checkpoint")
        else:
            path.open("rb").close()  # a lack of permission is no damage
            plain.symlink_to(path.absolute())
        return plain
