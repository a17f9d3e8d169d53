import numpy as np
import pytest

from helpers.teaching import lesson as lesson_module
from helpers.teaching.lesson import Lesson

QUIZ_TOML = """
[order]
question = "1 < 2?"
options = [
    {text = "no", explanation = "Count."},
    {text = "yes", explanation = "It is.", is_correct = true},
]"""


@pytest.fixture
def lesson(tmp_path):
    (tmp_path / "quizzes.toml").write_text(QUIZ_TOML)
    lesson = Lesson(tmp_path / "quizzes.toml")

    @lesson.exercise(cases=lambda: [(np.array([1.0, 2.0]),)], hint="Use `*`.")
    def double(x: np.ndarray) -> np.ndarray:
        return 2 * x  # twice

    @lesson.task()
    def count_rows():
        return {"row_count": 3}

    return lesson


@pytest.fixture
def displayed_html(monkeypatch):
    displayed_html = []
    monkeypatch.setattr(
        lesson_module, "display", lambda bundle: displayed_html.append(bundle["text/html"])
    )
    return displayed_html


def test_exception_is_shown_with_its_line_and_escaped(lesson, displayed_html):
    def double(x):
        raise ValueError("<script>")

    lesson.check(double)
    assert "<code>raise ValueError(&quot;&lt;script&gt;&quot;)</code>" in displayed_html[0]
    assert "<script>" not in displayed_html[0]


def test_source_omits_decorator_and_annotations(lesson):
    assert lesson.exercises["double"].source == "def double(x):\n    return 2 * x  # twice\n"


def test_unknown_name_raises_with_valid_names(lesson):
    with pytest.raises(ValueError, match="one of double"):
        lesson.check(len)
    with pytest.raises(ValueError, match="one of 'count_rows'"):
        lesson.conclude("double")


def test_each_quiz_option_has_its_own_explanation(lesson, displayed_html):
    lesson.quiz("order")
    question, wrong_option, correct_option = displayed_html[0].split("<details")
    assert "1 &lt; 2?" in question
    assert "<b>Not quite.</b> Count." in wrong_option and "<b>Right.</b> It is." in correct_option


def test_get_problem_returns_exercise_task_or_none(lesson):
    assert lesson.get_problem("double") is lesson.exercises["double"]
    assert lesson.get_problem("count_rows") is lesson.tasks["count_rows"]
    assert lesson.get_problem("triple") is None


def test_continuation_serves_moved_content(lesson, displayed_html):
    def double(x):
        return x + x

    parent_lesson = Lesson(load_continuation=lambda: lesson)
    parent_lesson.check(double)
    parent_lesson.conclude("count_rows", row_count=3)
    parent_lesson.quiz("order")
    assert [result.status for result in parent_lesson.verdicts.values()] == ["passed", "passed"]
    assert "Quiz." in displayed_html[-1]
    namespace = {"lesson": parent_lesson}
    exec("lesson.use_solutions('double')", namespace)
    assert namespace["double"](2) == 4


def test_continuation_is_loaded_only_for_moved_content():
    lesson = Lesson(load_continuation=pytest.fail)
    task = lesson.task()(dict)
    assert lesson.get_problem("dict") is task


@pytest.mark.parametrize(
    ("source", "is_preserved"),
    [
        ("", False),
        ("def double(x): return ...", False),
        ("def double(x): return x", False),
        ("def double(x): return x + x", True),
    ],
)
def test_use_solutions_replaces_all_but_a_correct_answer(lesson, capsys, source, is_preserved):
    namespace = {"lesson": lesson}
    exec(
        f"{source}\nlesson.use_solutions('double')\nis_passed = lesson.passed('double')", namespace
    )
    assert namespace["double"](2) == 4
    assert namespace["is_passed"] is is_preserved
    assert ("Using your own" in capsys.readouterr().out) is is_preserved
    assert lesson.verdicts == {}
