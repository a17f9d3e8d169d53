"""End-to-end tests with nbgrader, from generating the handout to exporting the grades."""

import copy
import csv
import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup

pytestmark = pytest.mark.skipif(
    not importlib.util.find_spec("nbgrader") and not os.environ.get("REQUIRE_NBGRADER"),
    reason='nbgrader is not installed: add the extra "teach"',
)

HOMEWORK_DIRECTORY = Path(__file__).parents[2] / "homework"
VERSION_2_DIRECTORY = Path(__file__).parents[1] / "saved_lessons/version_2/homework"
# Edits to the model answers, as (old, new, the diagnosis that the feedback must give).
MISTAKES = {
    "pca": {
        "variance_along": ("v / np.linalg.norm(v)", "v", "skip normalization"),
        "covariance_from": ("eigenvectors):", "eigenvectors)", "function missing"),
        "first-components": ("fit(oxides)", "fit(oxides / oxides.std())", "standardize oxides"),
    },
    "lda": {
        "tipping_point": ("return midpoint +", "return midpoint -", "swap priors"),
        "closest-pair": ("lda = ", "while True:\n    pass\nlda = ", "not attempted"),
    },
    "evaluation": {
        "worst_recall": (
            "return np.min(recalls)",
            "import pandas\n    return pandas.Series(recalls).min()",
            "uses another library",
        ),
        "deal_folds": ("% n_splits", "% n_splits + 1", "number folds from one"),
        "each-class": ("(n_neighbors=1)", "()", "use five neighbours"),
    },
    "qda": {
        "strangeness": ("np.linalg.inv(covariance)", "covariance", "omit inverse"),
        # It also modifies its data, and rebinds a name that the test uses.
        "price-of-bending": (
            "= accuracy_differences",
            "= -np.array(accuracy_differences)\nX[:] = 0\nLDA = 0",
            "reverse difference",
        ),
    },
}
TIMEOUT_CONFIG = 'c.Execute.timeout_func = lambda cell: 1 if "while True" in cell.source else 600\n'


def get_cell_index(cells, cell_id):
    return [cell.id for cell in cells].index(cell_id)


def duplicate_cells(cells):
    """Make one copy that is scratch work, and copy a test and the written answer."""
    for cell_id in ("variance_along", "test-column_shares", "judgement"):
        index = get_cell_index(cells, cell_id)
        cells.insert(index + 1, copy.deepcopy(cells[index]))
        cells[index + 1].id = f"copy-{cell_id}"
    cells[
        get_cell_index(cells, "copy-variance_along")
    ].source = "def variance_along(S, v): return 0"


def move_answer_to_copy(cells):
    index = get_cell_index(cells, "variance_along")
    cells.insert(index + 1, copy.deepcopy(cells[index]))
    cells[index + 1].id = "copy"
    cells[index].source = "def variance_along(S, v): return 0"


def delete_read_only_cells(cells):
    cells[:] = [cell for cell in cells if cell.metadata.nbgrader.solution]


def delete_metadata(cells):
    for index, cell in enumerate(cells):
        cell.metadata, cell.id = nbformat.NotebookNode(), f"new-{index}"


def keep_only_answer_sources(cells):
    delete_read_only_cells(cells)
    delete_metadata(cells)


STRUCTURAL_EDITS = [
    duplicate_cells,
    move_answer_to_copy,
    delete_read_only_cells,
    delete_metadata,
    keep_only_answer_sources,
]


def run_nbgrader(course_root, *arguments, returncode=0):
    """Return the log. No environment is activated, and the user's Jupyter settings are ignored."""
    environment = {
        f"JUPYTER_{directory_type}_DIR": str(course_root / "jupyter")
        for directory_type in ("CONFIG", "DATA")
    }
    process = subprocess.run(
        [sys.executable, "-m", "nbgrader", *arguments],
        cwd=course_root,
        env=os.environ | environment | {"PATH": os.defpath},
        capture_output=True,
        text=True,
    )
    assert process.returncode == returncode, process.stderr
    return process.stderr


def read_notebook(course_root, directory, name):
    return nbformat.read(course_root / directory / name / f"{name}.ipynb", as_version=4)


def write_notebook(notebook, course_root, directory, name):
    (course_root / directory / name).mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, course_root / directory / name / f"{name}.ipynb")


def make_correct_submission(course_root, name):
    notebook = read_notebook(course_root, "release", name)
    sources = {cell.id: cell.source for cell in read_notebook(course_root, "source", name).cells}
    for cell in notebook.cells:
        if cell.metadata.nbgrader.solution:
            cell.source = re.sub(r" *### (BEGIN|END) SOLUTION\n?", "", sources[cell.id])
    return notebook


