"""Runs a review in a thread of its own: keys go in from any thread, and screens come out."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from queue import Empty, SimpleQueue

from eltor.core.level import Need
from eltor.core.progress import CancelledError
from eltor.core.source import EltorError
from eltor.core.suggestion import Suggestion
from eltor.workspace.loading.snapshot import Snapshot
from eltor.workspace.reviewing.advisor import Advisor, in_background
from eltor.workspace.reviewing.card import Card
from eltor.workspace.reviewing.review import Review
from eltor.workspace.reviewing.screen import Screen

_FLICKER_SECONDS = 0.3
"""A card is shown without its suggestion only if the search takes longer than this."""

_Task = Callable[[], object]
"""It gives False if the screen is as it was."""


class ReviewLoop:
    """Inputs are carried out in order. `show` is called in the loop's thread, once for inputs that came together."""

    def __init__(
        self,
        review: Review,
        advisor: Advisor,
        show: Callable[[Screen, Snapshot], None],
        poll_seconds: float | None = None,
    ) -> None:
        """`show` also gets the snapshot that the screen's refs belong to. Without `poll_seconds`, call `follow`."""
        self._review, self._advisor, self._show, self._poll_seconds = review, advisor, show, poll_seconds
        self._tasks: SimpleQueue[_Task | None] = SimpleQueue()
        self._searched: Card | None = None
        self._search: Future[Suggestion] | None = None
        self._is_closed = False
        self._inputs = 0
        self._tasks.put(lambda: True)

    def start(self) -> None:
        self.ended = in_background(self._run)

    def press(self, serial: int, key: str) -> None:
        self._input(lambda: self._review.press(serial, key))

    def click(self, serial: int, row: int, key: str) -> None:
        self._input(lambda: self._review.click(serial, row, key))

    def type(self, text: str) -> None:
        self._input(lambda: self._review.type(text))

    def tell(self, message: str) -> None:
        self._tasks.put(lambda: self._review.tell(message))

    def follow(self) -> None:
        self._tasks.put(lambda: self._review.follow(self._review.workspace.snapshot))

    def close(self) -> None:
        """The keys so far are still carried out. `ended` says when."""
        self._is_closed = True
        self._tasks.put(None)

    def _input(self, act: Callable[[], None]) -> None:
        def task() -> None:
            self._inputs += 1
            act()

        self._advisor.make_way()
        self._tasks.put(task)

    def _run(self) -> None:
        review, is_stale = self._review, False
        while task := self._take():
            try:
                is_stale |= task() is not False
            except Exception as error:
                self._report(error)
                is_stale = True
            if is_stale and self._tasks.empty() and not self._is_closed:
                self._complete_card()
                snapshot = review.card.snapshot if review.card else review.workspace.snapshot
                self._show(review.screen()._replace(inputs=self._inputs), snapshot)
                is_stale = False

    def _take(self) -> _Task | None:
        with suppress(Empty):
            return self._tasks.get(timeout=self._poll_seconds)
        return lambda: self._review.follow(self._review.workspace.refresh())

    def _complete_card(self) -> None:
        """One search runs at a time, so that skipping through cards piles none up."""
        card = self._review.card
        if not (card and card.ref and card.is_searching):
            return
        need = Need(card.ref, card.item.level)
        if self._search is None or (self._search.done() and self._searched is not card):
            search = in_background(
                lambda: self._advisor.learn_and_suggest(card.snapshot, need, self._progress)
            )
            self._searched, self._search = card, search
            if not wait([search], _FLICKER_SECONDS).done:
                search.add_done_callback(lambda _: self._tasks.put(lambda: True))
        if self._searched is card and self._search.done():
            if error := self._search.exception():
                self._report(error)
            self._review.offer(card, Suggestion() if error else self._search.result())
            upcoming = self._review.upcoming
            in_background(lambda: self._advisor.look_ahead(card.snapshot, need, upcoming, self._progress))

    def _progress(self, title: str, done: int, total: int) -> None:
        if self._is_closed:
            raise CancelledError

    def _report(self, error: BaseException) -> None:
        if not isinstance(error, EltorError | OSError | CancelledError):
            logging.getLogger(__name__).error("the review failed", exc_info=error)
        self._review.tell(
            str(error) if isinstance(error, EltorError | OSError) else repr(error), is_refusal=True
        )
