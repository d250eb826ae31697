import io
from pathlib import Path

import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.drawing.image import Image
from openpyxl.styles import Font

from eltor.formats.tables import read_tables
from tests.formats.documents.test_reqif import archive
from tests.formats.documents.test_word import picture

LOCK, OPEN = "The door shall lock, always.", "The door shall open."
BOTH = [("R-1", LOCK), ("R-2", OPEN)]


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize(
    "header",
    [
        "ID;Text", "Req. ID;Requirement", "requirement_id;requirement_text", "Requirement;Description",
        "Object Identifier;Object Text", "Anforderungs-ID;Anforderungstext", "Nr.;Beschreibung",
        "Identifiant;Description de l'exigence", "Código;Descripción",
        "Custom field (Requirement ID);Summary", "ID;Statement (English)", "Alpha;Beta", "",
    ],
)  # fmt: skip
def test_column_names(statements, header):
    assert statements("a.csv", f"{header}\nR-1;{LOCK}\nR-2;{OPEN}\n") == BOTH


def test_title_rows_sections_and_positions(read):
    source = f"""
        Door list, issue 3,,,

        No,ID,Title,Description,Parent
        ,1 Doors,,,
        ,1.1 Locks,,,
        1,R-1,Locking,"The door
        shall lock.",
        ,2 Steps,,,
        2,R-5,,{OPEN},R-1
        No,ID,Title,Description,Parent
        ,,,-,
        2,Total,,,
    """
    first, second = read("a.csv", source).requirements
    assert (first.id, first.name, first.text) == ("R-1", "Locking", "The door\nshall lock.")
    assert (first.headings, first.span.end_line, first.id_span) == (("1 Doors", "1.1 Locks"), 6, (5, 2, 5, 5))
    assert (second.headings, second.parent) == (("2 Steps",), "R-1")


def test_export_of_a_requirements_tool(read):
    source = f"""
        ID;Object Heading;Object Text;Object Type
        M-1;Doors;;Heading
        M-2;;Doors are red.;Information
        M-3;;{OPEN};Requirement
    """
    document = read("a.csv", source)
    assert [(r.id, r.headings) for r in document.requirements] == [("M-3", ("Doors",))]
    assert "Doors are red." in document.prose


def test_columns_set_by_name(read, statements):
    source = "ID,Marke,Text,Wortlaut\n1,a/1,The door shall lock.,Tür zu\n"
    assert statements("a.csv", source, id_column="Marke", text_column="wortlaut") == [("a/1", "Tür zu")]
    assert "'Marke'" in read("a.csv", "a,b\n1,2\n", id_column="Marke").why_empty


def test_a_named_file_needs_no_sign(statements):
    assert statements("a.csv", "id,description\n7,Doors lock\n", named=True) == [("7", "Doors lock")]


def test_an_open_quotation_mark_is_reported(read):
    document = read("a.csv", f'ID,Text\nR-1,{OPEN}\nR-2,"It shall\nR-3,"It shall not."\n')
    assert [problem.span.line for problem in document.problems] == [2]


def test_a_row_without_an_id_is_reported(read):
    document = read("a.csv", f"ID,Text\nR-1,{OPEN}\n,It shall shut.\nR-3,{OPEN}\n")
    assert [requirement.id for requirement in document.requirements] == ["R-1", "R-3"]
    assert [problem.span.line for problem in document.problems] == [2]


@pytest.mark.parametrize("named", [False, True])
def test_workbook(read, named):
    data = workbook(
        Cover=[["Door specification"], ["No", "Description"], [1, "First issue"]],
        Doors=[[], [None, "ID", "Requirement"], [None, 7, LOCK]],
        Brakes=[["ID", "Requirement"], [8.1, "The brake shall hold."]],
        Verification=[["ID", "Description"], [7, "By test"]],
    )
    document = read("requirements.xlsx", data, named=named)
    assert [(r.id, r.headings, r.span.line) for r in document.requirements] == [
        ("7", ("Doors",), 2),
        ("8.1", ("Brakes",), 1),
    ]
    assert not document.is_text


def test_merged_cells_continue_a_requirement(read):
    book = Workbook()
    for row in [["Section", "ID", "Text"], ["Doors", "R-1", LOCK], [None, None, OPEN], [None, "R-2", OPEN]]:
        book.active.append(row)
    book.active.merge_cells("A2:A4")
    book.active.merge_cells("B2:B3")
    book.save(data := io.BytesIO())
    document = read("a.xlsx", data.getvalue())
    assert [(r.text, r.headings) for r in document.requirements] == [
        (f"{LOCK}\n{OPEN}", ("Doors",)),
        (OPEN, ("Doors",)),
    ]


