"""Lesson 11's conclusions hold on other seeds, with the notebook's own code."""

from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from helpers.exercises.pca_in_practice.section_1_low_rank import fill_missing
from helpers.exercises.pca_in_practice.section_4_transforms import simplicity


@pytest.fixture(scope="module", params=[1, 2])
def notebook(request, run_reseeded):
    return SimpleNamespace(**run_reseeded("11_pca_in_practice", request.param))


def compute_separation(labels, scores):
    """Return a value from 0, for classes that mix, to 1, for classes that do not overlap."""
    return abs(2 * roc_auc_score(labels, scores) - 1)


def test_only_entrywise_holdout_detects_overfitting(notebook):
    errors = notebook.rank_errors["held-out entries"]
    assert errors.idxmin() in (2, 3)
    assert errors.min() < 0.7 * errors[0] < errors[0] < errors[9]
    assert np.all(np.diff(notebook.rank_errors["held-out observations"]) < 0)


def test_regularised_imputation_is_best_at_rank_7(notebook):
    errors = notebook.imputation_errors
    assert errors["regularised"].idxmin() == 7
    assert errors["regularised"][7:].max() < 0.9 * errors["unregularised"].min()


def test_only_regularised_imputation_converges(notebook):
    unregularized_errors, regularized_errors = notebook.iteration_errors.to_numpy().T
    assert np.all(np.diff(unregularized_errors) > 0.3)
    assert np.ptp(regularized_errors) < 0.03


def test_notebook_imputation_equals_solution(notebook):
    X = np.where(notebook.holdout_masks[0], np.nan, notebook.X_wine)
    assert np.allclose(notebook.impute_by_pca(X, 3), fill_missing(X, 3, 20))


def test_iterative_pca_restores_photograph_better_than_means(notebook):
    image = notebook.photo
    incomplete_image = np.where(np.random.default_rng(1).random(image.shape) < 1 / 3, np.nan, image)
    mean_error, pca_error = (
        np.mean((fill_missing(incomplete_image, 15, n) - image) ** 2) for n in (0, 30)
    )
    assert pca_error < mean_error / 3


def test_each_distance_detects_different_outliers(notebook):
    is_flagged = {
        name: distances > notebook.digit_cutoffs
        for name, distances in notebook.digit_distances.items()
    }
    assert is_flagged["exaggerated"].tolist() == [[True, False]]
    assert is_flagged["scratched"].tolist() == [[False, True]]
    assert is_flagged["6s"][:, 1].mean() >= 0.95
    assert not is_flagged["8s"].any(axis=1).all()


def test_normalization_shifts_pc1_from_depth_to_batch(notebook):
    depth = notebook.gene_counts.sum(axis=1)
    assert np.corrcoef(notebook.raw_scores[:, 0], depth)[0, 1] ** 2 > 0.5
    assert compute_separation(notebook.day, notebook.log_scores[:, 0]) == 1


def test_batch_correction_separates_treatments_unless_confounded(notebook):
    balanced_separation, confounded_separation = (
        compute_separation(labels, Z[:, 1])
        for _, Z, labels in (notebook.designs[15], notebook.designs[30])
    )
    assert balanced_separation > 0.9 and confounded_separation < 0.35


def test_batch_correction_attenuates_effect_in_unbalanced_design(notebook):
    effects = []
    for treated_count in (15, 25):
        counts, day, treatment = notebook.simulate_experiment(treated_count)
        X = notebook.center_batches(notebook.log_normalize(counts), day)[:, :30]
        difference = X[treatment == "drug"].mean(axis=0) - X[treatment == "control"].mean(axis=0)
        effects.append(np.linalg.norm(difference))
    assert 0.3 < effects[1] / effects[0] < 0.8


def test_pearson_residuals_remove_depth_from_sparse_counts(notebook):
    correlations = notebook.sparse_correlations
    fixed_total_correlation, median_total_correlation, pearson_correlation = np.hypot(
        *correlations.to_numpy().T[:2]
    )
    assert 0.4 < np.mean(notebook.sparse_counts == 0) < 0.6
    assert (
        fixed_total_correlation > 0.8
        and median_total_correlation < 0.5
        and pearson_correlation < 0.2
    )
    assert correlations.loc["Pearson residuals", "PC1 with day"] > 0.9


def test_varimax_finds_best_angle_near_30_degrees(notebook):
    criteria = {
        angle: simplicity(notebook.cn_loadings @ notebook.make_rotation(np.radians(angle)))
        for angle in range(0, 91, 3)
    }
    assert max(criteria, key=criteria.get) == 30
    assert simplicity(notebook.rotate_varimax(notebook.cn_loadings)) >= criteria[30]


@pytest.mark.parametrize("seed", [1, 2])
def test_varimax_recovers_traits_from_half_of_the_sample(notebook, seed):
    unrotated_loadings = notebook.compute_loadings(
        notebook.X_survey.sample(frac=0.5, random_state=seed), 5
    )
    rotated_loadings = notebook.sort_by_trait(notebook.rotate_varimax(unrotated_loadings))
    assert np.sum(np.abs(unrotated_loadings).argmax(axis=1) == 0) >= 10
    assert np.sum(np.abs(rotated_loadings).argmax(axis=1) == np.arange(25) // 5) >= 24
    assert np.allclose(
        rotated_loadings @ rotated_loadings.T, unrotated_loadings @ unrotated_loadings.T
    )
