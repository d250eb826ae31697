"""The default method: candidates, their features, networks, and a calibration against rivals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from eltor.commits.candidates import candidates
from eltor.commits.features import pair_table
from eltor.commits.network import Network
from eltor.commits.question import Question
from eltor.commits.rivals import rival_table
from eltor.core.progress import Progress, silent
from eltor.core.shipped import SHIPPED
from eltor.learning.arrays import Floats, Ints, Mask
from eltor.learning.learners import Linear
from eltor.learning.storage import from_json
from eltor.learning.table import Table

LEAST_CONFIDENCE = 0.3
"""A commit whose best issue is less likely is taken to have none."""


class Ranking(NamedTuple):
    issues: Ints
    commits: Ints
    logits: Floats

    def rows(self, which: Mask) -> "Ranking":
        return Ranking(self.issues[which], self.commits[which], self.logits[which])


@dataclass(frozen=True)
class Ranker:
    """For live questions or for those in hindsight, never both."""

    networks: Sequence[Network]
    calibration: Linear

    def rank(self, question: Question, progress: Progress = silent) -> Ranking:
        issues, commits = candidates(question, progress)
        if not len(issues):
            return Ranking(issues, commits, np.zeros(0))
        return Ranking(issues, commits, self.logits(pair_table(question, issues, commits), commits))

    def logits(self, table: Table, commits: Ints) -> Floats:
        return self.calibration(self.rivals(table, commits))

    def rivals(self, table: Table, commits: Ints) -> Table:
        return rival_table(np.mean([network(table) for network in self.networks], axis=0), commits)


def shipped_name(live: bool) -> str:
    return f"commits-{'live' if live else 'hindsight'}.json"


@cache
def shipped(live: bool) -> Ranker:
    ranker: Ranker = from_json((SHIPPED / shipped_name(live)).read_text(encoding="utf-8"), (Ranker, Network))
    return ranker
