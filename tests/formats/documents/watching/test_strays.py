"""Nothing that says "shall" is passed over without a word."""

import io

import pytest
from openpyxl import load_workbook

from tests.formats.documents.test_reqif import reqif
from tests.formats.documents.test_spreadsheet import workbook

LOCK, HORN = "The door shall lock.", "The horn shall sound."


def strays(document):
    assert all(problem.code == "stray" for problem in document.problems)
    return [problem.subject for problem in document.problems]


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("a.md", f"The horn\nshall *sound*.\n\nR-1: {LOCK}"),
        ("a.md", f"## R-1\n\n{LOCK}\n\n## Horns\n\n- {HORN}"),
        ("a.md", f"## R-1\n\n{LOCK}\n\n## {HORN}"),
        ("a.md", f"| ID | Text | Parent |\n|-|-|-|\n| R-1 | {LOCK} | |\n| | {HORN} | R-1 |"),
        ("a.rst", f".. req:: A\n   :id: R_1\n\n   {LOCK}\n\n.. note:: {HORN}"),
        ("a.rst", f".. req:: A\n   :id: R_1\n\n   {LOCK}\n\n.. sys_req::\n\n   {HORN}"),
        ("a.csv", f"ID;Text;Type\nR-1;{LOCK};Requirement\nR-2;{HORN};Information\n"),
        ("a.csv", f"{HORN};\nID;Text\nR-1;{LOCK}\n"),
        ("a.md", f"## R-1\n\n{LOCK}\n\n## Licenses\n\n{HORN}"),
        ("a.md", f"## R-1\n\n{LOCK}\n\n## Horns\n\n    {HORN}"),
        ("a.md", f"## R-1\n\n{LOCK}\n\n## History\n\n{HORN}"),
        ("a.md", f"## R-1\n\n{LOCK}\n\n## Contents\n\n{HORN}"),
        ("a.sdoc", f"[TEXT]\nSTATEMENT: {HORN}\n"),
        ("a.reqif", reqif({"_a": {"Text": LOCK}, "_b": {"Text": HORN, "Type": "Information"}})),
        ("a.reqif", reqif({"_a": {"Text": LOCK}, "_b": {"Wortlaut": HORN}})),
        ("specification.md", f"# Horns\n\n{HORN}"),
        ("requirements.yaml", f"R-1:\n  {HORN}"),
        ("srs.csv", f"What;Why\n{HORN};Safety\n"),
    ],
)
def test_found(read, file, source):
    assert strays(read(file, source)) == [HORN]


@pytest.mark.parametrize("opening", ["STEP-1: ", "horn.sound.2: ", "4.2 "])
def test_a_number_of_its_own_is_found_inside_another_requirement(read, opening):
    assert strays(read("a.md", f"R-1: {LOCK}\n\n{opening}{HORN}\n\nR-2: {LOCK}")) == [opening + HORN]


@pytest.mark.parametrize(
    "text",
    [
        'The key words "MUST", "SHALL" and "SHALL NOT" are used as in RFC 2119.',
        "Requirements use shall, and goals use should.",
        "Avoid sentences such as “the door shall be good”.",
        "IN NO EVENT SHALL THE AUTHORS BE LIABLE.",
        f"## Change history\n\n| Issue | Change |\n|-|-|\n| 2 | Added: {HORN} |",
        f"## Verification\n\n| Test | Covers | Check |\n|-|-|-|\n| 1 | R-1 | {LOCK} |",
        "R-1 shall be verified by test.",
        f"```\n{HORN}\n```",
        f"<!-- {HORN} -->",
        f"~~{HORN}~~",
    ],
)
def test_no_noise(read, text):
    assert strays(read("srs.md", f"# Doors\n\n{text}\n\n## R-1\n\n{LOCK}")) == []


