"""Lesson 01, section 7: the eigendecomposition of a symmetric matrix."""

import numpy as np

from helpers._typing import Array
from helpers.exercises.linear_algebra.registry import (
    Eigenpairs,
    lesson,
    make_symmetric_cases,
    normalize_eigenvector_signs,
)
from helpers.exercises.samples import make_correlated_data
from helpers.teaching.checker.comparison import is_close


def _make_stretch_case(n: int, p: int) -> tuple[Array, Array, Array]:
    V = np.linalg.qr(make_correlated_data(p, p) - 6).Q
    return make_correlated_data(n, p), V, np.linspace(3, 0.5, p)


@lesson.exercise(
    cases=lambda: [_make_stretch_case(7, 3), _make_stretch_case(6, 4)],
    example=lambda: (
        np.array([[1.0, 2], [4, 3]]),
        np.array([[0.8, -0.6], [0.6, 0.8]]),
        np.array([2, 0.5]),
    ),
    hint="To apply a matrix M to every row, write `X @ M.T`. In the first step M is `V.T`, and in "
    "the last it is `V`.",
    plan=[
        "`X @ V` applies V.T to every observation: the scores, of shape (n, p).",
        "Multiply the scores by `factors` with `*`. Broadcasting gives each column its factor.",
        "Apply V to every row of the result, by multiplying by its transpose on the right.",
    ],
)
def stretch_along_axes(X: Array, V: Array, factors: Array) -> Array:
    Z = X @ V
    Z_stretched = Z * factors
    return Z_stretched @ V.T


@stretch_along_axes.mistake(
    "That stretches along the rows of V, not its columns. The observations are rows, so applying "
    "V.T to each is `X @ V`, and applying V is `@ V.T`."
)
def swap_transposes(X: Array, V: Array, factors: Array) -> Array:
    return stretch_along_axes(X, V.T, factors)


@stretch_along_axes.mistake("Those are the stretched scores. Rotate them back.")
def omit_inverse_rotation(X: Array, V: Array, factors: Array) -> Array:
    return X @ V * factors


@stretch_along_axes.mistake(
    "You rotated the same way twice. The second rotation must be the transpose of the first.",
    symptom=lambda answer, X, V, factors: is_close(answer, (X @ V.T * factors) @ V.T),
)
def repeat_rotation(X: Array, V: Array, factors: Array) -> Array:
    return (X @ V * factors) @ V


@stretch_along_axes.mistake(
    "That stretches the original features. The stretch belongs between the two rotations."
)
def stretch_original_features(X: Array, V: Array, factors: Array) -> Array:
    return X * factors


@stretch_along_axes.mistake("You divided the scores by the factors, which undoes the stretch.")
def divide_by_factors(X: Array, V: Array, factors: Array) -> Array:
    return stretch_along_axes(X, V, 1 / factors)


@stretch_along_axes.mistake(
    "`M @ x` transforms one observation, as a column. X holds them as rows, so write `X @ M.T`."
)
def multiply_data_from_left(X: Array, V: Array, factors: Array) -> Array:
    return V @ np.diag(factors) @ V.T @ X


@stretch_along_axes.mistake(
    "`V * np.diag(factors)` multiplies entry by entry, which keeps only the diagonal of V. A "
    "matrix product is `@`.",
    symptom=lambda answer, X, V, factors: is_close(answer, X @ (V * np.diag(factors) * V.T)),
)
def multiply_diagonal_elementwise(X: Array, V: Array, factors: Array) -> Array:
    return X @ (V * np.diag(factors) @ V.T).T


@stretch_along_axes.mistake(
    "You stretched by the square roots of the factors. Use the factors as they are."
)
def stretch_by_square_roots(X: Array, V: Array, factors: Array) -> Array:
    return stretch_along_axes(X, V, np.sqrt(factors))


@lesson.exercise(
    cases=make_symmetric_cases,
    example=lambda: (np.diag([2.0, 5, 1]),),
    view=normalize_eigenvector_signs,
    hint="`eigh` sorts from smallest to largest, and `[::-1]` reverses an axis. For a matrix, "
    "`M[::-1]` reverses the rows and `M[:, ::-1]` the columns.",
)
def largest_first(S: Array) -> Eigenpairs:
    eigenvalues, eigenvectors = np.linalg.eigh(S)
    return eigenvalues[::-1], eigenvectors[:, ::-1]


@largest_first.mistake(
    "You took the covariance of `S`, as if it were a data set. Find the eigenvectors of `S` itself."
)
def decompose_covariance_of_input(S: Array) -> Eigenpairs:
    return largest_first(np.cov(S, rowvar=False))


def _is_eigenbasis(eigenvectors: Array, S: Array) -> bool:
    S_rotated = np.transpose(eigenvectors) @ S @ eigenvectors
    return is_close(np.sort(S_rotated.diagonal()), np.linalg.eigvalsh(S))


def _has_descending_eigenvalues(answer: Eigenpairs, S: Array) -> bool:
    return is_close(answer[0], np.linalg.eigvalsh(S)[::-1])


@largest_first.mistake(
    "Your eigenvalues run from smallest to largest. Reverse them, and the eigenvectors with them.",
    symptom=lambda answer, S: is_close(answer[0], np.linalg.eigvalsh(S)),
)
def sort_ascending(S: Array) -> Eigenpairs:
    return np.linalg.eigh(S)


@largest_first.mistake(
    "The eigenvalues are right, but they are in no order. `np.argsort` can find one.",
    symptom=lambda answer, S: (
        is_close(np.sort(answer[0]), np.linalg.eigvalsh(S))
        and not _has_descending_eigenvalues(answer, S)
    ),
)
def omit_sorting(S: Array) -> Eigenpairs:
    eigenvalues, eigenvectors = np.linalg.eig(S)
    return eigenvalues.real, eigenvectors.real


@largest_first.mistake(
    "The eigenvalues are in order, but the eigenvectors are in another, so the pairs do not match.",
    symptom=lambda answer, S: (
        _has_descending_eigenvalues(answer, S) and _is_eigenbasis(answer[1], S)
    ),
)
def sort_only_eigenvalues(S: Array) -> Eigenpairs:
    eigenvalues, eigenvectors = np.linalg.eigh(S)
    return eigenvalues[::-1], eigenvectors


@largest_first.mistake(
    "The eigenvalues are right, but the columns are not the unit eigenvectors. Each eigenvector "
    "is a column, and has to move as a whole: reordering the rows, or transposing, scrambles them.",
    symptom=lambda answer, S: (
        _has_descending_eigenvalues(answer, S) and np.shape(answer[1]) == S.shape
    ),
)
def reorder_eigenvector_rows(S: Array) -> Eigenpairs:
    eigenvalues, eigenvectors = np.linalg.eigh(S)
    return eigenvalues[::-1], eigenvectors[::-1]


@largest_first.mistake("`eigh` returns the eigenvalues first, and the eigenvectors second.")
def unpack_in_wrong_order(S: Array) -> Eigenpairs:
    eigenvectors, eigenvalues = np.linalg.eigh(S)
    return eigenvalues[::-1], eigenvectors[:, ::-1]
