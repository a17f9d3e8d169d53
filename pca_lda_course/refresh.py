"""`pca-lda-course refresh`: re-run notebooks, save their outputs and stamp them as published."""

import argparse
import ast
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from helpers._files import replace_file
from helpers.teaching.explorer_html import WIDGET_MIME_TYPE
from pca_lda_course import course, notebooks
from pca_lda_course.contents import LESSONS, PROJECTS, SOLUTIONS

NOTEBOOK_METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
    # For presenting; notebooks/rise.css does the rest.
    "rise": {
        "auto_select": "none",
        "center": False,
        "controls": False,
        "margin": 0,
        "slideNumber": "c/t",
        "theme": "serif",  # The default fetches its fonts from the internet.
        "transition": "none",
    },
}


def refresh_notebook(path: Path, accept_stubs: bool = False) -> list[NotebookNode]:
    """Execute and save the notebook at `path`, and return the cells that may hold answers.

    It is stamped only if there are none. If execution or saving fails, the file is unchanged.
    With `accept_stubs`, a cell counts as answered only if its check does not say "not attempted".
    """
    notebook = notebooks.parse_notebook(path.read_bytes())
    NotebookClient(
        notebook,
        kernel_name="python3",
        resources={"metadata": {"path": path.parent}},
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
    ).execute()
    notebook.metadata.update(nbformat.from_dict(NOTEBOOK_METADATA))
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            # Without its kernel a widget renders as an error, so only its plain text is saved.
            output.get("data", {}).pop(WIDGET_MIME_TYPE, None)
    problem_cells = notebooks.get_problem_cells(notebook)
    answered_cells = [
        cell
        for cell in notebooks.get_stub_cells(notebook)
        if (cell in problem_cells and notebooks.get_saved_status(cell) != "not attempted")
        or (not accept_stubs and _is_stub_filled_in(cell))
    ]
    if not answered_cells:
        # A round trip drops the transient metadata that would not match the checksum.
        notebook = nbformat.reads(nbformat.writes(notebook), as_version=4)
        notebooks.stamp_notebook(notebook)
    replace_file(path, f"{nbformat.writes(notebook)}\n".encode())
    return answered_cells


def _is_stub_filled_in(cell: NotebookNode) -> bool:
    """Return whether `cell` changes a recorded setting, or adds code to a recorded stub."""
    if cell.source == (stub := notebooks.get_stub(cell)):
        return False
    try:
        source_tree, stub_tree = ast.parse(cell.source), ast.parse(stub)
    except SyntaxError:
        return True
    if "settings" in cell.metadata.tags:
        return ast.dump(source_tree) != ast.dump(stub_tree)
    return _count_operands(source_tree) > _count_operands(stub_tree)


def _count_operands(tree: ast.Module) -> int:
    """Count the variables read and the literals, apart from `...` placeholders."""
    return sum(
        (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load))
        or (isinstance(node, ast.Constant) and node.value is not ...)
        for node in ast.walk(tree)
    )


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="pca-lda-course refresh", description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, help="default: the whole course")
    parser.add_argument(
        "--accept-stubs",
        action="store_true",
        help="publish the code that you added to a stub, and the settings that you changed",
    )
    options = parser.parse_args(arguments)
    paths = options.notebooks or [
        course.get_lesson_path(name, Path()) for name in LESSONS + PROJECTS + SOLUTIONS
    ]
    if missing_paths := [path for path in paths if not path.is_file()]:
        parser.error(
            f"{missing_paths[0]} does not exist. Run this from the project's root directory."
        )
    course.back_up_lessons()
    for path in paths:
        try:
            answered_cells = refresh_notebook(path, options.accept_stubs)
        except (CellExecutionError, OSError, ValueError) as error:
            sys.exit(f"Cannot refresh {path}, which is unchanged: {error}")
        print(f"refreshed {path}")
        if answered_cells and path.resolve().parent.name != "solutions":
            print("  NOT stamped as published, because these cells may hold answers:")
            for cell in answered_cells:
                print("    " + cell.source.strip().partition("\n")[0])
            print(
                '  Every check must say "Not attempted yet." '
                "If the cells are new stubs or settings, add --accept-stubs."
            )
