"""What the records of one link amount to, in whatever order branches brought them together."""

from collections.abc import Sequence

from eltor.core.record import Decision, Record, Standing

_STARTING = frozenset(
    {Decision.ACCEPT, Decision.REJECT, Decision.NEEDS_NO_LINK, Decision.DISMISS, Decision.WATCH}
)
_DECISIVE = _STARTING | {Decision.REMOVE, Decision.REPAIR}
"""They make, move or end a link."""
_REFUSING = (Decision.REJECT, Decision.REMOVE)
# At an exact tie the more cautious decision counts as the later one.
_CAUTION = dict.fromkeys(Decision, 1) | {
    Decision.ACCEPT: 0,
    Decision.NEEDS_NO_LINK: 0,
    Decision.DISMISS: 0,
    Decision.REMOVE: 2,
    Decision.REJECT: 3,
    Decision.UNDO: 4,
}


def order(record: Record) -> tuple[int, str, int, str]:
    return record.clock, record.when, _CAUTION[record.decision], record.id


def in_force(records: Sequence[Record]) -> list[Record]:
    """Without those that were undone, and without the undos."""
    undone = {record.undoes for record in records if record.decision is Decision.UNDO}
    return [record for record in records if record.id not in undone and record.decision is not Decision.UNDO]


def decisive_ids(records: Sequence[Record]) -> tuple[str, ...]:
    """What a writer who has these records of a link has seen."""
    return tuple(record.id for record in in_force(records) if record.decision in _DECISIVE)


def replay(records: Sequence[Record]) -> Standing | None:
    """`records` are in their `order`."""
    if len(records) == 1 and records[0].decision in _STARTING:
        return Standing(records[0], records[0])
    standing = None
    unseen: list[Record] = []
    """The decisive records that no later one has seen. The last put the link where it is."""
    for record in in_force(records):
        if record.decision is Decision.REMOVE:
            standing = None
        elif record.decision in _STARTING:
            standing = Standing(record, record)
        # Upkeep on one branch must not bring back what another branch removed, rejected or moved.
        elif (
            standing
            and standing.decided.decision is not Decision.REJECT
            and _fits(record, standing, unseen[-1])
        ):
            standing = _kept_up(standing, record)
        else:
            continue
        if record.decision in _DECISIVE:
            unseen = [*(other for other in unseen if not _has_seen(record, other)), record]
        elif record.decision is Decision.CONFIRM and all(_has_seen(record, other) for other in unseen):
            unseen = unseen[-1:]
    rival = next((other for other in unseen[-2::-1] if _disagree(other, unseen[-1])), None)
    return standing._replace(disputed_by=rival) if standing and rival else standing


def _has_seen(record: Record, earlier: Record) -> bool:
    """Format 1 did not say, and there the clocks decide."""
    return record.version == 1 or earlier.id in record.seen


def _fits(record: Record, standing: Standing, placing: Record) -> bool:
    if record.decision in (Decision.REPAIR, Decision.AMEND) or record.version == 1:
        return True
    return record.seen[-1:] == (placing.id,) or record.uris == standing.latest.uris


def _disagree(one: Record, other: Record) -> bool:
    if one.decision is other.decision is Decision.REPAIR:
        return one.uris != other.uris
    if one.decision is Decision.REPAIR and other.decision is Decision.ACCEPT:
        return one.uris != other.uris
    return (one.decision in _REFUSING) != (other.decision in _REFUSING)


def _kept_up(standing: Standing, record: Record) -> Standing:
    match record.decision:
        case Decision.AMEND:
            amended = record._replace(decision=standing.decided.decision, levels=standing.decided.levels)
            return standing._replace(decided=amended, accepted=standing.author)
        case Decision.CONFIRM:
            return standing._replace(latest=record, confirmed=record)
        case Decision.APPROVE:
            return standing._replace(approvals=(*standing.approvals, record))
        case Decision.REPAIR:
            return standing._replace(latest=record, repaired=(standing.latest, record))
    return (
        standing._replace(latest=record)
        if any(end.version == 1 for end in standing.latest.ends)
        else standing
    )
