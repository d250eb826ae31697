"""ReqIF files and archives of them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

from eltor.formats.archive import read_members
from eltor.formats.documents.common.draft import Reading, RequirementDraft, join_paragraphs
from eltor.formats.documents.common.ids import ids_for
from eltor.formats.documents.common.options import ReadOptions
from eltor.formats.documents.common.vocabulary import (
    FieldRole,
    is_heading_kind,
    is_informative,
    states_obligation,
)
from eltor.formats.documents.markup.inline import BLOCK_TAGS, STRUCK_TAGS
from eltor.formats.documents.tabular.columns import columns_for, share
from eltor.formats.documents.xml_tree import read_tree
from eltor.formats.unreadable import UnreadableError

_WHY_EMPTY = "it has no SPEC-OBJECT with text, other than headings and deleted objects"


@dataclass(slots=True)
class _Object:
    element: Element
    kinds: list[str]
    id: str
    text: str
    title: str
    chapter: str
    is_deleted: bool

    @property
    def is_heading(self) -> bool:
        if any(map(is_heading_kind, self.kinds)):
            return not states_obligation(self.text) or bool(self.chapter)
        return bool(self.chapter) and not self.text

    @property
    def is_prose(self) -> bool:
        return any(is_informative(kind, self.text) for kind in self.kinds)


def read_reqif_archive(data: bytes, options: ReadOptions) -> Reading:
    members = read_members(
        data, lambda name: name.lower().endswith(".reqif") and not PurePosixPath(name).name.startswith("._")
    )
    drafts: list[RequirementDraft] = []
    prose: list[str] = []
    seen: set[tuple[str, str]] = set()
    for name, member in members.items():
        try:
            reading = read_reqif(member, options)
        except UnreadableError as error:
            raise UnreadableError(f"{name}, line {error.line + 1}: {error}") from error
        # Several members may carry the same object.
        drafts += [draft for draft in reading.drafts if (draft.id, draft.text) not in seen]
        seen |= {(draft.id, draft.text) for draft in reading.drafts}
        prose += reading.prose
    return Reading(drafts, prose, _WHY_EMPTY if members else "the archive holds no .reqif file")


def read_reqif(data: bytes, options: ReadOptions) -> Reading:
    root, spans = read_tree(data, {"SPEC-OBJECT"})
    if root.tag != "REQ-IF":
        raise UnreadableError(f"the root element is {root.tag}, where ReqIF has REQ-IF")
    names = {
        element.get("IDENTIFIER", ""): element.get("LONG-NAME") or element.get("IDENTIFIER", "")
        for section in ("DATATYPES", "SPEC-TYPES")
        for holder in root.iter(section)
        for element in holder.iter()
    }
    objects = _objects(list(root.iter("SPEC-OBJECT")), names, options)
    placed = list(_placed(root, objects, names))
    uses = Counter(
        id
        for id, _ in {(place.prefix + item.id, place.module) for item, place in placed if not item.is_heading}
    )
    ids = ids_for(options.id_pattern)
    drafts: dict[Element, RequirementDraft] = {}
    prose = []
    for item, place in placed:
        id = place.prefix + item.id
        if uses[id] > 1 and place.module:
            # DOORS numbers the objects of each module from 1.
            id = f"{place.module}/{id}"
        if item.is_heading or item.is_prose or not ids.allows(id):
            prose.append(item.text)
        elif item.text or item.title or item.chapter:
            parent = next((drafts[above].id for above in reversed(place.above) if above in drafts), None)
            drafts[item.element] = RequirementDraft(
                id,
                item.text,
                item.title or item.chapter,
                place.headings,
                parent,
                spans[item.element],
                is_id_delimited=True,
            )
    return Reading(list(drafts.values()), prose, _WHY_EMPTY)


@dataclass(frozen=True, slots=True)
class _Place:
    module: str = ""
    prefix: str = ""
    headings: tuple[str, ...] = ()
    above: tuple[Element, ...] = ()


def _placed(
    root: Element, objects: Mapping[str, _Object], names: Mapping[str, str]
) -> Iterator[tuple[_Object, _Place]]:
    """Each object once, in the order of the specifications; those in none of them come last."""
    waiting = {identifier: item for identifier, item in objects.items() if not item.is_deleted}
    for specification in root.iter("SPECIFICATION"):
        module = specification.get("LONG-NAME", "")
        prefix = _values(specification, names).get("ReqIF.Prefix", "")
        stack = [(specification, _Place(module, prefix, (module,) if module else ()))]
        while stack:
            node, place = stack.pop()
            identifier = (node.findtext("OBJECT/SPEC-OBJECT-REF") or "").strip()
            if item := waiting.pop(identifier, None):
                yield item, place if item.id.isdigit() else _Place(module, "", place.headings, place.above)
            if item := objects.get(identifier):
                heading = (item.chapter or item.title or item.text) if item.is_heading else ""
                place = _Place(
                    module, prefix, (*place.headings, *filter(None, [heading])), (*place.above, item.element)
                )
            stack += [(child, place) for child in reversed(node.findall("CHILDREN/SPEC-HIERARCHY"))]
    for item in waiting.values():
        yield item, _Place()


def _objects(
    elements: Sequence[Element], names: Mapping[str, str], options: ReadOptions
) -> dict[str, _Object]:
    all_values = [_values(element, names) for element in elements]
    attributes = list(dict.fromkeys(name for values in all_values for name in values))
    by_role = {
        role: [attributes[index] for index in columns_for(role, _spoken(attributes), options)]
        for role in FieldRole
    }
    # An attribute that is the same on every object identifies none.
    by_role[FieldRole.ID] = [
        name
        for name in by_role[FieldRole.ID]
        if len(found := [v[name] for v in all_values if name in v]) < 3 or len(set(found)) > 1
    ]
    if not by_role[FieldRole.TEXT]:
        by_role[FieldRole.TEXT] = _wordy_attributes(
            all_values, [name for name in attributes if not any(name in named for named in by_role.values())]
        )
    objects = {}
    for element, values in zip(elements, all_values, strict=True):
        id, text, title, chapter = (
            next((values[name] for name in by_role[role] if name in values), "")
            for role in (FieldRole.ID, FieldRole.TEXT, FieldRole.TITLE, FieldRole.HEADING)
        )
        identifier, name = element.get("IDENTIFIER", ""), element.get("LONG-NAME", "")
        kind = names.get((element.findtext("TYPE/SPEC-OBJECT-TYPE-REF") or "").strip(), "")
        objects[identifier] = _Object(
            element,
            [kind, *(values[name] for name in by_role[FieldRole.KIND] if name in values)],
            " ".join(id.split()) or identifier,
            text if text or title or chapter else element.get("DESC", ""),
            title or ("" if name in (id, identifier) else name),
            chapter,
            values.get("ReqIF.ForeignDeleted") in ("true", "1"),
        )
    return objects


def _spoken(attributes: Sequence[str]) -> list[str]:
    """An attribute without a name is known by its identifier, such as `FUNC-REQ-TXT`."""
    return [re.sub(r"^[\w-]+[-_](?=TE?XT$)", "", name) for name in attributes]


def _wordy_attributes(all_values: Sequence[Mapping[str, str]], attributes: Sequence[str]) -> list[str]:
    """Where no name tells which attribute holds the text: those with several words, obligations first."""
    texts = {name: [values[name] for values in all_values if name in values] for name in attributes}
    wordy = [
        name
        for name in attributes
        if share(texts[name], lambda text: " " in text) >= 0.5 and "Foreign" not in name
    ]
    return sorted(
        wordy,
        key=lambda name: (share(texts[name], states_obligation), sum(map(len, texts[name]))),
        reverse=True,
    )


def _values(owner: Element, names: Mapping[str, str]) -> dict[str, str]:
    """The attributes that are not empty, by name."""
    values = {}
    for value in owner.iterfind("VALUES/*"):
        definition = value.find("DEFINITION")
        if definition is None or not len(definition):
            continue
        if (xhtml := value.find("THE-VALUE")) is not None:
            text = _xhtml_text(xhtml)
        elif value.tag.endswith("ENUMERATION"):
            choices = ((choice.text or "").strip() for choice in value.iter("ENUM-VALUE-REF"))
            text = ", ".join(names.get(choice, choice) for choice in choices)
        else:
            text = join_paragraphs(value.get("THE-VALUE", "").split("\n"))
        if text:
            reference = (definition[0].text or "").strip()
            values[names.get(reference, reference)] = text
    return values


def _xhtml_text(value: Element) -> str:
    """Line breaks in the source mean nothing, so a NUL, which XML cannot hold, marks those of the text."""
    pieces: list[str] = []
    stack: list[Element | str] = [value]
    while stack:
        node = stack.pop()
        if isinstance(node, str):
            pieces.append(node)
        elif node.tag in STRUCK_TAGS or node.tag == "object" or "line-through" in node.get("style", ""):
            stack.append(node.tail or "")
        else:
            gap = " " if node.tag in ("td", "th") else "\0" if node.tag in BLOCK_TAGS else ""
            stack += [gap + (node.tail or ""), *reversed(node), gap + (node.text or "")]
    return join_paragraphs("".join(pieces).split("\0"))
