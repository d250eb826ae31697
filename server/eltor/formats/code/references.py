"""References that take a pass over all files to find, and that only the ranker needs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from eltor.core.model import Reference


class LazyReferences(Sequence[Reference]):
    """Found when they are first looked at."""

    def __init__(self, find: Callable[[], Iterable[Reference]]) -> None:
        self._find = find

    @cached_property
    def _found(self) -> list[Reference]:
        return list(dict.fromkeys(self._find()))

    def __getitem__(self, index: Any) -> Any:
        return self._found[index]

    def __iter__(self) -> Iterator[Reference]:
        return iter(self._found)

    def __len__(self) -> int:
        return len(self._found)
