"""A short cut for typing in a long document: only the requirements around the changed lines are read."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress, count
from operator import ne

from eltor.core.artifact import Artifact
from eltor.core.document import Document
from eltor.core.source import Code, Span
from eltor.core.stated import StatedLink
from eltor.formats.documents.common.vocabulary import says_shall, states_obligation
from eltor.formats.documents.prose.definitions import REFERENCE
from eltor.formats.patterns import lazy_pattern

ReadLines = Callable[[Sequence[str]], Document]

_SPAN = Artifact._fields.index("span")
"""`id_span` is the next field."""
_LINK_SPAN = StatedLink._fields.index("span")
_new_tuple = tuple.__new__
_FEWEST_LINES = 1000
_MOST_DOCUMENTS = 8
_OUTLINE = lazy_pattern(r"^[ >\t]*(?:#|([^\w\s])\1\1|\.\. )|<img", re.MULTILINE)
"""A heading, an underline, a fence, a directive or a picture may act far beyond its neighbours."""
_DEFINITION = lazy_pattern(r"^[ >\t]*(?:\[[^\[\]]+\]:|\.\. [\[|_]|\.\. needextend)", re.MULTILINE)


class Rereader:
    """Remembers the latest reading of a few long documents."""

    def __init__(self) -> None:
        self._latest: dict[str, tuple[Sequence[str], Document]] = {}

    def read(self, file: str, lines: Sequence[str], read: ReadLines, read_excerpt: ReadLines) -> Document:
        latest = self._latest.pop(file, None)
        document = (latest and _reworded(*latest, lines, read_excerpt)) or read(lines)
        self.remember(lines, document)
        return document

    def remember(self, lines: Sequence[str], document: Document) -> None:
        is_sound = document.requirements and all(problem.code is Code.STRAY for problem in document.problems)
        if is_sound and len(lines) >= _FEWEST_LINES:
            self._latest[document.file] = (lines, document)
            for oldest in list(self._latest)[:-_MOST_DOCUMENTS]:
                self._latest.pop(oldest, None)


def _reworded(old: Sequence[str], document: Document, new: Sequence[str], read: ReadLines) -> Document | None:
    """None unless the edit changes nothing but the wording of one requirement, and the lines of those below."""
    shorter, growth = min(len(old), len(new)), len(new) - len(old)
    start = next(compress(count(), map(ne, old, new)), shorter)
    stop = len(old) - min(
        next(compress(count(), map(ne, reversed(old), reversed(new))), shorter), shorter - start
    )
    requirements = document.requirements
    # Lines that are added just above a requirement follow the one before.
    index = (
        bisect_right(requirements, min(start, stop - 1), key=lambda requirement: requirement.span.line) - 1
    )
    if index < 0:
        return None
    around = requirements[max(index - 1, 0) : index + 2]
    first, end = around[0].span.line, max(requirement.span.end_line for requirement in around) + 2
    written = "\n".join((*old[start:stop], *new[start : stop + growth]))
    if stop > (requirements[index].span.end_line + 2 if written.strip() else end) or _OUTLINE.search(written):
        return None
    # A footnote, a substitution or a picture is defined outside these lines, or used outside them.
    references = [REFERENCE.findall(" ".join(lines)) for lines in (old[first:end], new[first : end + growth])]
    if references[0] != references[1] or _DEFINITION.search(
        "\n".join(new[requirements[index].span.line : stop + growth])
    ):
        return None
    before, after = read(old[first:end]), read(new[first : end + growth])
    place = min(index, 1)
    # Out of their context, the lines must still give what they gave in it.
    if [_facts(r) for r in before.requirements[: len(around)]] != [_facts(r) for r in around]:
        return None
    if len(after.requirements) != len(before.requirements):
        return None
    was, now = before.requirements[place], after.requirements[place]
    if (
        was.text == now.text
        and " ".join(old[start:stop]).split() != " ".join(new[start : stop + growth]).split()
    ):
        return None
    if after != _edited(before, place, now, stop - first, growth) or _kind_of_wording(
        was
    ) != _kind_of_wording(now):
        return None
    return _edited(document, index, now, stop, growth)


def _facts(requirement: Artifact) -> tuple[str, str, str, int]:
    span = requirement.span
    return requirement.id, requirement.name, requirement.text, span.end_line - span.line


def _kind_of_wording(requirement: Artifact) -> tuple[bool, ...]:
    """What decides whether its series counts as requirements."""
    return bool(requirement.text), says_shall(requirement.wording), states_obligation(requirement.wording)


def _edited(document: Document, index: int, source: Artifact, stop: int, growth: int) -> Document:
    """With the wording and the length of `source` at `index`, and the lines from `stop` on moved."""

    def moved(span: Span) -> Span:
        line, column, end_line, end_column = span
        lines = line + growth * (line >= stop), column, end_line + growth * (end_line >= stop), end_column
        return _new_tuple(Span, lines)

    requirements = list(document.requirements)
    if growth:
        # `_replace` takes three times as long, and half of a long document is below the edit.
        requirements = [
            _new_tuple(Artifact, (*r[:_SPAN], moved(r.span), moved(r.id_span), *r[_SPAN + 2 :]))
            if r.span.end_line >= stop
            else r
            for r in requirements
        ]
        links = [
            _new_tuple(StatedLink, (*link[:_LINK_SPAN], moved(link.span), *link[_LINK_SPAN + 1 :]))
            if link.span.end_line >= stop
            else link
            for link in document.links
        ]
        problems = tuple(replace(problem, span=moved(problem.span)) for problem in document.problems)
        document = replace(document, links=tuple(links), problems=problems)
    line, column, *_ = requirements[index].span
    span = Span(line, column, line + source.span.end_line - source.span.line, source.span.end_column)
    requirements[index] = requirements[index]._replace(text=source.text, span=span)
    return replace(document, requirements=tuple(requirements))
