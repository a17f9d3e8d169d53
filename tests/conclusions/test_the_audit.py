"""On other seeds each flawed estimate is still biased, and its corrected estimate passes."""

from pathlib import Path

import nbformat
import pytest

from helpers.exercises.the_audit import lesson

SOLUTION = Path(__file__).parents[2] / "notebooks" / "projects" / "solutions" / "the_audit.ipynb"


@pytest.mark.parametrize("seed", range(1, 3))
def test_conclusions_hold_on_other_seeds(seed, run_lesson, tmp_path):
    notebook = nbformat.read(SOLUTION, as_version=4)
    notebook.cells = [cell for cell in notebook.cells if "show(" not in cell.source]
    replacements = {
        "random_state=0": f"random_state={seed}",
        "random_state=seed": f"random_state=seed + {40 * seed}",
        "default_rng(0)": f"default_rng({seed})",
    }
    for old_source, new_source in replacements.items():
        assert any(old_source in cell.source for cell in notebook.cells), (
            f"no {old_source} to replace"
        )
        for cell in notebook.cells:
            cell.source = cell.source.replace(old_source, new_source)
    nbformat.write(notebook, tmp_path / "reseeded.ipynb")
    lesson.verdicts.clear()
    with run_lesson(tmp_path / "reseeded.ipynb") as variables:
        estimates = variables["estimates"]

    statuses = {name: result.status for name, result in lesson.verdicts.items()}
    assert statuses == dict.fromkeys(lesson.tasks, "passed")
    assert estimates.pop("children's hospital")[0] > 0.95
    reported_score, corrected_score = estimates.pop("archive")
    assert reported_score < corrected_score - 0.1
    assert len(estimates) == 6
    assert all(
        reported_score > corrected_score + 0.1
        for reported_score, corrected_score in estimates.values()
    ), estimates
