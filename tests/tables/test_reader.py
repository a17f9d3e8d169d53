import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from helpers import datasets
from helpers.tables import as_numbers, read_table, read_table_like

CLEAN_CSV = """\
kind,length,mass,change
Adélie,39.1,3750,-24.5
Gentoo,46.5,5200,1.25
Adélie,,950,-3.5
Gentoo,50.2,4100,0.5
"""
EXPECTED_TABLE = pd.read_csv(io.StringIO(CLEAN_CSV))
SEMICOLON_CSV = CLEAN_CSV.replace(",", ";")
DECIMAL_COMMA_CSV = SEMICOLON_CSV.replace(".", ",")


@pytest.fixture
def read_content(write_file):
    return lambda content, name="table.csv", **options: read_table(
        write_file(content, name), **options
    )


def format_csv(values):
    return "x;y\n" + "".join(f"{value};{i % 7}.5\n" for i, value in enumerate(values))


EQUIVALENT_FILES = {
    "semicolons": SEMICOLON_CSV,
    "tabs": CLEAN_CSV.replace(",", "\t"),
    "bars": CLEAN_CSV.replace(",", "|"),
    "windows line endings": CLEAN_CSV.replace("\n", "\r\n"),
    "old mac line endings": CLEAN_CSV.replace("\n", "\r"),
    "no final newline": CLEAN_CSV.strip(),
    "byte-order mark": CLEAN_CSV.encode("utf-8-sig"),
    "windows-1252": CLEAN_CSV.encode("cp1252"),
    "utf-16": CLEAN_CSV.replace(",", "\t").encode("utf-16"),
    "decomposed accent": CLEAN_CSV.replace("é", "e\u0301", 1),
    "quotes": '"' + CLEAN_CSV.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "spaces": CLEAN_CSV.replace(",", " , "),
    "no-break spaces": CLEAN_CSV.replace(",", "\xa0,"),
    "empty rows": "\n" + CLEAN_CSV.replace("\n", "\n,,,\n \n"),
    "trailing separator": CLEAN_CSV.replace("\n", ",\n"),
    "trailing separator below the header": CLEAN_CSV.replace("5\n", "5,\n"),
    "trailing separator in the header": CLEAN_CSV.replace("change", "change,"),
    "trailing separator and space": CLEAN_CSV.replace("\n", ", \n"),
    "empty first column": "," + CLEAN_CSV.replace("\n", "\n,"),
    "separator hint": "sep=;\n" + SEMICOLON_CSV,
    "decimal commas": DECIMAL_COMMA_CSV,
    "thousands commas": CLEAN_CSV.replace("3750", '"3,750"'),
    "thousands points": DECIMAL_COMMA_CSV.replace("3750", "3.750"),
    "thousands spaces": DECIMAL_COMMA_CSV.replace("3750", "3\u202f750"),
    "typographic minus": CLEAN_CSV.replace("-", "−"),
    "integers with a point": CLEAN_CSV.replace("0,", "0.0,"),
    "missing marker": CLEAN_CSV.replace(",,", ",?,"),
    "dash as missing marker": CLEAN_CSV.replace(",,", ",-,"),
    "negatives in brackets": CLEAN_CSV.replace("-24.5", "(24.5)").replace("-3.5", "3.5-"),
    "units in cells": CLEAN_CSV.replace("0,", "0 g,"),
    "spaces between cells": CLEAN_CSV.replace(",,", ",NA,").replace(",", "  "),
    "spaces under a title": "Run_4\n" + CLEAN_CSV.replace(",,", ",NA,").replace(",", " "),
    "a header as NumPy writes it": "# " + CLEAN_CSV.replace(",,", ",nan,").replace(",", " "),
    "doubled line endings": CLEAN_CSV.replace("\n", "\r\r\n"),
}


@pytest.mark.parametrize("case_name", EQUIVALENT_FILES)
def test_format_variant_equals_clean_file(read_content, case_name):
    assert_frame_equal(read_content(EQUIVALENT_FILES[case_name], name="TABLE.CSV"), EXPECTED_TABLE)


