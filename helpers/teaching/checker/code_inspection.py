"""Diagnoses that come from reading a learner's code, without running it."""

import annotationlib
import contextlib
import dis
import inspect
import itertools
from collections.abc import Collection, Iterator
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from helpers.teaching.checker.execution import Function, Namespace
from helpers.teaching.checker.problem import Diagnosis, format_names


class References(NamedTuple):
    """What code reads: globals with their values (None if undefined), and names from libraries."""

    global_values: dict[str, Any]
    library_names: set[str]


def iter_instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Yield the instructions of `code` and of the functions and classes nested in it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from iter_instructions(constant)


def get_parameter_names(function: Function) -> list[str]:
    """Return the names without evaluating annotations, which may refer to undefined names."""
    return list(
        inspect.signature(function, annotation_format=annotationlib.Format.STRING).parameters
    )


def get_functions(value: Any) -> list[FunctionType]:
    """Return `value` if it is a function, or its methods, inherited ones too, if it is a class."""
    members = [value]
    if isinstance(value, type):
        members = [member for base in value.__mro__ for member in vars(base).values()]
    functions = [inspect.unwrap(member) for member in members if callable(member)]
    return [member for member in functions if isinstance(member, FunctionType)]


def collect_references(
    attempt: Any, namespace: Namespace | None, excluded_names: Collection[str] = ()
) -> References:
    """Return what `attempt` reads, directly or through functions and classes from `namespace`.

    Those that are named in `excluded_names` are not inspected.
    """
    references, queue = References({}, set()), [attempt]
    for value in queue:
        for base in value.__mro__ if isinstance(value, type) else [value]:
            is_defined_here = any(item.__globals__ is namespace for item in get_functions(base))
            if callable(base) and not is_defined_here:  # `__name__` sees through `import ... as`.
                references.library_names.add(getattr(base, "__name__", ""))
        for function in get_functions(value):
            if function.__globals__ is not namespace:
                continue
            for predecessor, instruction in itertools.pairwise(
                iter_instructions(function.__code__)
            ):
                opname, name = instruction.opname, instruction.argval
                is_on_self = predecessor.argrepr.endswith("self")
                if opname == "LOAD_GLOBAL" and name not in references.global_values:
                    references.global_values[name] = _resolve_global(name, namespace)
                    if name not in excluded_names:
                        queue.append(references.global_values[name])
                elif opname in ("LOAD_ATTR", "IMPORT_FROM") and not is_on_self:
                    references.library_names.add(name)
    return references


def _resolve_global(name: str, namespace: Namespace) -> Any:
    with contextlib.suppress(Exception):
        return eval(name, namespace)  # Unlike `namespace[name]`, this resolves a lazy import.
    return None


def find_forbidden_name(references: References, forbidden: Collection[str]) -> Diagnosis | None:
    undefined_names = {name for name, value in references.global_values.items() if value is None}
    for name in forbidden:
        if name in references.library_names | undefined_names:
            message = (
                f"It uses `{name}`, which does the work for you. That is fine anywhere else, "
                "but this exercise asks you to write those steps yourself."
            )
            return Diagnosis("forbidden function", message)
    return None


def find_global_variable(references: References, parameter_names: list[str]) -> Diagnosis | None:
    names = [name for name, value in references.global_values.items() if _is_data(name, value)]
    if not names:
        return None
    message = (
        f"It reads {format_names(names)} from the notebook, where the value belongs to another "
        f"example. Work only from the function's parameters: {format_names(parameter_names)}."
    )
    return Diagnosis("uses a notebook variable", message)


def _is_data(name: str, value: Any) -> bool:
    if isinstance(value, int | float):
        is_constant = (name.isupper() and len(name) > 1) or 0 < abs(value) < 1e-4
        return not is_constant
    is_code = callable(value) or inspect.ismodule(value) or hasattr(value, "bit_generator")
    return value is not None and not is_code


def find_unused_parameter(attempt: Function, solution: Function) -> Diagnosis | None:
    if not isinstance(attempt, FunctionType) or not isinstance(solution, FunctionType):
        return None
    for name, solution_name in zip(get_parameter_names(attempt), get_parameter_names(solution)):
        access = _get_first_access(attempt, name)
        if _get_first_access(solution, solution_name) == "LOAD" != access:
            message = f"It never uses the `{name}` that it is given, and the result depends on it."
            if access == "STORE":
                message += " A new variable of that name replaces it."
            return Diagnosis("unused parameter", message)
    return None


def _get_first_access(function: FunctionType, name: str) -> str | None:
    """Return "LOAD" or "STORE" for the first use of the parameter `name`, or None if unused."""
    for instruction in iter_instructions(function.__code__):
        if any(scope in instruction.opname for scope in ("FAST", "DEREF")):
            # One instruction can hold two operations, as STORE_FAST_LOAD_FAST does.
            names = instruction.argrepr.split(", ")
            operations = [
                part for part in instruction.opname.split("_") if part in ("LOAD", "STORE")
            ]
            for operation, local_name in zip(operations, names):
                if local_name == name:
                    return operation
    return None
