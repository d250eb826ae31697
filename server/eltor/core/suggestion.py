"""What recovery answers."""

from dataclasses import dataclass

OWN_METHODS = ("eltor", "threshold")
"""The default, and the same without its search. The other methods are published ones."""


@dataclass(frozen=True, slots=True)
class Member:
    """An element of a fragment."""

    element: int
    confidence: float
    """The probability that this element belongs to the requirement."""
    reasons: tuple[str, ...] = ()
    """Plain text that quotes the user's documents: escape it before it goes into markup."""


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
    """None when "no link" is the likeliest answer."""
    alternatives: tuple[Fragment, ...] = ()
    """The runners-up in order, each with an element that no earlier fragment has."""

    @property
    def fragments(self) -> tuple[Fragment, ...]:
        return (self.best, *self.alternatives) if self.best else self.alternatives
