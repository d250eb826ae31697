import re

import pytest

from eltor.formats.code import join_sources, read_source
from tests.formats.code.samples import read


def links(file, text):
    return {(link.upper.id, link.lower.id) for link in read(file, text).stated_links if not link.is_tentative}


def candidates(file, text):
    return {link.upper.id for link in read(file, text).stated_links if link.is_tentative}


@pytest.mark.parametrize(
    ("comment", "ids"),
    [
        ("// [impl->dsn~door.open~2]", "dsn~door.open~2"),
        ("/* see [ impl~mine~1 -> dsn~a~1, dsn~b~3 >> utest ] */", "dsn~a~1 dsn~b~3"),
        ("// [impl->dsn~no-revision]", "dsn~no-revision"),
        ("// oft:off\n// [impl->dsn~a~1]\n// oft:on\n// [impl->dsn~b~1]", "dsn~b~1"),
        ("/**\n * @relation(A-1,\n *   A-2, scope=function, role=Implementation)\n */", "A-1 A-2"),
        ("// @relation{A-1,\n// A.2}", "A-1 A.2"),
        ("// @relation(skip, scope=file)", ""),
        ("// Write @relation(ID, scope=file) to link.", ""),
        ("// lobster-trace: req.Opens, req.Fast", "req.Opens req.Fast"),
        ("/// @requirement CB-#12, CB-#13", "CB-#12 CB-#13"),
    ],
)
def test_explicit_tags(comment, ids):
    assert links("a.c", f"int a;\n{comment}\nvoid f() {{}}") == {(id, "f") for id in ids.split()}


def test_a_plain_id_is_only_a_candidate():
    text = "/* REQ-1, SRS_DOOR_OPEN/[SWS_Can_00012]: reads UTF-8 (see R2.1). Well-known words. */\n// TODO: REQ-9"
    assert candidates("a.c", text) == {"REQ-1", "SRS_DOOR_OPEN", "SWS_Can_00012", "UTF-8", "R2.1"}
    assert not links("a.c", text)


def test_a_tag_has_its_place_and_outranks_the_plain_id():
    (link,) = read("a.c", "int a; // A-1\n  // @relation(A-1, scope=file)").stated_links
    assert (link.span, link.is_tentative) == ((1, 15, 1, 18), False)


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.c", 'char q = \'"\'; char *s = "// TAG";'),
        ("a.c", '#define S "/* TAG */"'),
        ("a.cpp", 'auto s = R"x(" )"\n// TAG\n)x";'),
        ("A.java", 'class A { String s = """\n// TAG\n"""; }'),
        ("a.py", 'x = """\n# TAG\n"""\nf(\n    "TAG"\n)'),
        ("a.rs", 'fn f<\'a>(x: &\'a str) { g(r#""\n// TAG"#); }'),
        ("a.adb", 'procedure P is begin Put (\'"\' & "-- TAG"); end P;'),
        ("a.ts", "const s = `\n// TAG\n`, t = '// TAG';"),
        ("a.sh", 'echo "# TAG"'),
    ],
)
def test_a_tag_in_a_string_is_none(file, text):
    assert not read(file, text.replace("TAG", "[impl->dsn~a~1] REQ-1")).stated_links


