"""The default method: candidates and their features, scored by networks and calibrated."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from eltor.commits.features.table import CandidatePairs, candidate_pairs
from eltor.commits.query import CommitQuery
from eltor.commits.ranking.calibration import Calibration, calibration_inputs
from eltor.commits.ranking.network import ScoringNetwork
from eltor.core.installation.shipped import SHIPPED
from eltor.core.progress import Progress, silent
from eltor.learning.arrays import Floats, Ints, Mask

LEAST_CONFIDENCE = 0.3
"""A commit whose best issue is less likely is taken to have none."""


class RankedPairs(NamedTuple):
    """Pair by pair, in no order of score."""

    issues: Ints
    commits: Ints
    logits: Floats

    def rows(self, which: Mask) -> "RankedPairs":
        return RankedPairs(self.issues[which], self.commits[which], self.logits[which])


@dataclass(frozen=True)
class CommitRanker:
    """For live queries or for those in hindsight, never both."""

    networks: Sequence[ScoringNetwork]
    calibration: Calibration

    def rank(self, query: CommitQuery, progress: Progress = silent) -> RankedPairs:
        pairs = candidate_pairs(query, progress)
        return RankedPairs(pairs.issues, pairs.commits, self.logits(pairs))

    def logits(self, pairs: CandidatePairs) -> Floats:
        return self.calibration(uncalibrated(self.networks, pairs))

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1) + "\n"

    @classmethod
    def from_json(cls, text: str) -> "CommitRanker":
        stored = json.loads(text)
        return cls(
            [ScoringNetwork(**each) for each in stored["networks"]], Calibration(**stored["calibration"])
        )


def uncalibrated(networks: Sequence[ScoringNetwork], pairs: CandidatePairs) -> Floats:
    return calibration_inputs(np.mean([network(pairs.table) for network in networks], axis=0), pairs.commits)


def shipped_name(live: bool) -> str:
    return f"commits-{'live' if live else 'hindsight'}.json"


@cache
def shipped(live: bool) -> CommitRanker:
    return CommitRanker.from_json((SHIPPED / shipped_name(live)).read_text(encoding="utf-8"))
