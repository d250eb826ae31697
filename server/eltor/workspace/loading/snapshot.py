"""A workspace at one moment. Nothing in it changes, so any thread may read it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from unicodedata import normalize

from eltor.core.artifact import Artifact
from eltor.core.document import Document
from eltor.core.end import CODE, ELEMENTS, REQUIREMENTS, Ref, Side
from eltor.core.grouping import grouped
from eltor.core.link import Link, Status, Successor
from eltor.core.model import ModelGraph
from eltor.core.project import Evidence, Project
from eltor.core.record import LINK_FILE, Record, Standing
from eltor.core.source import Code, EltorError, Problem
from eltor.core.stated import StatedLink
from eltor.formats.models import ModelFile, ModelSet
from eltor.formats.reader import Contents
from eltor.formats.results import ResultFile, Results
from eltor.links.chain.chain import Chain
from eltor.links.chain.evidence import Numbering, evidence_of
from eltor.links.chain.levels import Levels
from eltor.links.chain.stated import StatedLinks
from eltor.links.chain.verification import Verification
from eltor.links.dismissals import Dismissals
from eltor.links.ends.catalogue import Catalogue, Group
from eltor.links.ends.naming import UnknownNameError, repetitions
from eltor.links.ends.requirements import RequirementsIndex
from eltor.links.file.log import Log
from eltor.links.judging import Judge
from eltor.links.state import LinkState
from eltor.workspace.loading.discovery import Sources
from eltor.workspace.loading.reports import ReportAges
from eltor.workspace.loading.settings import SETTINGS_FILE, Settings


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Links name artifacts by `Ref`. Recovery, and the methods here that take a number, count within one group."""

    root: Path
    settings: Settings
    settings_problem: Problem | None
    """While there is one, the last settings that could be read hold, or nothing is loaded."""
    sources: Sources
    documents: Sequence[Document]
    """Those without requirements too. Requirements kept in models are in none of them."""
    model_files: Sequence[ModelFile]
    models: ModelSet
    contents: Mapping[str, Contents]
    """What each reader of `formats.registry` gave, by its group."""
    groups: Mapping[str, Group]
    """Of `models` and `contents`. Each is the same object until one of its own files changes."""
    log: Log
    source_problems: Sequence[Problem] = ()
    """Settings that name no file, and what discovery passed over."""
    included: Sequence[str] = ()
    """The pictures and other files that documents refer to, whether they exist or not."""
    reports: Sequence[ResultFile] = ()
    """The results of tests."""
    report_ages: ReportAges | None = None
    unsaved: frozenset[str] = frozenset()
    """The files that were read from an editor's buffer."""
    earlier: LinkState | None = None
    """Of an earlier snapshot of the same files. It only saves time, and goes once `link_state` is made."""

    def with_valid_settings(self) -> "Snapshot":
        """Itself, for callers that cannot go on with earlier settings. Raises `EltorError`."""
        if problem := self.settings_problem:
            raise EltorError(f"{problem.file}:{problem.span.line + 1}: {problem.message}")
        return self

    @property
    def graph(self) -> ModelGraph:
        return self.models.graph

    @cached_property
    def requirements(self) -> Sequence[Artifact]:
        return tuple(chain.from_iterable(read.requirements for read in (*self.documents, *self._joined)))

    @cached_property
    def levels(self) -> Levels:
        return Levels(self.settings.levels, self.sources.levels, self.artifacts)

    @cached_property
    def chain(self) -> Chain:
        return Chain(self.link_state)

    @cached_property
    def verification(self) -> Verification:
        results = Results(self.contents[CODE].graph, self.reports) if self.settings.results else None
        # A reference to the snapshot itself would make a cycle, which keeps it in memory.
        ages, unsaved = self.report_ages, self.unsaved
        return Verification(
            self.link_state,
            self.chain,
            results,
            lambda runs: ages.outdated(runs, unsaved) if ages else (),
        )

    @cached_property
    def stated(self) -> StatedLinks:
        of_documents = (document.links for document in self.documents if self.settings.levels)
        links = chain(*(read.stated_links for read in self._joined), *of_documents)
        return StatedLinks(self.levels, self.artifacts, links, self.settings.link_types)

    def stated_at(self, link: Link) -> StatedLink | None:
        """The tag or relation that states it."""
        return self.stated.placed.get((link.upper, link.lower))

    @cached_property
    def artifacts(self) -> Catalogue:
        earlier = state.artifacts if (state := self.earlier) else None
        requirements = RequirementsIndex(
            self.requirements,
            self.settings.unwatched,
            self.dismissals.repeated_ids,
            earlier.requirements if earlier else None,
        )
        return Catalogue(requirements, self.groups, bool(self.settings.levels), earlier)

    def name_of(self, requirement: int) -> str:
        """Its id, or `file#id` where two documents use the same one."""
        return self.artifacts.requirements.names.of(requirement)

    def find_requirement(self, name: str) -> int:
        """Raises `EltorError` where the name is unknown or ambiguous."""
        return self.artifacts.find(name, Side.UPPER, REQUIREMENTS).number

    def find_element(self, uri: str) -> int:
        """Raises `EltorError` where the URI is unknown."""
        return self.artifacts.find(uri, Side.LOWER, ELEMENTS).number

    @cached_property
    def dismissals(self) -> Dismissals:
        return Dismissals(self.log.dismissals, self.sources.files)

    @cached_property
    def problems(self) -> Sequence[Problem]:
        """What is wrong with the files, and not dismissed. `workspace.checking` adds what is wrong with links."""
        return [problem for problem in self._all_problems if not self.dismissals.of(problem)]

    @property
    def dismissed(self) -> list[tuple[Problem, Record]]:
        problems = (*self._all_problems, *(self.stated.problems() if self.log.dismissals else ()))
        return [(problem, record) for problem in problems if (record := self.dismissals.of(problem))]

    @cached_property
    def link_state(self) -> LinkState:
        # A problem with a subject is a doubt about a file that was read whole.
        damaged = {p.file for p in self._reading_problems if p.code is Code.UNREADABLE and not p.subject}
        if self.settings_problem and self.sources == Sources():
            damaged.update(end.file for standing in self.log.in_files for end in standing.latest.ends)
        unread = frozenset(normalize("NFC", file) for file in damaged)
        judge = Judge(self.artifacts, self.levels, self.stated.placed, unread, self.log.watches)
        remembered = self.groups[ELEMENTS].remembered
        remembered.recall(len(self.log.in_files))
        state = LinkState(self.log, judge, self.stated.ambiguous, self.earlier)
        remembered.keep()
        vars(self)["earlier"] = None
        return state

    @property
    def latest_link_state(self) -> LinkState | None:
        """Its own if that has been worked out, for a later snapshot to start from."""
        return self.link_state if "link_state" in vars(self) else self.earlier

    @property
    def links(self) -> Sequence[Link]:
        """Whatever their status, rejections and marks of needing no link included."""
        return self.link_state.links

    def links_of(self, requirement: int) -> Sequence[Link]:
        return self.link_state.below(Ref(REQUIREMENTS, requirement))

    def decided_elements(self, requirement: int) -> set[int]:
        """Those that it is linked to, or that were rejected for it."""
        return set(element_numbers(self.links_of(requirement)))

    def links_named(self, name: str, lowers: Sequence[str] = (), broken_first: bool = True) -> list[Link]:
        """An artifact's links to these below it, or all that it is an end of. Missing ends go by their stored names.

        A position that a broken link stores may be that of another linked element by now. `broken_first`
        says which of the two is meant. Raises `EltorError` where there is no such link.
        """
        links = [*self._by_lost_name.get(name, ())]
        try:
            ref = self._find_either(name)
            links += [*self.link_state.below(ref), *self.link_state.above(ref)]
        except EltorError:
            if not links:
                raise
        if not lowers:
            return links
        links.sort(key=lambda link: (link.status is Status.BROKEN) != broken_first)
        return [self._link_to(links, name, lower) for lower in dict.fromkeys(lowers)]

    def successors(self, link: Link) -> Sequence[Successor]:
        """Where a broken link may belong now, the likeliest first."""
        return self.link_state.successors(link)

    @property
    def commit_links(self) -> Sequence[Standing]:
        """Accepted and rejected links between issues and commits."""
        return self.log.on_commits

    @cached_property
    def project(self) -> Project:
        """All requirements against the XMI models, whatever the levels, as the published methods take them."""
        prose = "\n".join(document.prose for document in self.documents if document.requirements)
        language, glossary = self.settings.language, self.settings.glossary
        return Project(self.requirements, self.graph, self._evidence(), language, glossary, prose)

    @property
    def binary_files(self) -> set[str]:
        """Those whose spans are no positions that a text editor can show."""
        files: list[Document | ModelFile] = [*self.documents, *self.model_files]
        return {read.file for read in files if not read.is_text}

    def own_paths(self) -> list[Path]:
        """The files that no command may write over."""
        empty = {
            document.file for document in self.documents if not (document.requirements or document.problems)
        }
        return [
            self.root / file
            for file in (SETTINGS_FILE, LINK_FILE, *self.sources.files, *self.sources.results)
            if file not in empty
        ]

    def _find_either(self, name: str) -> Ref:
        try:
            return self.artifacts.find(name, Side.UPPER)
        except UnknownNameError as error:
            try:
                return self.artifacts.find(name, Side.LOWER)
            except UnknownNameError:
                raise error from None

    def _link_to(self, links: Sequence[Link], name: str, lower: str) -> Link:
        found = [link for link in links if (link.lower_name == lower if lower else link.is_mark)]
        if lower and not found:
            ref = self.artifacts.find(lower, Side.LOWER)
            found = [link for link in links if link.lower == ref]
        if not found:
            missing = (
                f"has no link to {lower}" if lower else "is not marked as needing no link; name an element"
            )
            raise EltorError(f"{name} {missing}")
        return found[0]

    def _evidence(self) -> Evidence:
        def within(group: str) -> Numbering:
            return lambda ref: ref.number if ref.group == group else None

        level = self.levels.of(Ref(ELEMENTS, self.graph.linkable[0])) if self.graph.linkable else ""
        return evidence_of(self.links, within(REQUIREMENTS), within(ELEMENTS), level)

    @property
    def _joined(self) -> list[ModelSet | Contents]:
        return [self.models, *self.contents.values()]

    @cached_property
    def _reading_problems(self) -> Sequence[Problem]:
        read: list[Document | ModelSet | Contents] = [*self.documents, *self._joined]
        problems = chain.from_iterable(one.problems for one in read)
        return [*filter(None, [self.settings_problem]), *self.source_problems, *problems]

    @cached_property
    def _all_problems(self) -> Sequence[Problem]:
        repeated = repetitions(self.requirements, self.artifacts.requirements.names)
        of_reports = (problem for report in self.reports for problem in report.problems)
        return [*self._reading_problems, *repeated, *self.log.problems, *of_reports]

    @cached_property
    def _by_lost_name(self) -> Mapping[str, Sequence[Link]]:
        """The links with an end that is not found, by the stored name of that end."""
        return grouped(
            (name, link)
            for link in self.links
            for name, ref in ((link.upper_name, link.upper), (link.lower_name, link.lower))
            if name and ref is None
        )


def element_numbers(links: Iterable[Link]) -> list[int]:
    """Of the lower ends that are in `Snapshot.graph`."""
    return [link.lower.number for link in links if link.lower and link.lower.group == ELEMENTS]
