"""Keeping the indexes of large workspaces, so that opening one again does not read all its words again."""

import marshal
from collections.abc import Callable
from hashlib import sha256
from operator import attrgetter
from typing import Any, TypeVar

from eltor.cache import Cache, cache_key, shipped_key
from eltor.core.project import Project
from eltor.learning.packing import packed, unpacked
from eltor.recovery.index.requirements import StatementIndex
from eltor.recovery.index.targets import TargetIndex
from eltor.recovery.ranking.ranker import shipped_name

_INDEXES = Cache("indexes", 3, 512 << 20)
_QUICK_TO_INDEX = 1000
"""Elements or requirements."""

_Index = TypeVar("_Index", TargetIndex, StatementIndex)


def models_key(project: Project) -> str:
    """Of all that `TargetIndex` reads. A change to the features comes with new rankers."""
    graph = project.graph
    described = list(map(attrgetter("kind", "name", "text", "role", "caption", "attributes"), graph.elements))
    unnamed = [element.id for element in graph.elements if not element.name.strip()]
    bodies = list(map(project.body, range(len(graph.elements))))
    structure = (list(graph.parents), list(graph.linkable), list(map(tuple, graph.references)))
    # Quicker than `repr`. Later versions of the format also tell which objects are shared.
    content = sha256(marshal.dumps((described, unnamed, bodies, structure), 2)).hexdigest()
    return cache_key((shipped_key(shipped_name(with_encoder=False)), project.language, content))


def texts_key(project: Project, models: str) -> str:
    """Of all that `StatementIndex` reads, where `models` is the `models_key`."""
    requirements = [(r.id, r.file, r.name, r.text, r.headings, r.parent) for r in project.requirements]
    return cache_key((models, requirements, sorted(project.glossary.items()), project.prose))


def cached_index(project: Project, models: str) -> StatementIndex:
    targets = _cached(models, len(project.graph.elements), lambda stored: TargetIndex(project, stored))
    return _cached(
        texts_key(project, models),
        len(project.requirements),
        lambda stored: StatementIndex(project, targets, stored=stored),
    )


def _cached(key: str, size: int, make: Callable[[dict[str, Any] | None], _Index]) -> _Index:
    if size < _QUICK_TO_INDEX:
        return make(None)
    if data := _INDEXES.get(key):
        return make(unpacked(data))
    _INDEXES.put(key, packed((index := make(None)).stored()))
    return index
