"""Lesson 03b's conclusions hold on other seeds, and its problems' solutions are correct."""

import numpy as np
import pytest
from scipy import optimize, stats
from scipy.spatial.distance import mahalanobis
from sklearn.metrics import accuracy_score, recall_score

from helpers.exercises.lda_as_a_classifier import find_chinstraps

NOTEBOOK = "03b_lda_as_a_classifier"


@pytest.fixture(params=[1, 2])
def variables(request, run_reseeded):
    return run_reseeded(NOTEBOOK, request.param)


def test_lower_threshold_trades_specificity_for_sensitivity(variables):
    rates = variables["rates"]
    assert rates.loc[0.5, "sensitivity"] < 0.85 < rates.loc[0.5, "specificity"]
    assert (np.diff(rates["sensitivity"]) > 0).all()
    assert (np.diff(rates["specificity"]) < 0).all()


def test_errors_approach_the_bayes_error_rate_from_both_sides(variables):
    excess_error = variables["simulated_errors"].mean() - variables["bayes_error_rate"]
    assert (
        excess_error["training error"].iloc[0] < -0.05 < 0.05 < excess_error["test error"].iloc[0]
    )
    assert excess_error.iloc[-1].abs().max() < 0.015


def test_sklearn_lda_has_high_test_accuracy_on_wine(variables):
    assert accuracy_score(variables["y_test"], variables["y_pred"]) > 0.93


def test_default_threshold_has_low_chinstrap_sensitivity():
    findings = find_chinstraps.solution()
    assert findings["default_sensitivity"] < 0.5 < 0.7 < findings["sensitivity"]


def test_learner_cell_gives_finite_posteriors(run_learner_cells):
    output = run_learner_cells(NOTEBOOK)
    assert "0.2532" in output
    assert "nan" not in output


def test_problem_1_solution_matches_computed_values(read_solutions):
    def compute_posterior(x):
        numerators = [0.8, 0.2] * stats.norm([2, 6], 2).pdf(x)
        return numerators[1] / numerators.sum()

    solution = read_solutions(NOTEBOOK)[0]
    assert f"$x$ = {optimize.brentq(lambda x: compute_posterior(x) - 0.5, 2, 8):.3f}" in solution
    assert f"= {compute_posterior(5):.3f}" in solution
    assert f"rate is {stats.norm(2, 2).sf(4):.3f}" in solution


def test_problem_2_solution_matches_computed_values(read_solutions):
    solution = read_solutions(NOTEBOOK)[1]
    x, means, covariance = [2, 2], [[0, 0], [3, 0]], [[2, 1], [1, 2]]
    densities = [stats.multivariate_normal(mean, covariance).pdf(x) for mean in means]
    distances = [mahalanobis(x, mean, np.linalg.inv(covariance)) ** 2 for mean in means]
    assert f"log-odds is {np.log(densities[1] / densities[0]):g}," in solution
    assert f"= {densities[1] / sum(densities):.3f}" in solution
    assert "{:.3f} and {:.3f}".format(*distances) in solution


def test_problem_3_solution_matches_computed_values(read_solutions):
    solution = read_solutions(NOTEBOOK)[2]
    y_true, y_pred = np.repeat([1, 0], [50, 950]), np.repeat([1, 0, 1, 0], [15, 35, 10, 940])
    assert f"error rate is {1 - accuracy_score(y_true, y_pred):.3f}" in solution
    assert f"sensitivity is {recall_score(y_true, y_pred):.3f}" in solution
    assert f"specificity is {recall_score(y_true, y_pred, pos_label=0):.3f}" in solution
