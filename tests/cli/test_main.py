import json
import subprocess
import sys

import pytest

from tests.links.bench import DOCUMENT, DOOR, OPEN


def test_help_imports_nothing_heavy():
    script = "import sys, eltor.cli; eltor.cli.main(['--help'], standalone_mode=False); print(*sys.modules)"
    words = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "check" in words
    assert not {"numpy", "pyecore", "docx", "jinja2", "rich", "pygls", "openpyxl", "eltor.workspace"} & set(
        words
    )


@pytest.mark.parametrize("module", ["click", "eltor.cli.commands.check", "eltor.workspace"])
def test_an_interrupt_during_start_up_prints_nothing(module):
    script = f"""
import sys
sys.addaudithook(lambda event, details: event == "exec" and is_aimed_at(details[0]) and interrupt())
def is_aimed_at(code):
    return {module.replace(".", "/")!r} in getattr(code, "co_filename", "").replace("\\\\", "/")
def interrupt():
    raise KeyboardInterrupt
from eltor.cli import main
main(["check"])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "")


def test_listings(bench):
    first = bench.rows("list", "requirements")[0]
    assert [first[name] for name in ("id", "file", "line", "title")] == ["DR-1", "spec.md", "5", "Opening"]
    assert first["text"] == "The door shall open when the on-board unit releases it."
    elements = json.loads(bench.run("list", "elements", "--format", "json").stdout)
    assert elements[1] == {"element": DOOR, "kind": "EClass", "name": "Door", "line": 5, "linkable": "yes"}
    assert len(bench.rows("list", "elements", "--linkable")) == len(elements) - 1


def test_listing_a_file_reads_only_that_and_says_why_it_gave_nothing(bench):
    outside = bench.write("../other.md", DOCUMENT.replace("HV", "AUX"))
    assert [row["file"] for row in bench.rows("list", "requirements", outside)] == ["../other.md"] * 3
    bench.write("notes.md", "# Notes\n\nNothing here.\n")
    assert "notes.md: no requirements: " in bench.run("list", "requirements", "notes.md").stderr


def test_text_cannot_steer_the_terminal(bench):
    bench.run("links", "accept", "DR-1", DOOR, "--why", "\x1b]0;title\x07\x9b2J")
    assert not {"\x1b", "\x07", "\x9b"} & set(bench.run("links", "history").stdout)


def test_one_wrong_name_stores_nothing_and_gets_a_hint(bench):
    assert f"did you mean {OPEN}" in bench.run("links", "accept", "DR-1", DOOR, "Open", expect=2).stderr
    assert not bench.log.exists()


def test_history_shows_every_decision(bench):
    bench.run("links", "accept", "DR-1", DOOR, "--type", "refines")
    bench.run("links", "accept", "DR-1", DOOR, "--why", "second look")
    assert [(row["type"], row["why"]) for row in bench.rows("links", "list")] == [("refines", "second look")]
    bench.run("links", "needs-no-link", "HV-1")
    bench.run("links", "remove", "DR-1", DOOR)
    rows = bench.rows("links", "history", "DR-1")
    assert [(row["decision"], row["who"]) for row in rows] == [
        (d, "tester") for d in ("accept", "amend", "remove")
    ]
    bench.run("links", "undo", rows[-1]["record"])
    assert len(bench.rows("links", "list", "--status", "accepted")) == 1
