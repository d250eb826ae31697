"""One file of SysML v2 as it is written, before any other file gives its names meaning."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from eltor.core.source import Code, Problem, Span

TYPE = "type"
SPECIALISES = "specialises"
REDEFINES = "redefines"
REFERENCES = "references"
SOURCE = "source"
TARGET = "target"
ABOUT = "about"
BY = "by"
USES = "uses"
GENERALS = (TYPE, SPECIALISES, REDEFINES, REFERENCES)
"""The roles of the names whose members an element inherits."""


class Name(NamedTuple):
    """A qualified name or a feature chain."""

    role: str
    segments: Sequence[str]
    start: int
    end: int
    label: str = ""
    """Of a connection's end, as in `connect logical ::> a`."""


class SysmlStatement(NamedTuple):
    """Whatever ends in a semicolon or a body, and each comment."""

    parent: int
    kind: str
    """Its keywords, such as `part def`, `import` or `doc`; empty where it has none."""
    prefixes: Sequence[str] = ()
    """The keywords before the kind, such as `private` or `satisfy`, and each `#keyword`."""
    name: str = ""
    short_name: str = ""
    names: Sequence[Name] = ()
    value: str = ""
    """The text of a comment or an expression, what stands after `=`, or the wildcard of an import."""
    start: int = 0
    head_end: int = 0
    end: int = 0
    name_start: int = 0
    name_end: int = 0
    head_digest: str = ""
    """Of all but the body and the names of its own."""

    def named(self, *roles: str) -> list[Name]:
        return [name for name in self.names if name.role in roles]


@dataclass(frozen=True, eq=False)
class SysmlFile:
    """An unreadable file has a problem and no statements."""

    file: str
    text: str = ""
    statements: Sequence[SysmlStatement] = ()
    """In the order of the text."""
    problems: Sequence[Problem] = ()


def dump(model: SysmlFile) -> bytes:
    problems = [(one.code, one.message, one.span) for one in model.problems]
    return json.dumps((model.text, model.statements, problems), separators=(",", ":")).encode()


def load(file: str, data: bytes) -> SysmlFile:
    text, rows, problems = json.loads(data)
    position = SysmlStatement._fields.index("names")
    for row in rows:
        row[position] = [Name(*name) for name in row[position]]
    return SysmlFile(
        file,
        text,
        list(map(SysmlStatement._make, rows)),
        [Problem(Code(code), file, message, Span(*span)) for code, message, span in problems],
    )
