"""How the linkable elements relate to each other. A *target* is a position in `graph.linkable`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from eltor.core.model import NO_PARENT, ModelGraph
from eltor.learning.arrays import Floats, Ints, Sparse, entries, incidence

NO_TARGET = -1

_DOTTED_NAME = re.compile(r"[^\W\d]\w+(?:\.\w+)*")
_SOURCE_ENDS = {"source", "sourceRef", "client", "from", "sourceElement", "predecessor"}
_TARGET_ENDS = {"target", "targetRef", "supplier", "to", "destination", "targetElement", "successor"}
_SUPERTYPES = {"eSuperTypes", "general", "super", "superClass", "superType"}
_OPPOSITES = {"eOpposite", "opposite"}
_MAX_NAMESAKES = 40


class Relation(IntEnum):
    """What a related target is to another. Each even member is followed by its inverse."""

    OWNER = 0
    MEMBER = 1
    USED = 2
    USER = 3
    SUPERTYPE = 4
    SUBTYPE = 5
    NEXT = 6
    PREVIOUS = 7
    OPPOSITE = 8
    OPPOSED = 9


class Structure:
    """Containment and references between targets."""

    def __init__(self, graph: ModelGraph, stored: dict[str, Any] | None = None) -> None:
        self.size = len(graph.linkable)
        self.target_of = {element: target for target, element in enumerate(graph.linkable)}
        if stored:
            vars(self).update(stored)
        else:
            self._index(graph)

    def stored(self) -> dict[str, Any]:
        """Without `host` and `connectors`, which only indexing needs."""
        return {
            name: value
            for name, value in vars(self).items()
            if name not in ("target_of", "host", "connectors")
        }

    def _index(self, graph: ModelGraph) -> None:
        self.host: list[int] = []
        """For every element, the target that it is or lies in."""
        scopes: list[int] = []
        depths: list[int] = []
        for element, parent in enumerate(graph.parents):
            is_root = parent == NO_PARENT
            self.host.append(self.target_of.get(element, NO_TARGET if is_root else self.host[parent]))
            scopes.append(element if is_root or self.host[element] == NO_TARGET else scopes[parent])
            depths.append(0 if is_root else depths[parent] + (element in self.target_of))

        parents = [graph.parents[element] for element in graph.linkable]
        self.owner = np.array([NO_TARGET if p == NO_PARENT else self.host[p] for p in parents], int)
        self.depth = np.array([depths[element] for element in graph.linkable], int)
        self.container = dense_labels(parents)
        """Shared by the targets of one container."""
        self.outer_container = dense_labels([p if p == NO_PARENT else graph.parents[p] for p in parents])
        self.package = dense_labels([scopes[element] for element in graph.linkable])
        """Shared by the targets of one package, namespace or process, however deep they lie in each other."""
        self.outer_package = dense_labels([graph.parents[scopes[element]] for element in graph.linkable])
        self.connectors = self._connectors(graph)
        """The flows, transitions and dependencies, each with the targets that it leads from and to."""

        source, related, relation = np.fromiter(chain.from_iterable(self._edges(graph)), int).reshape(-1, 3).T
        joins_two = (source != related) & (source != NO_TARGET) & (related != NO_TARGET)
        shape = (self.size or 1, self.size or 1, len(Relation))
        edges = np.ravel_multi_index((source[joins_two], related[joins_two], relation[joins_two]), shape)
        source, related, relation = np.unravel_index(np.unique(edges), shape)
        self._related = self._by_source(
            np.r_[source, related], np.r_[related, source], np.r_[relation, relation + 1]
        )
        self.degrees = np.zeros((self.size, len(Relation)), np.float32)
        np.add.at(self.degrees, (np.r_[source, related], np.r_[relation, relation + 1]), 1)
        self.damping = 1 / np.sqrt(1 + self.degrees.sum(axis=1))
        used = np.isin(relation, (Relation.USED, Relation.SUPERTYPE))
        self.uses = incidence(source[used], related[used], (self.size, self.size))
        self.order = self._order()
        """From 0 to 1: how far along its flow a target is, or else along its file."""

    def related(self, targets: Ints) -> tuple[Ints, Ints, Ints]:
        """Every edge that leaves `targets`: the position in `targets`, the target reached, and the relation."""
        position, related, relation = entries(self._related, targets)
        return position, related, relation.astype(int)

    def ties(self, targets: Ints, others: Ints) -> tuple[Ints, Ints, Ints]:
        """The edges from `targets` to the ascending `others`: a position in each, and the relation."""
        position, related, relation = self.related(targets)
        place = others.searchsorted(related)
        among = np.append(others, NO_TARGET)[place] == related
        return position[among], place[among], relation[among]

    def _by_source(self, source: Ints, related: Ints, relation: Ints) -> Sparse:
        """Built from its parts, because two relations between one pair must not be added up."""
        order = np.argsort(source, kind="stable")
        starts = np.searchsorted(source[order], np.arange(self.size + 1))
        return sparse.csr_array((relation[order], related[order], starts), shape=(self.size,) * 2)

    def _connectors(self, graph: ModelGraph) -> dict[int, tuple[int, int]]:
        sources, targets = (
            {ref.source: self.host[ref.target] for ref in graph.references if ref.feature in ends}
            for ends in (_SOURCE_ENDS, _TARGET_ENDS)
        )
        return {
            element: (start, targets[element]) for element, start in sources.items() if element in targets
        }

    def _edges(self, graph: ModelGraph) -> Iterator[tuple[int, int, Relation]]:
        for target, owner in enumerate(self.owner.tolist()):
            yield target, owner, Relation.OWNER
        for start, end in self.connectors.values():
            yield start, end, Relation.NEXT
        for source, feature, referred in graph.references:
            if referred in self.connectors or (source in self.connectors and source not in self.target_of):
                continue
            relation = Relation.USED
            if feature in _SUPERTYPES:
                relation = Relation.SUPERTYPE
            elif feature in _OPPOSITES:
                relation = Relation.OPPOSITE
            yield self.host[source], self.host[referred], relation
        yield from self._names_in_expressions(graph)

    def _names_in_expressions(self, graph: ModelGraph) -> Iterator[tuple[int, int, Relation]]:
        """Guards and actions name what they use in text, such as `Brakes.Apply(level)`."""
        named: dict[str, list[int]] = defaultdict(list)
        within: dict[tuple[str, str | int | None], list[int]] = defaultdict(list)
        """By name, and by the container's name or the package's number."""
        package = self.package.tolist()
        for target, element in enumerate(graph.linkable):
            name = graph.elements[element].name
            named[name].append(target)
            within[name, graph.elements[graph.parents[element]].name].append(target)
            within[name, package[target]].append(target)
        paths = {
            (host, path)
            for element, host in zip(graph.elements, self.host, strict=True)
            if host != NO_TARGET
            for _, value in element.attributes
            for path in _DOTTED_NAME.findall(value)
        }
        for user, path in paths:
            qualifier = None
            for name in path.split("."):
                meant = named.get(name, [])
                if 1 < len(meant) <= _MAX_NAMESAKES:
                    meant = within.get((name, qualifier)) or within.get((name, package[user]), [])
                if len(meant) == 1:
                    yield user, meant[0], Relation.USED
                qualifier = name

    def _order(self) -> Floats:
        order = np.arange(self.size) / max(self.size - 1, 1)
        steps = np.full(self.size, -1)
        front = np.flatnonzero(
            (self.degrees[:, Relation.PREVIOUS] == 0) & (self.degrees[:, Relation.NEXT] > 0)
        )
        step = 0
        while len(front):
            steps[front] = step
            _, related, relation = self.related(front)
            front, step = np.unique(related[(relation == Relation.NEXT) & (steps[related] < 0)]), step + 1
        return np.where(steps < 0, order, steps / max(step - 1, 1))


def dense_labels(labels: object) -> Ints:
    """Numbers from 0 that are equal where the labels are."""
    return np.unique(np.asarray(labels), return_inverse=True)[1]
