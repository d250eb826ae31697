"""The content of a paragraph, as Word displays it with all tracked changes accepted."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from xml.etree.ElementTree import Element

from eltor.formats.documents.common.ids import Ids
from eltor.formats.documents.word.formulas import formula_text
from eltor.formats.documents.word.numbering import number_of, value_of
from eltor.formats.documents.word.styles import Styles, is_on, is_shown
from eltor.formats.extras import FORMULAS, LINK_TARGETS, OTHER_TEXT, Extra, scripted
from eltor.formats.office import Package, shown_nodes

_NOT_CONTENT = frozenset(
    {"del", "moveFrom", "Fallback", "rt", "pPr", "sdtPr", "tblPr", "trPr", "tcPr", "sectPr"}
)
_DRAWINGS = frozenset({"drawing", "pict", "object", "AlternateContent", "contentPart"})
_NOTES = {"footnoteReference": "footnote", "endnoteReference": "endnote"}
_SCRIPTS = {"superscript": True, "subscript": False}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# What Insert > Symbol takes from the font Symbol, by the first code of each row. Word stores no text for it.
_SYMBOL_ROWS = {
    0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
    0x61: "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    0xA2: "′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…",
    0xC4: "⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
    0xE5: "∑",
    0xF2: "∫",
}
_SYMBOLS = {code: sign for first, row in _SYMBOL_ROWS.items() for code, sign in enumerate(row, first)}
_PRIVATE_USE = 0xF000
_IN_SYMBOL_FONT = _SYMBOLS | {code + _PRIVATE_USE: sign for code, sign in _SYMBOLS.items()}
_SYMBOL_CODES = {f"{code:X}": sign for code, sign in _SYMBOLS.items()}


@dataclass(slots=True)
class ParagraphContent:
    """What the runs of a paragraph hold."""

    runs: list[tuple[str, bool, bool | None]] = field(default_factory=list)
    """The text of each, whether it is bold, and whether it is raised or lowered."""
    extras: list[Extra] = field(default_factory=list)
    boxes: list[Element] = field(default_factory=list)
    notes: list[tuple[str, str]] = field(default_factory=list)
    """The kind and the id of each footnote and endnote."""

    @property
    def text(self) -> str:
        groups = (
            ("".join(run[0] for run in runs), script)
            for script, runs in groupby(self.runs, lambda run: run[2])
        )
        return "".join(text if script is None else scripted(text, script) for text, script in groups).strip()

    @property
    def bold_start(self) -> str:
        start = ""
        for text, is_bold, _ in self.runs:
            if not is_bold and text.strip():
                break
            start += text
        return start.strip()


class RunReader:
    """For the paragraphs of one part of a document."""

    def __init__(self, package: Package, part: str, styles: Styles, ids: Ids) -> None:
        self._package = package
        self._part = part
        self._styles = styles
        self._ids = ids
        self._hidden = ""

    def read(self, paragraph: Element, content: ParagraphContent) -> None:
        style = value_of(paragraph.find("pPr"), "pStyle")
        for node in children(paragraph, "r", "oMath", "oMathPara", "hyperlink"):
            if node.tag == "r":
                self._run(node, style, content)
            elif node.tag == "oMath":
                content.runs.append((formula_text(node), False, None))
            elif node.tag == "oMathPara":
                content.extras.append(Extra(FORMULAS, formula_text(node)))
            else:
                count = len(content.runs)
                for run in children(node, "r"):
                    self._run(run, style, content)
                if len(content.runs) > count:
                    content.extras += (
                        Extra(LINK_TARGETS, to) for to in self._package.referenced(self._part, node)
                    )

        if self._hidden:
            self._close_hidden(content)

    def _close_hidden(self, content: ParagraphContent) -> None:
        """Tools such as RequisitePro keep the id of each requirement as hidden text."""
        if self._ids.is_id(self._hidden.strip(" \t[]():.")):
            content.runs.append((self._hidden, False, None))
        self._hidden = ""

    def _run(self, run: Element, style: str, content: ParagraphContent) -> None:
        format = self._styles.run(run, style)
        if not is_shown(format):
            if is_shown(format | {"vanish": "0"}):
                self._hidden += "".join(
                    child.text or "" if child.tag == "t" else _CHARACTERS.get(child.tag, "") for child in run
                )
            return
        text = ""
        for child in run:
            tag = child.tag
            if tag == "t":
                piece = child.text or ""
                text += piece.translate(_IN_SYMBOL_FONT) if format.get("rFonts") == "Symbol" else piece
            elif tag in _CHARACTERS:
                text += _CHARACTERS[tag]
            elif tag == "sym":
                text += _symbol(child, content)
            elif tag in _NOTES:
                content.notes.append((_NOTES[tag], child.get("w:id", "")))
            elif tag in _DRAWINGS:
                self._drawing(child, content)
            elif tag == "ruby":
                text += "".join(node.text or "" for node in child.iterfind("rubyBase//t"))
            elif tag == "fldChar" and (box := child.find("ffData/checkBox")) is not None:
                state = value_of(box, "checked", value_of(box, "default"), unset="1")
                content.extras.append(Extra(OTHER_TEXT, "☒" if state in ("1", "true", "on") else "☐"))
            elif tag == "fldChar" and (choices := child.find("ffData/ddList")) is not None:
                entries = [entry.get("w:val", "") for entry in choices.iterfind("listEntry")]
                text += "".join(entries[number_of(choices, "result", number_of(choices, "default", 0)) :][:1])
        if text:
            if self._hidden:
                self._close_hidden(content)
            is_bold = is_on(format, "b") or format.get("rStyle") == "Strong"
            content.runs.append((text, is_bold, _script(format, text)))

    def _drawing(self, drawing: Element, content: ParagraphContent) -> None:
        content.extras += self._package.figures(self._part, drawing)
        content.boxes += (node for node in shown_nodes(drawing) if node.tag == "txbxContent")


def children(parent: Element, *tags: str) -> Iterator[Element]:
    """Also those inside content controls, tracked insertions and whatever else wraps them."""
    stack = list(reversed(parent))
    while stack:
        child = stack.pop()
        if child.tag in tags:
            yield child
        elif child.tag not in _NOT_CONTENT:
            stack += reversed(child)


def _script(format: Mapping[str, str], text: str) -> bool | None:
    """Whether it is raised or lowered. A few digits that are shifted by two points or more are meant so too."""
    shift = re.fullmatch(r"(-?)(?:[4-9]|[1-9]\d)", format["position"]) if "position" in format else None
    if shift and re.fullmatch(r"[-−+]?\d{1,2}", text):
        return not shift[1]
    return _SCRIPTS.get(format.get("vertAlign", ""))


def _symbol(symbol: Element, content: ParagraphContent) -> str:
    """Other fonts have no table here, so their signs are watched by their codes."""
    font, code = symbol.get("w:font", ""), symbol.get("w:char", "").upper()
    sign = _SYMBOL_CODES.get(code[-2:], "") if font == "Symbol" else ""
    if not sign:
        content.extras.append(Extra(OTHER_TEXT, f"sign {code[-2:]} of the font {font}"))
    return sign
