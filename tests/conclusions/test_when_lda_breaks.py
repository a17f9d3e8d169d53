"""Lesson 07's conclusions on other seeds, and the diagnoses of its mystery tables."""

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import StratifiedKFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline

from helpers import LDA, PCA, QDA
from helpers.exercises.mystery_tables import mystery, recheck
from helpers.exercises.when_lda_breaks import lesson

far_out = lesson.exercises["far_out"]


@pytest.fixture(scope="module", params=[1, 2])
def variables(request, run_reseeded):
    return run_reseeded("07_when_lda_breaks", request.param)


def make_folds(seed):
    return StratifiedKFold(n_splits=5, shuffle=True, random_state=seed)


def compute_accuracy(model, X, y, seed=101):
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    return cross_val_score(model, X, y, cv=make_folds(seed), scoring="balanced_accuracy").mean()


def test_shuffled_labels_fit_perfectly_and_do_not_generalize(variables):
    train_count, test_count = variables["correct_counts"]["Shuffled"]
    assert train_count == 63
    assert test_count <= 11


def test_regularization_outperforms_sklearn_default(variables):
    khan_data = variables["X_khan"], variables["y_khan"]
    default_accuracy = compute_accuracy(variables["sklearn_lda"], *khan_data)
    for model in (LDA(shrinkage="auto"), make_pipeline(PCA(n_components=20), LDA())):
        assert compute_accuracy(model, *khan_data) > default_accuracy + 0.1


def test_sklearn_shrinkage_needs_standardized_features(variables):
    accuracy = variables["target_accuracy"]
    assert accuracy["scikit-learn's"] < 0.75
    assert min(accuracy["ours"], accuracy["scikit-learn's, standardised"]) > 0.93


def test_sklearn_shrinkage_target_is_the_scaled_identity(variables):
    wine_data = variables["X_wine"], variables["y_wine"]
    covariance, shrunk_covariance = (
        LinearDiscriminantAnalysis(solver="lsqr", shrinkage=gamma).fit(*wine_data).covariance_
        for gamma in (0, 0.5)
    )
    target = np.diag(covariance).mean() * np.eye(len(covariance))
    np.testing.assert_allclose(shrunk_covariance, (covariance + target) / 2)


def test_unshrunk_lda_underperforms_only_on_small_samples(variables):
    accuracy = variables["digit_means"]
    assert accuracy.loc[5].drop("plain LDA").min() > accuracy.loc[5, "plain LDA"] + 0.1
    assert np.ptp(accuracy.loc[50].to_numpy()) < 0.03


def test_one_outlier_degrades_the_boundary(variables):
    accuracy = {x2: fit[-1] for x2, fit in variables["outlier_fits"].items()}
    assert accuracy[50] < accuracy[-1] - 0.15


def test_label_noise_lowers_posteriors_more_than_accuracy(variables):
    means = variables["noise_trials"].mean()
    metric_decrease = means.loc[0] - means.loc[0.1]
    assert metric_decrease["largest posterior"] > metric_decrease["accuracy"] + 0.04


def test_suspect_labels_include_most_flipped_and_some_correct(variables):
    is_suspect, is_flipped = variables["is_suspect"], variables["is_flipped"]
    assert is_suspect[is_flipped].mean() > 0.8
    assert is_suspect[~is_flipped].any()


def test_transformations_improve_skewed_features(variables):
    accuracy = variables["skew_comparison"]["mean"]
    assert accuracy[["log", "Box–Cox"]].min() > accuracy["raw"] + 0.03


def test_one_hot_encoding_outperforms_integer_codes(variables):
    assert variables["coded_accuracy"] < 0.75 < 0.85 < variables["one_hot_accuracy"]


def test_accuracy_on_integer_codes_ranges_from_30_to_70_percent():
    accuracies = []
    for seed in range(101, 121):
        rng = np.random.default_rng(seed)
        X = rng.choice([1, 2, 3], size=(4000, 1), p=[0.25, 0.5, 0.25])
        y = rng.random(4000) < np.where(X[:, 0] == 2, 0.9, 0.1)
        accuracies.append(LDA().fit(X[:600], y[:600]).score(X[600:], y[600:]))
    assert (min(accuracies), max(accuracies)) == pytest.approx((0.3, 0.7), abs=0.03)


