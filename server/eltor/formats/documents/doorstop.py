"""Doorstop items: a YAML or Markdown file each, named by its id."""

import re
from pathlib import PurePosixPath

from eltor.core.source import Span
from eltor.core.stated import Mention
from eltor.formats import limits
from eltor.formats.documents.common.attributes import is_watched_in_doorstop
from eltor.formats.documents.common.draft import Reading, RequirementDraft, row_span
from eltor.formats.documents.common.ids import ids_for
from eltor.formats.documents.common.options import ReadOptions, ReadSibling
from eltor.formats.documents.common.relations import DERIVES, FILE_LINK, LinkMeaning
from eltor.formats.documents.common.strays import is_binding, stray_text
from eltor.formats.documents.markup.fields import watch_field
from eltor.formats.documents.markup.markdown import MarkdownScanner, front_matter_end
from eltor.formats.documents.prose.blocks import joined_text
from eltor.formats.patterns import lazy_pattern
from eltor.formats.text import unify_line_ends
from eltor.formats.unreadable import UnreadableError

_SETTINGS = ".doorstop.yml"
_UID = lazy_pattern(r"\w[\w.-]*(?:\d|[-_.]\w+)")
_ITEM_KEY = lazy_pattern(r"[\"']?(active|derived|level|links|normative|reviewed)[\"']?:")
_LONGEST_ALIAS = 10_000
_Value = str | list["_Value"] | dict[str, "_Value"]
_FALSE = ("false", "no", "off", "0")


def is_item(file: str, lines: list[str], read_sibling: ReadSibling) -> bool:
    """By its keys, or, so that a half-typed item is still reported, by its place and name."""
    path = PurePosixPath(file)
    if not _UID.fullmatch(path.stem):
        return False
    is_markdown = path.suffix.lower() == ".md"
    head = lines[: front_matter_end(lines)] if is_markdown else lines
    keys = {match[1] for line in head if (match := _ITEM_KEY.match(line))}
    if len(keys) >= 4:
        return True
    if is_markdown and lines[0].rstrip() != "---":
        return False
    settings = read_sibling(str(path.with_name(_SETTINGS)))
    prefix = re.search(rb"prefix: *['\"]?([\w.-]+)", settings or b"")
    return prefix is not None and (bool(keys) or path.stem.startswith(prefix[1].decode()))


def read_item(file: str, lines: list[str], options: ReadOptions) -> Reading:
    path = PurePosixPath(file)
    ids = ids_for(options.id_pattern)
    last = max((number for number, line in enumerate(lines) if line.strip()), default=0)
    if path.suffix.lower() == ".md":
        end = front_matter_end(lines)
        if not end:
            raise UnreadableError("the attributes at the top of this Doorstop item are not closed by ---")
        values, places = _keys("\n".join(lines[:end]))
        body = "\n".join(lines[end + 1 :])
        line = next((number for number in range(end + 1, len(lines)) if lines[number].strip()), end)
    else:
        values, places = _keys("\n".join(lines))
        if "text" not in values:
            raise UnreadableError("this Doorstop item has no `text`", last)
        body, line = unify_line_ends(_written(values.pop("text"))), places["text"]
    markup = MarkdownScanner.of_field(body, ids)
    title = _written(values.pop("header", "")).strip()
    stated = [block for block in markup.blocks if not block.is_aside]
    if not title and len(stated) > 1 and stated[0].kind == "heading":
        title = stated[0].text
        markup.blocks[markup.blocks.index(stated[0])] = stated[0]._replace(
            kind="paragraph", text="", is_aside=True
        )
    text = joined_text(markup.blocks)
    # The file never spells its id, so the first line of the text stands in for it.
    span = row_span(min(line, last), last, lines)
    is_active, is_normative = (
        _written(values.get(flag, "")).lower() not in _FALSE for flag in ("active", "normative")
    )
    if not (is_active and is_normative):
        strays = [stray_text(text, span, "is in an item that is not normative; make it so")]
        why_empty = "this Doorstop item is inactive or not normative"
        return Reading(
            prose=[title, text], why_empty=why_empty, strays=strays if is_active and is_binding(text) else ()
        )
    if not ids.allows(path.stem):
        return Reading(why_empty=f"its name is not an id like {options.id_pattern}")
    draft = RequirementDraft(path.stem, text, title, span=span, id_line=len(lines))
    watch_field(draft, markup)
    for name, value in values.items():
        if name in ("links", "references") and isinstance(value, list):
            place = min(places[name], last)
            value = _add_links(draft, name, value, row_span(place, place, lines))
        written = _written(value).strip()
        draft.add_attribute(name, written, is_watched=is_watched_in_doorstop(name, written))
    return Reading([draft])


def _add_links(draft: RequirementDraft, name: str, entries: list[_Value], span: Span) -> str:
    """Returns the entries without Doorstop's own fingerprints."""
    written = []
    for entry in entries:
        if name == "links" and (
            other := _written(next(iter(entry), "") if isinstance(entry, dict) else entry)
        ):
            draft.add_link(LinkMeaning(DERIVES), Mention(other), span)
            entry = other
        elif isinstance(entry, dict) and (path := _written(entry.get("path", ""))):
            draft.add_link(FILE_LINK, Mention("", path), span)
            entry = {key: value for key, value in entry.items() if key != "sha"}
        written.append(_written(entry))
    return "\n".join(sorted(written))


def _written(value: _Value) -> str:
    if isinstance(value, str):
        return value
    pieces = []
    for item in value if isinstance(value, list) else sorted(value):
        pieces.append(_written(item) if isinstance(value, list) else f"{item}: {_written(value[str(item)])}")
    return ", ".join(pieces)


def _keys(source: str) -> tuple[dict[str, _Value], dict[str, int]]:
    """The value and the line of each top-level key. Only an alias of a scalar is expanded."""
    import yaml

    stack: list[list[_Value]] = [[]]
    places: dict[str, int] = {}
    anchors: dict[str | None, str] = {}
    try:
        for event in yaml.parse(source, yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader):
            if type(event) is yaml.ScalarEvent:
                if len(stack) == 2 and not len(stack[1]) % 2 and event.start_mark:
                    places[event.value] = event.start_mark.line
                anchors[event.anchor] = text = (
                    "" if event.value in ("null", "~") and not event.style else event.value
                )
                stack[-1].append(text)
            elif isinstance(event, yaml.AliasEvent):
                stack[-1].append(anchors.get(event.anchor, f"*{event.anchor}")[:_LONGEST_ALIAS])
            elif isinstance(event, yaml.CollectionStartEvent):
                stack.append([])
                if len(stack) > limits.MAX_NESTING:
                    line = event.start_mark.line if event.start_mark else 0
                    raise UnreadableError(f"values are nested more than {limits.MAX_NESTING} deep", line)
            elif isinstance(event, yaml.CollectionEndEvent):
                items = stack.pop()
                is_mapping = isinstance(event, yaml.MappingEndEvent)
                stack[-1].append(
                    dict(zip(map(_written, items[::2]), items[1::2], strict=True)) if is_mapping else items
                )
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        raise UnreadableError(f"the YAML is malformed: {error.problem}", mark.line if mark else 0) from error
    except yaml.YAMLError as error:
        raise UnreadableError(f"the YAML is malformed: {str(error).splitlines()[0]}") from error
    values = next((value for value in stack[0] if isinstance(value, dict)), {})
    return values, dict.fromkeys(values, 0) | places
