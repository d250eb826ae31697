"""The requirements of all models, the links that the models state, and what should have been a requirement."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from eltor.core.artifact import REQUIREMENT, Artifact, Part
from eltor.core.grouping import grouped
from eltor.core.source import Problem
from eltor.core.stated import StatedLink
from eltor.core.strings.wording import canonical
from eltor.formats.documents.common.attributes import judged, placeholder_status
from eltor.formats.documents.common.draft import attributes_and_parts
from eltor.formats.documents.common.strays import is_binding, passed_over, stray_text
from eltor.formats.documents.common.vocabulary import reads_like_title
from eltor.formats.extras import OTHER_TEXT
from eltor.formats.models.describing.annotations import STEREOTYPE
from eltor.formats.models.dialects import GENERIC
from eltor.formats.models.parsing.extensions import MEMO
from eltor.formats.models.requirements import capella, sysml
from eltor.formats.models.requirements.links import stated_links
from eltor.formats.models.requirements.statement import ModelStatement
from eltor.formats.models.resolving.assembly import Assembly
from eltor.formats.models.watching.extensions import EXTENSION
from eltor.formats.models.watching.facts import CONTENTS, Fact, Facts
from eltor.formats.models.watching.index import ModelIndex
from eltor.formats.models.watching.parts import as_parts
from eltor.formats.models.watching.values import DOCUMENTATION, on_one_line

_ID_IN_NAME = re.compile(r"([^\W\d][\w.-]*\d|[A-Z]+-[\w.-]*\w)(?:$|\s*[:–—-]?\s+)")
_IDS = {"id", "requirementid", "reqifidentifier", "reqifforeignid", "reqifprefix"}
_IDS |= set(map(str.lower, capella.ID_ATTRIBUTES))
_ENDS = ("client", "supplier", "source", "target", "sourceElement", "targetElement", STEREOTYPE)
"""With the stereotype, which is the link's type."""
_TEXTS = ("text", "reqiftext", DOCUMENTATION)


