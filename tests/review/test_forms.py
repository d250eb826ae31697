"""The forms that `suggest` writes, and the decisions that `links import` takes from them."""

from tests.links.bench import DOOR, LOCKED, OPEN, PANTOGRAPH, instance

HEADER = "requirement,element,confidence,name,text,decision\n"
OPENING = '"Opening\nThe door shall open when the on-board unit releases it."'


def test_only_rows_with_a_decision_decide_and_they_count_as_reviewed(bench):
    rows = [
        f"DR-1,{OPEN},0.9,open,{OPENING},Yes",
        f"DR-1,{DOOR},0.8,Door,{OPENING},reject",
        f"DR-2,{LOCKED},0.7,locked,,",
        f"HV-1,{PANTOGRAPH},0.6,Pantograph,, No Link",
    ]
    bench.run("links", "import", bench.write("form.csv", HEADER + "\n".join(rows)))
    assert bench.links() == {
        ("DR-1", OPEN): "accepted",
        ("DR-1", DOOR): "rejected",
        ("HV-1", ""): "needs-no-link",
    }
    assert all(link.reviewed for link in bench.open().snapshot.links)


def test_a_word_that_is_no_decision_stops_the_import(bench):
    form = bench.write("form.csv", f"{HEADER}DR-1,{OPEN},0.9,,,accept\nDR-2,{LOCKED},1,,,maybe\nHV-1,,,,,yes")
    said = bench.run("links", "import", form, expect=2).output
    assert 'form.csv:3: "maybe" is no decision' in said and "form.csv:4: there is no element" in said
    assert bench.links() == {}


def test_a_decision_on_an_earlier_wording_or_element_arrives_suspect(bench):
    bench.write("m.xmi", instance('<parts name="Brake"/>', '<parts name="Horn"/>'))
    rows = f"DR-1,{OPEN},0.9,open,{OPENING},accept\nDR-2,m.xmi#//@parts.0,0.9,Horn,,accept"
    bench.edit("spec.md", "shall open", "shall not open")
    bench.run("links", "import", bench.write("../form.csv", HEADER + rows))
    first, second = bench.open().snapshot.links
    assert (first.status, second.status) == ("suspect", "suspect")
    assert "The door shall open when" in first.detail and '"Horn"' in second.detail


def test_an_old_form_overrules_no_later_decision(bench):
    form = bench.write(
        "../form.csv", f"{HEADER}DR-1,{OPEN},0.9,open,{OPENING},reject\nHV-1,{PANTOGRAPH},1,,x,accept"
    )
    bench.open().accept([("DR-1", OPEN)])
    bench.open().needs_no_link(["HV-1"])
    assert bench.run("links", "import", form).output.count("passed over") == 2
    assert bench.links() == {("DR-1", OPEN): "accepted", ("HV-1", ""): "needs-no-link"}
