"""Lesson 03b's exercises. Each function named after an exercise is another correct answer."""

import numpy as np
import pytest
from scipy import special, stats
from scipy.spatial.distance import cdist

from helpers import LDA, datasets
from helpers.exercises import lda_from_scratch
from helpers.exercises.lda_as_a_classifier import lesson

X_IRIS, Y_IRIS = datasets.iris()[0].to_numpy(), np.repeat([0, 1, 2], 50)


def compute_discriminants(X, means, covariance, priors):
    log_densities = [stats.multivariate_normal(mean, covariance).logpdf(X) for mean in means]
    shared_term = stats.multivariate_normal(cov=covariance).logpdf(X)
    return (log_densities - shared_term).T + np.log(priors)


def posteriors(Z, centroids, priors):
    return special.softmax(np.log(priors) - cdist(Z, centroids, "sqeuclidean") / 2, axis=1)


def lda_posteriors(X_train, y_train, X_test):
    _, codes, counts = np.unique(y_train, return_inverse=True, return_counts=True)
    means = np.array([X_train[codes == k].mean(axis=0) for k in range(len(counts))])
    covariance = np.cov((X_train - means[codes]).T, ddof=len(counts))
    return special.softmax(compute_discriminants(X_test, means, covariance, counts), axis=1)


def test_check_accepts_solutions_and_identifies_mistakes(exercise, assert_feedback):
    assert_feedback(exercise)


def test_lda_posteriors_matches_r_on_iris():
    probabilities = lesson.exercises["lda_posteriors"](X_IRIS, Y_IRIS, X_IRIS)
    assert probabilities[70, 1] == pytest.approx(0.2532282)


def test_lda_posteriors_does_not_underflow_on_outliers():
    probabilities = lesson.exercises["lda_posteriors"](X_IRIS, Y_IRIS, 10 * X_IRIS)
    assert np.allclose(probabilities, LDA().fit(X_IRIS, Y_IRIS).predict_proba(10 * X_IRIS))


@pytest.mark.parametrize("name", ["posteriors", "lda_posteriors"])
def test_moved_exercise_is_reachable_from_lesson_03(name):
    assert lda_from_scratch.lesson.get_problem(name) is lesson.exercises[name]
