"""Turning what a user decides into records. A decision that would change nothing makes none."""

import os
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from difflib import get_close_matches
from functools import cached_property
from itertools import count
from time import time_ns
from unicodedata import normalize

from eltor.core.end import CODE, REQUIREMENTS, End, Ref
from eltor.core.link import CLEAN, MODELLERS_TYPES, TYPES, Link, Status
from eltor.core.record import DEFAULT_TYPE, Decision, Origin, Record, Standing, person
from eltor.core.source import EltorError, Problem
from eltor.core.strings.wording import digest
from eltor.links.chain.chain import Chain
from eltor.links.dismissals import finding_key, finding_of
from eltor.links.ends.catalogue import Pair
from eltor.links.file.replay import decisive_ids
from eltor.links.state import LinkState

_BLANK = Record("", "", Decision.ACCEPT, None, None, "", "", 0)


class Transaction:
    """The records of one write. Every decision is judged against the state before the write."""

    def __init__(
        self,
        state: LinkState,
        who: str,
        origin: Origin = Origin.HAND,
        why: str = "",
        types: Collection[str] = (),
    ) -> None:
        """`types` are the link types that the settings declare."""
        self.state, self.artifacts, self.levels = state, state.artifacts, state.judge.levels
        self.origin = origin
        self.why = why
        self.doubt = ""
        """Why new links start out suspect, as those do that were suspect where they were exported."""
        self.records: list[Record] = []
        self._who, self._declared = who, types
        self._change, self._numbers = os.urandom(6).hex(), count(1)
        self._now = time_ns() // 1000
        self._when = datetime.fromtimestamp(self._now // 10**6, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        self._written: set[tuple[str, Decision]] = set()
        self._confirmed: set[str] = set()
        self._lifted: dict[Ref, set[str]] = {}

    def accept(self, upper: Ref, lower: Ref, type: str | None = None) -> None:
        self._refuse_direction(upper, lower)
        link, type = self.state.between(upper, lower), type and self._known_type(type)
        if link is None or link.status in (Status.REJECTED, Status.BROKEN):
            self._decide(Decision.ACCEPT, (upper, lower), type or self.levels.usual_type(lower))
        elif link.standing and not link.stated_in and self._adds_to(link, type):
            self._amend(link.standing, type or link.type)
        self._lift_mark(upper, self.levels.of(lower))
        if justification := self.state.between(None, lower):
            self.remove(justification)

    def reject(self, upper: Ref, lower: Ref) -> None:
        self._refuse_direction(upper, lower)
        if link := self.state.between(upper, lower):
            _refuse_stated(link)
        if link is None or link.status is not Status.REJECTED or link.detail:
            self._decide(Decision.REJECT, (upper, lower))

    def needs_no_link(self, upper: Ref, levels: Sequence[str] = ()) -> None:
        """Of these of its needs, or else of all that no link meets."""
        name, needs, mark = (
            self.artifacts.name_of(upper),
            self.levels.needs(upper),
            self.state.between(upper, None),
        )
        if unknown := [level for level in levels if level not in needs]:
            raise EltorError(
                f"{name} does not need {unknown[0]}; it needs {' and '.join(needs) or 'nothing'}"
            )
        lacking = [
            level
            for level in needs
            if level in self._chain.unmet(upper) or self._chain.is_excused(upper, level)
        ]
        if needs and not (lacking and set(levels) <= set(lacking)):
            raise EltorError(f"{name} has links; remove them before saying that it needs none")
        wanted = {*(levels or lacking), *(mark.excused if mark else ())}
        if mark is None or (mark.excused and wanted != set(mark.excused)):
            self._mark(upper, [level for level in needs if level in wanted])

    def justify(self, lower: Ref) -> None:
        """Say that no requirement need be above it."""
        if not self.why.strip():
            raise EltorError("a justification needs a reason")
        if any(link.covers for link in self.state.above(lower)):
            raise EltorError(
                f"{self.artifacts.name_of(lower)} has a link above it, and needs no justification"
            )
        mark = self.state.between(None, lower)
        if mark is None:
            self._decide(Decision.NEEDS_NO_LINK, (None, lower))
        elif mark.standing and self._adds_to(mark, None):
            self._amend(mark.standing, mark.type)

    def adopt(self, link: Link) -> None:
        if link.standing is None and link.status is Status.OWNED:
            self.origin = Origin.MODEL
            self._decide(Decision.ACCEPT, (link.upper, link.lower), link.type)

    def watch(self, requirement: Ref) -> None:
        """Make it the baseline of tags to come, unless a tag that rests on the last one is suspect."""
        known, links = self.state.judge.watch_of(requirement), self.state.below(requirement)
        if known and known.upper and self.artifacts.is_unchanged(requirement, known.upper):
            return
        if not any(link.baseline and link.detail and link.key not in self._confirmed for link in links):
            end = self.artifacts.describe(requirement)
            key = known.link if known else digest(["watch", end.file, end.id])
            self._write(key, Decision.WATCH, _BLANK._replace(upper=end))

    def remove(self, link: Link) -> None:
        _refuse_stated(link)
        self._withdraw(*filter(None, (link.standing, *link.outvoted)))

    def confirm(self, link: Link) -> None:
        if link.status is Status.REJECTED and link.detail:
            self._decide(Decision.REJECT, (link.upper, link.lower))
            return
        if link.status in (Status.BROKEN, Status.UNCHECKED, Status.REJECTED):
            raise EltorError(f"{link.title} is {link.status} and cannot be confirmed")
        is_due = self.origin is not Origin.BULK and (not link.reviewed or self._frees_an_approver(link))
        if link.status is Status.SUSPECT or is_due:
            self._restate(Decision.CONFIRM, link)
            self._withdraw(*link.outvoted)
            self._confirmed.add(link.key)
            for ref in filter(None, (link.upper, link.lower)):
                if self.state.judge.watch_of(ref):
                    self.watch(ref)

    def upgrade(self) -> None:
        for link in self.state.due_for_upgrade:
            self._restate(Decision.UPGRADE, link)

    def approve(self, link: Link) -> None:
        if link.standing is None or link.status not in CLEAN:
            raise EltorError(
                f"{link.title} is {link.status if link.standing else 'not adopted'} and cannot be approved"
            )
        if deed := link.standing.makers.get(person(self._who)):
            own = f"{link.title} is your own" if deed == "made" else f"you {deed} {link.title}"
            raise EltorError(f"{own}; another person has to approve it")
        if all(person(record.who) != person(self._who) for record in self.state.approvals(link)):
            self._restate(Decision.APPROVE, link)

    def repair(self, link: Link, upper: Ref | None, lower: Ref | None, is_vouched: bool = True) -> None:
        """Move the link. It is suspect afterwards if more changed than names and places, or if neither proof nor a
        person vouches that these are its ends."""
        if link.status not in (Status.BROKEN, Status.SUSPECT) or link.standing is None:
            raise EltorError(f"{link.title} is neither broken nor suspect")
        is_adopted, old = link.standing.decided.origin is Origin.MODEL, link.standing.latest
        if is_adopted and (upper, lower) not in self.state.judge.stated:
            raise EltorError(f"{link.title} came from a file that does not state it so now; remove it")
        if (upper is None, lower is None) != (old.upper is None, old.lower is None):
            raise EltorError(f"{link.title} cannot gain or lose an element by a repair")
        self._refuse_retired((upper, lower))
        if upper and lower and not is_adopted:
            self._refuse_direction(upper, lower)
        existing = self.state.between(upper, lower)
        if existing and existing.status is Status.SUSPECT:
            raise EltorError(f"{existing.title} exists and is suspect; confirm or move that one first")
        if existing and existing.status is Status.REJECTED:
            if not is_vouched:
                return
            self.remove(existing)
        elif existing and (existing.standing or not is_adopted):
            self.remove(link._replace(stated_in=""))
            return
        doubt = (
            old.doubt
            if is_vouched
            else f"a repair moved it from {link.lower_name or link.upper_name} without proof"
        )
        ends = self._moved(old.upper, link.upper, upper), self._moved(old.lower, link.lower, lower)
        self._write(
            link.key,
            Decision.REPAIR,
            _BLANK._replace(upper=ends[0], lower=ends[1], type=link.type, relation=old.relation),
            doubt,
        )

    def dismiss(self, problem: Problem) -> None:
        finding = finding_of(problem)
        self._write(finding_key(finding), Decision.DISMISS, _BLANK._replace(finding=finding))

    def undo(self, record_id: str) -> None:
        log = self.state.log
        record = log.by_id.get(record_id)
        if record is None or record.decision is Decision.UNDO:
            raise EltorError(f"the link file holds no decision {record_id} to undo")
        if all(other.undoes != record_id for other in log.history[record.link]):
            self._write(record.link, Decision.UNDO, record, undoes=record_id)

    def decide_commit(self, decision: Decision, issue: End, commit: End) -> None:
        """Accept, reject or remove a link between an issue and a commit. Neither changes, so neither is watched."""
        key = digest(["commit", issue.id, commit.id])
        standing = self.state.log.standing.get(key)
        if (standing.decided.decision if standing else Decision.REMOVE) is not decision:
            self._write(key, decision, _BLANK._replace(upper=issue, lower=commit))

    def _frees_an_approver(self, link: Link) -> bool:
        """In a team of two, whoever confirmed the other's link may approve it once its author has confirmed it too."""
        standing = link.standing
        if standing is None or standing.confirmed is None:
            return False
        return person(standing.author.who) == person(self._who) != person(standing.confirmed.who)

    def _moved(self, old: End | None, located: Ref | None, ref: Ref | None) -> End | None:
        """Today's place with the accepted content."""
        if old is None or ref is None or ref == located:
            return old
        if not old.fingerprint:
            return self._whereabouts(ref)
        new = self.artifacts.describe(ref)
        # A requirement's title is part of what it says.
        name = old.name if old.group == REQUIREMENTS else new.name
        if ref.group == old.group and self.artifacts.index(ref.group).has_content(ref.number, old):
            return new if old.version == 1 else new._replace(name=name)
        return new._replace(
            name=name,
            fingerprint=old.fingerprint,
            parts=old.parts,
            equivalents=old.equivalents,
            version=old.version,
        )

    def _known_type(self, written: str) -> str:
        if known := self._types.get(written.casefold()):
            return known
        [nearest] = get_close_matches(written.casefold(), self._types, 1, 0)
        raise EltorError(
            f'unknown link type "{written}"; the nearest is "{self._types[nearest]}", '
            "and the setting link_types declares more"
        )

    @cached_property
    def _types(self) -> dict[str, str]:
        stored = {standing.decided.type for standing in self.state.log.in_files}
        return {
            type.casefold(): type for type in (*sorted(stored), *self._declared, *MODELLERS_TYPES, *TYPES)
        }

    def _adds_to(self, link: Link, type: str | None) -> bool:
        assert link.standing
        if self.origin is Origin.BULK:
            return False
        return (
            not link.reviewed
            or type not in (None, link.type)
            or self.why not in ("", link.standing.decided.why)
        )

    def _amend(self, standing: Standing, type: str) -> None:
        """The stored ends stay, because only a confirmation may clear a suspect link."""
        if (
            self._write(standing.decided.link, Decision.AMEND, standing.latest._replace(type=type))
            and not self.why
        ):
            self.records[-1] = self.records[-1]._replace(why=standing.decided.why)

    def _decide(self, decision: Decision, pair: Pair, type: str = DEFAULT_TYPE) -> None:
        if decision is Decision.ACCEPT:
            self._refuse_retired(pair)
        about, link = self._describe(pair, type, self.origin), self.state.between(*pair)
        self._write(link.key if link and link.standing else self._new_key(about), decision, about, self.doubt)
        self._withdraw(*(link.outvoted if link else ()))

    def _restate(self, decision: Decision, link: Link) -> None:
        origin = link.standing.decided.origin if link.standing else Origin.MODEL
        about, key = self._describe((link.upper, link.lower), link.type, origin), link.key
        if link.standing is None:
            # A tag that had no record of its own gets one, with the requirement as it was.
            assert link.baseline
            key = self._new_key(about)
            if self._write(key, Decision.ACCEPT, about._replace(upper=link.baseline.upper)):
                self.records[-1] = self.records[-1]._replace(origin=origin, why="")
        self._write(key, decision, about)

    def _mark(self, upper: Ref, levels: Sequence[str]) -> None:
        mark, about = (
            self.state.between(upper, None),
            self._describe((upper, None), DEFAULT_TYPE, self.origin),
        )
        if mark and mark.standing and mark.status is Status.SUSPECT:
            about = about._replace(upper=mark.standing.latest.upper)
        about = about._replace(levels=() if len(levels) == len(self.levels.needs(upper)) else tuple(levels))
        self._write(mark.key if mark else self._new_key(about), Decision.NEEDS_NO_LINK, about, self.doubt)

    def _lift_mark(self, upper: Ref, level: str) -> None:
        """A link meets one need. The mark stays for the others."""
        mark, needs = self.state.between(upper, None), self.levels.needs(upper)
        if (
            mark is None
            or mark.standing is None
            or (self.levels.are_declared and level not in (mark.excused or needs))
        ):
            return
        lifted = self._lifted.setdefault(upper, set())
        lifted.add(level)
        # An earlier link of this write may have narrowed it already.
        if (mark.key, Decision.NEEDS_NO_LINK) in self._written:
            self._written.remove((mark.key, Decision.NEEDS_NO_LINK))
            self.records = [record for record in self.records if record.link != mark.key]
        if rest := [need for need in mark.excused or needs if need not in lifted]:
            self._mark(upper, rest)
            self.records[-1] = self.records[-1]._replace(why=mark.standing.decided.why)
        else:
            self.remove(mark)

    def _refuse_direction(self, upper: Ref, lower: Ref) -> None:
        if not self.levels.may_link(upper, lower):
            names, levels = (
                map(self.artifacts.name_of, (lower, upper)),
                (self.levels.of(lower), self.levels.of(upper)),
            )
            cause = "" if levels[0] == levels[1] else ": the level {} is above {}".format(*levels)
            raise EltorError("{} cannot be linked below {}".format(*names) + cause)

    @cached_property
    def _chain(self) -> Chain:
        return Chain(self.state)

    def _withdraw(self, *standings: Standing) -> None:
        for standing in standings:
            self._write(standing.decided.link, Decision.REMOVE, standing.latest)

    def _refuse_retired(self, pair: Pair) -> None:
        for ref in filter(None, pair):
            if status := self.artifacts[ref].retired:
                raise EltorError(
                    f'{self.artifacts.name_of(ref)} is retired ("{status}") and cannot be linked'
                )

    def _describe(self, pair: Pair, type: str, origin: Origin) -> Record:
        is_tag = origin is Origin.MODEL and self.state.judge.is_tagged(*pair)
        upper = pair[0] and self.artifacts.describe(pair[0])
        lower = pair[1] and (self._whereabouts if is_tag else self.artifacts.describe)(pair[1])
        stated = self.state.judge.stated.get(pair)
        return _BLANK._replace(upper=upper, lower=lower, type=type, relation=stated.values if stated else ())

    def _whereabouts(self, code: Ref) -> End:
        """Code that carries its tag is not watched, so its text stays out of the link file."""
        artifact = self.artifacts[code]
        return End(CODE, normalize("NFC", artifact.file), artifact.id, artifact.name, artifact.kind)

    def _new_key(self, about: Record) -> str:
        """Made from the ends, so that two branches that decide on one pair decide on one link."""
        lines = [about.upper.file, about.upper.id] if about.upper else [""]
        lines += [about.lower.uri] if about.lower else []
        lines += [fact for end in about.ends if end.place for fact in (end.name, end.fingerprint)]
        lines += [str(about.upper.place.rank)] if about.upper and about.upper.place else []
        key = digest(lines)
        # A link that began with these ends may have moved on to others.
        while key in self.state.log.standing:
            key = digest([key])
        return key

    def _write(self, key: str, decision: Decision, about: Record, doubt: str = "", undoes: str = "") -> bool:
        """The new record has the ends, the finding and the type of `about`."""
        if not undoes and (key, decision) in self._written:
            return False
        self._written.add((key, decision))
        history = self.state.log.history.get(key, ())
        self.records.append(
            Record(
                f"{self._change}-{next(self._numbers)}",
                key,
                decision,
                about.upper,
                about.lower,
                self._who,
                self._when,
                # A decision beats those that it has seen, even if they came from a clock that runs ahead.
                max(self._now, history[-1].clock + 1 if history else 0),
                self.origin,
                about.type,
                self.why,
                undoes,
                () if undoes else decisive_ids(history),
                doubt,
                about.finding,
                levels=about.levels,
                relation=about.relation,
            )
        )
        return True


def _refuse_stated(link: Link) -> None:
    if link.stated_in:
        raise EltorError(f"{link.title} is stated in {link.stated_in}; delete it there")
