"""Means and scatter matrices: the single pass over the data that PCA, LDA and QDA share."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from helpers._numerics.blocks import RowIndices, iter_centered_blocks, take_rows
from helpers._numerics.linalg import compute_cholesky, compute_eigenpairs, compute_stable_whitener
from helpers._numerics.validation import ColumnNames, check_finite, format_columns
from helpers._typing import Array

# Cross-products square the condition number, so smaller eigenvalues have too few correct digits.
MIN_EIGENVALUE_RATIO = 1e-10
MIN_SQUARABLE_VALUE = 1e-140
# The roundoff of these routines, relative to a column's standard deviation, is below this.
ROUNDOFF_TOLERANCE = 1e-12
# A direction counts towards the rank if its standard deviation exceeds this many resolutions.
RANK_THRESHOLD = 2.0


class Scatter(NamedTuple):
    """A scatter matrix S, stored as itself or as a smaller factor R with `R.T @ R == S`."""

    values: Array
    is_factored: bool

    def to_matrix(self) -> Array:
        return self.values.T @ self.values if self.is_factored else self.values

    def multiply(self, W: Array) -> Array:
        return self.values.T @ (self.values @ W) if self.is_factored else self.values @ W


class CenteredData:
    """The rows of X, each minus the mean of its group. By default all rows form one group.

    `scatter` is `centered.T @ centered`, accumulated in float64 without a copy of X, and
    `sums_of_squares` is its diagonal. `std` is each column's standard deviation, with divisor n.
    """

    @np.errstate(invalid="ignore", over="ignore")  # `check_moments` reports NaN and infinity.
    def __init__(self, X: Array, groups: Sequence[RowIndices] = ()) -> None:
        self._X, self._groups = X, groups or [range(len(X))]
        counts = [len(row_indices) for row_indices in self._groups]
        self.n, p = sum(counts), X.shape[1]
        self.is_tall = self.n > p  # Otherwise the p × p scatter is computed only on access.
        self.means, corrections = np.empty((len(counts), p)), np.zeros((len(counts), p))
        cross_products = np.zeros((p, p) if self.is_tall else 0)
        for k, row_indices in enumerate(self._groups):
            # Shifting by an approximate mean prevents cancellation when the offset is large.
            # The shift is relative to one row, so it is exact for a constant column.
            sample = take_rows(X, row_indices[:: 1 + counts[k] // 16])
            shift = sample[0] + (sample - sample[0]).sum(axis=0) / len(sample)
            for block in iter_centered_blocks(X, shift, row_indices):
                corrections[k] += np.ones(len(block)) @ block / counts[k]
                if self.is_tall:
                    cross_products += block.T @ block
            self.means[k] = shift + corrections[k]
        if self.is_tall:
            self.scatter = cross_products - (corrections.T * counts) @ corrections
            self.sums_of_squares = np.maximum(self.scatter.diagonal(), 0)
        else:
            self.sums_of_squares = np.einsum("ij,ij->j", self.factor, self.factor)

    @property
    def std(self) -> Array:
        return np.sqrt(self.sums_of_squares / self.n)

    def iter_blocks(self) -> Iterator[Array]:
        for row_indices, mean in zip(self._groups, self.means):
            yield from iter_centered_blocks(self._X, mean, row_indices)

    def get_compact_scatter(self) -> Scatter:
        """Return the scatter in a form that holds no reference to X."""
        return Scatter(self.scatter, False) if self.is_tall else Scatter(self.factor, True)

    @cached_property
    def scatter(self) -> Array:
        return self.factor.T @ self.factor

    @cached_property
    def factor(self) -> Array:
        """R with `R.T @ R == scatter` and at most p rows, as accurate as the centred rows."""
        if not self.is_tall:
            return np.vstack(list(self.iter_blocks()))
        correlation, norms = _split_scatter(self.scatter)
        if compute_stable_whitener(correlation) is not None:
            return compute_cholesky(correlation) * norms
        # Some columns are nearly collinear, and their residual was lost to roundoff. On the
        # principal axes that residual has columns of its own, so accumulate again there.
        _, axes = compute_eigenpairs(correlation)
        rotation = axes / np.where(norms > 0, norms, np.inf)[:, None]
        scatter = np.zeros_like(correlation)
        for block in self.iter_blocks():
            rotated_block = block @ rotation
            scatter += rotated_block.T @ rotated_block
        correlation, rotated_norms = _split_scatter(scatter)
        eigenvalues, eigenvectors = compute_eigenpairs(correlation)
        return (eigenvectors * np.sqrt(eigenvalues)).T * rotated_norms @ axes.T * norms

    def compute_eigenpairs_from_gram(self, count: int) -> tuple[Array, Array]:
        """Return the covariance's `count` largest eigenpairs, from the n × n Gram matrix."""
        eigenvalues, eigenvectors = compute_eigenpairs(self.factor @ self.factor.T, count)
        eigenvectors /= np.sqrt(np.where(eigenvalues > 0, eigenvalues, np.inf))
        return eigenvalues / (self.n - 1), (eigenvectors.T @ self.factor).T

    def refine_with_svd(
        self, eigenvalues: Array, eigenvectors: Array, m: int
    ) -> tuple[Array, Array]:
        """Recompute the covariance's eigenpairs by SVD if roundoff affects the first m."""
        if eigenvalues[m - 1] >= MIN_EIGENVALUE_RATIO * eigenvalues[0]:
            return eigenvalues, eigenvectors
        # With the columns in descending norm, the SVD keeps small components beside a huge column.
        order = np.argsort(-self.sums_of_squares, kind="stable")
        _, singular_values, Vh = np.linalg.svd(self.factor[:, order], full_matrices=False)
        return singular_values**2 / (self.n - 1), Vh.T[np.argsort(order)]


def center_data(X: Array, column_names: ColumnNames) -> CenteredData:
    centered_data = CenteredData(X)
    check_moments(X, centered_data.means, centered_data.std, column_names)
    return centered_data


def check_moments(X: Array, means: Array, std: Array, column_names: ColumnNames) -> None:
    """Raise ValueError if a value of X is missing, or its square is out of range."""
    check_finite(X, std, column_names)
    magnitudes = np.maximum(np.abs(means).max(axis=0), std)
    if (is_too_small := (magnitudes > 0) & (magnitudes < MIN_SQUARABLE_VALUE)).any():
        message_prefix = f"The values in {format_columns(column_names, is_too_small)}"
        raise ValueError(f"{message_prefix} are too small to square. Change their units.")


def compute_resolution(epsilons: Array, mean: Array, std: Array) -> Array:
    """Return, for each column, the standard deviation that roundoff alone could produce."""
    return epsilons * np.hypot(mean, std) + ROUNDOFF_TOLERANCE * std


def _split_scatter(scatter: Array) -> tuple[Array, Array]:
    """Return the correlation matrix and the column norms, which may be zero."""
    norms = np.sqrt(scatter.diagonal().clip(min=0))
    divisors = np.where(norms > 0, norms, np.inf)
    correlation = scatter / divisors / divisors[:, None]
    np.fill_diagonal(correlation, 1)
    return correlation, norms
