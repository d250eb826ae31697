"""The picture of an upper end's links and suggestions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from eltor.core.end import REQUIREMENTS, Ref

if TYPE_CHECKING:
    from eltor.workspace import Snapshot


def picture_of(snapshot: "Snapshot", linked: Sequence[Ref], suggested: Sequence[Ref]) -> str | None:
    """An SVG of those in one model or body of code. Requirements have no neighbourhood to draw."""
    from eltor.report.picture import fragment_picture

    group = next((ref.group for ref in (*suggested, *linked) if ref.group != REQUIREMENTS), None)
    if group is None:
        return None
    numbers = ([ref.number for ref in refs if ref.group == group] for refs in (linked, suggested))
    return fragment_picture(snapshot.artifacts.index(group).graph, *numbers)
