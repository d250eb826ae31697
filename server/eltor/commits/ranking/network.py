"""A small neural network. Evidence about a link mostly adds up on a log scale, which trees learn slowly."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eltor.core.progress import Progress
from eltor.learning.arrays import Floats
from eltor.learning.table import Table

Batch = tuple[Floats, Callable[[Floats], Floats]]
"""Rows, and the gradient of the loss for their logits."""

_ROWS_AT_ONCE = 4096
_UNITS = 48
_DROPOUT = 0.1
_DECAY = 0.5
_WARM_UP = 0.1


@dataclass(frozen=True)
class ScoringNetwork:
    """A linear function plus one hidden layer. Each field is a list of numbers, written as one text."""

    names: Sequence[str]
    centre: str
    spread: str
    inner: str
    """A row for each input and one for the constant. The first column goes straight to the output."""
    outer: str

    @classmethod
    def untrained(cls, table: Table, seed: int) -> "ScoringNetwork":
        random, inputs = np.random.default_rng(seed), len(table.names)
        inner = random.uniform(-1, 1, (inputs + 1, _UNITS + 1)) / np.sqrt(inputs)
        inner[:, 0], inner[-1, 0] = 0, -4
        outer = random.uniform(-1, 1, _UNITS) / np.sqrt(_UNITS)
        centre, spread = table.values.mean(axis=0, dtype=float), table.values.std(axis=0, dtype=float) + 0.05
        return cls(list(table.names), *map(_text, (centre, spread, inner, outer)))

    def __call__(self, table: Table) -> Floats:
        _, _, inner, outer = self._arrays
        parts = np.array_split(table.pick(tuple(self.names)), len(table) // _ROWS_AT_ONCE + 1)
        return np.concatenate([_forward(self._standard(rows), inner, outer)[1] for rows in parts])

    def trained(
        self, batches: Sequence[Batch], steps: int, rate: float, seed: int, progress: Progress
    ) -> "ScoringNetwork":
        """By AdamW, from these weights on. The batches' columns are those of `names`."""
        random = np.random.default_rng(seed)
        weights = [array.copy() for array in self._arrays[2:]]
        means, squares = ([np.zeros_like(array) for array in weights] for _ in range(2))
        standard = [self._standard(rows) for rows, _ in batches]
        order = np.concatenate([random.permutation(len(batches)) for _ in range(steps // len(batches) + 1)])
        for step, place in enumerate(order[:steps].tolist(), 1):
            progress("Training", step, steps)
            kept = random.integers(256, size=standard[place].shape, dtype=np.uint8) >= _DROPOUT * 256
            rows = standard[place] * kept / np.float32(1 - _DROPOUT)
            hidden, logits = _forward(rows, *weights)
            of_logits = batches[place][1](logits).astype(np.float32)
            back = np.c_[of_logits, of_logits[:, None] * weights[1] * (hidden > 0)]
            gradients = np.vstack([rows.T @ back, back.sum(axis=0)]), of_logits @ hidden
            size = rate * min(step / (_WARM_UP * steps), (1 - step / (steps + 1)) / (1 - _WARM_UP))
            constant = weights[0][-1, 0]
            for array in weights:
                array *= 1 - size * _DECAY
            weights[0][-1, 0] = constant
            for array, mean, square, gradient in zip(weights, means, squares, gradients, strict=True):
                mean += 0.1 * (gradient - mean)
                square += 0.001 * (gradient**2 - square)
                array -= size * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
        return ScoringNetwork(self.names, self.centre, self.spread, *map(_text, weights))

    def _standard(self, rows: Floats) -> Floats:
        """Clipped, so that a project unlike any in training gets no wild scores."""
        standard: Floats = np.clip((rows - self._arrays[0]) / self._arrays[1], -12, 12)
        return standard

    @cached_property
    def _arrays(self) -> list[Floats]:
        texts = self.centre, self.spread, self.inner, self.outer
        centre, spread, inner, outer = (np.array(text.split(), np.float32) for text in texts)
        return [centre, spread, inner.reshape(len(self.names) + 1, -1), outer]


def _forward(rows: Floats, inner: Floats, outer: Floats) -> tuple[Floats, Floats]:
    sums = rows @ inner[:-1] + inner[-1]
    hidden = np.maximum(sums[:, 1:], 0)
    return hidden, sums[:, 0] + hidden @ outer


def _text(numbers: Floats) -> str:
    return " ".join(f"{number:g}" for number in (np.round(numbers.astype(float), 4) + 0).ravel())
