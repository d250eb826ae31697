"""A pass counts only for the code that it ran on, and a checkout is no change."""

import os
import shutil
import time

import pytest

from eltor.cache import cache_folder
from tests.chain.conftest import ChainBench

REPORT = '<testsuite time="1"><testcase classname="tests.test_door" name="test_locks"/></testsuite>'
EDITS = [("tests/test_door.py", "assert True", "assert False"), ("src/door.c", "> 3", "> 4")]


def age(bench, seconds, pattern="**/*"):
    for path in bench.root.glob(pattern):
        os.utime(path, (time.time() - seconds,) * 2)


def cloned(bench, tmp_path_factory):
    copy = ChainBench(tmp_path_factory.mktemp("clone"))
    bench.git("clone", ".", str(copy.root))
    return copy


def assert_outdated(bench, file):
    findings = bench.findings()
    assert [code for code, _ in findings] == ["unverified"] * 2
    assert f"{file} changed after build/a.xml was made" in findings[0][1]


@pytest.fixture
def tested(chain):
    chain.prepend('results = ["build/*.xml"]')
    chain.write("src/other.c", "int other(void) { return 1; }")
    chain.write("build/a.xml", REPORT)
    age(chain, 100)
    return chain


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("is_checked_before", [False, True])
def test_an_edit_outdates_a_report_until_the_next_run(tested, edit, is_checked_before):
    if is_checked_before:
        tested.write("build/a.xml", REPORT)
        tested.run("check")
    tested.edit(*edit)
    assert_outdated(tested, edit[0])
    age(tested, -1, "build/a.xml")
    tested.run("check")


@pytest.mark.parametrize("is_committed", [False, True])
def test_comments_layout_and_unlinked_code_outdate_nothing(tested, is_committed):
    if is_committed:
        tested.commit()
    tested.run("check")
    tested.edit("src/door.c", "{ return speed", "{\n  /* km/h */ return speed")
    tested.edit("src/other.c", "1", "2")
    shutil.rmtree(cache_folder())
    tested.run("check")


def test_a_current_report_serves_beside_an_outdated_one(tested):
    tested.edit(*EDITS[0])
    tested.write("build/b.xml", REPORT)
    tested.run("check")


def test_a_committed_report_is_judged_alike_in_any_clone(tested, tmp_path_factory):
    tested.commit()
    copy = cloned(tested, tmp_path_factory)
    age(copy, 100, "build/*")
    copy.run("check")
    tested.edit(*EDITS[1])
    tested.commit()
    copy = cloned(tested, tmp_path_factory)
    age(copy, -100, "build/*")
    assert_outdated(copy, "src/door.c")
    copy.write("build/a.xml", REPORT.replace('"1"', '"2"'))
    copy.run("check")


@pytest.mark.parametrize("is_reused", [False, True])
@pytest.mark.parametrize("is_of_this_commit", [False, True])
def test_a_report_from_an_earlier_job(tested, tmp_path_factory, monkeypatch, is_reused, is_of_this_commit):
    tested.write(".gitignore", "build")
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"{int(time.time()) - (200 if is_of_this_commit else 50)} +0000")
    tested.commit()
    copy = cloned(tested, tmp_path_factory)
    if is_reused:
        age(copy, 1000, "eltor.toml")
    shutil.copytree(tested.root / "build", copy.root / "build")
    copy.run("check", expect=0 if is_of_this_commit else 1)


def test_a_copy_of_the_folder_that_wrote_the_report_first(tested):
    age(tested, 200, "build/*")
    tested.run("check")


def test_a_workspace_below_the_top_of_its_repository(tested, tmp_path_factory):
    outer = ChainBench(tmp_path_factory.mktemp("outer"))
    inner = ChainBench(shutil.copytree(tested.root, outer.root / "doors"))
    outer.commit()
    inner.edit(*EDITS[0])
    age(inner, 100)
    assert_outdated(inner, EDITS[0][0])
