"""Requirement documents, whatever their format."""

from dataclasses import dataclass

from eltor.core.artifact import Artifact
from eltor.core.source import Problem
from eltor.core.stated import StatedLink


@dataclass(frozen=True, slots=True)
class Document:
    """What one requirement file gave."""

    file: str
    requirements: tuple[Artifact, ...] = ()
    problems: tuple[Problem, ...] = ()
    prose: str = ""
    """Text outside any requirement, where documents define their abbreviations."""
    is_text: bool = True
    """Whether the spans are positions that a text editor can show."""
    why_empty: str = ""
    """For a readable file without requirements: what the reader looked for."""
    links: tuple[StatedLink, ...] = ()
