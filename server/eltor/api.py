"""eltor for scripts. Requirements and elements go by the names that the command line prints."""

import logging
from collections.abc import Callable, Iterable
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from eltor.core.end import REQUIREMENTS, Ref, Side
from eltor.core.level import Hop, Need
from eltor.core.record import Origin
from eltor.core.source import EltorError, Problem
from eltor.core.suggestion import CANDIDATES_SHOWN, Member, Suggestion
from eltor.report.rows import LinkRow, link_row
from eltor.workspace import Coverage, Snapshot, Workspace, coverage, findings

if TYPE_CHECKING:
    from eltor.workspace import Suggester


class Suggested(NamedTuple):
    """An element by its name, with a confidence from 0 to 1."""

    element: str
    confidence: float
    reasons: tuple[str, ...]


class Tested(NamedTuple):
    """A test by its name. `outcome` is passed, skipped, missing or failed."""

    test: str
    outcome: str
    message: str


class Tracer:
    """An open workspace. Each call sees the files as they are then, and raises `EltorError` for a mistake."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._refresh()

    def levels(self) -> dict[str, list[str]]:
        """From the top down, each with the levels that it needs."""
        levels = self._refresh().levels
        return {name: [hop.lower for hop in levels.hops if hop.upper == name] for name in levels.names}

    def requirements(self, *, untraced: bool = False, level: str | None = None) -> list[str]:
        """The names of all requirements, or of those that lack a link which they need."""
        snapshot = self._refresh()
        refs = [Ref(REQUIREMENTS, number) for number in range(len(snapshot.requirements))]
        if level:
            refs = [ref for ref in refs if snapshot.levels.of(ref) in snapshot.levels.named([level])]
        return [snapshot.name_of(ref.number) for ref in refs if not untraced or snapshot.chain.unmet(ref)]

    def suggest(self, requirement: str, *, level: str | None = None, seed: int = 0) -> list[Suggested]:
        """The best fragment in that level, or in each that it lacks. Empty where nothing is worth accepting."""
        return self._suggested(
            requirement, level, lambda found: found.best.members if found.best else (), seed, 0
        )

    def candidates(
        self, requirement: str, count: int = CANDIDATES_SHOWN, *, level: str | None = None
    ) -> list[Suggested]:
        """The likeliest undecided elements, best first, whether or not a fragment is suggested."""
        count = max(count, 0)
        return self._suggested(requirement, level, lambda found: found.candidates, 0, count)[:count]

    def accept(
        self, requirement: str, elements: Iterable[str | Suggested], *, why: str = "", type: str | None = None
    ) -> None:
        """Suggestions passed on as they came count as accepted in bulk, and are not learnt from."""
        self._refresh()
        given = _listed(elements)
        origin = Origin.BULK if any(isinstance(element, Suggested) for element in given) else Origin.HAND
        self._workspace.accept([(requirement, _uri(element)) for element in given], origin, why, type)

    def reject(self, requirement: str, elements: Iterable[str | Suggested], *, why: str = "") -> None:
        self._refresh()
        self._workspace.reject([(requirement, _uri(element)) for element in _listed(elements)], why=why)

    def links(self) -> list[LinkRow]:
        """The rows of `eltor links list`."""
        snapshot = self._refresh()
        return [link_row(snapshot, link) for link in snapshot.links]

    def check(self) -> list[Problem]:
        """The findings of `eltor check`; none if it passes."""
        return findings(self._refresh())

    def needs(self, requirement: str) -> list[str]:
        """The levels that it needs a link to, and has none."""
        snapshot = self._refresh()
        return list(snapshot.chain.unmet(snapshot.artifacts.find(requirement, Side.UPPER)))

    def below(self, name: str) -> list[str]:
        """All that links lead down to, nearest first."""
        snapshot = self._refresh()
        return _names(snapshot, snapshot.chain.descendants(snapshot.artifacts.find(name, Side.UPPER)))

    def above(self, name: str) -> list[str]:
        snapshot = self._refresh()
        return _names(snapshot, snapshot.chain.ancestors(snapshot.artifacts.find(name, Side.LOWER)))

    def orphans(self, level: str) -> list[str]:
        """What has no requirement above it, and no justification."""
        snapshot = self._refresh()
        return _names(snapshot, snapshot.chain.orphans(*snapshot.levels.named([level])))

    def results(self, requirement: str) -> list[Tested]:
        """The tests below it, the worst first. None without the setting `results`."""
        snapshot = self._refresh()
        tests = snapshot.verification.tests(snapshot.artifacts.find(requirement, Side.UPPER))
        return [Tested(snapshot.artifacts.name_of(test), str(outcome), said) for test, outcome, said in tests]

    def is_verified(self, requirement: str) -> bool:
        snapshot = self._refresh()
        return snapshot.verification.is_verified(snapshot.artifacts.find(requirement, Side.UPPER))

    def coverage(self, upper: str | None = None, lower: str | None = None) -> Coverage:
        """Of all requirements, or of one level's need for another."""
        snapshot = self._refresh()
        if upper is None and lower is None:
            return coverage(snapshot)
        if (hop := Hop(upper or "", lower or "")) not in snapshot.levels.hops:
            raise EltorError(
                f"there is no need {hop}; the needs are {', '.join(map(str, snapshot.levels.hops))}"
            )
        return snapshot.chain.coverage(hop)

    def _suggested(
        self,
        requirement: str,
        level: str | None,
        members: Callable[[Suggestion], Iterable[Member]],
        seed: int,
        candidates: int,
    ) -> list[Suggested]:
        snapshot = self._refresh()
        upper, levels = snapshot.artifacts.find(requirement, Side.UPPER), snapshot.levels
        subject = levels.subject_of(upper)
        needs = levels.named([level]) if level else snapshot.chain.unmet(subject) or levels.needs(subject)
        self._suggester.prepare(snapshot, hops=[Hop(levels.of(upper), need) for need in needs])
        found = (
            self._suggester.suggest(snapshot, Need(upper, need), seed=seed, candidates=candidates)
            for need in needs
        )
        best_first = sorted((m for one in found for m in members(one)), key=lambda m: -m.confidence)
        return [Suggested(snapshot.artifacts.name_of(m.ref), m.confidence, m.reasons) for m in best_first]

    def _refresh(self) -> Snapshot:
        return self._workspace.refresh().with_valid_settings()

    @cached_property
    def _suggester(self) -> "Suggester":
        from eltor.workspace import Suggester

        return Suggester(logging.getLogger("eltor").warning)


def open_workspace(folder: str | PathLike[str] = ".") -> Tracer:
    """The workspace that the command line would find from that folder."""
    if not Path(folder).is_dir():
        raise EltorError(f"{folder} is not a folder")
    return Tracer(Workspace.find(Path(folder)))


def _names(snapshot: Snapshot, refs: Iterable[Ref]) -> list[str]:
    return list(map(snapshot.artifacts.name_of, refs))


def _listed(elements: Iterable[str | Suggested]) -> list[str | Suggested]:
    """A lone element is iterable too."""
    return [elements] if isinstance(elements, str | Suggested) else list(elements)


def _uri(element: str | Suggested) -> str:
    return element if isinstance(element, str) else element.element
