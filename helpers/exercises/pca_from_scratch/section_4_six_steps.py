"""Lesson 02, section 4: the eigendecomposition, and the number of components."""

import numpy as np

from helpers._typing import Array
from helpers.exercises.pca_from_scratch.registry import (
    LIBRARY_ESTIMATORS,
    lesson,
    make_example_data,
)
from helpers.exercises.samples import make_correlated_data
from helpers.teaching.checker.comparison import is_close, normalize_sign

type Eigenpairs = tuple[Array, Array]


@lesson.exercise(
    cases=lambda: [(make_correlated_data(30, 5),), (make_correlated_data(12, 3),)],
    example=lambda: (make_example_data(),),
    view=lambda answer, X: (answer[0], *map(normalize_sign, answer[1:])),
    forbidden=LIBRARY_ESTIMATORS,
    hint="`np.linalg.eigh` of the covariance matrix returns the eigenvalues in ascending order. "
    "For a matrix, `[::-1]` reverses the rows and `[:, ::-1]` the columns.",
    plan=[
        "Subtract the column means from X.",
        "Multiply the transpose of the centred data by the centred data, and divide by n − 1.",
        "`np.linalg.eigh` gives the eigenvalues and eigenvectors, smallest first.",
        "Reverse the eigenvalues, and reverse the columns of the eigenvector matrix.",
    ],
)
def principal_axes(X: Array) -> Eigenpairs:
    X_centered = X - X.mean(axis=0)
    covariance = X_centered.T @ X_centered / (len(X) - 1)
    eigenvalues, eigenvectors = np.linalg.eigh(covariance)
    return eigenvalues[::-1], eigenvectors[:, ::-1]


def _compute_eigenpairs(matrix: Array) -> Eigenpairs:
    eigenvalues, eigenvectors = np.linalg.eigh(matrix)
    return eigenvalues[::-1], eigenvectors[:, ::-1]


def _has_correct_eigenvalues(answer: Eigenpairs, X: Array) -> bool:
    return is_close(answer[0], principal_axes(X)[0])


@principal_axes.mistake(
    "Without centring, PC1 points towards the mean instead of along the cloud. Centre first."
)
def omit_centering(X: Array) -> Eigenpairs:
    return _compute_eigenpairs(X.T @ X / (len(X) - 1))


@principal_axes.mistake("You subtracted one mean for the whole array. Use `X.mean(axis=0)`.")
def subtract_grand_mean(X: Array) -> Eigenpairs:
    return omit_centering(X - X.mean())


@principal_axes.mistake("You subtracted each row's mean. Centre the columns, with `axis=0`.")
def center_rows(X: Array) -> Eigenpairs:
    return omit_centering(X - X.mean(axis=1, keepdims=True))


@principal_axes.mistake(
    "That decomposes the correlation matrix. This function should centre, but not standardise.",
    symptom=lambda answer, X: is_close(
        answer[0] / np.mean(answer[0]), np.linalg.eigvalsh(np.corrcoef(X.T))[::-1]
    ),
)
def decompose_correlation_matrix(X: Array) -> Eigenpairs:
    return _compute_eigenpairs(np.cov(X / X.std(axis=0, ddof=1), rowvar=False))


@principal_axes.mistake("The eigenvalues are a little too small: you divided by n, not by n − 1.")
def divide_by_n(X: Array) -> Eigenpairs:
    return _compute_eigenpairs(np.cov(X, rowvar=False, ddof=0))


@principal_axes.mistake("The eigenvalues are n − 1 times too large. The divisor is missing.")
def omit_divisor(X: Array) -> Eigenpairs:
    return _compute_eigenpairs(np.cov(X, rowvar=False) * (len(X) - 1))


@principal_axes.mistake(
    "You have n eigenvalues, so your matrix compares observations. It should be p × p.",
    symptom=lambda answer, X: np.shape(answer[0]) == (len(X),),
)
def compute_covariance_of_rows(X: Array) -> Eigenpairs:
    return _compute_eigenpairs(np.cov(X))


@principal_axes.mistake(
    "The eigenvalues are right, but they are not in descending order.",
    symptom=lambda answer, X: (
        is_close(np.sort(answer[0])[::-1], principal_axes(X)[0])
        and not _has_correct_eigenvalues(answer, X)
    ),
)
def omit_sorting(X: Array) -> Eigenpairs:
    return np.linalg.eigh(np.cov(X, rowvar=False))


@principal_axes.mistake("Those are the proportions of variance explained. Return the eigenvalues.")
def return_proportions(X: Array) -> Eigenpairs:
    eigenvalues, eigenvectors = principal_axes(X)
    return eigenvalues / eigenvalues.sum(), eigenvectors


