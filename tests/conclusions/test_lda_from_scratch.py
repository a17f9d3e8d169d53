"""Lesson 03's conclusions hold on other seeds, and its problems' solutions are correct."""

import numpy as np
import pytest

from helpers import LDA
from helpers.exercises.lda_from_scratch import fisher_ratio, lesson

NOTEBOOK = "03_lda_from_scratch"


@pytest.fixture(params=[1, 2])
def variables(request, run_reseeded):
    return run_reseeded(NOTEBOOK, request.param)


def test_criterion_ranks_lda_above_mean_difference_above_pc1(variables):
    best_criterion, mean_difference_criterion, pc1_criterion = variables["candidate_criteria"]
    assert best_criterion > 2.5 * mean_difference_criterion
    assert mean_difference_criterion > pc1_criterion


def test_quiz_line_1_has_largest_criterion(variables):
    directions = [variables["directions"][angle] for angle in variables["quiz_angles"]]
    criteria = [fisher_ratio(variables["X_quiz"] @ w, variables["y_simulated"]) for w in directions]
    assert criteria == sorted(criteria, reverse=True)


def test_shrinkage_reduces_lda_overfitting(variables):
    means = variables["split_criteria"].groupby("direction").mean()
    assert means["training J"].idxmax() == "LD1"
    assert means.loc["PC1", "test J"] > 2 * means.loc["LD1", "test J"]
    assert means["test J"].idxmax() == "LD1, shrinkage=0.5"


def test_worked_example_matches_computation(variables):
    X, y = variables["X_small"], variables["y_small"]
    assert lesson.exercises["within_scatter"](X, y).tolist() == [[20, 16], [16, 20]]
    assert [fisher_ratio(X @ w, y) for w in ([1, 0], [1, -1])] == pytest.approx([24 / 20, 3])
    lda = LDA().fit(X, y)
    assert lda.scalings_[:, 0] / lda.scalings_[0, 0] == pytest.approx([1, -4 / 5])
    assert lda.structure_coefficients_[1, 0] == pytest.approx(0)


def test_learner_cells_reproduce_the_lesson(run_learner_cells):
    output = run_learner_cells(NOTEBOOK)
    assert "the same scores, up to sign: True" in output
    assert "the same W, up to sign: True" in output


def test_problem_solutions_match_computed_values(read_solutions):
    solution_1, solution_2, solution_3 = read_solutions(NOTEBOOK)
    X, y = np.array([[0, 0], [1, 2], [2, 1], [3, 0], [4, 2], [5, 1]]), np.repeat([1, 2], 3)
    lda = LDA().fit(X, y)
    w = lda.scalings_[:, 0] / lda.scalings_[0, 0]
    assert "rows ({:g}, {:g}) and ({:g}, {:g})".format(*(4 * lda.covariance_).ravel()) in solution_1
    assert f"({w[0]:g}, {w[1]:g})" in solution_1
    assert f"$J$ = {fisher_ratio(X @ w, y):g}." in solution_1
    assert f"$J$ = {fisher_ratio(X[:, 0], y):g}." in solution_1

    eigenvalues = np.array([6, 3, 1])
    assert f"= {eigenvalues[:2].sum() / eigenvalues.sum():g}." in solution_2
    assert f"= {eigenvalues[0] / (1 + eigenvalues[0]):.3f}." in solution_2
    for n, K, solution in [(90, 4, solution_2), (35, 2, solution_3)]:
        S_W = lesson.exercises["within_scatter"](np.eye(n), np.arange(n) % K)
        assert f"$n - K$ = {np.linalg.matrix_rank(S_W)}" in solution
