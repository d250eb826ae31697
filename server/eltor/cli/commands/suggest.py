import shutil
import sys
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from eltor.cli.output import FORMATS, counted, open_workspace, print_rows, progress_bar, say, tell
from eltor.cli.saving import save
from eltor.core.end import REQUIREMENTS, Side
from eltor.core.level import Hop, Need
from eltor.core.source import EltorError
from eltor.core.suggestion import CANDIDATES_SHOWN, OWN_METHODS, Member, Suggestion
from eltor.report.sheets import Cell, csv_text, json_text, workbook_bytes

if TYPE_CHECKING:
    from eltor.workspace import Snapshot

_Found = Mapping[Need, Suggestion]
_Row = dict[str, Cell]

_LISTED = (
    "requirement",
    "element",
    "confidence",
    "kind",
    "name",
    "reasons",
    "rank",
    "level",
    "text",
    "decision",
)
_IN_A_FORM = (
    *("requirement", "text", "level", "decision", "suggested", "name", "kind", "owners", "documentation"),
    *("confidence", "reasons", "why", "element"),
)
"""In the order of reading."""
_DECISIONS = ("accept", "reject", "no link")
_WIDEST_TEXT = 110


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--to", "levels", metavar="LEVEL", multiple=True, help="Only links to this level.")
@click.option(
    "--method",
    default="eltor",
    show_default=True,
    help="Or threshold, paper, ir, linguistic, fnn, rnn, ltor.",
)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True, help="Seeds the search.")
@click.option("--alternatives", is_flag=True, help="Show the runners-up too.")
@click.option(
    "--format", type=click.Choice((*FORMATS, "xlsx")), help="[default: by the suffix of FILE, else text]"
)
@click.option(
    "--output",
    "-o",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a form, whose column `decision` `eltor links import` takes back.",
)
@click.option("--force", is_flag=True, help="Replace FILE, with any decisions in it.")
def command(
    ids: tuple[str, ...],
    levels: tuple[str, ...],
    method: str,
    seed: int,
    alternatives: bool,
    format: str | None,
    output: Path | None,
    force: bool,
) -> None:
    """Suggest the fragment that realises each ID, or whatever lacks a link that it needs."""
    from eltor.workspace import obstacles

    format = format or (output.suffix[1:].lower() if output else "text")
    if output and format not in ("xlsx", "csv", "json"):
        raise click.UsageError("FILE must end in .xlsx, .csv or .json, or --format must say which.")
    if format == "xlsx" and not output:
        raise click.UsageError("A workbook needs --output FILE.")
    if output and output.is_file() and not force:
        raise EltorError(f"{output} exists, and may hold decisions; choose another name, or add --force")
    snapshot = open_workspace().snapshot
    found = _search(snapshot, _wanted(snapshot, ids, levels), method, seed)
    if format == "text":
        for need, suggestion in found.items():
            _show(snapshot, need, suggestion, alternatives)
    else:
        _list(snapshot, found, alternatives, format, output)
    # Opening the workspace has told the other causes.
    causes = [
        p for p in obstacles(snapshot) if p not in snapshot.problems and "has the kind" not in p.message
    ]
    if not (snapshot.levels.are_declared or snapshot.levels.members(snapshot.levels.names[-1])):
        tell("No linkable model elements were found.")
    for problem in causes:
        tell(f"{problem.file}: {problem.message}. `eltor init` shows what was looked at.")
    if output and found:
        tell(
            f"Fill in the column `decision` with {', '.join(_DECISIONS)}, then run: eltor links import {output}"
        )
    elif not (found or causes):
        tell("Every requirement has a link or needs none.")
    elif format == "text" and not causes:
        suggested = {need.upper for need, suggestion in found.items() if suggestion.best}
        tell(
            f"Suggestions for {len(suggested):,} of {counted(len({need.upper for need in found}), 'requirement')}."
        )
        tell("Decide with `eltor review`, or with: eltor links accept|reject ID ELEMENT...")


def _wanted(snapshot: "Snapshot", ids: Sequence[str], levels: Sequence[str]) -> list[Need]:
    chosen, chain = snapshot.levels.named(levels), snapshot.chain
    uppers = [snapshot.artifacts.find(name, Side.UPPER) for name in dict.fromkeys(ids)]
    named = [
        Need(ref, level)
        for ref in map(snapshot.levels.subject_of, uppers)
        for level in (not levels and chain.unmet(ref)) or snapshot.levels.needs(ref)
    ]
    for name, ref in zip(dict.fromkeys(ids), uppers, strict=True):
        if not snapshot.levels.needs(snapshot.levels.subject_of(ref)):
            raise EltorError(f"{name} needs no link below it")
    return [need for need in (named if ids else chain.unmet_needs()) if not levels or need.level in chosen]


def _search(snapshot: "Snapshot", needs: Sequence[Need], method: str, seed: int) -> _Found:
    from joblib import parallel_config

    from eltor.workspace import Suggester

    with parallel_config(n_jobs=-1), progress_bar() as progress:
        if method in OWN_METHODS:
            suggester = Suggester(tell)
            suggester.prepare(
                snapshot, progress, [Hop(snapshot.levels.of(ref), level) for ref, level in needs]
            )
            found = suggester.suggest_all(snapshot, needs, method=method, seed=seed, progress=progress)
        else:
            from eltor.core.end import ELEMENTS
            from eltor.study.tlr.methods import parse_method
            from eltor.workspace import Published

            # The published methods are for requirements and XMI models.
            needs = [
                n
                for n in needs
                if n.upper.group == REQUIREMENTS and snapshot.levels.members(n.level, ELEMENTS)
            ]
            numbers = [need.upper.number for need in needs]
            found = Published(snapshot).suggest_all(numbers, parse_method(method), seed, progress)
        return dict(zip(needs, found, strict=True))


