"""A requirement while it is being read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from eltor.core.artifact import REQUIREMENT, Artifact, Part
from eltor.core.document import Document
from eltor.core.grouping import grouped
from eltor.core.source import FILE_START, Span
from eltor.core.stated import Mention, StatedLink
from eltor.formats.documents.common.attributes import (
    is_unordered,
    judged,
    placeholder_status,
    withdrawing_section,
)
from eltor.formats.documents.common.linked_files import LinkedFiles
from eltor.formats.documents.common.options import ReadSibling
from eltor.formats.documents.common.relations import LinkMeaning, OwnLink
from eltor.formats.documents.common.strays import Stray
from eltor.formats.extras import Extra, text_digest
from eltor.formats.unreadable import UnreadableError

_DELIMITERS = "\"'<>,;|\t *`[]"
_STATEMENT = frozenset({"statement", "Statement", "STATEMENT"})
"""The link file keeps this name for the wording."""
_LONGEST_PLACEHOLDER = 16
_new_tuple = tuple.__new__
"""Twice as quick as a named tuple's constructor. It fills in no defaults."""
_PART_DEFAULTS = Part("", "")[3:]


@dataclass(slots=True, eq=False)
class RequirementDraft:
    """A reader sets the statement, and adds all else in the requirement's extent as an attribute or an extra."""

    id: str
    text: str = ""
    title: str = ""
    headings: tuple[str, ...] = ()
    parent: str | None = None
    span: Span = FILE_START
    id_line: int = 0
    """Where to start looking for the id."""
    is_id_delimited: bool = False
    """The id is a whole cell or XML value, so that a bare number is not found in a date."""
    attributes: list[tuple[str, str]] = field(default_factory=list)
    extras: list[Extra] = field(default_factory=list)
    links: list[OwnLink] = field(default_factory=list)
    retired: str = ""

    def add_attribute(
        self, name: str, value: str, extras: Sequence[Extra] = (), is_watched: bool = True
    ) -> None:
        """Book-keeping is shown and not watched."""
        if value:
            self.attributes.append((name, value))
            watched, retires = judged(name, value)
            if watched and is_watched:
                self.extras.append(_new_tuple(Extra, (name, watched, "", "")))
            if retires:
                self.retired = value
        if extras:
            self.extras += [extra._replace(part=name) for extra in extras]

    def add_link(self, meaning: LinkMeaning, other: Mention, span: Span) -> None:
        self.links.append(_new_tuple(OwnLink, (meaning, other, span)))


@dataclass(slots=True)
class Reading:
    """What a reader found in a file."""

    drafts: Sequence[RequirementDraft] = ()
    prose: Sequence[str] = ()
    why_empty: str = ""
    errors: Sequence[UnreadableError] = ()
    """Those that left the rest of the file readable."""
    strays: Sequence[Stray] = ()
    read_embedded: ReadSibling | None = None
    """Gives the pictures inside an archive."""
    foreign_links: Sequence[tuple[Mention, OwnLink]] = ()
    """Those between the requirements of other files, each with the end that states it."""

    def document(self, file: str, lines: Sequence[str] | None, read_sibling: ReadSibling) -> Document:
        """`lines` is None for a binary file."""
        known = {draft.id for draft in self.drafts}
        files = LinkedFiles(file, read_sibling, self.read_embedded)
        requirements = tuple([_artifact(file, draft, lines, known, files) for draft in self.drafts])
        problems = [error.problem(file) for error in self.errors]
        problems += [stray.problem(file) for stray in self.strays]
        stating = [(Mention(draft.id, file), link) for draft in self.drafts for link in draft.links]
        return Document(
            file,
            requirements,
            tuple(problems),
            "\n".join(filter(None, self.prose)),
            lines is not None,
            "" if requirements or self.errors else self.why_empty,
            _links(file, [*stating, *self.foreign_links], known),
        )


def _artifact(
    file: str, draft: RequirementDraft, lines: Sequence[str] | None, known: set[str], files: LinkedFiles
) -> Artifact:
    text = draft.text or draft.title
    if draft.headings and (section := withdrawing_section(draft.headings)):
        draft.extras.append(Extra("under the heading", section))
    return Artifact(
        file,
        draft.id,
        REQUIREMENT,
        draft.title if draft.title != text else "",
        text,
        _attributes(draft.attributes) if draft.attributes else (),
        "",
        draft.span,
        draft.span if lines is None else _id_span(draft, lines),
        draft.headings,
        _parent(draft, known) if draft.parent or "." in draft.id else None,
        _parts(draft.extras, files) if draft.extras else (),
        draft.retired or (placeholder_status(text) if len(text) <= _LONGEST_PLACEHOLDER else ""),
    )


