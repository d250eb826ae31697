"""Which requirement each block of a document belongs to.

The extent of a requirement reaches to the next one, or to the end of its section or directive. That does not
depend on what was taken for its statement, so a wrong guess there leaves nothing unwatched.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from eltor.formats.documents.common.draft import RequirementDraft
from eltor.formats.documents.common.ids import Ids
from eltor.formats.documents.common.strays import Stray, is_binding, stray_text
from eltor.formats.documents.common.vocabulary import cites_requirements, names_record
from eltor.formats.documents.prose.blocks import Block, numbered_text
from eltor.formats.documents.prose.extent import Extent, without_numbering
from eltor.formats.documents.tabular.rows import Rows, stray_rows
from eltor.formats.extras import INTRODUCTION, Extra
from eltor.formats.patterns import lazy_pattern

_DEEPEST = 6
"""Markdown has no deeper heading, so one of this level may hold others."""
_NUMBERED = lazy_pattern(r"[\[(]?((?=\S*?\d|[A-Z]+[-_])\w++(?:[-_.:/]\w++)+|[A-Z]+\d+)(?:[\]):.]+\s| [A-Z(])")
"""What a reader takes for an id, whatever its shape."""


@lru_cache(maxsize=4096)
def _may_be_numbered(first_word: str) -> bool:
    return _NUMBERED.match(f"{first_word} A") is not None


class Extents:
    """Adds all that belongs to each requirement to its draft, and finds normative text that belongs to none."""

    def __init__(
        self,
        blocks: Sequence[Block],
        starts: Mapping[int, Sequence[RequirementDraft]],
        tables: Mapping[int, Rows],
        ids: Ids,
    ) -> None:
        """`starts` and `tables` are keyed by the identity of a block."""
        self.strays: list[Stray] = []
        self._blocks = blocks
        self._starts = starts
        self._tables = tables
        self._ids = ids
        self._known = {draft.id for drafts in starts.values() for draft in drafts}
        self._sections: list[tuple[int, Extent | None, bool]] = []
        """The level of each enclosing heading, the requirement that holds it, and whether it opens a record."""
        self._open: list[Extent] = []
        """The paragraphs, items and directives that following blocks may belong to, outermost first."""
        self._open_section = -1
        self._introduction = ""
        """A paragraph such as "The door shall:", which the requirements below it complete."""
        self._introducing: Block | None = None
        """A heading that does the same."""
        self._numbered: list[tuple[str, Stray]] = []
        for index, block in enumerate(blocks):
            drafts = starts.get(id(block))
            if block.kind == "heading":
                self._heading(index, block, drafts[0] if drafts else None)
            elif drafts:
                self._start(index, block, drafts)
            elif (
                block.label
                and self._open
                and self._open[-1].is_directive
                and self._open[-1].level < block.level
            ):
                self._open[-1].add_option(block)
            elif block.kind != "rule":
                self._content(index, block)
        # Steps and criteria count from 1 again below each requirement.
        counts = Counter(number for number, _ in self._numbered)
        self.strays += [stray for number, stray in self._numbered if counts[number] == 1]

    def _heading(self, index: int, block: Block, draft: RequirementDraft | None) -> None:
        if not draft and self._open and block.span.line < self._open[-1].directive_end:
            self._open[-1].add(block)
            return
        if block.is_guess and not draft:
            self._content(index, block._replace(kind="paragraph", level=0))
            return
        sections = self._sections
        self._introduction = ""
        while sections and sections[-1][0] >= block.level:
            sections.pop()
        if self._open:
            goes_on = not draft and self._is_subsection(index, block)
            self._open = [extent for extent in self._open if goes_on and not extent.is_directive]
        if self._introducing and block.level < min(self._introducing.level + 1, _DEEPEST + (not draft)):
            self._introducing = None
        if draft:
            sections.append((block.level, Extent(draft, block, self._ids), False))
            if self._introducing:
                self._introduce([draft])
        else:
            _, owner, is_record = sections[-1] if sections else (0, None, False)
            # A document's title may well hold such a word.
            is_record = is_record or (index > 0 and names_record(block.text, self._texts_below(index)))
            sections.append((block.level, owner, is_record))
            below = self._start_below(index)
            is_nested = below and (below.kind != "heading" or below.level >= min(block.level + 1, _DEEPEST))
            if is_nested and not block.text.endswith(".") and is_binding(block.text):
                self._introducing = block
            else:
                self._content(index, block)

    def _texts_below(self, heading: int) -> Iterator[str]:
        for index in range(heading + 1, len(self._blocks)):
            block = self._blocks[index]
            if block.kind == "heading" and block.level <= self._blocks[heading].level:
                return
            yield block.plain_text

    def _is_subsection(self, index: int, heading: Block) -> bool:
        """Whether it goes on with the paragraph above: it is deeper, and holds no requirement."""
        if heading.level <= self._open_section or cites_requirements(heading.text):
            return False
        for below in range(index + 1, len(self._blocks)):
            block = self._blocks[below]
            if block.kind == "heading" and block.level <= heading.level:
                break
            if id(block) in self._starts:
                return False
        return True

    def _start(self, index: int, block: Block, drafts: Sequence[RequirementDraft]) -> None:
        while self._open and self._open[-1].level >= block.level:
            self._open.pop()
        if block.kind == "table":
            self.strays += stray_rows(block.rows, self._tables[id(block)], self._known)
        else:
            self._open.append(Extent(drafts[0], block, self._ids))
            self._open_section = self._sections[-1][0] if self._sections else -1
            # OpenFastTrace takes the heading above an id for its title.
            above = self._blocks[index - 1] if index and "~" in drafts[0].id else None
            if above and above.kind == "heading" and id(above) not in self._starts:
                drafts[0].extras.append(Extra(INTRODUCTION, without_numbering(above.text)))
        self._introduce(drafts)

    def _introduce(self, drafts: Sequence[RequirementDraft]) -> None:
        if self._introduction or self._introducing:
            heading = without_numbering(self._introducing.text) if self._introducing else ""
            for draft in drafts:
                draft.extras.append(Extra(INTRODUCTION, f"{heading}\n{self._introduction}".strip()))

    def _owners(self, block: Block, section: Extent | None) -> list[Extent]:
        """Text after a nested requirement may go on with it or with the one around it, so both watch it.

        The first is the likeliest, and takes the attributes.
        """
        owners: list[Extent] = []
        level = 0 if block.kind == "heading" else block.level
        for extent in reversed(self._open):
            if extent.level < level:
                return [extent, *owners]
            if not extent.is_directive:
                owners.insert(0, extent)
        if section:
            owners.insert(bool(owners) and owners[0].level == level, section)
        return owners

    def _content(self, index: int, block: Block) -> None:
        section = self._sections[-1][1] if self._sections else None
        owners = self._owners(block, section) if self._open else [section] if section else []
        is_announcing = block.text[-1:] == ":"
        if (
            (is_announcing or self._introduction)
            and block.kind == "paragraph"
            and not (block.is_aside or block.level)
        ):
            below = self._start_below(index) if is_announcing else None
            self._introduction = block.text if below and below.kind != "heading" else ""
            if self._introduction:
                for owner in owners:
                    owner.take_statement(block.text)
                    owner.add(block._replace(text=""))
                return
        is_stated = bool(owners) and owners[0].add(block)
        for owner in owners[1:]:
            if is_stated:
                owner.take_statement(block.plain_text)
            else:
                is_stated = owner.add(block, takes_fields=False)
        if (
            not is_stated
            and (block.kind != "code" or block.is_guess)
            and (not owners or block.number or _may_be_numbered(block.text.partition(" ")[0]))
        ):
            self._note_stray(block, bool(owners))

    def _start_below(self, index: int) -> Block | None:
        """The next block, if it starts a requirement."""
        below = self._blocks[index + 1] if index + 1 < len(self._blocks) else None
        return below if id(below) in self._starts else None

    def _note_stray(self, block: Block, is_watched: bool) -> None:
        """Text with a number of its own is meant as a requirement, even inside another's extent."""
        if self._sections and self._sections[-1][2]:
            return
        if block.rows:
            if not is_watched:
                self.strays += stray_rows(block.rows, None, self._known)
            return
        text = numbered_text(block, self._ids)
        if not is_binding(text):
            return
        lead, numbered = self._ids.lead(text), _NUMBERED.match(text)
        number = lead.id if lead and lead.is_set_off else numbered[1] if numbered else ""
        if (lead and lead.id in self._known) or text.partition(" ")[0] in self._known:
            return
        if number:
            stray = stray_text(
                text, block.span, f"is no requirement, as {number} is not taken for an id; set `id_pattern`"
            )
            if is_watched:
                self._numbered.append((number, stray))
            else:
                self.strays.append(stray)
        elif not is_watched:
            self.strays.append(stray_text(text, block.span))
