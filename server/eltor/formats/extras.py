"""What plain text leaves out of a paragraph or a cell, and the names under which it is watched."""

from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from eltor.core.strings.wording import canonical
from eltor.formats.patterns import lazy_pattern
from eltor.formats.unreadable import lfs_object

OTHER_TEXT = "other text"
INTRODUCTION = "introduction"
TABLES = "tables"
FIGURES = "figures"
FORMULAS = "formulas"
CODE = "code"
FOOTNOTES = "footnotes"
LINK_TARGETS = "link targets"
INDENTATION = "indentation"
CONDITION = "shown only if"
HIDDEN_ROW = "hidden row"

_SCRIPT_SIGNS = "0123456789+-−–=()"
_RAISED = str.maketrans(_SCRIPT_SIGNS, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾")
_LOWERED = str.maketrans(_SCRIPT_SIGNS, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_MOST_COLUMNS = 100
_WIDE_GAP = lazy_pattern(r"(?<=\S) {3,}+(?=\S)")
_RAISED_FOR_LOOKS = lazy_pattern(r"st|nd|rd|th|[eè]re?|[eè]me|TM|[®™°*†]+")


class Extra(NamedTuple):
    """A share of one part of a requirement."""

    part: str
    text: str
    digest: str = ""
    file: str = ""
    """A linked or embedded file that counts by its content, as the document spells its path."""


def content_digest(data: bytes) -> str:
    """The same in every checkout: with either line end, and whether or not Git LFS has fetched the file."""
    if b"\0" not in data:
        data = data.replace(b"\r\n", b"\n")
    return (lfs_object(data) or sha256(data).hexdigest())[:16]


def text_digest(text: str) -> str:
    return sha256(text.encode(errors="backslashreplace")).hexdigest()[:16]


def scripted(text: str, is_raised: bool) -> str:
    """A superscript or subscript in plain text: 10⁶, H₂O, 2^n, V_{max}."""
    core = text.strip()
    if not core or (is_raised and _RAISED_FOR_LOOKS.fullmatch(core)):
        return text
    if core.strip(_SCRIPT_SIGNS):
        written = ("^" if is_raised else "_") + (core if len(core) == 1 else f"{{{core}}}")
    else:
        written = core.translate(_RAISED if is_raised else _LOWERED)
    return text.replace(core, written)


def spanning(columns: int) -> Extra:
    return Extra(TABLES, f"spans {columns} columns")


def code_spacing(code: str) -> list[Extra]:
    """For a code span or a string in code, where the spaces that fingerprints leave out do count."""
    if "\t" not in code and canonical(code).count(" ") == code.count(" "):
        return []
    return [Extra(CODE, code.replace(" ", "␣").replace("\t", "⇥"))]


def alignment(lines: Sequence[str]) -> tuple[Extra, ...]:
    """Which column each cell of a table of spaces is in, if some row leaves one empty."""
    rows = [[gap.end() for gap in _WIDE_GAP.finditer(line.expandtabs())] for line in lines]
    rows = [starts for starts in rows if starts]
    columns = max(rows, key=len)[:_MOST_COLUMNS] if len(rows) > 1 else []
    short = (starts for starts in rows if len(starts) < len(columns))
    # The nearest, as numbers are aligned to the right.
    places = [[min(range(len(columns)), key=lambda n: abs(columns[n] - at)) for at in row] for row in short]
    written = "; ".join(" ".join(str(place + 2) for place in row) for row in places)
    return (Extra(INDENTATION, f"columns {written}"),) if written else ()


def indentation(levels: list[int]) -> tuple[Extra, ...]:
    """How the items of a list or the lines of code are nested, however wide the steps are."""
    ranks = {level: str(rank) for rank, level in enumerate(sorted(set(levels)), 1)}
    return (Extra(INDENTATION, " ".join(map(ranks.__getitem__, levels))),) if len(ranks) > 1 else ()
