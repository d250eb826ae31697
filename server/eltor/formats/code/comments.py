"""What comments say, and which definition each describes."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import takewhile

from eltor.formats.code.languages.definition import FIELD, IMPORT, VALUE, Definition, Language
from eltor.formats.code.tokens import Comment, Extent, Tokens

_BLOCK_MARKS = re.compile(
    r"\A(?:/\*+[!<]*|\(\*|<!--)|(?:\*++[/)]|-->)\Z|^[ \t]*+\*++(?!/)|(?<=\*)\*++", re.MULTILINE
)
_LINE_MARKS = re.compile(r"//+!?<?|#+[:!]?|--+[|!]?|[%;!']+|(?i:rem)")
_QUOTES = re.compile(r"""[A-Za-z]*#*(\"\"\"|'''|["'])""")
_FILE_HEADER = re.compile(r"(?i)copyright|licen[cs]e|SPDX|[@\\]file\b|\A#!|coding[:=]")
_DOCUMENTATION = ("/**", "///", "/*!")
CODE = "\0"


def prose_of(tokens: Tokens) -> str:
    """The comments without their marks, at their offsets. `CODE` leads the blanks that replace code."""
    pieces = []
    text, last = tokens.text, 0
    for start, end, is_inner in tokens.comments:
        gap, comment = text[last:start], text[start:end]
        pieces.append(gap if not gap or gap.isspace() else CODE.ljust(len(gap)))
        if comment.startswith(("/*", "(*", "<!--")):
            pieces.append(_BLOCK_MARKS.sub(blanks, comment))
        elif is_inner and (quote := _QUOTES.match(comment)):
            said = comment[quote.end() :].rstrip("#").removesuffix(quote[1])
            pieces.append((blanks(quote) + said).ljust(len(comment)))
        else:
            mark = _LINE_MARKS.match(comment)
            pieces.append(blanks(mark) + comment[mark.end() :] if mark else comment)
        last = end
    return "".join(pieces).replace("\\\n", " \n")


def blanks(match: re.Match[str]) -> str:
    return " " * len(match[0])


def is_file_header(comment: str) -> bool:
    return _FILE_HEADER.search(comment) is not None


class Attachment:
    """Gives each comment between definitions to the one that it describes."""

    def __init__(self, tokens: Tokens, language: Language, definitions: Sequence[Definition]) -> None:
        self._tokens = tokens
        self._language = language
        self._starts = [comment.start for comment in tokens.comments]
        self._ends = {
            one.extent: self._end_with_comments(one) for one in definitions if one.kind not in (FIELD, IMPORT)
        }
        self._taken: dict[int, int] = {}
        for (_, end), extended in self._ends.items():
            self._taken[end] = max(extended, self._taken.get(end, 0))

    def extent(self, definition: Definition) -> Extent:
        """With its comments."""
        tokens = self._tokens
        start = definition.extent[0]
        first = tokens.index_at(start)
        after = tokens.end(first - 1) if first else 0
        comments = self.between(self._taken.get(after, after), start)
        del comments[: len(self._trailing(comments, after, start)) if first else 0]
        while comments and comments[0].is_inner:
            del comments[0]
        if not first:
            comments = self._below_header(comments, start)
        return comments[0].start if comments else start, self._ends[definition.extent]

    def documentation(self, definition: Definition) -> list[Extent]:
        """Where the comments are that say what it is: before its name, its docstring, and after it."""
        tokens = self._tokens
        start, end = self.extent(definition)
        found = [(start, definition.name_extent[0])]
        found += [] if self._language.is_indented else [(definition.extent[1], end)]
        inside = self.between(definition.name_extent[1], definition.extent[1])
        if docstring := next((comment for comment in inside if comment.is_inner), None):
            first, at = tokens.index_at(definition.name_extent[1]), tokens.index_at(docstring.start)
            # That of a class's first method is not the class's.
            if tokens.values[at - 1] in ":{" and {"def", "class", "fn", "mod"}.isdisjoint(
                tokens.values[first:at]
            ):
                stop = (
                    docstring.end
                    if self._language.is_indented
                    else tokens.starts[min(at, len(tokens.starts) - 1)]
                )
                found.insert(1, (docstring.start, stop))
        return found

    def between(self, start: int, end: int) -> list[Comment]:
        return self._tokens.comments[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def _trailing(self, comments: list[Comment], after: int, following: int) -> list[Comment]:
        """Those that end the line of the code before them, or continue such a comment below."""
        text = self._tokens.text
        if not comments or (following < len(text) and text.find("\n", comments[0].end, following) < 0):
            return []
        trailing = list(takewhile(lambda comment: text.find("\n", after, comment.start) < 0, comments))
        for comment in comments[len(trailing) :] if trailing else ():
            last = trailing[-1]
            if self._column(comment.start) != self._column(last.start) or self._is_apart(
                last.end, comment.start
            ):
                break
            trailing.append(comment)
        return trailing

    def _end_with_comments(self, definition: Definition) -> int:
        tokens, text = self._tokens, self._tokens.text
        start, end = definition.extent
        index = tokens.index_at(end)
        following = tokens.starts[index] if index < len(tokens.starts) else len(text)
        comments = self.between(end, following)
        if trailing := self._trailing(comments, end, following):
            end, comments = trailing[-1].end, comments[len(trailing) :]
        if self._language.is_indented and definition.kind != VALUE:
            for comment in comments:
                if self._column(comment.start) <= self._column(start):
                    break
                end = comment.end
        elif self._language.comments_follow and definition.is_declaration:
            last = end
            for comment in comments:
                if self._is_apart(last, comment.start):
                    break
                last = comment.end
            if self._is_apart(last, following) or tokens.value(index).lower() in ("end", "private", ""):
                end = last
        return end

    def _below_header(self, comments: list[Comment], start: int) -> list[Comment]:
        """Of the comments that open a file, those about its first definition."""
        text = self._tokens.text
        own: list[Comment] = []
        for comment in reversed(comments):
            is_block = text.startswith("/*", comment.start)
            if self._is_apart(comment.end, start) and not text.startswith(_DOCUMENTATION, comment.start):
                break
            if is_file_header(text[comment.start : comment.end]):
                return own[::-1] if is_block or text.startswith("#!", comment.start) else []
            own.append(comment)
            start = comment.start
        return own[::-1]

    def _is_apart(self, end: int, start: int) -> bool:
        return self._tokens.text.count("\n", end, start) > 1

    def _column(self, offset: int) -> int:
        return offset - self._tokens.text.rfind("\n", 0, offset)
