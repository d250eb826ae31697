from collections import Counter
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from eltor.cli.output import counted, say, tell
from eltor.core.end import CODE
from eltor.core.record import LINK_FILE, Decision
from eltor.core.source import Code

if TYPE_CHECKING:
    from eltor.workspace import Snapshot

_MOST_FILES_SHOWN = 30


@click.command("init")
@click.option("--dry-run", is_flag=True, help="Only show what is found.")
def command(dry_run: bool) -> None:
    """Show what is found in this folder, and set it up.

    It writes eltor.toml, with the levels that the files' own links show, tells git how to merge the link file, and
    starts watching those links.
    """
    from eltor.workspace import (
        SETTINGS_FILE,
        Workspace,
        levels_text,
        propose_levels,
        set_up_merging,
        settings_text,
    )

    workspace = Workspace(Path.cwd())
    snapshot = workspace.snapshot.with_valid_settings()
    settings, proposal = snapshot.root / SETTINGS_FILE, propose_levels(snapshot)
    is_written = not (dry_run or settings.exists())
    if is_written:
        settings.write_text(settings_text(snapshot, proposal), encoding="utf-8", errors="replace")
        snapshot = workspace.refresh().with_valid_settings()
    _show(snapshot)
    if proposal.is_stated and not is_written:
        heading = f"The files state more links, which these levels in {SETTINGS_FILE} would bring in:"
        say(f"{heading}\n\n{levels_text(proposal.levels)}")
    _tell_problems(snapshot)
    if dry_run:
        return
    say(f"Wrote {SETTINGS_FILE}." if is_written else f"Kept {SETTINGS_FILE} as it is.")
    if is_written and proposal.levels and not proposal.is_stated:
        say("To trace to the code too, take the comment marks off the levels at its end.")
    for step in set_up_merging(snapshot.root):
        say(step)
    if adopted := sum(record.decision is Decision.ACCEPT for record in workspace.adopt(snapshot.links)):
        say(f"Now watching {counted(adopted, 'link')} that files state, in {LINK_FILE}.")
    levels = snapshot.levels
    if any(levels.subjects(hop.upper) and levels.members(hop.lower) for hop in levels.hops):
        say("Next: `eltor review`, or open a document in your editor.")
    else:
        say(f"Suggestions need both requirements and linkable elements: name the files in {SETTINGS_FILE}.")


def _tell_problems(snapshot: "Snapshot") -> None:
    from eltor.workspace import uncounted_links, unknown_kinds

    strays = sum(problem.code is Code.STRAY for problem in snapshot.problems)
    others = (problem for problem in snapshot.problems if problem.code is not Code.STRAY)
    for note in (*others, *unknown_kinds(snapshot), *uncounted_links(snapshot)):
        tell(str(note))
    if strays:
        tell(f"Outside any requirement: {counted(strays, 'statement')}, which `eltor check` lists.")


def _show(snapshot: "Snapshot") -> None:
    from eltor.workspace import empty_files, passed_over_code

    graphs = [group.index.graph for key, group in snapshot.groups.items() if key != CODE]
    requirements = Counter(requirement.file for requirement in snapshot.requirements)
    elements = Counter(element.file for graph in graphs for element in graph.elements)
    linkable = Counter(graph.elements[index].file for graph in graphs for index in graph.linkable)
    models = [file for key, files in snapshot.sources.others.items() if key != CODE for file in files]
    _section(
        f"Requirements: {len(snapshot.requirements):,}",
        [f"{file}: {counted(number, 'requirement')}" for file, number in requirements.items()],
    )
    if elements or not snapshot.levels.are_declared:
        _section(
            f"Model elements: {elements.total():,}, of which {linkable.total():,} linkable",
            [
                f"{file}: {counted(elements[file], 'element')}, {linkable[file]:,} linkable"
                for file in chain(snapshot.sources.models, models)
            ],
        )
    if code := Counter(artifact.kind for artifact in snapshot.contents[CODE].graph.elements):
        _section(f"Code: {', '.join(counted(number, kind) for kind, number in code.items())}", [])
    if passed_over := passed_over_code(snapshot):
        _section("Not read as code:", passed_over)
    if snapshot.sources.metamodels:
        _section("Used as metamodels only:", list(snapshot.sources.metamodels))
    if empty := empty_files(snapshot, discovered_too=True):
        _section("Read, but gave nothing:", empty)
    if stated := Counter(link.stated_in for link in snapshot.links if link.stated_in):
        code_files = set(snapshot.sources.others.get(CODE, ()))
        tags = [number for file, number in stated.items() if file in code_files]
        lines = [
            f"{file}: {counted(number, 'link')}" for file, number in stated.items() if file not in code_files
        ]
        lines += [f"{counted(len(tags), 'source file')}: {counted(sum(tags), 'link')}"] if tags else []
        _section(f"Links that the files state: {stated.total():,}", lines)
    if snapshot.levels.are_declared:
        lines = [f"{hop}: {snapshot.chain.coverage(hop).in_words()}" for hop in snapshot.levels.hops]
        _section(f"Levels: {', '.join(snapshot.levels.names)}", lines)


def _section(heading: str, lines: list[str]) -> None:
    more = len(lines) - _MOST_FILES_SHOWN
    shown = [*lines[:_MOST_FILES_SHOWN], *([f"and {more:,} more"] if more > 0 else [])]
    say("\n  ".join([heading, *shown]) + "\n")
