"""The `exercise` parameter and the assertions shared by every test module.

Each test module is named after its lesson, and defines one function with each exercise's name:
a correct answer, written differently from the solution.
"""

import ast
import re

import pytest

from helpers.exercises import get_lesson
from helpers.teaching.checker.problem import parse_function
from helpers.teaching.checker.statement_hints import find_faulty_statement


def pytest_generate_tests(metafunc):
    if "exercise" in metafunc.fixturenames:
        exercises = get_lesson(metafunc.module.__file__).exercises
        metafunc.parametrize("exercise", exercises.values(), ids=list(exercises))


@pytest.fixture
def assert_feedback(request):
    def assert_exercise_feedback(exercise):
        for answer in (exercise.solution, getattr(request.module, exercise.solution.__name__)):
            result = exercise.check(answer)
            assert result.status == "passed", result.message
            assert find_faulty_statement(answer) is None
            source = ast.unparse(parse_function(answer) or ast.Pass())
            patterns = [mistake.source_pattern for mistake in exercise.mistakes]
            assert not any(re.search(pattern, source) for pattern in patterns if pattern)
        assert len(exercise.mistakes) >= 2
        assert len({mistake.hint for mistake in exercise.mistakes}) == len(exercise.mistakes)
        for mistake in exercise.mistakes:
            result = exercise.check(mistake.example)
            assert (result.status, result.mistake) == ("wrong", mistake.name)
            assert mistake.hint in result.message

    return assert_exercise_feedback
