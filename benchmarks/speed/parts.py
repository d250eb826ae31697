"""The parts of the benchmark. Each is the module of that name, and runs in a process of its own."""

from importlib import import_module

from benchmarks.speed.stage import Stage

# `waiting` comes before the others that need railway's cache, as it fills that anyway.
PARTS = (
    *("start", "waiting", "suggestion", "editor", "requests", "endurance"),
    *("commands", "report", "commits", "checkers", "chain", "loading", "paper_search", "merges"),
)


def measure_part(name: str, stage: Stage) -> None:
    import_module(f"{__package__}.{name}").measure(stage)
