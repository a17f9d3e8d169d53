"""Process a matrix in blocks of rows, so that the working set stays in the CPU cache."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import blas

from helpers._typing import Array

RowIndices = NDArray[np.intp] | range

BLOCK_SIZE = 2**17  # One megabyte of float64.
MIN_BLOCK_ROWS = 1024
MIN_ROW_MAJOR_WIDTH = 32  # NumPy iterates slowly along shorter rows.
# With a mean within this many standard deviations of zero, skipping the centring loses one digit.
MAX_UNCENTERED_OFFSET = 16


def take_rows(X: Array, row_indices: RowIndices) -> Array:
    """Return a float64 copy of `X[row_indices]`, gathered in the memory order of X."""
    if isinstance(row_indices, range):
        return X[row_indices.start : row_indices.stop : row_indices.step].astype(float)
    rows = X.T.take(row_indices, axis=1).T if X.flags.f_contiguous else X[row_indices]
    return rows.astype(float, copy=False)


def iter_centered_blocks(
    X: Array, center: Array, row_indices: RowIndices | None = None
) -> Iterator[Array]:
    """Yield `X[row_indices] - center` in blocks, by default for all rows."""
    row_indices = range(len(X)) if row_indices is None else row_indices
    step = _get_block_row_count(X)
    for start in range(0, len(row_indices), step):
        block = take_rows(X, row_indices[start : start + step])
        block -= center
        yield block


@np.errstate(invalid="ignore", over="ignore")  # The caller reports NaN and infinity.
def project_rows(X: Array, mean: Array, W: Array, std: Array) -> Array:
    """Return `(X - mean) @ W`. `std` is the standard deviation of each column."""
    if (np.abs(mean) > MAX_UNCENTERED_OFFSET * std).any():
        return np.vstack([block @ W for block in iter_centered_blocks(X, mean)])
    Z = (W.T @ X.T).T  # Column-major, which makes a reduction across the columns fast.
    Z -= mean @ W
    return Z


@np.errstate(invalid="ignore", over="ignore")
def compute_squared_distances(
    X: Array, mean: Array, basis: Array | None, centroids: Array, whiteners: list[Array]
) -> Array:
    """Return shape (n, K): the squared norm of `(row - centroid) @ whitener` for each class.

    `centroids` are relative to `mean`, in `basis`. Each whitener must be upper triangular.
    """
    distances, step = np.empty((len(centroids), len(X))), _get_block_row_count(X)
    centers = centroids + mean if basis is None else centroids
    for start in range(0, len(X), step):
        row_slice = slice(start, start + step)
        block = X[row_slice] if basis is None else (X[row_slice] - mean) @ basis
        block = np.asarray(block, order="F" if block.shape[1] < MIN_ROW_MAJOR_WIDTH else "C")
        for k, (center, whitener) in enumerate(zip(centers, whiteners)):
            z = _multiply_triangular(block - center, whitener)
            distances[k, row_slice] = np.einsum("ij,ij->i", z, z)
    return distances.T


def _multiply_triangular(rows: Array, R: Array) -> Array:
    """Return `rows @ R` for an upper triangular R, in place and with half the operations."""
    if rows.flags.f_contiguous:
        return blas.dtrmm(1.0, R.T, rows, side=1, lower=1, trans_a=1, overwrite_b=True)
    return blas.dtrmm(1.0, R.T, rows.T, lower=1, overwrite_b=True).T


def _get_block_row_count(X: Array) -> int:
    return max(BLOCK_SIZE // X.shape[1], MIN_BLOCK_ROWS)
