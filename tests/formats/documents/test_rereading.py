"""The short cut for an edit gives what a whole reading gives."""

import random

import pytest

from eltor.formats.documents import DocumentReader, reading, rereading
from tests.formats.documents.test_mutations import SEEDS

TYPED = [
    "x",
    " and",
    "",
    ".",
    ":",
    "```",
    "## ",
    "- ",
    "*",
    "|",
    "\nDR-99: ",
    "Status: ",
    "<!--",
    "    ",
    "DR-1",
    "\n",
    "\n\n",
    "\nand more\n",
]


@pytest.fixture
def read():
    """One reader for the whole test."""
    reader = DocumentReader()
    return lambda file, source: reader.read(file, source.encode())


@pytest.fixture
def lengths_read(monkeypatch):
    """How many lines each reading went through."""
    lengths = []
    read_markup = reading._read_markup
    monkeypatch.setattr(rereading, "_FEWEST_LINES", 0)
    monkeypatch.setattr(
        reading, "_read_markup", lambda *given: lengths.append(len(given[-1])) or read_markup(*given)
    )
    return lengths


def test_typing_in_a_statement_reads_only_its_neighbours(read, lengths_read):
    source = "".join(f"## R-{number}\n\nDoor {number} shall lock.\n\n" for number in range(50))
    read("a.md", source)
    document = read("a.md", source.replace("Door 7 shall lock.", "Door 7 shall lock fast"))
    assert (document.requirements[7].text, document.requirements[7].span) == (
        "Door 7 shall lock fast",
        (28, 0, 30, 22),
    )
    assert max(lengths_read[1:]) < 15


@pytest.mark.parametrize(
    "typed", ["shall\nlock.", "shall lock.\n", "shall lock.\nFast.", "shall lock.\n\n\n"]
)
def test_so_does_a_new_line_and_its_removal(read, lengths_read, typed):
    source = "".join(f"## R-{number}\n\nDoor {number} shall lock.\n\n" for number in range(50))
    edited = source.replace("Door 7 shall lock.", f"Door 7 {typed}")
    whole = read("a.md", edited)
    read("a.md", source)
    assert read("a.md", edited) == whole
    assert max(lengths_read[1:]) < 20


def test_a_heading_without_a_title_yet_ends_the_section(read, lengths_read):
    source = "## Doors\n\n" + "".join(f"### R-{number}\n\nIt shall lock.\n\n" for number in range(9))
    read("a.md", source)
    assert read("a.md", source.replace("\n### R-5", "## \n### R-5")).requirements[8].headings == ()


@pytest.mark.parametrize(
    "file", ["a.md", "a.txt", "a.rst", "srs.txt", "rich/headings.md", "rich/paragraphs.md", "rich/needs.rst"]
)
def test_any_edit(read, lengths_read, file):
    source = SEEDS[file]()
    source = source if isinstance(source, str) else source.decode()
    chance = random.Random(file)
    for _ in range(60):
        start = chance.randrange(len(source))
        edited = source[:start] + chance.choice(TYPED) + source[start + chance.choice([0, 0, 1, 6]) :]
        read(file, source)
        assert read(file, edited) == DocumentReader().read(file, edited.encode())


def test_links_and_findings_move_with_their_lines(read, lengths_read):
    source = (
        "".join(f"## R-{n}\n\nDoor {n} shall lock.\n\nParent: S-{n}\n\n" for n in range(50))
        + "# End\n\nIt shall stop."
    )
    edited = source.replace("Door 7 shall lock.", "Door 7 shall\nlock.")
    read("a.md", source)
    document = read("a.md", edited)
    assert max(lengths_read[1:]) < 25
    assert document.problems and document == DocumentReader().read("a.md", edited.encode())
