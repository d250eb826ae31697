"""What Word and Excel files share: parts that refer to each other, and drawings."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from eltor.formats.archive import Archive
from eltor.formats.extras import FIGURES, Extra, text_digest
from eltor.formats.unreadable import UnreadableError
from eltor.formats.xml import read_tree

_EMBEDDED = {
    "blip": "picture", "svgBlip": "picture", "imagedata": "picture", "chart": "chart", "relIds": "diagram",
    "OLEObject": "embedded object", "oleObject": "embedded object", "altChunk": "embedded document",
    "contentPart": "ink",
}  # fmt: skip
_REFERENCES = ("embed", "link", "id", "dm")
_GEOMETRY = frozenset({"prstGeom", "xfrm", "off", "ext", "headEnd", "tailEnd", "prstDash", "pt", "textpath"})
_OLD_SHAPES = frozenset({"shape", "rect", "roundrect", "oval", "line", "polyline", "curve", "arc"})


class Package:
    """A `.docx` or `.xlsx` file. Parts are named from its root, as in `/word/document.xml`."""

    def __init__(self, data: bytes) -> None:
        self._archive = Archive(data)
        self.names = [f"/{name}" for name in self._archive.names]
        self._targets: dict[str, dict[str, str]] = {}

    def read(self, part: str) -> bytes:
        """Empty where the part is missing."""
        return self._archive.read(part[1:]) or b""

    def tree(self, part: str) -> Element:
        data = self.read(part)
        try:
            return read_tree(data)[0] if data else Element("missing")
        except UnreadableError as error:
            raise UnreadableError(f"the file is damaged in {part[1:]}: {error}") from error

    def targets(self, part: str) -> dict[str, str]:
        """The parts and outside addresses that `part` refers to, by the id of the reference."""
        if part not in self._targets:
            folder, name = posixpath.split(part)
            self._targets[part] = {
                relation.get("Id", ""): relation.get("Target", "")
                if relation.get("TargetMode") == "External"
                else posixpath.normpath(posixpath.join(folder, unquote(relation.get("Target", ""))))
                for relation in self.tree(f"{folder}/_rels/{name}.rels")
            }
        return self._targets[part]

    def referenced(self, part: str, element: Element) -> list[str]:
        """What the attributes of an element of `part`, such as `r:id`, refer to."""
        targets = self.targets(part)
        ids = (value for name, value in element.items() if name.partition(":")[2] in _REFERENCES)
        return [targets[id] for id in ids if id in targets]

    def content(self, part: str) -> bytes | None:
        """Of an embedded file. A chart or diagram counts by its values, as each save rewrites its XML."""
        if not part.endswith(".xml"):
            return self.read(part) or None
        nodes = (node for node in self.tree(part).iter() if node.tag in ("v", "t", "min", "max"))
        return "\n".join(node.text or node.get("val", "") for node in nodes).encode()

    def figures(self, part: str, drawing: Element) -> Iterator[Extra]:
        """What a drawing in `part` shows, apart from the text in its shapes."""
        shapes: list[str] = []
        is_drawn = False
        for node in shown_nodes(drawing):
            if node.tag in _EMBEDDED:
                for target in self.referenced(part, node):
                    yield Extra(FIGURES, _EMBEDDED[node.tag], file=target)
            elif node.tag == "srcRect" and (cut := sorted(item for item in node.items() if item[1] != "0")):
                yield Extra(FIGURES, "cropped", text_digest(str(cut)))
            elif node.tag in _GEOMETRY and node.get("uri") is None:
                shapes.append(f"{node.tag} {sorted(node.items())}")
                is_drawn |= node.get("prst", "rect") != "rect" or node.tag in ("pt", "textpath")
            elif node.tag in _OLD_SHAPES:
                shapes.append(f"{node.tag} {[node.get(name) for name in ('style', 'from', 'to', 'path')]}")
                is_drawn |= node.tag not in ("shape", "rect") or not len(node)
            is_drawn |= node.tag in ("wgp", "wpc", "grpSp", "group")
        # The size and place of a single picture or text box are layout.
        if is_drawn:
            yield Extra(FIGURES, "drawing", text_digest("\n".join(shapes)))


def shown_nodes(drawing: Element) -> Iterator[Element]:
    """In document order, without the copies for older programs and the insides of Word's text boxes."""
    stack = [drawing]
    while stack:
        node = stack.pop()
        if node.tag != "Fallback":
            yield node
            if node.tag != "txbxContent":
                stack += reversed(node)
