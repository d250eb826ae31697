"""Keeping slow work off the event loop, and frequent work rare."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")

# Not the loop's own pool: that one is too small for several workspaces, and is waited for at the exit.
_THREADS = ThreadPoolExecutor(max_workers=64)
_ONE_THREAD = ThreadPoolExecutor(max_workers=1)
_RUNNING: set[asyncio.Task[Any]] = set()


async def in_thread(work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_THREADS, work)


async def in_turn(work: Callable[[], T]) -> T:
    """For work that each keystroke asks for anew: what is cancelled before its turn never runs."""
    return await asyncio.get_running_loop().run_in_executor(_ONE_THREAD, work)


def spawn(work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    """A task that nobody has to hold or await."""
    task = asyncio.create_task(work)
    _RUNNING.add(task)
    task.add_done_callback(_finished)
    return task


def _finished(task: asyncio.Task[Any]) -> None:
    _RUNNING.discard(task)
    if not task.cancelled() and task.exception():
        logging.getLogger(__name__).error("a background task failed", exc_info=task.exception())


async def is_set_within(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()


class Throttled:
    """Calling it runs the action soon, but never twice within the pause."""

    def __init__(self, action: Callable[[], object], pause: float) -> None:
        self._action = action
        self._pause = pause
        self._last = -pause
        self._is_due = False

    def __call__(self) -> None:
        if not self._is_due:
            self._is_due = True
            asyncio.get_running_loop().call_at(self._last + self._pause, self._run)

    def _run(self) -> None:
        self._is_due = False
        self._action()
        self._last = asyncio.get_running_loop().time()
