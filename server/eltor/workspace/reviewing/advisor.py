"""A suggester that several threads share, and that learns without making anyone wait."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cached_property
from threading import Event, Lock, Thread
from typing import TYPE_CHECKING, TypeVar

from eltor.core.level import Hop, Need
from eltor.core.progress import Progress
from eltor.core.suggestion import Suggestion
from eltor.workspace.loading.snapshot import Snapshot

if TYPE_CHECKING:
    from eltor.workspace.suggesting.suggester import Suggester

T = TypeVar("T")

_CANDIDATES = 12
_PATIENCE_SECONDS = 0.05
"""Enough to learn from one decision. Learning anew, after an old decision changed, goes on behind the next cards."""
_FIRST_PATIENCE_SECONDS = 8.0
"""For the encoder to open, as suggestions without it are worse."""
_FEW_STEPS = 50
"""Nobody waits for learning that has more to do."""
_FEW_LINKS = 200
"""With more, one decision hardly moves the weights. It counts as a precedent at once, and is learnt from afterwards."""
_RESTLESS_SECONDS = 0.25
_DRAWING_SECONDS = 0.1
_MOST_GIVEN_SECONDS = 2.0


class Advisor:
    """Any thread may call it. One searches at a time, and one learns."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        self._notify = notify
        self._searching, self._learning, self._embedding = Lock(), Lock(), Lock()
        self._prepared: set[Hop] = set()
        self._urgent_until = 0.0
        self.improvements = 0
        """How often learning has changed the ranker."""

    @property
    def urgent_seconds(self) -> float:
        """How much longer work that nobody waits for should stand still."""
        return min(max(self._urgent_until - time.monotonic(), 0), _RESTLESS_SECONDS)

    def make_way(self) -> None:
        self._urgent_until = max(self._urgent_until, time.monotonic() + _RESTLESS_SECONDS)

    def suggest(self, snapshot: Snapshot, need: Need, progress: Progress) -> Suggestion:
        """With whatever has been learnt so far."""
        with self._searching:
            return self._suggester.suggest(snapshot, need, candidates=_CANDIDATES, progress=progress)

    def prepare(self, snapshot: Snapshot, hops: list[Hop], progress: Progress) -> None:
        self._prepare(snapshot, hops, self._giving_way(progress))

    def embed_all(self, snapshot: Snapshot, progress: Progress) -> None:
        if self._embedding.acquire(blocking=False):
            try:
                self._suggester.embed_all(snapshot, self._giving_way(progress))
            finally:
                self._embedding.release()

    def look_ahead(self, snapshot: Snapshot, shown: Need, upcoming: Need | None, progress: Progress) -> None:
        """While the user reads: learns, embeds what the next search will need, and then all the rest."""
        time.sleep(_DRAWING_SECONDS)
        self._learn(snapshot, _hop_of(snapshot, shown), progress, _RESTLESS_SECONDS)
        if upcoming:
            self._give_way()
            self.suggest(snapshot, upcoming, progress)
        self.embed_all(snapshot, progress)

    def learn_and_suggest(self, snapshot: Snapshot, need: Need, progress: Progress) -> Suggestion:
        """For someone who is waiting: it learns from the latest decisions first, if that is quick."""
        hop = _hop_of(snapshot, need)
        with self._urgently():
            if hop not in self._prepared:
                self._learn(snapshot, hop, progress, _FIRST_PATIENCE_SECONDS)
            elif len(snapshot.links) <= _FEW_LINKS:
                self._learn(snapshot, hop, progress, _PATIENCE_SECONDS)
            return self.suggest(snapshot, need, progress)

    def _learn(self, snapshot: Snapshot, hop: Hop, progress: Progress, patience: float) -> None:
        """Unless it is learning already. What outlasts the wait goes on in the background, and gives way."""
        if self._learning.locked():
            return
        wait_is_over = Event()

        def step(title: str, done: int, total: int) -> None:
            if total - done > _FEW_STEPS:
                wait_is_over.set()
            if wait_is_over.is_set():
                self._give_way()
            progress(title, done, total)

        learnt = in_background(lambda: self._prepare(snapshot, [hop], step))
        learnt.add_done_callback(lambda _: wait_is_over.set())
        wait_is_over.wait(patience)
        wait_is_over.set()
        if learnt.done():
            learnt.result()

    def _prepare(self, snapshot: Snapshot, hops: list[Hop], progress: Progress) -> None:
        with self._learning:
            self.improvements += self._suggester.prepare(snapshot, progress, hops)
            self._prepared.update(hops)

    def _giving_way(self, progress: Progress) -> Progress:
        def step(title: str, done: int, total: int) -> None:
            self._give_way()
            progress(title, done, total)

        return step

    def _give_way(self) -> None:
        """Not for ever, as the urgent work may need something that this thread holds."""
        latest = time.monotonic() + _MOST_GIVEN_SECONDS
        while (urgent := self.urgent_seconds) and time.monotonic() < latest:
            time.sleep(urgent)

    @contextmanager
    def _urgently(self) -> Iterator[None]:
        self._urgent_until = float("inf")
        try:
            yield
        finally:
            self._urgent_until = time.monotonic() + _RESTLESS_SECONDS

    @cached_property
    def _suggester(self) -> "Suggester":
        from eltor.workspace.suggesting.suggester import Suggester

        return Suggester(self._notify)


def _hop_of(snapshot: Snapshot, need: Need) -> Hop:
    return Hop(snapshot.levels.of(need.upper), need.level)


def in_background(work: Callable[[], T]) -> Future[T]:
    """In a thread that the exit does not wait for, as it would for a pool's."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future
