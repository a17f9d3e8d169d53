"""Progress, read from small notebooks for two stand-in lessons."""

import os

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from helpers.teaching.explorer_html import WIDGET_MIME_TYPE
from helpers.teaching.lesson import Lesson
from pca_lda_course import course, in_lab, notebooks, progress

FIRST_LESSON, SECOND_LESSON = "03_lda", "03b_classifier"
PROBLEMS = {FIRST_LESSON: ["scatter", "ratio", "weights"], SECOND_LESSON: ["classify", "posterior"]}
CORRECT_TEXT, WRONG_TEXT = "Correct.", "Not yet. Correct."


@pytest.fixture(autouse=True)
def lessons(monkeypatch, tmp_path):
    lessons = {
        SECOND_LESSON: Lesson(),
        FIRST_LESSON: Lesson(load_continuation=lambda: lessons[SECOND_LESSON]),
    }
    for lesson, names in PROBLEMS.items():
        lessons[lesson].exercises = {name: object() for name in names}
    monkeypatch.setattr(progress, "get_lesson", lessons.get)
    monkeypatch.setattr(course, "SOURCE_DIRECTORY", tmp_path)
    for module in (course, notebooks):
        monkeypatch.setattr(module, "LESSONS", [FIRST_LESSON, SECOND_LESSON])
        monkeypatch.setattr(module, "PROJECTS", [])
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notebooks").mkdir()


@pytest.fixture
def save_lesson(tmp_path):
    """Save a lesson as Jupyter does, after `edit_cells`, with `results` for its first problems."""

    def write_lesson(lesson, *results, stem=None, names=None, edit_cells=lambda cells: None):
        cells = [new_code_cell(f"from helpers.exercises.{lesson.partition('_')[2]} import check")]
        for name in names or PROBLEMS[lesson]:
            cells.append(new_markdown_cell("Text", id=f"{name}-text"))
            cells.append(new_code_cell(f"check({name})", id=name, metadata={"tags": ["exercise"]}))
        notebook = nbformat.v4.new_notebook(cells=cells)
        for execution_count, cell in enumerate(notebooks.get_code_cells(notebook), start=1):
            cell.execution_count = execution_count
        notebooks.stamp_notebook(notebook)
        for cell, result in zip(notebooks.get_problem_cells(notebook), results):
            cell.source, cell.outputs = f"# My answer\n{cell.source}", create_outputs(result)
        edit_cells(notebook.cells)
        notebook.metadata.language_info = {"name": "python", "version": "3.15.1"}
        nbformat.write(notebook, path := tmp_path / f"notebooks/{stem or lesson}.ipynb")
        os.utime(path, (0, len(list(path.parent.iterdir()))))
        return progress.read_progress(tmp_path)

    return write_lesson


def create_outputs(*results):
    return [new_output("display_data", {"text/plain": result}) for result in results if result]


def test_autosaved_lesson_is_not_started(save_lesson):
    assert save_lesson(FIRST_LESSON).find_last_saved() is None
    save_lesson(FIRST_LESSON, CORRECT_TEXT)
    assert save_lesson(SECOND_LESSON).find_last_saved().lesson == FIRST_LESSON


@pytest.mark.parametrize(
    "edit_cells",
    [
        lambda cells: cells[0].update(execution_count=7),
        lambda cells: cells[1].update(source="My notes"),
        lambda cells: cells[0].outputs.append(new_output("display_data", {WIDGET_MIME_TYPE: {}})),
    ],
    ids=["execution_count", "source", "widget"],
)
def test_executed_or_edited_lesson_is_started(save_lesson, edit_cells):
    save_lesson(FIRST_LESSON, CORRECT_TEXT)
    assert (
        save_lesson(SECOND_LESSON, edit_cells=edit_cells).find_last_saved().lesson == SECOND_LESSON
    )


