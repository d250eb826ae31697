"""Which brackets belong together, also in text that is half typed."""

from typing import NamedTuple

from eltor.formats.code.tokens import Tokens

_OPENERS = {")": "(", "]": "["}
_BRACKETS = frozenset("()[]{}")
_LABELS = frozenset({"case", "{"})
_UNINDENTED_BLOCKS = frozenset({"namespace", "extern"})


class Brackets(NamedTuple):
    """By the indexes of tokens."""

    partners: dict[int, int]
    """The last token of what each bracket opens. A `(` or `[` that is not closed has none."""
    unclosed: set[int]
    """Each `{` without a `}`."""
    strays: dict[int, int]
    """Each `}` without a `{`, by the first token of the statement that lacks it."""


def pair_brackets(tokens: Tokens) -> Brackets:
    values = tokens.values
    partners, heads = _unpaired_braces(tokens)
    unclosed = set(partners)
    strays = {}
    blocks: list[tuple[int, list[int]]] = []
    opened: list[int] = []
    for index in [
        index for index, value in enumerate(values) if value in _BRACKETS and index not in unclosed
    ]:
        value = values[index]
        if value in "([":
            opened.append(index)
        elif value in _OPENERS:
            if opened and values[opened[-1]] == _OPENERS[value]:
                partners[opened.pop()] = index
        elif value == "{":
            blocks.append((index, opened))
            opened = []
        elif blocks and index not in heads:
            opener, opened = blocks.pop()
            partners[opener] = index
        else:
            strays[heads.get(index, index)] = index
    for opener, _ in blocks:
        partners[opener] = len(values) - 1
        unclosed.add(opener)
    return Brackets(partners, unclosed, strays)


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
    return (
        tokens.indents[head] > tokens.indents[closer]
        or tokens.values[tokens.line_stop(head) - 1] not in ";{}"
    )
