"""Lesson 05, going deeper: k-nearest neighbours."""

from typing import Any

import numpy as np

from helpers._typing import Array
from helpers.exercises.pca_vs_lda.registry import lesson
from helpers.exercises.samples import make_classes


def _make_knn_cases() -> list[tuple[Array, Any, Array, int]]:
    X, y = make_classes((40, 25), 3)
    return [(X[:35], y[:35], X[35:], 5), (X[:20, :2], 4 + 3 * y[:20], X[20:, :2], 3)]


@lesson.exercise(
    cases=_make_knn_cases,
    example=lambda: (
        np.array([[0.0, 0], [2, 0], [0, 3], [9, 9]]),
        np.array([7, 4, 4, 7]),
        np.array([[0.0, 1]]),
        3,
    ),
    hint="For one test observation, `np.argsort(distances)[:k]` gives the indices of its "
    "neighbours. `np.unique(labels, return_counts=True)` counts their votes.",
    plan=[
        "Loop over the rows `x` of `X_test`. `X_train - x` holds its difference from every "
        "training observation.",
        "The norms of those differences, along `axis=1`, are the distances.",
        "Sort the indices by distance, and take the labels at the first k.",
        "Count each label, and append the one with the largest count.",
    ],
)
def nearest_vote(X_train: Array, y_train: Any, X_test: Array, k: int) -> Any:
    y_pred = []
    for x in X_test:
        distances = np.linalg.norm(X_train - x, axis=1)
        neighbour_indices = np.argsort(distances)[:k]
        labels, counts = np.unique(y_train[neighbour_indices], return_counts=True)
        y_pred.append(labels[np.argmax(counts)])
    return np.array(y_pred)


def _sort_labels_by_distance(X_train: Array, y_train: Any, X_test: Array, order: int = 2) -> Any:
    """Return shape (t, n): `y_train` per test row, nearest first in the norm of that `order`."""
    return y_train[np.argsort(np.linalg.norm(X_test[:, None] - X_train, ord=order, axis=2))]


@nearest_vote.mistake("Only the single nearest neighbour voted. All k of them should.")
def use_one_neighbour(X_train: Array, y_train: Any, X_test: Array, k: int) -> Any:
    return nearest_vote(X_train, y_train, X_test, 1)


@nearest_vote.mistake(
    "You skipped the nearest observation. A test observation is not in the training set, so its "
    "nearest is a true neighbour."
)
def skip_nearest_neighbour(X_train: Array, y_train: Any, X_test: Array, k: int) -> Any:
    return np.median(_sort_labels_by_distance(X_train, y_train, X_test)[:, 1 : k + 1], axis=1)


@nearest_vote.mistake("The farthest observations voted. `np.argsort` puts the smallest first.")
def use_farthest_observations(X_train: Array, y_train: Any, X_test: Array, k: int) -> Any:
    return np.median(_sort_labels_by_distance(X_train, y_train, X_test)[:, -k:], axis=1)


@nearest_vote.mistake(
    "The entries of a difference were summed before they were squared, so (3, −3) counts as a "
    "distance of 0. Square each entry, and then sum."
)
def sum_before_squaring(X_train: Array, y_train: Any, X_test: Array, k: int) -> Any:
    return nearest_vote(X_train.sum(axis=1)[:, None], y_train, X_test.sum(axis=1)[:, None], k)


@nearest_vote.mistake(
    "You summed absolute differences, which gives 7 for (3, 4). Its Euclidean norm is 5."
)
def use_manhattan_distance(X_train: Array, y_train: Any, X_test: Array, k: int) -> Any:
    return np.median(_sort_labels_by_distance(X_train, y_train, X_test, order=1)[:, :k], axis=1)


@nearest_vote.mistake(
    "The neighbours of earlier test observations are still voting. Start a new list of distances "
    "for each one, inside the loop."
)
def accumulate_distances(X_train: Array, y_train: Any, X_test: Array, k: int) -> Any:
    distances = np.linalg.norm(X_test[:, None] - X_train, axis=2)
    indices = [np.argsort(distances[: i + 1], axis=None)[:k] for i in range(len(X_test))]
    return np.median(y_train[np.array(indices) % len(X_train)], axis=1)


@nearest_vote.mistake(
    "The largest label among the neighbours wins, however few votes it has. Count the votes."
)
def return_largest_label(X_train: Array, y_train: Any, X_test: Array, k: int) -> Any:
    return _sort_labels_by_distance(X_train, y_train, X_test)[:, :k].max(axis=1)


@nearest_vote.mistake(
    "The smallest label among the neighbours wins, however few votes it has. `np.unique` sorts by "
    "label, not by count."
)
def return_smallest_label(X_train: Array, y_train: Any, X_test: Array, k: int) -> Any:
    return _sort_labels_by_distance(X_train, y_train, X_test)[:, :k].min(axis=1)


@nearest_vote.mistake(
    "Some predictions are not among the labels. Return the winning label, not its index or a mean.",
    symptom=lambda y_pred, X_train, y_train, X_test, k: (
        np.shape(y_pred) == (len(X_test),) and not np.isin(y_pred, y_train).all()
    ),
)
def return_non_label(X_train: Array, y_train: Any, X_test: Array, k: int) -> Any:
    return nearest_vote(X_train, y_train - y_train.min(), X_test, k)


@nearest_vote.mistake(
    "`argmax` of the counts is an index into the distinct labels that `np.unique` returns, and "
    "you used it on the neighbours' labels."
)
def index_neighbours_by_vote(X_train: Array, y_train: Any, X_test: Array, k: int) -> Any:
    y_pred = []
    for x in X_test:
        labels = y_train[np.argsort(np.linalg.norm(X_train - x, axis=1))[:k]]
        y_pred.append(labels[np.unique(labels, return_counts=True)[1].argmax()])
    return np.array(y_pred)


@nearest_vote.mistake(
    "Every test observation gets the vote of the first k training rows. Apply `np.argsort` to the"
    " distances as they are, one per training row, and do not sort them first."
)
def use_first_training_rows(X_train: Array, y_train: Any, X_test: Array, k: int) -> Any:
    labels, counts = np.unique(y_train[:k], return_counts=True)
    return np.full(len(X_test), labels[counts.argmax()])
