"""The requirements of SysML 1 and Enterprise Architect, and the dependencies on them."""

import re
from collections.abc import Iterator

from eltor.formats.documents.common.relations import DERIVES, REFINES, VERIFIES
from eltor.formats.documents.common.strays import is_binding
from eltor.formats.models.describing.annotations import STEREOTYPE
from eltor.formats.models.dialects import UML
from eltor.formats.models.parsing.extensions import MEMO
from eltor.formats.models.prose import plain_text
from eltor.formats.models.requirements.links import ALLOCATE, SATISFY, ModelRelation, ends, realising_type
from eltor.formats.models.requirements.statement import ModelStatement, statement_text
from eltor.formats.models.resolving.assembly import Assembly

_REQUIREMENT_STEREOTYPE = re.compile(r"(requirement|designconstraint)$", re.IGNORECASE | re.MULTILINE)
_SOUNDS_LIKE_REQUIREMENT = re.compile(r"(?i:req|anforderung|exigence|need|spec)")
_OTHER_TYPES = {VERIFIES: r"(?i)\bverif", DERIVES: r"(?i)\bderive_?req", REFINES: r"(?i)\brefine"}


def statements(assembly: Assembly) -> Iterator[ModelStatement]:
    for index in sorted({*_stereotyped(assembly), *dict(assembly.of_kinds(UML, "Requirement".__eq__))}):
        element = assembly.elements[index]
        if not element.role or assembly.targets(index, "client"):
            continue
        values = _values(assembly, index)
        # A team's own stereotype inherits these two from SysML's, whatever its name.
        is_specialised = "id" in values and "text" in values
        stereotypes = _stereotypes(assembly, index)
        if is_specialised or element.kind == "Requirement" or _REQUIREMENT_STEREOTYPE.search(stereotypes):
            text = statement_text(values.get("text", "")) or _notes(assembly, index)
            yield ModelStatement(index, values.get("id") or values.get("alias", ""), text)


def overlooked(
    assembly: Assembly, relations: list[ModelRelation], known: set[int]
) -> Iterator[tuple[int, str, str]]:
    """Each element that reads like a requirement and is not `known` as one, its text, and why it is none."""
    satisfied = {
        end.element for relation in relations if relation.needs_requirement for end in relation.uppers
    }
    for index in sorted({*_stereotyped(assembly), *filter(None, satisfied)} - known):
        element = assembly.elements[index]
        texts = [_values(assembly, index).get("text", "")]
        if index in satisfied or _SOUNDS_LIKE_REQUIREMENT.search(_stereotypes(assembly, index)):
            texts += [*_values(assembly, index).values(), element.text, element.name]
        if text := next(filter(is_binding, map(plain_text, texts)), ""):
            yield index, text, f"is in {element.label}, which has no requirement stereotype; give it one"
    extending = {application for found in assembly.applications.values() for application in found}
    for index, element in assembly.of_kinds(UML, _REQUIREMENT_STEREOTYPE.search):
        if not element.role and index not in extending and (text := _values(assembly, index).get("text", "")):
            yield (
                index,
                plain_text(text),
                "is a requirement of an element in no model; add its file to `models`",
            )


def relations(assembly: Assembly) -> Iterator[ModelRelation]:
    for index in sorted({*assembly.having(UML, "client"), *assembly.having(UML, "supplier")}):
        element = assembly.elements[index]
        written = _stereotypes(assembly, index) or element.kind
        others = (type for type, pattern in _OTHER_TYPES.items() if re.search(pattern, written))
        if type := realising_type(written) or next(others, ""):
            clients, suppliers = ends(assembly, index, "client"), ends(assembly, index, "supplier")
            # What is allocated is the client.
            uppers, lowers = (clients, suppliers) if type == ALLOCATE else (suppliers, clients)
            needs_requirement = type in (VERIFIES, DERIVES) or (
                type == SATISFY and "satisf" in written.lower()
            )
            yield ModelRelation(index, type, uppers, lowers, needs_requirement, type in (REFINES, DERIVES))


def _stereotyped(assembly: Assembly) -> set[int]:
    return {*assembly.applications, *assembly.having(UML, STEREOTYPE)}


def _stereotypes(assembly: Assembly, index: int) -> str:
    """One on each line."""
    applied = (assembly.elements[application].kind for application in assembly.applications.get(index, ()))
    return "\n".join(filter(None, [dict(assembly.elements[index].attributes).get(STEREOTYPE), *applied]))


def _values(assembly: Assembly, index: int) -> dict[str, str]:
    """Tools differ in the case of `id` and `text`. Enterprise Architect's long text is a placeholder."""
    return {
        feature.lower(): value
        for holder in (index, *reversed(assembly.applications.get(index, ())))
        for feature, value in assembly.elements[holder].attributes
        if value.strip() and not value.startswith(MEMO)
    }


def _notes(assembly: Assembly, index: int) -> str:
    element = assembly.elements[index]
    written = assembly.written(index, "documentation")
    return statement_text(written) if plain_text(written) == element.text else element.text
