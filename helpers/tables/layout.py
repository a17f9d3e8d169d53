"""Undo the formatting of a printed table: repeated headers, group headings and side notes."""

from collections import Counter

import pandas as pd

from helpers.tables.cell_types import format_cells, format_exclusion
from helpers.tables.number_parsing import normalize_text


def drop_repeated_headers(cells: pd.DataFrame, names: list[str], notes: list[str]) -> pd.DataFrame:
    """Drop the rows that equal `names`, as in concatenated files."""
    named_indices = [index for index in cells.columns[:30] if names[index]]
    if len(named_indices) < 2 or any(cells[index].dtype.kind == "f" for index in named_indices):
        return cells
    first_name = names[named_indices[0]]
    rows = cells.loc[cells[named_indices[0]].isin([first_name, " " + first_name]), named_indices]
    rows = rows[(rows.map(normalize_text) == [names[index] for index in named_indices]).all(axis=1)]
    if rows.empty:
        return cells
    notes.append(format_exclusion(rows, "as repeats of the header"))
    return cells.drop(rows.index)


def split_group_headings(
    cells: pd.DataFrame, main_indices: list[int], notes: list[str]
) -> tuple[pd.DataFrame, pd.Series | None]:
    """Return the rows without the headings between their groups, and each row's heading."""
    label_index, *value_indices = main_indices
    if len(value_indices) < 2 or _find_filled_cells(cells[:1][value_indices]).any(axis=None):
        return cells, None
    is_heading = ~_find_filled_cells(cells[value_indices]).any(axis=1)
    labels = cells[label_index].map(normalize_text)
    patterns = labels.str.replace(r"\d+", "0", regex=True)
    is_observation = patterns[is_heading].isin(patterns[~is_heading])
    has_empty_group = (is_heading & is_heading.shift(-1, fill_value=True)).any()
    if is_heading.sum() < 2 or is_observation.any() or has_empty_group:
        return cells, None
    notes.append(format_exclusion(cells[is_heading], "as headings, which form the last column"))
    return cells[~is_heading], labels.where(is_heading).ffill()


def fill_group_labels(table: pd.DataFrame, notes: list[str]) -> None:
    """Forward-fill the leading text columns that label only the first row of each group."""
    for name, column in table.items():
        if column.dtype != "str":
            return
        is_label = column.notna().to_numpy()
        is_grouped = is_label[0] and 2 <= is_label.sum() <= len(column) / 2
        if is_grouped and column.dropna().is_unique and not (is_label[1:] & is_label[:-1]).any():
            table[name] = column.ffill()
            notes.append(f"Copied each label in {name!r} down to the empty cells below it.")


def drop_side_columns(
    cells: pd.DataFrame, names: list[str], main_indices: list[int], notes: list[str]
) -> pd.DataFrame:
    """Drop unnamed columns that are mostly empty, and a shorter table beyond an empty column."""
    unnamed_indices = [i for i, name in enumerate(names) if not name and i not in main_indices]
    if not unnamed_indices:
        return cells
    is_filled = _find_filled_cells(cells)
    fill_rates = is_filled.mean()
    side_indices = {index for index in unnamed_indices if fill_rates[index] < 0.5}
    for index in (index for index in unnamed_indices if not fill_rates[index]):
        has_left_cell = is_filled.loc[:, :index].any(axis=1)
        has_right_cell = is_filled.loc[:, index:].any(axis=1)
        if not has_left_cell.any() or not has_right_cell.any():
            continue
        is_shorter = has_right_cell[::-1].idxmax() < has_left_cell[::-1].idxmax()
        if is_shorter or has_right_cell.mean() < 0.5:
            side_indices.update(cells.columns[index:])
            break
        name_text = ", ".join(filter(None, names[index:][:8]))
        notes.append(f"Read the columns beyond empty column {index + 1} as data too: {name_text}.")
    if noted_indices := [i for i in sorted(side_indices) if fill_rates[i] or names[i]]:
        excerpt = format_cells(cells.loc[is_filled[noted_indices].any(axis=1), noted_indices])
        name_text = ", ".join(names[index] or str(index + 1) for index in noted_indices)
        notes.append(f"Set aside what stands beside the table, in column {name_text}: {excerpt}.")
    table_indices = cells.columns.difference(list(side_indices))
    return cells.loc[is_filled[table_indices].any(axis=1) | ~is_filled.any(axis=1), table_indices]


def deduplicate_names(names: list[str]) -> list[str]:
    """Replace an empty name with "unnamed", and a second "mass" with "mass (2)"."""
    repeat_counts: Counter[str] = Counter()
    unique_names: dict[str, None] = {}
    for name in names:
        unique_name = name = name or "unnamed"
        while unique_name in unique_names:
            repeat_counts[name] += 1
            unique_name = f"{name} ({repeat_counts[name] + 1})"
        unique_names[unique_name] = None
    return list(unique_names)


def _find_filled_cells(cells: pd.DataFrame) -> pd.DataFrame:
    is_filled = cells.notna()
    for index in cells.select_dtypes(exclude="number"):
        is_filled[index] = cells[index].map(normalize_text) != ""
    return is_filled
