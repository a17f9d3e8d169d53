import csv
import html
import re

import numpy as np
import pandas as pd
import pytest

from helpers.own_data import assess, find_components, prepare, save_projection, save_results


@pytest.fixture
def prepared():
    table = pd.DataFrame(
        {
            "@id": np.arange(12) + 123456789.0,
            "x": np.random.default_rng(0).normal(size=12),
            "=label": [None] + ["=1+1", "-1.5"] * 5 + ["-1.5"],
        }
    )
    return prepare(table, "=label")


def test_projection_keeps_ids_and_precision_and_escapes_formulas(prepared, tmp_path):
    path = save_projection(
        -prepared.X.add_prefix("PC "), prepared, "mine.csv", tmp_path / "results"
    )
    saved_table = pd.read_csv(path)
    assert list(saved_table) == ["row", "'@id", "'=label", "PC x"]
    assert list(saved_table["row"]) == list(range(2, 13))
    assert list(saved_table["'@id"]) == list(range(123456790, 123456801))
    assert set(saved_table["'=label"]) == {"'=1+1", "-1.5"}
    np.testing.assert_allclose(saved_table["PC x"], -prepared.X["x"], rtol=1e-14)


@pytest.mark.parametrize("delimiter", [";", "\t"])
def test_formula_after_other_delimiter_is_escaped(prepared, tmp_path, delimiter):
    scores = prepared.X.rename(columns={"x": f"mass{delimiter}=1+1{delimiter}"})
    lines = (
        save_projection(scores, prepared, "mine.csv", tmp_path).read_text("utf-8-sig").splitlines()
    )
    assert "'=1+1" in next(csv.reader(lines, delimiter=delimiter))


def test_projection_name_depends_on_content_and_never_overwrites(prepared, tmp_path):
    first_path = save_projection(prepared.X, prepared, "mine.csv", tmp_path)
    assert save_projection(prepared.X, prepared, "mine.csv", tmp_path) == first_path
    assert save_projection(prepared.X * 2, prepared, "mine.csv", tmp_path) != first_path
    first_path.write_text("edited")
    assert save_projection(prepared.X, prepared, "mine.csv", tmp_path) != first_path
    assert first_path.read_text() == "edited"
    assert len(list(tmp_path.iterdir())) == 3


def test_projection_needs_no_label_or_ids(prepared, tmp_path):
    unlabelled_data = prepare(prepared.X)
    path = save_projection(unlabelled_data.X, unlabelled_data, "a.csv", tmp_path)
    assert list(pd.read_csv(path)) == ["row", "x"]


def test_projection_of_other_rows_is_rejected(prepared, tmp_path):
    with pytest.raises(ValueError, match="rows of data.X"):
        save_projection(prepared.X.reset_index(drop=True), prepared, "mine.csv", tmp_path)


def test_directory_is_reused_only_for_identical_result(prepared, tmp_path):
    components = find_components(prepared)
    first_path = save_results("mine.csv", components, folder=tmp_path)
    assert save_results("mine.csv", components, folder=tmp_path) == first_path == tmp_path / "mine"
    (first_path / "report.html").write_text("edited")
    assert save_results("mine.csv", components, folder=tmp_path) == tmp_path / "mine-2"
    assert (first_path / "report.html").read_text() == "edited"
    assert len(pd.read_csv(first_path / "scores.csv")) == 12  # including the unlabelled row


def test_report_describes_this_run(make_table, tmp_path):
    table = make_table(effect=2).assign(x1=lambda table: np.exp(table["x1"]))
    table.loc[:2, "x2"] = np.nan
    prepared = prepare(table, "label", log="x1")
    directory = save_results(
        "t.csv", find_components(prepared), assess(prepared, cv=2), None, tmp_path
    )
    report_html = html.unescape((directory / "report.html").read_text("utf-8"))
    methods_html = report_html.partition("<h2>Methods")[2]
    for phrase in ["'ln(x1)'", "(3, 1.7%) were imputed", "a (n = 30)", "2-fold", "Korn"]:
        assert phrase in methods_html
    for phrase in ["Ledoit", "Winkler", "Roberts", "Alexandari", "Categorical", "sample of"]:
        assert phrase not in methods_html
    assert re.findall(r"<b>Figure (\d+)", report_html) == [str(number) for number in range(1, 10)]
    assert "ln(x1)" in pd.read_csv(directory / "class-means.csv", index_col=0).index
