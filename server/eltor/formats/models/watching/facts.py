"""All that the models say about an element, as facts in an order that no re-save changes."""

import re
from collections.abc import Iterable, Sequence, Set
from itertools import chain, filterfalse
from operator import itemgetter
from typing import NamedTuple

from eltor.core.model import Reference
from eltor.core.strings.wording import canonical, digest
from eltor.formats.models.describing.annotations import STEREOTYPE, is_documentation_entry
from eltor.formats.models.dialects import BPMN, CAPELLA, ECORE, UML
from eltor.formats.models.pictures import picture_addresses
from eltor.formats.models.prose import marked_text
from eltor.formats.models.watching.extensions import EXTENSION, STATUS
from eltor.formats.models.watching.index import ModelIndex
from eltor.formats.models.watching.paths import IdPaths, NamePaths
from eltor.formats.models.watching.values import DOCUMENTATION, GENERATED_ID, abridged, on_one_line, size

CONTENTS = "contents"

WHOLE = 3
"""The reach that takes in relationships. Each step to an element outside costs one, so cycles end."""

_MAX_SUMMARY = 270
_MAX_ENDS = 8
_PROSE = (DOCUMENTATION, "ReqIFText")
_BOUNDS = ("lowerValue", "upperValue")
_VALUE_ROLES = {
    UML: _BOUNDS,
    ECORE: ("eAnnotations", "details", "eGenericType", "eGenericSuperTypes", "eGenericExceptions"),
    CAPELLA: ("ownedPropertyValues", "ownedAttributes", "keyValuePairs"),
}
_TOOL_ANNOTATION = re.compile(r"(?i)papyrus|uml2/[\d.]+/UML$")


class Fact(NamedTuple):
    """Facts with one name make a part. Sorting them leaves an order that has a meaning as it is."""

    name: str
    text: str
    digest: str = ""
    """Of what the text does not spell out."""


_GENMODEL = Fact("source", "http://www.eclipse.org/emf/2002/GenModel")


class Summary(NamedTuple):
    """The facts of an element that is inside another, or defines it."""

    text: str
    digest: str


def hashed(facts: Iterable[Iterable[str]]) -> str:
    return digest([canonical("\0".join(chain.from_iterable(facts)))])


