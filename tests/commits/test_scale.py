"""The short cuts for long histories change no result."""

from dataclasses import replace

import numpy as np
import pytest

from eltor.cache import cache_folder
from eltor.commits.archive import Archive
from eltor.commits.candidates import candidates, rough_scores
from eltor.commits.features import pair_table
from eltor.commits.knowledge import Knowledge
from eltor.commits.question import Question
from eltor.commits.texts import Texts, cached_bags
from tests.commits.project import made_up


@pytest.fixture
def question():
    known = Knowledge.of(Archive(*made_up(120, forgotten=100)))
    return Question(known, np.flatnonzero(~known.settled))


def test_passing_over_old_issues_loses_no_candidate(question, monkeypatch):
    for name, value in {
        "_CELLS_PER_STEP": 1,
        "_FEWEST_COMMITS_PER_STEP": 4,
        "_FEWEST_NEAR_ISSUES": 6,
    }.items():
        monkeypatch.setattr(f"eltor.commits.candidates.{name}", value)
    likeness, commits = question.likeness, question.commits
    cosines = (likeness.issue_vectors @ likeness.commit_vectors[commits].T).toarray()
    scores = rough_scores(question, np.arange(120)[:, None], commits[None, :], cosines)
    least = np.minimum(np.sort(scores, axis=1)[:, [-30]], np.sort(scores, axis=0)[[-6]])
    issues, places = np.nonzero((scores >= least) & np.isfinite(scores))
    assert set(zip(*candidates(question), strict=True)) == set(zip(issues, commits[places], strict=True))


def test_a_table_made_in_steps_is_the_same(question, monkeypatch):
    pairs = candidates(question)
    whole = pair_table(question, *pairs)
    monkeypatch.setattr("eltor.commits.features._PAIRS_PER_STEP", 1000)
    assert len(whole) > 2000
    np.testing.assert_allclose(pair_table(question, *pairs).values, whole.values, atol=1e-6)


def kept_archive(issues, commits):
    return Archive(issues, commits, keep=cached_bags)


def assert_as_fresh(archive):
    fresh = Archive(archive.issues, archive.commits)
    for side, expected in ((archive.issue, fresh.issue), (archive.commit, fresh.commit)):
        assert all((side[name] != column).sum() == 0 for name, column in expected.items())


def test_only_the_block_of_an_edited_issue_is_read_again(monkeypatch):
    monkeypatch.setattr("eltor.commits.texts._MEAN_BLOCK", 4)
    (issues, commits), read = made_up(), []
    kept_archive(issues, commits)
    issues[7] = replace(issues[7], title="The mirror fogs")
    with monkeypatch.context() as spying:
        for name in ("of_issue", "of_commit"):
            text = getattr(Texts, name)
            spying.setattr(Texts, name, lambda self, item, text=text: read.append(item) or text(self, item))
        archive = kept_archive(issues, commits)
    assert issues[7] in read
    assert set(read) < set(issues)
    assert_as_fresh(archive)


def test_damaged_bags_are_made_again():
    kept_archive(*made_up())
    file = cache_folder() / "commit-bags.sqlite"
    data = file.read_bytes()
    file.write_bytes(data[:-3000] + b"\1" * 200 + data[-2800:])
    assert_as_fresh(kept_archive(*made_up()))
