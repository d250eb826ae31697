"""StrictDoc's SDoc files."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from eltor.formats.documents.common.draft import Reading, RequirementDraft, row_span
from eltor.formats.documents.common.ids import ids_for
from eltor.formats.documents.common.options import ReadOptions
from eltor.formats.documents.markup.restructuredtext import RstScanner
from eltor.formats.documents.prose.blocks import joined_text
from eltor.formats.unreadable import UnreadableError

_TAG = re.compile(r"\[(\[)?(/)?([A-Z][A-Z0-9_]*)\](?(1)\])")
_FIELD = re.compile(r"([A-Za-z][\w-]*):(?:\s+(.*)|$)")
_STRUCTURE = frozenset({"DOCUMENT", "GRAMMAR", "DOCUMENT_FROM_FILE", "TEXT", "FREETEXT", "SECTION"})
_STATEMENTS = ("STATEMENT", "DESCRIPTION", "CONTENT")


@dataclass(slots=True)
class _Node:
    tag: str
    line: int
    end_line: int
    opens: bool
    closes: bool
    fields: dict[str, str] = field(default_factory=dict)
    id_line: int = 0


def read_strictdoc(lines: Sequence[str], options: ReadOptions) -> Reading:
    ids = ids_for(options.id_pattern)
    drafts: list[RequirementDraft] = []
    prose: list[str] = []
    title: tuple[str, ...] = ()
    enclosing: list[tuple[_Node, RequirementDraft | None]] = []
    for node in _nodes(lines):
        if node.closes:
            if not enclosing or enclosing.pop()[0].tag != node.tag:
                raise UnreadableError(f"this closes a {node.tag} that is not open", node.line)
            continue
        fields = node.fields
        source = next((fields[name] for name in _STATEMENTS if name in fields), "")
        text = joined_text(RstScanner.blocks_of(source.split("\n"), ids))
        draft = None
        if node.tag == "DOCUMENT":
            title = tuple(filter(None, [fields.get("TITLE")]))
        elif node.tag in _STRUCTURE:
            prose.append(text)
        elif ids.allows(id := _id(node, text)):
            draft = RequirementDraft(
                id,
                text,
                fields.get("TITLE", ""),
                (*title, *(outer.fields.get("TITLE", "") for outer, owner in enclosing if not owner)),
                next((owner.id for _, owner in reversed(enclosing) if owner), fields.get("PARENT")),
                row_span(node.line, node.end_line, lines),
                node.id_line,
            )
            drafts.append(draft)
        if node.opens:
            enclosing.append((node, draft))
    if enclosing:
        raise UnreadableError(f"this {enclosing[-1][0].tag} is not closed", enclosing[-1][0].line)
    return Reading(drafts, prose, "it has no [REQUIREMENT] node")


def _id(node: _Node, text: str) -> str:
    """StrictDoc does not demand a UID."""
    id = node.fields.get("UID") or node.fields.get("MID") or node.fields.get("TITLE")
    if not id and not text:
        raise UnreadableError(f"this {node.tag} has neither a UID nor a statement", node.line)
    return id or hashlib.sha256(text.encode()).hexdigest()[:8]


def _nodes(lines: Sequence[str]) -> Iterator[_Node]:
    node = None
    relation = ""
    numbered = enumerate(line.rstrip() for line in lines)
    for number, line in numbered:
        if tag := _TAG.fullmatch(line):
            if node:
                yield node
            name = tag[3]
            node = _Node(
                name,
                number,
                number,
                bool(tag[1]) or name in ("SECTION", "COMPOSITE_REQUIREMENT"),
                bool(tag[2]),
            )
            if name == "FREETEXT":
                node.fields["STATEMENT"], _ = _until("[/FREETEXT]", numbered, number)
        elif not line:
            continue
        elif node and (match := _FIELD.fullmatch(line)):
            name, value = match[1], match[2] or ""
            node.end_line = number
            if value == ">>>":
                value, node.end_line = _until("<<<", numbered, number)
            if name == "UID":
                node.id_line = number
            node.fields.setdefault(name, value)
        elif node and line[0] in " \t-":
            node.end_line = number
            key, _, value = line.strip(" \t-").partition(": ")
            if key == "TYPE":
                relation = value
            elif key == "VALUE" and relation == "Parent":
                node.fields.setdefault("PARENT", value)
        else:
            raise UnreadableError(
                "expected a node such as [REQUIREMENT] or a field such as `UID: ...`", number
            )
    if node:
        yield node


def _until(closer: str, numbered: Iterator[tuple[int, str]], start: int) -> tuple[str, int]:
    found: list[str] = []
    for number, line in numbered:
        if line == closer:
            return "\n".join(found), number
        # Without this, a missing closer would silently swallow the next requirement.
        if closer == "<<<" and re.fullmatch(r"[A-Z_]+: >>>", line):
            break
        found.append(line)
    raise UnreadableError(f"the text that starts here is not closed by {closer}", start)
