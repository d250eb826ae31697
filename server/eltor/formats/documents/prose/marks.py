"""Which blocks of a document open with an id."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from eltor.formats.documents.common.ids import TAG, Ids, Lead
from eltor.formats.documents.common.vocabulary import reads_like_title, states_obligation
from eltor.formats.documents.prose.blocks import Block, labelled_value, numbered_text
from eltor.formats.patterns import lazy_pattern

_BRACKETS = lazy_pattern(r"[\[⌈]((?:[^\[\]]|\[[^\[\]]*\])*)[\]⌋](?: ?\([^()]*\))?")
_PUNCTUATION = " :-–—"
_PROSE_KINDS = ("paragraph", "item")


class Style(IntEnum):
    """How an id is shown, from the least to the most likely to define a requirement rather than cite one."""

    ROW = 0
    ITEM = 1
    PARAGRAPH = 2
    HEADING = 3
    DECLARED = 4


class Mark(NamedTuple):
    """An id, and the title or statement beside it."""

    id: str
    style: Style
    title: str
    text: str
    is_set_off: bool
    id_line: int


def leading_marks(blocks: Sequence[Block], ids: Ids) -> dict[int, Mark]:
    """By the index of the block. An id alone below a heading belongs to that heading."""
    marks = {}
    heading = None
    sole: dict[int, int | None] = {}
    for index, block in enumerate(blocks):
        kind = block.kind
        if kind == "heading":
            heading = None
            if lead := ids.lead(numbered_text(block, ids), block.text) or ids.trail(block.text):
                marks[index] = Mark(lead.id, Style.HEADING, lead.rest, "", lead.is_set_off, block.span.line)
            else:
                heading = index
        elif kind == "need":
            if ids.allows(block.emphasised):
                marks[index] = Mark(
                    block.emphasised, Style.DECLARED, block.text, "", True, block.span.line + 1
                )
        elif kind in _PROSE_KINDS and (
            lead := ids.lead(numbered_text(block, ids), block.emphasised or block.number)
        ):
            is_alone = lead.is_labelled or "~" in lead.id or (not lead.rest and kind == "paragraph")
            # An item that is only an id, or that holds one of OpenFastTrace, cites it.
            if kind == "item" and ("~" in lead.id or not (is_alone or lead.rest or block.emphasised)):
                continue
            marks[index] = _paragraph_mark(block, lead)
            if heading is not None:
                is_first = heading not in sole and is_alone
                is_top = is_first and all(labelled_value(above.text) for above in blocks[heading + 1 : index])
                sole[heading] = index if is_top else None
    for heading, below in sole.items():
        if below is not None:
            mark = marks.pop(below)
            marks[heading] = mark._replace(
                style=Style.HEADING, title=blocks[heading].text, text=mark.text or mark.title
            )
    return marks


def trailing_marks(blocks: Sequence[Block], ids: Ids) -> dict[int, Mark]:
    """For documents that close each statement with its id, as in "The door shall lock. [R-1]"."""
    return {
        index: Mark(lead.id, Style.PARAGRAPH, "", lead.rest, True, block.span.end_line)
        for index, block in enumerate(blocks)
        if block.kind in _PROSE_KINDS and (lead := ids.trail(block.text)) and states_obligation(lead.rest)
    }


def _paragraph_mark(block: Block, lead: Lead) -> Mark:
    title, text = "", lead.rest
    if tag := TAG.match(text):
        text = text[tag.end() :]
    stressed = block.emphasised and block.emphasised.partition(lead.id)[2].strip(_PUNCTUATION + "[]().")
    if stressed and text.startswith(stressed) and not states_obligation(stressed):
        title, text = stressed, text[len(stressed) :].lstrip(_PUNCTUATION + ".")
    elif bracketed := _BRACKETS.fullmatch(text):
        text = bracketed[1].strip().removeprefix("**").removesuffix("**").strip()
    elif reads_like_title(text):
        title, text = text, ""
    style = Style.ITEM if block.kind == "item" and not lead.is_labelled else Style.PARAGRAPH
    return Mark(lead.id, style, title, text, lead.is_set_off, block.span.line)
