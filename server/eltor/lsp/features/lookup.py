"""Finding elements and requirements by what the user types into a pick list."""

from collections.abc import Callable, Sequence
from heapq import nsmallest
from weakref import WeakKeyDictionary

from eltor.core.artifact import Artifact
from eltor.core.model import NO_PARENT, ModelGraph

MOST_MATCHES = 100

_element_texts: WeakKeyDictionary[ModelGraph, list[str]] = WeakKeyDictionary()


def matching_elements(graph: ModelGraph, query: str) -> list[int]:
    """Linkable or not, by name, container, kind or URI fragment. Slow on a large model."""
    if graph not in _element_texts:
        names = [element.name for element in graph.elements]
        _element_texts[graph] = [
            f"{'' if parent == NO_PARENT else names[parent]}.{e.name} {e.kind} {e.id}".casefold()
            for e, parent in zip(graph.elements, graph.parents, strict=True)
        ]
    if not query.strip():
        return list(graph.linkable[:MOST_MATCHES])
    return _best(_element_texts[graph], query, lambda index: graph.elements[index].name)


def matching_requirements(requirements: Sequence[Artifact], query: str) -> list[int]:
    texts = [f"{requirement.id} {requirement.wording}".casefold() for requirement in requirements]
    return _best(texts, query, lambda index: requirements[index].id)


def _best(texts: Sequence[str], query: str, name_of: Callable[[int], str]) -> list[int]:
    """Those whose text holds every word. First come the shortest names that hold the most of them."""
    words = query.casefold().split()
    matches: Sequence[int] = range(len(texts))
    for word in words:
        matches = [index for index in matches if word in texts[index]]

    def rank(index: int) -> tuple[int, bool, int]:
        name = name_of(index).casefold()
        return sum(word.rpartition(".")[2] not in name for word in words), not name, len(name)

    return nsmallest(MOST_MATCHES, matches, key=rank)
