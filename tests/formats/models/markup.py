"""A model file as plain XML, read without the product, to find an element's extent and to save it differently."""

import re
from dataclasses import dataclass, field

_TOKEN = re.compile(
    r"""<!--.*?-->|<\?.*?\?>|<!DOCTYPE[^>]*>|(?P<text><!\[CDATA\[.*?]]>|[^<]+)|(?P<end></[^>]*>)"""
    r"""|<(?P<tag>[^\s/>]+)(?P<attributes>(?:\s+[^\s=]+\s*=\s*(?:"[^"]*"|'[^']*'))*)\s*(?P<empty>/?)>""",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""([^\s=]+)\s*=\s*(["'])(.*?)\2""", re.DOTALL)


@dataclass(eq=False)
class Node:
    tag: str
    parent: "Node | None" = None
    attributes: dict = field(default_factory=dict)
    contents: list = field(default_factory=list)
    """Nodes and texts."""
    places: list = field(default_factory=list)
    """The name, start and end of each value. A text has no name."""

    @property
    def name(self):
        return self.tag.rpartition(":")[2]

    @property
    def id(self):
        return self.attributes.get("xmi:id") or self.attributes.get("xmi.id") or self.attributes.get("id", "")

    @property
    def type(self):
        return (self.attributes.get("xsi:type") or self.attributes.get("xmi:type", "")).rpartition(":")[2]

    @property
    def children(self):
        return [each for each in self.contents if isinstance(each, Node)]

    def walk(self):
        yield self
        for child in self.children:
            yield from child.walk()

    def line(self):
        return [*(self.parent.line() if self.parent else ()), self]

    def __str__(self):
        attributes = "".join(
            f'\n {key}="{value.replace(chr(34), "&quot;")}"' for key, value in self.attributes.items()
        )
        return f"<{self.tag}{attributes}>{''.join(map(str, self.contents))}</{self.tag}>"


def parse(text):
    current = top = Node("")
    for token in _TOKEN.finditer(text):
        if token["tag"]:
            node = Node(token["tag"], None if current is top else current)
            for found in _ATTRIBUTE.finditer(text, *token.span("attributes")):
                node.attributes[found[1]] = found[3]
                node.places.append((found[1], *found.span(3)))
            current.contents.append(node)
            current = current if token["empty"] else node
        elif token["end"]:
            current = current.parent or top
        elif token["text"]:
            current.contents.append(token["text"])
            if token["text"].strip():
                current.places.append(("", *token.span()))
    return top.children[0]
