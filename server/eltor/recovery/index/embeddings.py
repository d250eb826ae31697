"""The embeddings of elements, requirements and words. Each is made when it is first needed."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from eltor.core.progress import Progress, silent
from eltor.learning.arrays import Floats, Ints
from eltor.recovery.index.targets import TargetIndex
from eltor.text.encoder import STEPS, Encoder

_MAX_KEPT_TEXTS = 50_000
_MAX_KEPT_LIKENESSES = 4_000_000
_TARGETS_PER_STEP = 256


class Embeddings:
    """For one index of targets, and any texts. Threads may share it, as each only fills in equal values."""

    def __init__(self, targets: TargetIndex, encoder: Encoder) -> None:
        self.targets, self.encoder = targets, encoder
        self._of_text: dict[str, Floats] = {}
        self._likeness: dict[str, Floats] = {}
        # Whole steps take half the memory, and are quicker to convert than half precision.
        self._of_target = np.zeros((targets.size, self.name_words.shape[1]), np.int16)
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

    def likeness_to_names(self, words: Sequence[str]) -> Floats:
        """Words by the terms of the targets' names."""
        kept = self._likeness
        if len(kept) * len(self.name_words) > _MAX_KEPT_LIKENESSES:
            kept = self._likeness = {}
        if missing := [word for word in dict.fromkeys(words) if word not in kept]:
            kept.update(zip(missing, self.of_texts(missing) @ self.name_words.T, strict=True))
        return np.array([kept[word] for word in words], np.float32).reshape(len(words), len(self.name_words))

    def of_targets(self, targets: Ints) -> Floats:
        self.fetch(targets)
        return self._of_target[targets] * np.float32(1 / STEPS)

    def fetch(self, targets: Ints, progress: Progress = silent) -> None:
        missing = targets[~self._is_embedded[targets]]
        for start in range(0, len(missing), _TARGETS_PER_STEP):
            progress("Embedding elements", start, len(missing))
            some = missing[start : start + _TARGETS_PER_STEP]
            self._of_target[some] = STEPS * self.encoder.embed(list(map(self.targets.phrase, some.tolist())))
            self._is_embedded[some] = True

    @cached_property
    def name_words(self) -> Floats:
        """One for each term of the targets' names."""
        vocabulary = self.targets.vocabulary
        words = [word.lower() for word in vocabulary.spellings[: vocabulary.name_count]]
        # To the encoder all numbers are alike, but 6 is no synonym of 7.
        vectors: Floats = self.encoder.embed(words) * np.array([word.isalpha() for word in words])[:, None]
        return vectors
