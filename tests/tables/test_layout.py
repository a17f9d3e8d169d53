"""Titles, units and summary rows are excluded and observations are kept, in CSV and .xlsx."""

import csv

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook
from pandas.testing import assert_frame_equal

from helpers.tables import read_table

VALUES = np.random.default_rng(0).normal(20, 3, (12, 3)).round(2)
HEADER = ["kind", "length", "width", "mass"]
ROWS = [[label, *row] for label, row in zip("aaaabbbbcccc", VALUES.tolist())]
TABLE_ROWS = [HEADER, *ROWS]
SUMS, MEANS = VALUES.sum(axis=0).round(2), VALUES.mean(axis=0).round(2)


@pytest.fixture(params=["csv", "padded csv", "xlsx"])
def read_rows(request, tmp_path):
    def read_rows(rows, **options):
        path = tmp_path / "table"
        if request.param == "xlsx":
            workbook = Workbook()
            for row in rows:
                workbook.active.append(row)
            workbook.save(path)
        else:
            width = max(map(len, rows)) * (request.param == "padded csv")
            with path.open("w", newline="", encoding="utf-8") as stream:
                csv.writer(stream).writerows(row + [None] * (width - len(row)) for row in rows)
        return read_table(path, **options)

    return read_rows


def assert_table_equal(table, expected_rows):
    header, *rows = expected_rows
    expected = pd.DataFrame(rows, columns=list(map(str, header))).fillna(np.nan)
    assert_frame_equal(table, expected, check_dtype=False)


def append_columns(rows, *extra_rows):
    return [row + extra_cells for row, extra_cells in zip(rows, [*extra_rows, *[[]] * len(rows)])]


def generate_subtotals():
    for start_index in (0, 4, 8):
        yield from ROWS[start_index : start_index + 4]
        yield [f"{ROWS[start_index][0]} Total", *VALUES[start_index : start_index + 4].sum(axis=0)]


def generate_group_statistics():
    for start_index in (0, 4, 8):
        yield from ROWS[start_index : start_index + 4]
        yield ["Mean", *VALUES[start_index : start_index + 4].mean(axis=0)]
        yield ["SD", *VALUES[start_index : start_index + 4].std(axis=0, ddof=1)]


