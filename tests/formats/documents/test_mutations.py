"""No damage to a file makes a reader raise, or point outside the file."""

import io
import random
import zipfile

import pytest

from eltor.formats.text import decode, split_lines
from tests.formats.documents import (
    test_doorstop,
    test_markdown,
    test_reqif,
    test_spreadsheet,
    test_strictdoc,
    test_text,
    test_word,
)
from tests.formats.documents.watching.own_files import own_files

MUTATIONS = 150
SNIPPETS = [
    b"\n",
    b"\r",
    b"|",
    b'"',
    b"`",
    b"```",
    b"<",
    b">",
    b"[",
    b"*",
    b"\t",
    b"    ",
    b":",
    b"#",
    b"\xff",
    b"9" * 30,
    b"---\n",
    b"\\",
]
TEXT = "The door shall lock."


def markup(styles):
    return "".join(style.format(id=f"DR-{number}", text=TEXT) for number, style in enumerate(styles))


def word():
    document, add = test_word.numbered(("decimal", "DR-%1"), ("lowerRoman", "DR-%1.%2"))
    document.add_heading("Doors", 1)
    add(TEXT)
    add(TEXT, 1)
    table = test_word.add_table(document, [["ID", "Text"], ["R-1", TEXT], ["", TEXT]])
    table.cell(1, 0).merge(table.cell(2, 0))
    for style in list(document.styles):
        if style.name not in ("Normal", "Heading 1"):
            style.delete()
    return test_word.saved(document)


def reqif():
    objects = {
        "_a": {"ReqIF.ChapterName": "Doors"},
        "_b": {"ReqIF.ForeignID": "2", "ReqIF.Text": f"<x:p>{TEXT}</x:p>"},
    }
    return test_reqif.reqif(objects, {"Train": {"_a": {"_b": {}}}}, "DR-")


SEEDS = {
    **{f"rich/{name}": lambda data=data: data for name, data in own_files().items()},
    "a.md": lambda: "---\ntitle: x\n---\n" + markup(test_markdown.STYLES),
    "a.txt": lambda: "DOORS\n\n3.1 Locks\n\n" + markup(test_text.PLAIN_STYLES),
    "srs.txt": lambda: f"3 Doors\n3.1 {TEXT}\n3.2 {TEXT}\n  a) fast\n",
    "a.rst": lambda: "=====\nDoors\n=====\n\n" + "\n".join(test_text.RST_STYLES),
    "a.csv": lambda: f'Doors\nID;Title;Text;Type\nLocks;;;\nR-1;a;"{TEXT}\nb";x\nR-2;b;{TEXT};\n',
    "a.sdoc": lambda: test_strictdoc.SOURCE,
    "DR001.yml": lambda: test_doorstop.ITEM,
    "DR001.md": lambda: (
        f"---\nactive: true\nlevel: 1\nlinks: []\nnormative: true\n---\n\n# Locks\n\n{TEXT}\n"
    ),
    "a.reqif": reqif,
    "a.reqifz": lambda: test_reqif.archive({"a.reqif": reqif()}),
    "a.xlsx": lambda: test_spreadsheet.workbook(Doors=[["ID", "Text"], ["R-1", TEXT], [2, TEXT]]),
    "a.docx": word,
}


def mutated(data, chance):
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(data) + 1)
        end = start + chance.choice([0, 1, 2, 10, 80])
        elsewhere = chance.randrange(len(data) + 1)
        middle = chance.choice([b"", chance.choice(SNIPPETS), data[elsewhere : elsewhere + 40]])
        data = data[:start] if chance.random() < 0.1 else data[:start] + middle + data[end:]
    return data


def mutated_member(data, chance):
    """A change to the archive's own bytes rarely gets past its checksums."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist() if "Effects" not in name}
    name = chance.choice(
        [
            name
            for name in members
            if name.endswith(("document.xml", "numbering.xml", "sheet1.xml", "workbook.xml", ".reqif"))
        ]
    )
    return test_reqif.archive({**members, name: mutated(members[name], chance)})


@pytest.mark.parametrize("file", SEEDS)
def test_mutations(read, file):
    seed = SEEDS[file]()
    data = seed.encode() if isinstance(seed, str) else seed
    assert read(file, data).requirements
    chance = random.Random(file)
    for number in range(MUTATIONS):
        damaged = (mutated_member if data.startswith(b"PK") and number % 3 else mutated)(data, chance)
        document = read(file, damaged, named=True)
        assert document.requirements or document.problems or document.why_empty
        if document.is_text and document.requirements:
            lines = split_lines(decode(damaged))
            for requirement in document.requirements:
                for span in (requirement.span, requirement.id_span):
                    assert span[:2] <= span[2:]
                    assert span.end_column <= len(lines[span.end_line])
