import numpy as np
import pytest

from helpers.exercises.beyond_pca_and_lda import compute_pls_direction, fit_ridge, predict_pcr


@pytest.fixture(scope="module", params=[1, 2])
def variables(request, run_reseeded):
    return run_reseeded("13_beyond_pca_and_lda", request.param)


def test_criteria_peak_at_stated_angles(variables):
    assert variables["criteria"].idxmax().tolist() == [0, 63, 87]


def test_stated_alpha_halves_component_14(variables):
    assert 10**-4.25 < variables["component_scatters"][13] < 10**-3.75


def test_pls_reaches_minimum_rmse_with_fewer_components(variables):
    pcr_rmse, pls_rmse = (
        variables["rmse_by_count"].loc["PCR"],
        variables["rmse_by_count"].loc["PLS"],
    )
    assert min(pcr_rmse[1], pls_rmse[1]) > 11 and pls_rmse[2] < pcr_rmse[2] - 3
    assert pls_rmse[14] < pcr_rmse[14] and pls_rmse[30] > pls_rmse[14]


def test_regularized_models_outperform_least_squares(variables):
    means = variables["rmse_by_shuffle"].mean()
    assert means.idxmax() == "least squares"
    assert means["ridge"] == pytest.approx(means["PLS, 14"], abs=0.3)


def test_plsda_separates_only_training_noise(variables):
    accuracies = variables["plsda_accuracies"]
    assert accuracies["training"].min() == 1
    assert accuracies["held out"].mean() == pytest.approx(0.5, abs=0.08)


def test_tsne_preserves_neighbours_but_not_widths(variables):
    scores, ratios = variables["neighbour_scores"].mean(), variables["width_ratios"]
    assert scores["t-SNE"] > 0.9 and scores["PCA"] == pytest.approx(0.6, abs=0.05)
    assert ratios["t-SNE"] < 1.5 and ratios["PCA"] > 7


def test_incremental_pca_underestimates_last_eigenvalue(variables):
    eigenvalues = variables["eigenvalues"]
    assert list(eigenvalues["randomised"]) == pytest.approx(list(eigenvalues["exact"]), abs=0.05)
    assert eigenvalues["incremental"][9] < 0.95 * eigenvalues["exact"][9]


def test_problem_solution_matches_computation(read_solutions):
    [solution] = read_solutions("13_beyond_pca_and_lda")
    X = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]]) * np.sqrt([90, 10]) / 2
    y = X @ np.linalg.solve(X.T @ X, [30, 40])
    vectors = [fit_ridge(X, y, 0), predict_pcr(X, y, np.eye(2), 1), fit_ridge(X, y, 10)]
    for vector in [*vectors, compute_pls_direction(X, y)]:
        assert "({:z.2f}, {:z.2f})".format(*vector) in solution
