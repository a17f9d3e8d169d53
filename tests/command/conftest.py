"""A one-lesson stand-in for the course, as a checkout or as an installed wheel."""

import os
import subprocess

import nbformat
import pytest
from jupyterlab.labapp import LabApp

from pca_lda_course import course, notebooks
from pca_lda_course.contents import LESSONS


@pytest.fixture
def publish_lesson(tmp_path):
    """`publish_lesson(title)` writes a stamped first lesson, and returns its path."""

    def write_lesson(title="# Version 1", directory=tmp_path / "source"):
        cells = [
            nbformat.v4.new_markdown_cell(title, id="title"),
            nbformat.v4.new_code_cell("from helpers.exercises.start_here import check", id="setup"),
            nbformat.v4.new_code_cell("answer = ...", id="answer", metadata={"tags": ["exercise"]}),
        ]
        cells[1].outputs = [nbformat.v4.new_output("stream", text="output")]
        notebook = nbformat.v4.new_notebook(cells=cells)
        notebooks.stamp_notebook(notebook)
        path = course.get_lesson_path(LESSONS[0], directory)
        path.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, path)
        return path

    return write_lesson


@pytest.fixture
def source_directory(tmp_path, monkeypatch, publish_lesson):
    """A checkout without git history. The working directory is an empty `home` beside it."""
    directory = publish_lesson().parents[1]
    for name in ("data/table.csv", "docs/glossary.md"):
        (directory / name).parent.mkdir()
        (directory / name).write_text("original")
    (tmp_path / "home").mkdir()
    monkeypatch.chdir(tmp_path / "home")
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.setattr(course, "SOURCE_DIRECTORY", directory)
    return directory


@pytest.fixture
def copy_directory(source_directory, monkeypatch):
    """The directory to which a wheel's lessons will be copied."""
    monkeypatch.setattr(course, "IS_CHECKOUT", False)
    return source_directory.parent / "home" / course.COPY_DIRECTORY_NAME


@pytest.fixture
def launches(monkeypatch):
    """The argument list of each launch of JupyterLab, which does not start."""
    calls = []
    monkeypatch.setattr(LabApp, "launch_instance", calls.append)
    for name in ("JUPYTER_PATH", "JUPYTER_CONFIG_PATH"):
        monkeypatch.setenv(name, "")  # So that the command's change is undone.
    return calls


@pytest.fixture
def run_git():
    """`run_git(directory, *arguments)` runs git without the user's configuration."""
    environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    identity_options = ["-c", "user.name=test", "-c", "user.email=test@example.org"]

    def run_command(directory, *arguments, check=True):
        command = ["git", *identity_options, *arguments]
        return subprocess.run(
            command, cwd=directory, env=environment, check=check, capture_output=True
        )

    return run_command
