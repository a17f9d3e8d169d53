"""Lesson 08, section 2: PCA from dot products."""

import numpy as np

from helpers._typing import Array
from helpers.exercises.kernels_and_sparsity.registry import lesson
from helpers.exercises.samples import make_correlated_data
from helpers.teaching.checker.comparison import is_close, normalize_sign


def compute_gram(X: Array) -> Array:
    return X @ X.T


def make_example_data() -> Array:
    """Return the three observations that the lesson works through by hand."""
    return np.array([[-1.0, 1], [3, 1], [1, 4]])


@lesson.exercise(
    cases=lambda: [
        (compute_gram(make_correlated_data(5, 2)),),
        (compute_gram(make_correlated_data(4, 6)),),
    ],
    example=lambda: (compute_gram(make_example_data()),),
    hint="`G.mean(axis=1, keepdims=True)` is a column that holds each row's mean. Take the second "
    "set of means from the result of the first subtraction.",
)
def centre_gram(G: Array) -> Array:
    G_row_centered = G - G.mean(axis=1, keepdims=True)
    return G_row_centered - G_row_centered.mean(axis=0)


@centre_gram.mistake("The rows now average 0, but the columns do not. Centre them too.")
def center_rows_only(G: Array) -> Array:
    return G - G.mean(axis=1, keepdims=True)


@centre_gram.mistake(
    "The columns average 0, but the rows do not. If you did subtract the rows' means, they need "
    "`keepdims=True`: without it NumPy lays them along each row, as if they were column means."
)
def center_columns_only(G: Array) -> Array:
    return G - G.mean(axis=0)


@centre_gram.mistake(
    "Both sets of means came from the original G, so its overall mean was taken away twice. Take "
    "the second set from the result of the first subtraction."
)
def subtract_overall_mean_twice(G: Array) -> Array:
    return G - G.mean(axis=1, keepdims=True) - G.mean(axis=0)


@centre_gram.mistake(
    "The same means were taken from the columns twice. The rows' means need `keepdims=True`, to "
    "broadcast as a column.",
    symptom=lambda answer, G: any(
        is_close(answer, G - 2 * G.mean(axis=0) + offset) for offset in (0, G.mean())
    ),
)
def broadcast_row_means_along_rows(G: Array) -> Array:
    return G - G.mean(axis=1) - G.mean(axis=0)


@centre_gram.mistake(
    "The mean is worked out afresh after each entry changes, so each loses a different amount. "
    "Find a row's mean once, before you change the row."
)
def recompute_mean_while_updating(G: Array) -> Array:
    G_centered = G.astype(float)
    for vector in [*G_centered, *G_centered.T]:
        for i in range(len(vector)):
            vector[i] -= vector.mean()
    return G_centered


@centre_gram.mistake("You subtracted one number from everything. Each row has a mean of its own.")
def subtract_overall_mean_only(G: Array) -> Array:
    return G - G.mean()


@centre_gram.mistake("`H * G * H` multiplies entry by entry. A matrix product is `@`.")
def multiply_elementwise(G: Array) -> Array:
    H = np.eye(len(G)) - 1 / len(G)
    return H * G * H


@centre_gram.mistake(
    "The centring matrix subtracts 1/n from every entry of the identity, and yours from the "
    "diagonal only."
)
def subtract_from_diagonal_only(G: Array) -> Array:
    return G * (1 - 1 / len(G)) ** 2


def _get_leading_eigenpairs(G: Array, m: int) -> tuple[Array, Array]:
    eigenvalues, eigenvectors = np.linalg.eigh(centre_gram.solution(G))
    return eigenvalues[::-1][:m], eigenvectors[:, ::-1][:, :m]