def test_another_kind_of_archive_is_refused(read):
    assert "save it as .xlsx" in read("srs.xlsx", archive({"content.xml": "<a/>"})).problems[0].message


def test_a_damaged_workbook_is_reported(read):
    assert "damaged" in read("srs.xlsx", workbook(A=[["x"]])[:900]).problems[0].message


def displayed(value, number_format="General", font=None):
    book = Workbook()
    book.active["B2"] = value
    book.active["B2"].number_format = number_format
    book.active["B2"].font = font or Font()
    book.active["C2"] = "end"
    book.save(data := io.BytesIO())
    return read_tables("a.xlsx", data.getvalue())[0].rows[0].cells[1]


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (7, '"REQ-"000', "REQ-007"),
        ("7a", '"REQ-"@', "REQ-7a"),
        (3.1, "0.00", "3.10"),
        (10203, r"00\.00\.00", "01.02.03"),
        (0.125, "0%", "13%"),
        (-1234.5, '#,##0.0 "V";(#,##0.0)', "(1,234.5)"),
        (-0.04, "0.0", "0.0"),
        (0.0000001, "0.0E+00", "1.0E-07"),
        (2500, '[>999]0.0,"k";0', "2.5k"),
        (0.5, "# ?/?", "0.5"),
        ("=A1*2", "General", "=A1*2"),
        ("#REF!", "General", "#REF!"),
    ],
)
def test_cells_read_as_they_are_displayed(value, number_format, text):
    assert displayed(value, number_format) == text


def test_fonts_that_change_the_meaning():
    struck, raised = (
        TextBlock(InlineFont(strike=True), "not "),
        TextBlock(InlineFont(vertAlign="superscript"), "6"),
    )
    assert displayed(CellRichText("shall ", struck, "last 10", raised)) == "shall last 10⁶"
    assert displayed("gone", font=Font(strike=True)) == ""
    assert (
        displayed(CellRichText("gone ", TextBlock(InlineFont(b=True), "kept")), font=Font(strike=True))
        == "kept"
    )


def test_the_binary_format_of_excel_97(read):
    """Saved by LibreOffice. The ids are numbers with a format, and "not" is struck out."""
    document = read("a.xls", Path(__file__).with_name("doors.xls").read_bytes())
    assert [(r.id, r.text) for r in document.requirements] == [("REQ-001", "The door shall last 10⁶ cycles.")]


def test_a_picture_belongs_to_the_row_that_it_starts_in(read):
    def parts(grey):
        book = load_workbook(io.BytesIO(workbook(A=[["ID", "Text"], ["R-1", LOCK], [], ["R-2", OPEN]])))
        book.active.add_image(Image(picture(grey)), "B3")
        book.save(data := io.BytesIO())
        return [r.parts for r in read("a.xlsx", data.getvalue()).requirements]

    (old, other), (new, _) = parts(0), parts(9)
    assert (old != new, other) == (True, ())


def test_a_sheet_that_quotes_requirements_defines_none(statements):
    fmea = [["Source ID", "Source Text", "Failure"], ["R-1", LOCK, "Late"], ["R-1", LOCK, "Never"]]
    assert statements("a.xlsx", workbook(FMEA=fmea, Doors=[["ID", "Text"], *BOTH])) == BOTH


@pytest.mark.parametrize("column", ["Test ID", "Line", "Element", "Details"])
def test_another_column_hides_nothing(statements, column):
    other = "The supplier should provide the evidence for this"
    assert statements("a.csv", f"ID;Description;{column}\nR-1;{LOCK};{other}\nR-2;{OPEN};T2\n") == BOTH


def test_an_unrelated_workbook_that_cannot_be_read_is_no_problem(read):
    assert read("budget.xlsx", b"\xd0\xcf\x11\xe0 protected").problems == ()
    assert read("budget.xlsx", b"\xd0\xcf\x11\xe0 protected", named=True).problems


def test_digits_that_the_number_format_hides_are_watched(read):
    def parts(value):
        book = Workbook()
        for row in (["ID", "Requirement", "Delay"], ["R-1", "The door shall lock.", value]):
            book.active.append(row)
        book.active["C2"].number_format = "0.0"
        book.save(data := io.BytesIO())
        return read("a.xlsx", data.getvalue()).requirements[0].parts

    assert parts(0.51) != parts(0.54)
    assert [part.text for part in parts(0.1 + 0.2)] == ["0.3"]
