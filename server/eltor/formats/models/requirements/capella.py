"""The requirements of Capella's add-on and of its former built-in kinds, and their relations."""

import re
from collections.abc import Iterator

from eltor.formats.documents.common.relations import REALISES, TRACE_TYPES, link_meaning
from eltor.formats.documents.common.vocabulary import is_informative, reads_like_title
from eltor.formats.documents.reqif.objects import is_heading
from eltor.formats.models.dialects import CAPELLA
from eltor.formats.models.requirements.links import TRACE, ModelRelation, RelationEnd, ends, realising_type
from eltor.formats.models.requirements.statement import ModelStatement, statement_text
from eltor.formats.models.resolving.assembly import Assembly

ID_ATTRIBUTES = ("IE PUID", "PUID", "ID", "ReqIF.ForeignID")

_GENERATED_ID = re.compile(r"_|(rmf-)?[\da-f]{8}-[\da-f]{4}-", re.IGNORECASE)
_REQUIREMENT_RELATIONS = ("IncomingRelation", "OutgoingRelation", "InternalRelation", "RequirementsTrace")
_KIND_ATTRIBUTES = ("IE Object Type", "Object Type")
# The name of a relation is free text, such as "Test of the doors", unless it is just a verb.
_VERB = re.compile(r"(?i)(is )?\w+( (by|from|to))?")


def statements(assembly: Assembly) -> Iterator[ModelStatement]:
    for index, element in assembly.of_kinds(
        CAPELLA, lambda kind: kind.endswith("Requirement") or kind == "Folder"
    ):
        values, imported = dict(element.attributes), _imported_values(assembly, index)
        text = statement_text(values.get("ReqIFText", ""))
        if element.kind == "Folder" and not text:
            yield ModelStatement(index, "", element.text, is_note=True)
            continue
        text = text or element.text
        kinds = [
            *_names(assembly, index, "requirementType"),
            *(imported.get(n, "") for n in _KIND_ATTRIBUTES),
        ]
        # Some teams word the requirement in its name, and fill in the chapter that it belongs to.
        wording = text or ("" if reads_like_title(element.name) else element.name)
        chapter = assembly.written(index, "ReqIFChapterName").strip()
        is_note = is_heading(kinds, wording, chapter) or any(is_informative(kind, wording) for kind in kinds)
        module = next((each for each in assembly.containers(index) if _is_module(assembly, each)), None)
        yield ModelStatement(
            index,
            _id(values, imported, "" if module is None else assembly.written(module, "ReqIFPrefix")),
            text,
            "" if module is None else assembly.elements[module].name,
            is_note,
            imported.get("ReqIF.ForeignDeleted") == "true",
        )


def relations(assembly: Assembly, *, has_requirements: bool) -> Iterator[ModelRelation]:
    kinds = ("Relation", "Trace", "Allocation") if has_requirements else _REQUIREMENT_RELATIONS
    for index, element in assembly.of_kinds(CAPELLA, lambda kind: kind.endswith(kinds)):
        types = [
            *_names(assembly, index, "relationType"),
            dict(element.attributes).get("relationTypeProxy", ""),
        ]
        words = [word for word in (*types, element.name if _VERB.fullmatch(element.name) else "") if word]
        word = next((word for word in words if link_meaning(word).type in TRACE_TYPES), "".join(words[:1]))
        if "copy" in word.lower():
            continue
        type, is_upward = link_meaning(word)
        if type not in TRACE_TYPES or type == REALISES:
            type = realising_type(word or element.kind) or TRACE
        is_traced = element.kind.endswith(("Trace", "Allocation"))
        sources = ends(assembly, index, "sourceElement" if is_traced else "source")
        targets = ends(assembly, index, "targetElement" if is_traced else "target")
        if sources == [RelationEnd(None)]:
            sources = [RelationEnd(assembly.parents[index])]
        # An incoming relation starts at its requirement, whatever it is called.
        is_upward = is_upward and not element.kind.endswith("IncomingRelation")
        uppers, lowers = (targets, sources) if is_upward else (sources, targets)
        needs_requirement = element.kind.endswith(_REQUIREMENT_RELATIONS)
        yield ModelRelation(index, type, uppers, lowers, needs_requirement, is_directed=False)


def _is_module(assembly: Assembly, index: int) -> bool:
    return assembly.elements[index].kind.endswith("Module")


def _names(assembly: Assembly, index: int, feature: str) -> list[str]:
    return [assembly.elements[target].name for target in assembly.targets(index, feature)]


def _imported_values(assembly: Assembly, index: int) -> dict[str, str]:
    return {
        name: dict(attribute.attributes).get("value") or ", ".join(_names(assembly, child, "values"))
        for child in assembly.children(index)
        if (attribute := assembly.elements[child]).role == "ownedAttributes"
        for name in _names(assembly, child, "definition")
    }


def _id(values: dict[str, str], imported: dict[str, str], module_prefix: str) -> str:
    identifier = values.get("ReqIFIdentifier", "")
    ids = (
        values.get("requirementId", ""),
        *(value for name, value in reversed(imported.items()) if name in ID_ATTRIBUTES),
        "" if _GENERATED_ID.match(identifier) else identifier,
        values.get("ReqIFPrefix", "") + values["ReqIFForeignID"] if "ReqIFForeignID" in values else "",
    )
    id = next(filter(None, ids), "")
    return module_prefix + id if id.isdigit() else id
