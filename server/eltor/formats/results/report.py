"""One file of JUnit XML."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple
from xml.etree.ElementTree import Element

from eltor.core.source import FILE_START, Problem, Span
from eltor.formats.unreadable import UnreadableError
from eltor.formats.xml import read_tree

_ROOTS = ("testsuites", "testsuite")
# GoogleTest and CTest write no element for a disabled test, only one of these as its status or result.
_NOT_RUN = frozenset({"notrun", "disabled", "suppressed", "skipped", "ignored"})
_FAILED = frozenset({"fail", "failed", "error"})
_MAX_MESSAGE = 500


class Outcome(StrEnum):
    """From the best to the worst."""

    PASSED = "passed"
    SKIPPED = "skipped"
    MISSING = "missing"
    FAILED = "failed"


class ReportedCase(NamedTuple):
    """One run of a test, as its report names it."""

    report: str
    classname: str
    name: str
    outcome: Outcome
    message: str = ""
    suite: str = ""
    source: str = ""
    """The path of the test's file, where the report gives it."""
    is_flaky: bool = False
    """Whether it passed only when it was run again."""
    span: Span = FILE_START


class ResultFile(NamedTuple):
    """One that cannot be read whole has a problem and no cases."""

    file: str
    cases: Sequence[ReportedCase] = ()
    problems: Sequence[Problem] = ()


def read_report(file: str, data: bytes) -> ResultFile:
    """Never raises."""
    try:
        # junitparser's own parser would expand entities, and gives no places.
        root, spans = read_tree(data, {"testcase"})
        if root.tag not in _ROOTS:
            raise UnreadableError(
                f"this is no JUnit report: it starts with <{root.tag}>, not <testsuites> or <testsuite>"
            )
    except UnreadableError as error:
        return ResultFile(file, problems=[error.problem(file)])
    suites = {
        case: suite for suite in root.iter() if suite.tag in _ROOTS for case in suite.iterfind("testcase")
    }
    cases = {case: _case(file, case, suites.get(case, root), span) for case, span in spans.items()}
    for suite in (suite for suite in root.iter() if suite.tag in _ROOTS):
        held = list(suite.iter("testcase"))
        if cause := _unplaced_failure(suite, [cases[case] for case in held]):
            cases |= {case: cases[case]._replace(outcome=Outcome.FAILED, message=cause) for case in held}
    return ResultFile(file, list(cases.values()))


def _unplaced_failure(suite: Element, cases: Sequence[ReportedCase]) -> str:
    """A crash or a failed tear-down that none of the suite's cases accounts for. It may concern any of them."""
    if any(case.outcome is Outcome.FAILED or case.is_flaky for case in cases):
        return ""
    for child in suite:
        if child.tag in ("error", "failure"):
            return f"its suite failed: {child.get('message') or child.text or child.tag}"[:_MAX_MESSAGE]
    is_counted = any(suite.get(name, "").strip("0 ").isdigit() for name in ("failures", "errors"))
    # A failure of an inner suite without cases is counted again by the suites around it.
    is_inside = any(
        inner.find(tag) is not None for inner in suite.iter("testsuite") for tag in ("error", "failure")
    )
    return "its suite counts a failure, and names no case" if is_counted and not is_inside else ""


def _case(file: str, element: Element, suite: Element, span: Span) -> ReportedCase:
    from junitparser import Skipped, TestCase

    case = TestCase.fromelem(element)  # type: ignore[no-untyped-call]
    results = sorted(case.result, key=lambda result: isinstance(result, Skipped))
    states = {element.get("status", "").lower(), element.get("result", "").lower()}
    is_rerun = element.find("rerunFailure") is not None or element.find("rerunError") is not None
    if (results and not isinstance(results[0], Skipped)) or states & _FAILED or is_rerun:
        outcome = Outcome.FAILED
    else:
        outcome = Outcome.SKIPPED if results or states & _NOT_RUN else Outcome.PASSED
    return ReportedCase(
        file,
        (case.classname or "").strip(),
        (case.name or "").strip(),
        outcome,
        (results[0].message or results[0].text or "").strip()[:_MAX_MESSAGE] if results else "",
        suite.get("name", ""),
        element.get("file", "").replace("\\", "/"),
        element.find("flakyFailure") is not None or element.find("flakyError") is not None,
        span,
    )
