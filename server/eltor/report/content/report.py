"""The facts of one report."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from importlib.metadata import version
from typing import NamedTuple

from eltor.core.end import Ref, Side
from eltor.core.link import Status
from eltor.core.source import Problem
from eltor.core.suggestion import Member
from eltor.report.content.entries import INCOMPLETE, ORPHAN, Entry, entries_of
from eltor.report.content.table import TONES, Look
from eltor.report.rows import Flag
from eltor.workspace import (
    Coverage,
    Revision,
    Snapshot,
    coverage,
    findings,
    impacts,
    link_changes,
    provenance_of,
)

_USUAL_SIGNATURES = (("Prepared by", ""), ("Reviewed by", ""), ("Approved by", ""))
_TROUBLES = (Status.SUSPECT, Status.BROKEN, Status.UNCHECKED)
_LABELS = {
    "needs-no-link": "need no link",
    ORPHAN: f"with {ORPHAN}",
    "verified": "verified by their tests",
    "test failed": "with a failed test",
    "test skipped": "with a skipped test",
    "test missing": "with a test that has no result",
    Flag.REQUIREMENT_GONE: "whose requirement is gone",
    Flag.UNAPPROVED: "lacking an approval",
}


class Figure(NamedTuple):
    """A number of the summary."""

    value: str
    label: str
    address: str
    """Where the page lists what it counts."""
    look: Look = Look.TEXT


@dataclass
class Section:
    """A document, or a part of one."""

    path: tuple[str, ...]
    entries: list[Entry] = field(default_factory=list)
    """Those of its subsections too."""
    subsections: dict[str, "Section"] = field(default_factory=dict)

    @property
    def unmet(self) -> str:
        """Each level with the number of requirements that lack a link to it."""
        lacking = Counter(need for entry in self.entries for need in entry.lacks)
        return ", ".join(f"{need} {count:,}" for need, count in lacking.items())

    @cached_property
    def coverage(self) -> Coverage:
        states = Counter(entry.state for entry in self.entries)
        complete = sum(entry.state == "traced" and INCOMPLETE not in entry.remarks for entry in self.entries)
        return Coverage(states["traced"], states["untraced"], states[Status.NEEDS_NO_LINK], complete)


class Report:
    """Of the working copy or of a revision, and perhaps set against an earlier one."""

    def __init__(
        self,
        subject: Snapshot | Revision,
        since: Revision | None = None,
        altered: Sequence[Problem] = (),
        suggestions: Mapping[Ref, Sequence[Member]] | None = None,
    ) -> None:
        """`altered` are the findings of `check --since`."""
        revision = subject if isinstance(subject, Revision) else None
        self.snapshot = snapshot = subject.snapshot if isinstance(subject, Revision) else subject
        self.settings = snapshot.settings.report
        self.title = self.settings.title or f"Traceability of {snapshot.root.name}"
        self.signatures = self.settings.signatures or _USUAL_SIGNATURES
        self.made = datetime.now(UTC)
        self.tool = f"eltor {version('eltor')}"
        self.provenance = provenance_of(snapshot, revision)
        self.findings = [*altered, *findings(snapshot)]
        self.entries, self.links = entries_of(snapshot)
        self.by_ref = {entry.ref: entry for entry in self.entries if entry.ref}
        self.documents = self._documents()
        self.suggestions = suggestions or {}
        self.since = since
        self.changes = link_changes(since.snapshot, snapshot) if since else []
        self.impacts = [i for i in impacts(since.snapshot, snapshot) if i.end in tuple(Side)] if since else []

    @property
    def label(self) -> str:
        """The document's number and version."""
        return ", ".join(
            filter(None, (self.settings.number, self.settings.version and f"version {self.settings.version}"))
        )

    @property
    def subject(self) -> str:
        """What was reported, on one line."""
        origin = self.provenance
        commit = f"Commit {origin.commit[:12]}" + " with uncommitted changes" * bool(origin.uncommitted)
        return f"{f'{commit}, inputs' if origin.commit else 'Inputs'} {origin.sha256[:12]}"

    def identity(self) -> list[tuple[str, str, Look]]:
        """Exactly what was reported."""
        origin, settings = self.provenance, self.snapshot.settings
        if origin.revision:
            subject = f"Revision {origin.revision}, as git stores it"
        else:
            subject = "The working copy" + ("" if origin.commit else ", which has no git commit")
        states = Counter(input.state for input in origin.uncommitted)
        changes = ", ".join(f"{count:,} {state}" for state, count in states.items())
        minimum = settings.minimum_coverage
        facts = [
            ("Reported", subject, Look.TEXT),
            ("Commit", origin.commit, Look.CODE),
            (
                "Uncommitted changes",
                origin.commit and (f"Yes; of the input files, {changes}" if changes else "None"),
                Look.DOUBTFUL if changes else Look.TEXT,
            ),
            ("Compared with", f"{self.since.name} ({self.since.commit})" if self.since else "", Look.CODE),
            ("SHA-256 of the inputs", origin.sha256, Look.CODE),
            ("Made", f"{self.made:%Y-%m-%d %H:%M} UTC, by {self.tool}", Look.TEXT),
            ("Coverage demanded", f"{minimum:g}%" if minimum else "None", Look.TEXT),
            ("Approvals demanded", str(settings.approvals or "None"), Look.TEXT),
            ("Not watched", ", ".join(sorted(settings.unwatched)), Look.TEXT),
            ("Excluded", ", ".join(settings.exclude), Look.CODE),
            ("eltor check", *self.verdict()),
        ]
        return [fact for fact in facts if fact[1]]

    def figures(self) -> dict[str, list[Figure]]:
        """By what they count."""
        reached, requirements = coverage(self.snapshot), [e for e in self.entries if e.is_requirement]
        needed = reached.traced + reached.untraced
        share = f"traced: {reached.traced:,} of {needed:,}"
        states = Counter(
            state for entry in requirements for state in (entry.state, *entry.remarks, entry.result)
        )
        states["traced all the way down"] = reached.complete
        shown = ["traced all the way down"] * (len(self.snapshot.levels.hops) > 1) + [
            "untraced",
            "needs-no-link",
        ]
        shown += [state for state in (ORPHAN, "retired") if states[state]]
        if self.snapshot.verification.is_expected:
            shown += ["verified", "test failed", "test skipped", "test missing"]
        elements = Counter(
            state for e in self.entries if not e.is_requirement for state in (e.state, *e.remarks)
        )
        links = Counter[str](mark for entry in self.links for mark in (entry.link.status, *entry.flags))
        return {
            "Requirements": [
                Figure(reached.rounded if needed else "–", share, "requirements?state=traced"),
                *_figures(states, shown, "requirements?state"),
            ],
            "Links": [
                Figure(f"{sum(entry.is_link for entry in self.links):,}", "in all", "links"),
                *_figures(links, [*_TROUBLES, *(flag for flag in Flag if links[flag])], "links?status"),
            ],
            "Elements": _figures(elements, ["linked", "justified", ORPHAN], "elements?state"),
        }

    def verdict(self) -> tuple[str, Look]:
        codes = Counter(problem.code for problem in self.findings)
        counts = ", ".join(f"{count:,} {code}" for code, count in codes.items())
        return (f"Fails: {counts}", Look.BAD) if codes else ("Passes", Look.GOOD)

    def _documents(self) -> list[Section]:
        top = Section(())
        for entry in self.entries:
            section = top
            for title in entry.path if entry.is_requirement and entry.ref else ():
                if title not in section.subsections:
                    section.subsections[title] = Section((*section.path, title))
                section = section.subsections[title]
                section.entries.append(entry)
        return list(top.subsections.values())


def _figures(counts: Mapping[str, int], keys: Sequence[str], address: str) -> list[Figure]:
    def look(key: str) -> Look:
        tone = TONES.get(key)
        return tone if counts[key] and tone in (Look.BAD, Look.DOUBTFUL) else Look.TEXT

    return [
        Figure(f"{counts[key]:,}", _LABELS.get(key, key.replace("-", " ")), f"{address}={key}", look(key))
        for key in keys
    ]
