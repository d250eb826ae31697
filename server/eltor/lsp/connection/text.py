"""Lines and columns. The editor counts columns in UTF-8, UTF-16 or UTF-32 units, the core in code points."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

from lsprotocol import types

from eltor.core.source import Span

_CODEC_AND_UNIT: dict[str, tuple[str, int]] = {
    types.PositionEncodingKind.Utf8: ("utf-8", 1),
    types.PositionEncodingKind.Utf16: ("utf-16-le", 2),
    types.PositionEncodingKind.Utf32: ("utf-32-le", 4),
}


def _split(source: str) -> list[str]:
    # `str.splitlines` also ends a line at U+2028, U+0085 and a form feed, and the protocol does not.
    return io.StringIO(source, newline="").readlines()


@dataclass(frozen=True, eq=False)
class Text:
    """One version of a file. Without lines it takes every character for one unit."""

    lines: Sequence[str]
    """Each with its line end."""
    encoding: str

    @classmethod
    def of(cls, source: str, encoding: str) -> "Text":
        return cls(_split(source), encoding)

    @property
    def source(self) -> str:
        return "".join(self.lines)

    def edited(self, change: types.TextDocumentContentChangeEvent) -> "Text":
        if not isinstance(change, types.TextDocumentContentChangePartial):
            return Text.of(change.text, self.encoding)
        start, end = change.range.start, change.range.end
        # The line before is split again too: the edit may put an LF after its CR, or continue the last line.
        first = max(min(start.line, len(self.lines)) - 1, 0)
        before = "".join(self.lines[first : start.line]) + self.line(start.line)[: self.column(start)]
        after = self.line(end.line)[self.column(end) :]
        lines = [*self.lines[:first], *_split(before + change.text + after), *self.lines[end.line + 1 :]]
        return Text(lines, self.encoding)

    def column(self, position: types.Position) -> int:
        """The code points before an editor's position; one past the end of its line is at the end."""
        line = self.line(position.line).rstrip("\r\n")
        codec, unit = _CODEC_AND_UNIT[self.encoding]
        return len(line.encode(codec, "replace")[: position.character * unit].decode(codec, "ignore"))

    def range(self, span: Span) -> types.Range:
        line, column, end_line, end_column = self._in_units(span)
        return types.Range(types.Position(line, column), types.Position(end_line, end_column))

    def plain_range(self, span: Span) -> dict[str, dict[str, int]]:
        """For a `PlainJson` reply."""
        line, column, end_line, end_column = self._in_units(span)
        return {
            "start": {"line": line, "character": column},
            "end": {"line": end_line, "character": end_column},
        }

    def line(self, number: int) -> str:
        return self.lines[number] if number < len(self.lines) else ""

    def _in_units(self, span: Span) -> tuple[int, int, int, int]:
        line, column, end_line, end_column = span
        return line, self._units(line, column), end_line, self._units(end_line, end_column)

    def _units(self, number: int, column: int) -> int:
        line = self.line(number)
        if line.isascii():
            return column
        codec, unit = _CODEC_AND_UNIT[self.encoding]
        return len(line[:column].encode(codec, "replace")) // unit
