"""All the standing decisions as links of today."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from eltor.core.end import End, Ref, Side
from eltor.core.grouping import grouped
from eltor.core.link import CLEAN, Difference, Link, Status, Successor
from eltor.core.record import Decision, Origin, Record, Standing, person
from eltor.links.ends.catalogue import Edits, Pair
from eltor.links.ends.changes import differences
from eltor.links.ends.successors import Match
from eltor.links.file.log import Log
from eltor.links.judging import Judge, dispute_of, was_tag

_LAST = Ref("\uffff", 0)


class LinkState:
    """For one snapshot."""

    def __init__(
        self, log: Log, judge: Judge, ambiguous: Iterable[Link], earlier: "LinkState | None" = None
    ) -> None:
        """`ambiguous` are stated links that fit several artifacts. `earlier` only saves time, and is not kept."""
        self.log, self.judge, self.artifacts = log, judge, judge.artifacts
        edited = judge.edited_since(earlier.judge) if earlier else None
        self._lasting: dict[str, Link] = {}
        """By key, the verdicts that hold until one of their own ends is edited."""
        self._placed: dict[Pair, Link] = {}
        self.links: Sequence[Link] = ()
        """In the order of their upper ends, then of their lower. Lost ends come last."""
        if earlier and edited is not None and earlier.log is log and self._patch(earlier, edited):
            return
        self._lasting = {}
        known = earlier._lasting if earlier and edited is not None else {}
        unplaced = self._place(self._judged(log.in_files, known, edited or {}))
        recorded = {(link.upper_name, link.lower) for link in unplaced}
        unplaced += [link for link in ambiguous if (link.upper_name, link.lower) not in recorded]
        self.links = sorted([*self._placed.values(), *unplaced], key=_position)

    def between(self, upper: Ref | None, lower: Ref | None) -> Link | None:
        return self._placed.get((upper, lower))

    def below(self, upper: Ref) -> Sequence[Link]:
        """With its rejections, and its mark of needing no link."""
        return self._by_upper.get(upper, ())

    def above(self, lower: Ref) -> Sequence[Link]:
        return self._by_lower.get(lower, ())

    @cached_property
    def by_key(self) -> Mapping[str, Link]:
        return {link.key: link for link in self.links}

    @cached_property
    def due_for_upgrade(self) -> Sequence[Link]:
        """The clean links of which only what format 1 knew is watched."""
        return [
            link
            for link in self.links
            if link.standing
            and link.status in CLEAN
            and any(end.version == 1 for end in link.standing.latest.ends)
        ]

    def differences(self, link: Link) -> list[tuple[Side, Difference]]:
        """Why it is suspect, part by part and in full."""
        return [
            (side, difference)
            for side, end, ref in _sides(link)
            if ref and side in link.changed and link.status is Status.SUSPECT
            for difference in differences(end, self.artifacts.index(ref.group), ref.number)
        ]

    def approvals(self, link: Link) -> list[Record]:
        """The latest of each person who had no hand in it, unless an end has changed since."""
        if link.standing is None or not (link.standing.approvals and link.status in CLEAN):
            return []
        makers = link.standing.makers
        lasting = {
            person(record.who): record
            for record in link.standing.approvals
            if record.type == link.type and self.judge.is_as_recorded(link, record)
        }
        return [record for who, record in lasting.items() if who not in makers]

    def lacks_approval(self, link: Link, wanted: int) -> bool:
        return link.standing is not None and link.status in CLEAN and len(self.approvals(link)) < wanted

    def successors(self, link: Link) -> list[Successor]:
        """The choices for the last missing end, each with the likeliest for the other."""
        if link.status is not Status.BROKEN:
            return []
        found: list[Successor] = []
        for side, end, ref in _sides(link):
            if side in link.changed:
                start = found[0] if found else Successor(link.upper, link.lower, 1, True, True)
                matches = self.artifacts.groups[end.group].successors.of(end)
                found = [_moved(start, side, end, match) for match in matches]
                if not found:
                    break
            elif ref is None:
                return []
        if link.standing and link.standing.decided.origin is Origin.MODEL:
            # An adopted link can only go where its file now states it.
            return [
                successor for successor in found if (successor.upper, successor.lower) in self.judge.stated
            ]
        return found

    def _patch(self, earlier: "LinkState", edited: Edits) -> bool:
        """Judge again only what a keystroke can have touched. False if a link moved, or is more than one record's."""
        links, placed = list(earlier.links), earlier._placed.copy()
        self._lasting = earlier._lasting.copy()
        for at, link in enumerate(links):
            is_edited = self.judge.is_affected(link, edited)
            if (
                is_edited
                or link.outvoted
                or (link.standing[0].link not in self._lasting if link.standing else not link.upper)
            ):
                if link.outvoted or link.standing is None:
                    return False
                self._lasting.pop(link.key, None)
                [links[at]] = self._judged([link.standing], {}, {})
                if (links[at].upper, links[at].lower) != (link.upper, link.lower):
                    return False
                if link.is_placed:
                    placed[link.upper, link.lower] = links[at]
        self.links, self._placed = links, placed
        return True

    def _judged(
        self, standings: Iterable[Standing], known: Mapping[str, Link], edited: Edits
    ) -> Iterator[Link]:
        for standing in standings:
            key = standing.decided.link
            link = known.get(key)
            if link is None or link.standing != standing or self.judge.is_affected(link, edited):
                link = self.judge.link(standing)
                if not self.judge.rests_on_own_ends(link):
                    yield link
                    continue
            self._lasting[key] = link
            yield link

    def _place(self, links: Iterable[Link]) -> list[Link]:
        """Keeps one link for each pair, with those that files state. Gives those that lack an end."""
        placed, unplaced = self._placed, []
        for link in self._following_tags(list(links)):
            if not link.is_placed:
                unplaced.append(link)
            elif earlier := placed.get(pair := (link.upper, link.lower)):
                placed[pair] = _outvoting(link, earlier)
            else:
                placed[pair] = link
        for (upper, lower), stated in self.judge.stated.items():
            rejected = placed.get((upper, lower))
            if upper and lower and not (rejected and rejected.stated_in):
                outvoted = (*rejected.outvoted, rejected.standing) if rejected and rejected.standing else ()
                placed[upper, lower] = self.judge.unadopted(upper, lower, stated)._replace(outvoted=outvoted)
        return unplaced

    def _following_tags(self, links: list[Link]) -> list[Link]:
        """A lost tag has become a new one for its requirement, if that is near it or its own code went too."""
        lost = [
            (at, link.standing)
            for at, link in enumerate(links)
            if link.status is Status.BROKEN
            and link.upper
            and link.standing
            and was_tag(link.standing.latest)
            and not link.stated_in
        ]
        if not lost:
            return links
        taken = {(link.upper, link.lower) for link in links}
        new = grouped(
            (upper, lower)
            for upper, lower in self.judge.stated
            if lower and (upper, lower) not in taken and self.judge.is_tagged(upper, lower)
        )
        for least in (2, 1, 0):
            for at, standing in lost:
                link, old = links[at], standing.latest.lower
                assert old
                for lower in new.get(link.upper, []) if not link.stated_in else ():
                    now = self.artifacts[lower]
                    nearness = (now.file == old.file) + (now.name == old.name) * 2
                    is_alike = self.judge.stated[link.upper, lower].type == link.type
                    if is_alike and nearness >= least and (nearness or link.lower is None):
                        links[at] = self.judge.link(standing, lower)
                        new[link.upper].remove(lower)
                        break
        return links

    @cached_property
    def _by_upper(self) -> Mapping[Ref, Sequence[Link]]:
        return grouped((link.upper, link) for link in self.links if link.upper)

    @cached_property
    def _by_lower(self) -> Mapping[Ref, Sequence[Link]]:
        return grouped((link.lower, link) for link in self.links if link.lower)


