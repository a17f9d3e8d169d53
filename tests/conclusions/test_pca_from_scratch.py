"""Lesson 02's conclusions on other seeds, and the numbers in its worked solutions."""

from pathlib import Path

import nbformat
import numpy as np
import pytest

from helpers import PCA
from helpers.exercises.pca_from_scratch import lesson

CELLS = nbformat.read(Path(__file__).parents[2] / "notebooks/02_pca_from_scratch.ipynb", 4).cells
PROBLEMS = [cell.source for cell in CELLS if "problem" in cell.metadata.get("tags", [])]


@pytest.fixture(params=[1, 2])
def variables(request, run_reseeded):
    return run_reseeded("02_pca_from_scratch", request.param)


def test_projected_and_residual_variance_sum_to_total(variables):
    total_variance = variables["X_cloud"].var(axis=0, ddof=1).sum()
    assert np.allclose(
        variables["projected_variance"] + variables["residual_variance"], total_variance
    )


def test_first_eigenvector_matches_search_over_angles(variables):
    assert abs(variables["pc1_angle"] - variables["best_angle"]) <= 0.5
    assert np.corrcoef(variables["Z_cloud"].T)[0, 1] == pytest.approx(0, abs=1e-10)


def test_regression_slope_is_below_pc1_slope(variables):
    assert 0 < variables["slope"] < np.tan(np.radians(variables["pc1_angle"]))


def test_plane_is_edge_on_at_120_degrees(variables):
    def compute_visible_area(azimuth):
        screen_axes = variables["compute_screen_axes"](azimuth)
        return abs(np.linalg.det(variables["plane_pca"].components_ @ screen_axes))

    assert min(range(0, 181, 10), key=compute_visible_area) == 120


def test_numpy_pca_matches_helpers_and_sklearn(variables):
    assert np.allclose(variables["Z"], variables["Z_iris"])
    assert np.allclose(variables["Z"], variables["Z_sklearn"])


def test_correlation_is_weight_times_root_eigenvalue(variables):
    expected = (
        variables["wine_weights"]["PC1"] * variables["wine_pca"].explained_variance_[0] ** 0.5
    )
    assert np.allclose(variables["correlations"], expected)


def test_training_set_overstates_explained_variance(variables):
    assert variables["pve_by_set"]["training"] > variables["pve_by_set"]["test"] + 0.1


def test_parallel_analysis_keeps_three_wine_components(variables):
    is_above_null = variables["wine_pca"].explained_variance_ > variables["null_eigenvalues"]
    assert np.flatnonzero(is_above_null).tolist() == [0, 1, 2]


def test_parallel_analysis_misses_weak_factor(variables):
    eigenvalues = variables["factor_eigenvalues"]
    assert np.sum(eigenvalues > variables["null_levels"]) == 1
    assert eigenvalues[1] > 50 * eigenvalues[2]


def test_bootstrap_directions_vary_more_on_isotropic_data(variables):
    angles = variables["bootstrap_angles"]
    assert angles["Round"].mean() > 3 * angles["Elongated"].mean()


def test_two_components_classify_most_test_wines(variables):
    assert np.mean(variables["y_pred"] == variables["y_test"]) > 0.9


def test_denoising_halves_mean_squared_error(variables):
    assert variables["denoised_mse"] < variables["noisy_mse"] / 2


def test_outlier_dominates_pc1_and_has_small_error(variables):
    assert variables["mistyped_pca"].components_[0, 0] > 0.95
    assert np.sum(variables["errors"] > variables["errors"][0]) > 10


def test_biplot_projection_gives_reconstructed_value(variables):
    pca = PCA(n_components=2).fit(variables["wines_scaled"])
    X_reconstructed = np.asarray(pca.inverse_transform(pca.transform(variables["wines_scaled"])))
    assert np.allclose(variables["Z_wine"][:, :2] @ variables["wine_weights"].T, X_reconstructed)
    assert np.isclose(variables["projection"] @ variables["w_alcohol"], X_reconstructed[8, 0])
    assert np.isclose((variables["point"] - variables["projection"]) @ variables["w_alcohol"], 0)


def test_exercise_solutions_reproduce_wine_scores(variables):
    namespace = variables | {"use_solutions": lambda *names: None}
    for exercise in lesson.exercises.values():
        exec(exercise.source, namespace)
    [source] = [cell.source for cell in CELLS if cell.source.startswith("if passed(")]
    exec(source, namespace)
    assert np.allclose(np.abs(namespace["Z_student"]), np.abs(variables["Z_wine"][:, :5]))


def test_problem_1_solution_matches_computation():
    eigenvalues, eigenvectors = np.linalg.eigh([[14, 12], [12, 21]])
    direction, mean, x = np.abs(eigenvectors[:, 1]), np.array([10, 20]), np.array([15, 20])
    score = (x - mean) @ direction
    reconstruction = mean + score * direction
    for expected in [
        rf"\lambda_1 = {eigenvalues[1]:.0f}$ and $\lambda_2 = {eigenvalues[0]:.0f}$",
        "v_1 = ({:.1f}, {:.1f})".format(*direction),
        f"= {eigenvalues[1] / eigenvalues.sum():.3f}$",
        f"$z = {score:.0f}$",
        "({:.1f}, {:.1f})".format(*reconstruction),
        "({:.1f}, {:.1f})".format(*x - reconstruction),
        f"^2 = {np.sum((x - reconstruction) ** 2):.0f}$",
    ]:
        assert expected in PROBLEMS[0]


def test_problem_2_solution_matches_computation():
    eigenvalues = np.array([2.8, 1.2, 0.5, 0.3])
    eigenvalues = np.append(eigenvalues, 5 - eigenvalues.sum())
    cumulative_pve = eigenvalues.cumsum() / 5
    for expected in [
        rf"\lambda_5 = {eigenvalues[4]:.1f}$",
        "{:.2f}, {:.2f}, {:.2f}".format(*cumulative_pve),
        f"$m = {np.searchsorted(cumulative_pve, 0.85) + 1}$",
        f") = {100 * eigenvalues[2:].sum():.0f}$",
        f"TSS is {100 * eigenvalues.sum():.0f}",
        f"= {0.5 * np.sqrt(eigenvalues[0]):.3f}$",
    ]:
        assert expected in PROBLEMS[1]


def test_problem_3_solution_matches_computation():
    variances = np.array([0.1, 15, 60]) ** 2
    assert "{:g}, {:g} and {:g}".format(*variances) in PROBLEMS[2]
    assert f"{variances[2] / variances.sum():.1%}" in PROBLEMS[2]
