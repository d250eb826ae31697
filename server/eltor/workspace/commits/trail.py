"""From a requirement to the commits that name it or changed its elements, and on to their issues."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from eltor.core.end import End
from eltor.core.grouping import grouped
from eltor.core.source import EltorError
from eltor.core.tracker.commit import Commit
from eltor.formats.models import ModelFile, read_model
from eltor.git.repository import head_commit, repository_of
from eltor.workspace.commits.elements import element_changes, identity
from eltor.workspace.commits.links import commit_links
from eltor.workspace.commits.tracker import Tracker
from eltor.workspace.loading.files import read_bytes
from eltor.workspace.loading.paths import relative_name
from eltor.workspace.loading.snapshot import Snapshot, element_numbers

_WORD = re.compile(r"\w(?:[\w.-]*\w)?")
# An id that is a plain word, a number or a version would be found in messages that do not mean it.
_DISTINCTIVE = re.compile(r"(?=.*[^\W\d_]).*[\d_.-].*|\d+(?:\.\w+){3,}")


class TrailCommit(NamedTuple):
    """A commit that concerns a requirement."""

    commit: Commit
    reason: str
    issues: Sequence[End]

    @property
    def date(self) -> str:
        return datetime.fromtimestamp(self.commit.authored, UTC).date().isoformat()


@dataclass(frozen=True)
class Trail:
    """Quick to ask, and still right for a later snapshot with the same `trail_inputs`."""

    by_word: Mapping[str, Sequence[Commit]] = field(default_factory=dict)
    by_file: Mapping[str, Mapping[str, Sequence[Commit]]] = field(default_factory=dict)
    issues: Mapping[str, Sequence[End]] = field(default_factory=dict)
    """By the commit's hash."""
    gaps: Sequence[str] = ()
    """Sentences on what could not be looked at."""

    def of(self, snapshot: Snapshot, requirement: int) -> list[TrailCommit]:
        """Newest first."""
        graph, reasons = snapshot.graph, defaultdict(list)
        for commit in self.by_word.get(snapshot.requirements[requirement].id, ()):
            reasons[commit].append("names it")
        for number in element_numbers(link for link in snapshot.links_of(requirement) if link.traces):
            element = graph.elements[number]
            for commit in self.by_file.get(element.file, {}).get(identity(graph, number), ()):
                reasons[commit].append(f"changed {element.label}")
        newest_first = sorted(reasons, key=lambda commit: -commit.committed)
        return [
            TrailCommit(commit, ", ".join(reasons[commit]), self.issues.get(commit.hash, ()))
            for commit in newest_first
        ]


def trail_inputs(snapshot: Snapshot, tracker: Tracker) -> object:
    return (
        head_commit(snapshot.root),
        tracker.issues(snapshot.settings),
        snapshot.commit_links,
        _linked_files(snapshot),
    )


def read_trail(snapshot: Snapshot, tracker: Tracker) -> Trail:
    """Empty outside a git repository."""
    repository = repository_of(snapshot.root)
    if repository is None:
        return Trail()
    try:
        commits = tracker.commits()
    except EltorError as error:
        return Trail(gaps=[f"The history could not be read: {error}"])
    words = ((word, commit) for commit in commits for word in set(_WORD.findall(commit.message)))
    links = commit_links(snapshot, tracker.issues(snapshot.settings).issues, commits)
    by_file, gaps, metamodels = {}, [], _metamodels(snapshot)
    for file in _linked_files(snapshot):
        path = relative_name(repository, snapshot.root / file)
        try:
            by_file[file], is_whole = element_changes(snapshot.root, path, commits, metamodels)
            gaps += [] if is_whole else [f"Only the newest versions of {file} were compared."]
        except EltorError as error:
            gaps.append(f"The versions of {file} could not be compared: {error}")
    return Trail(
        grouped((word, commit) for word, commit in words if len(word) < 100 and _DISTINCTIVE.fullmatch(word)),
        by_file,
        grouped((link.commit.id, link.issue) for link in links if link.holds),
        gaps,
    )


def _linked_files(snapshot: Snapshot) -> list[str]:
    linked = element_numbers(link for link in snapshot.links if link.traces)
    return sorted({snapshot.graph.elements[element].file for element in linked})


def _metamodels(snapshot: Snapshot) -> list[ModelFile]:
    """Today's, so that an old version's elements are named as today's are."""
    found = [model for model in snapshot.model_files if model.file.lower().endswith(".ecore")]
    for file in snapshot.sources.metamodels:
        with suppress(EltorError):
            found.append(read_model(file, read_bytes(snapshot.root / file)))
    return found
