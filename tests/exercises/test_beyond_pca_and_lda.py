import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.cross_decomposition import PLSRegression
from sklearn.linear_model import Ridge

from helpers.exercises import beyond_pca_and_lda as solutions
from helpers.exercises.samples import make_correlated_data


def predict_pcr(X_train, y_train, X_test, m):
    U, s, Vh = np.linalg.svd(X_train - X_train.mean(axis=0), full_matrices=False)
    beta = Vh[:m].T @ (U[:, :m].T @ y_train / s[:m])
    return y_train.mean() + (X_test - X_train.mean(axis=0)) @ beta


def compute_pls_direction(X, y):
    covariances = np.cov(X.T, y)[-1, :-1]
    return -covariances / np.sqrt(np.sum(covariances**2))


def fit_ridge(X, y, alpha):
    p = X.shape[1]
    return np.linalg.lstsq(np.r_[X - X.mean(axis=0), alpha**0.5 * np.eye(p)], np.r_[y, [0] * p])[0]


def accumulate_covariance(batches):
    n = sum(map(len, batches))
    mean = sum(batch.sum(axis=0) for batch in batches) / n
    return sum((batch - mean).T @ (batch - mean) for batch in batches) / (n - 1)


def test_check_accepts_solutions_and_identifies_mistakes(exercise, assert_feedback):
    assert_feedback(exercise)


@given(st.integers(0, 1000), st.integers(2, 8))
def test_solutions_match_scikit_learn(seed, feature_count):
    y_and_X = make_correlated_data(15, feature_count + 1, seed)
    X, y = y_and_X[:, 1:], y_and_X[:, 0]
    assert_allclose(solutions.fit_ridge(X, y, 2.0), Ridge(alpha=2.0).fit(X, y).coef_)
    weights = PLSRegression(n_components=1, scale=False).fit(X, y).x_weights_[:, 0]
    assert_allclose(abs(solutions.compute_pls_direction(X, y) @ weights), 1)
