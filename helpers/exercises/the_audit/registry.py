"""The audit's lesson, its task type, and the functions that its cases share."""

from collections.abc import Callable
from typing import Any

from helpers.exercises import create_lesson
from helpers.teaching.checker.execution import Function
from helpers.teaching.checker.problem import Diagnosis
from helpers.teaching.checker.task_checker import Task

lesson = create_lesson("the_audit")

REPORTED_ESTIMATE_HINT = "That is the report's own estimate. "
# For each accepted value of `flaw`, how to test whether a report has it.
FLAW_TESTS = {
    "best of many": "Selection bias needs several scores, with the highest reported. Count them.",
    "copied rows": "Count the duplicates with `duplicated()`. Would removing them matter?",
    "fitted before the split": "List the steps that are fitted. Does any precede the split?",
    "leaky column": "List the features. Would a new observation lack any of them?",
    "refitted on new rows": "Find each `fit` and `fit_transform`. Is any given only test data?",
    "related rows": "Is there a source, such as a person, that gave several observations?",
    "tested on the training rows": "On which data is the classifier scored? Are they held out?",
    "unscaled columns": "Standardise the features inside a pipeline. Does the score change much?",
    "unshuffled folds": "Look at how the data are split. Are they shuffled first?",
    "wrong measure": "Name the metric that the client asks for, and the one that is computed.",
    "none": "This report has a flaw. Apply the four questions under 'How to audit'.",
}


class AuditTask(Task):
    """A task that also explains a wrong `flaw` for which it has no known mistake."""

    def _diagnose_value(self, name: str, actual: Any, expected: Any) -> Diagnosis | None:
        if name != "flaw" or not isinstance(actual, str):
            return super()._diagnose_value(name, actual, expected)
        for flaw, hint in FLAW_TESTS.items():
            if self._is_equal(name, actual, flaw):
                return Diagnosis("unsupported flaw", hint)
        options = ", ".join(f'"{flaw}"' for flaw in FLAW_TESTS)
        return Diagnosis("unknown flaw", f"`flaw` must be one of {options}; got {actual!r}.")


def register_audit(**options: Any) -> Callable[[Function], AuditTask]:
    """Return a decorator that adds a solution to the lesson as an `AuditTask`."""

    def register_solution(solution: Function) -> AuditTask:
        task = lesson.tasks[solution.__name__] = AuditTask(solution=solution, **options)
        return task

    return register_solution


def compute_cv_score(model: Any, X: Any, y: Any, scoring: str = "accuracy") -> float:
    from sklearn.model_selection import StratifiedKFold, cross_val_score

    cv = StratifiedKFold(n_splits=5, shuffle=True, random_state=0)
    return cross_val_score(model, X, y, cv=cv, scoring=scoring).mean()


def create_lda() -> Any:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    return LinearDiscriminantAnalysis()