def test_qda_separates_classes_with_equal_means(variables):
    accuracy = variables["nested_comparison"]["mean"]
    assert accuracy["LDA"] < 0.65 < 0.85 < accuracy["QDA"]
    pooled_accuracy = compute_accuracy(
        QDA(pooling=0.5), variables["X_nested"], variables["y_nested"]
    )
    assert pooled_accuracy > accuracy["LDA"] + 0.2


def test_priors_change_only_the_flagged_count(variables):
    default_result, equal_priors_result, _, pca_result = (
        row for _, row in variables["imbalance_results"].iterrows()
    )
    assert equal_priors_result["angle of axis"] == default_result["angle of axis"]
    assert equal_priors_result["AUC"] == pytest.approx(default_result["AUC"])
    assert equal_priors_result["flagged"] > 3 * default_result["flagged"]
    assert pca_result["AUC"] < 0.65 < 0.85 < default_result["AUC"]


def test_target_recall_is_reliable_only_with_a_margin(variables):
    trials = variables["recall_trials"]
    success_rate = (trials["recall"] >= 0.8).groupby(trials["target"]).mean()
    assert 0.35 < success_rate["target 80%"] < 0.7
    assert success_rate["target 88%"] > 0.92


def list_valid_repairs(letter, seed):
    """Return the diagnosis of table `letter`, and each valid repair as (model, X, y)."""
    X, y = mystery(letter)
    if letter == "A":
        is_outlier = far_out(X.to_numpy(), 10)
        X_corrected = X.assign(**{"bill length": X["bill length"] / np.where(is_outlier, 10, 1)})
        return "outliers", [(LDA(), X[~is_outlier], y[~is_outlier]), (LDA(), X_corrected, y)]
    if letter == "B":
        models = [LDA(shrinkage=gamma) for gamma in ("auto", 0.2, 0.5)]
        models += [make_pipeline(PCA(n_components=m), LDA()) for m in (10, 20)]
        return "too few rows", [(model, X, y) for model in models]
    if letter == "D":
        is_suspect = cross_val_predict(LDA(), X, y, cv=make_folds(seed)) != y
        return "wrong labels", [(LDA(), X, recheck("D", is_suspect))]
    if letter == "E":
        tables = [
            pd.get_dummies(X, columns=["site"], drop_first=drop_first)
            for drop_first in (False, True)
        ]
        return "categories", [(LDA(), table, y) for table in tables]
    return "healthy", [(LDA(), X, y), (LDA(shrinkage="auto"), X, y)]


@pytest.mark.parametrize("seed", [101, 102])
@pytest.mark.parametrize("letter", "ABCDE")
def test_task_accepts_valid_repairs_and_rejects_unrepaired_faults(letter, seed):
    task = lesson.tasks[f"mystery_{letter.lower()}"]
    diagnosis, repairs = list_valid_repairs(letter, seed)

    def is_accepted(*repair):
        findings = {"ailment": diagnosis, "repaired": compute_accuracy(*repair, seed)}
        return task.check(findings).status == "passed"

    assert all(is_accepted(*repair) for repair in repairs)
    assert is_accepted(LDA(), *mystery(letter)) == (letter == "C")


@pytest.mark.parametrize("letter", "ABCDE")
def test_each_symptom_appears_in_at_most_one_table(letter):
    X, y = mystery(letter)
    assert far_out(X.to_numpy(), 10).any() == (letter == "A")
    assert (len(X) < 10 * X.shape[1]) == (letter == "B")
    batches = np.array_split(np.arange(len(y)), 12)
    assert any((recheck(letter, rows) != y).any() for rows in batches) == (letter == "D")
    assert (X.nunique().min() < 10) == (letter == "E")
    assert compute_accuracy(QDA(pooling=0.5), X, y) < compute_accuracy(LDA(), X, y) + 0.2
