"""With the solutions pasted in, the project's own cells reproduce R and run the search.

The notebook has no seed: its data are real and its folds are deterministic.
"""

import re
from pathlib import Path

import nbformat
import numpy as np
import pytest

from helpers.exercises.your_own_library import lesson

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "projects" / "your_own_library.ipynb"


def test_solutions_match_r_and_support_grid_search(run_lesson, tmp_path, capsys):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    for cell in notebook.cells:
        if "exercise" in cell.metadata.get("tags", []):
            cell.source = lesson.exercises[re.search(r"class (\w+)", cell.source)[1]].source
    nbformat.write(notebook, tmp_path / "finished.ipynb")
    with run_lesson(tmp_path / "finished.ipynb") as variables:
        output = capsys.readouterr().out
        table = variables["table"]

    assert "Once your" not in output
    actual, expected = (re.findall(rf"{label}: +(\[.*\])", output) for label in ("yours", "R"))
    assert actual == expected and len(actual) == 2
    assert re.findall(r"(\S+) versicolor; R has \1", output) == ["0.2532282", "0.3359442"]
    assert np.ptp(table.loc[2]) < 0.03 < 0.1 < np.ptp(table.loc[10])
    assert table.loc[10].idxmax() == pytest.approx(0.5)