INVALID_FILES = {
    "empty": ("", "is empty"),
    "only a byte-order mark": (b"\xef\xbb\xbf", "is empty"),
    "blank": (" \n\n", "is empty"),
    "header alone": ("a,b\n", "no rows follow"),
    "binary": (b"\x89PNG\r\n\x1a\n\0\0\0", "binary"),
    "html": ("<table><tr><td>1</td></tr></table>", "HTML"),
    "broken zip": (b"PK\x03\x04rubbish", "damaged workbook"),
    "names or data": ("7,2,5\n4.5,9.1,6.2\n7.7,0.8,1.9\n", "line 1 .* header=1 .* header=False"),
    "ambiguous comma": ('a,b\nx,"3,750"\ny,950\n', "line 2, column 'b' .* decimal="),
    "ambiguous point": ("a;b\nx;3.750\ny;950\n", "line 2, column 'b' .* decimal="),
    "ambiguous point among tabs": ("a\tb\n0,5\t3.750\n1,5\t950\n", "column 'b' .* decimal="),
    "ambiguous point beside measured commas": (
        "a\tb\n" + "".join(f"{i},5\t2.{i}95\n" for i in range(10)),
        "column 'b' .* decimal=",
    ),
    "a name of two words between spaces": ("leaf length mass\n1.5 2\n2.5 7\n", "line 2 has 2"),
    "unquoted decimal commas": (CLEAN_CSV.replace(".", ","), "line 2 .* decimal comma"),
    "one unquoted decimal comma": ("a,b\n1,2,5\n2,3,25\n3,4,75\n", "line 2 .* decimal comma"),
    "unquoted comma in a name": ("who,x,kind\nAl,1,a\nLee, B,2,a\nCy,3,b\n", "line 3 has 4 cells"),
    "truncated": (CLEAN_CSV[:-10], "line 5 has 2 cells"),
    "open quote": (CLEAN_CSV.replace("1.25", '"1.25'), "quote .* line 3"),
    "ditto marks": ('a,b,c\n1,2,x\n3,5,"\n4,1,"\n7,7,y\n', "quote .* line 3"),
    "after a long note": ('a,b,c\n1,"x\ny",2\n\n3,z,4\n5,z\n6,z,7\n', "line 6 has 2 cells"),
}


@pytest.mark.parametrize("case_name", INVALID_FILES)
def test_error_names_cause_and_line(read_content, case_name):
    content, message = INVALID_FILES[case_name]
    with pytest.raises(ValueError, match=f"Cannot read table.csv: .*{message}"):
        read_content(content)


def test_wrong_path_error_names_cause(tmp_path):
    (tmp_path / "Penguins.csv").write_text(CLEAN_CSV, encoding="utf-8")
    with pytest.raises(ValueError, match="no file at .* Did you mean 'Penguins.csv'"):
        read_table(tmp_path / "pengiuns.csv")
    with pytest.raises(ValueError, match="is a directory"):
        read_table(tmp_path)


def test_header_skips_preamble_with_other_delimiter(read_content):
    content = "Lamp: on, warm\n" * 40 + CLEAN_CSV.replace(",", "\t")
    assert_frame_equal(read_content(content, header=41), EXPECTED_TABLE)


def test_encoding_argument_is_applied(read_content):
    content = "вид,масса\nкот,3\nпёс,9\n".encode("cp1251")
    assert list(read_content(content, encoding="cp1251")["вид"]) == ["кот", "пёс"]
    for encoding in ("utf-8", "no-such-encoding"):
        with pytest.raises(ValueError, match="cannot decode"):
            read_content(content, encoding=encoding)


def test_penguins_match_pandas():
    path = datasets.DATA_DIRECTORY / "penguins-raw.csv"
    assert_frame_equal(read_table(path), pd.read_csv(path))


@pytest.mark.parametrize(
    "names",
    [range(400, 700, 2), [1990, 2000, 2015], range(5), [7157, 672, 1956], np.linspace(0, 1, 11)],
)
def test_numeric_header_is_detected(read_content, names):
    values = np.random.default_rng(0).random((12, len(names))).round(4)
    table = pd.DataFrame(values, columns=list(map(str, names)))
    assert_frame_equal(read_content(table.to_csv(index=False)), table)
    table.insert(0, "kind", ["a", "b"] * 6)
    assert_frame_equal(read_content(table.to_csv(index=False)), table)


