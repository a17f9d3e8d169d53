"""Lesson 01, section 2: scores on a direction."""

import numpy as np

from helpers._typing import Array
from helpers.exercises.linear_algebra.registry import lesson
from helpers.exercises.samples import make_correlated_data


@lesson.exercise(
    cases=lambda: [
        (make_correlated_data(6, 2), np.array([3.0, 4.0])),
        (make_correlated_data(5, 3), np.array([1.0, -2.0, 2.0])),
    ],
    example=lambda: (np.array([[2.0, 5], [5, 0], [-3, 4]]), np.array([4.0, 3])),
    hint="Divide `direction` by its norm. Then `X @ w` takes the dot product of every row with "
    "`w` at once.",
)
def scores_along(X: Array, direction: Array) -> Array:
    w = direction / np.linalg.norm(direction)
    return X @ w


@scores_along.mistake(
    "Your scores grow with the norm of `direction`. A dot product is a distance along the line "
    "only for a unit vector."
)
def omit_normalization(X: Array, direction: Array) -> Array:
    return X @ direction


@scores_along.mistake("You divided by the squared norm. A square root is missing.")
def divide_by_squared_norm(X: Array, direction: Array) -> Array:
    return X @ direction / (direction @ direction)


@scores_along.mistake("`len` counts the entries. A vector's norm is `np.linalg.norm`.")
def divide_by_entry_count(X: Array, direction: Array) -> Array:
    return X @ direction / len(direction)


@scores_along.mistake(
    "You computed the norm from the first two entries. It takes the squares of all p."
)
def use_norm_of_two_entries(X: Array, direction: Array) -> Array:
    return X @ direction / np.linalg.norm(direction[:2])


@scores_along.mistake("`*` multiplies entry by entry and stops. A dot product also adds them up.")
def multiply_elementwise(X: Array, direction: Array) -> Array:
    return X * direction / np.linalg.norm(direction)


@scores_along.mistake(
    "Those are the projections, as points. A score is one number: how far along the line the "
    "projection lies."
)
def return_projections(X: Array, direction: Array) -> Array:
    return np.outer(X @ direction, direction) / (direction @ direction)


@scores_along.mistake(
    "You centred X first. These scores are measured from the origin, so use the rows as they are."
)
def center_data(X: Array, direction: Array) -> Array:
    return scores_along(X - X.mean(axis=0), direction)


@scores_along.mistake("You divided by the norm of X. It is `direction` that needs unit norm.")
def normalize_data(X: Array, direction: Array) -> Array:
    return X @ direction / np.linalg.norm(X)


@scores_along.mistake(
    "You divided by half the squared norm. `** 1 / 2` is read as `(... ** 1) / 2`: write `** 0.5`."
)
def halve_squared_norm(X: Array, direction: Array) -> Array:
    return X @ direction / (direction @ direction / 2)
