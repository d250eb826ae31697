"""What one source file gave, and its form in the cache."""

import json
import zlib
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

from eltor.core.artifact import Artifact, Part
from eltor.core.grouping import grouped
from eltor.core.source import Code, Problem, Span
from eltor.core.stated import Mention, StatedLink
from eltor.formats.positions import excerpt

_Extents = Sequence[tuple[int, int]]


class Watched(NamedTuple):
    """A part, with where its text is."""

    name: str
    digest: str
    extents: _Extents


class Constant(NamedTuple):
    """One that other files can name."""

    name: str
    """A field's starts with a dot. That of a type with fields ends with one, and stands for nothing else."""
    digest: str
    extent: tuple[int, int]
    is_record: bool = False
    """What a record names counts only through a field that is named."""


class Details(NamedTuple):
    """What is needed only for an artifact that is linked or ranked."""

    text: str
    comments: _Extents
    parts: Sequence[Sequence[Watched]]
    """Of each artifact. The first covers all of it."""
    extents: Sequence[_Extents]
    """Of each artifact, with its comments but without members that are defined outside it."""
    constants: Sequence[Constant]

    def packed(self) -> bytes:
        return zlib.compress(_json(self[1:]) + b"\n" + self.text.encode(errors="replace"), 1)


@dataclass(frozen=True, eq=False)
class SourceFile:
    """An unreadable file has a problem and no artifacts."""

    file: str
    artifacts: Sequence[Artifact] = ()
    """The file itself, then its definitions, each container before its contents."""
    parents: Sequence[int] = ()
    stated_links: Sequence[StatedLink] = ()
    problems: Sequence[Problem] = ()
    exclusions: Sequence[tuple[int, str]] = ()
    """Each artifact that a comment says needs no requirement, with the reason."""
    aliases: Sequence[tuple[str, int]] = ()
    """The ids that OpenFastTrace tags give artifacts."""
    shared_names: str = ""
    """Of the constants that other files can name, with spaces between."""
    packed_details: bytes = b""

    @cached_property
    def details(self) -> Details:
        table, _, text = zlib.decompress(self.packed_details).partition(b"\n")
        return Details(text.decode(), *json.loads(table))

    @cached_property
    def shared_constants(self) -> Mapping[str, list[Constant]]:
        rows = self.details.constants
        return grouped(
            (name, Constant(name, digest, (start, end), is_record))
            for name, digest, (start, end), is_record in rows
        )

    @property
    def tokens_digest(self) -> str:
        """Of its code, without comments and layout."""
        return self.details.parts[0][0][1] if self.packed_details else ""

    def parts(self, index: int) -> tuple[Part, ...]:
        text, comments, parts, *_ = self.details
        shown = []
        for name, digest, extents in parts[index]:
            if name == "comments":
                bounds = (
                    [bisect_left(comments, offset, key=itemgetter(0)) for offset in one] for one in extents
                )
                extents = [one for first, stop in bounds for one in comments[first:stop]]
            source = "\n".join(excerpt(text, start, end) for start, end in extents)
            shown.append(Part(name, source, digest, is_source=True))
        return tuple(shown)


def dump(source: SourceFile) -> bytes:
    artifacts = [(a.id, a.kind, a.name, a.text, a.attributes, a.span, a.id_span) for a in source.artifacts]
    links = [
        (one.upper.id, one.lower.id, one.type, one.span, one.is_tentative, one.role)
        for one in source.stated_links
    ]
    problems = [(one.code, one.message, one.span) for one in source.problems]
    table = (
        artifacts,
        source.parents,
        links,
        problems,
        source.exclusions,
        source.aliases,
        source.shared_names,
    )
    return _json(table) + b"\n" + source.packed_details


def load(file: str, data: bytes) -> SourceFile:
    table, _, details = data.partition(b"\n")
    rows, parents, links, problems, exclusions, aliases, shared_names = json.loads(table)
    artifacts = [
        Artifact(
            file, id, kind, name, text, tuple(map(tuple, attributes)), "", Span(*span), Span(*id_span), (),
            rows[parent][0] if parent >= 0 else None,
        )
        for (id, kind, name, text, attributes, span, id_span), parent in zip(rows, parents, strict=True)
    ]  # fmt: skip
    return SourceFile(
        file,
        artifacts,
        parents,
        [
            StatedLink(Mention(upper), Mention(lower, file), type, file, Span(*span), is_tentative, role)
            for upper, lower, type, span, is_tentative, role in links
        ],
        [Problem(Code(code), file, message, Span(*span)) for code, message, span in problems],
        list(map(tuple, exclusions)),
        list(map(tuple, aliases)),
        shared_names,
        details,
    )


def _json(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()
