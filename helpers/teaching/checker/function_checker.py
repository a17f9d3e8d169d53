"""Check a learner's function, and diagnose the mistake in it."""

import ast
import contextlib
import copy
import functools
import io
import itertools
import pickle
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from helpers.teaching.checker import code_inspection, exception_hints, result_hints
from helpers.teaching.checker.comparison import flatten_numbers, has_many_decimals, is_close
from helpers.teaching.checker.execution import (
    Arguments,
    ExecutionTimeout,
    Function,
    call_silently,
    call_trusted,
    call_with_timeout,
    get_namespace,
    is_satisfied,
)
from helpers.teaching.checker.problem import CheckResult, Diagnosis, Problem, parse_function
from helpers.teaching.checker.solution_variants import iter_variants
from helpers.teaching.checker.statement_hints import find_faulty_statement

MAX_VARIANT_INPUT_SIZE = 5_000  # Numbers in a case. A wrong variant can need the square of this.


@dataclass(kw_only=True)
class Exercise(Problem):
    """A function to write, with its test cases.

    cases: returns one tuple of arguments per test case.
    example: returns arguments small enough to work through by hand.
    view: `view(result, *arguments)` normalises whatever is arbitrary in a result, such as a sign.
    forbidden: the names of library functions that would do the exercise for the learner.
    needs: a library beyond NumPy that the exercise requires.
    lesson_exercises: all exercises of the same lesson, by name and in order.
    """

    cases: Callable[[], Sequence[Arguments]]
    example: Callable[[], Arguments] | None = None
    view: Function | None = None
    tolerance: float = 1e-6
    forbidden: Sequence[str] = ()
    needs: str = ""
    lesson_exercises: Mapping[str, Exercise] = field(
        default_factory=dict, repr=False, compare=False
    )

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        """Call the solution, so that later solutions and notebooks can build on it."""
        return self.solution(*arguments, **keywords)

    def check(self, attempt: Function) -> CheckResult:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            return FunctionChecker(self, attempt).check()

    def is_equivalent(self, actual: Any, expected: Any, arguments: Arguments) -> bool:
        """Return whether two results, or two exceptions, for the same `arguments` agree."""
        if isinstance(actual, BaseException) or isinstance(expected, BaseException):
            return repr(actual) == repr(expected)
        view = self.view or (lambda value, *_: value)
        return is_satisfied(
            lambda: is_close(view(actual, *arguments), view(expected, *arguments), self.tolerance)
        )


