"""The blocks of one requirement: each is its statement, an attribute, or another part."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from eltor.core.source import Span
from eltor.core.stated import Mention
from eltor.formats import extras
from eltor.formats.documents.common.draft import RequirementDraft
from eltor.formats.documents.common.ids import Ids, linked_ids
from eltor.formats.documents.common.relations import (
    REALISES,
    VERIFIES,
    LinkMeaning,
    link_meaning,
    names_upward_link,
)
from eltor.formats.documents.common.vocabulary import role_named, states_obligation
from eltor.formats.documents.prose.blocks import Block, table_text
from eltor.formats.documents.prose.definitions import DEFINITION
from eltor.formats.documents.strictdoc.relations import add_listed_relation
from eltor.formats.extras import Extra
from eltor.formats.patterns import lazy_pattern
from eltor.formats.tables import SourceRow

_FIELD = lazy_pattern(r"([^\W\d][\w./-]*(?: [\w./()-]+){0,3}) ?:(?:\s+|$)")
_NEXT_FIELD = lazy_pattern(r"(?<![ ,;|·•\\])[ ,;|·•\\]++(?=[A-Z]\w*(?: [a-z]\w*){0,2}: )")
_ID_FURNITURE = lazy_pattern(
    r"^\W*(?:[xX]\] )?(?:\d+(?:\.\d+)*\.?\s)?\W*(?i:(?:requirement|req|anforderung|exigence)?\W?(?:u?id|identifier)?\b)"
)
"""What may stand around an id: a check box, a section number and a label."""
_NUMBERING = lazy_pattern(r"^\d+(?:(?:\.\d+)+\.?|\.) +(?=[^\W\d_a-z][a-z])")
_ALPHANUMERIC = lazy_pattern(r"[^\W_]")
_FREE_TEXT = ("text", "title", "remark")


class Extent:
    """Takes the blocks of one requirement in order. Only text that the statement spells is not added again."""

    level = 0
    is_directive = False
    directive_end = -1
    _stated = 0
    """How much of the statement the blocks so far have spelt."""
    _label = ""
    """A field whose value is still to come, or goes on in a list."""
    _label_level = 0
    _awaits_value = False
    _items = 0
    _levels: tuple[int, ...] = ()
    """Of the latest list item and those around it."""

    def __init__(self, draft: RequirementDraft, opening: Block | None, ids: Ids) -> None:
        self._draft = draft
        self._ids = ids
        self._announces_list = ":\n" in draft.text
        if opening:
            self.level = opening.level
            if opening.kind == "need":
                self.is_directive, self.directive_end = True, opening.span.end_line
            if opening.text != draft.id or opening.extras:
                self._add_opening(opening)

    def take_statement(self, text: str) -> bool:
        """Whether the statement goes on with `text`."""
        statement, end = self._draft.text, self._stated + len(text)
        if text and statement.startswith(text, self._stated) and statement[end : end + 1] in "\n":
            self._stated = end + 1
            return True
        return False

    def add_option(self, option: Block) -> None:
        self._draft.add_attribute(option.label, option.text, option.extras)

    def add(self, block: Block, takes_fields: bool = True) -> bool:
        """Whether the block is part of the statement."""
        draft, kind, text = self._draft, block.kind, block.text or block.plain_text
        label, value = block.label, text
        if not label and ":" in text[:44] and kind != "code" and not block.rows:
            label, value = _field(text)
        is_stated = (label or not block.is_aside) and self.take_statement(text)
        if is_stated:
            self._label = ""
            if label and takes_fields:
                self._add_stated_field(block, label, value)
        elif block.span.line == draft.id_line and draft.id in text and not block.is_aside and not block.rows:
            self._add_opening(block)
            return True
        elif self._label and self._continues_field(block, label):
            self._add_field(self._label, text, block.span, block.extras)
            return False
        elif (
            label and _is_wording(label) and (self.take_statement(value) or value == draft.title or not value)
        ):
            is_stated = True
        elif label or (kind == "heading" and (label := _heading_field(text))):
            if takes_fields and not (kind == "heading" and _is_wording(label)):
                self._start_field(block, label, value if value is not text or block.label else "")
            return False
        elif text:
            self._add_other(block, text)
        if kind == "item":
            self._add_item(block.level)
        draft.extras += block.extras
        if block.rows:
            draft.extras += _table_extras(block.rows)
        return bool(is_stated)

    def _add_opening(self, block: Block) -> None:
        draft = self._draft
        rest = block.text
        opens_statement = not self._stated and block.kind in ("paragraph", "item")
        if opens_statement and (first := draft.text.partition("\n")[0]) and first in rest:
            self._stated = len(first) + 1
            before, _, after = rest.rpartition(first)
            rest = before + after
        rest = rest.replace(draft.id, "", 1).replace(draft.title, "", 1)
        if rest.strip(" :") and _ALPHANUMERIC.search(rest := _ID_FURNITURE.sub("", rest)):
            draft.extras.append(Extra(extras.OTHER_TEXT, rest.strip(" :[]⌈⌋*")))
        draft.extras += block.extras

    def _add_other(self, block: Block, text: str) -> None:
        part = extras.CODE if block.kind == "code" else extras.OTHER_TEXT
        if block.rows:
            part, text = extras.TABLES, table_text(row.cells for row in block.rows)
        elif block.kind == "heading":
            text = without_numbering(text)
        elif text[0] == "[" and DEFINITION.match(text):
            # It counts for the requirements that refer to it.
            return
        self._draft.extras.append(Extra(part, text))

    def _add_item(self, level: int) -> None:
        """Notes each change of depth. A flat list adds nothing."""
        before, self._levels = self._levels, (*(outer for outer in self._levels if outer < level), level)
        self._items += 1
        if before and len(before) != len(self._levels):
            self._draft.extras.append(
                Extra(extras.INDENTATION, f"item {self._items} at depth {len(self._levels)};")
            )

    def _continues_field(self, block: Block, label: str) -> bool:
        """A label without a value is followed by one paragraph, or by a list."""
        is_first, self._awaits_value = self._awaits_value, False
        is_value = not label or self._label.lower() == "relations"
        is_text = block.text and block.kind in ("paragraph", "item") and not block.is_aside
        if not (is_text and is_value and ((is_first and not label) or block.level > self._label_level)):
            self._label = ""
        return bool(self._label)

    def _start_field(self, block: Block, label: str, value: str) -> None:
        if not value and not block.label:
            self._label, self._awaits_value = label, True
            self._label_level = 0 if block.kind == "heading" else block.level
        more: list[str] = []
        if ": " in value and not block.label and role_named(label) not in _FREE_TEXT:
            value, *more = _NEXT_FIELD.split(value)
        self._add_field(label, value, block.span, block.extras)
        for text in more:
            label, _, value = text.partition(": ")
            self._add_field(label, value, block.span)

    def _add_stated_field(self, block: Block, label: str, value: str) -> None:
        """The statement watches it already. After "shall hold:", an item such as "Status: void" is no field."""
        if block.label:
            if not _is_wording(label):
                self._draft.extras.append(Extra(extras.OTHER_TEXT, label))
        elif not states_obligation(value) and (block.kind != "item" or not self._announces_list):
            self._draft.add_attribute(label, value, is_watched=False)
            self._add_links(label, value, block.span)

    def _add_field(self, label: str, value: str, span: Span, more: Sequence[Extra] = ()) -> None:
        self._draft.add_attribute(label, value, more)
        if _may_link(label) and not self.is_directive:
            self._add_links(label, value, span)

    def _add_links(self, label: str, value: str, span: Span) -> None:
        draft = self._draft
        key = label.lower()
        if key == "relations":
            add_listed_relation(draft, value, span)
        elif names_upward_link(label) or (key == "depends" and "~" in value):
            meaning = link_meaning(label)
            # OpenFastTrace has one word for all, and its tests are known by their type.
            if meaning.type == REALISES and "~" in draft.id and draft.id.partition("~")[0].endswith("test"):
                meaning = LinkMeaning(VERIFIES)
            for other in linked_ids(value, self._ids):
                draft.add_link(meaning, Mention(other), span)


def _table_extras(rows: Sequence[SourceRow]) -> Iterator[Extra]:
    """With its row, since the text of a table does not show which cell is merged or which row is hidden."""
    for number, row in enumerate(rows, 1):
        for column, extra in row.extras:
            place = f"row {number}" + f", cell {column + 1}" * (column >= 0)
            is_layout = extra.part in (extras.TABLES, extras.HIDDEN_ROW)
            yield extra._replace(text=f"{place}: {extra.text}") if is_layout else extra
        for column in row.merged:
            yield Extra(extras.TABLES, f"row {number}, cell {column + 1}: continues the cell above")


def without_numbering(heading: str) -> str:
    return _NUMBERING.sub("", heading)


@lru_cache(maxsize=4096)
def _field(text: str) -> tuple[str, str]:
    """The label and the value. An unknown label needs a value, as "The following applies:" is no field."""
    if match := _FIELD.match(text):
        label, value = match[1], text[match.end() :]
        if role_named(label) or names_upward_link(label) or (value and not states_obligation(text)):
            return label, value
    return "", text


def _heading_field(text: str) -> str:
    return text.rstrip(": ") if role_named(text) not in (None, "id", "heading") else ""


@lru_cache(maxsize=4096)
def _may_link(label: str) -> bool:
    return names_upward_link(label) or label.lower() in ("relations", "depends")


@lru_cache(maxsize=4096)
def _is_wording(label: str) -> bool:
    return role_named(label) in ("text", "title")
