import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from eltor.study.metrics import a12, confusion, holm, measures, quade

# Conover, Practical Nonparametric Statistics (1999), page 375: five brands of lotion sold in seven stores.
# R 4.2's `example(quade.test)` has the same table.
LOTION = np.array(
    [
        [5, 4, 7, 10, 12],
        [1, 3, 1, 0, 2],
        [16, 12, 22, 22, 35],
        [5, 4, 3, 5, 4],
        [10, 9, 7, 13, 10],
        [19, 18, 28, 37, 58],
        [10, 7, 6, 8, 7],
    ]
)
SAMPLES = st.lists(st.integers(0, 5), min_size=1, max_size=12).map(np.array)


def test_quade_gives_conovers_example_as_r_prints_it():
    test = quade(LOTION)
    assert test.statistic == pytest.approx(3.8293, abs=5e-5)
    assert test.p_value == pytest.approx(0.01519, abs=5e-6)


def test_the_pairs_of_conovers_example_as_scikit_posthocs_gives_them():
    expected = [0.2087, 0.8401, 0.1477, 0.0416, 0.2874, 0.0102, 0.0021, 0.1021, 0.0269, 0.5172]
    assert list(quade(LOTION).pairs.values()) == pytest.approx(expected, abs=5e-5)


def test_quade_without_any_difference_and_without_any_doubt():
    assert quade(np.ones((4, 2))) == (0, 1, {(0, 1): 1})
    assert quade(np.array([[0.0, 1]] * 5)) == (np.inf, 1 / 16, {(0, 1): 1 / 16})


def test_holm_multiplies_by_the_tests_left_and_never_falls():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005])) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm(np.array([0.6, 0.7])).tolist() == [1, 1]


@given(SAMPLES, SAMPLES)
def test_a12_is_the_chance_of_winning_and_mann_and_whitneys_share(one, other):
    wins = (one[:, None] > other).mean() + (one[:, None] == other).mean() / 2
    assert a12(one, other) == pytest.approx(wins)
    assert wins == pytest.approx(stats.mannwhitneyu(one, other).statistic / len(one) / len(other))


def test_the_measures_of_a_case_worked_out():
    found = confusion({0, 1, 2}, {1, 2, 3, 4}, set(range(10)))
    assert found == (2, 1, 2, 5)
    assert measures(np.array(found)) == pytest.approx([2 / 3, 1 / 2, 4 / 7, 8 / (3 * 4 * 6 * 7) ** 0.5])


def test_an_empty_suggestion_scores_nothing_and_an_unlinkable_element_is_missed():
    found = confusion(set(), {1, 99}, set(range(10)))
    assert found == (0, 0, 2, 9)
    assert measures(np.array(found)).tolist() == [0, 0, 0, 0]


@given(st.sets(st.integers(0, 9), min_size=1, max_size=9), st.sets(st.integers(0, 9), min_size=1, max_size=9))
def test_mcc_is_the_correlation(suggested, gold):
    correlation = np.corrcoef([[element in chosen for element in range(10)] for chosen in (suggested, gold)])
    assert measures(np.array(confusion(suggested, gold, set(range(10)))))[3] == pytest.approx(
        correlation[0, 1]
    )