TABLES_WITH_EXTRA_CELLS = {
    "title": ([["Survey, spring"], *TABLE_ROWS], "Survey"),
    "title and date": ([["Survey", None, None, "May 2024"], [], *TABLE_ROWS], "May"),
    "preamble": ([["Device", "X2"], ["Gain", 5], ["Range", 1, 9], *TABLE_ROWS], "Gain"),
    "long preamble": ([*([f"Setting {i}", i] for i in range(40)), [], *TABLE_ROWS], "Setting"),
    "full preamble": ([["Device", "X2", "User", "Ann"], [], *TABLE_ROWS], "Ann"),
    "logger preamble": ([["TOA5", "Roof", "CR1000", 1234, "Std.32"], *TABLE_ROWS], "CR1000"),
    "group names": ([[None, "Size", None, "Weight"], *TABLE_ROWS], "Size"),
    "repeated group names": ([["Plant", "Size", "Size", "Size"], *TABLE_ROWS], "Size"),
    "units": ([HEADER, [None, "mm", "mm", "g"], *ROWS], "mm"),
    "one unit": ([HEADER, ["-", "-", "-", "(g)"], [], *ROWS], "(g)"),
    "second header": ([HEADER, ["Art", "Länge", "Breite", "Masse"], *ROWS], "Breite"),
    "dashes for units": ([HEADER, [None, "-", "-", "-"], *ROWS], "line 2"),
    "types": ([HEADER, ["text", "numeric", "numeric", "numeric"], *ROWS], "numeric"),
    "repeated header": ([*TABLE_ROWS[:7], HEADER, *TABLE_ROWS[7:]], "line 8"),
    "totals": ([*TABLE_ROWS, ["Total", *SUMS]], "Total"),
    "one rounded total": ([*TABLE_ROWS, ["TOTAL:", None, None, round(SUMS[2])]], "TOTAL"),
    "totals with no label": ([*TABLE_ROWS, [None, *SUMS]], "line 14"),
    "totals in any language": ([*TABLE_ROWS, ["Yhteensä", *SUMS]], "Yhteensä"),
    "means with no label": ([*TABLE_ROWS, [None, *MEANS]], "line 14"),
    "medians with no label": ([*TABLE_ROWS, [], [None, *np.median(VALUES, axis=0)]], "line 15"),
    "rounded averages": ([*TABLE_ROWS, ["Average", *MEANS.round()]], "Average"),
    "outdated totals": ([*TABLE_ROWS, ["Total", *VALUES[:-1].sum(axis=0)]], "Total"),
    "statistics under each class": ([HEADER, *generate_group_statistics()], "SD"),
    "totals first": ([HEADER, ["All", *SUMS], *ROWS], "All"),
    "subtotals": ([HEADER, *generate_subtotals(), ["Grand Total", *SUMS]], "a Total"),
    "statistics": (
        [*TABLE_ROWS, ["Average", *MEANS], ["SD", *VALUES.std(axis=0)], ["n", 12, 12, 12]],
        "SD",
    ),
    "describe() output": (
        [*TABLE_ROWS, *map(list, pd.DataFrame(VALUES).describe().round(2).itertuples())],
        "count",
    ),
    "means labelled Overall": ([*TABLE_ROWS, ["Overall", *MEANS]], "Overall"),
    "minimum and maximum": (
        [*TABLE_ROWS, ["Min", *VALUES.min(axis=0)], ["Max", *VALUES.max(axis=0)]],
        "Max",
    ),
    "means by class": (
        [*TABLE_ROWS, [], ["Means"], *([label, *MEANS] for label in "abc")],
        "Means",
    ),
    "note": ([*TABLE_ROWS, ["Weighed twice."]], "twice"),
    "notes": ([*TABLE_ROWS, [], ["Notes"], ["Source: lab", "book 3"], ["Rows", 12]], "book"),
    "end marker": ([*TABLE_ROWS, ["END"]], "END"),
    "legend": ([*TABLE_ROWS, [], ["Key"], [1, "low"], [2, "high"]], "high"),
    "second table": ([*TABLE_ROWS, [], ["site", "lat", "lon", "alt"], ["a", 50.1, 4.2, 90]], "lat"),
    "code fence": ([["```csv"], *TABLE_ROWS, ["```"]], "```"),
    "comment": (append_columns(TABLE_ROWS, [], [], ["check this"]), "check this"),
    "side table": (
        append_columns(TABLE_ROWS, [None, "Key"], [None, "a", 1], [None, "b", 2]),
        "Key",
    ),
}


@pytest.mark.parametrize("case_name", TABLES_WITH_EXTRA_CELLS)
def test_extra_cells_are_excluded_and_noted(read_rows, case_name):
    rows, expected_note = TABLES_WITH_EXTRA_CELLS[case_name]
    table = read_rows(rows)
    assert_table_equal(table, TABLE_ROWS)
    assert expected_note in " ".join(table.attrs["notes"])


def create_labelled_rows(*labels):
    return [HEADER, *([label, *row] for label, row in zip(labels, VALUES.tolist()))]


