import json
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eltor.commits.features.events import EventCounts
from eltor.commits.groups import RowGroups
from eltor.commits.index.history import HistoryIndex
from eltor.commits.known_links import KnownLinks
from eltor.commits.query import CommitQuery
from eltor.commits.ranking.ranker import shipped, shipped_name
from eltor.commits.training.examples import all_examples, examples
from eltor.commits.training.fitting import train
from eltor.core.installation.shipped import SHIPPED
from tests.commits.project import made_up, moment


def live(issues, commits, position):
    known = KnownLinks.of(HistoryIndex.of(issues, commits))
    return shipped(True).rank(CommitQuery(known, np.array([position]), live=True))


def test_a_live_ranking_is_the_same_without_the_future():
    issues, commits = made_up(forgotten=0)
    now = moment(commits[40].committed)
    then = [replace(i, resolved=i.resolved if i.resolved < now else None) for i in issues if i.created <= now]
    whole, past = live(issues, commits, 40), live(then, commits[:41], 40)
    assert whole.issues.tolist() == past.issues.tolist()
    assert whole.logits == pytest.approx(past.logits, abs=1e-3)
    assert whole.issues[whole.logits.argmax()] == 20


def test_a_commits_own_key_changes_nothing():
    named, forgotten = (live(*made_up(forgotten=count), 58) for count in (0, 1))
    assert named.logits == pytest.approx(forgotten.logits, abs=1e-4)


@pytest.mark.parametrize("is_live", [False, True])
def test_training_from_nothing_finds_links_in_another_project(is_live):
    truth = KnownLinks.of(HistoryIndex.of(*made_up(60, forgotten=0)))
    labelled = all_examples(truth, is_live)
    ranker = train([labelled], networks=1)
    other = KnownLinks.of(HistoryIndex.of(*made_up(forgotten=30, seed=1)))
    issues, commits, logits = ranker.rank(CommitQuery(other, np.arange(60), is_live))
    first = RowGroups(issues).ranks(logits) == 0
    assert commits[first].tolist() == list(range(0, 60, 2))
    assert train([labelled], networks=1) == ranker


@pytest.mark.parametrize("is_live", [False, True])
def test_shipped_rankers_hold_only_feature_names_and_numbers(is_live):
    truth = KnownLinks.of(HistoryIndex.of(*made_up()))
    names = next(examples(truth, 0, 50, is_live)).pairs.table.names
    for network in json.loads((SHIPPED / shipped_name(is_live)).read_text())["networks"]:
        assert tuple(network.pop("names")) == names
        assert all(re.fullmatch(r"[-\d. e+]+", numbers) for numbers in network.values())


small = st.integers(0, 5)


@given(st.lists(st.tuples(small, small)), small, small)
def test_event_counts_are_of_strictly_earlier_events_of_the_group(events, group, now):
    counts = EventCounts(*np.array(events, int).reshape(-1, 2).T)
    earlier = [event for event in events if event[0] == group and event[1] < now]
    asked = np.array([group]), np.array([now])
    assert counts.before(*asked) == [len(earlier)]
    (last,) = counts.last(*asked)
    assert events[last] == max(earlier) if earlier else last == -1


@given(st.lists(st.tuples(small, small), min_size=1))
def test_the_best_other_of_a_group(rows):
    groups, values = np.array(rows).T
    others = [[v for j, (g, v) in enumerate(rows) if g == rows[i][0] and j != i] for i in range(len(rows))]
    assert RowGroups(groups).best_other(values, -1).tolist() == [max(some, default=-1) for some in others]
