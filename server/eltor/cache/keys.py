"""Keys that stand for the inputs of a cached value."""

from functools import cache
from hashlib import sha256

from eltor.core.installation.shipped import SHIPPED


def cache_key(inputs: object) -> str:
    """For whatever follows from `inputs`, whose `repr` must show them in full."""
    return sha256(repr(inputs).encode()).hexdigest()[:32]


@cache
def shipped_key(name: str) -> str:
    """Of a shipped ranker: what was learnt on top of another may have other features."""
    return sha256((SHIPPED / name).read_bytes()).hexdigest()
