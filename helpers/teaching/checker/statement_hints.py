"""Find statements in a learner's function that cannot do what they were written for."""

import ast
import re
from collections.abc import Collection, Iterator

from helpers.teaching.checker.execution import Function
from helpers.teaching.checker.problem import Diagnosis, parse_function

# A regular expression for the whole source of one node, and the text that follows that source.
FAULTY_EXPRESSIONS = {
    r".* (==|!=|is) \w+\.nan": Diagnosis(
        "comparison with NaN",
        "cannot find missing values: NaN does not even equal itself. Use `np.isnan`.",
    ),
    r"[^=]* = \+.*": Diagnosis("=+ for +=", "replaces the old value. To add to it, write `+=`."),
    r".* \*\* \(?-?1\)? / 2": Diagnosis(
        "exponent without parentheses", "takes the power first, and then halves. Write `** 0.5`."
    ),
    r".*\.value_counts\([^()]*\)\.(values|to_numpy\(\)|tolist\(\))": Diagnosis(
        "counts in the wrong order", "is sorted by frequency. `np.unique` sorts by label."
    ),
    r".*\.all\(\) == .*\.all\(\)": Diagnosis(
        "all before the comparison", "reduces each array before comparing. Write `(a == b).all()`."
    ),
    r"np\.cov\(.*, \w+\)\[(0, 0|1, 1)\]": Diagnosis(
        "variance for covariance", "is a variance. The covariance is the entry `[0, 1]`."
    ),
    r"np\.cov\([A-Z]\w*(\[[^,]*\])?\)": Diagnosis(
        "missing rowvar", "takes each row for a variable. Pass `rowvar=False`."
    ),
    r"(\w+ = ){2,}np\.zeros.*": Diagnosis(
        "two names for one array", "creates one array with two names. Create each separately."
    ),
}
PURE_METHODS = {"abs", "astype", "reshape", "round", "sqrt", "transpose", "where"}
AGGREGATES = "sum|mean|std|var|max|min|norm"

type Fault = tuple[ast.AST, str, str]  # The node to quote, the mistake's name, and the explanation.


def find_faulty_statement(attempt: Function, pure_names: Collection[str] = ()) -> Diagnosis | None:
    """`pure_names` are functions that only return a value, such as the earlier exercises."""
    definition = parse_function(attempt)
    nodes = list(ast.walk(definition)) if definition else []
    for node in reversed(nodes):  # The innermost first, so that the quotation is short.
        for faulty_node, name, message in _iter_faults(node, pure_names):
            return Diagnosis(name, f"`{ast.unparse(faulty_node)}` {message}")
    return None


def _iter_faults(node: ast.AST, pure_names: Collection[str]) -> Iterator[Fault]:
    match node:
        case ast.Expr(ast.Compare(ops=[ast.Eq()])):
            yield node, "comparison for assignment", "only compares. To assign, write `=`."
        case ast.Expr(value) if _is_pure(value, pure_names):
            yield node, "result discarded", "computes a result and does not assign it."
        case ast.Call(ast.Name("len"), [ast.Compare()]):
            yield node, "len for sum", "counts False as well as True. Use `.sum()`."
        case ast.For(body=body) | ast.FunctionDef(body=body):
            body = [child for child in body if not ast.unparse(child).startswith("print(")]
            for index, statement in enumerate(body):
                yield from _iter_stale_means(statement, body[index + 1 :])
                if isinstance(statement, ast.For):
                    later_names = _get_names(*body[index + 1 :])
                    later_names -= _get_names(*body[index + 1 :], context=ast.Store)
                    yield from _iter_loop_faults(statement, later_names)
                    if isinstance(node, ast.For):
                        reset_names = _get_names(node.target, *body[:index], context=ast.Store)
                        yield from _iter_missing_resets(statement, later_names - reset_names)
        case ast.expr() | ast.Assign():
            for pattern, diagnosis in FAULTY_EXPRESSIONS.items():
                if re.fullmatch(pattern, ast.unparse(node)):
                    yield node, *diagnosis


