import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

from eltor.learning.arrays import among, entries, products

MATRICES = arrays(np.float32, (4, 6), elements=st.sampled_from([0, 0, 0, 1, 2.5]))
ROWS = st.lists(st.integers(0, 3), max_size=5).map(lambda rows: np.array(rows, int))


@given(MATRICES, ROWS, MATRICES, ROWS)
def test_products_of_sparse_rows_are_those_of_dense_ones(one, rows, other, other_rows):
    cells = entries(sparse.csr_array(one), rows), entries(sparse.csr_array(other), other_rows)
    assert np.array_equal(products(*cells, (len(rows), len(other_rows)), 6), one[rows] @ other[other_rows].T)


@given(ROWS, st.frozensets(st.integers(0, 5)))
def test_among_is_membership(values, few):
    assert among(values, few).tolist() == [value in few for value in values]
