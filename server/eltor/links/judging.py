"""One standing decision, set against the documents and models as they are now."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from eltor.core.link import Decision, ElementEnd, End, Link, Origin, RequirementEnd, Standing, Status
from eltor.links.changes import element_change, wording_change
from eltor.links.elements import ElementIndex
from eltor.links.fingerprints import IN_DOUBT
from eltor.links.requirements import RequirementIndex

_WORST_FIRST = (Status.BROKEN, Status.UNCHECKED, Status.SUSPECT)


class _Finding(NamedTuple):
    """What became of one end."""

    at: int | None
    status: Status = Status.ACCEPTED
    detail: str = ""


@dataclass(frozen=True, eq=False)
class Judge:
    requirements: RequirementIndex
    elements: ElementIndex
    owned: Mapping[tuple[int, int], str]
    """The pairs that a model relates, with the kind of relation."""
    damaged: frozenset[str]
    """The files that could not be read whole."""

    def reworded_since(self, earlier: "Judge") -> set[int] | None:
        """None if more than some wordings changed."""
        if (self.elements, self.owned, self.damaged) != (earlier.elements, earlier.owned, earlier.damaged):
            return None
        return self.requirements.reworded_since(earlier.requirements)

    def rests_on_own_wording(self, link: Link) -> bool:
        """Whether the wordings of other requirements had no say in the verdict."""
        stored = link.standing and link.standing.latest.ends.requirement
        if not stored or link.requirement is None or End.REQUIREMENT in link.changed:
            return False
        return self.requirements.requirements[link.requirement].file == stored.file

    def link(self, standing: Standing) -> Link:
        stored_requirement, stored_element = standing.latest.ends[:2]
        assert stored_requirement
        requirement = self._requirement(stored_requirement)
        element = self._element(stored_element) if stored_element else _Finding(None)
        owned = (requirement.at, element.at) in self.owned
        status, changed, detail = _worst(requirement, element)
        if standing.decided.decision is Decision.REJECT:
            status, changed, detail, owned = Status.REJECTED, (), "", False
        elif standing.decided.origin is Origin.MODEL and not owned and status in (None, Status.SUSPECT):
            status, changed, detail = self._disowned()
        elif status is None:
            status = Status.OWNED if owned else Status.ACCEPTED if stored_element else Status.NEEDS_NO_LINK
        name = _stored_name(stored_requirement)
        uri = stored_element.uri if stored_element else ""
        return Link(
            name if requirement.at is None else self.requirements.name_of(requirement.at),
            uri if element.at is None else self.elements.graph.elements[element.at].uri,
            status,
            requirement.at,
            element.at,
            standing.decided.type,
            standing,
            owned,
            changed,
            detail,
        )

    def _disowned(self) -> tuple[Status, tuple[End, ...], str]:
        if self.damaged:
            return Status.UNCHECKED, (), "the model's relation may be in a file that cannot be read"
        return Status.BROKEN, (), "the model no longer holds the relation that was adopted"

    def _requirement(self, end: RequirementEnd) -> _Finding:
        found = self.requirements.locate(end, end.file in self.damaged)
        if len(found) > 1:
            return _Finding(None, Status.UNCHECKED, self.requirements.repetition(found))
        if not found:
            return self._missing(end.file, f"the requirement is no longer in {end.file}")
        if self.requirements.fingerprint(found[0]) == end.fingerprint:
            return _Finding(found[0])
        now = self.requirements.requirements[found[0]]
        if end.fingerprint == IN_DOUBT:
            return self._changed(found[0], now.file, "it was suspect when it was imported")
        change = wording_change(end.text, now.wording)
        # After a renumbering the id names another requirement, and confirming would be the wrong remedy.
        for other in () if end.repeated else self.requirements.with_wording(end.text)[:1]:
            change = f"its accepted wording is now that of {self.requirements.name_of(other)}"
        return self._changed(found[0], now.file, f"the requirement changed ({change})")

    def _element(self, end: ElementEnd) -> _Finding:
        index = self.elements.locate(end)
        if index is None:
            what = f"{end.kind} {end.name}".strip()
            return self._missing(end.file, f"the element ({what}) was renamed, moved or deleted")
        if self.elements.is_unchanged(index, end):
            return _Finding(index)
        now = self.elements.describe(index)
        return self._changed(index, now.file, f"the element changed ({element_change(end, now)})")

    def _missing(self, file: str, detail: str) -> _Finding:
        if file in self.damaged:
            return _Finding(None, Status.UNCHECKED, f"{file} cannot be read")
        return _Finding(None, Status.BROKEN, detail)

    def _changed(self, index: int, file: str, detail: str) -> _Finding:
        if file in self.damaged:
            return _Finding(index, Status.UNCHECKED, f"{file} cannot be read")
        return _Finding(index, Status.SUSPECT, detail)


def _worst(requirement: _Finding, element: _Finding) -> tuple[Status | None, tuple[End, ...], str]:
    """The status of the worse end, the ends that have it, and why. None if both are well."""
    if not (requirement.detail or element.detail):
        return None, (), ""
    findings = {End.REQUIREMENT: requirement, End.ELEMENT: element}
    status = next(status for status in _WORST_FIRST if status in (requirement.status, element.status))
    changed = tuple(end for end, finding in findings.items() if finding.status is status)
    return status, changed, "; ".join(findings[end].detail for end in changed)


def _stored_name(end: RequirementEnd) -> str:
    return f"{end.file}#{end.id}" if end.shared else end.id
