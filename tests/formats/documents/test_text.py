"""Plain text and reStructuredText."""

import pytest

LOCK, OPEN = "The door shall lock.", "The door shall open."


PLAIN_STYLES = [
    "{id}: {text}\n",
    "{id}\t{text}\n",
    "{id} {text}\n",
    "    [{id}]  {text}\n\n",
    "{id}\n{text}\n\n",
    "{id}\n    {text}\n",
    "{id}: Title\n{text}\n\n",
    "{id} Title\n\n    {text}\n\n",
    "ID: {id}\nTitle: Title\nDescription: {text}\nPriority: 1\n\n",
    "• {id} – {text}\n",
]


@pytest.mark.parametrize("style", PLAIN_STYLES)
def test_plain_text_styles(statements, style):
    source = "Doors\n\n" + style.format(id="DR-1", text=LOCK) + style.format(id="DR-2", text=OPEN)
    assert statements("doors.txt", source) == [("DR-1", LOCK), ("DR-2", OPEN)]


def test_plain_text_headings_and_wrapping(read):
    source = """
        TRAIN

        3.1 Doors

        R1  The *door* shall
            lock.

        Brakes
        ======

        R2  the brake shall hold.
    """
    first, second = read("a.txt", source).requirements
    assert (first.text, first.headings) == ("The *door* shall lock.", ("TRAIN", "3.1 Doors"))
    assert (second.id, second.headings) == ("R2", ("Brakes",))


def test_plain_text_clauses(statements):
    source = (
        f"3 Doors\n3.1 Locks\n3.1.1 {LOCK}\n3.1.2 The door\n"
        f"      shall open.\n3.2 Steps\n3.2.1 It shall move.\n"
    )
    assert statements("srs.txt", source) == [("3.1.1", LOCK), ("3.1.2", OPEN), ("3.2.1", "It shall move.")]


def test_needs(read):
    source = """
        =====
        Train
        =====

        Doors
        -----

        .. sys_req:: Locking
           of doors
           :status: open
           :links: A_1,
              A_2
           :id: door__lock

           The ``door`` shall **lock**, see :need:`the brake <B_1>`.

           .. req:: It stays locked.
              :id: R_2

        Prose.

        .. req:: My first requirement

        ..
           .. req:: Withdrawn
              :id: R_3

        An example::

           .. req:: Shown
              :id: R_4

        .. needtable::
           :filter: id == "R_2"
    """
    lock, nested, unnamed = read("a.rst", source).requirements
    assert (lock.id, lock.name, lock.text) == (
        "door__lock",
        "Locking of doors",
        "The door shall lock, see the brake.",
    )
    assert (lock.headings, lock.id_span.line) == (("Train", "Doors"), 12)
    assert (nested.text, nested.parent) == ("It stays locked.", "door__lock")
    assert unnamed.id.startswith("R_") and len(unnamed.id) == 7


RST_STYLES = [
    f"DR-1 Title\n~~~~~~~~~~\n\n{LOCK}\n",
    f"* **DR-1**: {LOCK}\n",
    f"DR-1\n   {LOCK}\n",
    f":DR-1: {LOCK}\n",
    ".. list-table::\n   :header-rows: 1\n\n   * - ID\n"
    "     - Text\n   * - DR-1\n     - The door\n       shall lock.\n",
    "+------+----------+\n| ID   | Text     |\n"
    "+======+==========+\n| DR-1 | The door |\n|      | shall    |\n"
    "|      | lock.    |\n+------+----------+\n",
    "====  ====\nID    Text\n====  ====\nDR-1  The door\n      shall lock.\n====  ====\n",
    f"\t.. req:: Title\n\t\t:id: DR-1\n\n\t\t{LOCK}\n",
]


@pytest.mark.parametrize("source", RST_STYLES)
def test_restructuredtext_styles(statements, source):
    assert statements("doors.rst", f"Doors\n\n{source}") == [("DR-1", LOCK)]


@pytest.mark.parametrize("source", [".. req: Title\n   :id: R_1\n", ".. sysreq:: Title\n   :id:\n"])
def test_a_half_typed_need_is_reported(read, source):
    assert read("a.rst", f"Doors\n\n{source}").problems[0].span.line == 2


def test_nesting_is_limited(read):
    source = "".join(f"{' ' * depth}.. note::\n\n" for depth in range(2000))
    assert "nested" in read("a.rst", source, named=True).problems[0].message


@pytest.mark.parametrize(
    "source",
    [
        ".. req:: Old\n   :id: R_2\n   :delete: true\n\n   It shall go.\n",
        ".. document:: Door specification\n   :id: doc__doors\n",
        ".. list-table::\n\n   * - Review ID\n     - Criteria\n   * - REQ_01_01\n     - Is the wording clear?\n",
    ],
)
def test_needs_that_are_no_requirements(statements, source):
    assert statements("a.rst", f"{source}\n.. req:: A\n   :id: R_1\n\n   {LOCK}\n") == [("R_1", LOCK)]
