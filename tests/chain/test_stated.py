"""Links that documents and models state, across files, after `eltor init` alone."""

import tomllib

import pytest

from tests.chain.conftest import SOFTWARE, SYSTEM


def reqif(id, relations=""):
    return f"""<REQ-IF xmlns="http://www.omg.org/spec/ReqIF/20110401/reqif.xsd"><CORE-CONTENT><REQ-IF-CONTENT>
<SPEC-TYPES><SPEC-OBJECT-TYPE IDENTIFIER="t" LONG-NAME="Requirement"><SPEC-ATTRIBUTES>
<ATTRIBUTE-DEFINITION-STRING IDENTIFIER="i" LONG-NAME="ReqIF.ForeignID"/>
<ATTRIBUTE-DEFINITION-STRING IDENTIFIER="x" LONG-NAME="ReqIF.Text"/></SPEC-ATTRIBUTES></SPEC-OBJECT-TYPE>
<SPEC-RELATION-TYPE IDENTIFIER="r" LONG-NAME="Trace"/></SPEC-TYPES>
<SPEC-OBJECTS><SPEC-OBJECT IDENTIFIER="_{id}"><TYPE><SPEC-OBJECT-TYPE-REF>t</SPEC-OBJECT-TYPE-REF></TYPE><VALUES>
<ATTRIBUTE-VALUE-STRING THE-VALUE="{id}">
<DEFINITION><ATTRIBUTE-DEFINITION-STRING-REF>i</ATTRIBUTE-DEFINITION-STRING-REF>
</DEFINITION></ATTRIBUTE-VALUE-STRING><ATTRIBUTE-VALUE-STRING THE-VALUE="It shall do {id}."><DEFINITION>
<ATTRIBUTE-DEFINITION-STRING-REF>x</ATTRIBUTE-DEFINITION-STRING-REF></DEFINITION></ATTRIBUTE-VALUE-STRING>
</VALUES></SPEC-OBJECT></SPEC-OBJECTS><SPEC-RELATIONS>{relations}</SPEC-RELATIONS></REQ-IF-CONTENT></CORE-CONTENT></REQ-IF>"""


def sdoc(id, more=""):
    return f"[DOCUMENT]\nTITLE: T\n\n[REQUIREMENT]\nUID: {id}\nSTATEMENT: It shall do {id}.\n{more}"


def need(id, more=""):
    return f"T\n=\n\n.. req:: Title\n   :id: {id}\n{more}\n   It shall do {id}.\n"


RELATION = """<SPEC-RELATION IDENTIFIER="l"><TYPE><SPEC-RELATION-TYPE-REF>r</SPEC-RELATION-TYPE-REF></TYPE>
<SOURCE><SPEC-OBJECT-REF>_SW-1</SPEC-OBJECT-REF></SOURCE><TARGET><SPEC-OBJECT-REF>_SYS-1</SPEC-OBJECT-REF></TARGET>
</SPEC-RELATION>"""
ITEM = "active: true\nlevel: 1\nlinks: {}\nnormative: true\ntext: It shall do it.\n"
DERIVATION = """package Software { import System::*; requirement <'SW-1'> b { doc /* It shall lock. */ }
#derivation connection { end #original ::> 'SYS-1'; end #derive ::> b; } }"""
FORMATS = {
    "markdown": {"system.md": SYSTEM, "software.md": SOFTWARE},
    "table": {"a.csv": "id,text\nSYS-1,It shall.", "b.csv": "id,text,parent\nSW-1,It shall too.,SYS-1"},
    "one table": {"a.csv": "id,text,parent\nSYS-1,It shall.,\nSW-1,It shall too.,SYS-1"},
    "strictdoc": {
        "a.sdoc": sdoc("SYS-1"),
        "b.sdoc": sdoc("SW-1", "RELATIONS:\n- TYPE: Parent\n  VALUE: SYS-1\n"),
    },
    "sphinx-needs": {"a.rst": need("SYS-1"), "b.rst": need("SW-1", "   :links: SYS-1\n")},
    "reqif": {"a.reqif": reqif("SYS-1"), "b.reqif": reqif("SW-1", RELATION)},
    "doorstop": {"sys/SYS-1.yml": ITEM.format("[]"), "sw/SW-1.yml": ITEM.format("[SYS-1]")},
    "sysml": {
        "a.sysml": "package System { requirement <'SYS-1'> a { doc /* It shall shut. */ } }",
        "b.sysml": DERIVATION,
    },
}
ITEMS = """\
## Doors
`req~doors~1`

The doors shall lock.

Needs: dsn

## Locking
`dsn~lock~1`

The controller locks above 3 km/h.

Covers:

* `req~doors~1`

Needs: impl, utest, itest

## Tooling
`dsn~tooling~1`

The compiler shall be qualified.
"""


