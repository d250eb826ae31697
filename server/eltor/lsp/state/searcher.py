"""Searches in the background, nearest the cursor first, and on request.

Two tasks run for each folder. The search task has these states:

| State    | Does                                              | Goes to                                     |
|----------|---------------------------------------------------|---------------------------------------------|
| idle     | nothing                                           | near, on `wake`                             |
| near     | searches the `_NEAR` requirements at the cursor   | rest                                        |
| rest     | searches those that this ranker has not seen      | quiet                                       |
| quiet    | waits `_QUIET_SECONDS`                            | renewing                                    |
| renewing | searches outdated results of open files again     | idle                                        |

`wake` sends each state back to near. A cancellation or a failure leads to idle, and no background search starts
until the layout changes.

The preparing task, which embeds and learns, has these:

| State     | Does                    | Goes to                                                     |
|-----------|-------------------------|-------------------------------------------------------------|
| waiting   | nothing                 | preparing, after a search, once the search task is not near |
| preparing | `Advisor.prepare`       | embedding; calls `wake` if the ranker improved              |
| embedding | `Advisor.embed_all`     | resting                                                     |
| resting   | waits `_QUIET_SECONDS`  | waiting                                                     |

After a cancellation it prepares nothing until a model changes. `search_now` runs beside both tasks, and takes turns
with the first, one requirement at a time. The review uses `advisor` from a thread of its own, and both tasks stand
still while it is busy.
"""

import asyncio
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from eltor.core.end import Ref
from eltor.core.level import Hop, Need
from eltor.core.progress import CancelledError, Progress
from eltor.lsp.connection.editor import Editor
from eltor.lsp.connection.progress import Work, shown_work
from eltor.lsp.connection.tasks import Throttled, in_thread, is_set_within, spawn
from eltor.lsp.state.layout import Layout
from eltor.lsp.state.suggestions import Question, Suggestions
from eltor.lsp.state.view import FolderView

if TYPE_CHECKING:
    from eltor.workspace import Advisor

T = TypeVar("T")

_QUICK_SECONDS = 0.4
_NEAR = 20
"""About a screenful of requirements: these are searched again after every change."""
_TYPING_SECONDS = 0.2
"""Searching and learning stand still for this long after an edit, as they would slow the reading of the next."""
_QUIET_SECONDS = 3.0
"""Searching the rest again, and learning, wait until the user has paused this long."""
_LATER_SECONDS = 2.0
"""Results that are far from the cursor, or replace similar ones, reach the editor this often."""


