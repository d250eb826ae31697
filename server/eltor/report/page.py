"""The report for an assessor: one HTML page that needs no other file and no network."""

import gzip
import json
from base64 import b64encode
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from hashlib import sha256
from importlib.metadata import version
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from eltor.core.artifact import Artifact
from eltor.core.end import ELEMENTS, REQUIREMENTS
from eltor.core.link import Link, Status
from eltor.core.source import Code
from eltor.core.suggestion import Fragment, Member
from eltor.report.picture import fragment_picture
from eltor.report.rows import link_row
from eltor.workspace import (
    Coverage,
    Snapshot,
    Tracker,
    coverage,
    element_numbers,
    findings,
    head_commit,
    read_trail,
)

_ASSETS = files("eltor.report") / "assets"
_MOST_PLAIN_ROWS = 15_000
"""Of links and untraced elements. Beyond it, pictures and the list of elements are packed, which halves the page."""
_TROUBLE = (Status.BROKEN, Status.SUSPECT, Status.UNCHECKED)


@dataclass
class _Section:
    title: str
    number: int
    requirements: list[int] = field(default_factory=list)
    """Those of its subsections too."""
    subsections: dict[str, "_Section"] = field(default_factory=dict)
    coverage: Coverage = field(init=False)


class _RequirementRow(NamedTuple):
    number: int
    name: str
    requirement: Artifact
    state: str
    tags: str
    """All the states by which a filter finds it."""
    sections: str
    links: Sequence[Link]
    suggested: Sequence[Member]
    picture: str


def report_page(snapshot: Snapshot, suggestions: Mapping[int, Fragment]) -> bytes:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["number"] = "{:,}".format
    environment.filters["date"] = lambda when: when.replace("T", " ").replace("Z", " UTC")
    environment.filters["packed"] = _packed
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    template, style, script = (_asset(f"report.{suffix}") for suffix in ("html", "css", "js"))
    documents, sections_of = _sections(snapshot)
    found = findings(snapshot)
    untraced_elements = _untraced_elements(snapshot)
    page = environment.from_string(template).render(
        snapshot=snapshot,
        style=style,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        made=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        version=version("eltor"),
        commit=head_commit(snapshot.root),
        log_hash=sha256(snapshot.log.data).hexdigest(),
        coverage=coverage(snapshot),
        passes=not found,
        problems=[
            problem for problem in found if problem.code not in (Code.SUSPECT, Code.BROKEN, Code.UNTRACED)
        ],
        counts=Counter(link.status.value for link in snapshot.links),
        link_count=sum(link.traces for link in snapshot.links),
        unreviewed=sum(link.traces and not link.reviewed for link in snapshot.links),
        troubled=[link for status in _TROUBLE for link in snapshot.links if link.status is status],
        documents=documents,
        entries=[_entry(snapshot, i, numbers, suggestions.get(i)) for i, numbers in enumerate(sections_of)],
        is_large=len(snapshot.links) + len(untraced_elements) > _MOST_PLAIN_ROWS,
        has_suggestions=bool(suggestions),
        untraced_elements=untraced_elements,
        trail=read_trail(snapshot, Tracker(snapshot.root)),
        has_entry=lambda ref: ref and ref.group == REQUIREMENTS,
        row=lambda link: link_row(snapshot, link),
    )
    return page.encode(errors="replace")


def _packed(value: object) -> str:
    return b64encode(gzip.compress(json.dumps(value, separators=(",", ":")).encode(), 6, mtime=0)).decode()


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def _sections(snapshot: Snapshot) -> tuple[list[_Section], list[list[int]]]:
    """A tree for each document, and for each requirement the numbers of the sections around it."""
    top = _Section("", 0)
    every: list[_Section] = []
    sections_of: list[list[int]] = []
    for index, requirement in enumerate(snapshot.requirements):
        section = top
        sections_of.append([])
        for title in (requirement.file, *requirement.headings):
            if title not in section.subsections:
                every.append(_Section(title, len(every)))
                section.subsections[title] = every[-1]
            section = section.subsections[title]
            section.requirements.append(index)
            sections_of[-1].append(section.number)
    for section in every:
        section.coverage = coverage(snapshot, section.requirements)
    return list(top.subsections.values()), sections_of


def _entry(
    snapshot: Snapshot, index: int, sections: Sequence[int], suggestion: Fragment | None
) -> _RequirementRow:
    links = sorted(snapshot.links_of(index), key=lambda link: link.status is Status.REJECTED)
    linked = element_numbers(link for link in links if link.traces)
    suggested = suggestion.members if suggestion else ()
    tags: list[str] = [status for status in _TROUBLE if any(link.status is status for link in links)]
    if snapshot.requirements[index].retired:
        tags.append("retired")
    elif any(link.covers for link in links):
        tags.append("traced")
    else:
        tags.append("untraced" if snapshot.is_untraced(index) else Status.NEEDS_NO_LINK)
    tags += ["bulk"] if any(link.traces and not link.reviewed for link in links) else []
    tags += ["suggested"] if suggested else []
    picture = (
        fragment_picture(snapshot.graph, linked, [m.element for m in suggested])
        if linked or suggested
        else ""
    )
    name, numbers = snapshot.name_of(index), " ".join(map(str, sections))
    return _RequirementRow(
        index, name, snapshot.requirements[index], tags[0], " ".join(tags), numbers, links, suggested, picture
    )


def _untraced_elements(snapshot: Snapshot) -> list[tuple[str, str, str, str]]:
    """Name, kind, container and URI."""
    graph = snapshot.graph
    traced = set(element_numbers(link for link in snapshot.links if link.traces))
    containers: dict[int, str] = {}
    rows = []
    for index in graph.linkable:
        if index not in traced:
            element, parent = graph.elements[index], graph.parents[index]
            if parent not in containers:
                containers[parent] = " › ".join(filter(None, snapshot.artifacts.index(ELEMENTS).path(index)))
            rows.append((element.name, element.kind, containers[parent], element.uri))
    return rows
