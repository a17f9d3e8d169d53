"""Explain an exception: the learner's line, the shapes on it, and what the message means."""

import linecache
import re
import traceback
from collections.abc import Collection

import numpy as np

from helpers.teaching.checker.execution import Function, get_namespace
from helpers.teaching.checker.problem import Diagnosis

TIMEOUT = Diagnosis("timeout", "It was still running after several seconds. Does every loop end?")

_MATMUL_HINT = (
    "Print each operand's shape, and find the one that you did not expect. The usual causes are "
    "the order of the operands, a transpose, and a slice of rows, `[:m]`, for columns, `[:, :m]`."
)
# A regular expression for the message of Python or NumPy, and a template for its groups.
# The first match is used.
EXPLANATIONS = {
    r"ellipsis": Diagnosis("unfinished", "A `...` is still standing where your code should go."),
    r"name '(np|pd|math|scipy)' is not defined": Diagnosis(
        "missing import", "`{0}` has not been imported. Run the cell that imports it."
    ),
    r"name '(\w+)' is not defined|local variable '(\w+)'": Diagnosis(
        "undefined name",
        "`{0}` has no value yet. Check its spelling, and that it is assigned before this line. "
        "A variable cannot have the name of a function that is called here.",
    ),
    r"matmul.*size (\d+) is different from (\d+)": Diagnosis(
        "shape mismatch",
        "`A @ B` needs as many columns in A as rows in B, but here those are {1} and {0}. "
        + _MATMUL_HINT,
    ),
    r"shapes (\(.*?\)) and (\(.*?\)) not aligned": Diagnosis(
        "shape mismatch",
        "A matrix product needs as many columns on its left as rows on its right, but the shapes "
        "are {0} and {1}. " + _MATMUL_HINT,
    ),
    r"together with shapes (?:\((\d+),\d+\) \(\1,\)|\((\d+),\) \(\2,\d+\))": Diagnosis(
        "vector along the wrong axis",
        "The vector has {0} entries, one per row, but broadcasting pairs a vector with the "
        "columns. If one per row is what you meant, make it a column, with `keepdims=True` or "
        "`[:, None]`. For one per column, use `axis=0`.",
    ),
    r"broadcast.*?(\([\d, ]*\)).*?(\([\d, ]*\))": Diagnosis(
        "shape mismatch",
        "Shapes {0} and {1} cannot be broadcast, that is, paired entry by entry as `+`, `-`, `*` "
        "and `/` need. NumPy aligns shapes from the right, and each pair of sizes must be equal "
        "or include a 1.",
    ),
    r"boolean index.*? is (\d+) but .*? is (\d+)": Diagnosis(
        "mask of the wrong length",
        "A mask of {1} entries was applied to an axis of length {0}. A mask for the rows goes in "
        "`X[mask]`, and one for the columns in `X[:, mask]`.",
    ),
    r"must be square|at least two-dim": Diagnosis("not square", "That step needs a square matrix."),
    r"concatenation axis|inhomogeneous": Diagnosis(
        "shape mismatch", "The pieces that are joined here differ in size."
    ),
    r"too many indices|axis \d+ is out of bounds|index to scalar|enough dimensions": Diagnosis(
        "too few dimensions",
        "That array has fewer dimensions than the line expects. A sum or a mean removes one, and "
        "so does a single index.",
    ),
    r"with a sequence|converted to (?:Python scalars|a scalar index)": Diagnosis(
        "array for a scalar", "An array was given where one number is needed, as in a list's index."
    ),
    r"truth value of an array": Diagnosis(
        "array in a condition",
        "`if`, `and`, `or` and `max` need one True or False, and this comparison gives one per "
        "entry. Reduce it with `.any()` or `.all()`, or work entry by entry with `&`, `|` or "
        "`np.where`.",
    ),
    r"index (-?\d+) is out of bounds.* size (\d+)": Diagnosis(
        "index out of range",
        "There is no index {0} on an axis of length {1}. Indices start at 0. Does a loop run too "
        "far, or over the length of another array? Is a class label used as an index?",
    ),
    r"as indices must be of integer|only integers, slices|slice indices must be": Diagnosis(
        "index not an integer",
        "An index must be an integer or a mask. `np.argsort` and `np.argmax` give indices, where "
        "`np.sort` and `np.max` give values; and `/` gives a decimal, where `//` does not.",
    ),
    r"Field elements must be|interpret '.*' as a data type|(?:array|stack)\(\) takes": Diagnosis(
        "missing outer brackets",
        "These belong together in one argument. Rows or columns go in one list, as in "
        "`np.array([[a, b], [c, d]])`, and a shape in one tuple, `np.zeros((n, p))`.",
    ),
    r"builtin_function_or_method|'method'": Diagnosis(
        "method not called", "A method is named but not called. Add parentheses, as in `X.mean()`."
    ),
    r"'(?:tuple|int|float|numpy\.\w+)' object is not callable": Diagnosis(
        "value called",
        "Parentheses after a value try to call it. Indexing takes square brackets, a product "
        "needs its `*`, and `.shape` and `.T` take no parentheses.",
    ),
    r"'(?:int|numpy.int\d+)' object is not iterable": Diagnosis(
        "number for a sequence", "That is one number. To loop that many times, write `range(n)`."
    ),
    r"'list'|list indices|multiply sequence": Diagnosis(
        "list for an array",
        "That is a Python list or tuple, with no array arithmetic. `np.array(...)` converts it.",
    ),
    r"'(?:tuple|\w+Result)'|tuple indices": Diagnosis(
        "tuple not unpacked",
        "Something here is a tuple of several values. Give each its own name, as in "
        "`eigenvalues, eigenvectors = ...` or `n, p = X.shape`.",
    ),
    r"values to unpack": Diagnosis(
        "wrong number of values", "The names on the left and the values differ in number."
    ),
    r"'numpy.ndarray' object has no attribute '(\w+)'": Diagnosis(
        "not an array attribute",
        "The check passes NumPy arrays, which have no `{0}`. It may be misspelt, or belong to a "
        "DataFrame or a list, or be a function, as `np.abs` is.",
    ),
    r"module '([\w.]+)' has no attribute '(\w+)'": Diagnosis(
        "not in the module",
        "`{0}` has no `{1}`. Check the spelling. `inv`, `norm` and `eigh` are in `np.linalg`.",
    ),
    r"(\w+)\(\) (?:missing \d+ required|takes .* given|got an unexpected keyword)": Diagnosis(
        "wrong signature", "The arguments of this call do not match the parameters of `{0}`."
    ),
    r"NoneType": Diagnosis(
        "None for a value",
        "Something here is `None`. That is what `.append()` and `.sort()` return, since they work "
        "in place, and so does a function with no `return`.",
    ),
    r"zero-size array|empty sequence|argument is empty|with 0 sample": Diagnosis(
        "empty selection",
        "The selection is empty, as `row[:0]` is, or `X[y == k]` for a label `k` that does not "
        "occur. `np.unique` lists the labels that do. `.any()` and `.all()` accept an empty array.",
    ),
    r"bitwise_(?:and|or)": Diagnosis(
        "masks without parentheses", "Write `(a > b) & (c > d)`, with the parentheses."
    ),
    r"bitwise_xor|for \^": Diagnosis("caret for power", "A power is written `**`, and not `^`."),
    r"Cannot cast ufunc .* output": Diagnosis(
        "integer array", "An array of integers cannot hold decimals. Create it with `dtype=float`."
    ),
    r"Singular matrix": Diagnosis(
        "singular matrix", "That matrix has no inverse. Is it the one that you meant?"
    ),
}


