"""Refuse to generate an assignment that would fail, while the existing handout is intact."""

import contextlib
from collections import Counter
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import NotebookExporter
from nbgrader.api import Assignment, Gradebook
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.preprocessors import CheckCellMetadata, SaveCells
from nbgrader.utils import is_grade, is_locked, is_solution, is_task
from traitlets import import_item


class ValidatingExporter(NotebookExporter):
    """Validates the sources when it is created.

    That is the only extension point before `generate_assignment --force` deletes the handout.
    """

    def __init__(self, parent: GenerateAssignment, **settings: Any) -> None:
        super().__init__(parent=parent, **settings)
        for directory, paths in parent.assignments.items():
            try:
                with contextlib.chdir(parent.coursedir.root):
                    grade_ids = {Path(path).stem: _validate_source(parent, path) for path in paths}
                if not parent.no_database:
                    _validate_against_gradebook(parent, Path(directory).name, grade_ids)
            except ValueError as error:
                message = (
                    f"Cannot generate '{Path(directory).name}', so no handout was changed. {error}"
                )
                parent.log.error(message)
                raise NbGraderException(message) from None


def _validate_source(converter: GenerateAssignment, path: str) -> set[str]:
    """Convert the notebook at `path` without saving anything, and return its grade IDs."""
    try:
        notebook = nbformat.read(path, as_version=4)
        id_counts = Counter(
            cell.metadata.nbgrader.get("grade_id")
            for cell in notebook.cells
            if is_grade(cell) or is_solution(cell) or is_locked(cell) or is_task(cell)
        )
        if duplicate_ids := [repr(name) for name, count in id_counts.items() if count > 1]:
            raise ValueError(
                f"Several cells have the ID {', '.join(duplicate_ids)}. "
                "Each copy needs a new ID: set it in the Create Assignment panel."
            )
        MetadataValidator().validate_nb(notebook)
        resources = converter.init_single_notebook_resources(path)
        resources["metadata"] = {"name": Path(path).stem, "path": str(Path(path).parent)}
        preprocessors = [
            import_item(preprocessor) if isinstance(preprocessor, str) else preprocessor
            for preprocessor in converter.preprocessors
        ]
        preprocessors = [
            preprocessor
            for preprocessor in preprocessors
            if preprocessor not in (SaveCells, CheckCellMetadata)
        ]
        NotebookExporter(converter.config, preprocessors=preprocessors).from_notebook_node(
            notebook, resources
        )
    except Exception as error:  # nbformat and the preprocessors raise many types.
        raise ValueError(f"{Path(path).name}: {error}") from None
    return set(id_counts)


def _validate_against_gradebook(
    converter: GenerateAssignment, name: str, grade_ids: dict[str, set[str]]
) -> None:
    """Raise `ValueError` if graded submissions have other notebooks or cells than `grade_ids`."""
    course = converter.coursedir
    with Gradebook(course.db_url, course.course_id) as gradebook:
        assignment = next((entry for entry in gradebook.assignments if entry.name == name), None)
        if assignment is None or not assignment.submissions:
            return
        students = ", ".join(sorted(entry.student.id for entry in assignment.submissions))
        saved_ids = _get_saved_ids(assignment)
    changed_names = {f"{notebook}.ipynb" for notebook in saved_ids.keys() ^ grade_ids.keys()}
    if course.notebook_id != "*":
        changed_names = set()
    for notebook in saved_ids.keys() & grade_ids.keys():
        changed_names |= saved_ids[notebook] ^ grade_ids[notebook]
    if changed_names:
        raise ValueError(
            "These were added or removed after work was graded: "
            f"{', '.join(sorted(changed_names))}. "
            f"The graded students are: {students}. If that was a rehearsal, run "
            "`nbgrader db student remove STUDENT --force`, which deletes all their grades, and "
            "delete their directories in submitted/ and autograded/. Otherwise, copy the "
            "assignment's directory under a new name."
        )


def _get_saved_ids(assignment: Assignment) -> dict[str, set[str]]:
    return {
        notebook.name: {cell.name for cell in notebook.source_cells}
        for notebook in assignment.notebooks
    }
