"""Lesson 11, sections 1 and 2: low-rank approximation and imputation."""

from collections.abc import Callable
from typing import Any

import numpy as np

from helpers._typing import Array
from helpers.exercises.pca_in_practice.registry import lesson
from helpers.exercises.samples import make_correlated_data


@lesson.exercise(
    cases=lambda: [
        (make_correlated_data(7, 4), 2),
        (make_correlated_data(4, 6), 3),
        (make_correlated_data(6, 3), 1),
    ],
    example=lambda: (np.array([[3.0, 1], [1, 3]]), 1),
    hint="Term j takes a column of U, one singular value and a row of Vt.",
    plan=[
        "`U, d, Vt = np.linalg.svd(A, full_matrices=False)`.",
        "Start from a matrix of zeros with A's shape.",
        "For j in `range(m)`, add `d[j]` times the outer product of `U[:, j]` and `Vt[j]`.",
    ],
)
def low_rank(A: Array, m: int) -> Array:
    U, d, Vt = np.linalg.svd(A, full_matrices=False)
    approximation = np.zeros(A.shape)
    for j in range(m):
        approximation = approximation + d[j] * np.outer(U[:, j], Vt[j])
    return approximation


@low_rank.mistake("Each of your terms has norm 1. Multiply it by its singular value.")
def omit_singular_values(A: Array, m: int) -> Array:
    U, _, Vt = np.linalg.svd(A, full_matrices=False)
    return U[:, :m] @ Vt[:m]


@low_rank.mistake("That is the last of the m rank-one terms alone. Sum them all.")
def return_last_term(A: Array, m: int) -> Array:
    return low_rank.solution(A, m) - low_rank.solution(A, m - 1)


@low_rank.mistake("That is the first rank-one term alone. Sum the first m.")
def return_first_term(A: Array, m: int) -> Array:
    return low_rank.solution(A, 1)


@low_rank.mistake(
    "That adds the first term m times. Term j has its own singular value and singular vectors."
)
def repeat_first_term(A: Array, m: int) -> Array:
    return m * low_rank.solution(A, 1)


@low_rank.mistake("NumPy returns V already transposed: the singular vectors are the rows of Vt.")
def select_columns_of_vt(A: Array, m: int) -> Array:
    U, d, Vt = np.linalg.svd(A, full_matrices=False)
    return U[:, :m] * d[:m] @ Vt[:, :m].T


@low_rank.mistake("That centres the matrix first, as PCA would. Here, approximate A itself.")
def center_matrix(A: Array, m: int) -> Array:
    return A.mean(axis=0) + low_rank.solution(A - A.mean(axis=0), m)


@low_rank.mistake(
    "The left singular vectors are the columns of U, `U[:, j]`, and you took its rows."
)
def select_rows_of_u(A: Array, m: int) -> Array:
    U, d, Vt = np.linalg.svd(A)
    return U[:m].T * d[:m] @ Vt[:m]


def _make_incomplete_data(n: int, p: int) -> Array:
    """Return shape (n, p), with one NaN in every second row."""
    X = make_correlated_data(n, p)
    X[np.arange(n)[::2], np.arange(n)[::2] // 2 % p] = np.nan
    return X


@lesson.exercise(
    cases=lambda: [
        (_make_incomplete_data(10, 4), 2, 3),
        (_make_incomplete_data(9, 5), 1, 6),
        (_make_incomplete_data(8, 3), 1, 1),
    ],
    example=lambda: (np.array([[1.0, 2], [2, 4], [3, 6], [4, np.nan]]), 1, 1),
    hint="`np.where(is_missing, estimates, X)` takes an estimate where a value is missing, and X "
    "elsewhere.",
    plan=[
        "`is_missing = np.isnan(X)`. Keep this mask: the completed matrix has no NaN to find.",
        "Make `X_imputed`, with `np.nanmean(X, axis=0)` in the missing entries.",
        "In each iteration, compute the column means of `X_imputed`, and subtract them.",
        "Call `low_rank` on that, and add the means back.",
        "The new `X_imputed` has this approximation in the missing entries, and X in the others.",
    ],
)
def fill_missing(X: Array, m: int, n_iter: int) -> Array:
    is_missing = np.isnan(X)
    X_imputed = np.where(is_missing, np.nanmean(X, axis=0), X)
    for _ in range(n_iter):
        mean = X_imputed.mean(axis=0)
        approximation = mean + low_rank(X_imputed - mean, m)
        X_imputed = np.where(is_missing, approximation, X)
    return X_imputed


def _impute(
    X: Array, initial_values: Any, n_iter: int, approximate: Callable[[Array, Array], Array]
) -> Array:
    """Run iterative imputation, with `approximate(X_imputed, column_means)` as its update."""
    X_imputed = np.where(np.isnan(X), initial_values, X)
    for _ in range(n_iter):
        X_imputed = np.where(np.isnan(X), approximate(X_imputed, X_imputed.mean(axis=0)), X)
    return X_imputed


@fill_missing.mistake(
    "Some observed values have changed. Copy the approximation into the missing entries only.",
    symptom=lambda result, X, *_: (
        np.isfinite(result).all() and not np.allclose(result[~np.isnan(X)], X[~np.isnan(X)])
    ),
)
def overwrite_observed_values(X: Array, m: int, n_iter: int) -> Array:
    X_imputed = fill_missing.solution(X, m, 0)
    return X_imputed.mean(axis=0) + low_rank(X_imputed - X_imputed.mean(axis=0), m)


@fill_missing.mistake(
    "The missing entries still hold the column means. Did you compute your mask from X? "
    "The completed matrix has no NaN left to find."
)
def impute_means_only(X: Array, m: int, n_iter: int) -> Array:
    return fill_missing.solution(X, m, 0)


@fill_missing.mistake(
    "That is the result of one iteration. Each iteration starts from the previous one's result."
)
def iterate_once(X: Array, m: int, n_iter: int) -> Array:
    return fill_missing.solution(X, m, 1)


@fill_missing.mistake("The matrix is not centred before the SVD. Subtract the column means.")
def omit_centering(X: Array, m: int, n_iter: int) -> Array:
    return _impute(X, np.nanmean(X, axis=0), n_iter, lambda A, _: low_rank(A, m))


@fill_missing.mistake("That approximates the centred matrix. Add the means back before copying.")
def omit_adding_means(X: Array, m: int, n_iter: int) -> Array:
    return _impute(X, np.nanmean(X, axis=0), n_iter, lambda A, mean: low_rank(A - mean, m))


@fill_missing.mistake("Imputed values change the column means. Recompute them in every iteration.")
def reuse_initial_means(X: Array, m: int, n_iter: int) -> Array:
    mean = np.nanmean(X, axis=0)
    return _impute(X, mean, n_iter, lambda A, _: mean + low_rank(A - mean, m))


@fill_missing.mistake("Your missing entries start at zero. Start them at their columns' means.")
def initialize_with_zeros(X: Array, m: int, n_iter: int) -> Array:
    return _impute(X, 0, n_iter, lambda A, mean: mean + low_rank(A - mean, m))
