"""Typical mistakes, each as a replacement for one expression or statement of a solution."""

import ast
import copy
import functools
import itertools
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

REQUIRED_STEPS = {
    "abs": "taking the absolute value",
    "sqrt": "taking the square root",
    "log": "taking the logarithm",
    "exp": "taking the exponential",
    "radians": "converting degrees to radians",
    "sum": "adding up",
    "diag": "keeping only the diagonal, with `np.diag`",
    "cumsum": "taking the cumulative sum",
    "unique": "taking each label only once, with `np.unique`",
}
CONFUSED_FUNCTIONS = [
    "sum mean median var std min max",
    "nanmean nanmedian mean",
    "argmin argmax max",
    "cov corrcoef",
    "sort argsort",
    "log log2 log10",
    "sin cos",
    "radians degrees",
    "outer dot",
]
# Nothing becomes a power, whose cost has no bound.
CONFUSED_OPERATORS = {"+": "-", "-": "+", "*": "/ + @", "/": "* //", "@": "* /", "**": "*"}
CONFUSED_OPERATORS |= {"&": "|", "|": "&", "==": "!=", "<": "<= >", "<=": "< >="}
CONFUSED_OPERATORS |= {">": ">= <", ">=": "> <= <"}
MISSING_STEP = "a step is left out, or its result is not used"
AXIS_HINT = "`axis=0` gives one result per column, `axis=1` one per row, and no `axis` one in all"


class Change(NamedTuple):
    """A replacement for one expression, as source code, and the mistake that it represents.

    description: the cause. "{location}" stands for the source that is replaced.
    evidence: a regular expression that the source of a learner with this mistake would match.
    """

    source: str
    name: str
    description: str
    evidence: str = ""


