"""Blocks to drafts: which text belongs to which id, and what encloses it."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from eltor.core.source import Span
from eltor.formats.documents.common.draft import RequirementDraft
from eltor.formats.documents.common.vocabulary import FieldRole, role_named, says_shall
from eltor.formats.documents.prose.blocks import Block, labelled_value
from eltor.formats.documents.prose.marks import Mark, Style
from eltor.formats.documents.tabular.rows import Rows

_ASIDES = ("attribute", "kind", "parent", "remark")


class RequirementCandidate(NamedTuple):
    """What may be a requirement."""

    draft: RequirementDraft
    style: Style
    is_set_off: bool
    block: int


@dataclass(slots=True)
class _Body:
    """A requirement that following blocks may still belong to."""

    draft: RequirementDraft
    block: Block
    takes_siblings: bool
    """It has no statement of its own yet, so the paragraphs below are its statement."""
    parts: list[str]
    asides: list[str] = field(default_factory=list)
    in_aside: bool = False
    end: Span | None = None

    def holds(self, block: Block, is_marked: bool) -> bool:
        own = self.block
        if block.level != own.level or is_marked or block.kind == "rule" or own.kind == "need":
            return block.level > own.level
        if labelled_value(block.text):
            return True
        is_announced = self.in_aside or (bool(self.parts) and self.parts[-1].endswith(":"))
        return own.kind == "paragraph" and (self.takes_siblings or is_announced)

    def add(self, block: Block) -> None:
        self.end = block.span
        text = block.text
        role, value = (":" in text[:34] and self._field(block)) or (None, text)
        if role == "title" and not self.draft.title:
            self.draft.title = value
        elif role == "remark" or (role in _ASIDES and not says_shall(value)):
            self.asides.append(text)
            self.in_aside = role == "remark" or not value
            if role == "parent":
                self.draft.parent = value
        elif role == "text":
            self.in_aside = False
            self.parts += filter(None, [value])
        elif text:
            # A remark lasts until another label, or an obligation.
            if self.in_aside and (
                says_shall(text) or (block.emphasised and f"{block.emphasised.rstrip(':')}:" in text)
            ):
                self.in_aside = False
            (self.asides if self.in_aside else self.parts).append(text)

    def _field(self, block: Block) -> tuple[FieldRole, str] | None:
        """After "shall hold:", an item such as "Status: open or closed" is part of the statement."""
        is_listed = (
            block.kind == "item" and not self.in_aside and bool(self.parts) and self.parts[0].endswith(":")
        )
        field = None if block.kind == "code" else labelled_value(block.text)
        return None if field and is_listed and field[0] != "remark" else field


class Outline:
    """The candidates of a document, each with its statement."""

    def __init__(
        self,
        blocks: Sequence[Block],
        marks: Mapping[int, Mark],
        tables: Mapping[int, Rows],
        dropped: Container[tuple[int, str]] = (),
    ) -> None:
        """`dropped` names, by block and id, the candidates that have turned out to be ordinary text."""
        self.candidates: list[RequirementCandidate] = []
        self.prose: list[str] = []
        self._sections: list[tuple[Block, _Body | None, tuple[str, ...]]] = []
        self._headings: tuple[str, ...] = ()
        self._open: list[_Body] = []
        self._bodies: list[_Body] = []
        adopted = -1
        for index, block in enumerate(blocks):
            mark = marks.get(index)
            if mark and dropped and (index, mark.id) in dropped:
                mark = None
            if block.kind == "heading":
                self._heading(index, block, mark)
                adopted = mark.id_line if mark else -1
                continue
            while self._open and not self._open[-1].holds(block, mark is not None):
                self._open.pop()
            if mark:
                self._open.append(self._start(index, block, mark))
            elif block.kind == "table":
                rows = tables.get(index)
                self._table(
                    index, block, [d for d in rows.drafts if (index, d.id) not in dropped] if rows else []
                )
            elif block.span.line == adopted:
                self._extend_to(block)
            else:
                self._text(block)
        for body in self._bodies:
            self._close(body)

    def _owner(self) -> _Body | None:
        return self._open[-1] if self._open else self._sections[-1][1] if self._sections else None

    def _parent(self) -> str | None:
        if self._open:
            return self._open[-1].draft.id
        for _, body, _ in reversed(self._sections):
            if body:
                return body.draft.id
        return None

    def _start(self, index: int, block: Block, mark: Mark) -> _Body:
        draft = RequirementDraft(
            mark.id, "", mark.title, self._headings, self._parent(), block.span, mark.id_line
        )
        body = _Body(draft, block, not mark.text, [mark.text] if mark.text else [])
        self.candidates.append(RequirementCandidate(draft, mark.style, mark.is_set_off, index))
        self._bodies.append(body)
        return body

    def _heading(self, index: int, block: Block, mark: Mark | None) -> None:
        self._open.clear()
        sections = self._sections
        owner = sections[-1][1] if sections else None
        if owner and not mark and block.level > sections[-1][0].level:
            role = role_named(block.text)
            if role in _ASIDES or role == "text" or block.text.lower().startswith("acceptance"):
                owner.in_aside = role in _ASIDES
                return
        while sections and sections[-1][0].level >= block.level:
            sections.pop()
        self._headings = sections[-1][2] if sections else ()
        body = self._start(index, block, mark) if mark else None
        if not body and block.text:
            self._headings += (block.text,)
        sections.append((block, body, self._headings))

    def _table(self, index: int, block: Block, drafts: Sequence[RequirementDraft]) -> None:
        parent = self._parent()
        for row in drafts:
            draft = replace(row, headings=self._headings + row.headings, parent=row.parent or parent)
            self.candidates.append(RequirementCandidate(draft, Style.ROW, True, index))
        if not drafts:
            self._text(block._replace(kind="code", text=block.plain_text))

    def _text(self, block: Block) -> None:
        if block.kind == "rule":
            return
        if owner := self._owner():
            owner.add(block)
        elif block.kind != "code" or block.rows:
            self.prose.append(block.text)

    def _extend_to(self, block: Block) -> None:
        if owner := self._owner():
            owner.end = block.span

    def _close(self, body: _Body) -> None:
        draft = body.draft
        # A requirement may consist of nothing but "Justification: ...".
        is_all_aside = not body.parts and not draft.title
        draft.text = "\n".join(body.asides if is_all_aside else body.parts)
        self.prose += body.asides
        start, end = draft.span, body.end
        if end and end.end_line > start.end_line:
            draft.span = Span(start.line, start.column, end.end_line, end.end_column)
