"""Build cross-validation folds. No other module in `helpers` does."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold, check_cv

Folds = list[tuple[np.ndarray, np.ndarray]]

DEFAULT_FOLD_COUNT = 5


def make_folds(X: Any, y: Any, cv: Any = None, groups: Any = None, *, n_repeats: int = 1) -> Folds:
    """Return the indices of each fold's training rows and test rows.

    cv: a number of shuffled, stratified folds, a splitter, or a list of splits.
    groups: rows that share a value stay in one fold.
    n_repeats: the number of different shuffles, where `cv` is a number or None.
    """
    if groups is not None and pd.isna(np.asarray(groups, dtype=object)).any():
        raise ValueError("Some rows have no group. Give them one, or drop them.")
    if cv is None or (isinstance(cv, int | np.integer) and cv >= 2):
        fold_count = int(cv or DEFAULT_FOLD_COUNT)
        repeats = (_make_stratified_folds(y, fold_count, groups, seed) for seed in range(n_repeats))
        splits = [split for repeat in repeats for split in repeat]
    elif not isinstance(cv, str) and (hasattr(cv, "split") or isinstance(cv, Iterable)):
        splits = check_cv(cv).split(X, y, groups)
    else:
        raise ValueError(f"cv must be 2 or more folds, a splitter or a list of splits; got {cv!r}.")
    indices = np.arange(len(y))
    return [(indices[train], indices[test]) for train, test in splits if indices[test].size]


def make_blocked_folds(
    order: Any, n_splits: int = DEFAULT_FOLD_COUNT, gap: int = 0, strata: Any = None
) -> Folds:
    """Return folds that each test a contiguous block of `order`, the row indices in time order.

    gap: the number of rows on either side of a test block that are excluded from training.
    strata: one value per row. Each stratum is then split separately, with its share of the gap.
    """
    order = np.asarray(order)
    ordered_strata = np.zeros(len(order)) if strata is None else np.asarray(strata)[order]
    block_indices = np.empty(len(order), int)
    train_masks = np.ones((n_splits, len(order)), bool)
    for stratum in np.unique(ordered_strata):
        positions = np.flatnonzero(ordered_strata == stratum)
        stratum_gap = gap * len(positions) // len(order)
        blocks = np.array_split(np.arange(len(positions)), min(n_splits, len(positions)))
        for fold_index, block in enumerate(blocks):
            block_indices[positions[block]] = fold_index
            excluded_slice = slice(max(block[0] - stratum_gap, 0), block[-1] + 1 + stratum_gap)
            train_masks[fold_index, positions[excluded_slice]] = False
    return [(order[train_masks[i]], order[block_indices == i]) for i in np.unique(block_indices)]


def _make_stratified_folds(y: Any, fold_count: int, groups: Any, seed: int) -> Folds:
    _, codes, class_sizes = np.unique(y, return_inverse=True, return_counts=True)
    if np.sum(class_sizes > 1) < 2:
        raise ValueError("A comparison needs at least two classes with two or more rows each.")
    row_indices = np.flatnonzero(class_sizes[codes] > 1)
    fold_count = min(fold_count, class_sizes[class_sizes > 1].min())
    if groups is None:
        splitter = StratifiedKFold(fold_count, shuffle=True, random_state=seed)
    else:
        groups = np.asarray(groups)[row_indices]
        if (group_count := len(np.unique(groups))) < 2:
            raise ValueError("All rows are in one group, so none can be held out.")
        fold_count = min(fold_count, group_count)
        splitter = StratifiedGroupKFold(fold_count, shuffle=True, random_state=seed)
    splits = splitter.split(row_indices, codes[row_indices], groups)
    return [(row_indices[train], row_indices[test]) for train, test in splits]


def pool_folds(class_counts: np.ndarray) -> list[list[int]]:
    """Partition the folds into pools that each test every class. `class_counts` is (folds, K)."""
    proportions = class_counts / class_counts.sum(axis=0)
    for pool_count in range(np.count_nonzero(class_counts, axis=0).min(), 0, -1):
        pools: list[list[int]] = [[] for _ in range(pool_count)]
        coverage = np.zeros((pool_count, class_counts.shape[1]))
        for fold_index in np.argsort(-proportions.max(axis=1), kind="stable"):
            # Assign the fold to the pool that holds least of its classes.
            weights = proportions[fold_index]
            pool_index = np.lexsort([coverage @ weights, (coverage > 0) @ np.sign(weights)])[0]
            pools[pool_index].append(int(fold_index))
            coverage[pool_index] += weights
        if coverage.all():
            break
    return sorted(pools, key=min)
