import pytest

from eltor.formats.documents import read_document

ITEM = (
    "active: true\nheader: |\n  Locking\nlevel: 1.1\nlinks:\n- SYS1: x\n"
    "normative: true\ntext: |\n  The door **shall**\n  lock.\n"
)


def read_in_document(file, source):
    settings = {"reqs/.doorstop.yml": b"settings:\n  prefix: DR\n"}
    return read_document(file, source.encode(), read_sibling=settings.get)


def test_yaml_item(read):
    (item,) = read("reqs/DR001.yml", ITEM).requirements
    assert (item.id, item.name, item.text, item.span.line) == ("DR001", "Locking", "The door shall lock.", 7)


def test_markdown_item():
    (item,) = read_in_document(
        "reqs/DR-LOCK.md", "---\nlevel: 1\n---\n\n# Locking\n\nDoors lock.\n"
    ).requirements
    assert (item.id, item.name, item.text, item.span.line) == ("DR-LOCK", "Locking", "Doors lock.", 4)


@pytest.mark.parametrize(("flag", "codes"), [("active", []), ("normative", ["stray"])])
def test_inactive_items_and_headings(read, flag, codes):
    document = read("reqs/DR001.yml", ITEM.replace(f"{flag}: true", f"{flag}: false"))
    assert (document.requirements, [problem.code for problem in document.problems]) == ((), codes)


@pytest.mark.parametrize(
    ("source", "line"), [("text: 'The door\nlevel: 1\nx: 'y'\n", 2), ("acti", 0), ("", 0)]
)
def test_half_typed(source, line):
    assert [problem.span.line for problem in read_in_document("reqs/DR001.yml", source).problems] == [line]


def test_other_files_of_the_folder():
    for file in ("reqs/.doorstop.yml", "reqs/ci-2.yml", "reqs/notes-1.md"):
        document = read_in_document(file, "settings:\n  prefix: DR\n")
        assert (document.requirements, document.problems) == ((), ())
