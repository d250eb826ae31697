from xml.sax.saxutils import quoteattr

import pytest

from eltor.formats.code import join_sources, read_source
from eltor.formats.results import Results, read_report

FAILURE, SKIPPED = '<failure message="no"/>', "<skipped/>"


def case(classname, name, inside="", **attributes):
    written = " ".join(
        f"{key}={quoteattr(value)}"
        for key, value in {"classname": classname, "name": name, **attributes}.items()
    )
    return f"<testcase {written}>{inside}</testcase>"


def report(*cases, file="junit.xml"):
    suites = f"<testsuites><testsuite><testsuite>{''.join(cases)}</testsuite></testsuite></testsuites>"
    return read_report(file, suites.encode())


def outcomes(sources, *reports, kind="test"):
    graph = join_sources([read_source(file, text.encode()) for file, text in sources.items()]).graph
    results = Results(graph, reports)
    return {
        one.uri if len(sources) > 1 else one.id: results.outcome(index)
        for index, one in enumerate(graph.elements)
        if one.kind == kind
    }


@pytest.mark.parametrize(
    ("inside", "attributes", "outcome"),
    [
        ("<system-out>error</system-out>", {"status": "run"}, "passed"),
        ("<error>boom</error>", {}, "failed"),
        (SKIPPED + FAILURE, {}, "failed"),
        (FAILURE + "<rerunFailure/>", {}, "failed"),
        ("<flakyFailure/>", {}, "passed"),
        (SKIPPED, {}, "skipped"),
        ("", {"status": "notrun", "result": "suppressed"}, "skipped"),
        ("", {"status": "disabled"}, "skipped"),
        ("", {"status": "fail"}, "failed"),
    ],
)
def test_the_outcome_of_a_case(inside, attributes, outcome):
    (found,) = report(case("A", "b", inside, **attributes)).cases
    assert (found.outcome, found.is_flaky) == (outcome, "flaky" in inside)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b'<testsuite><testcase name="a"/>', "cut short"),
        (b"<coverage/>", "no JUnit report"),
        (b'<!DOCTYPE a [<!ENTITY e "x">]><testsuite name="&e;"/>', "entity"),
    ],
)
def test_a_bad_report_credits_nothing(data, cause):
    found = read_report("a.xml", data)
    assert not found.cases
    assert cause in found.problems[0].message


def test_pytest():
    source = """
def test_speeds(speed): pass
def test_opens(): pass
def test_opens_fast(): pass
class Shared:
    def test_locks(self): pass
class TestFront(Shared):
    def test_opens(self): pass
class TestRear(Shared): pass
"""
    module = "tests.test_door"
    cases = report(
        case(module, "test_speeds[a.b::c[1]]"),
        case(module, "test_speeds[2]", SKIPPED),
        case(module, "test_opens"),
        case(f"{module}.TestFront", "test_locks"),
        case(f"{module}.TestRear", "test_locks", FAILURE),
        case("other.tests.test_door", "test_opens_fast"),
    )
    assert outcomes({"tests/test_door.py": source}, cases) == {
        "test_speeds": "skipped",
        "test_opens": "passed",
        "test_opens_fast": "missing",
        "Shared.test_locks": "failed",
        "TestFront.test_opens": "missing",
    }


def test_a_module_that_cannot_be_imported_has_failed():
    sources = {"tests/test_a.py": "def test_a(): pass", "a.py": "def f(): pass"}
    broken = report(case("", "tests.test_a", "<error/>"))
    assert outcomes(sources, broken, kind="file") == {"tests/test_a.py": "failed", "a.py": None}


def test_namesakes_are_told_apart_by_their_project_or_not_credited():
    sources = {
        "a/tests/test_x.py": "def test_x(): pass",
        "b/tests/test_x.py": "def test_x(): pass\ndef test_y(): pass",
    }
    x, y = case("tests.test_x", "test_x"), case("tests.test_x", "test_y")
    assert list(outcomes(sources, report(x)).values()) == ["missing", "missing", "missing"]
    assert list(outcomes(sources, report(x, file="a/build/junit.xml")).values()) == [
        "passed",
        "missing",
        "missing",
    ]
    assert list(outcomes(sources, report(x, y)).values()) == ["missing", "passed", "passed"]


def test_several_reports():
    sources = {"test_a.py": "def test_a(): pass\ndef test_b(): pass"}
    linux = report(case("test_a", "test_a", SKIPPED), case("test_a", "test_b", FAILURE), file="linux.xml")
    windows = report(case("test_a", "test_a"), case("test_a", "test_b"), file="windows.xml")
    assert outcomes(sources, linux, windows) == {"test_a": "passed", "test_b": "failed"}


JAVA = {
    "src/test/java/com/acme/DoorTest.java": """package com.acme;
class DoorTest extends Base {
    @Test void opens() {}
    @Test @DisplayName("closes (slowly)") void closes() {}
    @ParameterizedTest void speeds(int speed) {}
    @ParameterizedTest void speeds(List<String> speeds, int... more) {}
    @Nested class Locked { @Test void opens() {} }
}
abstract class Base { @Test void inherited() {} }"""
}


