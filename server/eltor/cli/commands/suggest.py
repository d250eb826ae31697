from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from eltor.cli.output import counted, format_option, open_workspace, print_rows, progress_bar, say, tell
from eltor.core.suggestion import CANDIDATES_SHOWN, OWN_METHODS, Member, Suggestion
from eltor.report.sheets import Cell

if TYPE_CHECKING:
    from eltor.workspace import Snapshot

_COLUMNS = ("requirement", "element", "confidence", "kind", "name", "reasons")
_CAPTION_LENGTH = 100


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option(
    "--method",
    default="eltor",
    show_default=True,
    help="Or threshold, paper, ir, linguistic, fnn, rnn, ltor.",
)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True, help="Seeds the search.")
@click.option("--alternatives", is_flag=True, help="Show the runners-up too.")
@format_option
def command(ids: tuple[str, ...], method: str, seed: int, alternatives: bool, format: str) -> None:
    """Suggest the fragment that realises each ID, or each requirement without a link."""
    from joblib import parallel_config

    from eltor.workspace import Suggester

    snapshot = open_workspace().snapshot
    wanted = [snapshot.find_requirement(name) for name in dict.fromkeys(ids)] or [
        requirement for requirement in range(len(snapshot.requirements)) if snapshot.is_untraced(requirement)
    ]
    suggester = Suggester(tell)
    with parallel_config(n_jobs=-1), progress_bar() as progress:
        if method in OWN_METHODS:
            suggester.prepare(snapshot, progress)
            found = suggester.suggest_all(snapshot, wanted, method=method, seed=seed, progress=progress)
        else:
            from eltor.study.tlr.methods import parse_method
            from eltor.workspace import Published

            found = Published(snapshot).suggest_all(wanted, parse_method(method), seed, progress)
        suggestions = dict(zip(wanted, found, strict=True))
    if format == "text":
        for requirement, suggestion in suggestions.items():
            _show(snapshot, requirement, suggestion, alternatives)
    else:
        _list(snapshot, suggestions, alternatives, format)
    if not (snapshot.requirements and snapshot.graph.linkable):
        missing = "linkable model elements" if snapshot.requirements else "requirements"
        tell(f"No {missing} were found. `eltor init` shows what was looked at.")
    elif not wanted:
        tell("Every requirement has a link or needs none.")
    elif format == "text":
        count = sum(suggestion.best is not None for suggestion in suggestions.values())
        tell(f"Suggestions for {count:,} of {counted(len(wanted), 'requirement')}.")
        tell("Decide with: eltor links accept|reject ID ELEMENT...")


def _list(snapshot: "Snapshot", suggestions: dict[int, Suggestion], alternatives: bool, format: str) -> None:
    rows: list[tuple[Cell, ...]] = []
    for requirement, suggestion in suggestions.items():
        for rank, fragment in enumerate([suggestion.best, *suggestion.alternatives * alternatives], 1):
            for member in fragment.members if fragment else ():
                element = snapshot.graph.elements[member.element]
                row = (
                    snapshot.name_of(requirement),
                    element.uri,
                    member.confidence,
                    element.kind,
                    element.name,
                )
                rows.append((*row, "; ".join(member.reasons), *[rank] * alternatives))
    print_rows((*_COLUMNS, *["rank"] * alternatives), rows, format)


def _show(snapshot: "Snapshot", requirement: int, suggestion: Suggestion, alternatives: bool) -> None:
    from textwrap import shorten

    from eltor.report.rows import caption

    shown_text = shorten(caption(snapshot.requirements[requirement]), _CAPTION_LENGTH, placeholder="…")
    say(f"{snapshot.name_of(requirement)}  {shown_text}")
    best = suggestion.best.members if suggestion.best else ()
    _show_members(snapshot, best)
    others = {member.element: member for fragment in suggestion.alternatives for member in fragment.members}
    others |= {member.element: member for member in suggestion.candidates}
    less_likely = sorted(
        others.keys() - {member.element for member in best}, key=lambda e: -others[e].confidence
    )
    if not best:
        say("  no link suggested" if snapshot.is_untraced(requirement) else "  no further link suggested")
    if less_likely and (alternatives or (not best and snapshot.is_untraced(requirement))):
        say("  Alternatives:" if best else "  The likeliest candidates:")
        _show_members(snapshot, [others[element] for element in less_likely[:CANDIDATES_SHOWN]])
    say("")


def _show_members(snapshot: "Snapshot", members: Sequence[Member]) -> None:
    for member in members:
        element = snapshot.graph.elements[member.element]
        say(
            f"  {member.confidence:4.0%}  {element.kind} {snapshot.graph.label(member.element)}  {element.uri}"
        )
        say(f"        {'; '.join(member.reasons)}")
