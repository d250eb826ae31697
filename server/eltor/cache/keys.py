"""Keys that stand for the inputs of a cached value."""

import os
import sys
from functools import cache
from hashlib import sha256
from pathlib import Path

from eltor.core.installation.shipped import SHIPPED


def cache_key(inputs: object) -> str:
    """For whatever follows from `inputs`, whose `repr` must show them in full."""
    return sha256(repr(inputs).encode()).hexdigest()[:32]


@cache
def shipped_key(name: str) -> str:
    """Of a shipped ranker: what was learnt on top of another may have other features."""
    return sha256((SHIPPED / name).read_bytes()).hexdigest()


@cache
def installation_key() -> str:
    """Changes when eltor's own code does, or a package is installed beside it."""
    folders = os.walk(Path(__file__).parents[1])
    paths = sorted(
        f"{folder}/{name}" for folder, _, names in folders for name in names if name.endswith(".py")
    )
    paths += [folder for folder in sys.path if "-packages" in folder and Path(folder).is_dir()]
    return cache_key((sys.version, [(status.st_size, status.st_mtime_ns) for status in map(os.stat, paths)]))