def _iter_loop_faults(loop: ast.For, later_names: set[str]) -> Iterator[Fault]:
    """`later_names` are the variables that the statements after `loop` read and never assign."""
    if any(isinstance(node, ast.Break | ast.Continue) for node in ast.walk(loop)):
        return
    if isinstance(loop.body[-1], ast.Return):
        message = "is indented inside the loop, so the loop ends in its first iteration."
        yield loop.body[-1], "return inside a loop", message
    for name in sorted(_get_names(loop.target) & later_names):
        message = "is used after its loop has ended, when it holds only its last value."
        yield ast.Name(name), "loop variable after the loop", message
    index_name, source = ast.unparse(loop.target), ast.unparse(loop)
    if (
        re.fullmatch(r"range\(([^,]*|min\(.*\))\)", ast.unparse(loop.iter))
        and f"-{index_name}]" in source
    ):
        message = "is 0 in the first iteration, and −0 is the first entry. The last is at −1."
        yield ast.UnaryOp(ast.USub(), loop.target), "negative index from zero", message
    varying_names = _get_names(loop.target)  # Grows by each variable that depends on these.
    for index, statement in enumerate(loop.body):
        match statement:
            case ast.Assign([target], value) | ast.AugAssign(target, _, value):
                name = re.findall(r"\w+", ast.unparse(target))[0]
                is_update = isinstance(statement, ast.AugAssign) or name in _get_names(value)
            case _:
                continue
        is_target_varying = _get_names(target) & varying_names
        if name in _get_names(loop.target) and isinstance(target, ast.Name):
            if isinstance(statement, ast.Assign) and index == len(loop.body) - 1:
                message = "changes only the loop variable. Store the result in an array or a list."
                yield statement, "loop variable reassigned", message
        elif not is_target_varying and _get_names(value) & varying_names and not is_update:
            is_read_later = name in _get_names(*loop.body[index + 1 :])
            if not is_read_later if isinstance(target, ast.Subscript) else name in later_names:
                message = (
                    f"replaces `{ast.unparse(target)}` in every iteration, so only the last value "
                    "is left after the loop. Should it be `+=`, or a later line be inside the loop?"
                )
                yield statement, "last iteration only", message
        elif is_target_varying and _aggregates_array(value, name, varying_names):
            message = (
                f"summarises `{name}` again after some entries have changed. Compute that summary "
                "once, before the loop."
            )
            yield statement, "summary of overwritten entries", message
        elif re.match(r"\w+ [*/]=", ast.unparse(statement)) and f" {name} +=" in source:
            message = "rescales the running total in every iteration. Do it once, after the loop."
            yield statement, "total rescaled inside the loop", message
        if _get_names(value) & varying_names:
            varying_names |= _get_names(target, context=ast.Store)


def _iter_stale_means(statement: ast.stmt, later_statements: list[ast.stmt]) -> Iterator[Fault]:
    match statement:
        case ast.Assign([ast.Name(name)]):
            mean = f"{name}.mean(axis=0)"
            is_centering = f"{name} - {mean}" in ast.unparse(statement)
            if is_centering and any(mean in ast.unparse(node) for node in later_statements):
                message = f"replaces `{name}`, so `{mean}` is 0 from there on. Save the mean first."
                yield statement, "mean taken after centring", message


def _iter_missing_resets(inner_loop: ast.For, outer_names: set[str]) -> Iterator[Fault]:
    """`outer_names` are read by the outer loop after `inner_loop`, and assigned only within it."""
    source = "\n".join(map(ast.unparse, inner_loop.body))
    for name in sorted(outer_names):
        if re.search(rf"^ *{name}( \+=| = {name} \+| = True$| = False$|\.append)", source, re.M):
            message = (
                "is never reset, so each iteration of the outer loop continues from the previous "
                "one. Give it its starting value inside the outer loop."
            )
            yield ast.Name(name), "variable not reset", message


def _is_pure(expression: ast.expr, pure_names: Collection[str]) -> bool:
    match expression:
        case ast.Call(ast.Name(name)):
            return name in pure_names
        case ast.Call(ast.Attribute(owner, name), keywords=[]):
            is_copying = name in ("append", "sort") and ast.unparse(owner) == "np"
            return name in PURE_METHODS or is_copying
    return isinstance(expression, ast.BinOp)


def _aggregates_array(value: ast.AST, name: str, varying_names: set[str]) -> bool:
    """Return whether `value` reduces a part of the array `name` that every iteration shares."""
    pattern = rf"{name}(\[.*\])?\.({AGGREGATES})\(\)|[\w.]*\b({AGGREGATES})\({name}(\[.*\])?\)"
    return any(
        re.fullmatch(pattern, ast.unparse(node)) and not _get_names(node) & varying_names
        for node in ast.walk(value)
    )


def _get_names(*nodes: ast.AST, context: type = ast.expr_context) -> set[str]:
    names = [name for node in nodes for name in ast.walk(node) if isinstance(name, ast.Name)]
    return {name.id for name in names if isinstance(name.ctx, context)}