@pytest.mark.parametrize("format", FORMATS)
def test_init_finds_the_levels_and_their_link_counts_and_may_not_dangle(empty, format):
    for file, text in FORMATS[format].items():
        empty.write(file, text)
    empty.run("init")
    levels = tomllib.loads((empty.root / "eltor.toml").read_text())["levels"]
    assert (list(levels)[:2], levels["sys"]["needs"]) == (["sys", "sw"], ["sw"])
    assert empty.links() == {("SYS-1", "SW-1"): "model-owned"}
    assert "sys -> sw: 1 of" in empty.run("check").stderr
    empty.log.unlink()
    file, text = list(FORMATS[format].items())[-1]
    empty.write(file, "SYS-9".join(text.rsplit("SYS-1", 1)))
    assert file in [row["file"] for row in empty.rows("check", expect=1) if row["code"] == "dangling"]


def test_without_levels_the_links_of_documents_are_left_alone_and_init_says_what_would_read_them(empty):
    empty.write("system.md", SYSTEM)
    empty.write("software.md", SOFTWARE + "\nParent: SYS-9\n")
    empty.write("eltor.toml", "")
    empty.run("check")
    assert "[levels.sw]" in empty.run("init").stdout
    assert empty.links() == {}


def test_untagged_code_is_proposed_in_comments(empty):
    empty.write("system.md", SYSTEM)
    empty.write("src/door.c", "void open(void) {}")
    empty.run("init")
    text = (empty.root / "eltor.toml").read_text()
    assert not tomllib.loads(text)
    empty.write("eltor.toml", text[text.index("# [levels") :].replace("# ", ""))
    assert empty.needs() == [("SYS-1", "code"), ("SYS-2", "code")]


def test_a_word_of_the_files_own_counts_once_it_is_declared(chain):
    chain.write("software.md", "# Software\n")
    chain.log.unlink()
    chain.write("b.sdoc", sdoc("SW-1", "RELATIONS:\n- TYPE: Parent\n  VALUE: SYS-1\n  ROLE: Mitigates\n"))
    chain.edit("eltor.toml", "software.md", "b.sdoc")
    assert 'link_types = ["mitigates"]' in chain.run("check", expect=1).stderr
    assert ("SYS-1", "software") in chain.needs()
    chain.prepend('link_types = ["Mitigates"]')
    assert ("SYS-1", "software") not in chain.needs()


@pytest.mark.parametrize(
    ("new", "status"),
    [("SYS-1, SYS-2", "model-owned"), ("SYS-1, SYS-2 (not at depots)", "suspect"), ("SYS-2", "suspect")],
)
def test_only_adding_to_a_link_field_leaves_the_other_links_alone(chain, new, status):
    chain.edit("software.md", "Parent: SYS-1", f"Parent: {new}")
    assert chain.links()["SW-1", "src/door.c#lock_door"] == status


