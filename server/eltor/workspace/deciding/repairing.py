"""Which broken links move where."""

from collections.abc import Sequence
from typing import NamedTuple

from eltor.core.end import Side
from eltor.core.link import Link, Status
from eltor.core.source import EltorError
from eltor.workspace.loading.snapshot import Snapshot
from eltor.workspace.workspace import Move


class Repair(NamedTuple):
    """A move, and whether to make it. Its names are empty where no successor is known."""

    move: Move
    likeness: float | None = None
    decided: bool = False
    """Whether the successor is certain or the user chose it."""


def plan_repairs(
    snapshot: Snapshot,
    links: Sequence[Link],
    chosen: bool = False,
    upper: str | None = None,
    lower: str | None = None,
) -> list[Repair]:
    """`chosen` takes the likeliest successor even if it is not certain. `upper` and `lower` overrule it."""
    plan = []
    for link in links:
        if link.status is not Status.BROKEN and not (upper or lower):
            raise EltorError(f"{link.title} is not broken")
        step = Repair(Move(link, "", ""))
        for best in snapshot.successors(link)[:1]:
            names = [snapshot.artifacts.name_of(ref) if ref else "" for ref in (best.upper, best.lower)]
            step = Repair(
                Move(link, names[0], names[1], best.proven), round(best.likeness, 2), chosen or best.certain
            )
        if upper or lower:
            found, given = step.move, {Side.UPPER: upper, Side.LOWER: lower}
            is_guessed = link.status is Status.BROKEN and not all(given[side] for side in link.changed)
            names = [
                upper or found.upper or link.upper_name,
                lower or (found.lower if step.decided else link.lower_name),
            ]
            step = Repair(Move(link, names[0], names[1], found.is_vouched or not is_guessed), None, True)
        elif chosen and not step.decided:
            raise EltorError(f"{link.title} has no likely successor; name one with --to or --to-requirement")
        plan.append(step)
    return plan
