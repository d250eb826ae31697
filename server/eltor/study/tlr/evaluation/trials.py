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
from eltor.recovery.recoverer import Recoverer
from eltor.study.metrics import confusion
from eltor.study.tlr.solvers import SearchedSuggestion, Solver


class MethodResult(NamedTuple):
    """How one method did on some requirements."""

    confusions: Ints
    """A `Confusion` for each run and requirement."""
    convergence: Floats
    """The mean best fitness after each generation; empty without a search."""


class DefaultSolver:
    """`eltor` or `threshold`, as a `Solver`."""

    def __init__(self, name: str, recoverer: Recoverer) -> None:
        self._recoverer, self._with_search = recoverer, name != "threshold"

    def suggest(self, requirement: int, seed: int = 0, progress: Progress = silent) -> Suggestion:
        return self._recoverer.suggest(requirement, seed, progress, self._with_search)


def trial(
    solver: Solver,
    graph: ModelGraph,
    gold: ElementsByRequirement,
    seeds: Sequence[int],
    title: str = "",
    progress: Progress = silent,
) -> MethodResult:
    """The best fragment of each run is scored, as in the paper."""
    attempts = [(requirement, seed) for requirement in gold for seed in seeds]
    found = list(each_requirement(partial(_attempt, solver, attempts), range(len(attempts)), title, progress))
    linkable = set(graph.linkable)
    confusions = [
        confusion(elements, gold[requirement], linkable)
        for (requirement, _), (elements, _) in zip(attempts, found, strict=True)
    ]
    by_run = np.array(confusions).reshape(len(gold), len(seeds), -1).swapaxes(0, 1)
    return MethodResult(by_run, _mean_curve([curve for _, curve in found]))


def _attempt(
    solver: Solver, attempts: Sequence[tuple[int, int]], number: int
) -> tuple[frozenset[int], Floats]:
    suggestion = solver.suggest(*attempts[number])
    curve = np.array(suggestion.convergence if isinstance(suggestion, SearchedSuggestion) else (), np.float32)
    return suggestion.best.elements if suggestion.best else frozenset(), curve


def more_runs(outcomes: Sequence[MethodResult]) -> MethodResult:
    return _joined(outcomes, axis=0)


def more_requirements(outcomes: Sequence[MethodResult]) -> MethodResult:
    return _joined(outcomes, axis=1)


def _joined(outcomes: Sequence[MethodResult], axis: int) -> MethodResult:
    confusions, curves = zip(*outcomes, strict=True)
    return MethodResult(
        np.concatenate(confusions, axis), _mean_curve(curves, [each.size for each in confusions])
    )


def _mean_curve(curves: Sequence[Floats], weights: Sequence[int] | None = None) -> Floats:
    """A search that stopped early keeps its last value."""
    length = max(map(len, curves))
    padded = [np.pad(curve, (0, length - len(curve)), "edge") for curve in curves]
    mean: Floats = np.average(padded, axis=0, weights=weights) if length else np.zeros(0)
    return mean
