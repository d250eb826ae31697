"""A workspace at one moment. Nothing in it changes, so any thread may read it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

from eltor.core.artifact import Artifact
from eltor.core.document import Document
from eltor.core.grouping import grouped
from eltor.core.link import Link, Standing, Status, Successor
from eltor.core.model import ModelGraph
from eltor.core.project import Evidence, Project
from eltor.core.source import Code, EltorError, Problem
from eltor.formats.models import ModelFile, ModelSet
from eltor.links.elements import ElementIndex
from eltor.links.judging import Judge
from eltor.links.log import LINK_FILE, Log
from eltor.links.requirements import RequirementIndex
from eltor.links.state import LinkState
from eltor.workspace.loading.discovery import Sources
from eltor.workspace.loading.settings import SETTINGS_FILE, Settings


@dataclass(frozen=True, eq=False)
class Snapshot:
    root: Path
    settings: Settings
    settings_problem: Problem | None
    """While there is one, the last settings that could be read hold, or nothing is loaded."""
    sources: Sources
    documents: Sequence[Document]
    """Those without requirements too. Requirements kept in models are in none of them."""
    model_files: Sequence[ModelFile]
    models: ModelSet
    element_index: ElementIndex
    log: Log
    source_problems: Sequence[Problem] = ()
    """Settings that name no file."""
    earlier: LinkState | None = None
    """Of an earlier snapshot of the same models. It only saves time."""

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
        return (*chain.from_iterable(d.requirements for d in self.documents), *self.models.requirements)

    @cached_property
    def requirement_index(self) -> RequirementIndex:
        return RequirementIndex(self.requirements, self.earlier.requirements if self.earlier else None)

    def name_of(self, requirement: int) -> str:
        """Its id, or `file#id` where two documents use the same one."""
        return self.requirement_index.name_of(requirement)

    def find_requirement(self, name: str) -> int:
        """Raises `EltorError` where the name is unknown or ambiguous."""
        return self.requirement_index.find(name)

    def find_element(self, uri: str) -> int:
        """Raises `EltorError` where the URI is unknown."""
        return self.element_index.find(uri)

    @cached_property
    def problems(self) -> Sequence[Problem]:
        """Unreadable files and repeated ids. `workspace.checking` adds what is wrong with the links."""
        return [*self._reading_problems, *self.requirement_index.duplicates(), *self.log.problems]

    @cached_property
    def link_state(self) -> LinkState:
        owned = {}
        for link in self.models.stated_links:
            found = self.requirement_index.namesakes_in_file(link.upper.id, link.upper.file)
            element = self.models.find(f"{link.lower.file}#{link.lower.id}")
            if len(found) == 1 and element is not None:
                owned[found[0], element] = link.type
        damaged = {problem.file for problem in self._reading_problems if problem.code is Code.UNREADABLE}
        if self.settings_problem and self.sources == Sources():
            ends = (end for standing in self.log.standing.values() for end in standing.latest.ends[:2])
            damaged.update(end.file for end in ends if end)
        judge = Judge(self.requirement_index, self.element_index, owned, frozenset(damaged))
        return LinkState(self.log, judge, self.earlier)

    @property
    def latest_link_state(self) -> LinkState | None:
        """Its own if that has been worked out, for a later snapshot to start from."""
        return self.link_state if "link_state" in vars(self) else self.earlier

    @property
    def links(self) -> Sequence[Link]:
        """Whatever their status, rejections and marks of needing no link included."""
        return self.link_state.links

    def links_of(self, requirement: int) -> Sequence[Link]:
        return self.link_state.by_requirement.get(requirement, ())

    def links_to(self, element: int) -> Sequence[Link]:
        return self._by_element.get(element, ())

    def links_named(self, name: str, uris: Sequence[str] = (), broken_first: bool = True) -> list[Link]:
        """A requirement's links to these elements, or all of them. Missing ends go by their stored names.

        A position that a broken link stores may be that of another linked element by now. `broken_first`
        says which of the two is meant. Raises `EltorError` where there is no such link.
        """
        links = [link for link in self.links if link.requirement is None and link.requirement_name == name]
        try:
            links += self.links_of(self.find_requirement(name))
        except EltorError:
            if not links:
                raise
        if not uris:
            return links
        links.sort(key=lambda link: (link.status is Status.BROKEN) != broken_first)
        return [self._link_to(links, name, uri) for uri in dict.fromkeys(uris)]

    def is_untraced(self, requirement: int) -> bool:
        """Whether it has no link and needs one."""
        return requirement not in self.link_state.traced and requirement not in self.link_state.exempt

    def successors(self, link: Link) -> Sequence[Successor]:
        """Where a broken link may belong now, the likeliest first."""
        return self.link_state.successors(link)

    @cached_property
    def commit_links(self) -> Sequence[Standing]:
        """Accepted and rejected links between issues and commits."""
        return [standing for standing in self.log.standing.values() if standing.decided.ends.issue]

    @cached_property
    def project(self) -> Project:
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
        sources = self.sources
        documents = [
            document.file for document in self.documents if document.requirements or document.problems
        ]
        files = (SETTINGS_FILE, LINK_FILE, *documents, *sources.models, *sources.metamodels)
        return [self.root / file for file in files]

    def _link_to(self, links: Sequence[Link], name: str, uri: str) -> Link:
        found = [link for link in links if link.element_uri == uri]
        if uri and not found:
            element = self.find_element(uri)
            found = [link for link in links if link.element == element]
        if not found:
            missing = f"has no link to {uri}" if uri else "is not marked as needing no link; name an element"
            raise EltorError(f"{name} {missing}")
        return found[0]

    def _evidence(self) -> Evidence:
        def by_requirement(links: Iterable[Link]) -> dict[int, frozenset[int]]:
            pairs = ((link.requirement, link.element) for link in links)
            placed = grouped((one, other) for one, other in pairs if one is not None and other is not None)
            return {requirement: frozenset(elements) for requirement, elements in placed.items()}

        tracing = grouped((link.owned or link.reviewed, link) for link in self.links if link.traces)
        return Evidence(
            by_requirement(tracing.get(True, ())),
            by_requirement(tracing.get(False, ())),
            by_requirement(link for link in self.links if link.status is Status.REJECTED),
            frozenset(self.link_state.exempt),
        )

    @cached_property
    def _reading_problems(self) -> Sequence[Problem]:
        return [
            *filter(None, [self.settings_problem]),
            *self.source_problems,
            *chain.from_iterable(document.problems for document in self.documents),
            *self.models.problems,
        ]

    @cached_property
    def _by_element(self) -> Mapping[int, Sequence[Link]]:
        return grouped((link.element, link) for link in self.links if link.element is not None)
