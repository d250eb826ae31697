"""Layout that has a meaning is watched, and layout that has none is not."""

import io

import docx
import openpyxl
import pytest
from docx.oxml import OxmlElement

from eltor.core.strings.wording import canonical
from eltor.formats.documents import read_document


def watched(file, source, files=()):
    data = source.encode() if isinstance(source, str) else source
    first = read_document(file, data, read_sibling=dict(files).get).requirements[0]
    return canonical(first.text), [(part.name, canonical(part.text), part.digest) for part in first.parts]


def saved(document):
    document.save(data := io.BytesIO())
    return data.getvalue()


def word(header, edit=None):
    document = docx.Document()
    body = [["R-1", "It shall stop.", "x"], ["R-2", "It shall go."]]
    if header[0] != "ID":
        body = [["Run", "fast", "x"], ["Halt", "slow"]]
        document.add_heading("R-1 Stop", 2)
        document.add_paragraph("The unit shall stop.")
    table = document.add_table(3, 4)
    for row, values in zip(table.rows, [header, *body], strict=True):
        for cell, value in zip(row.cells, values, strict=False):
            cell.text = value
    if edit:
        edit(table)
    return watched("a.docx", saved(document))


@pytest.mark.parametrize("header", [["ID", "Text", "A", "B"], ["See", "Why", "A", "B"]])
@pytest.mark.parametrize(
    "edit",
    [
        lambda table: table.cell(1, 2).merge(table.cell(1, 3)),
        lambda table: table.rows[1]._tr.get_or_add_trPr().append(OxmlElement("w:hidden")),
    ],
)
def test_a_span_or_a_hidden_row_in_word(header, edit):
    assert word(header) != word(header, edit)


def test_a_cell_that_comes_to_continue_the_one_above():
    header = ["See", "Why", "A", "B"]
    assert word(header) != word(header, lambda table: table.cell(1, 2).merge(table.cell(2, 2)))


def excel(*edits):
    book = openpyxl.Workbook()
    for row in (["ID", "Text", "A", "B"], ["R-1", "It shall stop.", "x"], ["R-2", "It shall go."]):
        book.active.append(row)
    for edit in edits:
        edit(book.active)
    return watched("a.xlsx", saved(book))


def test_in_excel_a_filter_or_an_outline_is_only_a_view():
    def hide(sheet):
        sheet.row_dimensions[2].hidden = True

    def filter(sheet):
        sheet.auto_filter.ref = "A1:D3"
        sheet.auto_filter.add_filter_column(0, ["R-2"])

    assert excel(hide) != excel() != excel(lambda sheet: sheet.merge_cells("C2:D2"))
    assert (
        excel(hide, filter) == excel() == excel(lambda sheet: sheet.row_dimensions.group(2, 3, hidden=True))
    )


NEED = ".. only:: metro\n\n   .. req:: Stop\n      :id: R-1\n\n      It shall stop.\n"
FRONT = "---\nasil: D\nstatus: draft\ntitle: A\n---\n\nR-1: It shall stop.\n"
SPACED = "Mode   A   B\nRun    x\n"
HTML = "<table><tr><td>a</td><td>x</td></tr><tr><td>b</td></tr></table>"
TABLE = "```{only} metro\n| ID | Text |\n|-|-|\n| R-1 | It shall stop. |\n```\n"


@pytest.mark.parametrize(
    ("file", "source", "old", "new", "is_noticed"),
    [
        ("a.rst", NEED, "metro", "tram", True),
        ("a.rst", NEED, ".. only:: metro", ".. container::", True),
        ("a.rst", NEED, "It shall", "It\n      shall", False),
        ("a.txt", f"R-1 It shall stop.\n\n{SPACED}", "Run    x", "Run        x", True),
        ("a.txt", f"R-1 It shall stop.\n\n{SPACED}", "   ", "      ", False),
        ("a.md", f"## R-1\n\nIt shall stop.\n\n```\n{SPACED}```", "Run    x", "Run        x", True),
        ("a.md", f"## R-1\n\nIt shall stop.\n\n{HTML}", "<td>x", '<td rowspan="2">x', True),
        ("a.md", FRONT, "draft", "obsolete", True),
        ("a.md", FRONT, "asil: D", "asil: B", True),
        ("a.md", FRONT, "draft\ntitle: A", "approved\ntitle: B", False),
        ("a.md", TABLE, "metro", "tram", True),
        ("a.md", "R-1: It shall send `a  b`.", "a  b", "a b", True),
        ("a.md", "R-1: It shall send `a, b`.", "a, b", "a,b", True),
        ("a.md", "R-1: It shall send `a, b`.", "a, b", "a,\n  b", False),
        ("a.md", "R-1: It shall send `a b`.", "`", "", False),
        ("a.rst", "R-1: It shall send ``a  b``.", "a  b", "a b", True),
        ("a.rst", "R-1: It shall send ``a, b``.", "a, b", "a,\nb", False),
        ("a.md", '## R-1\n\nIt shall run:\n\n```\nf("a  b",  1)\n```', "a  b", "a b", True),
        ("a.md", '## R-1\n\nIt shall run:\n\n```\nf("a  b",  1)\n```', "  1", "1", False),
    ],
)
def test_conditions_and_spaces(file, source, old, new, is_noticed):
    assert (watched(file, source) != watched(file, source.replace(old, new))) == is_noticed


@pytest.mark.parametrize("place", ["notes/h.png", "h.png", "notes/attachments/h.png", "media/h.png"])
def test_a_picture_that_obsidian_embeds(place):
    settings = {".obsidian/app.json": b'{"attachmentFolderPath": "media"}'}
    before, after = (
        watched("notes/a.md", "R-1: It shall follow ![[h.png|300]].", settings | {place: content})
        for content in (b"3 s", b"30 s")
    )
    assert before != after
