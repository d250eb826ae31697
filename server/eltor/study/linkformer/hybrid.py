"""Hybrid-Linker (Rostami Mazrae et al. 2021): boosting on text, boosting on metadata, and a blend of both."""

from collections.abc import Sequence

import numpy as np

from eltor.commits.archive import DAY
from eltor.commits.likeness import Likeness
from eltor.core.progress import Progress
from eltor.learning.arrays import Floats, best, sigmoid
from eltor.learning.learners import Trees
from eltor.learning.table import Table
from eltor.study.linkformer.metrics import best_threshold, f1
from eltor.study.linkformer.sampling import Pairs, Split

_TERMS_PER_SIDE = 500
_ROUNDS = 100


class HybridLinker:
    """It learns one project's words and people. LightGBM stands for the original's boosting libraries."""

    def fit(self, splits: Sequence[Split], progress: Progress) -> None:
        (split,) = splits
        training, validation = split.training, split.validation
        likeness = Likeness(split.known.archive, np.inf)
        self._vectors = [
            vectors[:, best(np.bincount(vectors[rows].indices).astype(float), _TERMS_PER_SIDE)]
            for vectors, rows in (
                (likeness.issue_vectors, training.issues),
                (likeness.commit_vectors, training.commits),
            )
        ]
        self._trees = [
            Trees.fit(
                table, training.labels, _ROUNDS, progress=progress, min_data_in_leaf=5, feature_fraction=1
            )
            for table in self._tables(split, training)
        ]
        channels = self._channels(split, validation)

        def merit(blend: Floats) -> float:
            scores = blend @ channels
            return f1(scores >= best_threshold(scores, validation.labels), validation.labels)

        self._blend = max((np.array([share, 1 - share]) for share in np.linspace(0, 1, 21)), key=merit)

    def score(self, split: Split, pairs: Pairs, progress: Progress) -> Floats:
        scores: Floats = self._blend @ self._channels(split, pairs)
        return scores

    def _channels(self, split: Split, pairs: Pairs) -> Floats:
        tables = self._tables(split, pairs)
        return np.array([sigmoid(trees(table)) for trees, table in zip(self._trees, tables, strict=True)])

    def _tables(self, split: Split, pairs: Pairs) -> tuple[Table, Table]:
        issue, commit = split.known.issue, split.known.archive.commit
        words = np.c_[self._vectors[0][pairs.issues].toarray(), self._vectors[1][pairs.commits].toarray()]
        metadata = {name: issue[name][pairs.issues] for name in ("reporter", "is_bug")}
        metadata |= {name: commit[name][pairs.commits] for name in ("author", "committer")}
        metadata |= {name: np.floor(issue[name][pairs.issues] / DAY) for name in ("created", "resolved")}
        metadata |= {name: commit[name][pairs.commits] // DAY for name in ("authored", "committed")}
        return Table(tuple(f"term{n}" for n in range(words.shape[1])), words), Table.of(metadata, len(pairs))
