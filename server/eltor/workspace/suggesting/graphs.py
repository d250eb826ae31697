"""The artifacts of a level as the graph in which the ranker searches, whatever they are."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import accumulate
from posixpath import basename, splitext
from typing import NamedTuple

from eltor.core.artifact import REQUIREMENT, Artifact
from eltor.core.model import NO_PARENT, ModelGraph, Reference
from eltor.formats.documents.common.relations import names_link
from eltor.formats.reader import Contents

_ID = re.compile(r"\w+(?:[-.#~]+\w+)*")


class LevelGraph(NamedTuple):
    """Of one group's share of a level, or of all of them."""

    graph: ModelGraph
    body: Callable[[int], str] = lambda element: ""


def requirement_graph(requirements: Sequence[Artifact]) -> LevelGraph:
    """They are the linkable ones, in the same order. Their documents, sections and parents contain them."""
    elements: list[Artifact] = []
    parents: list[int] = []
    linkable = []
    containers: dict[tuple[str, ...], int] = {}
    holders: dict[tuple[str, str | None], int] = {}

    def add(artifact: Artifact, parent: int) -> int:
        elements.append(artifact)
        parents.append(parent)
        return len(elements) - 1

    for requirement in requirements:
        file, outer = requirement.file, NO_PARENT
        for depth, name in enumerate((splitext(basename(file))[0], *requirement.headings)):
            if (key := (file, *requirement.headings[:depth])) not in containers:
                containers[key] = add(
                    Artifact(file, f"/{len(elements)}", "section" if depth else "document", name), outer
                )
            outer = containers[key]
        # A link field would give away the links that are learnt from.
        attributes = tuple(
            pair
            for pair in requirement.attributes
            if not (names_link(pair[0]) or pair[0].lower() == "relations")
        )
        own = requirement._replace(kind=REQUIREMENT, attributes=attributes, parts=())
        linkable.append(add(own, holders.get((file, requirement.parent), outer)))
        holders[file, requirement.id] = linkable[-1]
    return LevelGraph(ModelGraph(elements, parents, (), linkable))


def model_graph(graph: ModelGraph, linkable: Sequence[int]) -> LevelGraph:
    """The other levels' elements stay, as those of this one may refer to them."""
    if len(linkable) == len(graph.linkable):
        return LevelGraph(graph)
    return LevelGraph(ModelGraph(graph.elements, graph.parents, graph.references, linkable))


def code_graph(contents: Contents, linkable: Sequence[int], tags: Collection[str]) -> LevelGraph:
    """Without the ids in `tags`, which would give away the links that are learnt from."""
    graph = contents.graph

    def blanked(text: str) -> str:
        return _ID.sub(lambda word: "" if word[0] in tags else word[0], text) if tags else text

    elements = [one._replace(text=blanked(one.text), attributes=()) for one in graph.elements]
    return LevelGraph(
        ModelGraph(elements, graph.parents, graph.references, linkable),
        lambda at: blanked(contents.words(at)),
    )


def offsets_of(shares: Sequence[LevelGraph]) -> list[int]:
    """Where each starts in their union."""
    return list(accumulate((len(share.graph.elements) for share in shares), initial=0))[:-1]


def union(shares: Sequence[LevelGraph]) -> LevelGraph:
    if len(shares) == 1:
        return shares[0]
    placed = list(zip(shares, offsets_of(shares), strict=True))

    def body(at: int) -> str:
        share, start = next(pair for pair in reversed(placed) if pair[1] <= at)
        return share.body(at - start)

    graph = ModelGraph(
        [element for share in shares for element in share.graph.elements],
        [at if at == NO_PARENT else start + at for share, start in placed for at in share.graph.parents],
        [
            Reference(start + source, feature, start + target)
            for share, start in placed
            for source, feature, target in share.graph.references
        ],
        [start + at for share, start in placed for at in share.graph.linkable],
    )
    return LevelGraph(graph, body)
