"""The forms that `suggest` writes, and the decisions that `links import` takes from them."""

import openpyxl

from tests.links.bench import DOOR, LOCKED, OPEN, PANTOGRAPH, instance
from tests.review.tram import LONG, MARKUP

HEADER = "requirement,element,confidence,name,text,decision\n"
OPENING = "Opening: The door shall open when the on-board unit releases it."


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


def test_suggest_prints_a_requirement_whole(tram):
    assert LONG in tram.run("suggest", "DOOR-2").stdout
    assert tram.rows("suggest", "DOOR-2")[0]["text"] == f"Warning: {LONG}"


def test_an_excel_form_comes_back_with_its_decisions(tram):
    tram.run("suggest", "--output", "form.xlsx")
    assert "is empty in every row" in tram.run("links", "import", "form.xlsx", "--reviewed", expect=2).output
    workbook = openpyxl.load_workbook(tram.root / "form.xlsx")
    header, *rows = workbook.active.rows
    cells = [dict(zip((cell.value for cell in header), row, strict=True)) for row in rows]
    assert f"Signal: The horn shall be heard 400 m away. {MARKUP}" in [row["text"].value for row in cells]

    def first(requirement, suggested):
        return next(
            r for r in cells if (r["requirement"].value, r["suggested"].value) == (requirement, suggested)
        )

    first("CAB-2", "yes")["decision"].value = "accept"
    first("CAB-2", "yes")["why"].value = "Agreed"
    first("DOOR-4", "no")["decision"].value = "no link"
    other = first("DOOR-2", "no")
    other["decision"].value = "accept"
    workbook.save(tram.root / "form.xlsx")
    assert "may hold decisions" in tram.run("suggest", "-o", "form.xlsx", expect=2).output

    tram.run("links", "import", "form.xlsx")
    assert tram.links() == {
        ("DOOR-2", other["element"].value): "accepted",
        ("DOOR-4", ""): "needs-no-link",
        ("CAB-2", "tram.xmi#horn"): "accepted",
    }
    tram.run("check")


def test_a_form_excuses_one_level_and_links_another(bench):
    bench.write("low.md", "## SW-1 Drive\n\nThe drive shall open the door.\n")
    levels = '[levels.system]\nfiles = ["spec.md"]\nneeds = ["design", "software"]\n'
    levels += '[levels.design]\nfiles = ["*.ecore"]\n[levels.software]\nfiles = ["low.md"]\n'
    bench.write("eltor.toml", f'encoder = "none"\n{levels}')
    assert {row["level"] for row in bench.rows("suggest", "DR-1", "--to", "software")} == {"software"}
    form = f"requirement,element,level,decision\nDR-1,SW-1,software,accept\nDR-1,{DOOR},design,no link\n"
    bench.run("links", "import", bench.write("../form.csv", form))
    assert {(link.lower_name, link.excused) for link in bench.open().snapshot.links} == {
        ("SW-1", ()),
        ("", ("design",)),
    }
