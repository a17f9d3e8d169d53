"""Find the column names among titles, group names and units."""

import re

import numpy as np
import pandas as pd

from helpers.tables.cell_types import CellTypeMasks, format_cells, format_exclusion
from helpers.tables.number_parsing import UNIT_PATTERN, as_numbers, normalize_text, split_unit

MIN_YEAR, MAX_YEAR = 1800, 2100
_UNIT_CELL_REGEX = re.compile(
    rf"(?:in )?(?:{UNIT_PATTERN}|\w*(?:gram|met(?:er|re)|lit(?:er|re)|second)s?"
    r"|(?:year|day|pound)s?|inch(?:es)?|oz|ft|\w+/\w+)(?:/\S+)?|[\[(].*[\])]"
)


def find_header_line(masks: CellTypeMasks) -> int:
    """Return the line that names the most columns above the first data row, or 0 if none does."""
    is_numeric, cell_counts = masks.is_numeric_column, masks.is_filled.sum(axis=1)
    if not is_numeric.any():
        row_index = cell_counts.argmax()
        is_header = masks.is_filled[:, 1:].all(axis=1) & ~masks.has_category
        if row_index and masks.has_category[row_index] and is_header[row_index - 1]:
            row_index -= 1  # the header has an empty cell above the row names
        return 0 if masks.is_recurring[row_index].all() else masks.linenos[row_index]

    # The first column may hold row names, which need no header.
    is_wide = masks.is_filled[:, len(is_numeric) > 1 :].mean(axis=1) >= 0.5
    has_word = masks.is_word[:, is_numeric].any(axis=1)
    is_data = masks.is_number[:, is_numeric].any(axis=1) & ~has_word
    is_data &= cell_counts >= np.median(cell_counts[is_wide])
    data_index = int(is_data.argmax()) if is_data.any() else len(is_data) - 1
    for index in range(data_index + 1, len(is_data) // 2):
        if masks.has_blank_above[data_index + 1 : index + 1].any() and masks.is_header_like(index):
            raise _create_header_error(masks, index, "a second header, below other rows of numbers")

    # A group name counts once, however often it is repeated.
    name_counts = (masks.is_filled[:, 1:] & (masks.texts[:, 1:] != masks.texts[:, :-1])).sum(axis=1)
    is_candidate = is_wide & has_word & ~(masks.has_number & masks.has_category)
    sort_keys = {
        index: (name_counts[index], not masks.has_number[index], not masks.has_category[index])
        for index in np.flatnonzero(is_candidate[:data_index]).tolist()
    }
    if not sort_keys:
        row_index = int(is_wide.argmax())
        return masks.linenos[row_index] if _has_numeric_names(masks, row_index) else 0
    first_index, *tied_indices = [i for i in sort_keys if sort_keys[i] == max(sort_keys.values())]
    tied_indices = [index for index in tied_indices if not all(_match_units(masks, index))]
    if tied_indices:
        last_index = tied_indices[-1]
        if masks.linenos[last_index] > masks.linenos[first_index] + len(tied_indices):
            return masks.linenos[last_index]  # the earlier rows belong to a preamble
        if len(is_numeric) <= 2:  # a title or a "key, value" line is as wide as this table
            description = "the column names, below a title or settings"
            raise _create_header_error(masks, last_index, description)
    return masks.linenos[first_index]


def match_header_line(sample: pd.DataFrame, reference: pd.DataFrame) -> int | None:
    """Return the first line of `sample` that mostly holds column names of `reference`."""
    expected_names = set(reference)
    for lineno, row in zip(sample.index, sample.to_numpy()):
        if 2 * len(expected_names.intersection(map(normalize_text, row))) > len(expected_names):
            return lineno
    return False if reference.attrs.get("settings", {}).get("header") is False else None


def read_header(
    sample: pd.DataFrame, masks: CellTypeMasks, lineno: int, notes: list[str]
) -> tuple[list[str], dict[int, str], int]:
    """Return the names on `lineno`, units by column index, and the count of lines to skip."""
    if lineno and lineno not in masks.linenos:
        raise ValueError(f"line {lineno} is empty. Pass the line of the column names as header=.")
    first_lineno = lineno or masks.linenos[((masks.fill_rates > 0.5) | masks.has_category).argmax()]
    if len(sample.loc[:first_lineno]) < first_lineno:
        raise ValueError("no header is near the top. Pass its line, as in header=350.")
    preamble = sample.loc[: first_lineno - 1]
    if len(preamble := preamble[(preamble.to_numpy() != "").any(axis=1)]):
        notes.append(format_exclusion(preamble, "above the table"))
    if not lineno:
        notes.append(
            f"Line {first_lineno} is read as data, and the columns are numbered: no header."
        )
        return [f"column {index + 1}" for index in sample], {}, first_lineno - 1

    end_lineno, units = lineno, {}
    for row_index in np.flatnonzero(masks.linenos > lineno)[:-1].tolist():
        if not _is_subheader(masks, row_index):
            break
        end_lineno = masks.linenos[row_index]
        if any(_match_units(masks, row_index)):
            for column_index, cell in sample.loc[end_lineno].items():
                if unit := normalize_text(cell).removeprefix("in ").strip("()[]-"):
                    units[column_index] = unit
    if len(subheaders := sample.loc[lineno + 1 : end_lineno]):
        notes.append(format_exclusion(subheaders, "as units or a second header"))
    names = list(map(normalize_text, sample.loc[lineno].to_numpy()))
    if lineno - 1 in preamble.index and (preamble.loc[lineno - 1].iloc[1:] != "").any():
        _merge_group_names(names, preamble.loc[lineno - 1], masks.column_indices)
    return names, units, end_lineno


def _has_numeric_names(masks: CellTypeMasks, row_index: int) -> bool:
    """Return whether a first row of numbers holds names, such as years. Raise if it is unclear."""
    cells = pd.DataFrame(masks.texts[row_index:, masks.is_numeric_column])
    numbers = cells.map(lambda text: split_unit(text)[0]).apply(as_numbers).to_numpy()
    first_row = numbers[0]
    if masks.has_category[row_index] or len(set(first_row)) < len(first_row):
        return False
    differences = np.diff(numbers)
    is_monotonic = np.asarray((differences > 0).all(axis=1) | (differences < 0).all(axis=1))
    is_uniform = is_monotonic & np.isclose(differences, differences[:, :1], rtol=0.1).all(axis=1)
    is_integer = (numbers % 1 == 0).all(axis=1)
    is_year = is_integer & ((numbers >= MIN_YEAR) & (numbers <= MAX_YEAR)).all(axis=1)
    for is_match, min_count in [(is_year, 2), (is_uniform, 3), (is_monotonic, 8)]:
        if len(first_row) >= min_count and is_match[0] and not is_match[1:].all():
            return True
    if len(numbers) > 10 and is_integer[0] and not is_integer[1:].any():
        return len(first_row) > 1
    is_sorted = is_monotonic[0] and len(first_row) > 3 and not is_monotonic.all()
    if (first_row % 1 > 0).any() and masks.is_filled[row_index, 0] and not is_sorted:
        return False
    if not masks.is_filled[row_index, 0] and masks.is_filled[row_index + 1 :, 0].all():
        return True  # an empty cell above row names
    raise _create_header_error(masks, row_index, "the column names or the first row of data")


def _match_units(masks: CellTypeMasks, row_index: int) -> list[bool]:
    words = masks.texts[row_index, masks.is_word[row_index] & masks.is_numeric_column]
    return [bool(_UNIT_CELL_REGEX.fullmatch(word)) for word in words]


def _is_subheader(masks: CellTypeMasks, row_index: int) -> bool:
    """Return whether the row describes the columns, unlike an observation with missing values."""
    is_numeric, is_word = masks.is_numeric_column, masks.is_word[row_index]
    if masks.has_category[row_index] or masks.is_number[row_index].mean() > 0.25:
        return False
    if any(_match_units(masks, row_index)):
        return True
    if masks.has_number[row_index] or masks.is_recurring[row_index].any():
        return False
    if not is_numeric.all() and not is_word[~is_numeric].any():
        return is_word.any() or "-" in masks.texts[row_index]
    return is_word[is_numeric].sum() > 1


def _merge_group_names(names: list[str], upper_row: pd.Series, main_indices: pd.Index) -> None:
    """Prefix duplicate `names` with their group, and take missing ones from `upper_row`."""
    group_name = ""
    for index, is_duplicate in enumerate(pd.Index(names).duplicated(keep=False)):
        upper_name = normalize_text(upper_row[index])
        group_name = upper_name or group_name
        if names[index] and is_duplicate:
            names[index] = f"{group_name} {names[index]}".strip()
        elif not names[index] and index in main_indices:
            names[index] = upper_name


def _create_header_error(masks: CellTypeMasks, row_index: int, description: str) -> ValueError:
    lineno, excerpt = masks.linenos[row_index], format_cells(pd.DataFrame(masks.texts[[row_index]]))
    return ValueError(
        f"line {lineno} may hold {description}: {excerpt}. "
        f"Pass header={lineno} if it holds the names, another line if that does, or header=False."
    )
