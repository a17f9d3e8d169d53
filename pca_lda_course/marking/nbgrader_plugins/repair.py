"""Restore the structure of a submitted notebook, so that a student's edits cannot cost points."""

import atexit
import copy
import functools
import itertools
import logging
import textwrap
from typing import Any

from nbformat import NotebookNode, from_dict, v4
from nbgrader.api import Gradebook, Notebook
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, NbGraderPreprocessor

COPY_TAG = "copy-of-answer"
CELL_FACTORIES = {
    "code": v4.new_code_cell,
    "markdown": v4.new_markdown_cell,
    "raw": v4.new_raw_cell,
}
MISSING_ANSWER_COMMENT = "This answer's cell was missing. The answer may be in another cell."


class RepairSubmission(NbGraderPreprocessor):
    """Gives the notebook exactly one cell for each cell in the gradebook, and reports repairs.

    It replaces `DeduplicateIds`, whose empty metadata ends the whole run, and
    `OverwriteCells.add_missing_cells`, which fails on a cell that follows a read-only one.
    """

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        context = resources["nbgrader"]
        with Gradebook(context["db_url"]) as gradebook:
            record = gradebook.find_notebook(context["notebook"], context["assignment"])
            templates = _load_templates(record)
        nb = v4.upgrade(nb)  # Older formats have no cell IDs.
        matches, repairs = _match_cells(nb.cells, templates, self._get_handout_sources(templates))
        for index, cell in enumerate(nb.cells):
            cell.metadata.pop("nbgrader", None)
            if (grade_id := matches.get(index)) is not None:
                nb.cells[index] = _restore_cell(cell, templates[grade_id])
        if missing_ids := [grade_id for grade_id in templates if grade_id not in matches.values()]:
            _insert_cells(nb.cells, templates, missing_ids)
            repairs.append(
                f"missing cells restored: {textwrap.shorten(', '.join(missing_ids), 80)}"
            )
        if repairs:
            description = "; ".join(repairs)
            nb.cells.insert(0, v4.new_markdown_cell(f"**Repaired for grading:** {description}."))
            _get_exit_warnings(self.log).append(
                f"Check the grade of student '{context['student']}' "
                f"for '{context['assignment']}' ({description})."
            )
        return nb, resources

    def _get_handout_sources(self, templates: dict[str, NotebookNode]) -> dict[str, str]:
        """Return the source of each cell as students received it."""
        handout = v4.new_notebook(cells=list(templates.values()))
        for preprocessor in (ClearHiddenTests, ClearMarkScheme):
            handout, _ = preprocessor(parent=self).preprocess(copy.deepcopy(handout), {})
        return {grade_id: cell.source.strip() for grade_id, cell in zip(templates, handout.cells)}


@functools.cache
def _get_exit_warnings(log: logging.Logger) -> list[str]:
    """Return a list of warnings to log at exit, since nbgrader has no hook for the end of a run."""
    warning_messages: list[str] = []
    atexit.register(lambda: log.warning("\n".join(warning_messages)))
    return warning_messages


def _load_templates(record: Notebook) -> dict[str, NotebookNode]:
    """Return the gradebook's cells by grade ID, with hidden tests and without solutions."""
    points_by_id = {cell.name: cell.max_score for cell in [*record.grade_cells, *record.task_cells]}
    templates = {}
    for cell in record.source_cells:
        metadata = {
            "schema_version": 3,
            "grade_id": cell.name,
            "cell_type": cell.cell_type,
            "checksum": cell.checksum,
            "locked": cell.locked,
            "grade": any(entry.name == cell.name for entry in record.grade_cells),
            "solution": any(entry.name == cell.name for entry in record.solution_cells),
            "task": any(entry.name == cell.name for entry in record.task_cells),
        }
        if cell.name in points_by_id:
            metadata["points"] = points_by_id[cell.name]
        make_cell = CELL_FACTORIES[cell.cell_type]
        templates[cell.name] = make_cell(cell.source, metadata=from_dict({"nbgrader": metadata}))
    return templates


