"""Identifiers of several words, such as `openDoor` or `MAX_SPEED`."""

import re

_COMPOUND = re.compile(r"[^\W_]_[^\W_]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}")
_MAX_LENGTH = 80


def compound_names(text: str) -> list[str]:
    return list(filter(is_compound, re.findall(r"\w+", text)))


def is_compound(token: str) -> bool:
    return len(token) <= _MAX_LENGTH and _COMPOUND.search(token) is not None