@pytest.mark.parametrize(
    ("source", "ids"),
    [
        ("REQ-2 eCall shall be sent.", ["REQ-2"]),
        (f"REQ-2 (ASIL D): {HORN}", ["REQ-2"]),
        (f"AES-1: {HORN}\n\nAES-2: {HORN}", ["AES-1", "AES-2"]),
        (f"3.1 {HORN}\n\n3.2 {HORN}", ["3.1", "3.2"]),
    ],
)
def test_read_rather_than_reported(statements, source, ids):
    assert [id for id, _ in statements("srs.md", f"{source}\n\nREQ-9: {LOCK}")] == [*ids, "REQ-9"]


def test_clauses_in_a_chapter_of_requirements_need_no_shall(statements):
    source = "## 1 Scope\n\n### 1.1 Aim\n\nIt is a pump.\n\n## 2 Requirements\n\n### 2.1 Idle\n\nThe pump is off.\n"
    assert statements("plant.md", source, named=True) == [("2.1", "The pump is off.")]


def with_hidden_sheet():
    data = workbook(
        Doors=[["ID", "Text"], ["R-1", LOCK]], Horns=[["ID", "Text"], ["R-2", HORN]], Cover=[["Issue 2"]]
    )
    book = load_workbook(io.BytesIO(data))
    book["Horns"].sheet_state = "hidden"
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_a_sheet_that_is_passed_over(read):
    document = read("a.xlsx", with_hidden_sheet())
    assert ([r.id for r in document.requirements], strays(document)) == (["R-1"], [HORN])
    assert 'the hidden sheet "Horns"' in document.problems[0].message


def test_sheets_by_name(read, statements):
    assert statements("a.xlsx", with_hidden_sheet(), sheets=("Horns",)) == [("R-2", HORN)]
    missing, empty = read("a.xlsx", with_hidden_sheet(), sheets=("Doors", "Horn", "Cover")).problems
    assert 'the nearest is "Horns"' in missing.message
    assert 'in the sheet "Cover"' in empty.message


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("cp1250", "Wyjście"), ("cp1250", "Dveře"), ("cp1251", "Выход"), ("cp1253", "5 Ω"), ("cp1254", "Kapı")],
)
def test_another_code_page_is_never_misread_silently(read, encoding, text):
    document = read(
        "a.md", f"R-1: {LOCK}\n\nR-2: The sign above the door shall show {text}.".encode(encoding)
    )
    (problem,) = document.problems
    assert (len(document.requirements), problem.span.line, bool(problem.subject)) == (2, 2, True)
    assert "save it as UTF-8" in problem.message


def test_nor_is_utf8_with_a_stray_byte(read):
    assert read("a.md", f"R-1: {LOCK}\n\nR-2 — {HORN} ".encode() + b"Caf\xe9").problems


@pytest.mark.parametrize("suffix", ["md", "docx", "xlsx", "xls", "reqif", "reqifz"])
def test_a_git_lfs_pointer_is_named(read, suffix):
    pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 1\n"
    assert "git lfs pull" in read(f"srs.{suffix}", pointer).problems[0].message


@pytest.mark.parametrize(
    ("directive", "is_found"),
    [
        (".. needimport:: needs.json", True),
        (".. list2need::\n\n   * A horn sounds.", True),
        (".. needextend:: R_9\n   :asil: D", True),
        (".. needextend:: type == 'req'\n   :asil: D", True),
        (".. needextend:: R_1\n   :asil: D", False),
        (".. needextend:: c.this_doc()\n   :asil: D", False),
    ],
)
def test_a_directive_that_makes_or_changes_needs_unseen(read, directive, is_found):
    source = f".. req:: A\n   :id: R_1\n\n   {LOCK}\n\n{directive}\n"
    document = read("a.rst", source)
    assert strays(document) == [" ".join(directive.split())] * is_found
    if not is_found:
        assert (
            document.requirements[0].parts
            != read("a.rst", source.replace(": D", ": A")).requirements[0].parts
        )


def test_the_legal_text_of_a_licence_is_none(read):
    licence = "Copyright 2020 Example\n\nThis notice shall be included in all copies."
    assert strays(read("a.md", f"## R-1\n\n{LOCK}\n\n## License\n\n{licence}")) == []
