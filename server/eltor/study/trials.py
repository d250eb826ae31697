"""Running a method on requirements whose links are known."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from eltor.core.model import ModelGraph
from eltor.core.progress import Progress, silent
from eltor.core.project import ElementsByRequirement
from eltor.core.suggestion import Suggestion
from eltor.learning.arrays import Floats, Ints
from eltor.learning.batches import each_requirement
from eltor.recovery.fragments import Fragments
from eltor.recovery.reasons import Reasons
from eltor.recovery.recoverer import Recoverer
from eltor.study.metrics import confusion
from eltor.study.solvers import Searched, Solver


class Outcome(NamedTuple):
    confusions: Ints
    """A `Confusion` for each run and requirement."""
    convergence: Floats
    """The mean best fitness after each generation; empty without a search."""


class OwnMethod:
    """`eltor` or `threshold`. A seed changes only the search, so consecutive runs share the scores."""

    def __init__(self, name: str, recoverer: Recoverer) -> None:
        self._recoverer, self._with_search = recoverer, name != "threshold"
        self._last: dict[int, tuple[Fragments, Reasons] | None] = {}

    def suggest(self, requirement: int, seed: int = 0, progress: Progress = silent) -> Suggestion:
        if requirement not in self._last:
            self._last = {requirement: self._recoverer.fragments(requirement, progress)}
        found = self._last[requirement]
        return self._recoverer.choose(requirement, *found, seed, self._with_search) if found else Suggestion()


def trial(
    solver: Solver,
    graph: ModelGraph,
    gold: ElementsByRequirement,
    seeds: Sequence[int],
    title: str = "",
    progress: Progress = silent,
) -> Outcome:
    """The best fragment of each run is scored, as in the paper."""
    attempts = [(requirement, seed) for requirement in gold for seed in seeds]
    found = list(each_requirement(partial(_attempt, solver, attempts), range(len(attempts)), title, progress))
    linkable = set(graph.linkable)
    confusions = [
        confusion(elements, gold[requirement], linkable)
        for (requirement, _), (elements, _) in zip(attempts, found, strict=True)
    ]
    by_run = np.array(confusions).reshape(len(gold), len(seeds), -1).swapaxes(0, 1)
    return Outcome(by_run, _mean_curve([curve for _, curve in found]))


def _attempt(
    solver: Solver, attempts: Sequence[tuple[int, int]], number: int
) -> tuple[frozenset[int], Floats]:
    suggestion = solver.suggest(*attempts[number])
    curve = np.array(suggestion.convergence if isinstance(suggestion, Searched) else (), np.float32)
    return suggestion.best.elements if suggestion.best else frozenset(), curve


def more_runs(outcomes: Sequence[Outcome]) -> Outcome:
    return _joined(outcomes, axis=0)


def more_requirements(outcomes: Sequence[Outcome]) -> Outcome:
    return _joined(outcomes, axis=1)


def _joined(outcomes: Sequence[Outcome], axis: int) -> Outcome:
    confusions, curves = zip(*outcomes, strict=True)
    return Outcome(np.concatenate(confusions, axis), _mean_curve(curves, [each.size for each in confusions]))


def _mean_curve(curves: Sequence[Floats], weights: Sequence[int] | None = None) -> Floats:
    """A search that stopped early keeps its last value."""
    length = max(map(len, curves))
    padded = [np.pad(curve, (0, length - len(curve)), "edge") for curve in curves]
    mean: Floats = np.average(padded, axis=0, weights=weights) if length else np.zeros(0)
    return mean
