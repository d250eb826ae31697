"""One item under review: what may be ticked, and what the ticks amount to."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from eltor.core.end import Ref, Side
from eltor.core.link import Link, Status, Successor
from eltor.core.record import Origin, person
from eltor.core.source import EltorError
from eltor.core.state import State
from eltor.core.strings.phrases import percent
from eltor.core.suggestion import Member, Suggestion
from eltor.workspace.loading.snapshot import Snapshot
from eltor.workspace.reviewing.naming import label_of, link_label, link_note
from eltor.workspace.reviewing.queue import Item
from eltor.workspace.reviewing.steps import Step, Verb

SHORTCUTS = "1234567890"
_FEW = 3
_LEAST_CANDIDATE = 0.01
_LEAST_FURTHER = 0.1
"""Of a candidate beside links that exist."""


class Heading(StrEnum):
    """Of a run of choices."""

    LINKS = "Links"
    BROKEN = "Broken link"
    LOST = "Its links"
    SUCCESSORS = "It may be this one now"
    SUGGESTED = "Suggested"
    CANDIDATES = "Further candidates"
    LIKELIEST = "No suggestion. The likeliest candidates"
    PICKED = "Your choice"


class CardRow(NamedTuple):
    """A row of the card. Without steps it only informs."""

    heading: Heading
    label: str
    ref: Ref | None = None
    tag: str = ""
    note: str = ""
    if_ticked: tuple[Step, ...] = ()
    if_unticked: tuple[Step, ...] = ()
    link: Link | None = None
    """The link that the row stands for."""
    one_of: str = ""
    """Of the rows that share this, at most one is ticked."""

    @property
    def can_tick(self) -> bool:
        return bool(self.if_ticked or self.if_unticked)


class Card:
    """It shows one snapshot for as long as it lives, and no later ranking replaces its rows."""

    def __init__(self, snapshot: Snapshot, item: Item, user: str) -> None:
        self.snapshot, self.item, self._user = snapshot, item, user
        self.ref = item.ref(snapshot)
        self.state = item.state(snapshot)
        self.links = item.links(snapshot)
        self.choices: list[CardRow] = []
        self.ticked: set[int] = set()
        self.cursor = 0
        self.reason = ""
        self.is_searching = bool(
            self.ref
            and item.level
            and self.state is not State.NEEDS_NO_LINK
            and not snapshot.artifacts[self.ref].retired
            and snapshot.levels.members(item.level)
        )
        if item.is_gone:
            self._add_lost()
        for link in sorted(self.links, key=lambda link: link.status is not Status.BROKEN) if self.ref else ():
            (self._add_broken if link.status is Status.BROKEN else self._add_link)(link)
        self.cursor = min(self.ticked, default=0)

    def offer(self, suggestion: Suggestion) -> None:
        """What has links already gains more only by a tick of the user's own."""
        self.is_searching = False
        is_open, listed = self.state is State.UNTRACED, {choice.ref for choice in self.choices}
        best = (
            [m for m in suggestion.best.members if m.ref not in listed] if suggestion.best and is_open else []
        )
        for member in best:
            reject = self._step(Verb.REJECT, member.ref, Origin.SUGGESTION)
            self._add(self._offered(Heading.SUGGESTED, member)._replace(if_unticked=(reject,)), ticked=True)
        listed.update(member.ref for member in best)
        room = len(SHORTCUTS) - 1 - sum(choice.can_tick for choice in self.choices) if is_open else 0
        others = [member for member in suggestion.candidates if member.ref not in listed]
        worth = sum(
            member.confidence >= (_LEAST_CANDIDATE if is_open else _LEAST_FURTHER) for member in others
        )
        for member in others[: max(min(room, worth), _FEW) if is_open else min(worth, _FEW)]:
            self._add(
                self._offered(Heading.LIKELIEST if is_open and not best else Heading.CANDIDATES, member)
            )

    def pick(self, ref: Ref) -> None:
        """Ticks what the user found. On a broken link it is the successor, else a new link."""
        snapshot, here = self.snapshot, self.choices[self.cursor] if self.choices else None
        one_of = self.item.name if self.item.is_gone else here.one_of if here else ""
        at = next((at for at, c in enumerate(self.choices) if (c.ref, c.one_of) == (ref, one_of)), None)
        if at is None:
            choice = CardRow(Heading.PICKED, label_of(snapshot, ref), ref, one_of=one_of)
            if self.item.is_gone:
                steps = lost_repairs(snapshot, self.links, ref)
            elif one_of:
                steps = (self._step(Verb.REPAIR, ref)._replace(link=one_of),)
                choice = choice._replace(
                    note=f"in place of {link_label(snapshot, snapshot.link_state.by_key[one_of])}"
                )
            elif self.ref and snapshot.levels.may_link(self.ref, ref):
                steps = (self._step(Verb.LINK, ref),)
            else:
                raise EltorError(f"{choice.label} cannot be linked below {self.item.name}")
            at = len(self.choices)
            self._add(choice._replace(if_ticked=steps))
        self.cursor = at
        if at not in self.ticked:
            self.toggle()

    def toggle(self) -> None:
        choice = self.choices[self.cursor]
        if not choice.can_tick:
            raise EltorError(f"{choice.label} cannot be ticked or unticked: {choice.note}")
        rivals = {at for at in self.ticked if choice.one_of and self.choices[at].one_of == choice.one_of}
        self.ticked = (self.ticked ^ {self.cursor}) - (rivals - {self.cursor})

    def tick_only(self) -> None:
        """Links and repairs keep their ticks: unlinking takes a key of its own."""
        self.ticked = {at for at in self.ticked if self.choices[at].link or self.choices[at].one_of} - {
            self.cursor
        }
        self.toggle()

    def accepting(self) -> list[Step]:
        steps = [
            step
            for at, choice in enumerate(self.choices)
            for step in (choice.if_ticked if at in self.ticked else choice.if_unticked)
        ]
        is_rejecting_all = self.state is State.UNTRACED and all(step.verb is Verb.REJECT for step in steps)
        return [] if is_rejecting_all else steps

    def rejecting(self) -> list[tuple[CardRow, Step]]:
        """The ticked rows that would be new links, or else the row at the cursor."""
        ticked = [self.choices[at] for at in sorted(self.ticked)]
        new = [c for c in ticked if not c.link and c.if_ticked and c.if_ticked[0].verb is Verb.LINK]
        return [
            (choice, self._step(Verb.REJECT, choice.ref, choice.if_ticked[0].origin if new else Origin.HAND))
            for choice in new or self.choices[self.cursor : self.cursor + 1]
            if self.ref and choice.ref and choice.can_tick and not choice.one_of
        ]

    def exempting(self) -> list[Step]:
        if self.ref is None or self.state is not State.UNTRACED:
            return []
        is_one_of_several = len(self.snapshot.levels.needs(self.ref)) > 1
        return [Step(Verb.EXEMPT, self.item.name, levels=(self.item.level,) if is_one_of_several else ())]

    def is_current(self, now: Snapshot) -> bool:
        """Whether all that it shows is the same in a later snapshot."""
        return now is self.snapshot or self._gist(now) == self._gist(self.snapshot)

    def _gist(self, snapshot: Snapshot) -> object:
        def content(name: str, side: Side) -> object:
            try:
                ref = snapshot.artifacts.find(name, side)
            except EltorError:
                return None
            artifact = snapshot.artifacts[ref]
            return artifact.name, artifact.kind, snapshot.artifacts.index(ref.group).fingerprint(ref.number)

        side, ref = Side.UPPER if self.item.is_gone else Side.LOWER, self.item.ref(snapshot)
        links = snapshot.link_state.below(ref) if ref else self.item.links(snapshot)
        return (
            content(self.item.name, Side.UPPER),
            [content(self.snapshot.artifacts.name_of(c.ref), side) for c in self.choices if c.ref],
            [(link.key, link.status, link.detail, link.standing) for link in links],
        )

    def _add(self, choice: CardRow, ticked: bool = False) -> None:
        if ticked:
            self.ticked.add(len(self.choices))
        self.choices.append(choice)

    def _step(self, verb: Verb, lower: Ref, origin: Origin = Origin.HAND) -> Step:
        return Step(verb, self.item.name, self.snapshot.artifacts.name_of(lower), origin=origin)

    def _offered(self, heading: Heading, member: Member) -> CardRow:
        label, link = (
            label_of(self.snapshot, member.ref),
            self._step(Verb.LINK, member.ref, Origin.SUGGESTION),
        )
        return CardRow(
            heading, label, member.ref, percent(member.confidence), "; ".join(member.reasons), (link,)
        )

    def _of_link(self, heading: Heading, link: Link) -> CardRow:
        label = link_label(self.snapshot, link) if link.lower_name else "Needs no link"
        tag = link.status if link.detail else "linked" if link.lower_name else ""
        return CardRow(heading, label, link.lower, tag, link_note(self.snapshot, link), link=link)

    def _add_link(self, link: Link) -> None:
        choice, confirm = self._of_link(Heading.LINKS, link), (Step(Verb.CONFIRM, link=link.key),)
        if link.status is Status.REJECTED and link.lower:
            self._add(choice._replace(if_ticked=(self._step(Verb.LINK, link.lower),), if_unticked=confirm))
            return
        keep: tuple[Step, ...] = ()
        if link.status is Status.SUSPECT or (not link.reviewed and not link.detail):
            keep = confirm
        elif self.state is State.UNAPPROVED and may_approve(self.snapshot, link, self._user):
            keep = (Step(Verb.APPROVE, link=link.key),)
        unlink = () if link.stated_in else (Step(Verb.UNLINK, link=link.key),)
        self._add(choice._replace(if_ticked=keep, if_unticked=unlink), ticked=bool(keep or unlink))

    def _add_broken(self, link: Link) -> None:
        snapshot = self.snapshot
        self._add(self._of_link(Heading.BROKEN, link)._replace(ref=None, one_of=link.key))
        for found in snapshot.successors(link):
            if found.lower:
                repair = self._step(Verb.REPAIR, found.lower)._replace(link=link.key)
                label, tag = label_of(snapshot, found.lower), f"{percent(found.likeness)} alike"
                note = f"in place of {link_label(snapshot, link)}"
                self._add(
                    CardRow(Heading.BROKEN, label, found.lower, tag, note, (repair,), one_of=link.key),
                    found.certain,
                )
        if not link.stated_in:
            unlink = (Step(Verb.UNLINK, link=link.key),)
            self._add(CardRow(Heading.BROKEN, "Remove this link", if_ticked=unlink, one_of=link.key))

    def _add_lost(self) -> None:
        snapshot, name = self.snapshot, self.item.name
        for link in self.links:
            self._add(self._of_link(Heading.LOST, link)._replace(ref=None, tag=""))
        for found in lost_successors(snapshot, self.links):
            assert found.upper
            label, tag = label_of(snapshot, found.upper), f"{percent(found.likeness)} alike"
            steps = lost_repairs(snapshot, self.links, found.upper)
            note = "; ".join(lower_moves(snapshot, self.links))
            self._add(
                CardRow(Heading.SUCCESSORS, label, found.upper, tag, note, steps, one_of=name), found.certain
            )
        if unlink := tuple(Step(Verb.UNLINK, link=link.key) for link in self.links if not link.stated_in):
            self._add(CardRow(Heading.SUCCESSORS, "None: remove its links", if_ticked=unlink, one_of=name))


