import random
import re

import pytest

from tests.formats.sysml.samples import DESIGN, NEEDS, fingerprints, join

TEXT = NEEDS + DESIGN
TOKEN = re.compile(r"""/\*.*?\*/|'.*?'|".*?"|[\d.]+\d|\w+|:>>|::|->|<=|\S""", re.DOTALL)


def changed(before, after):
    old, new = fingerprints(before), fingerprints(after)
    return {id for id in old if old[id] != new.get(id)}


def test_any_one_word_or_sign_changed_is_noticed_by_all_that_hold_it():
    model = join(TEXT)
    pieces = list(re.finditer(r"\w+|[^\w\s}]", TEXT))
    for piece in random.Random(1).sample(pieces, 150):
        place = (TEXT.count("\n", 0, piece.start()), piece.start() - TEXT.rfind("\n", 0, piece.start()) - 1)
        holders = {
            one.id
            for one in (*model.graph.elements, *model.requirements)
            if one.span[:2] <= place < one.span[2:]
        }
        other = f"{piece[0]}7" if piece[0][-1].isalnum() else "%"
        assert holders <= changed(TEXT, TEXT[: piece.start()] + other + TEXT[piece.end() :]), place


@pytest.mark.parametrize("seed", range(10))
def test_layout_and_notes_change_nothing(seed):
    choose = random.Random(seed).choice
    gaps = [" ", "\n", "\r\n\r\n\t", " // a note\n", " //* a\n note */ "]
    text = "".join(token + choose(gaps) for token in TOKEN.findall(TEXT))
    assert not join(text).problems
    assert fingerprints(text) == fingerprints(TEXT)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (":>> limit", "redefines limit"),
        ("motor : Motor;", "'motor' defined by Motor {}"),
        ("stay\n             * below", "stay below"),
        ("part door : Door;\n        port battery : Power;", "port battery : Power; part door : Door;"),
    ],
)
def test_another_spelling_changes_nothing(old, new):
    assert old in TEXT
    assert not changed(TEXT, TEXT.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "ids"),
    [
        ("<= limit", "< limit", "Needs Needs::MassLimit R-1"),
        ("12.5", "125", "Design Motor Motor::torque Door::motor"),
        ("in speed;\n        in side;", "in side; in speed;", "Design Open"),
        (
            "speed > 0",
            "speed > 5",
            "Design Modes Modes::shut Modes::opened Modes::(transition_opened_to_shut)",
        ),
        ("accept Button", "accept Lever", "Design Modes Modes::shut Modes::opened Modes::(accept_opened)"),
        ("action unlock;", "action unlock; action warn;", "Design Open Open::unlock Open::slide"),
        ("satisfy doorMass", "connect train.battery to x; satisfy doorMass", "Design train train::battery"),
        ("satisfy doorMass", "comment about Power /* 24 V */ satisfy doorMass", "Design Power"),
        ("satisfy doorMass", "@Level about doorMass { asil = 4; } satisfy doorMass", "Design R-1"),
        ("satisfy doorMass", "satisfy doorMass by train; satisfy doorMass", "Design"),
    ],
)
def test_a_change_reaches_what_it_defines_and_nothing_else(old, new, ids):
    found = changed(TEXT, TEXT.replace(old, new))
    assert {id.removeprefix("Design::").replace(" ", "_") for id in found} == set(ids.split())


def test_an_import_that_gives_a_name_another_meaning_is_noticed():
    text = "package A { part def M; } package B { part def M; } package C { import A::*; part p { part m : M; } }"
    assert changed(text, text.replace("import A", "import B")) == {"C", "C::p", "C::p::m"}


@pytest.mark.parametrize(
    ("old", "new", "id", "new_id"),
    [
        ("Motor", "Drive", "Design::Motor", "Design::Drive"),
        ("Design", "Layout", "Design::Door", "Layout::Door"),
        ("R-2", "R-3", "R-2", "R-3"),
    ],
)
def test_a_rename_keeps_the_content(old, new, id, new_id):
    assert fingerprints(TEXT.replace(old, new))[new_id][2] == fingerprints(TEXT)[id][2]


def test_parts_show_the_text_as_written():
    assert {part.name: part.text for part in join(NEEDS).requirements[-1].parts} == {
        "declaration": "requirement <'R-2'> 'opens fast'",
        "documentation": "doc /* The door shall open within 3 s. */",
        "owner": 'attribute owner = "Ann";',
    }


def test_a_value_that_an_expression_names_is_watched():
    text = """package P { attribute base = 3; attribute limit = base * 2; part def Other;
        part def Door { attribute wait = limit; } constraint def Quick { in t; t < limit } }"""
    assert changed(text, text.replace("3", "4")) >= {"P::Door", "P::Door::wait", "P::Quick"}
    assert "P::Other" not in changed(text, text.replace("3", "4"))
