"""The links that documents state."""

import re

import pytest

from eltor.formats.documents import read_document
from tests.formats.documents.test_reqif import archive, reqif, values
from tests.formats.documents.watching.own_files import own_files

LOCK = "The door shall lock."


def links(document):
    """Each as upper end, type and lower end. An end in the stating file has a dot in front."""

    def named(end):
        return f".{end.id}" if end.file == document.file else "#".join(filter(None, [end.file, end.id]))

    return [f"{named(link.upper)} {link.type} {named(link.lower)}" for link in document.links]


def with_relations(source, *relations):
    types = "".join(
        f'<SPEC-RELATION-TYPE IDENTIFIER="t{word}" LONG-NAME="{word}"/>' for _, word, _ in relations
    )
    xml = "".join(
        f"<SPEC-RELATION><SOURCE><SPEC-OBJECT-REF>{start}</SPEC-OBJECT-REF></SOURCE>"
        f"<TARGET><SPEC-OBJECT-REF>{end}</SPEC-OBJECT-REF></TARGET>"
        f"<TYPE><SPEC-RELATION-TYPE-REF>t{word}</SPEC-RELATION-TYPE-REF></TYPE></SPEC-RELATION>"
        for start, word, end in relations
    )
    source = source.replace("</SPEC-TYPES>", f"{types}</SPEC-TYPES>")
    return source.replace("<SPECIFICATIONS>", f"<SPEC-RELATIONS>{xml}</SPEC-RELATIONS><SPECIFICATIONS>")


OBJECTS = {
    "_a": {"ID": "A", "Text": LOCK},
    "_b": {"ID": "B", "Text": LOCK},
    "_h": {"ID": "H", "Heading": "Doors"},
}


@pytest.mark.parametrize(
    ("relation", "expected"),
    [
        (("_a", "Satisfies", "_b"), [".B realises .A"]),
        (("_a", "is refined by", "_b"), [".A refines .B"]),
        (("_a", "deriveReqt", "_b"), [".B derives .A"]),
        (("_a", "Verified By", "_x"), [".A verifies _x"]),
        (("_x", "verifies", "_a"), [".A verifies _x"]),
        (("_x", "satisfies", "_y"), ["_y realises _x"]),
        (("_a", "CrossRefLink", "_b"), [".B crossreflink .A"]),
        (("_a", "CrossRefLink", "_h"), []),
        (("_a", "satisfies", "_h"), ["H realises .A"]),
    ],
)
def test_reqif(read, relation, expected):
    assert links(read("a.reqif", with_relations(reqif(OBJECTS), relation))) == expected


def test_reqif_across_the_members_of_an_archive(read):
    lower = with_relations(reqif({"_a": OBJECTS["_a"]}), ("_a", "refines", "_b"))
    data = archive({"a.reqif": lower, "b.reqif": reqif({"_b": OBJECTS["_b"]})})
    assert links(read("a.reqifz", data)) == [".B refines .A"]


def test_strictdoc(read):
    source = f"""
        [REQUIREMENT]
        UID: R-1
        STATEMENT: {LOCK} See [LINK: R-9].
        RELATIONS:
        - TYPE: Parent
          VALUE: S-1
        - TYPE: Child
          VALUE: T-1
          ROLE: Verifies
        - TYPE: File
          VALUE: src\\door.c
          FUNCTION: lock
    """
    document = read("a.sdoc", source)
    assert links(document) == ["S-1 derives .R-1", ".R-1 verifies T-1", ".R-1 realises src/door.c#lock"]
    assert [link.span.line for link in document.links] == [4, 6, 9]


def test_strictdoc_in_markdown(read):
    source = f"""
        ## Locking

        **UID**: R-1 \\
        **Relations**:
        - **Type**: Parent \\
          **ID**: S-1 \\
          **Role**: Refines
        - **Type**: File \\
          **Path**: src/door.c

        **Statement**: {LOCK}
    """
    document = read("a.md", source)
    assert [(r.id, r.name, r.text) for r in document.requirements] == [("R-1", "Locking", LOCK)]
    assert links(document) == ["S-1 refines .R-1", ".R-1 realises src/door.c"]


def test_doorstop(read):
    assert links(read("DR001.yml", own_files()["DR001.yml"])) == [
        "SYS001 derives .DR001",
        "SYS002 derives .DR001",
        ".DR001 realises src/door.c",
    ]


