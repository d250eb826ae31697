import json
from dataclasses import replace

import numpy as np
import pytest

from benchmarks import corpus, outcomes
from benchmarks.probe import STORED, probe
from eltor.core.project import Evidence
from eltor.learning import network
from eltor.recovery.ranking.case import Case
from eltor.recovery.ranking.ranker import Ranker, shipped_ranker
from eltor.recovery.team import accuracies
from eltor.recovery.training.fitting import fit_ranker
from eltor.recovery.training.reviews import simulate
from tests.recovery.projects import part, project, recoverer

NOUNS = [
    start + end
    for start in ("kal", "mor", "tiz", "bru", "fen", "gos", "dwa", "plo")
    for end in ("vak", "nim", "sut", "rog", "lyx", "wep", "qod", "jib", "hum", "cez")
]


def habitual(count):
    """Each requirement names a sensor and a rule alike, and this team links only the rule."""
    parts = [part(noun, kind=kind) for noun in NOUNS[:count] for kind in ("Sensor", "Rule")]
    links = {row: frozenset({2 * row + 2}) for row in range(count)}
    return project([f"The {noun} shall be supervised." for noun in NOUNS[:count]], parts), links


@pytest.mark.parametrize("decided", [1, 3, 20])
def test_the_first_links_teach_which_kind_a_team_links(decided):
    case, links = habitual(40)
    taught = recoverer(replace(case, evidence=Evidence({row: links[row] for row in range(decided)})))
    for row in (25, 32, 39):
        assert {taught.suggest(row).candidates[0].element} == links[row]
    assert decided < 20 or taught.suggest(30).best.elements == links[30]


def test_marks_teach_which_requirements_need_no_link():
    names = NOUNS[:40]
    texts = [
        f"The {noun} shall be supervised."
        if row % 2
        else f"For background reading on the {noun}, see the annex."
        for row, noun in enumerate(names)
    ]
    case = project(texts, [part(noun, kind="Rule") for noun in names])
    links = {row: frozenset({row + 1}) for row in range(1, 30, 2)}
    assert recoverer(replace(case, evidence=Evidence(links))).suggest(36).best
    taught = recoverer(replace(case, evidence=Evidence(links, needs_no_link=frozenset(range(0, 30, 2)))))
    assert not taught.suggest(36).best
    assert taught.suggest(37).best.elements == {38}


def test_links_that_follow_no_pattern_are_not_reported_as_learnt():
    """If a requirement could see its own links through any feature, this figure would be near 1."""
    case, _ = habitual(80)
    chosen = np.random.default_rng(0).permutation(160)[:80] + 1
    evidence = Evidence({row: frozenset({int(e)}) for row, e in enumerate(chosen)})
    assert accuracies(recoverer(replace(case, evidence=evidence)))[1].f_measure < 0.15


def test_no_feature_depends_on_the_links_that_are_hidden():
    case, links = habitual(12)

    def features(accepted, rejected):
        own = recoverer(replace(case, evidence=Evidence(accepted, rejected=rejected)))
        return Case.of(own.comparison(3, np.arange(12) != 4)).table.values

    without = features({row: linked for row, linked in links.items() if row not in (3, 4)}, {})
    assert np.array_equal(features(links, {3: frozenset({1}), 4: frozenset({3})}), without)


def training_project(number):
    nouns = NOUNS[10 * number : 10 * number + 10]
    case = project([*(f"The {noun} shall start." for noun in nouns), "Manuals are printed."], nouns[::-1])
    links = {row: frozenset({10 - row}) for row in range(10)} | {10: frozenset()}
    return corpus.indexed(case, links, None, f"set/{number}", str(number // 2))


def test_a_general_ranker_serves_a_workspace_that_it_has_not_seen(monkeypatch):
    monkeypatch.setattr(network, "_EPOCHS", 10)
    reviews = [review for number in range(7) for review in simulate(training_project(number))]
    ranker = Ranker.from_json(fit_ranker(reviews).to_json())
    assert ranker.network
    found = outcomes.at_once(training_project(7), ranker)
    assert [set(one.chosen["search"]) for one in found] == [one.links for one in found]


def test_folds_spread_the_groups():
    assert sorted(corpus.folds_of([training_project(number) for number in range(8)]).values()) == [0, 1, 2, 3]


def test_the_rankers_were_trained_on_the_features_of_today():
    stored = json.loads(STORED.read_text())
    assert probe() == pytest.approx(stored, abs=2e-3), "run: python -m benchmarks.train_rankers"
    assert set(shipped_ranker(False).spreads) <= set(stored)


@pytest.mark.parametrize("with_encoder", [False, True])
def test_a_shipped_ranker_holds_only_numbers_and_the_names_of_features(with_encoder):
    ranker = shipped_ranker(with_encoder)
    names = {*ranker.spreads, *ranker.scorer.weights, *ranker.network.inputs}
    assert all("meaning" in name for name in names - set(json.loads(STORED.read_text())))


@pytest.mark.parametrize(
    ("workspace", "cold", "in_review"), [("systems/isolette", 0.12, 0.44), ("systems/telescope", 0.65, 0.78)]
)
def test_accuracy_holds(shared, encoder, workspace, cold, in_review):
    """A guard and no measurement: the shipped ranker was trained on these."""
    known = corpus.load(shared / "corpus" / "models" / workspace, encoder)
    assert outcomes.figures([outcomes.at_once(known, None)])["f_by_workspace"] > cold
    assert outcomes.figures([outcomes.in_review(known, None)])["f_by_workspace"] > in_review
