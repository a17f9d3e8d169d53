"""Lesson 07, section 1: the shrunk covariance."""

from typing import Any

import numpy as np

from helpers._typing import Array
from helpers.exercises.samples import make_correlated_data
from helpers.exercises.when_lda_breaks.registry import lesson


def _make_covariance_cases() -> list[tuple[Array, Array, float]]:
    samples = make_correlated_data(9, 3), make_correlated_data(4, 6) * [1, 10, 1, 0.1, 3, 1]
    return [(np.cov(X.T), X[0] - X[1] + 1, shrinkage) for X, shrinkage in zip(samples, (0.7, 0.2))]


def _normalize_direction(w: Any, *_inputs: Any) -> Array:
    return np.asarray(w) / np.asarray(w)[0]


@lesson.exercise(
    cases=_make_covariance_cases,
    example=lambda: (np.array([[2.0, 2], [2, 2]]), np.array([3.0, 0]), 0.5),
    view=_normalize_direction,
    plan=[
        "Take the variances out with `np.diag`, and make a matrix of them with `np.diag` again.",
        "Add `1 - shrinkage` times the covariance to `shrinkage` times that matrix.",
        "Multiply the mean difference by the inverse of that sum, with `np.linalg.solve`.",
    ],
    hint="`np.diag` of a matrix gives its diagonal as a vector; `np.diag` of a vector builds a "
    "diagonal matrix. Then lesson 03's formula for two classes applies.",
)
def shrunk_axis(covariance: Array, mean_difference: Array, shrinkage: float) -> Array:
    diagonal = np.diag(np.diag(covariance))
    shrunk_covariance = (1 - shrinkage) * covariance + shrinkage * diagonal
    return np.linalg.solve(shrunk_covariance, mean_difference)


@shrunk_axis.mistake(
    "You shrank towards the identity matrix. That suits standardised features, but these have "
    "units, and your answer would change with them. Keep each feature's own variance."
)
def shrink_towards_identity(covariance: Array, mean_difference: Array, shrinkage: float) -> Any:
    return np.linalg.solve(
        (1 - shrinkage) * covariance + shrinkage * np.eye(len(mean_difference)), mean_difference
    )


@shrunk_axis.mistake(
    "That is scikit-learn's target, the identity times the mean variance. Ours keeps each "
    "feature's own variance."
)
def shrink_towards_mean_variance(
    covariance: Array, mean_difference: Array, shrinkage: float
) -> Any:
    target = np.diag(covariance).mean() * np.eye(len(covariance))
    return np.linalg.solve((1 - shrinkage) * covariance + shrinkage * target, mean_difference)


@shrunk_axis.mistake(
    "Only the diagonal was used, which is a shrinkage of 1. Keep part of each covariance."
)
def use_diagonal_only(covariance: Array, mean_difference: Array, shrinkage: float) -> Array:
    return mean_difference / np.diag(covariance)


@shrunk_axis.mistake("You multiplied by the shrunk covariance. The formula uses its inverse.")
def omit_inverse(covariance: Array, mean_difference: Array, shrinkage: float) -> Array:
    return (
        (1 - shrinkage) * covariance + shrinkage * np.diag(np.diag(covariance))
    ) @ mean_difference


@shrunk_axis.mistake("The two weights are swapped: a shrinkage of 0 should change nothing.")
def swap_weights(covariance: Array, mean_difference: Array, shrinkage: float) -> Array:
    return shrunk_axis(covariance, mean_difference, 1 - shrinkage)


@shrunk_axis.mistake("You added to the diagonal, but did not scale the covariance down to match.")
def omit_covariance_weight(covariance: Array, mean_difference: Array, shrinkage: float) -> Array:
    return shrunk_axis(covariance, mean_difference, shrinkage / (1 + shrinkage))


@shrunk_axis.mistake(
    "`np.diag(covariance)` is a vector, and NumPy added it to every row. Make a matrix of it."
)
def broadcast_diagonal(covariance: Array, mean_difference: Array, shrinkage: float) -> Array:
    shrunk_covariance = (1 - shrinkage) * covariance + shrinkage * np.diag(covariance)
    return np.linalg.solve(shrunk_covariance, mean_difference)


@shrunk_axis.mistake("The covariance was inverted as it came, with no shrinkage.")
def omit_shrinkage(covariance: Array, mean_difference: Array, shrinkage: float) -> Array:
    return np.linalg.inv(covariance) @ mean_difference


@shrunk_axis.mistake(
    "`*` multiplies entry by entry, and leaves a matrix. Apply the inverse to the vector with `@`."
)
def multiply_elementwise(covariance: Array, mean_difference: Array, shrinkage: float) -> Array:
    shrunk_covariance = (1 - shrinkage) * covariance + shrinkage * np.diag(np.diag(covariance))
    return np.linalg.inv(shrunk_covariance) * mean_difference
