"""Making links, and withdrawing them."""

import click

from eltor.cli.commands.links.shared import (
    ids_argument,
    links_of,
    optional_elements_argument,
    optional_id_argument,
    print_outcome,
    print_written,
    why_option,
)
from eltor.cli.output import format_option, open_workspace, print_rows, tell
from eltor.core.link import Status

_id_argument = click.argument("name", metavar="ID")
_elements_argument = click.argument("uris", metavar="ELEMENT...", nargs=-1, required=True)


@click.command()
@_id_argument
@_elements_argument
@click.option(
    "--type",
    metavar="NAME",
    help="realises, derives, refines, verifies, or one of link_types.  [default: by the level]",
)
@why_option
@format_option
def accept(name: str, uris: tuple[str, ...], type: str | None, why: str, format: str) -> None:
    """Link a requirement to what realises it: elements, lower requirements, code or tests."""
    workspace = open_workspace()
    written = workspace.accept([(name, uri) for uri in uris], why=why, type=type)
    links = workspace.snapshot.links_named(name, uris, broken_first=False)
    print_outcome(workspace.snapshot, links, written, format)
    for link in [link for link in links if link.traces and not link.covers][:1]:
        tell(f"A link that {link.type} a requirement is watched, but does not count as realising it.")


@click.command()
@_id_argument
@_elements_argument
@why_option
@format_option
def reject(name: str, uris: tuple[str, ...], why: str, format: str) -> None:
    """Never suggest these elements for a requirement."""
    workspace = open_workspace()
    written = workspace.reject([(name, uri) for uri in uris], why=why)
    links = workspace.snapshot.links_named(name, uris, broken_first=False)
    print_outcome(workspace.snapshot, links, written, format)


@click.command("needs-no-link")
@click.argument("names", metavar="ID...", nargs=-1, required=True)
@click.option("--level", "levels", metavar="NAME", multiple=True, help="Only for this one of its needs.")
@why_option
@format_option
def needs_no_link(names: tuple[str, ...], levels: tuple[str, ...], why: str, format: str) -> None:
    """Mark requirements as needing none of the links that they lack. `eltor links remove ID` lifts the mark."""
    workspace = open_workspace()
    written = workspace.needs_no_link(names, why=why, levels=levels)
    links = [link for link in links_of(workspace.snapshot, names) if link.exempts]
    print_outcome(workspace.snapshot, links, written, format)


@click.command()
@_elements_argument
@click.option("--why", required=True, metavar="TEXT", help="The reason, kept with the decision.")
@format_option
def justify(uris: tuple[str, ...], why: str, format: str) -> None:
    """Say why no requirement is above each ELEMENT and its contents. `eltor links remove ELEMENT` takes it back."""
    workspace = open_workspace()
    written = workspace.justify(uris, why)
    links = [link for link in links_of(workspace.snapshot, uris) if not link.upper_name]
    print_outcome(workspace.snapshot, links, written, format)


@click.command()
@optional_id_argument
@optional_elements_argument
@click.option("--broken", is_flag=True, help="Every broken link of ID, or of the workspace.")
@why_option
@format_option
def remove(name: str | None, uris: tuple[str, ...], broken: bool, why: str, format: str) -> None:
    """Withdraw links or rejections; without ELEMENT, the mark of needing no link or the justification."""
    if uris if broken else name is None:
        raise click.UsageError("Give ID and ELEMENT, or --broken.")
    workspace = open_workspace()
    if broken or name is None:
        every = links_of(workspace.snapshot, [name] if name else [])
        links = [link for link in every if link.status is Status.BROKEN and not link.stated_in]
    else:
        links = workspace.snapshot.links_named(name, uris or [""])
    workspace.remove(links, why)
    rows = [(link.upper_name, link.lower_name, "removed") for link in links]
    print_rows(("requirement", "element", "status"), rows, format)


@click.command()
@ids_argument
@why_option
@format_option
def adopt(names: tuple[str, ...], why: str, format: str) -> None:
    """Start watching the links that files state, with their ends as they are now."""
    workspace = open_workspace()
    written = workspace.adopt(links_of(workspace.snapshot, names), why)
    print_written(workspace.snapshot, written, format)
