from pathlib import Path

import click

from eltor.cli.output import format_option, open_workspace, print_rows, tell

files_argument = click.argument(
    "files", metavar="[FILE]...", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)


@click.group("list")
def command() -> None:
    """Show what eltor reads from the workspace."""


@command.command()
@files_argument
@format_option
def requirements(files: tuple[Path, ...], format: str) -> None:
    """List the requirements of the workspace, or of each FILE."""
    from eltor.report.rows import attributes_text, caption
    from eltor.workspace import empty_files

    snapshot = open_workspace(files).snapshot
    rows = []
    for index, r in enumerate(snapshot.requirements):
        attributes = attributes_text(r)
        text = caption(r) + f" [{attributes}]" * bool(attributes) if format == "text" else r.text or r.name
        rows.append((r.id, r.file, r.id_span.line + 1, text, r.name, snapshot.name_of(index), attributes))
    columns = ("id", "file", "line", "text", "title", "name", "attributes")
    print_rows(columns, rows, format, columns[:4])
    for note in empty_files(snapshot, discovered_too=not rows):
        tell(note)
    if not rows and not files:
        tell("No requirements were found. `eltor init` shows what was looked at.")


@command.command()
@files_argument
@click.option("--linkable", is_flag=True, help="Only the elements that may be suggested.")
@format_option
def elements(files: tuple[Path, ...], linkable: bool, format: str) -> None:
    """List the model elements of the workspace, or of each FILE."""
    snapshot = open_workspace(files).snapshot
    rows = []
    for graph in (group.index.graph for group in snapshot.groups.values()):
        suggested = set(graph.linkable)
        rows += [
            (
                element.uri,
                element.kind,
                element.caption or element.name,
                element.span.line + 1,
                "yes" if index in suggested else "no",
            )
            for index, element in enumerate(graph.elements)
            if not linkable or index in suggested
        ]
    print_rows(("element", "kind", "name", "line", "linkable"), rows, format)
    for file in snapshot.sources.documents if files else ():
        tell(f"{file}: not a model: it is neither XMI nor BPMN")
    if not rows and not files:
        tell("No model elements were found. `eltor init` shows what was looked at.")


@command.command()
@files_argument
@format_option
def issues(files: tuple[Path, ...], format: str) -> None:
    """List the issues of the workspace, or of each FILE."""
    from eltor.workspace import NO_ISSUES, Tracker, Workspace

    workspace = Workspace.find(Path.cwd(), only=())
    tracker, settings = Tracker(workspace.root), workspace.snapshot.with_valid_settings().settings
    export = tracker.issues_in(list(map(workspace.name_of, files))) if files else tracker.issues(settings)
    for problem in export.problems:
        tell(str(problem))
    rows = []
    for issue in export.issues:
        dates = (
            moment.isoformat(timespec="seconds") if moment else ""
            for moment in (issue.created, issue.resolved)
        )
        people = (person[0] if person else "" for person in (issue.reporter, issue.assignee))
        rows.append((issue.id, issue.title, *dates, issue.kind, issue.status, *people))
    columns = ("id", "title", "created", "resolved", "type", "status", "reporter", "assignee")
    print_rows(columns, rows, format, ("id", "created", "status", "title"))
    if not (rows or files or export.problems):
        tell(NO_ISSUES)
