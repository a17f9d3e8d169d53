"""Locate the course's files, and give a learner unedited copies of them."""

import contextlib
import glob
import subprocess
import uuid
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode
from nbformat.sign import NotebookNotary

import helpers
from helpers._files import create_file, replace_file, write_unique_file
from pca_lda_course import notebooks
from pca_lda_course.contents import LESSONS, PROJECTS

PACKAGE_DIRECTORY = Path(helpers.__file__).parent
IS_CHECKOUT = not (PACKAGE_DIRECTORY / "data").is_dir()  # A wheel has data/ inside the package.
SOURCE_DIRECTORY = PACKAGE_DIRECTORY.parent if IS_CHECKOUT else PACKAGE_DIRECTORY
CONTENT_DIRECTORIES = ("notebooks", "data", "docs")
COPY_DIRECTORY_NAME = "pca-lda-lessons"
BACKUP_DIRECTORY_NAME = ".originals"


def get_lesson_names() -> list[str]:
    """Return the lessons and then the projects: the notebooks that have exercises."""
    return LESSONS + PROJECTS


def get_lesson_id(lesson: str) -> str:
    """Return the short form of `lesson`, such as "03b" or "the_audit"."""
    return Path(lesson).name if lesson in PROJECTS else lesson.partition("_")[0]


def get_lesson_path(lesson: str, directory: Path) -> Path:
    return directory / "notebooks" / f"{lesson}.ipynb"


def resolve_lesson(identifier: int | str) -> str:
    """Return the lesson for an id (2, "02", "3b"), a name or a file name, or raise LookupError."""
    key = Path(str(identifier).strip()).name.removesuffix(".ipynb").lower()
    for lesson in get_lesson_names():
        lesson_id = get_lesson_id(lesson)
        if key in (Path(lesson).name, lesson_id, lesson_id.removeprefix("0")):
            return lesson
    raise LookupError(f"lesson must be one of {', '.join(get_lesson_names())}; got {identifier!r}.")


def find_course_directory(start_directory: Path) -> Path:
    """Return the copy of the course that contains `start_directory`.

    If there is none, return the checkout or, for a wheel, the path of a new copy below it.
    """
    for directory in (start_directory, *start_directory.parents):
        has_lesson = any(get_lesson_path(lesson, directory).is_file() for lesson in LESSONS)
        if has_lesson and (directory / "data").is_dir() and directory != PACKAGE_DIRECTORY:
            return directory
    return SOURCE_DIRECTORY if IS_CHECKOUT else start_directory / COPY_DIRECTORY_NAME


def check_writable(directory: Path) -> None:
    """Raise `OSError` unless a file can be created in `directory`."""
    write_unique_file(directory / f".probe-{uuid.uuid4().hex}", b"").unlink()


def copy_missing_files(directory: Path) -> int:
    """Copy the installed files that `directory` lacks, and return their number."""
    return sum(
        create_file(directory / path.relative_to(SOURCE_DIRECTORY), path.read_bytes())
        for name in CONTENT_DIRECTORIES
        for path in (SOURCE_DIRECTORY / name).rglob("*")
        if path.is_file()
    )


def back_up_lessons() -> None:
    """In a checkout without git history, such as a downloaded zip, keep each unedited lesson."""
    if not IS_CHECKOUT or (SOURCE_DIRECTORY / ".git").exists():
        return
    for lesson in get_lesson_names():
        with contextlib.suppress(OSError):  # The lesson may have been renamed or deleted.
            content = get_lesson_path(lesson, SOURCE_DIRECTORY).read_bytes()
            if _is_published(content):
                replace_file(_get_backup_path(lesson), content)


def create_fresh_copy(lesson: str, directory: Path) -> Path:
    """Return the path of an unedited copy of `lesson` in `directory`, writing one if needed.

    A missing lesson is restored under its own name. Otherwise the copy is `<lesson>-fresh`.
    """
    content, path = read_published_lesson(lesson), get_lesson_path(lesson, directory)
    trust_lessons([lesson])
    if create_file(path, content):
        return path
    fresh_path = path.with_stem(f"{path.stem}-fresh")
    published_notebook = notebooks.parse_notebook(content)
    for copy_path in sorted(path.parent.glob(f"{glob.escape(fresh_path.stem)}*.ipynb")):
        # Only the cells are compared: JupyterLab changes the metadata of a notebook that it opens.
        if (notebook := _parse_or_none(copy_path.read_bytes())) and (
            _get_cell_contents(notebook) == _get_cell_contents(published_notebook)
        ):
            return copy_path
    return write_unique_file(fresh_path, content)


def trust_lessons(lessons: list[str]) -> None:
    """Sign the published version of each of `lessons`, as `jupyter trust` does.

    Without this, a lesson that is saved with some cells unrun stays untrusted, and JupyterLab does
    not restore its widgets after a reload. A signature covers only identical content.
    """
    with NotebookNotary() as notary:
        for lesson in lessons:
            with contextlib.suppress(LookupError, OSError):  # No published version is available.
                notary.sign(notebooks.parse_notebook(read_published_lesson(lesson)))


def read_published_lesson(lesson: str) -> bytes:
    """Return the newest unedited version of `lesson`, or raise LookupError."""
    if not IS_CHECKOUT:
        return get_lesson_path(lesson, SOURCE_DIRECTORY).read_bytes()
    # In a checkout the learner edits the source itself, and may have committed their answers.
    for content in _iter_versions(lesson):
        if _is_published(content):
            return content
    raise LookupError(
        f"{SOURCE_DIRECTORY} holds no unedited copy of {lesson}.ipynb, nor does its git history. "
        "Take the lesson from a new download of the course."
    )


def _iter_versions(lesson: str) -> Iterator[bytes]:
    """Yield the committed versions of `lesson`, newest first, then its backup and the file."""
    pathspec = f"notebooks/{lesson}.ipynb"
    # While a pull is stopped by a conflict, the update is reachable only from MERGE_HEAD.
    options = ["--full-history", "--date-order", "--ignore-missing", "HEAD", "MERGE_HEAD"]
    for revision in _run_git("rev-list", *options, "--", pathspec).decode().split():
        yield _run_git("show", f"{revision}:./{pathspec}")
    for path in (_get_backup_path(lesson), get_lesson_path(lesson, SOURCE_DIRECTORY)):
        if path.is_file():
            yield path.read_bytes()


def _get_backup_path(lesson: str) -> Path:
    return SOURCE_DIRECTORY / BACKUP_DIRECTORY_NAME / f"{lesson}.ipynb"


def _run_git(*arguments: str) -> bytes:
    try:
        return subprocess.run(["git", *arguments], cwd=SOURCE_DIRECTORY, capture_output=True).stdout
    except OSError:  # git is not installed.
        return b""


def _parse_or_none(content: bytes) -> NotebookNode | None:
    try:
        return notebooks.parse_notebook(content)
    except Exception:  # The type that nbformat raises depends on the corruption.
        return None


def _is_published(content: bytes) -> bool:
    notebook = _parse_or_none(content) if b'"checksum"' in content else None  # Parsing is slow.
    return notebook is not None and notebooks.is_published(notebook)


def _get_cell_contents(notebook: NotebookNode) -> list[tuple[object, ...]]:
    return [
        (cell.cell_type, cell.source, cell.metadata.get("tags", []), cell.get("outputs"))
        for cell in notebook.cells
    ]
