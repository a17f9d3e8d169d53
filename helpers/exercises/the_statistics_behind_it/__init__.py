"""Lesson 12: solutions, known mistakes and the task."""

# Importing a section registers its exercises, so the order is the lesson's.
# isort: off
from helpers.exercises.the_statistics_behind_it import (  # noqa: F401
    section_1_estimation,
    section_4_wilks_lambda,
)

# isort: on
from helpers.exercises.the_statistics_behind_it.registry import lesson

check, passed, conclude, quiz = lesson.check, lesson.passed, lesson.conclude, lesson.quiz
use_solutions = lesson.use_solutions
