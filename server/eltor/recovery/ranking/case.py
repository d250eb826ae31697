"""A requirement's candidates, with all that ranking and search need to know of them."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from eltor.learning.arrays import Floats, Ints
from eltor.learning.table import Table
from eltor.recovery.features.catalogue import describe
from eltor.recovery.features.comparison import Comparison
from eltor.recovery.index.targets import TargetIndex


@dataclass(frozen=True, eq=False)
class Case:
    """It keeps nothing as large as the workspace but the index, so that training can hold thousands."""

    index: TargetIndex
    targets: Ints
    """Ascending."""
    table: Table
    words: Floats
    """How well each candidate's name accounts for each word of the requirement."""
    clauses: Floats
    """Likewise for each clause."""
    precedents: list[Ints]
    """The targets of each linked requirement that bears on this one."""
    bearing: Floats
    """Those requirements by `WEIGHTINGS`."""

    @classmethod
    def of(cls, pair: Comparison) -> "Case":
        precedents, mentions = pair.precedents, pair.mentions
        bounds = pairwise(precedents.voter_of.searchsorted(np.arange(len(precedents.voters) + 1)).tolist())
        return cls(
            pair.targets,
            pair.candidates,
            describe(pair),
            mentions.words,
            mentions.clauses,
            [precedents.voted[start:end] for start, end in bounds],
            precedents.weights,
        )

    def context(self, feature: str) -> float:
        """A feature that is the same for all candidates."""
        return float(self.table[feature][0])
