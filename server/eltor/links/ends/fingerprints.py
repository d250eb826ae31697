"""The fingerprints of format 2, as docs/links.md defines them.

Users have stored these values. A change to this file turns every one of their links suspect.
"""

from collections.abc import Collection, Iterable

from eltor.core.artifact import Part
from eltor.core.strings.wording import canonical, digest


def part_line(part: Part) -> str:
    return f"{canonical(part.name)}\t{part.digest}\t{'' if part.is_source else canonical(part.text)}"


def fingerprint(parts: Iterable[Part]) -> str:
    return digest(sorted(map(part_line, parts)))


def without(parts: Iterable[Part], names: Collection[str]) -> list[Part]:
    """`names` are case-folded."""
    return [part for part in parts if part.name.casefold() not in names]


def same_text(one: str, other: str) -> bool:
    return one == other or canonical(one) == canonical(other)
