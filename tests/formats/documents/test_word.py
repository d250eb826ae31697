import io

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

LOCK, OPEN = "The door shall lock.", "The door shall open."
W = nsdecls("w")


def saved(document):
    document.save(data := io.BytesIO())
    return data.getvalue()


def with_footnote(document, text):
    """Saved, with the footnote whose id is 2."""
    xml = f'<w:footnotes {W}><w:footnote w:id="2"><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:footnote></w:footnotes>'
    part = Part(
        PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, xml.encode(), document.part.package
    )
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    return saved(document)


def add_table(document, rows):
    table = document.add_table(len(rows), len(rows[0]))
    for row, values in zip(table.rows, rows, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = value
    return table


def numbered(*templates):
    """A document with list 90, whose levels have the given templates, and a way to add to it."""
    document = docx.Document()
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/>'
        f'<w:numFmt w:val="{format}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for depth, (format, text) in enumerate(templates)
    )
    numbering = document.part.numbering_part.element
    numbering.insert(0, parse_xml(f'<w:abstractNum {W} w:abstractNumId="90">{levels}</w:abstractNum>'))
    numbering.append(parse_xml(f'<w:num {W} w:numId="90"><w:abstractNumId w:val="90"/></w:num>'))

    def add(text, depth=0, style=None):
        properties = document.add_paragraph(text, style)._p.get_or_add_pPr()
        properties.append(parse_xml(f'<w:numPr {W}><w:ilvl w:val="{depth}"/><w:numId w:val="90"/></w:numPr>'))

    return document, add


def test_headings_paragraphs_and_lists(read):
    document = docx.Document()
    document.add_heading("Doors", 1)
    document.add_heading("R-1 Locking", 2)
    document.add_paragraph(LOCK)
    document.add_heading("Brakes", 1)
    paragraph = document.add_paragraph()
    paragraph.add_run("R-").bold = True
    paragraph.add_run("2 Holding").bold = True
    paragraph.add_run(" The brake shall hold:")
    document.add_paragraph("on slopes", "List Bullet")
    document.add_paragraph("Brakes are blue.")
    document.add_paragraph("R-3\tthe brake shall release.")
    result = read("a.docx", saved(document))
    assert [(r.id, r.name, r.text, r.headings) for r in result.requirements] == [
        ("R-1", "Locking", LOCK, ("Doors",)),
        ("R-2", "Holding", "The brake shall hold:\non slopes", ("Brakes",)),
        ("R-3", "", "the brake shall release.", ("Brakes",)),
    ]
    assert [r.span.line for r in result.requirements] == [0, 1, 2]
    assert (result.prose, result.is_text) == ("Brakes are blue.", False)


def test_a_sign_from_the_symbol_font_is_part_of_the_statement(statements):
    document = docx.Document()
    paragraph = document.add_paragraph("R-1: The door shall lock at ")
    paragraph.add_run()._r.append(parse_xml(f'<w:sym {W} w:font="Symbol" w:char="F0B3"/>'))
    paragraph.add_run(" 3 km/h.")
    assert statements("a.docx", saved(document)) == [("R-1", "The door shall lock at ≥ 3 km/h.")]


def test_tables(statements):
    document = docx.Document()
    add_table(document, [["No.", "Description"], ["1", "First issue"], ["2", "Doors shall be added"]])
    add_table(document, [["ID", "Requirement", "Test"], ["R-1", f"{LOCK}\nRationale: safety", "T"]])
    add_table(document, [["Requirement", "Heritage"], [f"R-2 {OPEN}", "Yes"]])
    add_table(document, [["Requirement ID", "R-3"], ["Priority", "High"], ["Description", LOCK]])
    add_table(document, [["R-4", "Opening"], [OPEN, ""]])
    add_table(document, [["R-5", OPEN]])
    document.add_paragraph("Prose.")
    assert statements("a.docx", saved(document), strays=1) == [
        ("R-1", LOCK),
        ("R-2", OPEN),
        ("R-3", LOCK),
        ("R-4", OPEN),
        ("R-5", OPEN),
    ]


def test_tracked_changes_fields_and_content_controls(statements):
    document = docx.Document()
    source = f"""<w:sdt {W}><w:sdtContent><w:p>
        <w:r><w:t>R</w:t><w:noBreakHyphen/></w:r><w:r><w:instrText>SEQ R</w:instrText></w:r>
        <w:fldSimple w:instr="SEQ R"><w:r><w:t>1</w:t></w:r></w:fldSimple>
        <w:r><w:t>: The door shall </w:t></w:r>
        <w:del><w:r><w:delText>open</w:delText></w:r></w:del><w:r><w:rPr><w:strike/></w:rPr><w:t>shut</w:t></w:r>
        <w:ins><w:r><w:t>lock.</w:t></w:r></w:ins></w:p></w:sdtContent></w:sdt>"""
    document.element.body.insert(0, parse_xml(source))
    assert statements("a.docx", saved(document)) == [("R-1", LOCK)]


def test_automatic_ids(read):
    document, add = numbered(("decimalZero", "[DR-%1]"), ("lowerLetter", "DR-%1.%2"))
    add(LOCK)
    add("It shall stay so.", 1)
    add(OPEN)
    requirements = read("a.docx", saved(document)).requirements
    assert [(r.id, r.parent) for r in requirements] == [
        ("DR-01", None),
        ("DR-01.a", "DR-01"),
        ("DR-02", None),
    ]


