from collections import Counter
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from eltor.cli.output import counted, say, tell
from eltor.core.record import LINK_FILE, Decision
from eltor.core.source import Code

if TYPE_CHECKING:
    from eltor.workspace import Snapshot

_MOST_FILES_SHOWN = 30


@click.command("init")
@click.option("--dry-run", is_flag=True, help="Only show what is found.")
def command(dry_run: bool) -> None:
    """Show what is found in this folder, and set it up.

    It writes eltor.toml, tells git how to merge the link file, and starts watching the links that models state.
    """
    from eltor.workspace import SETTINGS_FILE, Workspace, set_up_merging, settings_text, unknown_kinds

    workspace = Workspace(Path.cwd())
    snapshot = workspace.snapshot.with_valid_settings()
    _show(snapshot)
    strays = sum(problem.code is Code.STRAY for problem in snapshot.problems)
    for problem in (*(p for p in snapshot.problems if p.code is not Code.STRAY), *unknown_kinds(snapshot)):
        tell(str(problem))
    if strays:
        tell(f"Outside any requirement: {counted(strays, 'statement')}, which `eltor check` lists.")
    if dry_run:
        return
    settings = snapshot.root / SETTINGS_FILE
    if settings.exists():
        say(f"Kept {SETTINGS_FILE} as it is.")
    else:
        settings.write_text(settings_text(snapshot), encoding="utf-8", errors="replace")
        say(f"Wrote {SETTINGS_FILE}.")
    for step in set_up_merging(snapshot.root):
        say(step)
    if adopted := sum(record.decision is Decision.ACCEPT for record in workspace.adopt(snapshot.links)):
        say(f"Now watching {counted(adopted, 'link')} that files state, in {LINK_FILE}.")
    if snapshot.requirements and snapshot.graph.linkable:
        say("Next: `eltor suggest`, or open a document in your editor.")
    else:
        say(f"Suggestions need both requirements and linkable elements: name the files in {SETTINGS_FILE}.")


def _show(snapshot: "Snapshot") -> None:
    from eltor.workspace import empty_files

    graphs = [group.index.graph for group in snapshot.groups.values()]
    requirements = Counter(requirement.file for requirement in snapshot.requirements)
    elements = Counter(element.file for graph in graphs for element in graph.elements)
    linkable = Counter(graph.elements[index].file for graph in graphs for index in graph.linkable)
    _section(
        f"Requirements: {len(snapshot.requirements):,}",
        [f"{file}: {counted(number, 'requirement')}" for file, number in requirements.items()],
    )
    _section(
        f"Model elements: {elements.total():,}, of which {linkable.total():,} linkable",
        [
            f"{file}: {counted(elements[file], 'element')}, {linkable[file]:,} linkable"
            for file in chain(snapshot.sources.models, *snapshot.sources.others.values())
        ],
    )
    if snapshot.sources.metamodels:
        _section("Used as metamodels only:", list(snapshot.sources.metamodels))
    if empty := empty_files(snapshot, discovered_too=True):
        _section("Read, but gave nothing:", empty)
    if stated := Counter(link.stated_in for link in snapshot.links if link.stated_in):
        lines = [f"{file}: {counted(number, 'link')}" for file, number in stated.items()]
        _section(f"Links that the models own: {stated.total():,}", lines)


def _section(heading: str, lines: list[str]) -> None:
    more = len(lines) - _MOST_FILES_SHOWN
    shown = [*lines[:_MOST_FILES_SHOWN], *([f"and {more:,} more"] if more > 0 else [])]
    say("\n  ".join([heading, *shown]) + "\n")
