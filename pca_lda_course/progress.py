"""What a learner has passed and where they stopped, read from their saved notebooks."""

import contextlib
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from nbformat import NotebookNode

from helpers.exercises import get_lesson
from helpers.teaching.explorer_html import WIDGET_MIME_TYPE
from pca_lda_course import course, notebooks
from pca_lda_course.contents import SOLUTIONS


@dataclass(frozen=True)
class SavedLesson:
    """One file that holds a lesson.

    fingerprint: the published version from which the file descends.
    statuses: by problem name, the saved status, or None for an answer without a saved result.
    resume_cell_id: the cell at which to continue.
    """

    lesson: str
    path: Path
    fingerprint: str | None
    is_started: bool
    statuses: dict[str, str | None]
    resume_cell_id: str | None

    def get_link(self, base_directory: Path) -> str:
        """Return the URL of the cell at which to continue, relative to `base_directory`."""
        url = quote(self.path.relative_to(base_directory).as_posix())
        return f"{url}#cell-id={self.resume_cell_id}" if self.resume_cell_id else url


@dataclass(frozen=True)
class Score:
    """A lesson's problems. `unchecked_names` are the remaining ones without a saved result."""

    passed_names: list[str]
    remaining_names: list[str]
    unchecked_names: list[str]

    def __str__(self) -> str:
        passed_count = len(self.passed_names)
        text = f"{passed_count} of {passed_count + len(self.remaining_names)} passed"
        if unchecked_count := len(self.unchecked_names):
            text += f"; {unchecked_count} answered with no saved result (run and save to count)"
        return text


@dataclass(frozen=True)
class Progress:
    """The notebooks of a course directory. `saved_lessons` is sorted by modification time."""

    saved_lessons: list[SavedLesson]
    corrupt_paths: list[Path]

    def find_last_saved(self, lesson: str | None = None) -> SavedLesson | None:
        """Return the started file that was saved last, of `lesson` or of any lesson."""
        started_lessons = (
            saved_lesson for saved_lesson in reversed(self.saved_lessons) if saved_lesson.is_started
        )
        return next(
            (
                saved_lesson
                for saved_lesson in started_lessons
                if lesson in (None, saved_lesson.lesson)
            ),
            None,
        )

    def compute_score(self, lesson: str) -> Score:
        """Score `lesson` over all files, including lessons that its problems have moved from."""
        problems = _get_problems(lesson)
        results = {
            (name, status)
            for saved_lesson in self.saved_lessons
            for name, status in saved_lesson.statuses.items()
            if name in problems
            and get_lesson(saved_lesson.lesson).get_problem(name) is problems[name]
        }
        passed_names = [name for name in problems if (name, "passed") in results]
        remaining_names = [name for name in problems if name not in passed_names]
        return Score(
            passed_names,
            remaining_names,
            [name for name in remaining_names if (name, None) in results],
        )

    def compute_started_scores(self) -> dict[str, Score]:
        """Return the score of each lesson that has been started or has a pass."""
        # Importing every lesson is slow, and is needed only if a problem has moved to another.
        has_moved_problems = any(
            saved_lesson.statuses.keys() - _get_problems(saved_lesson.lesson).keys()
            for saved_lesson in self.saved_lessons
            if saved_lesson.statuses
        )
        scores = {
            lesson: self.compute_score(lesson)
            for lesson in course.get_lesson_names()
            if has_moved_problems or self.find_last_saved(lesson)
        }
        return {
            name: score
            for name, score in scores.items()
            if score.passed_names or self.find_last_saved(name)
        }

    def find_outdated_lessons(self) -> list[str]:
        """Return the lessons whose published version differs from each of the learner's copies."""
        outdated_lessons = []
        for lesson in course.get_lesson_names():
            fingerprints = {
                saved_lesson.fingerprint
                for saved_lesson in self.saved_lessons
                if saved_lesson.lesson == lesson
            }
            if not fingerprints:
                continue
            with contextlib.suppress(LookupError):  # No published version is available.
                published_notebook = notebooks.parse_notebook(course.read_published_lesson(lesson))
                if notebooks.get_stamp(published_notebook).get("fingerprint") not in fingerprints:
                    outdated_lessons.append(lesson)
        return outdated_lessons


