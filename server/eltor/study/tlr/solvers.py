"""What every method is once it has learnt, the default one included."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from eltor.core.progress import Progress, silent
from eltor.core.suggestion import Fragment, Member, Suggestion


class Solver(Protocol):
    """A method that is ready to answer."""

    def suggest(self, requirement: int, seed: int = 0, progress: Progress = silent) -> Suggestion: ...


@dataclass(frozen=True, slots=True)
class SearchedSuggestion(Suggestion):
    """A suggestion with the course of the search that found it."""

    convergence: tuple[float, ...] = ()
    """The best fitness so far, after each generation."""


def fragment_of(members: Iterable[Member]) -> Fragment | None:
    ranked = tuple(sorted(members, key=lambda member: (-member.confidence, member.element)))
    return Fragment(ranked) if ranked else None


def answer(members: Iterable[Member]) -> Suggestion:
    return Suggestion(fragment_of(members))
