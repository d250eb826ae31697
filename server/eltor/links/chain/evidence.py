"""The links of one hop, as the ranker learns from them."""

from collections.abc import Callable, Iterable

from eltor.core.end import Ref
from eltor.core.grouping import grouped
from eltor.core.link import Link, Status
from eltor.core.project import Evidence

Numbering = Callable[[Ref], int | None]
"""An artifact's number in a project. None if it is not in it."""


def evidence_of(
    links: Iterable[Link], upper_number: Numbering, lower_number: Numbering, level: str
) -> Evidence:
    """`level` is the lower one. A link that a file states counts as reviewed, and as older than any decision."""
    accepted, unreviewed, rejected, times = (list[tuple[int, int]]() for _ in range(4))
    marked, covered = set(), set()
    for link in links:
        if link.upper is None or (upper := upper_number(link.upper)) is None:
            continue
        if link.exempts and level in (link.excused or (level,)):
            marked.add(upper)
        elif link.lower is None or (lower := lower_number(link.lower)) is None:
            continue
        elif link.traces:
            is_trusted = link.covers and (link.stated_in or link.reviewed)
            (accepted if is_trusted else unreviewed).append((upper, lower))
            covered.update([upper] if link.covers else [])
        elif link.status is Status.REJECTED:
            rejected.append((upper, lower))
        times.append((upper, link.standing.decided.clock if link.standing and not link.stated_in else 0))
    return Evidence(
        _by_upper(accepted),
        _by_upper(unreviewed),
        _by_upper(rejected),
        frozenset(marked - covered),
        {upper: min(clocks) for upper, clocks in grouped(times).items()},
    )


def _by_upper(pairs: Iterable[tuple[int, int]]) -> dict[int, frozenset[int]]:
    return {upper: frozenset(lowers) for upper, lowers in grouped(pairs).items()}
