"""Values by key."""

from collections.abc import Iterable, Set
from typing import TypeVar

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


def grouped(pairs: Iterable[tuple[_Key, _Value]]) -> dict[_Key, list[_Value]]:
    """The values of each key, in the order given."""
    groups: dict[_Key, list[_Value]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups


def regrouped(
    groups: dict[_Key, list[int]], moves: Iterable[tuple[int, Set[_Key], Set[_Key]]]
) -> dict[_Key, list[int]]:
    """A copy of ascending groups, in which each index has left its old keys for its new ones."""
    groups = groups.copy()
    for index, old, new in moves:
        for key in old - new:
            if others := [other for other in groups.pop(key) if other != index]:
                groups[key] = others
        for key in new - old:
            groups[key] = sorted([*groups.get(key, ()), index])
    return groups
