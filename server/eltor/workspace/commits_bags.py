"""Bags of terms in the cache folder. The hook starts afresh for each commit, and making them is most of its work."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import Stemmer
from scipy import sparse

from eltor.commits import keys, texts, words
from eltor.recovery import terms
from eltor.recovery.arrays import Sparse
from eltor.workspace.cache import cache_folder, cache_key

_KEPT_BYTES = 512 << 20


@contextmanager
def kept_bags() -> Iterator[texts.Keep]:
    folder = cache_folder() / "commit-bags"
    sources = [Path(str(module.__file__)).read_bytes() for module in (keys, texts, words, terms)]
    code = cache_key((sources, Stemmer.version()))

    def keep(inputs: object, make: Callable[[], Sparse]) -> Sparse:
        path = folder / f"{cache_key((code, inputs))}.npz"
        # A missing file, and whatever zipfile and numpy raise for a damaged one.
        with suppress(Exception):
            matrix = sparse.load_npz(path)
            path.touch()
            return matrix
        matrix = make()
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            sparse.save_npz(path, matrix, compressed=False)
        return matrix

    yield keep
    with suppress(OSError):
        room = _KEPT_BYTES
        for path in sorted(folder.iterdir(), key=lambda path: -path.stat().st_mtime):
            if (room := room - path.stat().st_size) < 0:
                path.unlink()
