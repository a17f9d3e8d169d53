"""Wrong variants of an exercise's own solution, each with one typical mistake.

A learner whose results equal those of exactly one variant is told of that variant's mistake.
The learner's code is never altered. The search is bounded by counts, and not by a clock.
"""

import ast
import math
from collections.abc import Iterator
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from helpers.teaching.checker.code_inspection import collect_references, get_parameter_names
from helpers.teaching.checker.execution import Function, Namespace
from helpers.teaching.checker.problem import Diagnosis, Problem, parse_function
from helpers.teaching.checker.variant_rules import (
    Change,
    iter_changes,
    parse_source,
    replace_nodes,
)

MAX_VARIANT_COUNT = 300
SAFE_GLOBALS = [np, math, abs, all, any, bool, enumerate, float, int, len, list, max, min, range]
SAFE_GLOBALS += [set, sorted, sum, tuple, zip]
UNSAFE_ATTRIBUTES = {"random", "save", "savetxt", "savez", "savez_compressed", "tofile", "dump"}
UNSAFE_NODES = (ast.While, ast.Import, ast.ImportFrom, ast.Global)


class Variant(NamedTuple):
    function: Function
    diagnosis: Diagnosis
    evidence: str
    location: str  # The source of the first expression that was replaced.


def iter_variants(solution: Function) -> Iterator[Variant]:
    """Yield `solution` with each change made once, and with like changes made throughout."""
    definition = parse_function(solution)
    if definition is None or not _is_safe_to_vary(solution, ()):
        return
    definition.decorator_list = []
    parameters = get_parameter_names(solution)
    nodes = [node for statement in definition.body for node in ast.walk(statement)]
    read_nodes = [node for node in nodes if not _is_target(node)]
    changes = [(node, change) for node in read_nodes for change in iter_changes(node, parameters)]
    candidates = [(change[1:], {node: change.source}) for node, change in changes]
    groups: dict[tuple[str, str, str], dict[ast.AST, str]] = {}
    for node, change in changes:
        groups.setdefault(change[1:], {})[node] = change.source
    candidates += [(key, group) for key, group in groups.items() if len(group) > 1]
    for node, change in _iter_inlined_changes(nodes, parameters):
        candidates.append((change[1:], {node: change.source}))
    for (name, description, evidence), replacements in candidates[:MAX_VARIANT_COUNT]:
        namespace: Namespace = solution.__globals__ | {"np": np}
        try:
            trees = {node: parse_source(source) for node, source in replacements.items()}
            exec(ast.unparse(replace_nodes(definition, trees)), namespace)
        except SyntaxError:  # Not every change is valid everywhere, as on a starred argument.
            continue
        diagnosis = Diagnosis(name, f"Our solution behaves exactly like yours if {description}.")
        location = ast.unparse(next(iter(replacements)))
        yield Variant(namespace[definition.name], diagnosis, evidence, location)


def _is_safe_to_vary(value: Any, callers: tuple[Any, ...]) -> bool:
    """Return whether `value` is plain NumPy code: no side effects, `while` loop or recursion."""
    value = value.solution if isinstance(value, Problem) else value
    if not isinstance(value, FunctionType):
        return isinstance(value, int | float | str) or any(value is item for item in SAFE_GLOBALS)
    definition = parse_function(value)
    if definition is None or value in callers or value.__closure__:
        return False
    global_values, library_names = collect_references(value, value.__globals__)
    return (
        not any(isinstance(node, UNSAFE_NODES) for node in ast.walk(definition))
        and not library_names & UNSAFE_ATTRIBUTES
        and all(_is_safe_to_vary(item, (*callers, value)) for item in global_values.values())
    )


def _iter_inlined_changes(
    nodes: list[ast.AST], parameters: list[str]
) -> Iterator[tuple[ast.AST, Change]]:
    """Yield the changes to the value of a variable that is assigned once, at one use of several."""
    target_names = [ast.unparse(node).split("[")[0] for node in nodes if _is_target(node)]
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name) as target], value) if target_names.count(name) == 1:
                uses = [use for use in nodes if getattr(use, "id", "") == name and use != target]
                for part in ast.walk(value) if len(uses) > 1 else ():
                    for change in iter_changes(part, parameters):
                        tree = replace_nodes(value, {part: parse_source(change.source)})
                        source = ast.unparse(tree)
                        yield from ((use, change._replace(source=source)) for use in uses)


def _is_target(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)