@lesson.exercise(
    cases=lambda: [
        (compute_gram(make_correlated_data(7, 4)), 2),
        (compute_gram(make_correlated_data(6, 8)), 3),
    ],
    example=lambda: (compute_gram(np.array([[1.0, 2], [2, 2], [6, 2]])), 1),
    view=normalize_sign,
    forbidden=["PCA", "KernelPCA"],
    hint="`eigh` puts the smallest eigenvalue first, and its eigenvectors are columns. There is "
    "nothing to project: the scaled eigenvectors are the scores.",
    plan=[
        "Call `np.linalg.eigh` on the centred matrix.",
        "Reverse the eigenvalues, and the columns of the eigenvectors. Keep the first m of each.",
        "Multiply each column by the square root of its eigenvalue. Broadcasting does it at once.",
    ],
)
def gram_scores(G: Array, m: int) -> Array:
    G_centered = centre_gram(G)
    eigenvalues, eigenvectors = np.linalg.eigh(G_centered)
    eigenvalues = eigenvalues[::-1][:m]
    eigenvectors = eigenvectors[:, ::-1][:, :m]
    return eigenvectors * np.sqrt(eigenvalues)


@gram_scores.mistake("Those are the eigenvectors of G as it came. Centre it first.")
def omit_centering(G: Array, m: int) -> Array:
    eigenvalues, eigenvectors = np.linalg.eigh(G)
    return eigenvectors[:, ::-1][:, :m] * np.sqrt(eigenvalues[::-1][:m])


@gram_scores.mistake("Each column still has norm 1. Its squares should add up to its eigenvalue.")
def omit_scaling(G: Array, m: int) -> Array:
    return _get_leading_eigenpairs(G, m)[1]


@gram_scores.mistake(
    "Each column has norm λ, and should have norm √λ. Multiplying an eigenvector by the "
    "centred matrix has the same effect as multiplying it by λ."
)
def omit_square_root(G: Array, m: int) -> Array:
    eigenvalues, eigenvectors = _get_leading_eigenpairs(G, m)
    return eigenvectors * eigenvalues


@gram_scores.mistake(
    "You divided by √λ. The component with the most scatter needs the largest norm."
)
def divide_by_square_root(G: Array, m: int) -> Array:
    eigenvalues, eigenvectors = _get_leading_eigenpairs(G, m)
    return eigenvectors / np.sqrt(eigenvalues)


@gram_scores.mistake(
    "Your scores are √(n − 1) times too small. Here λ is their scatter, not their variance, so "
    "nothing is divided by n − 1."
)
def scale_by_variance(G: Array, m: int) -> Array:
    return gram_scores.solution(G / (len(G) - 1), m)


@gram_scores.mistake(
    "The norms are right, but not the eigenvectors. Whatever reorders the eigenvalues must "
    "reorder the columns of the eigenvectors, as `eigenvectors[:, ::-1]` does.",
    symptom=lambda Z, G, m: (
        np.shape(Z) == (len(G), m)
        and is_close(np.sum(np.square(Z), axis=0), _get_leading_eigenpairs(G, m)[0])
        and not is_close(centre_gram.solution(G) @ Z, Z * _get_leading_eigenpairs(G, m)[0])
    ),
)
def reverse_rows(G: Array, m: int) -> Array:
    eigenvalues, eigenvectors = np.linalg.eigh(centre_gram.solution(G))
    return eigenvectors[::-1][:, :m] * np.sqrt(eigenvalues[::-1][:m])


@gram_scores.mistake(
    "Your first column is zero or not a number, as happens with the smallest eigenvalue. `eigh` "
    "puts that one first.",
    symptom=lambda Z, G, m: np.shape(Z) == (len(G), m) and not np.abs(Z)[:, 0].max() > 1e-5,
)
def keep_smallest_eigenvalues(G: Array, m: int) -> Array:
    eigenvalues, eigenvectors = np.linalg.eigh(centre_gram.solution(G))
    return eigenvectors[:, :m] * np.sqrt(eigenvalues[:m])


@gram_scores.mistake(
    "The scaled eigenvectors are the scores already. Multiplying by the centred matrix scales "
    "each by λ again."
)
def project_scores_again(G: Array, m: int) -> Array:
    return centre_gram(G) @ gram_scores(G, m)


@gram_scores.mistake(
    "The eigenvectors are in descending order, but their eigenvalues are not. Reverse both."
)
def reverse_eigenvectors_only(G: Array, m: int) -> Array:
    eigenvalues, eigenvectors = np.linalg.eigh(centre_gram(G))
    return eigenvectors[:, ::-1][:, :m] * np.sqrt(eigenvalues[-m:])
