import numpy as np
import pytest

from eltor.commits.index.history import HistoryIndex
from eltor.commits.keys import DAY
from eltor.commits.known_links import KnownLinks
from eltor.study.linkformer.inputs import read, with_metadata
from eltor.study.linkformer.sampling import by_reporter, split
from eltor.study.metrics import best_threshold, reciprocal_ranks
from tests.commits.project import eltor, made_up, repository, rows

TRUTH = KnownLinks.of(HistoryIndex.of(*made_up(100, forgotten=0)))


@pytest.mark.parametrize("author_rule", [True, False])
def test_negatives_follow_the_papers_rules(author_rule):
    pairs = split(TRUTH, author_rule, 0, temporal=True).training
    negatives = pairs[~pairs.labels]
    assert (len(pairs), len(negatives)) == (160, 80)
    assert TRUTH.holds(pairs.issues, pairs.commits).tolist() == pairs.labels.tolist()
    gaps = TRUTH.index.commit["authored"][negatives.commits] - TRUTH.issue["created"][negatives.issues]
    assert np.abs(gaps).max() <= 8 * DAY
    assert by_reporter(TRUTH, negatives.issues, negatives.commits).any() != author_rule


@pytest.mark.parametrize("temporal", [True, False])
def test_no_link_of_the_test_is_known_in_training(temporal):
    parts = split(TRUTH, True, 0, temporal)
    assert [len(part) for part in (parts.training, parts.validation, parts.test)] == [160, 20, 20]
    assert not any(
        parts.known.holds(part.issues, part.commits).any() for part in (parts.validation, parts.test)
    )
    assert not temporal or parts.test.labels.mean() == parts.validation.labels.mean() == 0.5
    assert (parts.training.commits.max() <= parts.test.commits.min()) == temporal


def test_the_transformer_reads_metadata_and_no_key():
    ((issue, commit),) = read(with_metadata, TRUTH.index, *TRUTH.links[:1].T)
    assert "bug done 2020-09-13" in issue and "cold weather" in issue and " in " not in issue
    assert (
        TRUTH.index.commits_at(np.array([0]))[0].author[0] in commit
        and "Ensure" in commit
        and "TR-" not in commit
    )


def test_metrics():
    assert best_threshold(np.array([1.0, 2, 4, 5]), np.array([0, 0, 1, 1], bool)) == (3, 1)
    groups, scores, labels = (
        np.array([0, 0, 1, 1, 2]),
        np.array([2.0, 1, 3, 3, 1]),
        np.array([1, 0, 1, 0, 0], bool),
    )
    assert reciprocal_ranks(groups, scores, labels, np.arange(4)).tolist() == [1, 0.5, 0, 0]


def test_evaluate_compares_splits_with_and_without_the_author_rule(root):
    repository(root, *made_up(60))
    result = eltor(root, "commits", "evaluate", "--method", "hybrid-linker", "--method", "same-author")
    assert len(result.stdout.splitlines()) == 9
    assert result.stderr.count("a random split changes F1 by") == 4


def test_the_default_transfers(root, tmp_path):
    repository(root, *made_up(60))
    repository(tmp_path / "other", *made_up(60, seed=1))
    settings = "--setting", "cross-project", "--setting", "intermediate"
    found = rows(
        root,
        "commits",
        "evaluate",
        *settings,
        "--author-rule",
        "--with",
        tmp_path / "other",
        "--method",
        "eltor",
    )
    assert [row["setting"] for row in found] == ["cross-project", "intermediate"]
    assert all(float(row["f1"]) > 0.8 and float(row["p_at_1"]) == 1 for row in found)
