"""Lesson 05's conclusions on other seeds, and the numbers in its worked solutions."""

from pathlib import Path

import nbformat
import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from helpers import LDA, PCA, datasets
from helpers.exercises.pca_vs_lda import lesson

NOTEBOOK = Path(__file__).parents[2] / "notebooks/05_pca_vs_lda.ipynb"


@pytest.fixture(scope="module", params=[1, 2])
def variables(request, run_reseeded):
    return run_reseeded(NOTEBOOK.stem, request.param)


def get_tagged_sources(tag):
    cells = nbformat.read(NOTEBOOK, as_version=4).cells
    return [cell.source for cell in cells if tag in cell.metadata.get("tags", [])]


def test_raw_pca_matches_lda_on_iris_and_log_pca_does_not(variables):
    accuracy = variables["iris_scores"].mean()
    assert abs(accuracy["LDA"] - accuracy["raw PCA"]) < 0.02
    assert accuracy["LDA"] - accuracy["log PCA"] > 0.05


def test_standardizing_does_not_repair_pca_on_adversarial_data(variables):
    accuracy = variables["adversarial_scores"].mean()
    assert accuracy["PCA"] < 0.6
    assert 0.65 < accuracy["standardised PCA"] < 0.87
    assert accuracy["LDA"] > 0.94


def test_leakage_inflates_accuracy_on_noise(variables):
    assert np.mean(variables["leaky_accuracies"]) > 0.9
    assert np.mean(variables["valid_accuracies"]) == pytest.approx(0.5, abs=0.05)


def test_lda_overfits_noise_when_features_approach_observations(variables):
    (_, train_accuracy), (_, test_accuracy) = variables["noise_results"][95]
    assert train_accuracy > 0.98
    assert test_accuracy < 0.65


def test_pca_leakage_is_negligible_on_iris(variables):
    assert variables["leaky_mean"] - variables["cv_scores"].mean() < 2 / 150


def test_only_leaky_lda_has_accuracy_1_on_every_wine_fold(variables):
    scores = variables["wine_scores"]
    assert (scores["leaky LDA"] == 1).all()
    assert 0.4 < (scores["LDA"] == 1).mean() < 0.9
    assert abs(scores["LDA"].mean() - scores["no reduction"].mean()) < 3 / 178


def test_between_class_proportion_does_not_predict_pca_accuracy(variables):
    proportion, accuracy = variables["between_proportion"], variables["scaling_accuracy"]
    assert proportion["Raw"] > proportion["Standardised"]
    assert accuracy["Standardised"] > accuracy["Raw"] + 0.2


def test_forest_outperforms_lda_on_checkerboard_data(variables):
    assert variables["board_scores"]["LDA"].mean() < 0.6
    assert variables["board_scores"]["random forest"].mean() > 0.85


def test_penguin_sex_needs_three_components(variables):
    penguins = datasets.penguins().dropna()
    cv = StratifiedKFold(n_splits=5, shuffle=True, random_state=21)
    arguments = penguins.select_dtypes("number"), penguins["sex"], cv
    cross_validate_knn, scaler = variables["cross_validate_knn"], variables["StandardScaler"]()
    two_component_accuracy, three_component_accuracy = (
        cross_validate_knn([scaler, PCA(n_components=m)], *arguments).mean() for m in (2, 3)
    )
    assert (
        two_component_accuracy
        < cross_validate_knn([LDA()], *arguments).mean() - 0.03
        < three_component_accuracy
    )


def test_biplot_scale_gives_reconstructed_values(variables):
    unit_tick, X_log = variables["unit_tick"], variables["X_log"]
    projected_values = variables["Z_pca"][:, :2] @ unit_tick / (unit_tick @ unit_tick)
    pca = PCA(n_components=2).fit(X_log)
    expected = pca.inverse_transform(pca.transform(X_log))[:, 1]
    np.testing.assert_allclose(projected_values, expected, atol=1e-9)


def test_learner_knn_cell_agrees_with_sklearn(variables):
    namespace = dict(variables)
    exec(lesson.exercises["nearest_vote"].source, namespace)
    exec(get_tagged_sources("yours")[0], namespace)
    np.testing.assert_array_equal(namespace["y_pred_student"], namespace["y_pred_sklearn"])


def test_problem_1_solution_matches_computation():
    X, y = np.c_[[1, 9, 2, 5, 4, 8]], list("ABABAB")
    knn, cv = KNeighborsClassifier(n_neighbors=1), PredefinedSplit([0, 0, 1, 1, 2, 2])
    errors = 1 - cross_val_score(knn, X, y, cv=cv)
    solution = get_tagged_sources("problem")[0]
    assert "({:g} + {:g} + {:g})/3 = {:.3f}".format(*errors, errors.mean()) in solution
    assert f"training error rate is {1 - knn.fit(X, y).score(X, y):g}." in solution


def test_problem_2_solution_matches_computation():
    covariance, means = np.diag([16, 1]), np.array([[0, -2], [0, 2]])
    eigenvalues = np.linalg.eigvalsh(covariance + np.cov(means.T, ddof=0))
    solution = get_tagged_sources("problem")[1]
    assert f"= {eigenvalues[-1] / eigenvalues.sum():.3f}" in solution
    assert "= ({:g}, {:g})".format(*np.linalg.solve(covariance, means[1] - means[0])) in solution
    assert f"equal to {abs(np.linalg.eigh([[1, 0.3], [0.3, 1]])[1][0, -1]):.3f}" in solution


def test_leakage_problem_accuracy_is_reproduced_by_noise():
    y, knn = np.repeat([0, 1], 40), KNeighborsClassifier(n_neighbors=5)
    samples = np.random.default_rng(0).normal(size=(10, 80, 60))
    accuracies = [cross_val_score(knn, LDA().fit_transform(X, y), y).mean() for X in samples]
    assert "accuracy of 94%" in get_tagged_sources("problem")[2]
    assert np.mean(accuracies) == pytest.approx(0.94, abs=0.03)
