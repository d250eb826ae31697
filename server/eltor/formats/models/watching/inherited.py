"""What an element takes from its types, its supertypes, its stereotypes and the behaviour that it calls."""

import re
from collections.abc import Iterator
from functools import cache, cached_property

from eltor.core.strings.wording import digest
from eltor.formats.models.watching.facts import Fact, Facts, hashed

INHERITED = "inherited"

_VALUE_KINDS = re.compile(r"(?i)type|enum|range|struct|collection|quantity|unit$|signal$")


class Inherited:
    """Each definition is summarised once, however many elements use it."""

    def __init__(self, facts: Facts) -> None:
        self._facts, self._index, self._tree = facts, facts.index, facts.index.tree
        self._used: dict[int, set[int]] = {}
        self._digests: dict[int, str] = {}
        self._known: dict[int, Fact] = {}

    def of(self, element: int) -> list[Fact]:
        """Without what holds the element or lies in it, which would repeat its name or its contents."""
        if not (used := self._used_by(element)):
            return []
        line = self._tree.line(element)
        outside = (one for one in used if one not in line and element not in self._tree.line(one))
        return sorted(fact for fact in map(self._fact, outside) if fact.text)

    def _fact(self, definition: int) -> Fact:
        if definition not in self._known:
            text, inside = self._facts.definition(definition)
            reached, seen = [definition], {definition}
            for one in reached:
                new = self._used_by(one) - seen
                seen |= new
                reached += new
            further = sorted(map(self._digest, reached[1:]))
            self._known[definition] = Fact(INHERITED, text, digest([inside, *further]) if further else inside)
        return self._known[definition]

    def _digest(self, definition: int) -> str:
        if definition not in self._digests:
            self._digests[definition] = hashed([self._facts.definition(definition)])
        return self._digests[definition]

    def _used_by(self, element: int) -> set[int]:
        """Of the types of its contents only data types count. Through classes, each element would depend on all."""
        if element in self._used:
            return self._used[element]
        index, elements, used = self._index, self._index.graph.elements, set[int]()
        for source in (pending := [element]):
            pending += self._tree.children(source)
            if source in index.incoming:
                used.update(self._defaulted(source))
            for _, feature, target in index.outgoing.get(source, ()):
                rule = index.file_of(source).rule(elements[source].kind, feature)
                if rule.is_supertype or (
                    rule.is_type
                    and (_is_value(elements[target].kind) or (source == element and self._holds_own(source)))
                ):
                    used.add(target)
        self._used[element] = used
        return used

    def _defaulted(self, element: int) -> Iterator[int]:
        """The properties of its stereotypes that it gives no value, and so has the profile's default for."""
        index, elements = self._index, self._index.graph.elements
        for application in index.applications(element):
            given = {name for name, _ in elements[application].attributes}
            given.update(feature for _, feature, _ in index.outgoing[application])
            defaults = self._defaults.get(elements[application].kind, ())
            yield from (one for one in defaults if elements[one].name not in given)

    @cached_property
    def _defaults(self) -> dict[str, list[int]]:
        """By the name of a stereotype, its own and its inherited properties that have a default."""
        elements, found = self._index.graph.elements, dict[str, list[int]]()
        for stereotype in (at for at, one in enumerate(elements) if one.kind == "Stereotype"):
            for one in (family := [stereotype]):
                members = self._tree.children(one)
                family += {t for member in members for t in self._index.targets(member, "general")} - set(
                    family
                )
                found.setdefault(elements[stereotype].name, []).extend(filter(self._has_default, members))
        return found

    def _has_default(self, member: int) -> bool:
        """An enumeration's is its first literal."""
        elements = self._index.graph.elements
        return (
            "default" in dict(elements[member].attributes)
            or any(elements[child].role == "defaultValue" for child in self._tree.children(member))
            or any(elements[type].kind == "Enumeration" for type in self._index.targets(member, "type"))
        )

    def _holds_own(self, element: int) -> bool:
        """False for the end of an association, which only refers to an instance of its type."""
        own = self._index.graph.elements[element]
        values = dict(own.attributes)
        is_end = own.kind == "EReference" or any(
            feature in ("association", "memberEnd")
            for _, feature, _ in (
                *self._index.outgoing.get(element, ()),
                *self._index.incoming.get(element, ()),
            )
        )
        return not is_end or values.get("aggregation") == "composite" or values.get("containment") == "true"


@cache
def _is_value(kind: str) -> bool:
    return _VALUE_KINDS.search(kind) is not None
