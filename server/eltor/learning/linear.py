"""Linear functions of named features, and three ways to fit them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eltor.learning.arrays import Floats, Ints, Mask, sigmoid
from eltor.learning.table import Table


@dataclass(frozen=True)
class Linear:
    """A weighted sum of the columns that it names. A constant is a column like any other."""

    weights: Mapping[str, float]

    def __call__(self, table: Table) -> Floats:
        names, weights = self._terms
        sums: Floats = table.pick(names) @ weights
        return sums

    @classmethod
    def of(cls, names: Sequence[str], weights: Floats) -> "Linear":
        return cls({name: float(f"{weight:.4g}") for name, weight in zip(names, weights, strict=True)})

    @cached_property
    def _terms(self) -> tuple[tuple[str, ...], Floats]:
        return tuple(self.weights), np.array(list(self.weights.values()), np.float32)


def fit_logistic(
    rows: Floats, labels: Mask, weights: Floats, l2: Floats | float, offsets: Floats | float = 0
) -> Floats:
    """The weights to add to `offsets`, which scikit-learn's regression cannot take."""

    def loss(fitted: Floats) -> tuple[float, Floats]:
        logits = rows @ fitted + offsets
        return float(weights @ (np.logaddexp(0, logits) - labels * logits)), (
            weights * (sigmoid(logits) - labels)
        ) @ rows

    return _minimise(loss, l2, np.zeros(rows.shape[1], bool))


def fit_softmax(rows: Floats, lists: Ints, shares: Floats, l2: Floats | float, not_negative: Mask) -> Floats:
    """Ranks the rows within each of the ascending `lists`. `shares` weigh the right rows, and are 0 for the others."""
    starts, totals = np.flatnonzero(np.diff(lists, prepend=-1)), np.bincount(lists, shares)

    def loss(fitted: Floats) -> tuple[float, Floats]:
        scores = rows @ fitted.astype(rows.dtype)
        scores = scores - np.maximum.reduceat(scores, starts)[lists]
        logs = scores - np.log(np.bincount(lists, np.exp(scores)))[lists]
        return -float(shares @ logs), (totals[lists] * np.exp(logs) - shares).astype(rows.dtype) @ rows

    return _minimise(loss, l2, not_negative)


def fit_differences(rows: Floats, values: Floats, lists: Ints, weights: Floats, l2: Floats | float) -> Floats:
    """Pairwise least squares: within each list, differences of score follow differences of value."""
    columns = np.c_[rows, values]
    sums = np.stack([np.bincount(lists, column * weights) for column in columns.T], axis=1)
    columns -= (sums / np.bincount(lists, weights)[:, None])[lists]
    moments = columns.T @ (columns * weights[:, None])
    return np.linalg.solve(moments[:-1, :-1] + l2 * np.eye(rows.shape[1]), moments[:-1, -1])


def _minimise(
    loss: Callable[[Floats], tuple[float, Floats]], l2: Floats | float, not_negative: Mask
) -> Floats:
    from scipy.optimize import minimize

    def penalised(fitted: Floats) -> tuple[float, Floats]:
        misfit, slope = loss(fitted)
        return misfit + float(np.sum(l2 * fitted**2)), slope + 2 * l2 * fitted

    bounds = [(0 if is_bounded else None, None) for is_bounded in not_negative]
    found = minimize(penalised, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-6)
    return np.asarray(found.x)
