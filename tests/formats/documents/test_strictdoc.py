import pytest

SOURCE = """[DOCUMENT]
TITLE: Train
OPTIONS:
  ENABLE_MID: True

[[SECTION]]
UID: SEC-1
TITLE: Doors

[TEXT]
STATEMENT: Doors are red.

[[REQUIREMENT]]
UID: R-1
TITLE: Locking
STATEMENT: >>>
The ``door`` shall
lock, see [LINK: R-2].

[REQUIREMENT]
<<<
RATIONALE: Safety.

[LOW_LEVEL]
UID: R-2
DESCRIPTION: It shall stay so.

[[/REQUIREMENT]]

[[/SECTION]]

[SECTION]
TITLE: Brakes

[FREETEXT]
Brakes are blue.
[/FREETEXT]

[REQUIREMENT]
TITLE: Holding
STATEMENT: The brake shall hold.
RELATIONS:
- TYPE: Parent
  VALUE: R-2

[/SECTION]
"""


def test_nodes(read):
    document = read("a.sdoc", SOURCE)
    assert [(r.id, r.text, r.headings, r.parent) for r in document.requirements] == [
        ("R-1", "The door shall lock, see [LINK: R-2].\n[REQUIREMENT]", ("Train", "Doors"), None),
        ("R-2", "It shall stay so.", ("Train", "Doors"), "R-1"),
        ("Holding", "The brake shall hold.", ("Train", "Brakes"), "R-2"),
    ]
    assert document.requirements[0].id_span == (13, 5, 13, 8)
    assert document.prose == "Doors are red.\nBrakes are blue."


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("<<<\n", "", 15),
        ("[LOW_LEVEL]", "[LOW_LE", 23),
        ("[/SECTION]\n", "", 31),
        ("[[/REQUIREMENT]]", "", 29),
    ],
)
def test_half_typed(read, old, new, line):
    source = new.join(SOURCE.rsplit(old, 1))
    assert [problem.span.line for problem in read("a.sdoc", source).problems] == [line]


def test_an_empty_node_leaves_the_rest_readable(statements):
    assert len(statements("a.sdoc", f"{SOURCE}\n[REQUIREMENT]\nSTATUS: Draft\n")) == 3
