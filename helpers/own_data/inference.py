"""Classical tests and confidence intervals, on arrays."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from helpers._typing import Array
from helpers.own_data.text import format_count, format_p_value
from helpers.pca import PCA
from helpers.permutation import compute_p_value

SIGNIFICANCE_LEVEL = 0.05
ROUNDOFF_TOLERANCE = 1e-12


class WilksTest(NamedTuple):
    """A one-way MANOVA of the hypothesis that all classes have the same mean."""

    statistic: float
    p_value: float
    f_test: tuple[float, float, float] | None  # Rao's F and its df; None for a permutation test
    component_count: int | None  # None unless the variables were reduced by PCA

    @property
    def description(self) -> str:
        f_text = "F({1:g}, {2:.6g}) = {0:.2f}, ".format(*self.f_test) if self.f_test else ""
        p_text = f"{'' if self.f_test else 'permutation '}{format_p_value(self.p_value)}"
        count = self.component_count
        reduction_text = f" on {format_count(count, 'principal component')}" if count else ""
        return f"Wilks' Λ = {self.statistic:.3g}{reduction_text}, {f_text}{p_text}"


def run_wilks_test(Z: Array, labelings: np.ndarray, is_exchangeable: bool) -> WilksTest:
    """Test standardised rows Z. `labelings` holds the observed labels, then their permutations.

    Rao's F is used for exchangeable rows that pass Mardia's test, and the permutations otherwise.
    """
    y, n = labelings[0], len(Z)
    K = int(y.max()) + 1
    if Z.var(axis=0).max() < ROUNDOFF_TOLERANCE:
        return WilksTest(1.0, 1.0, None, None)
    pca = PCA().fit(Z)
    rank = int(np.sum(pca.explained_variance_ > ROUNDOFF_TOLERANCE))
    p = min(rank, max(1, (n - K) // 2))  # The reduction ignores the labels, so the test holds.
    Q = pca.transform(Z)[:, :p] / np.sqrt((n - 1) * pca.explained_variance_[:p])

    def compute_lambda(labels: np.ndarray) -> float:
        # Q has unit total scatter, so det(S_W) / det(S_T) = det(I - S_B), a K × K determinant.
        indicators = (labels == np.arange(K)[:, None]).astype(float)
        M = indicators @ Q / np.sqrt(indicators.sum(axis=1, keepdims=True))
        return max(float(np.linalg.det(np.eye(K) - M @ M.T)), np.finfo(float).tiny)

    statistic, component_count = compute_lambda(y), p if p < rank else None
    if is_exchangeable and passes_mardia_test(Q - pd.DataFrame(Q).groupby(y).mean().to_numpy()[y]):
        f_test = compute_rao_f(statistic, n, p, K)
        return WilksTest(statistic, float(stats.f.sf(*f_test)), f_test, component_count)
    p_value = compute_p_value(-np.log([compute_lambda(labels) for labels in labelings]))
    return WilksTest(statistic, p_value, None, component_count)


def compute_rao_f(wilks_lambda: float, n: int, p: int, K: int) -> tuple[float, float, float]:
    """Return Rao's F approximation and its two degrees of freedom. It is exact for K <= 3."""
    q = K - 1
    s = np.sqrt((p**2 * q**2 - 4) / (p**2 + q**2 - 5)) if p**2 + q**2 > 5 else 1
    df1, df2 = p * q, s * (n - 1 - (p + K) / 2) - (p * q - 2) / 2
    return float((wilks_lambda ** (-1 / s) - 1) * df2 / df1), df1, float(df2)


def passes_mardia_test(residuals: Array) -> bool:
    """Return whether Mardia's multivariate kurtosis is compatible with normality."""
    n, p = residuals.shape
    precision = np.linalg.pinv(residuals.T @ residuals / n, hermitian=True)
    kurtosis = np.mean(np.einsum("ij,ij->i", residuals @ precision, residuals) ** 2)
    z = (kurtosis - p * (p + 2) * (n - 1) / (n + 1)) / np.sqrt(8 * p * (p + 2) / n)
    return bool(2 * stats.norm.sf(abs(z)) > SIGNIFICANCE_LEVEL)


