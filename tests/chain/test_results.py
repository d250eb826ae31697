"""The results of tests, at the requirements above them."""

import pytest

from tests.chain.conftest import TEST_LOCKS


def report(*cases):
    written = (
        f'<testcase classname="{where}" name="{name}">{inside}</testcase>' for where, name, inside in cases
    )
    return f"<testsuite>{''.join(written)}</testsuite>"


@pytest.fixture
def tested(chain):
    chain.prepend('results = ["build/*.xml"]')
    chain.write(
        "build/a.xml",
        report(("tests.test_door", "test_locks", ""), ("tests.test_door", "test_buzzer", "<failure/>")),
    )
    return chain


def verified(bench):
    return {row["requirement"] for row in bench.rows("list", "results") if row["verified"] == "yes"}


def test_a_passed_test_verifies_what_is_above_it_and_an_unlinked_one_fails_nothing(tested):
    assert "system: 1 of 2 verified by tests" in tested.run("check").stderr
    assert verified(tested) == {"SYS-1", "SW-1"}


@pytest.mark.parametrize(
    ("case", "said"),
    [
        (("test_locks", '<failure message="3 &gt; 4"/>'), 'failed ("3 > 4")'),
        (("test_locks", "<skipped/>"), "was skipped"),
        (("test_other", ""), "has no result"),
    ],
)
def test_any_other_outcome_shows_at_each_requirement_above(tested, case, said):
    tested.run("check")
    tested.write("build/a.xml", report(("tests.test_door", *case)))
    assert tested.findings() == [
        ("unverified", f"{id} is not verified: {TEST_LOCKS} {said}") for id in ("SW-1", "SYS-1")
    ]


def test_a_branch_without_tests_leaves_the_requirement_above_unverified(tested):
    tested.run("links", "accept", "SYS-1", "SW-2")
    assert verified(tested) == {"SW-1"}
    tested.run("links", "needs-no-link", "SW-2")
    assert verified(tested) == {"SYS-1", "SW-1"}


def test_a_linked_file_of_tests_has_the_outcomes_of_all(tested):
    tested.run("links", "accept", "SW-2", "tests/test_door.py")
    assert tested.findings() == [
        ("unverified", "SW-2 is not verified: tests/test_door.py#test_buzzer failed")
    ]


def test_a_file_in_another_language_has_the_cases_that_name_it(tested):
    tested.write("tests/buzzer.test.js", "// SW-2\nit('sounds', () => {});")
    assert "has no result" in tested.findings()[0][1]
    tested.write("build/b.xml", report(("tests/buzzer.test.js", "sounds", "")))
    assert "SW-2" in verified(tested)


@pytest.mark.parametrize("content", [None, "<testsuite><testcase"])
def test_a_missing_or_torn_report_never_passes(tested, content):
    (tested.root / "build/a.xml").unlink()
    if content:
        tested.write("build/a.xml", content)
    assert {code for code, _ in tested.findings()} == {"unreadable", "unverified"}


def test_tests_among_rust_code_are_of_the_level_of_tests(tested):
    tested.write("src/lib.rs", "// SW-2\nfn buzz() {}\nmod tests {\n// SW-2\n#[test]\nfn buzzes() {}\n}")
    assert tested.needs() == [("SYS-2", "software")]
    assert tested.findings() == [
        ("unverified", "SW-2 is not verified: src/lib.rs#tests.buzzes has no result")
    ]


@pytest.mark.parametrize(
    ("counts", "after", "is_verified"),
    [('failures="0"', "", True), ('failures="10"', "", False), ("", '<error message="crash"/>', False)],
)
def test_a_failure_of_the_suite_that_names_no_case(chain, counts, after, is_verified):
    case = '<testcase classname="tests.test_door" name="test_locks"/>'
    chain.write("junit.xml", f"<testsuites><testsuite {counts}>{case}{after}</testsuite></testsuites>")
    chain.prepend('results = ["junit.xml"]')
    assert {row["verified"] for row in chain.rows("list", "results")} == {"yes" if is_verified else "no"}
