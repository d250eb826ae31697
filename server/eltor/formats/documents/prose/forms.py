"""Tables that hold one requirement, with its fields below each other."""

import re
from collections.abc import Sequence

from eltor.core.source import Span
from eltor.formats.documents.common.draft import row_span
from eltor.formats.documents.common.ids import Ids
from eltor.formats.documents.common.vocabulary import role_named, states_obligation
from eltor.formats.documents.prose.blocks import Block, aside
from eltor.formats.patterns import lazy_pattern
from eltor.formats.tables import SourceRow

_MOST_FIELDS = 30
_HEADER = lazy_pattern(r"(?:field|attribute|property|item|key) (?:value|content|details?)", re.IGNORECASE)


def unfold_forms(
    blocks: Sequence[Block], ids: Ids, lines: Sequence[str] | None
) -> tuple[list[Block], list[Block]]:
    """The blocks that may define or state a requirement, and those that are watched.

    In the first, each such table is labelled paragraphs. In the second, each of its rows is a field.
    """
    if not any(block.rows for block in blocks):
        return [block for block in blocks if not block.is_aside], list(blocks)
    readable: list[Block] = []
    watched: list[Block] = []
    for block in blocks:
        fields = _fields(block, ids) if block.rows and len(block.rows) <= _MOST_FIELDS else None
        if not fields:
            watched.append(block)
            if not block.is_aside:
                readable.append(block)
            continue
        spans = [row_span(row.line, row.end_line, lines) for row in block.rows]
        paragraphs = {
            index: Block("paragraph", block.level, text, spans[index]) for index, text in fields.items()
        }
        readable += [*paragraphs.values(), Block("rule", block.level, "", block.span)]
        # Only the row with the id can start a requirement.
        opening = next((index for index, text in fields.items() if text.startswith("ID: ")), None)
        if opening is not None:
            watched.append(paragraphs[opening])
        for index, row in enumerate(block.rows):
            watched.append(_field(row, block.level, spans[index], index == opening))
    return readable, watched


def _field(row: SourceRow, level: int, span: Span, is_opening: bool) -> Block:
    label, *values = list(filter(None, row.cells)) or [""]
    extras = [extra for _, extra in row.extras]
    if is_opening or _HEADER.fullmatch(" ".join(row.cells)):
        return aside(level, span, extras=extras)
    if not values and not role_named(label):
        return aside(level, span, label, extras)
    value = (
        values[0] if len(values) == 1 else " | ".join(row.cells[row.cells.index(label) + 1 :]).rstrip(" |")
    )
    return aside(level, span, value, extras, " ".join(label.rstrip(": ").split()))


def _fields(table: Block, ids: Ids) -> dict[int, str] | None:
    """The text of each row that counts, by its index; the id comes first."""
    rows = [list(dict.fromkeys(filter(None, row.cells))) or [""] for row in table.rows]
    roles = [role_named(cells[0]) if len(cells) > 1 else None for cells in rows]
    # In the first row, "Requirement" may label the id.
    values = [
        ": ".join(cells[1:] if role == "id" or (role and not index) else cells)
        for index, (cells, role) in enumerate(zip(rows, roles, strict=True))
    ]
    with_id = [index for index, value in enumerate(values) if ids.opens(value)]
    opening = next((index for index in with_id if not index or roles[index] == "id"), None)
    if any(roles[index] is None for index in with_id if index != opening):
        return None
    is_statement = [
        role == "text" or (role is None and index > 0 and states_obligation(cells[-1]))
        for index, (cells, role) in enumerate(zip(rows, roles, strict=True))
    ]
    if opening is None:
        # Below a heading that gives the id. A table of a record's fields has its names in lower case.
        labels = [cells[0] for cells, role in zip(rows[1:], roles[1:], strict=True) if role]
        is_form = len(labels) > 1 and all(label[0].isupper() for label in labels) and "id" not in roles
        if not is_form or max(map(len, rows)) > 2:
            return None
    elif not any(says for index, says in enumerate(is_statement) if index != opening):
        return None
    fields = {} if opening is None else {opening: f"ID: {values[opening]}"}
    for index, cells in enumerate(rows):
        if index != opening and (is_statement[index] or roles[index]):
            label = (
                "Text" if is_statement[index] else "Status" if roles[index] == "id" else cells[0].rstrip(": ")
            )
            fields[index] = f"{label}: {' '.join(cells[1:] or cells)}"
    return fields
