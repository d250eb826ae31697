import pytest

from tests.links.bench import DOOR, LOCKED, OPEN


@pytest.fixture
def act(bench, monkeypatch):
    """Runs a command as someone. Ann has linked DR-1 to the door, and one approval is demanded."""

    def act(who, *arguments, expect=0):
        monkeypatch.setenv("ELTOR_USER", who)
        return bench.run(*arguments, expect=expect)

    bench.write("eltor.toml", "approvals = 1")
    act("Ann", "links", "accept", "DR-1", DOOR)
    return act


def codes(bench):
    return [row["code"] for row in bench.rows("check", expect=1)]


def test_check_demands_another_persons_approval(bench, act):
    assert codes(bench) == ["unapproved"]
    for spelling in ("Ann", " aNN"):
        assert "your own" in act(spelling, "links", "approve", "DR-1", expect=2).stderr
    assert "Bob" in act("Bob", "links", "approve", "DR-1", DOOR).stdout
    bench.run("check")
    assert "Nothing had to change" in act("Bob", "links", "approve", "DR-1").stderr
    bench.write("eltor.toml", "approvals = 2")
    assert codes(bench) == ["unapproved"]
    act("Cy", "links", "approve", "DR-1")
    bench.run("check")
    assert [row["approved_by"] for row in bench.rows("links", "list")] == ["Bob; Cy"]


@pytest.mark.parametrize(
    "edit", [("spec.md", "shall open", "shall not open"), ("train.ecore", "true", "false")]
)
def test_an_approval_lapses_when_either_end_changes(bench, act, edit):
    act("Bob", "links", "approve", "DR-1")
    bench.edit(*edit)
    assert "suspect" in act("Bob", "links", "approve", "DR-1", expect=2).stderr
    act("Ann", "links", "confirm", "DR-1")
    assert codes(bench) == ["unapproved"]
    assert [row["approved_by"] for row in bench.rows("links", "list")] == [""]
    act("Bob", "links", "approve", "DR-1")
    bench.run("check")


def test_two_people_must_have_seen_the_present_ends(bench, act):
    bench.edit("spec.md", "shall open", "shall not open")
    act("Bob", "links", "confirm", "DR-1")
    assert "you confirmed" in act("Bob", "links", "approve", "DR-1", expect=2).stderr
    act("Ann", "links", "confirm", "DR-1", DOOR)
    act("Bob", "links", "approve", "DR-1")
    bench.run("check")


def test_accepting_again_keeps_the_author(bench, act):
    [before] = bench.rows("links", "list")
    act("Bob", "links", "accept", "DR-1", DOOR, "--why", "Looked again")
    [row] = bench.rows("links", "list")
    assert (row["who"], row["when"], row["amended_by"], row["why"]) == (
        "Ann",
        before["when"],
        "Bob",
        "Looked again",
    )
    act("Ann", "links", "approve", "DR-1", expect=2)
    for format in ("xmi", "reqif"):
        assert '"Ann"' in bench.run("links", "export", "--format", format).stdout


def test_another_type_needs_another_approval(bench, act):
    act("Bob", "links", "approve", "DR-1")
    act("Ann", "links", "accept", "DR-1", DOOR, "--type", "verifies")
    assert codes(bench) == ["unapproved"]


def test_all_takes_what_one_may_approve_and_is_flagged(bench, act):
    act("Ann", "links", "needs-no-link", "HV-1")
    act("Bob", "links", "accept", "DR-2", LOCKED)
    act("Bob", "links", "reject", "DR-2", OPEN)
    assert "Passed over: the link from DR-2" in act("Bob", "links", "approve", "--all").stderr
    flags = {row["requirement"]: row["flags"] for row in bench.rows("links", "list") if row["flags"]}
    assert flags == {"DR-1": "approved-in-bulk", "HV-1": "approved-in-bulk", "DR-2": "unapproved"}
    assert [row["element"] for row in bench.rows("links", "list", "--flag", "unapproved")] == [LOCKED]


def test_a_named_link_that_cannot_be_approved_stops_them_all(bench, act):
    act("Bob", "links", "accept", "DR-1", OPEN)
    stored = bench.log.read_bytes()
    act("Bob", "links", "approve", "DR-1", DOOR, OPEN, expect=2)
    assert "has no links" in act("Bob", "links", "approve", "HV-1", expect=2).stderr
    act("Bob", "links", "approve", expect=2)
    assert bench.log.read_bytes() == stored
