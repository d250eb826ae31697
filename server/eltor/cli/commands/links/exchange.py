"""All links as a table or a file, out and in."""

from pathlib import Path

import click

from eltor.cli.commands.links.shared import (
    ids_argument,
    links_of,
    print_links,
    print_written,
)
from eltor.cli.output import FORMATS, counted, format_option, open_workspace, tell
from eltor.cli.saving import force_option, refuse_foreign, save
from eltor.core.installation.shipped import SHIPPED
from eltor.core.link import Status
from eltor.core.source import EltorError
from eltor.report.rows import Flag, flags_of

_FILE_FORMATS = ("xlsx", "xmi", "reqif", "reqifz")


@click.command("list")
@ids_argument
@click.option(
    "--status", "statuses", type=click.Choice([s.value for s in Status]), multiple=True, help="Only these."
)
@click.option(
    "--flag", "flags", type=click.Choice([f.value for f in Flag]), multiple=True, help="Only these."
)
@format_option
def list_links(
    names: tuple[str, ...], statuses: tuple[str, ...], flags: tuple[str, ...], format: str
) -> None:
    """List the links of the workspace, or of each ID."""
    snapshot = open_workspace().snapshot
    links = [link for link in links_of(snapshot, names) if not statuses or link.status in statuses]
    links = [link for link in links if not flags or set(flags).intersection(flags_of(snapshot, link))]
    print_links(snapshot, links, format)
    if not links:
        tell("No links.")


@click.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--reviewed", is_flag=True, help="The rows of `eltor suggest` in FILE were checked one by one.")
@click.option(
    "--overrule", is_flag=True, help="Let the rows overrule rejections, removals and other later decisions."
)
@format_option
def import_(file: Path, reviewed: bool, overrule: bool, format: str) -> None:
    """Add the links of a CSV or Excel file with the columns `requirement` and `element`, or of a ReqIF file.

    An empty element says that the requirement needs no link. The column `decision` of `eltor suggest` takes accept,
    reject or no link. If any row is wrong, nothing changes.
    """
    from eltor.workspace import import_links

    workspace = open_workspace()
    written, kept = import_links(workspace, file, reviewed, overrule)
    print_written(workspace.snapshot, written, format)
    for place, record in kept:
        why = f' ("{record.why}")' if record.why else ""
        tell(
            f"{place}: passed over, since {record.who} decided on {record.when[:10]}: {record.decision}{why}"
        )
    if kept:
        tell(
            f"Kept what was decided here against {counted(len(kept), 'row')}; --overrule takes the rows instead."
        )


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="The same as FILE.")
@click.option(
    "--format",
    type=click.Choice((*FORMATS, *_FILE_FORMATS)),
    help="[default: by the suffix of FILE, else csv]",
)
@force_option
def export(file: Path | None, output: Path | None, format: str | None, force: bool) -> None:
    """Write all links to FILE or standard output: CSV, JSON, Excel, XMI or ReqIF."""
    from eltor.report.exports import export_links

    file = file or output
    format = format or (file.suffix[1:].lower() if file else "csv")
    if file and format not in ("csv", "json", *_FILE_FORMATS):
        raise click.UsageError(
            "FILE must end in .csv, .json, .xlsx, .xmi, .reqif or .reqifz, or --format must say which."
        )
    if format in ("xlsx", "reqifz") and not file:
        raise click.UsageError(f"The format {format} needs a FILE.")
    snapshot = open_workspace().snapshot
    if snapshot.log.problems:
        raise EltorError("the link file cannot be read whole, so an export would lack links")
    if file:
        refuse_foreign(file, force)
        save(snapshot, file, export_links(snapshot, format, file.resolve().parent, tell))
        if format == "xmi":
            tell(f"Its metamodel is {SHIPPED / 'trace.ecore'}.")
    elif format in FORMATS:
        print_links(snapshot, snapshot.links, format)
    else:
        click.echo(export_links(snapshot, format, Path.cwd(), tell), nl=False)
