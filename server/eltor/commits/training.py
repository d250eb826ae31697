"""Fitting a ranker to lessons: from nothing, or onwards from another."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from eltor.commits.lessons import Lesson
from eltor.commits.network import Batch, Network
from eltor.commits.ranker import Ranker
from eltor.commits.rivals import Groups
from eltor.core.progress import Progress, silent
from eltor.learning.arrays import Floats, Ints, Mask, sigmoid
from eltor.learning.learners import BIAS, Linear
from eltor.learning.table import Table

_ROWS_OF_LINKED = 20
_ROWS_OF_UNLINKED = 3
_LISTS_PER_BATCH = 250
_EPOCHS = 6
_MIN_STEPS = 150
_RATE = 6e-3
_ONWARD_RATE = 1.5e-3
_PAIRWISE_SHARE = 0.5


class _Rows(NamedTuple):
    table: Table
    labels: Mask
    weights: Floats
    lists: Ints
    """Which rows are ranked against each other."""
    list_weights: Floats


def train(
    projects: Sequence[Sequence[Lesson]],
    start: Ranker | None = None,
    networks: int = 3,
    progress: Progress = silent,
) -> Ranker:
    """A large project counts for more than a small one, but only by the root of its size."""
    sizes = np.array([sum(lesson.weights @ lesson.labels for lesson in project) + 1 for project in projects])
    weighted = [
        (lesson, weight)
        for project, weight in zip(projects, (sizes.mean() / sizes) ** 0.5, strict=True)
        for lesson in project
    ]
    rows = _hard_rows(weighted)
    learnt = []
    for seed, network in enumerate(
        start.networks if start else [Network.untrained(rows.table, n) for n in range(networks)]
    ):
        batches = _batches(rows, tuple(network.names), seed)
        steps = _EPOCHS * len(batches) if start else max(_EPOCHS * len(batches), _MIN_STEPS)
        learnt.append(network.trained(batches, steps, _ONWARD_RATE if start else _RATE, seed, progress))
    return _calibrated(learnt, weighted, start)


def _hard_rows(lessons: Sequence[tuple[Lesson, float]]) -> _Rows:
    """The links, and the other pairs that look most like one."""
    parts, first_list = [], 0
    for lesson, weight in lessons:
        lists = lesson.lists
        room = np.where(np.isin(lists, lists[lesson.labels]), _ROWS_OF_LINKED, _ROWS_OF_UNLINKED)
        kept = lesson.labels | (Groups(lists).ranks(lesson.table["rough"]) < room)
        distinct, numbers = np.unique(lists[kept], return_inverse=True)
        columns = (
            lesson.labels[kept],
            weight * lesson.weights[kept],
            first_list + numbers,
            np.full(kept.sum(), weight),
        )
        parts.append((lesson.table.rows(kept), *columns))
        first_list += len(distinct)
    tables, *others = zip(*parts, strict=True)
    return _Rows(Table.stacked(tables), *map(np.concatenate, others))


def _batches(rows: _Rows, names: tuple[str, ...], seed: int) -> list[Batch]:
    lists = rows.lists.max() + 1
    count = lists // _LISTS_PER_BATCH + 1
    batch_of = (np.random.default_rng(seed).permutation(lists) % count)[rows.lists]
    values, members = rows.table.pick(names), (np.flatnonzero(batch_of == batch) for batch in range(count))
    return [(values[some], _slope(rows, some)) for some in members]


def _slope(rows: _Rows, some: Ints) -> Callable[[Floats], Floats]:
    """Of two losses: whether each pair is a link, and whether a link comes first in its list."""
    labels, weights, lists = rows.labels[some], rows.weights[some], Groups(rows.lists[some])
    list_weights = rows.list_weights[some] * (lists.total(labels.astype(float)) > 0)

    def slope(logits: Floats) -> Floats:
        odds = np.exp(np.clip(logits, -30, 30), dtype=float)
        # Any one link may come first. The root keeps the others from being given up.
        wanted = np.sqrt(odds) * labels
        listwise = odds / lists.total(odds) - wanted / (lists.total(wanted) + 1e-30)
        total: Floats = _PAIRWISE_SHARE * weights * (sigmoid(logits) - labels) + list_weights * listwise
        return total

    return slope


def _calibrated(
    networks: Sequence[Network], lessons: Sequence[tuple[Lesson, float]], start: Ranker | None
) -> Ranker:
    """On every candidate, since the networks saw only the hard ones."""
    prior = start.calibration if start else Linear({"own": 0.0, "claim": 1.0, BIAS: 0.0})
    ranker = Ranker(networks, prior)
    table = Table.stacked([ranker.rivals(lesson.table, lesson.commits) for lesson, _ in lessons])
    labels = np.concatenate([lesson.labels for lesson, _ in lessons])
    row_weights = np.concatenate([np.full(len(lesson.labels), weight) for lesson, weight in lessons])
    bounds = dict.fromkeys(("own", "claim"), (0.0, None))
    return Ranker(networks, prior.refit(table, labels, 10, weights=row_weights, bounds=bounds))
