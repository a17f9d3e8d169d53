"""The kernel specification and its extension, in a real kernel."""

import os

import nbformat
import pytest
from nbclient import NotebookClient

from pca_lda_course.cli import JUPYTER_DIRECTORY

IMPORT_CELL = "from helpers.exercises.start_here import check"
SOURCES = {
    "scratch": "undefined_name",
    "exercise": "def total(X):\n    return X\n\n\ncheck(total)",
    "save": f"with open('session.ipynb', 'w') as file:\n    file.write({IMPORT_CELL!r})",
    "lesson": "np.ones(3)",
    "import": IMPORT_CELL,
    "after_import": "check(misspelt)",
}


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    directory = tmp_path_factory.mktemp("kernel")
    cells = list(map(nbformat.v4.new_code_cell, SOURCES.values()))
    notebook = nbformat.v4.new_notebook(cells=cells)
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("JUPYTER_PATH", str(JUPYTER_DIRECTORY))
        NotebookClient(notebook, kernel_name="python3", allow_errors=True).execute(
            cwd=directory, env=os.environ | {"JPY_SESSION_NAME": str(directory / "session.ipynb")}
        )
    return {name: cell.outputs for name, cell in zip(SOURCES, notebook.cells)}


@pytest.mark.parametrize(("cell", "name"), [("exercise", "check"), ("lesson", "np")])
def test_name_error_before_imports_has_single_line_traceback(outputs, cell, name):
    [error] = outputs[cell]
    [line] = error.traceback
    assert line.startswith(f"{name} is not defined") and "Run All Above" in line


@pytest.mark.parametrize("cell", ["scratch", "after_import"])
def test_other_name_errors_keep_their_traceback(outputs, cell):
    [error] = outputs[cell]
    traceback = "\n".join(error.traceback)
    assert error.ename == "NameError" and "Traceback" in traceback
    assert "Run All Above" not in traceback and "interactiveshell" not in traceback
