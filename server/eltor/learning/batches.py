"""Work on many requirements, spread over the workers that the caller's `joblib.parallel_config` allows."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from eltor.core.progress import Progress

_Result = TypeVar("_Result")

_THREADS, _AHEAD = 2, 6


def each_requirement(
    work: Callable[[int], _Result],
    requirements: Sequence[int],
    title: str,
    progress: Progress,
    share: int = 200,
) -> Iterator[_Result]:
    """`share` is how many requirements repay sending the indexes to a worker."""
    progress(title, 0, len(requirements))
    for done, result in enumerate(_results(work, requirements, share), 1):
        progress(title, done, len(requirements))
        yield result


def in_advance(work: Callable[[int], _Result], requirements: Sequence[int]) -> Iterator[_Result]:
    """In order, from threads that stay a few requirements ahead of the caller."""
    from threadpoolctl import threadpool_limits

    # The threads of numpy's own products would only compete with these.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(_THREADS) as threads:
        pending: deque[Future[_Result]] = deque()
        for requirement in requirements:
            pending.append(threads.submit(work, requirement))
            if len(pending) > _AHEAD:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def _results(work: Callable[[int], _Result], requirements: Sequence[int], share: int) -> Iterator[_Result]:
    if len(requirements) >= 2 * share:
        from joblib import Parallel, delayed, effective_n_jobs

        if (workers := effective_n_jobs(None)) > 1:
            tasks = workers * min(max(1, len(requirements) // (share * workers)), 4)
            size = -(-len(requirements) // tasks)
            # Consecutive requirements stay together, because they share embeddings.
            shares = (requirements[start : start + size] for start in range(0, len(requirements), size))
            for results in Parallel(return_as="generator", mmap_mode="c")(
                delayed(_all)(work, s) for s in shares
            ):
                yield from results
            return
    yield from map(work, requirements)


def _all(work: Callable[[int], _Result], requirements: Sequence[int]) -> list[_Result]:
    return [work(requirement) for requirement in requirements]
