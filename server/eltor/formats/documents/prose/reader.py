"""Requirements in running text, whatever its markup."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from eltor.core.grouping import grouped
from eltor.formats.documents.common.draft import Reading
from eltor.formats.documents.common.ids import CLAUSE_NUMBER, ids_for
from eltor.formats.documents.common.options import ReadOptions
from eltor.formats.documents.common.strays import passed_over
from eltor.formats.documents.common.vocabulary import says_shall
from eltor.formats.documents.prose import evidence
from eltor.formats.documents.prose.blocks import Block
from eltor.formats.documents.prose.definitions import Definitions, add_definitions
from eltor.formats.documents.prose.extents import Extents
from eltor.formats.documents.prose.forms import unfold_forms
from eltor.formats.documents.prose.marks import Mark, leading_marks, trailing_marks
from eltor.formats.documents.prose.outline import Outline, RequirementCandidate
from eltor.formats.documents.tabular.columns import find_layout
from eltor.formats.documents.tabular.rows import Rows, read_rows


class _Attempt(NamedTuple):
    marks: Mapping[int, Mark]
    outline: Outline
    chosen: Sequence[RequirementCandidate]


def read_prose(
    file: str,
    all_blocks: Sequence[Block],
    lines: Sequence[str] | None,
    options: ReadOptions,
    definitions: Definitions | None = None,
) -> Reading:
    ids = ids_for(options.id_pattern)
    blocks, watched = unfold_forms(all_blocks, ids, lines)
    tables = {
        index: read_rows(layout, ids, lines)
        for index, block in enumerate(blocks)
        if block.rows and (layout := find_layout(block.rows, options, ids))
    }
    attempts = []
    for attempt in _attempts(file, blocks, tables, options):
        attempts.append(attempt)
        if evidence.is_normative(attempt.chosen):
            break
    marks, outline, chosen = max(attempts, key=lambda attempt: len(attempt.chosen))
    if not chosen:
        title = blocks[0].text if blocks else ""
        strays = (
            Extents(watched, {}, {}, ids).strays if evidence.is_specification(file, title, options) else []
        )
        remedy = "give each requirement an id, set `id_pattern` if they have one"
        return Reading(
            prose=outline.prose,
            why_empty=_why_empty(bool(outline.candidates), options),
            strays=[passed_over("this document", strays, remedy)] if strays else (),
        )
    chosen = evidence.without_groups(chosen, blocks, watched)
    if len(chosen) < len(outline.candidates):
        # The text of the others goes back to the requirements around them.
        dropped = {(other.block, other.draft.id) for other in outline.candidates}
        outline = Outline(blocks, marks, tables, dropped - {(kept.block, kept.draft.id) for kept in chosen})
    starts = grouped((id(blocks[found.block]), found.draft) for found in outline.candidates)
    strays = Extents(watched, starts, {id(blocks[index]): rows for index, rows in tables.items()}, ids).strays
    drafts = [candidate.draft for candidate in outline.candidates]
    if definitions:
        for draft in drafts:
            add_definitions(draft, definitions)
    return Reading(drafts, outline.prose, strays=sorted(strays, key=lambda stray: stray.span))


def _attempts(
    file: str, blocks: Sequence[Block], tables: Mapping[int, Rows], options: ReadOptions
) -> Iterator[_Attempt]:
    """Ids that open a block come first, then ids that close one, then the numbers of clauses."""
    ids = ids_for(options.id_pattern)
    marks = leading_marks(blocks, ids)
    outline = Outline(blocks, marks, tables)
    chosen = evidence.choose(file, outline.candidates, options)
    has_clauses = (
        not options.id_pattern and blocks and evidence.may_have_clauses(file, blocks[0].text, options)
    )
    if chosen and has_clauses and len(outline.prose) > len(chosen):
        yield from _with_clauses(blocks, tables, _Attempt(marks, outline, chosen))
    yield _Attempt(marks, outline, chosen)
    # However they are worded, ids that cover the document's obligations leave no room for others.
    if chosen and not says_shall("\n".join(outline.prose)):
        return
    if marks := trailing_marks(blocks, ids):
        outline = Outline(blocks, marks, tables)
        yield _Attempt(marks, outline, evidence.choose(file, outline.candidates, options))
    if has_clauses:
        marks = leading_marks(blocks, ids_for(CLAUSE_NUMBER))
        outline = Outline(blocks, marks, tables)
        yield _Attempt(marks, outline, evidence.choose_clauses(file, outline.candidates, bool(chosen)))


def _with_clauses(
    blocks: Sequence[Block], tables: Mapping[int, Rows], lettered: _Attempt
) -> Iterator[_Attempt]:
    """A few lettered ids do not hide the numbered clauses between them, where those are the greater number."""
    numbers = ids_for(CLAUSE_NUMBER)
    numbered = {block.text for block in blocks if block.number or block.text[:1].isdigit()}
    loose = set(filter(says_shall, numbered.intersection(lettered.outline.prose)))
    if len(loose) <= len(lettered.chosen):
        return
    clauses = {
        index: mark
        for index, mark in leading_marks(blocks, numbers).items()
        if blocks[index].text in loose and "." in mark.id and index not in lettered.marks
    }
    if len(clauses) > len(lettered.chosen):
        marks = {**lettered.marks, **clauses}
        outline = Outline(blocks, marks, tables)
        kept = {(found.block, found.draft.id) for found in lettered.chosen}
        chosen = [
            found
            for found in outline.candidates
            if found.block in clauses or (found.block, found.draft.id) in kept
        ]
        yield _Attempt(marks, outline, chosen)


def _why_empty(has_ids: bool, options: ReadOptions) -> str:
    if has_ids:
        return "what it numbers does not read like requirements; set `id_pattern` if it is"
    return f"no heading, paragraph or table row starts with an id like {options.id_pattern or 'REQ-1'}"
