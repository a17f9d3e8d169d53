"""Diagnoses for exercises that list few or no mistakes of their own."""

import subprocess
import sys

import numpy as np
import pytest

from helpers.teaching.checker import execution
from helpers.teaching.lesson import Lesson

lesson = Lesson()


def make_data(row_count, column_count):
    return np.random.default_rng(row_count).normal(3, 2, (row_count, column_count))


def make_cases():
    return [(make_data(7, 3),), (make_data(5, 2),)]


@lesson.exercise(cases=make_cases, forbidden=["detrend", "average"])
def centre(X):
    return X - X.mean(axis=0)


@lesson.exercise(
    cases=lambda: [
        (make_data(9, 2), np.repeat([0, 1, 2], [4, 2, 3])),
        (make_data(8, 3), np.repeat([2, 5], [3, 5])),
    ],
    example=lambda: (np.array([[1.0], [3], [8]]), np.array([0, 0, 1])),
)
def sum_offsets(X, y):
    total = np.zeros(X.shape[1])
    for k in np.unique(y):
        total += np.abs(centre(X)[y == k].mean(axis=0))
    return total


@lesson.exercise(cases=make_cases)
def get_range(X):
    return X.min(axis=0), X.max(axis=0)


@lesson.exercise(cases=make_cases)
def compute_std(X):
    return np.sqrt(((X - X.mean(axis=0)) ** 2).sum(axis=0) / (len(X) - 1))


@compute_std.mistake("A variance is never negative.")
def negative_variance(X):
    return np.sqrt(-X.var(axis=0))


@lesson.exercise(cases=lambda: [(np.array([2, -1]),), (np.array([0, -3, 5]),)])
def is_positive(x):
    return x > 0


@is_positive.mistake("Those are the others.")
def opposite_mask(x):
    return x <= 0


@pytest.fixture
def check_cells(run_cells):
    def check(*sources, **variables):
        namespace = run_cells(*sources, **variables)
        name = [name for name in lesson.exercises if f"def {name}(" in sources[-1]][-1]
        return lesson.exercises[name].check(namespace[name])

    return check


SUM_OFFSETS = """\
def sum_offsets(X, y):
    X = X - X.mean(axis=0)
    total = 0
    for k in np.unique(y):
        total = total + np.abs(X[y == k].mean(axis=0))
    return total
"""


@pytest.mark.parametrize(
    ("old_text", "new_text", "mistake"),
    [
        ("", "", ""),
        ("k].mean(axis=0)", "k].mean() * np.ones(X.shape[1])", "missing axis"),
        ("np.abs(", "(", "missing abs"),
        ("y == k", "y != k", "wrong operator"),
        ("total + ", "total + len(y == k) * ", "len for sum"),
        ("k].mean", "k].sum", "sum for mean"),
        ("np.unique(y)", "range(2)", "labels assumed"),
        ("np.unique(y)", "y", "missing unique"),
        ("total + ", "", "last iteration only"),
        ("    return total", "        return total", "return inside a loop"),
        ("return total", "return total.round(2)", "rounded"),
        ("X = X - X", "X - X", "result discarded"),
        ("total = total +", "total == total +", "comparison for assignment"),
        ("y == k", "(y == k) & (y != np.nan) & (y == 0)", "comparison with NaN"),
        ("total = 0", "total = np.zeros(4)", "shape mismatch"),
    ],
)
def test_single_mistake_is_named(check_cells, old_text, new_text, mistake):
    assert check_cells(SUM_OFFSETS.replace(old_text, new_text)).mistake == mistake


