"""What the page's script lists, filters and shows. Entries are known by their place in the report's list."""

from collections.abc import Mapping

from eltor.core.end import REQUIREMENTS, Side
from eltor.core.grouping import grouped
from eltor.report.content.entries import INCOMPLETE, Entry, LinkEntry
from eltor.report.content.report import Report
from eltor.report.content.table import TONES
from eltor.report.content.wording import marked, unabridged, unseen_change
from eltor.report.picture import fragment_picture
from eltor.report.rows import further_parts
from eltor.workspace import Tracker, Trail, read_trail

_Fields = dict[str, object]


def page_data(report: Report) -> _Fields:
    snapshot = report.snapshot
    numbers = {entry: number for number, entry in enumerate(report.entries)}
    trail = read_trail(snapshot, Tracker(snapshot.root))
    changes = grouped((change.link.key, f"{change.kind} since the baseline") for change in report.changes)
    return {
        "levels": snapshot.levels.names if snapshot.levels.are_declared else (),
        "tones": TONES,
        "gaps": trail.gaps,
        "entries": [_entry(report, entry, numbers, trail) for entry in report.entries],
        "links": [_link(report, entry, numbers, changes.get(entry.link.key, [])) for entry in report.links],
    }


def pictures(report: Report) -> dict[int, list[str]]:
    """Of what is linked below each entry or suggested for it, one for each group of artifacts."""
    found = {}
    for number, entry in enumerate(report.entries):
        suggested = report.suggestions.get(entry.ref, ()) if entry.ref else ()
        if entry.below or suggested:
            linked = grouped(link.link.lower for link in entry.below if link.link.lower and link.link.traces)
            offered = grouped(member.ref for member in suggested)
            found[number] = [
                fragment_picture(
                    report.snapshot.artifacts.index(group).graph,
                    linked.get(group, ()),
                    offered.get(group, ()),
                )
                for group in linked | offered
                if group != REQUIREMENTS
            ]
    return found


def _entry(report: Report, entry: Entry, numbers: Mapping[Entry, int], trail: Trail) -> _Fields:
    snapshot, artifact, ref = report.snapshot, entry.artifact, entry.ref
    states = [entry.state, *entry.remarks, entry.result]
    is_deep = entry.state == "traced" and INCOMPLETE not in states and len(snapshot.levels.hops) > 1
    fields: _Fields = {
        "name": entry.name,
        "isRequirement": entry.is_requirement,
        "level": entry.level,
        "kind": artifact.kind,
        "title": entry.title,
        "text": artifact.text,
        "attributes": artifact.attributes,
        "parts": entry.is_requirement and further_parts(artifact),
        "path": entry.path,
        "line": ref and artifact.id_span.line + 1,
        "states": list(filter(None, states)),
        "isComplete": is_deep,
        "lacks": entry.lacks if snapshot.levels.are_declared else (),
    }
    if ref and (entry.result or entry.is_requirement or entry.state == "justified"):
        fields["justification"] = snapshot.chain.justification(ref)
        fields["tests"] = [
            (numbers[report.by_ref[test]], outcome, message)
            for test, outcome, message in snapshot.verification.tests(ref)
        ]
        fields["commits"] = [
            (
                s.commit.hash[:10],
                s.date,
                s.commit.author[0],
                s.commit.subject,
                s.reason,
                [(i.id, i.name) for i in s.issues],
            )
            for s in (trail.of(snapshot, ref.number) if entry.is_requirement else ())
        ]
    if ref and ref in report.suggestions:
        fields["suggested"] = [
            (numbers[report.by_ref[member.ref]], f"{member.confidence:.0%}", "; ".join(member.reasons))
            for member in report.suggestions[ref]
        ]
    return _sparse(fields)


def _link(report: Report, entry: LinkEntry, numbers: Mapping[Entry, int], changes: list[str]) -> _Fields:
    link = entry.link
    differences = [
        (
            link.upper_name if side is Side.UPPER else link.lower_name,
            part,
            *marked(old, new),
            unseen_change(old, new),
        )
        for side, (part, old, new) in report.snapshot.link_state.differences(link)
    ]
    return {"ends": [end and numbers[end] for end in (entry.upper, entry.lower)]} | _sparse(
        {
            "status": link.status,
            "type": entry.is_link and link.type,
            "isLink": entry.is_link,
            "flags": [*entry.flags, *dict.fromkeys(changes)],
            "detail": "" if differences and unabridged(link.detail) != link.detail else link.detail,
            "decisions": entry.decisions,
            "differences": differences,
        }
    )


def _sparse(fields: _Fields) -> _Fields:
    return {name: value for name, value in fields.items() if value}
