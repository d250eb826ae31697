"""The tokens of C and C++, and the preprocessor's lines among them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from eltor.formats.code.tokens import BLOCK_COMMENT, CHARACTER, STRING, Extent, Tokens, lexicon, tokenize

_RAW_STRING = r'R"(?P<fence>[^\s()\\]{0,16})\((?s:.*?)(?:\)(?P=fence)"|\Z)'
_LEXICON = lexicon(
    rf"//(?:\\\n|.)*+|{BLOCK_COMMENT}", rf"(?:u8|[uUL])?(?:{_RAW_STRING}|{STRING}|{CHARACTER})|\d(?:'?\w)*+"
)
# clang-format writes these.
_NAMESPACE_END = re.compile(r"// *(?:end |anonymous )*namespace(?: [\w:]+)? *")
_MAX_CONDITIONS = 64


def scan(text: str) -> Tokens:
    tokens = tokenize(text, _LEXICON)
    values, keys = tokens.values, tokens.keys
    tokens.drop_trailing_commas("}")
    if "namespace" in text:
        tokens.comments = [one for one in tokens.comments if not _NAMESPACE_END.fullmatch(text, *one[:2])]
    joined = -1
    # Formatters split long literals.
    for before, index in pairwise([-2, *(index for index, value in enumerate(values) if value[0] == '"')]):
        if before == index - 1 and not re.search(r"\\(?:x\w*|\d+)\"$", values[before][-12:]):
            keys[joined], keys[index] = keys[joined].removesuffix('"') + values[index][1:], ""
        else:
            joined = index
    for first, stop in directives(tokens):
        keys[stop - 1] += "\0\n" if keys[stop - 1] else "\n"
        if (
            values[first + 1 : first + 4 : 2] == ["define", "("]
            and tokens.end(first + 2) == tokens.starts[first + 3]
        ):
            keys[first + 3] = "parameters("
    traces = (index + 2 for index in tokens.find("LOBSTER_TRACE"))
    tokens.add_inner_comments(index for index in traces if tokens.value(index).startswith('"'))
    return tokens


def directives(tokens: Tokens) -> Iterator[tuple[int, int]]:
    """The first token of each, and the first after it."""
    for index in tokens.find("#"):
        if not index or "\n" in tokens.bare[tokens.end(index - 1) : tokens.starts[index]]:
            yield index, tokens.line_stop(index)


class Branches:
    """The conditional directives of a file."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self.starts = [0]
        self.conditions: list[tuple[Extent, ...]] = [()]
        """The directives that decide on the text from each of `starts` on. An include guard is none."""
        self._hidden: list[Extent] = []
        groups: list[list[tuple[int, int]]] = []
        for first, stop in directives(tokens):
            self._hidden.append(self._extent(first, stop))
            word = tokens.value(first + 1)
            if word in ("if", "ifdef", "ifndef"):
                groups.append([(first, stop)])
            elif groups and word in ("else", "elif", "elifdef", "elifndef"):
                groups[-1].append((first, stop))
            elif groups and word == "endif":
                group = groups.pop()
                if len(groups) < _MAX_CONDITIONS:
                    self._hide_fragments([*group, (first, stop)])
            else:
                continue
            self.starts.append(tokens.starts[first])
            lines = (line for group in groups[-_MAX_CONDITIONS:] for line in group[-_MAX_CONDITIONS:])
            self.conditions.append(tuple(self._extent(*line) for line in lines if not self._is_guard(*line)))

    def code(self) -> Tokens:
        """Without the directives, and with only one branch where the branches are no whole declarations."""
        apart: list[Extent] = []
        for start, end in sorted(self._hidden):
            if not apart or start >= apart[-1][1]:
                apart.append((start, end))
        return self._tokens.without(apart)

    def _extent(self, first: int, stop: int) -> Extent:
        return self._tokens.starts[first], self._tokens.end(stop - 1)

    def _is_guard(self, first: int, stop: int) -> bool:
        values = self._tokens.values
        return (
            first == 0 and values[1] == "ifndef" and values[stop : stop + 3] == ["#", "define", *values[2:3]]
        )

    def _hide_fragments(self, lines: list[tuple[int, int]]) -> None:
        values = self._tokens.values
        is_dead = values[lines[0][0] + 1 : lines[0][1]] == ["if", "0"]
        for number, ((_, first), (stop, _)) in enumerate(pairwise(lines)):
            if number != is_dead and first < stop and not self._is_whole(first, stop):
                self._hidden.append(self._extent(first, stop))

    def _is_whole(self, first: int, stop: int) -> bool:
        inside = self._tokens.values[first:stop]
        is_balanced = all(inside.count(opener) == inside.count(closer) for opener, closer in ("{}", "()"))
        return is_balanced and (";" in inside or "}" in inside)
