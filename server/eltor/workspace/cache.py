"""Where eltor keeps what it can always make again."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from platformdirs import user_cache_path

from eltor.core.shipped import SHIPPED

_Value = TypeVar("_Value")
_KEPT_ENTRIES = 32


def cache_folder() -> Path:
    """It may not exist yet."""
    return Path(os.environ.get("ELTOR_CACHE") or user_cache_path("eltor", appauthor=False))


def cache_key(inputs: object) -> str:
    """A file name for whatever follows from `inputs`, whose `repr` must show them in full."""
    return _digest(repr(inputs).encode()).decode()[:32]


@cache
def shipped_key(name: str) -> str:
    """Of a shipped ranker: what was learnt on top of another may have other features."""
    return _digest((SHIPPED / name).read_bytes()).decode()


def read_cached(name: str, parse: Callable[[str], _Value]) -> _Value | None:
    """None for an entry that is missing or damaged."""
    path = cache_folder() / name
    try:
        digest, _, text = path.read_bytes().partition(b"\n")
    except OSError:
        return None
    if digest != _digest(text):
        return None
    # A cache that may only be read is still of use.
    with suppress(OSError):
        os.utime(path)
    return parse(text.decode())


def write_cached(name: str, text: str) -> None:
    """Keeps the most recently used entries of the same folder. A cache that cannot be written costs only time."""
    path, data = cache_folder() / name, text.encode()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_digest(data) + b"\n" + data)
        for stale in sorted(path.parent.iterdir(), key=lambda entry: entry.stat().st_mtime)[:-_KEPT_ENTRIES]:
            stale.unlink()


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()
