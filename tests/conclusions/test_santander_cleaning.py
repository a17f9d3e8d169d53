"""Lesson 04's conclusions on other simulated tables, and the numbers in its worked solutions."""

from pathlib import Path

import nbformat
import numpy as np
import pytest
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier

from helpers import santander

NOTEBOOK = Path(__file__).parents[2] / "notebooks/04_santander_cleaning.ipynb"


@pytest.fixture(scope="module", params=[1, 2])
def variables(request, run_reseeded):
    """The notebook's variables, for a table simulated from another seed and 25-tree forests."""
    split = santander.split(*santander.simulate(request.param)[:2])
    original_fit = RandomForestClassifier.fit

    def fit_small_forest(forest, X, y):
        return original_fit(forest.set_params(n_estimators=25, n_jobs=1), X, y)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(santander.Study, "raw", split)
        patch.setattr(RandomForestClassifier, "fit", fit_small_forest)
        return run_reseeded(NOTEBOOK.stem, request.param)


@pytest.fixture(scope="module")
def problems():
    cells = nbformat.read(NOTEBOOK, as_version=4).cells
    return [cell.source for cell in cells if "problem" in cell.metadata.get("tags", [])]


def test_two_components_exceed_95_percent_but_not_the_baseline(variables):
    accuracy = variables["forest_scores"]["accuracy"]
    assert 0.95 < accuracy["2 PCs"] <= accuracy["always satisfied"]


def test_every_forest_has_low_recall(variables):
    assert variables["forest_scores"]["recall"].max() < 0.15


def test_cleaning_drops_most_features_and_keeps_the_auc(variables):
    auc = variables["forest_scores"]["AUC"]
    assert variables["feature_counts"].iloc[-1] < 370 / 4
    assert auc["cleaned columns"] > auc["raw columns"] - 0.05


def test_two_components_lose_auc_when_both_forests_are_regularized(variables):
    assert variables["auc_differences"].loc["2 PCs − cleaned, both leaves of 50", "high"] < 0


def test_fully_grown_forest_overfits_the_discriminant(variables):
    auc = variables["axis_auc"]
    assert min(auc["LDA's posterior"], auc["leaves of 50"]) > auc["fully grown forest"] + 0.05


def test_lda_is_close_to_the_regularized_forest(variables):
    auc = variables["auc_differences"].loc["LDA itself − cleaned, leaves of 50"]
    assert auc["AUC"] - 0.5 > 0.8 * (auc["reference"] - 0.5)


def test_uninformative_id_has_high_importance(variables):
    assert "ID" in variables["importances"]
    assert variables["id_auc"] == pytest.approx(0.5, abs=0.04)


def test_variance_filter_keeps_some_nearly_constant_features(variables):
    assert variables["is_missed"].any()


def test_comparing_with_kept_features_leaves_none_unrepresented(variables):
    counts = variables["unrepresented_counts"]
    assert counts["all"] > counts["kept"] == 0


def test_problem_1_solution_matches_computation(problems):
    y_true, y_pred = np.arange(1000) < 50, np.isin(np.arange(1000), range(20, 110))
    tn, fp, fn, tp = metrics.confusion_matrix(y_true, y_pred).ravel()
    assert f"TP = {tp}, FN = {fn}, FP = {fp}, TN = {tn}" in problems[0]
    metric_functions = metrics.accuracy_score, metrics.recall_score, metrics.precision_score
    for expected in [
        *(metric(y_true, y_pred) for metric in metric_functions),
        fp / (fp + tn),
        np.mean(~y_true),
    ]:
        assert f"= {expected:.3f}" in problems[0]


def test_problem_2_solution_matches_computation(problems):
    y_true, y_score = np.arange(7) < 3, np.array([0.9, 0.6, 0.4, 0.7, 0.4, 0.3, 0.1])
    for expected in (
        metrics.recall_score(y_true, y_score >= 0.5),
        np.mean(y_score[~y_true] >= 0.5),
        metrics.roc_auc_score(y_true, y_score),
        metrics.roc_auc_score(y_true, y_score**2),
        metrics.recall_score(y_true, y_score**2 >= 0.5),
    ):
        assert f"= {expected:.3f}" in problems[1]


def test_problem_3_baseline_matches_computation(problems):
    is_fraud = np.arange(100) < 2
    assert f"has an accuracy of {np.mean(~is_fraud):.0%}." in problems[2]