def test_sphinx_needs():
    options = (
        ":satisfies: S_1[version==1],\n      S_2\n   :links: A_1\n   :blocks: B_1\n   :jira: J-1\n   :tests:"
    )
    source = f".. req:: A\n   :id: R_1\n   {options}\n\n   {LOCK} See :need:`R_9`.\n".encode()
    expected = ["S_1 realises .R_1", "S_2 realises .R_1", "A_1 links .R_1"]
    assert links(read_document("docs/a/a.rst", source)) == expected
    settings = {"docs/conf.py": b'needs_extra_links = [{"option": "blocks", "incoming": "is blocked by"}]'}
    assert links(read_document("docs/a/a.rst", source, read_sibling=settings.get)) == [
        *expected,
        "B_1 blocks .R_1",
    ]


def test_openfasttrace(read):
    source = """
        ## Locking
        `dsn~lock~2`

        Doors lock, as `req~other~1` says.

        Covers:

        * [`req~lock~3`](srs.md#locking)
        * req~shut~1

        Depends:
        - `dsn~power~1`

        Needs: utest, impl

        ## Test
        `stest~lock~1`

        Try it.

        Covers:
        * `dsn~lock~2`
    """
    document = read("a.md", source)
    assert links(document) == [
        "req~lock~3 realises .dsn~lock~2",
        "req~shut~1 realises .dsn~lock~2",
        "dsn~power~1 depends .dsn~lock~2",
        ".dsn~lock~2 verifies .stest~lock~1",
    ]
    assert dict(document.requirements[0].attributes)["Needs"] == "utest, impl"


@pytest.mark.parametrize(
    ("file", "source", "expected"),
    [
        (
            "a.csv",
            f"ID;Text;Parent\nR-1;{LOCK};n/a\nR-2;{LOCK};R-1, S-1\n",
            [".R-1 derives .R-2", "S-1 derives .R-2"],
        ),
        ("a.csv", f"ID;Text;Parent ID\n1;{LOCK};0\n2;{LOCK};1\n", [".1 derives .2"]),
        ("a.csv", f"ID;Text;Derived from;Related\nR-1;{LOCK};EN-14752 and S-1;R-7\n", ["S-1 derives .R-1"]),
        (
            "a.md",
            f"## R-1\n\n{LOCK}\n\nRefines: S-1\n\nImplements: S-2\n",
            ["S-1 refines .R-1", "S-2 realises .R-1"],
        ),
        ("a.md", f"## R-1\n\n{LOCK}\n\n### R-1.1\n\n{LOCK}\n\nReferences: R-1\n", []),
    ],
)
def test_columns_and_fields(read, file, source, expected):
    assert links(read(file, source)) == expected


def test_samples_agree_with_a_plain_search(shared):
    chains = shared / "samples" / "chains"
    paths = [*chains.glob("strictdoc/docs/*.sdoc"), *chains.glob("openfasttrace/doc/spec/*.md")]
    assert paths
    for path in paths:
        text = path.read_text()
        found = re.findall(r"^- TYPE: \w+\n(?:  FORMAT: .*\n)?  (?:VALUE|PATH): (.*)", text, re.MULTILINE)
        for listed in re.findall(r"^Covers:\s*((?:^[-*+] .*\n)+)", text, re.MULTILINE):
            found += re.findall(r"^\W+(\w+~[\w.-]+~\d+)", listed, re.MULTILINE)
        document = read_document(path.name, path.read_bytes())
        read = [link.upper.id if link.lower.file == path.name else link.lower.file for link in document.links]
        assert sorted(read) == sorted(found) != [], path


@pytest.mark.parametrize(("name", "is_noticed"), [("Text", True), ("Author", False)])
def test_the_values_of_a_reqif_relation_are_watched(read, name, is_noticed):
    def parts(value):
        source = with_relations(reqif(OBJECTS | {"_c": {name: "Kim"}}), ("_a", "satisfies", "_b"))
        source = source.replace("<SPEC-RELATION>", f"<SPEC-RELATION>{values({name: value})}")
        return read("a.reqif", source).requirements[0].parts

    assert (parts("Ann") != parts("Bob")) == is_noticed
