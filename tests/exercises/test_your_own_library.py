"""Alternative correct estimators pass, and mistakes specific to classes are diagnosed."""

import numpy as np
import pytest
import scipy.linalg
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.decomposition import PCA
from sklearn.utils.validation import check_is_fitted, validate_data

from helpers.exercises.your_own_library import lda, pca, qda
from helpers.teaching.checker import execution


def validate_input(model, X):
    check_is_fitted(model)
    return validate_data(model, X, reset=False)


class MyPCA(TransformerMixin, BaseEstimator):
    def __init__(self, n_components=None):
        self.n_components = n_components

    def fit(self, X, y=None):
        X = validate_data(self, X)
        self.mean_ = X.mean(0)
        _, s, Vt = np.linalg.svd(X - self.mean_, full_matrices=False)
        self.components_ = -Vt[: self.n_components]
        self.explained_variance_ = list(s[: self.n_components] ** 2 / (len(X) - 1))
        self.explained_variance_ratio_ = self.explained_variance_ / X.var(0, ddof=1).sum()
        return self

    def transform(self, X):
        return np.inner(validate_input(self, X) - self.mean_, self.components_)

    def inverse_transform(self, Z):
        return self.mean_ + Z.dot(self.components_)


class GaussianClassifier(ClassifierMixin, BaseEstimator):
    def fit_gaussians(self, X, y, pooling):
        X, y = validate_data(self, X, y)
        self.classes_ = sorted(set(y))
        groups = [X[y == label] for label in self.classes_]
        self.priors_ = [len(rows) / len(X) for rows in groups]
        self.means_ = [rows.mean(0) for rows in groups]
        class_covariances = [np.atleast_2d(np.cov(rows.T)) for rows in groups]
        pooled_covariance = np.average(class_covariances, 0, [len(rows) - 1 for rows in groups])
        self.covariances_ = [
            covariance + pooling * (pooled_covariance - covariance)
            for covariance in class_covariances
        ]
        self.densities_ = list(map(multivariate_normal, self.means_, self.covariances_))
        return X

    def predict_proba(self, X):
        X = validate_input(self, X)
        return softmax(
            np.column_stack([density.logpdf(X) for density in self.densities_])
            + np.log(self.priors_),
            1,
        )

    def predict(self, X):
        return [self.classes_[row.argmax()] for row in self.predict_proba(X)]


class MyLDA(TransformerMixin, GaussianClassifier):
    def __init__(self, n_components=None):
        self.n_components = n_components

    def fit(self, X, y):
        X = self.fit_gaussians(X, y, pooling=1)
        eigenvectors = scipy.linalg.eigh(np.atleast_2d(np.cov(X.T)), self.covariances_[0])[1]
        self.scalings_, self.mean_ = eigenvectors[:, : -len(self.classes_) : -1], X.mean(0)
        return self

    def transform(self, X):
        return ((validate_input(self, X) - self.mean_) @ self.scalings_)[:, : self.n_components]


class MyQDA(GaussianClassifier):
    def __init__(self, pooling=0):
        self.pooling = pooling

    def fit(self, X, y):
        self.fit_gaussians(X, y, self.pooling)
        return self


def test_check_accepts_solutions_and_identifies_mistakes(exercise, assert_feedback):
    assert_feedback(exercise)


def check_mutated_solution(class_exercise, old_source, new_source):
    assert old_source in class_exercise.source
    namespace = globals() | {"__name__": "notebook"}
    exec(class_exercise.source.replace(old_source, new_source), namespace)
    return class_exercise.check(namespace[class_exercise.solution.__name__])


@pytest.mark.parametrize(
    ("class_exercise", "old_source", "new_source", "expected_text"),
    [
        (pca, "self.n_components = n", "self.m = n", "Stage 1 of 6"),
        (
            pca,
            "def transform",
            "def transfrom",
            "Passed: hyperparameters, fit.\nStage 3 of 6, scores",
        ),
        (pca, "def fit(self, X, y=None)", "def fit(self, X)", "used or not"),
        (pca, "def transform(self, X)", "def transform(X)", "needs `self` first"),
        (pca, "__init__", "_init_", "two underscores"),
        (pca, "self.components_ = ", "components_ = ", "stored on `self`"),
        (pca, "= n_components", "= n_components; self.axes_ = []", "treats it as fitted"),
        (pca, "X_centered = X - self.mean_", "X -= self.mean_; X_centered = X", "leaves its input"),
        (pca, "check_is_fitted(self)", "pass", "`NotFittedError`"),
        (pca, "X = validate_data(self, X, reset=False)", "pass", "too few columns"),
        (pca, "X_centered.T @ X_centered", "X_centered @ X_centered", "a transpose"),
        (pca, "TransformerMixin, BaseEstimator", "PCA", "does the work for you"),
        (pca, "np.linalg.eigh(covariance)", "PCA().fit(X)", "does the work for you"),
        (pca, "X = validate_data(self, X)", "while True: X = X", "still running"),
        (lda, "np.linalg.matrix_rank(pooled_covariance) < p", "False", "singular"),
        (lda, "[:, : K - 1]", "", "K − 1 at most"),
        (lda, "(n - K)", "n", "expected:"),
        (lda, "self.means_[y_index] - self.mean_", "self.means_ - self.mean_", "equally large"),
        (lda, "X_between.T @ X_between", "np.atleast_2d(np.cov(self.means_.T))", "equally"),
        (lda, "X_between.T @ X_between", "np.cov(X_between.T)", "a single feature"),
        (
            lda,
            "class_indices = self.predict_proba(X)",
            "self.classes_; class_indices = self.predict_proba(X)",
            "late",
        ),
        (
            qda,
            "(1 - self.pooling) * class_covariance + self.pooling *",
            "self.pooling * class_covariance + (1 - self.pooling) *",
            "swapped",
        ),
        (lda, "delta - delta.max(axis=1, keepdims=True)", "delta", "underflowed"),
        (qda, "delta - delta.max(axis=1, keepdims=True)", "delta", "underflowed"),
        (qda, " - log_det / 2", "", "log determinant"),
        (qda, "np.log(prior) ", "", "equally common"),
    ],
)
def test_mutated_solution_gets_specific_feedback(
    class_exercise, old_source, new_source, expected_text, monkeypatch
):
    monkeypatch.setattr(execution, "TIMEOUT_SECONDS", 0.5)
    result = check_mutated_solution(class_exercise, old_source, new_source)
    assert result.status == "wrong"
    assert expected_text in result.message


def test_check_rejects_library_class_and_function():
    assert pca.check(PCA).mistake == "forbidden function"
    assert pca.check(validate_input).mistake == "not a class"
