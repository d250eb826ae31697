"""The tables that sum a workspace up: coverage, findings, changes and reasons."""

from collections.abc import Iterable, Iterator

from eltor.core.end import Side
from eltor.core.grouping import grouped
from eltor.core.link import Difference, Status
from eltor.report.content.report import Report, Section
from eltor.report.content.table import Cell, Column, Look, ReportTable
from eltor.report.content.wording import decisions, stamp, unabridged, unseen_change
from eltor.workspace import Coverage

_COVERAGE = [Column(title, Look.NUMBER) for title in ("Coverage", "Traced", "Untraced", "Need no link")]
_DEEP = Column("All the way down", Look.NUMBER)
REQUIREMENT, LOWER = Column("Requirement", Look.NAME), Column("Element", Look.NAME)


def coverage_by_level(report: Report) -> ReportTable:
    chain, hops = report.snapshot.chain, report.snapshot.levels.hops
    return ReportTable(
        "Coverage by level",
        "Accepted and stated links count, suspect ones included. Broken links and suggestions never do.",
        [Column("Level", Look.STRONG), Column("Needs"), *_COVERAGE, _DEEP],
        [(*hop, *_shares(report, chain.coverage(hop))) for hop in hops],
    )


def coverage_by_section(report: Report) -> ReportTable:
    def rows(sections: Iterable[Section]) -> Iterator[tuple[Cell, ...]]:
        for section in sections:
            levels = dict.fromkeys(entry.level for entry in section.entries)
            level = ", ".join(filter(None, levels)) if report.snapshot.levels.are_declared else ""
            title = "\u2003" * (len(section.path) - 1) + section.path[-1]
            yield title, level, section.unmet if level else "", *_shares(report, section.coverage)
            yield from rows(section.subsections.values())

    return ReportTable(
        "Coverage by section",
        "A section counts its subsections too. A requirement is traced when each of its needs is met.",
        [Column("Section"), Column("Level", Look.NOTE), Column("Unmet needs"), *_COVERAGE, _DEEP],
        list(rows(report.documents)),
    )


def open_findings(report: Report) -> ReportTable:
    return ReportTable(
        "Open findings",
        "Each fails the check.",
        [Column("Finding", Look.BAD), Column("Place", Look.CODE), Column("Cause")],
        [(str(p.code), f"{p.file}:{p.span.line + 1}", unabridged(p.message)) for p in report.findings],
    )


def changed_ends(report: Report) -> ReportTable:
    state = report.snapshot.link_state
    changes = (
        (side, link.upper_name, link.lower_name, difference)
        for link in report.snapshot.links
        if link.status is Status.SUSPECT
        for side, difference in state.differences(link)
    )
    return _side_by_side("Changed since acceptance", "What makes links suspect", "As accepted", changes)


def _side_by_side(
    title: str, note: str, earlier: str, changes: Iterable[tuple[str, str, str, Difference]]
) -> ReportTable:
    """Each change is a side, the names of both ends, and what differs. Links with the same change share a row."""
    shared = grouped(
        ((side, upper if side == Side.UPPER else lower, difference), (upper, lower))
        for side, upper, lower, difference in changes
    )
    rows = []
    for (side, _, (part, before, after)), links in shared.items():
        uppers, lowers = ("\n".join(dict.fromkeys(filter(None, names))) for names in zip(*links, strict=True))
        rows.append((uppers, lowers, str(side), part, before, after, unseen_change(before, after)))
    return ReportTable(
        title,
        f"{note}, in full. The words that differ are marked.",
        [
            REQUIREMENT,
            LOWER,
            Column("Changed", Look.STATE),
            Column("Part", Look.NOTE, "\n"),
            Column(earlier, Look.BEFORE),
            Column("Now", Look.AFTER),
            Column("Remark", Look.WARNING, "\n"),
        ],
        rows,
    )


