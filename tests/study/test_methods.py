import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eltor.core.source import EltorError
from eltor.learning.evolution import Breeding, evolve
from eltor.study.tlr import rankboost
from eltor.study.tlr.baselines.rules import parse_rules
from eltor.study.tlr.evaluation.tables import by_requirement
from eltor.study.tlr.evaluation.trials import trial
from eltor.study.tlr.fragment_search import FragmentSearch, Plan
from eltor.study.tlr.knowledge import AssessedFragment, knowledge_base, traces_of, training_set
from eltor.study.tlr.methods import CaseStudy, learn, parse_method, solver
from tests.study.conftest import plant, project_of

PROJECT, LINKS = plant(size=200, requirements=44, named=5)
SUBJECT = CaseStudy(PROJECT)
BASE = knowledge_base(SUBJECT.encoding, traces_of({row: LINKS[row] for row in range(40)}))
HELD_OUT = {row: LINKS[row] for row in range(40, 44)}


@pytest.fixture(scope="module")
def stumps():
    return learn(parse_method("paper"), BASE, 0)


def f_measure(written, learnt):
    outcome = trial(solver(parse_method(written), SUBJECT, learnt), PROJECT.graph, HELD_OUT, [0])
    return by_requirement(outcome)[:, 2].mean()


def test_evolution_beats_random_search_where_fragments_have_several_elements(stumps):
    assert f_measure("paper", stumps) > 0.8 > 0.6 > f_measure("ltor", stumps)


def test_grading_the_searchs_own_results_makes_a_better_ranker(stumps):
    from_proposals = rankboost.fit(training_set(BASE, compared=True))
    assert f_measure("paper", stumps) > f_measure("paper", from_proposals) + 0.05


@pytest.mark.parametrize("guided", [True, False])
def test_both_searches_make_24000_evaluations(stumps, guided):
    search, sizes = FragmentSearch(SUBJECT.encoding, stumps, Plan(), guided), []
    fitness = search.fitness(40)
    search.fitness = lambda _: lambda masks: sizes.append(len(masks)) or fitness(masks)
    curve = search.suggest(40).convergence
    assert (sum(sizes), len(curve)) == (24_000, 200)
    assert sorted(curve) == list(curve)
    assert 0 < curve[0] < curve[-1] <= 1


def test_the_three_ways_to_stop(stumps):
    def curve(options):
        return solver(parse_method(f"paper:{options}"), SUBJECT, stumps).suggest(40).convergence

    assert len(curve("generations=7")) == 7
    assert len(curve("seconds=1e-9")) == 1
    full = curve("generations=30")
    assert curve(f"fitness={full[-1]}") == full[: full.index(full[-1]) + 1]
    assert parse_method("paper:seconds=5").plan.generations == math.inf


def test_a_seed_repeats_a_search_and_alternatives_add_elements(stumps):
    search = solver(parse_method("paper:generations=3"), SUBJECT, stumps)
    found = search.suggest(40, seed=1)
    assert found == search.suggest(40, seed=1) != search.suggest(40, seed=2)
    assert found.alternatives
    assert all(other.elements - found.best.elements for other in found.alternatives)


def test_the_literal_vector_ranks_fragments_alike_for_every_requirement():
    method = parse_method("paper:encoding=literal")
    search = solver(method, SUBJECT, learn(method, BASE, 0))
    masks = search.random_fragments(50, np.random.default_rng(0))
    assert np.ptp(search.fitness(40)(masks)) > 0
    assert search.fitness(40)(masks).tolist() == search.fitness(41)(masks).tolist()


def test_assessed_fragments_enter_the_training_set():
    traces = [
        AssessedFragment(0, frozenset({1}), 0.25),
        AssessedFragment(0, LINKS[0], 0.75),
        AssessedFragment(1, LINKS[1], 0),
    ]
    [known] = knowledge_base(SUBJECT.encoding, traces)
    assessments = training_set([known], compared=True).assessments
    assert assessments[-2:].tolist() == [0.75, 0.25]
    assert assessments.max() == 0.75


