"""Lesson 02, more practice: variance along a direction, standardising, and the whole method."""

import numpy as np

from helpers._typing import Array
from helpers.exercises.pca_from_scratch.registry import (
    LIBRARY_ESTIMATORS,
    UNPACK_HINT,
    lesson,
    make_example_data,
)
from helpers.exercises.pca_from_scratch.section_4_six_steps import components_needed, principal_axes
from helpers.exercises.pca_from_scratch.section_8_new_observations import pca_scores
from helpers.exercises.samples import make_correlated_data
from helpers.teaching.checker.comparison import is_close, normalize_sign


@lesson.exercise(
    cases=lambda: [
        (make_correlated_data(20, 3), np.array([1.0, 2, -2])),
        (make_correlated_data(9, 2), np.array([0.3, 0.4])),
    ],
    example=lambda: (make_example_data(), np.array([2.0, 0])),
    hint="The total variance is the sum of the features' variances. Use the same divisor in the "
    "numerator and the denominator, and it cancels.",
)
def share_kept(X: Array, direction: Array) -> float:
    w = direction / np.linalg.norm(direction)
    scores = (X - X.mean(axis=0)) @ w
    total_variance = X.var(axis=0, ddof=1).sum()
    return scores.var(ddof=1) / total_variance


@share_kept.mistake("A longer vector should not explain more variance. Divide it by its norm.")
def omit_normalization(X: Array, direction: Array) -> float:
    return share_kept(X, direction) * (direction @ direction)


@share_kept.mistake("You measured squares from the origin. Variance is measured from the mean.")
def omit_centering(X: Array, direction: Array) -> float:
    return float(np.sum((X @ direction) ** 2) / (direction @ direction) / np.sum(X**2))


@share_kept.mistake(
    "`X.var()` treats all the entries as one sample. Add up the features' own variances.",
    symptom=lambda proportion, X, direction: is_close(
        proportion, (X @ direction).var(ddof=1) / (direction @ direction) / X.var(ddof=1)
    ),
)
def divide_by_flattened_variance(X: Array, direction: Array) -> float:
    return (X @ direction).var() / (direction @ direction) / X.var()


@share_kept.mistake("That compares standard deviations. Compare their squares, the variances.")
def use_standard_deviations(X: Array, direction: Array) -> float:
    return (X @ direction).std() / np.linalg.norm(direction) / X.std(axis=0).sum()


@share_kept.mistake("That is the variance of the scores. Divide it by the total variance.")
def omit_division_by_total(X: Array, direction: Array) -> float:
    return (X @ direction).var(ddof=1) / (direction @ direction)


@share_kept.mistake(
    "Nearly. One of your variances divides by n, as `np.var` does by default, and one by n − 1.",
    symptom=lambda proportion, X, direction: any(
        is_close(proportion, share_kept(X, direction) * (1 - 1 / len(X)) ** power)
        for power in (1, -1)
    ),
)
def mix_divisors(X: Array, direction: Array) -> float:
    return share_kept(X, direction) * (len(X) - 1) / len(X)


@share_kept.mistake(
    "You added up the whole covariance matrix. The total variance is the sum of its diagonal."
)
def sum_all_covariances(X: Array, direction: Array) -> float:
    covariance = np.cov(X.T)
    return share_kept(X, direction) * np.trace(covariance) / covariance.sum()


@share_kept.mistake(
    "The variance of the scores is measured from their mean, and you measured it from 0."
)
def leave_scores_uncentered(X: Array, direction: Array) -> float:
    z = X @ direction / np.linalg.norm(direction)
    return z @ z / (len(X) - 1) / X.var(axis=0, ddof=1).sum()


def _normalize_divisor(X_scaled: Array, X: Array) -> Array:
    """Return z-scores with divisor n, so that both n and n - 1 are accepted."""
    X_scaled = np.asarray(X_scaled)
    first_column = X_scaled[:, 0]
    return X_scaled / first_column.std() if np.isclose(first_column.std(ddof=1), 1) else X_scaled


