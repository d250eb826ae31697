import csv
import os
import re
import shutil
import subprocess
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eltor.core.installation.shipped import SHIPPED
from eltor.core.record import Origin
from eltor.core.strings.cells import guarded, unguarded
from tests.links.bench import DOOR, ECORE, LOCKED, OPEN, PANTOGRAPH, instance

EMF = [Path(f"/usr/share/java/eclipse-emf-{name}.jar") for name in ("common", "ecore", "ecore-xmi")]


@pytest.fixture
def linked(bench):
    bench.edit("spec.md", "Opening\n\nThe door", "\n\n=1+1 `<script>` & the Tür")
    workspace = bench.open()
    workspace.accept([("DR-1", DOOR)], why="=2+2 \x01", type="refines")
    workspace.accept([("DR-1", OPEN)], Origin.BULK)
    workspace.accept([("DR-2", LOCKED)])
    workspace.reject([("DR-2", PANTOGRAPH)])
    workspace.needs_no_link(["HV-1"])
    bench.edit("spec.md", "5 km/h", "3 km/h")
    return bench


@pytest.mark.parametrize("file", ["links.csv", "links.xlsx"])
def test_an_export_imports_as_the_same_links(linked, file):
    def facts():
        return [
            (k.upper_name, k.lower_name, k.status, k.type, k.reviewed) for k in linked.open().snapshot.links
        ]

    before, stored = facts(), linked.log.read_bytes()
    linked.run("links", "export", file)
    linked.run("links", "import", file)
    assert linked.log.read_bytes() == stored
    linked.log.unlink()
    linked.run("links", "import", file)
    assert facts() == before
    assert linked.open().snapshot.links[0].standing.decided.why.startswith("=2+2")


def test_text_stays_text_in_spreadsheets(linked):
    linked.run("links", "export", "links.csv")
    linked.run("links", "export", "links.xlsx")
    with (linked.root / "links.csv").open(encoding="utf-8-sig", newline="") as file:
        row = next(csv.DictReader(file))
    assert (row["why"][:5], row["wording"][:5]) == ("'=2+2", "'=1+1")
    cells = [
        cell
        for row in openpyxl.load_workbook(linked.root / "links.xlsx").active
        for cell in row
        if cell.value
    ]
    assert {cell.data_type for cell in cells} == {"s"}
    assert any(cell.value.startswith("=1+1 <script>") for cell in cells)


@given(st.text("'=+-@ \t\ra"))
def test_the_guard_of_a_cell_comes_off_again(text):
    assert unguarded(guarded(text)) == text
    assert not guarded(text).lstrip().startswith(tuple("=+-@"))


def test_an_import_with_bad_rows_names_them_and_changes_nothing(bench):
    rows = [
        f"DR-1;{DOOR};",
        f"DR-9;{DOOR};",
        "DR-2;train.ecore#//Gone;",
        f"DR-1;{DOOR};rejected",
        "DR-1;;",
        f"HV-1;{DOOR};maybe",
    ]
    bench.write("links.csv", "\r\n".join(["Links of the review", "Requirement;Element;Status", *rows]))
    lines = bench.run("links", "import", "links.csv", expect=2).stderr.splitlines()
    assert [line.split(":")[1] for line in lines[1:]] == ["4", "5", "6", "7", "8"]
    assert not bench.log.exists()


def test_an_empty_element_needs_no_link_and_suggestions_are_bulk(bench):
    bench.run(
        "links", "import", bench.write("a.csv", f"requirement,element\nHV-1,\nDR-1,{DOOR}\nDR-1,{DOOR}\n")
    )
    suggestions = bench.write("b.csv", f"requirement,element,confidence\nDR-2,{LOCKED},0.9\n")
    bench.run("links", "import", suggestions)
    assert [(row["status"], row["origin"]) for row in bench.rows("links", "list")] == [
        ("accepted", "import"),
        ("accepted", "bulk"),
        ("needs-no-link", "import"),
    ]
    bench.run("links", "import", suggestions, "--reviewed")
    assert all(link.reviewed for link in bench.open().snapshot.links)


def test_a_type_or_reason_edited_in_an_export_comes_back(linked):
    linked.run("links", "export", "links.csv")
    linked.edit("links.csv", "refines", "satisfies")
    linked.edit("links.csv", "'=2+2", "Reviewed")
    linked.run("links", "import", "links.csv")
    [row] = [row for row in linked.rows("links", "list") if row["element"] == DOOR]
    assert (row["type"], row["why"].split()[0]) == ("satisfies", "Reviewed")


def test_a_row_that_was_exported_after_an_amendment_can_be_edited(linked):
    linked.log.write_text(re.sub(r'"when":"\d{4}', '"when":"2020', linked.log.read_text("utf-8")), "utf-8")
    linked.run("links", "accept", "DR-1", DOOR, "--why", "Second thoughts")
    linked.run("links", "export", "links.csv")
    linked.edit("links.csv", "Second", "Third")
    linked.run("links", "import", "links.csv")
    assert linked.rows("links", "list")[0]["why"] == "Third thoughts"


