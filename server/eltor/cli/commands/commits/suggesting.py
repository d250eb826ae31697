"""Suggestions on request, and while git asks for a message."""

from pathlib import Path

import click

from eltor.cli.commands.commits.shared import (
    POSITIVE,
    SHORT_HASH,
    method_option,
    open_links,
    open_suggester,
)
from eltor.cli.output import counted, format_option, print_rows, progress_bar, say, tell


@click.command()
@click.argument("names", metavar="[ISSUE|COMMIT]...", nargs=-1)
@click.option(
    "--by",
    type=click.Choice(["issue", "commit"]),
    default="issue",
    show_default=True,
    help="List the commits of each issue, or the issues of each commit.",
)
@click.option("--top", type=POSITIVE, default=3, show_default=True, help="How many to list for each.")
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    help="List nothing where the best is less likely.  [default: 0 by issue, the ranker's own by commit]",
)
@method_option
@format_option
def suggest(
    names: tuple[str, ...], by: str, top: int, min_confidence: float | None, method: str, format: str
) -> None:
    """Suggest links for the issues or commits named, or for all that have none."""
    with progress_bar() as progress:
        found, asked = open_suggester().suggest(by == "commit", names, top, min_confidence, method, progress)
    rows = [
        (
            s.issue.id,
            s.commit.hash[: SHORT_HASH if format == "text" else None],
            s.confidence,
            s.issue.title,
            s.commit.subject,
        )
        for s in found
    ]
    if format != "text":
        print_rows(("issue", "commit", "confidence", "title", "subject"), rows, format)
        return
    shown = ""
    for key, short, confidence, title, subject in rows:
        head, line = (f"{key}  {title}", f"{short}  {subject}")[:: 1 if by == "issue" else -1]
        say(f"{head}\n" * (head != shown) + f"  {confidence:4.0%}  {line}")
        shown = head
    tell(f"Suggestions for {len({row[by == 'commit'] for row in rows}):,} of {counted(asked, by)}.")
    if rows:
        tell("Decide with: eltor commits accept|reject ISSUE COMMIT...")


@click.command("install-hook")
def install() -> None:
    """Have git list the likely issues, as comments, whenever it asks for a commit message."""
    from eltor.workspace import install_hook

    tell(f"Wrote {install_hook(open_links().root)}. Delete it to stop.")


@click.command(hidden=True)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("source", nargs=-1)
def hook(file: Path, source: tuple[str, ...]) -> None:
    """What the prepare-commit-msg hook runs, with git's arguments."""
    from eltor.workspace import annotate_message

    annotate_message(file, source[0] if source else "", open_suggester)
