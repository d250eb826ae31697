"""A timeout that grows in a header changes each function that names it."""

import pytest

from eltor.formats.code import join_sources, read_source
from eltor.formats.code.file import dump, load

SOURCES = {
    "c": {
        "door.c": '#include "door.h"\nint wait(int t) { return t > TIMEOUT; }\nint idle(int t) { return t; }',
        "door.h": '#include "time.h"\n#define TIMEOUT (2 * SECOND)',
        "time.h": "enum { SECOND = 31 };",
        "lamp.h": "#define TIMEOUT 77",
        "lamp.c": "#define SECOND 77",
        "lamp.py": "SECOND = 77",
    },
    "c++": {
        "door.cpp": "static const int own = kTimeout;\nint wait() { return own; }\nint idle(int t) { return t; }",
        "limits.hpp": "namespace limits { constexpr int kTimeout = 31; constexpr int own = 77; }",
    },
    "python": {
        "door.py": "from limits import TIMEOUT\ndef wait(t): return t > TIMEOUT\ndef idle(t): return t",
        "limits/__init__.py": "TIMEOUT = 31\nt = 77",
        "lamp.py": "TIMEOUT = 77",
    },
    "java": {
        "Door.java": "class Door { int wait() { return Limits.TIMEOUT; } void idle() {} }",
        "Limits.java": "class Limits { static final int TIMEOUT = 31; }",
        "Lamp.java": "class Lamp { static final int TIMEOUT = 77; }",
    },
    "rust": {
        "door.rs": "fn wait() -> u8 { crate::TIMEOUT }\nfn idle() {}",
        "lib.rs": "pub const TIMEOUT: u8 = 31;\npub const OTHER: u8 = 77;",
    },
    "ada": {
        "door.adb": "package body Door is\nprocedure wait is begin delay TIMEOUT; end;\n"
        "procedure idle is begin null; end;\nend Door;",
        "door.ads": "package Door is\nTimeout : constant := 31.0;\nOther : constant := 77;\nend Door;",
    },
}


def watched(files, name, old="", new=""):
    read = (
        load(file, dump(read_source(file, text.replace(old, new).encode()))) for file, text in files.items()
    )
    code = join_sources(list(read))
    [at] = [at for at, artifact in enumerate(code.graph.elements) if artifact.name == name]
    return {part.name: part.digest for part in code.parts(at)}


@pytest.mark.parametrize("language", SOURCES)
def test_only_a_change_to_the_constant_that_is_meant_counts(language):
    files = SOURCES[language]
    before, after = watched(files, "wait"), watched(files, "wait", "31", "310")
    assert [name for name in before if before[name] != after[name]] == ["imported constants"]
    assert watched(files, "wait", "77", "770") == before
    assert watched(files, "wait", "= 31", "=   31") == before
    assert "imported constants" not in watched(files, "idle")


def test_constants_that_name_each_other_end():
    files = {"a.c": "int wait() { return ONE; }", "a.h": "#define ONE TWO", "b.h": "#define TWO ONE + 31"}
    assert watched(files, "wait") != watched(files, "wait", "31", "32")


ENUM = "int f() { return B; }"
RANGE = (
    "package body A is\ntype S is range 0..31;\nprocedure f (X : out S) is begin X := S'Last; end;\nend A;"
)


@pytest.mark.parametrize(
    ("files", "old", "new", "is_noticed"),
    [
        ({"a.c": "enum {A, B, C};" + ENUM}, "A, B", "B, A", True),
        ({"a.c": "enum {A, B, C};" + ENUM}, "A,", "A = 4,", True),
        ({"a.c": "enum {A = 4, B, C};" + ENUM}, "4", "5", True),
        ({"a.c": "enum {A = 4, B, C};" + ENUM}, "C}", "C, D}", False),
        ({"a.c": ENUM.replace("B", "SHUT"), "a.h": "enum {OPEN, SHUT};"}, "OPEN,", "", True),
        ({"a.c": "typedef unsigned char u; int f(u a) { return a; }"}, "char", "long", True),
        ({"a.c": "int f(speed_t a) { return a; }", "a.h": "typedef char speed_t;"}, "char", "long", True),
        ({"a.c": "struct s { char a; }; int f(struct s x) { return 1; }"}, "char a;", "char a, b;", True),
        ({"a.adb": RANGE}, "31", "32", True),
        ({"a.rs": "type Speed = u8;\nfn f(a: Speed) {}"}, "u8", "u16", True),
    ],
)
def test_enumerators_and_plain_types_count_as_constants(files, old, new, is_noticed):
    assert (watched(files, "f") != watched(files, "f", old, new)) == is_noticed


