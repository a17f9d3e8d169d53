"""Launching the command on a stand-in for the course. test_packaging.py uses the real wheel."""

import errno
import os
from pathlib import Path

import pytest

from pca_lda_course import cli, course

pytestmark = pytest.mark.usefixtures("launches")
LESSON = "notebooks/00_start_here.ipynb"


def test_checkout_opens_in_place_and_forwards_arguments(source_directory, launches):
    cli.main(["--no-browser", "--port", "8890"])
    [arguments] = launches
    assert arguments[:2] == [
        f"--ServerApp.root_dir={source_directory}",
        f"--LabApp.default_url=/lab/tree/{LESSON}",
    ]
    assert arguments[-3:] == ["--no-browser", "--port", "8890"]
    assert not list(Path.cwd().iterdir())


def test_launch_appends_to_existing_jupyter_path(source_directory, monkeypatch):
    monkeypatch.setenv("JUPYTER_PATH", "existing")
    cli.main([])
    assert os.environ["JUPYTER_PATH"].split(os.pathsep) == ["existing", str(cli.JUPYTER_DIRECTORY)]


@pytest.mark.parametrize("option", ["--notebook-dir", "--ServerApp.root_dir"])
def test_notebook_dir_sets_server_root(source_directory, launches, option):
    cli.main([f"{option}={source_directory.parent}"])
    assert [argument for argument in launches[0] if "dir=" in argument] == [
        f"--ServerApp.root_dir={source_directory.parent}"
    ]
    assert f"--LabApp.default_url=/lab/tree/source/{LESSON}" in launches[0]


def test_wheel_is_copied_into_notebook_dir(copy_directory, tmp_path, launches):
    cli.main(["--notebook-dir", str(tmp_path / "my class")])
    assert (tmp_path / "my class" / copy_directory.name / LESSON).is_file()
    assert f"--LabApp.default_url=/lab/tree/{copy_directory.name}/{LESSON}" in launches[0]


def test_notebook_dir_outside_the_checkout_is_rejected(source_directory, capsys):
    with pytest.raises(SystemExit):
        cli.main(["--notebook-dir", "."])
    assert f"must contain {source_directory / 'notebooks'}" in capsys.readouterr().err


def test_relaunch_restores_missing_files_without_overwriting(copy_directory, capsys):
    cli.main([])
    assert f"Copied 3 of the course's files into {copy_directory}" in capsys.readouterr().out
    (copy_directory / LESSON).write_text("my work")
    (copy_directory / "data/table.csv").unlink()
    cli.main([])
    assert (copy_directory / LESSON).read_text() == "my work"
    assert (copy_directory / "data/table.csv").read_text() == "original"


@pytest.mark.parametrize("subdirectory", [".", "notebooks", "data"])
def test_launch_inside_renamed_copy_reuses_it(copy_directory, launches, monkeypatch, subdirectory):
    cli.main([])
    renamed_directory = copy_directory.rename(copy_directory.with_name("my lessons é"))
    monkeypatch.chdir(renamed_directory / subdirectory)
    cli.main([])
    assert launches[-1][0] == f"--ServerApp.root_dir={renamed_directory}"
    assert not list(copy_directory.parent.rglob(copy_directory.name))


@pytest.mark.parametrize("content", ["<<<<<<< HEAD\n{}", "", "[]", '{"cells": 1, "nbformat": 4}'])
def test_launch_reports_corrupt_lesson(source_directory, launches, capsys, content):
    (source_directory / LESSON).write_text(content)
    cli.main([])
    output = capsys.readouterr().out
    assert "00_start_here.ipynb is damaged" in output and "pca-lda-course fresh 00" in output
    assert launches


def test_launch_reports_outdated_lesson_until_copied(copy_directory, publish_lesson, capsys):
    cli.main([])
    assert "Updated" not in capsys.readouterr().out
    publish_lesson("# Version 2")
    cli.main([])
    assert "Updated since your copy: 00." in capsys.readouterr().out
    cli.main(["fresh", "00"])
    cli.main([])
    assert "Updated" not in capsys.readouterr().out


def test_fresh_lists_lessons_for_unknown_id(copy_directory, capsys):
    with pytest.raises(SystemExit):
        cli.main(["fresh", "42"])
    message = capsys.readouterr().err
    assert "must be one of 00_start_here" in message and "got '42'" in message


def test_launch_fails_if_copy_path_is_a_file(copy_directory, launches):
    copy_directory.write_text("mine")
    with pytest.raises(SystemExit, match="Cannot write in .*pca-lda-lessons"):
        cli.main([])
    assert copy_directory.read_text() == "mine" and not launches


def test_read_only_directory_is_reported(source_directory, launches, monkeypatch):
    def raise_permission_error(*_):  # File modes would not stop root.
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(course, "write_unique_file", raise_permission_error)
    with pytest.raises(SystemExit, match="Cannot write in .*source: Permission denied"):
        cli.main([])
    assert not launches


def test_help_lists_subcommands_and_copies_nothing(copy_directory, capsys):
    with pytest.raises(SystemExit):
        cli.main(["--help"])
    output = capsys.readouterr().out
    assert all(word in output for word in (copy_directory.name, "overwritten", "fresh", "mark"))
    assert not copy_directory.exists()
