"""Fingerprints kept from one run to the next, for as long as the files that they were made from stay the same."""

import json

from eltor.cache import Cache
from eltor.links.ends.index import ArtifactIndex

_FINGERPRINTS = Cache("fingerprints", 4)
_WORTH_IT = 200
"""Fewer are made sooner than the cache is opened."""


class RememberedFingerprints:
    """They only spare making the parts of an artifact that has not changed. A record is never made from them."""

    def __init__(self, index: ArtifactIndex, key: str) -> None:
        """`key` stands for the names and the bytes of the index's files. Without one, nothing is kept."""
        self._known, self._key = index.fingerprints, key
        self._stored: int | None = None

    def recall(self, wanted: int) -> None:
        if self._key and self._stored is None and wanted >= _WORTH_IT:
            pairs = json.loads(_FINGERPRINTS.get(self._key) or "[]")
            self._stored = len(pairs)
            self._known.update(pairs)

    def keep(self) -> None:
        if self._key and len(self._known) - (self._stored or 0) >= _WORTH_IT:
            self._stored = len(self._known)
            _FINGERPRINTS.put(self._key, json.dumps(list(self._known.copy().items())).encode())
