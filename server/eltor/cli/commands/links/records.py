"""The decisions one by one, as the link file has them."""

from collections.abc import Sequence

import click

from eltor.cli.commands.links.shared import (
    ids_argument,
)
from eltor.cli.output import counted, format_option, open_workspace, print_rows, tell
from eltor.core.link import Record
from eltor.core.source import EltorError


@click.command()
@ids_argument
@format_option
def history(names: tuple[str, ...], format: str) -> None:
    """Show every decision ever made, or those on each requirement or issue, oldest first."""
    snapshot = open_workspace().snapshot
    keys = {link.key for link in snapshot.links if link.requirement_name in names}
    known = {link.requirement_name for link in snapshot.links}
    for record in snapshot.log.records:
        requirement, _, issue, _ = record.ends
        own = (
            {requirement.id, f"{requirement.file}#{requirement.id}"} if requirement else {issue and issue.id}
        )
        if named := own.intersection(names):
            keys.add(record.link)
            known.update(filter(None, named))
    for name in names:
        # A slip of the pen must not read as "nobody ever decided on this".
        if name not in known:
            snapshot.find_requirement(name)
    records = [record for record in snapshot.log.records if not names or record.link in keys]
    _print_records(records, format)
    if not records:
        tell("No decisions.")


@click.command()
@click.argument("record_ids", metavar="[RECORD]...", nargs=-1)
@format_option
def undo(record_ids: tuple[str, ...], format: str) -> None:
    """Take back your last change of links, or the records that `eltor links history` names."""
    workspace = open_workspace()
    wanted = record_ids or [record.id for record in workspace.last_change()]
    if not wanted:
        raise EltorError("there is no change of yours to take back; `eltor links history` names all records")
    written = workspace.undo(wanted)
    undone = {record.undoes for record in written}
    _print_records([record for record in workspace.snapshot.log.records if record.id in undone], format)
    tell(f"Took back {counted(len(written), 'decision')}.")


def _print_records(records: Sequence[Record], format: str) -> None:
    rows = []
    for record in records:
        requirement, element, issue, commit = record.ends
        source = requirement.id if requirement else issue.id if issue else ""
        target = element.uri if element else commit.hash if commit else ""
        decision, origin = str(record.decision), str(record.origin)
        rows.append(
            (record.id, record.when, record.who, decision, source, target, origin, record.why, record.undoes)
        )
    columns = ("record", "when", "who", "decision", "requirement", "element", "origin", "why", "undoes")
    print_rows(columns, rows, format, columns[:-1])
