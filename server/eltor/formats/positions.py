"""From offsets in a text to places in its file."""

from bisect import bisect_right
from itertools import accumulate

from eltor.core.source import Span


class LineIndex:
    """For text with unified line ends."""

    def __init__(self, text: str) -> None:
        self._starts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))

    def span(self, start: int, end: int) -> Span:
        line, end_line = bisect_right(self._starts, start) - 1, bisect_right(self._starts, end) - 1
        return Span(line, start - self._starts[line], end_line, end - self._starts[end_line])


def excerpt(text: str, start: int, end: int) -> str:
    """Without the indentation of its first line."""
    margin = text[max(start - 200, text.rfind("\n", max(0, start - 200), start) + 1) : start]
    return text[start:end].replace(f"\n{margin}", "\n") if margin.isspace() else text[start:end]
