"""Learning to rank fragments, from the fragments that the search itself comes up with."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from eltor.core.progress import Progress, silent
from eltor.learning.arrays import Mask
from eltor.learning.learners import Linear
from eltor.learning.table import Table
from eltor.recovery.fragments import FEATURES, SILENCE, Fragments, merits
from eltor.recovery.ranker import Choice
from eltor.recovery.selection import search

SHAPELESS = Choice(Linear({"expected_f": 1.0, "empty": 0.0, "silence": SILENCE}), 0.5)
"""Its fitness is the merit to expect if candidates were right independently."""


def with_shapes(choice: Choice) -> Choice:
    """The same choice, with a weight to learn for every feature of a fragment."""
    return replace(choice, fitness=Linear({**dict.fromkeys(FEATURES, 0.0), **choice.fitness.weights}))


UNTRAINED = with_shapes(SHAPELESS)

_ROUNDS = 2
_FITTEST = 24


class Solved(NamedTuple):
    """A requirement whose links are known, scored by rankers that have not seen them."""

    fragments: Fragments
    links: frozenset[int]
    """Targets."""

    def merits(self, masks: Mask) -> np.ndarray:
        return merits(masks, np.isin(self.fragments.targets, list(self.links)), len(self.links))


def fit_choice(
    solved: Sequence[Solved], start: Choice, stiffness: float, progress: Progress = silent
) -> Choice:
    fitness, threshold = _fit_fitness(solved, start.fitness, stiffness, progress), _fit_threshold(solved)
    return Choice(fitness, threshold, start.stake, _break_even(solved, threshold))


def _fit_fitness(solved: Sequence[Solved], start: Linear, stiffness: float, progress: Progress) -> Linear:
    """A search finds its ranker's holes, so each round adds the fragments that the last fitness liked best."""
    random = np.random.default_rng(0)
    fitness, tables, measured, lists = start, [], [], []
    for round_number in range(_ROUNDS):
        for done, example in enumerate(solved):
            progress("Learning to rank fragments", round_number * len(solved) + done, _ROUNDS * len(solved))
            masks = search(example.fragments, example.fragments.fitness(fitness), random).masks[:_FITTEST]
            tables.append(example.fragments.describe(masks))
            measured.append(example.merits(masks))
            lists += [len(tables)] * len(masks)
        fitness = start.refit_ranking(
            Table.stacked(tables), np.concatenate(measured), np.array(lists), stiffness
        )
    return fitness


def _fit_threshold(solved: Sequence[Solved]) -> float:
    """The cut with the best mean merit."""
    thresholds = np.arange(0.06, 0.62, 0.02).round(2)
    totals = sum(example.merits(example.fragments.confidences >= thresholds[:, None]) for example in solved)
    return float(thresholds[np.argmax(totals)])


def _break_even(solved: Sequence[Solved], threshold: float) -> float:
    right = listed = 0
    for fragments, links in solved:
        chosen = fragments.targets[fragments.confidences >= threshold].tolist()
        right += len(links.intersection(chosen))
        listed += len(chosen) + len(links)
    return round(right / max(listed, 1), 3)
