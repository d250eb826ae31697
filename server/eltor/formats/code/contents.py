"""Source files joined into one graph."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

from eltor.core.artifact import Part
from eltor.core.model import NO_PARENT, ModelGraph, Reference
from eltor.core.stated import Mention
from eltor.formats.code.constants import ImportedConstants
from eltor.formats.code.file import SourceFile
from eltor.formats.code.references import LazyReferences
from eltor.formats.reader import Contents

if TYPE_CHECKING:
    from eltor.formats.code.vocabulary import Body


@dataclass(frozen=True, eq=False)
class CodeContents(Contents):
    """The files, functions, types and tests of some source files."""

    files: Sequence[SourceFile] = ()
    offsets: Sequence[int] = ()
    """Of each file's first artifact in the graph."""

    def parts(self, index: int, unwatched: Collection[str] = ()) -> tuple[Part, ...]:
        position = bisect_right(self.offsets, index) - 1
        source, own = self.files[position], index - self.offsets[position]
        return (*source.parts(own), *filter(None, [self._imported.part(source, own)]))

    def source_of(self, index: int) -> SourceFile:
        return self.files[bisect_right(self.offsets, index) - 1]

    def body(self, index: int) -> "Body":
        return self._bodies[index]

    def words(self, index: int) -> str:
        return "\n".join(self.body(index))

    @property
    def exclusions(self) -> dict[int, str]:
        """Why an artifact needs no requirement, where its own comment says so."""
        placed = zip(self.files, self.offsets, strict=True)
        return {offset + index: reason for file, offset in placed for index, reason in file.exclusions}

    @cached_property
    def _imported(self) -> ImportedConstants:
        return ImportedConstants(self.files)

    @cached_property
    def _bodies(self) -> list["Body"]:
        from eltor.formats.code.vocabulary import bodies

        return [body for file in self.files for body in bodies(file)]

    def _references(self) -> Iterator[Reference]:
        from eltor.formats.code.vocabulary import references

        return references(self.graph.elements, self.graph.parents, self._bodies)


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
    contents: CodeContents = CodeContents(
        ModelGraph(elements, parents, LazyReferences(lambda: contents._references()), range(len(elements))),
        [problem for file in files for problem in file.problems],
        stated_links=links,
        files=files,
        offsets=offsets,
    )
    return contents
