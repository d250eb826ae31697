"""DeepLink (Ruan et al. 2019): word embeddings, an LSTM, and the cosine of the two texts' states."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from eltor.commits.index.terms import column
from eltor.core.progress import Progress
from eltor.learning.arrays import Floats, Mask
from eltor.text.terms import analyser

_WORDS = 1 << 14
_WIDTH = 64
_MAX_TERMS = 40
_EPOCHS = 6
_BATCH_SIZE = 32


class DeepLink(torch.nn.Module):
    """The embeddings are learnt with the rest, where the original takes them from skip-gram."""

    def __init__(self, seed: int) -> None:
        super().__init__()
        torch.manual_seed(seed)
        self.embedding = torch.nn.Embedding(_WORDS, _WIDTH, padding_idx=0)
        self.lstm = torch.nn.LSTM(_WIDTH, _WIDTH, batch_first=True)
        self.scale = torch.nn.Parameter(torch.tensor([5.0, -2.0]))

    def forward(self, pairs: Any) -> Any:
        terms = pairs.flatten(0, 1)
        states, _ = self.lstm(self.embedding(terms))
        issues, commits = (states * (terms > 0)[..., None]).sum(1).unflatten(0, (-1, 2)).unbind(1)
        return self.scale[0] * torch.cosine_similarity(issues, commits) + self.scale[1]

    def fit(self, texts: Sequence[tuple[str, str]], labels: Mask, progress: Progress) -> None:
        pairs, wanted = _terms(texts), torch.tensor(labels, dtype=torch.float32)
        optimiser = torch.optim.Adam(self.parameters(), 3e-3, fused=True)
        for epoch in range(_EPOCHS):
            progress("Training DeepLink", epoch, _EPOCHS)
            for batch in torch.randperm(len(pairs)).split(_BATCH_SIZE):  # type: ignore[no-untyped-call]
                optimiser.zero_grad()
                loss: Any = torch.nn.functional.binary_cross_entropy_with_logits(
                    self(pairs[batch]), wanted[batch]
                )
                loss.backward()
                optimiser.step()

    def logits(self, texts: Sequence[tuple[str, str]], progress: Progress) -> Floats:
        with torch.inference_mode():
            return np.concatenate([self(batch).numpy() for batch in _terms(texts).split(1024)])


def _terms(texts: Sequence[tuple[str, str]]) -> Any:
    terms = np.zeros((len(texts), 2, _MAX_TERMS), np.int64)
    for row, pair in enumerate(texts):
        for side, text in enumerate(pair):
            found = analyser().terms(text[: 12 * _MAX_TERMS])[:_MAX_TERMS]
            terms[row, side, : len(found)] = [1 + column(term) % (_WORDS - 1) for term in found]
    return torch.tensor(terms)