def test_a_relation_to_a_source_file_counts_from_the_project_and_adding_one_is_quiet(empty):
    empty.write(
        "p/docs/a.sdoc", sdoc("SW-1", "RELATIONS:\n- TYPE: File\n  VALUE: src/a.py\n  FUNCTION: opens\n")
    )
    empty.write("p/src/a.py", "class Door:\n    def opens(self): pass\n")
    empty.write("p/src/b.py", "x = 1\n")
    empty.run("init")
    empty.edit("p/docs/a.sdoc", "RELATIONS:\n", "RELATIONS:\n- TYPE: File\n  VALUE: src/b.py\n")
    assert empty.links() == dict.fromkeys(
        [("SW-1", "p/src/a.py#Door.opens"), ("SW-1", "p/src/b.py")], "model-owned"
    )


@pytest.fixture
def items(empty):
    empty.write("spec.md", ITEMS)
    empty.write("src/Lock.java", "// [impl->dsn~lock~1]\nclass Lock {}")
    empty.write("test/LockTest.java", "class LockTest {\n// [utest->dsn~lock~1]\n@Test void locks() {} }")
    empty.run("init")
    return empty


def test_an_item_of_openfasttrace_needs_the_types_that_it_names(items):
    assert items.needs() == [("dsn~lock~1", "tests (itest)")]
    items.write("test/LockIT.java", "class LockIT {\n// [itest->dsn~lock~1]\n@Test void locks() {} }")
    assert "Passed. 2 of 2 requirements traced (100%)." in items.run("check").stderr


def test_a_new_revision_outdates_the_tags_and_breaks_no_link(items):
    items.edit("spec.md", "dsn~lock~1", "dsn~lock~2")
    items.edit("spec.md", "above 3", "above 4")
    outdated = [row["file"] for row in items.rows("check", expect=1) if row["code"] == "outdated"]
    assert outdated == ["src/Lock.java", "test/LockTest.java"]
    items.run("links", "confirm", "--all")
    assert {code for code, _ in items.findings()} == {"outdated"}
    for file in outdated:
        items.edit(file, "lock~1", "lock~2")
    items.run("check")


def test_a_model_that_two_levels_name_gives_one_its_requirements_and_the_other_its_elements(empty):
    requirement = "requirement <'R-1'> shut { doc /* It shall shut. */ }"
    case = "verification def Check { objective { verify shut; } }"
    empty.write(
        "m.sysml",
        f"package P {{ {requirement} part door; satisfy shut by door; satisfy lost by door; {case} }}",
    )
    assert [code for code, _ in empty.findings()] == ["unadopted", "dangling"]
    assert len(empty.links()) == 2
    empty.write("eltor.toml", '[levels.a]\nfiles = "m.sysml"\nneeds = "b"\n[levels.b]\nfiles = "*.sysml"')
    assert "a -> b: 1 of 1 traced" in empty.run("check", expect=1).stderr
    empty.edit("m.sysml", "satisfy shut by door;", "")
    assert empty.needs() == [("R-1", "b")]


def test_init_reads_any_file_that_a_document_links_to(empty):
    files = ("LICENSE", "tests/doors.itest", "src/door.c")
    relations = "".join(f"- TYPE: File\n  VALUE: {file}\n" for file in (*files, "gone.toml"))
    empty.write("docs/a.sdoc", sdoc("SW-1", f"RELATIONS:\n{relations}"))
    for file in files:
        empty.write(file, "int x;\n")
    empty.run("init")
    assert set(empty.links()) == {("SW-1", file) for file in files}
    assert empty.findings() == [("dangling", "SW-1 -> gone.toml: that file is missing, or in no level")]
    assert empty.needs() == []


def test_a_requirement_that_is_added_to_any_model_has_the_needs_that_init_proposed(empty):
    derivation = "#derivation connection { end #original ::> a; end #derive ::> b; }"
    needs = "requirement <'R-1'> a { doc /* Light. */ } requirement <'R-2'> b { doc /* Thin. */ }"
    empty.write("needs.sysml", f"package Needs {{ {needs} {derivation} }}")
    empty.write("design.sysml", "package Design { part door; satisfy Needs::a by door; }")
    empty.run("init")
    empty.edit("design.sysml", "part door;", "part door; requirement <'R-3'> c { doc /* Red. */ }")
    assert empty.needs() == [("R-3", "design"), ("R-2", "design")]
