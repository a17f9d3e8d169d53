"""Check a learner's class, one stage at a time."""

import ast
import inspect
import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from helpers.teaching.checker import code_inspection, exception_hints
from helpers.teaching.checker.comparison import is_close
from helpers.teaching.checker.execution import ExecutionTimeout, call_silently, is_satisfied
from helpers.teaching.checker.function_checker import Exercise
from helpers.teaching.checker.problem import CheckResult, Diagnosis, format_signature
from helpers.teaching.checker.result_hints import format_table

CLASS_EXPLANATIONS = {
    r"\w\.(\w+)\(\) takes .*positional arguments? but": Diagnosis(
        "too many arguments",
        "`{0}` was given more arguments than it takes. A method needs `self` first, and then "
        "every argument in the table, used or not.",
    ),
    r"\w\(\) takes no arguments": Diagnosis(
        "no constructor", "The class has no `__init__`. That name has two underscores on each side."
    ),
}
MISSING_ATTRIBUTE = Diagnosis(
    "missing attribute",
    "The object has no `{0}`. Check the spelling. A value is kept only if it is stored on `self`, "
    "and a method must be indented inside the class.",
)


@dataclass(frozen=True)
class Stage:
    """`collect_values(cls)` returns values by description. Each must equal the solution's."""

    name: str
    requirement: str
    collect_values: Callable[[Any], dict[str, Any]]


class StageFailure(NamedTuple):
    """The first observation that differs from the solution's. `actual` may be an exception."""

    stage_index: int
    description: str
    actual: Any
    expected: Any


@dataclass(kw_only=True)
class ClassExercise(Exercise):
    """An exercise whose solution and mistakes are classes."""

    stages: Sequence[Stage]
    cases: Callable[[], Sequence[Any]] = tuple

    @property
    def source(self) -> str:
        """The solution's source code, without its annotations."""
        lines = inspect.getsource(self.solution).splitlines()
        for node in ast.walk(ast.parse("\n".join(lines))):
            if isinstance(node, ast.FunctionDef):
                lines[node.lineno - 1] = f"    {format_signature(node)}"
        return "\n".join([*lines, ""])

    def check(self, attempt: Any) -> CheckResult:
        if not isinstance(attempt, type):
            return CheckResult("wrong", "This one is a `class`, and not a function.", "not a class")
        methods = _get_learner_methods(attempt)
        namespace = methods[0].__globals__ if methods else None
        references = code_inspection.collect_references(attempt, namespace)
        if diagnosis := code_inspection.find_forbidden_name(references, self.forbidden):
            return CheckResult("wrong", diagnosis.message, diagnosis.name)
        if not methods:
            return CheckResult("not attempted", self._describe_progress(0))
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            if failure := self._find_failure(attempt):
                name, message = self._diagnose(failure, attempt)
                progress = self._describe_progress(failure.stage_index)
                return CheckResult("wrong", f"{progress}\n{message}", name)
        return CheckResult("passed", f"All {len(self.stages)} stages pass.")

    def _describe_progress(self, index: int) -> str:
        passed_names = ", ".join(stage.name for stage in self.stages[:index])
        prefix, stage = f"Passed: {passed_names}.\n" if index else "", self.stages[index]
        return f"{prefix}Stage {index + 1} of {len(self.stages)}, {stage.name}: {stage.requirement}"

    def _find_failure(self, attempt: Any) -> StageFailure | None:
        namespace = _get_learner_methods(attempt)[0].__globals__
        for index, stage in enumerate(self.stages):
            observations = call_silently(stage.collect_values, (attempt,), namespace=namespace)
            if isinstance(observations, BaseException):
                return StageFailure(index, "", observations, None)
            for description, expected in stage.collect_values(self.solution).items():
                if not is_satisfied(is_close, observations[description], expected, self.tolerance):
                    return StageFailure(index, description, observations[description], expected)
        return None

    def _diagnose(self, failure: StageFailure, attempt: type) -> Diagnosis:
        index, description, actual, expected = failure
        stage_name = self.stages[index].name
        if isinstance(actual, ExecutionTimeout):
            return exception_hints.TIMEOUT
        if isinstance(actual, BaseException):
            pattern = rf"'{re.escape(attempt.__name__)}' object has no attribute '(\w+)'"
            explanations = CLASS_EXPLANATIONS | {pattern: MISSING_ATTRIBUTE}
            diagnosis = exception_hints.explain_exception(
                actual, explanations | exception_hints.EXPLANATIONS
            )
            name, message = diagnosis or (f"exception in {stage_name}", "")
            location = exception_hints.format_exception(actual, _get_learner_methods(attempt)[0])
            return Diagnosis(name, f"{location}\n{message}".strip())
        for mistake in self.mistakes:
            known_failure = self._find_failure(mistake.example)
            if (
                known_failure
                and known_failure[:2] == failure[:2]
                and is_satisfied(is_close, actual, known_failure.actual)
            ):
                return Diagnosis(mistake.name, mistake.hint)
        message = f"Look again at {description}."
        if not isinstance(expected, bool | np.bool_):
            message += "\n" + format_table([("expected", expected), ("yours", actual)])
        return Diagnosis(f"wrong in {stage_name}", message)


def _get_learner_methods(attempt: type) -> list[FunctionType]:
    """Return the methods of `attempt` and its bases, apart from scikit-learn's."""
    methods = code_inspection.get_functions(attempt)
    return [method for method in methods if not str(method.__module__).startswith("sklearn.")]