@pytest.mark.parametrize("with_times", [True, False])
@pytest.mark.parametrize(
    "later",
    [
        ["reject", "DR-1", DOOR],
        ["remove", "DR-1", DOOR],
        ["repair", "DR-2", LOCKED, "--to", OPEN],
        ["accept", "DR-2", PANTOGRAPH],
        ["accept", "HV-1", PANTOGRAPH],
        ["accept", "DR-1", DOOR, "--why", "A better reason"],
    ],
)
def test_an_old_export_overrules_no_later_decision(linked, later, with_times):
    linked.run("links", "export", "old.csv")
    if not with_times:
        linked.edit("old.csv", ",when,", ",other,")
    linked.run("links", *later)
    stored = linked.log.read_bytes()
    assert "--overrule" in linked.run("links", "import", "old.csv").stderr
    assert linked.log.read_bytes() == stored


def test_a_rejection_yields_only_to_an_edit_of_its_own_row_or_to_overrule(linked):
    table = linked.write("new.csv", f"requirement,element\nDR-2,{PANTOGRAPH}\n")
    assert "reject" in linked.run("links", "import", table).stderr
    assert linked.links()["DR-2", PANTOGRAPH] == "rejected"
    linked.run("links", "import", table, "--overrule")
    assert linked.links()["DR-2", PANTOGRAPH] == "accepted"
    linked.run("links", "undo")
    linked.run("links", "export", "links.csv")
    linked.edit("links.csv", ",rejected,", ",accepted,")
    linked.run("links", "import", "links.csv")
    assert linked.links()["DR-2", PANTOGRAPH] == "accepted"


def test_a_link_that_was_exported_before_a_rewording_arrives_suspect(linked):
    linked.run("links", "export", "links.csv")
    linked.log.unlink()
    linked.edit("spec.md", "shall open", "shall not open")
    linked.run("links", "import", "links.csv")
    assert linked.links()["DR-1", DOOR] == "suspect"


@pytest.mark.parametrize("suffix", ["csv", "json", "xlsx", "xmi", "reqif", "reqifz", "html", "pdf"])
def test_only_what_eltor_wrote_is_replaced_without_force(linked, suffix):
    file = f"../out.{suffix}"
    command = ["report", "-o", file] if suffix in ("html", "pdf") else ["links", "export", file]
    linked.run(*command)
    linked.run(*command)
    if suffix == "xlsx":
        workbook = openpyxl.load_workbook(linked.root / file)
        workbook.properties.lastModifiedBy = "A reviewer"
        workbook.save(linked.root / file)
    else:
        linked.write(file, "requirement,element,status\nDR-1,a,accepted\n")
    before = (linked.root / file).read_bytes()
    assert "--force" in linked.run(*command, expect=2).stderr
    assert (linked.root / file).read_bytes() == before
    linked.run(*command, "--force")


def test_the_history_of_an_unknown_requirement_is_an_error(linked):
    assert len(linked.rows("links", "history", "DR-1")) == 2
    assert "DR-11" in linked.run("links", "history", "DR-11", expect=2).stderr


@pytest.mark.parametrize("file", ["train.ecore", "spec.md", "trace-links.jsonl", "issues.csv"])
def test_an_export_never_replaces_a_file_of_the_workspace(linked, file):
    linked.write("issues.csv", "Key,Summary\nTR-1,The door jams\n")
    linked.write("eltor.toml", 'issues = ["issues.csv"]')
    before = (linked.root / file).read_bytes()
    linked.run("links", "export", file, "--format", "xmi", "--force", expect=2)
    assert (linked.root / file).read_bytes() == before


@pytest.mark.skipif(
    not (shutil.which("javac") and all(jar.exists() for jar in EMF)),
    reason="needs a JDK and Debian's libeclipse-emf-ecore-xmi-java",
)
def test_emf_validates_the_xmi_and_resolves_its_references(linked):
    machine = (
        '<eClassifiers xsi:type="ecore:EClass" name="Machine">'
        '<eStructuralFeatures xsi:type="ecore:EAttribute" name="name"'
        ' eType="ecore:EDataType http://www.eclipse.org/emf/2002/Ecore#//EString"/>'
        '<eStructuralFeatures xsi:type="ecore:EReference" name="parts" upperBound="-1"'
        ' eType="#//Machine" containment="true"/></eClassifiers>'
    )
    metamodel = linked.write(
        "m.ecore", ECORE.replace("org/train", "org/m").replace("</ecore:", f"{machine}</ecore:")
    )
    file = "my models/tür 100%.xmi"
    parts = ['<parts xmi:id="v" name="Valve"/>', '<parts name="Horn"/>', '<parts xmi:id="g" name="Gone"/>']
    linked.write(file, instance(*parts))
    linked.run("links", "accept", "HV-1", f"{file}#v", f"{file}#//@parts.1", f"{file}#g")
    linked.write(file, instance(*parts[:2]))
    linked.run("links", "export", "out/links.xmi")
    java = ["java", "-cp", os.pathsep.join(map(str, EMF)), Path(__file__).with_name("Resolve.java")]
    files = [SHIPPED / "trace.ecore", metamodel, linked.root / "out/links.xmi"]
    done = subprocess.run(
        [*java, *files], capture_output=True, text=True, env=os.environ | {"LC_ALL": "C.UTF-8"}
    )
    assert done.stdout.splitlines() == [
        "severity 0",
        *("DR-1 accepted Door", "DR-1 accepted open", "DR-2 suspect locked"),
        *("HV-1 accepted Valve", "HV-1 accepted Horn", "HV-1 broken none"),
    ], done.stderr
