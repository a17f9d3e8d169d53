"""Lesson 11: solutions, known mistakes and the task."""

# Importing a section registers its exercises, so the order is the lesson's.
# isort: off
from helpers.exercises.pca_in_practice import (  # noqa: F401
    section_1_low_rank,
    section_3_distances,
    section_4_transforms,
    section_6_task,
)

# isort: on
from helpers.exercises.pca_in_practice.registry import lesson

check, passed, conclude, quiz = lesson.check, lesson.passed, lesson.conclude, lesson.quiz
use_solutions = lesson.use_solutions
