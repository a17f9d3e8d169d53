"""Merging an update into a clone that holds a learner's work."""

import re
import shlex
import shutil
from pathlib import Path

import nbformat
import pytest

from pca_lda_course import cli, course, notebooks
from pca_lda_course.progress import read_progress

pytestmark = pytest.mark.usefixtures("launches")
ROOT = Path(__file__).parents[2]
LESSON = "notebooks/00_start_here.ipynb"
RELEASE_WITHOUT_ATTRIBUTES = "4e7c5c7"


def get_documented_commands(heading):
    """Return the git arguments in the first code block under `heading` in docs/installing.md."""
    section = (ROOT / "docs/installing.md").read_text("utf-8").partition(f"# {heading}\n")[2]
    block = re.search(r"```sh\n(.*?)```", section, re.DOTALL)[1]
    return [shlex.split(line)[1:] for line in block.splitlines()]


@pytest.fixture
def clone_source(source_directory, run_git, monkeypatch):
    """`clone_source()` commits the source, and returns a clone of it in which the command runs."""

    def create_clone():
        for arguments in (["init"], ["add", "--all"], ["commit", "-m", "Publish"]):
            run_git(source_directory, *arguments)
        run_git(source_directory.parent, "clone", "source", "clone")
        monkeypatch.setattr(course, "SOURCE_DIRECTORY", source_directory.parent / "clone")
        return course.SOURCE_DIRECTORY

    return create_clone


def save_in_jupyter(path, is_answered=True):
    notebook = nbformat.read(path, as_version=4)
    notebook.metadata.language_info = {"name": "python", "version": "3.15.1"}
    for cell in notebooks.get_problem_cells(notebook) if is_answered else []:
        cell.source, cell.outputs = f"# MY WORK\n{cell.source}", []
    nbformat.write(notebook, path)
    return path.read_bytes()


@pytest.mark.parametrize("is_answered", [True, False], ids=["answered", "only_saved"])
@pytest.mark.parametrize("options", [["-Xours"], []], ids=["nbgitpuller", "git_pull"])
def test_pull_preserves_saved_lesson_and_fresh_copies_update(
    source_directory, clone_source, publish_lesson, run_git, capsys, options, is_answered
):
    shutil.copy(ROOT / ".gitattributes", source_directory)
    directory = clone_source()
    updated_content = publish_lesson("# Version 2").read_bytes()
    run_git(source_directory, "commit", "-am", "Update")
    saved_content = save_in_jupyter(directory / LESSON, is_answered)
    run_git(directory, "commit", "-am", "My work")
    run_git(directory, "pull", "--no-rebase", *options, check=bool(options))

    assert (directory / LESSON).read_bytes() == saved_content
    cli.main([])
    assert "pca-lda-course fresh 00" in capsys.readouterr().out
    assert course.create_fresh_copy("00_start_here", directory).read_bytes() == updated_content


@pytest.mark.parametrize("heading", ["Updating", "From version 0.2 or earlier"])
def test_documented_upgrade_keeps_every_answered_lesson(
    source_directory, clone_source, publish_lesson, run_git, heading
):
    git_process = run_git(ROOT, "archive", RELEASE_WITHOUT_ATTRIBUTES, "notebooks", check=False)
    if git_process.returncode:
        pytest.skip(f"commit {RELEASE_WITHOUT_ATTRIBUTES} is absent, as in a shallow clone")
    (source_directory.parent / "release.tar").write_bytes(git_process.stdout)
    shutil.unpack_archive(source_directory.parent / "release.tar", source_directory, filter="data")
    if heading == "Updating":
        shutil.copy(ROOT / ".gitattributes", source_directory)
    directory = clone_source()
    shutil.copy(ROOT / ".gitattributes", source_directory)
    shutil.copytree(ROOT / "notebooks", source_directory / "notebooks", dirs_exist_ok=True)
    updated_content = publish_lesson("# Version 2").read_bytes()
    run_git(source_directory, "add", "--all")
    run_git(source_directory, "commit", "-m", "Update")
    saved_contents = {
        path: save_in_jupyter(path) for path in directory.glob("notebooks/[0-9]*.ipynb")
    }
    assert len(saved_contents) == 12

    for arguments in get_documented_commands(heading):
        run_git(directory, *arguments)
    assert [path.name for path in saved_contents if path.read_bytes() != saved_contents[path]] == []
    assert course.create_fresh_copy("00_start_here", directory).read_bytes() == updated_content


def test_progress_preserves_version_2_passes(tmp_path):
    ignore_filter = shutil.ignore_patterns("homework", "scripts")
    shutil.copytree(
        ROOT / "tests/saved_lessons/version_2", tmp_path / "notebooks", ignore=ignore_filter
    )
    progress = read_progress(tmp_path)
    expected = {
        name
        for saved_lesson in progress.saved_lessons
        for name, status in saved_lesson.statuses.items()
        if status == "passed"
    }
    scores = progress.compute_started_scores().values()
    assert "lda_posteriors" in expected
    assert {name for score in scores for name in score.passed_names} == expected
