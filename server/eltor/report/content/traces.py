"""The tables that list every link, and what has none."""

from collections.abc import Iterator

from eltor.core.artifact import Artifact
from eltor.core.end import CODE
from eltor.core.grouping import grouped
from eltor.core.link import Status
from eltor.report.content.entries import Entry, LinkEntry
from eltor.report.content.report import Report
from eltor.report.content.summary import LOWER, REQUIREMENT
from eltor.report.content.table import Cell, Column, Look, ReportTable
from eltor.report.content.wording import unabridged
from eltor.report.rows import attributes_text, further_parts

PATH_JOINT = " › "
_MOST_ORPHANS_IN_ROWS = 300
_WHAT = [Column("Name"), Column("Kind", Look.NOTE, "  ")]
_STATUS = [
    Column("Status", Look.STATE),
    Column("Type", Look.NOTE, "  "),
    Column("Flags", Look.WARNING, "\n"),
]


def top_down(report: Report) -> ReportTable:
    has_levels = report.snapshot.levels.are_declared
    heading = [
        REQUIREMENT,
        Column("Title", Look.STRONG),
        Column("Wording", Look.TEXT, "\n"),
        Column("Further text", Look.TEXT, "\n"),
        Column("Attributes", Look.NOTE, "\n"),
        Column("State", Look.STATE),
        Column("Lacks", Look.WARNING, "; lacks "),
        Column("Remarks", Look.WARNING, "; "),
        Column("Tests", Look.STATE, "; "),
        Column("Place", Look.NOTE, "\n" if has_levels else "  "),
        Column("Level", Look.NOTE, ", "),
    ]
    what = [column._replace(joint="  ") for column in _WHAT]
    of_a_link = [LOWER, *what, Column("Decisions"), Column("Detail", Look.WARNING, "\n"), *_STATUS]

    def rows(entry: Entry) -> Iterator[tuple[Cell, ...]]:
        own = (
            entry.name,
            entry.title,
            entry.artifact.text,
            *(_beside_the_wording(entry.artifact) if entry.is_requirement else ("", "")),
            entry.state,
            ", ".join(entry.lacks) if has_levels else "",
            ", ".join(entry.remarks),
            entry.result,
            entry.place,
            entry.level if has_levels else "",
        )
        links = [link for link in entry.below if link.link.status is not Status.REJECTED]
        for link in links:
            lower = (link.lower.name, *_what(link.lower)) if link.lower else ("", "", "")
            yield *own, *lower, "\n".join(link.decisions), unabridged(link.link.detail), *_status(link)
        if not links and ((entry.is_requirement and entry.ref) or entry.lacks):
            yield *own, *[""] * len(of_a_link)

    return ReportTable(
        "From the top down",
        "Each requirement with all its text, and its links. "
        "An element is whatever is linked below: also a requirement or code.",
        [*heading, *of_a_link],
        [row for entry in report.entries for row in rows(entry)],
        len(heading),
    )


def bottom_up(report: Report) -> ReportTable:
    has_levels = report.snapshot.levels.are_declared
    return ReportTable(
        "From the bottom up",
        "The same links, by their lower ends.",
        [
            LOWER,
            *_WHAT,
            Column("Level", Look.NOTE),
            REQUIREMENT,
            *_STATUS,
        ],
        [
            (
                entry.name,
                *_what(entry),
                entry.level if has_levels else "",
                link.link.upper_name,
                *_status(link),
            )
            for entry in report.entries
            for link in entry.above
            if link.is_link
        ],
    )


def results(report: Report) -> list[ReportTable]:
    verification, name_of = report.snapshot.verification, report.snapshot.artifacts.name_of
    above = grouped(
        (result, entry.name)
        for entry in report.entries
        if entry.ref and entry.is_requirement
        for result in verification.tests(entry.ref)
    )
    table = ReportTable(
        "Test results",
        "Each test that a requirement leads down to. Those that did not pass come first.",
        [
            Column("Test", Look.NAME),
            Column("Result", Look.STATE),
            Column("Message"),
            Column("Requirements above", Look.NAME),
        ],
        [
            (name_of(result.test), str(result.outcome), result.message, "\n".join(above[result]))
            for result in sorted(above, key=lambda result: (result.outcome == "passed", result.test))
        ],
    )
    return [table] if verification.is_expected else []


def orphans(report: Report) -> ReportTable:
    snapshot = report.snapshot
    found = [report.by_ref[ref] for level in snapshot.levels.names for ref in snapshot.chain.orphans(level)]
    return ReportTable(
        "No requirement above",
        "Neither linked nor justified, and neither is anything in or around them. "
        "What they contain is counted in the summary, and not listed.",
        [Column("In"), Column("Level", Look.NOTE, "  "), *_WHAT, Column("Artifact", Look.NAME)],
        [
            (
                PATH_JOINT.join(entry.path),
                entry.level * snapshot.levels.are_declared,
                *_what(entry),
                entry.name,
            )
            for entry in found
        ],
        is_compact=len(found) > _MOST_ORPHANS_IN_ROWS,
    )


def rejections(report: Report) -> ReportTable:
    return ReportTable(
        "Rejected links",
        "Pairs that someone looked at and refused to link.",
        [
            REQUIREMENT,
            LOWER,
            *_WHAT,
            Column("Decision"),
            Column("Detail", Look.WARNING, "\n"),
        ],
        [
            (link.upper_name, link.lower_name, *_what(lower), "\n".join(decisions), link.detail)
            for link, _, lower, _, decisions in report.links
            if lower and link.status is Status.REJECTED
        ],
    )


def suggestions(report: Report) -> list[ReportTable]:
    table = ReportTable(
        "Suggestions",
        "Suggested by eltor. Nobody has accepted these, and they are not links.",
        [
            REQUIREMENT,
            LOWER,
            *_WHAT,
            Column("Confidence", Look.NUMBER),
            Column("Reasons"),
        ],
        [
            (
                report.by_ref[upper].name,
                lower.name,
                *_what(lower),
                f"{member.confidence:.0%}",
                "; ".join(member.reasons),
            )
            for upper, members in report.suggestions.items()
            for member in members
            for lower in [report.by_ref[member.ref]]
        ],
    )
    return [table] if table.rows else []


def _beside_the_wording(requirement: Artifact) -> tuple[str, str]:
    """Its further parts, and the attributes that its wording does not spell out."""
    unsaid = tuple(pair for pair in requirement.attributes if ": ".join(pair) not in requirement.text)
    further = "\n".join(f"{name.capitalize()}: {text}" for name, text in further_parts(requirement))
    return further, attributes_text(requirement._replace(attributes=unsaid))


def _what(entry: Entry) -> tuple[str, str]:
    if entry.is_requirement:
        return entry.title or entry.artifact.text, ""
    # The name of a function or a test ends in its title already.
    is_said = entry.ref and entry.ref.group == CODE and entry.name.endswith(entry.title)
    return "" if is_said else entry.title, entry.artifact.kind


def _status(entry: LinkEntry) -> tuple[str, str, str]:
    flags = ", ".join(flag.replace("-", " ") for flag in entry.flags)
    return str(entry.link.status), "" if entry.link.is_mark else entry.link.type, flags
