"""Read the typed cells of one sheet of an .xlsx, .xls or .ods workbook."""

import re
import zipfile
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import python_calamine as calamine

from helpers.tables.dtypes import UNEVALUATED_FORMULA, NumberFormat
from helpers.tables.number_parsing import is_number, normalize_text

type CellPosition = tuple[int, int]  # row index, column index
type CellRange = tuple[CellPosition, CellPosition]
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # zip archive, OLE compound file
MAX_SPARSE_CELL_COUNT = 2_000_000
_ODS_NAMESPACE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Worksheet:
    """`sample` holds the top rows and a few later ones, as in `DelimitedFile`."""

    delimiter = None

    def __init__(self, path: Path, sheet: str | None, header_lineno: int, notes: list[str]) -> None:
        try:
            self.cells = _read_cells(path, sheet, notes)
        except (calamine.CalamineError, zipfile.BadZipFile, ElementTree.ParseError) as error:
            raise ValueError(
                f"it is a damaged workbook, has a password, or is another kind of file ({error}). "
                "Save the table as .xlsx or CSV, with no password."
            ) from None
        is_sampled = self.cells.index % (len(self.cells) // 10 + 1) == 0
        self.sample = self.cells[is_sampled | (self.cells.index <= header_lineno + 300)].fillna("")

    def read_rows(
        self, skip_count: int, number_format: NumberFormat, text_indices: set[int]
    ) -> pd.DataFrame:
        """Return the non-empty rows after `skip_count` lines, with the workbook's types."""
        cells = self.cells.loc[skip_count + 1 :]
        cells = cells.loc[[any(map(normalize_text, row)) for row in cells.to_numpy()]]
        return cells.fillna(np.nan).infer_objects()


def _read_cells(path: Path, sheet_name: str | None, notes: list[str]) -> pd.DataFrame:
    """Return a sheet's cells by row number, with merged cells filled and formulas checked."""
    is_ods = bool(_read_member(path, "mimetype"))
    with path.open("rb") as stream, calamine.load_workbook(stream) as workbook:
        names = _get_sheet_names(workbook, sheet_name)
        for name in names:
            _check_extent(path, name)
        sheets = [workbook.get_sheet_by_name(name, load_merged_cells=not is_ods) for name in names]
        sheet = _select_sheet(sheets)
        name_text = ", ".join(repr(name) for name in workbook.sheet_names if name != sheet.name)
    notes.append(f"Read the sheet {sheet.name!r}" + (f", not {name_text}." if name_text else "."))
    error_type = calamine.CellError
    rows = [
        [cell.value if type(cell) is error_type else cell for cell in row]
        for row in sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    ]
    cells = pd.DataFrame(rows, dtype=object)
    if is_ods:
        formula_positions, merged_ranges = _parse_ods_sheet(path, sheet.name)
    else:
        formula_positions = _find_unevaluated_formulas(path, sheet.name)
        merged_ranges = sheet.merged_cell_ranges
    if formula_positions:  # which may lie outside the cells that hold values
        height, width = np.maximum(np.max(formula_positions, axis=0) + 1, cells.shape)
        cells = cells.reindex(index=range(height), columns=range(width)).astype(object)
        for position in formula_positions:
            cells.at[position] = UNEVALUATED_FORMULA
    # Only downwards: a title merged across the table must not look like its header.
    for (top_index, column_index), (bottom_index, _) in merged_ranges:
        if top_index in cells.index and column_index in cells:
            cells.loc[top_index:bottom_index, column_index] = cells.at[top_index, column_index]
    return cells.set_axis(cells.index + 1)


def _get_sheet_names(workbook: calamine.CalamineWorkbook, sheet_name: str | None) -> list[str]:
    """Return `sheet_name`, or if it is None, the names of the visible sheets."""
    names, visible_state = workbook.sheet_names, calamine.SheetVisibleEnum.Visible
    if sheet_name is None:
        metadata = workbook.sheets_metadata
        return [entry.name for entry in metadata if entry.visible == visible_state] or names
    if str(sheet_name) not in names:
        raise ValueError(f"it has no sheet {sheet_name!r}. Pass one of {names} as sheet=.")
    return [str(sheet_name)]


def _select_sheet(sheets: list[calamine.CalamineSheet]) -> calamine.CalamineSheet:
    """Return the only one of `sheets` that holds a table."""
    candidates = list(filter(_contains_table, sheets))
    candidates = candidates or [sheet for sheet in sheets if sheet.height > 1] or sheets[:1]
    if len(candidates) > 1:
        sheet_text = ", ".join(f"{sheet.name!r} ({sheet.height:,} rows)" for sheet in candidates)
        remedy = f"Name one, as in sheet={candidates[0].name!r}."
        raise ValueError(f"the sheets {sheet_text} each hold a table. {remedy}")
    return candidates[0]


def _contains_table(sheet: calamine.CalamineSheet) -> bool:
    """Return whether several rows hold a number or three cells, unlike notes and legends."""
    rows = [list(filter(None, map(normalize_text, row))) for row in sheet.to_python(nrows=300)]
    return sum(len(row) >= 3 or any(map(is_number, row)) for row in rows) >= 2


def _check_extent(path: Path, name: str) -> None:
    """Reject an .xlsx sheet with a distant cell: calamine would allocate every cell up to it."""
    xml = _read_sheet_xml(path, name)
    max_cell_count = max(len(xml), MAX_SPARSE_CELL_COUNT)
    match = re.search(rb'dimension ref="\w+:(\w+)"', xml[:2000])
    if match and np.prod(np.add(_parse_address(match[1].decode()), 1)) <= max_cell_count:
        return
    addresses = list(map(bytes.decode, re.findall(rb'[<:]c r="(\w+)"[^>/]*>(?!</)', xml)))
    positions = np.array([(0, 0), *map(_parse_address, addresses)]) + 1
    if positions.max(axis=0).prod() > max_cell_count:
        farthest_address = addresses[positions[1:].prod(axis=1).argmax()]
        raise ValueError(
            f"cell {farthest_address} of sheet {name!r} is far outside the table. Delete it."
        )


def _parse_address(address: str) -> CellPosition:
    """Convert "B3" to (2, 1)."""
    letters, digits = re.findall(r"[A-Z]+|\d+", address)
    terms = ((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[::-1]))
    return int(digits) - 1, sum(terms) - 1


def _read_member(path: Path, name: str) -> bytes:
    """Return the member `name` of a zipped workbook, or b"" if there is none."""
    with suppress(KeyError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return archive.read(name)
    return b""


def _read_sheet_xml(path: Path, name: str) -> bytes:
    """Return the XML of the sheet `name`, or b"" if `path` is not an .xlsx workbook."""
    if not (workbook_xml := _read_member(path, "xl/workbook.xml")):
        return b""
    sheets = ElementTree.fromstring(workbook_xml).iterfind(".//{*}sheet")
    attributes = next(sheet.attrib for sheet in sheets if sheet.get("name") == name)
    link_id = next(value for key, value in attributes.items() if key.endswith("}id"))
    links = ElementTree.fromstring(_read_member(path, "xl/_rels/workbook.xml.rels"))
    sheet_uri = next(link.attrib["Target"] for link in links if link.get("Id") == link_id)
    return _read_member(path, sheet_uri[1:] if sheet_uri.startswith("/") else f"xl/{sheet_uri}")


def _find_unevaluated_formulas(path: Path, name: str) -> list[CellPosition]:
    """Libraries that write .xlsx omit a formula's result, or store 0 and request recalculation."""
    xml = _read_sheet_xml(path, name)
    if b"</f>" not in xml and b":f>" not in xml:
        return []
    cells = ElementTree.fromstring(xml).iterfind(".//{*}c[{*}f]")
    results = {cell: cell.findtext("{*}v") for cell in cells}
    workbook_xml = _read_member(path, "xl/workbook.xml")
    needs_recalculation = re.search(rb'fullCalcOnLoad="(1|true)"', workbook_xml)
    is_stale = needs_recalculation and {*results.values()} <= {"0", ""}
    return [
        _parse_address(cell.get("r", "A1"))
        for cell, result in results.items()
        if is_stale or not (result or cell.get("t") == "str")
    ]


def _parse_ods_sheet(path: Path, name: str) -> tuple[list[CellPosition], list[CellRange]]:
    """Return the formulas with no result, and the top and bottom of each merged cell."""
    xml, formula_positions, merged_ranges = _read_member(path, "content.xml"), [], []
    if b"number-rows-spanned" not in xml and b":formula=" not in xml:
        return [], []
    sheets = ElementTree.fromstring(xml).iter(f"{_ODS_NAMESPACE}table")
    sheet = next(sheet for sheet in sheets if sheet.get(f"{_ODS_NAMESPACE}name") == name)
    row_index = 0
    for row in sheet.iter(f"{_ODS_NAMESPACE}table-row"):
        column_index = 0
        for cell in row:
            position = row_index, column_index
            has_result = len(cell) or any(key.endswith("value") for key in cell.attrib)
            if cell.get(f"{_ODS_NAMESPACE}formula") and not has_result:
                formula_positions.append(position)
            if row_span := cell.get(f"{_ODS_NAMESPACE}number-rows-spanned"):
                merged_ranges.append((position, (row_index + int(row_span) - 1, column_index)))
            column_index += int(cell.get(f"{_ODS_NAMESPACE}number-columns-repeated", 1))
        row_index += int(row.get(f"{_ODS_NAMESPACE}number-rows-repeated", 1))
    return formula_positions, merged_ranges
