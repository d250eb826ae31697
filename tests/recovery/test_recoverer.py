from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eltor.core.artifact import REQUIREMENT, Artifact
from eltor.core.project import Evidence
from eltor.recovery.index.structure import Relation, Structure
from eltor.recovery.ranking.case import Case
from tests.recovery.projects import BYSTANDERS, best_names, part, project, recoverer

FILLER = ["The horn shall sound for 2 s.", "The wiper shall have two speeds."]


@pytest.mark.parametrize(
    ("text", "name", "options"),
    [
        ("The door controller shall log each fault.", "DoorController", {}),
        ("The redis pubsub shall pass each event on.", "RedisPubSub", {}),
        ("The MA shall be kept.", "MovementAuthority", {"prose": "A Movement Authority (MA) permits a run."}),
        ("The movement authority shall be kept.", "MA", {"prose": "MA: Movement Authority"}),
        (
            "The current collector shall rise.",
            "Pantograph",
            {"glossary": {"pantograph": ["current collector"]}},
        ),
        ("Die Türsteuerungen müssen jeden Fehler melden.", "Türsteuerung", {"language": "german"}),
    ],
)
def test_an_element_is_found_under_each_of_its_names(text, name, options):
    assert best_names(project([text, *FILLER], [*BYSTANDERS, name], **options)) == {name}


def test_a_pronoun_takes_over_the_subject_before_it():
    texts = ["The door controller shall supervise all entrances.", "It shall log each fault.", *FILLER]
    assert best_names(project(texts, [*BYSTANDERS, "DoorController"]), 1) == {"DoorController"}


def test_a_list_item_is_read_with_its_parent():
    parent = Artifact("spec.md", "R-1", REQUIREMENT, text="The traction converter shall shut down on:")
    item = Artifact("spec.md", "R-1.a", REQUIREMENT, text="overheating", parent="R-1")
    parts = [part(name, kind="Rule") for name in ("BrakeOverheating", "ConverterOverheating", *BYSTANDERS)]
    case = project([*FILLER, "The brake shall hold.", parent, item], parts)
    first = recoverer(case).suggest(4).fragments[0].members[0]
    assert case.graph.elements[first.element].name == "ConverterOverheating"


def test_a_name_within_a_longer_name_is_no_mention():
    texts = ["The brake resistor shall be cooled.", *FILLER]
    assert best_names(project(texts, [*BYSTANDERS, "Brake", "BrakeResistor"])) == {"BrakeResistor"}


def test_an_ordinary_word_with_the_stem_of_a_name_is_a_weaker_mention():
    texts = ["The Recommender shall start first.", "Recommendations shall be printed in blue.", *FILLER]
    case = project(texts, [*BYSTANDERS, "Recommender"])
    assert best_names(case) == {"Recommender"}
    named, derived = (Case.of(recoverer(case).comparison(row)).table["naming.reference"][6] for row in (0, 1))
    assert derived < named


def test_a_word_that_every_requirement_uses_still_counts():
    texts = [f"The door shall bear load case {number}." for number in range(100, 200)]
    case = project(texts, [part(name, kind="Function") for name in (*BYSTANDERS, "Door")])
    index = recoverer(case).index
    assert index.term_weights[index.targets.vocabulary.numbers["door"]] > 0.1


def test_a_comment_that_cites_the_id_is_enough():
    parts = [part(name, kind="Rule") for name in BYSTANDERS] + [part("X7", "Implements REQ-1.", "Rule")]
    best = recoverer(project(["Entrances shall stay shut while moving.", *FILLER], parts)).suggest(0).best
    assert [(m.element, m.reasons[0]) for m in best.members] == [(7, "its comment cites REQ-1")]


def test_a_component_is_found_by_what_its_comment_says():
    parts = [*BYSTANDERS, part("Unit7", "Measures the tyre pressure and warns of a leak.")]
    assert best_names(project(["The tyre pressure shall be measured.", *FILLER], parts)) == {"Unit7"}


def test_an_unrelated_requirement_gets_no_link():
    assert best_names(project(["Manuals shall be delivered on paper.", *FILLER], BYSTANDERS)) == set()


def test_one_shared_number_is_no_link():
    parts = [part(name, kind="Rule") for name in (*BYSTANDERS, "PF6")]
    assert (
        best_names(project(["The supplier shall hold a training course within 6 months.", *FILLER], parts))
        == set()
    )


def test_a_component_among_functions_does_not_crowd_them_out():
    parts = [*(part(name, kind="Function") for name in (*BYSTANDERS, "ShowMovingMap")), "Aircraft"]
    assert "ShowMovingMap" in best_names(project(["A moving map shall show the aircraft.", *FILLER], parts))


def test_reasons_quote_the_requirement_as_it_is_written():
    parts = [*BYSTANDERS, part("LineSupervisor", limit="27.5 kV")]
    (member,) = (
        recoverer(project(["The line supervisor shall trip at 27.5 kV.", *FILLER], parts))
        .suggest(0)
        .best.members
    )
    assert member.reasons[:2] == ("its name matches “line supervisor”", "its content has “27.5 kV”")


