"""A document in each format, with all that may stand in a requirement."""

import io
from pathlib import Path

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl import Workbook

from tests.formats.documents.test_reqif import archive, reqif
from tests.formats.documents.test_word import add_table, with_footnote

NAMESPACES = nsdecls("w", "m") + ' xmlns:v="urn:schemas-microsoft-com:vml"'


def word():
    document = docx.Document()

    def add(xml):
        document.element.body[-1].addprevious(parse_xml(f"<w:p {NAMESPACES}>{xml}</w:p>"))

    def math(text):
        return f"<m:r><m:t>{text}</m:t></m:r>"

    document.add_heading("Locks", 1)
    paragraph = document.add_paragraph("DR-1: The door shall lock for 10")
    paragraph.add_run("6").font.superscript = True
    paragraph.add_run(" cycles.")._r.append(parse_xml(f'<w:footnoteReference {NAMESPACES} w:id="2"/>'))
    document.add_paragraph("It does so within 3 s.")
    fraction = f"<m:f><m:num>{math('s')}</m:num><m:den>{math('2 t')}</m:den></m:f>"
    add(f"<m:oMathPara><m:oMath>{fraction}</m:oMath></m:oMathPara>")
    add(
        '<w:r><w:pict><v:shape style="width:90pt;height:30pt"><v:textbox><w:txbxContent>'
        "<w:p><w:r><w:t>Not in the depot</w:t></w:r></w:p></w:txbxContent></v:textbox></v:shape></w:pict></w:r>"
    )
    document.add_paragraph("Order of the signals", "Caption")
    add_table(document, [["Mode", "Time"], ["Emergency", "1 s"]])
    document.add_paragraph("ASIL: D")
    document.add_heading("Steps", 1)
    document.add_heading("DR-2 Extending", 2)
    document.add_paragraph("The step shall extend when:")
    document.add_paragraph("the platform is low", "List Bullet")
    document.add_heading("Winter", 3)
    add('<w:ins w:id="9" w:author="K"><w:r><w:t>It is heated to 5 degrees.</w:t></w:r></w:ins>')
    document.add_heading("Horns", 1)
    add_table(
        document,
        [["ID", "Requirement", "Max"], ["DR-3", "The horn shall sound.\nRationale: safety", "95 dB"]],
    )
    document.add_heading("Lamps", 1)
    add_table(
        document, [["ID", "DR-4"], ["Description", "The lamp shall shine."], ["Colour of light", "white"]]
    )
    used = {paragraph.style.name for paragraph in document.paragraphs}
    for style in [style for style in document.styles if style.name not in used]:
        style.delete()
    return with_footnote(document, "Down to minus 25 degrees.")


def workbook():
    book = Workbook()
    for row in [
        ["ID", "Requirement", "Max", "Share", "Status"],
        ["DR-1", "The supply shall stay within the limits.", 32.5, 0.25, "approved"],
        [None, "Also in winter.", 28],
        ["DR-2", "The door shall lock.", "=C2*2", 0.5, "draft"],
    ]:
        book.active.append(row)
    book.active["C2"].number_format = '0.0 "V"'
    book.active["D2"].number_format = "0%"
    book.save(data := io.BytesIO())
    return data.getvalue()


def exchange():
    text = (
        '<x:div>The door shall last 10<x:sup>6</x:sup> cycles, see <x:a href="icd.pdf">the interface</x:a>.'
        '<x:object data="clock.png">Timing</x:object><x:table><x:tr><x:td>low</x:td><x:td>16</x:td></x:tr></x:table>'
        "</x:div>"
    )
    objects = {
        "_a": {"ID": "DR-1", "ReqIF.Name": "Life", "ReqIF.Text": text, "ASIL": "D", "Status": "draft"},
        "_b": {
            "ID": "DR-2",
            "ReqIF.Text": "The door shall open.",
            "ReqIF.ChapterName": "Opening",
            "Max": "4",
        },
    }
    return reqif(objects, {"Doors": {"_a": {}, "_b": {}}}).encode()


def own_files():
    files = {path.name: path.read_bytes() for path in sorted(Path(__file__).with_name("files").iterdir())}
    packed = archive({"doors.reqif": exchange(), "clock.png": b"picture"})
    return files | {
        "doors.docx": word(),
        "doors.xlsx": workbook(),
        "doors.reqif": exchange(),
        "doors.reqifz": packed,
    }
