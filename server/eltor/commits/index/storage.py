"""Columns in the cache, each in an entry of its own, so that only those in use are read."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from scipy import sparse

from eltor.cache import Cache, cache_key
from eltor.commits.index.columns import Categorical, LazyColumns
from eltor.text import stemming

_COLUMNS = Cache("commit-index", 2, 1 << 30)
"""Raise the version when a reader of exports, the terms or a column change: tests/commits/test_cache.py tells."""


def table_key(inputs: object) -> str:
    return cache_key((stemming.version(), inputs))


def stored_sizes(keys: Sequence[str]) -> dict[str, int]:
    """The number of rows of those tables that the cache has."""
    return {key: int(size) for key, size in _COLUMNS.get_many(keys).items()}


def store_table(key: str, table: LazyColumns, names: Iterable[str]) -> None:
    entries = {f"{key} {name}": _encode(table[name]) for name in names}
    _COLUMNS.put_many(entries | {key: str(len(table)).encode()})


def stored_table(key: str, size: int, make_again: Callable[[], LazyColumns]) -> LazyColumns:
    """`make_again` is called, once, if a column turns out to be damaged or evicted."""
    remade = cache(make_again)

    def load(name: str) -> Any:
        stored = _COLUMNS.get(f"{key} {name}")
        return remade()[name] if stored is None else _decode(stored)

    return LazyColumns(size, load)


def cached_column(inputs: object, make: Callable[[], Any]) -> Any:
    return _decode(_COLUMNS.get_or_make(table_key(inputs), lambda: _encode(make())))


def _encode(column: Any) -> bytes:
    """A line of JSON, then the arrays as they lie in memory."""
    header: dict[str, Any] = {}
    if isinstance(column, Categorical):
        header["values"], arrays = column.values, [column.codes]
    elif isinstance(column, np.ndarray):
        arrays = [column]
    else:
        header["shape"], arrays = column.shape, [column.indptr, column.indices, column.data]
    header["arrays"] = [(array.dtype.str, len(array)) for array in arrays]
    line = json.dumps(header).encode()
    # The padding aligns the arrays, whose items grow no wider from first to last.
    return b"".join([line, b" " * (-(len(line) + 1) % 8), b"\n", *(array.tobytes() for array in arrays)])


def _decode(stored: bytes) -> Any:
    offset, arrays = stored.index(b"\n") + 1, []
    header = json.loads(stored[:offset])
    for kind, length in header["arrays"]:
        arrays.append(np.frombuffer(stored, kind, length, offset))
        offset += arrays[-1].nbytes
    if "shape" in header:
        return sparse.csr_array(tuple(arrays[::-1]), tuple(header["shape"]))
    return Categorical(header["values"], arrays[0]) if "values" in header else arrays[0]
