"""Whether a row of an import is older than what the link file says of the same ends."""

from collections.abc import Mapping
from functools import cached_property

from eltor.core.grouping import grouped
from eltor.core.link import Status
from eltor.core.record import Decision, Record
from eltor.links.file.replay import in_force, order
from eltor.links.judging import Pair
from eltor.links.state import LinkState

_UPKEEP = (Decision.CONFIRM, Decision.UPGRADE, Decision.APPROVE, Decision.WATCH)


class Precedence:
    """For one import."""

    def __init__(self, state: LinkState) -> None:
        self._state = state

    def later_decision(
        self, decision: Decision, pair: Pair, when: str, note: tuple[str, str]
    ) -> Record | None:
        """The record that the row must not overrule. `when` is the row's, and may be empty; `note` its type and reason.

        A row that was exported from the standing decision, and then edited, has that decision's time.
        """
        state, link = self._state, self._state.between(*pair)
        uris = tuple(state.artifacts.describe(ref).uri if ref else "" for ref in pair)
        keys = {*self._keys.get(uris, ()), *([link.key] if link and link.standing else ())}
        records = [r for key in keys for r in in_force(state.log.history[key]) if r.decision not in _UPKEEP]
        records.sort(key=order)
        if link and (link.status is Status.REJECTED) == (decision is Decision.REJECT):
            # The link stands, so the row could only amend it.
            earlier = [r for r in records[:-1] if (r.type, r.why) == note and when in ("", r.when)]
            is_amended = (
                bool(records)
                and records[-1].decision is Decision.AMEND
                and (records[-1].type, records[-1].why) != note
            )
            return records[-1] if is_amended and (earlier or "" < when < records[-1].when) else None
        if not records:
            mark = state.between(pair[0], None) if decision is Decision.ACCEPT else None
            return (
                mark.standing.decided
                if mark and mark.standing and "" < when < mark.standing.decided.when
                else None
            )
        last, same = records[-1], {decision, Decision.AMEND} if decision is Decision.ACCEPT else {decision}
        was_overruled = any(r.decision in same and when in ("", r.when) for r in records[:-1])
        revives = decision is Decision.ACCEPT and last.decision is Decision.REJECT and when != last.when
        return last if was_overruled or revives or "" < when < last.when else None

    @cached_property
    def _keys(self) -> Mapping[tuple[str, ...], list[str]]:
        """Of all links that ever had these ends."""
        return grouped((record.uris, record.link) for record in self._state.log.records)
