"""A teacher does the exercises, and then builds the site."""

import subprocess
import sys
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output, new_raw_cell

from pca_lda_course import notebooks
from pca_lda_course.course import SOURCE_DIRECTORY

SECRET = "zanzibar"
# The browser's libraries are left out, so that the build needs no download.
CONF = """
from pca_lda_course.site import extension
extension.SiteBuild.prepare_libraries = lambda *arguments: None
extension.SiteBuild.write_license_notices = lambda *arguments: None
extensions = ["pca_lda_course.site.extension"]
html_theme = "sphinx_book_theme"
root_doc, include_patterns, course_lessons = "README", ["README.md"], ["00_start_here"]
"""
FIGURE_SOURCE = """import matplotlib.pyplot as plt
plt.subplots()[1].set(title="Ink", xlabel="row", ylabel="total")
plt.show()"""


@pytest.fixture
def notebook(import_site_module):
    """Lesson 00, reduced to its title, its imports and `total_ink`, with two more cells."""
    path = SOURCE_DIRECTORY / "notebooks/00_start_here.ipynb"
    notebook = notebooks.parse_notebook(path.read_bytes())
    [exercise] = [
        cell for cell in notebooks.get_problem_cells(notebook) if "def total_ink" in cell.source
    ]
    imports = "import numpy as np\nfrom helpers.exercises.start_here import check, lesson"
    demonstration = 'if lesson.passed("total_ink"):\n    print(total_ink(np.ones((1, 4321))))'
    notebook.cells = [
        notebook.cells[0],
        new_code_cell(imports),
        exercise,
        new_code_cell(demonstration, metadata={"tags": ["yours"]}),
        new_code_cell("import matplotlib.pyplot as plt\nplt.close(plt.figure())"),
        new_code_cell(FIGURE_SOURCE, metadata={"tags": ["library-only"]}),
    ]
    notebooks.stamp_notebook(notebook)
    return notebook


def build_site(notebook, root):
    (root / "notebooks").mkdir(exist_ok=True)
    nbformat.write(notebook, root / "notebooks/00_start_here.ipynb")
    (root / "conf.py").write_text(CONF)
    (root / "README.md").write_text("# Top\n```{toctree}\nnotebooks/00_start_here\n```\n")
    command = [sys.executable, "-m", "sphinx", "-q", "-W", ".", "site/html"]
    return subprocess.run(command, cwd=root, capture_output=True, text=True)


def test_build_publishes_new_outputs_and_no_answers(notebook, tmp_path):
    title, imports, exercise, *_ = notebook.cells
    title.source += "\n\nDue on Friday."
    exercise.source = f"def total_ink(X):\n    return X.sum(1)  # {SECRET}\ncheck(total_ink)"
    exercise.outputs = imports.outputs = [new_output("stream", text=SECRET)]
    notebook.cells += [new_code_cell(f"{SECRET} = 1"), new_raw_cell(SECRET)]
    (stale_source := tmp_path / "site/html/_sources/old.ipynb").parent.mkdir(parents=True)
    stale_source.write_text(SECRET)

    process = build_site(notebook, tmp_path)
    assert process.returncode == 0, process.stderr
    paths = [path for path in (tmp_path / "site").rglob("*") if path.is_file()]
    assert not [path for path in paths if SECRET.encode() in path.read_bytes()]
    archive = zipfile.Path(tmp_path / "site/html/pca-lda-course.zip")
    notebook_json = (archive / "pca-lda-course/notebooks/00_start_here.ipynb").read_text("utf-8")
    assert (
        "Due on Friday." in notebook_json
        and SECRET not in notebook_json
        and "[4321.]" not in notebook_json
    )
    html = (tmp_path / "site/html/notebooks/00_start_here.html").read_text("utf-8")
    assert "Due on Friday." in html and "Not attempted yet." in html
    assert "[4321.]" in html
    assert "Ink. total against row." in html


def test_build_rejects_an_exercise_without_a_stub(notebook, tmp_path):
    del notebooks.get_problem_cells(notebook)[0].metadata[notebooks.METADATA_KEY]
    process = build_site(notebook, tmp_path)
    assert process.returncode and "may hold an answer" in process.stderr
