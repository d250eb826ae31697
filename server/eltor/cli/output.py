"""What all commands share: results go to standard output, progress and problems to standard error."""

import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

import click

from eltor.core.progress import Progress, silent
from eltor.core.source import Code
from eltor.report.sheets import Cell, csv_text, json_text

if TYPE_CHECKING:
    from eltor.workspace import Workspace

FORMATS = ("text", "csv", "json")

format_option = click.option(
    "--format", type=click.Choice(FORMATS), default="text", show_default=True, help="How to print the result."
)

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_WIDEST_PADDING = 60
_PATIENCE_SECONDS = 0.5


def open_workspace(only: Sequence[Path] = (), report_problems: bool = True) -> "Workspace":
    """The workspace around the current folder. Settings that cannot be read are an error."""
    from eltor.workspace import Workspace, unknown_kinds

    workspace = Workspace.find(Path.cwd(), only or None)
    snapshot = workspace.snapshot.with_valid_settings()
    for problem in snapshot.problems if report_problems else ():
        # A specification may have hundreds of these, and they take nothing from another command's answer.
        if problem.code is not Code.STRAY:
            tell(str(problem))
    for note in () if only else unknown_kinds(snapshot):
        tell(note)
    return workspace


def printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return _CONTROL.sub("\ufffd", text)


def say(text: str) -> None:
    click.echo(printable(text))


def tell(text: str) -> None:
    click.echo(printable(text), err=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def print_rows(
    columns: Sequence[str], rows: Iterable[Sequence[Cell]], format: str, readable: Sequence[str] | None = None
) -> None:
    """`readable` names the columns of the text format, where that shows fewer than the others."""
    if format == "csv":
        text = csv_text(columns, rows)
    elif format == "json":
        text = json_text(columns, rows)
    else:
        shown = [columns.index(column) for column in readable or columns]
        text = _aligned([columns[at] for at in shown], [[_one_line(row[at]) for at in shown] for row in rows])
    sys.stdout.write(printable(text) if format == "text" or sys.stdout.isatty() else text)
    sys.stdout.flush()


def _one_line(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.3g}" if abs(cell) < 1000 else f"{cell:.0f}"
    return "" if cell is None else " ".join(str(cell).split())


def _aligned(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    if not rows:
        return ""
    table = [[column.upper() for column in columns], *rows]
    widths = [min(max(map(len, cells)), _WIDEST_PADDING) for cells in zip(*table, strict=True)]
    layout = "".join(f"{{:{width}}}  " for width in widths[:-1]) + "{}"
    if sys.stdout.isatty() and columns[-1] == "text":
        room = max(shutil.get_terminal_size().columns - sum(widths[:-1]) - 2 * len(widths), 40)
        table = [[*row[:-1], row[-1] if len(row[-1]) <= room else row[-1][: room - 1] + "…"] for row in table]
    return "".join(layout.format(*row).rstrip() + "\n" for row in table)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A `Progress` that draws on a terminal once the work has proved slow, and clears up after itself."""
    if not sys.stderr.isatty():
        yield silent
        return
    import rich.console
    import rich.progress

    bar = rich.progress.Progress(
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(),
        rich.progress.TaskProgressColumn(),
        rich.progress.TimeRemainingColumn(),
        console=rich.console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    task, shown, started = bar.add_task(""), "", monotonic()

    def update(title: str, done: int, total: int) -> None:
        nonlocal shown
        if title != shown:
            shown = title
            bar.reset(task, description=printable(title))
        bar.update(task, completed=done, total=total or None)
        if not bar.live.is_started and monotonic() - started > _PATIENCE_SECONDS:
            bar.start()

    try:
        yield update
    finally:
        if bar.live.is_started:
            bar.stop()