PERSON_NAMES = ["Al", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ike", "Jo", "Kim"]
CLEAN_TABLES = {
    "plain": TABLE_ROWS,
    "a class called Total": create_labelled_rows(*["Partial"] * 9, *["Total"] * 3),
    "classes called Mean and Sum": create_labelled_rows(*["Max", "Mean", "Sum"] * 4),
    "Max comes last": create_labelled_rows(*PERSON_NAMES, "Max"),
    "South Dakota comes last": create_labelled_rows(*["CA"] * 11, "SD"),
    "a firm called Total comes last": create_labelled_rows(*PERSON_NAMES, "Total"),
    "one Total operation comes last": create_labelled_rows(*["Partial"] * 11, "Total"),
    "Mean Girls comes last": create_labelled_rows(*PERSON_NAMES, "Mean Girls"),
    "class Average comes last": [["kind", "stars"], *[["Good", 5], ["Poor", 1]] * 3]
    + [["Average", 3]] * 4,
    "last row with missing values": [*TABLE_ROWS, ["c", None, None, None]],
    "last person with missing values": [
        *create_labelled_rows(*PERSON_NAMES),
        ["Lu", None, None, None],
    ],
    "last row with no class": [*TABLE_ROWS, [None, 1.5, 2.5, 3.5]],
    "first row with missing values": [HEADER, ["a", None, None, None], *ROWS],
    "one row": TABLE_ROWS[:2],
    "one row with a missing value": [HEADER, ["a", 1.5, None, 2.5]],
    "one row of words": [["kind", "site"], ["a", "north"]],
    "one column": [["mass"], [1.5], [2.5], [4.0]],
    "one column of words": [["name"], ["Ada L"], ["Carl F G"]],
    "all words": [["name", "size", "hue"], ["Al", "m", "red"], ["Bo", "l", "tan"]],
    "small sums by chance": [["a", "b"], [1, 0], [0, 1], [1, 1], [2, 2]],
    "years": [["country", 2019, 2020], ["Peru", 3.5, 4.5], ["Chad", 1.5, 2.5]],
    "wavelengths": [[400, 402, 404, 406], [0.1, 0.4, 0.2, 0.3]],
    "questions by number": [["kind", 1, 2, 3], ["a", 3, 1, 2], ["b", 2, 2, 5], ["a", 4, 1, 1]],
    "names like units": [["kind", "m", "g", "s"], *ROWS],
    "sparse named column": [
        [*HEADER, "note"],
        [*ROWS[0], "wet"],
        *(row + [None] for row in ROWS[1:]),
    ],
}


@pytest.mark.parametrize("case_name", CLEAN_TABLES)
def test_observations_are_kept(read_rows, case_name):
    table = read_rows(CLEAN_TABLES[case_name])
    assert_table_equal(table, CLEAN_TABLES[case_name])
    assert "aside" not in " ".join(table.attrs["notes"])


@pytest.mark.parametrize("label", ["N", "Max dose", "Average"])
def test_class_after_empty_row_is_kept(read_rows, label):
    rows = create_labelled_rows(*["control"] * 9, *[label] * 3)
    assert_table_equal(read_rows([*rows[:10], [], *rows[10:]]), rows)


def test_outdated_mean_requires_footer_argument(read_rows):
    rows = [*TABLE_ROWS, ["Mean", *VALUES[:-1].mean(axis=0)]]
    with pytest.raises(ValueError, match="line 14 .* footer=1.* footer=0"):
        read_rows(rows)
    assert_table_equal(read_rows(rows, footer=1), TABLE_ROWS)
    assert_table_equal(read_rows(rows, footer=0), rows)


@pytest.mark.parametrize(
    "footer_rows",
    [
        [["All pupils", *MEANS]],
        [["mean", *MEANS], ["range", *np.ptp(VALUES, axis=0)]],
        [[], [None, *MEANS], [None, *VALUES.std(axis=0)]],
    ],
)
def test_summary_below_unique_row_names_is_excluded(read_rows, footer_rows):
    rows = create_labelled_rows(*PERSON_NAMES, "Lu")
    assert_table_equal(read_rows(rows + footer_rows), rows)


def test_row_of_unknown_units_is_excluded(read_rows):
    rows = [HEADER[1:], *VALUES.tolist()]
    assert_table_equal(read_rows([rows[0], ["AU"] * 3, *rows[1:]]), rows)


@pytest.mark.parametrize("first_row", [["a", "lost", "lost", "n.d."], ["Al", "<1", "<2", "<5"]])
def test_first_row_of_invalid_values_is_kept(read_rows, first_row):
    table = read_rows([HEADER, first_row, *ROWS])
    assert list(table) == HEADER and list(table.iloc[0]) == first_row


@pytest.mark.parametrize(
    "rows", [ROWS, VALUES.tolist(), VALUES[:, :1].tolist(), [["a", "x"], ["b", "x"], ["a", "y"]]]
)
def test_first_row_is_kept_without_header(read_rows, rows):
    table = read_rows(rows)
    assert_table_equal(table, [[f"column {i + 1}" for i in range(len(rows[0]))], *rows])
    assert "no header" in table.attrs["notes"][-1]


def test_header_argument_resolves_ambiguity(read_rows):
    rows = [[1, 2, 3], *VALUES.tolist()]
    assert_table_equal(read_rows([["Survey"], *rows], header=2), rows)
    assert len(read_rows(rows, header=False)) == 13


def test_group_names_prefix_duplicate_names(read_rows):
    header_rows = [["kind", "Leaf", None, "Stem"], [None, "length", "width", "length"]]
    assert list(read_rows(header_rows + ROWS)) == ["kind", "Leaf length", "width", "Stem length"]


def test_preamble_above_two_columns_is_excluded(read_rows):
    rows = [["nm", "absorbance"], *VALUES[:, :2].tolist()]
    assert_table_equal(read_rows([["Device", "X2"], ["Gain", 5], ["User", "Ann"], *rows]), rows)


def test_preamble_resembling_data_requires_header_argument(read_rows):
    rows = [row[:2] for row in TABLE_ROWS]
    preamble_rows = [["[Header]"], ["Serial", 48213], ["Mode", "auto"], [], ["[Data]"]]
    with pytest.raises(ValueError, match="header=6"):
        read_rows(preamble_rows + rows)
    assert_table_equal(read_rows(preamble_rows + rows, header=6), rows)


def test_non_empty_unnamed_column_is_kept(read_rows):
    table = read_rows([["kind", None, "width", "mass"], *ROWS])
    assert list(table) == ["kind", "unnamed", "width", "mass"]


def test_header_with_empty_corner_is_found_above_text_columns(read_rows):
    rows = [["Al", "red", "m"], ["Bo", "red", "l"], ["Cy", "tan", "l"]]
    table = read_rows([[None, "hue", "size"], *rows])
    assert_table_equal(table, [["unnamed", "hue", "size"], *rows])


def test_first_text_row_with_empty_corner_is_kept_without_header(read_rows):
    rows = [[None, "x"], ["a", "x"], ["a", "y"]]
    assert_table_equal(read_rows(rows), [["column 1", "column 2"], *rows])


def test_year_header_is_found_above_cells_with_units(read_rows):
    table = read_rows([[2019, 2020], ["3.5%", "4.5%"], ["1.5%", "2.5%"]])
    assert_table_equal(table, [[2019, 2020], [3.5, 4.5], [1.5, 2.5]])


def test_title_above_one_column_requires_header_argument(read_rows):
    rows = [["mass"], [1.5], [2.5], [4.0]]
    with pytest.raises(ValueError, match="header=2"):
        read_rows([["Survey"], *rows])
    assert_table_equal(read_rows([["Survey"], *rows], header=2), rows)


@pytest.mark.parametrize("row_count", [3, 7, 11])
def test_shorter_side_table_is_excluded(read_rows, row_count):
    side_rows = [[None, "dose", "signal"], *([None, n, n + 0.5] for n in range(row_count))]
    table = read_rows(append_columns(TABLE_ROWS, *side_rows, *[[None] * 3] * 12))
    assert_table_equal(table, TABLE_ROWS)
    assert "signal" in table.attrs["notes"][-1]


def test_group_label_on_first_row_is_filled_down(read_rows):
    rows = [[None if index % 4 else label, *row] for index, (label, *row) in enumerate(ROWS)]
    assert_table_equal(read_rows([HEADER, *rows]), TABLE_ROWS)


def test_incomplete_header_takes_precedence_over_mixed_row(read_rows):
    table = read_rows([["kind", None, "width", "mass"], ["a", 1.5, "lost", 2.5], *ROWS])
    assert (list(table), len(table)) == (["kind", "unnamed", "width", "mass"], 13)


def test_group_headings_become_column(read_rows):
    rows = [[f"S{index}", *row] for index, row in enumerate(VALUES.tolist())]
    table = read_rows([HEADER, ["Control"], *rows[:6], ["Treated"], *rows[6:]])
    assert list(table.pop("group")) == ["Control"] * 6 + ["Treated"] * 6
    assert_table_equal(table, [HEADER, *rows])