def make_wrong_submission(course_root, name):
    notebook = make_correct_submission(course_root, name)
    for cell in notebook.cells:
        if cell.id in MISTAKES[name]:
            old_text, new_text, _ = MISTAKES[name][cell.id]
            assert old_text in cell.source
            cell.source = cell.source.replace(old_text, new_text)
        if cell.metadata.nbgrader.grade:
            cell.metadata.tags = ["skip-execution"]
    return notebook


@pytest.fixture(scope="module")
def course_root(tmp_path_factory):
    """A directory of version 2 after an update. Its student, ada, has that version's handouts."""
    course_root = tmp_path_factory.mktemp("homework")
    shutil.copytree(HOMEWORK_DIRECTORY / "source", course_root / "source")
    shutil.copy(VERSION_2_DIRECTORY / "gradebook.db", course_root)
    for name in MISTAKES:
        write_notebook(
            read_notebook(VERSION_2_DIRECTORY, "submitted/ada", name),
            course_root,
            "submitted/ada",
            name,
        )
    config = (HOMEWORK_DIRECTORY / "nbgrader_config.py").read_text("utf-8")
    (course_root / "nbgrader_config.py").write_text(config + TIMEOUT_CONFIG, "utf-8")
    run_nbgrader(course_root, "generate_assignment", "*")

    for name in MISTAKES:
        write_notebook(
            make_wrong_submission(course_root, name), course_root, "submitted/wrong", name
        )
    write_notebook(
        read_notebook(course_root, "release", "pca"), course_root, "submitted/blank", "pca"
    )
    for edit in STRUCTURAL_EDITS:
        notebook = make_correct_submission(course_root, "pca")
        edit(notebook.cells)
        write_notebook(notebook, course_root, f"submitted/{edit.__name__}", "pca")
    (course_root / "submitted/corrupt/pca").mkdir(parents=True)
    (course_root / "submitted/corrupt/pca/pca.ipynb").write_text('{"cells": [')

    (course_root / "autograde.log").write_text(
        run_nbgrader(course_root, "autograde", "*", returncode=1)
    )
    run_nbgrader(course_root, "generate_feedback", "*")
    (course_root / "export.log").write_text(run_nbgrader(course_root, "export"))
    return course_root


@pytest.fixture(scope="module")
def scores(course_root):
    with open(course_root / "grades.csv", newline="") as file:
        return {
            (row["assignment"], row["student_id"]): row["score"] for row in csv.DictReader(file)
        }


def read_feedback(course_root, student, name):
    html_path = course_root / "feedback" / student / name / f"{name}.html"
    return BeautifulSoup(html_path.read_text("utf-8"), "html.parser").body.get_text()


def get_hidden_lines(course_root, name, *markers):
    """Return the long lines between `markers`, unless a question has them too."""
    cells = read_notebook(course_root, "source", name).cells
    region_pattern = rf"BEGIN ({'|'.join(markers)})(.*?)END \1"
    hidden_regions = [
        text for cell in cells for _, text in re.findall(region_pattern, cell.source, re.S)
    ]
    public_sources = []
    for cell in cells:
        is_written = cell.cell_type == "markdown" and cell.metadata.nbgrader.solution
        if is_written and "SOLUTION" in markers:
            hidden_regions.append(cell.source)
        else:
            public_sources.append(re.sub(region_pattern, "", cell.source, flags=re.S))
    lines = {line.strip() for text in hidden_regions for line in text.splitlines()}
    return {line for line in lines if len(line) > 20 and line not in "\n".join(public_sources)}


@pytest.mark.parametrize("name", MISTAKES)
def test_mistake_deducts_only_its_own_points(scores, name):
    assert float(scores[name, "wrong"]) == 15 - 3 * len(MISTAKES[name])


def test_version_2_submissions_keep_automatic_and_manual_points(scores):
    expected = {"pca": 19, "lda": 15, "evaluation": 15, "qda": 15}
    assert {name: float(scores[name, "ada"]) for name in MISTAKES} == expected


def test_version_2_directory_grades_without_regenerating(tmp_path):
    course_root = shutil.copytree(VERSION_2_DIRECTORY, tmp_path / "homework")
    run_nbgrader(course_root, "autograde", "pca")
    run_nbgrader(course_root, "export")
    assert (course_root / "grades.csv").read_text() == (
        VERSION_2_DIRECTORY / "grades.csv"
    ).read_text()