class FunctionChecker:
    """Runs one attempt, as written, once per case. The most certain diagnosis is reported."""

    def __init__(self, exercise: Exercise, attempt: Function) -> None:
        self.exercise, self.attempt, self.cases = exercise, attempt, exercise.cases()
        self.expected = [exercise.solution(*copy.deepcopy(case)) for case in self.cases]
        self.results: list[Any] = []
        self.parameter_names = code_inspection.get_parameter_names(exercise.solution)
        prerequisites = _get_prerequisites(exercise)
        self.references = code_inspection.collect_references(
            attempt, get_namespace(attempt), {*exercise.lesson_exercises, *prerequisites}
        )
        self.prerequisites = {
            name: prerequisite
            for name, prerequisite in prerequisites.items()
            if name in self.references.global_values
        }

    @functools.cached_property
    def source(self) -> str:
        """The attempt's source in a canonical format, which only a wrong answer needs."""
        return ast.unparse(parse_function(self.attempt) or ast.Pass())

    def check(self) -> CheckResult:
        diagnosis = code_inspection.find_forbidden_name(self.references, self.exercise.forbidden)
        if diagnosis is None and (failure := self._run_until_failure()) is not None:
            if self.results[-1] is ... and not self._find_failing_prerequisite():
                message = "Replace the `...` after `return` with your result, then run the cell."
                return CheckResult("not attempted", message)
            diagnosis = failure if isinstance(failure, Diagnosis) else self._diagnose(failure)
        if diagnosis:
            return CheckResult("wrong", diagnosis.message, diagnosis.name)
        return CheckResult("passed", "Your function is right on every input that was tried.")

    def _run_until_failure(self) -> int | Diagnosis | None:
        """Return the index of the first failing case, or a diagnosis if an input was modified."""
        for index, case in enumerate(self.cases):
            arguments = copy.deepcopy(case)
            snapshots = list(map(_serialize, arguments))
            # What the learner prints is shown for the first case only.
            with contextlib.redirect_stdout(io.StringIO()) if index else contextlib.nullcontext():
                self.results.append(result := call_with_timeout(self.attempt, arguments))
            for name, argument, snapshot in zip(self.parameter_names, arguments, snapshots):
                if _serialize(argument) != snapshot and not isinstance(result, BaseException):
                    message = (
                        f"It modifies `{name}`, and so the caller's data. `-=`, `/=` and `[...] =` "
                        f"work in place, and `new = {name}` is only a second name for the same "
                        f"array. Start from `{name}.copy()`, or build a new array."
                    )
                    return Diagnosis("modifies its input", message)
            if not self._is_correct(result, self.expected[index], case):
                return index
        return None

    def _is_correct(self, result: Any, expected: Any, case: Arguments) -> bool:
        is_equivalent = self.exercise.is_equivalent(result, expected, case)
        return is_equivalent and not result_hints.find_wrong_type(result, expected)

    def _diagnose(self, index: int) -> Diagnosis:
        result = self.results[index]
        if isinstance(result, ExecutionTimeout):
            return exception_hints.TIMEOUT
        if diagnosis := self._find_failing_prerequisite():
            return diagnosis
        for case in self.cases[index + 1 :]:
            self.results.append(call_silently(self.attempt, case))
            if isinstance(self.results[-1], ExecutionTimeout):
                return exception_hints.TIMEOUT
        is_error = isinstance(result, BaseException)
        return self._diagnose_exception(index) if is_error else self._diagnose_result(index)

    def _diagnose_exception(self, index: int) -> Diagnosis:
        error = self.results[index]
        name, message = (
            (isinstance(error, NameError) and exception_hints.explain_exception(error))
            or code_inspection.find_global_variable(self.references, self.parameter_names)
            or self._match_known_mistake(index)
            or find_faulty_statement(self.attempt, self.prerequisites)
            or exception_hints.find_wrong_arguments(error, self.prerequisites)
            or (isinstance(error, ValueError) and self._match_variant(index))
            or exception_hints.explain_exception(error)
            or Diagnosis("exception", "")
        )
        location = exception_hints.format_exception(error, self.attempt)
        return Diagnosis(name, f"{location}\n{message}".strip())

    def _diagnose_result(self, index: int) -> Diagnosis:
        case, result, expected = self.cases[index], self.results[index], self.expected[index]
        faulty_statement = find_faulty_statement(self.attempt, self.prerequisites)
        unused_parameter = code_inspection.find_unused_parameter(
            self.attempt, self.exercise.solution
        )
        diagnosis = (
            result_hints.find_wrong_type(result, expected)
            or code_inspection.find_global_variable(self.references, self.parameter_names)
            or self._match_known_mistake(index)
            or faulty_statement
            or self._match_correction(result)
            or self._match_symptom(index)
            or unused_parameter
        )
        if diagnosis:  # What is visible in the source is stated first, as it is often the cause.
            findings = dict.fromkeys(filter(None, [faulty_statement, unused_parameter, diagnosis]))
            return Diagnosis(diagnosis.name, "\n".join(message for _, message in findings))
        name, message = self._match_variant(index) or result_hints.describe_difference(
            result, expected, case
        )
        return Diagnosis(name, f"{message}\n{self._format_example(index)}")

    def _find_failing_prerequisite(self) -> Diagnosis | None:
        for name, exercise in self.prerequisites.items():
            function = self.references.global_values[name]
            if function is None:
                reason = "has not been run in this session"
            elif not callable(function) or isinstance(function, Exercise):
                continue
            else:
                with contextlib.redirect_stdout(io.StringIO()):
                    status = exercise.check(function).status
                if status == "passed":
                    continue
                reason = "you have not written yet"
                if status == "wrong":
                    reason = "does not pass its own check yet"
            message = (
                f"It builds on `{name}`, an earlier exercise that {reason}. Finish that one "
                "(or paste its solution), run its cell, and then run this cell again."
            )
            return Diagnosis("earlier exercise unfinished", message)
        return None

    def _reproduces_results(self, function: Function, indices: Sequence[int]) -> bool:
        return all(
            self.exercise.is_equivalent(
                call_trusted(function, self.cases[index]), self.results[index], self.cases[index]
            )
            for index in indices
        )

    def _match_known_mistake(self, index: int) -> Diagnosis | None:
        result = self.results[index]
        matches = [
            mistake
            for mistake in self.exercise.mistakes
            if self._reproduces_results(mistake.example, [index])
        ]
        for mistake in matches:
            if self._reproduces_results(mistake.example, range(len(self.cases))):
                is_ambiguous = not np.isfinite(flatten_numbers(result)).any()
                prefix = "Several mistakes can cause this. Check for this one first: "
                return Diagnosis(mistake.name, (prefix if is_ambiguous else "") + mistake.hint)
        # Masks, round numbers, NaN and exceptions can agree by coincidence on a single case.
        if matches and has_many_decimals(result):
            return self._match_variant(index) or Diagnosis(matches[0].name, matches[0].hint)
        return None

    def _match_symptom(self, index: int) -> Diagnosis | None:
        result, case = self.results[index], self.cases[index]
        for mistake in self.exercise.mistakes:
            if mistake.source_pattern and re.search(mistake.source_pattern, self.source):
                return Diagnosis(mistake.name, mistake.hint)
        for mistake in self.exercise.mistakes:
            if mistake.symptom and is_satisfied(mistake.symptom, result, *case):
                _, cause = self._match_variant(index) or ("", "")
                return Diagnosis(mistake.name, f"{mistake.hint}\n{cause}".strip())
        return None

    def _match_correction(self, result: Any) -> Diagnosis | None:
        for apply_correction, diagnosis in result_hints.iter_corrections(result):
            outputs = (call_trusted(apply_correction, (output,)) for output in self.results)
            if all(map(self._is_correct, outputs, self.expected, self.cases)):
                return diagnosis
        return None

    def _match_variant(self, index: int) -> Diagnosis | None:
        """Return the mistake of the only variant of the solution that gives the same results.

        Among several matches, those that the learner's source contradicts are dropped. A coarse
        result, such as a mask or an exception, counts only with evidence in that source.
        """
        result = self.results[index]
        numbers = flatten_numbers(result)
        sizes = [flatten_numbers(case).size for case in self.cases]
        indices = [i for i, size in enumerate(sizes) if size <= MAX_VARIANT_INPUT_SIZE]
        if index not in indices or (numbers.size and not np.isfinite(numbers).any()):
            return None
        matches = [
            variant
            for variant in iter_variants(self.exercise.solution)
            if self._reproduces_results(variant.function, indices)
        ]
        if len({match.diagnosis for match in matches}) > 1 or not has_many_decimals(result):
            matches = [match for match in matches if re.search(match.evidence, self.source, re.S)]
        if len({match.diagnosis for match in matches}) != 1:
            return None
        _, (name, message), evidence, location = matches[0]
        is_supported = evidence or has_many_decimals(result)
        return Diagnosis(name, message.replace("{location}", location)) if is_supported else None

    def _format_example(self, index: int) -> str:
        heading = "Work through this input by hand"
        case, result, expected = self.cases[index], self.results[index], self.expected[index]
        if self.exercise.example:
            example = self.exercise.example()
            example_result = call_silently(self.attempt, example)
            example_expected = call_trusted(self.exercise.solution, example)
            if self._is_correct(example_result, example_expected, example):
                heading = "It is right on a simpler input, but not on this one"
            else:
                case, result, expected = example, example_result, example_expected
        rows = [*zip(self.parameter_names, case), ("expected", expected), ("yours", result)]
        return f"{heading}:\n{result_hints.format_table(rows)}"


def _get_prerequisites(exercise: Exercise) -> dict[str, Exercise]:
    """Return the lesson's earlier exercises, and any from other lessons that the solution calls."""
    solution = exercise.solution
    referenced_globals = code_inspection.collect_references(
        solution, get_namespace(solution)
    ).global_values
    earlier_exercises = itertools.takewhile(
        lambda item: item[1] is not exercise, exercise.lesson_exercises.items()
    )
    return {
        name: value
        for name, value in [*earlier_exercises, *referenced_globals.items()]
        if isinstance(value, Exercise) and value is not exercise
    }


def _serialize(argument: Any) -> bytes:
    """Return bytes that change when the values in `argument` do."""
    with contextlib.suppress(ValueError):  # A ragged list stays a list.
        argument = np.asarray(argument).tolist()
    return pickle.dumps(argument) if is_satisfied(pickle.dumps, argument) else b""