@pytest.mark.parametrize(
    "values",
    [
        ["None", "Mild", "Severe", "None"],
        ["NA", "EU", "AS", "NA"],
        ["Total", "Partial", "Partial", "Total"],
        ["Good", "Average", "Good", "Poor", "Average"],
        ["007", "012", "100"],
        ["1E3", "2E12", "5E1"],
        ["12345678901234567891", "12345678901234567892"],
        ["A/5 21171", "PC 17599", "113803", "373450", "330877", "PP 9549"],
        ["0", "1", "2", "3+"] * 3,
        ["10 mg", "2 g", "30 mg"],
        ["1.1", "1.2", "1.10"] * 3,
        ["1st", "2nd", "3rd"],
        ["1B", "2B", "3B"],
        ["9 AM", "10 AM"],
        ["1 Jan", "2 Jan"],
        ["+", "-", "+"],
        ["01/02/2024", "03/04/2024"],
        ["1.5", "lost", "2.5", "3"],
        ["lost", "1.5", "2.5", "3"],
        ["1.5", "2.5", "3", "lost"],
        ["<0.1", "1.5", "2.5", "3"],
        ["1.5", "#DIV/0!", "inf", "2"],
        ["6.132", "2,5", "7.251", "1.004"],
        ["Smith, J", "O'Neil, B", "x|y"],
        ["1.2.3", "1.2", "2.0.1", "3.1.4"],
        ["2024-01-31", "2024-02-01"],
    ],
)
def test_text_column_is_unchanged(read_content, values):
    assert list(read_content(format_csv(values))["x"]) == values


def test_na_in_text_is_missing_if_numeric_columns_use_it(read_content):
    table = read_content("sex,area,pain,mass\nmale,NA,None,NA\nNA,EU,Mild,4\nfemale,EU,None,5\n")
    assert table.isna().sum().to_dict() == {"sex": 1, "area": 0, "pain": 0, "mass": 1}


@pytest.mark.parametrize(
    "content",
    [
        ",a,b\n0,1.5,2\n1,3.5,7\n",
        '"","a","b"\n"1",1.5,2\n"2",3.5,7\n',
        "a\tb\nx\t1.5\t2\ny\t3.5\t7\n",
        '"a" "b"\n"1" 1.5 2\n"2" 3.5 7\n',
        '"a","b"\n"1",1.5,2\n"2",3.5,7\n',
    ],
)
def test_pandas_and_r_row_names_become_column(read_content, content):
    table = read_content(content)
    assert list(table) == ["unnamed", "a", "b"]
    assert list(table["a"]) == [1.5, 3.5]


def test_single_column_and_duplicate_names_are_parsed(read_content):
    assert read_content("mass\n1\n2\n3\n").to_dict("list") == {"mass": [1, 2, 3]}
    assert read_content("full name\nAda L\nCarl G\n").shape == (2, 1)
    assert list(read_content("a,a,b\n1,2,3\n")) == ["a", "a (2)", "b"]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["12%", "7.5 %", "-"], [12, 7.5, np.nan]),
        (["$5", "-$7.50", "$1,200"], [5, -7.5, 1200]),
        (["1.234,5 €", "2,5 €"], [1234.5, 2.5]),
        (["0", "10 mg/L", "20 mg/L"], [0, 10, 20]),
        (["0.1", "0.10", "0.2"] * 2, [0.1, 0.1, 0.2] * 2),
        (["1e3", "2.5e3", "1e-3"], [1000, 2500, 0.001]),
        (["0,5", "1,125"], [0.5, 1.125]),
        (["1.5", "1.50", "2.25", "3"], [1.5, 1.5, 2.25, 3]),
        (["TRUE", "false", "True"], [True, False, True]),
    ],
)
def test_number_format_is_inferred_per_column(read_content, values, expected):
    np.testing.assert_array_equal(read_content(format_csv(values))["x"], expected)


def test_boolean_column_allows_missing_values(read_content):
    column = read_content(format_csv(["TRUE", "NA", "FALSE"]))["x"]
    assert column.dtype == "boolean" and list(column.isna()) == [False, True, False]


