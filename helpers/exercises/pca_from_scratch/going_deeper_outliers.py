"""Lesson 02, noise and outliers: the reconstruction error of each observation."""

import numpy as np

from helpers._typing import Array
from helpers.exercises.pca_from_scratch.registry import lesson, make_example_data
from helpers.exercises.pca_from_scratch.section_4_six_steps import principal_axes
from helpers.exercises.samples import make_correlated_data


@lesson.exercise(
    cases=lambda: [
        (X, principal_axes(X)[1][:, :m])
        for X, m in [(make_correlated_data(9, 4), 2), (make_correlated_data(7, 3), 1)]
    ],
    example=lambda: (make_example_data(), np.array([[1.0], [0]])),
    hint="Work with centred data throughout, and there is no mean to add back. `@ W` gives the "
    "scores, and `@ W.T` reconstructs from them.",
    plan=[
        "Subtract the column means.",
        "Multiply by W: the scores, of shape (n, m).",
        "Multiply those by the transpose of W: the centred reconstructions, of shape (n, p).",
        "Subtract them from the centred data, square, and sum along each row.",
    ],
)
def rebuilding_errors(X: Array, W: Array) -> Array:
    X_centered = X - X.mean(axis=0)
    Z = X_centered @ W
    residuals = X_centered - Z @ W.T
    return (residuals**2).sum(axis=1)


@rebuilding_errors.mistake("The components pass through the mean, not the origin. Centre first.")
def omit_centering(X: Array, W: Array) -> Array:
    return ((X - X @ W @ W.T) ** 2).sum(axis=1)


@rebuilding_errors.mistake(
    "You compared the original data with reconstructions that lack the mean."
)
def omit_mean_from_reconstruction(X: Array, W: Array) -> Array:
    return ((X - (X - X.mean(axis=0)) @ W @ W.T) ** 2).sum(axis=1)


@rebuilding_errors.mistake(
    "`mean + Z @ W.T` is the right reconstruction of the original X, but you compared it with the "
    "centred data. Compare it with X itself."
)
def compare_with_centered_data(X: Array, W: Array) -> Array:
    X_centered = X - X.mean(axis=0)
    return ((X_centered - (X.mean(axis=0) + X_centered @ W @ W.T)) ** 2).sum(axis=1)


@rebuilding_errors.mistake(
    "The scores came from X before centring. `mean + Z @ W.T` needs the scores of the centred data."
)
def score_uncentered_data(X: Array, W: Array) -> Array:
    return ((X - (X.mean(axis=0) + X @ W @ W.T)) ** 2).sum(axis=1)


@rebuilding_errors.mistake("Those are the norms of the residuals. Return their squares.")
def return_norms(X: Array, W: Array) -> Array:
    return np.sqrt(rebuilding_errors(X, W))


@rebuilding_errors.mistake("You averaged over the features. A squared norm is their sum.")
def average_over_features(X: Array, W: Array) -> Array:
    return rebuilding_errors(X, W) / X.shape[1]


@rebuilding_errors.mistake("That is the total over all observations. Sum each row, with `axis=1`.")
def sum_all_errors(X: Array, W: Array) -> float:
    return rebuilding_errors(X, W).sum()


@rebuilding_errors.mistake(
    "Those are the squared norms of what is kept. The residual is what is lost: the centred "
    "observation minus its reconstruction."
)
def return_squared_scores(X: Array, W: Array) -> Array:
    return (((X - X.mean(axis=0)) @ W) ** 2).sum(axis=1)


@rebuilding_errors.mistake(
    "The scores have m columns and the observations p. Reconstruct first, by multiplying the "
    "scores by `W.T`."
)
def subtract_scores(X: Array, W: Array) -> Array:
    return X - X @ W
