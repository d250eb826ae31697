from itertools import islice, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from eltor.learning.evolution import Breeding, evolve
from eltor.learning.linear import Linear
from eltor.recovery.ranking.case import Case
from eltor.recovery.ranking.ranker import Odds
from eltor.recovery.search.fragments import LEAST_CONFIDENCE, REVIEW_COST, SILENCE, Fragments
from eltor.recovery.search.selection import fitness_of, prefixes, search
from eltor.recovery.training.fitness import UNTRAINED, Solved, fit_fitness
from tests.recovery.projects import BYSTANDERS, part, project, recoverer

# The first part refers to the last.
PROJECT = project([" ".join(BYSTANDERS)], [part(name, kind="Rule") for name in BYSTANDERS], [(1, "uses", 6)])
CASE = Case.of(recoverer(PROJECT).comparison(0))


def fragments(chances, linked=1.0):
    padded = np.pad(chances, (0, 6 - len(chances)))
    return Fragments(CASE, Odds(padded, linked), padded > 0)


def best_targets(among, fitness):
    mask = search(among, fitness_of(among, fitness), np.random.default_rng(0)).masks[0]
    return set(among.targets[mask].tolist())


@given(st.integers(0, 1000))
def test_evolution_finds_a_hidden_mask_and_never_loses_its_best(seed):
    random = np.random.default_rng(seed)
    hidden = random.random(24) < 0.5
    generations = evolve(
        random.random((40, 24)) < 0.1,
        lambda masks: (masks == hidden).sum(axis=1),
        Breeding(40, 4, 0.9, 0.5),
        random,
    )
    best = [generation.scores.max() for generation in islice(generations, 80)]
    assert best == sorted(best)
    assert best[-1] == 24


@given(st.lists(st.floats(0.01, 0.99), min_size=1, max_size=6), st.floats(0.01, 0.99))
def test_the_search_reaches_the_optimum_and_ranks_distinct_fragments(chances, linked):
    among = fragments(chances, linked)
    fitness = fitness_of(among, Linear({**UNTRAINED.weights, "used": 0.2, "isolated": -0.05}))
    found = search(among, fitness, np.random.default_rng(0))
    everything = np.array(list(product([False, True], repeat=len(chances))))
    assert found.scores[0] >= fitness(everything).max() - 1e-6
    assert len(np.unique(found.masks, axis=0)) == len(found.masks)
    assert list(found.scores) == sorted(found.scores, reverse=True)


def test_the_empty_fragment_wins_where_no_link_is_likeliest():
    assert best_targets(fragments([0.9, 0.1], linked=0.9), UNTRAINED) == {0}
    assert best_targets(fragments([0.9, 0.1], linked=0.2), UNTRAINED) == set()


def test_the_fitness_learns_what_no_threshold_can():
    """The unlikeliest candidate is right whenever the element that uses it is."""
    among = fragments([0.9, 0.3, 0.25, 0.2, 0.2, 0.1])
    learnt = fit_fitness([Solved(among, np.isin(among.targets, [0, 5]), 2, 1)] * 20, l2=1e-4)
    assert best_targets(among, UNTRAINED) != {0, 5}
    assert best_targets(among, learnt) == {0, 5}
    assert {0, 5} not in [set(among.targets[mask].tolist()) for mask in prefixes(6)]


def test_a_fragment_is_worth_its_f_measure_less_its_wrong_elements():
    among, masks = fragments([0.5, 0.4, 0.3]), np.array([[True, True, False], [False, False, False]])
    assert np.allclose(among.worth(masks, np.array([True, False, False]), links=3), [0.4 - REVIEW_COST, 0])
    assert np.allclose(among.worth(masks, np.zeros(3, bool), links=0), [-2 * REVIEW_COST, SILENCE])


def test_long_shots_are_never_suggested():
    assert best_targets(fragments([LEAST_CONFIDENCE * 0.9] * 6), UNTRAINED) == set()
