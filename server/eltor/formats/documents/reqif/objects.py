"""The objects of a ReqIF file, and which of their values is the id, the statement and the title."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, get_args
from xml.etree.ElementTree import Element

from eltor.formats.documents.common.draft import join_paragraphs
from eltor.formats.documents.common.options import ReadOptions
from eltor.formats.documents.common.vocabulary import (
    FieldRole,
    is_heading_kind,
    is_informative,
    says_requirements,
    states_obligation,
)
from eltor.formats.documents.reqif.xhtml import read_xhtml
from eltor.formats.documents.tabular.columns import columns_for, share
from eltor.formats.extras import OTHER_TEXT, Extra
from eltor.formats.patterns import lazy_pattern

_WORDING: tuple[FieldRole, ...] = ("id", "text", "title", "heading")
_TRUTH = {"1": "true", "0": "false"}
_GENERATED_NAME = lazy_pattern(r"[0-9a-f]{8}-[0-9a-f]{4}-")


class AttributeValue(NamedTuple):
    """One value of an object."""

    name: str
    text: str
    definition: str = ""
    extras: Sequence[Extra] = ()


@dataclass(slots=True)
class SpecObject:
    """A requirement, a heading or a note."""

    element: Element
    id: str
    text: str
    title: str
    chapter: str
    values: list[AttributeValue]
    wording: set[tuple[str, str]]
    """The name and text of the values that are its id, its statement and its title."""
    is_heading: bool
    is_prose: bool
    is_deleted: bool


class Types:
    """The names and default values that a file defines."""

    def __init__(self, root: Element) -> None:
        holders = [holder for section in ("DATATYPES", "SPEC-TYPES") for holder in root.iter(section)]
        self.names = {
            identifier: element.get("LONG-NAME") or identifier
            for holder in holders
            for element in holder.iter()
            if (identifier := element.get("IDENTIFIER"))
        }
        self._defaults = {
            type.get("IDENTIFIER", ""): {
                definition.get("IDENTIFIER", ""): self._value(definition.get("IDENTIFIER", ""), default)
                for definition in type.iterfind("SPEC-ATTRIBUTES/*")
                for default in definition.iterfind("DEFAULT-VALUE/*")
            }
            for holder in holders
            for type in holder
        }

    def values(self, owner: Element) -> list[AttributeValue]:
        """Those that are not empty. A default stands in where the owner has no value."""
        values = []
        defaults = dict(self._defaults.get(reference(owner, "TYPE"), ()))
        holder = owner.find("VALUES")
        for value in () if holder is None else holder:
            # Some tools name the definition in an XML attribute, against the schema.
            definition = (
                reference(value, "DEFINITION") or value.get("ATTRIBUTE-DEFINITION") or value.get("DEFINITION")
            )
            defaults.pop(definition or "", None)
            values.append(self._value(definition or OTHER_TEXT, value))
        return [value for value in (*values, *defaults.values()) if value.text or value.extras]

    def _value(self, definition: str, value: Element) -> AttributeValue:
        name = self.names.get(definition, definition)
        if (xhtml := value.find("THE-VALUE")) is not None:
            text, extras = read_xhtml(xhtml)
            # A tool that simplified the formatting keeps what it was given.
            if (original := value.find("THE-ORIGINAL-VALUE")) is not None:
                whole, more = read_xhtml(original)
                extras += [Extra(OTHER_TEXT, whole)] * (whole != text) + [e for e in more if e not in extras]
            return AttributeValue(name, text, definition, extras)
        text = value.get("THE-VALUE", "")
        if value.tag.endswith("ENUMERATION"):
            choices = ((choice.text or "").strip() for choice in value.iter("ENUM-VALUE-REF"))
            text = ", ".join(sorted(self.names.get(choice, choice) for choice in choices))
        elif value.tag.endswith("BOOLEAN"):
            text = _TRUTH.get(text, text)
        else:
            text = join_paragraphs(text.split("\n")) if "\n" in text else " ".join(text.split())
        return AttributeValue(name, text, definition)


def reference(owner: Element, tag: str) -> str:
    """The identifier that a child such as `TYPE` or `TARGET` refers to."""
    holder = owner.find(tag)
    return "" if holder is None else ((holder[0] if len(holder) else holder).text or "").strip()


def read_objects(elements: Sequence[Element], types: Types, options: ReadOptions) -> Iterator[SpecObject]:
    all_values = [types.values(element) for element in elements]
    all_texts = [{value.name: value.text for value in values if value.text} for values in all_values]
    by_role = _attributes_by_role(all_texts, options)
    all_kinds = [
        [
            types.names.get(reference(element, "TYPE"), ""),
            *(texts[n] for n in by_role["kind"] if n in texts),
        ]
        for element, texts in zip(elements, all_texts, strict=True)
    ]
    has_requirement_kind = any(map(says_requirements, {kind for kinds in all_kinds for kind in kinds}))
    for element, values, texts, kinds in zip(elements, all_values, all_texts, all_kinds, strict=True):
        picked = [
            next(((name, texts[name]) for name in by_role[role] if name in texts), ("", ""))
            for role in _WORDING
        ]
        id, text, title, chapter = (value for _, value in picked)
        identifier, name, description = (element.get(key, "") for key in ("IDENTIFIER", "LONG-NAME", "DESC"))
        text = text if text or title or chapter else description
        title = title or ("" if name in (id, identifier) else name)
        own = {
            "LONG-NAME": name,
            "DESC": description,
            "TYPE": "" if _GENERATED_NAME.search(kinds[0]) else kinds[0],
        }
        values += [
            AttributeValue(*value)
            for value in own.items()
            if value[1] not in ("", identifier, id, title, text)
        ]
        yield SpecObject(
            element,
            " ".join(id.split()) or identifier,
            text,
            title,
            chapter,
            values,
            set(picked[:3] if title else picked),
            is_heading(kinds, text, chapter),
            any(is_informative(kind, text, has_requirement_kind) for kind in kinds),
            texts.get("ReqIF.ForeignDeleted") in ("true", "1"),
        )


def is_heading(kinds: Sequence[str], text: str, chapter: str) -> bool:
    if any(map(is_heading_kind, kinds)):
        return not states_obligation(text) or bool(chapter)
    return bool(chapter) and not text


def _attributes_by_role(
    all_values: Sequence[Mapping[str, str]], options: ReadOptions
) -> dict[FieldRole, list[str]]:
    attributes = list(dict.fromkeys(name for values in all_values for name in values))
    by_role = {
        role: [attributes[index] for index in columns_for(role, _spoken(attributes), options)]
        for role in get_args(FieldRole)
    }
    # An attribute that is the same on every object identifies none.
    by_role["id"] = [
        name
        for name in by_role["id"]
        if len(found := [v[name] for v in all_values if name in v]) < 3 or len(set(found)) > 1
    ]
    if not by_role["text"]:
        by_role["text"] = _wordy_attributes(
            all_values, [name for name in attributes if not any(name in named for named in by_role.values())]
        )
    return by_role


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
