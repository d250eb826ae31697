from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from eltor.cli.output import counted, say, tell

if TYPE_CHECKING:
    from eltor.workspace import Snapshot

_MOST_FILES_SHOWN = 30


@click.command("init")
@click.option("--dry-run", is_flag=True, help="Only show what is found.")
def command(dry_run: bool) -> None:
    """Show what is found in this folder, and write eltor.toml and the rule by which git merges links."""
    from eltor.workspace import (
        MERGE_RULE,
        SETTINGS_FILE,
        Workspace,
        add_merge_rule,
        settings_text,
        unknown_kinds,
    )

    snapshot = Workspace(Path.cwd()).snapshot.with_valid_settings()
    _show(snapshot)
    for problem in (*snapshot.problems, *unknown_kinds(snapshot)):
        tell(str(problem))
    if dry_run:
        return
    settings = snapshot.root / SETTINGS_FILE
    if settings.exists():
        say(f"Kept {SETTINGS_FILE} as it is.")
    else:
        settings.write_text(settings_text(snapshot), encoding="utf-8", errors="replace")
        say(f"Wrote {SETTINGS_FILE}.")
    if add_merge_rule(snapshot.root):
        say(f'Added "{MERGE_RULE}" to .gitattributes, so that branches merge their links.')
    if snapshot.requirements and snapshot.graph.linkable:
        say("Next: `eltor suggest`, or open a document in your editor.")
    else:
        say(f"Suggestions need both requirements and linkable elements: name the files in {SETTINGS_FILE}.")


def _show(snapshot: "Snapshot") -> None:
    from eltor.workspace import empty_files

    graph = snapshot.graph
    requirements = Counter(requirement.file for requirement in snapshot.requirements)
    elements = Counter(element.file for element in graph.elements)
    linkable = Counter(graph.elements[index].file for index in graph.linkable)
    _section(
        f"Requirements: {len(snapshot.requirements):,}",
        [f"{file}: {counted(number, 'requirement')}" for file, number in requirements.items()],
    )
    _section(
        f"Model elements: {len(graph.elements):,}, of which {len(graph.linkable):,} linkable",
        [
            f"{file}: {counted(elements[file], 'element')}, {linkable[file]:,} linkable"
            for file in snapshot.sources.models
        ],
    )
    if snapshot.sources.metamodels:
        _section("Used as metamodels only:", list(snapshot.sources.metamodels))
    if empty := empty_files(snapshot, discovered_too=True):
        _section("Read, but gave nothing:", empty)
    if owned := sum(link.owned for link in snapshot.links):
        _section(f"Links that the models own: {owned:,}", ["`eltor links adopt` lets them become suspect."])


def _section(heading: str, lines: list[str]) -> None:
    more = len(lines) - _MOST_FILES_SHOWN
    shown = [*lines[:_MOST_FILES_SHOWN], *([f"and {more:,} more"] if more > 0 else [])]
    say("\n  ".join([heading, *shown]) + "\n")
