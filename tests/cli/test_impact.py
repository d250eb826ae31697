import hashlib
import re

import pytest

from tests.links.bench import DOOR, LOCKED, OPEN, PANTOGRAPH, Bench, instance


def impact(bench, revision="HEAD"):
    return [tuple(row.values())[:5] for row in bench.rows("impact", revision) if row["end"] != "link"]


def decisions(bench, revision):
    rows = [row for row in bench.rows("impact", revision) if row["end"] == "link"]
    return [
        (row["change"], row["requirement"], row["element"], re.sub(r" on \S{10}", "", row["detail"]))
        for row in rows
    ]


@pytest.fixture
def linked(bench):
    bench.open().accept([("DR-1", OPEN), ("DR-2", LOCKED), ("DR-2", DOOR)])
    bench.commit()
    return bench


def test_both_directions_also_after_confirming_and_committing(linked):
    assert impact(linked) == []
    linked.edit("train.ecore", '"true"', '"false"')
    linked.edit("spec.md", "shall open", "may open")
    linked.edit("spec.md", "10 s", "12 s")
    linked.run("links", "confirm", "--all")
    linked.commit()
    assert impact(linked, "HEAD~1") == [
        ("element", "changed", "DR-2", DOOR, "accepted"),
        ("element", "changed", "DR-2", LOCKED, "accepted"),
        ("requirement", "changed", "DR-1", OPEN, "accepted"),
        ("requirement", "changed", "HV-1", "", "untraced"),
    ]


def test_a_deletion_shows_even_when_its_link_was_removed_too(linked):
    linked.edit("train.ecore", '<eOperations name="open"/>', "")
    assert ("element", "removed", "DR-1", OPEN, "broken") in impact(linked)
    linked.run("links", "remove", "DR-1", OPEN)
    assert ("element", "removed", "DR-1", OPEN, "removed") in impact(linked)


def test_a_repaired_rename_and_a_new_element(linked):
    linked.edit("train.ecore", '"Door"', '"Gate"')
    linked.run("links", "repair")
    linked.write("m.xmi", instance())
    linked.open().accept([("HV-1", "m.xmi#/"), ("HV-1", PANTOGRAPH)])
    assert impact(linked) == [
        ("element", "renamed", "DR-2", "train.ecore#//Gate", "accepted"),
        ("element", "added", "HV-1", "m.xmi#/", "accepted"),
    ]


def test_moving_a_document_and_rewrapping_it_touch_nothing(linked):
    linked.edit("spec.md", "door shall", "door\nshall")
    (linked.root / "spec.md").rename(linked.root / "moved.md")
    assert impact(linked) == []


def test_a_workspace_in_a_subfolder_with_its_model_beside_it(tmp_path):
    repository, inner = Bench(tmp_path), Bench(tmp_path / "inner")
    inner.write("eltor.toml", 'models = ["../train.ecore"]')
    inner.run("links", "accept", "DR-2", f"../{LOCKED}")
    repository.commit()
    repository.edit("train.ecore", '"true"', '"false"')
    assert impact(inner) == [("element", "changed", "DR-2", f"../{LOCKED}", "suspect")]


def test_no_program_of_the_repository_runs(linked):
    linked.write(".gitattributes", "* filter=spy diff=spy")
    linked.commit()
    for setting in ("filter.spy.smudge", "filter.spy.clean", "diff.spy.textconv", "core.fsmonitor"):
        linked.git("config", setting, "touch ran")
    linked.edit("spec.md", "10 s", "12 s")
    assert impact(linked)
    linked.run("report")
    assert not (linked.root / "ran").exists()


def test_what_stops_it(bench):
    assert "not in a git repository" in bench.run("impact", "HEAD", expect=2).stderr
    bench.commit()
    assert "finds no commit nowhere" in bench.run("impact", "nowhere", expect=2).stderr
    bench.write("train.ecore", "<broken")
    assert "incomplete" in bench.run("impact", "HEAD", expect=2).stderr


def test_between_two_revisions_whatever_the_working_copy_holds(linked):
    linked.git("tag", "v1")
    linked.edit("spec.md", "shall open", "may open")
    linked.run("links", "confirm", "DR-1", "--why", "Still opens")
    linked.run("links", "reject", "DR-2", DOOR)
    linked.run("links", "accept", "HV-1", PANTOGRAPH)
    linked.commit()
    linked.git("tag", "v2")
    linked.write("train.ecore", "<broken")
    linked.log.unlink()
    assert impact(linked, "v1..v2") == [("requirement", "changed", "DR-1", OPEN, "accepted")]
    assert decisions(linked, "v1..") == [
        ("added", "HV-1", PANTOGRAPH, "by tester"),
        ("removed", "DR-2", DOOR, "rejected, by tester"),
        ("re-reviewed", "DR-1", OPEN, 'by tester ("Still opens")'),
    ]
    assert ("removed", "HV-1", PANTOGRAPH, "its decision is no longer in the link file") in decisions(
        linked, "v2..v1"
    )
    assert "two dots" in linked.run("impact", "v1...v2", expect=2).stderr


def test_a_revision_is_read_by_its_own_settings(linked):
    linked.write("old/train.mdl", instance('<parts xmi:id="a" name="Horn"/>'))
    linked.log.unlink()
    linked.write("eltor.toml", 'models = ["old/train.mdl"]')
    linked.open().accept([("DR-1", "old/train.mdl#a")])
    linked.commit()
    linked.edit("old/train.mdl", "Horn", "Bell")
    linked.commit()
    linked.git("rm", "-r", "old", "eltor.toml")
    assert impact(linked, "HEAD~1..HEAD") == [("element", "renamed", "DR-1", "old/train.mdl#a", "suspect")]


def test_a_model_that_git_lfs_keeps(linked):
    data = (linked.root / "train.ecore").read_bytes()
    name = hashlib.sha256(data).hexdigest()
    linked.write(f".git/lfs/objects/{name[:2]}/{name[2:4]}/{name}", data)
    linked.write(
        "train.ecore", f"version https://git-lfs.github.com/spec/v1\noid sha256:{name}\nsize {len(data)}\n"
    )
    linked.commit()
    linked.write("train.ecore", data.replace(b'"open"', b'"open" lowerBound="1"'))
    assert ("element", "changed", "DR-1", OPEN, "suspect") in impact(linked)


def test_a_deleted_requirement_without_links_shows_and_a_repeated_id_does_not(linked):
    linked.write("more.md", "### X-1 One\n\nIt shall go.\n\n### X-1 Two\n\nIt shall stop.\n")
    linked.commit()
    linked.edit("spec.md", "### HV-1 Raising\n\nThe pantograph shall rise within 10 s.", "")
    assert impact(linked) == [("requirement", "removed", "HV-1", "", "removed")]