@pytest.mark.parametrize("student", [edit.__name__ for edit in STRUCTURAL_EDITS])
def test_restructured_submission_is_graded_and_reported(course_root, scores, student):
    assert float(scores["pca", student]) == 15
    last_lines = (course_root / "autograde.log").read_text().splitlines()[-len(STRUCTURAL_EDITS) :]
    assert any(f"'{student}'" in line for line in last_lines)
    cells = read_notebook(course_root, f"autograded/{student}", "pca").cells
    assert cells[0].source.startswith("**Repaired for grading:**")
    assert any("linear constraint. Its weights" in cell.source for cell in cells)
    assert "No response." not in read_feedback(course_root, student, "pca")


def test_intact_submissions_cause_no_warning(course_root):
    log = (course_root / "autograde.log").read_text()
    assert log.count("Check the grade") == len(STRUCTURAL_EDITS) and "has changed" not in log


def test_ungraded_submission_is_exported_without_score(course_root, scores):
    assert (scores["pca", "corrupt"], scores["pca", "blank"]) == ("", "0.0")
    assert "'corrupt'" in (course_root / "export.log").read_text()


@pytest.mark.parametrize("name", MISTAKES)
def test_feedback_reports_each_mistake(course_root, name):
    diagnoses = re.findall(r"No points: ([a-z ]+)\.", read_feedback(course_root, "wrong", name))
    assert diagnoses == [diagnosis for *_, diagnosis in MISTAKES[name].values()]
    feedback = read_feedback(course_root, "ada", name)
    assert feedback.count("Correct.") == 5
    assert "Every variable is set" not in feedback and "Right on this example" not in feedback


def test_blank_submission_is_not_attempted(course_root):
    assert read_feedback(course_root, "blank", "pca").count("No points: not attempted.") == 5


@pytest.mark.parametrize("name", [*MISTAKES, "report"])
def test_handout_has_no_solution_test_or_guide(course_root, name):
    handout = "\n".join(cell.source for cell in read_notebook(course_root, "release", name).cells)
    lines = get_hidden_lines(course_root, name, "SOLUTION", "HIDDEN TESTS", "MARK SCHEME")
    assert len(lines) > 20 and [line for line in lines if line in handout] == []
    assert "BEGIN" not in handout and "Marking guide" not in handout
    assert [path.name for path in (course_root / "release" / name).iterdir()] == [f"{name}.ipynb"]


@pytest.mark.parametrize("name", MISTAKES)
def test_guide_is_in_autograded_notebook_but_not_in_feedback(course_root, name):
    autograded_notebook = read_notebook(course_root, "autograded/ada", name)
    assert any("Marking guide" in cell.source for cell in autograded_notebook.cells)
    lines = get_hidden_lines(course_root, name, "HIDDEN TESTS", "MARK SCHEME")
    feedback = read_feedback(course_root, "wrong", name)
    assert "Marking guide" not in feedback and [line for line in lines if line in feedback] == []


def test_formgrader_finds_exchange_directory(course_root, monkeypatch):
    from nbgrader.apps import NbGraderAPI
    from traitlets.config import PyFileConfigLoader

    monkeypatch.setenv("PATH", os.environ["PATH"])  # The config file extends it.
    monkeypatch.chdir(course_root)
    config = PyFileConfigLoader("nbgrader_config.py", str(course_root)).load_config()
    assert os.name == "nt" or not NbGraderAPI(config=config).exchange_missing


def test_failed_regeneration_preserves_handout_and_reports_cause(course_root, tmp_path):
    shutil.copy(VERSION_2_DIRECTORY / "gradebook.db", tmp_path)
    shutil.copy(course_root / "nbgrader_config.py", tmp_path)
    handout_path = (
        shutil.copytree(course_root / "release/pca", tmp_path / "release/pca") / "pca.ipynb"
    )
    expected = handout_path.read_bytes()
    notebook = read_notebook(course_root, "source", "pca")

    def assert_generation_fails(cause):
        write_notebook(notebook, tmp_path, "source", "pca")
        log = run_nbgrader(tmp_path, "generate_assignment", "pca", "--force", returncode=1)
        assert cause in log and "Traceback" not in log
        assert handout_path.read_bytes() == expected

    new_cell = copy.deepcopy(notebook.cells[get_cell_index(notebook.cells, "variance_along")])
    new_cell.id, source = "copy", new_cell.source
    notebook.cells.append(new_cell)
    assert_generation_fails("Each copy needs a new ID")
    new_cell.metadata.nbgrader.grade_id = "new-problem"
    new_cell.source = source.replace("END SOLUTION", "")
    assert_generation_fails("end solution")
    new_cell.source = source
    assert_generation_fails("The graded students are: ada")

    run_nbgrader(tmp_path, "db", "student", "remove", "ada", "--force")
    run_nbgrader(tmp_path, "generate_assignment", "pca", "--force")
    assert "new-problem" in handout_path.read_text("utf-8")
