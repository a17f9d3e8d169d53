"""Linear discriminant analysis, as derived in lessons 03 and 03b."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import chdtrc
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from helpers._base import reset_on_fit_error
from helpers._numerics import validation
from helpers._numerics.blocks import compute_squared_distances, project_rows
from helpers._numerics.class_statistics import Shrinkage
from helpers._numerics.linalg import compute_eigenpairs
from helpers._numerics.signs import get_leading_signs
from helpers._typing import Array
from helpers.discriminant import GaussianClassifier, Priors

# Beyond this many standard deviations, the linear form of the discriminants loses digits.
MAX_CENTROID_OFFSET = 1e4


class LDA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, GaussianClassifier):
    """Linear discriminant analysis: Fisher's discriminants, and the Gaussian classifier.

    Without shrinkage, it is invariant to units, offsets and redundant columns. Where the
    within-class scatter is singular, `fit` raises a `ValueError` that names the remedy.

    Parameters
    ----------
    n_components : int or None
        The number of discriminants that `transform` returns; by default all, at most
        `min(K - 1, p)`. Predictions always use every discriminant.
    priors : list, dict, Series or None
        One probability per class, by name or in sorted order; by default the class proportions.
        Priors move the decision thresholds, never the discriminants.
    shrinkage : float, "auto" or None
        The weight, from 0 to 1, with which the pooled covariance is shrunk towards its diagonal.
        "auto" is the Ledoit-Wolf estimate.
    ddof : 0 or 1
        The pooled covariance divides by `n - ddof * K`. 1 matches R; 0 matches scikit-learn 1.9.

    Attributes
    ----------
    scalings_ : array of shape (p, n_components_)
        One discriminant per column, scaled to unit within-class variance. On each, the first
        class lies below the class that is farthest from it.
    standardized_scalings_ : array of shape (p, n_components_)
        `scalings_` times each feature's pooled standard deviation.
    structure_coefficients_ : array of shape (p, n_components_)
        The pooled within-class correlations of the features with the scores; NaN for a constant.
    explained_variance_ratio_ : array of shape (n_components_,)
        Each discriminant's proportion of the sum of the eigenvalues.
    covariance_ : array of shape (p, p)
        The pooled covariance after shrinkage, computed on access.
    means_ : array of shape (K, p)
        The mean of each of `classes_`.
    mean_ : array of shape (p,)
        The mean of all training rows, where every score is zero.
    coef_, intercept_ : arrays of shape (K, p) and (K,), or (1, p) and (1,) for two classes
        The linear rule, `X @ coef_.T + intercept_`. The coefficients are in each feature's own
        unit, so standardise before ranking features by them, as `RFE` does.
    n_components_, priors_, shrinkage_
        The values that were used.
    """

    def __init__(
        self,
        n_components: int | None = None,
        priors: Priors = None,
        shrinkage: Shrinkage = None,
        ddof: int = 1,
    ) -> None:
        self.n_components = n_components
        self.priors = priors
        self.shrinkage = shrinkage
        self.ddof = ddof

    @reset_on_fit_error
    def fit(self, X: Any, y: Any) -> Self:
        """Whiten by the pooled covariance, then find the eigenvectors of the whitened S_B."""
        statistics = self._fit_class_statistics(X, y)  # Excludes redundant columns.
        counts, deviations = statistics.counts, statistics.deviations  # Class means - mean.

        S_W = statistics.compute_within_scatter()
        S_B = deviations.T @ (counts[:, None] * deviations)

        covariance = self._shrink_covariance(self._pool_scatter(S_W), statistics.diagonal)
        A = statistics.compute_whitener(covariance)  # A.T @ covariance @ A is the identity.

        eigenvalues, eigenvectors = compute_eigenpairs(A.T @ S_B @ A, len(counts) - 1)
        m = self._resolve_n_components(len(A))
        W = A @ eigenvectors[:, :m]
        W = W * get_leading_signs(((deviations - deviations[0]) @ W).T)  # The sign is arbitrary.

        self.mean_, self.n_components_ = statistics.mean, m
        self.scalings_ = statistics.to_original_basis(W)
        self.explained_variance_ratio_ = eigenvalues[:m] / (eigenvalues.sum() or 1)
        self._eigenvalues = self._pool_scatter(eigenvalues)  # Those of inv(S_W) @ S_B.
        self._score_scatters = np.einsum("ij,ij->j", W, S_W @ W)
        self._whitener, self._centroids = A, deviations @ A
        self._slopes = statistics.to_original_basis(A @ self._centroids.T)
        return self

    def transform(self, X: Any) -> Array:
        """Return the discriminant scores, Z = (X - mean) @ W, of shape (n, n_components_)."""
        X = self._validate_features(X)
        Z = project_rows(X, self.mean_, self.scalings_, self._std)
        return validation.check_finite(X, Z, self._columns)

    def get_summary(self) -> pd.DataFrame:
        """Return each discriminant's eigenvalue, canonical correlation and Wilks' test.

        `wilks_lambda` tests that discriminant and all later ones, by Bartlett's `chi2`. It assumes
        independent Gaussian observations with one covariance. Shrinkage invalidates the canonical
        correlations and the tests, which are then NaN.
        """
        self._check_fitted()
        n, K, rank = self._counts.sum(), len(self._counts), len(self._whitener)
        eigenvalues, indices = self._eigenvalues, np.arange(len(self._eigenvalues))
        log_lambda = -np.log1p(eigenvalues)[::-1].cumsum()[::-1]
        chi2 = -(n - 1 - (rank + K) / 2) * log_lambda
        df = (rank - indices) * (K - 1 - indices)
        test_statistics = {
            "canonical_correlation": np.sqrt(eigenvalues / (1 + eigenvalues)),
            "wilks_lambda": np.exp(log_lambda),
            "chi2": chi2,
            "df": df,
            "p_value": chdtrc(df, chi2),
        }
        return pd.DataFrame(
            {
                "eigenvalue": eigenvalues,
                "proportion": eigenvalues / (eigenvalues.sum() or 1),
                **(dict.fromkeys(test_statistics, np.nan) if self.shrinkage_ else test_statistics),
            },
            index=[f"LD{index + 1}" for index in indices],
        ).head(self.n_components_)

    def _log_likelihoods(self, X: Array) -> Array:
        if len(self.classes_) > 2 and np.abs(self._centroids).max() > MAX_CENTROID_OFFSET:
            whiteners = [self._whitener] * len(self.classes_)
            arguments = X, self.mean_, self._basis, self._deviations, whiteners
            return -compute_squared_distances(*arguments) / 2
        # For a whitened row z, -|z - centroid|² / 2 = z·centroid - |centroid|² / 2 - |z|² / 2.
        # All classes share the last term, and the remainder is linear in z.
        log_likelihoods = project_rows(X, self.mean_, self._slopes, self._std)
        log_likelihoods -= np.square(self._centroids).sum(axis=1) / 2
        return log_likelihoods

    @property
    def coef_(self) -> Array:
        self._check_fitted()
        return (np.diff(self._slopes) if len(self.classes_) == 2 else self._slopes).T

    @property
    def intercept_(self) -> Array:
        self._check_fitted()
        intercepts = self._compute_log_priors() - np.square(self._centroids).sum(axis=1) / 2
        intercepts -= self.mean_ @ self._slopes
        return np.diff(intercepts) if len(self.classes_) == 2 else intercepts

    @property
    def covariance_(self) -> Array:
        self._check_fitted()
        covariance = self._pool_scatter(self._scatters[0].to_matrix())
        return self._shrink_covariance(covariance, np.diag(self._pooled_variances))

    @property
    def standardized_scalings_(self) -> Array:
        self._check_fitted()
        return self.scalings_ * np.sqrt(self._pooled_variances)[:, None]

    @property
    @np.errstate(invalid="ignore", divide="ignore")
    def structure_coefficients_(self) -> Array:
        self._check_fitted()
        covariances = self._pool_scatter(self._scatters[0].multiply(self.scalings_))
        score_variances = self._pool_scatter(self._score_scatters)
        return covariances / np.sqrt(np.outer(self._pooled_variances, score_variances))

    def _resolve_n_components(self, rank: int) -> int:
        max_components = min(len(self.classes_) - 1, rank)
        m = max_components if self.n_components is None else self.n_components
        if not (validation.is_positive_integer(m) and m <= max_components):
            raise ValueError(
                f"n_components={m!r} must be a whole number from 1 to {max_components}: "
                f"{len(self.classes_)} classes and {rank} independent columns allow no more."
            )
        return m

    @property
    def _n_features_out(self) -> int:
        return self.n_components_
