"""Convert cells to the numbers that a model receives, identically for training and new rows."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from helpers._typing import Array
from helpers.own_data.column_roles import is_integral
from helpers.own_data.text import format_cells
from helpers.tables import as_numbers

MAX_LEVEL_COUNT = 40

Levels = dict[str, list[str]]


class Standardizer(NamedTuple):
    """Mean imputation followed by z-scores. A constant or empty column becomes zero."""

    mean: Array
    scale: Array

    @classmethod
    def fit(cls, X: Array) -> Self:
        is_observed = ~np.isnan(X)
        mean = X.sum(axis=0, where=is_observed) / np.maximum(is_observed.sum(axis=0), 1)
        X_centered = cls(mean, np.ones_like(mean)).transform(X)
        std = np.sqrt(np.einsum("ij,ij->j", X_centered, X_centered) / max(len(X) - 1, 1))
        return cls(mean, np.where(np.fmax.reduce(X) > np.fmin.reduce(X), std, np.inf))

    def transform(self, X: Array) -> Array:
        Z = X - self.mean
        Z /= self.scale
        Z[np.isnan(Z)] = 0
        return Z


def standardize(X: Array) -> Array:
    return Standardizer.fit(X).transform(X)


def parse_measurement(column: pd.Series) -> tuple[pd.Series, pd.Series, pd.Series]:
    """Return the column as floats, its censored cells, and its other cells that are no number.

    A censored value below a detection limit becomes half of the limit, and one above it the limit.
    """
    values = as_numbers(column)
    values = values.where(np.isfinite(values))
    text_cells = column[column.notna() & values.isna()].astype("str").str.strip()
    if text_cells.empty:
        return values, text_cells, text_cells
    is_censored = text_cells.str.match("[<≤>≥]")
    censored_cells = text_cells[is_censored]
    if len(censored_cells):
        limits = as_numbers(censored_cells.str.lstrip("<≤>≥= "))
        if limits.isna().any():
            raise ValueError(
                f"{column.name!r} has {format_cells(censored_cells[limits.isna()])}. Write the "
                "detection limit as a number in those cells, as in <0.05."
            )
        values[censored_cells.index] = limits.mask(censored_cells.str.match("[<≤]"), limits / 2)
    return values, censored_cells, text_cells[~is_censored]


def mask_values(X: pd.DataFrame, missing: Mapping[str, list[float]]) -> pd.DataFrame:
    """Return X with the values that `missing` lists for each column replaced by NaN."""
    X = X.copy(deep=False)
    for name in X.columns.intersection(list(missing)):
        X[name] = X[name].mask(X[name].isin(missing[name]))
    return X


def choose_log_offset(column: pd.Series) -> float:
    """Return 0 without zeros; otherwise 1 for counts, or half of the smallest positive value."""
    if column.min() != 0:
        return 0
    return 1 if is_integral(column) else float(column[column > 0].min() / 2)


def apply_log_transform(X: pd.DataFrame, log_offsets: Mapping[str, float]) -> pd.DataFrame:
    """Replace each column x in `log_offsets` by log(x + offset)."""
    X = X.copy(deep=False)
    for name, offset in log_offsets.items():
        if (is_invalid := (X[name] < 0) | (X[name] + offset == 0)).any():
            raise ValueError(
                f"{name!r} is {X[name].min():g} in row {X[name][is_invalid].idxmin()}, which has "
                "no logarithm. Correct that cell, or remove the column from LOG."
            )
        X[name] = np.log(X[name] + offset)
    return X


def get_levels(categories: pd.DataFrame) -> Levels:
    """Return each column's most frequent values. The first is its reference level."""
    return {
        name: list(column.value_counts().sort_index().nlargest(MAX_LEVEL_COUNT).index)
        for name, column in categories.items()
    }


def encode_features(
    X: pd.DataFrame, categories: pd.DataFrame, levels: Levels, drop_first: bool = True
) -> pd.DataFrame:
    """Return X beside indicator columns. A value that is not in `levels` is missing.

    `drop_first` omits each reference level.
    """
    blocks = [X]
    for name, values in levels.items():
        codes = pd.Index(values).get_indexer(categories[name])[:, None]
        indices = np.arange(int(drop_first), len(values))
        indicators = np.where(codes < 0, np.nan, codes == indices)
        blocks.append(pd.DataFrame(indicators, X.index, [f"{name} = {values[k]}" for k in indices]))
    return pd.concat(blocks, axis="columns")


def get_variable_codes(X: pd.DataFrame, levels: Levels, drop_first: bool = True) -> np.ndarray:
    """Return the index of the variable behind each column of `encode_features`."""
    column_counts = [1] * X.shape[1] + [len(values) - drop_first for values in levels.values()]
    return np.repeat(np.arange(len(column_counts)), np.maximum(column_counts, 0))
