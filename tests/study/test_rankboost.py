import math

import numpy as np
import pytest
from scipy import sparse

from eltor.study.metrics import expected_reciprocal_rank
from eltor.study.tlr.rankboost import RankingSamples, cross_validate, fit


def samples(vectors, assessments, queries=None):
    queries = np.array(queries or [0] * len(vectors))
    return RankingSamples(
        ("a", "b"), sparse.csr_array(np.array(vectors, float)), np.array(assessments, float), queries
    )


def test_two_rounds_worked_out():
    # The pairs are 0>1, 0>2 and 1>2, and start with the weights 1/4, 1/2 and 1/4.
    # `a` orders the first two, an edge of 3/4, which divides their weights by the root of 7.
    # `b` then orders the third and reverses the first; `a` is still ahead with (3/root 7) / (3/root 7 + 1).
    three = samples([[1, 0], [0, 1], [0, 0]], [1, 0.5, 0])
    first, edge = math.log(7) / 2, 3 / (3 + 7**0.5)
    assert vars(fit(three, rounds=1)) == {
        "features": ["a"],
        "thresholds": [0.5],
        "weights": [pytest.approx(first)],
    }
    assert fit(three, rounds=2).weights == pytest.approx([first + math.log((1 + edge) / (1 - edge)) / 2])
    assert np.argsort(-fit(three).scores(three)).tolist() == [0, 1, 2]
    assert len(set(fit(three).scores(three))) == 3


def test_a_feature_can_count_against_a_fragment():
    stumps = fit(samples([[1, 0], [5, 0]], [1, 0]), rounds=1)
    assert (stumps.features, stumps.thresholds) == (["a"], [3])
    assert -5 < stumps.weights[0] < 0


def test_samples_of_different_queries_are_never_compared():
    assert fit(samples([[1, 0], [1, 0], [0, 0], [0, 0]], [1, 0.9, 0.1, 0], [0, 0, 1, 1])).features == []


def test_err_of_a_ranking_worked_out():
    assert expected_reciprocal_rank(np.array([0.5, 0, 1])) == pytest.approx(3 / 16 + 13 / 16 * 15 / 16 / 3)
    assert expected_reciprocal_rank(np.array([0.0] * 10 + [1])) == 0


def test_validation_scores_what_the_other_folds_taught():
    queries = [query for query in range(4) for _ in range(2)]
    agreeing = samples([[1, 0], [0, 0]] * 4, [1, 0] * 4, queries)
    assert cross_validate(agreeing) == [15 / 16] * 4
    lonely = samples([[1, 0], [0, 0]] * 3 + [[0, 1], [0, 0]], [1, 0] * 4, queries)
    assert sorted(cross_validate(lonely)) == [15 / 32] + [15 / 16] * 3
