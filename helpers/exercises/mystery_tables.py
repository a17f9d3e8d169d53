"""Lesson 07's mystery tables: real data sets, all but one with a deliberate fault.

This module reveals the answers.
"""

from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers import datasets
from helpers.datasets import LabelledTable

MAX_RECHECK_COUNT = 30
_MEASUREMENT_COLUMNS = ["bill length", "bill depth", "flipper length", "body mass"]


def mystery(letter: str) -> LabelledTable:
    """Return the table `letter` ("A" to "E") and its labels. The values may be corrupted."""
    table, labels = _load_original_table(letter)
    table, labels = table.copy(), labels.copy()
    if letter == "A":
        table.loc[[31, 170, 288], "bill length"] *= 10
    if letter == "D":
        rows = np.arange(5, len(labels), 10)
        labels.loc[rows] = labels.to_numpy()[(rows + len(labels) // 2) % len(labels)]
    return table, labels


def recheck(letter: str, rows: ArrayLike) -> pd.Series:
    """Return the labels of table `letter`, with up to 30 `rows` set to their true values.

    `rows` holds row indices, or a boolean mask. The other labels stay as recorded.
    """
    recorded_labels, true_labels = mystery(letter)[1], _load_original_table(letter)[1]
    indices, row_count = np.ravel(rows), len(recorded_labels)
    if indices.dtype.kind == "b" and len(indices) == row_count:
        indices = np.flatnonzero(indices)
    if indices.size and (
        indices.dtype.kind not in "iu" or indices.min() < 0 or indices.max() >= row_count
    ):
        raise ValueError(
            f"rows must be row indices from 0 to {row_count - 1}, or a mask of {row_count} values; "
            f"got {np.array2string(indices, threshold=10)}."
        )
    if (requested_count := len(set(indices))) > MAX_RECHECK_COUNT:
        raise ValueError(
            f"rows must select at most {MAX_RECHECK_COUNT} rows; got {requested_count}. "
            "Choose the most suspect."
        )
    return recorded_labels.mask(recorded_labels.index.isin(indices), true_labels)


@cache
def _load_original_table(letter: str) -> LabelledTable:
    """Return the unaltered rows, columns and labels behind table `letter`."""
    match letter:
        case "A":
            penguins = _load_complete_penguins(_MEASUREMENT_COLUMNS)
            return penguins[_MEASUREMENT_COLUMNS], penguins["species"]
        case "B":
            expression, labels = datasets.khan("train")
            return expression.iloc[:, 1000:1044], labels
        case "C":
            penguins = _load_complete_penguins([*_MEASUREMENT_COLUMNS, "sex"])
            gentoos = penguins[penguins["species"] == "Gentoo"].reset_index(drop=True)
            return gentoos[_MEASUREMENT_COLUMNS], gentoos["sex"]
        case "D":
            return datasets.wine()
        case "E":
            penguins = _load_complete_penguins(_MEASUREMENT_COLUMNS)
            codes = penguins["island"].map({"Biscoe": 14, "Dream": 17, "Torgersen": 20})
            return penguins[["bill depth", "body mass"]].assign(site=codes), penguins["species"]
    raise ValueError(f'letter must be "A", "B", "C", "D" or "E"; got {letter!r}.')


def _load_complete_penguins(required_columns: list[str]) -> pd.DataFrame:
    return datasets.penguins().dropna(subset=required_columns).reset_index(drop=True)