@lesson.exercise(
    cases=lambda: [
        (make_correlated_data(12, 3) * [1, 100, 0.01],),
        (np.c_[make_correlated_data(8, 2), np.full(8, 5.0)],),
    ],
    example=lambda: (np.array([[100.0, 7], [300, 7], [500, 7]]),),
    view=_normalize_divisor,
    hint="A constant column has standard deviation 0, and is all zeros once centred. "
    "`np.where` can replace that divisor by 1.",
)
def standardise(X: Array) -> Array:
    X_centered = X - X.mean(axis=0)
    std = X.std(axis=0, ddof=1)
    # Round-off can give a constant column a tiny std, so this is safer than std == 0.
    is_constant = X.max(axis=0) == X.min(axis=0)
    return X_centered / np.where(is_constant, 1, std)


@standardise.mistake("A constant column made you divide 0 by 0, which gives NaN.")
def divide_by_zero(X: Array) -> Array:
    return (X - X.mean(axis=0)) / X.std(axis=0)


@standardise.mistake(
    "You divided by the variance, so the result still has units. Use its square root.",
    symptom=lambda answer, X: np.allclose(np.std(answer, axis=0) * X.std(axis=0), 1, rtol=0.1),
)
def divide_by_variance(X: Array) -> Array:
    return (X - X.mean(axis=0)) / X.var(axis=0)


@standardise.mistake(
    "The standard deviations are right, but the columns' means are not 0. Centre them as well.",
    symptom=lambda answer, X: np.allclose(np.std(answer, axis=0), 1, rtol=0.05),
)
def scale_without_centering(X: Array) -> Array:
    return X / X.std(axis=0)


@standardise.mistake(
    "The columns' standard deviations are as unequal as before. Divide each column by its own.",
    symptom=lambda answer, X: np.ptp(np.log(np.std(answer, axis=0) / X.std(axis=0))) < 1e-9,
)
def apply_common_scale(X: Array) -> Array:
    return (X - X.mean(axis=0)) / X.std()


@standardise.mistake(
    "You standardised each observation. Each feature, a column, needs its own mean and standard "
    "deviation: use `axis=0`."
)
def standardize_rows(X: Array) -> Array:
    return standardise(X.T).T


@standardise.mistake(
    "`/` is applied before `-`, so only the mean is divided. Put parentheses round the difference."
)
def divide_mean_only(X: Array) -> Array:
    return X - X.mean(axis=0) / np.where(np.ptp(X, axis=0) == 0, 1, X.std(axis=0, ddof=1))


@standardise.mistake(
    "A constant column comes out as ones. Replace its standard deviation by 1, and not its "
    "z-scores."
)
def fill_constant_column_with_ones(X: Array) -> Array:
    return np.where(np.ptp(X, axis=0) == 0, 1, standardise(X))


@standardise.mistake(
    "A constant column keeps its values. It should still be centred, which makes it all zeros."
)
def leave_constant_column(X: Array) -> Array:
    return np.where(np.ptp(X, axis=0) == 0, X, standardise(X))


@standardise.mistake(
    "The varying columns are divided by 1. The condition in `np.where` is the wrong way round: 1 "
    "should replace only a standard deviation of 0."
)
def invert_condition(X: Array) -> Array:
    return (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) > 0, 1, 0)


def _normalize_sign_and_divisor(Z: Array, X: Array, threshold: float) -> Array:
    """Return the scores for divisor n - 1, so that standardising with n is accepted too."""
    Z = normalize_sign(Z)
    largest_eigenvalue = np.linalg.eigvalsh(np.corrcoef(X, rowvar=False))[-1]
    return Z * np.sqrt(1 - 1 / len(X)) if np.isclose(Z[:, 0].var(), largest_eigenvalue) else Z


