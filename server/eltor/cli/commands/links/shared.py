"""The arguments and the output that several `links` commands have."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from eltor.cli.output import counted, print_rows, tell
from eltor.core.link import Link, Status
from eltor.core.record import Decision, Record

if TYPE_CHECKING:
    from eltor.workspace import Snapshot

ids_argument = click.argument("names", metavar="[ID]...", nargs=-1)
optional_id_argument = click.argument("name", metavar="[ID]", required=False)
optional_elements_argument = click.argument("uris", metavar="[ELEMENT]...", nargs=-1)
why_option = click.option("--why", default="", metavar="TEXT", help="The reason, kept with the decision.")


def links_of(snapshot: "Snapshot", names: Sequence[str]) -> Sequence[Link]:
    named = {link.key: link for name in names for link in snapshot.links_named(name)}
    return list(named.values()) if names else snapshot.links


def print_links(snapshot: "Snapshot", links: Sequence[Link], format: str) -> None:
    from eltor.report.rows import LinkRow, link_row

    readable = ["requirement", "element", "status", "kind", "name"]
    rows = [link_row(snapshot, link) for link in links]
    readable += [name for name in ("approved_by", "detail") if any(getattr(row, name, "") for row in rows)]
    print_rows(LinkRow._fields, rows, format, readable)


def print_outcome(
    snapshot: "Snapshot", links: Sequence[Link], written: Sequence[Record], format: str
) -> None:
    state = snapshot.link_state
    # A tag gets another key with its first record.
    now = [state.by_key.get(link.key) or state.between(link.upper, link.lower) or link for link in links]
    print_links(snapshot, now, format)
    if not written:
        tell("Nothing had to change.")
    tell_suspects(now)


def tell_suspects(links: Sequence[Link]) -> None:
    if suspects := sum(link.status is Status.SUSPECT for link in links):
        tell(f"Still suspect: {counted(suspects, 'link')}. Review, then run `eltor links confirm`.")


def print_written(snapshot: "Snapshot", written: Sequence[Record], format: str) -> None:
    """There may be thousands, so people get only their numbers."""
    keys = {record.link for record in written}
    if format != "text":
        print_links(snapshot, [link for link in snapshot.links if link.key in keys], format)
    nouns = {
        Decision.ACCEPT: "link",
        Decision.REJECT: "rejection",
        Decision.NEEDS_NO_LINK: "needs-no-link mark",
    }
    numbers = {
        noun: sum(record.decision is decision for record in written) for decision, noun in nouns.items()
    }
    stored = ", ".join(counted(number, noun) for noun, number in numbers.items() if number)
    tell(f"Stored {stored}." if stored else "Nothing had to change.")
