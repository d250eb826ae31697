"""Scrolling lines that were laid out beforehand. That is much quicker than a widget for each paragraph."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import Console, RenderableType
from rich.text import Text
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from eltor.cli.terminal import drawing
from eltor.workspace import Mode, Screen

_MOST_WHEN_TIGHT = 4
"""Lines of one text in a row."""


class Pane(ScrollView, can_focus=False):
    """Shows `lines`, and scrolls up and down only."""

    lines: Sequence[Strip] = ()

    def show(self, lines: Sequence[Strip]) -> None:
        self.lines = lines
        self.virtual_size = Size(1, len(lines))
        self.refresh()

    def render_line(self, y: int) -> Strip:
        at, width = y + self.scroll_offset.y, self.size.width
        line = self.lines[at] if at < len(self.lines) else Strip.blank(width)
        return line.adjust_cell_length(width).apply_style(self.rich_style)


def laid_out(console: Console, pieces: Iterable[RenderableType], width: int) -> list[Strip]:
    options = console.options.update(width=max(width, 1), height=None)
    return [Strip(line) for piece in pieces for line in console.render_lines(piece, options, pad=False)]


def row_lines(console: Console, screen: Screen, at: int, is_tight: bool, width: int) -> Iterator[Strip]:
    """Its lines hang beside its number and tick, and its tag stands at the right of the first."""
    row, is_at_cursor = screen.rows[at], at == screen.cursor
    lead, texts = drawing.row(row, screen.mode, is_at_cursor, is_tight)
    bar, tag = (
        ("▌" if is_at_cursor else " ", drawing.ACCENT),
        Text() if screen.mode is Mode.HELP else drawing.tag(row),
    )
    lead, rest = Text.assemble(bar, lead), Text.assemble(bar, " " * lead.cell_len)
    room = max(width - lead.cell_len - (tag.cell_len + 2 if tag else 0), 8)
    for place, text in enumerate(texts):
        own = room if place == 0 else max(width - lead.cell_len, 8)
        wrapped = list(text.wrap(console, own))
        if is_tight and screen.mode is Mode.CARD and len(wrapped) > _MOST_WHEN_TIGHT:
            # It would push the other ticked rows off the screen.
            wrapped[_MOST_WHEN_TIGHT - 1 :] = [Text("… t shows it all", "dim")]
        for number, line in enumerate(wrapped):
            if place == number == 0:
                line.align("left", own)
                line = Text.assemble(lead, line, "  ", tag)
            else:
                line = Text.assemble(rest, line)
            yield Strip(line.render(console))
