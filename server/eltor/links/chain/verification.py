"""What the results of tests say of the requirements above them."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from posixpath import basename, splitext
from typing import NamedTuple

from eltor.core.end import CODE, REQUIREMENTS, Ref
from eltor.core.grouping import grouped
from eltor.core.link import VERIFIES
from eltor.formats.code import SUFFIXES, kinds
from eltor.formats.code.origin import is_test_path
from eltor.formats.results import Outcome, ReportedCase, Results, worst_of_runs
from eltor.links.chain.chain import Chain
from eltor.links.state import LinkState


class TestResult(NamedTuple):
    """Of a test, or of a class or file whose own set-up failed or whose tests are not known one by one."""

    test: Ref
    outcome: Outcome
    message: str = ""


class Verification:
    """For one snapshot."""

    def __init__(self, state: LinkState, chain: Chain, results: Results | None) -> None:
        """`results` is None where the settings name no reports."""
        self._state, self._chain, self._results = state, chain, results
        self.is_expected = results is not None
        self._graph = state.artifacts.index(CODE).graph

    def tests(self, ref: Ref) -> Sequence[TestResult]:
        """Those that links lead down to from it, and for code those that it holds. The worst first."""
        if not self.is_expected:
            return ()
        found = {*self._below.get(ref, ()), *(self._held(ref.number) if ref.group == CODE else ())}
        return sorted(found, key=lambda result: (-list(Outcome).index(result.outcome), result.test))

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
        return grouped(
            (link.upper, result)
            for link in self._state.links
            if link.upper and link.lower and link.lower.group == CODE and link.traces
            # Code that realises a requirement may hold tests of other things.
            if link.type == VERIFIES
            or levels.is_of_tests(levels.of(link.lower))
            or self._graph.elements[link.lower.number].kind == kinds.TEST
            for result in self._held(link.lower.number) or self._of_whole_file(link.lower, link.type)
        )

    @cached_property
    def _below(self) -> Mapping[Ref, set[TestResult]]:
        found: dict[Ref, set[TestResult]] = {}
        for ref, results in self._own.items():
            for upper in (ref, *self._chain.ancestors(ref)):
                found.setdefault(upper, set()).update(results)
        return found

    def _held(self, at: int) -> list[TestResult]:
        assert self._results
        cases = self._results.cases.get(at, ())
        own = _result(Ref(CODE, at), cases)
        if self._graph.elements[at].kind == kinds.TEST:
            return [own]
        inner = [result for child in self._graph.children.get(at, ()) for result in self._held(child)]
        return [own, *inner] if own.outcome is Outcome.FAILED else inner

    def _of_whole_file(self, ref: Ref, type: str) -> list[TestResult]:
        """In a language whose tests are not read, a file has the cases that name it."""
        file = self._graph.elements[ref.number].file
        if splitext(file)[1].lower() in SUFFIXES or not (type == VERIFIES or is_test_path(file)):
            return []
        names = (file, basename(file), splitext(basename(file))[0])
        return [_result(ref, next(filter(None, map(self._unknown_cases.get, names)), []))]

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


def _result(test: Ref, cases: Sequence[ReportedCase]) -> TestResult:
    outcome = worst_of_runs(cases) or Outcome.MISSING
    return TestResult(test, outcome, next((case.message for case in cases if case.outcome is outcome), ""))