class ModelRequirements:
    """Found in two steps, as their parts need the finished graph and the graph must not suggest them."""

    def __init__(self, assembly: Assembly) -> None:
        self._assembly = assembly
        statements = sorted([*sysml.statements(assembly), *capella.statements(assembly)])
        self.elements = {statement.element for statement in statements}
        """With the headings and notes among the requirements."""
        self._sysml_relations = list(sysml.relations(assembly))
        relations = [*self._sysml_relations, *capella.relations(assembly, has_requirements=bool(statements))]
        related = {end.element for relation in relations for end in (*relation.uppers, *relation.lowers)}
        groups = {assembly.parents[statement.element] for statement in statements}
        self._statements: list[ModelStatement] = []
        self._notes: list[ModelStatement] = []
        for statement in statements:
            element = assembly.elements[statement.element]
            is_group = statement.element in groups and not statement.text and reads_like_title(element.name)
            # Whatever a team has linked is a requirement to them.
            is_linked = statement.element in related and (element.kind != "Folder" or statement.id)
            is_note = (statement.is_note or is_group) and not is_linked
            (self._notes if is_note else self._statements).append(statement)
        self._ids = self._unique_ids()
        found = list(stated_links(assembly, relations, self._ids))
        self._relations = grouped((link, relation) for relation, link in found)
        self.link_elements = {relation for relation, _ in found}

    def links(self, index: ModelIndex) -> tuple[StatedLink, ...]:
        facts = Facts(index, frozenset(), self._ids.keys())
        return tuple(link._replace(values=_values(own, facts)) for link, own in self._relations.items())

    def artifacts(self, index: ModelIndex) -> tuple[Artifact, ...]:
        if not self._statements:
            return ()
        facts = Facts(index, frozenset(), self.link_elements | self._ids.keys())
        return tuple(self._artifact(statement, facts) for statement in self._statements)

    def problems(self) -> Iterator[Problem]:
        assembly = self._assembly
        found = list(sysml.overlooked(assembly, self._sysml_relations, self.elements))
        for index, _, text, *_ in self._notes:
            element = assembly.elements[index]
            # A note inside a requirement is watched with it.
            if self._ids.keys().isdisjoint(assembly.containers(index)):
                cause = "is taken for a heading or a note; change its type"
                found += [(index, each, cause) for each in (text, element.name) if is_binding(each)][:1]
        for index, text, cause in found:
            yield stray_text(text, assembly.elements[index].span, cause).problem(
                assembly.elements[index].file
            )
        unread = (
            (element.file, stray_text(text, element.span))
            for _, element in assembly.of_kinds(GENERIC, re.compile("(?i)requirements?$").search)
            for text in (element.name, element.text, *(value for _, value in element.attributes))
            if is_binding(text)
        )
        for file, strays in grouped(unread).items():
            yield passed_over("this model", strays, "export them as ReqIF or a table").problem(file)

    def _unique_ids(self) -> dict[int, str]:
        """The model's id; else one that starts the name and is unique; else the element's lasting one."""
        elements, wishes = self._assembly.elements, {}
        for index, given, *_ in self._statements:
            in_name = _ID_IN_NAME.match(elements[index].name.strip())
            wishes[index] = given.strip() or (in_name[1] if in_name else "")
        places = Counter(
            (elements[each.element].file, wishes[each.element], each.module) for each in self._statements
        )
        modules = Counter(place[:2] for place in places)
        for index, given, _, module, *_ in self._statements:
            place = elements[index].file, wishes[index]
            if not wishes[index] or (not given.strip() and max(modules[place], places[*place, module]) > 1):
                wishes[index] = elements[index].id
            elif modules[place] > 1 and module:
                wishes[index] = f"{module}/{wishes[index]}"
        return wishes

    def _artifact(self, statement: ModelStatement, facts: Facts) -> Artifact:
        assembly, ids = self._assembly, self._ids
        element, id, text = assembly.elements[statement.element], ids[statement.element], statement.text
        title = element.name.strip()
        if (prefix := _ID_IN_NAME.match(title)) and prefix[1] == id:
            title = title[prefix.end() :]
        containers = list(assembly.containers(statement.element))
        sections = (assembly.elements[container].name for container in containers if container not in ids)
        attributes, parts, retired = _watched(statement, facts)
        return Artifact(
            element.file,
            id,
            REQUIREMENT,
            title if text and title != text else "",
            text or title,
            attributes,
            headings=tuple(filter(None, sections))[::-1],
            parent=next((ids[container] for container in containers if container in ids), None),
            span=element.span,
            id_span=element.span,
            parts=parts,
            retired=retired or ("Deleted" if statement.is_deleted else placeholder_status(text or title)),
        )


def _values(relations: Sequence[int], facts: Facts) -> tuple[Part, ...]:
    """Without their ends, which are watched as such, and without book-keeping."""
    values = {("name", on_one_line(facts.index.graph.elements[relation].name)) for relation in relations}
    for relation in relations:
        for name, text, digest in facts.of(relation):
            if name not in _ENDS and name.lower() not in _IDS and (digest or judged(name, text)[0]):
                values.add((name, f"{text} {digest}".rstrip()))
    by_name = grouped((name, text) for name, text in sorted(values) if text)
    return tuple(Part(name, "\n".join(texts)) for name, texts in by_name.items())


def _watched(
    statement: ModelStatement, facts: Facts
) -> tuple[tuple[tuple[str, str], ...], tuple[Part, ...], str]:
    """The attributes, the parts and the status that retires it."""
    values, others = [("status", status) for status in facts.index.statuses(statement.element)], []
    for name, text, digest in facts.of(statement.element):
        if name.lower() in _TEXTS:
            # The statement again, unless it has pictures, tables or links.
            is_statement = text == statement.text or canonical(text) == canonical(statement.text)
            if digest or not (is_statement or text.startswith(MEMO)):
                others.append(Fact(OTHER_TEXT, text, digest))
        elif digest or name in (CONTENTS, EXTENSION):
            others.append(Fact(name, text, digest))
        elif name.lower() not in _IDS and text != statement.id:
            values.append((name, text))
    attributes, parts, retired = attributes_and_parts(dict.fromkeys(values))
    if others:
        others += [Fact(*part[:3]) for part in parts]
        parts = tuple(as_parts(sorted(others, key=lambda fact: fact.name)))
    return attributes, parts, retired
