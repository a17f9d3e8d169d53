"""Execute a submission that may hold several copies of an answer."""

import copy
from typing import Any

from nbformat import NotebookNode, v4
from nbgrader.preprocessors import Execute
from nbgrader.utils import determine_grade, is_grade

from pca_lda_course.marking.nbgrader_plugins.repair import COPY_TAG


class ExecuteWithAndWithoutCopies(Execute):
    """Keeps the run that earns more: a copy may be the final answer, or scratch work."""

    def preprocess(self, nb: NotebookNode, resources: Any = None, km: Any = None) -> Any:
        variants = [nb]
        if any(map(_is_code_copy, nb.cells)):
            variants.append(notebook_without_copies := copy.deepcopy(nb))
            notebook_without_copies.cells = [
                v4.new_raw_cell(f"This copy was not run:\n\n{cell.source}")
                if _is_code_copy(cell)
                else cell
                for cell in notebook_without_copies.cells
            ]
        for variant in variants:
            super().preprocess(variant, resources, km)
        return max(variants, key=_sum_points), resources


def _is_code_copy(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and COPY_TAG in cell.metadata.get("tags", [])


def _sum_points(notebook: NotebookNode) -> float:
    return sum(determine_grade(cell)[0] or 0 for cell in notebook.cells if is_grade(cell))