def _list(snapshot: "Snapshot", found: _Found, alternatives: bool, format: str, output: Path | None) -> None:
    left_out = {"rank": not alternatives, "level": not snapshot.levels.are_declared}
    columns = [name for name in (_IN_A_FORM if format == "xlsx" else _LISTED) if not left_out.get(name)]
    rows = [
        [(_about(snapshot, need) | row).get(name, "") for name in columns]
        for need, suggestion in found.items()
        for row in (
            _form_rows(snapshot, suggestion)
            if format == "xlsx"
            else _ranked(snapshot, suggestion, alternatives)
        )
    ]
    if output is None:
        print_rows(columns, rows, format)
    elif format == "xlsx":
        save(snapshot, output, workbook_bytes("Suggestions", columns, rows, {"decision": _DECISIONS}))
    else:
        text = (csv_text if format == "csv" else json_text)(columns, rows)
        # Excel takes a CSV file without a byte order mark for the local code page.
        save(snapshot, output, text.encode("utf-8-sig" if format == "csv" else "utf-8", "backslashreplace"))


def _ranked(snapshot: "Snapshot", suggestion: Suggestion, alternatives: bool) -> Iterator[_Row]:
    for rank, fragment in enumerate([suggestion.best, *suggestion.alternatives * alternatives], 1):
        for member in fragment.members if fragment else ():
            yield _row(snapshot, member) | {"rank": rank}


def _form_rows(snapshot: "Snapshot", suggestion: Suggestion) -> list[_Row]:
    """With further candidates, and a row to write in even where there is none."""
    from eltor.workspace import owners_of

    best = suggestion.best.members if suggestion.best else ()
    return [
        _row(snapshot, member)
        | {
            "suggested": "yes" if member in best else "no",
            "owners": " › ".join(owners_of(snapshot, member.ref)),
            "documentation": snapshot.artifacts[member.ref].text,
        }
        for member in (*best, *_less_likely(suggestion)[: max(CANDIDATES_SHOWN - len(best), 0)])
    ] or [{"suggested": "no"}]


def _about(snapshot: "Snapshot", need: Need) -> _Row:
    from eltor.report.rows import caption

    artifacts = snapshot.artifacts
    return {
        "requirement": artifacts.name_of(need.upper),
        "level": need.level,
        "text": " ".join(caption(artifacts[need.upper]).split()),
    }


def _row(snapshot: "Snapshot", member: Member) -> _Row:
    artifact = snapshot.artifacts[member.ref]
    return {
        "element": snapshot.artifacts.name_of(member.ref),
        "confidence": member.confidence,
        "kind": artifact.kind,
        "name": artifact.caption or artifact.name,
        "reasons": "; ".join(member.reasons),
    }


def _less_likely(suggestion: Suggestion) -> list[Member]:
    best = {member.ref for member in suggestion.best.members} if suggestion.best else set()
    offered = (
        *(member for fragment in suggestion.alternatives for member in fragment.members),
        *suggestion.candidates,
    )
    others = {member.ref: member for member in offered if member.ref not in best}
    return sorted(others.values(), key=lambda member: -member.confidence)[:CANDIDATES_SHOWN]


def _show(snapshot: "Snapshot", need: Need, suggestion: Suggestion, alternatives: bool) -> None:
    from eltor.report.rows import caption
    from eltor.workspace import further_parts

    to = f" -> {need.level}" if snapshot.levels.are_declared else ""
    text = f"{snapshot.artifacts.name_of(need.upper)}{to}  {caption(snapshot.artifacts[need.upper])}"
    width = min(shutil.get_terminal_size().columns, _WIDEST_TEXT) if sys.stdout.isatty() else sys.maxsize
    for at, line in enumerate(
        "\n".join([text, *(part for _, part in further_parts(snapshot, need.upper))]).splitlines()
    ):
        say(textwrap.fill(line, width, initial_indent="    " * bool(at), subsequent_indent="    "))
    is_open, best = need.level in snapshot.chain.unmet(need.upper), suggestion.best
    _show_members(snapshot, best.members if best else ())
    if not best:
        say("  no link suggested" if is_open else "  no further link suggested")
    if (others := _less_likely(suggestion)) and (alternatives or (is_open and not best)):
        say("  Alternatives:" if best else "  The likeliest candidates:")
        _show_members(snapshot, others)
    say("")


def _show_members(snapshot: "Snapshot", members: Sequence[Member]) -> None:
    from eltor.workspace import label_of

    for confidence, ref, reasons in ((m.confidence, m.ref, m.reasons) for m in members):
        artifact = snapshot.artifacts[ref]
        label = artifact.name if ref.group == REQUIREMENTS else label_of(snapshot, ref)
        say(f"  {confidence:4.0%}  {artifact.kind} {label}  {snapshot.artifacts.name_of(ref)}")
        say(f"        {'; '.join(reasons)}")
