"""Which notices a workspace's user has seen."""

from pathlib import Path

from eltor.cache import Cache, cache_key

_SHOWN = Cache("notices", 1, 1 << 20)


def is_new_notice(root: Path, notice: str) -> bool:
    """True only the first time that it is asked."""
    key = cache_key((root.as_uri(), ascii(notice)))
    if is_new := _SHOWN.get(key) is None:
        _SHOWN.put(key, b"")
    return is_new
