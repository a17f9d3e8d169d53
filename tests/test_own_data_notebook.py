"""Lesson 09's own cells, run on simulated tables with only the settings changed."""

from pathlib import Path
from types import SimpleNamespace

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

from helpers.own_data import steps

NOTEBOOK_PATH = Path(__file__).parents[1] / "notebooks" / "09_your_own_data.ipynb"
IMPORT_CELL, *CELLS = [
    cell for cell in nbformat.read(NOTEBOOK_PATH, 4).cells if cell.cell_type == "code"
]
CELLS = [
    cell
    for cell in CELLS
    if "with step(" in cell.source or "settings" in cell.metadata.get("tags", [])
]


def make_table(class_sizes, column_count=5, effect=4.0):
    """Only x0 and x1 depend on the class."""
    class_indices = np.repeat(np.arange(len(class_sizes)), class_sizes)
    values = np.random.default_rng(0).normal(size=(len(class_indices), column_count))
    values[:, :2] += (
        effect * np.column_stack([class_indices % 5, class_indices // 5])[:, :column_count]
    )
    return (
        pd.DataFrame(values.round(4))
        .add_prefix("x")
        .assign(label=[f"c{k:02}" for k in class_indices])
    )


@pytest.fixture
def run_analysis(tmp_path, monkeypatch, small_forests):
    """Return a function that runs the analysis in one namespace, and returns what it showed."""
    (tmp_path / "notebooks").mkdir()
    monkeypatch.chdir(tmp_path / "notebooks")
    plt.switch_backend("agg")
    variables, outputs, figures = {}, [], {}

    def display(*items, raw=False):
        outputs.extend(item["text/html"] if raw else item._repr_html_() for item in items)

    def show(ax, alt):
        plt.close(ax.figure)
        figures[alt] = ax.figure

    def run_cells(table, **settings):
        if table is not None:
            table.to_csv("mine.csv", index=False)
        figures.clear()
        html = ""
        for cell in CELLS:
            outputs.clear()
            exec(cell.source, variables)
            html += "".join(outputs)
            if "settings" in cell.metadata.get("tags", []):
                variables.update({"FILE": "mine.csv", "LABEL": "label", "CV": 2} | settings)
        return SimpleNamespace(**variables, html=html, last_html="".join(outputs), figures=figures)

    monkeypatch.setattr(steps, "display", display)
    with pd.option_context("display.max_colwidth", 50, "display.html.use_mathjax", True):
        exec(IMPORT_CELL.source, variables)
        variables |= {"show": show, "display": display}
        yield run_cells


def get_figure(result, keyword):
    return next(figure for alt, figure in result.figures.items() if keyword in alt)


def get_texts(figure):
    return {text.get_text() for text in figure.findobj(Text)}


def read_result_table(result, name):
    return pd.read_csv(result.output_directory / f"{name}.csv", index_col=0)


def read_report(result):
    return (result.output_directory / "report.html").read_text("utf-8")


def test_new_rows_use_training_encoding_and_results_are_saved(run_analysis):
    table = make_table([40, 40]).assign(plot=[f"Plot {i} north" for i in range(80)])
    table["район"] = ["север", "юг"] * 40
    table.loc[::7, "x3"] = np.nan
    table.to_csv("mine.csv", index=False, encoding="cp1251")
    table.iloc[[70]].drop(columns="label").to_csv("new.csv", index=False, encoding="cp1251")
    result = run_analysis(None, NEW_ROWS="new.csv", ENCODING="cp1251")
    assert "is significantly better" in result.last_html and "Stopped" not in result.html
    [prediction] = read_result_table(result, "predictions").to_dict("records")
    assert prediction["plot"] == "Plot 70 north" and prediction["predicted class"] == "c01"
    assert prediction["P(c01)"] > 0.8 and prediction["values imputed"] == 1
    assert "new.csv" in read_report(result)
    assert list(read_result_table(result, "scores")["plot"]) == list(table["plot"])
    saved_means = read_result_table(result, "class-means").loc["x0", ["mean (c00)", "mean (c01)"]]
    np.testing.assert_allclose(saved_means, table.groupby("label")["x0"].mean())
    centroids = read_result_table(result, "lda-scores").groupby("label")["LD1"].mean()
    assert read_result_table(result, "lda-coefficients").loc["x0", "LD1"] * np.diff(centroids) > 0
    proportion = read_result_table(result, "eigenvalues").loc["PC1", "proportion"]
    assert f"PC1 ({proportion:.1%})" in get_texts(get_figure(result, "biplot"))
    assert not (run_analysis(None, ENCODING="cp1251").output_directory / "predictions.csv").exists()


def test_new_sheet_selects_prediction_rows(run_analysis):
    table = make_table([20, 20], column_count=2)
    with pd.ExcelWriter("mine.xlsx") as writer:
        table.to_excel(writer, sheet_name="Known", index=False)
        table[:12].drop(columns="label").to_excel(writer, sheet_name="New", index=False)
    settings = {"FILE": "mine.xlsx", "SHEET": "Known", "NEW_ROWS": "mine.xlsx"}
    assert "sheet is NEW_SHEET" in run_analysis(None, **settings).last_html
    assert len(run_analysis(None, **settings, NEW_SHEET="New").predictions) == 12


def test_plots_label_all_classes_and_subsample_rows(run_analysis):
    result = run_analysis(make_table([130] * 19 + [10]))
    assert result.verdict.score > 0.85
    assert set(result.verdict.importance.index[:2]) == {"x0", "x1"}
    figure = get_figure(result, "extreme")
    assert set(result.data.y) <= get_texts(figure) & get_texts(get_figure(result, "centroids"))
    counts = [
        len(collection.get_offsets()[:, 0].compressed())
        for collection in figure.axes[0].collections[:20]
    ]
    assert sum(counts) < 2100 and counts[-1] == 10
    assert len(read_result_table(result, "scores")) == 2480


def test_wide_noise_separates_only_training_rows(run_analysis):
    result = run_analysis(make_table([20, 20], column_count=200, effect=0))
    assert result.verdict.found is False and "Shrinkage was needed" in result.last_html
    assert "Regularised (shrinkage" in read_report(result)
    training_separation, held_out_separation = (
        np.ptp([points.get_offsets()[:, 0].mean() for points in ax.collections])
        for ax in get_figure(result, "held-out").axes
    )
    assert held_out_separation < training_separation / 4


def test_unlabelled_run_clears_previous_verdict(run_analysis):
    run_analysis(make_table([30, 30], column_count=2))
    result = run_analysis(None, LABEL=None)
    assert len(result.figures) == 4 and result.verdict is None and "Stopped" not in result.html
    assert not (result.output_directory / "models.csv").exists()
    assert "accuracy" not in read_report(result) and "independent" not in result.last_html


@pytest.mark.parametrize(
    ("settings", "expected_message"),
    [
        ({"FILE": "zoo.txt"}, "FILE = &quot;../data/zoo.txt&quot;"),
        ({"FILE": "laons.csv"}, "Did you mean FILE = &quot;../data/loans.csv&quot;"),
        ({"LABEL": "Sex"}, "LABEL = None"),
        ({"IGNORE": ["Island"]}, "for IGNORE"),
    ],
)
def test_failed_run_reports_error_and_writes_no_files(run_analysis, settings, expected_message):
    Path("../data").mkdir()
    Path("../data/loans.csv").touch()
    run_analysis(make_table([30, 30], column_count=1), LABEL=None)
    result = run_analysis(None, **settings)
    assert (
        expected_message in result.last_html
        and not hasattr(result, "output_directory")
        and not result.figures
    )
    assert [directory.name for directory in Path("results").iterdir()] == ["mine"]


def test_report_is_written_if_new_rows_file_is_missing(run_analysis):
    result = run_analysis(make_table([20] * 3, column_count=1).assign(same=1), NEW_ROWS="new.csv")
    assert "There are no predictions" in result.last_html and "report.html" in result.last_html
    assert list(read_result_table(result, "eigenvalues")["proportion"]) == [1]


def test_column_names_and_labels_are_escaped(run_analysis):
    labels = {"c00": r"$\oops$", "c01": "<b>bold</b>", "c02": "=1+1"}
    names = {"x0": "$a_$ cost", "x1": "<b>x</b>", "x2": "@x", "label": "=label"}
    result = run_analysis(
        make_table([20] * 3).replace(labels).rename(columns=names), LABEL="=label"
    )
    assert {r"\$\oops\$", "<b>bold</b>", "=1+1"} <= get_texts(get_figure(result, "centroids"))
    assert r"\$a_\$ cost" in get_texts(get_figure(result, "importance"))
    for html in result.html, read_report(result):
        assert "&lt;b&gt;x" in html and "<b>x" not in html and "<b>bold" not in html
    assert set(read_result_table(result, "scores")["'=label"]) == {
        r"$\oops$",
        "<b>bold</b>",
        "'=1+1",
    }
    assert "'@x" in read_result_table(result, "loadings").index


def test_analysis_supports_all_categorical_features(run_analysis):
    table = make_table([40, 40], column_count=3).sample(frac=1, random_state=0)
    for name in "x0", "x1", "x2":
        table[name] = pd.qcut(table[name], 3, ["low", "medium", "high"])
    result = run_analysis(table, NEW_ROWS="mine.csv")
    assert "Stopped" not in result.html and result.verdict.found
    assert result.verdict.importance.idxmax() == "x0" and len(result.predictions) == 80
    assert "x0 = low" in read_result_table(result, "weights").index


def test_singular_lda_falls_back_to_logistic_regression(run_analysis):
    # With its one exception held out, this column is constant within each class.
    result = run_analysis(make_table([30, 30]).assign(flag=[0] * 31 + [1] * 29))
    assert result.verdict.model == "logistic regression" and result.verdict.score > 0.9
    assert "LDA could not be fitted" in result.last_html and "Stopped" not in result.html
