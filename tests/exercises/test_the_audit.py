import re
from pathlib import Path

import nbformat
import pytest
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from helpers import datasets
from helpers.exercises.the_audit import lesson
from helpers.exercises.the_audit.registry import FLAW_TESTS
from helpers.teaching.checker.task_checker import run_analysis

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "projects" / "the_audit.ipynb"


def test_flaws_are_distinct_and_listed_with_distractors():
    text = "\n".join(cell.source for cell in nbformat.read(NOTEBOOK, as_version=4).cells)
    listed_flaws = set(re.findall(r'^\| `"(.+)"` \|', text, re.MULTILINE))
    flaws = [run_analysis(task.solution)["flaw"] for task in lesson.tasks.values()]
    assert len(set(flaws)) == len(flaws) >= 6
    assert "none" in flaws and set(flaws) < listed_flaws == set(FLAW_TESTS)


def test_call_centre_accepts_published_speaker_split():
    model = QuadraticDiscriminantAnalysis().fit(*datasets.vowels("train")[:2])
    findings = {"flaw": "related rows", "honest": model.score(*datasets.vowels("test")[:2])}
    assert lesson.tasks["audit_call_centre"].check(findings).status == "passed"


def test_reported_estimate_passes_only_for_valid_report():
    for cell in nbformat.read(NOTEBOOK, as_version=4).cells:
        if "reported_score = " in cell.source:
            reported_score = float(cell.outputs[0].text.split()[-1])
        elif name := re.search(r'conclude\("(\w+)"', cell.source):
            task = lesson.tasks[name[1]]
            flaw = run_analysis(task.solution)["flaw"]
            result = task.check({"flaw": flaw, "honest": reported_score})
            assert ("report's own estimate" in result.message) == (flaw != "none"), name[1]
            assert (result.status == "passed") == (flaw == "none")


@pytest.mark.parametrize("name", lesson.tasks)
def test_every_wrong_flaw_gets_specific_feedback(name):
    task = lesson.tasks[name]
    for flaw in FLAW_TESTS.keys() - {run_analysis(task.solution)["flaw"]}:
        result = task.check({"flaw": flaw.upper()})
        assert result.status == "wrong"
        assert result.mistake not in {"wrong conclusion", "unknown flaw"}, flaw


def test_unknown_flaw_lists_accepted_values():
    result = lesson.tasks["audit_winery"].check({"flaw": "data leakage"})
    assert result.mistake == "unknown flaw"
    assert all(flaw in result.message for flaw in [*FLAW_TESTS, "data leakage"])