STRUCT = "struct door { char speed; };"
CLASS = "class Door { char speed; short lamp; int f(); };"
RECORD = "package A is\ntype Door is record Speed, Load : char; end record;\nend A;"
PYTHON = "class Door:\n def __init__(self):\n  self.speed = char\n  self.lamp = short\n"


@pytest.mark.parametrize(
    "files",
    [
        {"a.c": STRUCT + "struct door d; int f() { return d.speed; }"},
        {"a.c": "int f(struct door *d) { return sizeof *d; }", "b.h": STRUCT},
        {"a.c": '#include "types.h"\nint f() { return get()->speed; }', "types.h": STRUCT},
        {"a.c": "int f(t d) { return d.speed; }", "b.h": "typedef char u; typedef struct { u speed; } t;"},
        {"a.cpp": CLASS + "int Door::f() { return speed; }"},
        {"a.cpp": "int Door::f() { return speed; }", "b.hpp": CLASS.replace("f()", "g()")},
        {"A.java": "class A { char speed; short lamp; int f() { return speed; } }"},
        {"A.java": "class A { int f(B b) { return b.speed(); } }", "B.java": "record B(char speed) {}"},
        {"a.rs": "struct D { speed: char, lamp: short }\nimpl D { fn f(&self) { self.speed; } }"},
        {"a.ads": RECORD, "a.adb": "package body A is\nprocedure f is begin D.load := 1; end;\nend A;"},
        {"a.py": PYTHON + " def f(self): return self.speed"},
        {"a.py": "from door import get\ndef f(): return get().speed", "door.py": PYTHON},
        {"a.py": "class Door:\n speed: char\ndef f(): return Door(1)"},
    ],
)
def test_a_field_that_a_function_names_or_whose_record_it_names(files):
    before = watched(files, "f")
    assert watched(files, "f", "char", "long") != before
    assert watched(files, "f", "short", "long") == before


def test_a_field_of_the_same_name_in_an_unrelated_file_does_not_count():
    files = {"a.c": "int f(struct lamp l) { return l.speed; }", "other.h": STRUCT}
    assert watched(files, "f") == watched(files, "f", "char", "long")


IMPORTS = "import math as m\nfrom x import other, limit\n"


@pytest.mark.parametrize(
    ("imports", "is_noticed"),
    [
        ("import cmath as m\nfrom x import other, limit\n", True),
        ("import math as m\nfrom x import other as limit\n", True),
        ("import math as m\nfrom y import other, limit\n", True),
        ("from x import (\n  limit,\n  more,\n)\nfrom y import other\nimport os, math as m\n", False),
    ],
)
def test_what_an_imported_name_stands_for(imports, is_noticed):
    files = {"a.py": IMPORTS + "def f(): return m.sqrt(limit)"}
    assert (watched(files, "f") != watched(files, "f", IMPORTS, imports)) == is_noticed


ADA = (
    "package body A is\nC : Integer;\ntype R is (On);\nfor R'Size use 8;\n"
    "procedure f (V : R) is begin C := 1; end;\nend A;"
)
RUST = "use x::{a, y::{b as c}};\nfn f() { c() }"


@pytest.mark.parametrize(
    ("file", "text", "old", "new", "is_noticed"),
    [
        ("a.c", "char n; int f() { return n++; }", "char", "long", True),
        ("a.c", "char n; int f() { return 1; }", "char", "long", False),
        ("a.adb", ADA, "Integer", "Natural", True),
        ("a.adb", ADA, "8", "16", True),
        ("A.java", "import x.Limit; class A { int f() { return Limit.get(); } }", "x.", "y.", True),
        ("A.java", "import x.Other; class A { int f() { return Limit.get(); } }", "x.", "y.", False),
        ("a.rs", RUST, "b as", "d as", True),
        ("a.rs", RUST, "x::", "z::", True),
        ("a.rs", RUST, "x::{a, y::{b as c}}", "x::y::b as c", False),
        ("a.py", "class A(B):\n def f(self): pass", "(B)", "(C)", True),
        ("a.py", "class A(B):\n def f(self): pass", "A(B)", "Z(\n B,\n)", False),
        ("a.py", "class A:\n def f(self): pass", "class", "@frozen\nclass", True),
        ("a.py", "class A:\n def f(self): pass", "A:", "A():", False),
        ("A.java", "class A extends B { void f() {} }", "B", "C", True),
        ("a.cpp", "class A : public B { void f() {} };", "B", "C", True),
    ],
)
def test_variables_imports_and_the_head_of_its_class(file, text, old, new, is_noticed):
    assert (watched({file: text}, "f") != watched({file: text}, "f", old, new)) == is_noticed