def _iter_rules() -> Iterator[tuple[str, ...]]:
    """Yield a pattern, and then the fields of a `Change`. `A`, `B` and `C` match any expression."""
    for symbol, alternatives in CONFUSED_OPERATORS.items():
        for substitute in alternatives.split():
            cause = f"`{substitute}` is used where `{symbol}` is needed"
            yield (
                f"A {symbol} B",
                f"A {substitute} B",
                "wrong operator",
                cause,
                re.escape(f" {substitute} "),
            )
    yield "A * B", "B / A", "wrong operator", "`/` is used where `*` is needed", " / "
    for symbol, verb in zip("+-*/", ["adding", "subtracting", "multiplying by", "dividing by"]):
        yield f"A {symbol} B", "A", "missing step", f"{MISSING_STEP}: {verb} `{{B}}`"
        if symbol in "+*":
            yield f"A {symbol} B", "B", "missing step", f"{MISSING_STEP}: {verb} `{{A}}`"
        if symbol in "+-":
            cause = "the sign of `{A}` is wrong"
            yield f"A {symbol} B", f"-A {symbol} B", "wrong sign", cause, r"[ (]-[a-zA-Z(]"
    for symbol, evidence in [("-", ""), ("/", ""), ("@", r" @ {A}(?![\w.\[])")]:
        cause = f"the two sides of a `{symbol}` are the wrong way round"
        yield f"A {symbol} B", f"B {symbol} A", "swapped operands", cause, evidence
    cause = "parentheses are added, moved or left out in `{{location}}`"
    for a, b in [*itertools.permutations("+-*/@", 2), "--", "//"]:
        yield f"(A {a} B) {b} C", f"A {a} (B {b} C)", "wrong parentheses", cause
        yield f"A {a} (B {b} C)", f"(A {a} B) {b} C", "wrong parentheses", cause
    yield "A / (B @ C @ B)", "A / B @ C @ B", "wrong parentheses", cause
    yield "-A", "A", "missing minus sign", "a minus sign is left out"
    yield "A ** 2", "A", "not squared", "a step is left out: squaring"
    yield "A ** 2", "abs(A)", "abs for square", "an absolute value is used for a square", "abs"
    yield "A += B", "A = B", "last term only", "only a loop's last term is kept"

    cause = "the number of columns is used where the number of rows is needed"
    yield "len(A)", "np.shape(A)[1]", "wrong dimension", cause
    cause = "the number of rows is used where the number of columns is needed"
    yield "A.shape[1]", "len(A)", "wrong dimension", cause, r"len\({A}\)|shape\[0"
    yield "A.T", "A", "missing transpose", "a transpose is left out", r"\A(?!.*(\.T|transpose))"
    yield "A[B == C]", "A", "rows not selected", "all rows are used where a mask should select some"
    for pattern in ["A[::-1]", "A[:, ::-1]"]:
        yield pattern, "A", "not reversed", "an order is not reversed"
    cause = "rows, `A[i]`, are taken where columns, `A[:, i]`, are needed"
    yield "A[:, B]", "A[B]", "rows for columns", cause, r"\w\[[^,]+\]"
    cause = "a slice skips index 0, which is the first"
    yield "A[:, :B]", "A[:, 1 : B + 1]", "first item skipped", cause, r"[ (]1[:,]"
    cause = "an index is 1 too small. Indices and labels here start at 0"
    yield "A[B, C]", "A[B, C - 1]", "off by one", cause, r"- 1\]"
    for source in ["range(1, A)", "range(1, A + 1)"]:
        cause = "a loop skips index 0, which is the first"
        yield "range(A)", source, "first item skipped", cause, r"range\(1,"
    yield "zip(A, B)", "zip(A[1:], B[1:])", "first item skipped", cause, r"range\(1,"
    cause = "a loop stops one short. `range(n)` already ends at n − 1"
    yield "range(A)", "range(A - 1)", "last item skipped", cause, r"range\(.* - 1\)"
    cause = "the labels are taken to be 0, 1, 2, ... `np.unique` lists the real ones"
    for count in ["2", "3", "len(np.unique(A))"]:
        yield "np.unique(A)", f"np.arange({count})", "labels assumed", cause, r"range\("
    cause = "the classes are taken in order of appearance. `np.unique` sorts them"
    yield "np.unique(A)", "np.array(list(dict.fromkeys(A)))", "classes not sorted", cause

    cause = "the matrix is inverted entry by entry, as `1 / A` and `A ** -1` do"
    yield "np.linalg.inv(A)", "1 / A", "element-wise inverse", cause
    yield "np.linalg.solve(A, B)", "1 / A @ B", "element-wise inverse", cause
    yield "np.linalg.inv(A)", "A", "missing inv", "the matrix is not inverted"
    yield "np.linalg.solve(A, B)", "A @ B", "missing inv", "the matrix is not inverted"
    cause = "`*` or `/` works entry by entry where a matrix product is needed"
    for source in ["B / A", "np.linalg.inv(A) * B"]:
        yield "np.linalg.solve(A, B)", source, "element-wise product", cause
    cause = "the squared norm is used for the norm: a square root is left out"
    yield "np.linalg.norm(A)", "np.sum(A ** 2)", "squared norm", cause
    yield "np.linalg.norm(A)", "np.sum(A)", "sum for norm", "a vector's sum is used for its norm"
    cause = "a vector's number of entries, `len`, is used for its norm"
    yield "np.linalg.norm(A)", "len(A)", "len for norm", cause, r"len\("
    cause = "the sign from `slogdet` is used. The logarithm is its second result"
    yield "np.linalg.slogdet(A)[1]", "np.linalg.slogdet(A)[0]", "determinant's sign", cause
    cause = "the entries are added before they are squared, and not after"
    yield "np.sum(A ** 2)", "np.sum(A) ** 2", "square of the sum", cause
    yield "(A ** 2).sum(axis=B)", "A.sum(axis=B) ** 2", "square of the sum", cause
    cause = "the features are standardised, where they should only be centred"
    for ddof in "01":
        source = f"(A - A.mean(axis=0)) / A.std(axis=0, ddof={ddof})"
        yield "A - A.mean(axis=0)", source, "standardised for centred", cause, "std"
    cause = "a covariance matrix stands in for a scatter matrix, which is n − 1 times as large"
    for factor in ["1", "len(A)"]:
        source = f"A.T @ A * {factor} / (len(A) - 1)"
        yield "A.T @ A", source, "covariance for scatter", cause, r"cov\("


def iter_changes(node: ast.AST, parameters: list[str]) -> Iterator[Change]:
    """Yield each mistake that can be made at `node`, in a function with these `parameters`."""
    for pattern, (source, name, description, evidence) in _parse_rules():
        bindings: dict[str, ast.AST] = {}
        if _match_pattern(pattern, node, bindings):
            sources = {key: ast.unparse(value) for key, value in bindings.items()}
            tree = ast.parse(source)
            leaves = [leaf for leaf in ast.walk(tree) if getattr(leaf, "id", "") in bindings]
            tree = replace_nodes(tree, {leaf: bindings[ast.unparse(leaf)] for leaf in leaves})
            evidence = evidence.replace("{A}", re.escape(sources["A"]))
            yield Change(ast.unparse(tree), name, description.format(**sources), evidence)
    match node:
        case ast.Call(func=ast.Attribute() as method):
            yield from _iter_call_changes(node, method)
            yield from _iter_keyword_changes(node, method.attr)
        case ast.Name(name) if name in parameters:
            for substitute in parameters:
                description = f"`{substitute}` is used in one place where `{name}` is needed"
                is_similar = (
                    substitute.split("_")[0] == name.split("_")[0] or len(substitute + name) == 2
                )
                if substitute != name and is_similar:  # As `X_train` and `X_test`, or `A` and `B`.
                    yield Change(substitute, "wrong parameter", description)
            for sign, effect in (("-", "small"), ("+", "large")):
                description = f"`{name}` is 1 too {effect} in one place"
                yield Change(f"{name} {sign} 1", "off by one", description, rf"{name} \{sign} 1")


