"""Choosing the findings that a user names, to dismiss them."""

from collections.abc import Sequence
from pathlib import Path

from eltor.core.grouping import grouped
from eltor.core.source import Code, EltorError, Problem
from eltor.workspace.checking import findings
from eltor.workspace.workspace import Workspace


def named_findings(workspace: Workspace, places: Sequence[str]) -> list[Problem]:
    """A place is `FILE:LINE` as `eltor check` prints it, a file for all its findings, or a repeated id."""
    found = findings(workspace.snapshot)
    by_place = grouped((place, problem) for problem in found for place in _places(problem))
    chosen = []
    for place in places:
        file, colon, line = place.rstrip(":").replace("\\", "/").rpartition(":")
        file, line = (file, colon + line) if line.isdecimal() and colon else (file + colon + line, "")
        there = by_place.get(file + line) or by_place.get(workspace.name_of(Path(file)) + line, [])
        if not there:
            raise EltorError(f"there is no finding at {place}; `eltor check` lists them")
        if not any(problem.subject for problem in there):
            raise EltorError(f"this cannot be dismissed, and has to be mended: {there[0]}")
        chosen += [problem for problem in there if problem.subject]
    return list({(problem.code, problem.file, problem.subject): problem for problem in chosen}.values())


def _places(problem: Problem) -> list[str]:
    places = [problem.file, f"{problem.file}:{problem.span.line + 1}"]
    return (
        [*places, problem.subject[:200].partition("\n")[0]] if problem.code is Code.DUPLICATE_ID else places
    )
