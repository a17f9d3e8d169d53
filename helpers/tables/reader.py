"""Open a file, locate its table, and convert the columns."""

import csv
import difflib
import zipfile
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from helpers.tables import layout
from helpers.tables.cell_types import CellTypeMasks, find_main_columns
from helpers.tables.delimited import DelimitedFile
from helpers.tables.dtypes import convert_columns, infer_number_format
from helpers.tables.header import find_header_line, match_header_line, read_header
from helpers.tables.memory import check_file_size
from helpers.tables.summary_rows import drop_summary_rows
from helpers.tables.workbook import WORKBOOK_SIGNATURES, Worksheet


class _ReadOptions(NamedTuple):
    encoding: str | None
    sheet: str | None
    header: int | None
    decimal: str | None = None
    footer: int | None = None


def read_table(
    path: str | PathLike[str],
    encoding: str | None = None,
    *,
    sheet: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    footer: int | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, .xlsx, .xls or .ods file, excluding titles, totals and notes.

    The result's `attrs["notes"]` lists what was excluded or assumed, and `attrs["units"]` maps
    columns to their units. An ambiguous file raises a ValueError that names the argument to pass:

    - `encoding`, for text that is not UTF-8, UTF-16 or Windows-1252, such as "cp1251";
    - `sheet`, the name of a workbook's sheet;
    - `header`, the line of the column names, counted from 1, or False if there are none;
    - `decimal`, "." or ",", for numbers such as 3,750 that are valid with either mark;
    - `footer`, the number of non-empty rows to exclude at the bottom.
    """
    return _read_file(path, _ReadOptions(encoding, sheet, header, decimal, footer), pd.DataFrame())


def read_table_like(
    path: str | PathLike[str],
    reference: pd.DataFrame,
    *,
    sheet: str | None = None,
    header: int | None = None,
) -> pd.DataFrame:
    """Read more rows with the encoding, column names, decimal mark and types of `reference`.

    `reference` is a result of `read_table`; its rows are not used, and its sheet is not inherited.
    """
    encoding = reference.attrs.get("settings", {}).get("encoding")
    return _read_file(path, _ReadOptions(encoding, sheet, header), reference)


def _read_file(
    path: str | PathLike[str], options: _ReadOptions, reference: pd.DataFrame
) -> pd.DataFrame:
    if options.decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", got {options.decimal!r}.')
    for name, value in {"header": options.header, "footer": options.footer}.items():
        if value is not None and not (hasattr(value, "__index__") and value >= 0):
            raise ValueError(f"{name} must be a non-negative integer or False, got {value!r}.")
    path = Path(path).expanduser()
    try:
        return _extract_table(path, options, reference)
    except OSError as error:
        reason = f"{error.strerror}. Close it in other programs and check its permissions."
    except MemoryError:
        reason = "out of memory. Save a random sample of its rows."
    except (ValueError, csv.Error, zipfile.BadZipFile) as error:
        reason = str(error)
    raise ValueError(f"Cannot read {path.name}: {reason}")


def _open_source(path: Path, options: _ReadOptions, notes: list[str]) -> DelimitedFile | Worksheet:
    if path.is_dir():
        raise ValueError("it is a directory. Name a CSV file or a workbook inside it.")
    if not path.is_file():
        file_names = {sibling.name.lower(): sibling.name for sibling in path.parent.glob("*")}
        matches = difflib.get_close_matches(path.name.lower(), file_names, n=1)
        hint = f"Did you mean {file_names[matches[0]]!r}?" if matches else "Check the path."
        raise ValueError(f"there is no file at {path.absolute()}. {hint}")
    check_file_size(path)
    with path.open("rb") as stream:
        if stream.read(4) in WORKBOOK_SIGNATURES:
            return Worksheet(path, options.sheet, options.header or 0, notes)
    if options.sheet is not None:
        raise ValueError(f"it is a text file, so sheet must be None, got {options.sheet!r}.")
    return DelimitedFile(path.read_bytes(), options.encoding, options.header or 0, notes)


def _extract_table(path: Path, options: _ReadOptions, reference: pd.DataFrame) -> pd.DataFrame:
    """Until the columns are named, cells are labelled by line number and column index."""
    notes: list[str] = []
    source = _open_source(path, options, notes)
    sample, header = source.sample, options.header
    if header is None and len(reference.columns):
        header = match_header_line(sample, reference)
    if header and header not in sample.index:
        raise ValueError(f"header={header} is beyond the last line of the file.")
    main_indices = find_main_columns(sample.loc[header or 1 :])
    masks = CellTypeMasks(sample.loc[header or 1 :, main_indices])
    if header is None:
        header_lineno = find_header_line(masks)
    else:
        header_lineno = 0 if header is False else max(header, 1)
    names, units, skip_count = read_header(sample, masks, header_lineno, notes)

    body_sample = sample.loc[skip_count + 1 :]
    number_format = infer_number_format(body_sample, source.delimiter, options.decimal, reference)
    text_names = set(reference.select_dtypes("str"))
    text_indices = {index for index, name in enumerate(names) if name in text_names}
    cells = source.read_rows(skip_count, number_format, text_indices)
    cells = layout.drop_repeated_headers(cells, names, notes)
    if len(cells) <= (options.footer or 0):
        raise ValueError(f"no rows follow the header on line {header_lineno}. Export the data too.")
    cells = drop_summary_rows(cells, main_indices, options.footer, notes)
    cells, group_labels = layout.split_group_headings(cells, main_indices, notes)
    if isinstance(source, DelimitedFile):
        names = source.align_names(cells, names, header_lineno, main_indices)
    cells = layout.drop_side_columns(cells, names, main_indices, notes)

    indices = cells.columns.tolist()
    *names, group_name = layout.deduplicate_names([*(names[index] for index in indices), "group"])
    cells.columns = names
    if group_labels is not None:
        cells = pd.concat([cells, group_labels[cells.index].rename(group_name)], axis=1)
    table, cell_units = convert_columns(cells, number_format, text_names, notes)
    layout.fill_group_labels(table, notes)
    header_units = {name: units[index] for index, name in zip(indices, names) if index in units}
    settings = {"header": header_lineno or False, "decimal": number_format.decimal}
    settings["encoding"] = options.encoding
    table.attrs = {"units": header_units | cell_units, "settings": settings, "notes": notes}
    return table
