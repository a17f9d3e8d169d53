"""Lesson 01, section 5: the covariance matrix."""

import numpy as np

from helpers._typing import Array
from helpers.exercises.linear_algebra.registry import lesson
from helpers.exercises.samples import make_correlated_data


@lesson.exercise(
    cases=lambda: [(make_correlated_data(12, 3),), (make_correlated_data(4, 6),)],
    example=lambda: (np.array([[1.0, 2], [2, 6], [3, 4]]),),
    forbidden=["cov"],
    hint="`X.mean(axis=0)` has one mean per column, and NumPy subtracts it from every row for you. "
    "`.T` transposes, `@` multiplies, and `len(X)` is n.",
)
def covariance_matrix(X: Array) -> Array:
    X_centered = X - X.mean(axis=0)
    return X_centered.T @ X_centered / (len(X) - 1)


@covariance_matrix.mistake("Covariance uses deviations from the mean. Centre the columns first.")
def omit_centering(X: Array) -> Array:
    return X.T @ X / (len(X) - 1)


@covariance_matrix.mistake("You subtracted one mean for the whole array. Give `mean` an axis.")
def subtract_grand_mean(X: Array) -> Array:
    return omit_centering(X - X.mean())


@covariance_matrix.mistake(
    "That is n × n: it compares observations. We want p × p, so look at which factor is "
    "transposed.",
    symptom=lambda answer, X: np.shape(answer) == (len(X), len(X)),
)
def compute_covariance_of_rows(X: Array) -> Array:
    X_centered = X - X.mean(axis=0)
    return X_centered @ X_centered.T / (len(X) - 1)


@covariance_matrix.mistake(
    "Every entry is a little too small: you divided by n. Check the formula."
)
def divide_by_n(X: Array) -> Array:
    return covariance_matrix(X) * (len(X) - 1) / len(X)


@covariance_matrix.mistake("That divides by n and then subtracts 1. Put brackets round n − 1.")
def omit_divisor_parentheses(X: Array) -> Array:
    return divide_by_n(X) - 1


@covariance_matrix.mistake("You divided by 4, which is n − 1 only for five rows. Use `len(X)`.")
def hard_code_divisor(X: Array) -> Array:
    return covariance_matrix(X) * (len(X) - 1) / 4


@covariance_matrix.mistake(
    "That is right for the first two columns, but `X` can have more. The formula with the "
    "transpose covers every pair at once."
)
def use_first_two_features(X: Array) -> Array:
    return covariance_matrix(X[:, :2])


@covariance_matrix.mistake("Those are the sums of products. Divide them by n − 1.")
def omit_divisor(X: Array) -> Array:
    return omit_centering(X - X.mean(axis=0)) * (len(X) - 1)


@covariance_matrix.mistake("You subtracted each row's mean. Centre the columns, with `axis=0`.")
def center_rows(X: Array) -> Array:
    return omit_centering(X - X.mean(axis=1, keepdims=True))


@covariance_matrix.mistake(
    "The variances on the diagonal are right, but the covariances off it are all 0."
)
def compute_variances_only(X: Array) -> Array:
    return np.diag(X.var(axis=0, ddof=1))


@covariance_matrix.mistake(
    "Only the upper triangle is filled in. The matrix is symmetric: entry (j, i) equals entry (i, "
    "j)."
)
def fill_upper_triangle(X: Array) -> Array:
    return np.triu(covariance_matrix(X))


@covariance_matrix.mistake(
    "That is the correlation matrix. Centre the columns, but do not divide them by their standard "
    "deviations."
)
def compute_correlations(X: Array) -> Array:
    return covariance_matrix(X / X.std(axis=0, ddof=1))


@covariance_matrix.mistake("Your n counts every entry, as `X.size` does. It should count the rows.")
def count_all_entries(X: Array) -> Array:
    return covariance_matrix(X) * (len(X) - 1) / (X.size - 1)