@pytest.mark.parametrize(
    ("file", "text", "lower"),
    [
        ("a.c", "/* TAG */\n#include <a.h>\nvoid f() {}", ""),
        ("a.c", "// TAG\n\nvoid f() {}", ""),
        ("a.c", "// TAG\nvoid f() {}", "f"),
        ("a.c", "void f() {} // TAG\nvoid g() {}", "f"),
        ("a.c", "void f() {}\n\n// TAG\nvoid g() {}", "g"),
        ("a.c", "void f() {\n  a();\n  // TAG\n}\nvoid g() {}", "f"),
        ("a.c", "int a;\n// TAG\n#ifdef A\nSTATIC void f() {}\n#endif", "f"),
        ("a.c", "int a;\n// TAG\nvoid f(void);\nvoid g() {}\nvoid f(void) {}", "f"),
        ("a.c", "int a;\n#define LIMIT 3 /* TAG */\nvoid f() {}", ""),
        ("a.cpp", 'TEST(A, B) { LOBSTER_TRACE("dsn~a~1"); }', "A.B"),
        ("A.java", "class A {\n  // TAG\n  int a = 1;\n  void f() {}\n}", "A"),
        ("A.java", "class A {\n  @Override\n  // TAG\n  void f() {}\n}", "A.f"),
        ("a.py", '"""TAG"""\ndef f(): pass', ""),
        ("a.py", "class A:\n  def f(self):\n    '''TAG'''", "A.f"),
        ("a.py", "def f():\n  a()\n  # TAG\ndef g(): pass", "f"),
        ("a.py", "def f():\n  a()\n# TAG\n@cache\ndef g(): pass", "g"),
        ("a.rs", "mod m {\n  //! TAG\n  fn f() {}\n}", "m"),
        ("a.rs", 'use a;\n#[doc = "TAG"]\n#[inline]\nfn f() {}', "f"),
        ("a.rs", "struct A;\n// TAG\nimpl A { fn f() {} }", "A"),
        ("a.ads", "package P is\n  procedure A;\n  -- TAG\n\n  procedure B;\nend P;", "P.A"),
        ("a.go", "// TAG\nfunc f() {}", ""),
        ("a.yaml", "a: 1 # TAG", ""),
        ("a.xml", "<a>\n<!-- TAG -->\n</a>", ""),
        ("a.feature", "@door TAG", ""),
    ],
)
def test_a_tag_belongs_to_what_its_comment_describes(file, text, lower):
    assert links(file, text.replace("TAG", "[impl->dsn~a~1]")) == {("dsn~a~1", lower)}


def test_scopes():
    text = """\
import a
# @relation(RANGE, scope=range_start)
class A:
    def f(self):
        # @relation(FILE, scope=file)
        # @relation(CLASS, scope=class)
        # @relation(INNER, scope=range_start)
        a()  # @relation(LINE, scope=line)
        # @relation(INNER, scope=range_end)
def g(): pass
# @relation(RANGE, scope=range_end)
def h(): pass
# @relation(BETWEEN, scope=range_start)
b = 1
# @relation(BETWEEN, scope=range_end)
def i(): pass
"""
    expected = "RANGE:A RANGE:g FILE: CLASS:A INNER:A.f LINE:A.f BETWEEN:"
    assert links("a.py", text) == {tuple(pair.split(":")) for pair in expected.split()}


def test_a_test_verifies_unless_the_tag_says_otherwise():
    text = """\
# A-1
import a
def test_a(): pass  # A-2
def test_b(): pass  # @relation(A-3, role=Implementation)
def helper(): pass  # A-4 [utest->dsn~a~1]
"""
    types = {link.upper.id: link.type for link in read("test_a.py", text).stated_links}
    assert {id for id, type in types.items() if type == "verifies"} == {"A-1", "A-2", "dsn~a~1"}
    assert {id for id, type in types.items() if type == "realises"} == {"A-3", "A-4"}


def test_a_tag_may_cover_the_code_that_another_names_and_excuse_code():
    named = read("a.c", "// [impl~motor~1->dsn~a~1]\nvoid f() {}\n// lobster-exclude: glue\nvoid g() {}")
    code = join_sources([named, read("b.c", "// [utest->impl~motor~1]\nvoid t() {}")])
    assert code.stated_links[1].upper == ("f", "a.c")
    assert code.exclusions == {code.graph.index_of["a.c#g"]: "glue"}


@pytest.mark.parametrize(
    ("project", "suffix", "tag"),
    [
        ("strictdoc", "py", r"SDOC-[A-Z]+-\d+"),
        ("openfasttrace", "java", r"(?://|\*) \[\w+ ?-> ?([\w.~-]+)\]"),
    ],
)
def test_the_samples_give_what_a_plain_search_finds(shared, project, suffix, tag):
    found, searched = set(), set()
    for path in (shared / "samples/chains" / project).rglob(f"*.{suffix}"):
        source = read_source(path.name, path.read_bytes())
        assert not source.problems
        found |= {(path, link.upper.id) for link in source.stated_links if not link.is_tentative}
        searched |= {(path, id) for id in re.findall(tag, path.read_text("utf-8"))}
    assert len(found) > 150
    assert found == searched
