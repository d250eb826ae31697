"""The review's window: its layout, and its keys."""

from collections.abc import Callable
from math import inf

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.containers import Container
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip

from eltor.cli.terminal import drawing
from eltor.cli.terminal.panes import Pane, laid_out, row_lines
from eltor.workspace import DECIDING_KEYS, INPUT_KEYS, Advisor, Mode, Review, ReviewLoop, Screen

_WIDE = 110
"""From this many columns on, the list stands beside the requirement."""
_MARGINS = 3
"""The padding of a pane, and its scroll bar."""
_ROOMY = 3.5
"""With this many lines for each row, its owners get one of their own."""
_POLL_SECONDS = 2.0
_REPEAT_SECONDS = 0.05
"""A terminal does not say that a key is held down, but no finger presses one again this quickly."""
_EDITS: dict[str, Callable[[str], str]] = {
    "backspace": lambda text: text[:-1],
    "ctrl+w": lambda text: text[: text.rstrip().rfind(" ") + 1],
    "ctrl+u": lambda text: "",
}


class ScreenArrived(Message):
    """From the review's thread."""

    def __init__(self, screen: Screen) -> None:
        super().__init__()
        self.screen = screen


class ReviewApp(App[None], inherit_bindings=False):
    """Each key goes to the review with the serial of the screen that was drawn when it came."""

    ENABLE_COMMAND_PALETTE = False
    CSS = """
    Screen, Container, Pane { background: ansi_default; color: ansi_default; }
    Pane {
        padding: 0 0 0 1;
        overflow: hidden auto;
        scrollbar-size-vertical: 1;
        scrollbar-gutter: stable;
        scrollbar-color: ansi_bright_black;
        scrollbar-background: ansi_default;
    }
    #header, #footer { overflow: hidden hidden; scrollbar-gutter: auto; }
    #header { height: 2; }
    #body { height: 1fr; }
    #rows { height: 1fr; }
    #body.wide { layout: horizontal; }
    """

    def __init__(self, review: Review) -> None:
        super().__init__(ansi_color=True)
        advisor = Advisor(lambda notice: self.loop.tell(notice))
        self.loop: ReviewLoop = ReviewLoop(
            review, advisor, lambda screen, _: self._post(screen), _POLL_SECONDS
        )
        self.shown: Screen | None = None
        self.typed: str | None = None
        """What the text input holds, while it is open."""
        self.sent = 0
        self._last_key = "", -inf
        self._row_at: list[int | None] = []
        """For each line of the list."""
        self._panes = {name: Pane(id=name) for name in ("header", "subject", "rows", "footer")}

    def compose(self) -> ComposeResult:
        header, subject, rows, footer = self._panes.values()
        yield from (header, Container(subject, rows, id="body"), footer)

    def on_mount(self) -> None:
        self.loop.start()
        self.loop.ended.add_done_callback(
            lambda ended: ended.exception() and self.call_from_thread(ended.result)
        )

    def on_unmount(self) -> None:
        self.loop.close()

    async def on_event(self, event: events.Event) -> None:
        # Here keys arrive in the order of typing. Bindings would let text overtake the key that opens the input.
        if isinstance(event, events.Key):
            self._key(event)
        elif isinstance(event, events.Paste):
            self._type(lambda text: text + " ".join(event.text.split()))
        else:
            await super().on_event(event)

    def on_click(self, event: events.Click) -> None:
        rows = self._panes["rows"]
        if event.widget is rows and self.shown and event.chain == 1:
            line = event.screen_y - rows.region.y + rows.scroll_offset.y
            if line < len(self._row_at) and (row := self._row_at[line]) is not None:
                self.sent += 1
                self.loop.click(self.shown.serial, row, "space" if self.shown.mode is Mode.CARD else "")

    def on_screen_arrived(self, message: ScreenArrived) -> None:
        before, screen = self.shown, message.screen
        self.shown = screen
        if screen.inputs == self.sent and bool(screen.prompt) != (self.typed is not None):
            self.typed = "" if screen.prompt else None
        self._draw(is_new=before is None or before.position != screen.position)

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw)

    def _post(self, screen: Screen) -> None:
        self.post_message(ScreenArrived(screen))

    def _key(self, event: events.Key) -> None:
        key = event.character if event.is_printable and event.character else event.key
        is_repeat = key == self._last_key[0] and event.time - self._last_key[1] < _REPEAT_SECONDS
        self._last_key = key, event.time
        if key in ("ctrl+c", "ctrl+q") or (key == "q" and self.typed is None):
            self.exit()
        elif self.typed is not None and (event.is_printable or key in _EDITS):
            self._type(_EDITS.get(key, lambda text: text + key))
        elif key in ("pageup", "pagedown") and self.shown and self.shown.mode is Mode.CARD:
            pane = self._panes["subject"]
            (pane.scroll_page_up if key == "pageup" else pane.scroll_page_down)(animate=False)
        elif not (is_repeat and key in DECIDING_KEYS):
            if key in INPUT_KEYS:
                self.typed = self.shown.reason if key == "w" and self.shown else ""
            elif key in ("enter", "escape", "tab"):
                self.typed = None
            self.sent += 1
            self.loop.press(self.shown.serial if self.shown else 0, key)

    def _type(self, edit: Callable[[str], str]) -> None:
        if self.typed is not None:
            self.typed = edit(self.typed)
            self.sent += 1
            self.loop.type(self.typed)

    def _draw(self, is_new: bool = False) -> None:
        if (screen := self.shown) is None:
            return
        header, subject, rows, footer = self._panes.values()
        console, (width, height) = self.console, self.size
        shown = None if screen.mode in (Mode.HELP, Mode.SCOPE) else screen.subject
        is_wide = width >= _WIDE and shown is not None and not screen.comparisons
        left = width * 9 // 20 if is_wide else width
        right = width - left if is_wide else width
        header.show(laid_out(console, [drawing.header(screen, width)], width - 2))
        footer.show(laid_out(console, drawing.footer(screen, self.typed, width - 2), width - 2))
        own = laid_out(console, drawing.subject(shown, screen.comparisons) if shown else (), left - _MARGINS)
        subject.show(own + laid_out(console, drawing.surroundings(shown) if shown else (), left - _MARGINS))
        body = height - 2 - len(footer.lines)
        room = body if is_wide else body - len(subject.lines)
        cursor = self._draw_rows(screen, right - _MARGINS, is_wide, is_tight=room < _ROOMY * len(screen.rows))
        # Above the list, the requirement's text comes first. The rest of it gets what the list leaves over.
        least = min(max(len(own), body // 3), body * 2 // 3)
        share = min(len(subject.lines), max(body - len(rows.lines), least))
        footer.styles.height, subject.styles.height = len(footer.lines), body if is_wide else share
        subject.styles.width, rows.styles.width = left, right
        self.query_one("#body").set_class(is_wide, "wide")
        if is_new:
            subject.scroll_home(animate=False, immediate=True)
            rows.scroll_home(animate=False, immediate=True)
        self.call_after_refresh(rows.scroll_to_region, cursor, animate=False, immediate=True)

    def _draw_rows(self, screen: Screen, width: int, is_wide: bool, is_tight: bool) -> Region:
        """Gives the lines of the row at the cursor, with one above and below."""
        lines: list[Strip] = []
        self._row_at, cursor = [], Region()
        for at, row in enumerate(screen.rows):
            top = len(lines)
            if row.heading or (at == 0 and not is_wide):
                gap = [Text()] * (at > 0 or not is_wide)
                lines += laid_out(
                    self.console, [*gap, *[Text(row.heading, "bold")] * bool(row.heading)], width
                )
            self._row_at += [None] * (len(lines) - len(self._row_at))
            lines += row_lines(self.console, screen, at, is_tight, width)
            self._row_at += [at] * (len(lines) - len(self._row_at))
            cursor = Region(0, max(top - 1, 0), 1, len(lines) - top + 2) if at == screen.cursor else cursor
        if screen.notice:
            lines += laid_out(self.console, [Text(), drawing.plain(screen.notice)], width)
        self._panes["rows"].show(lines)
        return cursor
