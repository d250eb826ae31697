"""StrictDoc's SDoc files."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from eltor.formats.documents.common.draft import Reading, RequirementDraft, row_span
from eltor.formats.documents.common.ids import ids_for
from eltor.formats.documents.common.options import ReadOptions
from eltor.formats.documents.common.strays import Stray, is_binding, stray_text
from eltor.formats.documents.markup.fields import watch_field
from eltor.formats.documents.markup.restructuredtext import RstScanner
from eltor.formats.documents.prose.blocks import joined_text
from eltor.formats.documents.strictdoc.relations import add_relation
from eltor.formats.extras import FIGURES, OTHER_TEXT, Extra
from eltor.formats.patterns import lazy_pattern
from eltor.formats.unreadable import UnreadableError

_TAG = lazy_pattern(r"\[(\[)?(/)?([A-Z][A-Z0-9_]*)\](?(1)\])")
_FIELD = lazy_pattern(r"([A-Za-z][\w-]*):(?:\s+(.*)|$)")
_STRUCTURE = frozenset({"DOCUMENT", "GRAMMAR", "DOCUMENT_FROM_FILE", "TEXT", "FREETEXT", "SECTION"})
_OTHER_PICTURE = lazy_pattern(r"""(?:!\[[^\[\]]*\]\(|<img [^<>]*?src=["'])([^\s"')]+)""")
_PICTURE = lazy_pattern(r"""(?:\b(?:image|figure):: |!\[[^\[\]]*\]\(|<img [^<>]*?src=["'])([^\s"')]+)""")
_PLAIN_SENTENCE = lazy_pattern(r"[A-Za-z]{2}[^\n`*:\\]*")
"""Most statements have no markup, and need no scanner."""
_STATEMENTS = ("STATEMENT", "DESCRIPTION", "CONTENT")


@dataclass(slots=True)
class _Node:
    tag: str
    line: int
    end_line: int
    opens: bool
    closes: bool
    fields: dict[str, str] = field(default_factory=dict)
    """The first value of each."""
    values: list[tuple[str, str]] = field(default_factory=list)
    relations: list[tuple[int, dict[str, str]]] = field(default_factory=list)
    """The line and the fields of each."""
    id_line: int = 0


def read_strictdoc(lines: Sequence[str], options: ReadOptions) -> Reading:
    ids = ids_for(options.id_pattern)
    drafts: list[RequirementDraft] = []
    prose: list[str] = []
    strays: list[Stray] = []
    title: tuple[str, ...] = ()
    enclosing: list[tuple[_Node, RequirementDraft | None]] = []
    for node in _nodes(lines):
        if node.closes:
            if not enclosing or enclosing.pop()[0].tag != node.tag:
                raise UnreadableError(f"this closes a {node.tag} that is not open", node.line)
            continue
        fields = node.fields
        statement = next((name for name in _STATEMENTS if name in fields), "")
        text = fields.get(statement, "")
        markup = None if _PLAIN_SENTENCE.fullmatch(text) else RstScanner.of_field(text, ids)
        text = joined_text(markup.blocks) if markup else " ".join(text.split())
        parent = next((owner for _, owner in reversed(enclosing) if owner), None) if enclosing else None
        span = row_span(node.line, node.end_line, lines)
        draft = None
        if node.tag == "DOCUMENT":
            title = tuple(filter(None, [fields.get("TITLE")]))
        elif node.tag not in _STRUCTURE and (id := _id(node, text)) and ids.allows(id):
            headings = (*title, *(outer.fields.get("TITLE", "") for outer, owner in enclosing if not owner))
            above = parent.id if parent else fields.get("PARENT")
            draft = RequirementDraft(id, text, fields.get("TITLE", ""), headings, above, span, node.id_line)
            if markup:
                watch_field(draft, markup)
            _add_fields(draft, node, statement, lines)
            drafts.append(draft)
        elif node.tag != "GRAMMAR":
            prose += [text] * (node.tag in _STRUCTURE)
            written = "\n".join(value for name, value in node.values if name != "MID")
            if parent:
                parent.extras += [Extra(OTHER_TEXT, written), *_pictures(written)]
            elif binding := next(filter(is_binding, text.split("\n") if text else [written]), ""):
                cause = f"is in a {node.tag} node that gives no requirement; move it into one"
                strays.append(stray_text(text or binding, span, cause))
        if node.opens:
            enclosing.append((node, draft))
    if enclosing:
        raise UnreadableError(f"this {enclosing[-1][0].tag} is not closed", enclosing[-1][0].line)
    return Reading(drafts, prose, "it has no [REQUIREMENT] node", strays=strays)


def _id(node: _Node, text: str) -> str:
    """StrictDoc does not demand a UID. Empty for a node that says nothing yet."""
    id = node.fields.get("UID") or node.fields.get("MID") or node.fields.get("TITLE")
    return id or (text and hashlib.sha256(text.encode()).hexdigest()[:8])


def _add_fields(draft: RequirementDraft, node: _Node, statement: str, lines: Sequence[str]) -> None:
    wording = ["UID", "TITLE", statement]
    for name, value in node.values:
        if name in wording:
            wording.remove(name)
            # A document may choose Markdown or HTML for its fields.
            draft.extras += _pictures(value, _OTHER_PICTURE)
        else:
            draft.add_attribute(name, value, _pictures(value), is_watched=name != "LEVEL")
    listed = []
    for line, relation in node.relations:
        add_relation(draft, relation, row_span(line, line, lines))
        listed.append(" ".join([value for key, value in relation.items() if key not in ("HASH", "FORMAT")]))
    draft.add_attribute("RELATIONS", "\n".join(sorted(listed)))


def _pictures(source: str, pattern: re.Pattern[str] = _PICTURE) -> list[Extra]:
    if "![" not in source and "<img" not in source and ":: " not in source:
        return []
    return [Extra(FIGURES, "", file=file) for file in pattern.findall(source)]


def _nodes(lines: Sequence[str]) -> Iterator[_Node]:
    node = None
    numbered = enumerate(map(str.rstrip, lines))
    for number, line in numbered:
        if not line:
            continue
        if line[0] == "[" and (tag := _TAG.fullmatch(line)):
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
                node.values.append(("STATEMENT", node.fields["STATEMENT"]))
        elif node and (match := _FIELD.fullmatch(line)):
            name, value = match[1], match[2] or ""
            node.end_line = number
            if value == ">>>":
                value, node.end_line = _until("<<<", numbered, number)
            if name == "UID":
                node.id_line = number
            node.fields.setdefault(name, value)
            node.values.append((name, value))
        elif node and line[0] in " \t-":
            node.end_line = number
            key, _, value = line.strip(" \t-").partition(": ")
            if line[0] == "-" or not node.relations:
                node.relations.append((number, {}))
            relation = node.relations[-1][1]
            relation[key] = value.strip()
            if key == "VALUE" and relation.get("TYPE") == "Parent":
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
        if line.endswith(">>>") and closer == "<<<" and re.fullmatch(r"[A-Z_]+: >>>", line):
            break
        found.append(line)
    raise UnreadableError(f"the text that starts here is not closed by {closer}", start)
