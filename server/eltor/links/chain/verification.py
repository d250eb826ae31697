"""What the results of tests say of the requirements above them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from posixpath import basename, splitext
from typing import NamedTuple

from eltor.core.end import CODE, REQUIREMENTS, Ref
from eltor.core.grouping import grouped
from eltor.core.link import VERIFIES
from eltor.formats.code import SUFFIXES, CodeContents, SourceFile, kinds
from eltor.formats.code.origin import is_test_path
from eltor.formats.results import Outcome, ReportedCase, Results, worst_of_runs
from eltor.links.chain.chain import Chain
from eltor.links.state import LinkState

_Tested = tuple[Ref, Sequence[ReportedCase]]
_Runs = Collection[tuple[str, SourceFile]]
"""Reports, each with a file that its tests depend on."""


class TestResult(NamedTuple):
    """Of a test, or of a class or file whose own set-up failed or whose tests are not known one by one."""

    test: Ref
    outcome: Outcome
    message: str = ""


class Verification:
    """For one snapshot."""

    def __init__(
        self, state: LinkState, chain: Chain, results: Results | None, outdated: Callable[[_Runs], _Runs]
    ) -> None:
        """`results` is None where the settings name no reports. `outdated` picks those whose file changed since."""
        self._outdated = outdated
        self._state, self._chain, self._results = state, chain, results
        self.is_expected = results is not None
        self._graph = state.artifacts.index(CODE).graph

    def tests(self, ref: Ref) -> Sequence[TestResult]:
        """Those that links lead down to from it, and for code those that it holds. The worst first."""
        if not self.is_expected:
            return ()
        held = self._current({ref: self._held(ref.number)})[ref] if ref.group == CODE else ()
        # A test may be up to date for one requirement and not for another.
        worst_last = sorted({*self._below.get(ref, ()), *held}, key=_rank)
        found = {result.test: result for result in worst_last}.values()
        return sorted(found, key=lambda result: (-_rank(result)[0], result.test))

    def outcome(self, ref: Ref) -> Outcome | None:
        """The worst of its tests. None if it has none."""
        return next((result.outcome for result in self.tests(ref)), None)

    def is_verified(self, ref: Ref) -> bool:
        """Whether all tests below it passed, and it has some of its own or on each of its branches."""
        return self.outcome(ref) is Outcome.PASSED and self._is_tested(ref, set())

    def _is_tested(self, ref: Ref, above: set[Ref]) -> bool:
        if ref in self._own:
            return True
        levels = self._state.judge.levels
        lowers = {link.lower for link in self._state.below(ref) if link.lower and link.covers} - above
        # A requirement that is marked as needing no link has no branch to test.
        branches = [
            lower
            for lower in lowers
            if lower.group == REQUIREMENTS
            and not (
                levels.needs(lower)
                and all(self._chain.is_excused(lower, need) for need in levels.needs(lower))
            )
        ]
        if not branches:
            return ref in self._below
        return all(self._is_tested(lower, above | {ref}) for lower in branches)

    @cached_property
    def _own(self) -> Mapping[Ref, list[TestResult]]:
        """By the artifacts that are linked to them directly."""
        levels = self._state.judge.levels
        tests = grouped(
            (link.upper, test)
            for link in self._state.links
            if link.upper and link.lower and link.lower.group == CODE and link.traces
            # Code that realises a requirement may hold tests of other things.
            if link.type == VERIFIES
            or levels.is_of_tests(levels.of(link.lower))
            or self._graph.elements[link.lower.number].kind == kinds.TEST
            for test in self._held(link.lower.number) or self._of_whole_file(link.lower, link.type)
        )
        return self._current(tests)

    def _current(self, tests: Mapping[Ref, list[_Tested]]) -> dict[Ref, list[TestResult]]:
        """A pass counts while the test's file, and the code below what it is linked to, are as they were in its run."""
        runs = {}
        for upper, own in tests.items():
            tested = self._code_below(upper)
            for test, cases in own:
                reports = {case.report for case in cases if case.outcome is Outcome.PASSED}
                sources = (self._source(test), *tested)
                runs[upper, test] = [(report, source) for report in reports for source in sources]
        outdated = self._outdated({run for some in runs.values() for run in some})
        return {
            upper: [
                _result(test, cases, {run[0]: run[1].file for run in runs[upper, test] if run in outdated})
                for test, cases in own
            ]
            for upper, own in tests.items()
        }

    def _code_below(self, upper: Ref) -> list[SourceFile]:
        """Not all code: a build may run only the tests of the modules that changed."""
        levels = self._state.judge.levels
        code = (ref for ref in (upper, *self._chain.descendants(upper)) if ref.group == CODE)
        return list(
            dict.fromkeys(self._source(ref) for ref in code if not levels.is_of_tests(levels.of(ref)))
        )

    def _source(self, ref: Ref) -> SourceFile:
        contents = self._state.artifacts.index(CODE).source
        assert isinstance(contents, CodeContents)
        return contents.source_of(ref.number)

    @cached_property
    def _below(self) -> Mapping[Ref, set[TestResult]]:
        found: dict[Ref, set[TestResult]] = {}
        for ref, results in self._own.items():
            for upper in (ref, *self._chain.ancestors(ref)):
                found.setdefault(upper, set()).update(results)
        return found

    def _held(self, at: int) -> list[_Tested]:
        assert self._results
        cases = self._results.cases.get(at, ())
        own = Ref(CODE, at), cases
        if self._graph.elements[at].kind == kinds.TEST:
            return [own]
        inner = [result for child in self._graph.children.get(at, ()) for result in self._held(child)]
        return [own, *inner] if worst_of_runs(cases) is Outcome.FAILED else inner

    def _of_whole_file(self, ref: Ref, type: str) -> list[_Tested]:
        """In a language whose tests are not read, a file has the cases that name it."""
        file = self._graph.elements[ref.number].file
        if splitext(file)[1].lower() in SUFFIXES or not (type == VERIFIES or is_test_path(file)):
            return []
        names = (file, basename(file), splitext(basename(file))[0])
        return [(ref, next(filter(None, map(self._unknown_cases.get, names)), []))]

    @cached_property
    def _unknown_cases(self) -> Mapping[str, list[ReportedCase]]:
        """By each name that they may give their file."""
        assert self._results
        return grouped(
            (name, case)
            for case in self._results.unknown
            for written in {case.source, case.classname, case.suite} - {""}
            for name in {written, basename(written), written.rpartition(".")[2]}
        )


def _rank(result: TestResult) -> tuple[int, str]:
    return list(Outcome).index(result.outcome), result.message


def _result(test: Ref, cases: Sequence[ReportedCase], changed: Mapping[str, str]) -> TestResult:
    """`changed` has a file that changed since, for each outdated report. A failure stands until it is replaced."""
    cases = [case for case in cases if case.report not in changed or case.outcome is Outcome.FAILED]
    if changed and not cases:
        report = min(changed)
        return TestResult(
            test, Outcome.MISSING, f"run it again: {changed[report]} changed after {report} was made"
        )
    outcome = worst_of_runs(cases) or Outcome.MISSING
    return TestResult(test, outcome, next((case.message for case in cases if case.outcome is outcome), ""))
