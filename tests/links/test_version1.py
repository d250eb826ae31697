"""Users keep link files for decades. Never write `version1/` anew to make these tests pass.

If a reader's change turns one of its links suspect, it would do the same to users' links.
"""

import csv
import shutil
from hashlib import sha256
from pathlib import Path

from eltor.core.record import Decision, Origin
from eltor.workspace import Workspace, coverage
from tests.links.bench import instance

FOLDER = Path(__file__).with_name("version1")
STORED_COLUMNS = ("requirement", "element", "status", "type", "who", "when", "why", "origin", "confirmed_by")


def test_a_version_1_workspace_opens_whole_and_takes_new_decisions(bench):
    shutil.copytree(FOLDER, bench.root, dirs_exist_ok=True)
    with (FOLDER / "expected.csv").open(encoding="utf-8", newline="") as file:
        expected = [[row[name] for name in STORED_COLUMNS] for row in csv.DictReader(file)]
    assert [[row[name] for name in STORED_COLUMNS] for row in bench.rows("links", "list")] == expected
    assert [standing.decided.upper.id for standing in bench.open().snapshot.commit_links] == ["TR-7"]
    bench.run("links", "repair")
    bench.run("links", "confirm", "TX-2")
    bench.run("check")


def test_the_file_holds_every_decision_and_origin():
    log = Workspace(FOLDER).snapshot.log
    assert {record.decision for record in log.records} == set(Decision) - {
        "upgrade",
        "approve",
        "dismiss",
        "watch",
    }
    assert {record.origin for record in log.records} == set(Origin)


def test_an_upgrade_starts_watching_the_rest_and_changes_no_verdict_and_no_author(bench):
    shutil.copytree(FOLDER, bench.root, dirs_exist_ok=True)
    before = bench.rows("links", "list")
    assert "run `eltor links upgrade`" in bench.run("check", expect=1).stderr
    bench.write(".gitattributes", "trace-links.jsonl merge=union\n")
    assert "Upgraded 13 links" in bench.run("links", "upgrade").stdout
    assert bench.rows("links", "list") == before
    assert "upgrade" not in bench.run("check", expect=1).stderr
    assert (bench.root / ".gitattributes").read_text() == "trace-links.jsonl merge=eltor\n"
    assert set((FOLDER / "trace-links.jsonl").read_bytes().splitlines()) < set(
        bench.log.read_bytes().splitlines()
    )
    bench.edit("spec.md", "10 s.", "10 s.\n\nASIL: B")
    assert bench.rows("links", "list", "HV-1")[0]["status"] == "suspect"


def test_a_link_of_version_1_sees_changes_as_it_did(bench):
    shutil.copytree(FOLDER, bench.root, dirs_exist_ok=True)
    bench.edit("spec.md", "10 s", "12 s")
    bench.edit("machine.xmi", 'size="3"', 'size="4"')
    details = [bench.rows("links", "list", name)[0]["detail"] for name in ("HV-1", "LT_001")]
    assert details == [
        'the requirement changed ("10" is now "12")',
        'the element changed (size: "3" is now "4")',
    ]


def test_a_type_that_version_1_stored_keeps_counting(bench):
    shutil.copytree(FOLDER, bench.root, dirs_exist_ok=True)
    before = coverage(bench.open().snapshot)
    bench.edit("trace-links.jsonl", '"satisfies"', '"verifies"')
    bench.run("links", "upgrade")
    assert coverage(bench.open().snapshot) == before


def test_fingerprints_are_what_the_documentation_says(bench):
    def digest(*lines):
        return sha256("\n".join(lines).encode()).hexdigest()[:16]

    valve = '<parts xsi:type="m:Valve" xmi:id="v" name="V" size="3 mm" description="It vents." feeds="h">'
    bench.write("m.xmi", instance(f'{valve}<pins name="in"/></parts>', '<parts xmi:id="h" name="Horn"/>'))
    bench.edit("spec.md", "5 km/h.", "5 km/h.\n\nASIL: B")
    snapshot = bench.open().snapshot
    requirements, elements = snapshot.artifacts.requirements, snapshot.artifacts.index("elements")
    assert requirements.fingerprint(1, version=1) == digest(
        "Locking Every door shall stay locked above 5 km/h."
    )
    assert requirements.fingerprint(1) == digest(
        "ASIL\t\tB", "statement\t\tEvery door shall stay locked above 5 km/h."
    )
    assert elements.fingerprint(snapshot.find_element("m.xmi#v"), version=1) == digest(
        "Valve",
        "attribute size 3 mm",
        f"child pins {digest('')} in",
        "documentation It vents.",
        "reference feeds h",
    )
