"""Hybrid-Linker (Rostami Mazrae et al. 2021): boosting on text, boosting on metadata, and a blend of both."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.ensemble import GradientBoostingClassifier

from eltor.commits.index.similarity import TextSimilarity
from eltor.commits.keys import DAY
from eltor.core.progress import Progress
from eltor.learning.arrays import Floats, Sparse, best
from eltor.study.linkformer.sampling import DataSplit, PairSample
from eltor.study.metrics import best_threshold

_TERMS_PER_SIDE = 500


class HybridLinker:
    """It learns one project's words and people. Both channels are scikit-learn's gradient boosting."""

    def fit(self, splits: Sequence[DataSplit], progress: Progress) -> None:
        (split,) = splits
        training, validation = split.training, split.validation
        similarity = TextSimilarity(split.known.index, np.inf)
        self._vectors = [
            vectors[:, best(np.bincount(vectors[rows].indices).astype(float), _TERMS_PER_SIDE)]
            for vectors, rows in (
                (similarity.issue_vectors, training.issues),
                (similarity.commit_vectors(np.arange(len(split.known.has_issue))), training.commits),
            )
        ]
        self._trees = []
        for done, rows in enumerate(self._features(split, training)):
            progress("Growing trees", done, 2)
            self._trees.append(GradientBoostingClassifier(random_state=0).fit(rows, training.labels))
        channels = self._channels(split, validation)
        blends = (np.array([share, 1 - share]) for share in np.linspace(0, 1, 21))
        self._blend = max(blends, key=lambda blend: best_threshold(blend @ channels, validation.labels)[1])

    def score(self, split: DataSplit, pairs: PairSample, progress: Progress) -> Floats:
        scores: Floats = self._blend @ self._channels(split, pairs)
        return scores

    def _channels(self, split: DataSplit, pairs: PairSample) -> Floats:
        channels = zip(self._trees, self._features(split, pairs), strict=True)
        return np.array([trees.predict_proba(rows)[:, 1] for trees, rows in channels])

    def _features(self, split: DataSplit, pairs: PairSample) -> tuple[Sparse, Floats]:
        """Of the text, and of the metadata. An issue that is not resolved has the day 0."""
        issue, commit = split.known.issue, split.known.index.commit
        words = sparse.hstack([self._vectors[0][pairs.issues], self._vectors[1][pairs.commits]], "csr")
        metadata = [
            *(issue[name][pairs.issues] for name in ("reporter", "is_bug")),
            *(commit[name][pairs.commits] for name in ("author", "committer")),
            *(np.nan_to_num(issue[name][pairs.issues]) // DAY for name in ("created", "resolved")),
            *(commit[name][pairs.commits] // DAY for name in ("authored", "committed")),
        ]
        return words, np.column_stack(metadata)
