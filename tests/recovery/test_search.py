from itertools import islice, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from eltor.learning.learners import Linear
from eltor.recovery.fragments import Fragments, Odds, merits
from eltor.recovery.search import Breeding, evolve
from eltor.recovery.selection import search
from eltor.recovery.training.fitness import UNTRAINED, Solved, fit_choice
from eltor.recovery.training.lessons import pairs_of
from tests.recovery.projects import BYSTANDERS, project

# The first part refers to the last.
ELEMENTS = pairs_of(project(["Anything"], BYSTANDERS, [(1, "uses", 6)]), None).index.elements


def fragments(chances, linked=1.0):
    odds = Odds(np.arange(len(chances)), np.array(chances), linked, np.eye(len(chances)), "unfamiliar")
    return Fragments(odds, ELEMENTS)


def best_targets(among, fitness):
    mask = search(among, among.fitness(fitness), np.random.default_rng(0)).masks[0]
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
    fitness = among.fitness(Linear({**UNTRAINED.fitness.weights, "used_pairs": 0.2, "isolated": -0.05}))
    found = search(among, fitness, np.random.default_rng(0))
    everything = np.array(list(product([False, True], repeat=len(chances))))
    assert found.scores[0] >= fitness(everything).max() - 1e-6
    assert len(np.unique(found.masks, axis=0)) == len(found.masks)
    assert list(found.scores) == sorted(found.scores, reverse=True)


def test_the_empty_fragment_wins_where_no_link_is_likeliest():
    assert best_targets(fragments([0.9, 0.1], linked=0.9), UNTRAINED.fitness) == {0}
    assert best_targets(fragments([0.9, 0.1], linked=0.2), UNTRAINED.fitness) == set()


def test_the_fitness_learns_what_no_threshold_can():
    """The unlikeliest candidate is right whenever the element that uses it is."""
    among = fragments([0.9, 0.3, 0.25, 0.2, 0.2, 0.1])
    learnt = fit_choice([Solved(among, frozenset({0, 5}))] * 20, UNTRAINED, stiffness=1)
    assert best_targets(among, UNTRAINED.fitness) != {0, 5}
    assert best_targets(among, learnt.fitness) == {0, 5}


def test_merit_is_the_f_measure():
    masks = np.array([[True, True, False], [False, False, False]])
    assert merits(masks, np.array([True, False, False]), links=3).tolist() == [0.4, 0]
    assert merits(masks, np.zeros(3, bool), links=0).tolist() == [0, 0.5]


def test_a_stake_keeps_doubtful_elements_out():
    among = fragments([0.45, 0.3, 0.3])
    for stake, expected in ((0, {0, 1, 2}), (1, {0})):
        found = search(among, among.fitness(UNTRAINED.fitness, stake, 0.4), np.random.default_rng(0))
        assert set(among.targets[found.masks[0]].tolist()) == expected
