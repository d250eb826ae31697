"""Which test each case ran. A case that could mean two tests counts for neither."""

import re
from collections.abc import Iterable, Iterator, Sequence
from posixpath import basename

from eltor.core.grouping import grouped
from eltor.core.model import ModelGraph
from eltor.formats.code import kinds
from eltor.formats.results.classes import Classes, Fit
from eltor.formats.results.names import ReportedNames
from eltor.formats.results.report import Outcome, ReportedCase, ResultFile

_FIRST_RUN = re.compile(r"\[1\]|repetition 1 of \d")


class Results:
    """The outcomes of the tests in a graph of code."""

    def __init__(self, graph: ModelGraph, reports: Iterable[ResultFile]) -> None:
        self._graph = graph
        self._classes = Classes(graph)
        self._names = ReportedNames(graph)
        self.cases: dict[int, list[ReportedCase]] = {}
        """Of each test that ran. A class or file has those of its cases that name none of its tests."""
        self.ambiguous: list[tuple[ReportedCase, list[int]]] = []
        """Each case that fits several tests, with these."""
        self.unknown: list[ReportedCase] = []
        """The cases that fit no test."""
        for report in reports:
            self._match(report.cases)
        for holder in [index for index in self.cases if graph.elements[index].kind == kinds.TYPE]:
            self._share_numbered_runs(holder)

    def outcome(self, index: int) -> Outcome | None:
        """Of a test, or the worst among the tests in a file, module or class. None where there is no test."""
        own = worst_of_runs(self.cases.get(index, ()))
        if self._graph.elements[index].kind == kinds.TEST:
            return own or Outcome.MISSING
        inner = filter(None, map(self.outcome, self._graph.children.get(index, ())))
        return max([*inner, *([own] if own is Outcome.FAILED else [])], key=list(Outcome).index, default=None)

    def _match(self, cases: Sequence[ReportedCase]) -> None:
        found = [(case, self._candidates(case)) for case in cases]
        # The cases that are not in doubt tell which project the others belong to.
        roots = {(self._project(case, fits), fits[0].root) for case, fits in found if len(fits) == 1}
        projects = grouped((root, project) for project, root in roots)
        for case, fits in found:
            project = self._project(case, fits)
            if project:
                fits = [
                    fit for fit in fits if _is_crate_of(project, fit.root, fits, projects.get(fit.root, ()))
                ]
            if len(fits) > 1:
                known = [fit for fit in fits if (project, fit.root) in roots]
                near = [fit for fit in fits if fit.root and case.report.startswith(fit.root)]
                fits = next((some for some in (near, known) if len(some) == 1), fits)
            if len(fits) == 1:
                self.cases.setdefault(fits[0].artifact, []).append(case)
            elif fits:
                self.ambiguous.append((case, [fit.artifact for fit in fits]))
            else:
                self.unknown.append(case)

    def _candidates(self, case: ReportedCase) -> list[Fit]:
        classes, names = self._classes, self._names
        ways = (
            classes.pytest,
            classes.junit,
            names.gtest,
            names.catch2,
            names.unity,
            names.aunit,
            names.rust,
        )
        fits = list(dict.fromkeys(candidate for way in ways for candidate in way(case)))
        return [fit for fit in fits if self._graph.elements[fit.artifact].kind == kinds.TEST] or fits

    def _project(self, case: ReportedCase, fits: Sequence[Fit]) -> str:
        """One report of Rust holds several crates."""
        is_rust = any(self._graph.elements[fit.artifact].file.endswith(".rs") for fit in fits)
        return _plain(case.classname.partition("::")[0]) if is_rust else ""

    def _share_numbered_runs(self, holder: int) -> None:
        """Gradle numbers the runs of a parameterised test and leaves its name out."""
        repeated = [
            index
            for index in self._graph.children.get(holder, ())
            if (kinds.REPEATED, "yes") in self._graph.elements[index].attributes and index not in self.cases
        ]
        for runs in grouped((case.report, case) for case in self.cases[holder]).values():
            is_each_there = sum(bool(_FIRST_RUN.match(case.name)) for case in runs) == len(repeated)
            if is_each_there and (len(repeated) == 1 or all(case.outcome is Outcome.PASSED for case in runs)):
                for index in repeated:
                    self.cases.setdefault(index, []).extend(runs)
            elif any(case.outcome is not Outcome.PASSED for case in runs):
                # Any of them may have failed here, whatever another report says.
                for index in repeated:
                    self.cases.pop(index, None)
                return


def worst_of_runs(cases: Iterable[ReportedCase]) -> Outcome | None:
    """A case that one report skips and another passes has passed. All cases of a test must."""
    return max(_of_each_case(cases), key=list(Outcome).index, default=None)


def _of_each_case(cases: Iterable[ReportedCase]) -> Iterator[Outcome]:
    for runs in grouped(((case.classname, case.name), case) for case in cases).values():
        by_report = grouped((run.report, run.outcome) for run in runs).values()
        outcomes = {max(some, key=list(Outcome).index) for some in by_report}
        yield next(one for one in (Outcome.FAILED, Outcome.PASSED, Outcome.SKIPPED) if one in outcomes)


def _is_crate_of(crate: str, root: str, fits: Sequence[Fit], claimants: Iterable[str]) -> bool:
    """A crate's name is that of its folder, if any fits; otherwise no other crate may claim the folder."""
    if any(_plain(basename(fit.root[:-1])) == crate for fit in fits):
        return _plain(basename(root[:-1])) == crate
    return set(claimants) <= {crate}


def _plain(name: str) -> str:
    return name.replace("-", "_")
