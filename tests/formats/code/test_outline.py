import re

import pytest

from eltor.formats.code import READER, join_sources, read_source
from eltor.formats.code.origin import why_foreign
from tests.formats.code.samples import SOURCES, outline, read

OUTLINES = {
    "door.c": "door_t=type wait_for open_door Door_Init ISR(TIMER0_vect)",
    "door.cpp": "Door=type Door.Door Door.~Door Door.open() Door.open(const·vector<int>&,bool) Door.width "
    'Door.operator== Door.operator·bool twice DoorTest.Opens=test the·door·"closes"=test',
    "Door.java": "Door=type Door.Door Door.open() Door.open(List<String>,int...) Door.State=type "
    "Door.State.isShut Door.opens=test",
    "door.py": "Door=type Door.width Door.open make_router make_router.route DoorTest=type DoorTest.test_opens=test",
    "door.rs": "Door=type Door.open Door.fmt(Display) Door.fmt(Debug) tests=module tests.opens=test",
    "door.adb": "Train.Doors=module Train.Doors.State=type Train.Doors.Open(Door) Train.Doors.Open.Is_Safe "
    "Train.Doors.Open(Door,Boolean,Boolean) Train.Doors.Check_Open=test Train.Doors.Register_Tests",
}


@pytest.mark.parametrize("file", SOURCES)
def test_functions_types_and_tests_are_named(file):
    expected = {}
    for word in OUTLINES[file].replace("operator==", "operator≡").split():
        id, _, kind = word.partition("=")
        expected[id.replace("·", " ").replace("≡", "==")] = kind or "function"
    assert outline(file, SOURCES[file]) == expected
    assert not read(file, SOURCES[file]).problems


@pytest.mark.parametrize(
    ("file", "id", "text"),
    [
        ("door.c", "", "Drives the doors."),
        ("door.c", "open_door", "Opens the door if the train stands."),
        ("door.cpp", "Door", "A door of a coach."),
        ("door.cpp", "Door.open()", "Opens it wide."),
        ("Door.java", "Door.open()", "Opens it."),
        ("door.py", "", "Drives the doors."),
        ("door.py", "Door", "A door of a coach."),
        ("door.py", "Door.open", "Opens it."),
        ("door.py", "DoorTest", ""),
        ("door.rs", "", "Drives the doors."),
        ("door.rs", "Door", "A door of a coach."),
    ],
)
def test_the_doc_comment_is_the_text(file, id, text):
    assert {one.id: one.text for one in read(file, SOURCES[file]).artifacts}[id] == text


def test_ada_describes_a_declaration_below_it():
    text = "package P is\n   procedure A;\n   --  About A.\n\n   --  About B.\n   procedure B;\nend P;"
    assert [one.text for one in read("p.ads", text).artifacts[2:]] == ["About A.", "About B."]


def test_a_definition_outside_its_class_is_where_the_artifact_is():
    artifacts = {one.id: one for one in read("door.cpp", SOURCES["door.cpp"]).artifacts}
    line = SOURCES["door.cpp"].split("\n").index("void Door::open() {")
    assert artifacts["Door.open()"].id_span[:1] == (line,)
    assert artifacts["Door.open()"].parent == "Door"


def test_columns_count_characters():
    (_, function) = read("a.c", "/* größe 😀 */ int größe(void) { return 1; }").artifacts
    assert (function.id, function.id_span) == ("größe", (0, 18, 0, 23))


def test_overloads_keep_their_ids_when_reordered_or_their_parameters_renamed():
    first = outline("a.cpp", "void f(int a) {}\nvoid f(const char *b, long) {}")
    assert first == outline("a.cpp", "void f(const char* text, long n = 1) {}\nvoid f(const int count) {}")
    assert set(first) == {"f(int)", "f(const char*,long)"}


def test_a_namespace_is_named_only_where_it_tells_two_apart():
    text = "namespace a { void f() {} void g() {} }\nnamespace b { void f() {} }"
    assert set(outline("a.cpp", text)) == {"a.f", "b.f", "g"}


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("#ifdef A\nvoid f(int a) {\n#else\nvoid f(long a) {\n#endif\n}\nvoid g() {}", "f g"),
        ("#ifdef A\nvoid f() { a(); }\n#else\nvoid f() { b(); }\n#endif", "f"),
        ('#ifdef __cplusplus\nextern "C" {\n#endif\nvoid f(void);\n#ifdef __cplusplus\n}\n#endif', "f"),
        ("#if 0\nThis isn't code (\n#endif\nvoid f() {}", "f"),
        ("BEGIN_DECLS\nEXPORT int CALL f(void) NOTHROW;\nSTATIC INLINE BOOL g(void) { return 1; }", "f g"),
        ("void TIMER_IRQ(void) {}\nint (*handler)(int);\nTimer timer(30);\nREGISTER(x);", "TIMER_IRQ"),
        ("struct stat { int a; };\nint stat(struct stat *s) { return 0; }", "stat stat(stat*)"),
        ("class PID { Q_OBJECT\n public:\n  PID(int gain) {}\n};", "PID PID.PID"),
        ("void PREFIXED(open)(int door) {}\nvoid g() {}", "PREFIXED(open) g"),
    ],
)
def test_macros_and_conditions_cost_no_function(text, ids):
    assert set(outline("a.h", text)) == set(ids.split())


