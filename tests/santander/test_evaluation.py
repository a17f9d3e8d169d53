import numpy as np
import pytest
from scipy.stats import bootstrap
from sklearn import metrics

from helpers import datasets, santander


@pytest.fixture(scope="module")
def split():
    X, diagnosis = datasets.breast_cancer()
    return santander.split(X[["mean texture"]], (diagnosis == "malignant").astype(int))


@pytest.fixture(scope="module")
def outcome(split):
    return santander.evaluate(santander.forest(), split)


def test_score_table_matches_scikit_learn(split, outcome):
    model = santander.forest().set_params(n_jobs=1).fit(split.X_train, split.y_train)
    y_pred, y_score = model.predict(split.X_test), model.predict_proba(split.X_test)[:, 1]
    row = santander.score_table({"forest": outcome}).loc["forest"]
    np.testing.assert_array_equal(outcome.risk, y_score)
    assert row["accuracy"] == metrics.accuracy_score(split.y_test, y_pred)
    assert row["AUC"] == pytest.approx(metrics.roc_auc_score(split.y_test, y_score))
    assert row["recall"] == metrics.recall_score(split.y_test, y_pred)
    predicted_positives = metrics.confusion_matrix(split.y_test, y_pred)[:, 1]
    assert row[["false alarms", "found"]].tolist() == predicted_positives.tolist()


def test_auc_interval_matches_scipy_bootstrap(outcome):
    expected = bootstrap(
        [outcome.risk[outcome.actual == label] for label in (1, 0)],
        lambda positive_scores, negative_scores: (
            np.mean(positive_scores[:, None] > negative_scores)
            + np.mean(positive_scores[:, None] == negative_scores) / 2
        ),
        method="percentile",
        rng=1,
    ).confidence_interval
    interval = santander.score_table({"forest": outcome}).loc["forest", ["AUC low", "AUC high"]]
    np.testing.assert_allclose(interval, expected, atol=0.01)


def test_auc_gaps_are_paired(outcome):
    rankings = {"same order": outcome.risk / 2, "perfect": outcome.actual}
    outcomes = {name: outcome._replace(risk=y_score) for name, y_score in rankings.items()}
    auc_differences = santander.auc_gaps({"forest": outcome, **outcomes}, "forest")
    assert auc_differences.loc["same order"].tolist() == [0, 0, 0]
    assert 0 < auc_differences.loc["perfect", "gap low"] < auc_differences.loc["perfect", "gap"]


def test_auc_gaps_rejects_different_test_sets(outcome):
    with pytest.raises(ValueError, match="same test set"):
        santander.auc_gaps({"a": outcome, "b": outcome._replace(actual=outcome.actual[::-1])}, "a")
