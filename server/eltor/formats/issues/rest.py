"""JSON from the REST interfaces of Jira and GitHub, and from `gh issue list`."""

import json
import re
from collections.abc import Iterator
from typing import Any

from eltor.core.tracker.issue import Person
from eltor.formats.issues.entry import IssueFields, person
from eltor.formats.text import decode, refuse_merge_conflict, unify_line_ends
from eltor.formats.unreadable import UnreadableError

_SPACE = re.compile(r"\s*")


def json_entries(data: bytes) -> Iterator[IssueFields]:
    """Several values may follow one another, as paginated downloads leave them."""
    text = unify_line_ends(decode(data))
    refuse_merge_conflict(text)
    decoder, line, done = json.JSONDecoder(), 0, 0
    end = 0
    while (space := _SPACE.match(text, end)) and (start := space.end()) < len(text):
        line, done = line + text.count("\n", done, start), start
        try:
            value, end = decoder.raw_decode(text, start)
            yield from _entries(value, line)
        except json.JSONDecodeError as error:
            message = f"the JSON is malformed at column {error.colno}: {error.msg}"
            raise UnreadableError(message, error.lineno - 1) from error
        except (RecursionError, ValueError) as error:
            raise UnreadableError(
                "the JSON is nested too deeply, or holds an endless number", line
            ) from error


def _entries(value: Any, line: int) -> Iterator[IssueFields]:
    match value:
        case [*items] | {"issues": [*items]} | {"items": [*items]}:
            for item in items:
                yield from _entries(item, line)
        case {"key": key, "fields": dict(fields)}:
            yield _jira(_text(key), fields, line)
        case {"pull_request": dict()}:
            return  # GitHub lists pull requests among the issues.
        case {"number": _} | {"title": _}:
            yield _github(value, line)
        case {"errorMessages": [message, *_]} | {"message": message}:
            raise UnreadableError(f"the tracker answered with an error: {_text(message)}", line)
        case _:
            raise UnreadableError('an issue needs Jira\'s "key" and "fields", or GitHub\'s "number"', line)


def _jira(key: str, fields: dict[str, Any], line: int) -> IssueFields:
    return IssueFields(
        line,
        key,
        _text(fields.get("summary")),
        _text(fields.get("description")),
        _text(fields.get("issuetype")),
        _text(fields.get("status")),
        _person(fields.get("reporter") or fields.get("creator")),
        _person(fields.get("assignee")),
        _text(fields.get("created")),
        _text(fields.get("resolutiondate")),
    )


def _github(issue: dict[str, Any], line: int) -> IssueFields:
    return IssueFields(
        line,
        _text(issue.get("number")),
        _text(issue.get("title")),
        _text(issue.get("body")),
        _text(issue.get("type") or issue.get("issueType") or issue.get("labels")),
        _text(issue.get("state")),
        _person(issue.get("user") or issue.get("author")),
        _person(issue.get("assignee") or issue.get("assignees")),
        _text(issue.get("created_at") or issue.get("createdAt")),
        _text(issue.get("closed_at") or issue.get("closedAt")),
        _text(issue.get("html_url") or issue.get("url")),
    )


def _text(value: Any) -> str:
    """Of a plain value, of something with a name, or of the rich text that Jira Cloud nests."""
    match value:
        case str() | int() | float():
            # JSON can spell half of a surrogate pair, which no output can take.
            return unify_line_ends(str(value)).encode(errors="replace").decode().strip()
        case {"name": inner} | {"text": inner} | {"content": inner}:
            return _text(inner)
        case [*parts]:
            return " ".join(filter(None, map(_text, parts)))
    return ""


def _person(value: Any) -> Person:
    match value:
        case [first, *_]:
            return _person(first)
        case dict():
            return person(
                *(_text(value.get(field)) for field in ("displayName", "name", "login", "emailAddress"))
            )
    return person(_text(value))