def test_a_custom_number_format(statements):
    document, add = numbered(('custom" w:format="001, 002, 003, ...', "DR-%1"))
    add(LOCK)
    assert statements("a.docx", saved(document)) == [("DR-001", LOCK)]


def test_automatic_clause_numbers(read):
    document, add = numbered(("decimal", "%1"), ("decimal", "%1.%2"))
    for heading in ("Doors", "Steps"):
        add(heading, style="Heading 1")
        add(LOCK, 1)
        add(OPEN, 1)
    requirements = read("specification.docx", saved(document)).requirements
    assert [(r.id, r.headings) for r in requirements] == [
        ("1.1", ("Doors",)), ("1.2", ("Doors",)), ("2.1", ("Steps",)), ("2.2", ("Steps",)),
    ]  # fmt: skip


def test_a_damaged_document_is_reported(read):
    assert "damaged" in read("a.docx", saved(docx.Document())[:2000]).problems[0].message


def body(*paragraphs):
    document = docx.Document()
    for xml in paragraphs:
        document.element.body[-1].addprevious(parse_xml(f"<w:p {nsdecls('w', 'm')}>{xml}</w:p>"))
    return document


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_text_reads_as_it_is_displayed(statements):
    raised = '<w:vertAlign w:val="superscript"/>'
    pieces = [
        run("R-1 ", "<w:vanish/>"),
        run("It shall "),
        run("(ask) ", "<w:vanish/>"),
        run("not ", '<w:rStyle w:val="Gone"/>'),
        run("last ", '<w:rStyle w:val="Gone"/><w:strike w:val="0"/>'),
        run("10") + run("-", raised) + run("6", raised),
        run(" m", '<w:rFonts w:ascii="Symbol"/>') + run("s or "),
        "<m:oMath><m:f><m:num><m:r><m:t>a+b</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>",
    ]
    document = body("".join(pieces))
    document.styles.add_style("Gone", WD_STYLE_TYPE.CHARACTER).font.strike = True
    assert statements("a.docx", saved(document)) == [("R-1", "It shall last 10⁻⁶ μs or (a+b)/2")]


def test_a_deleted_paragraph_mark_joins_two_paragraphs(statements):
    document = body(f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('R-1: The door shall ')}", run("lock."))
    assert statements("a.docx", saved(document)) == [("R-1", LOCK)]


def test_a_moved_paragraph_is_counted_where_it_went(statements):
    document, add = numbered(("decimal", "DR-%1"))
    for text in ("", OPEN, LOCK):
        add(text)
    moved = document.paragraphs[0]._p
    moved.pPr.append(parse_xml(f"<w:rPr {W}><w:moveFrom/></w:rPr>"))
    moved.append(parse_xml(f"<w:moveFrom {W}>{run(LOCK)}</w:moveFrom>"))
    assert statements("a.docx", saved(document)) == [("DR-1", OPEN), ("DR-2", LOCK)]


def test_a_level_that_never_starts_again(statements):
    document, add = numbered(("decimal", "%1"), ("decimal", "DR-%2"))
    document.part.numbering_part.element[0][1].append(parse_xml(f'<w:lvlRestart {W} w:val="0"/>'))
    for heading in ("Doors", "Steps"):
        add(heading, style="Heading 1")
        add(LOCK, 1)
    assert statements("a.docx", saved(document)) == [("DR-1", LOCK), ("DR-2", LOCK)]


def test_a_requirement_in_a_text_box_is_read_once(statements):
    box = f"<w:txbxContent><w:p>{run(f'R-2: {OPEN}')}</w:p></w:txbxContent>"
    both = f'<c:AlternateContent xmlns:c="urn:c"><c:Choice>{box}</c:Choice><c:Fallback>{box}</c:Fallback>'
    document = body(run(f"R-1: {LOCK}"), f"<w:r>{both}</c:AlternateContent></w:r>")
    assert statements("a.docx", saved(document)) == [("R-1", LOCK), ("R-2", OPEN)]


def picture(grey):
    Image.new("L", (2, 2), grey).save(data := io.BytesIO(), "png")
    return data


@pytest.mark.parametrize("in_table", [False, True])
def test_a_picture_counts_by_its_content_and_not_its_size(read, in_table):
    def parts(grey, width):
        document = docx.Document()
        holder = add_table(document, [["ID", "Text"], ["R-1", LOCK]]).cell(1, 1) if in_table else document
        if not in_table:
            document.add_paragraph(f"R-1: {LOCK}")
        holder.add_paragraph().add_run().add_picture(picture(grey), width)
        return read("a.docx", saved(document)).requirements[0].parts

    assert parts(0, 9000) == parts(0, 5000) != parts(9, 9000)


@pytest.mark.parametrize(
    ("run", "shown"),
    [
        ('<w:rPr><w:position w:val="8"/></w:rPr><w:t>6</w:t>', "⁶"),
        ('<w:rPr><w:position w:val="1"/></w:rPr><w:t>6</w:t>', "6"),
        (
            '<w:fldChar w:fldCharType="begin"><w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="%"/>'
            '<w:listEntry w:val="s"/></w:ddList></w:ffData></w:fldChar>',
            "s",
        ),
    ],
)
def test_shifted_digits_and_drop_down_fields(read, run, shown):
    document = docx.Document()
    document.add_paragraph("R-1: The door shall last 10")._p.append(parse_xml(f"<w:r {W}>{run}</w:r>"))
    assert read("a.docx", saved(document)).requirements[0].text == f"The door shall last 10{shown}"
