"""Names for the kinds of array that pass between the parts."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats: TypeAlias = NDArray[np.floating]
Indices: TypeAlias = NDArray[np.integer]
Mask: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = "csr_array[np.float32, tuple[int, int]]"

# The most cells of a dense users x films or films x films array that exist at one time.
BLOCK_CELLS = 2**21


def blocks(rows: int, width: int) -> list[Indices]:
    """Split `range(rows)` into runs short enough that run x `width` stays within BLOCK_CELLS."""
    size = max(BLOCK_CELLS // max(width, 1), 1)
    return [np.arange(start, min(start + size, rows)) for start in range(0, rows, size)]


def pick(matrix: Sparse, columns: Indices) -> Floats:
    """`np.take_along_axis` for a sparse matrix: from each row, the entries at its own columns."""
    rows = np.repeat(np.arange(len(columns)), columns.shape[1])
    return np.asarray(matrix[rows, columns.ravel()]).reshape(columns.shape)


def pair_products(left: Floats, right: Floats, rows: Indices, columns: Indices) -> Floats:
    """`(left @ right.T)[rows, columns]`, without the rest of the product."""
    products = np.empty(len(rows), np.result_type(left, right))
    for pairs in blocks(len(rows), 8 * left.shape[1]):  # small enough to stay in the cache
        products[pairs] = np.vecdot(left[rows[pairs]], right[columns[pairs]])
    return products


def add_into(dense: Floats, matrix: Sparse) -> None:
    """`dense += matrix`, in place."""
    starts = np.arange(len(dense)) * dense.shape[1]
    cells = np.repeat(starts, np.diff(matrix.indptr)) + matrix.indices
    np.add.at(dense.reshape(-1, copy=False), cells, matrix.data)
