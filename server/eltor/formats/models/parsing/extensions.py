"""What a tool's extension says about the elements outside it.

Enterprise Architect keeps notes, aliases, stereotypes and the fact that a class is a requirement there.
"""

from collections.abc import Iterator, Mapping

_SUBJECTS = frozenset({"element", "attribute", "operation", "connector"})
_VALUES = {
    "properties": {"documentation": "documentation", "alias": "alias", "stereotype": "stereotype"},
    "documentation": {"value": "documentation"},
    "stereotype": {"stereotype": "stereotype"},
}
MEMO = "<memo>"


def subject_of(tag: str, attributes: Mapping[str, str], enclosing: str) -> str:
    """The id of the element that a tag and its contents describe; empty for none."""
    subject = attributes.get("xmi:idref")
    if subject is None:
        return enclosing
    return subject if tag in _SUBJECTS else ""


def describes_element(tag: str, attributes: Mapping[str, str]) -> bool:
    return "xmi:idref" in attributes and (tag in _SUBJECTS or tag == "parameter")


def described_values(tag: str, attributes: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Feature and value."""
    if tag == "tag" and attributes.get("name") in ("id", "text"):
        # A long value is a placeholder, followed by the text or with the text in the notes.
        value, _, notes = attributes.get("value", "").partition("#NOTES#")
        yield attributes["name"], notes or attributes.get("notes", "") if value == MEMO else value
    elif tag in _VALUES:
        if attributes.get("sType") == "Requirement":
            yield "stereotype", "Requirement"
        yield from ((feature, attributes.get(name, "")) for name, feature in _VALUES[tag].items())
