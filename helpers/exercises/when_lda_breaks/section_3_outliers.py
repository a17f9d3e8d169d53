"""Lesson 07, section 3: outlier detection by the median absolute deviation."""

from typing import Any

import numpy as np

from helpers._typing import Array
from helpers.exercises.samples import make_correlated_data
from helpers.exercises.when_lda_breaks.registry import lesson


def _make_outlier_cases() -> list[tuple[Array, float]]:
    X = make_correlated_data(30, 3) * [1, 50, 1]
    X[[2, 7, 11, 20], [0, 0, 2, 1]] = 900, 60, -70, 9000
    return [(X, 10), (X[:15, :2], 3)]


@lesson.exercise(
    cases=_make_outlier_cases,
    example=lambda: (np.array([[1.0, 10], [2, 20], [3, -900], [4, 40], [50, 30]]), 10),
    plan=[
        "Subtract each column's median, and take absolute values.",
        "The median of each column of those absolute deviations is its MAD.",
        "Compare each absolute deviation with `limit` times the MAD, then ask `any` of each row.",
    ],
    hint="`np.median(..., axis=0)` works column by column. You need it twice: once on the values, "
    "and once on their absolute deviations. `.any(axis=1)` then looks along each row.",
)
def far_out(X: Array, limit: float) -> Any:
    absolute_deviations = np.abs(X - np.median(X, axis=0))
    mad = np.median(absolute_deviations, axis=0)
    is_outlier = absolute_deviations > limit * mad
    return is_outlier.any(axis=1)


@far_out.mistake(
    "The outliers inflate the mean and the standard deviation, which masks them. Use medians."
)
def use_mean_and_standard_deviation(X: Array, limit: float) -> Any:
    return (np.abs(X - X.mean(axis=0)) > limit * X.std(axis=0)).any(axis=1)


@far_out.mistake("You miss values that are far too small. Take the absolute deviation.")
def flag_upper_tail_only(X: Array, limit: float) -> Any:
    deviations = X - np.median(X, axis=0)
    return (deviations > limit * np.median(np.abs(deviations), axis=0)).any(axis=1)


@far_out.mistake(
    "Your deviations have signs, so their median is 0 and any value above the median is "
    "flagged. Take `np.abs` first."
)
def omit_absolute_value(X: Array, limit: float) -> Any:
    deviations = X - np.median(X, axis=0)
    return (deviations > limit * np.median(deviations, axis=0)).any(axis=1)


@far_out.mistake(
    "You measured how far each value is from 0. Use its deviation from the column's median."
)
def measure_from_zero(X: Array, limit: float) -> Any:
    mad = np.median(np.abs(X - np.median(X, axis=0)), axis=0)
    return (np.abs(X) > limit * mad).any(axis=1)


@far_out.mistake("One extreme value is enough to flag a row. Use `any`, not `all`.")
def require_all_features(X: Array, limit: float) -> Any:
    return return_elementwise_mask(X, limit).all(axis=1)


@far_out.mistake("The MAD is a median too. An outlier would inflate a mean.")
def use_mean_absolute_deviation(X: Array, limit: float) -> Any:
    absolute_deviations = np.abs(X - np.median(X, axis=0))
    return (absolute_deviations > limit * absolute_deviations.mean(axis=0)).any(axis=1)


@far_out.mistake("That is one result per value. Flag a row if any of its values is extreme.")
def return_elementwise_mask(X: Array, limit: float) -> Any:
    absolute_deviations = np.abs(X - np.median(X, axis=0))
    return absolute_deviations > limit * np.median(absolute_deviations, axis=0)


@far_out.mistake("That is one result per column. Look along each row, with `axis=1`.")
def flag_columns(X: Array, limit: float) -> Any:
    return return_elementwise_mask(X, limit).any(axis=0)


@far_out.mistake(
    "You rescaled the MAD to estimate a standard deviation, as R's `mad` does. Here `limit` "
    "counts plain MADs.",
    source_pattern=r"\b(1\.48|0\.67)",
)
def rescale_mad(X: Array, limit: float) -> Any:
    return far_out(X, 1.4826 * limit)


@far_out.mistake(
    "You compared the deviations with `limit` itself. It counts MADs, so multiply it by each "
    "column's MAD."
)
def omit_mad(X: Array, limit: float) -> Any:
    return (np.abs(X - np.median(X, axis=0)) > limit).any(axis=1)
