"""What LDA and QDA share: their parameters, and Bayes' rule."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import log_softmax, softmax
from sklearn.base import ClassifierMixin

from helpers._base import TabularEstimator
from helpers._numerics import validation
from helpers._numerics.class_statistics import ClassStatistics, Shrinkage
from helpers._typing import Array

Priors = ArrayLike | Mapping[Any, float] | None


class GaussianClassifier(ClassifierMixin, TabularEstimator, ABC):
    """One Gaussian per class. It predicts the class with the largest discriminant function."""

    priors: Priors
    shrinkage: Shrinkage
    ddof: int

    def _fit_class_statistics(self, X: Any, y: Any, **options: Any) -> ClassStatistics:
        """Validate the input, and set the attributes that LDA and QDA have in common."""
        if self.ddof not in (0, 1):
            raise ValueError(f"ddof must be 0 or 1; got {self.ddof!r}.")
        validation.check_shrinkage(self.shrinkage)
        X_array = self._validate_features(X, reset=True)
        epsilons = validation.get_column_epsilons(X, X_array)
        statistics = ClassStatistics(
            X_array, y, epsilons, self._columns, shrinkage=self.shrinkage, ddof=self.ddof, **options
        )
        self.classes_, self.shrinkage_ = statistics.classes, statistics.shrinkage
        self.means_, self._counts = statistics.means, statistics.counts
        self._std, self._basis = statistics.std, statistics.basis
        self._deviations = statistics.deviations
        self._pooled_variances = statistics.pooled_variances
        self._scatters = [partition.get_compact_scatter() for partition in statistics.partitions]
        if self.priors is None:
            self.priors_ = statistics.counts / statistics.n
        else:
            self.priors_ = validation.resolve_priors(self.priors, self.classes_.tolist())
        return statistics

    def _pool_scatter(self, S_W: Array) -> Array:
        """Return the pooled covariance, `S_W / (n - K)` by default."""
        return S_W / (self._counts.sum() - self.ddof * len(self._counts))

    def _shrink_covariance(self, covariance: Array, target: Array) -> Array:
        return (1 - self.shrinkage_) * covariance + self.shrinkage_ * target

    @abstractmethod
    def _log_likelihoods(self, X: Array) -> Array:
        """Return shape (n, K): each class's log density, up to a term that all classes share."""

    @np.errstate(divide="ignore")  # A prior of zero excludes its class.
    def _compute_log_priors(self) -> Array:
        return np.log(self.priors_)

    def _compute_discriminants(self, X: Any) -> Array:
        X = self._validate_features(X)
        discriminants = validation.check_finite(X, self._log_likelihoods(X), self._columns)
        discriminants += self._compute_log_priors()
        return discriminants

    def decision_function(self, X: Any) -> Array:
        """Return the discriminant functions, (n, K); for two classes, the second's log-odds."""
        scores = self._compute_discriminants(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the class with the largest posterior probability, for each row."""
        class_indices = self._compute_discriminants(X).argmax(axis=1)
        return self.classes_[class_indices]

    def predict_proba(self, X: Any) -> Array:
        """Return the posterior probabilities: one column for each of `classes_`."""
        return softmax(self._compute_discriminants(X), axis=1)

    def predict_log_proba(self, X: Any) -> Array:
        """Return the log posteriors, which stay exact where the probabilities underflow."""
        return log_softmax(self._compute_discriminants(X), axis=1)
