import math
import statistics

import numpy as np
import pytest

from helpers.exercises.linear_algebra import lesson


def row_shares(X):
    return (X.T / X.sum(axis=1)).T


def mean_of_class(X, y, k):
    return np.average(X, axis=0, weights=y == k)


def two_eigenvalues(A):
    return sorted(np.roots([1, -np.trace(A), np.linalg.det(A)]).real, reverse=True)


def scores_along(X, direction):
    return [np.dot(row, direction) / math.hypot(*direction) for row in X]


def rotation(degrees):
    c, s = math.cos(degrees * math.pi / 180), math.sin(degrees * math.pi / 180)
    return [[c, -s], [s, c]]


def weakest(A):
    eigenvalues, eigenvectors = np.linalg.eig(A)
    return [eigenvalues.min(), -eigenvectors[:, eigenvalues.argmin()]]


def covariance_matrix(X):
    return [[statistics.covariance(a, b) for a in X.T] for b in X.T]


def stretch_along_axes(X, V, factors):
    return [V @ np.diag(factors) @ V.T @ x for x in X]


def largest_first(S):
    eigenvalues, eigenvectors = np.linalg.eig(S)
    order = np.argsort(-eigenvalues)
    return eigenvalues[order] + 0j, -eigenvectors[:, order] + 0j


def test_check_accepts_solutions_and_identifies_mistakes(exercise, assert_feedback):
    assert_feedback(exercise)


@pytest.mark.parametrize(
    ("reorder", "mistake"),
    [
        (lambda eigenvectors, order: eigenvectors[order], "reorder eigenvector rows"),
        (lambda eigenvectors, order: eigenvectors[:, order].T, "reorder eigenvector rows"),
        (lambda eigenvectors, order: eigenvectors, "sort only eigenvalues"),
    ],
)
def test_largest_first_identifies_mistakes_made_with_eig(reorder, mistake):
    def compute_answer(S):
        eigenvalues, eigenvectors = np.linalg.eig(S)
        order = np.argsort(-eigenvalues)
        return eigenvalues[order], reorder(eigenvectors, order)

    assert lesson.exercises["largest_first"].check(compute_answer).mistake == mistake


def test_largest_first_identifies_ascending_eigenvalues():
    def compute_answer(S):
        eigenvalues, eigenvectors = np.linalg.eigh(S)
        return eigenvalues, eigenvectors[:, ::-1]

    result = lesson.exercises["largest_first"].check(compute_answer)
    assert result.mistake == "sort ascending" and "`eig`" not in result.message


def test_rotation_explains_missing_outer_brackets():
    def compute_answer(degrees):
        angle = np.radians(degrees)
        return np.array([np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)])

    assert "brackets" in lesson.exercises["rotation"].check(compute_answer).mistake
