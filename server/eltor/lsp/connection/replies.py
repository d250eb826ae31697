"""A quick way to send long replies."""

import json
from collections.abc import Iterable
from typing import NamedTuple


class PlainJson(NamedTuple):
    """A reply that is JSON already. The protocol's classes take many times as long to send."""

    text: str

    @classmethod
    def of(cls, items: Iterable[object]) -> "PlainJson":
        return cls(json.dumps(list(items)))

    @classmethod
    def joined(cls, texts: Iterable[str]) -> "PlainJson":
        return cls(f"[{','.join(texts)}]")
