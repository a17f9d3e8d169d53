"""Lesson 00's conclusions on other seeds, and the numbers in its worked solutions."""

from itertools import combinations
from pathlib import Path

import nbformat
import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, silhouette_score
from sklearn.neighbors import NearestCentroid

CELLS = nbformat.read(Path(__file__).parents[2] / "notebooks/00_start_here.ipynb", 4).cells


@pytest.fixture(params=[1, 2])
def variables(request, run_reseeded):
    return run_reseeded("00_start_here", request.param)


def test_worked_combination_uses_first_two_images(variables):
    assert variables["X"][:2, [18, 20, 21]].tolist() == [[15, 0, 11], [3, 16, 6]]


def test_quiz_weights_rank_zero_above_four_above_one(variables):
    score_of_0, score_of_1, score_of_4 = variables["X"][[0, 1, 4]] @ variables["weights"].ravel()
    assert score_of_0 > score_of_4 > score_of_1


def test_no_pixel_pair_separates_digits(variables):
    X, y = variables["X"].astype(int), variables["y"]
    for a, b in combinations(range(64), 2):
        positions = 17 * X[:, a] + X[:, b]
        assert len(np.unique(5 * positions + y)) > len(np.unique(positions))


def test_lda_has_higher_silhouette_than_pca(variables):
    y = variables["y"]
    assert silhouette_score(variables["Z_lda"], y) > silhouette_score(variables["Z_pca"], y)


@pytest.mark.parametrize("name", ["Z_pca", "Z_lda"])
def test_two_scores_confuse_twos_with_threes(variables, name):
    Z, y = variables[name], variables["y"]
    counts = confusion_matrix(y, NearestCentroid().fit(Z, y).predict(Z))
    assert counts[2, 3] + counts[3, 2] > 10
    assert counts.trace() > 0.75 * len(y)


def test_lda_overfits_random_labels(variables):
    lda = variables["random_lda"]
    assert lda.score(variables["X_train"], variables["y_train"]) > 0.9
    assert lda.score(variables["X_test"], variables["y_test"]) < 0.45


def test_problem_2_solution_matches_computation():
    source = [cell.source for cell in CELLS if "problem" in cell.metadata.get("tags", [])][1]
    scores = np.array([[4, 1, 3], [2, 5, 1]]) @ [1, -1, 2]
    expected = [*(f"= {score}$" for score in scores), f"= {4**3}$", f"{4**10:,}"]
    assert all(text in source for text in [*expected, f"{1000 / 4**10:.3%}"])