def test_corrupt_file_is_listed_and_scratch_notebook_ignored(tmp_path):
    (tmp_path / "notebooks/corrupt.ipynb").write_text('{"cells": [')
    scratch_notebook = nbformat.v4.new_notebook(cells=[new_code_cell("check(unknown)")])
    nbformat.write(scratch_notebook, tmp_path / "notebooks/Untitled.ipynb")
    expected = progress.Progress([], [tmp_path / "notebooks/corrupt.ipynb"])
    assert progress.read_progress(tmp_path) == expected


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        ([CORRECT_TEXT, WRONG_TEXT], "ratio-text"),
        ([CORRECT_TEXT, None], "ratio-text"),
        ([WRONG_TEXT, CORRECT_TEXT, CORRECT_TEXT], "scatter-text"),
        ([CORRECT_TEXT, CORRECT_TEXT], "weights-text"),
        ([CORRECT_TEXT, CORRECT_TEXT, CORRECT_TEXT], "weights"),
    ],
)
def test_latest_file_resumes_at_unfinished_problem(save_lesson, tmp_path, results, expected):
    save_lesson(SECOND_LESSON, CORRECT_TEXT)
    last_saved_lesson = save_lesson(FIRST_LESSON, *results, stem="my LDA").find_last_saved()
    assert last_saved_lesson.get_link(tmp_path) == f"notebooks/my%20LDA.ipynb#cell-id={expected}"


def test_score_includes_passes_from_all_copies(save_lesson):
    save_lesson(FIRST_LESSON, CORRECT_TEXT)
    scores = save_lesson(
        FIRST_LESSON, WRONG_TEXT, CORRECT_TEXT, stem="03_lda-fresh"
    ).compute_started_scores()
    assert {name: str(score) for name, score in scores.items()} == {FIRST_LESSON: "2 of 3 passed"}


def test_moved_problem_is_scored_in_its_new_lesson(save_lesson):
    saved_progress = save_lesson(
        FIRST_LESSON, CORRECT_TEXT, CORRECT_TEXT, names=["scatter", "classify"]
    )
    passed_names = {
        name: score.passed_names for name, score in saved_progress.compute_started_scores().items()
    }
    assert passed_names == {FIRST_LESSON: ["scatter"], SECOND_LESSON: ["classify"]}


def test_cleared_outputs_are_reported_as_unchecked(save_lesson):
    score = save_lesson(FIRST_LESSON, None, None).compute_score(FIRST_LESSON)
    assert "0 of 3 passed; 2 answered with no saved result" in str(score)


def test_lesson_without_import_cell_is_identified(save_lesson):
    saved_progress = save_lesson(
        SECOND_LESSON, CORRECT_TEXT, stem="mine", edit_cells=lambda cells: cells.pop(0)
    )
    assert saved_progress.compute_score(SECOND_LESSON).passed_names == ["classify"]


@pytest.mark.parametrize(
    ("source", "results", "expected"),
    [
        ('conclude("scatter")\nconclude("ratio")', [WRONG_TEXT, CORRECT_TEXT], ["ratio"]),
        ('conclude("scatter")\nconclude("ratio")', [CORRECT_TEXT, WRONG_TEXT], ["scatter"]),
        ('conclude("scatter")\nconclude("ratio")', [CORRECT_TEXT], ["scatter"]),
        ("for _ in range(2):\n    check(ratio)", [WRONG_TEXT, CORRECT_TEXT], ["ratio"]),
    ],
)
def test_results_in_one_cell_are_matched_to_calls(save_lesson, source, results, expected):
    def edit_cells(cells):
        cells[2].update(source=source, outputs=create_outputs(*results))

    assert (
        save_lesson(FIRST_LESSON, edit_cells=edit_cells).compute_score(FIRST_LESSON).passed_names
        == expected
    )


def test_show_progress_lists_scores_and_corrupt_files(save_lesson, tmp_path, monkeypatch):
    save_lesson(FIRST_LESSON, CORRECT_TEXT)
    (tmp_path / "notebooks/corrupt.ipynb").touch()
    monkeypatch.setattr(in_lab, "display", (outputs := []).append)
    in_lab.show_progress()
    assert "1 of 3 passed | `ratio`, `weights`" in outputs[0].data
    assert "0 of 2 passed | not begun" in outputs[0].data
    assert "`corrupt.ipynb` is damaged" in outputs[0].data
