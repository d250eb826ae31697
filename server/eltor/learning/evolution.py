"""Evolutionary search over bit masks. A population is one array, and a generation one call of the fitness."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from eltor.learning.arrays import Floats, Mask

Fitness = Callable[[Mask], Floats]
"""A score for each row of a population; more is better."""


@dataclass(frozen=True)
class Breeding:
    offspring: int
    """New individuals in each generation; even."""
    elite: int
    """The fittest individuals, which pass on unchanged."""
    crossover: float
    mutation: float
    """The chance that a child gains or loses one element."""


class Generation(NamedTuple):
    masks: Mask
    scores: Floats


def evolve(
    founders: Mask, fitness: Fitness, breeding: Breeding, random: np.random.Generator
) -> Iterator[Generation]:
    """The founders, then their descendants for ever: the caller decides when to stop."""
    masks, scores = founders, fitness(founders)
    while True:
        yield Generation(masks, scores)
        children = _cross(masks[_spin_wheel(scores, breeding.offspring, random)], breeding.crossover, random)
        _mutate(children, breeding.mutation, random)
        elite = np.argsort(-scores, kind="stable")[: breeding.elite]
        masks = np.concatenate([masks[elite], children])
        scores = np.concatenate([scores[elite], fitness(children)])


def _spin_wheel(scores: Floats, count: int, random: np.random.Generator) -> np.ndarray:
    """Each individual's slice is its lead over the least fit, since a ranker's scores have no natural zero."""
    wheel = np.cumsum(scores - scores.min() + 1e-9, dtype=float)
    return np.asarray(wheel.searchsorted(random.random(count) * wheel[-1]))


def _cross(parents: Mask, rate: float, random: np.random.Generator) -> Mask:
    """Each pair swaps the elements under a random mask, which is drawn only where the two differ."""
    pairs, bits = len(parents) // 2, parents.reshape(-1)
    differs = parents[:pairs] ^ parents[pairs:]
    differs[random.random(pairs) >= rate] = False
    places = differs.reshape(-1).nonzero()[0]
    swapped = places[random.random(len(places), np.float32) < 0.5]
    bits[np.concatenate([swapped, swapped + differs.size])] ^= True
    return parents


def _mutate(masks: Mask, rate: float, random: np.random.Generator) -> None:
    """Adding and removing are equally likely, however few elements a fragment has."""
    mutants = (random.random(len(masks)) < rate).nonzero()[0]
    toss, draw = random.random((2, len(mutants)))
    adds, width = toss < 0.5, masks.shape[1]
    # With the mutants laid end to end, the members' places also locate the gaps, which are far too many to list.
    members = masks[mutants].reshape(-1).nonzero()[0]
    bounds = np.arange(len(mutants) + 1) * width
    members_before = members.searchsorted(bounds)
    sizes = members_before[1:] - members_before[:-1]
    options = np.where(adds, width - sizes, sizes)
    nth = (draw * options).astype(int) + np.where(adds, (bounds - members_before)[:-1], members_before[:-1])
    places = nth + (members - np.arange(len(members))).searchsorted(nth, "right")
    removes = ~adds & (options > 0)
    places[removes] = members[nth[removes]]
    masks[mutants[options > 0], places[options > 0] % width] ^= True
