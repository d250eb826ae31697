"""The order of decisions, undo, merges, and link files that cannot be read."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eltor.core.artifact import Part
from eltor.core.end import REQUIREMENTS, End, Place, commit_end, issue_end
from eltor.core.record import Decision, Origin, Record
from eltor.core.source import EltorError
from eltor.links import transaction
from eltor.links.file.log import Log
from eltor.links.file.records import from_line, to_lines
from tests.links.bench import DOOR, LOCKED, OPEN, PANTOGRAPH, Bench

HOUR = 3600 * 10**9


@pytest.fixture
def set_time(monkeypatch):
    return lambda hours: monkeypatch.setattr(
        transaction, "time_ns", lambda: 1_800_000_000 * 10**9 + hours * HOUR
    )


@given(st.text(), st.text(min_size=1))
def test_any_text_survives_a_record_and_stays_on_one_line(text, name):
    upper = End(REQUIREMENTS, name, name, text, "requirement", "f", (Part(name, text),))
    parts = Part(name, text, "digest"), Part(f"{name} 2", text, "", True)
    lower = End(
        name, name, text, text, text, "g", parts, ("h",), text, (text,), place=Place(2, 2, 1, before="b")
    )
    record = Record(
        "id", "link", Decision.ACCEPT, upper, lower, name, "now", 1, Origin.BULK, name, text, "", ("a",)
    )
    [line] = to_lines([record])
    assert len(line.splitlines()) == 1
    assert Log().reread(line.encode()).records == [record]


@given(
    st.lists(
        st.tuples(st.integers(0, 9), st.integers(1, 3), st.sampled_from(["\n", "\r\n", "\n\n", ""])),
        max_size=5,
    )
)
def test_reading_only_the_added_lines_gives_what_reading_all_does(insertions):
    end, lines, log = (
        End(REQUIREMENTS, "a", "R", parts=(Part("statement", "Tür"),), fingerprint="f"),
        [],
        Log(),
    )
    for clock, (at, count, line_end) in enumerate(insertions):
        records = [
            Record(f"{clock}-{n}", "k", Decision.NEEDS_NO_LINK, end, None, "", "", clock)
            for n in range(count)
        ]
        lines[at:at] = [line + line_end for line in to_lines(records)]
        log = log.reread("".join(lines).encode())
        whole = Log().reread(b"x").reread(log.data)
        assert (log.lines, log.problems) == (whole.lines, whole.problems)


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(st.sampled_from(["accept", "reject", "remove", "undo"]), st.sampled_from([DOOR, OPEN])),
        max_size=8,
    ),
    st.randoms(),
)
def test_order_and_repetition_of_lines_do_not_matter(steps, random):
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        workspace = bench.open()
        workspace.accept([("HV-1", PANTOGRAPH)])
        states = [{("HV-1", PANTOGRAPH): "accepted"}]
        for verb, uri in steps:
            wanted = {pair: status for pair, status in states[-1].items() if pair != ("DR-1", uri)}
            if verb == "undo" and len(states) > 1:
                workspace.undo(record.id for record in workspace.last_change())
                states.pop()
            elif verb == "remove" and wanted != states[-1]:
                workspace.remove(workspace.snapshot.links_named("DR-1", [uri]))
                states.append(wanted)
            elif verb in ("accept", "reject") and getattr(workspace, verb)([("DR-1", uri)]):
                states.append(wanted | {("DR-1", uri): f"{verb}ed"})
        lines = bench.log.read_text().splitlines(keepends=True)
        lines += random.choices(lines, k=3)
        random.shuffle(lines)
        bench.log.write_text("".join(lines))
        assert bench.links() == states[-1]


def test_a_decision_beats_one_from_a_clock_that_runs_ahead(bench, set_time):
    set_time(1000)
    bench.open().accept([("DR-1", DOOR)])
    set_time(0)
    [record] = bench.open().remove([bench.link()])
    assert bench.links() == {}
    assert record.when == "2027-01-15T08:00:00Z"


def test_a_tie_goes_to_the_cautious_decision(bench, set_time):
    set_time(0)
    [accepted] = bench.open().accept([("DR-1", DOOR)])
    bench.log.unlink()
    [rejected] = bench.open().reject([("DR-1", DOOR)])
    for records in ((accepted, rejected), (rejected, accepted)):
        bench.log.write_text("\n".join(to_lines(records)))
        assert bench.link().status == "rejected"


def test_undo_restores_author_reason_and_suspicion(bench, monkeypatch):
    bench.open().accept([("DR-2", LOCKED)], why="first review")
    bench.edit("spec.md", "5 km/h", "3 km/h")
    before = bench.link()
    monkeypatch.setenv("ELTOR_USER", "other")
    for arguments in (["remove", "DR-2", LOCKED], ["reject", "DR-2", LOCKED], ["confirm", "DR-2"]):
        bench.run("links", *arguments)
        assert bench.open().snapshot.links != [before]
        bench.run("links", "undo")
        assert bench.link() == before
    assert "no change of yours" in bench.run("links", "undo", expect=2).stderr


def test_undoing_an_acceptance_brings_back_the_mark_that_it_lifted(bench):
    bench.run("links", "needs-no-link", "DR-1")
    bench.run("links", "accept", "DR-1", DOOR, OPEN)
    bench.run("links", "undo")
    assert bench.links() == {("DR-1", ""): "needs-no-link"}
    bench.run("links", "undo")
    assert bench.links() == {}


def test_commit_links_share_the_log(bench):
    pair = issue_end("TR-7", "Door sticks"), commit_end("a" * 40, "Grease the door")
    workspace = bench.open()
    workspace.decide_commits(Decision.ACCEPT, [pair])
    assert not workspace.decide_commits(Decision.ACCEPT, [pair])
    [standing] = bench.open().snapshot.commit_links
    assert standing.decided.ends == pair
    assert bench.links() == {}
    workspace.decide_commits(Decision.REMOVE, [pair])
    assert not bench.open().snapshot.commit_links


def merge(bench, ours, theirs):
    bench.run("init")
    bench.commit()
    bench.git("branch", "side")
    for branch, work in (("main", ours), ("side", theirs)):
        bench.git("checkout", branch)
        work()
        bench.commit()
    bench.git("merge", "main", "-m", "Merge")
    assert not bench.open().snapshot.problems


def test_branches_merge_and_no_removed_link_comes_back(bench):
    bench.run("links", "accept", "DR-1", DOOR, OPEN, LOCKED)

    def ours():
        bench.run("links", "remove", "DR-1", DOOR)
        bench.run("links", "accept", "HV-1", PANTOGRAPH, DOOR)

    def theirs():
        bench.run("links", "accept", "DR-1", DOOR)
        bench.run("links", "reject", "DR-1", OPEN)
        bench.run("links", "reject", "HV-1", DOOR)
        bench.run("links", "remove", "DR-1", LOCKED)

    merge(bench, ours, theirs)
    assert bench.links() == {
        ("DR-1", OPEN): "rejected",
        ("HV-1", DOOR): "rejected",
        ("HV-1", PANTOGRAPH): "accepted",
    }


@pytest.mark.parametrize("removal_first", [True, False])
@pytest.mark.parametrize(
    ("old", "new", "command"),
    [
        ('"true"', '"false"', ["confirm", "--all"]),
        ('"Door"', '"Gate"', ["repair"]),
        ("", "", ["accept", "DR-1", DOOR, "--why", "looked again"]),
    ],
)
def test_upkeep_on_one_branch_does_not_undo_a_removal_on_another(bench, removal_first, old, new, command):
    bench.run("links", "accept", "DR-1", DOOR)

    def keep_up():
        bench.edit("train.ecore", old, new)
        bench.run("links", *command)
        assert bench.link().status == "accepted"

    steps = [lambda: bench.run("links", "remove", "DR-1", DOOR), keep_up]
    merge(bench, *(steps if removal_first else steps[::-1]))
    assert bench.links() == {}


def test_one_pair_accepted_under_two_file_names_is_removed_at_once(bench):
    def theirs():
        (bench.root / "spec.md").rename(bench.root / "moved.md")
        bench.run("links", "accept", "DR-1", DOOR)

    merge(bench, lambda: bench.run("links", "accept", "DR-1", DOOR), theirs)
    bench.open().remove([bench.link()])
    assert bench.links() == {}


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda line: line[:150], "cut short"),
        (lambda line: b"<<<<<<< HEAD\n", "merge conflict"),
        (lambda line: line.replace(b'"version":2', b'"version":3'), "upgrade eltor"),
        (lambda line: line.replace(b'"clock":', b'"clock": null, "x": '), '"clock"'),
        (lambda line: b"[" * 100_000, "not JSON"),
    ],
)
def test_an_unreadable_line_is_reported_and_never_overwritten(bench, spoil, cause):
    bench.run("links", "accept", "DR-1", DOOR)
    data = bench.log.read_bytes() + spoil(bench.log.read_bytes())
    bench.log.write_bytes(data)
    [finding] = bench.rows("check", expect=1)
    assert (finding["code"], finding["file"], finding["line"]) == ("unreadable", "trace-links.jsonl", "2")
    assert cause in finding["message"]
    with pytest.raises(EltorError, match=r"trace-links\.jsonl:2"):
        bench.open().accept([("DR-1", OPEN)])
    assert bench.log.read_bytes() == data
    assert bench.links() == {("DR-1", DOOR): "accepted"}


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.rstrip(),
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: f"\n{text}\n\n",
    ],
)
def test_a_file_that_an_editor_saved_again_is_extended(bench, resave):
    bench.run("links", "accept", "DR-1", DOOR, "--why", "Prüfung")
    saved = bench.write("trace-links.jsonl", resave(bench.log.read_text("utf-8"))).read_bytes()
    bench.run("links", "accept", "DR-1", OPEN)
    assert bench.log.read_bytes().startswith(saved)
    assert [row["why"] for row in bench.rows("links", "list")] == ["Prüfung", ""]


def test_a_file_in_utf16_is_read_and_left_alone(bench):
    bench.run("links", "accept", "DR-1", DOOR)
    bench.log.write_text(bench.log.read_text(), "utf-16")
    assert "save it as UTF-8" in bench.run("links", "accept", "DR-1", OPEN, expect=2).stderr
    assert bench.links() == {("DR-1", DOOR): "accepted"}


def test_unknown_fields_are_passed_over(bench):
    [record] = bench.open().accept([("DR-1", DOOR)])
    assert from_line(json.dumps(json.loads(*to_lines([record])) | {"signature": [1]}), {}) == record
