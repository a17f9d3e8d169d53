"""Infer each column's type from all its cells: numeric, boolean, datetime or text."""

import re
from collections.abc import Callable
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.tables.number_parsing import (
    ALWAYS_NA_VALUES,
    AMBIGUOUS_NUMBER_REGEX,
    NA_VALUES,
    infer_decimal_mark,
    is_number,
    normalize_text,
    parse_numbers,
    split_unit,
)

UNEVALUATED_FORMULA = "#FORMULA!"  # stands for a workbook's formula that has no saved result
MAX_EXACT_INTEGER = 10**15


class NumberFormat(NamedTuple):
    """How a file writes numbers, for the columns whose own cells are ambiguous."""

    decimal: str | None  # the file's decimal mark, if known
    decimal_by_mark: dict[str, str]  # the decimal mark to assume for 3.750 (".") and 3,750 (",")
    na_values: set[str]  # the missing-value markers of the numeric columns


def infer_number_format(
    sample: pd.DataFrame, delimiter: str | None, decimal: str | None, reference: pd.DataFrame
) -> NumberFormat:
    """Infer the format from the numeric columns of `sample`, or else take that of `reference`."""
    decimal_marks, na_values = set(), {""}
    for index, column in enumerate(sample.to_numpy().T.tolist()):
        if index > 30 and NA_VALUES.intersection(column) <= na_values:
            continue
        cells = [cell for cell in column if cell not in NA_VALUES]
        cell_sample = cells[:: len(cells) // 10 + 1]
        if 2 * sum(is_number(normalize_text(cell)) for cell in cell_sample) > len(cell_sample):
            decimal_marks.add(infer_decimal_mark(cells))
            na_values |= NA_VALUES.intersection(column)
    decimal_marks.discard(None)
    if not decimal and not decimal_marks:
        decimal = reference.attrs.get("settings", {}).get("decimal")
    if not decimal and (decimal_marks == {"."} or decimal_marks == {","} and delimiter == ";"):
        decimal = min(filter(None, decimal_marks))
    if decimal:
        return NumberFormat(decimal, {".": decimal, ",": decimal}, na_values)
    if decimal_marks == {","}:  # outside a semicolon file, 3.750 may still be a decimal
        return NumberFormat(",", {",": ","}, na_values)
    return NumberFormat(None, {} if decimal_marks or delimiter == ";" else {".": "."}, na_values)


def filter_columns(
    numbers: pd.DataFrame, predicate: Callable[[np.ndarray], np.ndarray]
) -> pd.Index:
    """Return the columns in which every value satisfies `predicate`, testing the top rows first."""
    column_labels = numbers.columns[predicate(numbers[:50].to_numpy(float)).all(axis=0)]
    return column_labels[predicate(numbers[column_labels].to_numpy(float)).all(axis=0)]


def convert_columns(
    cells: pd.DataFrame, number_format: NumberFormat, text_names: set[str], notes: list[str]
) -> tuple[pd.DataFrame, dict[str, str]]:
    """Return the table with its final dtypes, and the units removed from its cells."""
    numeric_names = cells.select_dtypes(["int64", float]).columns
    integer_names = filter_columns(cells.select_dtypes(float), _is_integer)
    integer_cells = cells[integer_names.difference(list(text_names))].astype("int64")
    factorizations, units = {}, {}
    for name in cells.columns[~cells.columns.isin(numeric_names) | cells.columns.isin(text_names)]:
        codes, values, unit = _convert_column(cells[name], number_format, name in text_names, notes)
        factorizations[name] = codes, values
        if unit:
            units[name] = unit
            notes.append(f"Read {name!r} as numbers, without their unit {unit!r}.")
    arrays = {
        name: _mask_missing_text(values, number_format.na_values).array[codes]
        for name, (codes, values) in factorizations.items()
    }
    typed_cells = pd.concat([integer_cells, pd.DataFrame(arrays, cells.index)], axis=1)
    table = pd.concat([cells.drop(columns=typed_cells.columns), typed_cells], axis=1)
    return table[cells.columns].reset_index(drop=True), units


def _is_integer(values: np.ndarray) -> np.ndarray:
    return (values.round() == values) & (abs(values) < MAX_EXACT_INTEGER)


def _convert_column(
    column: pd.Series, number_format: NumberFormat, is_text: bool, notes: list[str]
) -> tuple[np.ndarray, pd.Series, str]:
    """Return the codes, distinct values and unit. Numbers extend `number_format.na_values`."""
    codes, unique_cells = pd.factorize(np.asarray(column, object))
    if (is_null := codes < 0).any():
        codes[is_null], unique_cells = len(unique_cells), np.append(unique_cells, "")
    text_list = _normalize_texts(unique_cells)
    texts = pd.Series(text_list, dtype="str")
    is_present = ~texts.isin(NA_VALUES)
    present_texts = texts[is_present].tolist()

    def format_location(text: str) -> str:
        lineno = column.index[np.argmax(codes == text_list.index(text))]
        return f"line {lineno}, column {column.name!r}"

    if UNEVALUATED_FORMULA in text_list:
        raise ValueError(
            f"{format_location(UNEVALUATED_FORMULA)} holds a formula with no saved result. Open "
            "the workbook in a spreadsheet program and save it again."
        )
    if is_text:
        return codes, texts, ""
    if present_texts and all(text.lower() in ("true", "false") for text in present_texts):
        booleans = texts.str.lower() == "true"
        booleans = booleans if is_present.all() else booleans.astype("boolean").where(is_present)
        return codes, booleans, ""
    if present_texts and all(isinstance(cell, date) for cell in unique_cells[is_present]):
        return codes, pd.to_datetime(texts.where(is_present), format="ISO8601"), ""
    if not all(split_unit(text)[0] for text in present_texts) or _are_codes(present_texts):
        return codes, texts, ""

    decimal = infer_decimal_mark(unique_cells)
    for cell, text in zip(unique_cells, text_list):
        if decimal:
            break
        if isinstance(cell, str) and AMBIGUOUS_NUMBER_REGEX.fullmatch(
            digits := split_unit(text)[0]
        ):
            if not (decimal := number_format.decimal_by_mark.get(digits[-4])):
                raise ValueError(
                    f"{format_location(text)} holds {digits!r}, whose mark may be a decimal mark "
                    'or a thousands separator. Pass decimal="," or decimal=".".'
                )
            if decimal != digits[-4]:
                notes.append(f"Read {digits!r} in {column.name!r} as thousands, not as a decimal.")
    numbers, unit = parse_numbers(unique_cells, decimal or ".")
    if np.isnan(numbers[is_present]).any():
        return codes, texts, ""
    number_format.na_values.update(texts[~is_present] if present_texts else [])
    return codes, pd.Series(numbers).astype("int64" if _is_integer(numbers).all() else float), unit


def _are_codes(texts: list[str]) -> bool:
    """Return whether conversion to numbers would lose information, as for 007, 1E3 or 1.10."""
    if any(re.fullmatch(r"0\d+|\d{16,}", text) for text in texts):
        return True
    if all(re.fullmatch(r"\d+([eE]\d+)?", text) for text in texts):
        return not all(map(str.isdigit, texts))
    # Section numbers, among which 1.10 differs from 1.1.
    is_section = all(re.fullmatch(r"[1-9]\d*\.[1-9]\d*", text) for text in texts)
    return is_section and not {text + "0" for text in texts if text[-2:] == ".1"}.isdisjoint(texts)


def _mask_missing_text(values: pd.Series, na_values: set[str]) -> pd.Series:
    """Mask the markers that numeric columns use too, unless they are categories like the rest."""
    is_marker = values.isin(na_values - {"None"} | ALWAYS_NA_VALUES)
    if values.dtype != "str" or not is_marker.any():
        return values
    if all(re.fullmatch(r"[A-Z]{2}|\++", text) for text in values[~is_marker]):
        is_marker = values.isin(ALWAYS_NA_VALUES)  # NA beside EU, or - beside +
    return values.mask(is_marker)


def _normalize_texts(cells: np.ndarray) -> list[str]:
    """Normalize `cells`, in one call where they are strings that need no change."""
    if pd.api.types.infer_dtype(cells, skipna=False) == "string":
        joined_text = " ".join(cells)
        if normalize_text(joined_text) == joined_text:
            return cells.tolist()
    return list(map(normalize_text, cells))
