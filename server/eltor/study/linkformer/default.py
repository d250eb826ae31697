"""The default method in the paper's settings. It starts from nothing, so the shipped weights play no part."""

from collections.abc import Sequence

import numpy as np

from eltor.commits.features.table import candidate_pairs
from eltor.commits.known_links import pair_codes
from eltor.commits.query import CommitQuery
from eltor.commits.ranking.ranker import CommitRanker
from eltor.commits.training.examples import all_examples
from eltor.commits.training.fitting import train
from eltor.core.progress import Progress
from eltor.core.source import EltorError
from eltor.learning.arrays import Floats
from eltor.study.linkformer.sampling import DataSplit, PairSample


class DefaultScorer:
    """The ranker in hindsight, with one network."""

    def __init__(self) -> None:
        self._ranker: CommitRanker | None = None

    def fit(self, splits: Sequence[DataSplit], progress: Progress) -> None:
        projects = [all_examples(split.known, live=False) for split in splits]
        if not any(projects):
            raise EltorError("the training part holds too few links to learn from")
        self._ranker = train(projects, self._ranker, networks=1, progress=progress)

    def score(self, split: DataSplit, pairs: PairSample, progress: Progress) -> Floats:
        """Among all the usual candidates: the competing pairs must not depend on the sample."""
        assert self._ranker
        without_issue = np.flatnonzero(~split.known.has_issue)
        query = CommitQuery(
            split.known, np.union1d(without_issue[without_issue >= pairs.commits.min()], pairs.commits)
        )
        wanted = pair_codes(pairs.issues, pairs.commits)
        scored = candidate_pairs(query, progress, wanted)
        return self._ranker.logits(scored)[np.searchsorted(pair_codes(scored.issues, scored.commits), wanted)]