def run_anova(X: pd.DataFrame, y: np.ndarray) -> pd.DataFrame:
    """Return each column's one-way ANOVA, on its observed values."""
    X_by_class = X.groupby(y)
    counts = X_by_class.count()
    SS_B = (counts * (X_by_class.mean() - X.mean()) ** 2).sum()
    SS_W = ((counts - 1) * X_by_class.var()).sum()
    df1 = counts.gt(0).sum() - 1
    df2 = counts.sum() - df1 - 1
    F = SS_B / df1 / (SS_W / df2)
    columns = {"F": F, "df1": df1, "df2": df2, "p_value": stats.f.sf(F, df1, df2)}
    return pd.DataFrame(columns | {"eta_squared": SS_B / (SS_B + SS_W)})


def apply_holm_correction(p_values: pd.Series) -> pd.Series:
    sorted_p = p_values.dropna().sort_values()
    adjusted_p = (sorted_p * np.arange(len(sorted_p), 0, -1)).cummax().clip(upper=1)
    return adjusted_p.reindex(p_values.index)


def count_runs(y: np.ndarray) -> int:
    return 1 + int(np.count_nonzero(y[1:] != y[:-1]))


def run_runs_test(y: np.ndarray) -> float:
    """Return the one-sided p-value of Wald and Wolfowitz's test for too few runs, for K classes."""
    n, class_sizes = float(len(y)), np.bincount(y).astype(float)
    S_2, S_3 = np.sum(class_sizes**2), np.sum(class_sizes**3)
    mean = n + 1 - S_2 / n
    variance = (S_2 * (S_2 + n * (n + 1)) - 2 * n * S_3 - n**3) / (n**2 * (n - 1))
    return float(stats.norm.cdf(count_runs(y), mean, np.sqrt(variance)))


def compute_class_weights(y: np.ndarray) -> Array:
    """Return row weights that sum to 1, with the same total in each class that occurs."""
    class_sizes = np.bincount(y)
    return 1 / (class_sizes[y] * np.count_nonzero(class_sizes))


def compute_balanced_mean(
    values: Array, y: np.ndarray, clusters: np.ndarray
) -> tuple[float, float, int]:
    """Return the mean of the class means, its cluster-robust standard error, and its df."""
    weights, clusters = compute_class_weights(y), pd.factorize(clusters)[0]
    class_means = np.bincount(y, values) / np.maximum(np.bincount(y), 1)
    cluster_sums = np.bincount(clusters, weights * (values - class_means[y]))
    df = max(len(cluster_sums) - 1, 1)
    variance = cluster_sums @ cluster_sums * len(cluster_sums) / df
    return float(weights @ values), float(np.sqrt(variance)), df


def compute_korn_graubard_interval(
    proportion: float, standard_error: float, df: int, max_size: float
) -> tuple[float, float]:
    """Return a Clopper–Pearson interval on the effective sample size, at most `max_size`."""
    half_alpha, n_effective = SIGNIFICANCE_LEVEL / 2, max_size
    if standard_error > ROUNDOFF_TOLERANCE:
        adjustment = (stats.norm.ppf(half_alpha) / stats.t.ppf(half_alpha, df)) ** 2
        n_effective = min(max_size, adjustment * proportion * (1 - proportion) / standard_error**2)
    successes, failures = n_effective * proportion, n_effective * (1 - proportion)
    lower = stats.beta.ppf(half_alpha, successes, failures + 1) if successes > 0 else 0
    upper = stats.beta.isf(half_alpha, successes + 1, failures) if failures > 1e-9 else 1
    return float(lower), float(upper)
