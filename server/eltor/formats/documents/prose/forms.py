"""Tables that hold one requirement, with its fields below each other."""

from collections.abc import Iterator, Sequence

from eltor.formats.documents.common.draft import row_span
from eltor.formats.documents.common.ids import Ids
from eltor.formats.documents.common.vocabulary import FieldRole, role_named, states_obligation
from eltor.formats.documents.prose.blocks import Block, Kind

_MOST_FIELDS = 30


def unfold_forms(blocks: Sequence[Block], ids: Ids, lines: Sequence[str] | None) -> Iterator[Block]:
    """The blocks, with each such table as labelled paragraphs."""
    for block in blocks:
        fields = _fields(block, ids) if block.kind is Kind.TABLE and len(block.rows) <= _MOST_FIELDS else None
        if not fields:
            yield block
            continue
        for index, text in fields.items():
            row = block.rows[index]
            yield Block(Kind.PARAGRAPH, block.level, text, row_span(row.line, row.end_line, lines))
        yield Block(Kind.RULE, block.level, "", block.span)


def _fields(table: Block, ids: Ids) -> dict[int, str] | None:
    """The text of each row that counts, by its index; the id comes first."""
    rows = [list(dict.fromkeys(filter(None, row.cells))) or [""] for row in table.rows]
    roles = [role_named(cells[0]) if len(cells) > 1 else None for cells in rows]
    # In the first row, "Requirement" may label the id.
    values = [
        ": ".join(cells[1:] if role is FieldRole.ID or (role and not index) else cells)
        for index, (cells, role) in enumerate(zip(rows, roles, strict=True))
    ]
    with_id = [index for index, value in enumerate(values) if ids.opens(value)]
    opening = next((index for index in with_id if not index or roles[index] is FieldRole.ID), None)
    if any(roles[index] is None for index in with_id if index != opening):
        return None
    is_statement = [
        role is FieldRole.TEXT or (role is None and index > 0 and states_obligation(cells[-1]))
        for index, (cells, role) in enumerate(zip(rows, roles, strict=True))
    ]
    if opening is None:
        # Below a heading that gives the id. A table of a record's fields has its names in lower case.
        labels = [cells[0] for cells, role in zip(rows[1:], roles[1:], strict=True) if role]
        is_form = (
            len(labels) > 1 and all(label[0].isupper() for label in labels) and FieldRole.ID not in roles
        )
        if not is_form or max(map(len, rows)) > 2:
            return None
    elif not any(says for index, says in enumerate(is_statement) if index != opening):
        return None
    fields = {} if opening is None else {opening: f"ID: {values[opening]}"}
    for index, cells in enumerate(rows):
        if index != opening and (is_statement[index] or roles[index]):
            label = (
                "Text"
                if is_statement[index]
                else "Status"
                if roles[index] is FieldRole.ID
                else cells[0].rstrip(": ")
            )
            fields[index] = f"{label}: {' '.join(cells[1:] or cells)}"
    return fields
