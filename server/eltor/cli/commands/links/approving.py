"""A second person's approval."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from eltor.cli.commands.links.shared import (
    optional_elements_argument,
    optional_id_argument,
    print_outcome,
    why_option,
)
from eltor.cli.output import counted, format_option, open_workspace, tell
from eltor.core.link import Link, Status
from eltor.core.record import Origin
from eltor.core.source import EltorError

if TYPE_CHECKING:
    from eltor.workspace import Snapshot, Transaction

_NAMED_REFUSALS = 10


@click.command()
@optional_id_argument
@optional_elements_argument
@click.option(
    "--all", "every", is_flag=True, help="Every link that you may approve, recorded as done in bulk."
)
@why_option
@format_option
def approve(name: str | None, uris: tuple[str, ...], every: bool, why: str, format: str) -> None:
    """Approve links that someone else made. An approval lapses when either end changes.

    Without ELEMENT it takes all links of ID, and its mark of needing no link.
    """
    if every == (name is not None):
        raise click.UsageError("Give ID, or --all.")
    workspace = open_workspace()
    links = _named(workspace.snapshot, name, uris)
    refusals: dict[str, EltorError] = {}

    def plan(write: "Transaction") -> None:
        for link in links:
            try:
                write.approve(write.state.by_key.get(link.key, link))
            except EltorError as error:
                if uris:
                    raise
                refusals[link.key] = error
        if len(refusals) == len(links):
            raise next(iter(refusals.values()), EltorError(f"{name or 'the workspace'} has no links"))

    written = workspace.decide(plan, Origin.BULK if every else Origin.HAND, why)
    print_outcome(workspace.snapshot, [link for link in links if link.key not in refusals], written, format)
    for refusal in [*refusals.values()][:_NAMED_REFUSALS]:
        tell(f"Passed over: {refusal}.")
    if len(refusals) > _NAMED_REFUSALS:
        tell(f"In all, {counted(len(refusals), 'link')} could not be approved by you.")


def _named(snapshot: "Snapshot", name: str | None, uris: Sequence[str]) -> list[Link]:
    if name is None:
        links = list(snapshot.links)
    elif uris:
        return snapshot.links_named(name, uris, broken_first=False)
    else:
        # A justification has only a lower end, which may be no requirement.
        links = [link for link in snapshot.links if link.is_mark and link.lower_name == name]
        try:
            links += snapshot.links_named(name)
        except EltorError:
            if not links:
                raise
    return [link for link in links if link.status is not Status.REJECTED]