def test_text_column_does_not_set_decimal_mark(read_content):
    assert read_content("x\tnote\n6.132\tok\n7.251\t2,5\n1.004\tok\n")["x"][0] == 6.132


@pytest.mark.parametrize(("decimal", "value"), [(",", 3.75), (".", 3750)])
def test_decimal_argument_resolves_ambiguity(read_content, decimal, value):
    assert list(read_content("a;b\nx;3,750\ny;950\n", decimal=decimal)["b"]) == [value, 950]


def test_single_column_parses_decimal_commas(read_content):
    assert read_content("mass\n3,5\n4,25\n").to_dict("list") == {"mass": [3.5, 4.25]}


@pytest.mark.parametrize(
    "options", [{"decimal": ";"}, {"header": "top"}, {"header": 99}, {"sheet": "one"}]
)
def test_invalid_argument_is_named(read_content, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        read_content(CLEAN_CSV, **options)


def test_as_numbers_returns_nan_for_invalid_cells():
    column = pd.Series(["1,5 mm", "lost", None, "2 mm", "3 cm"], index=list("abcde"))
    assert as_numbers(column).dropna().to_dict() == {"a": 1.5, "d": 2}


def test_single_word_in_long_column_is_preserved(read_content):
    values = [f"{i}.5" for i in range(40_000)]
    values[20_001], values[30_001] = "lost", "inf"
    assert list(read_content(format_csv(values))["x"]) == values


@given(
    seed=st.integers(0, 10**6),
    row_count=st.integers(3, 40),
    column_count=st.integers(1, 60),
    delimiter=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
)
def test_to_csv_round_trip(tmp_path_factory, seed, row_count, column_count, delimiter, decimal):
    values = np.random.default_rng(seed).normal(50, 30, (row_count, column_count)).round(2)
    table = pd.DataFrame(values).add_prefix("size, mm ")
    table["note"] = (['said "no"; left', "a, b", "it's 5 | 6"] * row_count)[:row_count]
    path = tmp_path_factory.mktemp("tables") / "table.csv"
    table.to_csv(path, index=False, sep=delimiter, decimal=decimal)
    assert_frame_equal(read_table(path), table)


@pytest.mark.parametrize("code", ["007", "1E3", '"007"', " 007", "12345678901234567"])
def test_single_code_in_long_column_is_preserved(read_content, code):
    values = [str(1000 + index) for index in range(6000)]
    values[5002] = code
    assert list(read_content(format_csv(values))["x"]) == [value.strip('" ') for value in values]


def test_single_section_number_in_long_column_is_preserved(read_content):
    values = ["1.1", "1.2", "2.1"] * 2000
    values[5002] = "1.10"
    assert list(read_content(format_csv(values))["x"]) == values


def test_missing_marker_in_long_column_applies_to_text_columns(read_content):
    rows = ["male,3.5", "NA,4.5"] * 3000
    rows[5002] = "female,NA"
    assert read_content("\n".join(["sex,mass", *rows])).isna().sum().tolist() == [3000, 1]


def test_assumed_encoding_is_noted(read_content):
    assert "encoding=" in read_content(CLEAN_CSV.encode("cp1252")).attrs["notes"][0]


def test_duplicate_names_stay_distinct(read_content):
    assert list(read_content("a,a (2),a,a\n1,2,3,4\n")) == ["a", "a (2)", "a (3)", "a (4)"]


def test_read_table_like_inherits_settings_and_types(write_file):
    content = "Опыт\nвид;код;масса\nкот;007;3,750\nпёс;012;9,250\n".encode("cp1251")
    reference = read_table(write_file(content), "cp1251", header=2, decimal=",").head(0)
    rows = read_table_like(write_file("код;масса;вид\n100;4,125;кот\n".encode("cp1251")), reference)
    assert rows.to_dict("list") == {"код": ["100"], "масса": [4.125], "вид": ["кот"]}


def test_read_table_like_inherits_missing_header(write_file):
    reference = read_table(write_file("1,5,2\n3,4,9\n"), header=False)
    assert read_table_like(write_file("7,2,5\n"), reference).to_numpy().tolist() == [[7, 2, 5]]
