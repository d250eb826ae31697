"""The method `paper`, an evolution that RankBoost guides, and `ltor`, a random search with the same ranker."""

import math
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from time import monotonic

import numpy as np

from eltor.core.progress import Progress, silent
from eltor.core.suggestion import Fragment, Member
from eltor.learning.arrays import Floats, Mask, best
from eltor.learning.evolution import Breeding, Fitness, Generation, evolve
from eltor.study.tlr.encoding import Encoding, FragmentVectoriser
from eltor.study.tlr.knowledge import random_fragments
from eltor.study.tlr.rankboost import Stumps
from eltor.study.tlr.solvers import SearchedSuggestion, fragment_of

BREEDING = Breeding(offspring=120, elite=100, crossover=0.9, mutation=0.1)
"""The paper gives a population of 100, and 120 evaluations in each generation."""
_ALTERNATIVES = 3
_TIE_BREAK = 1e-5
_BATCH_BITS = 2_000_000


@dataclass(frozen=True)
class Plan:
    """The search stops at the first of the three limits."""

    generations: float = 200
    seconds: float = math.inf
    fitness: float = math.inf
    size: int = 15
    """The mean size of a random fragment. The paper's fragments have about 15 elements."""


class FragmentSearch:
    """The evolution if `guided`, else the random search."""

    def __init__(self, encoding: Encoding, stumps: Stumps, plan: Plan, guided: bool) -> None:
        self._encoding, self._plan, self._guided = encoding, plan, guided
        names = list(dict.fromkeys(["size", *stumps.features]))
        self._vectors, self._scores = FragmentVectoriser(encoding, names), stumps.scorer(names)
        self._least = sum(weight for weight in stumps.weights if weight < 0)
        self._span = sum(map(abs, stumps.weights)) or 1

    def fitness(self, requirement: int) -> Fitness:
        """From 0 to 1, the least and the most that the stumps can add up to. Of equals, the smaller wins."""
        query = self._encoding.query(requirement)

        def scores(masks: Mask) -> Floats:
            vectors = self._vectors.of_fragments(query, masks)
            return np.asarray((self._scores(vectors) - self._least) / self._span - _TIE_BREAK * vectors[:, 0])

        return scores

    def random_fragments(self, count: int, random: np.random.Generator) -> Mask:
        width = self._encoding.size
        return random_fragments(
            random.integers(min(2 * self._plan.size - 1, width), size=count) + 1, width, random
        )

    def suggest(self, requirement: int, seed: int = 0, progress: Progress = silent) -> SearchedSuggestion:
        wording = self._encoding.project.requirements[requirement].wording
        random = np.random.default_rng([seed, zlib.crc32(wording.encode(errors="replace"))])
        last, curve = self.search(requirement, random, progress)
        first, *others = self._ranking(last)
        return SearchedSuggestion(first, tuple(filter(None, others)), convergence=tuple(curve))

    def search(
        self, requirement: int, random: np.random.Generator, progress: Progress = silent
    ) -> tuple[Generation, list[float]]:
        """The last generation, and the best fitness after each."""
        fitness, plan, started = self.fitness(requirement), self._plan, monotonic()
        if self._guided:
            generations = evolve(self.random_fragments(BREEDING.offspring, random), fitness, BREEDING, random)
        else:
            generations = self._sample(fitness, random)
        curve: list[float] = []
        for last in generations:
            progress("Searching", len(curve), int(plan.generations) if plan.generations < math.inf else 0)
            curve.append(float(last.scores.max()))
            if (
                len(curve) >= plan.generations
                or curve[-1] >= plan.fitness
                or monotonic() - started >= plan.seconds
            ):
                break
        return last, curve

    def _sample(self, fitness: Fitness, random: np.random.Generator) -> Iterator[Generation]:
        """The best so far, after each round of as many evaluations as a generation has."""
        width, count = self._encoding.size, BREEDING.offspring
        rounds = min(max(1, _BATCH_BITS // (width * count)), 20)
        kept = Generation(np.zeros((0, width), bool), np.zeros(0))
        while True:
            masks = self.random_fragments(rounds * count, random)
            scores = fitness(masks)
            for winner in scores.reshape(rounds, count).argmax(axis=1) + np.arange(rounds) * count:
                if scores[winner] > kept.scores.max(initial=-np.inf):
                    kept = Generation(
                        np.vstack([kept.masks, masks[winner]]), np.r_[kept.scores, scores[winner]]
                    )
                yield kept

    def _ranking(self, generation: Generation) -> Iterator[Fragment | None]:
        """The fittest fragment, then the next ones that add an element."""
        linkable, shown, count = self._encoding.project.graph.linkable, set[int](), 0
        for row in best(generation.scores, len(generation.scores)):
            targets = generation.masks[row].nonzero()[0].tolist()
            if count <= _ALTERNATIVES and not (count and shown.issuperset(targets)):
                shown.update(targets)
                count += 1
                score = round(max(float(generation.scores[row]), 0), 3)
                reasons = (f"in a fragment of fitness {score:.2f}",)
                yield fragment_of(Member(linkable[target], score, reasons) for target in targets)
