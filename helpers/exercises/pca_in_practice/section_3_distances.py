"""Lesson 11, section 3: the two distances that detect outliers."""

import numpy as np

from helpers._typing import Array
from helpers.exercises.pca_in_practice.registry import lesson
from helpers.exercises.samples import make_correlated_data

type Distances = tuple[Array, Array]


def _make_distance_arguments(n: int, p: int, m: int) -> tuple[Array, Array, Array, Array]:
    """Return n test observations, and a training set's mean, m directions and m eigenvalues."""
    X_train = make_correlated_data(30, p, seed=1)
    eigenvalues, eigenvectors = np.linalg.eigh(np.cov(X_train.T))
    W = eigenvectors[:, ::-1][:, :m]
    return make_correlated_data(n, p), X_train.mean(axis=0), W, eigenvalues[::-1][:m]


@lesson.exercise(
    cases=lambda: [_make_distance_arguments(7, 4, 2), _make_distance_arguments(6, 5, 3)],
    example=lambda: (
        np.array([[7.0, 2], [1, 5]]),
        np.ones(2),
        np.array([[1.0], [0]]),
        np.array([9.0]),
    ),
    hint="`Z @ W.T` reconstructs the centred observations from their scores. Both sums run along "
    "a row.",
    plan=[
        "Centre X with the given mean, and multiply by W to get the scores Z.",
        "Square the scores, divide by `eigenvalues`, sum along each row and take the square root.",
        "The residuals are the centred observations minus `Z @ W.T`. Take the norm of each.",
    ],
)
def two_distances(X: Array, mean: Array, W: Array, eigenvalues: Array) -> Distances:
    X_centered = X - mean
    Z = X_centered @ W
    residuals = X_centered - Z @ W.T
    score_distances = np.sqrt((Z**2 / eigenvalues).sum(axis=1))
    orthogonal_distances = np.sqrt((residuals**2).sum(axis=1))
    return score_distances, orthogonal_distances


@two_distances.mistake(
    "The scores are not divided by their standard deviations. Use the eigenvalues."
)
def ignore_eigenvalues(X: Array, mean: Array, W: Array, eigenvalues: Array) -> Distances:
    return two_distances.solution(X, mean, W, np.ones_like(eigenvalues))


@two_distances.mistake(
    "An eigenvalue is a variance. Divide the squared score by it, or the score by its square root."
)
def divide_scores_by_variance(X: Array, mean: Array, W: Array, eigenvalues: Array) -> Distances:
    return two_distances.solution(X, mean, W, eigenvalues**2)


@two_distances.mistake("Those are the squared distances. Take their square roots.")
def omit_square_roots(X: Array, mean: Array, W: Array, eigenvalues: Array) -> Distances:
    score_distances, orthogonal_distances = two_distances.solution(X, mean, W, eigenvalues)
    return score_distances**2, orthogonal_distances**2


@two_distances.mistake("That centres X on its own mean. Use the training mean that is given.")
def center_on_test_mean(X: Array, mean: Array, W: Array, eigenvalues: Array) -> Distances:
    return two_distances.solution(X, X.mean(axis=0), W, eigenvalues)


@two_distances.mistake(
    "`Z @ W.T` reconstructs the centred observations, so subtract it from those, not from X."
)
def subtract_from_uncentered_data(X: Array, mean: Array, W: Array, eigenvalues: Array) -> Distances:
    score_distances, _ = two_distances.solution(X, mean, W, eigenvalues)
    return score_distances, np.linalg.norm(X - (X - mean) @ W @ W.T, axis=1)


@two_distances.mistake(
    "Reconstruct from the scores as they are. Only the score distance standardises them."
)
def reconstruct_from_z_scores(X: Array, mean: Array, W: Array, eigenvalues: Array) -> Distances:
    Z = (X - mean) @ W / np.sqrt(eigenvalues)
    return np.linalg.norm(Z, axis=1), np.linalg.norm(X - mean - Z @ W.T, axis=1)


@two_distances.mistake(
    "That uses the variances of X's own scores. The training set's variances are `eigenvalues`."
)
def use_test_variances(X: Array, mean: Array, W: Array, eigenvalues: Array) -> Distances:
    return two_distances.solution(X, mean, W, ((X - mean) @ W).var(axis=0))


@two_distances.mistake(
    "You took the square root of each term. Add the squares first, and take one root."
)
def sum_absolute_z_scores(X: Array, mean: Array, W: Array, eigenvalues: Array) -> Distances:
    z_scores = (X - mean) @ W / np.sqrt(eigenvalues)
    return np.abs(z_scores).sum(axis=1), two_distances(X, mean, W, eigenvalues)[1]
