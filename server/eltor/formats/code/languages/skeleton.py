"""The text that tree-sitter is given: the declarations, with bodies and what is half typed blanked.

A statement that the grammar cannot read then never costs a definition.
"""

import re
from collections.abc import Callable
from functools import cached_property

from tree_sitter import Language, Node, Parser

from eltor.formats.code.brackets import Brackets, pair_brackets
from eltor.formats.code.tokens import Extent, Tokens


class Skeleton:
    """ASCII, so that the parser's byte offsets are offsets in the text."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        bare = tokens.bare
        if not bare.isascii():
            bare = re.sub(r"[^\0-\x7f]", lambda match: " " if match[0].isspace() else "x", bare)
        self.data = bytearray(f"{bare}\n", "ascii")

    def parse(self, grammar: object) -> Node:
        return parse(grammar, bytes(self.data))

    def blank(self, first: int, stop: int) -> None:
        if first < stop:
            start, end = self.tokens.starts[first], self.tokens.end(stop - 1)
            self.data[start:end] = b" " * (end - start)

    def write(self, offset: int, text: str) -> None:
        self.data[offset : offset + len(text)] = text.encode()

    def text(self, node: Node) -> str:
        return self.tokens.text[node.start_byte : node.end_byte]

    def values(self, node: Node) -> list[str]:
        return self.tokens.values[self.tokens.within(extent(node))]

    @cached_property
    def _brackets(self) -> Brackets:
        return pair_brackets(self.tokens)

    @property
    def partners(self) -> dict[int, int]:
        return self._brackets.partners

    def hide_bodies(self, is_body: Callable[[list[int]], bool]) -> None:
        """For a language with braces. `is_body` is given each statement outside the bodies: its tokens
        outside parentheses, up to the `;` or `{`."""
        tokens = self.tokens
        partners, unclosed, strays = self._brackets
        values = tokens.values
        head: list[int] = []
        closers = []
        index = 0
        while index < len(values):
            if index in strays:
                self.blank(index, strays[index] + 1)
                index, head = strays[index] + 1, []
                continue
            value = values[index]
            head.append(index)
            if value in "([" and index in partners:
                index = partners[index]
            elif value in "([":
                line = range(index, tokens.line_stop(index))
                stop = next((other for other in line if values[other] in "{};"), line.stop)
                if tokens.value(stop) == "{":
                    stop = partners.get(stop, stop) + 1
                self.blank(head[0], stop)
                index, head = stop - 1, []
            elif value == "{":
                last = partners[index]
                is_closed = index not in unclosed
                is_hidden = is_body(head) or len(head) == 1
                if is_hidden:
                    self.blank(index + 1, last + (not is_closed))
                if not is_closed:
                    closers.append(tokens.end(last))
                index, head = last if is_hidden else index, []
            elif value in ";}":
                if value == ";":
                    is_body(head)
                head = []
            index += 1
        for offset in closers:
            self.write(offset, "}")


def parse(grammar: object, data: bytes) -> Node:
    return Parser(Language(grammar)).parse(data).root_node


def extent(node: Node) -> Extent:
    return node.start_byte, node.end_byte
