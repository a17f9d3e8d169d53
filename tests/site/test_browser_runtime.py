import json

import numpy as np
import pandas as pd
import pytest

from helpers.teaching.checker import execution
from pca_lda_course.site.browser_runtime import LessonRuntime
from pca_lda_course.site.recorder import Recorder

SOLUTION = "def total_ink(X):\n    return X.sum(axis=1)\n"
SETUP = ["import numpy as np", "import absent", "def get_axis(): return 1"]


@pytest.fixture
def run_cells(tmp_path):
    """Run a cell for `total_ink` after any earlier cells, and return its status and its text."""
    recorder = Recorder(str(tmp_path), namespace := {})
    namespace.update(digits=np.ones((5, 64)), table=pd.DataFrame())
    recorder.record_exercise(7)
    recorder.save_snapshots()

    def run_cells(*sources):
        names = ["sum_rows"] * (len(sources) - 1) + ["total_ink"]
        exercises = [{"name": name, "cellIndex": 7, "setup": SETUP} for name in names]
        lesson_json = json.dumps({"name": "00_start_here", "exercises": exercises})
        runtime = LessonRuntime(lesson_json, (tmp_path / "variables.bin").read_bytes(), len)
        result = json.loads(runtime.run_cells(json.dumps(sources)))
        texts = [output.get("text") or output["data"]["text/plain"] for output in result["outputs"]]
        return result["status"], "".join(texts)

    return run_cells


@pytest.mark.parametrize(
    ("source", "expected_status", "expected_text"),
    [
        (SOLUTION + "check(total_ink)", "passed", "Correct."),
        (SOLUTION, "passed", "Correct."),
        (SOLUTION + "total_ink(np.ones((1, 42)))", "passed", "array([42.])"),
        ("def total_ink(X):\n    return np.sum(X, axis=get_axis())", "passed", "Correct."),
        ("def total_ink(X):\n    return ...", "not attempted", "Replace the"),
        ("def total_ink(X):\n    return digits.sum(1)", "wrong", "`digits` from the notebook"),
        ("def total_ink(X):\n    return X.summ()", "wrong", "Line 2, `return X.summ()`"),
        ("def total_ink(X)\n    return X", "wrong", "SyntaxError"),
        ("def total_ink(X):\n    import absent", "wrong", "need JupyterLab"),
        ("def total_ink(X):\n    return table", "wrong", "table exists in JupyterLab"),
        ("table.head()", "wrong", "table exists in JupyterLab"),
        ("import absent", "wrong", "need JupyterLab"),
        ("raise SystemExit", "wrong", "SystemExit"),
        ("", "not attempted", "does not define total_ink"),
    ],
)
def test_run_cells_reports_status_and_cause(run_cells, source, expected_status, expected_text):
    status, text = run_cells(source)
    assert status == expected_status and expected_text in text


def test_earlier_cell_runs_silently(run_cells):
    earlier_source = "def sum_rows(X):\n    return X.sum(1)\nprint('noise')\ncheck(sum_rows)"
    status, text = run_cells(earlier_source, "def total_ink(X):\n    return sum_rows(X)")
    assert status == "passed" and text.startswith("Correct.")


@pytest.mark.parametrize("earlier_source", ["1 / 0", "def sum_rows(X)", "while True:\n    pass"])
def test_failing_earlier_cell_is_named(run_cells, monkeypatch, earlier_source):
    monkeypatch.setattr(execution, "TIMEOUT_SECONDS", 0.2)
    status, text = run_cells(earlier_source, SOLUTION)
    assert status == "passed" and text.startswith("The earlier exercise sum_rows")


@pytest.mark.parametrize(
    ("mutation_source", "expression", "expected"),
    [
        ("digits *= 0", "digits.sum()", "320.0"),
        ("np.cumsum = 1", "np.cumsum([1, 2])", "[1 3]"),
        ("del np.linalg.norm", "np.linalg.norm([3, 4])", "5.0"),
        ("np.extra = 1", "hasattr(np, 'extra')", "False"),
        ("import colorsys\ncolorsys.ONE_THIRD = 9", "__import__('colorsys').ONE_THIRD < 1", "True"),
        ("np.seterr(under='raise')", "np.geterr()['under']", "ignore"),
    ],
)
def test_state_does_not_leak_between_runs(run_cells, mutation_source, expression, expected):
    run_cells(mutation_source)
    assert run_cells(f"print({expression})")[1].splitlines()[0] == expected


def test_top_level_loop_times_out_with_capped_output(run_cells, monkeypatch):
    monkeypatch.setattr(execution, "TIMEOUT_SECONDS", 0.01)
    status, text = run_cells("while True:\n    print('again')")
    assert status == "wrong" and "every loop end" in text
    assert len(text) < execution.MAX_OUTPUT_LENGTH + 200
