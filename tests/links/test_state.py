"""What becomes of a link when documents and models change."""

import textwrap
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eltor.core.end import Side
from eltor.core.record import Origin
from eltor.core.source import EltorError
from tests.links.bench import DOCUMENT, DOOR, ECORE, LOCKED, OPEN, PANTOGRAPH, Bench, instance

SENTENCE = "The door shall open when the on-board unit releases it."


def test_changed_wording_is_suspect_and_says_what_changed(bench):
    bench.open().accept([("DR-2", LOCKED)])
    bench.edit("spec.md", "5 km/h", "3 km/h")
    link = bench.link()
    assert (link.status, link.changed) == ("suspect", (Side.UPPER,))
    assert link.detail == 'the requirement changed ("5" is now "3")'


@pytest.mark.parametrize(
    ("uri", "old", "new", "detail"),
    [
        (LOCKED, '"true"', '"false"', 'defaultValueLiteral: "true" is now "false"'),
        (DOOR, '"true"', '"false"', 'contents: "true" is now "false"'),
        (DOOR, '<eOperations name="open"/>', "", 'open" removed'),
        (
            LOCKED,
            'EAttribute" name="locked"',
            'EReference" name="locked"',
            '"EAttribute" is now "EReference"',
        ),
        (DOOR, 'EAttribute" name="locked"', 'EReference" name="locked"', "EReference"),
    ],
)
def test_changed_content_is_suspect(bench, uri, old, new, detail):
    bench.open().accept([("DR-2", uri)])
    bench.edit("train.ecore", old, new)
    link = bench.link()
    assert (link.status, link.changed) == ("suspect", (Side.LOWER,))
    assert detail in link.detail


def test_retargeted_reference_is_suspect(bench):
    states = '<states name="A"/>', '<states name="B"/>'
    bench.write("m.xmi", instance(*states, '<transitions name="go" to="//@states.0"/>', "<transitions/>"))
    bench.open().accept([("DR-1", "m.xmi#//@transitions.0")])
    bench.write(
        "m.xmi", instance(*states[::-1], '<transitions name="go" to="//@states.1"/>', "<transitions/>")
    )
    assert bench.link().status == "accepted"
    bench.edit("m.xmi", "//@states.1", "//@states.0")
    assert bench.link().status == "suspect"


def test_wrapping_line_ends_order_and_neighbours_do_not_count(bench):
    bench.open().accept([("DR-1", DOOR)])
    wrapped = textwrap.fill(SENTENCE, 32)
    assert "on-\n" in wrapped
    bench.write("spec.md", "\ufeff" + DOCUMENT.replace(SENTENCE, wrapped).replace("\n", "\r\n"))
    lines = ECORE.replace('"raised"', '"lowered"').replace('name="train"', 'name="unit"').split("\n")
    lines[5:8] = lines[5:8][::-1]
    bench.write("train.ecore", "\r\n".join(lines))
    assert bench.link().status == "accepted"


def test_diagram_layout_does_not_count(bench):
    bench.write(
        "p.bpmn",
        '<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" id="all"'
        ' xmlns:di="http://www.omg.org/spec/BPMN/20100524/DI" xmlns:dc="http://www.omg.org/spec/DD/20100524/DC">'
        '<process id="p"><task id="t" name="Open"/></process><di:BPMNDiagram><di:BPMNPlane bpmnElement="p">'
        '<di:BPMNShape bpmnElement="t"><dc:Bounds x="10"/></di:BPMNShape></di:BPMNPlane></di:BPMNDiagram>'
        "</definitions>",
    )
    bench.open().accept([("DR-1", "p.bpmn#t"), ("DR-1", "p.bpmn#all")])
    bench.edit("p.bpmn", 'x="10"', 'x="99"')
    assert set(bench.links().values()) == {"accepted"}
    bench.edit("p.bpmn", "<task ", "<userTask ")
    assert set(bench.links().values()) == {"suspect"}


def test_a_metamodel_may_come_and_go(bench):
    bench.write("m.xmi", instance('<parts xmi:id="p" name="Valve"><pins name="in"/></parts>'))
    bench.open().accept([("DR-1", "m.xmi#p")])
    holds = (
        '<eStructuralFeatures xsi:type="ecore:EReference" upperBound="-1" containment="true" eType="#//Part"'
    )
    classes = "".join(
        f'<eClassifiers xsi:type="ecore:EClass" name="{name}">{holds} name="{role}"/></eClassifiers>'
        for name, role in (("Machine", "parts"), ("Part", "pins"))
    )
    bench.write("m.ecore", ECORE.replace("org/train", "org/m").replace("</ecore:", f"{classes}</ecore:"))
    snapshot = bench.open().snapshot
    assert snapshot.graph.elements[snapshot.find_element("m.xmi#p")].kind == "Part"
    assert bench.link().status == "accepted"


