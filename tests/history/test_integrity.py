import json
import shutil

import pytest

from eltor.workspace.history import altered_records
from tests.links.bench import DOOR, LOCKED, OPEN, PANTOGRAPH, Bench


@pytest.fixture
def tagged(bench):
    """Two commits of decisions, the second with two records, and the tag v1."""
    bench.open().accept([("DR-1", DOOR)], why="Design review")
    bench.commit()
    bench.open().accept([("DR-2", LOCKED), ("DR-2", OPEN)])
    bench.commit()
    bench.git("tag", "v1")
    return bench


def altered(bench, revision="v1"):
    return [problem.message for problem in altered_records(bench.open().snapshot, revision)]


def drop(bench, word):
    lines = bench.log.read_text().splitlines(keepends=True)
    bench.log.write_text("".join(line for line in lines if word not in line))


def test_later_decisions_and_another_layout_alter_nothing(tagged):
    tagged.run("links", "remove", "DR-1", DOOR)
    tagged.run("links", "undo")
    tagged.run("links", "accept", "HV-1", PANTOGRAPH)
    lines = [json.dumps(json.loads(line), sort_keys=True) for line in tagged.log.read_text().splitlines()]
    tagged.write("trace-links.jsonl", "\ufeff" + "\r\n".join(reversed(lines)))
    assert altered(tagged) == []


@pytest.mark.parametrize(
    ("old", "new", "field"),
    [
        ("Design review", "Audit", "why"),
        ("shall open", "may open", "upper"),
        ('"why"', '"new":1,"why"', "new"),
    ],
)
@pytest.mark.parametrize("keeps_the_original", [False, True])
def test_an_edit_is_found_with_its_field(tagged, old, new, field, keeps_the_original):
    original = tagged.log.read_text()
    tagged.write("trace-links.jsonl", original.replace(old, new) + original * keeps_the_original)
    [message] = altered(tagged)
    assert "accept DR-1" in message
    assert message.endswith(f"was edited in {field}")


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_deletion_is_found(tagged, is_committed):
    drop(tagged, "DR-2")
    if is_committed:
        tagged.commit()
    assert [message.endswith("not by a git revert") for message in altered(tagged)] == [True, True]


def test_a_revert_is_no_deletion_until_it_is_itself_reverted(tagged):
    tagged.git("revert", "--no-edit", "v1")
    assert altered(tagged) == []
    tagged.git("revert", "--no-edit", "HEAD")
    drop(tagged, "DR-2")
    tagged.commit()
    assert len(altered(tagged)) == 2


def test_the_revert_of_a_merge(tagged):
    tagged.git("switch", "-c", "side")
    tagged.open().accept([("HV-1", PANTOGRAPH)])
    tagged.commit()
    tagged.git("switch", "main")
    tagged.git("merge", "--no-ff", "--no-edit", "side")
    tagged.git("tag", "v2")
    tagged.git("revert", "--no-edit", "-m", "1", "HEAD")
    assert ("HV-1", PANTOGRAPH) not in tagged.links()
    assert altered(tagged, "v2") == []


@pytest.mark.parametrize("word", ["DR-1", "//Door/open"])
def test_a_message_alone_makes_no_revert(tagged, word):
    drop(tagged, word)
    tagged.git("commit", "-am", f"Revert\n\nThis reverts commit {tagged.git('rev-parse', 'v1').strip()}.")
    assert len(altered(tagged)) == 1


def test_a_deletion_that_rides_on_a_revert(tagged):
    tagged.git("revert", "--no-edit", "v1")
    drop(tagged, "DR-1")
    tagged.git("commit", "-a", "--amend", "--no-edit")
    [message] = altered(tagged)
    assert "DR-1" in message


def test_a_rewritten_history_does_not_hide_a_deletion(tagged):
    tagged.git("reset", "--hard", "HEAD~1")
    assert ["does not contain v1" in message for message in altered(tagged)] == [True, True]


def test_a_workspace_that_moved_to_a_subfolder(tagged):
    inner = Bench(tagged.root / "train")
    shutil.move(tagged.log, inner.log)
    assert altered(inner) == []
    drop(inner, "DR-1")
    assert len(altered(inner)) == 1
