import json

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbconvert import HTMLExporter
from traitlets.config import Config

from pca_lda_course.cli import JUPYTER_DIRECTORY
from pca_lda_course.course import SOURCE_DIRECTORY


@pytest.fixture(scope="module")
def export_markdown():
    config = Config(json.loads((JUPYTER_DIRECTORY / "jupyter_server_config.json").read_text()))

    def export_sources(*sources, **options):
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_markdown_cell, sources)))
        page, _ = HTMLExporter(config=config, **options).from_notebook_node(notebook)
        return BeautifulSoup(page, "html.parser").main

    return export_sources


def test_export_converts_all_formulas_to_mathml(export_markdown):
    paths = [
        *SOURCE_DIRECTORY.glob("notebooks/**/[!.]*.ipynb"),
        *SOURCE_DIRECTORY.glob("homework/exam/*.ipynb"),
        *SOURCE_DIRECTORY.glob("homework/source/*/*.ipynb"),
    ]
    page = export_markdown(
        (SOURCE_DIRECTORY / "docs/cheat-sheet.md").read_text("utf-8"),
        *(
            cell.source
            for path in paths
            for cell in nbformat.read(path, as_version=4).cells
            if cell.cell_type == "markdown" and "$" in cell.source
        ),
    )
    assert len(page.select("math")) > 1000
    assert [str(error) for error in page.select(".math-core-error")] == []
    assert [text for text in page.strings if "$" in text and text.parent.name != "code"] == []


def test_invalid_formula_keeps_its_source(export_markdown):
    page = export_markdown(r"$\nonsense{x}$ and $y$ cost \$5, `$z$`")
    assert r"\nonsense{x}" in page.select_one(".math-core-error").text
    assert [formula.text for formula in page.select("math")] == ["y"]
    assert "cost $5, $z$" in page.text


def test_sanitized_export_keeps_latex_and_shows_no_css(export_markdown):
    text = export_markdown("$x^2$", sanitize_html=True).text
    assert "$x^2$" in text and "jp-Notebook" not in text
