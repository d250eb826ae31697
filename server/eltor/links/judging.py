"""One standing decision, set against the artifacts as they are now."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

from eltor.core.end import CODE, ELEMENTS, REQUIREMENTS, End, Ref, Side
from eltor.core.grouping import grouped
from eltor.core.link import Link, Status
from eltor.core.record import Decision, Origin, Record, Standing
from eltor.core.stated import StatedLink
from eltor.links.chain.levels import Levels
from eltor.links.chain.stated import is_tag
from eltor.links.ends.catalogue import Catalogue, Edits
from eltor.links.ends.catalogue import Pair as Pair
from eltor.links.ends.changes import differences, differing_parts, only_adds_links, summary
from eltor.links.ends.naming import repetition

_WORST_FIRST = (Status.BROKEN, Status.UNCHECKED, Status.SUSPECT)
_NOUNS = {REQUIREMENTS: "requirement", ELEMENTS: "element"}
_DONE = {Decision.REJECT: "rejected it", Decision.REMOVE: "removed it", Decision.REPAIR: "moved it elsewhere"}


class _Verdict(NamedTuple):
    """What became of one end, or of the link as a whole."""

    ref: Ref | None = None
    status: Status | None = None
    detail: str = ""


_ABSENT = _Verdict()


@dataclass(frozen=True, eq=False)
class Judge:
    """For one snapshot."""

    artifacts: Catalogue
    levels: Levels
    stated: Mapping[Pair, StatedLink]
    damaged: frozenset[str]
    """The files and folders that could not be read whole, in Unicode form NFC. A folder ends in a slash."""
    watches: Mapping[str, Sequence[Record]]

    def edited_since(self, earlier: "Judge") -> Edits | None:
        """None if more changed than the content of some artifacts."""
        is_same = self.damaged == earlier.damaged and (
            self.stated == earlier.stated or _gist(self) == _gist(earlier)
        )
        return self.artifacts.edited_since(earlier.artifacts) if is_same else None

    def is_affected(self, link: Link, edits: Edits) -> bool:
        """Whether an earlier verdict must be made again. An element that left its file may now be in any."""
        upper, lower = link.upper, link.lower
        if (upper and upper.number in edits.get(upper.group, ())) or (
            lower and lower.number in edits.get(lower.group, ())
        ):
            return True
        latest = link.standing.latest if link.standing and ELEMENTS in edits else None
        return bool(latest and (self._has_left(latest.upper, upper) or self._has_left(latest.lower, lower)))

    def _has_left(self, end: End | None, ref: Ref | None) -> bool:
        return bool(end and end.group == ELEMENTS and (ref is None or self.artifacts[ref].file != end.file))

    def rests_on_own_ends(self, link: Link) -> bool:
        """Whether the content of other requirements had no say in the verdict."""
        assert link.standing
        latest = link.standing.latest
        for side, end, ref in (
            (Side.UPPER, latest.upper, link.upper),
            (Side.LOWER, latest.lower, link.lower),
        ):
            if end and end.group == REQUIREMENTS:
                if ref is None or side in link.changed or self.artifacts[ref].file != end.file:
                    return False
                if (end.file, end.id) in self.artifacts.requirements.names.repeated:
                    return False
        return True

    def link(self, standing: Standing, moved_tag: Ref | None = None) -> Link:
        """`moved_tag` is the code that the tag of this link now stands in."""
        decided, latest = standing.decided, standing.latest
        upper = self._end(latest.upper) if latest.upper else _ABSENT
        lower = _Verdict(moved_tag) if moved_tag else self._lower_end(upper.ref, latest.lower)
        stated = self.stated.get((upper.ref, lower.ref))
        if latest.lower and latest.lower.group == REQUIREMENTS and latest.upper:
            upper, lower = _told_apart(upper, "upper"), _told_apart(lower, "lower")
        dispute = dispute_of(standing.disputed_by) if standing.disputed_by else ""
        is_watched = stated and (decided.origin is Origin.MODEL or latest.relation)
        restated = self._relation_change(latest, stated) if stated and is_watched else ""
        status, changed, detail = _worst(upper, lower, dispute or latest.doubt or restated)
        if decided.decision is Decision.REJECT:
            status, changed, detail, stated = (
                Status.REJECTED,
                (),
                dispute if upper.ref and lower.ref else "",
                None,
            )
        elif decided.origin is Origin.MODEL and not stated and status in (None, Status.SUSPECT):
            changed, (_, status, detail) = (), self._no_longer_stated(latest)
        elif not latest.lower and upper.ref and self.artifacts[upper.ref].retired:
            status, changed, detail = None, (), ""
        usual = (
            Status.OWNED
            if stated
            else Status.ACCEPTED
            if latest.upper and latest.lower
            else Status.NEEDS_NO_LINK
        )
        type = stated.type if stated and decided.origin is Origin.MODEL else decided.type
        return Link(
            self._name(upper.ref, latest.upper),
            self._name(lower.ref, latest.lower),
            status or usual,
            upper.ref,
            lower.ref,
            type,
            standing,
            stated.file if stated else "",
            changed,
            detail,
            (),
            # In format 1 every type counted.
            decided.version == 1 or not lower.ref or self.levels.counts(lower.ref, type),
        )

    def unadopted(self, upper: Ref, lower: Ref, stated: StatedLink) -> Link:
        names = self.artifacts.name_of(upper), self.artifacts.name_of(lower)
        baseline = self.watch_of(upper) if is_tag(stated, lower) else None
        verdict = self._end(baseline.upper) if baseline and baseline.upper else self._retirement(upper)
        status, changed, detail = _worst(verdict, self._retirement(lower), "")
        counts = self.levels.counts(lower, stated.type)
        return Link(
            *names,
            status or Status.OWNED,
            upper,
            lower,
            stated.type,
            None,
            stated.file,
            changed,
            detail,
            (),
            counts,
            baseline,
        )

    def watch_of(self, ref: Ref) -> Record | None:
        records = self.watches.get(self.artifacts[ref].id, ())
        return next((r for r in reversed(records) if r.upper and self.artifacts.locate(r.upper) == ref), None)

    def is_tagged(self, upper: Ref | None, lower: Ref | None) -> bool:
        """Whether the lower end is code that names the upper."""
        stated = self.stated.get((upper, lower))
        return bool(stated and lower and is_tag(stated, lower))

    def is_as_recorded(self, link: Link, record: Record) -> bool:
        """Whether the ends of a placed link would be clean against those of another of its records."""
        stated = self.stated.get((link.upper, link.lower))
        if stated and record.relation and self._relation_change(record, stated):
            return False
        upper = self._end(record.upper) if record.upper else _ABSENT
        lower = (
            _Verdict(link.lower)
            if self.is_tagged(link.upper, link.lower)
            else self._lower_end(link.upper, record.lower)
        )
        refs = filter(None, (link.upper, link.lower))
        return (upper, lower) == (_Verdict(link.upper), _Verdict(link.lower)) or all(
            map(self.artifacts.is_unchanged, refs, record.ends)
        )

    def is_damaged(self, file: str) -> bool:
        if not self.damaged:
            return False
        file = normalize("NFC", file)
        return file in self.damaged or any(
            file[: at + 1] in self.damaged for at, c in enumerate(file) if c == "/"
        )

    def _relation_change(self, record: Record, stated: StatedLink) -> str:
        if record.version == 1 or record.relation == stated.values:
            return ""
        changed = differing_parts(record.relation, stated.values, self.artifacts.requirements.unwatched)
        return f"the relation that states it changed ({summary(changed)})" if changed else ""

    def _name(self, ref: Ref | None, end: End | None) -> str:
        return self.artifacts.name_of(ref) if ref else end.listed_name if end else ""

    def _no_longer_stated(self, adopted: Record) -> _Verdict:
        what = "tag" if was_tag(adopted) else "relation"
        if self.damaged:
            return _Verdict(None, Status.UNCHECKED, f"its {what} may be in a file that cannot be read")
        return _Verdict(None, Status.BROKEN, f"its file no longer holds the {what} that was adopted")

    def _lower_end(self, upper: Ref | None, end: End | None) -> _Verdict:
        """Whoever edits code sees its tag, so only the requirement is watched."""
        if end is None:
            return _ABSENT
        if end.group == CODE:
            ref = self.artifacts.locate(end)
            if self.is_tagged(upper, ref) or not (end.fingerprint or (upper, ref) in self.stated):
                return _Verdict(ref)
            if not end.fingerprint:
                return _Verdict(ref, Status.SUSPECT, "its tag is gone, and the code was not watched")
        return self._end(end)

    def _end(self, end: End) -> _Verdict:
        if (group := self.artifacts.groups.get(end.group)) is None:
            return _Verdict(None, Status.UNCHECKED, f"this eltor reads no {end.group}; upgrade eltor")
        if not self.damaged and (ref := group.unchanged.get(end)):
            return _Verdict(ref)
        index = group.index
        if not self.damaged and (at := index.untouched(end)) is not None:
            return _Verdict(Ref(end.group, at))
        found, doubt = group.locator.locate(end)
        if self.is_damaged(end.file) and not (found and self.is_damaged(index.artifacts[found[0]].file)):
            return _Verdict(None, Status.UNCHECKED, f"{end.file} cannot be read")
        if not found:
            what = end.name if _noun(end) == end.kind else f"{end.kind} {end.name}".strip()
            gone = (
                f"is no longer in {end.file}"
                if end.group == REQUIREMENTS
                else f"({what}) was renamed, moved or deleted"
            )
            return _Verdict(None, Status.BROKEN, f"the {_noun(end)} {gone}")
        if len(found) > 1 and not self.artifacts.requirements.names.is_tolerated(found[0]):
            return _Verdict(None, Status.UNCHECKED, repetition(index.artifacts, found))
        at = group.locator.among(end, found)
        ref, now = Ref(end.group, at), index.artifacts[at]
        if now.retired:
            return self._retirement(ref)
        if index.is_unchanged(at, end):
            if doubt:
                return _Verdict(ref, Status.SUSPECT, f"the {_noun(end)} is in doubt: {doubt}")
            group.unchanged[end] = ref
            return _Verdict(ref)
        if self.is_damaged(now.file):
            return _Verdict(ref, Status.UNCHECKED, f"{now.file} cannot be read")
        if end.version == 1 and end.fingerprint == "unknown":
            return _Verdict(ref)
        changed = differences(end, index, at)
        if end.group == REQUIREMENTS and only_adds_links(changed, self._named_by.get(ref, ())):
            return _Verdict(ref)
        change = summary(changed)
        if end.group == REQUIREMENTS and not end.repeated:
            # After a renumbering the id names another requirement, and confirming would be the wrong remedy.
            for other in set(self.artifacts.requirements.with_wording(end.wording)[:1]) - {at}:
                change = f"its accepted wording is now that of {index.names.of(other)}"
        return _Verdict(ref, Status.SUSPECT, f"the {_noun(end)} changed ({change})")

    @cached_property
    def _named_by(self) -> Mapping[Ref, list[str]]:
        """For each requirement, the other ends of the links that its file states for it, as they are written."""
        return grouped(
            (ref, other.id or other.file)
            for pair, link in self.stated.items()
            for ref, other in zip(pair, (link.lower, link.upper), strict=True)
            if ref and ref.group == REQUIREMENTS and self.artifacts[ref].file == link.file
        )

    def _retirement(self, ref: Ref) -> _Verdict:
        artifact = self.artifacts[ref]
        if not artifact.retired:
            return _Verdict(ref)
        return _Verdict(ref, Status.BROKEN, f'the {artifact.kind} is retired ("{artifact.retired}")')


def was_tag(record: Record) -> bool:
    """The record of a tag says where the code is, and nothing of its content."""
    return record.lower is not None and record.lower.group == CODE and not record.lower.fingerprint


def dispute_of(rival: Record) -> str:
    reason = f' ("{rival.why}")' if rival.why else ""
    return f"{rival.who} {_DONE.get(rival.decision, 'accepted it')} on another branch{reason}"


def _worst(upper: _Verdict, lower: _Verdict, doubt: str) -> tuple[Status | None, tuple[Side, ...], str]:
    """The status of the worse end, the ends that have it, and why. None if all is well."""
    if not (upper.status or lower.status or doubt):
        return None, (), ""
    verdicts = {Side.UPPER: upper, Side.LOWER: lower}
    status = next(
        (status for status in _WORST_FIRST if status in (upper.status, lower.status)), Status.SUSPECT
    )
    changed = tuple(side for side, verdict in verdicts.items() if verdict.status is status)
    details = [*(verdicts[side].detail for side in changed), doubt if status is Status.SUSPECT else ""]
    return status, changed, "; ".join(filter(None, details))


def _told_apart(verdict: _Verdict, side: str) -> _Verdict:
    """For a link between two requirements."""
    return verdict._replace(detail=re.sub(r"^the (?=requirement)", f"the {side} ", verdict.detail))


def _noun(end: End) -> str:
    return _NOUNS.get(end.group) or end.kind


def _gist(judge: Judge) -> dict[Pair, object]:
    """An edit moves the lines below it, which changes no verdict."""
    return {pair: (link.type, link.file, link.values) for pair, link in judge.stated.items()}
