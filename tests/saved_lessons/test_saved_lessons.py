"""Lessons that learners saved with an earlier release still run, and are still marked.

`version_1` holds the code cells of the lessons at 97acfc9. `version_2` holds the lessons and
projects of 4e7c5c7 without their images. Every exercise and task is answered. Never edit them.
"""

import re
import shutil
import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest

from helpers import teaching
from pca_lda_course.course import SOURCE_DIRECTORY
from pca_lda_course.marking.execution import SubmissionRunner, open_shell
from pca_lda_course.marking.submission import read_submission

DIRECTORY = Path(__file__).parent
SAVED_LESSONS = {
    f"{path.relative_to(DIRECTORY).parts[0]}-{path.stem}": path
    for pattern in ("version_*/*.ipynb", "version_*/projects/*.ipynb")
    for path in sorted(DIRECTORY.glob(pattern))
}


def get_answered_names(path):
    return {
        re.findall(r'^(?:check\(|conclude\(\s*")(\w+)', cell.source, re.MULTILINE)[-1]
        for cell in nbformat.read(path, as_version=4).cells
        if {"exercise", "task"} & {*cell.metadata.get("tags", [])}
    }


@pytest.mark.parametrize("path", SAVED_LESSONS.values(), ids=SAVED_LESSONS)
def test_saved_lesson_runs_and_is_marked(path, tmp_path, monkeypatch, small_forests):
    shutil.copytree(SOURCE_DIRECTORY / "data", tmp_path / "data")
    (tmp_path / "notebooks").mkdir()
    monkeypatch.chdir(tmp_path / "notebooks")
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # IPython replaces it.
    monkeypatch.setattr(teaching, "show", lambda drawing, alt: drawing.get_figure(root=True))
    with np.printoptions(), open_shell() as shell:
        runner = SubmissionRunner(read_submission(path.read_bytes()), shell)
        marks = runner.run_cells()
    assert [failure.message for failure in runner.cell_failures.values()] == []
    assert [mark for mark in marks if mark.status != "passed"] == []
    assert {mark.exercise for mark in marks} == get_answered_names(path)
    assert {Path(mark.lesson).name for mark in marks} == {path.stem}
