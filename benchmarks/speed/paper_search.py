"""The paper's search, with a RankBoost ranker trained on a generated model. Times are processor time."""

import random
import time

import numpy as np

from benchmarks.speed.engines import Metered, with_deap, with_eltor, with_pymoo
from benchmarks.speed.stage import Stage
from benchmarks.speed.tables import duration, print_table, times
from eltor.core.artifact import REQUIREMENT, Artifact
from eltor.core.model import NO_PARENT, ModelGraph
from eltor.core.project import Project
from eltor.study.tlr import rankboost
from eltor.study.tlr.encoding import Encoding
from eltor.study.tlr.fragment_search import BREEDING, FragmentSearch, Plan
from eltor.study.tlr.knowledge import knowledge_base, traces_of, training_set

ELEMENTS = 650
ENGINES = {"eltor": with_eltor, "pymoo": with_pymoo, "DEAP": with_deap}
KNOWN_REQUIREMENTS = 103
KINDS = ("Pantograph", "Breaker", "Converter", "Door", "Brake", "Sensor")
WORDS = [start + end for start in ("bo", "ka", "lu", "mi", "zo", "tu", "ra", "fe") for end in "bdfgkmnprtvz"]


def generated_search(size: int) -> FragmentSearch:
    """Each requirement names a few elements among other words. All but the last are known."""
    draw = random.Random(0)
    names = [" ".join(draw.sample(WORDS, 3)) for _ in range(size)]
    elements = [Artifact("model.xmi", f"e{at}", draw.choice(KINDS), name) for at, name in enumerate(names)]
    graph = ModelGraph(elements, [NO_PARENT, *map(draw.randrange, range(1, size))], (), range(size))
    links = [frozenset(draw.sample(range(size), 4)) for _ in range(KNOWN_REQUIREMENTS + 1)]
    texts = (" ".join([*(names[at] for at in linked), *draw.sample(WORDS, 13)]) for linked in links)
    encoding = Encoding(
        Project([Artifact("r.md", f"R{at}", REQUIREMENT, text=text) for at, text in enumerate(texts)], graph)
    )
    known = knowledge_base(encoding, traces_of(dict(enumerate(links[:-1]))))
    return FragmentSearch(encoding, rankboost.fit(training_set(known, compared=True)), Plan(), guided=True)


def measure(stage: Stage) -> None:
    search = generated_search(ELEMENTS)
    founders = search.random_fragments(BREEDING.offspring, np.random.default_rng(0))
    runs: dict[str, list[tuple[float, float, int, float]]] = {name: [] for name in ENGINES}
    for _ in range(stage.repeat):
        for name, engine in ENGINES.items():
            fitness, started = Metered(search.fitness(KNOWN_REQUIREMENTS)), time.process_time()
            engine(founders.copy(), fitness, BREEDING, int(Plan.generations))
            total = time.process_time() - started
            runs[name].append((total - fitness.seconds, total, fitness.evaluations, fitness.best))
    own_net, own_total, *_ = min(runs["eltor"])
    rows = [
        (
            name,
            duration(net),
            times(net, own_net),
            duration(total),
            times(total, own_total),
            f"{evaluations:,}",
            f"{best:.3f}",
        )
        for name, (net, total, evaluations, best) in zip(runs, map(min, runs.values()), strict=True)
    ]
    header = (
        "Engine",
        "Net of the fitness",
        "As long",
        "In all",
        "As long",
        "Evaluations",
        "Best fitness",
    )
    print_table(f"The paper's search over {ELEMENTS} elements", header, rows)
