"""A requirement while it is being read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from eltor.core.artifact import REQUIREMENT, Artifact
from eltor.core.document import Document
from eltor.core.source import FILE_START, Span
from eltor.formats.unreadable import UnreadableError

_DELIMITERS = "\"'<>,;|\t *`[]"


@dataclass(slots=True, eq=False)
class RequirementDraft:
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


@dataclass(slots=True)
class Reading:
    """What a reader found in a file."""

    drafts: Sequence[RequirementDraft] = ()
    prose: Sequence[str] = ()
    why_empty: str = ""
    errors: Sequence[UnreadableError] = ()
    """Those that left the rest of the file readable."""

    def document(self, file: str, lines: Sequence[str] | None) -> Document:
        """`lines` is None for a binary file."""
        known = {draft.id for draft in self.drafts}
        requirements = tuple(
            Artifact(
                file,
                draft.id,
                REQUIREMENT,
                draft.title if draft.text and draft.title != draft.text else "",
                draft.text or draft.title,
                headings=draft.headings,
                parent=_parent(draft, known),
                span=draft.span,
                id_span=draft.span if lines is None else _id_span(draft, lines),
            )
            for draft in self.drafts
        )
        problems = tuple(error.problem(file) for error in self.errors)
        why_empty = "" if requirements or problems else self.why_empty
        return Document(
            file, requirements, problems, "\n".join(filter(None, self.prose)), lines is not None, why_empty
        )


def by_ordinal(reading: Reading) -> Reading:
    """For a binary file that has no rows."""
    for ordinal, draft in enumerate(reading.drafts):
        draft.span = Span(ordinal, 0, ordinal, 0)
    return reading


def row_span(line: int, end_line: int, lines: Sequence[str] | None) -> Span:
    return Span(line, 0, end_line, len(lines[end_line]) if lines else 0)


def join_paragraphs(paragraphs: Iterable[str]) -> str:
    return "\n".join(filter(None, (" ".join(paragraph.split()) for paragraph in paragraphs)))


def _parent(draft: RequirementDraft, known: set[str]) -> str | None:
    """`R-1.2` refines `R-1` even where the layout does not show it."""
    for parent in (draft.id.rpartition(".")[0], draft.parent):
        if parent in known and parent != draft.id:
            return parent
    return None


def _id_span(draft: RequirementDraft, lines: Sequence[str]) -> Span:
    """Where the file does not spell the id out, the requirement's first line stands in."""
    first, first_column, last, last_column = draft.span
    for number in range(max(first, draft.id_line), last + 1):
        line = lines[number]
        stop = last_column if number == last else len(line)
        for spelling in (draft.id, draft.id.replace("_", "\\_")):
            column = line.find(spelling, first_column if number == first else 0, stop)
            while column >= 0:
                end = column + len(spelling)
                around = line[max(column - 1, 0) : column] + line[end : end + 1]
                if not (
                    around.strip(_DELIMITERS) if draft.is_id_delimited else any(map(str.isalnum, around))
                ):
                    return Span(number, column, number, end)
                column = line.find(spelling, end, stop)
    return Span(first, first_column, first, last_column if last == first else len(lines[first]))
