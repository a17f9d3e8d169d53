"""One lesson's exercises, tasks and quizzes, as the notebook calls them."""

import contextlib
import functools
import io
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from helpers.teaching import feedback_html
from helpers.teaching.checker.execution import Function
from helpers.teaching.checker.function_checker import Exercise
from helpers.teaching.checker.problem import CheckResult, Problem
from helpers.teaching.checker.task_checker import Task
from helpers.teaching.quiz import Quiz, load_quizzes


def display(bundle: dict[str, str]) -> None:
    from IPython.display import display  # A web page has the checker, but not IPython.

    display(bundle, raw=True)


class Lesson:
    """A notebook's exercises, tasks and quizzes. `verdicts` holds the latest result of each check.

    quiz_file: a TOML file of quizzes, read on first use.
    load_continuation: returns the lesson to which some of this one's content has moved. Saved
        notebooks still request that content from this lesson.
    """

    def __init__(
        self,
        quiz_file: Path | None = None,
        load_continuation: Callable[[], Lesson] | None = None,
    ) -> None:
        self.exercises: dict[str, Exercise] = {}
        self.tasks: dict[str, Task] = {}
        self.verdicts: dict[str, CheckResult] = {}
        self._quiz_file, self._load_continuation = quiz_file, load_continuation

    @functools.cached_property
    def quizzes(self) -> dict[str, Quiz]:
        return load_quizzes(self._quiz_file) if self._quiz_file else {}

    def exercise(self, **settings: Any) -> Callable[[Function], Exercise]:
        """Decorate a solution to make it an `Exercise` of the same name."""

        def register_exercise(solution: Function) -> Exercise:
            exercise = Exercise(solution=solution, lesson_exercises=self.exercises, **settings)
            self.exercises[solution.__name__] = exercise
            return exercise

        return register_exercise

    def task(self, **settings: Any) -> Callable[[Function], Task]:
        """Decorate an analysis, which returns its findings by name, to make it a `Task`."""

        def register_task(solution: Function) -> Task:
            self.tasks[solution.__name__] = task = Task(solution=solution, **settings)
            return task

        return register_task

    def get_problem(self, name: str) -> Exercise | Task | None:
        """Return the exercise or task `name`, from this lesson or its continuation."""
        if problem := self.exercises.get(name) or self.tasks.get(name):
            return problem
        return self._load_continuation().get_problem(name) if self._load_continuation else None

    def check(self, attempt: Function) -> None:
        """Run a learner's function, and display whether it is correct or what went wrong."""
        name = getattr(attempt, "__name__", "")
        if not isinstance(exercise := self.get_problem(name), Exercise):
            raise ValueError(
                "Pass the function itself, under the name that the exercise gave it: "
                f"one of {', '.join(self.exercises)}."
            )
        self._report_result(name, exercise, exercise.check(attempt))

    def conclude(self, name: str, /, **findings: Any) -> None:
        """Check the findings of the task `name`."""
        if not isinstance(task := self.get_problem(name), Task):
            raise ValueError(f"Name the task first: one of {', '.join(map(repr, self.tasks))}.")
        self._report_result(name, task, task.check(findings))

    def passed(self, name: str) -> bool:
        """Return whether the notebook's function `name` is correct. If not, print a notice."""
        is_correct = self._is_correct(name, sys._getframe(1).f_globals.get(name))
        if not is_correct:
            print(f"Once your {name} passes its check, run this cell to see it at work.")
        return is_correct

    def use_solutions(self, *names: str) -> None:
        """Bind each of `names` in the notebook to its solution, unless the learner's is correct.

        A supplied solution never counts as passed. Re-running the exercise's cell replaces it.
        """
        namespace = sys._getframe(1).f_globals
        replaced_names = [name for name in names if not self._is_correct(name, namespace.get(name))]
        namespace.update({name: self.get_problem(name) for name in replaced_names})
        if replaced_names:
            names_text = ", ".join(replaced_names)
            print(f"Using the course's {names_text}, until your own passes its check.")
        else:
            print(f"Using your own {', '.join(names)}.")

    def quiz(self, name: str) -> None:
        """Display the quiz `name`. Clicking an option unfolds its explanation."""
        if name not in self.quizzes and self._load_continuation:
            self._load_continuation().quiz(name)
        else:
            display(feedback_html.render_quiz(*self.quizzes[name]))

    def _is_correct(self, name: str, attempt: Any) -> bool:
        if not isinstance(exercise := self.get_problem(name), Exercise):
            raise ValueError(f"name must be one of {', '.join(self.exercises)}; got {name!r}.")
        if not callable(attempt) or isinstance(attempt, Exercise):
            return False
        with contextlib.redirect_stdout(io.StringIO()):
            return exercise.check(attempt).status == "passed"

    def _report_result(self, name: str, problem: Problem, result: CheckResult) -> None:
        self.verdicts[name] = result
        display(feedback_html.render_feedback(problem, result))