def test_only_a_confirmation_clears_a_suspect_link(bench):
    bench.open().accept([("DR-2", LOCKED)], Origin.BULK)
    bench.edit("spec.md", "5 km/h", "3 km/h")
    bench.run("check", expect=1)
    bench.open().accept([("DR-2", LOCKED)], why="again")
    bench.run("links", "import", bench.write("links.csv", f"requirement,element\nDR-2,{LOCKED}\n"))
    assert bench.link().status == "suspect"
    bench.open().confirm([bench.link()])
    assert bench.link().status == "accepted"


def test_a_mark_of_needing_no_link_becomes_suspect_and_yields_to_a_link(bench):
    bench.open().needs_no_link(["DR-2"])
    assert bench.links() == {("DR-2", ""): "needs-no-link"}
    bench.edit("spec.md", "5 km/h", "3 km/h")
    assert bench.links() == {("DR-2", ""): "suspect"}
    bench.open().accept([("DR-2", DOOR), ("DR-2", LOCKED)])
    assert bench.links() == {("DR-2", DOOR): "accepted", ("DR-2", LOCKED): "accepted"}
    with pytest.raises(EltorError, match="has links"):
        bench.open().needs_no_link(["DR-2"])


def test_unique_ids_are_followed_to_other_files(bench):
    valve = '<parts xmi:id="v" name="Valve"/>'
    bench.write("m.xmi", instance(valve))
    bench.open().accept([("HV-1", "m.xmi#v")])
    doors, power = DOCUMENT.split("## Power")
    bench.write("spec.md", doors)
    bench.write("docs/power.md", power)
    bench.write("m.xmi", instance())
    bench.write("parts/air.xmi", instance(valve))
    assert bench.links() == {("HV-1", "parts/air.xmi#v"): "accepted"}
    bench.run("links", "remove", "HV-1", "parts/air.xmi#v")
    assert bench.links() == {}


def test_the_same_short_id_in_another_model_is_not_followed(bench):
    bench.write("a.xmi", instance('<parts xmi:id="e1" name="Valve"/>'))
    bench.write("b.xmi", instance('<parts xmi:id="e1" name="Horn"/>'))
    bench.open().accept([("HV-1", "a.xmi#e1")])
    bench.write("a.xmi", instance())
    assert bench.links() == {("HV-1", "a.xmi#e1"): "broken"}


def test_an_id_that_becomes_shared_stays_with_its_document(bench):
    bench.open().accept([("DR-1", DOOR)])
    bench.write("bus.md", DOCUMENT.replace("door", "hatch"))
    assert bench.links() == {("spec.md#DR-1", DOOR): "accepted"}
    with pytest.raises(EltorError, match=r"bus\.md#DR-1 or spec\.md#DR-1"):
        bench.open().accept([("DR-1", DOOR)])
    bench.open().accept([("bus.md#DR-1", DOOR)])
    assert len(bench.links()) == 2
    (bench.root / "bus.md").unlink()
    assert bench.links() == {("DR-1", DOOR): "accepted", ("bus.md#DR-1", DOOR): "broken"}


def test_a_repeated_id_is_reported_twice_and_not_linked_by_guess(bench):
    bench.open().accept([("DR-1", DOOR)])
    bench.edit("spec.md", "HV-1", "DR-1")
    snapshot = bench.open().snapshot
    assert [(p.code, p.span.line + 1) for p in snapshot.problems] == [
        ("duplicate-id", 5),
        ("duplicate-id", 15),
    ]
    assert bench.link().status == "unchecked"
    assert not snapshot.project.evidence.accepted
    with pytest.raises(EltorError, match="lines 5, 15"):
        bench.open().accept([("DR-1", OPEN)])


@pytest.mark.parametrize(
    ("file", "content"),
    [("train.ecore", ECORE[:400]), ("spec.md", f"<<<<<<< HEAD\n{DOCUMENT}"), ("eltor.toml", "?")],
)
def test_links_of_an_unreadable_file_are_kept_and_not_called_broken(bench, file, content):
    bench.open().accept([("DR-1", DOOR)])
    bench.write(file, content)
    assert [(p.code, p.file) for p in bench.open().snapshot.problems] == [("unreadable", file)]
    assert bench.link().status in ("unchecked", "accepted")


def test_evidence_keeps_bulk_apart_and_leaves_broken_links_out(bench):
    workspace = bench.open()
    workspace.accept([("DR-1", OPEN), ("DR-1", PANTOGRAPH)], Origin.SUGGESTION)
    workspace.accept([("DR-2", LOCKED)], Origin.BULK)
    workspace.reject([("DR-2", OPEN)])
    workspace.needs_no_link(["HV-1"])
    bench.edit("train.ecore", "Pantograph", "Collector")
    snapshot = workspace.refresh()
    opening, locked = snapshot.find_element(OPEN), snapshot.find_element(LOCKED)
    evidence = snapshot.project.evidence
    assert (evidence.accepted, evidence.unreviewed) == ({0: {opening}}, {1: {locked}})
    assert (evidence.rejected, evidence.needs_no_link) == ({1: {opening}}, {2})
    workspace.confirm(snapshot.links_named("DR-2", [LOCKED]))
    assert workspace.snapshot.project.evidence.accepted == {0: {opening}, 1: {locked}}


