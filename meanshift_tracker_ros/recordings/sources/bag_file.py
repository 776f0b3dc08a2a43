"""One file of a bag: read through its index, or salvaged if that is missing or wrong."""

import shutil
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rosbags import rosbag1, rosbag2
from rosbags.interfaces import MessageDefinitionFormat

from ..message_types import parser
from .recording import Warn
from .salvage import Channel, RawMessage, scan_mcap, scan_ros1, zstd
from .salvage_sqlite import scan_sqlite

_SCANNERS = {".mcap": scan_mcap, ".db3": scan_sqlite, ".bag": scan_ros1}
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
        self.counts: Counter[Channel] = Counter()
        try:
            with self._reader() as reader:
                for each in reader.connections:
                    self.counts[_channel(each)] += each.msgcount
        except Exception as error:
            self._indexed = False
            self.counts = Counter(raw.channel for raw in self._salvage())
            if not self.counts:
                reason = str(error).replace(str(self._path), path.name)
                raise ValueError(f"{path} is not a readable bag: {reason}") from None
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
                    channels = {each.id: _channel(each) for each in wanted}
                    for connection, reached, data in reader.messages(wanted):
                        yield RawMessage(channels[connection.id], reached, data)
                return
            except Exception as error:
                self._report_damage(f"{self._name} is damaged ({error}); reading what is left")
        for raw in self._salvage():
            if raw.channel.topic in topics and raw.time > reached:
                yield raw

    def parse(self, channel: Channel, data: bytes | memoryview) -> Any:
        ros1 = self._kind == ".bag"
        try:
            if not ros1 and data[:4] == _ZSTD_MAGIC:
                data = zstd.decompress(data)
            return parser(channel.type, channel.definition, ros1)(data)
        except Exception as error:
            raise ValueError(str(error)) from None

    def _reader(self) -> Any:
        return (rosbag1 if self._kind == ".bag" else rosbag2).Reader(self._path)

    def _salvage(self) -> Iterator[RawMessage]:
        with suppress(Exception):
            yield from _SCANNERS[self._kind](self._path)

    def _readable(self, path: Path, resources: ExitStack) -> Path:
        """The file in a form, and under a name, that rosbags reads. The original is untouched."""
        plain = Path(resources.enter_context(TemporaryDirectory()), f"bag{self._kind}")
        log = path.with_name(f"{path.name}-wal")
        if path.suffix.lower() == ".zstd":
            with zstd.open(path) as packed, plain.open("wb") as unpacked:
                try:
                    while block := packed.read1(1 << 20):
                        unpacked.write(block)
                except (EOFError, zstd.ZstdError):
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


def _channel(connection: Any) -> Channel:
    described = connection.msgdef.format == MessageDefinitionFormat.MSG
    return Channel(
        connection.topic, connection.msgtype, connection.msgdef.data if described else ""
    )