def read_progress(directory: Path) -> Progress:
    """Read every notebook under `directory`/notebooks, whatever its name."""
    root = directory / "notebooks"
    solutions_directory = (root / SOLUTIONS[0]).parent
    saved_lessons, corrupt_paths = [], []
    for path in sorted(root.rglob("*.ipynb")):
        if notebooks.is_hidden(path, root) or path.parent == solutions_directory:
            continue
        try:
            notebook = notebooks.parse_notebook(path.read_bytes())
            if saved_lesson := _read_saved_lesson(notebook, path):
                saved_lessons.append(saved_lesson)
        except Exception:  # The type depends on the corruption, and the course must still start.
            corrupt_paths.append(path)
    saved_lessons.sort(key=lambda saved_lesson: saved_lesson.path.stat().st_mtime)
    return Progress(saved_lessons, corrupt_paths)


def _get_problems(lesson: str) -> dict[str, object]:
    return {**get_lesson(lesson).exercises, **get_lesson(lesson).tasks}


def _read_saved_lesson(notebook: NotebookNode, path: Path) -> SavedLesson | None:
    if (lesson := _identify_lesson(notebook)) is None:
        return None
    attempted_cells = list(filter(notebooks.is_attempted, notebooks.get_code_cells(notebook)))
    statuses: dict[str, str | None] = {}
    for cell in attempted_cells:
        for name, status in _match_statuses(cell).items():
            if statuses.get(name) != "passed":
                statuses[name] = status
    return SavedLesson(
        lesson=lesson,
        path=path,
        fingerprint=notebooks.get_stamp(notebook).get("fingerprint"),
        is_started=bool(attempted_cells) or _is_edited_or_executed(notebook),
        statuses=statuses,
        resume_cell_id=_find_resume_cell(notebook, attempted_cells).get("id")
        if attempted_cells
        else None,
    )


def _identify_lesson(notebook: NotebookNode) -> str | None:
    """Return the lesson that `notebook` imports or, if that is ambiguous, mostly checks."""
    imported_lessons = notebooks.find_imported_lessons(notebook)
    if len(imported_lessons) == 1:
        return imported_lessons[0]
    code = "\n".join(cell.source for cell in notebooks.get_code_cells(notebook))
    if not (names := set(notebooks.CHECK_CALL_PATTERN.findall(code))):
        return None

    def count_matches(lesson: str) -> int:
        return len(names & _get_problems(lesson).keys())

    best_match = max(imported_lessons or course.get_lesson_names(), key=count_matches)
    return best_match if count_matches(best_match) else None


def _match_statuses(cell: NotebookNode) -> dict[str, str | None]:
    """Pair the checks that `cell` calls with the results in its outputs."""
    names = notebooks.CHECK_CALL_PATTERN.findall(cell.source)
    if len(set(names)) == 1:  # It may have been checked several times, as in a loop.
        return {names[0]: notebooks.get_saved_status(cell)}
    return dict.fromkeys(names) | dict(zip(names, notebooks.get_saved_statuses(cell)))


def _is_edited_or_executed(notebook: NotebookNode) -> bool:
    """Return whether the file differs from the published one by more than an autosave."""
    # Jupyter adds Python's version when it saves; a published lesson has none.
    if "version" not in notebook.metadata.get("language_info", {}):
        return False
    cells = notebooks.get_code_cells(notebook)
    outputs = [output for cell in cells for output in cell.outputs]
    return (
        notebooks.get_stamp(notebook).get("fingerprint") != notebooks.compute_fingerprint(notebook)
        # A published lesson has consecutive execution counts and no live widget.
        or any(cell.execution_count != count for count, cell in enumerate(cells, start=1))
        or any(WIDGET_MIME_TYPE in output.get("data", {}) for output in outputs)
    )


def _find_resume_cell(notebook: NotebookNode, attempted_cells: list[NotebookNode]) -> NotebookNode:
    """Return the text of the last unfinished problem or, if all passed, the cell after them."""
    unfinished_cells = [
        cell
        for cell in attempted_cells
        if notebooks.CHECK_CALL_PATTERN.search(notebooks.get_stub(cell))
        and notebooks.get_saved_status(cell) != "passed"
    ]
    cells = notebook.cells
    if not unfinished_cells:
        return cells[min(cells.index(attempted_cells[-1]) + 1, len(cells) - 1)]
    index = cells.index(unfinished_cells[-1])
    return cells[index - 1 if index and cells[index - 1].cell_type == "markdown" else index]
