"""What Markdown, reStructuredText, plain text and Word have in common."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from eltor.core.source import Span
from eltor.formats.documents.common.ids import Ids
from eltor.formats.documents.common.vocabulary import FieldRole, role_named
from eltor.formats.extras import Extra
from eltor.formats.patterns import lazy_pattern
from eltor.formats.tables import SourceRow

_LABEL = lazy_pattern(r"(\w[\w -]{0,30}?) ?:(?:\s+|$)")


Kind = Literal["heading", "paragraph", "item", "code", "table", "need", "rule"]
"""A need is a directive that declares a requirement. Its content follows at deeper levels.

Not an enumeration: looking its members up took a tenth of the time to read a document.
"""


class Block(NamedTuple):
    """A heading, paragraph, item or table."""

    kind: Kind
    level: int
    """Of a heading, its depth. Of the rest, its indentation: a block belongs to a shallower one above it."""
    text: str
    """Without markup."""
    span: Span
    emphasised: str = ""
    """The start of the text that is bold, italic or code. Of a need, its id."""
    number: str = ""
    """The automatic number of an item or heading."""
    extras: Sequence[Extra] = ()
    rows: Sequence[SourceRow] = ()
    is_aside: bool = False
    """It is watched, but never defines a requirement or joins a statement: a caption, an option, a diagram."""
    label: str = ""
    """Of an aside, the field whose value it is."""
    is_guess: bool = False
    """Of a heading in plain text: it may as well be a line such as "24 V only", so it ends no extent.
    Of code: only its indentation says so, and it may as well be a statement."""

    @property
    def bare_number(self) -> str:
        return self.number.strip("[]():. ")

    @property
    def plain_text(self) -> str:
        return self.text or "\n".join(" | ".join(row.cells) for row in self.rows)


def aside(level: int, span: Span, text: str = "", extras: Sequence[Extra] = (), label: str = "") -> Block:
    return tuple.__new__(Block, ("paragraph", level, text, span, "", "", extras, (), True, label, False))


def numbered_text(block: Block, ids: Ids) -> str:
    """With its automatic number, where that is an id."""
    return (
        f"{block.bare_number}: {block.text}" if block.number and ids.is_id(block.bare_number) else block.text
    )


def joined_text(blocks: Sequence[Block]) -> str:
    return "\n".join(filter(None, (block.plain_text for block in blocks if not block.is_aside)))


@lru_cache(maxsize=4096)
def labelled_value(text: str) -> tuple[FieldRole, str] | None:
    """The role and value of a field such as "Rationale: ..."."""
    match = _LABEL.match(text)
    role = role_named(match[1]) if match else None
    return (role, text[match.end() :]) if match and role else None


def table_text(rows: Iterable[Sequence[str]]) -> str:
    """With a border around each cell, so that moving a word to the next cell changes it."""
    return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)
