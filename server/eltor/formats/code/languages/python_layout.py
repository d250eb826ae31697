"""Python's tokens and statements: indentation has meaning; quotes and idle parentheses have none."""

import re
from typing import NamedTuple

from eltor.formats.code.tokens import Tokens, is_string, is_word, lexicon, tokenize

_STRINGS = "|".join(
    rf"{q}{q}{q}(?:[^{q}\\]++|\\(?s:.)|{q}(?!{q}{q}))*+(?:{q}{q}{q}|\\?\Z)|{q}(?:[^{q}\\\n]++|\\(?s:.))*+{q}?"
    for q in "\"'"
)
_LEXICON = lexicon(r"#.*", rf"[rbuftRBUFT]{{0,2}}(?:{_STRINGS})|>=")
_STRING_START = re.compile(r"(\w*)(\"\"\"|'''|[\"'])")
_ESCAPE = re.compile(r"""(\\\\)|\\(["'])|\\\n""")
_COMPOUND = frozenset(
    "if elif else for while try except finally with def class async".split()  # noqa: SIM905
)
_BEFORE_EXPRESSIONS = frozenset(
    "= += -= /= %= &= |= ^= -> return if elif while assert in import with del for except yield".split()  # noqa: SIM905
)
_KEYWORDS = _BEFORE_EXPRESSIONS | {"else", "and", "or", "not", "is", "yield", "await", "case", "lambda"}


class PythonStatement(NamedTuple):
    """A simple statement, or the head of a compound one up to its colon."""

    first: int
    stop: int
    depth: int
    is_whole: bool
    """Whether its brackets are closed."""


class PythonTokens(Tokens):
    """With the statements that they form."""

    statements: list[PythonStatement]


def scan(text: str) -> PythonTokens:
    tokens = PythonTokens(**vars(tokenize(text, _LEXICON)))
    partners: dict[int, int] = {}
    tokens.statements = _statements(tokens, partners)
    _spell_literals(tokens)
    _drop_within_brackets(tokens, partners)
    docstrings = [
        s.first for s in tokens.statements if s.stop == s.first + 1 and _is_text(tokens.values[s.first])
    ]
    tokens.add_inner_comments(docstrings)
    depth = 0
    for statement in tokens.statements:
        if "(" in tokens.values[statement.first : statement.stop]:
            _drop_idle_parentheses(tokens, statement, partners)
        tokens.keys[statement.first] = f"\n{statement.depth - depth}\0{tokens.keys[statement.first]}".rstrip(
            "\0"
        )
        depth = statement.depth
    return tokens


def _is_text(value: str) -> bool:
    return is_string(value) and value.lstrip("rRuU")[0] in "\"'"


def _statements(tokens: Tokens, partners: dict[int, int]) -> list[PythonStatement]:
    values, indents = tokens.values, tokens.indents
    statements: list[PythonStatement] = []
    levels = [0]
    opened: list[int] = []
    first = depth = 0

    def close(stop: int) -> None:
        if first < stop:
            statements.append(PythonStatement(first, stop, depth, not opened))

    for index, value in enumerate(values):
        if index in indents and (not opened or _starts_definition(tokens, index, levels[-1])):
            close(index)
            opened.clear()
            while levels[-1] > indents[index]:
                levels.pop()
            if levels[-1] < indents[index]:
                levels.append(indents[index])
            first, depth = index, len(levels) - 1
        if value not in "()[]{};:":
            continue
        if value in "([{":
            opened.append(index)
        elif opened:
            if value in ")]}":
                partners[opened.pop()] = index
        elif value == ";":
            close(index)
            tokens.keys[index], first = "", index + 1
        elif value == ":" and values[first] in _COMPOUND:
            close(index + 1)
            first, depth = index + 1, depth + 1
    close(len(values))
    return statements


def _starts_definition(tokens: Tokens, index: int, indent: int) -> bool:
    """No bracket can hold one, so one that is still open was left half typed."""
    if tokens.values[index] == "@":
        return tokens.indents[index] <= indent
    return tokens.values[index] in ("class", "def") or tokens.values[index : index + 2] == ["async", "def"]


def _spell_literals(tokens: PythonTokens) -> None:
    firsts = {statement.first for statement in tokens.statements}
    keys = tokens.keys
    last_string = joined = -2
    last_prefix = ""
    for index, value in enumerate(tokens.values):
        if value[-1] in "\"'" and (start := _STRING_START.match(value)):
            prefix = "".join(sorted(start[1].lower().replace("u", "")))
            body = value[start.end() :].removesuffix(start[2])
            body = _ESCAPE.sub(r"\1\2", body) if "\\" in body and "r" not in prefix else body
            # Formatters split and join adjacent literals.
            if last_string == index - 1 and prefix == last_prefix and index not in firsts:
                keys[joined] += body
                keys[index] = ""
            else:
                keys[index], joined = f'{prefix}"{body}', index
            last_string, last_prefix = index, prefix
        elif value[0].isdigit():
            keys[index] = value.lower()


def _directly_inside(tokens: Tokens, opener: int, partners: dict[int, int]) -> list[str]:
    inside, index = [], opener + 1
    while index < partners[opener]:
        inside.append(tokens.values[index])
        index = partners.get(index, index) + 1
    return inside


def _drop_within_brackets(tokens: Tokens, partners: dict[int, int]) -> None:
    """Trailing commas, and the parentheses around one item of a list."""
    values = tokens.values
    for opener, closer in partners.items():
        before = tokens.value(opener - 1)
        if values[closer - 1] == ",":
            is_applied = before in (")", "]") or (is_word(before) and before not in _KEYWORDS)
            # `(a,)` and `x[a,]` make tuples.
            if values[opener] == "(":
                makes_tuple = not is_applied and before not in ("import", "with")
            else:
                makes_tuple = is_applied and values[opener] == "["
            if not makes_tuple or _directly_inside(tokens, opener, partners).count(",") > 1:
                tokens.keys[closer - 1] = ""
        elif values[opener] == "(" and before in "([{,=:" and tokens.value(closer + 1) in ")]},":
            inside = _directly_inside(tokens, opener, partners)
            if inside and "," not in inside and "for" not in inside:
                tokens.keys[opener] = tokens.keys[closer] = ""


def _drop_idle_parentheses(tokens: Tokens, statement: PythonStatement, partners: dict[int, int]) -> None:
    """Those around a whole expression, which formatters add to wrap it."""
    values = tokens.values
    is_assert = values[statement.first] == "assert"
    index = statement.first
    while index < statement.stop:
        closer = partners.get(index, index)
        if closer > index + 1 and values[index] == "(":
            before, after = tokens.value(index - 1), tokens.value(closer + 1)
            opens = index == statement.first or before in _BEFORE_EXPRESSIONS or (is_assert and before == ",")
            closes = closer + 1 == statement.stop or after in (":", "=") or (is_assert and after == ",")
            if before == "in":
                opens = "for" in values[statement.first : statement.first + 2]
            elif before == "for":
                closes = after == "in"
            if opens and closes and not (is_assert and "," in _directly_inside(tokens, index, partners)):
                tokens.keys[index] = tokens.keys[closer] = ""
        elif closer == index + 1 and values[statement.first] == "class" and values[index] == "(":
            tokens.keys[index] = tokens.keys[closer] = ""
        index = closer + 1
