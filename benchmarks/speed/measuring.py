"""What a command costs.

A process starts with the peak memory of its parent, so a part that starts commands imports nothing heavy.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple, TypeVar

import psutil

T = TypeVar("T")

RUSAGE_UNITS_PER_MEGABYTE = 1e6 if sys.platform == "darwin" else 1e6 / 1024


class Cost(NamedTuple):
    seconds: float
    """By the clock on the wall."""
    megabytes: float
    """At the peak, with its workers'."""


def run(command: Sequence[object], folder: Path, environment: Mapping[str, str], status: int = 0) -> Cost:
    """Ends the benchmark if the command exits with another status."""
    with tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = psutil.Popen(
            list(map(str, command)),
            cwd=folder,
            env=os.environ | environment,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        ended, samples = Event(), [0.0]

        def sample() -> None:
            while not ended.wait(0.25):
                samples.append(megabytes_in_use(process))

        Thread(target=sample).start()
        _, outcome, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        ended.set()
        if os.waitstatus_to_exitcode(outcome) != status:
            errors.seek(0)
            sys.exit(f"{command} failed in {folder}:\n{errors.read().decode()}")
    return Cost(seconds, max(usage.ru_maxrss / RUSAGE_UNITS_PER_MEGABYTE, *samples))


def megabytes_in_use(process: psutil.Process) -> float:
    with suppress(psutil.Error):
        return sum(member.memory_info().rss for member in (process, *process.children(recursive=True))) / 1e6
    return 0.0


def in_new_process(work: Callable[..., T], *arguments: object) -> T:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]
