"""Clearing suspect links, and moving broken ones."""

import click

from eltor.cli.commands.links.shared import (
    optional_elements_argument,
    optional_id_argument,
    print_outcome,
    tell_suspects,
    why_option,
)
from eltor.cli.output import counted, format_option, open_workspace, print_rows, tell
from eltor.core.link import Status
from eltor.core.record import Origin


@click.command()
@optional_id_argument
@optional_elements_argument
@click.option("--all", "everything", is_flag=True, help="Every suspect link of the workspace.")
@why_option
@format_option
def confirm(name: str | None, uris: tuple[str, ...], everything: bool, why: str, format: str) -> None:
    """Say that suspect links are still right; without ELEMENT, all those of the requirement."""
    if everything == (name is not None):
        raise click.UsageError("Give either ID or --all. `eltor check` lists the suspect links.")
    workspace = open_workspace()
    links = workspace.snapshot.links if name is None else workspace.snapshot.links_named(name, uris)
    if not uris:
        links = [link for link in links if link.detail and link.status in (Status.SUSPECT, Status.REJECTED)]
    written = workspace.confirm(links, Origin.BULK if everything else Origin.HAND, why)
    print_outcome(workspace.snapshot, links, written, format)


@click.command()
@optional_id_argument
@optional_elements_argument
@click.option("--to", "new_uri", metavar="ELEMENT", help="Move the one named link to this element.")
@click.option("--to-requirement", "new_name", metavar="ID", help="Move the named links to this requirement.")
@click.option("--dry-run", is_flag=True, help="Show the successors and change nothing.")
@why_option
@format_option
def repair(
    name: str | None,
    uris: tuple[str, ...],
    new_uri: str | None,
    new_name: str | None,
    dry_run: bool,
    why: str,
    format: str,
) -> None:
    """Move broken links to the successors of their missing ends.

    Without arguments, only links with a certain successor move, and the others are listed with their
    likeliest. A link that is named with ID and ELEMENT moves to its likeliest successor. It is suspect
    afterwards, unless the successor is proven to be the same artifact or was named with --to.
    """
    from eltor.workspace import plan_repairs

    if (new_name and name is None) or (new_uri and len(uris) != 1):
        raise click.UsageError("--to needs one ID and one ELEMENT, and --to-requirement needs an ID.")
    workspace = open_workspace()
    links = workspace.snapshot.links if name is None else workspace.snapshot.links_named(name, uris)
    movable = (Status.BROKEN, Status.SUSPECT) if new_name else (Status.BROKEN,)
    links = [link for link in links if uris or link.status in movable]
    if new_name:
        # Those that the requirement is the lower end of stay below their upper ends.
        links = [link for link in links if link.lower_name != name]
    plan = plan_repairs(workspace.snapshot, links, bool(uris), new_name, new_uri)
    moves = [step.move for step in plan if step.decided and not dry_run]
    workspace.repair(moves, Origin.HAND if name else Origin.SUGGESTION, why)
    rows = []
    for (link, upper, lower, _), likeness, _ in plan:
        now = workspace.snapshot.link_state.by_key.get(link.key)
        status = "broken" if now and now.status is Status.BROKEN else "repaired"
        rows.append((link.upper_name, link.lower_name, status, upper, lower, likeness))
    print_rows(
        ("requirement", "element", "status", "new_requirement", "new_element", "likeness"), rows, format
    )
    if not plan:
        tell("No link is broken.")
    elif not dry_run and (left := sum(row[2] == "broken" for row in rows)):
        tell(
            f"Still broken: {counted(left, 'link')}. `eltor links repair ID ELEMENT` takes "
            "the successor shown, `--to ELEMENT` another, and `eltor links remove ID ELEMENT` drops the link."
        )
    repaired = (workspace.snapshot.link_state.by_key.get(move.link.key) for move in moves)
    tell_suspects([link for link in repaired if link])
