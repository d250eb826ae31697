"""A kept verdict never hides a change."""

import os

import pytest

from eltor.workspace import verdict

EDITS = {
    "document": ("software.md", "above 3", "above 4"),
    "picture": ("door.png", "open", "shut"),
    "code": ("src/door.c", "SW-1", "SW-2"),
    "model": ("m.xmi", "1300", "1400"),
    "report": ("a.xml", "test_locks", "test_docks"),
    "links": ("trace-links.jsonl", '"SW-1"', '"SW-8"'),
    "settings": ("eltor.toml", "coverage = 10", "coverage = 90"),
    "unread file": ("notes.md", "no id", "RQ-1:"),
}


@pytest.fixture
def passed(chain):
    chain.write("door.png", "open")
    chain.write("notes.md", "# Requirements\n\nno id The door shall shut.\n")
    chain.write("m.xmi", '<m xmlns:xmi="http://www.omg.org/XMI"><p xmi:id="d" name="Door" width="1300"/></m>')
    chain.write("a.xml", '<testsuite><testcase classname="tests.test_door" name="test_locks"/></testsuite>')
    chain.edit("system.md", "door closes.", "door closes.\n\n![Door](door.png)")
    chain.prepend('minimum_coverage = 10\nresults = "a.xml"\nmodels = "m.xmi"')
    chain.run("links", "accept", "SYS-2", "m.xmi#d")
    chain.commit()
    chain.run("check")
    return chain


def test_with_nothing_changed_nothing_is_parsed(passed, monkeypatch):
    passed.edit("software.md", "above 3", "above 4")
    first = passed.run("check", expect=1).output
    monkeypatch.setattr(verdict.Loader, "from_disk", None)
    assert passed.run("check", expect=1).output == first


@pytest.mark.parametrize("what", EDITS)
def test_an_edit_that_keeps_size_and_time_is_noticed(passed, what):
    file, old, new = EDITS[what]
    before = (passed.root / file).stat()
    passed.edit(file, old, new)
    os.utime(passed.root / file, ns=(before.st_atime_ns, before.st_mtime_ns))
    passed.run("check", expect=1)


def test_so_is_a_new_file_another_minimum_and_what_git_knows(passed):
    passed.run("check", "--minimum-coverage", "90", expect=1)
    path = passed.write("src/new.c", "/* @relation(SW-9, scope=file) */")
    passed.run("check", expect=1)
    path.unlink()
    own = passed.log.read_text()
    passed.write("trace-links.jsonl", own.replace('"id":"', '"id":"other'))
    passed.commit()
    passed.write("trace-links.jsonl", own)
    assert "earlier decisions are gone" in passed.findings()[0][1]