def may_approve(snapshot: Snapshot, link: Link, user: str) -> bool:
    state = snapshot.link_state
    return (
        state.lacks_approval(link, max(snapshot.settings.approvals, 1))
        and bool(link.standing and person(user) not in link.standing.makers)
        and all(person(record.who) != person(user) for record in state.approvals(link))
    )


def lost_successors(snapshot: Snapshot, links: Sequence[Link]) -> list[Successor]:
    """What the missing upper end of these links may be now, each once, the likeliest first."""
    found = (successor for link in links for successor in snapshot.successors(link) if successor.upper)
    best: dict[Ref | None, Successor] = {}
    for successor in sorted(found, key=lambda successor: (not successor.certain, -successor.likeness)):
        best.setdefault(successor.upper, successor._replace(certain=successor.certain and not best))
    return list(best.values())


def lost_repairs(snapshot: Snapshot, links: Sequence[Link], upper: Ref) -> tuple[Step, ...]:
    """Moves the links to another upper end, but those whose lower end is gone too and has no successor."""
    name, ends = snapshot.artifacts.name_of, ((link, _lower_now(snapshot, link)) for link in links)
    return tuple(
        Step(Verb.REPAIR, name(upper), name(lower) if lower else "", link.key)
        for link, lower in ends
        if lower or not link.lower_name
    )


def _lower_now(snapshot: Snapshot, link: Link) -> Ref | None:
    return link.lower or next((successor.lower for successor in snapshot.successors(link)), None)


def lower_moves(snapshot: Snapshot, links: Sequence[Link]) -> Iterator[str]:
    for link in links:
        if not link.lower and (lower := _lower_now(snapshot, link)):
            yield f"{link_label(snapshot, link)} is now {label_of(snapshot, lower)}"