def _sides(link: Link) -> list[tuple[Side, End, Ref | None]]:
    """Each stored end with what it is today."""
    latest = link.compared_with
    sides = ((Side.UPPER, latest.upper, link.upper), (Side.LOWER, latest.lower, link.lower)) if latest else ()
    return [(side, end, ref) for side, end, ref in sides if end]


def _moved(start: Successor, side: Side, end: End, match: Match) -> Successor:
    ref = Ref(end.group, match.at)
    return Successor(
        ref if side is Side.UPPER else start.upper,
        ref if side is Side.LOWER else start.lower,
        min(start.likeness, match.likeness),
        start.certain and match.certain,
        start.proven and match.proven,
    )


def _outvoting(link: Link, earlier: Link) -> Link:
    assert link.standing and earlier.standing
    version = link.standing.decided.version
    link = link._replace(outvoted=(*earlier.outvoted, earlier.standing))
    rejects = link.status is Status.REJECTED
    rival = next(
        (s.decided for s in link.outvoted if (s.decided.decision is Decision.REJECT) != rejects), None
    )
    if rival is None or link.detail or link.stated_in or rival.version == version == 1:
        return link
    return link._replace(status=Status.REJECTED if rejects else Status.SUSPECT, detail=dispute_of(rival))


def _position(link: Link) -> tuple[Ref, str, Ref, str]:
    return link.upper or _LAST, link.upper_name, link.lower or _LAST, link.lower_name
