"""What the report says, read back from the workbook."""

import hashlib

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eltor.report.content.wording import marked, unseen_change
from tests.links.bench import DOOR, LOCKED, OPEN, PANTOGRAPH
from tests.report.conftest import WHOLE


def sheets(bench, *options):
    """Each as its rows, by the titles of their columns."""
    bench.run("report", "-o", "../report.xlsx", *options)
    found = {}
    for sheet in openpyxl.load_workbook(bench.root.parent / "report.xlsx"):
        assert {cell.data_type for row in sheet for cell in row} <= {"s", "n"}
        titles, *rows = sheet.values
        found[sheet.title] = [dict(zip(titles, row, strict=True)) for row in rows]
    found["Report"] = {row["Item"]: row["Value"] for row in found["Report"]}
    return found


def pick(rows, *titles):
    return [tuple(row[title] for title in titles) for row in rows]


def test_every_link_is_there_in_both_directions_with_its_flags(troubled):
    book = sheets(troubled)
    links = {
        ("DR-1", DOOR, "suspect", None),
        ("DR-2", OPEN, "accepted", "accepted in bulk"),
        ("HV-1", PANTOGRAPH, "accepted", "confirmed in bulk"),
        ("X-1", LOCKED, "broken", "requirement gone"),
        ("X-2", OPEN, "accepted", None),
        ("LP-9", DOOR, "accepted", "repaired"),
    }
    down = [row for row in book["From the top down"] if row["Element"]]
    assert set(pick(down, "Requirement", "Element", "Status", "Flags")) == links
    assert set(pick(book["From the bottom up"], "Requirement", "Element", "Status", "Flags")) == links
    rows = {row["Requirement"]: row for row in down}
    assert "Moved from LP-1 by tester" in rows["LP-9"]["Decisions"]
    assert rows["X-1"]["Wording"] == "The horn shall sound."
    counted = ("in all", "suspect", "whose requirement is gone", "accepted in bulk", "confirmed in bulk")
    assert [book["Report"][f"Links {label}"] for label in counted] == ["6", "1", "1", "1", "1"]
    assert pick(book["Justifications"], "Name", "Reason") == [("X-3", "Only paint")]
    assert pick(book["Dismissed findings"], "Text", "Reason") == [("All shall be well.", "A mere wish")]
    assert pick(book["Rejected links"], "Requirement", "Element") == [("DR-1", PANTOGRAPH)]
    assert pick(book["Approval"], "Role", "Name") == [("Author", "Zoë Lind"), ("Assessor", None)]
    assert (book["Report"]["Title"], book["Report"]["Document number"]) == ("Doors & power", "TR-0042")


def test_no_change_hides_behind_a_summary(troubled):
    assert " more" in troubled.run("check", expect=1).stdout
    book = sheets(troubled, "--since", "v1")
    assert pick(book["Changed since acceptance"], "As accepted", "Now") == [
        (
            "The door shall open when the on-board unit releases it.",
            "A door shall not open if the on-board TCMS frees it.",
        )
    ]
    assert [row["Finding"] for row in book["Open findings"]] == ["suspect", "broken"]
    assert " more)" not in str(book)


@given(st.text("ab, \n", max_size=20), st.text("ab, \n", max_size=20))
def test_marking_keeps_both_texts_and_leaves_only_common_words_unmarked(before, after):
    sides = marked(before, after)
    assert ["".join(text for text, _ in side) for side in sides] == [before, after]
    old, new = ("".join("".join(text.split()) for text, differs in side if not differs) for side in sides)
    assert old == new


def test_a_change_that_cannot_be_seen_is_explained():
    assert unseen_change("English", "Еnglish") == "U+0045 is now U+0415"
    assert "figure" in unseen_change("Plan", "Plan")
    assert unseen_change("400 A", "450 A") == ""


def test_it_names_the_commit_and_each_input_with_its_state(troubled):
    troubled.commit()
    commit = troubled.git("rev-parse", "HEAD").strip()
    troubled.write("spec.md", (troubled.root / "spec.md").read_bytes().replace(b"\n", b"\r\n"))
    assert [sheets(troubled)["Report"][name] for name in ("Commit", "Uncommitted changes")] == [
        commit,
        "None",
    ]
    troubled.edit("train.ecore", "true", "false")
    (troubled.root / "lamps.md").rename(troubled.root / "new.md")
    book = sheets(troubled)
    states = {
        file: state for file, state in pick(book["Input files"], "File", "State") if state != "committed"
    }
    assert states == {"train.ecore": "changed", "lamps.md": "deleted", "new.md": "not in the commit"}
    files = sorted(path for path in troubled.root.iterdir() if path.is_file())
    listing = "".join(f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in files)
    assert book["Report"]["SHA-256 of the inputs"] == hashlib.sha256(listing.encode()).hexdigest()


