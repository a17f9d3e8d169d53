import numpy as np
from scipy.spatial.distance import mahalanobis
from scipy.special import softmax
from scipy.stats import multivariate_normal

from helpers import QDA
from helpers.exercises.qda import lesson


def mahalanobis_squared(X, mean, covariance):
    return [mahalanobis(x, mean, np.linalg.inv(covariance)) ** 2 for x in X]


def class_score(X, mean, covariance, prior):
    return multivariate_normal(mean, covariance).logpdf(X) + np.log(prior)


def to_posteriors(delta):
    return softmax(delta, axis=1)


def qda_posteriors(X_train, y_train, X_test):
    groups = [X_train[y_train == k] for k in sorted(set(y_train))]
    deltas = [class_score(X_test, X_k.mean(axis=0), np.cov(X_k.T), len(X_k)) for X_k in groups]
    return softmax(deltas, axis=0).T


def blend_covariances(covariances, counts, pooling):
    pooled_covariance = np.tensordot(counts - 1, covariances, 1) / np.sum(counts - 1)
    return [covariance + pooling * (pooled_covariance - covariance) for covariance in covariances]


def test_check_accepts_solutions_and_identifies_mistakes(exercise, assert_feedback):
    assert_feedback(exercise)


def test_solution_equals_qda_predict_proba():
    exercise = lesson.exercises["qda_posteriors"]
    for X_train, y_train, X_test in exercise.cases():
        assert np.allclose(
            exercise(X_train, y_train, X_test), QDA().fit(X_train, y_train).predict_proba(X_test)
        )
