"""Choosing among a requirement's fragments: the search, and the plain cut that it must beat."""

from itertools import islice

import numpy as np

from eltor.learning.arrays import Mask
from eltor.recovery.fragments import Fragments
from eltor.recovery.search import Breeding, Fitness, Generation, evolve

BREEDING = Breeding(offspring=48, elite=8, crossover=0.9, mutation=0.6)
MAX_GENERATIONS = 30
_PATIENCE = 3


def search(fragments: Fragments, fitness: Fitness, random: np.random.Generator) -> Generation:
    """Every distinct fragment that the search met, fittest first. It stops when the best no longer improves."""
    count = len(fragments.targets)
    drawn = random.random((BREEDING.offspring // 2, count)) < fragments.chances
    founders = np.concatenate([_prefixes(count), np.eye(count, dtype=bool), drawn])
    met: list[Generation] = []
    best_scores: list[float] = []
    generations = evolve(founders, fitness, BREEDING, random)
    for generation in islice(generations, MAX_GENERATIONS):
        met.append(generation)
        best_scores.append(generation.scores.max())
        if len(met) > _PATIENCE and best_scores[-1] <= best_scores[-1 - _PATIENCE] + 1e-9:
            break
    masks, scores = (np.concatenate(parts) for parts in zip(*met, strict=True))
    distinct = np.unique(masks @ (1 << np.arange(count)), return_index=True)[1]
    order = distinct[np.argsort(-scores[distinct], kind="stable")]
    return Generation(masks[order], scores[order])


def cut(fragments: Fragments, threshold: float) -> Mask:
    """The candidates that reach a confidence, then each of the others alone."""
    return np.vstack([fragments.confidences >= threshold, np.eye(len(fragments.targets), dtype=bool)])


def _prefixes(count: int) -> Mask:
    """The empty fragment, the likeliest candidate, the two likeliest, and so on."""
    return np.tri(count + 1, count, -1, dtype=bool)
