"""The source notebooks, run here with no nbgrader: model answers, known mistakes and prose."""

import contextlib
import io
import re
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell

from helpers.teaching.checker.task_checker import Task, run_analysis

ROOT = Path(__file__).parents[2]
ASSIGNMENTS = ["pca", "lda", "evaluation", "qda"]
DECIMAL_PATTERN = r"\d+\.\d+"


def read_cells(name):
    return nbformat.read(ROOT / f"homework/source/{name}/{name}.ipynb", as_version=4).cells


def run_cells(sources):
    """Return what the cells print, and the reference of each test cell."""
    plt.switch_backend("agg")
    InteractiveShell.instance()
    variables, references = {}, []
    try:
        with contextlib.redirect_stdout(io.StringIO()) as stdout:
            for source in sources:
                exec(source, variables)
                if "homework.mark(" in source:
                    references.append(variables["reference"])
    finally:
        InteractiveShell.clear_instance()
        plt.close("all")
    return stdout.getvalue(), references


@pytest.fixture(scope="module")
def results():
    return {
        name: run_cells(cell.source for cell in read_cells(name) if cell.cell_type == "code")
        for name in [*ASSIGNMENTS, "report"]
    }


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_model_answers_pass_and_known_mistakes_are_diagnosed(results, name):
    stdout, references = results[name]
    assert stdout.count("Correct. ") == len(references) == 5
    for reference in references:
        reference.solution.__globals__["reference"] = reference  # As it was in its own cell.
        assert len(reference.mistakes) >= 2
        for mistake in reference.mistakes:
            answer = mistake.example
            if isinstance(reference, Task):
                answer = run_analysis(reference.solution) | run_analysis(answer)
            assert reference.check(answer).mistake == mistake.name


@pytest.mark.parametrize("name", [*ASSIGNMENTS, "report"])
def test_written_answers_quote_printed_numbers(results, name):
    printed_numbers = [float(number) for number in re.findall(DECIMAL_PATTERN, results[name][0])]
    written_cells = [
        cell
        for cell in read_cells(name)
        if cell.cell_type == "markdown" and cell.metadata.nbgrader.solution
    ]
    markdown = " ".join(cell.source for cell in written_cells).replace("CC BY 4.0", "")
    quoted_numbers = [float(number) for number in re.findall(DECIMAL_PATTERN, markdown)]
    assert len(quoted_numbers) >= 4
    assert set(quoted_numbers) - set(printed_numbers) == set()
    assert len(markdown.split()) <= (900 if name == "report" else 200)


@pytest.mark.parametrize("name", [*ASSIGNMENTS, "report"])
def test_heading_points_match_metadata(name):
    cells = read_cells(name)
    cell_points = [cell.metadata.nbgrader.points for cell in cells if cell.metadata.nbgrader.grade]
    text = "\n".join(cell.source for cell in cells)
    assert list(map(int, re.findall(r"^## .*\((\d+) points\)", text, re.M))) == cell_points
    assert f"**{sum(cell_points)} points**" in text


def test_documented_problem_accepts_only_the_variance():
    code_blocks = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/homework.md").read_text("utf-8"), re.S
    )
    setup_source = read_cells("pca")[1].source
    assert "Correct." in run_cells([setup_source, *code_blocks])[0]
    for statistic, mistake in [
        ("X.mean(axis=0)", "choose largest mean"),
        ("np.ptp(X, axis=0)", "choose largest range"),
        ("X.max(axis=0)", "No points"),
        ("np.abs(X - X.mean(axis=0)).mean(axis=0)", "No points"),
    ]:
        with pytest.raises(AssertionError, match=mistake):
            run_cells(
                [setup_source, code_blocks[0].replace("X.var(axis=0)", statistic), code_blocks[1]]
            )


def test_task_reference_is_recomputed_from_data(results):
    sources = [cell.source for cell in read_cells("pca") if cell.cell_type == "code"]
    sources[0] = sources[0].replace("return glass", "return glass.sample(100, random_state=7)")
    task = run_cells(sources)[1][3]
    assert task.check(run_analysis(results["pca"][1][3].solution)).status == "wrong"
