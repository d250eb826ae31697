"""Python's cycle collector, while files are loaded and links are judged."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def paused_collector() -> Iterator[None]:
    """Loading makes millions of objects and no cycles; looking for some would take a third of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            # This makes the new objects old at no cost. Otherwise each generation would inspect them all.
            if not gc.get_freeze_count():
                gc.freeze()
                gc.unfreeze()
            gc.enable()


def leave_to_collector(value: object) -> None:
    """Only the collector frees a cycle. A command ends before that, and spares freeing millions of objects."""
    cycle: list[object] = [value]
    cycle.append(cycle)
