"""Lesson 08: solutions, known mistakes and the task."""

# Importing a section registers its exercises, so the order is the lesson's.
# isort: off
from helpers.exercises.kernels_and_sparsity import (  # noqa: F401
    section_2_gram_matrix,
    section_3_kernels,
    section_6_task,
)

# isort: on
from helpers.exercises.kernels_and_sparsity.registry import lesson

check, passed, conclude, quiz = lesson.check, lesson.passed, lesson.conclude, lesson.quiz
