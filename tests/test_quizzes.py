"""A quiz cannot be answered without reading its question."""

import re

import numpy as np
import pytest

from helpers.exercises import get_lesson
from pca_lda_course.course import get_lesson_names

QUIZZES = [
    options for name in get_lesson_names() for _, options in get_lesson(name).quizzes.values()
]
ABSOLUTE_WORD_PATTERN = r"(?i)\b(always|never|all|only|every|nothing|none|exactly)\b"

# Each rule ranks an option from its text, its index and the number of options.
GUESSING_RULES = {
    "shortest": lambda text, index, option_count: -len(text),
    "longest": lambda text, index, option_count: len(text),
    "first": lambda text, index, option_count: -index,
    "second": lambda text, index, option_count: index == 1,
    "third": lambda text, index, option_count: index == 2,
    "last": lambda text, index, option_count: index,
    "says no": lambda text, index, option_count: bool(
        re.search(r"(?i)\b(no|not|nothing|neither)\b", text)
    ),
    "no absolutes": lambda text, index, option_count: not re.search(ABSOLUTE_WORD_PATTERN, text),
}


def compute_advantage_over_chance(rank_option, quizzes):
    advantages = []
    for options in quizzes:
        ranks = np.array(
            [rank_option(option.text, index, len(options)) for index, option in enumerate(options)]
        )
        is_correct = np.array([option.is_correct for option in options])
        advantages.append(is_correct[ranks == ranks.max()].mean() - is_correct.mean())
    return np.mean(advantages)


@pytest.mark.parametrize("rule", GUESSING_RULES)
def test_guessing_rule_is_within_ten_points_of_chance(rule):
    assert compute_advantage_over_chance(GUESSING_RULES[rule], QUIZZES) < 0.1


def test_explanation_does_not_start_with_yes_or_no():
    explanations = [option.explanation for options in QUIZZES for option in options]
    assert [text for text in explanations if re.match(r"(Yes|No)[.,:]", text)] == []
