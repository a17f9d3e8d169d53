"""Diagnoses that come from comparing a wrong result with the expected one."""

import itertools
import operator
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from helpers.teaching.checker.comparison import get_dtype_kind
from helpers.teaching.checker.execution import Arguments, Function
from helpers.teaching.checker.problem import Diagnosis

# The mistake's name, the function that corrects such a result, and what the learner is told of it.
CORRECTIONS: list[tuple[str, Function, str]] = [
    ("transposed", np.transpose, "is transposed: the right numbers, with rows and columns swapped"),
    ("extra dimension", np.squeeze, "has the right numbers, inside one dimension too many"),
    ("reversed", lambda a: np.flip(a, -1), "has the right numbers in the reverse order"),
    ("reversed", lambda a: np.flip(a, 0), "has the right rows in the reverse order"),
    ("inverted mask", lambda a: ~np.asarray(a), "has True and False the wrong way round"),
    ("wrong sign", np.negative, "has the right magnitude but the opposite sign"),
    ("reciprocal", lambda a: 1 / np.asarray(a), "is 1 over the right one: a fraction is inverted"),
    ("squared", np.sqrt, "is the square of the right one"),
    ("square root", np.square, "is the square root of the right one"),
    ("percentage", lambda a: np.divide(a, 100), "is 100 times the right one"),
    ("matrix for its diagonal", np.diag, "and the right one are a matrix and its diagonal"),
]


def find_wrong_type(actual: Any, expected: Any) -> Diagnosis | None:
    if actual is None:
        return Diagnosis(
            "returns nothing",
            "It returns nothing: it ends without reaching a `return` with a value.",
        )
    if callable(actual) and not callable(expected):
        message = "It returns a function without calling it. Add parentheses, as in `X.sum()`."
        return Diagnosis("method not called", message)
    if _has_imaginary_part(actual) and not _has_imaginary_part(expected):
        message = (
            "It returns complex numbers, and the result should be real. `eig` can give complex "
            "eigenvalues; `eigh`, which is for symmetric matrices, cannot."
        )
        return Diagnosis("complex values", message)
    if get_dtype_kind(expected) == "b" != get_dtype_kind(actual):
        message = (
            "Return a boolean mask, with one True or False per entry, and not the indices or the "
            "values that it would select. NumPy would read 0 and 1 as indices too."
        )
        return Diagnosis("not a mask", message)
    return None


def _has_imaginary_part(value: Any) -> bool:
    """A complex dtype alone is harmless: `np.linalg.eig` uses one for real eigenvalues too."""
    if isinstance(value, tuple | list):
        return any(map(_has_imaginary_part, value))
    return np.iscomplexobj(value) and bool(np.any(np.imag(value)))


def iter_corrections(actual: Any) -> Iterator[tuple[Function, Diagnosis]]:
    """Yield each function that might correct `actual`, with the mistake that it would undo."""
    if not isinstance(actual, tuple):
        for name, apply_correction, description in CORRECTIONS:
            yield apply_correction, Diagnosis(name, f"Your result {description}.")
    elif 1 < len(actual) < 5:
        diagnosis = Diagnosis("swapped results", "It returns the right values in the wrong order.")
        for order in itertools.permutations(range(len(actual))):
            yield operator.itemgetter(*order), diagnosis


def describe_difference(actual: Any, expected: Any, arguments: Arguments) -> Diagnosis:
    """Return what can be stated about a wrong result without knowing its cause."""
    if _describe_shape(actual) != _describe_shape(expected):
        message = (
            f"It returns {_describe_shape(actual)}, but should return {_describe_shape(expected)}. "
            f"The input was: {'; '.join(map(_describe_shape, arguments))}."
        )
        return Diagnosis("wrong shape", message)
    is_real = get_dtype_kind(actual) in "fi" and get_dtype_kind(expected) == "f"
    if is_real and (diagnosis := _compare_numbers(np.asarray(actual, float), np.asarray(expected))):
        return diagnosis
    return Diagnosis("wrong values", "The shape is right, but the values are not.")


def _compare_numbers(actual: Any, expected: Any) -> Diagnosis | None:
    if np.isfinite(expected).all() and not np.isfinite(actual).all():
        message = (
            "Your result holds NaN or infinity. These come from dividing by 0, from the logarithm "
            "or root of a negative number, from an overflow, or from the mean of no rows at all."
        )
        return Diagnosis("not a number", message)
    if actual.any() and any(np.abs(actual - expected.round(n)).max() < 1e-12 for n in range(2, 7)):
        return Diagnosis("rounded", "It is right but rounded. Round only what you print.")
    if actual.size < 3 or not np.ptp(expected):
        return None
    if actual.any() and np.array_equal(actual, np.trunc(expected)):
        message = "The decimals were cut off, as happens in an array of integers."
        return Diagnosis("truncated to integers", message)
    factor = np.vdot(actual, expected) / np.vdot(expected, expected)
    if factor and np.allclose(actual / factor, expected):
        message = f"Every entry is {factor:.4g} times the right one. Check each factor and divisor."
        return Diagnosis("wrong factor", message)
    offset = np.mean(actual - expected)
    if np.allclose(actual - offset, expected):
        message = (
            f"Every entry is off by the same {offset:.4g}. A constant term is missing or wrong."
        )
        return Diagnosis("wrong constant", message)
    return None


def _describe_shape(value: Any) -> str:
    if isinstance(value, tuple):
        return f"{len(value)} values ({'; '.join(map(_describe_shape, value))})"
    try:
        shape = np.shape(value)
    except ValueError:
        return "a list whose items differ in shape"
    return f"an array of shape {shape}" if shape else "a single value"


def format_value(value: Any) -> str:
    """Return `value` as a learner would type it, abbreviated if it is large."""
    if isinstance(value, tuple):
        return ",\n".join(map(format_value, value))
    if get_dtype_kind(value) == "O":
        return repr(value)[:200]
    with np.printoptions(precision=4, suppress=True, threshold=60, linewidth=70):
        return np.array2string(np.real_if_close(np.asarray(value)), separator=", ")


def format_table(rows: Iterable[tuple[str, Any]]) -> str:
    """Return a fenced code block with one labelled value per row."""
    texts = [(f"{label}: ", format_value(value)) for label, value in rows]
    width = max(len(label) for label, _ in texts)
    lines = [
        label.ljust(width) + textwrap.indent(text, " " * width)[width:] for label, text in texts
    ]
    return "\n".join(["```", *lines, "```"])
