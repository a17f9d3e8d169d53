"""Quadratic discriminant analysis, as derived in lesson 06."""

from collections.abc import Iterable, Iterator
from typing import Any, Self

import numpy as np

from helpers._base import reset_on_fit_error
from helpers._numerics.blocks import compute_squared_distances
from helpers._numerics.class_statistics import Shrinkage
from helpers._numerics.validation import is_proportion
from helpers._typing import Array
from helpers.discriminant import GaussianClassifier, Priors


class QDA(GaussianClassifier):
    """Quadratic discriminant analysis: one Gaussian per class, each with its own covariance.

    Without shrinkage, it is invariant to units, offsets and redundant columns. Where a class's
    covariance is singular, `fit` raises a `ValueError` that names the class and the remedy.

    Parameters
    ----------
    priors : list, dict, Series or None
        One probability per class, by name or in sorted order; by default the class proportions.
    shrinkage : float, "auto" or None
        The weight, from 0 to 1, with which each covariance is shrunk towards the diagonal of the
        pooled covariance, after pooling. "auto" is the Ledoit-Wolf estimate.
    pooling : float
        The weight, from 0 to 1, of the pooled covariance in each class's covariance. 1 gives LDA.
    ddof : 0 or 1
        A class's covariance divides by `n_k - ddof`. 1 matches R; 0 matches scikit-learn 1.9.

    Attributes
    ----------
    means_ : array of shape (K, p)
        The mean of each of `classes_`.
    covariance_ : list of K arrays of shape (p, p)
        Each class's covariance after pooling and shrinkage, computed on access.
    priors_, shrinkage_
        The values that were used.
    """

    def __init__(
        self,
        priors: Priors = None,
        shrinkage: Shrinkage = None,
        pooling: float = 0.0,
        ddof: int = 1,
    ) -> None:
        self.priors = priors
        self.shrinkage = shrinkage
        self.pooling = pooling
        self.ddof = ddof

    @reset_on_fit_error
    def fit(self, X: Any, y: Any) -> Self:
        """Estimate each class's mean and covariance, and whiten each class by its own."""
        if not is_proportion(self.pooling):
            raise ValueError(f"pooling must be a number from 0 to 1; got {self.pooling!r}.")
        statistics = self._fit_class_statistics(X, y, per_class=True, pooling=self.pooling)
        S_W = statistics.compute_within_scatter()
        covariances = self._iter_covariances(statistics.iter_scatters(), S_W, statistics.diagonal)

        whiteners, log_determinants = [], []
        for k, covariance in enumerate(covariances):
            A = statistics.compute_whitener(covariance, k)  # A.T @ covariance @ A is the identity.
            whiteners.append(A)
            # A is triangular, so its diagonal gives the covariance's determinant.
            log_determinants.append(-2 * np.log(np.abs(A.diagonal())).sum())

        self._mean, self._whiteners = statistics.mean, whiteners
        self._log_determinants = np.array(log_determinants)
        return self

    def _iter_covariances(
        self, scatters: Iterable[Array], S_W: Array, target: Array
    ) -> Iterator[Array]:
        """Yield each class's covariance, mixed with the pooled one and shrunk towards `target`."""
        pooled_covariance = self._pool_scatter(S_W)
        for scatter, class_size in zip(scatters, self._counts):
            covariance = scatter / max(int(class_size) - self.ddof, 1)
            covariance = (1 - self.pooling) * covariance + self.pooling * pooled_covariance
            yield self._shrink_covariance(covariance, target)

    def _log_likelihoods(self, X: Array) -> Array:
        """With the log priors added, these are the discriminant functions."""
        squared_distances = compute_squared_distances(
            X, self._mean, self._basis, self._deviations, self._whiteners
        )
        return -self._log_determinants / 2 - squared_distances / 2

    @property
    def covariance_(self) -> list[Array]:
        self._check_fitted()
        scatters = [scatter.to_matrix() for scatter in self._scatters]
        target = np.diag(self._pooled_variances)
        return list(self._iter_covariances(scatters, np.sum(scatters, axis=0), target))
