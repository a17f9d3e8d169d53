"""Simulated inputs for the checks: non-zero means, unequal class sizes and n != p."""

import numpy as np
from numpy.typing import NDArray

from helpers._typing import Array


def make_correlated_data(n: int, p: int, seed: int = 0) -> Array:
    """Return shape (n, p): correlated features with unequal variances and non-zero means."""
    rng = np.random.default_rng([seed, n, p])
    mixing_matrix = rng.normal(size=(p, p)) + 2 * np.eye(p)
    return rng.normal(size=(n, p)) @ mixing_matrix + rng.uniform(3, 9, p)


def make_classes(
    class_sizes: tuple[int, ...], p: int, seed: int = 0
) -> tuple[Array, NDArray[np.intp]]:
    """Return X and y: overlapping classes 0, 1, ... with unequal covariances, shuffled."""
    rng = np.random.default_rng([seed, p, *class_sizes])
    y = rng.permutation(np.repeat(np.arange(len(class_sizes)), class_sizes))
    X = make_correlated_data(len(y), p, seed)
    overall_mean = X.mean(axis=0)
    scales, shifts = (
        rng.uniform(0.6, 1.5, (len(class_sizes), p)),
        rng.normal(size=(len(class_sizes), p)),
    )
    return overall_mean + (X - overall_mean) * scales[y] + 1.5 * shifts[y], y
