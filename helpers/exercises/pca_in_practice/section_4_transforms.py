"""Lesson 11, sections 4 and 5: counts, and rotated components."""

from typing import Any

import numpy as np

from helpers._typing import Array
from helpers.exercises.pca_in_practice.registry import lesson


def _make_counts(n: int, p: int) -> Any:
    rng = np.random.default_rng(n)
    return rng.poisson(np.outer(rng.uniform(1, 5, n), np.geomspace(0.2, 40, p)))


@lesson.exercise(
    cases=lambda: [(_make_counts(5, 7), 100), (_make_counts(8, 4), 1000)],
    example=lambda: (np.array([[0, 1, 9], [0, 2, 18]]), 10),
    hint="A row's depth is a sum with `axis=1`. `keepdims=True` lets you divide `counts` by it.",
)
def log_shares(counts: Any, total: float) -> Array:
    proportions = counts / counts.sum(axis=1, keepdims=True)
    return np.log(1 + total * proportions)


@log_shares.mistake("That normalises the columns. It is the rows that have different depths.")
def normalize_columns(counts: Any, total: float) -> Array:
    return log_shares.solution(counts.T, total).T


@log_shares.mistake("The logarithm of a zero count is minus infinity. Add the pseudocount first.")
def omit_pseudocount(counts: Any, total: float) -> Array:
    return np.log(total * counts / counts.sum(axis=1, keepdims=True))


@log_shares.mistake("Those are the logarithms of the raw counts. Normalise each row first.")
def omit_normalization(counts: Any, total: float) -> Array:
    return np.log1p(counts)


@log_shares.mistake("The rows are normalised. Now add 1, and take the logarithm.")
def omit_logarithm(counts: Any, total: float) -> Array:
    return total * counts / counts.sum(axis=1, keepdims=True)


@log_shares.mistake("Your rows sum to 1 before the logarithm. They should sum to `total`.")
def ignore_total(counts: Any, total: float) -> Array:
    return log_shares.solution(counts, 1)


@log_shares.mistake("`total` is what a row should sum to. Divide by the row's own sum first.")
def divide_by_total(counts: Any, total: float) -> Array:
    return np.log1p(counts / total)


@log_shares.mistake(
    "The normalised counts were truncated to integers. A copy of `counts` has an integer dtype, "
    "unless you make it with `counts.astype(float)`."
)
def truncate_to_integers(counts: Any, total: float) -> Array:
    return np.log1p(np.floor(counts / counts.sum(axis=1, keepdims=True) * total))


@log_shares.mistake(
    "You added 1 after the logarithm, and the logarithm of a zero count is −∞. Add it before."
)
def add_one_after_logarithm(counts: Any, total: float) -> Array:
    return np.log(total * counts / counts.sum(axis=1, keepdims=True)) + 1


@log_shares.mistake("`np.log1p(x)` is log(1 + x), so 1 has been added twice.")
def add_one_twice(counts: Any, total: float) -> Array:
    return np.log(2 + total * counts / counts.sum(axis=1, keepdims=True))


@lesson.exercise(
    cases=lambda: [
        (np.random.default_rng(p).uniform(-0.6, 0.7, (p, m)),) for p, m in [(7, 2), (9, 3)]
    ],
    example=lambda: (np.array([[1.0, 0], [-1, 0], [0, 1], [0, 1]]),),
    hint="`.var(axis=0)` gives each column's variance, and divides by the number of rows.",
)
def simplicity(loadings: Array) -> float:
    squared_loadings = loadings**2
    return squared_loadings.var(axis=0).sum()


@simplicity.mistake("Square the loadings first. A large negative one counts like a large positive.")
def omit_squaring(loadings: Array) -> float:
    return loadings.var(axis=0).sum()


@simplicity.mistake("That takes one variance per item. Take one per column, with `axis=0`.")
def compute_row_variances(loadings: Array) -> float:
    return simplicity.solution(loadings.T)


@simplicity.mistake("This variance divides by p, the number of items, and yours by p − 1.")
def divide_by_p_minus_one(loadings: Array) -> float:
    return (loadings**2).var(axis=0, ddof=1).sum()


@simplicity.mistake("That is one variance of all the entries. Take one per column, and sum them.")
def compute_overall_variance(loadings: Array) -> float:
    return (loadings**2).var()


@simplicity.mistake(
    "You squared the variances. Square the loadings first, and then take each column's variance."
)
def square_variances(loadings: Array) -> float:
    return np.sum(loadings.var(axis=0) ** 2)


@simplicity.mistake(
    "You divided by the number of axes. p is the number of items, which are the rows."
)
def divide_by_axis_count(loadings: Array) -> float:
    return simplicity(loadings) * len(loadings) / loadings.shape[1]