@pytest.mark.parametrize(
    ("body", "mistake", "text"),
    [
        ("return list(X - X.mean(0) + 0j)", "", "right on every input"),
        ("return ...", "", "Replace the `...`"),
        ("X - X.mean(0)", "returns nothing", "`return`"),
        ("X -= X.mean(0); return X", "modifies its input", "`X.copy()`"),
        ("return X + 1j", "complex values", "`eigh`"),
        ("return X.mean", "method not called", "parentheses"),
        ("return [X, 1]", "wrong shape", "differ in shape"),
        ("return 'four'", "unused parameter", "`X`"),
        ("X = np.ones((7, 3)); return X", "unused parameter", "new variable of that name"),
        ("return X / 0", "not a number", "NaN"),
        ("return X - X.mean()", "missing axis", "whole array"),
        ("return X + X.mean(0)", "wrong operator", "`+` is used where `-`"),
        ("return X", "missing step", "subtracting"),
        ("return (X - X.mean(0)).T", "transposed", "rows and columns"),
        ("return X.mean(0) - X", "wrong sign", "opposite"),
        ("return 3.3 * (X - X.mean(0))", "wrong factor", "3.3 times"),
        ("return X - X.mean(0) + 7", "wrong constant", "same 7"),
        ("return (X - X.mean(0)).astype(int)", "truncated to integers", "cut off"),
        ("return X @ X @ X", "shape mismatch", "`X` has shape (7, 3)"),
        ("return X - X.mean(axis=1)", "wrong axis", "`axis=0`"),
        ("return X / X.sum(1)", "vector along the wrong axis", "7 entries"),
        ("m = ...; return X - m", "unfinished", "`...`"),
        ("return X.groupby(0)", "not an array attribute", "`groupby`"),
        ("return np.zeros(3, 3)", "missing outer brackets", "(n, p)"),
        ("return np.array([1, 2], [3, 4])", "missing outer brackets", "[[a, b], [c, d]]"),
        ("return np.column_stack(X, X)", "missing outer brackets", "one argument"),
        ("return X - X[:0].max(axis=0)", "empty selection", "empty"),
        ("a, b = X.copy().sort(axis=0)", "None for a value", "`None`"),
        ("return pd.DataFrame(X)", "missing import", "`pd`"),
        ("raise SystemExit", "exception", "SystemExit"),
        ("return X - np.average(X, axis=0)", "forbidden function", "`average`"),
    ],
)
def test_result_or_exception_is_explained(check_cells, body, mistake, text):
    result = check_cells(f"def centre(X): {body}")
    assert result.mistake == mistake and text in result.message


@pytest.mark.parametrize(
    ("source", "mistake"),
    [
        ("mean = np.ones(3)\ndef centre(X): return X - mean", "uses a notebook variable"),
        ("TINY = 1e-12\ndef centre(X): return X - X.mean() + TINY", "missing axis"),
        ("from numpy import average as a\ndef centre(X): return X - a(X, 0)", "forbidden function"),
        ("def f(X): return np.average(X, 0)\ndef centre(X): return X - f(X)", "forbidden function"),
        ("def average(X): return X.mean(0)\ndef centre(X): return X - average(X)", ""),
        (
            "class detrend:\n"
            "  def run(self, X): self.average = X.mean(0); return X - self.average\n"
            "def centre(X): return detrend().run(X)",
            "",
        ),
        ("def centre(X: undefined) -> undefined: return X - X.mean()", "missing axis"),
        ("def centre(): return 1", "wrong signature"),
        ("def get_range(X): return X.max(0), X.min(0)", "swapped results"),
        ("def compute_std(X): return X.std(axis=0)", "missing step"),
        ("def is_positive(x): return [bool(value > 0) for value in x]", ""),
        ("def is_positive(x): return (x > 0).astype(int)", "not a mask"),
        ("def is_positive(x): return np.flatnonzero(x > 0)", "not a mask"),
        ("def is_positive(x): return ~(x > 0)", "opposite mask"),
        ("def is_positive(x): return x >= 0", "wrong operator"),
        # These two match a variant, and a known mistake on one case, by coincidence.
        ("def is_positive(x): return np.abs(x + 2) > 1", "wrong values"),
        ("def is_positive(x): return x == -1", "wrong values"),
    ],
)
def test_check_reports_mistake_name(check_cells, source, mistake):
    assert check_cells(source).mistake == mistake


@pytest.mark.skipif(sys.version_info < (3, 15), reason="lazy imports require Python 3.15")
def test_lazy_import_is_not_a_notebook_variable(check_cells):
    source = "lazy import numpy\ndef centre(X): return X - numpy.mean(X)"
    assert check_cells(source).mistake == "missing axis"


def test_nan_result_is_not_attributed_with_certainty(check_cells):
    message = check_cells("def compute_std(X): return np.log(-X.var(axis=0))").message
    assert message.startswith("Several mistakes can cause this.")


def test_result_of_several_variants_is_not_attributed(run_cells):
    @Lesson().exercise(cases=make_cases)
    def shift(X):
        return X + X.max() + np.max(X)  # Omitting either term gives the same result.

    attempt = run_cells("def shift(X): return X + X.max()")["shift"]
    assert shift.check(attempt).mistake == "wrong constant"


