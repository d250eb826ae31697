"""One default suggestion on `railway`, warm, beside the same with pymoo's search."""

import os
import time
from collections import defaultdict
from statistics import median
from unittest.mock import patch

import numpy as np

from benchmarks.speed.engines import Metered, with_pymoo
from benchmarks.speed.measuring import percentile
from benchmarks.speed.stage import Stage
from benchmarks.speed.tables import duration, print_table, times
from eltor.core.end import REQUIREMENTS, Ref
from eltor.core.level import Need
from eltor.learning.arrays import Floats, Mask
from eltor.learning.evolution import Fitness, Generation
from eltor.recovery import recoverer
from eltor.recovery.search import selection
from eltor.recovery.search.fragments import Fragments
from eltor.workspace import Workspace
from eltor.workspace.suggesting.suggester import Suggester

_SAMPLES, _RUN = 10, 10
"""That many runs of consecutive requirements. The first of each shares no work with an earlier one."""


def measure(stage: Stage) -> None:
    site = stage.railway()
    if site is None:
        return
    os.environ.update(site.environment)
    snapshot, suggester = Workspace(site.root).snapshot, Suggester(lambda notice: None)
    suggester.prepare(snapshot)
    suggester.embed_all(snapshot)
    starts = np.linspace(0, len(snapshot.requirements) - _RUN, _SAMPLES + 1, dtype=int).tolist()
    needs = [
        Need(Ref(REQUIREMENTS, row), snapshot.levels.hops[0].lower)
        for row in range(len(snapshot.requirements))
    ]
    suggester.suggest(snapshot, needs[starts.pop(0)])
    spent: dict[str, list[tuple[float, float]]] = defaultdict(list)
    race = _Race()
    with patch.object(recoverer, "search", race):
        for requirement in (start + step for start in starts for step in range(_RUN)):
            started, race.own, race.theirs = time.perf_counter(), 0, 0
            suggester.suggest(snapshot, needs[requirement])
            rest = time.perf_counter() - started - race.own - race.theirs
            work = "A requirement anywhere" if requirement in starts else "The next requirement"
            spent[work].append((rest + race.own, rest + race.theirs))
            spent["The search alone"].append((race.own, race.theirs))
    rows = []
    for work, pairs in sorted(spent.items()):
        own, theirs = zip(*pairs, strict=True)
        figures = median(own), percentile(own, 0.95), median(theirs)
        rows.append((work, *map(duration, figures), times(median(theirs), median(own))))
    header = ("Work", "Median", "95th percentile", "With pymoo", "As fast")
    print_table("One suggestion on railway, warm", header, rows)


class _Race:
    """Searches, then gives pymoo the same founders, fitness and number of generations."""

    own = theirs = 0.0

    def __call__(self, fragments: Fragments, fitness: Fitness, random: np.random.Generator) -> Generation:
        populations: list[Mask] = []

        def watched(population: Mask) -> Floats:
            populations.append(population)
            return fitness(population)

        started = time.perf_counter()
        found = selection.search(fragments, watched, random)
        middle = time.perf_counter()
        with_pymoo(populations[0], Metered(fitness), selection.BREEDING, len(populations))
        self.own, self.theirs = middle - started, time.perf_counter() - middle
        return found