def test_a_shared_number_is_no_reason():
    parts = [part(name, kind="Rule") for name in (*BYSTANDERS, "Relay2")]
    found = recoverer(project(["There shall be 2 exits.", *FILLER], parts)).suggest(0, candidates=7)
    assert len(found.candidates) == 7
    assert not any("2" in reason for member in found.candidates for reason in member.reasons)


def test_a_transition_without_a_name_is_found_by_its_guard_and_ends():
    states = [part(name, kind="State") for name in ("Idle", "Running", "Braking", *BYSTANDERS)]
    guards = ("start button pressed", "overspeed detected")
    transitions = [part("", kind="Transition", guard=guard) for guard in guards]
    ends = [(10, "source", 1), (10, "target", 2), (11, "source", 2), (11, "target", 3)]
    case = project(
        ["When overspeed is detected while running, braking shall begin.", *FILLER],
        [*states, *transitions],
        ends,
    )
    assert recoverer(case).suggest(0).candidates[0].element == 11


def test_a_kind_is_not_guessed_from_the_end_of_its_name():
    parts = [part(name, kind="NetworkGateway") for name in BYSTANDERS]
    assert not recoverer(project(FILLER, parts)).index.targets.category.any()


@pytest.mark.parametrize("kind", ["EClass", "Rule"])
def test_one_more_element_moves_no_confidence_far(kind):
    before = project(FILLER, [part(name, kind="EClass") for name in BYSTANDERS])
    after = project(FILLER, [*(part(name, kind="EClass") for name in BYSTANDERS), part("Toilet", kind=kind)])
    assert all(abs(confidence(before, 0, e) - confidence(after, 0, e)) < 0.15 for e in range(1, 7))


def test_names_in_expressions_are_references():
    parts = [part("Apply", guard="Speed > 5 AND Unknown"), part("Speed"), part("Horn")]
    _, related, relation = Structure(project([], parts).graph).related(np.array([0]))
    assert (related.tolist(), relation.tolist()) == ([1], [Relation.USED])


def confidence(case, requirement, element):
    found = recoverer(case).suggest(requirement, candidates=100).candidates
    return next(member.confidence for member in found if member.element == element)


def test_one_decision_counts_for_a_similar_requirement_at_once():
    texts = [
        "Smoke in the saloon shall raise an alarm.",
        "Smoke in the toilet shall raise an alarm.",
        *FILLER,
    ]
    case = project(texts, [part(name, kind="Rule") for name in ("F12", "AlarmLog", *BYSTANDERS)])
    accepted = replace(case, evidence=Evidence(accepted={0: frozenset({1})}))
    rejected = replace(case, evidence=Evidence(rejected={0: frozenset({2})}))
    in_bulk = replace(case, evidence=Evidence(unreviewed={0: frozenset({1})}))
    assert confidence(accepted, 1, 1) > 1.5 * confidence(case, 1, 1)
    assert confidence(rejected, 1, 2) < confidence(case, 1, 2)
    assert confidence(in_bulk, 1, 1) == confidence(case, 1, 1)


def test_after_the_obvious_element_is_rejected_no_long_shot_takes_its_place():
    case = project(["The coupler shall open.", *FILLER], [part(name, kind="Rule") for name in BYSTANDERS])
    assert best_names(case) == {"Coupler"}
    assert best_names(replace(case, evidence=Evidence(rejected={0: frozenset({5})}))) == set()


WORDS = st.sampled_from(
    ["the", "door", "Door", "it", "This", "MA", "(MA)", "shall", "5", "é", "門", ",", ".", "\n", "İ"]
)
TEXTS = st.one_of(st.lists(WORDS, max_size=8).map(" ".join), st.text(max_size=12))
KINDS = st.sampled_from(["Component", "EClass", "EReference", "task", "Rule"])


@given(
    st.lists(TEXTS, min_size=1, max_size=4),
    st.lists(st.builds(part, TEXTS, TEXTS, KINDS), max_size=5),
    st.sets(st.integers(1, 5)),
    st.sets(st.integers(1, 5)),
)
def test_any_project_gives_well_formed_suggestions(texts, parts, accepted, rejected):
    accepted, rejected = (frozenset(e for e in chosen if e <= len(parts)) for chosen in (accepted, rejected))
    case = project(texts, parts, evidence=Evidence({0: accepted}, rejected={0: rejected - accepted}))
    forwards = [recoverer(case).suggest(row) for row in range(len(texts))]
    shared = recoverer(case)
    assert forwards[::-1] == [shared.suggest(row) for row in reversed(range(len(texts)))]
    assert not any(fragment.elements & (accepted | rejected) for fragment in forwards[0].fragments)
    assert not {member.element for member in forwards[0].candidates} & (accepted | rejected)
    for suggestion in forwards:
        confidences = [member.confidence for member in suggestion.candidates]
        assert confidences == sorted(confidences, reverse=True)
        assert len({fragment.elements for fragment in suggestion.fragments}) == len(suggestion.fragments)
        for member in (member for fragment in suggestion.fragments for member in fragment.members):
            assert 0 <= member.confidence <= 1
            assert member.reasons