class Searcher:
    """Fills `suggestions` for the layouts of `view`, and calls `announce` when there is more to show."""

    def __init__(
        self,
        editor: Editor,
        base: Path,
        view: FolderView,
        suggestions: Suggestions,
        announce: Callable[[], None],
    ) -> None:
        self._editor = editor
        self._view = view
        self._suggestions = suggestions
        self._announce = announce
        self._notify = editor.notices(base)
        self._one_at_a_time = asyncio.Lock()
        self._near_first = asyncio.Lock()
        """Learning goes on only when what the user sees has been searched."""
        self._plan_changed = asyncio.Event()
        self._searched = asyncio.Event()
        self._announce_later = Throttled(self._announce, _LATER_SECONDS)
        self._stopped_at: Layout | None = None
        self._covers_closed_files = False
        self._hops: set[Hop] = set()
        """Those that were searched. The others are not learnt."""
        self._tasks = [spawn(self._keep_searching()), spawn(self._keep_preparing())]

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()

    def wake(self) -> None:
        self._plan_changed.set()

    def cover_closed_files(self) -> None:
        """For a view of the whole workspace, which is also the only place where binary files show."""
        if not self._covers_closed_files:
            self._covers_closed_files = True
            self.wake()

    async def search_now(self, questions: Sequence[Question]) -> bool:
        """False if the user cancelled."""
        with shown_work(self._editor) as work:
            for done, question in enumerate(questions):
                work("Searching for links", done, len(questions))
                await self._search(question, work)
            self._announce()
            return True
        return False

    @cached_property
    def advisor(self) -> "Advisor":
        from eltor.workspace import Advisor

        return Advisor(self._notify)

    async def _keep_searching(self) -> None:
        while True:
            await self._plan_changed.wait()
            with shown_work(self._editor) as work:
                while self._plan_changed.is_set():
                    self._plan_changed.clear()
                    await self._follow_plan(work)
            if work.is_cancelled:
                self._stopped_at = self._view.layout
            elif not await is_set_within(self._plan_changed, _QUIET_SECONDS):
                with suppress(CancelledError):
                    await self._renew_open_files()

    async def _follow_plan(self, work: Work) -> None:
        while typing := self._typing_seconds():
            await asyncio.sleep(typing)
        layout = await self._view.current()
        if layout is None or not self._may_search(layout):
            return
        found = self._suggestions
        found.note_ranker(self.advisor.improvements)
        async with self._near_first:
            near = [
                Need(ref, level)
                for ref in islice(self._by_distance(layout), _NEAR)
                for level in layout.levels.needs(ref)
            ]
            # After the one at the cursor come those without a link, as only their suggestions are shown unasked.
            near[1:] = sorted(
                near[1:], key=lambda need: need.level not in layout.snapshot.chain.unmet(need.upper)
            )
            for rank, need in enumerate(near):
                if await self._is_interrupted():
                    return
                is_news = rank == 0 or not found.is_from_this_ranker(layout, need)
                if await self._search(Question.of(layout, need), work):
                    (self._announce if is_news else self._announce_later)()
        others = chain.from_iterable(layout.subjects_in.values()) if self._covers_closed_files else ()
        refs = [*self._by_distance(layout), *others]
        wanted = await in_thread(lambda: list(_unmet(layout, dict.fromkeys(refs))))
        # A requirement without any suggestion goes before one whose suggestion may be out of date.
        needs = [need for need in wanted if not found.is_from_this_ranker(layout, need)]
        needs.sort(key=lambda need: found.latest(layout, need) is not None)
        for done, need in enumerate(needs, len(wanted) - len(needs)):
            if await self._is_interrupted():
                return
            work("Searching for links", done, len(wanted))
            await self._search(Question.of(layout, need), work)
            self._announce_later()
        if needs:
            self._announce()

    async def _renew_open_files(self) -> None:
        layout = self._view.layout
        if layout is None or not self._may_search(layout):
            return
        for need in _unmet(layout, self._by_distance(layout)):
            if await self._is_interrupted():
                return
            if await self._search(Question.of(layout, need), Work()):
                self._announce_later()

    async def _is_interrupted(self) -> bool:
        """Waits first while the review is busy."""
        while urgent := self.advisor.urgent_seconds:
            await asyncio.sleep(urgent)
        return self._plan_changed.is_set()

    def _typing_seconds(self) -> float:
        """How much longer the user counts as typing."""
        return max(self._view.edited_at + _TYPING_SECONDS - time.monotonic(), 0)

    def _may_search(self, layout: Layout) -> bool:
        return self._editor.options.in_background and layout is not self._stopped_at

    def _by_distance(self, layout: Layout) -> Iterator[Ref]:
        """The subjects of the open files, from the cursor outwards."""
        for file, line in reversed(list(self._view.cursors.items())):
            yield from layout.outwards(file, line)

    async def _search(self, question: Question, work: Work) -> bool:
        """False if there was nothing to do."""
        found = self._suggestions
        async with self._one_at_a_time:
            layout = await self._view.current()
            need = question.need(layout) if layout else None
            if (
                layout is None
                or need is None
                or not layout.has_members(need.level)
                or found.is_fresh(layout, need)
            ):
                return False
            inputs = found.inputs
            suggestion = await self._ask(
                layout, work, lambda progress: self.advisor.suggest(layout.snapshot, need, progress)
            )
            if suggestion is None:
                return False
            found.store(layout, need, suggestion, inputs)
            self._hops.add(Hop(layout.levels.of(need.upper), need.level))
            self._searched.set()
            return True

    async def _keep_preparing(self) -> None:
        """Follows a search, so that lexical suggestions come at once and better ones later."""
        prepared: object = None
        stopped_at = ""
        while await self._searched.wait():
            async with self._near_first:
                self._searched.clear()
            layout = self._view.layout
            hops = [hop for hop in layout.levels.hops if hop in self._hops] if layout else []
            if layout is None or prepared == (layout, hops) or layout.groups_stamp == stopped_at:
                continue
            with shown_work(self._editor) as work:
                await self._prepare(layout, hops, work)
                prepared = layout, hops
            if work.is_cancelled:
                stopped_at = layout.groups_stamp
            await asyncio.sleep(_QUIET_SECONDS)

    async def _prepare(self, layout: Layout, hops: list[Hop], work: Work) -> None:
        def behind_near(progress: Progress) -> Progress:
            def step(title: str, done: int, total: int) -> None:
                # Not for ever, as that search may need something that this thread holds.
                latest = time.monotonic() + _QUIET_SECONDS
                while (self._typing_seconds() or self._near_first.locked()) and time.monotonic() < latest:
                    time.sleep(_TYPING_SECONDS + _QUICK_SECONDS)
                progress(title, done, total)

            return step

        advisor, snapshot = self.advisor, layout.snapshot
        await self._ask(layout, work, lambda progress: advisor.prepare(snapshot, hops, behind_near(progress)))
        if self._suggestions.note_ranker(self.advisor.improvements):
            self.wake()
        await self._ask(layout, work, lambda progress: advisor.embed_all(snapshot, behind_near(progress)))

    async def _ask(self, layout: Layout, work: Work, question: Callable[[Progress], T]) -> T | None:
        """None if a model or code changed meanwhile. An edit to a document stops nothing, because what takes
        longest, indexing those, is still of use."""

        def progress(title: str, done: int, total: int) -> None:
            while typing := self._typing_seconds():
                time.sleep(typing)
            if self._view.layout and self._view.layout.groups_stamp != layout.groups_stamp:
                raise CancelledError
            work.check()
            # The steps of a quick search would only make the bar of a whole document flicker.
            if time.monotonic() - started > _QUICK_SECONDS:
                work(title, done, total)

        started = time.monotonic()
        try:
            return await in_thread(lambda: question(progress))
        except CancelledError:
            work.check()
            return None
        except Exception as error:
            self._editor.report_failure("The search for links failed", error)
            work.is_cancelled = True
            raise CancelledError from error


def _unmet(layout: Layout, refs: Iterable[Ref]) -> Iterator[Need]:
    return (Need(ref, level) for ref in refs for level in layout.snapshot.chain.unmet(ref))
