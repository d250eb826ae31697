"""The short cuts for long histories change no result."""

import numpy as np
import pytest

from eltor.commits.candidates import candidates, rough_scores
from eltor.commits.features.table import pair_table
from eltor.commits.index.history import HistoryIndex
from eltor.commits.known_links import KnownLinks
from eltor.commits.query import CommitQuery
from eltor.commits.training.examples import all_examples
from tests.commits.project import made_up


@pytest.fixture
def query():
    known = KnownLinks.of(HistoryIndex.of(*made_up(120, forgotten=100)))
    return CommitQuery(known, np.flatnonzero(~known.has_issue))


def test_passing_over_old_issues_loses_no_candidate(query, monkeypatch):
    for name, value in {
        "_CELLS_PER_STEP": 1,
        "_FEWEST_COMMITS_PER_STEP": 4,
        "_FEWEST_NEAR_ISSUES": 6,
    }.items():
        monkeypatch.setattr(f"eltor.commits.candidates.{name}", value)
    similarity, commits = query.similarity, query.commits
    cosines = (similarity.issue_vectors @ similarity.commit_vectors(commits).T).toarray()
    scores = rough_scores(query, np.arange(120)[:, None], commits[None, :], cosines)
    least = np.minimum(np.sort(scores, axis=1)[:, [-30]], np.sort(scores, axis=0)[[-6]])
    issues, places = np.nonzero((scores >= least) & np.isfinite(scores))
    assert set(zip(*candidates(query), strict=True)) == set(zip(issues, commits[places], strict=True))


def test_a_table_made_in_steps_is_the_same(query, monkeypatch):
    pairs = candidates(query)
    whole = pair_table(query, *pairs)
    monkeypatch.setattr("eltor.commits.features.table._PAIRS_PER_STEP", 1000)
    assert len(whole) > 2000
    np.testing.assert_allclose(pair_table(query, *pairs).values, whole.values, atol=1e-6)


def test_training_on_a_long_history_keeps_to_its_newest_commits(monkeypatch):
    monkeypatch.setattr("eltor.commits.training.examples._MAX_COMMITS", 60)
    short, long = (
        all_examples(KnownLinks.of(HistoryIndex.of(*made_up(count, forgotten=0))), live=False)
        for count in (60, 120)
    )
    assert min(example.pairs.commits.min() for example in long) >= 179
    assert long[0].labels.sum() == short[0].labels.sum() > 5
    assert sum(len(example.labels) for example in long) < 1.1 * sum(len(example.labels) for example in short)
