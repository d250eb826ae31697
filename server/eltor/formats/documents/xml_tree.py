"""XML as a tree of elements without prefixes."""

from collections.abc import Container
from functools import cache
from xml.etree.ElementTree import Element, TreeBuilder

from eltor.core.source import Span
from eltor.formats import limits
from eltor.formats.xml import XmlReader


def read_tree(data: bytes, placed: Container[str] = ()) -> tuple[Element, dict[Element, Span]]:
    """The root, and where each element with a tag in `placed` starts and ends. Attributes keep prefixes."""
    reader = XmlReader(data)
    parser = reader.parser
    builder = TreeBuilder()
    spans: dict[Element, Span] = {}
    depth = 0

    @cache
    def local(name: str) -> str:
        return name.rpartition(":")[2]

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > limits.MAX_NESTING:
            reader.refuse_nesting()
        element = builder.start(local(name), attributes)
        if element.tag in placed:
            spans[element] = reader.start_tag()

    def end(name: str) -> None:
        nonlocal depth
        depth -= 1
        element = builder.end(local(name))
        if element.tag in placed and len(element):
            line, column = parser.CurrentLineNumber - 1, parser.CurrentColumnNumber + len(f"</{name}>")
            spans[element] = spans[element]._replace(end_line=line, end_column=column)

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = builder.data
    reader.run()
    return builder.close(), spans