def test_a_revision_is_reported_as_its_checkout_would_be(troubled):
    past = sheets(troubled, "--revision", "v1")
    troubled.git("stash")
    checkout = sheets(troubled)
    assert past["Report"].pop("Reported") == "Revision v1, as git stores it"
    for book in (past, checkout):
        book["Report"] |= {"Reported": "", "Made": ""}
    assert past == checkout
    assert past["Report"]["eltor check"] == "Passes"


@pytest.mark.parametrize("options", [(), ("--revision", "HEAD")])
def test_since_a_baseline(troubled, options):
    troubled.run("links", "remove", "X-1", LOCKED, "--why", "No horn")
    troubled.run("links", "accept", "X-2", LOCKED)
    troubled.edit("trace-links.jsonl", "Design review", "Audit")
    troubled.commit()
    book = sheets(troubled, "--since", "v1", *options)
    assert pick(book["Links since the baseline"], "Change", "Requirement") == [
        ("added", "X-2"),
        ("removed", "X-1"),
        ("re-reviewed", "HV-1"),
        ("repaired", "LP-9"),
    ]
    assert ("HV-1", "The pantograph shall rise within 10 s.") in pick(
        book["Changed since the baseline"], "Requirement", "At the baseline"
    )
    assert book["Report"]["eltor check"] == "Fails: 1 altered, 1 suspect"
    assert [row["code"] for row in troubled.rows("check", "--since", "v1", expect=1)] == [
        "suspect",
        "altered",
    ]


def test_along_the_chain(chain):
    book = sheets(chain)
    assert pick(book["Coverage by level"], "Level", "Needs", "Traced", "Untraced", "All the way down") == [
        ("system", "software", 2, 1, 1),
        ("software", "code", 1, 2, 1),
        ("software", "tests", 1, 2, 1),
    ]
    sections = pick(book["Coverage by section"], "Section", "Traced", "Untraced", "All the way down")
    assert (sections[0], sections[-1]) == (("spec.md", 2, 1, 1), ("software.csv", 1, 2, 1))
    assert pick(book["Test results"], "Result", "Message", "Requirements above") == [
        ("failed", "It stood still", "DR-1\nSW-1")
    ]
    assert [row["Artifact"] for row in book["No requirement above"]] == ["SW-3", "door.py#spare"]
    states = {row["Requirement"]: row for row in book["From the top down"]}
    assert (states["DR-1"]["Tests"], states["DR-2"]["Remarks"]) == ("test failed", "incomplete further down")
    assert "junit.xml" in [row["File"] for row in book["Input files"]]


def test_impact_follows_the_chain_up_and_down(chain):
    def impact():
        return [tuple(row.values())[:4] for row in chain.rows("impact", "HEAD")]

    chain.commit()
    chain.edit("door.py", "return 1", "return 2")
    assert impact() == [
        ("element", "changed", "SW-1", "door.py#drive"),
        ("element", "indirect", "DR-1", "SW-1"),
    ]
    chain.commit()
    chain.edit("spec.md", "shall open", "may open")
    assert impact() == [
        ("requirement", "changed", "DR-1", "SW-1"),
        ("requirement", "indirect", "SW-1", "door.py#drive"),
        ("requirement", "indirect", "SW-1", "test_door.py#test_drive"),
    ]


def test_a_requirement_is_there_with_all_that_is_watched_and_nothing_twice(bench):
    bench.write("lamps.md", WHOLE)
    rows = {row["Requirement"]: row for row in sheets(bench)["From the top down"]}
    assert rows["LP-1"]["Further text"] == "Figures: Beam (beam.png)\nFootnotes: Except in the depot."
    assert pick([rows["LP-1"], rows["LP-2"]], "Attributes") == [("ASIL: B",), (None,)]
    assert rows["LP-2"]["Wording"] == "Note: It is white."


def test_text_stays_text_and_none_is_cut(bench):
    long = "=1+1 _x0041_ " + "word " * 9000 + "end"
    bench.open().needs_no_link(["HV-1"], why=long)
    [row] = sheets(bench)["Justifications"]
    parts = [text for title, text in row.items() if title.startswith("Reason")]
    assert max(map(len, parts)) < 32_767
    assert "".join(parts).replace("_x005F_", "_") == long


@pytest.mark.parametrize("file", ["trace.docx", "trace", "trace.csv"])
def test_any_other_suffix_is_refused(bench, file):
    assert ".pdf" in bench.run("report", "-o", file, expect=2).stderr
    assert not (bench.root / file).exists()


def test_a_report_in_the_workspace_is_not_taken_for_a_specification(troubled):
    before = troubled.rows("check", expect=1)
    for suffix in ("html", "pdf", "xlsx"):
        troubled.run("report", "-o", f"requirements-trace.{suffix}")
    assert troubled.rows("check", expect=1) == before
    path = troubled.root / "requirements-trace.xlsx"
    openpyxl.load_workbook(path).save(path)
    assert troubled.rows("check", expect=1) == before
