"""What recovery answers."""

from collections.abc import Container, Iterable
from dataclasses import dataclass

from eltor.core.end import ELEMENTS, Ref

OWN_METHODS = ("eltor", "threshold")
"""The default, and the same without its search. The other methods are published ones."""
CANDIDATES_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Member:
    """An element of a fragment."""

    element: int
    confidence: float
    """The probability that this element belongs to the requirement."""
    reasons: tuple[str, ...] = ()
    """Plain text that quotes the user's documents: escape it before it goes into markup."""
    group: str = ELEMENTS
    """The one in which `element` counts, once the workspace has handed it out."""

    @property
    def ref(self) -> Ref:
        return Ref(self.group, self.element)


@dataclass(frozen=True, slots=True)
class Fragment:
    """Elements that together realise a requirement."""

    members: tuple[Member, ...]
    """Never empty; the most confident first."""

    @property
    def elements(self) -> frozenset[int]:
        return frozenset(member.element for member in self.members)

    @property
    def confidence(self) -> float:
        """The share of the members that is expected to be right."""
        return sum(member.confidence for member in self.members) / len(self.members)


@dataclass(frozen=True, slots=True)
class Suggestion:
    """The answer for one requirement."""

    best: Fragment | None = None
    """None when nothing is worth accepting."""
    alternatives: tuple[Fragment, ...] = ()
    """The runners-up in order, each with an element that no earlier fragment has."""
    candidates: tuple[Member, ...] = ()
    """The likeliest elements one by one, best first, whether or not a fragment holds them."""

    @property
    def fragments(self) -> tuple[Fragment, ...]:
        return (self.best, *self.alternatives) if self.best else self.alternatives

    def without(self, elements: Container[int]) -> "Suggestion":
        """For the elements on which someone has decided."""

        def undecided(members: Iterable[Member]) -> tuple[Member, ...]:
            return tuple(member for member in members if member.element not in elements)

        best, *others = (
            fragment and undecided(fragment.members) for fragment in (self.best, *self.alternatives)
        )
        return Suggestion(
            Fragment(best) if best else None,
            tuple(Fragment(o) for o in others if o),
            undecided(self.candidates),
        )
