"""Three genetic algorithms, given the same founders, batched fitness and number of generations."""

import random
import time
from itertools import islice

import numpy as np
from deap import algorithms, base, creator, tools
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.core.problem import Problem
from pymoo.operators.crossover.ux import UniformCrossover
from pymoo.operators.mutation.bitflip import BitflipMutation
from pymoo.optimize import minimize

from eltor.learning.arrays import Floats, Mask
from eltor.learning.evolution import Breeding, Fitness, evolve


class Metered:
    def __init__(self, fitness: Fitness) -> None:
        self._fitness, self.seconds, self.evaluations, self.best = fitness, 0.0, 0, -np.inf

    def __call__(self, population: Mask | list[bytearray]) -> Floats:
        """Turning a library's individuals into an array counts as time in the fitness."""
        started = time.process_time()
        if isinstance(population, list):
            population = np.frombuffer(b"".join(population), bool).reshape(len(population), -1)
        scores = self._fitness(np.ascontiguousarray(population, bool))
        self.evaluations, self.best = self.evaluations + len(scores), max(self.best, scores.max())
        self.seconds += time.process_time() - started
        return scores


def with_eltor(founders: Mask, fitness: Metered, breeding: Breeding, generations: int) -> None:
    for _ in islice(evolve(founders, fitness, breeding, np.random.default_rng(0)), generations):
        pass


def with_pymoo(founders: Mask, fitness: Metered, breeding: Breeding, generations: int) -> None:
    class Fragments(Problem):
        def _evaluate(self, x: Mask, out: dict[str, Floats], *_: object, **__: object) -> None:
            out["F"] = -fitness(x)

    size = founders.shape[1]
    algorithm = GA(
        pop_size=breeding.elite,
        n_offsprings=breeding.offspring,
        sampling=founders,
        crossover=UniformCrossover(prob=breeding.crossover),
        mutation=BitflipMutation(prob=breeding.mutation, prob_var=1 / size),
        eliminate_duplicates=False,  # Its default would slow it further.
    )
    minimize(
        Fragments(n_var=size, n_obj=1, xl=0, xu=1, vtype=bool), algorithm, ("n_gen", generations), seed=0
    )


creator.create("Greater", base.Fitness, weights=(1.0,))
creator.create("Individual", bytearray, fitness=creator.Greater)


def with_deap(founders: Mask, fitness: Metered, breeding: Breeding, generations: int) -> None:
    random.seed(0)
    toolbox = base.Toolbox()
    toolbox.register("clone", creator.Individual)  # Its default, deepcopy, would slow it further.
    toolbox.register("evaluate", fitness)
    toolbox.register("map", lambda evaluate, population: evaluate(population)[:, None].tolist())
    toolbox.register("mate", tools.cxUniform, indpb=0.5)
    toolbox.register("mutate", tools.mutFlipBit, indpb=1 / founders.shape[1])
    toolbox.register("select", tools.selBest)
    population = [creator.Individual(mask.tobytes()) for mask in founders]
    rates = breeding.crossover, breeding.mutation
    algorithms.eaMuPlusLambda(
        population, toolbox, breeding.elite, breeding.offspring, *rates, generations - 1, verbose=False
    )
