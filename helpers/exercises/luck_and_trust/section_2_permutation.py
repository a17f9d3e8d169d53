"""Lesson 10, sections 2 and 3: permutation tests."""

from typing import Any

import numpy as np

from helpers._typing import Array
from helpers.exercises.luck_and_trust.registry import lesson


def _make_null_scores(permutation_count: int) -> Array:
    return np.random.default_rng(permutation_count).binomial(20, 0.5, permutation_count) / 20


@lesson.exercise(
    cases=lambda: [
        (0.6, _make_null_scores(49)),
        (0.45, _make_null_scores(30)),
        (0.95, _make_null_scores(19)),
    ],
    example=lambda: (0.7, np.array([0.5, 0.7, 0.4, 0.8])),
    hint="A comparison makes a mask, and the sum of a mask counts its True entries.",
)
def p_value(observed_score: float, null_scores: Array) -> float:
    extreme_count = np.sum(null_scores >= observed_score)
    return (extreme_count + 1) / (len(null_scores) + 1)


@p_value.mistake(
    "The observed labels are one of the arrangements too. Include them in the numerator and in "
    "the denominator."
)
def omit_observed_labels(observed_score: float, null_scores: Array) -> float:
    return float(np.mean(null_scores >= observed_score))


@p_value.mistake(
    "A null score that ties with the observed score is at least as high, so it counts."
)
def exclude_ties(observed_score: float, null_scores: Array) -> float:
    return (np.sum(null_scores > observed_score) + 1) / (len(null_scores) + 1)


@p_value.mistake("You included the observed labels in the numerator, but not in the denominator.")
def increment_numerator_only(observed_score: float, null_scores: Array) -> float:
    return (np.sum(null_scores >= observed_score) + 1) / len(null_scores)


@p_value.mistake("You included the observed labels in the denominator, but not in the numerator.")
def increment_denominator_only(observed_score: float, null_scores: Array) -> float:
    return np.sum(null_scores >= observed_score) / (len(null_scores) + 1)


@p_value.mistake("That counts the lower tail. Count the null scores that are at least as high.")
def count_lower_tail(observed_score: float, null_scores: Array) -> float:
    return (np.sum(null_scores <= observed_score) + 1) / (len(null_scores) + 1)


@p_value.mistake(
    "A p-value is a probability, and yours is above 1. Are the numerator and the denominator "
    "each in brackets, with the count in the numerator?",
    symptom=lambda result, *_: result > 1,
)
def omit_parentheses(observed_score: float, null_scores: Array) -> float:
    return 1 + np.sum(null_scores >= observed_score) / 1 + len(null_scores)


@p_value.mistake("That sums the high null scores. Count them instead.")
def sum_null_scores(observed_score: float, null_scores: Array) -> float:
    return (null_scores[null_scores >= observed_score].sum() + 1) / (len(null_scores) + 1)


@p_value.mistake(
    "Every null score is counted, so the p-value is always 1. `len` of a mask counts False as "
    "well as True: use its sum."
)
def count_every_null_score(observed_score: float, null_scores: Array) -> float:
    return 1.0


@p_value.mistake(
    "The denominator is a fixed number. It should follow from `len(null_scores)`.",
    source_pattern=r"/ \(?[1-9]\d+\b",
)
def hard_code_permutation_count(observed_score: float, null_scores: Array) -> float:
    return (np.sum(null_scores >= observed_score) + 1) / 50


def _make_groups(group_labels: list[int], order: list[int]) -> tuple[Any, Any, Any]:
    """Return y, groups and order, for groups of unequal sizes in shuffled row order."""
    group_indices = np.arange(len(group_labels))
    groups = np.random.default_rng(1).permutation(np.repeat(group_indices, group_indices + 2))
    return np.array(group_labels)[groups], groups, np.array(order)


@lesson.exercise(
    cases=lambda: [
        _make_groups([7, 3, 3, 9, 7], [3, 0, 4, 1, 2]),
        _make_groups([1, 0, 0, 1, 0, 1], [1, 3, 5, 2, 0, 4]),
    ],
    example=lambda: (np.array([5, 5, 8, 9, 9]), np.array([0, 0, 1, 2, 2]), np.array([2, 0, 1])),
    hint="`y[groups == g][0]` is group g's label. Read from `y`, and write into a copy of it.",
    plan=[
        "Start the result as `y.copy()`.",
        "Loop over g in `range(len(order))`.",
        "Find the label of group `order[g]` in the original y.",
        "Assign it to the result wherever `groups == g`.",
    ],
)
def swap_group_labels(y: Array, groups: Any, order: Any) -> Array:
    y_permuted = y.copy()
    for g in range(len(order)):
        label = y[groups == order[g]][0]
        y_permuted[groups == g] = label
    return y_permuted


@swap_group_labels.mistake(
    "That applies the inverse permutation. Group g takes the label of group `order[g]`."
)
def invert_permutation(y: Array, groups: Any, order: Any) -> Array:
    return swap_group_labels.solution(y, groups, np.argsort(order))


@swap_group_labels.mistake(
    "Some labels are overwritten before they are read. Read from the original y."
)
def read_overwritten_labels(y: Array, groups: Any, order: Any) -> Array:
    y_permuted = y.copy()
    for g in range(len(order)):
        y_permuted[groups == g] = y_permuted[groups == order[g]][0]
    return y_permuted


@swap_group_labels.mistake("`order` holds group numbers, and you used them as row indices.")
def index_rows_by_group(y: Array, groups: Any, order: Any) -> Array:
    return y[order[groups]]


@swap_group_labels.mistake("Those are group numbers. Return the labels of those groups.")
def return_group_numbers(y: Array, groups: Any, order: Any) -> Array:
    return order[groups]


@swap_group_labels.mistake("That is one label per group. Give each row its group's label.")
def return_one_label_per_group(y: Array, groups: Any, order: Any) -> Array:
    return np.array([y[groups == g][0] for g in order])


@swap_group_labels.mistake(
    "Groups differ in size, so one group's labels do not fit another's rows. They are all equal: "
    "take the first."
)
def assign_all_source_labels(y: Array, groups: Any, order: Any) -> Array:
    y_permuted = y.copy()
    for g in range(len(order)):
        y_permuted[groups == g] = y[groups == order[g]]
    return y_permuted
