import numpy as np
from scipy.stats import median_abs_deviation
from sklearn.metrics import precision_score, recall_score


def shrunk_axis(covariance, mean_difference, shrinkage):
    shrunk_covariance = covariance * (1 - shrinkage)
    np.fill_diagonal(shrunk_covariance, covariance.diagonal())
    return -3 * np.linalg.solve(shrunk_covariance, mean_difference)


def far_out(X, limit):
    return [max(abs(row - np.median(X, axis=0)) / median_abs_deviation(X)) > limit for row in X]


def precision_and_recall(y_score, y_true, threshold):
    return [metric(y_true, y_score >= threshold) for metric in (precision_score, recall_score)]


def test_check_accepts_solutions_and_identifies_mistakes(exercise, assert_feedback):
    assert_feedback(exercise)
