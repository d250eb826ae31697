from collections import Counter
from contextlib import ExitStack

import click

from eltor.cli.output import counted, format_option, open_workspace, print_rows, tell
from eltor.core.end import Side
from eltor.core.source import Code, EltorError


@click.command("impact")
@click.argument("revisions", metavar="REV[..REV]")
@format_option
def command(revisions: str, format: str) -> None:
    """Show what the changes since a git revision, or between two, touch.

    For each changed end of a link it gives the other end, and what lies beyond that in the chain. It also lists the
    links that were added, removed and reviewed again. With one REV, changes that are not committed count too.
    """
    from eltor.workspace import SETTINGS_FILE, Impact, impacts, open_revision

    if "..." in revisions:
        raise click.UsageError("Write A..B, with two dots. `git merge-base A B` gives the start of a branch.")
    names = [name or "HEAD" for name in revisions.split("..", 1)]
    now = open_workspace(report_problems=False).snapshot
    with ExitStack() as stack:
        past = [stack.enter_context(open_revision(now, name)) for name in names]
        found = impacts(past[0].snapshot, past[1].snapshot if past[1:] else now)
    unreadable = [] if past[1:] else [str(p) for p in now.problems if p.code is Code.UNREADABLE]
    unreadable += [
        f"at {revision.name}, {problem}"
        for revision in past
        for problem in revision.snapshot.problems
        # The settings may name files that did not exist yet.
        if problem.code is Code.UNREADABLE and problem.file != SETTINGS_FILE
    ]
    print_rows(Impact._fields[:-1], [impact[:-1] for impact in found], format)
    for file in sorted({file for revision in past for file in revision.unversioned} - {SETTINGS_FILE}):
        tell(f"{file} is not a file of this repository, so its changes are not shown")
    above = {impact.requirement for impact in found if impact.end == Side.LOWER}
    below = {impact.element for impact in found if impact.end == Side.UPPER} - {""}
    links = Counter(impact.change for impact in found if impact.end not in tuple(Side))
    touched = [f"{counted(len(above), 'requirement')} above them"] if above else []
    touched += [f"{counted(len(below), 'artifact')} below them"] if below else []
    period = f"From {names[0]} to {names[1]}" if past[1:] else f"Since {names[0]}"
    tell(f"{period}, the changes touch {' and '.join(touched) or 'nothing through a link'}.")
    if links:
        tell(f"Links: {', '.join(f'{count:,} {change}' for change, count in links.items())}.")
    if unreadable:
        raise EltorError("\n".join(["this answer is incomplete, because of:", *unreadable]))
