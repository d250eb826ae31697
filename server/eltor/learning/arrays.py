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
Cells = tuple[Ints, Ints, Floats]
"""Of some rows of a sparse matrix: the position among those rows, the column and the value."""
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


def entries(matrix: Sparse, rows: Ints) -> Cells:
    """Far quicker than slicing."""
    starts = matrix.indptr[rows]
    sizes = matrix.indptr[rows + 1] - starts
    position = np.arange(len(rows)).repeat(sizes)
    cells = np.arange(len(position)) + (starts - sizes.cumsum() + sizes).repeat(sizes)
    # Indexing with 32 bits would convert them at each use.
    return position, matrix.indices[cells].astype(int), matrix.data[cells]


def weighted_rows(matrix: Sparse, rows: Ints, weights: Floats) -> Floats:
    """The weighted sum of some rows, as a dense vector."""
    position, columns, values = entries(matrix, rows)
    return np.bincount(columns, values * weights[position], matrix.shape[1]).astype(np.float32)


def dense_row(matrix: Sparse, row: int) -> Floats:
    cells, found = slice(*matrix.indptr[row : row + 2]), np.zeros(matrix.shape[1], np.float32)
    found[matrix.indices[cells]] = matrix.data[cells]
    return found


def products(cells: Cells, others: Cells, shape: tuple[int, int], width: int) -> Floats:
    """The dot product of each row of `cells` with each of `others`, over only the columns that both use."""
    (position, columns, values), (other, other_columns, other_values) = cells, others
    is_used, slots = np.zeros(width, bool), np.zeros(width, np.int32)
    is_used[other_columns] = True
    kept = is_used[columns].nonzero()[0]
    slots[columns[kept]] = 1
    shared = slots.nonzero()[0]
    slots[shared] = np.arange(1, len(shared) + 1)
    dense = np.zeros((len(shared) + 1, shape[1]), np.float32)
    dense[slots[other_columns], other] = other_values
    starts = position[kept].searchsorted(np.arange(shape[0] + 1)).astype(np.int32)
    found: Floats = (
        sparse.csr_array((values[kept], slots[columns[kept]], starts), (shape[0], len(dense))) @ dense
    )
    return found


def among(values: Ints, few: Iterable[int]) -> Mask:
    """As `np.isin`, without the time that it takes to choose a method."""
    found: Mask = (values == np.fromiter(few, int)[:, None]).any(axis=0)
    return found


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
