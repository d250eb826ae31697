"""A folder of requirement documents and models, and the decisions made on it."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from threading import RLock
from typing import NamedTuple, TypeVar

from eltor.core.end import CODE, ELEMENTS, REQUIREMENTS, End, Ref, Side
from eltor.core.link import Link, Status
from eltor.core.record import LINK_FILE, Decision, Origin, Record
from eltor.core.source import EltorError, Problem
from eltor.git.repository import user_name
from eltor.links.file import store
from eltor.links.file.log import Log
from eltor.links.transaction import Transaction
from eltor.workspace.deciding.merging import install_driver_if_wanted
from eltor.workspace.loading.loader import Loader
from eltor.workspace.loading.paths import relative_name
from eltor.workspace.loading.settings import SETTINGS_FILE
from eltor.workspace.loading.snapshot import Snapshot

Written = tuple[Record, ...]
"""The records that a decision added: none if it changed nothing. `undo` takes their ids."""

_Item = TypeVar("_Item")


class Move(NamedTuple):
    """Where a repair takes a link. A mark of needing no link has one empty name."""

    link: Link
    upper: str
    lower: str
    is_vouched: bool = True
    """Whether a person or a proof says that these are its ends. Else it arrives suspect."""


class Workspace:
    """Safe to call from any thread.

    A decision is stored whole, or raises `EltorError` and stores nothing. It is made on the documents and
    models of `snapshot`, and on the link file as it is on disk. Afterwards `snapshot` holds it.
    """

    def __init__(self, root: Path, only: Iterable[Path] | None = None) -> None:
        """`only` names the files to read in place of the workspace's own."""
        self.root = root.resolve()
        self._loader = Loader(self.root, None if only is None else [self.name_of(path) for path in only])
        self._buffers: dict[str, str] = {}
        self._lock = RLock()
        self._has_written = False
        self._snapshot: Snapshot | None = None

    @classmethod
    def find(cls, start: Path, only: Iterable[Path] | None = None) -> "Workspace":
        """The nearest folder with settings or a link file, within the git repository; else `start`."""
        start = start.resolve()
        for folder in (start, *start.parents):
            if (folder / SETTINGS_FILE).exists() or (folder / LINK_FILE).exists():
                return cls(folder, only)
            if (folder / ".git").exists():
                break
        return cls(start, only)

    def name_of(self, path: Path) -> str:
        """The name that requirements and elements give as their `file`."""
        plain = relative_name(self.root, path.absolute())
        return (
            relative_name(self.root, path.parent.resolve() / path.name) if plain.startswith("../") else plain
        )

    @property
    def snapshot(self) -> Snapshot:
        """The first use reads the disk."""
        return self._snapshot or self.refresh()

    def refresh(self) -> Snapshot:
        """Look at the disk again. If nothing changed, the snapshot is the same object as before."""
        with self._lock:
            self._snapshot = self._loader.from_disk(self._buffers)
            return self._snapshot

    def set_buffer(self, file: str, text: str | None) -> Snapshot:
        """Let unsaved text stand for a document or model; None returns to the disk."""
        with self._lock:
            if text is None:
                self._buffers.pop(file, None)
            else:
                self._buffers[file] = text
            if self._snapshot is not None:
                self._snapshot = self._loader.after_edit(file, self._buffers)
            return self.snapshot

    def accept(
        self,
        pairs: Iterable[tuple[str, str]],
        origin: Origin = Origin.HAND,
        why: str = "",
        type: str | None = None,
    ) -> Written:
        """Link each upper end to a lower one, both by name."""
        return self._each(pairs, lambda write, pair: write.accept(*_find(write, pair), type), origin, why)

    def reject(
        self, pairs: Iterable[tuple[str, str]], origin: Origin = Origin.HAND, why: str = ""
    ) -> Written:
        return self._each(pairs, lambda write, pair: write.reject(*_find(write, pair)), origin, why)

    def needs_no_link(
        self, names: Iterable[str], origin: Origin = Origin.HAND, why: str = "", levels: Sequence[str] = ()
    ) -> Written:
        """Excuse each from its need for these levels, or from all its needs that no link meets."""
        return self._each(
            names,
            lambda write, name: write.needs_no_link(write.artifacts.find(name, Side.UPPER), levels),
            origin,
            why,
        )

    def justify(self, names: Iterable[str], why: str, origin: Origin = Origin.HAND) -> Written:
        """Say why no requirement is above each."""
        return self._each(
            names, lambda write, name: write.justify(write.artifacts.find(name, Side.LOWER)), origin, why
        )

    def remove(self, links: Iterable[Link], why: str = "") -> Written:
        """Withdraw links, rejections or marks of needing no link."""
        return self._each(links, lambda write, link: write.remove(_current(write, link)), Origin.HAND, why)

    def confirm(self, links: Iterable[Link], origin: Origin = Origin.HAND, why: str = "") -> Written:
        """Say that suspect links, or links accepted in bulk, are right as their ends are now."""
        return self._each(links, lambda write, link: write.confirm(_current(write, link)), origin, why)

    def approve(self, links: Iterable[Link], origin: Origin = Origin.HAND, why: str = "") -> Written:
        """Record a second person's approval."""
        return self._each(links, lambda write, link: write.approve(_current(write, link)), origin, why)

    def repair(self, moves: Iterable[Move], origin: Origin = Origin.HAND, why: str = "") -> Written:
        def repair(write: Transaction, move: Move) -> None:
            upper = write.artifacts.find(move.upper, Side.UPPER) if move.upper else None
            lower = write.artifacts.find(move.lower, Side.LOWER) if move.lower else None
            write.repair(_current(write, move.link), upper, lower, move.is_vouched)

        return self._each(moves, repair, origin, why)

    def adopt(self, links: Iterable[Link], why: str = "") -> Written:
        """Fingerprint those of the links that a file states, so that they can become suspect.

        The requirements that tags may come to name are fingerprinted too.
        """
        new = [link for link in links if link.standing is None and link.status is Status.OWNED]

        taggable = _taggable(self.snapshot)

        def adopt(write: Transaction) -> None:
            for link in new:
                # Another writer may have adopted it meanwhile, which gave it another key.
                write.adopt(write.state.between(link.upper, link.lower) or _current(write, link))
            for requirement in taggable:
                write.watch(requirement)

        return self.decide(adopt, Origin.MODEL, why) if new or taggable else ()

    def upgrade(self) -> Written:
        """Start watching, for the clean links of format 1, all that format 2 watches."""
        return self.decide(Transaction.upgrade, Origin.BULK)

    def dismiss(self, problems: Sequence[Problem], why: str, origin: Origin = Origin.HAND) -> Written:
        if not why.strip():
            raise EltorError("a dismissal needs a reason")
        return self._each(problems, Transaction.dismiss, origin, why)

    def undo(self, record_ids: Iterable[str]) -> Written:
        """Take decisions back. What stood before stands again, with its author and its fingerprints."""
        return self._each(record_ids, Transaction.undo, Origin.HAND, "")

    def last_change(self) -> Written:
        """The records of this user's latest write that is not undone yet."""
        records = [record for _, record in self.snapshot.log.lines]
        undone = {record.undoes for record in records}
        own = [r for r in records if r.who == self.user and not r.undoes and r.id not in undone]
        # A clock may have been raised far beyond the time of its record.
        latest = max(own, key=lambda record: (record.when, record.clock), default=None)
        return tuple(record for record in own if latest and record.change == latest.change)

    def decide_commits(
        self,
        decision: Decision,
        pairs: Iterable[tuple[End, End]],
        origin: Origin = Origin.HAND,
        why: str = "",
    ) -> Written:
        """Accept, reject or remove links between issues and commits."""
        return self._each(pairs, lambda write, pair: write.decide_commit(decision, *pair), origin, why)

    def decide(
        self, plan: Callable[[Transaction], None], origin: Origin = Origin.HAND, why: str = ""
    ) -> Written:
        """Store, in one write, whatever `plan` adds to the write."""
        with self._lock:
            known = self.snapshot.with_valid_settings().log
            who = self.user

            def records(log: Log) -> Sequence[Record]:
                self._snapshot = self._loader.with_log(log)
                write = Transaction(
                    self._snapshot.link_state, who, origin, why, self._snapshot.settings.link_types
                )
                plan(write)
                return write.records

            written, log = store.append(self.root, known, records)
            self._snapshot = self._loader.with_log(log)
            self._snapshot.groups[ELEMENTS].remembered.keep()
            if written and not self._has_written:
                self._has_written = True
                install_driver_if_wanted(self.root)
            return written

    def _each(
        self, items: Iterable[_Item], step: Callable[[Transaction, _Item], None], origin: Origin, why: str
    ) -> Written:
        def plan(write: Transaction) -> None:
            for item in items:
                step(write, item)

        return self.decide(plan, origin, why)

    @cached_property
    def user(self) -> str:
        return user_name(self.root)


def _find(write: Transaction, pair: tuple[str, str]) -> tuple[Ref, Ref]:
    return write.artifacts.find(pair[0], Side.UPPER), write.artifacts.find(pair[1], Side.LOWER)


def _taggable(snapshot: Snapshot) -> list[Ref]:
    """The requirements that have a tag, and in a workspace with tags those whose level needs code."""
    levels, judge = snapshot.levels, snapshot.link_state.judge
    tagged = {link.upper for link in snapshot.links if link.upper and judge.is_tagged(link.upper, link.lower)}
    needing = {hop.upper for hop in levels.hops if tagged and levels.members(hop.lower, CODE)}
    tagged.update(ref for level in needing for ref in levels.members(level, REQUIREMENTS))
    return sorted(ref for ref in tagged if ref.group == REQUIREMENTS)


def _current(write: Transaction, link: Link) -> Link:
    if (current := write.state.by_key.get(link.key)) is None:
        raise EltorError(f"{link.title} was removed meanwhile")
    return current
