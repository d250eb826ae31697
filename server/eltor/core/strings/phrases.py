"""Names and numbers for the middle of a sentence."""

from collections.abc import Iterable


def shortened(text: str, width: int) -> str:
    """On one line."""
    line = " ".join(text.split())
    return line if len(line) <= width else f"{line[: width - 1].rstrip()}…"


def listed(names: Iterable[str], most: int = 3) -> str:
    every = list(names)
    shown = ", ".join(shortened(name, 60) for name in every[:most])
    return shown if len(every) <= most else f"{shown} and {len(every) - most} more"


def percent(confidence: float) -> str:
    # Rounded down, so that what shows as 80% passes a threshold of 80%.
    return f"{int(confidence * 100 + 1e-9)}%"