@given(st.lists(st.booleans(), min_size=2, max_size=20), st.integers(0, 99))
def test_a_mutation_changes_one_element_unless_it_cannot(bits, seed):
    founders = np.array([bits] * 8)
    generations = evolve(
        founders, lambda m: np.zeros(len(m)), Breeding(8, 0, 1, 1), np.random.default_rng(seed)
    )
    children = [next(generations), next(generations)][1].masks
    assert set((children != founders).sum(axis=1)) <= ({1} if len(set(bits)) == 2 else {0, 1})


@pytest.mark.parametrize("name", ["fnn", "rnn"])
def test_a_network_learns(name, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setattr("eltor.study.tlr.baselines.networks._STEPS", 60)
    assert f_measure(name, learn(parse_method(name), BASE, 0)) > 0.8


def suggested(name, text, elements, rules=None, **more):
    pytest.importorskip("textblob") if name == "linguistic" else None
    subject = CaseStudy(project_of([text], elements, **more), rules=rules and parse_rules(rules))
    best = solver(parse_method(name), subject, None).suggest(0).best
    return {member.element: member for member in best.members} if best else {}


def test_lsi_keeps_the_cosines_from_the_threshold_up():
    elements = [("Part", "DoorLock"), ("Part", "brake"), ("Part", "horn"), ("Part", "pump")]
    assert suggested("ir", "The doors are locked.", elements)[0].confidence == 1
    assert [m.confidence for m in suggested("ir", "brake and horn", elements).values()] == [0.707] * 2
    assert suggested("ir", "brake, horn and pump", elements) == {}
    assert suggested("ir", "Unknown words", elements) == suggested("ir", "No names", [("Part", "")]) == {}


CLASSES = [
    ("Class", "Button"),
    ("Attribute", "Pushed", 0),
    ("Class", "Door"),
    ("Operation", "SetOpen", 2),
    ("Class", "Window"),
    ("Operation", "SetOpen", 4),
]


def test_the_papers_example_of_both_rules():
    found = suggested("linguistic", "When the button is pushed, the system shall open the door.", CLASSES)
    assert found.keys() == {0, 1, 2, 3}
    assert found[1].reasons == ('overlaps "button is pushed"',)
    assert found[3].reasons == ('requires execution of "open the door"',)


def test_rules_take_kinds_synonyms_and_a_limit():
    rule = '[[rule]]\npattern = "modal name:verb"\nrelation = "overlaps"\n'
    assert suggested("linguistic", "It shall open.", CLASSES, rule).keys() == {3, 5}
    assert suggested("linguistic", "It shall open.", CLASSES, rule + "most = 1") == {}
    assert suggested("linguistic", "It shall open.", CLASSES, rule + "whole = true") == {}
    assert suggested("linguistic", "It shall open.", CLASSES, rule + 'kinds = ["Class"]') == {}
    assert suggested(
        "linguistic", "It shall unlatch.", CLASSES, rule, glossary={"open": ["unlatch"]}
    ).keys() == {3, 5}


def test_the_rules_read_only_english():
    with pytest.raises(EltorError, match="only English"):
        suggested("linguistic", "Die Tür", CLASSES, language="german")


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("lsi", 'no method "lsi"; the methods are eltor, threshold, paper'),
        ("ir:size=3", 'no option "size"; it has none'),
        ("eltor:", "no option"),
        ("paper:seconds=nan", "seconds must be a number above 0"),
        ("paper:generations", "generations must be a number above 0"),
        ("paper:encoding=x", '"extended" or "literal"'),
    ],
)
def test_a_mistaken_method_is_explained(written, message):
    with pytest.raises(EltorError, match=message):
        parse_method(written)


def test_a_missing_library_names_its_extra(monkeypatch):
    monkeypatch.setattr("eltor.core.installation.extras.find_spec", lambda name: None)
    with pytest.raises(EltorError, match=r'"rnn" needs torch.*eltor\[neural\]'):
        parse_method("rnn")
