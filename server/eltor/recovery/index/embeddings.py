"""The embeddings of elements, requirements and words. Each is made when it is first needed."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from eltor.core.progress import Progress, silent
from eltor.learning.arrays import Floats, Ints
from eltor.recovery.index.targets import TargetIndex
from eltor.text.encoder import Encoder

_MAX_KEPT_TEXTS = 50_000
_TARGETS_PER_STEP = 256


class Embeddings:
    """For one index of targets, and any texts. Threads may share it, as each only fills in equal values."""

    def __init__(self, targets: TargetIndex, encoder: Encoder) -> None:
        self.targets, self.encoder = targets, encoder
        self._of_text: dict[str, Floats] = {}
        # Half precision holds the encoder's steps exactly.
        self._of_target = np.zeros((targets.size, self.name_words.shape[1]), np.float16)
        self._is_embedded = np.zeros(targets.size, bool)

    def of_texts(self, texts: Sequence[str], progress: Progress = silent) -> Floats:
        kept = self._of_text
        if len(kept) > _MAX_KEPT_TEXTS:
            # Every keystroke leaves a wording behind.
            kept = self._of_text = {}
        if missing := [text for text in texts if text not in kept]:
            kept.update(
                zip(missing, self.encoder.embed(missing, progress, "Embedding requirements"), strict=True)
            )
        return np.array([kept[text] for text in texts], np.float32).reshape(
            len(texts), self._of_target.shape[1]
        )

    def of_targets(self, targets: Ints) -> Floats:
        self.fetch(targets)
        return self._of_target[targets].astype(np.float32)

    def fetch(self, targets: Ints, progress: Progress = silent) -> None:
        missing = targets[~self._is_embedded[targets]]
        for start in range(0, len(missing), _TARGETS_PER_STEP):
            progress("Embedding elements", start, len(missing))
            some = missing[start : start + _TARGETS_PER_STEP]
            self._of_target[some] = self.encoder.embed(list(map(self.targets.phrase, some.tolist())))
            self._is_embedded[some] = True

    @cached_property
    def name_words(self) -> Floats:
        """One for each term of the targets' names."""
        vocabulary = self.targets.vocabulary
        words = [word.lower() for word in vocabulary.spellings[: vocabulary.name_count]]
        # To the encoder all numbers are alike, but 6 is no synonym of 7.
        vectors: Floats = self.encoder.embed(words) * np.array([word.isalpha() for word in words])[:, None]
        return vectors
