"""How much of a set of artifacts has the links that it needs."""

from dataclasses import dataclass
from math import floor

NOTHING_NEEDED = "No requirement needs a link"


@dataclass(frozen=True, slots=True)
class Coverage:
    """Numbers of artifacts. Retired ones are in none."""

    traced: int
    untraced: int
    exempt: int
    """Those that need no link. They count neither way."""
    complete: int = 0
    """Those of the traced below which every need is met too, all the way down."""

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
            return NOTHING_NEEDED if self.exempt else "No requirements were found"
        return self.in_words("requirements traced")

    def in_words(self, what: str = "traced") -> str:
        text = f"{self.traced} of {self.traced + self.untraced} {what} ({self.rounded})"
        text += f", {self.complete} all the way down" if self.complete != self.traced else ""
        return f"{text}, {self.exempt} more marked as needing no link" if self.exempt else text