def test_source_pattern_is_reported_only_for_a_wrong_result(run_cells):
    @Lesson().exercise(cases=make_cases)
    def scale(X):
        return X / len(X)

    @scale.mistake("The divisor is fixed.", source_pattern=r"/ \d")
    def hard_code_divisor(X):
        return X / 7

    wrong_attempt = run_cells("def scale(X): return X / 9")["scale"]
    right_attempt = run_cells("def scale(X): return X / 1 / len(X)")["scale"]
    assert scale.check(wrong_attempt).mistake == "hard code divisor"
    assert scale.check(right_attempt).status == "passed"


def test_mistake_that_fits_one_case_yields_to_a_variant_that_fits_all(run_cells):
    @Lesson().exercise(cases=lambda: [(make_data(n, 2),) for n in (2, 4)])
    def add_rows(X):
        return sum(X[i] for i in range(len(X)))

    @add_rows.mistake("That is the last row.")
    def return_last_row(X):
        return X[-1]

    attempt = run_cells("def add_rows(X): return sum(X[i] for i in range(1, len(X)))")["add_rows"]
    assert add_rows.check(attempt).mistake == "first item skipped"


def test_missing_parentheses_are_located(check_cells):
    source = "def compute_std(X): return np.sqrt(len(X) * X.var(axis=0) / len(X) - 1)"
    assert "/ (len(X) - 1)`" in check_cells(source).message


def test_unexplained_result_shows_example(check_cells):
    message = check_cells("def sum_offsets(X, y): return np.ptp(X[y == y[0]], axis=0)").message
    assert "expected: [6.]\nyours:    [2.]" in message


@pytest.mark.parametrize(
    ("earlier_cell", "text"),
    [
        ("def centre(X): return ...", "you have not written yet"),
        ("def centre(X): return X", "does not pass its own check"),
        ("", "has not been run"),
    ],
)
def test_unfinished_prerequisite_is_named(check_cells, earlier_cell, text):
    message = check_cells(
        earlier_cell, SUM_OFFSETS.replace("X - X.mean(axis=0)", "centre(X)")
    ).message
    assert "`centre`" in message and text in message


def test_supplied_solution_is_a_working_prerequisite(check_cells):
    source = SUM_OFFSETS.replace("X - X.mean(axis=0)", "centre(X)")
    assert check_cells(source, centre=centre).status == "passed"
    assert check_cells(source.replace("np.abs", ""), centre=centre).mistake == "missing abs"


def test_prerequisite_from_another_lesson_is_named(run_cells):
    @Lesson().exercise(cases=make_cases)
    def square_deviations(X):
        return centre(X) ** 2

    attempt = run_cells("def square_deviations(X): return centre(X) ** 2")["square_deviations"]
    assert (
        "`centre`, an earlier exercise that has not been run"
        in square_deviations.check(attempt).message
    )


def test_exception_in_prerequisite_is_located_at_its_call(check_cells):
    earlier_cell = "def centre(X):\n  n, p = X.shape\n  return X - X.sum(axis=0) / n"
    result = check_cells(earlier_cell, "def sum_offsets(X, y):\n  y = y + 1\n  return centre(y)")
    assert result.message.startswith("Line 3, `return centre(y)`")
    assert result.mistake == "wrong arguments" and "inside `centre`" in result.message


def test_attempt_runs_once_per_case_and_prints_once(check_cells, capsys):
    calls = []
    source = "def centre(X):\n  record(0)\n  print('here')\n  return X - X.mean()"
    assert check_cells(source, record=calls.append).mistake == "missing axis"
    assert len(calls) == len(make_cases()) and capsys.readouterr().out == "here\n"


def test_infinite_loop_is_reported(check_cells, monkeypatch):
    monkeypatch.setattr(execution, "TIMEOUT_SECONDS", 0.02)
    assert check_cells("def centre(X):\n  while True: pass").mistake == "timeout"


def test_checker_and_exercises_import_only_numpy():
    code = """
import sys
from helpers.exercises import get_lesson
from pca_lda_course.contents import LESSONS
for name in LESSONS:
    for exercise in get_lesson(name).exercises.values():
        assert exercise.needs or exercise.check(exercise.solution).status == "passed"
print(*{"pandas", "scipy", "sklearn", "matplotlib", "IPython"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