def test_surefire():
    name = "com.acme.DoorTest"
    cases = report(
        case(name, "opens"),
        case(name, "inherited"),
        case(name, "speeds(int)[1]"),
        case(name, "speeds{List, int[]}[1]", FAILURE),
        case(f"{name}$Locked", "opens", SKIPPED),
        case("org.other.DoorTest", "closes"),
    )
    assert list(outcomes(JAVA, cases).values()) == [
        "passed",
        "missing",
        "passed",
        "failed",
        "skipped",
        "passed",
    ]


@pytest.mark.parametrize(
    ("runs", "outcome"),
    [
        ({"[1] 1": "", "[1] a": ""}, "passed"),
        ({"[1] 1": "", "[2] 2": ""}, "missing"),
        ({"[1] 1": "", "[1] a": FAILURE}, "missing"),
    ],
)
def test_gradle_only_numbers_the_runs_of_a_parameterised_test(runs, outcome):
    names = {"opens()": "", "closes (slowly)": "", **runs}
    cases = report(*(case("com.acme.DoorTest", name, inside) for name, inside in names.items()))
    assert list(outcomes(JAVA, cases).values())[:4] == ["passed", "passed", outcome, outcome]
    assert (outcomes(JAVA, cases, kind="type")["DoorTest"] == "failed") == (FAILURE in runs.values())


GTEST = {
    "door_test.cc": "TEST(Door, Opens) {} TEST(Door, DISABLED_Off) {} "
    "TEST_P(Speed, Opens) {} TYPED_TEST(Typed, Opens) {}"
}


def test_gtest():
    cases = report(
        case("Door", "DISABLED_Off", status="notrun"),
        case("Door/Speed", "Opens/0", FAILURE),
        case("Typed/Door", "Opens", file="C:\\work\\door_test.cc"),
        case("Door", "Opens", file="/work/other_test.cc"),
    )
    assert list(outcomes(GTEST, cases).values()) == ["missing", "skipped", "failed", "passed"]


def test_ctest():
    names = {
        "unit.Door.Opens": "run",
        "Door.Off": "disabled",
        "All/Speed.Opens/1.5": "fail",
        "Typed.Opens<a.b>": "run",
    }
    cases = report(*(case(name, name, status=status) for name, status in names.items()))
    assert list(outcomes(GTEST, cases).values()) == ["passed", "skipped", "failed", "passed"]


def test_a_whole_executable_or_a_name_in_two_of_them_credits_no_test():
    sources = {"a_test.cc": "TEST(Door, Opens) {}", "b_test.cc": "TEST(Door, Opens) {}"}
    assert set(outcomes(sources, report(case("a_test", "a_test"), case("Door", "Opens"))).values()) == {
        "missing"
    }
    assert list(outcomes(sources, report(case("Door", "Opens", file="../b_test.cc"))).values()) == [
        "missing",
        "passed",
    ]


def test_catch2_unity_and_aunit():
    sources = {
        "a.cpp": 'TEST_CASE("opens") {} TEST_CASE_METHOD(Rig, "locks") {} TEST_CASE("closes") {}',
        "test/test_a.c": '#include "unity.h"\nvoid test_a(void) {} void test_b(void) {}',
        "a.adb": "package body A is procedure X (T : Test) is null; procedure R is begin "
        'Register_Routine (T, X\'Access, "it opens"); end R; end A;',
    }
    cases = report(
        case("run.global", "opens/slowly"),
        case("run.Rig", "locks", FAILURE),
        case("com.acme.DoorTest", "closes"),
        case("test/test_a", "test_a"),
        case("test_other", "test_b"),
        case("Doors", "it opens"),
    )
    assert list(outcomes(sources, cases).values()) == [
        "passed",
        "failed",
        "missing",
        "passed",
        "missing",
        "passed",
    ]


UNIT = "#[cfg(test)] mod tests { #[test] fn opens() {} }"


@pytest.mark.parametrize(
    ("classname", "name", "file"),
    [
        ("my-door", "tests::opens", "my_door/src/lib.rs"),
        ("my-door", "lock::tests::opens::case_1", "my_door/src/lock/mod.rs"),
        ("my-door", "lock::bolt::tests::opens", "my_door/src/lock/bolt.rs"),
        ("my-door::bin/my-door", "tests::opens", "my_door/src/main.rs"),
        ("my-door::bin/tool", "tests::opens", "my_door/src/bin/tool.rs"),
        ("my-door::whole", "tests::opens", "my_door/tests/whole.rs"),
        ("brake", "tests::opens", "brake/src/lib.rs"),
        ("neither", "tests::opens", None),
    ],
)
def test_nextest(classname, name, file):
    own = [
        "src/lib.rs",
        "src/lock/mod.rs",
        "src/lock/bolt.rs",
        "src/main.rs",
        "src/bin/tool.rs",
        "tests/whole.rs",
    ]
    sources = dict.fromkeys(["brake/src/lib.rs", *(f"my_door/{path}" for path in own)], UNIT)
    found = outcomes(sources, report(case(classname, name)))
    assert [uri for uri, outcome in found.items() if outcome == "passed"] == [f"{file}#tests.opens"] * bool(
        file
    )


def test_another_crate_does_not_pass_for_the_only_one_that_is_read():
    cases = report(
        case(
            "door",
            "tests::opens",
            SKIPPED,
        ),
        case("brake", "tests::opens"),
        file="a.xml",
    )
    assert outcomes({"door/src/lib.rs": UNIT}, cases) == {"tests.opens": "skipped"}
    assert outcomes({"src/lib.rs": UNIT}, cases) == {"tests.opens": "missing"}
