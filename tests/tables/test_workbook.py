import re
import shutil
import subprocess
import zipfile
from datetime import datetime, timedelta

import pandas as pd
import pytest
from openpyxl import Workbook, load_workbook
from pandas.testing import assert_frame_equal

from helpers.tables import read_table, read_table_like

ROWS = [
    ["kind", "mass", "laid", "flies", "tag"],
    ["a, b", 3.125, datetime(2024, 1, 31), True, "007"],
    ['"c"', "4,5", None, False, "008"],
    ["d", 5, datetime(2024, 2, 1, 12), True, "009"],
    ["e", 6, None, True, "010"],
]
EXPECTED_TABLE = pd.DataFrame(ROWS[1:], columns=ROWS[0]).assign(mass=[3.125, 4.5, 5, 6])
NOTE_ROWS = [["Notes"], ["Weighed in", 2024]]
CODEBOOK_ROWS = [["code", "meaning"], [1, "low"], [2, "middle"], [3, "high"]]


def save_workbook(directory, merged_ranges=(), **sheets):
    workbook = Workbook()
    workbook.remove(workbook.active)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    for cell_range in merged_ranges:
        workbook["data"].merge_cells(cell_range)
    workbook.save(directory / "book.XLSX")
    return directory / "book.XLSX"


def replace_in_xml(path, pattern, replacement):
    edited_path = path.with_stem("edited")
    with (
        zipfile.ZipFile(path) as source_archive,
        zipfile.ZipFile(edited_path, "w") as target_archive,
    ):
        for name in source_archive.namelist():
            target_archive.writestr(name, re.sub(pattern, replacement, source_archive.read(name)))
    return edited_path


def set_formula_results(path, result):
    return replace_in_xml(path, b"</f>.*?</c>", b"</f><v>%b</v></c>" % result)


def convert_with_libreoffice(path, file_format):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    profile_option = f"-env:UserInstallation={(path.parents[1] / 'office').as_uri()}"
    conversion_options = ["--convert-to", file_format, "--outdir", "out"]
    command = ["soffice", profile_option, "--headless", *conversion_options, path]
    subprocess.run(command, cwd=path.parent, check=True, capture_output=True, timeout=120)
    return path.parent / "out" / f"book.{file_format}"


@pytest.mark.parametrize(
    "sheets",
    [
        {"data": ROWS},
        {"notes": NOTE_ROWS, "data": ROWS, "empty": []},
        {"data": [[], *([None, *row] for row in ROWS)]},
        {"data": [*ROWS, ["Total", "=SUM(B2:B5)"]]},
    ],
)
def test_table_sheet_is_read_with_cell_types(tmp_path, sheets):
    table = read_table(save_workbook(tmp_path, **sheets))
    assert_frame_equal(table, EXPECTED_TABLE)
    assert "Read the sheet 'data'" in table.attrs["notes"][0]


@pytest.mark.parametrize("rows", [[["1.5", "2", "a"]] * 300, [["tall", "red", "a"]] * 300])
def test_small_sheet_beside_large_sheet_requires_sheet_argument(tmp_path, rows):
    path = save_workbook(tmp_path, codes=CODEBOOK_ROWS, data=[["x", "y", "kind"], *rows])
    with pytest.raises(ValueError, match=r"'codes' \(4 rows\), 'data' \(301 rows\) .* sheet="):
        read_table(path)
    assert list(read_table(path, sheet="codes")) == CODEBOOK_ROWS[0]


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        (
            {"one": ROWS, "two": ROWS + ROWS[1:] * 20},
            "'one' .* 'two' .* each hold a table.* sheet=",
        ),
        ({"data": []}, "is empty"),
        (
            {"data": [["x", "y"], [1, 2], [3, 5], *[["=A3", "=B3"]] * 2]},
            "line 4, .* no saved result",
        ),
        ({"data": [*ROWS, ["f", "=B2*2", None, True]]}, "line 6, column 'mass' .* no saved result"),
    ],
)
def test_invalid_workbook_error_names_cause(tmp_path, sheets, message):
    with pytest.raises(ValueError, match=message):
        read_table(save_workbook(tmp_path, **sheets))


def test_unknown_sheet_error_lists_sheets(tmp_path):
    with pytest.raises(ValueError, match="no sheet 'date'.*'data'"):
        read_table(save_workbook(tmp_path, data=ROWS), sheet="date")


def test_xlsx_formula_requires_evaluated_result(tmp_path):
    path = save_workbook(tmp_path, data=[*ROWS, ["f", "=B2*2", None, True, "011"]])
    assert read_table(set_formula_results(path, b"6.25"))["mass"].iloc[-1] == 6.25
    with pytest.raises(ValueError, match="no saved result"):
        read_table(set_formula_results(path, b"0"))


def test_ods_formula_requires_saved_result(tmp_path):
    rows = [["x", "y"], [1.5, "=A2*2"], [2.5, '=IF(A3>2,"",1)'], [4, 7]]
    path = convert_with_libreoffice(save_workbook(tmp_path, data=rows), "ods")
    assert read_table(path)["y"].fillna(-1).tolist() == [3, -1, 7]
    with pytest.raises(ValueError, match="line 2, column 'y' .* no saved result"):
        read_table(replace_in_xml(path, rb'(\*2") office:.*?</table:table-cell>', rb"\1/>"))


def test_error_cell_is_preserved_as_text(tmp_path):
    table = read_table(save_workbook(tmp_path, data=[["x", "y"], [1, 2], ["#REF!", 3], [4.5, 5]]))
    assert list(table["x"]) == ["1", "#REF!", "4.5"]


@pytest.mark.parametrize("file_format", [None, "xlsx", "xls", "ods"])
def test_merged_cells_are_filled_down(tmp_path, file_format):
    rows = [["Survey"], [], *ROWS, [], ["Mean", "=AVERAGE(B4:B7)"]]
    path = save_workbook(tmp_path, merged_ranges=["A1:E1", "A5:A7"], notes=NOTE_ROWS, data=rows)
    if file_format:
        path = convert_with_libreoffice(path, file_format)
    table = read_table(path).astype({"flies": bool})  # which LibreOffice turns into 1 and 0 in .ods
    assert_frame_equal(table, EXPECTED_TABLE.assign(kind=["a, b", *['"c"'] * 3]))


def test_durations_are_read_as_seconds(tmp_path):
    rows = [["kind", "latency"], ["a", timedelta(seconds=90)], ["a", timedelta(hours=25)]]
    table = read_table(save_workbook(tmp_path, data=rows))
    assert (list(table["latency"]), table.attrs["units"]) == ([90, 90_000], {"latency": "s"})


def test_outlying_cell_error_reports_address(tmp_path):
    path = save_workbook(tmp_path, data=ROWS)
    workbook = load_workbook(path)
    workbook["data"]["Z1048576"].number_format = "0.0"
    workbook.save(path)
    assert_frame_equal(read_table(path), EXPECTED_TABLE)
    workbook["data"]["Z1048576"] = "x"
    workbook.save(path)
    with pytest.raises(ValueError, match="cell Z1048576"):
        read_table(path)


def test_read_table_like_does_not_inherit_sheet(tmp_path):
    path = save_workbook(tmp_path, known=ROWS, new=[["mass", "tag"], [2.5, 100], [3.5, 101]])
    reference = read_table(path, sheet="known")
    with pytest.raises(ValueError, match="sheet="):
        read_table_like(path, reference)
    assert list(read_table_like(path, reference, sheet="new")["tag"]) == ["100", "101"]
