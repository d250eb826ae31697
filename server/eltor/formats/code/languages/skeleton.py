"""The text that tree-sitter is given: the declarations, with bodies and what is half typed blanked.

A statement that the grammar cannot read then never costs a definition.
"""

import re
from collections.abc import Callable
from functools import cached_property

from tree_sitter import Language, Node, Parser

from eltor.formats.code.tokens import Extent, Tokens

_OPENERS = {")": "(", "]": "["}
_BRACKETS = frozenset("()[]{}")
_LABELS = frozenset({"case", "{"})
_UNINDENTED_BLOCKS = frozenset({"namespace", "extern"})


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
    def partners(self) -> dict[int, int]:
        """The closing bracket of each opening one that has any."""
        partners = {}
        values = self.tokens.values
        blocks: list[tuple[int, list[int]]] = []
        opened: list[int] = []
        unclosed, strays = self._unpaired
        for index in [index for index, value in enumerate(values) if value in _BRACKETS]:
            value = values[index]
            if value in "([":
                opened.append(index)
            elif value in _OPENERS:
                if opened and values[opened[-1]] == _OPENERS[value]:
                    partners[opened.pop()] = index
            elif index in unclosed:
                partners[index] = unclosed[index]
            elif value == "{":
                blocks.append((index, opened))
                opened = []
            elif blocks and index not in strays:
                opener, opened = blocks.pop()
                partners[opener] = index
            else:
                self.blank(strays.get(index, index), index + 1)
        return partners

    def hide_bodies(self, is_body: Callable[[list[int]], bool]) -> None:
        """For a language with braces. `is_body` is given each statement outside the bodies: its tokens
        outside parentheses, up to the `;` or `{`."""
        tokens, partners = self.tokens, self.partners
        values = tokens.values
        head: list[int] = []
        closers = []
        lacking = {first: closer for closer, first in self._unpaired[1].items()}
        index = 0
        while index < len(values):
            if index in lacking:
                index, head = lacking[index] + 1, []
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
                last = partners.get(index, len(values) - 1)
                is_closed = index in partners and index not in self._unpaired[0]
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

    @cached_property
    def _unpaired(self) -> tuple[dict[int, int], dict[int, int]]:
        return _unpaired_braces(self.tokens)


def parse(grammar: object, data: bytes) -> Node:
    return Parser(Language(grammar)).parse(data).root_node


def extent(node: Node) -> Extent:
    return node.start_byte, node.end_byte


def _unpaired_braces(tokens: Tokens) -> tuple[dict[int, int], dict[int, int]]:
    """Judged by indentation: the last token of each block that is not closed, and for each `}` too many,
    the first token of the statement that lacks its `{`."""
    values = tokens.values
    missing = values.count("{") - values.count("}")
    unclosed: dict[int, int] = {}
    strays: dict[int, int] = {}
    blocks: list[tuple[int, int]] = []
    # The first token and the indent of the last line, and of each line that it is indented under.
    lines: list[tuple[int, int]] = []
    indent = statement = 0
    for index, value in enumerate(values) if missing else ():
        line_indent = tokens.indents.get(index)
        if line_indent is not None and value not in _LABELS and tokens.value(index + 1) != ":":
            while missing > 0 and blocks and line_indent + (value == "}") <= blocks[-1][1]:
                unclosed[blocks.pop()[0]] = index - 1
                missing -= 1
            ends_indented = bool(lines) and lines[-1][1] > line_indent
            head = index
            while lines and lines[-1][1] >= line_indent:
                head = lines.pop()[0]
            lines.append((head if value == ")" else index, line_indent))
            opener, block_indent = blocks[-1] if blocks else (-1, -1)
            is_deeper = line_indent > block_indent and (ends_indented or block_indent >= 0)
            if missing < 0 and value == "}" and is_deeper and _lacks_brace(tokens, head, index):
                strays[index] = head if head > opener else index
                missing += 1
                statement = index + 1
                continue
        if line_indent is not None:
            indent = line_indent if index == statement or value == "{" else min(indent, line_indent)
        if value == "{":
            blocks.append((index, -1 if values[statement] in _UNINDENTED_BLOCKS else indent))
        elif value == "}" and blocks:
            blocks.pop()
        if value in "{};" or (value == ":" and index == statement + 1):
            statement = index + 1
    return unclosed, strays


def _lacks_brace(tokens: Tokens, head: int, closer: int) -> bool:
    """A `}` that is merely indented too far stands below whole statements."""
    return tokens.indents[head] > tokens.indents[closer] or tokens.values[tokens.line_stop(head) - 1] not in ";{}"
