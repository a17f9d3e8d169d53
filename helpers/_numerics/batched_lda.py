"""Cross-validated predictions of equal-prior LDA, for many labellings of the same rows at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers._numerics.class_statistics import ClassStatistics, Shrinkage, estimate_shrinkage
from helpers._numerics.validation import ColumnNames
from helpers._typing import Array

MAX_BATCH_ELEMENTS = 2**22  # 32 MB of float64.
# A permuted labelling can make the within-class scatter singular. This ridge takes its limit.
RIDGE = 1e-12


class BatchedLDA:
    """LDA in each of `folds`. It raises what `LDA.fit` would raise for the labels y.

    Without shrinkage, a fold's total scatter does not depend on the labels. After whitening by it
    once, each labelling needs only its class means and a K × K solve (Woodbury's identity).
    """

    def __init__(
        self,
        X: Array,
        y: NDArray[Any],
        folds: Sequence[tuple[np.ndarray, np.ndarray]],
        epsilons: Array,
        column_names: ColumnNames,
        shrinkage: Shrinkage,
    ) -> None:
        self._folds, self._shrinkage, self._whiteners = folds, shrinkage, []
        for train_indices, _ in folds:
            statistics = ClassStatistics(
                X[train_indices], y[train_indices], epsilons, column_names, shrinkage=shrinkage
            )
            if not shrinkage:
                deviations = statistics.deviations
                S_B = deviations.T * statistics.counts @ deviations
                whitener = statistics.compute_whitener(statistics.compute_within_scatter() + S_B)
                self._whiteners.append(statistics.to_original_basis(whitener))
        self._class_count = len(np.unique(y))
        # The last column, of ones, turns a sum over a class's rows into its count.
        self._X = np.ones((len(X), X.shape[1] + 1))
        np.subtract(X, X[folds[0][0]].mean(axis=0, dtype=float), out=self._X[:, :-1])
        size_per_labelling = X.size if shrinkage else self._class_count * max(X.shape)
        self.batch_size = max(MAX_BATCH_ELEMENTS // size_per_labelling, 1)

    def predict(self, codes: NDArray[Any]) -> list[NDArray[Any]]:
        """Return, per fold, the class indices of shape (batch, n_test). `codes` is (batch, n)."""
        total_sums, predictions = self._sum_by_class(codes, self._X), []
        for fold_index, (train, test) in enumerate(self._folds):
            weights = np.bincount(train, minlength=len(self._X)) - 1
            row_indices = np.flatnonzero(weights)  # Subtracting the excluded rows is less work.
            excluded_rows = self._X[row_indices] * weights[row_indices, None]
            sums = total_sums + self._sum_by_class(codes.take(row_indices, axis=1), excluded_rows)
            counts, center = sums[..., -1:], sums[0].sum(axis=0)[:-1] / len(train)
            means = (sums[..., :-1] - counts * center) / np.maximum(counts, 1)
            if self._shrinkage:
                slopes = self._solve_shrunk(self._X[train, :-1] - center, codes[:, train], means)
            else:
                slopes = _solve_whitened(self._whiteners[fold_index], means, counts)
            intercepts = -np.sum(slopes * (means / 2 + center), axis=-1, keepdims=True)
            coefficients = np.concatenate([slopes, intercepts], axis=-1)
            scores = _multiply_stacked(coefficients, self._X[test].T)
            scores[counts[..., 0] == 0] = -np.inf
            predictions.append(_find_argmax(scores, codes.dtype))
        return predictions

    def _sum_by_class(self, codes: NDArray[Any], X: Array) -> Array:
        """Return shape (batch, K, p + 1): the sum of the rows of X in each class."""
        one_hot = codes[:, None, :] == np.arange(1, self._class_count, dtype=codes.dtype)[:, None]
        sums = _multiply_stacked(one_hot.astype(float), X)
        return np.concatenate([X.sum(axis=0) - sums.sum(axis=1, keepdims=True), sums], axis=1)

    def _solve_shrunk(self, X: Array, codes: NDArray[Any], means: Array) -> Array:
        """Return `means @ inv(covariance)` for the shrunk pooled covariance, up to a factor."""
        n, p = X.shape
        R = X - means[np.arange(len(codes))[:, None], codes]
        norms = np.sqrt(np.einsum("bij,bij->bj", R, R))[:, None]
        is_varying = np.ptp(X, axis=0) > 0
        norms = np.where(is_varying, np.maximum(norms, RIDGE * np.abs(X).max(axis=0)), np.inf)
        R /= norms  # The diagonal of R.T @ R is now 1, so the shrinkage target is the identity.
        gram = R @ R.mT if p > n else R.mT @ R
        intensity: Any = self._shrinkage
        if intensity == "auto":
            fourth_moment_sum = np.square(np.einsum("bij,bij->bi", R, R)).sum(axis=1)
            intensity = estimate_shrinkage(gram, fourth_moment_sum, n, is_varying.sum())
        intensity = np.maximum(intensity, RIDGE).reshape(-1, 1, 1)
        system_matrix = (1 - intensity) * gram + intensity * np.eye(gram.shape[-1])
        scaled_means = (means / norms).mT
        if p > n:  # Woodbury's identity, which solves an n × n system.
            correction = R.mT @ np.linalg.solve(system_matrix, R @ scaled_means)
            return (scaled_means - (1 - intensity) * correction).mT / norms
        return np.linalg.solve(system_matrix, scaled_means).mT / norms


def _solve_whitened(whitener: Array, means: Array, counts: Array) -> Array:
    """Return `means @ inv(S_W)`, where `whitener` turns the total scatter into the identity."""
    M = _multiply_stacked(means, whitener)
    system_matrix = (1 + RIDGE) * np.eye(M.shape[1]) - M @ M.mT * counts.mT
    return _multiply_stacked(np.linalg.inv(system_matrix) @ M, whitener.T)


def _multiply_stacked(stack: Array, matrix: Array) -> Array:
    """Return `stack @ matrix` by one BLAS call. NumPy would make one per matrix in `stack`."""
    flat_stack = stack.reshape(stack.shape[0] * stack.shape[1], stack.shape[2])
    return (flat_stack @ matrix).reshape(*stack.shape[:2], matrix.shape[1])


def _find_argmax(scores: Array, dtype: np.dtype) -> NDArray[Any]:
    """Return `scores.argmax(axis=1)`. NumPy's own is slow along a short middle axis."""
    max_scores, indices = scores[:, 0].copy(), np.zeros(scores[:, 0].shape, dtype)
    for k in range(1, scores.shape[1]):
        np.maximum(indices, (scores[:, k] > max_scores) * dtype.type(k), out=indices)
        np.maximum(max_scores, scores[:, k], out=max_scores)
    return indices