def attributes_and_parts(
    values: Iterable[tuple[str, str]],
) -> tuple[tuple[tuple[str, str], ...], tuple[Part, ...], str]:
    """For a requirement outside any document: its `attributes`, their `parts`, and its `retired`."""
    draft = RequirementDraft("")
    for name, value in values:
        draft.add_attribute(name, value)
    return (
        _attributes(draft.attributes),
        _parts(draft.extras, LinkedFiles("", lambda file: None)),
        draft.retired,
    )


def _attributes(values: Sequence[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
    if len(dict(values)) == len(values):
        return tuple(values)
    return tuple((name, "\n".join(repeated)) for name, repeated in grouped(values).items())


def _parts(extras: Sequence[Extra], files: LinkedFiles) -> tuple[Part, ...]:
    """In the order of their names, so that moving a column or a field changes nothing."""
    parts: dict[str, Part] = {}
    joined: dict[str, list[Part]] = {}
    for extra in extras:
        part = _new_tuple(Part, (files.resolved(extra) if extra.file else extra)[:3] + _PART_DEFAULTS)
        if (first := parts.setdefault(part[0], part)) is not part:
            joined.setdefault(part[0], [first]).append(part)
    for name, shares in joined.items():
        if is_unordered(name):
            shares.sort()
        digests = " ".join(share.digest for share in shares if share.digest)
        parts[name] = Part(name, "\n".join(share.text for share in shares), digests and text_digest(digests))
    if not _STATEMENT.isdisjoint(parts):
        parts = {
            name: part._replace(name=f"other {name}") if name in _STATEMENT else part
            for name, part in parts.items()
        }
    return tuple(sorted(parts.values()))


def _links(file: str, stating: Iterable[tuple[Mention, OwnLink]], known: set[str]) -> tuple[StatedLink, ...]:
    """Each once. An id that this file defines means that requirement, though others may use it too."""
    links: dict[tuple[Mention, Mention, str], StatedLink] = {}
    for own, ((type, is_upward), other, span) in stating:
        if other.id in known and not other.file:
            other = Mention(other.id, file)
        ends = (other, own, type) if is_upward else (own, other, type)
        if other != own and ends not in links:
            links[ends] = StatedLink(*ends, file, span)
    return tuple(links.values())


def by_ordinal(reading: Reading) -> Reading:
    """For a binary file that has no rows."""
    for ordinal, draft in enumerate(reading.drafts):
        draft.span = Span(ordinal, 0, ordinal, 0)
        draft.links = [link._replace(span=draft.span) for link in draft.links]
    return reading


def row_span(line: int, end_line: int, lines: Sequence[str] | None) -> Span:
    return _new_tuple(Span, (line, 0, end_line, len(lines[end_line]) if lines else 0))


def join_paragraphs(paragraphs: Iterable[str]) -> str:
    return "\n".join([" ".join(words) for words in map(str.split, paragraphs) if words])


def _parent(draft: RequirementDraft, known: set[str]) -> str | None:
    """`R-1.2` refines `R-1` even where the layout does not show it."""
    for parent in (draft.id.rpartition(".")[0], draft.parent):
        if parent in known and parent != draft.id:
            return parent
    return None


def _id_span(draft: RequirementDraft, lines: Sequence[str]) -> Span:
    """Where the file does not spell the id out, the requirement's first line stands in."""
    first, first_column, last, last_column = draft.span
    id = draft.id
    spellings = (id, id.replace("_", "\\_")) if "_" in id else (id,)
    for number in range(draft.id_line if draft.id_line > first else first, last + 1):
        line = lines[number]
        stop = last_column if number == last else None
        for spelling in spellings:
            column = line.find(spelling, first_column if number == first else 0, stop)
            while column >= 0:
                end = column + len(spelling)
                before, after = line[column - 1] if column else "", line[end : end + 1]
                if (
                    before in _DELIMITERS and after in _DELIMITERS
                    if draft.is_id_delimited
                    else not (before.isalnum() or after.isalnum())
                ):
                    return _new_tuple(Span, (number, column, number, end))
                column = line.find(spelling, end, stop)
    return Span(first, first_column, first, last_column if last == first else len(lines[first]))
