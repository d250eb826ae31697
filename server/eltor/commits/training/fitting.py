"""Fitting a ranker to examples: from scratch, or starting from another."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from eltor.commits.groups import RowGroups
from eltor.commits.ranking.calibration import Calibration
from eltor.commits.ranking.network import Batch, ScoringNetwork
from eltor.commits.ranking.ranker import CommitRanker, uncalibrated
from eltor.commits.training.examples import LabelledPairs
from eltor.core.progress import Progress, silent
from eltor.learning.arrays import Floats, Ints, Mask, sigmoid
from eltor.learning.table import Table

_ROWS_OF_LINKED = 20
_ROWS_OF_UNLINKED = 3
_LISTS_PER_BATCH = 250
_EPOCHS = 6
_MIN_STEPS = 150
_RATE = 6e-3
_FINE_TUNING_RATE = 1.5e-3
_PAIRWISE_SHARE = 0.5
_UNCALIBRATED = Calibration(0, 1, 0)
_MIX_SCALE = 0.07
"""The smaller an input, the more scikit-learn's L2 penalty holds its weight back."""


class _TrainingRows(NamedTuple):
    table: Table
    labels: Mask
    weights: Floats
    lists: Ints
    """Which rows are ranked against each other."""
    list_weights: Floats


def train(
    projects: Sequence[Sequence[LabelledPairs]],
    start: CommitRanker | None = None,
    networks: int = 3,
    progress: Progress = silent,
) -> CommitRanker:
    """A large project counts for more than a small one, but only by the root of its size."""
    sizes = np.array(
        [sum(example.weights @ example.labels for example in project) + 1 for project in projects]
    )
    weighted = [
        (example, weight)
        for project, weight in zip(projects, (sizes.mean() / sizes) ** 0.5, strict=True)
        for example in project
    ]
    rows = _hard_rows(weighted)
    learnt = []
    for seed, network in enumerate(
        start.networks if start else [ScoringNetwork.untrained(rows.table, n) for n in range(networks)]
    ):
        batches = _batches(rows, tuple(network.names), seed)
        steps = _EPOCHS * len(batches) if start else max(_EPOCHS * len(batches), _MIN_STEPS)
        learnt.append(network.trained(batches, steps, _FINE_TUNING_RATE if start else _RATE, seed, progress))
    return CommitRanker(learnt, _calibration(learnt, weighted, start.calibration if start else _UNCALIBRATED))


def _hard_rows(examples: Sequence[tuple[LabelledPairs, float]]) -> _TrainingRows:
    """The links, and the other pairs that look most like one."""
    parts, first_list = [], 0
    for example, weight in examples:
        lists = example.lists
        room = np.where(np.isin(lists, lists[example.labels]), _ROWS_OF_LINKED, _ROWS_OF_UNLINKED)
        kept = example.labels | (RowGroups(lists).ranks(example.pairs.table["rough"]) < room)
        distinct, numbers = np.unique(lists[kept], return_inverse=True)
        columns = (
            example.labels[kept],
            weight * example.weights[kept],
            first_list + numbers,
            np.full(kept.sum(), weight),
        )
        parts.append((example.pairs.table.rows(kept), *columns))
        first_list += len(distinct)
    tables, *others = zip(*parts, strict=True)
    return _TrainingRows(Table.stacked(tables), *map(np.concatenate, others))


def _batches(rows: _TrainingRows, names: tuple[str, ...], seed: int) -> list[Batch]:
    lists = rows.lists.max() + 1
    count = lists // _LISTS_PER_BATCH + 1
    batch_of = (np.random.default_rng(seed).permutation(lists) % count)[rows.lists]
    values, members = rows.table.pick(names), (np.flatnonzero(batch_of == batch) for batch in range(count))
    return [(values[some], _gradient(rows, some)) for some in members]


def _gradient(rows: _TrainingRows, some: Ints) -> Callable[[Floats], Floats]:
    """Of two losses: whether each pair is a link, and whether a link comes first in its list."""
    labels, weights, lists = rows.labels[some], rows.weights[some], RowGroups(rows.lists[some])
    list_weights = rows.list_weights[some] * (lists.total(labels.astype(float)) > 0)

    def gradient(logits: Floats) -> Floats:
        odds = np.exp(np.clip(logits, -30, 30), dtype=float)
        # Any one link may come first. The root keeps the others from being given up.
        wanted = np.sqrt(odds) * labels
        listwise = odds / lists.total(odds) - wanted / (lists.total(wanted) + 1e-30)
        total: Floats = _PAIRWISE_SHARE * weights * (sigmoid(logits) - labels) + list_weights * listwise
        return total

    return gradient


def _calibration(
    networks: Sequence[ScoringNetwork], examples: Sequence[tuple[LabelledPairs, float]], prior: Calibration
) -> Calibration:
    """On every candidate, since the networks saw only the hard ones."""
    from sklearn.linear_model import LogisticRegression

    inputs = np.concatenate([uncalibrated(networks, example.pairs) for example, _ in examples])
    labels = np.concatenate([example.labels for example, _ in examples])
    weights = np.concatenate([np.full(len(example.labels), weight) for example, weight in examples])
    if labels.all():
        return prior
    # The two inputs are nearly equal, so few links would overfit their mix. One column rescales the prior's mix,
    # and a small one may shift it.
    axes = np.array([[prior.score, _MIX_SCALE], [prior.relative_score, -_MIX_SCALE]])
    regression = LogisticRegression(solver="newton-cholesky").fit(inputs @ axes, labels, weights)
    # A negative weight could rank a pair lower for scoring higher.
    fitted = np.r_[(axes @ regression.coef_[0]).clip(0), regression.intercept_]
    return Calibration(*fitted.round(4).tolist())
