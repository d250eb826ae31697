"""A folder of requirement documents and models, and the decisions made on it."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from threading import RLock
from typing import TypeVar

from eltor.core.link import CommitEnd, Decision, IssueEnd, Link, Origin, Record
from eltor.core.source import EltorError
from eltor.git.repository import user_name
from eltor.links import store
from eltor.links.draft import Draft
from eltor.links.log import LINK_FILE, Log
from eltor.workspace.loading.loader import Loader
from eltor.workspace.loading.paths import relative_name
from eltor.workspace.loading.settings import SETTINGS_FILE
from eltor.workspace.loading.snapshot import Snapshot

Written = tuple[Record, ...]
"""The records that a decision added: none if it changed nothing. `undo` takes their ids."""

_Item = TypeVar("_Item")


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
        """Link each requirement, by name, to an element, by URI."""
        return self._each(pairs, lambda draft, pair: draft.accept(*_find(draft, pair), type), origin, why)

    def reject(
        self, pairs: Iterable[tuple[str, str]], origin: Origin = Origin.HAND, why: str = ""
    ) -> Written:
        return self._each(pairs, lambda draft, pair: draft.reject(*_find(draft, pair)), origin, why)

    def needs_no_link(self, names: Iterable[str], origin: Origin = Origin.HAND, why: str = "") -> Written:
        return self._each(
            names, lambda draft, name: draft.needs_no_link(draft.state.requirements.find(name)), origin, why
        )

    def remove(self, links: Iterable[Link], why: str = "") -> Written:
        """Withdraw links, rejections or marks of needing no link."""
        return self._each(links, lambda draft, link: draft.remove(_current(draft, link)), Origin.HAND, why)

    def confirm(self, links: Iterable[Link], origin: Origin = Origin.HAND, why: str = "") -> Written:
        """Say that suspect links, or links accepted in bulk, are right as their ends are now."""
        return self._each(links, lambda draft, link: draft.confirm(_current(draft, link)), origin, why)

    def repair(
        self, moves: Iterable[tuple[Link, str, str]], origin: Origin = Origin.HAND, why: str = ""
    ) -> Written:
        """Move each broken link to a requirement and an element; an empty URI for one that has no element."""

        def move(draft: Draft, item: tuple[Link, str, str]) -> None:
            link, name, uri = item
            element = draft.state.elements.find(uri) if uri else None
            draft.repair(_current(draft, link), draft.state.requirements.find(name), element)

        return self._each(moves, move, origin, why)

    def adopt(self, links: Iterable[Link], why: str = "") -> Written:
        """Fingerprint links that a model owns, so that they can become suspect."""
        return self._each(links, lambda draft, link: draft.adopt(_current(draft, link)), Origin.MODEL, why)

    def undo(self, record_ids: Iterable[str]) -> Written:
        """Take decisions back. What stood before stands again, with its author and its fingerprints."""
        return self._each(record_ids, Draft.undo, Origin.HAND, "")

    def last_change(self) -> Written:
        """The records of this user's latest write that is not undone yet."""
        records = [record for _, record in self.snapshot.log.lines]
        undone = {record.undoes for record in records}
        own = [r for r in records if r.who == self._user and not r.undoes and r.id not in undone]
        # Within a second, the file's order is truer than clocks that were raised.
        latest = max(reversed(own), key=lambda record: record.when, default=None)
        return tuple(record for record in own if latest and record.change == latest.change)

    def decide_commits(
        self,
        decision: Decision,
        pairs: Iterable[tuple[IssueEnd, CommitEnd]],
        origin: Origin = Origin.HAND,
        why: str = "",
    ) -> Written:
        """Accept, reject or remove links between issues and commits."""
        return self._each(pairs, lambda draft, pair: draft.decide_commit(decision, *pair), origin, why)

    def decide(self, plan: Callable[[Draft], None], origin: Origin = Origin.HAND, why: str = "") -> Written:
        """Store, in one write, whatever `plan` adds to the draft."""
        with self._lock:
            known = self.snapshot.with_valid_settings().log
            who = self._user

            def records(log: Log) -> Sequence[Record]:
                self._snapshot = self._loader.with_log(log)
                draft = Draft(self._snapshot.link_state, who, origin, why)
                plan(draft)
                return draft.records

            written, log = store.append(self.root, known, records)
            self._snapshot = self._loader.with_log(log)
            return written

    def _each(
        self, items: Iterable[_Item], step: Callable[[Draft, _Item], None], origin: Origin, why: str
    ) -> Written:
        def plan(draft: Draft) -> None:
            for item in items:
                step(draft, item)

        return self.decide(plan, origin, why)

    @cached_property
    def _user(self) -> str:
        return user_name(self.root)


def _find(draft: Draft, pair: tuple[str, str]) -> tuple[int, int]:
    return draft.state.requirements.find(pair[0]), draft.state.elements.find(pair[1])


def _current(draft: Draft, link: Link) -> Link:
    if (current := draft.state.by_key.get(link.key)) is None:
        raise EltorError(f"{link.title} was removed meanwhile")
    return current
