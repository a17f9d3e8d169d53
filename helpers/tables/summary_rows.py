"""Exclude rows that are not observations: totals, other statistics and footnotes."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from helpers.tables.cell_types import CellTypeMasks, format_cells, format_exclusion
from helpers.tables.number_parsing import as_numbers, normalize_text

MAX_FOOTER_ROW_COUNT = 30
# A row with no known label is a summary only if a coincidence is implausible.
MAX_CHANCE_PROBABILITY = 0.001
MIN_ADDITION_COUNT = 6
_TOTAL_PATTERN = "(grand |sub-?)?total(s|e|aal)?|sum(me|a)?|somme|gesamt|合計|合计|итого"
_MEAN_PATTERN = "means?|averages?|avg|mittelwert|moyenne|m[eé]dia|promedio|平均"
_MEDIAN_PATTERN = "m[eé]dian[aes]?|50 ?%"
_STATISTIC_BY_PATTERN: dict[str, Callable[[pd.DataFrame], pd.Series]] = {
    _TOTAL_PATTERN: pd.DataFrame.sum,
    _MEAN_PATTERN: pd.DataFrame.mean,
    _MEDIAN_PATTERN: pd.DataFrame.median,
    "25 ?%|q1|lower quartile": lambda rows: rows.quantile(0.25),
    "75 ?%|q3|upper quartile": lambda rows: rows.quantile(0.75),
    r"s\.?d|std|st(d|andard)?[. ]*dev(iation)?": pd.DataFrame.std,
    r"s\.?e\.?m?|st(d|andard)?[. ]*err(or)?": pd.DataFrame.sem,
    "var(iance)?": pd.DataFrame.var,
    "min(imum)?": pd.DataFrame.min,
    "max(imum)?": pd.DataFrame.max,
    "n|count": pd.DataFrame.count,
}
_LABEL_REGEX = re.compile(rf"(\w+ )?({'|'.join(_STATISTIC_BY_PATTERN)})([.:]*| .{{1,20}})", re.I)


def drop_summary_rows(
    cells: pd.DataFrame, main_indices: list[int], footer: int | None, notes: list[str]
) -> pd.DataFrame:
    """Drop the last `footer` rows (detected if None), and the subtotals within the table."""
    main_cells = cells[main_indices]
    tail_length = 2 * MAX_FOOTER_ROW_COUNT
    masks = CellTypeMasks(pd.concat([main_cells[:-tail_length][:10], main_cells[-tail_length:]]))
    row_count = len(cells) - (_count_footer_rows(main_cells, masks) if footer is None else footer)
    if row_count < len(cells):
        notes.append(format_exclusion(cells[row_count:], "below the table"))
    cells = cells[:row_count]
    if len(linenos := _find_subtotals(main_cells[:row_count], masks)):
        notes.append(format_exclusion(cells.loc[linenos], "as totals or averages of other rows"))
        return cells.drop(linenos)
    return cells


def _count_footer_rows(cells: pd.DataFrame, masks: CellTypeMasks) -> int:
    """Count the rows from the first note or summary that no observation follows."""
    row_count = len(masks.linenos)
    for index in range(max(row_count - MAX_FOOTER_ROW_COUNT, 1), row_count):
        is_separate = masks.has_blank_above[index] and row_count - index < max(index, 3)
        if masks.has_category[index] or (masks.has_category[index:].any() and not is_separate):
            continue
        if _is_note(masks, index, is_separate) or _is_summary(cells, masks, index, is_separate):
            return len(cells.loc[masks.linenos[index] :])
    return 0


def _is_note(masks: CellTypeMasks, row_index: int, is_separate: bool) -> bool:
    """Return whether the row starts a footnote, a legend or a second table."""
    is_word, is_sparse = masks.is_word[row_index], masks.fill_rates[row_index] <= 0.5
    if not is_word.any() or (masks.has_number[row_index] and not (is_separate and is_sparse)):
        return False
    *previous_texts, text = masks.texts[: row_index + 1, is_word.argmax()]
    if is_separate and (masks.is_header_like(row_index) or _LABEL_REGEX.fullmatch(text)):
        return True
    if (masks.has_number & (masks.fill_rates > 0.5))[row_index:].any():
        return False
    is_prose = text[0] in "*#`" or text.count(" ") > max(cell.count(" ") for cell in previous_texts)
    is_misplaced = masks.is_numeric_column[is_word].all() or masks.has_category[:row_index].all()
    if is_sparse:
        return bool(is_separate or is_misplaced or is_prose)
    return bool(is_prose and len(is_word) > 1 and masks.is_numeric_column[is_word].any())


def _is_summary(cells: pd.DataFrame, masks: CellTypeMasks, index: int, is_separate: bool) -> bool:
    """Return whether row `index` summarises the rows above. Raise if only its label says so."""
    lineno, words = masks.linenos[index], masks.texts[index, masks.is_word[index]]
    label = next(filter(_LABEL_REGEX.fullmatch, words), "")
    if label and (is_separate or label.endswith(":")):
        return True
    # Among unlabelled rows, only the last few are compared with the whole table.
    if not label and len(masks.linenos) - index > 3:
        return False
    numbers = _select_numbers(cells.loc[:lineno], masks)
    row = numbers.iloc[-1].dropna()
    observations = numbers[:-1][row.index]
    if _matches_statistic(label, row, observations) or _is_sum(row, observations):
        return True
    if (is_separate or not masks.is_number[index].all()) and _is_average(row, observations):
        return True
    if re.fullmatch(_TOTAL_PATTERN, label, re.I):  # an outdated total still exceeds its terms
        return (row.abs() > observations.abs().max()).sum() >= len(row) / 2
    if re.fullmatch(f"{_MEAN_PATTERN}|{_MEDIAN_PATTERN}", label, re.I):
        raise ValueError(
            f"line {lineno} is labelled {label!r} but does not equal that statistic of the rows "
            f"above: {format_cells(cells.loc[[lineno]])}. If it is a summary, delete it or pass "
            f"footer={len(cells.loc[lineno:])}. If it is an observation, rename it or pass "
            "footer=0."
        )
    return False


def _find_subtotals(cells: pd.DataFrame, masks: CellTypeMasks) -> pd.Index:
    """Return the lines that summarise the group above them, or a total in the first row."""
    if masks.is_word[0].any() and not masks.has_category[0]:
        numbers = _select_numbers(cells, masks)
        row = numbers.iloc[0].dropna()
        if _is_sum(row, numbers[1:][row.index]):
            return cells.index[:1]
    for _, column in cells[masks.column_indices[masks.is_word.any(axis=0)]].items():
        if not _find_labels(column[:500]):
            continue
        labels = _find_labels(column)
        row_indices = np.flatnonzero(column.isin(labels)).tolist()
        numbers, group_slice, matches = _select_numbers(cells, masks), slice(0, 0), set()
        for previous_index, index in zip([-1, *row_indices], row_indices[:50]):
            if index > previous_index + 1:  # consecutive statistics describe the same group
                group_slice = slice(previous_index + 1, index)
            label, row = normalize_text(column.iloc[index]), numbers.iloc[index].dropna()
            if _matches_statistic(label, row, numbers[group_slice][row.index]):
                matches.add((label, group_slice.start))
        is_total = re.search(_TOTAL_PATTERN, normalize_text(labels[0]), re.I)
        if 2 * len(matches) > len(row_indices[:50]) and (len(matches) > 1 or is_total):
            return cells.index[row_indices]
    return cells.index[:0]


def _find_labels(column: pd.Series) -> list[object]:
    return [cell for cell in column.unique() if _LABEL_REGEX.fullmatch(normalize_text(cell))]


def _select_numbers(cells: pd.DataFrame, masks: CellTypeMasks) -> pd.DataFrame:
    column_indices = masks.column_indices[masks.is_numeric_column][-6:]
    return pd.DataFrame({index: as_numbers(cells[index]) for index in column_indices}, cells.index)


def _infer_precision(row: pd.Series) -> float:
    """Return the step to which `row` is rounded: 0.01 for 3.25 and 7."""
    return 0.1 ** sum(any(round(value, ndigits) != value for value in row) for ndigits in range(7))


def _matches_statistic(label: str, row: pd.Series, observations: pd.DataFrame) -> bool:
    """Return whether most of `row` equals, within rounding, a statistic that `label` names."""
    if len(observations) < 2 or observations.size < 3:
        return False
    tolerance = 0.501 * _infer_precision(row)
    return any(
        (abs(row - compute_statistic(observations)) <= tolerance).mean() > 0.5
        for pattern, compute_statistic in _STATISTIC_BY_PATTERN.items()
        if re.search(rf"\b({pattern})(?!\w)", label, re.I)
    )


def _is_sum(row: pd.Series, observations: pd.DataFrame) -> bool:
    """Return whether most of `row` equals column sums, of too many terms for a coincidence."""
    is_equal = np.isclose(row, observations.sum(), rtol=1e-4) & (row != 0)
    if 2 * is_equal.sum() <= len(row):
        return False
    term_counts = (observations.loc[:, is_equal].abs() > 0).sum()
    return (term_counts - 1).sum() >= MIN_ADDITION_COUNT


def _is_average(row: pd.Series, observations: pd.DataFrame) -> bool:
    """Return whether `row` equals the column means or medians, more exactly than by chance."""
    means, stds = observations[-1000:].mean(), observations[-1000:].std()
    # Coarse values, such as ratings from 1 to 5, often equal an average by chance.
    chance_probability = np.prod(np.minimum(_infer_precision(row) / stds, 1))
    if chance_probability > MAX_CHANCE_PROBABILITY or not (abs(row - means) <= stds).all():
        return False
    return _matches_statistic("mean or median", row, observations)