def regions(*contents):
    return instance(*(f"<regions {content}/>" for content in contents))


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (['name="A"', 'name="B"'], ['name="N"', 'name="A"', 'name="B"'], (2, "accepted")),
        (['name="A"', 'name="B"'], ['name="N"', 'name="A"', 'name="B" x="1"'], (2, "suspect")),
        (['name="A"', 'name="B"', 'name="C"'], ['name="A"', 'name="C"'], (1, "broken")),
        (['x="1"', 'x="2"'], ['x="0"', 'x="1"', 'x="2"'], (2, "accepted")),
        (['x="1"', 'x="2"'], ['x="1"', 'x="9"'], (1, "suspect")),
        (['x="1"', 'x="2"', 'x="3"'], ['x="1"', 'x="3"'], (1, "broken")),
        (['x="1"', 'x="2"'], ['x="0"', 'x="1"', 'x="9"'], (1, "broken")),
        (["", ""], ['x="0"', "", ""], (2, "accepted")),
        (["", ""], ["", "", ""], (1, "broken")),
        (['x="1"', 'x="2"'], ['x="2"', 'x="1"'], (0, "suspect")),
        (['x="1"', 'x="2"', 'x="3"'], ['x="2"', 'x="3"'], (0, "accepted")),
        (['x="1"', 'x="2"'], ['x="2"', 'x="3"'], (0, "suspect")),
        (['x="1"', 'x="2"', 'x="3"'], ['x="2"', 'x="4"'], (0, "suspect")),
    ],
)
def test_an_element_named_by_position(bench, before, after, expected):
    bench.write("m.xmi", regions(*before))
    bench.open().accept([("DR-1", "m.xmi#//@regions.1")])
    bench.write("m.xmi", regions(*after))
    assert bench.links() == {("DR-1", f"m.xmi#//@regions.{expected[0]}"): expected[1]}


def test_twins_in_unnamed_containers_are_told_apart_by_those(bench):
    first, second, new = (f'<regions><states name="Idle"/><states name="{n}"/></regions>' for n in "ABN")
    bench.write("m.xmi", instance(first, second))
    bench.open().accept([("DR-1", "m.xmi#//@regions.1/@states.0")])
    bench.write("m.xmi", instance(new, first, second))
    assert bench.links() == {("DR-1", "m.xmi#//@regions.2/@states.0"): "accepted"}
    bench.write("m.xmi", instance(second, first))
    assert bench.links() == {("DR-1", "m.xmi#//@regions.0/@states.0"): "accepted"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["A5", "A5"], ["A5"]),
        (["A5", "B5"], ["A5", "C5"]),
        (["A5", "B5"], ["C5", "D5"]),
        (["A7", "B5"], ["A5", "B7"]),
    ],
)
def test_a_link_does_not_pass_to_a_twin_in_another_container(bench, before, after):
    def cars(codes):
        return instance(*(f'<cars code="{code}"><brakes force="{force}"/></cars>' for code, force in codes))

    bench.write("m.xmi", cars(before))
    bench.open().accept([("DR-1", "m.xmi#//@cars.1/@brakes")])
    bench.write("m.xmi", cars(after))
    assert bench.link().status in ("suspect", "broken")


def test_an_overloaded_operation_is_followed_past_a_new_overload(bench):
    bench.open().accept([("DR-1", OPEN)])
    overload = '<eOperations name="open"><eParameters name="side"/></eOperations>'
    bench.edit("train.ecore", '<eOperations name="open"/>', f'{overload}<eOperations name="open"/>')
    assert bench.links() == {("DR-1", f"{OPEN}.1"): "accepted"}


def test_the_neighbour_that_took_a_position_gets_a_link_of_its_own(bench):
    bench.write("m.xmi", regions('name="A"', 'name="B"'))
    bench.open().accept([("DR-1", "m.xmi#//@regions.0")])
    bench.write("m.xmi", regions('name="N"', 'name="A"', 'name="B"'))
    bench.open().accept([("DR-1", "m.xmi#//@regions.0")])
    assert len(bench.links()) == 2
    bench.run("links", "remove", "DR-1", "m.xmi#//@regions.0")
    assert bench.links() == {("DR-1", "m.xmi#//@regions.1"): "accepted"}


@given(st.permutations(range(7)), st.integers(2, 7), st.sampled_from(["name", "size"]))
def test_no_shuffle_insertion_or_deletion_silently_moves_a_link(order, kept, feature):
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        bench.write("m.xmi", regions(*(f'{feature}="n{number}"' for number in range(4))))
        bench.open().accept([("DR-1", "m.xmi#//@regions.2")])
        bench.write("m.xmi", regions(*(f'{feature}="n{number}"' for number in order[:kept])))
        link = bench.link()
    if 2 in order[:kept]:
        assert link.lower_name == f"m.xmi#//@regions.{order.index(2)}"
        is_plain = feature == "name" or (sorted(order[:kept]) == [0, 1, 2, 3] and order[2] == 2)
        assert link.status in (("accepted",) if is_plain else ("accepted", "suspect"))
    else:
        assert link.status in ("broken", "suspect")
