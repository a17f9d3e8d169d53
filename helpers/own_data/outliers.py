"""One robust screen for missing-value codes, typing errors and rows that are not samples.

A value is flagged if it lies beyond Tukey's outer fences, and the gap that separates it from the
other values exceeds their whole range (Dixon's ratio is then above one half).
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from helpers._typing import Array
from helpers.own_data.column_roles import MIN_SCREENING_ROW_COUNT
from helpers.own_data.questions import Answer, Question
from helpers.own_data.text import find_column, format_cells, format_items

FENCE_IQR_MULTIPLE = 3
GROSS_GAP_RATIO = 10  # Beyond this, a value counts as missing until the user decides.
MAX_LISTED_COUNT = 5

MissingValues = dict[str, list[float]]


def screen_outliers(X: pd.DataFrame, labels: pd.Series | None) -> pd.DataFrame:
    """Return the gap ratio of each flagged cell, and 0 elsewhere, for columns that have one."""
    gap_ratios = {}
    for name, column in X.loc[:, X.count() >= MIN_SCREENING_ROW_COUNT].items():
        x = column.to_numpy()
        ratios = pd.Series(np.maximum(_compute_gap_ratios(x), _compute_gap_ratios(-x)), X.index)
        # Values that are typical of a class are signal.
        if ratios.any() and (labels is None or not ratios.groupby(labels).median().gt(0).any()):
            gap_ratios[name] = ratios
    return pd.DataFrame(gap_ratios, X.index, dtype=float)


def _compute_gap_ratios(values: Array) -> Array:
    """Return the largest gap ratio above 1 between each high value and the bulk, or else 0."""
    x = np.sort(values[~np.isnan(values)])
    q1, q3 = np.quantile(x, [0.25, 0.75])
    fence_width, ratios = FENCE_IQR_MULTIPLE * (q3 - q1), np.zeros(len(values))
    if fence_width > 0:
        minimum = x[np.searchsorted(x, q1 - fence_width)]
        for index in range(np.searchsorted(x, q3 + fence_width, side="right"), len(x)):
            gap, bulk_range = x[index] - x[index - 1], x[index - 1] - minimum
            if gap > bulk_range > 0:
                ratios = np.maximum(ratios, (values >= x[index]) * gap / bulk_range)
    return ratios


def find_outlying_rows(
    ratios: pd.DataFrame, column_count: int, ids: pd.DataFrame
) -> tuple[list[int], list[Question]]:
    """Return the rows that are flagged in at least half of the columns, and in two or more."""
    rows = ratios.index[(ratios > 0).sum(axis="columns") >= max(2, column_count / 2)].tolist()
    if not rows:
        return [], []
    row_names = ids.select_dtypes(exclude="number").loc[rows].iloc[:, :1].dropna()
    text = f"Are these rows samples: {format_items(rows, MAX_LISTED_COUNT)}"
    text += f" ({format_items(row_names.iloc[:, 0], MAX_LISTED_COUNT)})" if row_names.size else ""
    text += "? They lie far from all other rows, as a total or a detection limit would."
    answers = [
        Answer("If they are not", {"ignore_rows": rows}),
        Answer("If they are", {"ignore_rows": []}),
    ]
    return rows, [Question(text, answers, "they are left out")]


def find_missing_values(
    X: pd.DataFrame, ratios: pd.DataFrame, missing: Any
) -> tuple[MissingValues, list[Question]]:
    """Return the values to treat as missing in each column, given the `missing` setting."""
    if isinstance(missing, Mapping):
        return {
            find_column(X, name, "among the measurements, for MISSING"): np.ravel(values).tolist()
            for name, values in missing.items()
        }, []
    if isinstance(missing, list | tuple):
        return {name: list(missing) for name in X.columns[X.isin(missing).any()]}, []
    outliers = _get_flagged_values(X, ratios > 0)
    if missing == "outliers":
        return outliers, []
    if missing is not None:
        raise ValueError(
            "MISSING must be None, 'outliers', a list such as [-999] or a dict such as "
            f"{{'age': [-999]}}; got {missing!r}."
        )
    if not outliers:
        return {}, []
    examples = [f"{name!r} has {format_cells(X[name][ratios[name] > 0])}" for name in outliers]
    text = f"Are these values real? {'; '.join(examples[:MAX_LISTED_COUNT])}"
    if len(outliers) > MAX_LISTED_COUNT:
        text += f", among {len(outliers):,} such columns"
    is_concise = sum(map(len, outliers.values())) <= MAX_LISTED_COUNT
    answers = [
        Answer("If they are codes or errors", {"missing": outliers if is_concise else "outliers"}),
        Answer("If they are real", {"missing": []}),
    ]
    gross_outliers = _get_flagged_values(X, ratios > GROSS_GAP_RATIO)
    default_action = "they are used as they are"
    if gross_outliers:
        name_list = format_items(gross_outliers, MAX_LISTED_COUNT)
        default_action = f"the farthest in {name_list} count as missing"
    text += ", far from all other values."
    return gross_outliers, [Question(text, answers, default_action)]


def _get_flagged_values(X: pd.DataFrame, mask: pd.DataFrame) -> MissingValues:
    return {name: np.unique(X[name][mask[name]]).tolist() for name in mask.columns[mask.any()]}
