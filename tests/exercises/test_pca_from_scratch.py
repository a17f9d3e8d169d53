import numpy as np
import pytest
from sklearn.preprocessing import scale

from helpers import PCA, datasets
from helpers.exercises.pca_from_scratch import lesson


def share_kept(X, direction):
    covariance = np.cov(X.T)
    return direction @ covariance @ direction / (direction @ direction) / np.trace(covariance)


def components_needed(variances, threshold):
    return next(m for m in range(1, 99) if sum(variances[:m]) >= threshold * sum(variances))


def standardise(X):
    return scale(X)


def rebuilding_errors(X, W):
    return [row @ row - np.sum((row @ W) ** 2) for row in X - X.mean(axis=0)]


def principal_axes(X):
    _, singular_values, Vt = np.linalg.svd(X - X.mean(axis=0))
    return [singular_values**2 / (len(X) - 1), -Vt.T]


def pca_scores(X_train, X_test, m):
    eigenvalues, eigenvectors = np.linalg.eig(np.cov(X_train.T))
    return (X_train.mean(axis=0) - X_test) @ eigenvectors[:, np.argsort(-eigenvalues)[:m]]


def reduce_table(X, threshold):
    U, s, _ = np.linalg.svd(scale(X), full_matrices=False)
    return (U * s)[:, : np.searchsorted(np.cumsum(s**2) / np.sum(s**2), threshold) + 1]


def test_check_accepts_solutions_and_identifies_mistakes(exercise, assert_feedback):
    assert_feedback(exercise)


@pytest.mark.parametrize("load_dataset", [datasets.wine, datasets.iris, datasets.breast_cancer])
def test_components_needed_keeps_all_at_threshold_one(load_dataset):
    variances = PCA().fit(load_dataset()[0]).explained_variance_
    assert lesson.exercises["components_needed"](variances, 1.0) == len(variances)


def test_components_needed_accepts_division_by_sum():
    def compute_answer(variances, threshold):
        cumulative_pve = np.cumsum(variances) / np.sum(variances)
        return int(np.argmax(cumulative_pve >= threshold)) + 1

    assert lesson.exercises["components_needed"].check(compute_answer).status == "passed"


def test_components_needed_identifies_missing_cumulative_sum():
    def compute_answer(variances, threshold):
        return np.argmax(variances / variances.sum() >= threshold) + 1

    message = lesson.exercises["components_needed"].check(compute_answer).message
    assert "add up to 1" not in message and "cumulative" in message


def test_standardise_zeroes_constant_column_despite_roundoff():
    X = np.column_stack([np.arange(7.0), np.full(7, 0.1)])
    assert np.abs(lesson.exercises["standardise"](X)[:, 1]).max() < 1e-12


def test_penguin_task_accepts_complete_case_analysis():
    measurements = datasets.penguins().dropna().select_dtypes("number")
    pc1_proportion = PCA().fit(scale(measurements)).explained_variance_ratio_[0]
    findings = {
        "share": pc1_proportion,
        "needed": 3,
        "odd_column": "Bill depth",
        "among_gentoos": "same",
    }
    assert lesson.tasks["penguin_axes"].check(findings).status == "passed"


def select_last_two_features(X, threshold):
    return scale(X)[:, -2:]


def compute_covariance_twice(X, threshold):
    return scale(X) @ principal_axes(np.cov(scale(X).T))[1][:, :1]


def standardize_with_divisor_n(X):
    return principal_axes(scale(X))


def slice_eigenvector_rows(X_train, X_test, m):
    eigenvectors = np.linalg.eigh(np.cov(X_train.T)).eigenvectors[:, ::-1]
    return (X_test - X_train.mean(axis=0)) @ eigenvectors[:m]


def add_mean_to_centered_reconstruction(X, W):
    mean = X.mean(axis=0)
    X_reconstructed = mean + (X - mean) @ W @ W.T
    return np.linalg.norm(X - mean - X_reconstructed, axis=1) ** 2


@pytest.mark.parametrize(
    ("name", "compute_answer", "mistake"),
    [
        ("reduce_table", select_last_two_features, "select features"),
        ("reduce_table", compute_covariance_twice, "compute covariance twice"),
        ("principal_axes", standardize_with_divisor_n, "decompose correlation matrix"),
        ("pca_scores", slice_eigenvector_rows, "multiply by m rows"),
        ("rebuilding_errors", add_mean_to_centered_reconstruction, "compare with centered data"),
    ],
)
def test_check_identifies_variant_of_known_mistake(name, compute_answer, mistake):
    assert lesson.exercises[name].check(compute_answer).mistake == mistake


def test_penguin_task_identifies_largest_weight_mistake():
    findings = {"share": 0.69, "needed": 3, "odd_column": "body mass", "among_gentoos": "same"}
    assert "whose sign" in lesson.tasks["penguin_axes"].check(findings).message
