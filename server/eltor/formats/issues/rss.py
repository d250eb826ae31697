"""Jira's XML export, which is an RSS feed."""

import html
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from eltor.core.tracker.issue import Person
from eltor.formats.issues.entry import IssueFields, person
from eltor.formats.unreadable import UnreadableError
from eltor.formats.xml import read_tree

_TAG = re.compile(r"<[^<>]*>")


def xml_entries(data: bytes) -> Iterator[IssueFields]:
    root, spans = read_tree(data, placed={"item"})
    if root.tag != "rss":
        raise UnreadableError(f"Jira's XML export starts with <rss>, and this file with <{root.tag}>")
    for item in root.iterfind("channel/item"):
        yield IssueFields(
            spans[item].line,
            _text(item, "key"),
            _text(item, "summary"),
            html.unescape(_TAG.sub("", _text(item, "description"))).strip(),
            _text(item, "type"),
            _text(item, "status"),
            _person(item.find("reporter")),
            _person(item.find("assignee")),
            _text(item, "created"),
            _text(item, "resolved"),
            _text(item, "link"),
        )


def _text(item: Element, tag: str) -> str:
    return item.findtext(tag, "").strip()


def _person(named: Element | None) -> Person:
    if named is None or named.get("accountid") == "-1":
        return ()
    return person((named.text or "").strip(), named.get("username", ""))
