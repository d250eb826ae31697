"""What the review and the editor call artifacts and links."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby, zip_longest

from eltor.core.artifact import Artifact
from eltor.core.end import REQUIREMENTS, STATEMENT, Ref
from eltor.core.link import Link
from eltor.workspace.loading.snapshot import Snapshot


def label_of(snapshot: Snapshot, ref: Ref) -> str:
    if ref.group == REQUIREMENTS:
        return snapshot.artifacts.name_of(ref)
    return snapshot.artifacts.index(ref.group).graph.label(ref.number)


def titled_text(artifact: Artifact) -> str:
    """Its name and its text, so that they stay apart on one line."""
    return ": ".join(filter(None, (artifact.name, artifact.text)))


def owners_of(snapshot: Snapshot, ref: Ref) -> list[str]:
    """Its named containers or sections, outermost first; or else its file."""
    artifact = snapshot.artifacts[ref]
    names = (
        artifact.headings
        if ref.group == REQUIREMENTS
        else snapshot.artifacts.index(ref.group).path(ref.number)
    )
    return [name for name, _ in groupby(" ".join(name.split()) for name in names if name)] or [artifact.file]


def nearest_owners(snapshot: Snapshot, ref: Ref, count: int, shown_with: Iterable[Ref]) -> list[str]:
    """As many more as it takes to tell it from its namesakes among those that it is shown with."""
    label, owners = label_of(snapshot, ref), owners_of(snapshot, ref)
    start = max(len(owners) - count, 0)
    for other in shown_with:
        if other != ref and label_of(snapshot, other) == label:
            pairs = enumerate(zip_longest(owners, owners_of(snapshot, other)))
            start = min(start, next((at for at, (own, theirs) in pairs if own != theirs), start))
    return owners[start:]


def further_parts(snapshot: Snapshot, ref: Ref) -> list[tuple[str, str]]:
    """What is watched of a requirement besides its statement and its attributes."""
    artifact = snapshot.artifacts[ref]
    shown = {STATEMENT, *(name.casefold() for name, _ in artifact.attributes)}
    return [
        (part.name, part.text) for part in artifact.parts if part.text and part.name.casefold() not in shown
    ]


def link_label(snapshot: Snapshot, link: Link) -> str:
    """Of its lower end, found or not."""
    if link.lower:
        return label_of(snapshot, link.lower)
    if stored := link.standing and link.standing.latest.lower:
        return stored.listed_name if stored.group == REQUIREMENTS else stored.name or stored.uri
    return link.lower_name or "no element"


def link_note(snapshot: Snapshot, link: Link) -> str:
    """Why a link is in trouble, or else who made it."""
    if link.detail:
        return f"{link.status}: {link.detail}"
    approvers = ", ".join(record.who for record in snapshot.link_state.approvals(link))
    approved = f"; approved by {approvers}" if approvers else ""
    if link.standing is None or link.stated_in:
        return f"a {link.type} link that {link.stated_in} states{approved}"
    record = link.standing.confirmed or link.standing.decided
    verb = "confirmed" if link.standing.confirmed else "marked" if link.is_mark else "accepted"
    verb += "" if link.covers or link.is_mark else f' as "{link.type}"'
    note = f"{verb}{'' if link.reviewed else ' in bulk'} by {record.who} on {record.when[:10]}{approved}"
    why = record.why or link.standing.decided.why
    return f"{note}: {why}" if why else note


def results_note(snapshot: Snapshot, ref: Ref) -> str:
    """Of all the tests below it, such as "1 failed, 3 passed". Empty where the settings name no results."""
    tests = snapshot.verification.tests(ref) if snapshot.verification.is_expected else ()
    counts = Counter(str(test.outcome) for test in tests)
    return ", ".join(f"{counts[outcome]} {outcome}" for outcome in sorted(counts, key="passed".__eq__))
