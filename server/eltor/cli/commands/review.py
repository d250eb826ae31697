import sys
from pathlib import Path

import click

from eltor.cli.output import open_workspace, tell
from eltor.core.source import EltorError
from eltor.core.state import State

_EVERY_STATE = "all"


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option(
    "--document",
    "documents",
    metavar="FILE",
    type=click.Path(path_type=Path),
    multiple=True,
    help="Only those of FILE.",
)
@click.option(
    "--section", "sections", metavar="TEXT", multiple=True, help="Only those under a heading that has TEXT."
)
@click.option(
    "--state",
    "states",
    type=click.Choice([*(state.value for state in State), _EVERY_STATE]),
    multiple=True,
    help="Only those in this state.  [default: broken, suspect and untraced]",
)
@click.option("--to", "level", metavar="LEVEL", default="", help="Only their links to this level.")
def command(
    ids: tuple[str, ...],
    documents: tuple[Path, ...],
    sections: tuple[str, ...],
    states: tuple[str, ...],
    level: str,
) -> None:
    """Review each ID, or all that is due, on a full screen.

    `a` accepts what is ticked, `?` lists the other keys, and `q` quits. Each decision is stored at once.
    """
    from eltor.workspace import DUE, History, Review, Scope, find_sections

    workspace = open_workspace()
    snapshot = workspace.snapshot
    snapshot.levels.named([level] if level else [])
    files = [workspace.name_of(path) if path.exists() else path.as_posix() for path in documents]
    wanted = () if _EVERY_STATE in states else tuple(map(State, states)) or (() if ids else DUE)
    scope = Scope(wanted, ids, find_sections(snapshot, files, sections) if files or sections else (), level)
    review = Review(workspace, scope, History())
    if review.card is None:
        tell(review.obstacles or "Nothing is waiting for a review. `--state all` goes through the rest.")
        return
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise EltorError(
            "a review needs a terminal; `eltor suggest --output FILE.xlsx` writes a form to fill in"
        )

    from eltor.cli.terminal.app import ReviewApp

    app = ReviewApp(review)
    app.run()
    if app.return_code:
        raise EltorError("the review failed; the decisions so far are stored")
    app.loop.ended.result()
    screen = review.screen()
    if screen.is_refusal:
        tell(screen.message)
    tell(f"Decided on {len(review.decided):,}; {review.left:,} of the queue are left.")
