import errno
import os

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from pca_lda_course import cli, notebooks, refresh

SETUP = """\
def check(function):
    text = "Not attempted yet." if function([1]) is ... else "Correct."
    display({"text/plain": text}, raw=True)"""
STUB = 'def total(X):\n    """Return the sum."""\n    return ...\n\n\ncheck(total)'


@pytest.fixture
def path(tmp_path):
    """A stamped notebook with a setting and an exercise."""
    cells = [
        new_code_cell(SETUP),
        new_code_cell('FILE = "iris.csv"', metadata={"tags": ["settings"]}),
        new_code_cell(STUB, metadata={"tags": ["exercise"]}),
    ]
    notebook = nbformat.v4.new_notebook(cells=cells)
    notebooks.stamp_notebook(notebook)
    nbformat.write(notebook, tmp_path / "lesson.ipynb")
    return tmp_path / "lesson.ipynb"


@pytest.fixture
def stub_kernel(monkeypatch):
    """Replace execution: an exercise passes unless it returns `...`."""

    def execute_notebook(client):
        cell = client.nb.cells[-1]
        text = "Not attempted yet." if "return ..." in cell.source else "Correct."
        cell.outputs = [nbformat.v4.new_output("display_data", {"text/plain": text})]

    monkeypatch.setattr(refresh.NotebookClient, "execute", execute_notebook)


def replace_source(path, old_text, new_text):
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells[1:]:
        cell.source = cell.source.replace(old_text, new_text)
    nbformat.write(notebook, path)


def test_refresh_saves_outputs_and_stamps_new_notebook(path):
    notebook = nbformat.read(path, as_version=4)
    for node in (notebook, *notebook.cells):
        node.metadata.pop(notebooks.METADATA_KEY, None)
    nbformat.write(notebook, path)
    cli.main(["refresh", str(path)])
    notebook = nbformat.read(path, as_version=4)
    assert notebooks.is_published(notebook)
    assert notebooks.get_saved_status(notebook.cells[-1]) == "not attempted"
    assert notebook.cells[-1].metadata[notebooks.METADATA_KEY] == {"stub": STUB}


def test_failing_cell_leaves_file_unchanged(path):
    replace_source(path, '"iris.csv"', "1 / 0")
    expected = path.read_bytes()
    with pytest.raises(SystemExit, match=r"(?s)which is unchanged.*ZeroDivisionError"):
        cli.main(["refresh", str(path)])
    assert path.read_bytes() == expected


def test_full_disk_leaves_file_unchanged(path, stub_kernel, monkeypatch):
    def raise_disk_full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    expected = path.read_bytes()
    monkeypatch.setattr(os, "fsync", raise_disk_full)
    with pytest.raises(SystemExit, match="No space left"):
        cli.main(["refresh", str(path)])
    assert path.read_bytes() == expected


@pytest.mark.parametrize(
    ("old_text", "new_text", "options", "is_stamped"),
    [
        ("(X)", "(values)", [], True),
        ("Return the sum.", "Add them.", [], True),
        ("return ...", "# 1. Add.\n    result = ...\n    return ...", [], True),
        ("return ...", "half = 1\n    return ...", [], False),
        ("return ...", "half = (\n    return ...", [], False),
        ("return ...", "half = 1\n    return ...", ["--accept-stubs"], True),
        ("return ...", "return sum(X)", ["--accept-stubs"], False),
        ("iris.csv", "patients.csv", [], False),
        ("iris.csv", "wine.csv", ["--accept-stubs"], True),
    ],
)
def test_only_stubs_are_stamped(path, stub_kernel, capsys, old_text, new_text, options, is_stamped):
    replace_source(path, old_text, new_text)
    cli.main(["refresh", str(path), *options])
    notebook = nbformat.read(path, as_version=4)
    assert any(new_text in cell.source for cell in notebook.cells[1:])
    assert notebooks.is_published(notebook) == is_stamped
    assert ("NOT stamped" in capsys.readouterr().out) != is_stamped
    notebooks.remove_answers(notebook)
    assert any(new_text in cell.source for cell in notebook.cells[1:]) == is_stamped


def test_remove_answers_deletes_added_cells(path):
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(new_code_cell("my scratch work"))
    assert not notebooks.is_published(notebook)
    notebooks.remove_answers(notebook)
    assert notebooks.is_published(notebook)
