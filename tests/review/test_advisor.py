"""When a suggestion waits for learning."""

from threading import Event

import pytest

from eltor.core.progress import silent
from eltor.workspace import Advisor
from eltor.workspace.reviewing import advisor as module


class Learner:
    """Stands in for the suggester. A suggestion is the number of times that it has learnt."""

    def __init__(self, steps=1):
        self.steps, self.learnt, self.may_end = steps, 0, Event()

    def prepare(self, snapshot, progress, hops):
        progress("Learning", 0, self.steps)
        assert self.steps == 1 or self.may_end.wait(60)
        self.learnt += 1
        return True

    def suggest(self, snapshot, need, **options):
        return self.learnt


@pytest.fixture
def advised(tram, monkeypatch):
    for name in ("_PATIENCE_SECONDS", "_FIRST_PATIENCE_SECONDS"):
        monkeypatch.setattr(module, name, 60)
    workspace, advisor = tram.open(), Advisor(print)
    workspace.accept([("DOOR-1", "tram.xmi#controller")])
    return advisor, workspace.snapshot, workspace.snapshot.chain.unmet_needs()[0]


@pytest.mark.parametrize(("few_links", "learnt"), [(1, 2), (0, 1)])
def test_a_decision_is_learnt_from_first_only_while_links_are_few(advised, monkeypatch, few_links, learnt):
    monkeypatch.setattr(module, "_FEW_LINKS", few_links)
    advisor, snapshot, need = advised
    advisor._suggester = Learner()
    assert [advisor.learn_and_suggest(snapshot, need, silent) for _ in range(2)] == [1, learnt]


def test_long_learning_is_not_waited_for(advised):
    advisor, snapshot, need = advised
    learner = advisor._suggester = Learner(steps=800)
    assert advisor.learn_and_suggest(snapshot, need, silent) == 0
    learner.may_end.set()
