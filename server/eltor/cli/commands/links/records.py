"""The decisions one by one, as the link file has them."""

from collections.abc import Sequence

import click

from eltor.cli.commands.links.shared import (
    ids_argument,
)
from eltor.cli.output import counted, format_option, open_workspace, print_rows, tell
from eltor.core.end import REQUIREMENTS, End
from eltor.core.record import Record
from eltor.core.source import EltorError


@click.command()
@ids_argument
@format_option
def history(names: tuple[str, ...], format: str) -> None:
    """Show every decision ever made, or those on each requirement or issue, oldest first."""
    snapshot = open_workspace().snapshot
    keys = {link.key for link in snapshot.links if link.upper_name in names or link.lower_name in names}
    known = {name for link in snapshot.links for name in (link.upper_name, link.lower_name)}
    for record in snapshot.log.records:
        own = {name for end in record.ends for name in (end.id, end.uri)}
        if named := own.intersection(names):
            keys.add(record.link)
            known.update(filter(None, named))
    for name in names:
        # A slip of the pen must not read as "nobody ever decided on this".
        if name not in known:
            snapshot.links_named(name)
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
        source = _name(record.upper) if record.upper else record.finding.file if record.finding else ""
        target = _name(record.lower) if record.lower else record.finding.text if record.finding else ""
        decision, origin = str(record.decision), str(record.origin)
        rows.append(
            (record.id, record.when, record.who, decision, source, target, origin, record.why, record.undoes)
        )
    columns = ("record", "when", "who", "decision", "requirement", "element", "origin", "why", "undoes")
    print_rows(columns, rows, format, columns[:-1])


def _name(end: End) -> str:
    return end.id if end.group == REQUIREMENTS else end.uri
