"""Keeping large documents and models as they were read, so that opening a workspace again does not parse them."""

import json
from collections.abc import Callable
from typing import Any

from eltor.cache import Cache, cache_key, installation_key
from eltor.workspace.loading.files import digest_of

_PARSED = Cache("parsed-files", 1, 512 << 20)
_QUICK_TO_PARSE = 200_000
"""Bytes."""


class ParsedFiles:
    """Only a file's first content is kept, or each keystroke would add an entry."""

    def __init__(self, is_read_only: bool) -> None:
        self._is_read_only = is_read_only
        self._seen: set[object] = set()

    def key(self, file: str, data: bytes, options: object = None) -> str:
        """Empty where the cache is not worth it."""
        is_first = (file, options) not in self._seen
        self._seen.add((file, options))
        if not is_first or len(data) < _QUICK_TO_PARSE:
            return ""
        return cache_key((installation_key(), ascii(file), digest_of(data), options))

    def get(self, key: str) -> Any:
        stored = _PARSED.get(key) if key else None
        return stored and json.loads(stored)

    def put(self, key: str, dump: Callable[[], object]) -> None:
        if key and not self._is_read_only:
            _PARSED.put(key, json.dumps(dump(), separators=(",", ":")).encode())
