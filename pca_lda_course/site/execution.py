"""Execute a lesson with its exercises blank, so that no saved output is published."""

import copy
import functools
import hashlib
import importlib.metadata
import json
import os
import re
import shutil
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
import zmq
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from sphinx.errors import ExtensionError
from traitlets.config import Config

from helpers._files import replace_file
from helpers.teaching.explorer_html import WIDGET_MIME_TYPE
from pca_lda_course import course, notebooks
from pca_lda_course.refresh import NOTEBOOK_METADATA

LIBRARIES = ("matplotlib", "numpy", "pandas", "pillow", "scikit-learn", "scipy", "seaborn")
THREAD_LIMITS = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}  # Kernels run in parallel.
ENCRYPTION_CONFIG = {"transport_encryption": "auto"}
PASSED_CALL_PATTERN = re.compile(r"\bpassed\(")


class Recording(NamedTuple):
    """The by-products of executing a lesson.

    directory: holds the files that `Recorder` saved.
    solved_outputs: per code cell, the outputs that it has once the exercises are solved. Empty
        unless the cell demonstrates the learner's own function.
    """

    directory: Path
    solved_outputs: list[list[NotebookNode]]


def get_tags(cell: NotebookNode) -> set[str]:
    return set(cell.metadata.get("tags", []))


def read_blank_notebook(path: Path) -> NotebookNode:
    """Return the notebook at `path` without its answers, outputs or JupyterLab's metadata."""
    try:
        notebook = notebooks.parse_notebook(path.read_bytes())
    except Exception as error:  # The type that nbformat raises depends on the corruption.
        raise ExtensionError(f"{path} is not a readable notebook: {error}") from None
    notebooks.remove_answers(notebook)
    for cell in notebooks.get_problem_cells(notebook):
        if "stub" not in cell.metadata.get(notebooks.METADATA_KEY, {}):
            raise ExtensionError(
                f"{path} has an exercise with no recorded stub, so it may hold an answer. If it is "
                "blank, run `pca-lda-course refresh` on it. Otherwise move it aside, and take a "
                "new copy with `pca-lda-course fresh`."
            )
    for cell in notebooks.get_code_cells(notebook):
        cell.outputs, cell.execution_count = [], None
    notebook.metadata = nbformat.from_dict(NOTEBOOK_METADATA)
    return notebook


def execute_lesson(notebook: NotebookNode, name: str, cache_directory: Path) -> Recording:
    """Fill in the outputs of `notebook`, from the cache unless its code or a dependency changed."""
    cells = notebooks.get_code_cells(notebook)
    code = json.dumps([[cell.source, sorted(get_tags(cell))] for cell in cells])
    cache_key = hashlib.sha256(_hash_dependencies() + code.encode()).hexdigest()[:12]
    directory = cache_directory / name / cache_key
    outputs_path = directory / "outputs.json"
    if not outputs_path.is_file():
        shutil.rmtree(directory.parent, ignore_errors=True)
        directory.mkdir(parents=True)
        # Written last and atomically, so that an interrupted run is never reused.
        replace_file(outputs_path, json.dumps(_execute_cells(cells, name, directory)).encode())
    outputs = nbformat.from_dict(json.loads(outputs_path.read_bytes()))
    for execution_count, (cell, cell_outputs) in enumerate(zip(cells, outputs["blank"]), start=1):
        cell.outputs, cell.execution_count = cell_outputs, execution_count
        for output in cell.outputs:
            output.get("data", {}).pop(WIDGET_MIME_TYPE, None)
            if "execution_count" in output:
                output.execution_count = execution_count
    notebooks.stamp_notebook(notebook)
    return Recording(directory, outputs["solved"])


def _iter_instrumented_cells(
    cells: list[NotebookNode], name: str, output_directory: Path
) -> Iterator[NotebookNode]:
    """Yield copies of `cells`, interleaved with the calls to a `Recorder`."""
    yield new_code_cell(
        "from pca_lda_course.site.recorder import Recorder as _Recorder\n"
        f"_recorder = _Recorder({str(output_directory)!r}, globals())"
    )
    for index, cell in enumerate(cells):
        tags = get_tags(cell)
        if "library-only" in tags:
            yield new_code_cell("_recorder.enable_figure_descriptions()")
        yield copy.deepcopy(cell)
        for tag in tags & {"explorer", "exercise"}:
            yield new_code_cell(f"_recorder.record_{tag}({index})")
        if "yours" in tags and PASSED_CALL_PATTERN.search(cell.source):
            yield new_code_cell(f"_recorder.bind_solutions({name!r})")
            yield new_code_cell(cell.source, id=f"solved-{index}")
            yield new_code_cell("_recorder.restore_namespace()")
    yield new_code_cell("_recorder.save_snapshots()")


def _execute_cells(cells: list[NotebookNode], name: str, output_directory: Path) -> dict[str, Any]:
    notebook = nbformat.v4.new_notebook(
        cells=list(_iter_instrumented_cells(cells, name, output_directory))
    )
    # The kernel sees only the tables that ship, so that it cannot display a private one.
    with tempfile.TemporaryDirectory() as root:
        (working_directory := Path(root, "notebooks", name).parent).mkdir(parents=True)
        Path(root, "data").mkdir()
        for path in _get_shipped_data_paths():
            shutil.copy(path, Path(root, "data"))
        client = NotebookClient(
            notebook,
            kernel_name="python3",
            resources={"metadata": {"path": working_directory}},
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            config=Config(KernelManager=ENCRYPTION_CONFIG if zmq.has("curve") else {}),
        )
        try:
            client.execute(env=os.environ | THREAD_LIMITS)
        except CellExecutionError as error:
            raise ExtensionError(f"{name}.ipynb fails on the course's own data. {error}") from None
    outputs = {cell.id: cell.outputs for cell in notebook.cells}
    return {
        "blank": [outputs[cell.id] for cell in cells],
        "solved": [outputs.get(f"solved-{index}", []) for index in range(len(cells))],
    }


def _get_shipped_data_paths() -> list[Path]:
    pyproject = tomllib.loads((course.SOURCE_DIRECTORY / "pyproject.toml").read_text("utf-8"))
    paths = pyproject["tool"]["hatch"]["build"]["include"]
    return [course.SOURCE_DIRECTORY / path[1:] for path in paths if path.startswith("/data/")]


@functools.cache
def _hash_dependencies() -> bytes:
    """Return a digest of everything but a lesson's own code that its outputs depend on."""
    digest = hashlib.sha256(" ".join(map(importlib.metadata.version, LIBRARIES)).encode())
    paths = [
        *course.PACKAGE_DIRECTORY.rglob("*.py"),
        *course.PACKAGE_DIRECTORY.rglob("*.toml"),
        *(Path(__file__).with_stem(stem) for stem in ("execution", "recorder", "frames")),
        *(path for path in _get_shipped_data_paths() if path.suffix != ".md"),
    ]
    for path in sorted(paths):
        digest.update(path.read_bytes())
    return digest.digest()
