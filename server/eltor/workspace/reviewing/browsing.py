"""Finding an artifact that was not offered: by typing, or in the tree of its level."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from heapq import nsmallest
from typing import NamedTuple
from weakref import WeakKeyDictionary

from eltor.core.end import REQUIREMENTS, Ref
from eltor.core.grouping import grouped
from eltor.core.model import NO_PARENT, ModelGraph
from eltor.workspace.loading.snapshot import Snapshot

MOST_MATCHES = 100

_texts: WeakKeyDictionary[ModelGraph, list[str]] = WeakKeyDictionary()


def matching(snapshot: Snapshot, levels: Sequence[str], query: str, most: int = MOST_MATCHES) -> list[Ref]:
    """Those of the levels whose name, container, kind, id or text hold every word, linkable or not.

    First come the names that hold the most words; of those, the linkable ones, and the shortest.
    """
    words = query.casefold().split()
    if not words:
        return [ref for level in levels for ref in snapshot.levels.members(level)[:most]][:most]
    ranked: list[tuple[tuple[int, bool, bool, int], Ref]] = []
    for group in _groups(snapshot, levels):
        graph = snapshot.artifacts.index(group).graph
        texts = _searched(graph)
        found: Sequence[int] = range(len(texts))
        for word in words:
            found = [at for at in found if word in texts[at]]
        for at in found:
            artifact = graph.elements[at]
            name = (artifact.id if group == REQUIREMENTS else artifact.caption or artifact.name).casefold()
            missing = sum(word.rpartition(".")[2] not in name for word in words)
            ranked.append(((missing, not name, not _is_linkable(graph, at), len(name)), Ref(group, at)))
    return [
        ref for _, ref in nsmallest(most, (one for one in ranked if snapshot.levels.of(one[1]) in levels))
    ]


class Node(NamedTuple):
    """An artifact, or the file that holds some."""

    file: str
    ref: Ref | None = None


class Tree:
    """The files of some levels with all that they hold, as far as it is opened."""

    def __init__(self, snapshot: Snapshot, levels: Sequence[str]) -> None:
        self._snapshot = snapshot
        self._opened: set[Node] = set()
        graphs = {group: snapshot.artifacts.index(group).graph for group in _groups(snapshot, levels)}
        tops = (Ref(group, at) for group, graph in graphs.items() for at in graph.children.get(NO_PARENT, ()))
        self._files = grouped(
            (snapshot.artifacts[ref].file, ref) for ref in tops if snapshot.levels.of(ref) in levels
        )
        self._roots = [
            self._node(refs[0]) if len(refs) == 1 else Node(file) for file, refs in self._files.items()
        ]
        nodes = self._roots
        while len(nodes) == 1:
            self._opened.add(nodes[0])
            nodes = self.inside(nodes[0])

    def visible(self) -> list[tuple[Node, int]]:
        """Each with its depth."""
        shown, waiting = [], [(node, 0) for node in reversed(self._roots)]
        while waiting:
            shown.append(entry := waiting.pop())
            if entry[0] in self._opened:
                waiting += [(inner, entry[1] + 1) for inner in reversed(self.inside(entry[0]))]
        return shown

    def is_open(self, node: Node) -> bool | None:
        """None if there is nothing to open."""
        return node in self._opened if next(self._inside(node), None) else None

    def fold(self, node: Node, is_open: bool) -> None:
        (self._opened.add if is_open else self._opened.discard)(node)

    def reveal(self, ref: Ref) -> Node:
        graph = self._snapshot.artifacts.index(ref.group).graph
        outer = [self._node(Ref(ref.group, at)) for at in graph.ancestors(ref.number)]
        self._opened.update([*outer, Node((outer or [self._node(ref)])[-1].file)])
        return self._node(ref)

    def inside(self, node: Node) -> list[Node]:
        return list(self._inside(node))

    def _inside(self, node: Node) -> Iterator[Node]:
        """Without the nameless details that hold nothing, such as bounds and comments."""
        if node.ref is None:
            yield from map(self._node, self._files[node.file])
            return
        graph = self._snapshot.artifacts.index(node.ref.group).graph
        for at in graph.children.get(node.ref.number, ()):
            if graph.elements[at].name or at in graph.children or _is_linkable(graph, at):
                yield self._node(Ref(node.ref.group, at))

    def _node(self, ref: Ref) -> Node:
        return Node(self._snapshot.artifacts[ref].file, ref)


def _groups(snapshot: Snapshot, levels: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(ref.group for level in levels for ref in snapshot.levels.members(level)))


def _is_linkable(graph: ModelGraph, at: int) -> bool:
    place = bisect_left(graph.linkable, at)
    return place < len(graph.linkable) and graph.linkable[place] == at


def _searched(graph: ModelGraph) -> list[str]:
    if graph not in _texts:
        names = [element.name for element in graph.elements]
        _texts[graph] = [
            f"{'' if parent == NO_PARENT else names[parent]}.{e.caption or e.name} {e.kind} {e.id} {e.text}".casefold()
            for e, parent in zip(graph.elements, graph.parents, strict=True)
        ]
    return _texts[graph]
