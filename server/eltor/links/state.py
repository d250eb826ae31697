"""All the standing decisions as links of today."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from eltor.core.grouping import grouped
from eltor.core.link import Link, Status, Successor
from eltor.links.judging import Judge
from eltor.links.log import Log
from eltor.links.successors import Candidates, ElementSuccessors, RequirementSuccessors, is_certain

Pair = tuple[int, int | None]
"""A requirement and an element, or a requirement alone."""


class LinkState:
    def __init__(self, log: Log, judge: Judge, earlier: "LinkState | None" = None) -> None:
        """`earlier` only saves time, and is not kept."""
        self.log = log
        self.requirements, self.elements = judge.requirements, judge.elements
        self.owned, self.damaged = judge.owned, judge.damaged
        self._judge = judge
        self._element_successors: ElementSuccessors = ElementSuccessors(self.elements)
        self._requirement_successors: RequirementSuccessors = RequirementSuccessors(self.requirements)
        known: Mapping[str, Link] = {}
        reworded = judge.reworded_since(earlier._judge) if earlier else None
        if earlier and earlier.elements is self.elements:
            self._element_successors = earlier._element_successors
        if earlier and reworded is not None:
            known = earlier._lasting
            self._requirement_successors = earlier._requirement_successors.after(self.requirements, reworded)
        self._lasting: dict[str, Link] = {}
        """By key, the verdicts that hold until their own requirement is reworded."""
        self.links: Sequence[Link] = self._placed(self._judged(known, reworded or ()))
        """In the order of their requirements, then of their elements. Lost ends come last."""

    @cached_property
    def by_requirement(self) -> Mapping[int, Sequence[Link]]:
        return grouped((link.requirement, link) for link in self.links if link.requirement is not None)

    @cached_property
    def traced(self) -> set[int]:
        """The requirements that a link joins to an element."""
        return {link.requirement for link in self.links if link.requirement is not None and link.traces}

    @cached_property
    def exempt(self) -> set[int]:
        """The other requirements that are marked as needing no link."""
        marked = {link.requirement for link in self.links if link.requirement is not None and link.exempts}
        return marked - self.traced

    def between(self, requirement: int, element: int | None) -> Link | None:
        links = self.by_requirement.get(requirement, ())
        uri = "" if element is None else self.elements.graph.elements[element].uri
        return next((link for link in links if link.element == element and link.element_uri == uri), None)

    @cached_property
    def by_key(self) -> Mapping[str, Link]:
        return {link.key: link for link in self.links}

    def successors(self, link: Link) -> list[Successor]:
        if link.status is not Status.BROKEN or link.standing is None or not link.changed:
            return []
        stored_requirement, stored_element = link.standing.latest.ends[:2]
        assert stored_requirement
        requirements: Candidates = (
            self._requirement_successors.of(stored_requirement)
            if link.requirement is None
            else [(1, link.requirement)]
        )
        if not requirements:
            return []
        certain = is_certain(requirements)
        if stored_element is None or link.element is not None:
            return [
                Successor(index, link.element, likeness, certain and not rank)
                for rank, (likeness, index) in enumerate(requirements)
            ]
        likeliest, requirement = requirements[0]
        elements = self._element_successors.of(stored_element)
        return [
            Successor(
                requirement, index, min(likeness, likeliest), certain and not rank and is_certain(elements)
            )
            for rank, (likeness, index) in enumerate(elements)
        ]

    def _judged(self, known: Mapping[str, Link], reworded: Container[object]) -> Iterator[Link]:
        """Oldest decision first."""
        for standing in self.log.on_requirements:
            key = standing.decided.link
            link = known.get(key)
            if link is None or link.standing != standing or link.requirement in reworded:
                link = self._judge.link(standing)
                if not self._judge.rests_on_own_wording(link):
                    yield link
                    continue
            self._lasting[key] = link
            yield link

    def _placed(self, links: Iterable[Link]) -> list[Link]:
        """One link for each pair, with those that the models own."""
        placed: dict[Pair, Link] = {}
        adrift = []
        for link in links:
            if link.requirement is None or (link.element is None and link.element_uri):
                adrift.append(link)
                continue
            pair = link.requirement, link.element
            if (earlier := placed.get(pair)) and earlier.standing:
                link = replace(link, outvoted=(*earlier.outvoted, earlier.standing))
            placed[pair] = link
        for (requirement, element), kind in self.owned.items():
            if (requirement, element) not in placed or not placed[requirement, element].owned:
                name, uri = self.requirements.name_of(requirement), self.elements.graph.elements[element].uri
                placed[requirement, element] = Link(
                    name, uri, Status.OWNED, requirement, element, kind, owned=True
                )
        return sorted([*placed.values(), *adrift], key=_position)


def _position(link: Link) -> tuple[bool, int, str, bool, int, str]:
    return (
        link.requirement is None,
        link.requirement or 0,
        link.requirement_name,
        link.element is None,
        link.element or 0,
        link.element_uri,
    )