@principal_axes.mistake("The eigenvalues are in descending order, but their eigenvectors are not.")
def sort_only_eigenvalues(X: Array) -> Eigenpairs:
    eigenvalues, eigenvectors = principal_axes(X)
    return eigenvalues, eigenvectors[:, ::-1]


@principal_axes.mistake(
    "The eigenvalues are right, but column j is not the unit eigenvector of eigenvalue j. Each "
    "eigenvector is a column, and has to move as a whole.",
    symptom=_has_correct_eigenvalues,
)
def reorder_eigenvector_rows(X: Array) -> Eigenpairs:
    eigenvalues, eigenvectors = principal_axes(X)
    return eigenvalues, eigenvectors[::-1, ::-1]


@principal_axes.mistake(
    "Only a square matrix has eigenvalues, and X is (n, p). Decompose its covariance matrix."
)
def decompose_data(X: Array) -> Eigenpairs:
    return np.linalg.eigh(X)


@principal_axes.mistake(
    "The eigenvalues are the squares of the singular values, divided by n − 1. You did not square "
    "them."
)
def omit_squaring_singular_values(X: Array) -> Eigenpairs:
    eigenvalues, eigenvectors = principal_axes(X)
    return np.sqrt(eigenvalues / (len(X) - 1)), eigenvectors


@lesson.exercise(
    cases=lambda: [
        (np.array([8.0, 5, 4, 2, 1]), 0.8),
        (np.array([40.0, 1, 0.5]), 0.5),
        (np.array([4.0, 2, 1, 1]), 0.75),
        (np.array([0.3, 0.2, 0.1]), 0.99),
        (np.array([0.9, 0.6, 0.3, 0.2]), 0.92),
        (np.array([8.0, 4, 2, 1, 1]), 1.0),
    ],
    example=lambda: (np.array([6.0, 3, 1]), 0.8),
    hint="`np.cumsum` gives cumulative sums. `np.argmax` of a Boolean array is the index of the "
    "first True, counting from 0.",
)
def components_needed(variances: Array, threshold: float) -> int:
    cumulative_variances = np.cumsum(variances)
    is_sufficient = cumulative_variances / cumulative_variances[-1] >= threshold
    return int(np.argmax(is_sufficient)) + 1


@components_needed.mistake(
    "One too few. An index counts from 0, and a number of components from 1."
)
def return_index(variances: Array, threshold: float) -> int:
    return components_needed(variances, threshold) - 1


@components_needed.mistake("These are variances, not proportions: they do not yet add up to 1.")
def omit_division_by_total(variances: Array, threshold: float) -> int:
    return int(np.argmax(np.cumsum(variances) >= threshold)) + 1


@components_needed.mistake(
    "Your answer is 1 even when the first component falls short. Print what you compare with the "
    "threshold: it should be the cumulative proportions, which end on 1. Then print the mask: "
    "`np.argmax` gives 0 when its first entry is True, and also when none is."
)
def always_return_one(variances: Array, threshold: float) -> int:
    return int(np.argmax(variances / np.sum(variances) >= threshold)) + 1


@components_needed.mistake(
    "You counted the cumulative proportions that reach the threshold. Find the first of them."
)
def count_sufficient_sums(variances: Array, threshold: float) -> int:
    return len(variances) + 1 - components_needed(variances, threshold)


@components_needed.mistake("Reaching the threshold exactly is enough, but you ask to exceed it.")
def use_strict_inequality(variances: Array, threshold: float) -> int:
    return components_needed(variances, threshold + 1e-9)


@components_needed.mistake(
    "When a cumulative proportion equals the threshold, you count one component too many."
)
def count_past_equality(variances: Array, threshold: float) -> int:
    return int(np.sum(np.cumsum(variances) / np.sum(variances) <= threshold)) + 1


@components_needed.mistake(
    "That is the cumulative proportion at which you stop. Return how many components it takes."
)
def return_proportion(variances: Array, threshold: float) -> float:
    return np.sum(variances[: components_needed(variances, threshold)]) / np.sum(variances)


@components_needed.mistake(
    "You compared the cumulative variance itself with the threshold. Divide it by the total first."
)
def count_raw_variances(variances: Array, threshold: float) -> int:
    return min(int(np.sum(np.cumsum(variances) < threshold)) + 1, len(variances))


@components_needed.mistake(
    "That is always the number of all components. Stop at the first count that reaches the "
    "threshold."
)
def return_last_sufficient_count(variances: Array, threshold: float) -> int:
    return len(variances)
