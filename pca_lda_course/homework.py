"""The checker inside an nbgrader test cell, which earns its points unless it raises."""

import contextlib
import inspect
import io
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from helpers.teaching import feedback_html
from helpers.teaching.checker.code_inspection import iter_instructions
from helpers.teaching.checker.comparison import is_close
from helpers.teaching.checker.exception_hints import TIMEOUT, format_exception
from helpers.teaching.checker.execution import (
    ExecutionTimeout,
    Function,
    call_silently,
    call_with_timeout,
    is_satisfied,
)
from helpers.teaching.checker.function_checker import Exercise
from helpers.teaching.checker.problem import CheckResult, Problem
from helpers.teaching.checker.result_hints import format_value
from helpers.teaching.checker.task_checker import Task, run_analysis
from helpers.teaching.lesson import display

EXAMPLE_TOLERANCE = 1e-3  # An example's expected value may have only four significant figures.
STUB_TIMEOUT_SECONDS = 0.5
PROBLEM_WITHOUT_HELP = Problem(solution=print)  # A built-in has no source to show as a solution.
ALLOWED_PACKAGES = sys.stdlib_module_names | {"numpy", "__main__"}


@dataclass(kw_only=True)
class HomeworkExercise(Exercise):
    """numpy_only: refuse an answer that uses a package beyond NumPy and the standard library."""

    numpy_only: bool = False


def exercise(name: str, **settings: Any) -> Callable[[Function], Exercise]:
    """Decorate the reference for the student's function `name`. See `HomeworkExercise`."""

    def register(solution: Function) -> Exercise:
        solution.__name__ = name
        return HomeworkExercise(solution=solution, **settings)

    return register


def task(**settings: Any) -> Callable[[Function], Task]:
    """Decorate an analysis that returns, by name, the variables that the student must set."""
    return lambda solution: Task(solution=solution, **settings)


def mark(problem: Exercise | Task) -> None:
    """Check the calling notebook's answer, display the result, and raise unless it passes."""
    namespace = sys._getframe(1).f_globals
    # stdout could reveal the hidden inputs, and nbgrader fails a test that writes to stderr.
    with contextlib.redirect_stderr(io.StringIO()), contextlib.redirect_stdout(io.StringIO()):
        if isinstance(problem, Task):
            result = _check_findings(problem, namespace)
        else:
            result = _check_function(problem, namespace)
    display(feedback_html.render_feedback(PROBLEM_WITHOUT_HELP, result))
    if result.status != "passed":
        raise AssertionError(f"No points: {result.mistake or result.status}.")


def try_example(function: Function, *arguments: Any, gives: Any, numpy_only: bool = False) -> None:
    """The visible test of a function: raise unless `function(*arguments)` is close to `gives`."""
    with contextlib.redirect_stderr(io.StringIO()):
        result = call_with_timeout(function, arguments)
    if isinstance(result, NotImplementedError):
        raise AssertionError("Replace `raise NotImplementedError()` above with your own code.")
    if isinstance(result, ExecutionTimeout):
        raise AssertionError(TIMEOUT.message)
    if isinstance(result, BaseException):
        raise AssertionError(format_exception(result, function))
    if numpy_only and (message := _describe_forbidden_packages(function)):
        raise AssertionError(message)
    if not is_satisfied(is_close, result, gives, EXAMPLE_TOLERANCE):
        raise AssertionError(f"Expected:\n{format_value(gives)}\nYours:\n{format_value(result)}")
    _print_unless_autograding("Right on this example. The points depend on other inputs too.")


def require(*names: str) -> None:
    """The visible test of a task: raise unless the notebook has set each of `names`."""
    namespace = sys._getframe(1).f_globals
    if missing_names := [name for name in names if namespace.get(name, ...) is ...]:
        raise AssertionError(f"Still to set, in the cell above: {', '.join(missing_names)}.")
    _print_unless_autograding("Every variable is set. Their values are checked after you hand in.")


def _print_unless_autograding(message: str) -> None:
    if os.environ.get("NBGRADER_EXECUTION") != "autograde":
        print(message)


def _check_findings(task: Task, namespace: dict[str, Any]) -> CheckResult:
    result = task.check({name: namespace.get(name, ...) for name in run_analysis(task.solution)})
    if result.status == "not attempted":
        message = "None of the variables was set. Did the cell above finish?"
    else:
        message = result.message.replace(", or open the hint", "")
    return CheckResult(result.status, message, result.mistake)


def _check_function(exercise: Exercise, namespace: dict[str, Any]) -> CheckResult:
    name = exercise.solution.__name__
    attempt = namespace.get(name)
    if not callable(attempt):
        message = f"There is no function `{name}`. Was it renamed, or did its cell end in an error?"
        return CheckResult("wrong", message, "function missing")
    first_result = call_silently(attempt, exercise.cases()[0], STUB_TIMEOUT_SECONDS)
    if isinstance(first_result, NotImplementedError):
        return CheckResult("not attempted", "The function still raises `NotImplementedError`.")
    is_numpy_only = isinstance(exercise, HomeworkExercise) and exercise.numpy_only
    if is_numpy_only and (violation := _describe_forbidden_packages(attempt)):
        return CheckResult("wrong", violation, "uses another library")
    return exercise.check(attempt)


def _describe_forbidden_packages(function: Function) -> str:
    """Name the packages that `function` and its helpers must not use, or return ""."""
    modules, functions = set(), [inspect.unwrap(function)]
    for current_function in filter(inspect.isfunction, functions):
        for instruction in iter_instructions(current_function.__code__):
            if instruction.opname == "IMPORT_NAME":
                modules.add(instruction.argval)
            elif instruction.opname == "LOAD_GLOBAL":
                value = current_function.__globals__.get(instruction.argval)
                if getattr(value, "__globals__", None) is not current_function.__globals__:
                    modules.add(getattr(inspect.getmodule(value), "__name__", "builtins"))
                elif value not in functions:
                    functions.append(value)
    packages = sorted({module.partition(".")[0] for module in modules} - ALLOWED_PACKAGES)
    return f"It uses {', '.join(packages)}. Write this function with NumPy alone." * bool(packages)
