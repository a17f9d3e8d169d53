"""Principal component analysis, as derived in lesson 02."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_array

from helpers._base import TabularEstimator, reset_on_fit_error
from helpers._numerics import validation
from helpers._numerics.blocks import project_rows
from helpers._numerics.linalg import compute_eigenpairs
from helpers._numerics.moments import RANK_THRESHOLD, center_data, compute_resolution
from helpers._numerics.signs import get_leading_signs
from helpers._typing import Array


class PCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, TabularEstimator):
    """Principal component analysis: the orthogonal directions of largest variance.

    Features are centred but not scaled: standardise first when their units differ.

    Parameters
    ----------
    n_components : int, float or None
        The number of components to keep, or the proportion of variance to reach (between 0
        and 1). By default all `min(n - 1, p)` of them.
    whiten : bool
        Scale the scores to unit variance. A component with no variance gets scores of zero.

    Attributes
    ----------
    components_ : array of shape (n_components_, p)
        One unit eigenvector per row, with its largest entry positive.
    explained_variance_ : array of shape (n_components_,)
        The eigenvalues of the covariance matrix (divisor `n - 1`), in descending order.
    explained_variance_ratio_ : array of shape (n_components_,)
        Each eigenvalue as a proportion of the total variance.
    singular_values_ : array of shape (n_components_,)
        The singular values of the centred training data.
    mean_ : array of shape (p,)
        The mean of the training rows.
    n_components_ : int
        The number of components kept.
    """

    def __init__(self, n_components: int | float | None = None, *, whiten: bool = False) -> None:
        self.n_components = n_components
        self.whiten = whiten

    @reset_on_fit_error
    def fit(self, X: Any, y: Any = None) -> Self:
        """Centre X, then keep the leading eigenvectors of its covariance matrix."""
        X_array = self._validate_features(X, reset=True)
        n, p = X_array.shape
        X_centered = center_data(X_array, self._columns)  # X - mean, without a copy of X.
        total_variance = X_centered.sums_of_squares.sum() / (n - 1)
        max_components = self._get_max_components(min(n - 1, p), total_variance)

        if n > p:
            covariance = X_centered.scatter / (n - 1)  # X_centered.T @ X_centered / (n - 1).
            eigenvalues, eigenvectors = compute_eigenpairs(covariance, max_components)
        else:  # The n × n Gram matrix is smaller, and has the same non-zero eigenvalues.
            eigenvalues, eigenvectors = X_centered.compute_eigenpairs_from_gram(max_components)

        m = self._resolve_n_components(eigenvalues / total_variance)
        eigenvalues, eigenvectors = X_centered.refine_with_svd(eigenvalues, eigenvectors, m)
        W = eigenvectors[:, :m]
        W = W * get_leading_signs(W.T)  # An eigenvector's sign is arbitrary: fix one.

        self.mean_, self._std = X_centered.means[0], X_centered.std
        self.components_, self.n_components_ = W.T, m
        self.explained_variance_ = eigenvalues[:m]
        self.explained_variance_ratio_ = eigenvalues[:m] / total_variance
        self.singular_values_ = np.sqrt(eigenvalues[:m] * (n - 1))
        self._score_scales = self._compute_score_scales(X, X_array) if self.whiten else None
        return self

    def transform(self, X: Any) -> Array:
        """Return the scores, Z = (X - mean) @ W, of shape (n, n_components_)."""
        X = self._validate_features(X)
        Z = project_rows(X, self.mean_, self.components_.T, self._std)
        validation.check_finite(X, Z[:, 0], self._columns)  # Each column depends on every value.
        return Z if self._score_scales is None else Z * self._score_scales

    def inverse_transform(self, X: Any) -> Array:
        """Reconstruct the original features from the scores X."""
        self._check_fitted()
        scores = check_array(validation.fill_masked(X), dtype=float)
        if scores.shape[1] != self.n_components_:
            raise ValueError(
                f"Expected {self.n_components_} columns of scores, but got {scores.shape[1]}."
            )
        if self._score_scales is not None:
            scores = scores * np.sqrt(self.explained_variance_)
        reconstruction = scores @ self.components_
        reconstruction += self.mean_
        return reconstruction

    def get_summary(self) -> pd.DataFrame:
        """Return each component's `eigenvalue`, and its `proportion` and `cumulative` variance."""
        self._check_fitted()
        ratios = self.explained_variance_ratio_
        return pd.DataFrame(
            {
                "eigenvalue": self.explained_variance_,
                "proportion": ratios,
                "cumulative": ratios.cumsum(),
            },
            index=[f"PC{number}" for number in range(1, self.n_components_ + 1)],
        )

    def _get_max_components(self, max_rank: int, total_variance: float) -> int:
        """Validate `n_components`, and return the number of eigenvectors to compute."""
        if not total_variance:
            raise ValueError("Every column is constant, so there is no variance to explain.")
        m = self.n_components
        if m is None or validation.is_proportion(m) and 0 < m < 1:
            return max_rank
        if validation.is_positive_integer(m) and m <= max_rank:
            return int(m)
        raise ValueError(
            f"n_components={m!r} must be a proportion of variance between 0 and 1, or a "
            f"whole number from 1 to {max_rank}, the smaller of rows - 1 and columns."
        )

    def _resolve_n_components(self, ratios: Array) -> int:
        """Return the number of components to keep, given their proportions of variance."""
        if self.n_components is None or self.n_components >= 1:
            return len(ratios)
        return min(int(np.searchsorted(ratios.cumsum(), self.n_components)) + 1, len(ratios))

    def _compute_score_scales(self, X: Any, X_array: Array) -> Array:
        """Return 1 / each component's standard deviation, or 0 where that is only roundoff."""
        epsilons = validation.get_column_epsilons(X, X_array)
        resolution = compute_resolution(epsilons, self.mean_, self._std)
        threshold = RANK_THRESHOLD * np.linalg.norm(self.components_ * resolution, axis=1)
        score_std = np.sqrt(self.explained_variance_)
        return 1 / np.where((score_std > threshold) & (threshold > 0), score_std, np.inf)

    @property
    def _n_features_out(self) -> int:
        return self.n_components_
