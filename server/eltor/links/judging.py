"""One standing decision, set against the artifacts as they are now."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import normalize

from eltor.core.end import ELEMENTS, REQUIREMENTS, End, Ref, Side
from eltor.core.link import Link, Status
from eltor.core.record import Decision, Origin, Record, Standing
from eltor.core.stated import StatedLink
from eltor.links.ends.catalogue import Catalogue
from eltor.links.ends.changes import differences, summary
from eltor.links.ends.naming import repetition

Pair = tuple[Ref | None, Ref | None]
"""An upper and a lower end. A mark of needing no link has only one."""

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
    stated: Mapping[Pair, StatedLink]
    damaged: frozenset[str]
    """The files and folders that could not be read whole, in Unicode form NFC. A folder ends in a slash."""

    def edited_since(self, earlier: "Judge") -> set[Ref] | None:
        """None if more changed than the content of a few artifacts."""
        is_same = self.damaged == earlier.damaged and (
            self.stated == earlier.stated or _gist(self) == _gist(earlier)
        )
        return self.artifacts.edited_since(earlier.artifacts) if is_same else None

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

    def link(self, standing: Standing) -> Link:
        decided, latest = standing.decided, standing.latest
        upper = self._end(latest.upper) if latest.upper else _ABSENT
        lower = self._end(latest.lower) if latest.lower else _ABSENT
        stated = self.stated.get((upper.ref, lower.ref))
        dispute = dispute_of(standing.disputed_by) if standing.disputed_by else ""
        status, changed, detail = _worst(upper, lower, dispute or latest.doubt)
        if decided.decision is Decision.REJECT:
            status, changed, detail, stated = (
                Status.REJECTED,
                (),
                dispute if upper.ref and lower.ref else "",
                None,
            )
        elif decided.origin is Origin.MODEL and not stated and status in (None, Status.SUSPECT):
            changed, (_, status, detail) = (), self._no_longer_stated()
        elif not latest.lower and upper.ref and self.artifacts[upper.ref].retired:
            status, changed, detail = None, (), ""
        usual = (
            Status.OWNED
            if stated
            else Status.ACCEPTED
            if latest.upper and latest.lower
            else Status.NEEDS_NO_LINK
        )
        return Link(
            self._name(upper.ref, latest.upper),
            self._name(lower.ref, latest.lower),
            status or usual,
            upper.ref,
            lower.ref,
            stated.type if stated and decided.origin is Origin.MODEL else decided.type,
            standing,
            stated.file if stated else "",
            changed,
            detail,
        )

    def unadopted(self, upper: Ref, lower: Ref, stated: StatedLink) -> Link:
        names = self.artifacts.name_of(upper), self.artifacts.name_of(lower)
        status, changed, detail = _worst(self._retirement(upper), self._retirement(lower), "")
        return Link(
            *names, status or Status.OWNED, upper, lower, stated.type, None, stated.file, changed, detail
        )

    def is_damaged(self, file: str) -> bool:
        if not self.damaged:
            return False
        file = normalize("NFC", file)
        return file in self.damaged or any(
            file[: at + 1] in self.damaged for at, c in enumerate(file) if c == "/"
        )

    def _name(self, ref: Ref | None, end: End | None) -> str:
        return self.artifacts.name_of(ref) if ref else end.listed_name if end else ""

    def _no_longer_stated(self) -> _Verdict:
        if self.damaged:
            return _Verdict(
                None, Status.UNCHECKED, "the model's relation may be in a file that cannot be read"
            )
        return _Verdict(None, Status.BROKEN, "the model no longer holds the relation that was adopted")

    def _end(self, end: End) -> _Verdict:
        if (group := self.artifacts.groups.get(end.group)) is None:
            return _Verdict(None, Status.UNCHECKED, f"this eltor reads no {end.group}; upgrade eltor")
        if not self.damaged and (ref := group.unchanged.get(end)):
            return _Verdict(ref)
        index = group.index
        found, doubt = group.locator.locate(end)
        if self.is_damaged(end.file) and not (found and self.is_damaged(index.artifacts[found[0]].file)):
            return _Verdict(None, Status.UNCHECKED, f"{end.file} cannot be read")
        if not found:
            what = f"{end.kind} {end.name}".strip()
            gone = (
                f"is no longer in {end.file}"
                if end.group == REQUIREMENTS
                else f"({what}) was renamed, moved or deleted"
            )
            return _Verdict(None, Status.BROKEN, f"the {_noun(end)} {gone}")
        if len(found) > 1 and not self.artifacts.requirements.names.is_tolerated(found[0]):
            return _Verdict(None, Status.UNCHECKED, repetition(index.artifacts, found))
        at = found[0] if len(found) == 1 else group.locator.among(end, found)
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
        change = summary(differences(end, index, at))
        if end.group == REQUIREMENTS and not end.repeated:
            # After a renumbering the id names another requirement, and confirming would be the wrong remedy.
            for other in set(self.artifacts.requirements.with_wording(end.wording)[:1]) - {at}:
                change = f"its accepted wording is now that of {index.names.of(other)}"
        return _Verdict(ref, Status.SUSPECT, f"the {_noun(end)} changed ({change})")

    def _retirement(self, ref: Ref) -> _Verdict:
        artifact = self.artifacts[ref]
        if not artifact.retired:
            return _Verdict(ref)
        return _Verdict(ref, Status.BROKEN, f'the {artifact.kind} is retired ("{artifact.retired}")')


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


def _noun(end: End) -> str:
    return _NOUNS.get(end.group) or end.kind


def _gist(judge: Judge) -> dict[Pair, tuple[str, str]]:
    """An edit moves the lines below it, which changes no verdict."""
    return {pair: (link.type, link.file) for pair, link in judge.stated.items()}
