from pathlib import Path
from typing import TYPE_CHECKING

import click

from eltor.cli.output import format_option, open_workspace, print_rows, tell
from eltor.core.end import REQUIREMENTS, Ref
from eltor.core.source import EltorError

if TYPE_CHECKING:
    from eltor.workspace import Snapshot

files_argument = click.argument(
    "files", metavar="[FILE]...", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
levels_argument = click.argument("names", metavar="[LEVEL]...", nargs=-1)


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
        rows.append(
            (
                r.id,
                r.file,
                r.id_span.line + 1,
                text,
                r.name,
                snapshot.name_of(index),
                attributes,
                snapshot.levels.of(Ref(REQUIREMENTS, index)),
            )
        )
    columns = ("id", "file", "line", "text", "title", "name", "attributes", "level")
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
    """List the model elements and the code of the workspace, or of each FILE."""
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
        tell(f"{file}: not a model: it is neither XMI, BPMN, SysML v2 nor source code")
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


@command.command()
@format_option
def levels(format: str) -> None:
    """Show each level with the coverage of each of its needs."""
    snapshot = open_workspace().snapshot
    levels, chain = snapshot.levels, snapshot.chain
    rows: list[tuple[str | int | float | None, ...]] = []
    for name in levels.names:
        sizes = name, len(levels.members(name)), len(chain.orphans(name))
        covered = {hop.lower: chain.coverage(hop) for hop in levels.hops if hop.upper == name}
        rows += [
            (*sizes, need, c.traced, c.untraced, c.exempt, c.rounded.rstrip("%"), c.complete)
            for need, c in covered.items()
        ] or [(*sizes, "", *[None] * 5)]
    columns = (
        "level",
        "artifacts",
        "orphans",
        "needs",
        "traced",
        "untraced",
        "exempt",
        "percent",
        "complete",
    )
    print_rows(columns, rows, format)


@command.command()
@levels_argument
@format_option
def needs(names: tuple[str, ...], format: str) -> None:
    """List the links that are needed and missing, in all levels or in each LEVEL."""
    from eltor.workspace import what_is_needed

    snapshot = open_workspace().snapshot
    wanted = snapshot.levels.named(names)
    rows = [
        (*_place(snapshot, ref), what_is_needed(snapshot, ref, need))
        for ref, need in snapshot.chain.unmet_needs()
        if snapshot.levels.of(ref) in wanted
    ]
    print_rows(("requirement", "level", "file", "line", "needs"), rows, format)
    if not rows:
        tell("Every need is met.")


@command.command()
@levels_argument
@format_option
def orphans(names: tuple[str, ...], format: str) -> None:
    """List what has no requirement above it, in all levels or in each LEVEL. A container stands for its contents."""
    snapshot = open_workspace().snapshot
    refs = [ref for level in snapshot.levels.named(names) for ref in snapshot.chain.orphans(level)]
    rows = [(*_place(snapshot, ref), snapshot.artifacts[ref].kind) for ref in refs]
    print_rows(("element", "level", "file", "line", "kind"), rows, format)
    if not rows:
        tell("There is no orphan.")


@command.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@format_option
def results(ids: tuple[str, ...], format: str) -> None:
    """List the tests below each requirement, or below each ID, with their results."""
    snapshot = open_workspace().snapshot
    verification, name_of = snapshot.verification, snapshot.artifacts.name_of
    if not verification.is_expected:
        raise EltorError(
            'no reports of tests are named; add a setting such as results = ["build/junit/*.xml"]'
        )
    numbers = map(snapshot.find_requirement, ids) if ids else range(len(snapshot.requirements))
    rows = []
    for ref in (Ref(REQUIREMENTS, number) for number in numbers):
        verified = "yes" if verification.is_verified(ref) else "no"
        rows += [
            (name_of(ref), verified, name_of(test), str(outcome), message)
            for test, outcome, message in verification.tests(ref)
        ]
    print_rows(("requirement", "verified", "element", "outcome", "message"), rows, format)
    if not rows:
        tell("No test is linked below.")


def _place(snapshot: "Snapshot", ref: Ref) -> tuple[str, str, str, int]:
    artifact = snapshot.artifacts[ref]
    return snapshot.artifacts.name_of(ref), snapshot.levels.of(ref), artifact.file, artifact.id_span.line + 1