def parse_source(source: str) -> ast.AST:
    """Return the tree of one expression or statement."""
    [statement] = ast.parse(source).body
    return statement.value if isinstance(statement, ast.Expr) else statement


def replace_nodes(node: Any, replacements: dict[ast.AST, ast.AST]) -> Any:
    """Return a copy of the tree `node`, with the keys of `replacements` replaced."""
    if isinstance(node, list):
        return [replace_nodes(item, replacements) for item in node]
    if not isinstance(node, ast.AST) or node in replacements:
        return replacements.get(node, node)
    fields = {name: replace_nodes(value, replacements) for name, value in ast.iter_fields(node)}
    return copy.replace(node, **fields)


@functools.cache
def _parse_rules() -> list[tuple[ast.AST, Change]]:
    return [(parse_source(pattern), Change(*fields)) for pattern, *fields in _iter_rules()]


def _match_pattern(pattern: Any, node: Any, bindings: dict[str, ast.AST]) -> bool:
    """Return whether `node` has the form of `pattern`, and add its placeholders to `bindings`."""
    if isinstance(pattern, ast.Name) and pattern.id in ("A", "B", "C") and node is not None:
        return ast.compare(bindings.setdefault(pattern.id, node), node)
    if type(pattern) is not type(node):
        return False
    if isinstance(pattern, ast.AST):
        pattern, node = ([value for _, value in ast.iter_fields(tree)] for tree in (pattern, node))
    if isinstance(pattern, list) and len(pattern) == len(node):
        return all(_match_pattern(*pair, bindings) for pair in zip(pattern, node))
    return pattern == node


def _iter_call_changes(call: ast.Call, method: ast.Attribute) -> Iterator[Change]:
    name = method.attr
    is_method = not ast.unparse(method).startswith("np.")
    arguments = [method.value, *call.args] if is_method else call.args
    operand = arguments[0] if arguments else method
    array = f"(np.asarray({ast.unparse(operand)}))"
    for group in map(str.split, CONFUSED_FUNCTIONS):
        for substitute in sorted(set(group) - {name}) if name in group else ():
            source = f"np.{substitute}({', '.join(map(ast.unparse, [*arguments, *call.keywords]))})"
            description = f"`{substitute}` is used where `{name}` is needed"
            yield Change(source, f"{substitute} for {name}", description, rf"\b{substitute}\(")
    if name in REQUIRED_STEPS:
        description = f"{MISSING_STEP}: {REQUIRED_STEPS[name]}"
        yield Change(array, f"missing {name}", description, rf"\A(?!.*{name})")


def _iter_keyword_changes(call: ast.Call, name: str) -> Iterator[Change]:
    keyword_values = {keyword.arg: ast.unparse(keyword.value) for keyword in call.keywords}

    def set_keyword(key: str, value: int | None) -> str:
        keywords = [keyword for keyword in call.keywords if keyword.arg != key]
        keywords += [] if value is None else [ast.keyword(key, ast.Constant(value))]
        return ast.unparse(copy.replace(call, keywords=keywords))

    if "axis" in keyword_values:
        description = f"`{name}` is taken over the whole array. {AXIS_HINT}"
        evidence = rf"\b{name}\((?![^()]*(axis|\b[01]\)))"
        yield Change(set_keyword("axis", None), "missing axis", description, evidence)
        other_axis = int(keyword_values["axis"] == "0")
        description = f"`{name}` is taken along the wrong axis. {AXIS_HINT}"
        source = set_keyword("axis", other_axis)
        for alternative in (
            source,
            f"np.expand_dims({source}, {other_axis})",
        ):  # As with `keepdims`.
            yield Change(alternative, "wrong axis", description, f"axis={other_axis}")
    if "rowvar" in keyword_values:
        description = f"rows are taken for variables. `np.{name}` needs `rowvar=False`"
        yield Change(set_keyword("rowvar", None), "missing rowvar", description, r"\A(?!.*rowvar)")
    if name in ("var", "std", "cov"):
        ddof = int(keyword_values.get("ddof", "1" if name == "cov" else "0") == "0")
        actual, expected = ("n − 1", "n") if ddof else ("n", "n − 1")
        description = f"a variance has the divisor {actual} where {expected} is needed"
        yield Change(set_keyword("ddof", ddof), "wrong divisor", description)
