"""What paragraphs and runs inherit from their styles."""

import re
from functools import cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from eltor.formats.documents.word.numbering import number_of, value_of

_BODY_TEXT = 9
_SWITCHES = ("strike", "dstrike", "vanish")
_OFF = ("0", "false", "off")

RunFormat = dict[str, str]
"""The value of each run property that is set."""


class ParagraphFormat(NamedTuple):
    """What decides which kind of block a paragraph is."""

    style: str = ""
    """In lower case. Built-in styles keep their English names in every language."""
    list_id: int = 0
    depth: int = 0
    outline: int = _BODY_TEXT

    @property
    def heading_level(self) -> int | None:
        heading = re.fullmatch(r"heading ([1-9])", self.style)
        level = 0 if self.style == "title" else int(heading[1]) if heading else self.outline + 1
        return level if level <= _BODY_TEXT else None


class Styles:
    """The styles of one document."""

    def __init__(self, root: Element) -> None:
        self._styles = {style.get("w:styleId"): style for style in root.findall("style")}
        self._paragraph_style = cache(self._find_paragraph_style)
        self._run_style = cache(self._find_run_style)

    def paragraph(self, paragraph: Element) -> ParagraphFormat:
        own = paragraph.find("pPr")
        return _overridden(self._paragraph_style(value_of(own, "pStyle")), own)

    def run(self, run: Element, paragraph_style: str) -> RunFormat:
        own = _run_format(run.find("rPr"))
        inherited = self._run_style(paragraph_style, own.get("rStyle", ""))
        return inherited | own if inherited else own

    def _lineage(self, id: str) -> list[Element]:
        """The style and those that it is based on, the most basic first."""
        lineage: dict[Element, None] = {}
        style = self._styles.get(id)
        while style is not None and style not in lineage:
            lineage[style] = None
            style = self._styles.get(value_of(style, "basedOn"))
        return list(reversed(lineage))

    def _find_paragraph_style(self, id: str) -> ParagraphFormat:
        format = ParagraphFormat(value_of(self._styles.get(id), "name").lower())
        for style in self._lineage(id):
            format = _overridden(format, style.find("pPr"))
        return format

    def _find_run_style(self, paragraph_style: str, character_style: str) -> RunFormat:
        outer, inner = (
            {
                name: value
                for style in self._lineage(id)
                for name, value in _run_format(style.find("rPr")).items()
            }
            for id in (paragraph_style, character_style)
        )
        # A switch that both styles turn on is off.
        switches = {name: "1" for name in _SWITCHES if is_on(outer, name) != is_on(inner, name)}
        return switches | {
            name: value for name, value in (outer | inner).items() if name in ("vertAlign", "rFonts")
        }


def is_on(format: RunFormat, switch: str) -> bool:
    return format.get(switch, "0") not in _OFF


def is_shown(format: RunFormat) -> bool:
    """Neither hidden nor struck out."""
    return format.keys().isdisjoint(_SWITCHES) or not any(is_on(format, switch) for switch in _SWITCHES)


def _run_format(properties: Element | None) -> RunFormat:
    if properties is None:
        return {}
    return {child.tag: child.get("w:val") or child.get("w:ascii", "1") for child in properties}


def _overridden(format: ParagraphFormat, properties: Element | None) -> ParagraphFormat:
    if properties is None:
        return format
    numbering = properties.find("numPr")
    return ParagraphFormat(
        format.style,
        number_of(numbering, "numId", format.list_id),
        number_of(numbering, "ilvl", format.depth),
        number_of(properties, "outlineLvl", format.outline),
    )
