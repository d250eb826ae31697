"""Making links, and withdrawing them."""

import click

from eltor.cli.commands.links.shared import (
    ids_argument,
    links_of,
    optional_elements_argument,
    print_outcome,
    print_written,
    why_option,
)
from eltor.cli.output import format_option, open_workspace, print_rows

_id_argument = click.argument("name", metavar="ID")
_elements_argument = click.argument("uris", metavar="ELEMENT...", nargs=-1, required=True)


@click.command()
@_id_argument
@_elements_argument
@click.option("--type", metavar="NAME", help="The link type.  [default: realises]")
@why_option
@format_option
def accept(name: str, uris: tuple[str, ...], type: str | None, why: str, format: str) -> None:
    """Link a requirement to elements."""
    workspace = open_workspace()
    written = workspace.accept([(name, uri) for uri in uris], why=why, type=type)
    links = workspace.snapshot.links_named(name, uris, broken_first=False)
    print_outcome(workspace.snapshot, links, written, format)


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
@why_option
@format_option
def needs_no_link(names: tuple[str, ...], why: str, format: str) -> None:
    """Mark requirements that no element has to realise. `eltor links remove ID` lifts the mark."""
    workspace = open_workspace()
    written = workspace.needs_no_link(names, why=why)
    links = [link for link in links_of(workspace.snapshot, names) if link.exempts]
    print_outcome(workspace.snapshot, links, written, format)


@click.command()
@_id_argument
@optional_elements_argument
@why_option
@format_option
def remove(name: str, uris: tuple[str, ...], why: str, format: str) -> None:
    """Withdraw links or rejections; without ELEMENT, the mark of needing no link."""
    workspace = open_workspace()
    links = workspace.snapshot.links_named(name, uris or [""])
    workspace.remove(links, why)
    rows = [(link.requirement_name, link.element_uri, "removed") for link in links]
    print_rows(("requirement", "element", "status"), rows, format)


@click.command()
@ids_argument
@why_option
@format_option
def adopt(names: tuple[str, ...], why: str, format: str) -> None:
    """Fingerprint the links that models own, so that they can become suspect."""
    workspace = open_workspace()
    written = workspace.adopt([link for link in links_of(workspace.snapshot, names) if link.owned], why)
    print_written(workspace.snapshot, written, format)
