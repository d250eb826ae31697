"""The pieces of a screen as styled text.

Only the terminal's own colours are used, and never as a background, so that a light and a dark one both suit.
"""

from collections.abc import Iterable, Iterator

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from eltor.cli.output import printable
from eltor.workspace import ComparedPart, Key, Marked, Mode, Row, Screen, Subject

ACCENT = "bright_blue"
"""Plain blue is nearly black in Windows' terminals."""
_MATCH = "bold underline"
_TAGS = {"suspect": "bold yellow", "broken": "bold red", "linked": "green", "not linked": "none"}
_BAR = 16


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text.replace("\r\n", "\n")).expandtabs(4), style)


def marked(pieces: Marked, style: str = "", mark: str = _MATCH) -> Text:
    return Text(style=style).append_tokens(
        (plain(piece).plain, mark if at % 2 else None) for at, piece in enumerate(pieces)
    )


def header(screen: Screen, width: int) -> RenderableType:
    place = f"{screen.position:,} of {screen.total:,}" if screen.position else f"{screen.total:,} in all"
    length = _BAR if width >= 70 else _BAR // 2
    filled = length * screen.decided // max(screen.total, 1)
    progress = Text.assemble(
        (place, "bold"),
        "  ",
        ("━" * filled, "green"),
        ("─" * (length - filled), "dim"),
        f"  {screen.decided:,} decided",
    )
    return Group(_ends(_cropped(plain(screen.scope)), progress), Rule(style="dim"))


def subject(shown: Subject, comparisons: Iterable[ComparedPart]) -> Iterator[RenderableType]:
    state = plain(f"{shown.state} {shown.wants}".strip(), _TAGS.get(shown.state.lower(), "green"))
    yield _ends(Text.assemble(plain(shown.name, f"bold {ACCENT}"), "  ", marked(shown.title, "bold")), state)
    yield plain(shown.place, "dim")
    if shown.text:
        yield Padding(marked(shown.text), (1, 0, 0, 0))
    for name, text in shown.parts:
        yield Padding(Group(plain(name.capitalize(), "dim"), marked(text)), (1, 0, 0, 0))
    for comparison in comparisons:
        yield Padding(_side_by_side(comparison), (1, 0, 0, 0))


def surroundings(shown: Subject) -> Iterator[RenderableType]:
    if shown.attributes:
        yield Padding(_facts((name, plain(value)) for name, value in shown.attributes), (1, 0, 0, 0))
    if shown.around:
        yield Padding(_facts((name, plain(text, "dim")) for name, text in shown.around), (1, 0, 0, 0))


def row(shown: Row, mode: Mode, is_at_cursor: bool, is_tight: bool) -> tuple[Text, list[Text]]:
    """What leads its first line, and its lines. Only those of the row at the cursor may wrap."""
    lead = Text(" ")
    if mode is Mode.HELP:
        return Text(f" {shown.tag:11}", f"bold {ACCENT}"), [marked(shown.label)]
    if mode is Mode.TREE:
        lead += "  " * shown.depth + {True: "▾ ", False: "▸ ", None: "  "}[shown.is_open]
    elif mode is Mode.SCOPE:
        lead += "  " * shown.depth
    elif mode is not Mode.SEARCH:
        lead = Text.assemble((f"{shown.shortcut:1} ", ACCENT))
    if shown.ticked or (shown.ticked is False and mode is not Mode.TREE):
        lead.append(*(("[x] ", "bold green") if shown.ticked else ("[ ] ", "dim")))
    title = [marked(shown.label, f"bold {ACCENT}" if is_at_cursor else ""), plain(shown.kind, "dim")]
    lines = [Text("  ").join(filter(None, title))]
    if shown.owners:
        owners = Text.assemble(("in ", "dim"), marked(shown.owners, "dim"))
        lines = [Text(" ").join([lines[0], owners])] if is_tight and not is_at_cursor else [*lines, owners]
    lines += filter(None, [marked(shown.documentation), plain(shown.note, "italic dim")])
    lines += [Text.assemble(plain(f"{name}: ", "dim"), marked(value)) for name, value in shown.details]
    return lead, lines if is_at_cursor else list(map(_cropped, lines))


def tag(shown: Row) -> Text:
    return plain(shown.tag, _TAGS.get(shown.tag, "bold" if shown.ticked else ""))


def footer(screen: Screen, typed: str | None, width: int) -> Iterator[RenderableType]:
    yield Rule(style="dim")
    if typed is not None:
        hint = plain("" if typed else screen.prompt, "dim")
        yield Text.assemble(("> ", f"bold {ACCENT}"), plain(typed), (" ", "reverse"), hint)
    elif screen.reason and not screen.is_refusal:
        yield Text.assemble(("Why: ", "dim"), plain(screen.reason))
    else:
        yield plain(screen.message or " ", "bold red" if screen.is_refusal else "green")
    yield from _key_lines(screen.keys, width)


def _key_lines(keys: Iterable[Key], width: int) -> Iterator[Text]:
    """No key is parted from its label."""
    line = Text()
    for key in keys:
        name = {"escape": "esc", "left": "←", "right": "→"}.get(key.name, key.name)
        hint = Text.assemble((name, f"bold {ACCENT}"), " ", plain(key.label))
        if line and line.cell_len + 2 + hint.cell_len > width:
            yield line
            line = Text()
        line = Text("  ").join(filter(None, [line, hint]))
    yield line


def _side_by_side(comparison: ComparedPart) -> RenderableType:
    table = Table.grid(padding=(0, 3), expand=True)
    for _ in range(2):
        table.add_column(ratio=1, overflow="fold")
    table.add_row(Text("Accepted", "dim"), Text("Now", "dim"))
    table.add_row(
        marked(comparison.accepted, mark=f"{_MATCH} red") or Text("(nothing)", "dim"),
        marked(comparison.present, mark=f"{_MATCH} green") or Text("(nothing)", "dim"),
    )
    return Group(Rule(plain(f"Changed in {comparison.title}", "bold"), style="dim", align="left"), table)


def _facts(facts: Iterable[tuple[str, Text]]) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(max_width=28, overflow="fold")
    table.add_column(overflow="fold")
    for name, value in facts:
        table.add_row(plain(name, "dim"), value)
    return table


def _ends(left: Text, right: Text) -> Table:
    table = Table.grid(padding=(0, 2), expand=True)
    table.add_column(ratio=1, overflow="fold")
    table.add_column(no_wrap=True)
    table.add_row(left, right)
    return table


def _cropped(text: Text) -> Text:
    text.plain = text.plain.replace("\n", " ")
    text.no_wrap, text.overflow = True, "ellipsis"
    return text
