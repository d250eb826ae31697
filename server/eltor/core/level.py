"""The levels of a workspace, such as system requirements, design, code and tests."""

from typing import NamedTuple

from eltor.core.end import Ref


class Level(NamedTuple):
    """As the settings declare it. docs/levels.md explains each field."""

    name: str
    files: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    allow_orphans: bool = True
    minimum_coverage: float | None = None


USUAL_LEVELS = (Level("requirements", needs=("models",)), Level("models"))
"""Those of a workspace that declares none."""


class Hop(NamedTuple):
    """A level, and one that it needs."""

    upper: str
    lower: str

    def __str__(self) -> str:
        return f"{self.upper} -> {self.lower}"


class Need(NamedTuple):
    """An artifact, and a level that it needs a link to."""

    upper: Ref
    level: str
