"""Array types and the few array operations that several steps share."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Sparse = Any
"""A `scipy.sparse.csr_array`; scipy ships no types."""
Features = dict[str, Any]
"""Named columns. Each is an array with a value per row, or one number that holds for every row."""

TINY = 1e-9


def counts(rows: Sequence[Iterable[int]], width: int) -> Sparse:
    """How often each row lists each column."""
    listed = [list(row) for row in rows]
    starts = np.cumsum([0, *map(len, listed)], dtype=np.int32)
    columns = np.fromiter(chain.from_iterable(listed), np.int32, starts[-1])
    matrix = sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(rows), width))
    matrix.sum_duplicates()
    return matrix


def incidence(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Sparse:
    """1 in these cells. Its indices have 32 bits, and so have those of its products: a third less memory."""
    cells = rows.astype(np.int32), columns.astype(np.int32)
    return sparse.csr_array((np.ones(len(rows), np.float32), cells), shape)


def row_lengths(matrix: Sparse) -> Floats:
    lengths: Floats = np.sqrt(matrix.multiply(matrix).sum(axis=1))
    return lengths


def scale_rows(matrix: Sparse, factors: Floats) -> Sparse:
    scaled = matrix.copy()
    scaled.data *= np.repeat(factors, np.diff(matrix.indptr))
    return scaled


def unit_rows(matrix: Sparse) -> Sparse:
    return scale_rows(matrix, 1 / (row_lengths(matrix) + TINY))


def inverse_frequency(matrix: Sparse) -> Floats:
    """Per column, where each row is a document."""
    return rarity(np.bincount(matrix.indices, minlength=matrix.shape[1]), matrix.shape[0])


def rarity(holders: Ints, documents: int) -> Floats:
    """Near 0 for a term that every document holds, 1 for a term in none, whatever the number of documents."""
    rarities: Floats = 1 - np.log1p(holders, dtype=np.float32) / np.float32(np.log(documents + 2))
    return rarities


def entries(matrix: Sparse, rows: Ints) -> tuple[Ints, Ints, Floats]:
    """The stored cells of some rows: position in `rows`, column and value. Far quicker than slicing."""
    starts = matrix.indptr[rows]
    sizes = matrix.indptr[rows + 1] - starts
    position = np.repeat(np.arange(len(rows)), sizes)
    cells = np.arange(len(position)) + (starts - (np.cumsum(sizes) - sizes))[position]
    return position, matrix.indices[cells], matrix.data[cells]


def weighted_rows(matrix: Sparse, rows: Ints, weights: Floats) -> Floats:
    """The weighted sum of some rows, as a dense vector."""
    position, columns, values = entries(matrix, rows)
    return np.bincount(columns, values * weights[position], matrix.shape[1]).astype(np.float32)


def best(values: Floats, count: int) -> Ints:
    """The positions of the largest values, largest first; of equal values, the earliest."""
    if len(values) <= count:
        return np.argsort(-values, kind="stable")
    kept = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return kept[np.argsort(-values[kept], kind="stable")[:count]]


def ranks(values: Floats) -> Ints:
    """For each value, how many are larger."""
    return np.searchsorted(np.sort(-values), -values)


def logit(probabilities: Floats) -> Floats:
    clipped = np.clip(probabilities, 1e-6, 1 - 1e-6)
    odds: Floats = np.log(clipped / (1 - clipped))
    return odds


def sigmoid(logits: Floats) -> Floats:
    probabilities: Floats = 1 / (1 + np.exp(-np.clip(logits, -30, 30)))
    return probabilities
