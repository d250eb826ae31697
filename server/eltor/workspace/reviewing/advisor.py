"""A suggester that several threads share, and that learns without making anyone wait."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from functools import cached_property
from threading import Lock, Thread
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
_RESTLESS_SECONDS = 0.25
_DRAWING_SECONDS = 0.1


class Advisor:
    """Any thread may call it. One searches at a time, and one learns."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        self._notify = notify
        self._searching, self._learning, self._embedding = Lock(), Lock(), Lock()
        self._lesson: Future[None] | None = None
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
        with self._learning:
            self.improvements += self._suggester.prepare(snapshot, progress, hops)
            self._prepared.update(hops)

    def embed_all(self, snapshot: Snapshot, progress: Progress) -> None:
        def giving_way(title: str, done: int, total: int) -> None:
            while urgent := self.urgent_seconds:
                time.sleep(urgent)
            progress(title, done, total)

        if self._embedding.acquire(blocking=False):
            try:
                self._suggester.embed_all(snapshot, giving_way)
            finally:
                self._embedding.release()

    def look_ahead(self, snapshot: Snapshot, need: Need | None, progress: Progress) -> None:
        """While the user reads: embeds what the next search will need, and then all the rest."""
        time.sleep(_DRAWING_SECONDS)
        if need:
            self.suggest(snapshot, need, progress)
        self.embed_all(snapshot, progress)

    def learn_and_suggest(self, snapshot: Snapshot, need: Need, progress: Progress) -> Suggestion:
        """For someone who is waiting: it learns from the latest decisions first, if that is quick."""
        hop = Hop(snapshot.levels.of(need.upper), need.level)
        with self._urgently():
            if self._lesson is None or self._lesson.done():
                patience = _PATIENCE_SECONDS if hop in self._prepared else _FIRST_PATIENCE_SECONDS
                self._lesson = in_background(lambda: self.prepare(snapshot, [hop], progress))
                for finished in wait([self._lesson], patience).done:
                    finished.result()
            return self.suggest(snapshot, need, progress)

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
