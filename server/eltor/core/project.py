"""Everything that recovery reads. Requirements and elements are known by their indexes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from eltor.core.artifact import Artifact
from eltor.core.model import ModelGraph

ElementsByRequirement = Mapping[int, frozenset[int]]


@dataclass(frozen=True)
class Evidence:
    """What people have decided so far."""

    accepted: ElementsByRequirement = field(default_factory=dict)
    """Links that someone made, reviewed or imported, and those that a model owns."""
    unreviewed: ElementsByRequirement = field(default_factory=dict)
    """Links accepted in bulk. Learning from them would teach the ranker its own mistakes."""
    rejected: ElementsByRequirement = field(default_factory=dict)
    needs_no_link: frozenset[int] = frozenset()
    times: Mapping[int, int] = field(default_factory=dict)
    """When each requirement was first decided on. Those of one write have the same time, and the missing 0."""


@dataclass(frozen=True, eq=False)
class Project:
    """Compared by identity, like its graph."""

    requirements: Sequence[Artifact]
    """File by file, in document order."""
    graph: ModelGraph
    evidence: Evidence = field(default_factory=Evidence)
    language: str = "english"
    glossary: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """In-house terms with their synonyms."""
    prose: str = ""
    """The documents' text outside requirements."""
    body: Callable[[int], str] = field(default_factory=lambda: lambda element: "")
    """More words of an element than its artifact holds, such as those of a function's code."""
