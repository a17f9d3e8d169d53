"""Check the findings that a learner reports from an analysis of a data set."""

import ast
import functools
import textwrap
import warnings
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from helpers.teaching.checker.execution import Function, is_satisfied
from helpers.teaching.checker.problem import CheckResult, Diagnosis, Problem, format_names


@functools.cache
def run_analysis(analysis: Function) -> dict[str, Any]:
    with warnings.catch_warnings(action="ignore"):  # The mistaken analyses are expected to warn.
        return analysis()


@dataclass(kw_only=True)
class Task(Problem):
    """An analysis whose solution and mistakes each return their findings by name.

    tolerance: the absolute tolerance of each numeric finding. Text is compared case-insensitively.
    moral: the takeaway, shown once the task is passed.
    optional: findings that `conclude` may omit, because saved notebooks predate them.
    """

    tolerance: Mapping[str, float] = field(default_factory=dict)
    moral: str = ""
    optional: Collection[str] = ()

    @property
    def source(self) -> str:
        """The solution as a notebook cell that ends in a call of `conclude`."""
        lines = textwrap.dedent(super().source.partition("\n")[2]).splitlines()
        last_node = ast.parse("\n".join(lines)).body[-1] if lines else None
        if not (isinstance(last_node, ast.Return) and isinstance(last_node.value, ast.Dict)):
            return super().source
        keywords = [
            f"    {getattr(key, 'value', '')}={ast.unparse(value)},"
            for key, value in zip(last_node.value.keys, last_node.value.values)
        ]
        call_lines = ["conclude(", f'    "{self.solution.__name__}",', *keywords, ")"]
        return "\n".join([*lines[: last_node.lineno - 1], *call_lines, ""])

    def check(self, findings: Mapping[str, Any]) -> CheckResult:
        actual = {name: value for name, value in findings.items() if value is not ...}
        if not actual:
            message = "Do the analysis, then replace each `...` with a result."
            return CheckResult("not attempted", message)
        expected = run_analysis(self.solution)
        if extra_names := [name for name in actual if name not in expected]:
            message = f"This task asks for {format_names(expected)}, and not for "
            message += f"{format_names(extra_names)}."
            return CheckResult("wrong", message, "unknown finding")
        wrong_names = [
            name for name in actual if not self._is_equal(name, actual[name], expected[name])
        ]
        correct_names = [name for name in actual if name not in wrong_names]
        progress = f"Right so far: {format_names(correct_names)}.\n" if correct_names else ""
        if wrong_names:
            diagnoses = (
                self._diagnose_value(name, actual[name], expected[name]) for name in wrong_names
            )
            mistake, hint = (
                self._match_known_mistake(actual, wrong_names)
                or next(filter(None, diagnoses), None)
                or ("wrong conclusion", "Check each step against the question, or open the hint.")
            )
            message = f"{progress}Look again at {format_names(wrong_names)}. {hint}"
            return CheckResult("wrong", message, mistake)
        required_names = [
            name for name in expected if name in findings or name not in self.optional
        ]
        if missing_names := [name for name in required_names if name not in actual]:
            message = f"{progress}Still to find: {format_names(missing_names)}."
            return CheckResult("wrong", message, "unfinished")
        return CheckResult("passed", self.moral or "That is what the data show.")

    def _match_known_mistake(
        self, actual: dict[str, Any], wrong_names: list[str]
    ) -> Diagnosis | None:
        """Return the mistake that explains the most wrong findings and contradicts no number."""
        diagnosis, max_explained_count = None, 0
        for mistake in self.mistakes:
            mistake_findings = run_analysis(mistake.example)
            shared_names = mistake_findings.keys() & actual.keys()
            equal_names = {
                name
                for name in shared_names
                if self._is_equal(name, actual[name], mistake_findings[name])
            }
            is_contradicted = any(
                isinstance(mistake_findings[name], float) for name in shared_names - equal_names
            )
            explained_count = len(equal_names.intersection(wrong_names))
            if explained_count > max_explained_count and not is_contradicted:
                diagnosis = Diagnosis(mistake.name, mistake.hint)
                max_explained_count = explained_count
        return diagnosis

    def _diagnose_value(self, name: str, actual: Any, expected: Any) -> Diagnosis | None:
        if not np.isscalar(expected):
            return None
        if is_satisfied(lambda: np.size(actual) > 1):
            return Diagnosis(
                "wrong shape", f"`{name}` should be one value, and yours holds several."
            )
        if isinstance(actual, str) != isinstance(expected, str):
            form = "a word in quotes" if isinstance(expected, str) else "a value, and not as text"
            return Diagnosis("wrong type", f"Give `{name}` as {form}.")
        if isinstance(expected, float) and 0 <= expected <= 1:
            if is_satisfied(lambda: actual > 1 and self._is_equal(name, actual / 100, expected)):
                return Diagnosis(
                    "percentage", f"Give `{name}` as a proportion, such as 0.25 for 25%."
                )
            if is_satisfied(lambda: self._is_equal(name, 1 - actual, expected)):
                message = (
                    f"Your `{name}` is about 1 minus the right one. Did you give the opposite "
                    "proportion, such as an accuracy for an error rate?"
                )
                return Diagnosis("complement", message)
        return None

    def _is_equal(self, name: str, actual: Any, expected: Any) -> bool:
        return is_satisfied(_is_within, actual, expected, self.tolerance.get(name, 0) + 1e-9)


def _is_within(actual: Any, expected: Any, tolerance: float) -> bool:
    if isinstance(expected, str):
        return _normalize_text(actual) == _normalize_text(expected)
    if isinstance(expected, set | frozenset):
        return set(map(_normalize_text, actual)) == set(map(_normalize_text, expected))
    if isinstance(expected, dict):
        return all(_is_within(actual[key], expected[key], tolerance) for key in expected)
    if np.ndim(expected):
        return all(_is_within(*pair, tolerance) for pair in zip(actual, expected, strict=True))
    return abs(float(np.asarray(actual).item()) - float(expected)) <= tolerance


def _normalize_text(text: Any) -> str:
    return " ".join(str(text).casefold().replace("_", " ").split())
