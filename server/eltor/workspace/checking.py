"""What is wrong in a workspace, and how much of it is traced. No search runs here."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import floor

from eltor.core.link import Link, Status
from eltor.core.source import Code, Problem, Span
from eltor.links.log import LINK_FILE
from eltor.workspace.loading.settings import SETTINGS_FILE
from eltor.workspace.loading.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class Coverage:
    traced: int
    untraced: int
    exempt: int
    """Requirements that need no link. They count neither way."""

    @property
    def percent(self) -> float:
        needed = self.traced + self.untraced
        return 100 * self.traced / needed if needed else 100.0

    @property
    def rounded(self) -> str:
        """Downwards, so that only full coverage reads as 100%."""
        return f"{floor(self.percent * 10 + 1e-9) / 10:g}%"

    def __str__(self) -> str:
        if not self.traced + self.untraced:
            return "No requirement needs a link" if self.exempt else "No requirements were found"
        counts = f"{self.traced} of {self.traced + self.untraced} requirements traced ({self.rounded})"
        return f"{counts}, {self.exempt} more marked as needing no link" if self.exempt else counts


def coverage(snapshot: Snapshot, requirements: Iterable[int] | None = None) -> Coverage:
    counted = set(range(len(snapshot.requirements)) if requirements is None else requirements)
    traced, exempt = len(counted & snapshot.link_state.traced), len(counted & snapshot.link_state.exempt)
    return Coverage(traced, len(counted) - traced - exempt, exempt)


def findings(snapshot: Snapshot, minimum_coverage: float | None = None) -> list[Problem]:
    """All that fails a check. Untraced requirements do so only while coverage is under the minimum."""
    found = [*snapshot.problems, *(_link_problem(snapshot, link) for link in troubled_links(snapshot))]
    minimum = snapshot.settings.minimum_coverage if minimum_coverage is None else minimum_coverage
    reached = coverage(snapshot)
    if minimum and not snapshot.requirements:
        message = f"no requirements were found, and the minimum coverage is {minimum:g}%"
        found.append(Problem(Code.UNTRACED, SETTINGS_FILE, message))
    if reached.percent < minimum:
        shortfall = f"coverage is {reached.rounded} and the minimum is {minimum:g}%"
        found += [
            Problem(Code.UNTRACED, r.file, f"{snapshot.name_of(index)} has no link; {shortfall}", r.id_span)
            for index, r in enumerate(snapshot.requirements)
            if snapshot.is_untraced(index)
        ]
    return sorted(found, key=lambda problem: (problem.file, problem.span))


def troubled_links(snapshot: Snapshot) -> list[Link]:
    troubles = (Status.SUSPECT, Status.BROKEN)
    return [link for link in snapshot.links if link.status in troubles]


def problem_at(snapshot: Snapshot, link: Link, message: str) -> Problem:
    """For a troubled link: at its requirement, else at its record in the link file."""
    if link.requirement is not None:
        requirement = snapshot.requirements[link.requirement]
        return Problem(Code(link.status), requirement.file, message, requirement.id_span)
    assert link.standing
    line = snapshot.log.line_of[link.standing.latest.id]
    return Problem(Code(link.status), LINK_FILE, message, Span(line, 0, line + 1, 0))


def _link_problem(snapshot: Snapshot, link: Link) -> Problem:
    message = f"{link.requirement_name} -> {link.element_uri or 'no link needed'}: {link.detail}"
    for successor in snapshot.successors(link)[:1]:
        names = [snapshot.name_of(successor.requirement)] if link.requirement is None else []
        if link.element is None and successor.element is not None:
            names.append(snapshot.graph.elements[successor.element].uri)
        message += f"; the likely successor is {' -> '.join(names)}"
    return problem_at(snapshot, link, message)
