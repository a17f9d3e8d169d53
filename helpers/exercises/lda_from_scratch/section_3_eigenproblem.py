"""The discriminant directions as solutions of the generalised eigenproblem."""

import numpy as np

from helpers._typing import Array
from helpers.exercises.lda_from_scratch.registry import lesson
from helpers.exercises.lda_from_scratch.section_1_scatter import (
    between_scatter,
    class_summary,
    within_scatter,
)
from helpers.exercises.samples import make_classes, make_correlated_data
from helpers.teaching.checker.comparison import normalize_scale, normalize_sign


def _make_cases() -> list[tuple[Array, Array, int]]:
    return [
        (within_scatter(X, y), between_scatter(*class_summary(X, y)), len(set(y)))
        for X, y in [make_classes((25, 12, 8), 5), make_classes((10, 14, 6, 9), 2)]
    ]


@lesson.exercise(
    cases=_make_cases,
    example=lambda: (np.array([[20.0, 16], [16, 20]]), np.array([[24.0, 0], [0, 0]]), 2),
    view=normalize_scale,
    hint="Is S_W⁻¹ S_B symmetric? That decides between `eig` and `eigh`. `eig` does not sort, and "
    "may return tiny imaginary parts, which `.real` removes.",
    plan=[
        "`np.linalg.solve(S_W, S_B)` is the inverse of S_W times S_B.",
        "The product is not symmetric, so use `np.linalg.eig`, and keep the `.real` parts.",
        "`np.argsort` of minus the eigenvalues gives their order, largest first.",
        "Take the first K − 1 columns in that order.",
    ],
)
def lda_axes(S_W: Array, S_B: Array, K: int) -> Array:
    eigenvalues, eigenvectors = np.linalg.eig(np.linalg.solve(S_W, S_B))
    order = np.argsort(-eigenvalues.real)
    return eigenvectors.real[:, order[: K - 1]]


@lda_axes.mistake(
    "There are too many directions. Beyond K − 1 the eigenvalues are 0 and the eigenvectors are "
    "arbitrary.",
    symptom=lambda W, S_W, S_B, K: np.shape(W)[0] == len(S_W) and np.shape(W)[1] >= K,
)
def keep_all_eigenvectors(S_W: Array, S_B: Array, K: int) -> Array:
    return lda_axes(S_W, S_B, len(S_W) + 1)


@lda_axes.mistake(
    "`eigh` is only for symmetric matrices, and this product is not one. It read one triangle and "
    "solved a different problem, with no warning."
)
def call_eigh_on_asymmetric_matrix(S_W: Array, S_B: Array, K: int) -> Array:
    return np.linalg.eigh(np.linalg.solve(S_W, S_B)).eigenvectors[:, ::-1][:, : K - 1]


@lda_axes.mistake("The order of a matrix product matters: S_W⁻¹ goes on the left of S_B.")
def reverse_product(S_W: Array, S_B: Array, K: int) -> Array:
    return S_W @ lda_axes(S_W, S_B, K)


@lda_axes.mistake(
    "Those are eigenvectors of S_B alone. They separate the means, but ignore the within-class "
    "scatter."
)
def ignore_within_scatter(S_W: Array, S_B: Array, K: int) -> Array:
    return lda_axes(np.eye(len(S_W)), S_B, K)


@lda_axes.mistake("`/` divides entry by entry. For S_W⁻¹ S_B, use `np.linalg.solve`.")
def divide_elementwise(S_W: Array, S_B: Array, K: int) -> Array:
    return lda_axes(np.eye(len(S_W)), S_B / S_W, K)


@lda_axes.mistake("You reordered the rows of the eigenvector matrix. The vectors are its columns.")
def reorder_rows(S_W: Array, S_B: Array, K: int) -> Array:
    eigenvalues, eigenvectors = np.linalg.eig(np.linalg.solve(S_W, S_B))
    return eigenvectors.real[np.argsort(-eigenvalues.real)][:, : K - 1]


def _are_eigenvectors(W: Array, S_W: Array, S_B: Array, K: int) -> bool:
    eigenvalues = np.diag(W.T @ S_B @ W) / np.diag(W.T @ S_W @ W)
    return W.shape[1] == K - 1 and np.allclose(S_B @ W, S_W @ W * eigenvalues, atol=1e-6)