def _match_cells(
    cells: list[NotebookNode], templates: dict[str, NotebookNode], handout_sources: dict[str, str]
) -> tuple[dict[int, str], list[str]]:
    """Return the grade ID of each recognised cell by index, and a description of each repair."""
    declared_ids = [_get_grade_id(cell) for cell in cells]
    matches, duplicate_ids = {}, []
    for grade_id, template in templates.items():
        indices = [
            index for index, declared_id in enumerate(declared_ids) if declared_id == grade_id
        ] or [
            index
            for index, cell in enumerate(cells)
            if declared_ids[index] not in templates
            and index not in matches
            and (
                cell.id == grade_id
                or (
                    template.metadata.nbgrader.locked
                    and cell.source.strip() == handout_sources[grade_id]
                )
            )
        ]
        if len(indices) > 1:
            duplicate_ids.append(grade_id)
        if indices:
            matches[_select_original_index(cells, indices, template)] = grade_id
    matches |= _match_answers_by_position(cells, templates, matches)
    ids_without_metadata = [
        grade_id for index, grade_id in sorted(matches.items()) if declared_ids[index] != grade_id
    ]
    repairs = [f"duplicated cells: {', '.join(duplicate_ids)}"] * bool(duplicate_ids)
    repairs += [f"cells without metadata: {len(ids_without_metadata)}"] * bool(ids_without_metadata)
    return matches, repairs


def _select_original_index(
    cells: list[NotebookNode], indices: list[int], template: NotebookNode
) -> int:
    """Return the index of the cell to grade, and tag the other copies of an answer."""
    metadata = template.metadata.nbgrader
    if not metadata.solution:
        return indices[-1] if metadata.grade else indices[0]  # A test follows every answer.
    original_index = max(
        indices,
        key=lambda i: (cells[i].source != template.source, cells[i].id == metadata.grade_id),
    )
    for index in set(indices) - {original_index}:
        cells[index].metadata.tags = [COPY_TAG]
    return original_index


def _match_answers_by_position(
    cells: list[NotebookNode], templates: dict[str, NotebookNode], matches: dict[int, str]
) -> dict[int, str]:
    """Match an answer to the cell of its type that directly follows its recognised question."""
    indices = {grade_id: index for index, grade_id in matches.items()}
    return {
        index: grade_id
        for previous_id, grade_id in itertools.pairwise(templates)
        if grade_id not in indices
        and previous_id in indices
        and templates[grade_id].metadata.nbgrader.solution
        and (index := indices[previous_id] + 1) < len(cells)
        and index not in matches
        and cells[index].cell_type == templates[grade_id].cell_type
    }


def _restore_cell(cell: NotebookNode, template: NotebookNode) -> NotebookNode:
    """Return `template`, with the student's source unless the cell is read-only."""
    restored_cell = copy.deepcopy(template)
    restored_cell.id = cell.id
    if not template.metadata.nbgrader.locked:
        restored_cell.source = cell.source
        if "attachments" in cell and restored_cell.cell_type != "code":
            restored_cell.attachments = cell.attachments
    return restored_cell


def _insert_cells(
    cells: list[NotebookNode], templates: dict[str, NotebookNode], missing_ids: list[str]
) -> None:
    """Insert each missing cell next to its neighbours in the template.

    A test goes as late as that order allows, and so after any cell that the student added.
    """
    grade_ids = list(templates)
    for grade_id in missing_ids:
        cell, template_index = templates[grade_id], grade_ids.index(grade_id)
        metadata = cell.metadata.nbgrader
        present_ids = list(map(_get_grade_id, cells))
        if metadata.grade and not metadata.solution:
            later_indices = [
                present_ids.index(later_id)
                for later_id in grade_ids[template_index + 1 :]
                if later_id in present_ids
            ]
            index = later_indices[0] if later_indices else len(cells)
        else:
            index = present_ids.index(grade_ids[template_index - 1]) + 1 if template_index else 0
        if metadata.solution:  # A stub would overwrite the answer, or be graded "No response".
            cell.source = "# " * (cell.cell_type == "code") + MISSING_ANSWER_COMMENT
        cells.insert(index, cell)


def _get_grade_id(cell: NotebookNode) -> str | None:
    return (cell.metadata.get("nbgrader") or {}).get("grade_id")
