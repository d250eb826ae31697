import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eltor.study.tlr.encoding import COMPARISONS, Encoding, FragmentVectoriser
from eltor.study.tlr.ontology import Ontology
from tests.study.conftest import project_of

UP, DOWN = (("status", "up"),), (("status", "down"),)
PROJECT = project_of(
    ["The panto feeds a circuit breaker.", "Nothing fits."],
    [
        ("Pantograph", "front", -1, UP),
        ("Pantograph", "rear", -1, DOWN),
        ("Contactor", "MainCircuitBreaker"),
        ("Contactor", "SpareCircuitBreakers"),
        ("Converter", "left", 2),
    ],
    references=[(0, 2), (1, 3), (3, 1)],
)
ONTOLOGY = Ontology(
    {"Pantograph": ["panto"], "circuit breaker": [], "Converter": []},
    [("Pantograph", "circuit breaker"), ("Converter", "circuit breaker")],
    [("Pantograph", "status", "up")],
)
ENCODING = Encoding(PROJECT, ONTOLOGY)
NAMES = [*ENCODING.fragment_names, *ENCODING.requirement_names, *COMPARISONS]


def vector(members, requirement=0):
    masks = np.isin(range(5), members)[None]
    return dict(
        zip(
            NAMES,
            FragmentVectoriser(ENCODING, NAMES).of_fragments(ENCODING.query(requirement), masks)[0],
            strict=True,
        )
    )


def test_the_papers_vector_counts_only_what_the_fragment_holds():
    counted = {name: value for name, value in vector([0, 1, 2]).items() if name not in COMPARISONS}
    assert counted == {
        "concept Pantograph": 2,
        "concept circuit breaker": 1,
        "concept Converter": 0,
        "attribute Pantograph.status=up": 1,
        "relation Pantograph/circuit breaker": 1,
        "relation Converter/circuit breaker": 0,
        "requirement Pantograph": 1,
        "requirement circuit breaker": 1,
        "requirement Converter": 0,
    }


def test_containment_is_a_relation_and_opposite_references_are_one():
    everything = vector(range(5))
    assert everything["relation Pantograph/circuit breaker"] == 2
    assert everything["relation Converter/circuit breaker"] == 1


def test_comparisons_tell_a_fitting_fragment_from_a_stranger():
    fitting, padded = vector([2]), vector([2, 4])
    assert fitting["covered"] == padded["covered"] == pytest.approx(1)
    assert fitting["affinity"] == pytest.approx(2 * padded["affinity"])
    assert padded["surplus"] > fitting["surplus"]
    assert vector([4])["shared"] == vector([2], requirement=1)["shared"] == vector([])["size"] == 0


@given(st.lists(st.lists(st.booleans(), min_size=5, max_size=5), min_size=1, max_size=6))
def test_a_population_is_encoded_as_each_fragment_alone(masks):
    together = FragmentVectoriser(ENCODING, NAMES).of_fragments(ENCODING.query(0), np.array(masks))
    assert together == pytest.approx(
        np.array([list(vector(np.flatnonzero(mask)).values()) for mask in masks])
    )


def test_an_element_is_encoded_as_the_fragment_of_it_alone():
    vectors, query = FragmentVectoriser(ENCODING, [*NAMES, "concept Unknown"]), ENCODING.query(0)
    assert vectors.of_elements(query) == pytest.approx(vectors.of_fragments(query, np.eye(5, dtype=bool)))


def test_the_derived_ontology():
    elements = [("Door", "", -1, state) for state in (UP, UP, DOWN, DOWN)] + [
        ("Lock", "", 0, (("code", "7"),))
    ]
    assert Encoding(project_of([], elements, glossary={"gate": ("hatch",)})).ontology == Ontology(
        {"Door": (), "Lock": (), "gate": ("hatch",)},
        [("Door", "Lock")],
        [("Door", "status", "down"), ("Door", "status", "up")],
    )


@given(st.text(), st.text())
def test_any_ontology_survives_its_file(name, other):
    ontology = Ontology({name: [other]}, [(name, name)], [(name, other, other)])
    assert Ontology.from_toml(ontology.to_toml()) == ontology
