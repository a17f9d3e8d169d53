"""Class counts, means and scatter matrices, in a numerically stable basis."""

from collections.abc import Iterator
from functools import partial
from typing import Any, Literal

import numpy as np

from helpers._numerics.labels import encode_labels
from helpers._numerics.linalg import (
    compute_cholesky,
    compute_stable_whitener,
    invert_triangular,
    is_norm_below,
)
from helpers._numerics.moments import (
    RANK_THRESHOLD,
    CenteredData,
    check_moments,
    compute_resolution,
)
from helpers._numerics.validation import ColumnNames, format_columns
from helpers._typing import Array

Shrinkage = float | Literal["auto"] | None


def estimate_shrinkage(gram: Array, fourth_moment_sum: Any, n: int, p: Any) -> Array:
    """Return the shrinkage intensity of Ledoit and Wolf (2004), over any leading batch axes.

    With R the n × p standardised residuals, `gram` is `R.T @ R` or `R @ R.T`, and
    `fourth_moment_sum` is the sum of the fourth powers of the rows' norms.
    """
    squared_norm = np.square(gram / n).sum(axis=(-2, -1))
    target_distance = squared_norm - np.linalg.trace(gram / n) ** 2 / p
    sampling_error = (fourth_moment_sum / n - squared_norm) / n
    is_defined = (p > 1) & (target_distance > 0)
    return np.clip(sampling_error / np.where(is_defined, target_distance, np.inf), 0, 1)


