"""The methods that an evaluation compares, behind one interface."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

import numpy as np

from eltor.core.installation.extras import require
from eltor.core.progress import Progress
from eltor.learning.arrays import Floats
from eltor.study.linkformer import inputs
from eltor.study.linkformer.recipe import Recipe
from eltor.study.linkformer.sampling import DataSplit, PairSample, by_reporter

if TYPE_CHECKING:
    from eltor.study.linkformer.deeplink import DeepLink
    from eltor.study.linkformer.transformer import CrossEncoder

WITHIN_ONE_PROJECT = ("hybrid-linker", "deeplink")
"""As in the paper, these take no part in the settings that transfer."""


class PairScorer(Protocol):
    """What an experiment asks of a method."""

    def fit(self, splits: Sequence[DataSplit], progress: Progress) -> None:
        """A second call builds on the first."""

    def score(self, split: DataSplit, pairs: PairSample, progress: Progress) -> Floats:
        """Higher for a likelier link. It never reads the labels."""


def make_method(name: str, recipe: Recipe) -> PairScorer:
    if name == "eltor":
        from eltor.study.linkformer.default import DefaultScorer

        return DefaultScorer()
    if name == "hybrid-linker":
        from eltor.study.linkformer.hybrid import HybridLinker

        return HybridLinker()
    if name == "same-author":
        return SameAuthor()
    if name == "deeplink":
        require("torch", "DeepLink")
        from eltor.study.linkformer.deeplink import DeepLink

        return NeuralScorer(DeepLink(recipe.seed), inputs.text_only, recipe)
    return NeuralScorer(
        cross_encoder(recipe), inputs.with_metadata if name == "linkformer" else inputs.text_only, recipe
    )


def cross_encoder(recipe: Recipe) -> "CrossEncoder":
    for library in ("transformers", "torch"):
        require(library, "a transformer")
    from eltor.study.linkformer.transformer import CrossEncoder

    return CrossEncoder(recipe)


class NeuralScorer:
    """A network that reads each pair as two texts."""

    def __init__(
        self, network: "CrossEncoder | DeepLink", formatter: inputs.PairFormatter, recipe: Recipe
    ) -> None:
        self._network, self._formatter, self._recipe = network, formatter, recipe

    def fit(self, splits: Sequence[DataSplit], progress: Progress) -> None:
        samples = [
            (split, split.training.at_most(self._recipe.max_pairs, self._recipe.seed)) for split in splits
        ]
        texts = [text for split, pairs in samples for text in self._read(split, pairs)]
        self._network.fit(texts, np.concatenate([pairs.labels for _, pairs in samples]), progress)

    def score(self, split: DataSplit, pairs: PairSample, progress: Progress) -> Floats:
        return self._network.logits(self._read(split, pairs), progress)

    def _read(self, split: DataSplit, pairs: PairSample) -> list[tuple[str, str]]:
        return inputs.read(self._formatter, split.known.index, pairs.issues, pairs.commits)


class SameAuthor:
    """Shows what the rule against same-author negatives gives away: under it, this is never wrong to link."""

    def fit(self, splits: Sequence[DataSplit], progress: Progress) -> None:
        """There is nothing to learn."""

    def score(self, split: DataSplit, pairs: PairSample, progress: Progress) -> Floats:
        return by_reporter(split.known, pairs.issues, pairs.commits).astype(float)
