"""What exercises and tasks share: a solution, known mistakes and the result of a check."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from helpers.teaching.checker.execution import Function


@dataclass(frozen=True)
class CheckResult:
    status: Literal["passed", "wrong", "not attempted"]
    message: str
    mistake: str = ""


class Diagnosis(NamedTuple):
    """A mistake's short name, for a teacher's tables, and the message for the learner."""

    name: str
    message: str


@dataclass(frozen=True)
class Mistake:
    example: Function
    hint: str
    symptom: Callable[..., bool] | None
    source_pattern: str

    @property
    def name(self) -> str:
        return self.example.__name__.replace("_", " ").strip()


@dataclass(kw_only=True)
class Problem:
    solution: Function
    hint: str = ""
    plan: Sequence[str] = ()
    mistakes: list[Mistake] = field(default_factory=list)

    def mistake(
        self, hint: str, symptom: Callable[..., bool] | None = None, source_pattern: str = ""
    ) -> Callable[[Function], Function]:
        """Decorate a wrong solution. A learner whose results equal its results gets `hint`.

        If one mistake can give many results, `symptom(result, *arguments)` recognises them,
        or `source_pattern`, a regular expression, finds it in the source of a wrong answer.
        """

        def register_mistake(example: Function) -> Function:
            self.mistakes.append(Mistake(example, hint, symptom, source_pattern))
            return example

        return register_mistake

    @property
    def source(self) -> str:
        """The solution's source code, without its decorators and annotations."""
        if (definition := parse_function(self.solution)) is None:
            return ""
        lines = textwrap.dedent(inspect.getsource(self.solution)).splitlines()
        first_statement = definition.body[0]
        start = first_statement.lineno - 1
        while lines[start - 1].lstrip().startswith("#"):
            start -= 1
        if first_statement.lineno == definition.lineno:
            lines[start] = "    " + lines[start][first_statement.col_offset :]
        return "\n".join([format_signature(definition), *lines[start:], ""])


def parse_function(function: Function) -> ast.FunctionDef | None:
    """Return the syntax tree of `function`, or None if it has no `def` with available source."""
    try:
        [definition] = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    except OSError, TypeError, SyntaxError, ValueError:
        return None
    return definition if isinstance(definition, ast.FunctionDef) else None


def format_signature(definition: ast.FunctionDef) -> str:
    """Remove the parameters' annotations from `definition`, and return its `def` line."""
    for node in ast.walk(definition.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    return f"def {definition.name}({ast.unparse(definition.args)}):"


def format_names(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
