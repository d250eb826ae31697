"""The default method in the paper's settings. It starts from nothing, so the shipped weights play no part."""

from collections.abc import Sequence

import numpy as np

from eltor.commits.candidates import candidates
from eltor.commits.features import pair_table
from eltor.commits.knowledge import pair_codes, pairs_of
from eltor.commits.lessons import all_lessons
from eltor.commits.question import Question
from eltor.commits.ranker import Ranker
from eltor.commits.training import train
from eltor.core.progress import Progress
from eltor.core.source import EltorError
from eltor.learning.arrays import Floats
from eltor.study.linkformer.sampling import DataSplit, Pairs


class DefaultScorer:
    """The ranker in hindsight, with one network."""

    def __init__(self) -> None:
        self._ranker: Ranker | None = None

    def fit(self, splits: Sequence[DataSplit], progress: Progress) -> None:
        projects = [all_lessons(split.known, live=False) for split in splits]
        if not any(projects):
            raise EltorError("the training part holds too few links to learn from")
        self._ranker = train(projects, self._ranker, networks=1, progress=progress)

    def score(self, split: DataSplit, pairs: Pairs, progress: Progress) -> Floats:
        """Among all the usual candidates: who the rivals are must not depend on the sample."""
        assert self._ranker
        unsettled = np.flatnonzero(~split.known.settled)
        question = Question(
            split.known, np.union1d(unsettled[unsettled >= pairs.commits.min()], pairs.commits)
        )
        wanted = pair_codes(pairs.issues, pairs.commits)
        codes = np.union1d(pair_codes(*candidates(question, progress)), wanted)
        issues, commits = pairs_of(codes)
        logits = self._ranker.logits(pair_table(question, issues, commits), commits)
        return logits[np.searchsorted(codes, wanted)]
