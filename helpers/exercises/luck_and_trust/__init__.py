"""Lesson 10: solutions, known mistakes and the task."""

# Importing a section registers its exercises, so the order is the lesson's.
# isort: off
from helpers.exercises.luck_and_trust import (  # noqa: F401
    section_2_permutation,
    section_6_calibration,
    section_7_decisions,
)

# isort: on
from helpers.exercises.luck_and_trust.registry import lesson

check, passed, conclude, quiz = lesson.check, lesson.passed, lesson.conclude, lesson.quiz
