import pytest
from hypothesis import given
from hypothesis import strategies as st

from eltor.text.aliases import definitions
from eltor.text.grammar import grammar
from eltor.text.terms import WORD, analyser
from eltor.text.variants import Variants


@pytest.mark.parametrize(
    ("identifier", "words"),
    [
        ("parseXMLFiles2", ["parse", "XML", "Files", "2"]),
        ("max_line-voltage", ["max", "line", "voltage"]),
        ("RBCs", ["RBCs"]),
        ("TürÖffnen", ["Tür", "Öffnen"]),
    ],
)
def test_identifiers_are_split(identifier, words):
    assert WORD.findall(identifier) == words


@given(st.text(st.characters(categories=["Lu", "Ll", "Nd"], max_codepoint=0x4FF)))
def test_splitting_loses_no_letter(text):
    assert "".join(WORD.findall(text)) == text


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("english", "The doors shall be locked", "lockDoor"),
        ("german", "die Türen der Wagen", "WagenTür"),
        ("spanish", "las puertas de los trenes", "trenPuerta"),
    ],
)
def test_inflection_and_function_words_do_not_count(language, one, other):
    assert set(analyser(language).terms(one)) == set(analyser(language).terms(other))


def test_acronyms_are_not_stemmed_into_each_other():
    assert analyser().terms("SRS SR RBCs RBC") == ["srs", "sr", "rbc", "rbc"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("It holds a Movement Authority (MA).", [("MA", "Movement Authority")]),
        ("the EoA (End of Authority) is reached", [("EoA", "End of Authority")]),
        ("MCB: main circuit breaker of the roof", [("MCB", "main circuit breaker")]),
        ("The door is closed (OK).", []),
    ],
)
def test_definitions(text, found):
    assert list(definitions(text, analyser())) == found


@pytest.mark.parametrize(
    ("word", "written"),
    [("acknowledgement", "Ack"), ("message", "Msg"), ("pantograph", "Pantograhp"), ("brake", "Handbrake")],
)
def test_variants_of_a_word(word, written):
    assert list(Variants([written, "Door"], [], analyser()).of(word)) == [analyser().stem(written)]


def test_a_dummy_subject_refers_to_nothing():
    assert grammar().refers_back("After that, it shall close.") == 1
    assert grammar().refers_back("It shall be possible to close the door.") == 0


def test_notes_are_told_from_requirements_about_notes():
    assert grammar().cues("Note 2: doors are heavy.")["informative"]
    assert not grammar().cues("Notes shall be stored with each event.")["informative"]


def test_cues_follow_the_language():
    text = "Die Tür muss schließen, wenn der Zug fährt."
    assert grammar("german").cues(text)["obligation"]
    assert not grammar("english").cues(text)["obligation"]
    assert not grammar("german").cues("Doors shall close.")["obligation"]
    assert not grammar("finnish").refers_back("It shall close.")
