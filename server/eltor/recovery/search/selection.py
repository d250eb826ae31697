"""Choosing among a requirement's fragments: the search, and the plain cuts that it is measured against."""

from itertools import islice

import numpy as np

from eltor.learning.arrays import Mask
from eltor.learning.evolution import Breeding, Fitness, Generation, evolve
from eltor.learning.linear import Linear
from eltor.recovery.search.fragments import Fragments

BREEDING = Breeding(offspring=48, elite=8, crossover=0.9, mutation=0.6)
MAX_GENERATIONS = 30
THRESHOLD = 0.25
"""The cut of the method `threshold`."""

_PATIENCE = 3


def fitness_of(fragments: Fragments, ranker: Linear) -> Fitness:
    padding = fragments.is_padding.astype(float)
    return lambda masks: ranker(fragments.describe(masks)) - masks @ padding


def search(fragments: Fragments, fitness: Fitness, random: np.random.Generator) -> Generation:
    """Every distinct fragment that the search met, fittest first. It stops when the best no longer improves."""
    count = len(fragments.targets)
    drawn = random.random((BREEDING.offspring // 2, count)) < fragments.chances
    founders = np.concatenate([prefixes(count), np.eye(count, dtype=bool), drawn])
    met: list[Generation] = []
    best_scores: list[float] = []
    for generation in islice(evolve(founders, fitness, BREEDING, random), MAX_GENERATIONS):
        met.append(generation)
        best_scores.append(generation.scores.max())
        if len(met) > _PATIENCE and best_scores[-1] <= best_scores[-1 - _PATIENCE] + 1e-6:
            break
    masks, scores = (np.concatenate(parts) for parts in zip(*met, strict=True))
    distinct = np.unique(masks @ (1 << np.arange(count, dtype=np.int64)), return_index=True)[1]
    order = distinct[np.argsort(-scores[distinct], kind="stable")]
    return Generation(masks[order], scores[order])


def cut(fragments: Fragments) -> Mask:
    """The candidates that reach the threshold, then each of the others alone."""
    return np.vstack([fragments.confidences >= THRESHOLD, np.eye(len(fragments.targets), dtype=bool)])


def prefixes(count: int) -> Mask:
    """The empty fragment, the likeliest candidate, the two likeliest, and so on."""
    return np.tri(count + 1, count, -1, dtype=bool)
