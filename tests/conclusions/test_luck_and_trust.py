"""Lesson 10's conclusions hold on other seeds, with the notebook's own code."""

from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_predict, permutation_test_score

from helpers import LDA, datasets
from helpers.exercises.luck_and_trust.section_2_permutation import p_value
from helpers.exercises.luck_and_trust.section_6_calibration import reliability
from helpers.exercises.luck_and_trust.section_7_decisions import costly_misses, total_cost


@pytest.fixture(scope="module", params=[1, 2])
def notebook(request, run_reseeded):
    return SimpleNamespace(**run_reseeded("10_luck_and_trust", request.param))


def test_mean_minus_sd_rule_inflates_type_1_error(notebook):
    assert 0.12 < np.mean(notebook.lower_bounds > 0.5) < 0.4


def test_island_accuracy_is_above_baseline_but_not_significant(notebook):
    result = notebook.island_test
    assert result.score > 1 / 3 and result.p_value > 0.05
    assert p_value(result.score, result.null_scores) == pytest.approx(result.p_value, abs=0.002)


def test_row_permutation_gives_false_positive_on_grouped_labels(notebook):
    assert notebook.row_p_value == 1 / 50
    assert min(notebook.group_null_scores) > notebook.row_null_scores.max()
    assert notebook.speaker_p_value > 0.05


@pytest.mark.filterwarnings("ignore:Each group in")
def test_sklearn_permutes_only_within_groups(notebook):
    score, null_scores, _ = permutation_test_score(
        LDA(),
        notebook.X_train,
        notebook.y_team,
        groups=notebook.speaker,
        cv=notebook.speaker_folds,
        n_permutations=3,
    )
    assert np.allclose(null_scores, score)


def test_permuting_rows_within_speakers_inflates_false_positives(notebook):
    assert np.all(np.bincount(notebook.utterance) == 6)
    assert notebook.utterance_test.p_value == notebook.row_test.p_value == 0.001
    assert 0.15 < notebook.false_positive_rate < 0.27


def test_t_interval_has_nominal_coverage_and_bootstrap_does_not(notebook):
    assert notebook.coverage["t interval"] == pytest.approx(0.95, abs=0.015)
    assert notebook.coverage["percentile bootstrap"] < 0.9
    assert 1.6 < notebook.t_margin / notebook.row_margin < 2


def test_only_nested_estimate_is_unbiased(notebook):
    leaky_score, best_score, nested_score = notebook.estimates.mean()
    assert leaky_score > best_score + 0.1 and best_score > max(nested_score, 0.52)
    assert nested_score == pytest.approx(0.5, abs=0.06)  # Two standard errors, for eight data sets.


def test_qda_calibration_curve_is_below_diagonal(notebook):
    edges = np.array([0, 0.7, 0.9, 0.99, 0.9999, 1])
    posteriors, accuracies = reliability(notebook.max_posterior, notebook.is_correct, edges)
    assert np.all(accuracies < posteriors)


def test_sklearn_temperature_is_below_log_loss_optimum(notebook):
    best_temperature = min([20, 30, 40, 60], key=lambda T: notebook.scale_posteriors(T)[2])
    [calibrated_model] = notebook.candidates["QDA, calibrated by speaker"].calibrated_classifiers_
    assert 1 < 1 / calibrated_model.calibrators[0].beta_ < best_temperature == 40


def test_calibration_needs_grouped_folds(notebook):
    chance_loss, qda_loss, shuffled_loss, grouped_loss, rda_loss, _ = notebook.calibration_results[
        "log loss"
    ]
    assert qda_loss > shuffled_loss > chance_loss > grouped_loss > rda_loss


def test_threshold_formula_needs_calibration(notebook):
    costs = notebook.mean_costs
    assert costs["calibrated"].idxmin() == pytest.approx(0.2, abs=0.035)
    assert costs.loc[0.2, "overconfident"] > 1.2 * costs.loc[0.2, "calibrated"]


def test_only_correct_models_reach_bayes_error_rate(notebook):
    equal_excess_error = notebook.equal_errors.loc[1000] - notebook.equal_bayes_error
    unequal_excess_error = notebook.unequal_errors.loc[1000] - notebook.unequal_bayes_error
    assert list(equal_excess_error.index[equal_excess_error > 0.015]) == ["naive Bayes"]
    assert list(unequal_excess_error.index[unequal_excess_error < 0.015]) == ["QDA"]
    assert notebook.unequal_errors.loc[12, "QDA"] > notebook.unequal_errors.loc[12, "LDA"]


def test_task_accepts_sklearn_lda_and_threshold_halves_cost():
    X, diagnosis = datasets.breast_cancer()
    y = (diagnosis == "malignant").to_numpy()
    posteriors = cross_val_predict(LinearDiscriminantAnalysis(), X, y, method="predict_proba")
    cost = total_cost(posteriors[:, 1], y, 1, 9)
    assert costly_misses.check(costly_misses.solution() | {"lda_cost": cost}).status == "passed"
    assert cost < np.where(posteriors[:, 1] > 0.5, ~y, 9 * y).sum() / 2
