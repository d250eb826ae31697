"""Requirements in running text, whatever its markup."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from eltor.formats.documents.common.draft import Reading
from eltor.formats.documents.common.ids import CLAUSE_NUMBER, ids_for
from eltor.formats.documents.common.options import ReadOptions
from eltor.formats.documents.common.vocabulary import says_shall
from eltor.formats.documents.prose import evidence
from eltor.formats.documents.prose.blocks import Block, Kind
from eltor.formats.documents.prose.forms import unfold_forms
from eltor.formats.documents.prose.marks import Mark, leading_marks, trailing_marks
from eltor.formats.documents.prose.outline import Candidate, Outline
from eltor.formats.documents.tabular.columns import Rows, find_layout, read_rows


class _Attempt(NamedTuple):
    marks: Mapping[int, Mark]
    outline: Outline
    chosen: Sequence[Candidate]


def read_prose(
    file: str, blocks: Sequence[Block], lines: Sequence[str] | None, options: ReadOptions
) -> Reading:
    ids = ids_for(options.id_pattern)
    blocks = list(unfold_forms(blocks, ids, lines))
    tables = {
        index: read_rows(layout, ids, lines)
        for index, block in enumerate(blocks)
        if block.kind is Kind.TABLE and (layout := find_layout(block.rows, options, ids))
    }
    attempts = []
    for attempt in _attempts(file, blocks, tables, options):
        attempts.append(attempt)
        if evidence.is_normative(attempt.chosen):
            break
    marks, outline, chosen = max(attempts, key=lambda attempt: len(attempt.chosen))
    if not chosen:
        return Reading(prose=outline.prose, why_empty=_why_empty(bool(outline.candidates), options))
    if len(chosen) < len(outline.candidates):
        # The text of the others goes back to the requirements around them.
        dropped = {(other.block, other.draft.id) for other in outline.candidates}
        outline = Outline(blocks, marks, tables, dropped - {(kept.block, kept.draft.id) for kept in chosen})
    return Reading([candidate.draft for candidate in outline.candidates], outline.prose)


def _attempts(
    file: str, blocks: Sequence[Block], tables: Mapping[int, Rows], options: ReadOptions
) -> Iterator[_Attempt]:
    """Ids that open a block come first, then ids that close one, then the numbers of clauses."""
    ids = ids_for(options.id_pattern)
    marks = leading_marks(blocks, ids)
    outline = Outline(blocks, marks, tables)
    chosen = evidence.choose(file, outline.candidates, options)
    yield _Attempt(marks, outline, chosen)
    # However they are worded, ids that cover the document's obligations leave no room for others.
    if chosen and not any(map(says_shall, outline.prose)):
        return
    if marks := trailing_marks(blocks, ids):
        outline = Outline(blocks, marks, tables)
        yield _Attempt(marks, outline, evidence.choose(file, outline.candidates, options))
    if not options.id_pattern and blocks and evidence.may_have_clauses(file, blocks[0].text, options):
        marks = leading_marks(blocks, ids_for(CLAUSE_NUMBER))
        outline = Outline(blocks, marks, tables)
        yield _Attempt(marks, outline, evidence.choose_clauses(file, outline.candidates))


def _why_empty(has_ids: bool, options: ReadOptions) -> str:
    if has_ids:
        return "what it numbers does not read like requirements; set `id_pattern` if it is"
    return f"no heading, paragraph or table row starts with an id like {options.id_pattern or 'REQ-1'}"
