"""Rankers as JSON: a format that runs no code when it is read."""

import json
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from eltor.learning.learners import Linear, Trees

_TYPE = "@"


def to_json(learnt: Any) -> str:
    """`learnt` is a dataclass of numbers, texts, collections and other such dataclasses."""

    def plain(value: Any) -> dict[str, Any]:
        return {_TYPE: type(value).__name__} | {
            field.name: getattr(value, field.name) for field in fields(value)
        }

    return json.dumps(learnt, default=plain, indent=1) + "\n"


def from_json(text: str, types: Sequence[type]) -> Any:
    """Makes instances of `types`, `Linear` and `Trees`, and of nothing else."""
    allowed = {kind.__name__: kind for kind in (*types, Linear, Trees)}
    return json.loads(
        text, object_hook=lambda value: allowed[value.pop(_TYPE)](**value) if _TYPE in value else value
    )
