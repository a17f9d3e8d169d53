"""Run an exercise's cell as Jupyter would. In Pyodide, only NumPy and `helpers` are installed."""

import ast
import contextlib
import contextvars
import copy
import gzip
import importlib
import io
import json
import linecache
import pickle
import re
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from types import FunctionType, ModuleType
from typing import Any

from helpers.exercises import get_lesson
from helpers.teaching import lesson
from helpers.teaching.checker.execution import ExecutionTimeout, Namespace, call_with_timeout

Output = dict[str, Any]  # In the notebook format.

CELL_FILE_NAME = "<this cell>"
IMPORT_PATTERN = re.compile(r"^\s*(?:from|import)\s+([\w.]+)", re.MULTILINE)
NAME_ERROR_PATTERN = re.compile(r"name '(\w+)' is not defined")
TIMEOUT_MESSAGE = "The cell was still running after several seconds. Does every loop end?\n"
MISSING_MODULE_MESSAGE = (
    "This page has NumPy and Python's own modules. Other libraries need JupyterLab.\n"
)


class LessonRuntime:
    """`lesson_json` is the page's description of its lesson, and `snapshots` the recorder's file.

    `report_progress` receives a message before each cell runs, so that a hang can be attributed.
    """

    def __init__(
        self, lesson_json: str, snapshots: bytes, report_progress: Callable[[str], None]
    ) -> None:
        description = json.loads(lesson_json)
        self._exercises, self._lesson = description["exercises"], get_lesson(description["name"])
        self._snapshots = pickle.loads(gzip.decompress(snapshots))
        self._report_progress = report_progress

    def run_cells(self, sources_json: str) -> str:
        """Run the first exercises' sources, and return the last one's status and outputs as JSON.

        Every call starts from a new namespace, so a verdict depends only on these sources.
        """
        *earlier_sources, source = json.loads(sources_json)
        namespace: Namespace = {"__name__": "__main__", "display": print}
        notices = ""
        for index, earlier_source in enumerate(earlier_sources):
            notices += self._run_earlier_cell(index, earlier_source, namespace)
        self._report_progress("Checking…")
        status, outputs = self._run_checked_cell(len(earlier_sources), source, namespace)
        outputs = [*_create_stream("stderr", notices), *outputs]
        return json.dumps({"status": status, "outputs": outputs})

    def _run_earlier_cell(self, index: int, source: str, namespace: Namespace) -> str:
        """Run a cell without its check or its output, and return a notice if it fails."""
        name = self._exercises[index]["name"]
        self._report_progress(f"Running the earlier exercise {name}…")
        self._run_setup(index, namespace)
        namespace["check"] = lambda attempt: None
        with _capture_text(), _isolate_modules(source):
            error_text = _run_source(source, f"<{name}>", namespace)
        if not error_text:
            return ""
        cause = error_text.strip().splitlines()[-1]
        return f"The earlier exercise {name} did not run to its end. Fix its cell: {cause}\n"

    def _run_checked_cell(
        self, index: int, source: str, namespace: Namespace
    ) -> tuple[str, list[Output]]:
        name = self._exercises[index]["name"]
        setup_text = self._run_setup(index, namespace)
        namespace.pop(name, None)
        namespace["check"] = self._lesson.check
        self._lesson.verdicts.clear()
        with (
            _capture_text() as text_buffer,
            _capture_displays() as bundles,
            _isolate_modules(source),
        ):
            error_text = _run_source(source, CELL_FILE_NAME, namespace)
            if not error_text and name not in namespace:
                print(f"This cell does not define {name}, so nothing was checked.")
            elif not error_text and name not in self._lesson.verdicts:  # `check` has been deleted.
                error_text = _run_source(f"check({name})", "<check>", namespace)
        result = self._lesson.verdicts.get(name)
        error_text += self._explain_missing_names(
            index, error_text + (result.message if result else "")
        )
        status = result.status if result else "wrong" if error_text else "not attempted"
        return status, [
            *_create_stream("stdout", setup_text + text_buffer.getvalue()),
            *({"output_type": "display_data", "data": data, "metadata": {}} for data in bundles),
            *_create_stream("stderr", error_text),
        ]

    def _run_setup(self, index: int, namespace: Namespace) -> str:
        """Replay the lesson's cells between exercise `index` and the one before, where possible.

        Returns what they print, such as which solutions `use_solutions` has supplied.
        """
        with _capture_text() as text_buffer, _isolate_modules(""):
            for statement in self._exercises[index]["setup"]:
                with contextlib.suppress(ImportError, NameError):
                    exec(statement, namespace)
        variables = self._get_snapshot(index)["variables"]
        previous_variables = self._get_snapshot(index - 1)["variables"] if index else {}
        for name in previous_variables.keys() - variables.keys():
            namespace.pop(name, None)
        for name, value in variables.items():
            if name not in previous_variables or previous_variables[name] is not value:
                namespace[name] = copy.deepcopy(value)
        return text_buffer.getvalue()

    def _explain_missing_names(self, index: int, error_text: str) -> str:
        if "ModuleNotFoundError" in error_text:
            return MISSING_MODULE_MESSAGE
        match = NAME_ERROR_PATTERN.search(error_text)
        if not match or match[1] in self._lesson.exercises:
            return ""
        if match[1] not in self._get_snapshot(index)["names"]:
            return ""
        return (
            f"{match[1]} exists in JupyterLab, but not on this page, which has only NumPy and the "
            "lesson's small arrays. The exercise does not need it.\n"
        )

    def _get_snapshot(self, index: int) -> dict[str, Any]:
        return self._snapshots[self._exercises[index]["cellIndex"]]