def format_exception(error: BaseException, attempt: Function) -> str:
    """Return the line of `attempt` that raised `error`, the error, and the shapes on that line."""
    summary = f"raised {type(error).__name__}: {error}".strip()
    namespace = get_namespace(attempt)
    entries = traceback.walk_tb(error.__traceback__)
    stack = [(frame, line_number) for frame, line_number in entries if frame.f_globals is namespace]
    if not stack:
        return f"Calling it {summary}"
    # A line number is useful only within the cell that is being checked.
    filename = stack[0][0].f_code.co_filename
    cell_stack = [entry for entry in stack if entry[0].f_code.co_filename == filename]
    if inner_stack := stack[len(cell_stack) :]:
        summary += f" (inside `{inner_stack[0][0].f_code.co_name}`)"
    line_number = cell_stack[-1][1]
    line = linecache.getline(filename, line_number).strip()
    variables = {name: value for frame, _ in cell_stack for name, value in frame.f_locals.items()}
    shapes = [
        f"`{name}` has shape {value.shape}"
        for name, value in variables.items()
        if isinstance(value, np.ndarray) and name in re.findall(r"\w+", line)
    ]
    location = f"Line {line_number}, `{line}`," if line else f"Line {line_number}"
    return f"{location} {summary}" + (f"\nThere, {' and '.join(shapes)}." if shapes else "")


def find_wrong_arguments(error: BaseException, correct_names: Collection[str]) -> Diagnosis | None:
    """Blame the arguments if `error` arose inside a function that is known to be correct."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if (code := frame.f_code).co_name in correct_names:
            message = (
                f"`{code.co_name}({', '.join(code.co_varnames[: code.co_argcount])})` is correct, "
                "so look at what you pass to it: does each argument have the type and shape that "
                "its docstring asks for?"
            )
            return Diagnosis("wrong arguments", message)
    return None


def explain_exception(
    error: BaseException, explanations: dict[str, Diagnosis] = EXPLANATIONS
) -> Diagnosis | None:
    for pattern, (name, template) in explanations.items():
        if match := re.search(pattern, str(error)):
            return Diagnosis(name, template.format(*filter(None, match.groups())))
    return None
