"""The `Lesson` with which each section registers its exercises."""

from helpers.exercises import create_lesson

lesson = create_lesson("pca_in_practice")
