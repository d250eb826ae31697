"""Which broken links move where."""

from collections.abc import Sequence
from typing import NamedTuple

from eltor.core.link import Link, Status
from eltor.core.source import EltorError
from eltor.workspace.loading.snapshot import Snapshot


class Repair(NamedTuple):
    link: Link
    name: str = ""
    """The requirement after the move; empty where no successor is known."""
    uri: str = ""
    likeness: float | None = None
    decided: bool = False
    """Whether the successor is certain or the user chose it."""


def plan_repairs(
    snapshot: Snapshot,
    links: Sequence[Link],
    chosen: bool = False,
    name: str | None = None,
    uri: str | None = None,
) -> list[Repair]:
    """`chosen` takes the likeliest successor even if it is not certain. `name` and `uri` overrule it."""
    plan = []
    for link in links:
        if link.status is not Status.BROKEN and not (name or uri):
            raise EltorError(f"{link.title} is not broken")
        step = Repair(link)
        for best in snapshot.successors(link)[:1]:
            best_uri = "" if best.element is None else snapshot.graph.elements[best.element].uri
            likeness = round(best.likeness, 2)
            step = Repair(
                link, snapshot.name_of(best.requirement), best_uri, likeness, chosen or best.certain
            )
        if name or uri:
            new_name = name or step.name or link.requirement_name
            step = Repair(link, new_name, uri or (step.uri if step.decided else link.element_uri), None, True)
        elif chosen and not step.decided:
            raise EltorError(f"{link.title} has no likely successor; name one with --to or --to-requirement")
        plan.append(step)
    return plan
