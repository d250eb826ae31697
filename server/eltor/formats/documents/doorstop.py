"""Doorstop items: a YAML or Markdown file each, named by its id."""

import re
from pathlib import PurePosixPath

from eltor.formats import limits
from eltor.formats.documents.common.draft import Reading, RequirementDraft, row_span
from eltor.formats.documents.common.ids import ids_for
from eltor.formats.documents.common.options import ReadOptions, ReadSibling
from eltor.formats.documents.markup.markdown import MarkdownScanner, front_matter_end
from eltor.formats.documents.prose.blocks import Kind, joined_text
from eltor.formats.text import split_lines
from eltor.formats.unreadable import UnreadableError

_SETTINGS = ".doorstop.yml"
_UID = re.compile(r"\w[\w.-]*(?:\d|[-_.]\w+)")
_ITEM_KEY = re.compile(r"[\"']?(active|derived|level|links|normative|reviewed)[\"']?:")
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
        values = _scalars("\n".join(lines[:end]))
        body = lines[end + 1 :]
        line = next((number for number in range(end + 1, len(lines)) if lines[number].strip()), end)
    else:
        values = _scalars("\n".join(lines))
        if "text" not in values:
            raise UnreadableError("this Doorstop item has no `text`", last)
        body, line = split_lines(values["text"][0]), values["text"][1]
    blocks = MarkdownScanner.blocks_of(body, ids)
    title = values.get("header", ("", 0))[0].strip()
    if not title and len(blocks) > 1 and blocks[0].kind is Kind.HEADING:
        title = blocks.pop(0).text
    text = joined_text(blocks)
    if any(values.get(flag, ("", 0))[0].lower() in _FALSE for flag in ("active", "normative")):
        return Reading(prose=[title, text], why_empty="this Doorstop item is inactive or not normative")
    if not ids.allows(path.stem):
        return Reading(why_empty=f"its name is not an id like {options.id_pattern}")
    # The file never spells its id, so the first line of the text stands in for it.
    span = row_span(min(line, last), last, lines)
    return Reading([RequirementDraft(path.stem, text, title, span=span, id_line=len(lines))])


def _scalars(source: str) -> dict[str, tuple[str, int]]:
    """The value and line of each top-level key. Reading events builds no object and expands no alias."""
    import yaml

    values: dict[str, tuple[str, int]] = {}
    depth = 0
    key: tuple[str, int] | None = None
    try:
        for event in yaml.parse(source, yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader):
            line = event.start_mark.line if event.start_mark else 0
            if depth == 1 and isinstance(event, yaml.NodeEvent):
                text = event.value if isinstance(event, yaml.ScalarEvent) else ""
                if key:
                    values[key[0]] = (text, key[1])
                key = None if key else (text, line)
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > limits.MAX_NESTING:
                raise UnreadableError(f"values are nested more than {limits.MAX_NESTING} deep", line)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        raise UnreadableError(f"the YAML is malformed: {error.problem}", mark.line if mark else 0) from error
    except yaml.YAMLError as error:
        raise UnreadableError(f"the YAML is malformed: {str(error).splitlines()[0]}") from error
    return values
