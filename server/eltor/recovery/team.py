"""Learning a team's own weights from its decisions, in the order in which they were made."""

import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from eltor.core.grouping import grouped
from eltor.core.progress import Progress, silent
from eltor.learning.arrays import Mask, among
from eltor.learning.batches import in_advance
from eltor.recovery.features.comparison import Comparison
from eltor.recovery.ranking.case import Case
from eltor.recovery.ranking.ranker import TeamWeights
from eltor.recovery.recoverer import Recoverer
from eltor.recovery.search.fragments import Fragments

MAX_EXAMPLES = 800
"""By then the weights have settled, and later decisions count only as precedents."""
_FEW = 20
"""Up to this many examples are not worth starting threads for."""


class Accuracy(NamedTuple):
    """Of the suggestions that decided requirements would have had."""

    f_measure: float
    """The mean over the requirements that have links."""
    false_alarms: float | None
    """The share of the requirements that need no link and get a suggestion."""


def history(recoverer: Recoverer) -> list[list[int]]:
    """The decided requirements that are learnt from, oldest first. Those of one write are together."""
    evidence = recoverer.evidence
    decided = sorted({*evidence.accepted, *evidence.rejected, *evidence.needs_no_link})
    writes = [
        rows for _, rows in sorted(grouped((evidence.times.get(row, 0), row) for row in decided).items())
    ]
    counts = np.cumsum([0, *(sum(_teaches(recoverer, row) for row in write) for write in writes)])
    return writes[: counts.searchsorted(MAX_EXAMPLES)]


def learn(recoverer: Recoverer, start: int = 0, progress: Progress = silent) -> TeamWeights:
    """`recoverer.team` is what the first `start` writes taught."""
    team = recoverer.team
    for row, case, labels in _replay(recoverer, start, progress):
        team = recoverer.ranker.after_decision(team, case, labels, bool(recoverer.evidence.accepted.get(row)))
    return team


def accuracies(recoverer: Recoverer, progress: Progress = silent) -> tuple[Accuracy, Accuracy]:
    """Of the general weights and of the team's. Each requirement is scored before it is learnt from."""
    ranker, team, outcomes = recoverer.ranker, recoverer.ranker.unknown_team, []
    for row, case, labels in _replay(recoverer, 0, progress):
        links = len(recoverer.evidence.accepted.get(row, ()))
        for weights in (ranker.unknown_team, team):
            fragments = Fragments(case, ranker.odds(case, weights))
            chosen = fragments.rows[recoverer.ranked(row, fragments)[0]]
            outcomes.append(
                (links > 0, 2 * labels[chosen].sum() / (len(chosen) + links) if links else len(chosen) > 0)
            )
        team = ranker.after_decision(team, case, labels, links > 0)

    def accuracy(rows: np.ndarray) -> Accuracy:
        linked, unlinked = rows[rows[:, 0] == 1, 1], rows[rows[:, 0] == 0, 1]
        return Accuracy(
            float(linked.sum() / max(len(linked), 1)), float(unlinked.mean()) if len(unlinked) else None
        )

    table = np.array(outcomes, float).reshape(-1, 2)
    return accuracy(table[::2]), accuracy(table[1::2])


def _teaches(recoverer: Recoverer, requirement: int) -> bool:
    """A rejection alone does not: the right element may only have been hard to find."""
    evidence, targets = recoverer.evidence, recoverer.index.targets.structure.target_of
    linked = evidence.accepted.get(requirement)
    is_telling = not targets.keys().isdisjoint(linked) if linked else requirement in evidence.needs_no_link
    return is_telling and recoverer.can_suggest(requirement)


def _replay(recoverer: Recoverer, start: int, progress: Progress) -> Iterator[tuple[int, Case, Mask]]:
    """Each requirement as it looked when it was decided, and which of its candidates were linked."""
    index, evidence = recoverer.index, recoverer.evidence
    writes = history(recoverer)
    write_of = np.full(index.size, len(writes))
    for number, write in enumerate(writes):
        write_of[list(write)] = number

    def shuffled(row: int) -> int:
        return zlib.crc32(index.requirements[row].id.encode(errors="replace"))

    ordered = [row for write in writes for row in sorted(write, key=shuffled)]
    rows = [row for row in ordered if _teaches(recoverer, row)][:MAX_EXAMPLES]
    rows = [row for row in rows if write_of[row] >= start]

    def compared(row: int) -> Comparison:
        # Of an import, a requirement sees the rest but its own clause, which is mostly linked in one go.
        visible = (write_of < write_of[row]) | (
            (write_of == write_of[row]) & (index.clause != index.clause[row])
        )
        return recoverer.comparison(row, visible)

    # The encoder lets other threads run, so later requirements are embedded while this one is learnt from.
    pairs = in_advance(compared, rows) if recoverer.embeddings and len(rows) > _FEW else map(compared, rows)
    for done, row in enumerate(rows):
        progress("Learning from the links", done, len(rows))
        case = Case.of(next(pairs))
        yield row, case, among(index.targets.elements[case.targets], evidence.accepted.get(row, ()))
