"""The two kinds of learnt function. Both give logits, and are stored as plain JSON values."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from eltor.core.progress import Progress, silent
from eltor.learning.arrays import Floats, Mask, sigmoid
from eltor.learning.table import Table

if TYPE_CHECKING:
    from lightgbm import Booster

BIAS = "bias"
Bounds = tuple[float | None, float | None]
"""The least and the greatest weight of a feature."""

_STATISTICS = re.compile(r"^(?:tree_sizes|split_gain|leaf_weight|leaf_count|internal_\w+)=.*\n", re.MULTILINE)
"""Most of a stored model, and of no use for prediction."""

_BOOSTING = {
    "objective": "binary",
    "learning_rate": 0.06,
    "num_leaves": 24,
    "min_data_in_leaf": 20,
    "feature_fraction": 0.3,
    "lambda_l2": 5,
    "max_bin": 63,
    "verbose": -1,
    # The same rows must give the same trees, on any number of cores.
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
}


@dataclass(frozen=True)
class Trees:
    """Gradient-boosted trees in LightGBM's text format."""

    text: str

    @classmethod
    def fit(
        cls,
        table: Table,
        labels: Mask | Floats,
        rounds: int,
        weights: Floats | None = None,
        offsets: Floats | None = None,
        progress: Progress = silent,
        **settings: Any,
    ) -> "Trees":
        """With `offsets`, the trees learn what to add to them. `settings` are LightGBM's."""
        import lightgbm

        rows = lightgbm.Dataset(
            table.values, labels, weight=weights, init_score=offsets, feature_name=[*table.names]
        )
        booster = lightgbm.train(
            _BOOSTING | settings,
            rows,
            rounds,
            callbacks=[lambda state: progress("Growing trees", state.iteration, rounds)],
        )
        return cls(_STATISTICS.sub("", booster.model_to_string().partition("\nfeature_importances:")[0]))

    def __call__(self, table: Table) -> Floats:
        booster, names = self._loaded
        return np.asarray(booster.predict(table.pick(names), raw_score=True, num_threads=1))

    @cached_property
    def _loaded(self) -> tuple["Booster", tuple[str, ...]]:
        import lightgbm

        booster = lightgbm.Booster(model_str=self.text)
        return booster, tuple(booster.feature_name())


@dataclass(frozen=True)
class Linear:
    weights: Mapping[str, float]
    """By feature; `BIAS` is the constant."""

    def __call__(self, table: Table) -> Floats:
        names, weights = self._terms
        # Not a matrix product, whose last digits depend on the number of rows.
        logits: Floats = (table.pick(names) * weights).sum(axis=1) + self.weights.get(BIAS, 0)
        return logits

    def refit(
        self,
        table: Table,
        labels: Mask,
        stiffness: float,
        offsets: Floats | float = 0,
        weights: Floats | float = 1,
        bounds: Mapping[str, Bounds] | None = None,
    ) -> "Linear":
        """Logistic regression that stays near these weights unless the rows say otherwise."""
        from scipy.optimize import minimize

        rows, scale = self._design(table)
        start = np.array(list(self.weights.values())) * scale

        def loss(scaled: Floats) -> tuple[float, Floats]:
            logits, moved = rows @ scaled + offsets, scaled - start
            misfit = np.sum(weights * (np.logaddexp(0, logits) - labels * logits))
            slope = (weights * (sigmoid(logits) - labels)) @ rows
            return misfit + stiffness * moved @ moved / 2, slope + stiffness * moved

        limits = [
            [None if limit is None else limit * factor for limit in (bounds or {}).get(name, (None, None))]
            for name, factor in zip(self.weights, scale, strict=True)
        ]
        return self._with(minimize(loss, start, jac=True, method="L-BFGS-B", bounds=limits).x / scale)

    def refit_ranking(self, table: Table, merits: Floats, lists: np.ndarray, stiffness: float) -> "Linear":
        """Pairwise least squares: within each list, differences of score follow differences of merit."""
        rows, scale = self._design(table)
        errors = merits - self(table)
        sizes = np.bincount(lists)[lists]
        centred = np.c_[rows, errors]
        centred -= (
            np.stack([np.bincount(lists, column) for column in centred.T], axis=1)[lists] / sizes[:, None]
        )
        moments = centred.T @ (centred / sizes[:, None])
        moved = np.linalg.solve(moments[:-1, :-1] + stiffness * np.eye(len(scale)), moments[:-1, -1])
        return self._with(np.array(list(self.weights.values())) + moved / scale)

    def _design(self, table: Table) -> tuple[Floats, Floats]:
        """Each column in units of its spread, so that one stiffness suits them all."""
        rows = (table | {BIAS: 1}).pick(tuple(self.weights)).astype(float)
        scale = np.where(rows.std(axis=0) > 1e-6, np.maximum(rows.std(axis=0), 0.05), 0.3)
        return rows / scale, scale

    def _with(self, weights: Floats) -> "Linear":
        return Linear(dict(zip(self.weights, np.round(weights, 4).tolist(), strict=True)))

    @cached_property
    def _terms(self) -> tuple[tuple[str, ...], Floats]:
        names = tuple(name for name in self.weights if name != BIAS)
        return names, np.array([self.weights[name] for name in names])
