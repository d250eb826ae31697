"""What a family of formats provides, so that the rest of eltor can link its artifacts."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from eltor.core.artifact import Artifact, Part
from eltor.core.model import NO_PARENT, ModelGraph
from eltor.core.source import Problem
from eltor.core.stated import StatedLink

_Parsed = TypeVar("_Parsed")


@dataclass(frozen=True, eq=False)
class Contents:
    """What some files hold together."""

    graph: ModelGraph = field(default_factory=ModelGraph)
    """All artifacts but the requirements."""
    problems: Sequence[Problem] = ()
    requirements: Sequence[Artifact] = ()
    stated_links: Sequence[StatedLink] = ()

    def find(self, uri: str) -> int | None:
        return self.graph.index_of.get(uri)

    def fingerprint_by_id(self, index: int, unwatched: Collection[str] = ()) -> str:
        """For a format with lasting ids: a digest that a mere rename of other artifacts leaves alone."""
        return ""

    def parts(self, index: int, unwatched: Collection[str] = ()) -> tuple[Part, ...]:
        """All that is watched of an artifact of `graph` besides its name."""
        artifact = self.graph.elements[index]
        return (Part("documentation", artifact.text), *artifact.parts) if artifact.text else artifact.parts

    def words(self, index: int) -> str:
        """More text for the ranker, such as the identifiers and comments of a function's body."""
        return ""


@dataclass(frozen=True, slots=True)
class FileContents:
    """What one file holds, for a format whose files mean the same without each other."""

    artifacts: Sequence[Artifact] = ()
    """A container precedes its contents, which name its id as their `parent`."""
    problems: Sequence[Problem] = ()
    stated_links: Sequence[StatedLink] = ()


@dataclass(frozen=True, eq=False)
class Reader(Generic[_Parsed]):
    """Neither function touches a file, keeps state or raises on bad input."""

    group: str
    """What its artifacts are called together, such as `code`. The link file stores it, so it never changes."""
    suffixes: frozenset[str]
    """In lower case, with the dot."""
    read: Callable[[str, bytes], _Parsed]
    """From a file's name and bytes. The result is kept until the file changes."""
    join: Callable[[Sequence[_Parsed]], Contents]
    """From all its files, in the order of their names. It runs again when one of them changes."""
    is_discovered: bool = False
    """Whether its files are read although no setting names them."""
    dump: Callable[[_Parsed], bytes] | None = None
    load: Callable[[str, bytes], _Parsed] | None = None
    """From a file's name and what `dump` gave. With both, what `read` gives is kept in the cache folder."""
    version: int = 1
    """Raise it when `read` or `dump` would now give something else."""


AnyReader = Reader[Any]


def join_files(files: Sequence[FileContents]) -> Contents:
    """The `join` of a reader that makes `FileContents`."""
    artifacts: list[Artifact] = []
    parents: list[int] = []
    for file in files:
        latest: dict[str | None, int] = {}
        for artifact in file.artifacts:
            parents.append(latest.get(artifact.parent, NO_PARENT))
            latest[artifact.id] = len(artifacts)
            artifacts.append(artifact)
    return Contents(
        ModelGraph(artifacts, parents, (), range(len(artifacts))),
        [problem for file in files for problem in file.problems],
        stated_links=[link for file in files for link in file.stated_links],
    )
