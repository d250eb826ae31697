"""Bytes by key, in one SQLite file for each kind of value. A cache that fails costs only time."""

import os
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path, user_state_path

_KEYS_PER_QUERY = 500
_CHECKSUM_BYTES = 4
# After these, the file is still sound and other processes may be using it.
_PASSING_ERRORS = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_PERM,
}


def cache_folder() -> Path:
    """It may not exist yet."""
    return Path(os.environ.get("ELTOR_CACHE") or user_cache_path("eltor", appauthor=False))


def state_folder() -> Path:
    """For what eltor has observed on this machine, and cannot make again. It may not exist yet."""
    return Path(os.environ.get("ELTOR_STATE") or user_state_path("eltor", appauthor=False))


@dataclass(frozen=True)
class Cache:
    """Safe for any number of threads and processes. When it is full, the entries unused for longest go."""

    name: str
    version: int
    """Raise it when the same key would now give another value."""
    max_bytes: int = 64 << 20
    folder: Callable[[], Path] = cache_folder

    @property
    def path(self) -> Path:
        return self.folder() / f"{self.name}.sqlite"

    def get(self, key: str) -> bytes | None:
        """None for an entry that is missing or damaged."""
        return self.get_many([key]).get(key)

    def put(self, key: str, value: bytes) -> None:
        self.put_many({key: value})

    def get_or_make(self, key: str, make: Callable[[], bytes]) -> bytes:
        if (value := self.get(key)) is None:
            self.put(key, value := make())
        return value

    def get_many(self, keys: Sequence[str]) -> dict[str, bytes]:
        values: dict[str, bytes] = {}
        with self._recovering(), closing(self._connect()) as database:
            ageing = sum(_row_range(database)) // 2 if 2 * self.path.stat().st_size > self.max_bytes else 0
            renewed = []
            for start in range(0, len(keys), _KEYS_PER_QUERY):
                some = keys[start : start + _KEYS_PER_QUERY]
                marks = ",".join("?" * len(some))
                query = f"SELECT rowid, key, CAST(value AS BLOB) FROM entries WHERE key IN ({marks})"
                for row, key, stored in database.execute(query, some):
                    value = (stored or b"")[_CHECKSUM_BYTES:]
                    if stored and stored[:_CHECKSUM_BYTES] == self._checksum(key, value):
                        values[key] = value
                        renewed += [(key,)] if row <= ageing else []
            # Rows are evicted in the order of their numbers.
            if renewed:
                with database:
                    database.executemany(
                        "UPDATE entries SET rowid = (SELECT max(rowid) + 1 FROM entries) WHERE key = ?",
                        renewed,
                    )
        return values

    def put_many(self, values: Mapping[str, bytes]) -> None:
        rows = (
            (key, self._checksum(key, value) + value)
            for key, value in values.items()
            if len(value) < self.max_bytes
        )
        with self._recovering(), closing(self._connect()) as database, database:
            database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?)", rows)
            while _used_bytes(database) > self.max_bytes:
                first, last = _row_range(database)
                oldest = first + (last - first) // 8
                if not database.execute("DELETE FROM entries WHERE rowid <= ?", (oldest,)).rowcount:
                    break

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(self.path, timeout=10)
        try:
            database.execute("PRAGMA synchronous = OFF")
            database.execute("CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value BLOB)")
        except sqlite3.Error:
            # Windows cannot delete a damaged file while it is open.
            database.close()
            raise
        return database

    @contextmanager
    def _recovering(self) -> Iterator[None]:
        """A damaged file is deleted, so that the next write starts a new one."""
        try:
            yield
        except (sqlite3.Error, UnicodeError) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _PASSING_ERRORS:
                with suppress(OSError):
                    self.path.unlink()
        except OSError:
            return

    def _checksum(self, key: str, value: bytes) -> bytes:
        """SQLite does not notice damage inside a value. An entry of another version fails this too."""
        return zlib.crc32(value, zlib.crc32(key.encode(), self.version)).to_bytes(_CHECKSUM_BYTES)


def _row_range(database: sqlite3.Connection) -> tuple[int, int]:
    query = "SELECT (SELECT min(rowid) FROM entries), (SELECT max(rowid) FROM entries)"
    first, last = database.execute(query).fetchone()
    return first or 0, last or 0


def _used_bytes(database: sqlite3.Connection) -> int:
    pages, free, size = (
        int(database.execute(f"PRAGMA {name}").fetchone()[0])
        for name in ("page_count", "freelist_count", "page_size")
    )
    return (pages - free) * size
