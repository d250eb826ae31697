import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eltor.formats.code import read_source
from eltor.formats.code.languages import language_of
from tests.formats.code.samples import SOURCES, changed, digests, read


@pytest.mark.parametrize("file", SOURCES)
def test_any_one_word_or_sign_changed_is_noticed_by_all_that_hold_it(file):
    text = SOURCES[file]
    source, before = read(file, text), digests(file, text)
    unwatched = [match.span() for match in re.finditer(r"2020|-{10}|// namespace train|(?<=Open )--", text)]
    pieces = [m for m in re.finditer(r"\w+|\S", text) if not any(a <= m.start() < b for a, b in unwatched)]
    for piece in random.Random(1).sample(pieces, 120):
        other = f"{piece[0]}7" if piece[0][-1].isalnum() else "%"
        after = digests(file, text[: piece.start()] + other + text[piece.end() :])
        for one, extents in zip(source.artifacts, source.details.extents, strict=True):
            if any(start <= piece.start() < end for start, end in extents):
                assert after.get(one.id) != before[one.id], (one.id, text[piece.start() - 20 : piece.end()])


def respaced(file, text, choose):
    """With other space between the tokens of a line, another indentation, and blank lines in bodies."""
    tokens = language_of(file).scan(text)
    pieces, last = [], 0
    for start, value in zip(tokens.starts, tokens.values, strict=True):
        gap = text[last:start]
        line = text[text.rfind("\n", 0, start) + 1 : start]
        is_free = not line.startswith("#") and not file.endswith(".py")
        if gap == " " or (not gap and last and value in "),;"):
            gap = choose([" ", "   ", "\t", *(["\n"] if is_free else [])])
        elif gap.isspace():
            gap = gap.replace("\n", choose(["\n", "  \n", "\n\n"])).replace("    ", "\t")
        else:
            gap = gap.replace("    ", "\t")
        pieces += (gap, value)
        last = start + len(value)
    return "".join(pieces) + text[last:]


@pytest.mark.parametrize("file", SOURCES)
@pytest.mark.parametrize("seed", range(5))
def test_other_spacing_changes_nothing(file, seed):
    text = respaced(file, SOURCES[file], random.Random(seed).choice)
    assert text != SOURCES[file]
    assert digests(file, text.replace("\n", "\r\n")) == digests(file, SOURCES[file])


@pytest.mark.parametrize(
    ("file", "before", "after"),
    [
        ("a.py", "x = f('a\"', [1, 2], 0XF)", 'x = f(\n  "a\\"",\n  [1, 2,],\n  0xf,\n)'),
        (
            "a.py",
            "def f():\n  if a and b: return c, d",
            "def f():\n    if (a\n  and b):\n        return (c, d)",
        ),
        ("a.py", "a(); b(x=c + 'de')", "a()\nb(x=(c + 'd'\n 'e'))"),
        ("a.py", "def f():\n  '''A b\n  c.'''", 'def f():\n    """\n    A\n    b c.\n    """'),
        ("a.py", "f(a)\ndef g(): pass", "f(\n    a\n)\ndef g(): pass"),
        ("a.c", "/* A b c. */\nint a[] = {1};", "// A b\n// c.\nint a[] = {\n 1,\n};"),
        ("a.c", "/** A b c. */\n#define A(x) x + 1", "/**\n * A b\n * c.\n */\n#  define A(x) \\\n x+1"),
        ("a.c", 'char *s = "ab";', 'char* s = "a"\n "b";'),
        ("a.c", "// Copyright 2020 Acme\nint a;", "// Copyright 2020-2031 Acme\nint a;"),
        ("a.c", "void f() {}", "// [impl->dsn~a~1]\nvoid f() {}"),
        ("a.cpp", "namespace a { A<B<int> > x; }", "namespace a {\nA<B<int>> x;\n}  // namespace a"),
        ("A.java", 'class A { String s = x + "ab"; }', 'class A { String s = x + ("a"\n + "b"); }'),
        ("A.java", 'class A { String s = """\n a\n """; }', 'class A { String s = """\n    a\n    """; }'),
        (
            "a.rs",
            "fn f(a: u8) { match a { 0 => g(|x| x), _ => h() } }",
            "fn f(a: u8,) { match a { 0 => { g(|x| { x },) } _ => h(), } }",
        ),
        ("a.adb", "procedure P is begin Run (X); end P;", "PROCEDURE P IS BEGIN RUN (x); END P;"),
        ("a.c", "int a; // gr\u00fcn", "int a; // gru\u0308n"),
        ("a.ts", "f(a,b)", "f(\n  a, b\n)"),
        ("a.yaml", "a:\n  b: 1\n", "a:  \r\n\r\n    b: 1"),
    ],
)
def test_what_formatters_do_changes_nothing(file, before, after):
    assert not changed(file, before, after)


