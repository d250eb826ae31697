"""StrictDoc's relations, in SDoc and in its Markdown."""

from collections.abc import Mapping

from eltor.core.source import Span
from eltor.core.stated import Mention
from eltor.formats.documents.common.draft import RequirementDraft
from eltor.formats.documents.common.relations import DERIVES, REALISES, LinkMeaning, link_meaning
from eltor.formats.patterns import lazy_pattern

_KEY = lazy_pattern(r"(?:^|\s)(Type|ID|Role|Path|Lines|Element|Hash): ")


def add_relation(draft: RequirementDraft, fields: Mapping[str, str], span: Span) -> None:
    """The kind of a relation gives its direction, and its role the type."""
    kind, role = fields.get("TYPE"), fields.get("ROLE")
    type = link_meaning(role).type if role else REALISES if kind == "File" else DERIVES
    if kind in ("Parent", "Child") and (other := fields.get("VALUE") or fields.get("ID")):
        draft.add_link(LinkMeaning(type, kind == "Parent"), Mention(other), span)
    elif kind == "File" and (path := fields.get("VALUE") or fields.get("PATH")):
        name = fields.get("FUNCTION") or fields.get("CLASS") or fields.get("ID", "")
        draft.add_link(
            LinkMeaning(type, False), Mention(name, path.replace("\\", "/").removeprefix("./")), span
        )


def add_listed_relation(draft: RequirementDraft, item: str, span: Span) -> None:
    """From an item such as "Type: Parent ID: SYS-1"."""
    _, *pieces = _KEY.split(item)
    add_relation(
        draft,
        {key.upper(): value.strip() for key, value in zip(pieces[::2], pieces[1::2], strict=True)},
        span,
    )
