"""Each artifact of a report with its state, and each link with its two ends."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from eltor.core.artifact import Artifact
from eltor.core.end import REQUIREMENTS, STATEMENT, End, Ref, Side
from eltor.core.link import Link, Status
from eltor.report.content.wording import decisions
from eltor.report.rows import Flag, flags_of
from eltor.workspace import Outcome, Snapshot

GONE = "gone"
ORPHAN = "no requirement above"
INCOMPLETE = "incomplete further down"


@dataclass(eq=False, slots=True)
class Entry:
    """An artifact of today, or the missing end of a link as it was stored."""

    name: str
    artifact: Artifact
    ref: Ref | None
    is_requirement: bool
    level: str
    path: tuple[str, ...]
    """Its file, then its sections or containers."""
    state: str
    remarks: list[str] = field(default_factory=list)
    """Further states."""
    lacks: Sequence[str] = ()
    """The levels of its unmet needs."""
    result: str = ""
    """Of the tests below it."""
    below: list["LinkEntry"] = field(default_factory=list)
    above: list["LinkEntry"] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.artifact.caption or " ".join(self.artifact.name.split())

    @property
    def place(self) -> str:
        return f"{self.artifact.file}:{self.artifact.id_span.line + 1}" if self.ref else self.artifact.file


class LinkEntry(NamedTuple):
    """Also a rejection, or a mark, which has only one end."""

    link: Link
    upper: Entry | None
    lower: Entry | None
    flags: list[Flag]
    decisions: list[str]

    @property
    def is_link(self) -> bool:
        return not self.link.is_mark and self.link.status is not Status.REJECTED


def entries_of(snapshot: Snapshot) -> tuple[list[Entry], list[LinkEntry]]:
    """All requirements, all that can be linked and all that is, level by level. Missing ends come last."""
    levels, describer = snapshot.levels, _Describer(snapshot)
    refs = {Ref(REQUIREMENTS, number) for number in range(len(snapshot.requirements))}
    refs.update(ref for level in levels.names for ref in levels.members(level))
    refs.update(ref for link in snapshot.links for ref in (link.upper, link.lower) if ref)
    rank = {level: at for at, level in enumerate(levels.names)}
    present = sorted(map(describer.entry, sorted(refs)), key=lambda entry: rank.get(entry.level, len(rank)))
    entries: dict[Ref | str | None, Entry] = {entry.ref: entry for entry in present}

    def end(link: Link, side: Side) -> Entry | None:
        is_upper, record = side is Side.UPPER, link.compared_with
        ref, name = (link.upper, link.upper_name) if is_upper else (link.lower, link.lower_name)
        if ref is None and name and name not in entries:
            stored = record and (record.upper if is_upper else record.lower)
            entries[name] = _missing(name, stored or End(REQUIREMENTS, "", name), link, side)
        return entries.get(ref or name)

    links = []
    for link in snapshot.links:
        upper, lower = end(link, Side.UPPER), end(link, Side.LOWER)
        links.append(LinkEntry(link, upper, lower, flags_of(snapshot, link), decisions(snapshot, link)))
        if upper:
            upper.below.append(links[-1])
        if lower:
            lower.above.append(links[-1])
    return list(entries.values()), links


def _missing(name: str, end: End, link: Link, side: Side) -> Entry:
    text = next((part.text for part in end.parts if part.name == STATEMENT), "")
    is_gone = link.status is Status.REJECTED or (link.status is Status.BROKEN and side in link.changed)
    artifact = Artifact(end.file, end.id, end.kind, end.name, text)
    path = tuple(filter(None, (end.file, *end.path)))
    return Entry(
        name, artifact, None, end.group == REQUIREMENTS, "", path, GONE if is_gone else Status.UNCHECKED
    )


class _Describer:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._paths: dict[tuple[str, str, int], tuple[str, ...]] = {}

    def entry(self, ref: Ref) -> Entry:
        snapshot, artifact = self._snapshot, self._snapshot.artifacts[ref]
        chain, needs, is_requirement = snapshot.chain, snapshot.levels.needs(ref), ref.group == REQUIREMENTS
        name, path = snapshot.artifacts.name_of(ref), self._path(ref, artifact)
        entry = Entry(name, artifact, ref, is_requirement, snapshot.levels.of(ref), path, "")
        states = ["retired"] if artifact.retired else []
        if needs:
            entry.lacks = chain.unmet(ref)
            is_excused = all(chain.is_excused(ref, level) for level in needs)
            states.append("untraced" if entry.lacks else Status.NEEDS_NO_LINK if is_excused else "traced")
            states += [] if entry.lacks or chain.is_complete(ref) else [INCOMPLETE]
        if any(link.traces for link in snapshot.link_state.above(ref)):
            states += [] if states else ["linked"]
        elif chain.justification(ref):
            states.append("justified")
        elif chain.is_orphan(ref):
            states.append(ORPHAN)
        entry.state, *entry.remarks = states or ["no link of its own"]
        if outcome := snapshot.verification.outcome(ref):
            entry.result = outcome if artifact.kind == "test" else f"test {outcome}"
        if is_requirement and snapshot.verification.is_expected and not artifact.retired:
            if snapshot.verification.is_verified(ref):
                entry.result = "verified"
            elif outcome in (None, Outcome.PASSED):
                entry.result = "not verified"
        return entry

    def _path(self, ref: Ref, artifact: Artifact) -> tuple[str, ...]:
        if ref.group == REQUIREMENTS:
            return artifact.file, *artifact.headings
        graph = self._snapshot.artifacts.index(ref.group).graph
        key = ref.group, artifact.file, graph.parents[ref.number]
        if key not in self._paths:
            outer = (graph.elements[at] for at in reversed(graph.ancestors(ref.number)))
            self._paths[key] = artifact.file, *(each.name for each in outer if each.name and each.id)
        return self._paths[key]
