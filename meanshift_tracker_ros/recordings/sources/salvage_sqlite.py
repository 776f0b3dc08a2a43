"""Reading a SQLite bag that rosbags refuses: by a query if it is whole, else from its pages.

SQLite cannot read a truncated one, even with `writable_schema`: the pages that lead to the early
rows may lie in the part that is gone, and it then finds no row at all. The layout is that of
https://www.sqlite.org/fileformat2.html.
"""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from .salvage import Channel, DamageError, RawMessage

_TABLE_LEAF = b"\x0d"
# Bytes that an integer column takes, by its type code. Codes 8 and 9 are the values 0 and 1.
_INTEGER_SIZES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8, 8: 0, 9: 0}


def scan_sqlite(path: Path) -> Iterator[RawMessage]:
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)) as database:
        database.execute("PRAGMA writable_schema=ON")  # accepts a file shorter than it claims
        rows = database.execute("SELECT id, name, type FROM topics")
        channels = {key: Channel(topic, kind, "") for key, topic, kind in rows}
        (page_size,) = database.execute("PRAGMA page_size").fetchone()
        if _is_whole(database):
            query = "SELECT topic_id, timestamp, data FROM messages ORDER BY timestamp"
            for key, time, data in database.execute(query):
                yield RawMessage(channels[key], time, data)
            return
    yield from _scan_pages(path, page_size, channels)
    raise DamageError


def _is_whole(database: sqlite3.Connection) -> bool:
    with suppress(sqlite3.DatabaseError):
        return bool(database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))
    return False


def _scan_pages(path: Path, page_size: int, channels: dict[int, Channel]) -> Iterator[RawMessage]:
    with path.open("rb") as stream:

        def page(number: int) -> bytes:
            stream.seek((number - 1) * page_size)
            if len(content := stream.read(page_size)) < page_size:
                raise EOFError
            return content

        for number in range(2, path.stat().st_size // page_size + 1):
            leaf = page(number)
            for cell in range(_number(leaf[3:5]) if leaf.startswith(_TABLE_LEAF) else 0):
                # Rows of other tables, and rows cut short, fail on the way.
                with suppress(EOFError, OSError, LookupError):
                    start = _number(leaf[8 + 2 * cell : 10 + 2 * cell])
                    yield _message(_row(leaf, start, page), channels)


def _row(leaf: bytes, at: int, page: Callable[[int], bytes]) -> bytearray:
    """A row's bytes: some are in its leaf, and the rest in a chain of overflow pages."""
    size, at = _varint(leaf, at)
    _, at = _varint(leaf, at)
    most, least = len(leaf) - 35, (len(leaf) - 12) * 32 // 255 - 23
    local = size if size <= most else least + (size - least) % (len(leaf) - 4)
    local = local if local <= most else least
    row, link = bytearray(leaf[at : at + local]), leaf[at + local : at + local + 4]
    visited = set()
    while len(row) < size:
        if link in visited:
            raise EOFError
        visited.add(link)
        overflow = page(_number(link))
        link = overflow[:4]
        row += overflow[4 : 4 + size - len(row)]
    return row


def _message(row: bytearray, channels: dict[int, Channel]) -> RawMessage:
    """A row of `messages`: the id (stored as null), topic id, time and data."""
    start, key_code, topic_code, time_code = row[:4]
    data_code, end = _varint(row, 4)
    if key_code or data_code % 2 or end != start:
        raise LookupError
    values = []
    for code in (topic_code, time_code):
        end = start + _INTEGER_SIZES[code]
        values.append(_number(row[start:end]) + (code == 9))
        start = end
    return RawMessage(channels[values[0]], values[1], memoryview(row)[start:])


def _varint(data: bytes | bytearray, at: int) -> tuple[int, int]:
    value = 0
    while data[at] & 0x80:
        value, at = value << 7 | data[at] & 0x7F, at + 1
    return value << 7 | data[at], at + 1


def _number(data: bytes | bytearray) -> int:
    return int.from_bytes(data, "big")
