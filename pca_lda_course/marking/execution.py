"""Run a submission's cells in IPython, and record the result of each check.

This runs the student's code, so it belongs in a process of its own.
"""

import contextlib
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from helpers.exercises import get_lesson
from helpers.teaching.checker.exception_hints import TIMEOUT
from helpers.teaching.checker.function_checker import Exercise
from helpers.teaching.checker.problem import CheckResult
from pca_lda_course.course import get_lesson_names
from pca_lda_course.marking.submission import Cell, Submission

MAX_DETAIL_LENGTH = 300
UNDEFINED_NAME_PATTERN = re.compile(r"name '(\w+)' is not defined")


class Mark(NamedTuple):
    """A row of marks.csv."""

    lesson: str
    exercise: str
    status: str
    mistake: str = ""
    detail: str = ""


@dataclass(frozen=True)
class Failure:
    """Why a step did not finish. `mistake` is a short name, such as an exception's."""

    mistake: str
    message: str
    status: str = "broken"


type Result = CheckResult | Failure


class MarkingShell(InteractiveShell):
    """IPython with no front end. It skips system commands, so `%pip` installs nothing."""

    def system(self, cmd: str) -> None:
        """Skip the command."""

    def ask_exit(self) -> None:
        """Continue with the next cell after `exit()`."""

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        """Keep the Agg backend after `%matplotlib`."""
        return None, "agg"


@contextlib.contextmanager
def open_shell() -> Iterator[InteractiveShell]:
    """Yield a new shell, whose profile is in the working directory."""
    config = Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.xmode = "Minimal"
    config.DisplayFormatter.active_types = ["text/plain"]
    shell = MarkingShell.instance(config=config, ipython_dir=".ipython")
    plt.switch_backend("agg")
    try:
        yield shell
    finally:
        shell.cleanup()
        MarkingShell.clear_instance()


class SubmissionRunner:
    """Runs a submission in steps: each cell, and each check that a cell omits.

    on_step: called with the name of each step before it starts.
    aborted_steps: the steps that ended an earlier process. They fail without running again.
    """

    def __init__(
        self,
        submission: Submission,
        shell: InteractiveShell,
        on_step: Callable[[str], object] = lambda step: None,
        aborted_steps: Mapping[str, Failure] = {},
    ) -> None:
        self.cell_failures: dict[Cell, Failure] = {}
        self._submission, self._shell = submission, shell
        self._on_step, self._aborted_steps = on_step, aborted_steps
        self._results: dict[str, tuple[Cell, Result]] = {}

    def run_cells(self) -> list[Mark]:
        """Run the cells in order, and return a mark for each of the submission's problems."""
        _pop_check_results()
        for cell in self._submission.cells:
            results = self._run_cell(cell)
            self._results |= {name: (cell, result) for name, result in results.items()}
        for name, (cell, result) in list(self._results.items()):
            if self._may_depend_on_later_cell(cell, result):
                retry_result = self._run_cell(cell, attempt=2).get(name)
                if retry_result and retry_result.status == "passed":
                    self._results[name] = cell, retry_result
        return [
            self._get_mark(lesson, name)
            for name, lesson in self._submission.lesson_by_problem.items()
        ]

    def _run_cell(self, cell: Cell, attempt: int = 1) -> dict[str, Result]:
        """Return the result of each problem that `cell` checks or defines."""
        step = f"code cell {cell.number}" + " (second run)" * (attempt > 1)
        lesson_by_problem = self._submission.lesson_by_problem
        previous_bindings = {name: self._shell.user_ns.get(name) for name in cell.defined_names}
        failure = self._start_step(step) or self._execute(cell)
        if failure:
            self.cell_failures[cell] = failure
        results = _pop_check_results()
        unchecked_names = (cell.defined_names | cell.checked_names) - results.keys()
        for name in sorted(unchecked_names & lesson_by_problem.keys()):
            problem = get_lesson(lesson_by_problem[name]).get_problem(name)
            function = self._shell.user_ns.get(name)
            if not isinstance(problem, Exercise):
                if failure and name in cell.checked_names:
                    results[name] = failure
            elif (
                name in previous_bindings
                and function is not previous_bindings[name]
                and callable(function)
            ):
                abort_failure = self._start_step(f"{name} in {step}")
                results[name] = abort_failure or problem.check(function)
            elif name in previous_bindings and failure:
                results[name] = failure
        return results

    def _start_step(self, step: str) -> Failure | None:
        self._on_step(step)
        return self._aborted_steps.get(step)

    def _execute(self, cell: Cell) -> Failure | None:
        result = self._shell.run_cell(cell.source, store_history=True)
        plt.close("all")  # As Jupyter's inline backend does.
        if result.success:
            return None
        error = result.error_before_exec or result.error_in_exec
        name = type(error).__name__
        return Failure(name, f"{name} in code cell {cell.number}: {error}"[:MAX_DETAIL_LENGTH])

    def _may_depend_on_later_cell(self, cell: Cell, result: Result) -> bool:
        """Return whether the student may have run `cell` after cells that follow it."""
        if result.status == "passed" or result.mistake == TIMEOUT.name:
            return False
        name_error_match = UNDEFINED_NAME_PATTERN.search(result.message)
        is_defined_now = name_error_match is not None and name_error_match[1] in self._shell.user_ns
        return is_defined_now or cell.saved_status == "passed"

    def _get_mark(self, lesson: str, name: str) -> Mark:
        if name not in self._results:
            return Mark(lesson, name, "missing", detail="No cell defines or concludes it.")
        cell, result = self._results[name]
        if result.status != "passed" and (cause := self._find_cause(cell, result)):
            result = cause
        status = "broken" if result.mistake == TIMEOUT.name else result.status
        detail = result.message
        if status != "passed" and cell.saved_status == "passed":
            detail = f"The saved output says Correct, but the saved code does not pass. {detail}"
        return Mark(lesson, name, status, result.mistake, detail)

    def _find_cause(self, cell: Cell, result: Result) -> Failure | None:
        """Return the failure of an earlier cell that left undefined a name that `result` needs."""
        if not (name_error_match := UNDEFINED_NAME_PATTERN.search(result.message)):
            return None
        name = name_error_match[1]
        binding_pattern = rf"(import|as|def|class) (.*, *)?{name}\b|\b{name}\b[\w, ]*=[^=]"
        causes = (
            failure
            for other_cell, failure in self.cell_failures.items()
            if other_cell.number < cell.number and re.search(binding_pattern, other_cell.source)
        )
        return next(causes, None)


def _pop_check_results() -> dict[str, Result]:
    """Return and clear what `check` and `conclude` have recorded since the last call."""
    results: dict[str, Result] = {}
    for lesson in map(get_lesson, get_lesson_names()):
        results |= lesson.verdicts
        lesson.verdicts.clear()
    return results
