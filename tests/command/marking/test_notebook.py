import multiprocessing

import nbformat
import pytest

from helpers.exercises import get_lesson
from pca_lda_course import notebooks
from pca_lda_course.course import SOURCE_DIRECTORY, get_lesson_names
from pca_lda_course.marking import worker
from pca_lda_course.marking.notebook import mark_notebook
from pca_lda_course.marking.submission import read_submission

IMPORTS = "from helpers.exercises.start_here import check, lesson"
CHECK_CALL = "\ncheck(total_ink)"
CORRECT_ANSWER = "def total_ink(X):\n    return np.sum(X, axis=1)"
WRONG_ANSWER = "def total_ink(X):\n    return np.sum(X, axis=0)"
STUB = "def total_ink(X):\n    return ..."
HELPER_CALLER = "def total_ink(X):\n    return add(X)"
HELPER_FUNCTION = "def add(X):\n    return X.sum(axis=1)"
OTHER_ANSWER = "def scores_along(X, v):\n    return X @ v / np.linalg.norm(v)"
PASS_MARK = ("passed", "")
PASS_OUTPUTS = [nbformat.v4.new_output("display_data", {"text/plain": "Correct. Well done."})]


@pytest.fixture
def mark_cells(tmp_path):
    def mark_cells(*cells, timeout_seconds=600):
        cells = [
            nbformat.v4.new_code_cell(cell) if isinstance(cell, str) else cell
            for cell in ("import numpy as np", *cells)
        ]
        nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "homework (1).ipynb")
        marks = mark_notebook(tmp_path / "homework (1).ipynb", timeout_seconds)
        return {mark.exercise: (mark.status, mark.mistake) for mark in marks}

    return mark_cells


def read_lesson(name):
    return nbformat.read(SOURCE_DIRECTORY / "notebooks" / f"{name}.ipynb", as_version=4)


def get_problems(notebook):
    return read_submission(nbformat.writes(notebook).encode()).lesson_by_problem


@pytest.mark.parametrize(
    "name", ["02_pca_from_scratch", "03b_lda_as_a_classifier", "projects/your_own_library"]
)
def test_lesson_with_pasted_solutions_passes(name, tmp_path):
    lesson, notebook = get_lesson(name), read_lesson(name)
    problems = lesson.exercises | lesson.tasks
    notebook.cells += [nbformat.v4.new_code_cell(problem.source) for problem in problems.values()]
    nbformat.write(notebook, tmp_path / "answered.ipynb")
    marks = mark_notebook(tmp_path / "answered.ipynb", 600)
    assert [mark[:3] for mark in marks if mark.status != "passed"] == []
    assert {mark[:2] for mark in marks} == {(name, problem) for problem in problems}


@pytest.mark.parametrize("name", ["02_pca_from_scratch", "projects/your_own_library"])
def test_unanswered_lesson_is_not_attempted(name):
    marks = mark_notebook(SOURCE_DIRECTORY / "notebooks" / f"{name}.ipynb", 600)
    assert {mark.status for mark in marks} == {"not attempted"}


@pytest.mark.parametrize("name", get_lesson_names())
def test_problems_do_not_depend_on_metadata_or_deleted_cell(name):
    lesson, notebook = get_lesson(name), read_lesson(name)
    expected = dict.fromkeys(lesson.exercises | lesson.tasks, name)
    notebook_without_metadata = nbformat.v4.new_notebook(cells=notebook.cells)
    assert get_problems(notebook_without_metadata) == expected
    notebook.cells.remove(notebooks.get_problem_cells(notebook)[-1])
    assert get_problems(notebook) == expected