def since_the_baseline(report: Report) -> list[ReportTable]:
    if report.since is None:
        return []
    changes = [
        (
            str(change.kind),
            change.link.upper_name,
            change.link.lower_name,
            stamp("Decided", change.record) if change.record else "",
            "; ".join(filter(None, ["the mark of needing no link" * change.link.is_mark, change.cause])),
        )
        for change in report.changes
    ]
    return [
        ReportTable(
            "Links since the baseline",
            f"The links that were added, removed and reviewed again since {report.since.name}.",
            [
                Column("Change", Look.STATE),
                REQUIREMENT,
                LOWER,
                Column("Decision"),
                Column("Remark", Look.NOTE, "\n"),
            ],
            changes,
        ),
        ReportTable(
            "Impact since the baseline",
            f"The ends that changed since {report.since.name}, and what they touch along the chain.",
            [
                Column("End"),
                Column("Change", Look.STATE),
                REQUIREMENT,
                LOWER,
                Column("Status", Look.STATE),
                Column("Detail"),
            ],
            [(*impact[:5], "" if impact.differences else impact.detail) for impact in report.impacts],
        ),
        _side_by_side(
            "Changed since the baseline",
            f"What changed since {report.since.name}",
            "At the baseline",
            (
                (i.end, i.requirement, i.element, difference)
                for i in report.impacts
                for difference in i.differences
            ),
        ),
    ]


def justifications(report: Report) -> ReportTable:
    snapshot, rows = report.snapshot, []
    for link in (entry.link for entry in report.links if entry.link.is_mark):
        below = f"link to {', '.join(link.excused)}" if link.excused else "link below it"
        rows.append(
            (
                link.upper_name or link.lower_name,
                below if link.upper_name else "requirement above it",
                (link.standing and link.standing.decided.why) or "No reason was given.",
                str(link.status),
                "\n".join(decisions(snapshot, link, with_reason=False)),
            )
        )
    rows += [
        (entry.name, "requirement above it", why, "justified", f"Stated in {entry.place}")
        for entry in report.entries
        if entry.ref and (why := snapshot.chain.justification(entry.ref))
        if snapshot.link_state.between(None, entry.ref) is None
    ]
    return ReportTable(
        "Justifications",
        "What is said to need no link, and why. It counts neither as traced nor as untraced.",
        [
            Column("Name", Look.NAME),
            Column("Needs no"),
            Column("Reason"),
            Column("Status", Look.STATE),
            Column("Decisions"),
        ],
        rows,
    )


def dismissals(report: Report) -> ReportTable:
    return ReportTable(
        "Dismissed findings",
        "Findings that someone declared to be no fault. Each returns if its text changes.",
        [
            Column("Finding", Look.STRONG),
            Column("File", Look.CODE),
            Column("Text"),
            Column("Reason"),
            Column("Decision"),
        ],
        [
            (*record.finding, record.why, stamp("Dismissed", record, with_reason=False))
            for record in report.snapshot.log.dismissals
            if record.finding
        ],
    )


def input_files(report: Report) -> ReportTable:
    origin = report.provenance
    return ReportTable(
        "Input files",
        "The SHA-256 of the inputs is that of this list as sha256sum prints it.",
        [Column("File", Look.CODE), Column("State", Look.STATE), Column("SHA-256", Look.CODE)],
        [(file, str(state) if origin.commit else "", digest) for file, digest, state in origin.inputs],
    )


TERMS = ReportTable(
    "Terms",
    "",
    [Column("Term", Look.STRONG), Column("Meaning")],
    [
        ("traced", "A requirement has a link to each level that it needs."),
        ("all the way down", "So has everything that it is linked to, down to the last level."),
        ("verified", "It has tests, or each requirement below it has, and all of them passed."),
        (
            "accepted",
            "A person made the link, and both ends are as they were when it was accepted or last confirmed.",
        ),
        ("model-owned", "A model, a document or a tag in the code states the link."),
        ("suspect", "An end has changed, and nobody has confirmed the link since."),
        ("broken", "An end is missing or retired."),
        ("unchecked", "An end is in a file that cannot be read, or its id is repeated."),
        ("in bulk", "Decided for many links by one command, which does not show that each was looked at."),
        (
            "approved",
            "Someone who neither made, moved nor confirmed the link agreed to it as it is now.",
        ),
        ("repaired", "The link was moved to a renamed or moved end."),
        ("by NAME", "The name that the person's computer gave. eltor does not authenticate it."),
    ],
)


def _shares(report: Report, reached: Coverage) -> tuple[Cell, ...]:
    share = reached.rounded if reached.traced or reached.untraced else "–"
    deep = reached.complete if len(report.snapshot.levels.hops) > 1 else ""
    return share, reached.traced, reached.untraced, reached.exempt, deep
