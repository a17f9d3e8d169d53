import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from helpers import LDA
from helpers.exercises.samples import make_classes
from helpers.exercises.the_statistics_behind_it import section_1_estimation, section_4_wilks_lambda


def compute_lagrange_residual(A, B, w):
    return (A - np.sum(A * np.outer(w, w)) / np.sum(B * np.outer(w, w)) * B) @ w


def compute_log_likelihood(X, mean, covariance):
    factor = np.linalg.cholesky(covariance)
    Z = np.linalg.solve(factor, (X - mean).T)
    return np.log(stats.norm.pdf(Z)).sum() - len(X) * np.log(factor.diagonal()).sum()


def fit_least_squares(X, y):
    return np.linalg.lstsq(np.c_[X, np.ones(len(X))], y)[0][:-1]


def compute_wilks_lambda(X, y):
    residuals = X - np.array([X[y == label].mean(axis=0) for label in y])
    return np.prod(np.linalg.svdvals(residuals) / np.linalg.svdvals(X - X.mean(axis=0))) ** 2


def compute_permutation_p_value(X, y, permutations):
    lambdas = [compute_wilks_lambda(X, labels) for labels in [y, *y[permutations]]]
    return np.mean(np.less_equal(lambdas, lambdas[0]))


def test_check_accepts_solutions_and_identifies_mistakes(exercise, assert_feedback):
    assert_feedback(exercise)


@given(st.integers(0, 1000), st.integers(1, 5))
def test_wilks_lambda_equals_the_product_over_eigenvalues(seed, feature_count):
    X, y = make_classes((12, 9, 7), feature_count, seed)
    expected = 1 / np.prod(1 + LDA().fit(X, y).get_summary()["eigenvalue"])
    assert np.isclose(section_4_wilks_lambda.compute_wilks_lambda(X, y), expected)


@given(st.integers(0, 1000), st.integers(2, 5))
def test_least_squares_on_a_coded_label_gives_the_lda_direction(seed, feature_count):
    X, y = make_classes((15, 8), feature_count, seed)
    beta = section_1_estimation.fit_least_squares(X, 3.0 - 5 * y)
    w = LDA().fit(X, y).scalings_[:, 0]
    assert np.isclose(abs(beta @ w), np.linalg.norm(beta) * np.linalg.norm(w))