class ClassStatistics:
    """The counts, means and scatter matrices of the classes in X.

    Scatter is expressed in the original columns where that is well-conditioned. Where columns are
    redundant, nearly collinear or outnumber the rows, it is expressed in `basis`, and
    `to_original_basis` converts directions back. `deviations` (the class means minus the overall
    mean) and `diagonal` (the pooled covariance's diagonal) are in the same coordinates.

    epsilons: the machine epsilon of each column's input dtype.
    per_class: keep each class's scatter separate.
    pooling: whether the caller mixes each class's covariance with the pooled one.
    """

    def __init__(
        self,
        X: Array,
        y: Any,
        epsilons: Array,
        column_names: ColumnNames = None,
        *,
        shrinkage: Shrinkage = None,
        ddof: int = 1,
        per_class: bool = False,
        pooling: float = 0.0,
    ) -> None:
        self.n = n = len(X)
        self.classes, codes = encode_labels(y, n)
        groups = [(codes == k).nonzero()[0] for k in range(len(self.classes))]
        group_lists = [[group] for group in groups] if per_class else [groups]
        self.partitions = [CenteredData(X, group_list) for group_list in group_lists]
        self._format_columns = partial(format_columns, column_names)

        self.counts = np.array([len(group) for group in groups])
        self.means = np.concatenate([partition.means for partition in self.partitions])
        S_W_diagonal = np.add.reduce([partition.sums_of_squares for partition in self.partitions])
        within_std = np.sqrt(S_W_diagonal / n)
        check_moments(X, self.means, within_std, column_names)
        self.mean = self.means[0] + self.counts @ (self.means - self.means[0]) / n
        deviations = self.means - self.mean
        self.std = np.sqrt((S_W_diagonal + self.counts @ deviations**2) / n)
        self._resolution = compute_resolution(epsilons, self.mean, self.std)
        self._is_varying = self.std > RANK_THRESHOLD * self._resolution
        self._check_within_class_variance(within_std)
        self.pooled_variances = S_W_diagonal / (n - ddof * len(groups))
        self._pooled_std = np.sqrt(self.pooled_variances)

        self.shrinkage = float(
            self._estimate_shrinkage() if shrinkage == "auto" else shrinkage or 0
        )
        self._is_unregularized_qda = per_class and not (self.shrinkage or pooling)
        find_basis = self._find_row_space_basis if self.shrinkage else self._find_full_rank_basis
        self.basis = find_basis(deviations)
        if self.basis is None:
            self.deviations, self.diagonal = deviations, np.diag(self.pooled_variances)
        else:
            self.deviations, self.diagonal = deviations @ self.basis, np.eye(self.basis.shape[1])

    def iter_scatters(self) -> Iterator[Array]:
        """Yield each class's scatter matrix if `per_class`, and otherwise their sum."""
        for partition in self.partitions:
            if self.basis is None:
                yield partition.scatter
            else:
                factor = partition.factor @ self.basis
                yield factor.T @ factor

    def compute_within_scatter(self) -> Array:
        return sum(self.iter_scatters(), np.zeros(self.diagonal.shape))

    def to_original_basis(self, directions: Array) -> Array:
        return directions if self.basis is None else self.basis @ directions

    def compute_whitener(self, covariance: Array, class_index: int = 0) -> Array:
        """Return the upper triangular matrix A for which `A.T @ covariance @ A` is the identity."""
        try:
            if not self._is_unregularized_qda:
                return invert_triangular(compute_cholesky(covariance))
            partition = self.partitions[class_index]
            whitener = compute_stable_whitener(covariance)
            if whitener is None:  # The covariance has lost digits that its factor still holds.
                factor = partition.factor if self.basis is None else partition.factor @ self.basis
                whitener = np.linalg.inv(np.linalg.qr(factor, mode="r"))
                whitener *= np.sqrt(np.square(factor).sum() / covariance.trace())
            roundoff = self.to_original_basis(whitener) * self._resolution[:, None]
            if partition.n > len(whitener) and is_norm_below(roundoff, 1):
                return whitener
        except np.linalg.LinAlgError:
            if self.shrinkage:
                raise ValueError(
                    f"The covariance is singular with shrinkage={self.shrinkage:g}. "
                    "Increase `shrinkage` (maximum 1)."
                ) from None
        raise self._create_singular_class_error(class_index)

    def _check_within_class_variance(self, within_std: Array) -> None:
        if not self._is_varying.any():
            raise ValueError("Every column of X is constant, so nothing separates the classes.")
        if (is_constant := self._is_varying & (within_std < self._resolution)).any():
            raise ValueError(
                f"The within-class variance is zero in {self._format_columns(is_constant)}, yet "
                "the class means differ there: that reveals the label, and shrinkage cannot help. "
                "Drop it, or add rows if each class has only one."
            )

    def _divide_columns(self, rows: Any, scales: Array) -> Array:
        """Return `rows / scales`, with zero in each constant column."""
        return rows / np.where(self._is_varying, scales, np.inf)

    def _stack_within_factors(self) -> Array:
        return np.vstack([partition.factor for partition in self.partitions])

    def _estimate_shrinkage(self) -> float:
        p = self._is_varying.sum()
        factor = self._divide_columns(self._stack_within_factors(), self._pooled_std)
        gram = factor @ factor.T if len(factor) < p else factor.T @ factor
        blocks = (block for partition in self.partitions for block in partition.iter_blocks())
        precisions = self._divide_columns(1, self.pooled_variances)
        fourth_moment_sum = sum(np.square(block**2 @ precisions).sum() for block in blocks)
        return float(estimate_shrinkage(gram, fourth_moment_sum, self.n, p))

    def _find_row_space_basis(self, deviations: Array) -> Array | None:
        """Return standardised directions that span the rows. Outside them the classes are equal."""
        if self._is_varying.all() and self.n + len(deviations) >= len(self.mean):
            return None
        rows = np.vstack([self._stack_within_factors(), deviations])
        scales = self._pooled_std[self._is_varying, None]
        span = np.linalg.qr(rows.T[self._is_varying] / scales).Q
        basis = np.zeros((len(self.mean), span.shape[1]))
        basis[self._is_varying] = span / scales
        return basis

    def _find_full_rank_basis(self, deviations: Array) -> Array | None:
        """Return the directions that vary by more than roundoff, or None if all columns do."""
        n, K = self.n, len(deviations)
        if self._is_varying.all() and n - K >= len(self.mean):
            S_W = np.add.reduce([partition.scatter for partition in self.partitions])
            A = compute_stable_whitener(S_W / n)
            if A is not None and is_norm_below(A * self._resolution[:, None], 1 / RANK_THRESHOLD):
                return None
        scales = self._divide_columns(1, self._resolution)
        within_factor = self._stack_within_factors() * scales / np.sqrt(n)
        between_factor = np.sqrt(self.counts / n)[:, None] * deviations * scales
        total_factor = np.vstack([within_factor, between_factor])
        _, singular_values, Vh = np.linalg.svd(total_factor, full_matrices=False)
        span = Vh[singular_values > RANK_THRESHOLD].T
        if n - K < span.shape[1]:
            raise ValueError(
                f"{n} rows in {K} classes are too few for {self._is_varying.sum()} "
                "columns: the within-class scatter is singular. "
                'Set shrinkage="auto", or reduce the columns with PCA first.'
            )
        _, singular_values, Vh = np.linalg.svd(within_factor @ span, full_matrices=False)
        if singular_values[-1] <= 1:
            raise ValueError(
                f"A combination of {self._format_direction(span @ Vh[-1])} is constant within "
                "every class, yet the classes differ in it: the within-class scatter is singular. "
                'Leave one of them out, or set shrinkage="auto".'
            )
        return span @ Vh.T / singular_values * scales[:, None]

    def _format_direction(self, direction: Array) -> str:
        """Name the columns that contribute to `direction`, which is in units of resolution."""
        weights = np.abs(direction) * self._divide_columns(self._pooled_std, self._resolution)
        return self._format_columns(weights > 0.01 * weights.max())

    def _create_singular_class_error(self, class_index: int) -> ValueError:
        partition, rank = self.partitions[class_index], len(self.diagonal)
        is_constant = self._is_varying & (partition.std < self._resolution)
        variance_cause = f"zero variance in {self._format_columns(is_constant)}"
        if partition.n <= rank:
            cause = f"it needs at least {rank + 1} rows and has {partition.n}"
            cause += f", with {variance_cause}" if is_constant.any() and partition.n > 1 else ""
        elif is_constant.any():
            cause = f"it has {variance_cause}"
        else:
            span = np.linalg.qr(self.to_original_basis(np.eye(rank)) * self._resolution[:, None]).Q
            factor = self._divide_columns(partition.factor, self._resolution)
            null_vector = span @ np.linalg.svd(factor @ span).Vh[-1]
            cause = f"a combination of {self._format_direction(null_vector)} is constant within it"
        return ValueError(
            f"The covariance of class {str(self.classes[class_index])!r} is singular: {cause}. "
            "Set shrinkage or pooling above 0, or use LDA."
        )