@lesson.exercise(
    cases=lambda: [
        (make_correlated_data(30, 5) * [1, 100, 1, 10, 2], 0.85),
        (make_correlated_data(20, 6) * [50, 1, 1, 3, 1, 1], 0.6),
    ],
    example=lambda: (np.array([[1.0, 100], [2, 500], [3, 300]]), 0.7),
    view=_normalize_sign_and_divisor,
    tolerance=1e-4,
    forbidden=LIBRARY_ESTIMATORS,
    hint="Each step is one call to a function that you have written. After the first, every step "
    "works on the standardised data and never on X.",
    plan=[
        "`standardise` gives the standardised data.",
        "`principal_axes` of those gives the eigenvalues, as the first of its two results.",
        "`components_needed` turns them and the threshold into m.",
        "Call `pca_scores` with the standardised data as both the training and the test set.",
    ],
)
def reduce_table(X: Array, threshold: float) -> Array:
    X_scaled = standardise(X)
    eigenvalues, eigenvectors = principal_axes(X_scaled)
    m = components_needed(eigenvalues, threshold)
    return pca_scores(X_scaled, X_scaled, m)


def _count_components(X: Array, threshold: float) -> int:
    return components_needed(principal_axes(X)[0], threshold)


@reduce_table.mistake("X was never standardised, so the feature of largest variance dominates.")
def omit_standardization(X: Array, threshold: float) -> Array:
    return pca_scores(X, X, _count_components(X, threshold))


@reduce_table.mistake("You chose m from the raw data's eigenvalues. Use the standardised data's.")
def count_raw_components(X: Array, threshold: float) -> Array:
    return pca_scores(standardise(X), standardise(X), _count_components(X, threshold))


@reduce_table.mistake("The directions are right, but you projected the raw observations on them.")
def project_raw_data(X: Array, threshold: float) -> Array:
    return pca_scores(standardise(X), X, _count_components(standardise(X), threshold))


@reduce_table.mistake("m is right, but the directions and the scores are those of the raw data.")
def fit_raw_data(X: Array, threshold: float) -> Array:
    return pca_scores(X, X, _count_components(standardise(X), threshold))


@reduce_table.mistake(
    "Those are standardised features themselves. PCA does not select features: it projects the "
    "observations on the components.",
    symptom=lambda Z, X, threshold: np.allclose(
        np.abs(standardise(Z).T @ standardise(X)).max(axis=1), len(X) - 1
    ),
)
def select_features(X: Array, threshold: float) -> Array:
    return standardise(X)[:, : _count_components(standardise(X), threshold)]


def _project_on_axes_of_correlations(X: Array, m: int) -> Array:
    return standardise(X) @ principal_axes(np.corrcoef(X, rowvar=False))[1][:, :m]


@reduce_table.mistake(
    "`principal_axes` was given a covariance matrix, and took the covariance of that. Give it the "
    "standardised data.",
    symptom=lambda Z, X, threshold: is_close(
        normalize_sign(standardise(Z)),
        normalize_sign(standardise(_project_on_axes_of_correlations(X, Z.shape[1]))),
    ),
)
def compute_covariance_twice(X: Array, threshold: float) -> Array:
    covariance = np.cov(standardise(X), rowvar=False)
    return _project_on_axes_of_correlations(X, _count_components(covariance, threshold))


@reduce_table.mistake(UNPACK_HINT)
def pass_tuple_as_eigenvalues(X: Array, threshold: float) -> Array:
    X_scaled = standardise(X)
    return pca_scores(X_scaled, X_scaled, components_needed(principal_axes(X_scaled), threshold))


@reduce_table.mistake(
    "You kept every component. Keep just enough for their cumulative PVE to reach the threshold. "
    "Use the eigenvalues: the standardised features' own variances are all 1."
)
def keep_all_components(X: Array, threshold: float) -> Array:
    return reduce_table(X, 1.0)


@reduce_table.mistake(
    "The scores are right, but there are too many or too few columns of them. m should follow "
    "from the threshold and the eigenvalues of the standardised data.",
    symptom=lambda Z, X, threshold: is_close(
        _normalize_sign_and_divisor(Z, X, threshold),
        normalize_sign(reduce_table(X, 1.0)[:, : Z.shape[1]]),
        1e-4,
    ),
)
def miscount_components(X: Array, threshold: float) -> Array:
    return reduce_table(X, 1.0)[:, :-1]


@reduce_table.mistake("You left out the first component. Indices start at 0.")
def skip_first_component(X: Array, threshold: float) -> Array:
    m = reduce_table(X, threshold).shape[1]
    return pca_scores(standardise(X), standardise(X), m + 1)[:, 1:]
