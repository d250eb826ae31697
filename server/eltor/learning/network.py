"""A neural network with one hidden layer. scikit-learn trains it; running it needs only numpy."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eltor.learning.arrays import Floats, Mask
from eltor.learning.table import Table

_UNITS = 48
_EPOCHS = 55
_DROPOUT = 0.2
_MAX_DEVIATIONS = 6


@dataclass(frozen=True)
class Perceptron:
    """Gives logits. Its fields are plain lists, so that it can be stored as JSON."""

    inputs: Sequence[str]
    centres: Sequence[float]
    scales: Sequence[float]
    hidden: Sequence[Sequence[float]]
    """For each unit: its weight in the output, its bias, and its weight for each input."""
    bias: float

    def __call__(self, table: Table) -> Floats:
        names, centres, scales, hidden = self._arrays
        units = _standardised(table.pick(names), centres, scales) @ hidden[:, 2:].T + hidden[:, 1]
        logits: Floats = np.maximum(units, 0) @ hidden[:, 0] + self.bias
        return logits

    @classmethod
    def mean_of(cls, networks: Sequence["Perceptron"]) -> "Perceptron":
        """They must standardise alike."""
        hidden = [
            [round(unit[0] / len(networks), 5), *unit[1:]] for network in networks for unit in network.hidden
        ]
        first = networks[0]
        return cls(
            first.inputs, first.centres, first.scales, hidden, float(np.mean([n.bias for n in networks]))
        )

    @classmethod
    def fit(cls, table: Table, labels: Mask, weights: Floats, usable: Mask, seed: int) -> "Perceptron":
        """Learns from the `usable` rows, and standardises by all."""
        from sklearn.neural_network import MLPClassifier

        values = table.values.astype(np.float32)
        # A rare flag has little spread, and must not become a huge number.
        scales = np.maximum(values.std(axis=0), 0.15 * np.abs(values).max(axis=0).clip(0.2, 1)).round(3)
        centres = values.mean(axis=0).round(3)
        rows, random = _standardised(values[usable], centres, scales), np.random.default_rng(seed)
        network = MLPClassifier((_UNITS,), alpha=0.1, batch_size=128, random_state=seed)
        for _ in range(_EPOCHS):
            kept = random.random(rows.shape, np.float32) > _DROPOUT
            network.partial_fit(
                rows * kept / np.float32(1 - _DROPOUT), labels[usable], weights[usable], [False, True]
            )
        (first, second), (biases, bias) = network.coefs_, network.intercepts_
        hidden = np.c_[second, biases, first.T].astype(float).round(3)
        return cls(
            table.names,
            centres.astype(float).round(3).tolist(),
            scales.astype(float).round(3).tolist(),
            hidden.tolist(),
            float(bias[0]),
        )

    @cached_property
    def _arrays(self) -> tuple[tuple[str, ...], Floats, Floats, Floats]:
        centres, scales, hidden = (
            np.array(part, np.float32) for part in (self.centres, self.scales, self.hidden)
        )
        return tuple(self.inputs), centres, scales, hidden


def _standardised(values: Floats, centres: Floats, scales: Floats) -> Floats:
    return np.clip((values - centres) / scales, -_MAX_DEVIATIONS, _MAX_DEVIATIONS)
