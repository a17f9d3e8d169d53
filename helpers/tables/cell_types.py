"""Classify a sample of cells as numbers, text or missing, for locating the table."""

import re

import numpy as np
import pandas as pd

from helpers.tables.number_parsing import NA_VALUES, is_number, normalize_text

MAX_MAIN_COLUMN_COUNT = 24


def find_main_columns(sample: pd.DataFrame) -> list[int]:
    """Return the first and last indices of the columns that the table's rows fill."""
    is_filled = sample.to_numpy() != ""
    if not is_filled.any():
        raise ValueError("it is empty. Save or export the table again.")
    cell_counts = is_filled.sum(axis=1)
    weights = cell_counts * np.arange(1, len(sample) + 1)  # later rows outweigh a long preamble
    median_count = np.quantile(cell_counts, 0.5, weights=weights, method="inverted_cdf")
    fill_rates = is_filled[cell_counts > median_count / 2].mean(axis=0)
    column_indices = sample.columns[fill_rates >= min(0.5, fill_rates.max())].tolist()
    del column_indices[MAX_MAIN_COLUMN_COUNT // 2 : -MAX_MAIN_COLUMN_COUNT // 2]
    return column_indices


class CellTypeMasks:
    """Masks over `texts`, the non-empty rows of `cells`. `has_*` masks have one entry per row."""

    def __init__(self, cells: pd.DataFrame) -> None:
        texts = np.vectorize(normalize_text, otypes=[object])(cells.to_numpy(object))
        has_text = (texts != "").any(axis=1)
        self.texts, self.linenos = texts[has_text], cells.index[has_text]
        self.column_indices = cells.columns
        self.is_filled = self.texts != ""
        self.fill_rates = self.is_filled.mean(axis=1)
        self.is_number = np.vectorize(is_number, otypes=[bool])(self.texts)
        self.has_number = self.is_number.any(axis=1)
        self.is_word = ~self.is_number & ~np.vectorize(NA_VALUES.__contains__, [bool])(self.texts)
        lineno_deltas = np.diff(self.linenos, prepend=self.linenos[:1])
        self.has_blank_above = lineno_deltas > lineno_deltas[1:].min(initial=2)

        # A column's type is that of the majority in the lower half, which holds no preamble.
        row_indices = np.flatnonzero(self.fill_rates > 0.5)
        row_indices = row_indices[len(row_indices) // 2 :]
        word_counts = self.is_word[row_indices].sum(axis=0)
        self.is_numeric_column = self.is_number[row_indices].sum(axis=0) >= word_counts.clip(1)

        # A word recurs if another row has it in the same column, ignoring digits: "S7" and "S12".
        patterns = np.full_like(self.texts, "")
        patterns[self.is_word] = [re.sub(r"\d+", "0", word) for word in self.texts[self.is_word]]
        is_duplicate = [pd.Index(column).duplicated(keep=False) for column in patterns.T]
        self.is_recurring = self.is_word & np.reshape(is_duplicate, patterns.T.shape).T
        self.has_category = self.is_recurring[:, ~self.is_numeric_column].any(axis=1)

    def is_header_like(self, row_index: int) -> bool:
        """Return whether the row has no number or category, and unique words in numeric columns."""
        is_name = (self.is_word & ~self.is_recurring)[row_index, self.is_numeric_column]
        has_values = self.has_number[row_index] or self.has_category[row_index]
        return 2 * is_name.sum() > len(is_name) and not has_values


def format_cells(cells: pd.DataFrame) -> str:
    """Return the start of the text of `cells`, for a note or an error message."""
    texts = map(normalize_text, cells.iloc[:200, :200].to_numpy(object).flat)
    text = " | ".join(filter(None, texts))
    return f'"{text[:120]}…"' if len(text) > 120 else f'"{text}"'


def format_exclusion(rows: pd.DataFrame, reason: str) -> str:
    """Return the note for `rows` that are not part of the table."""
    lineno_text = ", ".join(map(str, rows.index[:8])) + (", …" if len(rows) > 8 else "")
    return f"Set aside line{'s' * (len(rows) > 1)} {lineno_text}, {reason}: {format_cells(rows)}."
