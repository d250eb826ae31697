"""The share of a cell's formatting that changes what it says."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from eltor.formats.excel.number_formats import format_number, format_text, general
from eltor.formats.extras import scripted


class Font(NamedTuple):
    """Whether text is struck out, raised or lowered."""

    is_struck: bool = False
    is_raised: bool | None = None
    """False for a subscript, None on the baseline."""


class CellStyle(NamedTuple):
    """A font and a number format."""

    font: Font = Font()
    number_format: str = ""
    """Empty where it leaves the value as it is."""


class StyledCell(NamedTuple):
    """A cell that is displayed otherwise than as its plain value."""

    style: CellStyle
    runs: Sequence[tuple[str, Font]] = ()
    """Its text, where the font changes within it."""

    def displayed(self, value: object) -> object:
        font, code = self.style
        if self.runs:
            return format_text(_joined(self.runs), code)
        if isinstance(value, str):
            return format_text(_joined([(value, font)]), code)
        if isinstance(value, int | float) and not isinstance(value, bool):
            return _joined([(format_number(value, code) if code else general(value), font)])
        return "" if font.is_struck else value


def _joined(runs: Iterable[tuple[str, Font]]) -> str:
    pieces = []
    for is_raised, group in groupby(
        (run for run in runs if not run[1].is_struck), lambda run: run[1].is_raised
    ):
        text = "".join(text for text, _ in group)
        pieces.append(text if is_raised is None else scripted(text, is_raised))
    return "".join(pieces)
