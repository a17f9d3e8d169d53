"""Compare and correlate columns exactly, with any missing values, offsets and dtypes."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers._typing import Array

MAX_PAIRS_PER_BLOCK = 2**19  # A wide table's whole correlation matrix would not fit in memory.


class NumericColumn(NamedTuple):
    """A column in its own dtype, since float64 cannot tell integers beyond 2**53 apart."""

    values: np.ndarray  # The non-missing values.
    is_present: np.ndarray  # For each row, whether it has a value.


def read_column(column: pd.Series) -> NumericColumn:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        values = np.ascontiguousarray(column.to_numpy())
        if (is_present := np.isfinite(values)).all():
            return NumericColumn(values, is_present)
    values = column.dropna().infer_objects().to_numpy()
    if len(values) and values.dtype.kind not in "biuf":
        raise ValueError(f"Column {column.name!r} is not numeric. Encode it, or leave it out.")
    if values.dtype.kind == "f" and np.isinf(values).any():
        raise ValueError(f"Column {column.name!r} holds infinity. Replace it with a number or NaN.")
    return NumericColumn(values, column.notna().to_numpy())


def get_column_key(column: NumericColumn) -> Hashable:
    """Return a key that is equal for two columns iff their values and missing rows are."""
    values, is_present = column
    float_values = values.astype(float)
    float_values += 0.0  # Turns -0.0 into 0.0, whose bytes differ.
    is_large_integer = values.dtype.kind in "iu" and np.abs(float_values).max(initial=0) >= 2**53
    is_rounded = is_large_integer and float_values.tolist() != values.tolist()
    return tuple(values.tolist()) if is_rounded else float_values.tobytes(), is_present.tobytes()


def iter_correlations(columns: list[NumericColumn]) -> Iterator[Array]:
    """Yield, for each column but the first, Pearson's r with each earlier column.

    Each r uses the pairwise-complete rows, and is 0 where it is undefined.
    """
    is_present = np.array([column.is_present for column in columns])
    Z: Array = np.zeros(is_present.shape)  # One row for each column, with 0 for missing values.
    for z, (values, row_mask) in zip(Z, columns):
        if len(values):
            z[row_mask] = _normalize_column(values)
    is_complete = is_present.all()
    step = max(MAX_PAIRS_PER_BLOCK // len(Z), 1)
    for start in range(0, len(Z), step):
        block_slice, prefix_slice = slice(start, start + step), slice(start + step)
        if is_complete:
            r = Z[block_slice] @ Z[prefix_slice].T * (len(Z.T) > 2)  # Any two points lie on a line.
        else:
            r, is_inexact = _correlate_pairwise_complete(
                Z[block_slice], is_present[block_slice], Z[prefix_slice], is_present[prefix_slice]
            )
            for i, j in np.argwhere(np.tril(is_inexact, start - 1)):
                is_shared = is_present[start + i] & is_present[j]
                z_i, z_j = (
                    _normalize_column(columns[k].values[is_shared[is_present[k]]])
                    for k in (start + i, j)
                )
                r[i, j] = z_i @ z_j
        r = r.clip(-1, 1).round(12)  # So that rounding error never decides a tie.
        yield from (row[:index] for index, row in enumerate(r, start) if index)


def _normalize_column(values: np.ndarray) -> Array:
    """Return `values` centred and scaled to unit norm."""
    # Subtracting first, in a type that is exact, keeps small differences on a large offset.
    exact_dtype = np.uint64 if values.dtype.kind in "biu" else np.float64
    offsets = np.subtract(values, values.min(), dtype=exact_dtype, casting="unsafe")
    z = offsets / (offsets.max() or 1)  # So that the squares cannot overflow.
    z -= z.mean()
    z /= np.linalg.norm(z) or 1
    return z


def _correlate_pairwise_complete(
    A: Array, mask_a: Array, B: Array, mask_b: Array
) -> tuple[Array, np.ndarray]:
    """Return r between the rows of A and of B, and a mask of the pairs lost to cancellation."""
    mask_a, mask_b = mask_a.astype(float), mask_b.astype(float)
    counts = np.maximum(mask_a @ mask_b.T, 1)
    sum_a, sum_b = A @ mask_b.T, mask_a @ B.T
    sum_sq_a, sum_sq_b = A**2 @ mask_b.T, mask_a @ B.T**2
    scatter_a, scatter_b = sum_sq_a - sum_a**2 / counts, sum_sq_b - sum_b**2 / counts
    # Where the shared rows sit far from a column's mean, that subtraction leaves only rounding.
    is_inexact = (scatter_a < 1e-3 * sum_sq_a) | (scatter_b < 1e-3 * sum_sq_b)
    denominator = np.sqrt(np.maximum(scatter_a * scatter_b, 0))
    denominator[(counts <= 2) | (denominator == 0)] = np.inf
    return (A @ B.T - sum_a * sum_b / counts) / denominator, is_inexact & (counts > 2)
