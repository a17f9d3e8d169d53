"""Lesson 01, section 1: masks and axes."""

from typing import Any

import numpy as np

from helpers._typing import Array
from helpers.exercises.linear_algebra.registry import (
    lesson,
)
from helpers.exercises.samples import make_classes


def _make_labelled_cases() -> list[tuple[Array, Any, Any]]:
    X, y = make_classes((4, 7, 5), 3)
    return [(X, y, 1), (X, np.array(["elm", "oak", "ash"])[y], "ash")]


@lesson.exercise(
    cases=_make_labelled_cases,
    example=lambda: (np.array([[1.0, 10], [2, 20], [6, 30]]), np.array([5, 8, 5]), 5),
    hint="`y == k` is a mask with one entry for each row. Put it in the square brackets of `X`, "
    "then average the rows that are left.",
)
def mean_of_class(X: Array, y: Any, k: Any) -> Array:
    X_k = X[y == k]
    return X_k.mean(axis=0)


@mean_of_class.mistake("That is the mean of all the rows. Keep only those of class k first.")
def average_all_rows(X: Array, y: Any, k: Any) -> Array:
    return X.mean(axis=0)


@mean_of_class.mistake("That averages all the class's numbers into one. Give `mean` an `axis`.")
def omit_axis(X: Array, y: Any, k: Any) -> float:
    return float(X[y == k].mean())


@mean_of_class.mistake("You divided by the number of all rows. Count only those of the class.")
def divide_by_total_count(X: Array, y: Any, k: Any) -> Array:
    return X[y == k].sum(axis=0) / len(X)


@mean_of_class.mistake("That is one mean per observation. For one per feature, use `axis=0`.")
def average_across_features(X: Array, y: Any, k: Any) -> Array:
    return X[y == k].mean(axis=1)


@mean_of_class.mistake("That is the sum of the class's rows. Divide by their number.")
def return_class_sum(X: Array, y: Any, k: Any) -> Array:
    return X[y == k].sum(axis=0)


@mean_of_class.mistake(
    "`y[k]` is the label of row k. `k` is already a label, so compare `y` with `k` itself."
)
def use_label_as_index(X: Array, y: Any, k: Any) -> Array:
    return X[y == y[k]].mean(axis=0)


@mean_of_class.mistake("That is the mean of the rows whose label is not k. Select with `y == k`.")
def average_other_classes(X: Array, y: Any, k: Any) -> Array:
    return X[y != k].mean(axis=0)
