"""Values that are slow to compute, kept in SQLite under a key that fixes them."""

import sqlite3
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

Compute = Callable[[list[bytes]], Iterator[tuple[dict[bytes, bytes], bool]]]
"""For the keys that are missing: batches of values, each with whether it may be stored."""

_KEYS_PER_QUERY = 500
_MAX_ENTRIES = 1_000_000
_SEAL = 4


def through_store(store: Path, keys: Sequence[bytes], compute: Compute) -> dict[bytes, bytes]:
    """Each batch is stored as it comes, so what was done before a cancellation is not done again."""
    try:
        store.parent.mkdir(parents=True, exist_ok=True)
        return _through(store, keys, compute)
    except (sqlite3.DatabaseError, OSError):
        # A damaged store is begun anew next time, and one that cannot be written costs only time.
        with suppress(OSError):
            store.unlink()
        return _through(":memory:", keys, compute)


def _through(store: Path | str, keys: Sequence[bytes], compute: Compute) -> dict[bytes, bytes]:
    with closing(sqlite3.connect(store, timeout=60)) as database:
        database.execute("PRAGMA synchronous = OFF")
        database.execute("CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, value BLOB)")
        values: dict[bytes, bytes] = {}
        for start in range(0, len(keys), _KEYS_PER_QUERY):
            some = keys[start : start + _KEYS_PER_QUERY]
            marks = ",".join("?" * len(some))
            rows = database.execute(
                f"SELECT key, CAST(value AS BLOB) FROM entries WHERE key IN ({marks})", some
            )
            values |= {
                key: row[_SEAL:] for key, row in rows if row and row[:_SEAL] == _seal(key, row[_SEAL:])
            }
        for fresh, is_lasting in compute([key for key in keys if key not in values]):
            values.update(fresh)
            if is_lasting:
                with database:
                    sealed = ((key, _seal(key, value) + value) for key, value in fresh.items())
                    database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?)", sealed)
                    database.execute(
                        "DELETE FROM entries WHERE rowid <= (SELECT max(rowid) FROM entries) - ?",
                        (_MAX_ENTRIES,),
                    )
        return values


def _seal(key: bytes, value: bytes) -> bytes:
    """SQLite does not notice damage inside a value."""
    return zlib.crc32(value, zlib.crc32(key)).to_bytes(_SEAL)