@lda_axes.mistake(
    "Those are eigenvectors, but not the leading ones in order. Sort by eigenvalue, largest first.",
    symptom=_are_eigenvectors,
)
def omit_sorting(S_W: Array, S_B: Array, K: int) -> Array:
    return lda_axes(S_W, S_B, K)[:, ::-1]


def _get_leading_rows(S_W: Array, S_B: Array, K: int) -> Array:
    eigenvalues, eigenvectors = np.linalg.eig(np.linalg.solve(S_W, S_B))
    return eigenvectors.real[np.argsort(-eigenvalues.real)[: K - 1]].T


@lda_axes.mistake(
    "You took rows of the eigenvector matrix. Each eigenvector is a column, `eigenvectors[:, j]`.",
    symptom=lambda W, *inputs: np.allclose(np.abs(W), np.abs(_get_leading_rows(*inputs))),
)
def select_eigenvector_rows(S_W: Array, S_B: Array, K: int) -> Array:
    return _get_leading_rows(S_W, S_B, K)


@lesson.exercise(
    cases=lambda: [
        (make_correlated_data(p, m) - 5, np.cov(make_correlated_data(30, p).T))
        for p, m in [(4, 2), (3, 1)]
    ],
    example=lambda: (np.array([[5.0], [-4]]), np.array([[5.0, 4], [4, 5]])),
    view=normalize_sign,
    hint="For one column `w`, the pooled variance of its scores is `w @ covariance @ w`. `np.diag` "
    "of `W.T @ covariance @ W` gives them all.",
)
def rescale_axes(W: Array, covariance: Array) -> Array:
    variances = np.diag(W.T @ covariance @ W)
    return W / np.sqrt(variances)


@rescale_axes.mistake(
    "You divided each column by the variance of its scores. Divide by their standard deviation."
)
def divide_by_variances(W: Array, covariance: Array) -> Array:
    return W / np.diag(W.T @ covariance @ W)


@rescale_axes.mistake(
    "`W.T @ covariance @ W` is the whole covariance matrix of the scores. Their variances are its "
    "diagonal."
)
def divide_by_whole_matrix(W: Array, covariance: Array) -> Array:
    return W / np.sqrt(W.T @ covariance @ W)


@rescale_axes.mistake(
    "Now the columns have norm 1. It is the variance of the scores that must be 1."
)
def scale_to_unit_norm(W: Array, covariance: Array) -> Array:
    return normalize_scale(W)


@rescale_axes.mistake(
    "You divided each row by its feature's standard deviation. Each column needs the standard "
    "deviation of its own scores, the square root of wᵀΣw."
)
def divide_by_feature_deviations(W: Array, covariance: Array) -> Array:
    return W / np.sqrt(np.diag(covariance))[:, None]


@rescale_axes.mistake(
    "The variance along w is wᵀΣw, with the covariance itself. You used its inverse."
)
def invert_covariance(W: Array, covariance: Array) -> Array:
    return rescale_axes(W, np.linalg.inv(covariance))


@rescale_axes.mistake(
    "Every column is divided by the first column's standard deviation. Each needs its own."
)
def scale_by_first_column(W: Array, covariance: Array) -> Array:
    return W / np.sqrt(W[:, 0] @ covariance @ W[:, 0])


@rescale_axes.mistake(
    "You summed each column of the scores' covariance matrix. The variances are its diagonal."
)
def sum_score_covariances(W: Array, covariance: Array) -> Array:
    return W / np.sqrt((W.T @ covariance @ W).sum(axis=0))


@rescale_axes.mistake(
    "You measured the variance along a unit vector, and divided the original column. Use the same"
    " vector for both."
)
def use_variance_of_unit_vector(W: Array, covariance: Array) -> Array:
    return rescale_axes(W, covariance) * np.linalg.norm(W, axis=0)


@rescale_axes.mistake(
    "You used only the diagonal of the covariance. The variance along w is `w @ covariance @ w`."
)
def ignore_covariances(W: Array, covariance: Array) -> Array:
    return rescale_axes(W, np.diag(np.diag(covariance)))
