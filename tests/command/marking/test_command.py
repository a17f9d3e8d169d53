import os
import signal
import subprocess
import sys

import nbformat
import pandas as pd
import pytest

from pca_lda_course import cli
from pca_lda_course.course import SOURCE_DIRECTORY

CORRECT_ANSWER = (
    "def total_ink(X):\n    open('notes.txt', 'w').close()\n    return [sum(row) for row in X]"
)
WRONG_ANSWER = "def total_ink(X):\n    return X.sum(axis=0)\nprint('Correct.')"


def write_submission(path, answer):
    """Lesson 00, with the exercise's whole cell replaced and its saved output left as it was."""
    notebook = nbformat.read(SOURCE_DIRECTORY / "notebooks/00_start_here.ipynb", as_version=4)
    next(cell for cell in notebook.cells if "def total_ink" in cell.source).source = answer
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def test_mark_writes_tables_without_modifying_submissions(tmp_path, monkeypatch, capsys):
    directory = tmp_path / "class"
    write_submission(directory / "zoë/02_pca_from_scratch.ipynb", CORRECT_ANSWER)
    write_submission(
        directory / "zoë/.ipynb_checkpoints/02_pca_from_scratch-checkpoint.ipynb", WRONG_ANSWER
    )
    write_submission(directory / "=1+1.ipynb", WRONG_ANSWER)
    write_submission(directory / "b.ipynb.json", WRONG_ANSWER)
    (directory / "cut short.ipynb").write_text('{"cells": [')
    nbformat.write(nbformat.v4.new_notebook(), directory / "Untitled.ipynb")
    for file_name in ("c.zip", "d.html", "e.py"):
        (directory / file_name).write_text("not a notebook")
    original_files = read_files(directory)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "results").mkdir()
    (tmp_path / "results/marks.csv").write_text("last week's")

    cli.main(["mark", "class"])

    assert "runs the students' code" in capsys.readouterr().out
    marks = pd.read_csv("results/marks-2.csv", index_col="submission")
    marks = marks[marks["exercise"].isna() | (marks["exercise"] == "total_ink")]
    assert marks["status"].to_dict() == {
        **dict.fromkeys(["c.zip", "d.html", "e.py"], "not marked"),
        "'=1+1.ipynb": "wrong",
        "Untitled.ipynb": "not marked",
        "b.ipynb.json": "wrong",
        "cut short.ipynb": "not marked",
        "zoë/02_pca_from_scratch.ipynb": "passed",
    }
    assert pd.read_csv("results/mistakes.csv").to_numpy().tolist() == [
        ["00_start_here", "total_ink", "sum each column", 2]
    ]
    assert read_files(directory) == original_files and not list(tmp_path.rglob("notes.txt"))
    assert (tmp_path / "results/marks.csv").read_text() == "last week's"


@pytest.mark.parametrize(
    ("name", "cause"), [(".", "holds no .ipynb"), ("a.zip", "not a directory")]
)
def test_mark_rejects_directory_without_notebooks(tmp_path, capsys, name, cause):
    with pytest.raises(SystemExit):
        cli.main(["mark", str(tmp_path / name)])
    assert cause in capsys.readouterr().err


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl+C to one process")
def test_sigint_saves_completed_marks_on_cp1252_console(tmp_path):
    progress_bar = "from tqdm import trange\nlist(trange(2))\n"
    write_submission(tmp_path / "class/a Łucja.ipynb", progress_bar + CORRECT_ANSWER)
    for name in "bcdefg":
        write_submission(
            tmp_path / f"class/{name}.ipynb", f"import time\ntime.sleep(999)\n{CORRECT_ANSWER}"
        )
    with subprocess.Popen(
        [
            sys.executable,
            "-c",
            "from pca_lda_course.cli import main; main()",
            "mark",
            "--timeout=600",
            "class",
        ],
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        assert any(b"ucja.ipynb: 1 of" in line for line in process.stdout)
        os.killpg(process.pid, signal.SIGINT)
        stderr = process.communicate()[1]
    assert b"Traceback" not in stderr and b"Warning" not in stderr
    marks = pd.read_csv(tmp_path / "results/marks.csv").drop_duplicates("submission")
    assert marks["submission"][0] == "a Łucja.ipynb"
    assert marks["status"].tolist() == ["passed", *["not marked"] * 6]