class Facts:
    def __init__(
        self, index: ModelIndex, unwatched: frozenset[str], left_out: Set[int], *, by_id: bool = False
    ) -> None:
        """`unwatched` is case-folded. The elements `left_out` count for no other, as they are watched alone."""
        self._left_out = left_out
        self.index = index
        self._elements = index.graph.elements
        self._tree = index.tree
        self._unwatched = unwatched
        self.paths = (IdPaths if by_id else NamePaths)(index, unwatched)
        self._by_id = by_id
        self._summaries: list[dict[int, Summary]] = [{} for _ in range(WHOLE + 1)]
        self._outsiders: dict[tuple[int, int], Summary] = {}

    def of(self, index: int, reach: int = WHOLE, *, without_ends: bool = False) -> list[Fact]:
        """By name. `without_ends` leaves the ends of a relationship to the caller."""
        facts = self._values(index, index)
        # Enterprise Architect repeats a value in a stereotype and in its extension.
        if self.index.file_of(index).dialect is UML and (attached := self._attached(index, reach)):
            repeated = set(facts)
            facts += [fact for fact in attached if fact not in repeated]
        if index in self.index.outgoing:
            facts += self._references(index, index, reach, without_ends=without_ends)
        if self._tree.children(index):
            facts += self._contents(index, reach, without_ends=without_ends)
        if reach == WHOLE and index in self.index.incoming:
            facts += self._relationships(index)
        if self._unwatched:
            facts = [fact for fact in facts if fact.name.casefold() not in self._unwatched]
        facts.sort(key=itemgetter(0))
        return facts

    def definition(self, index: int) -> tuple[str, str]:
        """Its text and digest as the type of another element. Empty if it has only a name."""
        text, inside = summary = self._summary(index, WHOLE - 1)
        if not (text or inside):
            return summary
        return (f"{self._path(index, index)} {text}", inside) if self._by_id else self._named(index, summary)

    def _values(self, index: int, subject: int) -> list[Fact]:
        """`subject` is the element itself, or the one that this comment or stereotype is about."""
        file, element, kind = self.index.file_of(index), self._elements[index], self.index.type_of(index)
        facts, extensions = set(), []
        for name, value in file.attributes(index, element, kind) + file.others(index, element, kind):
            if name in _BOUNDS:
                facts.update(_bound(name, value))
            elif value and name != STATUS and (text := self._spelled(value, name, index, subject)):
                if name == EXTENSION:
                    extensions.append(Fact(name, text))
                else:
                    facts.add(Fact(name, text))
        return sorted(facts) + extensions

    def _spelled(self, value: str, name: str, index: int, subject: int) -> str:
        """With paths for the ids in a text, such as the links in Capella's expressions and descriptions."""
        has_markup = "<" in value or "&" in value
        text = on_one_line(marked_text(value, is_prose=name in _PROSE) if has_markup else value)
        if self.index.pictures and (pictures := self.index.pictures.get(self._elements[index].file)):
            text += "".join(f" (picture {pictures[a]})" for a in picture_addresses(value) if a in pictures)
        if len(text) < 16:
            return text
        file = self.index.file_of(index)
        may_hold_ids = (
            name == EXTENSION
            or "<a href" in value
            or (name != DOCUMENTATION and file.dialect in (CAPELLA, UML))
        )
        if not may_hold_ids:
            return text
        index_of = file.resource.index_of
        return GENERATED_ID.sub(
            lambda id: self._path(subject, index_of[id[0]]) if id[0] in index_of else id[0], text
        )

    def _path(self, source: int, target: int) -> str:
        return self.paths.target(source, self.index.base_of(target))

    def _references(
        self, index: int, subject: int, reach: int, *, without_ends: bool = False, without: str = ""
    ) -> list[Fact]:
        file, kind = self.index.file_of(index), self.index.type_of(index)
        facts = []
        for reference in self.index.outgoing.get(index, ()):
            _, feature, target = reference
            rule = file.rule(kind, feature)
            if (
                rule.is_derived
                or feature == without
                or rule.is_bookkeeping
                or (feature.startswith("base_") and index != subject)
                or (without_ends and self.index.is_end(reference))
                or self._tree.holds(*reference)
            ):
                continue
            is_choice = self._tree.role(target) in ("ownedLiteral", "ownedLiterals", "specifiedValues")
            is_value = index != subject or kind.endswith(("Value", "Attribute"))
            if not self._by_id and ((is_choice and is_value) or feature == "requirementType"):
                fact = Fact(feature, on_one_line(self._elements[target].name))
            else:
                fact = Fact(feature, self._path(subject, target))
            if reach and self.index.is_definition(reference):
                definition, inside = self._outsider(target, subject, reach - 1)
                fact = Fact(feature, f"{fact.text} = {definition}", inside)
            facts.append(fact)
        return sorted(
            facts, key=lambda fact: (fact.name,) if file.is_ordered(index, kind, fact.name) else fact
        )

    def _attached(self, index: int, reach: int) -> list[Fact]:
        """From the stereotypes and comments of a UML element, wherever they stand."""
        facts = []
        for application in self.index.applications(index):
            facts += self._values(application, index) + self._references(application, index, reach)
            if self._tree.role(application):
                facts.append(Fact(STEREOTYPE, self._elements[application].kind))
            if name := on_one_line(self._elements[application].name):
                facts.append(Fact(f"{STEREOTYPE} name", name))
            for child in self._tree.children(application) if reach else ():
                facts.append(
                    Fact(self._tree.role(child), *self._named(child, self._summary(child, reach - 1)))
                )
        for comment in self.index.comments(index):
            others = self._values(comment, index)
            for application in self.index.applications(comment):
                others += self._values(application, index) + self._references(application, index, 0)
            if self._tree.parent(comment) == index:
                references = self._references(comment, index, 0)
                others += [fact for fact in references if fact.text != self._path(index, index)]
                others += self._contents(comment, reach - 1) if reach else ()
            if name := self._elements[comment].name:
                others.append(Fact("name", name))
            bodies = {fact.text for fact in others if fact.name in ("body", DOCUMENTATION)}
            rest = [fact for fact in others if fact.name not in ("body", DOCUMENTATION)]
            if bodies or rest:
                facts.append(Fact(DOCUMENTATION, " ".join(sorted(bodies)), hashed(rest) if rest else ""))
        return sorted(facts)

    def _contents(self, index: int, reach: int, *, without_ends: bool = False) -> list[Fact]:
        file, kind = self.index.file_of(index), self.index.type_of(index)
        rows: list[tuple[str, int, Fact]] = []
        is_ordered: dict[str, bool] = {}
        value_roles = _VALUE_ROLES.get(file.dialect, ())
        for place, child in enumerate(self._tree.children(index)):
            if child in self._left_out or (file.dialect is UML and self._is_note(child)):
                continue
            role = self._tree.role(child)
            if role not in is_ordered:
                is_ordered[role] = file.is_ordered(index, kind, role)
            place = place if is_ordered[role] else 0
            may_be_value = role in value_roles or file.dialect is BPMN
            if may_be_value and (values := self._as_values(child, role, reach)) is not None:
                rows += [(role, place, fact) for fact in values]
                continue
            if without_ends and self.index.is_end_element(child) and not self.index.is_end_element(index):
                summary = _summarised(self.of(child, reach, without_ends=True))
            else:
                summary = self._summary(child, reach)
            rows.append((role, place, self._as_content(child, role, summary)))
        return [fact for _, _, fact in sorted(rows)]

    def _is_note(self, child: int) -> bool:
        """A comment that counts as its container's documentation, or an annotation that Papyrus keeps."""
        element = self._elements[child]
        if element.kind == "EAnnotation":
            return bool(_TOOL_ANNOTATION.search(dict(element.attributes).get("source", "")))
        return element.kind == "Comment" and self.index.is_about_container(child)

    def _as_content(self, child: int, role: str, summary: Summary) -> Fact:
        text, inside = self._named(child, summary)
        return Fact(CONTENTS, text if self.index.type_of(child) == role else f"{role}: {text}", inside)

    def _as_values(self, child: int, role: str, reach: int) -> list[Fact] | None:
        """A child that only holds a value counts as that value, as other tools and versions write it."""
        element, dialect = self._elements[child], self.index.file_of(child).dialect
        if dialect is CAPELLA:
            return self._property_value(child, reach)
        if role == "details":
            return self._documentation_entry(child)
        if role == "eAnnotations":
            return self._annotation(child)
        text, inside = self._summary(child, reach)
        if element.name or inside or "; " in text:
            return None
        feature, _, value = text.partition(": ")
        if dialect is BPMN:
            return [Fact(role, value)] if feature == "text" else None
        if dialect is ECORE:
            return [] if feature == "eClassifier" else None
        is_literal = feature in ("", "value") and element.kind.startswith("Literal")
        return _bound(role, value or "0") if is_literal else None

    def _annotation(self, annotation: int) -> list[Fact] | None:
        entries = map(self._elements.__getitem__, self._tree.children(annotation))
        if not any(map(is_documentation_entry, entries)):
            return None
        facts = self.of(annotation, 0)
        notes = [fact for fact in facts if fact.name == DOCUMENTATION]
        rest = [fact for fact in facts if fact.name != DOCUMENTATION]
        if rest == [_GENMODEL]:
            return notes
        return [*notes, self._as_content(annotation, "eAnnotations", _summarised(rest))]

    def _documentation_entry(self, entry: int) -> list[Fact] | None:
        if not is_documentation_entry(self._elements[entry]):
            return None
        value = dict(self._elements[entry].attributes).get("value", "")
        return [Fact(DOCUMENTATION, self._spelled(value, DOCUMENTATION, entry, entry))]

    def _property_value(self, child: int, reach: int) -> list[Fact] | None:
        if not (name := self.index.name_of_value(child)):
            return None
        if not self._tree.children(child):
            facts = self._values(child, child) + self._references(child, child, 0, without="definition")
            if all(fact.name in ("value", "values", "key") for fact in facts):
                return [Fact(name, ", ".join(fact.text for fact in facts if fact.name != "key"))]
        return [Fact(name, *self._summary(child, reach))]

    def _relationships(self, index: int) -> list[Fact]:
        """The flows, connectors, allocations and groups that define the element from outside."""
        facts = []
        for subject in (index, *self.index.stand_ins(index)):
            if subject != index:
                own = [fact for fact in self.of(subject, WHOLE - 1) if fact.name != "abstractType"]
                if (place := self._tree.parent(subject)) != self._tree.parent(index):
                    own.append(Fact("in", self._path(index, place)))
                facts += [Fact("parts", *_summarised(own))] if own else []
            for group in self.index.groups(subject):
                facts.append(Fact(self.index.type_of(group), self._path(subject, group)))
            for name, relationship in self.index.relationships(subject):
                if relationship not in self._left_out:
                    facts.append(Fact(name, *self._outsider(relationship, subject, WHOLE - 1)))
        facts.sort()
        # An exclusive gateway takes the first flow whose condition holds.
        if len(flows := self.index.flows_in_order(index)) > 1:
            targets = (self._outsider(flow, index, WHOLE - 1)[0] for flow in flows)
            facts += [Fact("order of outgoing", f"{place}. {text}") for place, text in enumerate(targets, 1)]
        return facts

    def _outsider(self, other: int, subject: int, reach: int) -> tuple[str, str]:
        """Its ends are spelt as `subject` sees them, so that they do not hold the name of `subject`."""
        ends = self.index.ends(other)
        if not ends or len(ends) > _MAX_ENDS:
            return self._named(other, self._summary(other, reach))
        if (other, reach) not in self._outsiders:
            self._outsiders[other, reach] = _summarised(self.of(other, reach, without_ends=True))
        text, inside = self._outsiders[other, reach]
        return self._named(other, Summary("; ".join(filter(None, (self._ends(ends, subject), text))), inside))

    def _ends(self, ends: Sequence[Reference], subject: int) -> str:
        return "; ".join(sorted(f"{feature}: {self._path(subject, target)}" for _, feature, target in ends))

    def _named(self, index: int, summary: Summary) -> tuple[str, str]:
        head = on_one_line(f"{self.index.type_of(index)} {self._elements[index].name}")
        return f"{head} {{{summary.text}}}".lstrip() if summary.text else head, summary.digest

    def _summary(self, index: int, reach: int) -> Summary:
        known = self._summaries[reach]
        if index not in known:
            pending = [index]
            for container in pending:
                pending += filterfalse(known.__contains__, self._tree.children(container))
            for content in reversed(pending):
                known[content] = _summarised(self.of(content, reach))
        return known[index]


def _summarised(facts: Sequence[Fact]) -> Summary:
    shown, is_complete = [], True
    for name, text, inside in facts:
        # A nested element's flows and extensions would bury its own values.
        if name in (EXTENSION, "incoming", "outgoing"):
            is_complete = False
        else:
            shown.append(text if name == CONTENTS else f"{name}: {text}")
            is_complete = is_complete and not inside
    text = "; ".join(shown)
    if len(text) > _MAX_SUMMARY and size(text) > _MAX_SUMMARY:
        return Summary(abridged(text, _MAX_SUMMARY // 3), hashed(facts))
    return Summary(text, "" if is_complete else hashed(facts))


def _bound(name: str, value: str) -> list[Fact]:
    """A multiplicity is 1 unless it is written."""
    return [] if value == "1" else [Fact(name, "*" if value == "-1" else value)]