def test_problem_names_are_unique_across_lessons():
    lessons = map(get_lesson, get_lesson_names())
    names = [name for lesson in lessons for name in [*lesson.exercises, *lesson.tasks]]
    assert len(names) == len(set(names))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([WRONG_ANSWER, CORRECT_ANSWER, "total_ink = 3"], PASS_MARK),
        ([CORRECT_ANSWER, WRONG_ANSWER], ("wrong", "sum each column")),
        ([IMPORTS, CORRECT_ANSWER + CHECK_CALL, WRONG_ANSWER], ("wrong", "sum each column")),
        ([CORRECT_ANSWER, "def total_ink(X)\n    return 1"], ("broken", "SyntaxError")),
        ([STUB], ("not attempted", "")),
        ([IMPORTS, "# def total_ink"], ("missing", "")),
        ([IMPORTS, STUB + CHECK_CALL, "lesson.use_solutions('total_ink')"], ("not attempted", "")),
        ([IMPORTS, "lesson.use_solutions('total_ink')", CHECK_CALL], ("missing", "")),
        ([HELPER_CALLER, HELPER_FUNCTION], PASS_MARK),
        ([IMPORTS, HELPER_CALLER + CHECK_CALL, HELPER_FUNCTION], PASS_MARK),
        ([IMPORTS, "add = lambda X: 0", HELPER_CALLER, HELPER_FUNCTION, CHECK_CALL], PASS_MARK),
        ([HELPER_FUNCTION, HELPER_CALLER, "def add(X): return 0"], PASS_MARK),
        (["def add(X) oops", HELPER_CALLER], ("broken", "SyntaxError")),
        (["from no_such_package import add", HELPER_CALLER], ("broken", "ModuleNotFoundError")),
        (["import no_such_package", CORRECT_ANSWER], PASS_MARK),
        (["from numpy import *", CORRECT_ANSWER.replace("np.", "")], PASS_MARK),
        (["def total_ink(X): return [sum(row) for row in X]", "sum = 0"], PASS_MARK),
        (
            [f"%matplotlib inline\n!exit 1\n{HELPER_FUNCTION}", f"%%time\n{HELPER_CALLER}"],
            PASS_MARK,
        ),
        ([f"%%prun -q\n{CORRECT_ANSWER}"], PASS_MARK),
        ([f"%%capture\n{CORRECT_ANSWER}"], PASS_MARK),
        (
            [f"%%writefile mine.py\n{HELPER_FUNCTION}", "from mine import add", HELPER_CALLER],
            PASS_MARK,
        ),
        ([f"import asyncio\nawait asyncio.sleep(0)\n{CORRECT_ANSWER}"], PASS_MARK),
        (
            [
                "options = {'axis': 0}\ndef configure():\n    options['axis'] = 1",
                "configure()",
                "def total_ink(X): return X.sum(axis=options['axis'])",
            ],
            PASS_MARK,
        ),
        (
            [
                "def setup():\n    global A\n    A = 1",
                "setup()",
                CORRECT_ANSWER.replace("=1", "=A"),
            ],
            PASS_MARK,
        ),
        (["input()", "exit()", "raise SystemExit", "1 / 0", CORRECT_ANSWER], PASS_MARK),
    ],
)
def test_mark_follows_ipython_semantics(mark_cells, cells, expected):
    assert mark_cells(*cells)["total_ink"] == expected


def test_saved_pass_requires_reproducible_result(mark_cells):
    answer = nbformat.v4.new_code_cell(HELPER_CALLER + CHECK_CALL, outputs=PASS_OUTPUTS)
    cells = IMPORTS, HELPER_FUNCTION.replace("=1", "=0"), answer
    assert mark_cells(*cells)["total_ink"][0] == "wrong"
    assert mark_cells(*cells, HELPER_FUNCTION)["total_ink"] == PASS_MARK


def test_system_commands_are_skipped(mark_cells, tmp_path):
    assert mark_cells(f'!echo > "{tmp_path}/created"\n{CORRECT_ANSWER}')["total_ink"] == PASS_MARK
    assert not (tmp_path / "created").exists()


@pytest.mark.parametrize("imports", ["", IMPORTS])
def test_answers_from_two_lessons_are_marked(mark_cells, imports):
    marks = mark_cells(imports, CORRECT_ANSWER, OTHER_ANSWER)
    assert marks["total_ink"] == marks["scores_along"] == PASS_MARK


@pytest.mark.parametrize(
    ("body", "mistake"),
    [
        ("while True: print('again')", "timeout"),
        ("import os; os._exit(1)", "crash"),
        ("import time; block = b'x' * 2**30; time.sleep(999)", "memory limit"),
    ],
)
def test_worker_failure_affects_only_its_exercise(mark_cells, monkeypatch, body, mistake):
    monkeypatch.setattr(worker, "MAX_MEMORY_BYTES", 2**29)
    marks = mark_cells(f"def total_ink(X):\n    {body}", OTHER_ANSWER)
    assert (marks["total_ink"], marks["scores_along"]) == (("broken", mistake), PASS_MARK)


def test_cell_timeout_fails_only_its_exercise(mark_cells):
    marks = mark_cells(
        f"import time\ntime.sleep(999)\n{CORRECT_ANSWER}", OTHER_ANSWER, timeout_seconds=5
    )
    assert (marks["total_ink"], marks["scores_along"]) == (("broken", "timeout"), PASS_MARK)


def test_spawned_worker_limits_every_thread_pool(mark_cells, monkeypatch):
    monkeypatch.setattr(worker, "CONTEXT", multiprocessing.get_context("spawn"))
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        monkeypatch.setenv(name, "2")
    assertion = (
        "import scipy.linalg, sklearn.neighbors, threadpoolctl\n"
        "assert {pool['num_threads'] for pool in threadpoolctl.threadpool_info()} == {1}\n"
    )
    assert mark_cells(assertion + CORRECT_ANSWER)["total_ink"] == PASS_MARK
