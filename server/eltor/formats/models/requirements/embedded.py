"""Requirements kept inside SysML and Capella models, and the relations that link them to elements."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from eltor.core.artifact import REQUIREMENT, Artifact
from eltor.core.model import NO_PARENT
from eltor.core.stated import Mention, StatedLink
from eltor.formats.models.describing.annotations import STEREOTYPE, stereotype_applications
from eltor.formats.models.dialects import CAPELLA, UML
from eltor.formats.models.prose import plain_text
from eltor.formats.models.resolving.assembly import Assembly

_REQUIREMENT_STEREOTYPE = re.compile(r"(requirement|designconstraint)$", re.IGNORECASE | re.MULTILINE)
_ID_IN_NAME = re.compile(r"([^\W\d][\w.-]*\d|[A-Z]+-[\w.-]*\w)(?:$|\s*[:–—-]?\s+)")
_GENERATED_ID = re.compile(r"_|(rmf-)?[\da-f]{8}-[\da-f]{4}-", re.IGNORECASE)
_ID_DEFINITIONS = frozenset({"IE PUID", "PUID", "ID", "ReqIF.ForeignID"})
_RELATIONS = {
    "satisf": "satisfy",
    "realis": "satisfy",
    "realiz": "satisfy",
    "allocat": "allocate",
    "trace": "trace",
}
# These say nothing about what realises a requirement, so they must not count as its coverage.
_OTHER_RELATIONS = re.compile(r"verif|validat|test|deriv|refin|copy", re.IGNORECASE)


class _Statement(NamedTuple):
    element: int
    id: str
    """Empty where the model gives none."""
    text: str


def embedded_requirements(assembly: Assembly) -> dict[int, Artifact]:
    """By the element that each is."""
    statements = sorted([*_sysml_statements(assembly), *_capella_statements(assembly)])
    ids = _ids(assembly, statements)
    requirements = {}
    for index, _, text in statements:
        element = assembly.elements[index]
        title = element.name.strip()
        if (prefix := _ID_IN_NAME.match(title)) and prefix[1] == ids[index]:
            title = title[prefix.end() :]
        containers = list(_containers(assembly, index))
        sections = (assembly.elements[container].name for container in containers if container not in ids)
        requirements[index] = Artifact(
            element.file,
            ids[index],
            REQUIREMENT,
            title if text and title != text else "",
            text or title,
            headings=tuple(filter(None, sections))[::-1],
            parent=next((ids[container] for container in containers if container in ids), None),
            span=element.span,
            id_span=element.span,
        )
    return requirements


def stated_links(assembly: Assembly, requirements: dict[int, Artifact]) -> Iterator[StatedLink]:
    seen = set()
    for relation, name, sources, targets in _relations(assembly) if requirements else ():
        pairs = [(source, target) for source in sources for target in targets]
        for requirement, element in pairs + [pair[::-1] for pair in pairs]:
            if (
                requirement in requirements
                and element not in requirements
                and (requirement, element) not in seen
            ):
                seen.add((requirement, element))
                end = requirements[requirement]
                lower = Mention(assembly.elements[element].id, assembly.elements[element].file)
                yield StatedLink(Mention(end.id, end.file), lower, name, relation.file, relation.span)


def _sysml_statements(assembly: Assembly) -> Iterator[_Statement]:
    applications = stereotype_applications(assembly)
    for index, element in assembly.each(UML):
        stereotypes = dict(element.attributes).get(STEREOTYPE, "")
        if (
            not (stereotypes or element.kind == "Requirement")
            or not element.role
            or assembly.targets(index, "client")
        ):
            continue
        # Tools differ in the case of `id` and `text`. Enterprise Architect's long text is a placeholder.
        holders = [*(assembly.elements[application] for application in applications.get(index, ())), element]
        values = {
            feature.lower(): value
            for holder in reversed(holders)
            for feature, value in holder.attributes
            if value.strip() and not value.startswith("<memo>")
        }
        # A team's own stereotype inherits these two from SysML's, whatever its name.
        is_specialised = "id" in values and "text" in values
        if is_specialised or element.kind == "Requirement" or _REQUIREMENT_STEREOTYPE.search(stereotypes):
            text = plain_text(values.get("text", "")) or element.text
            yield _Statement(index, values.get("id") or values.get("alias", ""), text)


def _capella_statements(assembly: Assembly) -> Iterator[_Statement]:
    imported_ids = {
        assembly.parents[index]: dict(element.attributes).get("value", "")
        for index, element in assembly.each(CAPELLA)
        if element.role == "ownedAttributes"
        and any(
            assembly.elements[kind].name in _ID_DEFINITIONS for kind in assembly.targets(index, "definition")
        )
    }
    for index, element in assembly.each(CAPELLA):
        if not (element.kind.endswith("Requirement") or element.kind == "Folder"):
            continue
        values = dict(element.attributes)
        text = plain_text(values.get("ReqIFText", ""))
        if not text and (element.kind == "Folder" or "ReqIFChapterName" in values):
            continue
        identifier = values.get("ReqIFIdentifier", "")
        ids = (
            values.get("requirementId", ""),
            imported_ids.get(index, ""),
            "" if _GENERATED_ID.match(identifier) else identifier,
            values.get("ReqIFPrefix", "") + values["ReqIFForeignID"] if "ReqIFForeignID" in values else "",
        )
        yield _Statement(index, next(filter(None, ids), ""), text or element.text)


def _ids(assembly: Assembly, statements: list[_Statement]) -> dict[int, str]:
    """The model's id; else one that starts the name and is unique; else the element's lasting one."""
    wishes = {}
    for index, given, _ in statements:
        in_name = _ID_IN_NAME.match(assembly.elements[index].name.strip())
        wishes[index] = given.strip() or (in_name[1] if in_name else "")
    uses = Counter((assembly.elements[index].file, wish) for index, wish in wishes.items())
    for index, given, _ in statements:
        element = assembly.elements[index]
        if not wishes[index] or (not given.strip() and uses[element.file, wishes[index]] > 1):
            wishes[index] = element.id
    return wishes


def _containers(assembly: Assembly, index: int) -> Iterator[int]:
    while (index := assembly.parents[index]) != NO_PARENT:
        yield index


def _relations(assembly: Assembly) -> Iterator[tuple[Artifact, str, list[int], list[int]]]:
    """Each relation with its name and its two ends."""
    for index, element in assembly.each(UML):
        if clients := assembly.targets(index, "client"):
            written = dict(element.attributes).get(STEREOTYPE) or element.kind
            if name := _relation_name(written):
                yield element, name, clients, assembly.targets(index, "supplier")
    for index, element in assembly.each(CAPELLA):
        if element.kind.endswith(("Relation", "Trace", "Allocation")):
            types = (assembly.elements[kind].name for kind in assembly.targets(index, "relationType"))
            written = next(types, element.kind)
            if not _OTHER_RELATIONS.search(written):
                sources = assembly.targets(index, "source") + assembly.targets(index, "sourceElement")
                targets = assembly.targets(index, "target") + assembly.targets(index, "targetElement")
                yield (
                    element,
                    _relation_name(written) or "trace",
                    sources or [assembly.parents[index]],
                    targets,
                )


def _relation_name(written: str) -> str | None:
    return next((name for stem, name in _RELATIONS.items() if re.search(rf"\b{stem}", written, re.I)), None)
