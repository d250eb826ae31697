"""What the kinds of the standard modelling languages have in common, so that what is learnt on one serves all."""

from collections.abc import Sequence
from enum import IntEnum, StrEnum

import numpy as np

from eltor.learning.arrays import Ints
from eltor.learning.table import Table


class Role(IntEnum):
    OTHER = 0
    COMPONENT = 1
    CLASS = 2
    ATTRIBUTE = 3
    ASSOCIATION = 4
    STEP = 5
    EVENT = 6
    DECISION = 7
    FORK = 8


_ENDINGS = {
    Role.COMPONENT: ("component", "subsystem"),
    Role.CLASS: ("class",),
    Role.ATTRIBUTE: ("attribute",),
    Role.ASSOCIATION: ("ereference", "association"),
    Role.STEP: ("task", "subprocess", "callactivity", "opaqueaction", "callbehavioraction"),
    Role.EVENT: ("startevent", "endevent", "catchevent", "throwevent", "boundaryevent"),
    Role.FORK: ("parallelgateway", "forknode", "joinnode"),
    Role.DECISION: ("gateway", "decisionnode", "mergenode"),
}


_FAMILIAR_SHARE = 0.6


def roles_of(kinds: Sequence[str], kind_of_element: Ints) -> Ints:
    """A few components among many functions are not linked the way a component diagram is, so they get no role."""
    roles = np.array([_role_of(kind) for kind in kinds], int)[kind_of_element]
    is_familiar = np.count_nonzero(roles) >= _FAMILIAR_SHARE * len(roles)
    return roles if is_familiar else np.zeros_like(roles)


def _role_of(kind: str) -> Role:
    return next((role for role, endings in _ENDINGS.items() if kind.lower().endswith(endings)), Role.OTHER)


class Genre(StrEnum):
    """Pairings of text and model that people link in different ways."""

    UNFAMILIAR = "unfamiliar"
    COMPONENTS = "components"
    CLASSES = "classes"
    """Each requirement stands alone, and is linked to every class that it is about."""
    NARRATED_CLASSES = "narrated classes"
    """A running text names a class again and again, but is linked to it only where it introduces it."""
    PROCESSES = "processes"


_GENRE_OF_ROLE = np.repeat([Genre.UNFAMILIAR, Genre.COMPONENTS, Genre.CLASSES, Genre.PROCESSES], (1, 1, 3, 4))


def genres(table: Table) -> np.ndarray:
    """The genre of each row."""
    of_roles = _GENRE_OF_ROLE[table["role"].astype(int)]
    return np.where((of_roles == Genre.CLASSES) & (table["narrative"] > 0), Genre.NARRATED_CLASSES, of_roles)
