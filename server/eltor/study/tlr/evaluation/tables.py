"""The paper's tables 1 to 4, from the outcomes of several methods on the same requirements."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from eltor.learning.arrays import Floats, Mask
from eltor.study.metrics import MEASURES, a12, holm, measures, quade
from eltor.study.tlr.evaluation.trials import MethodResult

MethodResults = Mapping[str, MethodResult]


class ResultTable(NamedTuple):
    """Ready to print or to save."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str | int | float | None]]


def has_links(outcome: MethodResult) -> Mask:
    hits, _, missed, _ = outcome.confusions[0].T
    linked: Mask = hits + missed > 0
    return linked


def by_requirement(outcome: MethodResult) -> Floats:
    """The `MEASURES` of each requirement that has links, averaged over the runs."""
    means: Floats = measures(outcome.confusions[:, has_links(outcome)]).mean(axis=0)
    return means


def accuracy(outcomes: MethodResults) -> ResultTable:
    """`_sd` is the deviation between runs, and `_spread` that between requirements."""
    shapes = ("{}", "{}_sd", "{}_spread", "pooled_{}")
    columns = [shape.format(measure) for shape in shapes for measure in MEASURES]
    rows = []
    for method, outcome in outcomes.items():
        linked, confusions = has_links(outcome), outcome.confusions
        of_runs = measures(confusions[:, linked]).mean(axis=1)
        pooled = measures(confusions.sum(axis=1)).mean(axis=0)
        figures = [
            *of_runs.mean(axis=0),
            *_deviations(of_runs),
            *_deviations(by_requirement(outcome)),
            *pooled,
        ]
        false_alarms = None if linked.all() else (confusions[:, ~linked, 1] > 0).mean()
        rows.append((method, *map(_rounded, [*figures, false_alarms]), int(linked.sum()), len(confusions)))
    return ResultTable(("method", *columns, "false_alarms", "requirements", "runs"), rows)


def significance(outcomes: MethodResults) -> tuple[ResultTable, ResultTable]:
    """The Quade test of each measure; and Holm's p-value and A12 of each pair. Empty with too little to compare."""
    methods, results = list(outcomes), np.stack([by_requirement(each) for each in outcomes.values()], axis=2)
    pairs = list(combinations(range(len(methods)), 2)) if len(results) > 1 else []
    tests: list[tuple[str, float | None, float]] = []
    p_values: list[Sequence[float | None]] = []
    effects: list[Sequence[float | None]] = []
    for measure, values in zip(MEASURES, results.swapaxes(0, 1), strict=True) if pairs else ():
        test = quade(values)
        statistic = _rounded(test.statistic) if np.isfinite(test.statistic) else None
        tests.append((measure, statistic, _significant(test.p_value)))
        p_values.append([_significant(p) for p in holm(np.array([test.pairs[pair] for pair in pairs]))])
        effects.append([_rounded(a12(values[:, one], values[:, other])) for one, other in pairs])
    rows = [
        (methods[one], methods[other], *(column[place] for column in (*p_values, *effects)))
        for place, (one, other) in enumerate(pairs)
    ]
    columns = [f"{statistic}_{measure}" for statistic in ("p", "a12") for measure in MEASURES]
    return ResultTable(("measure", "statistic", "p_value"), tests), ResultTable(
        ("method", "against", *columns), rows
    )


def details(outcomes: MethodResults, names: Sequence[str]) -> ResultTable:
    rows = [
        (method, name, *map(_rounded, values))
        for method, outcome in outcomes.items()
        for name, values in zip(
            np.array(names)[has_links(outcome)].tolist(), by_requirement(outcome), strict=True
        )
    ]
    return ResultTable(("method", "requirement", *MEASURES), rows)


def _deviations(rows: Floats) -> list[float | None]:
    return list(rows.std(axis=0, ddof=1)) if len(rows) > 1 else [None] * len(MEASURES)


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(float(value), 4)


def _significant(p_value: float) -> float:
    return float(f"{p_value:.3g}")
