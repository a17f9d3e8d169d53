"""Lesson 05: solutions, known mistakes and the task."""

# Importing a section registers its exercises, so the order is the lesson's.
# isort: off
from helpers.exercises.pca_vs_lda import (  # noqa: F401
    section_2_variance,
    going_deeper_neighbours,
    section_5_leakage,
)

# isort: on
from helpers.exercises.pca_vs_lda.registry import lesson

check, passed, conclude, quiz = lesson.check, lesson.passed, lesson.conclude, lesson.quiz
