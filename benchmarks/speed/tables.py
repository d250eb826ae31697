"""Markdown, as docs/performance.md has it."""

from collections.abc import Iterable, Mapping, Sequence

from benchmarks.speed.measuring import Cost


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
    lines.insert(1, "|" + "---|" * len(header))
    print(f"### {title}", "", *lines, "", sep="\n", flush=True)


def figure(value: float) -> str:
    """With two or three digits."""
    return f"{value:,.{0 if value >= 9.95 else 1 if value >= 0.995 else 2}f}"


def duration(seconds: float) -> str:
    return f"{figure(seconds * 1000)} ms" if seconds < 0.9995 else f"{figure(seconds)} s"


def memory(megabytes: float) -> str:
    return f"{megabytes:,.0f} MB"


def cost(spent: Cost) -> str:
    return f"{duration(spent.seconds)}, {memory(spent.megabytes)}"


def times(more: float, less: float) -> str:
    return f"{figure(more / less)}×"


def print_costs(title: str, costs: Mapping[str, Mapping[str, Cost]], compared: tuple[str, str]) -> None:
    """`costs` are by workspace and command. `compared` names the larger and the usual workspace."""
    large, usual = (costs[name] for name in compared)
    rows = [
        (
            command,
            *(cost(own[command]) if command in own else "not run" for own in costs.values()),
            ", ".join(map(times, large.get(command, ()), usual[command])),
        )
        for command in usual
    ]
    print_table(title, ("Command", *costs, "Growth"), rows)
