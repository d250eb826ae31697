"""Widths for a table's columns, and text that fits them. Typst lets a long word run over its neighbour."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from eltor.report.content.table import Look, PaperRow, PaperTable, Run

# In points, as report.typ has them.
_TABLE_WIDTH = 762
_PADDING = 8
_SIZE = 8.5
_MONO_LETTER = 4.22

_UNBROKEN_NAME = 140
_NARROWEST_TEXT = 100
_HEADING_STATE = 165
_USUAL_LETTER = 0.46 * _SIZE
_MOST_UNBROKEN_LINES = 16
"""A row that could be taller may run over onto the next page. A shorter one moves there whole."""
_MONO = (Look.NAME, Look.CODE)
_STATES = (Look.STATE, Look.BAD)
_BREAK = "\0"
"""The template's `gap`. In users' text it is spelt out by then."""
_PIECE = re.compile(r"[^/#._:,-]+[/#._:,-]*|[/#._:,-]+")


def column_widths(table: PaperTable) -> list[float]:
    """Numbers, states and short names get what they need. Prose and long names share the rest by their length."""
    if table.is_compact:
        return [_TABLE_WIDTH / 4, _TABLE_WIDTH * 3 / 4]
    rows = [row.cells for row in table.rows if not row.is_heading]
    wanted, is_prose = [], []
    for at, column in enumerate(table.columns):
        cells = rows if at else [row.cells for row in table.rows]
        lengths = sorted(_longest_line(row[at]) for row in cells) or [0]
        is_prose.append(column.look not in (*_MONO, *_STATES, Look.NUMBER))
        # A few long cells may wrap.
        length = max(lengths[len(lengths) * 9 // 10], 0 if is_prose[-1] else min(lengths[-1], _UNBROKEN_NAME))
        # A state is one of a few words, and none of them may break.
        states = {text for row in cells for _, text in row[at][:1]} if column.look in _STATES else ()
        unbroken = max(map(_width, (column.title, *states)))
        wanted.append(max(min(length, _TABLE_WIDTH / 2), unbroken, 40) + _PADDING + 2)
    if len(rows) < len(table.rows):
        wanted[-1] = max(wanted[-1], _HEADING_STATE)
    sides = [at for at, column in enumerate(table.columns) if column.look in (Look.BEFORE, Look.AFTER)]
    for at in sides:
        wanted[at] = _TABLE_WIDTH / 2
    is_prose[-1] |= not any(is_prose)
    least = [
        min(width, _NARROWEST_TEXT if prose else _UNBROKEN_NAME + _PADDING + 2)
        for width, prose in zip(wanted, is_prose, strict=True)
    ]
    if (room := _TABLE_WIDTH - sum(least)) < 0:
        return [width * _TABLE_WIDTH / sum(least) for width in least]
    more = [width - minimum + prose for width, minimum, prose in zip(wanted, least, is_prose, strict=True)]
    return [minimum + room * extra / sum(more) for minimum, extra in zip(least, more, strict=True)]


def fitted_row(row: PaperRow, widths: Sequence[float], drawable: Callable[[str], str]) -> dict[str, object]:
    widths = [widths[0], sum(widths[1:-1]), widths[-1]] if row.is_heading else widths
    cells, is_long = [], False
    for runs, width in zip(row.cells, widths, strict=True):
        cell, lines = [], 0.0
        for look, text in runs:
            cell.append((look, text := fitted(drawable(text), look, width - _PADDING)))
            lines += len(text) * _SIZE / width + text.count("\n")
        cells.append(cell)
        is_long |= lines > _MOST_UNBROKEN_LINES
    return {"cells": cells, "heading": row.is_heading, "long": is_long}


def fitted(text: str, look: Look, width: float) -> str:
    """With places to break at in each word that is wider than its cell."""
    if len(text) * (_MONO_LETTER if look in _MONO and text.isascii() else _SIZE) <= width:
        return text
    long_word = rf"[^ \n]{{{max(int(width / _SIZE), 1)},}}"
    return re.sub(long_word, lambda word: _broken(word[0], look in _MONO, width), text)


@lru_cache(maxsize=1 << 14)
def _broken(word: str, is_mono: bool, width: float) -> str:
    def pieces() -> Iterator[str]:
        for piece in _PIECE.findall(word):
            step = len(piece) if _width(piece, is_mono) <= width else max(int(width / _SIZE), 1)
            yield from (piece[start : start + step] for start in range(0, len(piece), step))

    return word if _width(word, is_mono) <= width else _BREAK.join(pieces())


def _width(text: str, is_mono: bool = False) -> float:
    """At most."""
    if is_mono:
        return sum(_MONO_LETTER if letter.isascii() else _SIZE for letter in text)
    return _SIZE * sum(
        1 if c in "MW@%m" or c > "ɏ" else 0.8 if c.isupper() or c in "w&" else 0.58 for c in text
    )


def _longest_line(runs: Sequence[Run]) -> float:
    longest = width = 0.0
    for look, text in runs:
        for number, line in enumerate(text.split("\n")):
            width = (0 if number else width) + len(line) * (_MONO_LETTER if look in _MONO else _USUAL_LETTER)
            longest = max(longest, width)
    return longest
