"""Source files joined into one graph."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from eltor.core.artifact import Artifact, Part
from eltor.core.model import NO_PARENT, ModelGraph, Reference
from eltor.core.stated import Mention
from eltor.formats.code.file import SourceFile
from eltor.formats.reader import Contents

if TYPE_CHECKING:
    from eltor.formats.code.vocabulary import Body


class _Words(Sequence[Reference]):
    """The bodies of all artifacts and, as a sequence, their references. Only the ranker needs either,
    and they take a pass over all the code, so they are made when first asked for."""

    def __init__(
        self, files: Sequence[SourceFile], elements: Sequence[Artifact], parents: Sequence[int]
    ) -> None:
        self._files = files
        self._elements = elements
        self._parents = parents

    @cached_property
    def bodies(self) -> list["Body"]:
        from eltor.formats.code.vocabulary import bodies

        return [body for file in self._files for body in bodies(file)]

    @cached_property
    def _references(self) -> list[Reference]:
        from eltor.formats.code.vocabulary import references

        return list(references(self._elements, self._parents, self.bodies))

    def __getitem__(self, index: Any) -> Any:
        return self._references[index]

    def __iter__(self) -> Iterator[Reference]:
        return iter(self._references)

    def __len__(self) -> int:
        return len(self._references)


@dataclass(frozen=True, eq=False)
class CodeContents(Contents):
    """The files, functions, types and tests of some source files."""

    files: Sequence[SourceFile] = ()
    offsets: Sequence[int] = ()
    """Of each file's first artifact in the graph."""

    def parts(self, index: int, unwatched: Collection[str] = ()) -> tuple[Part, ...]:
        position = bisect_right(self.offsets, index) - 1
        return self.files[position].parts(index - self.offsets[position])

    def body(self, index: int) -> "Body":
        assert isinstance(self.graph.references, _Words)
        return self.graph.references.bodies[index]

    def words(self, index: int) -> str:
        return "\n".join(self.body(index))

    @property
    def exclusions(self) -> dict[int, str]:
        """Why an artifact needs no requirement, where its own comment says so."""
        placed = zip(self.files, self.offsets, strict=True)
        return {offset + index: reason for file, offset in placed for index, reason in file.exclusions}


def join_sources(files: Sequence[SourceFile]) -> CodeContents:
    elements = [artifact for file in files for artifact in file.artifacts]
    offsets = list(accumulate((len(file.artifacts) for file in files), initial=0))[:-1]
    parents = [
        parent if parent == NO_PARENT else offset + parent
        for file, offset in zip(files, offsets, strict=True)
        for parent in file.parents
    ]
    links = [link for file in files for link in file.stated_links]
    if aliases := {name: Mention(f.artifacts[index].id, f.file) for f in files for name, index in f.aliases}:
        links = [link._replace(upper=aliases.get(link.upper.id, link.upper)) for link in links]
    words = _Words(files, elements, parents)
    return CodeContents(
        ModelGraph(elements, parents, words, range(len(elements))),
        [problem for file in files for problem in file.problems],
        stated_links=links,
        files=files,
        offsets=offsets,
    )
