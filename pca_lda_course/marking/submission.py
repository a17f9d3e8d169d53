"""Read a submitted notebook without running it: its code, and the problems to mark."""

import inspect
import re
from dataclasses import dataclass

from nbformat import NotebookNode

from helpers.exercises import get_lesson
from pca_lda_course import notebooks
from pca_lda_course.course import get_lesson_names
from pca_lda_course.marking import releases

DEFINITION_PATTERN = re.compile(
    r"^[ \t]*(?:(?:def|class) +(\w+)|(\w+) *= *lambda\b)", flags=re.MULTILINE
)


@dataclass(frozen=True)
class Cell:
    """A code cell. `number` counts code cells from 1."""

    number: int
    source: str
    saved_status: str | None

    @property
    def defined_names(self) -> set[str]:
        """The functions and classes that it defines, even if it has a syntax error."""
        return {"".join(groups) for groups in DEFINITION_PATTERN.findall(self.source)}

    @property
    def checked_names(self) -> set[str]:
        """The problems that it passes to `check` or `conclude`."""
        return set(notebooks.CHECK_CALL_PATTERN.findall(self.source))


@dataclass(frozen=True)
class Submission:
    """`lesson_by_problem` maps each exercise and task to mark to the lesson that sets it."""

    cells: list[Cell]
    lesson_by_problem: dict[str, str]


def read_submission(content: bytes) -> Submission:
    """Find the problems of each lesson that the notebook comes from, and any pasted into it."""
    notebook = notebooks.parse_notebook(content)
    cells = [
        Cell(number, str(cell.source), notebooks.get_saved_status(cell))
        for number, cell in enumerate(notebooks.get_code_cells(notebook), start=1)
    ]
    lesson_by_name = {
        name: lesson for lesson in get_lesson_names() for name in _get_problem_names(lesson)
    }
    checked_names = {
        name for cell in cells for name in cell.checked_names if name in lesson_by_name
    }
    defined_names = {
        name for cell in cells for name in cell.defined_names if name in lesson_by_name
    }
    imported_lessons = notebooks.find_imported_lessons(notebook)
    if imported_lessons:
        defined_names = {
            name
            for name in defined_names
            if lesson_by_name[name] in imported_lessons
            or _is_pasted_answer(notebook, lesson_by_name[name], name)
        }
    present_names = checked_names | defined_names
    used_lessons = [
        lesson for lesson in get_lesson_names() if present_names & {*_get_problem_names(lesson)}
    ]
    lessons = (
        [lesson for lesson in imported_lessons if lesson in used_lessons]
        or imported_lessons
        or used_lessons
    )
    lesson_by_problem = {
        name: lesson
        for lesson in lessons
        for name in _get_expected_names(notebook, lesson, present_names)
    }
    lesson_by_problem |= {
        name: lesson
        for name, lesson in lesson_by_name.items()
        if name in present_names and name not in lesson_by_problem
    }
    return Submission(cells, lesson_by_problem)


def _get_problem_names(lesson: str) -> list[str]:
    return [*get_lesson(lesson).exercises, *get_lesson(lesson).tasks]


def _get_expected_names(notebook: NotebookNode, lesson: str, present_names: set[str]) -> list[str]:
    """Return the problems of `lesson` in the notebook's release, or else in the closest one."""
    current_names = _get_problem_names(lesson)
    version_2_names = releases.VERSION_2_PROBLEMS.get(lesson, "").split() or current_names
    version_1_names = releases.VERSION_1_PROBLEMS.get(lesson, "").split() or current_names
    if fingerprint := notebooks.get_stamp(notebook).get("fingerprint"):
        return (
            version_2_names
            if fingerprint in releases.VERSION_2_FINGERPRINTS.split()
            else current_names
        )
    return min(
        current_names,
        version_2_names,
        version_1_names,
        key=lambda names: len(present_names ^ {*names}),
    )


def _is_pasted_answer(notebook: NotebookNode, lesson: str, name: str) -> bool:
    """Return whether a function named after another lesson's exercise is an answer to it.

    It is not if it has other parameters, or is defined in a supplied cell.
    """
    if name not in get_lesson(lesson).exercises:
        return False
    parameters = inspect.signature(get_lesson(lesson).exercises[name].solution).parameters
    pattern = rf"^def {name}\(" + ",".join([r"[^,()]+"] * len(parameters)) + r",?\s*\)"
    published_ids = notebooks.get_stamp(notebook).get("cells", "").split()
    return any(
        re.search(pattern, cell.source, re.MULTILINE)
        for cell in notebooks.get_code_cells(notebook)
        if cell.get("id") not in published_ids or cell in notebooks.get_problem_cells(notebook)
    )
