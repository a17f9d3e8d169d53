"""Find columns that encode the label, and would make every score optimistic."""

import numpy as np
import pandas as pd
from scipy.stats import binom, chi2_contingency

from helpers.own_data.text import format_items

SCREENING_ALPHA = 0.01  # of every diagnostic test, after Bonferroni's correction
MAX_DISCORDANCE_RATIO = 0.1  # allows a nested column a few typing errors


def _compute_gini_impurity(y: np.ndarray) -> float:
    """Return the probability that two random rows have different classes."""
    return 1 - np.sum((np.bincount(y) / len(y)) ** 2)


def is_nested(
    column: pd.Series, y: pd.Series, test_count: int, tolerance: float = MAX_DISCORDANCE_RATIO
) -> bool:
    """Return whether rows that share a value share a class, by a binomial test on pairs of rows.

    `tolerance` is the allowed rate of discordant pairs, relative to the rate under independence.
    """
    is_observed = column.notna()
    levels, codes = pd.factorize(column[is_observed])[0], pd.factorize(y[is_observed])[0]
    order = np.lexsort([np.random.default_rng(0).random(len(codes)), levels])
    is_pair = np.diff(levels[order]) == 0
    discordant_count = np.count_nonzero(np.diff(codes[order])[is_pair])
    pair_count, null_rate = is_pair.sum(), _compute_gini_impurity(codes)
    return bool(
        discordant_count <= tolerance * null_rate * pair_count
        and test_count * binom.cdf(discordant_count, pair_count, null_rate) < SCREENING_ALPHA
    )


def find_label_copies(X: pd.DataFrame, categories: pd.DataFrame, y: pd.Series) -> list[str]:
    """Return measurements that are constant within classes, and categories that fix the class."""
    X_by_class = X.groupby(y)
    varies_within_class = (X_by_class.max() > X_by_class.min()).any()
    is_copy = ~varies_within_class & (X.max() > X.min()) & (X_by_class.count() > 1).sum().ge(2)
    nested_names = [
        name for name in categories if is_nested(categories[name], y, categories.shape[1], 0)
    ]
    return [*X.columns[is_copy], *nested_names]


def find_leaking_features(X: pd.DataFrame, y: pd.Series) -> list[str]:
    """Return the columns in whose order at most 2% of each class's rows start a further run."""
    # Ties are broken at random, because the file may be sorted by class.
    row_order = np.random.default_rng(0).permutation(len(y))
    codes = pd.factorize(y)[0][row_order]
    class_sizes, null_rate, names = np.bincount(codes), _compute_gini_impurity(codes), []
    for name, column in X.items():
        sorted_codes = codes[np.argsort(column.to_numpy()[row_order], kind="stable")]
        run_counts = np.bincount(sorted_codes[np.diff(sorted_codes, prepend=-1) != 0])
        if np.mean((run_counts - 1) / class_sizes) <= 0.02:
            p_value = binom.cdf(run_counts.sum() - 1, len(y) - 1, null_rate)
            if X.shape[1] * p_value < SCREENING_ALPHA:
                names.append(name)
    return names


def describe_informative_missingness(table: pd.DataFrame, y: pd.Series) -> list[str]:
    """Return a note if a column's rate of missing values depends on the class."""
    sizes, na_counts = y.value_counts().sort_index(), table.isna().groupby(y).sum()
    na_counts = na_counts.loc[:, na_counts.any() & (na_counts.sum() < len(y))]
    names = [
        name
        for name, counts in na_counts.items()
        if np.ptp(counts / sizes) >= 0.1
        and chi2_contingency([counts, sizes - counts]).pvalue * na_counts.shape[1] < SCREENING_ALPHA
    ]
    if not names:
        return []
    na_rates = na_counts[names[0]] / sizes
    return [
        f"Missing values depend on the class in {format_items(names, 5)}: {names[0]!r} lacks "
        f"{na_rates.max():.0%} of {na_rates.idxmax()} and {na_rates.min():.0%} of "
        f"{na_rates.idxmin()}. A model can learn which rows were measured, and mean imputation "
        "biases the class means."
    ]
