import pytest

from eltor.report.content.report import Report
from eltor.report.page_data import page_data
from eltor.workspace import Workspace
from eltor.workspace.commits import elements as commits_elements
from eltor.workspace.commits.tracker import Tracker
from eltor.workspace.commits.trail import read_trail
from tests.commits.project import commit, empty_repository


def model(*parts):
    inner = "".join(f'<part name="{name}" width="{width}"/>' for name, width in parts)
    return f'<t:Train xmlns:xmi="http://www.omg.org/XMI" xmlns:t="urn:t" xmi:version="2.0">{inner}</t:Train>'


@pytest.fixture
def workspace(root):
    """In a subfolder of the repository, with elements that are named by position."""
    files = {
        "sub/eltor.toml": 'issues = ["issues.csv"]\nencoder = "none"',
        "sub/issues.csv": "Key,Summary\nTR-1,Door <b>narrow</b>\n",
        "sub/spec.md": "## DOOR-1 Width\n\nThe door shall be wide.\n",
        "sub/t.xmi": model(("Door", 1)),
    }
    commit(empty_repository(root), "Start", files)
    commit(root, "TR-1 Widen", {"sub/t.xmi": model(("Door", 2))})
    commit(root, "Add a horn for DOOR-10", {"sub/t.xmi": model(("Horn", 1), ("Door", 2))})
    commit(root, "Test DOOR-1.", {"test.c": ""})
    workspace = Workspace(root / "sub")
    workspace.accept([("DOOR-1", "t.xmi#//@part.1")])
    return workspace


def trail_of(workspace):
    trail = read_trail(workspace.snapshot, Tracker(workspace.root))
    steps = trail.of(workspace.snapshot, 0)
    return {(s.commit.subject, s.reason, *(issue.id for issue in s.issues)) for s in steps}, trail.gaps


def test_commits_that_name_a_requirement_or_change_its_element(workspace):
    expected = {
        ("Start", "changed Door"),
        ("TR-1 Widen", "changed Door", "TR-1"),
        ("Test DOOR-1.", "names it"),
    }
    assert trail_of(workspace) == trail_of(workspace) == (expected, [])


def test_versions_past_the_limit_are_owned_up_to(workspace, monkeypatch):
    monkeypatch.setattr(commits_elements, "MAX_BYTES", 300)
    steps, gaps = trail_of(workspace)
    assert ("Start", "changed Door") not in steps
    assert gaps == ["Only the newest versions of t.xmi were compared."]


def test_the_report_has_them(workspace):
    commits = page_data(Report(workspace.snapshot))["entries"][0]["commits"]
    assert {subject: issues for _, _, _, subject, _, issues in commits} == {
        "Start": [],
        "TR-1 Widen": [("TR-1", "Door <b>narrow</b>")],
        "Test DOOR-1.": [],
    }
