"""Lesson ids, and fresh copies."""

import nbformat
import pytest
from nbformat.sign import NotebookNotary

from pca_lda_course import cli, course

pytestmark = pytest.mark.usefixtures("launches")
LESSON = "notebooks/00_start_here.ipynb"
FRESH_COPY = "notebooks/00_start_here-fresh.ipynb"
EDITS = {
    "answer": lambda notebook: notebook.cells[2].update(source="answer = 42"),
    "cell_type": lambda notebook: notebook.cells[0].update(cell_type="raw"),
    "outputs": lambda notebook: notebook.cells[1].outputs.clear(),
    "tags": lambda notebook: notebook.cells[2].metadata.tags.clear(),
    "empty_cell": lambda notebook: notebook.cells.append(nbformat.v4.new_code_cell()),
    "order": lambda notebook: notebook.cells.reverse(),
}


def edit_notebook(path, edit):
    notebook = nbformat.read(path, as_version=4)
    edit(notebook)
    nbformat.write(notebook, path)


@pytest.fixture(params=["clone", "zip"])
def commit_changes(request, source_directory, run_git):
    """Launch a clone or a zip once, and return a function that commits if it is a clone."""

    def commit_if_clone():
        if request.param == "clone":
            for arguments in (["init"], ["add", "--all"], ["commit", "-m", "Change"]):
                run_git(source_directory, *arguments)

    commit_if_clone()
    cli.main([])
    return commit_if_clone


@pytest.mark.parametrize(
    ("identifier", "expected"),
    [
        *[(key, "03_lda") for key in (3, "3", " 03", "03_lda", "notebooks/03_lda.ipynb")],
        *[(key, "03b_classifier") for key in ("3b", "03b", "3B", "03b_classifier.ipynb")],
        (0, "00_start"),
        (10, "10_tests"),
        ("the_audit", "projects/the_audit"),
    ],
)
def test_resolve_lesson_accepts_ids_and_names(monkeypatch, identifier, expected):
    monkeypatch.setattr(course, "LESSONS", ["00_start", "03b_classifier", "03_lda", "10_tests"])
    assert course.resolve_lesson(identifier) == expected


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_fresh_copy_is_published_version_after_any_edit(source_directory, commit_changes, edit):
    path = source_directory / LESSON
    published_content = path.read_bytes()
    edit_notebook(path, edit)
    edited_content = path.read_bytes()
    commit_changes()
    cli.main(["fresh", "0"])
    assert (source_directory / FRESH_COPY).read_bytes() == published_content
    assert path.read_bytes() == edited_content


@pytest.mark.parametrize("is_deleted", [False, True], ids=["renamed", "deleted"])
def test_fresh_restores_missing_lesson(source_directory, commit_changes, is_deleted):
    path = source_directory / LESSON
    published_content = path.read_bytes()
    edit_notebook(path, EDITS["answer"])
    renamed_path = path.rename(path.with_stem("mine"))
    if is_deleted:
        renamed_path.unlink()
    commit_changes()
    cli.main(["fresh", "0"])
    assert path.read_bytes() == published_content
    assert is_deleted or "answer = 42" in renamed_path.read_text()


def test_fresh_fails_without_unedited_version(source_directory):
    edit_notebook(source_directory / LESSON, EDITS["answer"])
    with pytest.raises(SystemExit, match="no unedited copy"):
        cli.main(["fresh", "0"])


def test_fresh_reuses_unedited_copy(copy_directory):
    cli.main(["fresh", "0"])
    edit_notebook(copy_directory / FRESH_COPY, lambda notebook: notebook.metadata.update(saved=1))
    cli.main(["fresh", "0"])
    assert len(list(copy_directory.glob("notebooks/*-fresh*"))) == 1


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_fresh_adds_numeric_suffix_if_copy_is_edited(source_directory, copy_directory, edit):
    cli.main(["fresh", "0"])
    edit_notebook(copy_directory / FRESH_COPY, edit)
    edited_content = (copy_directory / FRESH_COPY).read_bytes()
    cli.main(["fresh", LESSON])
    second_copy = copy_directory / "notebooks/00_start_here-fresh-2.ipynb"
    assert second_copy.read_bytes() == (source_directory / LESSON).read_bytes()
    assert (copy_directory / FRESH_COPY).read_bytes() == edited_content


def test_launch_trusts_only_the_published_version(source_directory):
    path = source_directory / LESSON
    published_notebook = nbformat.read(path, as_version=4)
    course.back_up_lessons()
    edit_notebook(path, EDITS["answer"])
    cli.main([])
    with NotebookNotary() as notary:
        assert notary.check_signature(published_notebook)
        assert not notary.check_signature(nbformat.read(path, as_version=4))