@pytest.mark.parametrize(
    ("file", "text", "tests"),
    [
        ("t.c", '#include "unity.h"\nvoid setUp(void) {}\nvoid test_opens(void) {}', {"test_opens"}),
        ("t.c", "void test_lamp(void) {}", set()),
        ("t.cpp", 'TEST_P(A, B) {}\nTYPED_TEST(A, C) {}\nSCENARIO("x") {}', {"A.B", "A.C", "Scenario: x"}),
        ("test_a.py", "def test_a(): pass\n@pytest.fixture\ndef test_b(): pass\ndef c(): pass", {"test_a"}),
        ("lamp.py", "def test_lamp(): pass", set()),
        ("A.java", "class A extends TestCase { void testA() {} void b() {} }", {"A.testA"}),
        ("a.rs", "#[test]\n#[ignore]\nfn a() {}\n#[cfg(test)]\nfn b() {}\n#[rstest]\nfn c() {}", {"a", "c"}),
        ("t.ads", "package T is procedure Test_A (X : in out Test); procedure B; end T;", {"T.Test_A"}),
    ],
)
def test_tests_are_recognised(file, text, tests):
    assert {id for id, kind in outline(file, text).items() if kind == "test"} == tests


@pytest.mark.parametrize(
    ("file", "whole", "half"),
    [
        ("door.c", "if (speed > 0 && door->speed != -1) {", "if (speed > 0 &&"),
        ("door.c", "'x');\n    }", "'x');"),
        ("door.c", "\"moving: a  b\", 'x');", '"moving'),
        ("door.c", "int open_door(door_t *door, int speed)", "int open_door(door_t *do"),
        ("door.cpp", "void Door::open() {", "void Door::op"),
        ("Door.java", "public void open() {", "public void open("),
        ("Door.java", "// in seconds\n    }", ""),
        ("door.py", "def open(self, speed=0):", "def open(self, sp"),
        ("door.py", '"""Opens it."""', '"""Opens'),
        ("door.py", "(speed,))", "(speed,"),
        ("door.rs", "match speed {", "match spe"),
        ("door.adb", "end if;", "end"),
        ("door.adb", "(D : in out Door) is", "(D : in"),
    ],
)
def test_a_half_typed_function_costs_no_other(file, whole, half):
    assert whole in SOURCES[file]
    others = {id for id in outline(file, SOURCES[file]) if not re.search(r"(?i)(^|\.)open(?!s)", id)}
    assert others <= set(outline(file, SOURCES[file].replace(whole, half)))


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        (b"int a;\n/* REQ-1\nvoid f() {}", 1, "not closed"),
        (b"int a;\n<<<<<<< HEAD\nint b;\n=======\n>>>>>>> other\n", 1, "merge conflict"),
        (b"int a;\n// @relation(REQ-1, scope=file\n", 1, "not closed"),
        (b"int a;\nint\0b; /* and more text */\n", 1, "NUL"),
        (b"namespace a {" * 5000 + b"}" * 5000, 0, "nested"),
        (b" " * (33 << 20), 0, "32 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named(data, line, cause):
    (problem,) = read_source("a.cpp", data).problems
    assert problem.span.line == line
    assert cause in problem.message


def test_the_ranker_gets_the_words_of_each_body_and_what_it_names():
    motor = "class Motor { void run() {} }"
    door = 'class Door {\n  void open(Motor m) { /* gently */ m.run(); log("now open"); }\n}'
    code = join_sources([read("Door.java", door), read("Motor.java", motor)])
    opening = code.graph.index_of["Door.java#Door.open"]
    assert code.body(opening) == ("open Motor m m run log", "gently", "now open")
    assert code.body(code.graph.parents[opening]).identifiers == "Door"
    named = {(source, code.graph.elements[target].id) for source, _, target in code.graph.references}
    assert named == {(opening, "Motor"), (opening, "Motor.run")}


@pytest.mark.parametrize("file", SOURCES)
def test_the_cached_form_gives_the_same(file):
    mark = {"py": "#", "adb": "--"}.get(file.partition(".")[2], "//")
    tags = ["[impl~a~1->dsn~b~2] REQ-1", "lobster-exclude: glue", "@relation("]
    source = read(file, SOURCES[file] + "".join(f"{mark} {tag}\n" for tag in tags))
    loaded = READER.load(file, READER.dump(source))
    assert source.problems and source.exclusions and source.aliases and len(source.stated_links) == 2
    assert vars(loaded) == vars(source)


@pytest.mark.parametrize(
    ("file", "head", "why"),
    [
        ("third_party/zlib/a.c", b"", "vendored"),
        ("web/node_modules/", b"", "vendored"),
        ("src/main/java/com/acme/vendor/A.java", b"", ""),
        ("src/door.pb.cc", b"", "generated"),
        ("a.c", b"/*\n * This file was automatically generated by a tool.\n */", "generated"),
        ("a.go", b"// Code generated by stringer. DO NOT EDIT.\n", "generated"),
        ("a.c", b"// Checks the code that is generated by the tool.\n", ""),
        ("a.py", b'HEADER = "# Auto-generated, do not edit"\n', ""),
        ("a.js", b"var a=1;" * 1000, "minified"),
        ("a.o", b"\x7fELF\0\0", "binary"),
        ("a.c", "int a;\n".encode("utf-16"), ""),
    ],
)
def test_foreign_files_are_told(file, head, why):
    assert why_foreign(file, head) == why
