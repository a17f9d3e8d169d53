"""What a test cell does with answers that are correct, verbose, missing or non-terminating."""

import dataclasses
import sys

import numpy as np
import pytest

from helpers.teaching.checker import execution
from pca_lda_course import homework


@pytest.fixture
def displayed_html(monkeypatch):
    outputs = []
    monkeypatch.setattr(homework, "display", lambda bundle: outputs.append(bundle["text/html"]))
    return outputs


@homework.exercise("double", cases=lambda: [(12345.0,), (-3.0,)], hint="a secret nudge")
def reference(x):
    return x + x


@homework.task(tolerance={"share": 0.01})
def analysis():
    return {"share": 0.25, "column": "iron"}


def run_test_cell(problem, **answers):
    exec("homework.mark(problem)", {"homework": homework, "problem": problem, **answers})


def double_with_output(x):
    print(x)
    print("careful", file=sys.stderr)
    return 2 * x


def raise_not_implemented(x):
    raise NotImplementedError()


def loop_forever(x):
    while True:
        x += 1


def test_mark_suppresses_output_of_correct_answer(displayed_html, capsys):
    run_test_cell(reference, double=double_with_output)
    assert capsys.readouterr() == ("", "")
    assert "Correct." in displayed_html[0]


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (raise_not_implemented, "not attempted"),
        (None, "function missing"),
        (loop_forever, "timeout"),
    ],
)
def test_mark_raises_without_showing_solution(displayed_html, monkeypatch, answer, reason):
    monkeypatch.setattr(execution, "TIMEOUT_SECONDS", 0.05)
    with pytest.raises(AssertionError, match=reason):
        run_test_cell(reference, double=answer)
    assert "<details" not in displayed_html[0] and "x + x" not in displayed_html[0]


def test_mark_requires_every_finding_of_task(displayed_html):
    run_test_cell(analysis, share=0.255, column="Iron")
    for answers, reason in [
        ({}, "not attempted"),
        ({"share": 0.25}, "unfinished"),
        ({"share": 25, "column": "iron"}, "percentage"),
        ({"share": 0.5, "column": "iron"}, "wrong conclusion"),
    ]:
        with pytest.raises(AssertionError, match=reason):
            run_test_cell(analysis, **answers)
    assert not any("hint" in html for html in displayed_html)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (raise_not_implemented, "your own code"),
        (loop_forever, "still running"),
        (lambda x: x / 0, "ZeroDivisionError"),
        (lambda x: [x, x], "Expected"),
        (lambda x: None, "Expected"),
    ],
)
def test_try_example_reports_failure_cause(monkeypatch, answer, expected):
    monkeypatch.setattr(execution, "TIMEOUT_SECONDS", 0.05)
    with pytest.raises(AssertionError, match=expected):
        homework.try_example(answer, 2, gives=4.0)


def test_require_lists_unset_variables():
    with pytest.raises(AssertionError, match="above: column"):
        exec("homework.require('share', 'column')", {"homework": homework, "share": 0})


def test_visible_tests_are_silent_during_autograding(monkeypatch, capsys):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    homework.try_example(lambda x: 2 * x, 2, gives=4.0)
    homework.require()
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("source", "package"),
    [
        ("import math\ndef double(x): return np.linalg.norm([2]) * x * math.cos(0)", None),
        ("from numpy import add\ndef double(x): return add(x, x)", None),
        ("import pandas as pd\ndef double(x): return pd.Series([x, x]).sum()", "pandas"),
        ("def double(x):\n    import scipy.linalg as sl\n    return sl.det([[2]]) * x", "scipy"),
        (
            "from sklearn.utils.extmath import safe_sparse_dot as dot\n"
            "def multiply(x): return dot(np.array([x]), np.array([2]))\n"
            "def double(x): return multiply(x)",
            "sklearn",
        ),
    ],
)
def test_numpy_only_rejects_other_packages(displayed_html, source, package):
    namespace = {"np": np}
    exec(source, namespace)
    double = namespace["double"]
    run_test_cell(reference, double=double)  # Any package is allowed by default.
    numpy_only_exercise = dataclasses.replace(reference, numpy_only=True)
    if package is None:
        run_test_cell(numpy_only_exercise, double=double)
        assert "Correct." in displayed_html[-1]
        return
    with pytest.raises(AssertionError, match="uses another library"):
        run_test_cell(numpy_only_exercise, double=double)
    with pytest.raises(AssertionError, match=package):
        homework.try_example(double, 2.0, gives=4.0, numpy_only=True)
