"""XHTML values to plain text."""

from xml.etree.ElementTree import Element

from eltor.formats.documents.common.draft import join_paragraphs
from eltor.formats.documents.markup.inline import BLOCK_TAGS, STRUCK_TAGS
from eltor.formats.documents.prose.blocks import table_text
from eltor.formats.extras import FIGURES, LINK_TARGETS, TABLES, Extra, indentation, scripted
from eltor.formats.patterns import lazy_pattern

_SCRIPT_STYLE = lazy_pattern(r"vertical-align:\s*(su[bp])")
_SPECIAL_TAGS = frozenset({"object", "img", "a", "table", "li", "sup", "sub", *STRUCK_TAGS})


def read_xhtml(value: Element) -> tuple[str, list[Extra]]:
    """The text without what is struck out, and what the text leaves out."""
    reader = _XhtmlReader()
    text = reader.text(value)
    return text, [*reader.extras, *indentation(reader.items)] if reader.items else reader.extras


class _XhtmlReader:
    def __init__(self, is_nested: bool = False) -> None:
        self.extras: list[Extra] = []
        self.items: list[int] = []
        self._is_nested = is_nested

    def text(self, root: Element) -> str:
        """Line breaks in the source mean nothing, so a NUL, which XML cannot hold, marks those of the text."""
        pieces: list[str] = []
        lists = 0
        # A number is where a superscript starts among the pieces; a subscript's is negative. None ends an item.
        stack: list[Element | str | int | None] = [*reversed(root), root.text or ""]
        while stack:
            node = stack.pop()
            if isinstance(node, str):
                pieces.append(node)
            elif isinstance(node, int):
                pieces[abs(node) :] = [scripted("".join(pieces[abs(node) :]), node > 0)]
            elif node is None:
                lists -= 1
            else:
                tag, style = node.tag, node.get("style", "")
                gap = " " if tag in ("td", "th") else "\0" if tag in BLOCK_TAGS else ""
                if tag not in _SPECIAL_TAGS and not style:
                    stack += [gap + (node.tail or ""), *reversed(node), gap + (node.text or "")]
                elif tag in STRUCK_TAGS or "line-through" in style:
                    stack.append(node.tail or "")
                elif tag == "object":
                    self._add_object(node)
                    stack.append(node.tail or "")
                else:
                    self._add_extra(node)
                    stack.append(gap + (node.tail or ""))
                    if script := tag if tag in ("sup", "sub") else "".join(_SCRIPT_STYLE.findall(style)):
                        stack.append(len(pieces) if script == "sup" else -len(pieces))
                    if tag == "li":
                        lists += 1
                        self.items.append(lists)
                        stack.append(None)
                    stack += [*reversed(node), gap + (node.text or "")]
        return join_paragraphs("".join(pieces).split("\0"))

    def _add_object(self, node: Element) -> None:
        """An object holds a picture of itself, and that holds a text, for tools that cannot show it."""
        for inner in node.iter("object"):
            self.extras.append(
                Extra(FIGURES, " ".join((inner.text or "").split()), file=inner.get("data", ""))
            )

    def _add_extra(self, node: Element) -> None:
        if node.tag == "img":
            self.extras.append(Extra(FIGURES, node.get("alt", ""), file=node.get("src", "")))
        elif node.tag == "a" and node.get("href"):
            self.extras.append(Extra(LINK_TARGETS, node.get("href", "")))
        elif node.tag == "table" and not self._is_nested:
            # The text runs the cells of a row together.
            rows = [*node.iterfind("tr"), *node.iterfind("*/tr")]
            cells = ([_XhtmlReader(is_nested=True).text(cell) for cell in row] for row in rows)
            self.extras.append(Extra(TABLES, table_text(cells)))
