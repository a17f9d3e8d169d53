"""Lesson 07, section 5: precision and recall at a threshold."""

from typing import Any

import numpy as np

from helpers._typing import Array
from helpers.exercises.samples import make_classes
from helpers.exercises.when_lda_breaks.registry import lesson


def _make_threshold_cases() -> list[tuple[Array, Any, float]]:
    X, y_true = make_classes((40, 12), 2)
    y_score = (X[:, 1] - X[:, 1].min()) / np.ptp(X[:, 1])
    return [
        (y_score, y_true, threshold) for threshold in (0.4, np.median(y_score[y_true == 1][:11]))
    ]


@lesson.exercise(
    cases=_make_threshold_cases,
    example=lambda: (np.array([0.9, 0.7, 0.6, 0.5, 0.2, 0.1]), np.array([1, 0, 0, 1, 1, 0]), 0.5),
    hint="Count the observations that are flagged and truly class 1. That is both numerators.",
)
def precision_and_recall(y_score: Array, y_true: Any, threshold: float) -> tuple[float, float]:
    is_flagged = y_score >= threshold
    true_positive_count = np.sum(is_flagged & (y_true == 1))
    return true_positive_count / is_flagged.sum(), true_positive_count / np.sum(y_true == 1)


@precision_and_recall.mistake("They are swapped. Precision divides by the number that you flag.")
def swap_precision_and_recall(y_score: Array, y_true: Any, threshold: float) -> tuple[float, float]:
    return precision_and_recall(y_score, y_true, threshold)[::-1]


@precision_and_recall.mistake(
    "Your first number is the accuracy. Use only the flagged observations."
)
def return_accuracy(y_score: Array, y_true: Any, threshold: float) -> tuple[float, float]:
    return np.mean((y_score >= threshold) == y_true), swap_precision_and_recall(
        y_score, y_true, threshold
    )[0]


@precision_and_recall.mistake(
    "You divided by the number of observations. That is what `len` of a mask gives, whereas its "
    "`.sum()` counts the True entries.",
    symptom=lambda metrics, y_score, y_true, threshold: any(
        np.isclose(metric, np.mean((y_score >= threshold) & (y_true == 1))) for metric in metrics
    ),
)
def divide_by_sample_size(y_score: Array, y_true: Any, threshold: float) -> tuple[float, float]:
    true_positive_count = np.sum((y_score >= threshold) & (y_true == 1))
    return true_positive_count / len(y_true), true_positive_count / len(y_true)


@precision_and_recall.mistake("A probability exactly at the threshold should be flagged too.")
def exclude_threshold_value(y_score: Array, y_true: Any, threshold: float) -> tuple[float, float]:
    return precision_and_recall(y_score, y_true, np.nextafter(threshold, 1))


@precision_and_recall.mistake(
    "Your count includes the true negatives. Count only the observations that are both flagged "
    "and rare."
)
def count_true_negatives(y_score: Array, y_true: Any, threshold: float) -> tuple[float, float]:
    is_flagged = y_score >= threshold
    return np.sum(is_flagged == y_true) / is_flagged.sum(), np.sum(is_flagged == y_true) / np.sum(
        y_true
    )


@precision_and_recall.mistake(
    "Recall divides by the size of the rare class, `y_true == 1`. You divided by that of the other "
    "class."
)
def divide_by_negative_count(y_score: Array, y_true: Any, threshold: float) -> tuple[float, float]:
    precision, recall = precision_and_recall(y_score, y_true, threshold)
    return precision, recall * np.sum(y_true == 1) / np.sum(y_true == 0)


@precision_and_recall.mistake(
    "The labels are the integers 0 and 1, so as an index they pick entries 0 and 1. Make a mask: "
    "`y_true == 1`.",
    source_pattern=r"(?s)\A(?!.*(bool|y_true = )).*\[~?y_true\]",
)
def index_with_labels(y_score: Array, y_true: Any, threshold: float) -> tuple[float, float]:
    is_flagged = y_score >= threshold
    return y_true[is_flagged].mean(), is_flagged[y_true].mean()


@precision_and_recall.mistake(
    "A false negative is rare and not flagged. You counted every observation that is not flagged."
)
def count_all_unflagged_as_missed(
    y_score: Array, y_true: Any, threshold: float
) -> tuple[float, float]:
    is_flagged = y_score >= threshold
    true_positive_count = np.sum(is_flagged & (y_true == 1))
    recall = true_positive_count / (true_positive_count + np.sum(~is_flagged))
    return true_positive_count / is_flagged.sum(), recall