@pytest.mark.parametrize(
    ("file", "before", "after"),
    [
        ("a.py", "if a:\n  b()\n  c()", "if a:\n  b()\nc()"),
        ("a.py", "return_\nx", "return_ x"),
        ("a.py", "x = (a,)", "x = (a)"),
        ("a.py", "x[a,]", "x[a]"),
        ("a.py", "assert (a, b)", "assert a, b"),
        ("a.py", "[(a for a in b)]", "[a for a in b]"),
        ("a.py", "x = (a + b) * c", "x = a + b * c"),
        ("a.py", "x = r'\\n'", "x = '\\n'"),
        ("a.c", "#define A(x) x", "#define A (x) x"),
        ("a.c", "#define A 1\n+ 2", "#define A 1 + 2"),
        ("a.c", "int x = a - -b;", "int x = a-- b;"),
        ("a.c", 'char *s = "a b";', 'char *s = "a  b";'),
        ("a.c", 'char *s = "\\x1" "2";', 'char *s = "\\x12";'),
        ("a.c", "void f() {\n a();\n}", "void f() {\n // a();\n}"),
        ("A.java", 'class A { int n = "a" + "b".length(); }', 'class A { int n = "ab".length(); }'),
        ("a.rs", "fn f() { let x = (a,); }", "fn f() { let x = (a); }"),
        ("a.adb", "procedure P is begin Put ('a'); end P;", "procedure P is begin Put ('A'); end P;"),
        ("a.yaml", "a:\n  b: 1\n  c: 2", "a:\n  b: 1\nc: 2"),
        ("a.sh", "run --force", "run force"),
    ],
)
def test_layout_that_has_meaning_is_watched(file, before, after):
    assert "" in changed(file, before, after)


@pytest.mark.parametrize(
    ("file", "old", "new", "ids"),
    [
        ("door.c", "BASE 3", "BASE 30", {"open_door"}),
        ("door.c", "#if HAS_TIMER", "#if 0", {"wait_for"}),
        ("door.c", "tick()", "tock()", {"ISR(TIMER0_vect)"}),
        ("door.cpp", "int width = 2", "int width = 3", {"Door", "Door.Door"}),
        ("door.cpp", "motor.open", "motor.shut", {"Door", "Door.open()"}),
        ("Door.java", "TIMEOUT = 3", "TIMEOUT = 30", {"Door", "Door.open()"}),
        ("door.py", "TIMEOUT = 3", "TIMEOUT = 30", {"Door", "Door.open"}),
        ("door.py", "Nothing follows", "More follows", {"Door", "Door.open"}),
        ("door.rs", "u32 = 3", "u32 = 30", {"Door", "Door.open"}),
        ("door.rs", "cfg(test)", "cfg(never)", {"tests", "tests.opens"}),
        ("door.adb", "3.0", "30.0", {"Train.Doors", "Train.Doors.Open(Door)"}),
    ],
)
def test_a_change_reaches_what_depends_on_it_and_nothing_else(file, old, new, ids):
    assert changed(file, SOURCES[file], SOURCES[file].replace(old, new)) == {"", *ids}


@pytest.mark.parametrize(
    ("file", "old", "new", "id", "new_id"),
    [
        ("door.c", "wait_for", "pause_for", "wait_for", "pause_for"),
        ("door.cpp", r"(?<!motor\.)\bopen\b", "unlock", "Door.open()", "Door.unlock()"),
        ("door.cpp", r"\bDoor\b", "Gate", "Door", "Gate"),
        ("door.cpp", r"\bDoor\b", "Gate", "Door.operator==", "Gate.operator=="),
        ("door.cpp", r"Opens\)", "Unlocks)", "DoorTest.Opens", "DoorTest.Unlocks"),
        ("door.cpp", "closes", "shuts", 'the door "closes"', 'the door "shuts"'),
        ("Door.java", r"\bDoor\b", "Gate", "Door.Door", "Gate.Gate"),
        ("door.py", r"\bopen\b", "unlock", "Door.open", "Door.unlock"),
        ("door.rs", r"\bDoor\b", "Gate", "Door.open", "Gate.open"),
        ("door.adb", r"\bOpen\b", "Unlock", "Train.Doors.Open(Door)", "Train.Doors.Unlock(Door)"),
    ],
)
def test_a_rename_keeps_the_content(file, old, new, id, new_id):
    assert digests(file, re.sub(old, new, SOURCES[file]))[new_id] == digests(file, SOURCES[file])[id]


def test_a_rename_that_turns_a_call_into_recursion_does_not():
    assert digests("a.py", "def f(): g()")["f"] != digests("a.py", "def g(): g()")["g"]


def test_parts_show_the_code_as_written():
    source = read("Door.java", SOURCES["Door.java"])
    index = [one.id for one in source.artifacts].index("Door.open()")
    assert {part.name: part.text for part in source.parts(index)} == {
        "context": "public class Door extends Part<Door> implements Closeable",
        "code": "/** Opens it. */\npublic void open() {\n    wait(TIMEOUT); // in seconds\n}",
        "comments": "/** Opens it. */\n// in seconds",
        "constants": "private static final int TIMEOUT = 3;",
    }


@pytest.mark.parametrize("file", [*SOURCES, "door.ts", "door.txt"])
@given(data=st.data())
def test_no_damage_raises_or_repeats_an_id(file, data):
    text = SOURCES.get(file, SOURCES["door.c"])
    start, end = sorted(data.draw(st.integers(0, len(text))) for _ in range(2))
    source = read_source(
        file, (text[:start] + data.draw(st.text("{}()\"'/*#\n;:é", max_size=3)) + text[end:]).encode()
    )
    ids = [one.id for one in source.artifacts]
    assert len(set(ids)) == len(ids) > 0
    assert all(source.parts(index) for index in range(len(ids)))
