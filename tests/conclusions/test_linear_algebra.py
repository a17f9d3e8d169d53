"""Lesson 01's conclusions, and the numbers in its self-test and worked solutions."""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest

from helpers import plots
from helpers.exercises.linear_algebra import lesson
from helpers.exercises.samples import make_correlated_data

CELLS = nbformat.read(Path(__file__).parents[2] / "notebooks/01_linear_algebra.ipynb", 4).cells
PROBLEMS = [cell.source for cell in CELLS if "problem" in cell.metadata.get("tags", [])]


@pytest.fixture(params=[1, 2])
def variables(request, run_reseeded):
    return run_reseeded("01_linear_algebra", request.param)


def find_cell_source(text):
    [source] = [cell.source for cell in CELLS if text in cell.source]
    return source


def test_self_test_answers_match_numpy(variables):
    snippets = re.findall(r"^\d\. `(.*)`$", find_cell_source("two-minute test"), re.MULTILINE)
    assert len(snippets) == 10
    for expression, answer in zip(snippets[:5], snippets[5:]):
        assert np.array_equal(eval(expression, {"np": np, "T": variables["T"]}), eval(answer))


@pytest.mark.parametrize("seed", range(1, 6))
def test_eigenvalues_are_variances_along_orthonormal_axes(seed):
    X = make_correlated_data(40, 4, seed)
    covariance = lesson.exercises["covariance_matrix"](X)
    eigenvalues, eigenvectors = lesson.exercises["largest_first"](covariance)
    assert np.allclose(np.cov(X @ eigenvectors, rowvar=False), np.diag(eigenvalues))
    assert np.allclose(eigenvectors.T @ eigenvectors, np.eye(4))


@pytest.mark.parametrize("seed", range(1, 6))
def test_characteristic_equation_matches_numpy(seed):
    covariance = np.cov(make_correlated_data(10, 2, seed), rowvar=False)
    expected = np.linalg.eigvalsh(covariance)[::-1]
    assert np.allclose(lesson.exercises["two_eigenvalues"](covariance), expected)


def test_spectral_factors_compose_to_symmetric_matrix(variables):
    assert np.allclose(variables["point"], variables["Sigma"] @ variables["x"])


def test_sepal_eigenvalues_equal_score_variances(variables):
    assert np.allclose(variables["sepal_eigenvalues"], variables["Z_sepals"].var(axis=0, ddof=1))


def test_power_iteration_converges_to_dominant_eigenvector(variables):
    assert np.allclose(variables["A_triangular"] @ variables["v"], 3 * variables["v"], atol=1e-3)


def test_explorer_draws_both_arrows_for_equal_eigenvalues(variables, monkeypatch):
    calls = []
    monkeypatch.setattr(plots, "arrows", lambda endpoints, **_: calls.append(endpoints))
    variables["draw_cloud_axes"](plots.panels()[0], std=1.0, correlation=0.0)
    plt.close("all")
    endpoints = np.array(list(calls[0].values()))
    assert np.allclose(endpoints @ endpoints.T, 4 * np.eye(2))


def test_exercise_solutions_find_sepal_axes(variables):
    namespace = dict(variables)
    for name in ["covariance_matrix", "largest_first"]:
        exec(lesson.exercises[name].source, namespace)
    exec(find_cell_source("if passed("), namespace)
    major_axis, minor_axis = namespace["endpoints"].T
    assert major_axis[0] * major_axis[1] > 0 and np.linalg.norm(major_axis) > 2 * np.linalg.norm(
        minor_axis
    )


def test_problem_1_solution_matches_computation():
    x, w = np.array([7, 1]), np.array([3, 4]) / np.linalg.norm([3, 4])
    for expected in [
        "w = ({:g}, {:g})".format(*w),
        f"$z = {w @ x:g}$",
        r"$z\,w = ({:g}, {:g})".format(*(w @ x) * w),
        r"x - z\,w = ({:g}, {:g})".format(*x - (w @ x) * w),
    ]:
        assert expected in PROBLEMS[0]


def test_problem_2_solution_matches_computation():
    X = np.array([[1, 3], [2, 2], [3, 4], [4, 6], [5, 5]])
    covariance = np.cov(X, rowvar=False)
    for expected in [
        "mean is $({:g}, {:g})$".format(*X.mean(axis=0)),
        r"{:g} & {:g} \\ {:g} & {:g}".format(*covariance.flat),
        f"= {np.corrcoef(X.T)[0, 1]:g}$",
        r"\lambda_1 = {1:g}$ and $\lambda_2 = {0:g}$".format(*np.linalg.eigvalsh(covariance)),
    ]:
        assert expected in PROBLEMS[1]


def test_problem_3_solution_matches_computation():
    matrix = np.array([[4, 5], [5, 4]])
    assert "eigenvalues ${1:g}$ and ${0:g}$".format(*np.linalg.eigvalsh(matrix)) in PROBLEMS[2]
    assert f"= {matrix[0, 1] / np.sqrt(matrix.diagonal().prod()):g}$" in PROBLEMS[2]
