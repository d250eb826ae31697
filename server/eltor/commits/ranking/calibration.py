"""From the networks' scores to log odds."""

from dataclasses import dataclass

import numpy as np

from eltor.commits.groups import RowGroups
from eltor.learning.arrays import Floats, Ints


@dataclass(frozen=True)
class Calibration:
    """A logistic regression over `calibration_inputs`."""

    score: float
    relative_score: float
    bias: float

    def __call__(self, inputs: Floats) -> Floats:
        logits: Floats = self.score * inputs[:, 0] + self.relative_score * inputs[:, 1] + self.bias
        return logits


def calibration_inputs(scores: Floats, commits: Ints) -> Floats:
    """Each pair's score, and the same relative to its commit's other issues, since a commit rarely has two."""
    odds = np.exp(np.clip(scores, -20, 20), dtype=float)
    others = (RowGroups(commits).total(odds) - odds).clip(0)
    return np.column_stack([scores, np.log(odds / (1 + others))])