@contextlib.contextmanager
def _isolate_modules(source: str) -> Iterator[None]:
    """Undo changes to modules' attributes, such as `np.cumsum = 1`, and to interpreter settings."""
    # A module must be loaded before the snapshot. NumPy loads `random` on first use.
    for name in ["numpy.random", *IMPORT_PATTERN.findall(source)]:
        with contextlib.suppress(ImportError, TypeError):  # TypeError: a relative import.
            importlib.import_module(name)
    modules = [module for module in sys.modules.values() if isinstance(module, ModuleType)]
    snapshots = [(vars(module), vars(module).copy()) for module in modules]
    recursion_limit = sys.getrecursionlimit()
    with warnings.catch_warnings():
        try:
            yield
        finally:
            for attributes, snapshot in snapshots:
                attributes.update(snapshot)
            for attributes, snapshot in snapshots:
                for name in attributes.keys() - snapshot.keys():
                    if not isinstance(attributes[name], ModuleType):  # A new submodule stays.
                        del attributes[name]
            sys.setrecursionlimit(recursion_limit)


@contextlib.contextmanager
def _capture_text() -> Iterator[io.StringIO]:
    with (
        contextlib.redirect_stdout(text_buffer := io.StringIO()),
        contextlib.redirect_stderr(text_buffer),
    ):
        yield text_buffer


@contextlib.contextmanager
def _capture_displays() -> Iterator[list[dict[str, str]]]:
    """Collect the MIME bundles that the checker would send to Jupyter."""
    bundles: list[dict[str, str]] = []
    original_display, lesson.display = lesson.display, lambda bundle: bundles.append(bundle)
    try:
        yield bundles
    finally:
        lesson.display = original_display


def _run_source(source: str, file_name: str, namespace: Namespace) -> str:
    """Execute `source` in `namespace`, and return the error message, which is empty on success."""
    linecache.cache[file_name] = (len(source), None, source.splitlines(keepends=True), file_name)
    try:
        # As at Python's prompt, the value of a bare expression is printed.
        code = compile(ast.Interactive(ast.parse(source, file_name).body), file_name, "single")
    except (SyntaxError, ValueError) as syntax_error:
        return "".join(traceback.format_exception_only(syntax_error))
    # NumPy keeps `seterr` and `set_printoptions` in context variables.
    error = contextvars.copy_context().run(call_with_timeout, FunctionType(code, namespace), ())
    if error is None:
        return ""
    if isinstance(error, ExecutionTimeout):
        return TIMEOUT_MESSAGE
    frames = traceback.extract_tb(error.__traceback__)
    cell_frames = [frame for frame in frames if frame.filename == file_name]
    return "".join(traceback.format_list(cell_frames) + traceback.format_exception_only(error))


def _create_stream(name: str, text: str) -> list[Output]:
    return [{"output_type": "stream", "name": name, "text": text}] if text else []
