"""Lesson 04's cells, re-run after a learner's edit."""

import re
from pathlib import Path

import nbformat
import pytest

from helpers.exercises.santander_cleaning import lesson

NOTEBOOK = Path(__file__).parents[2] / "notebooks/04_santander_cleaning.ipynb"
CODE_CELLS = [cell for cell in nbformat.read(NOTEBOOK, 4).cells if cell.cell_type == "code"]


@pytest.fixture(scope="module")
def variables(run_lesson, small_forests):
    """The notebook's variables after Run All."""
    with run_lesson(NOTEBOOK) as variables:
        yield variables


def test_learner_functions_match_pipeline_feature_counts(variables):
    namespace = dict(variables)
    for exercise in lesson.exercises.values():
        exec(exercise.source, namespace)
    [cell] = [cell for cell in CODE_CELLS if "yours" in cell.metadata.get("tags", [])]
    exec(cell.source, namespace)
    assert (
        namespace["student_counts"] == namespace["feature_counts"].tolist() == [370, 227, 197, 44]
    )


@pytest.mark.parametrize("table", ["real", "Real", "train.csv"])
def test_cells_show_no_stale_result_after_failed_load(variables, table, tmp_path, capsys):
    alt_texts = []
    namespace = variables | {"show": lambda ax, alt: alt_texts.append(alt)}
    settings_source, *later_sources = [
        cell.source
        for cell in CODE_CELLS
        if re.search(r"\bbank\b(?!\")", cell.source)
        and "yours" not in cell.metadata.get("tags", [])
    ]
    settings_source = settings_source.replace('"simulated"', repr(table), 1)
    settings_source = settings_source.replace("Study(TABLE)", f"Study(TABLE, {str(tmp_path)!r})")
    assert len(later_sources) > 10
    for source in [settings_source, *later_sources]:
        with pytest.raises(ValueError, match='type TABLE = "simulated"'):
            exec(source, namespace)
    assert (alt_texts, capsys.readouterr().out) == ([], "")
