"""The marking scheme's numbers, computed from the exam's data."""

import re
from pathlib import Path

import nbformat
import numpy as np
import pytest
from scipy import optimize, stats

EXAM_DIRECTORY = Path(__file__).parents[1] / "homework" / "exam"


def read_questions(name):
    return [cell.source for cell in nbformat.read(EXAM_DIRECTORY / name, as_version=4).cells[1:]]


QUESTIONS, ANSWERS = read_questions("specimen_exam.ipynb"), read_questions("marking_scheme.ipynb")


def parse_matrices(text):
    bodies = re.findall(r"\\begin{bmatrix}(.*?)\\end{bmatrix}", text)
    return [np.array([row.split("&") for row in body.split(r"\\")], dtype=float) for body in bodies]


def assert_contains(text, *fragments):
    assert [fragment for fragment in fragments if fragment not in text] == []


def test_marks_sum_to_question_totals_and_100():
    totals = [int(re.search(r"\((\d+) marks", question)[1]) for question in QUESTIONS]
    assert sum(totals) == 100
    assert [sum(map(int, re.findall(r" \((\d)\)", answer))) for answer in ANSWERS] == totals
    assert [sum(map(int, re.findall(r"\*\((\d)\)\*", text))) for text in QUESTIONS[:5]] == totals[
        :5
    ]


def test_pca_answers_match_computation():
    [covariance] = parse_matrices(QUESTIONS[0])
    mean, x = np.array([10, 20]), np.array([13, 24])
    assert_contains(QUESTIONS[0], "(10, 20)", "(13, 24)")
    (lambda_2, lambda_1), eigenvectors = np.linalg.eigh(covariance)
    w = np.abs(eigenvectors[:, 1])
    reconstruction = mean + (x - mean) @ w * w
    assert w == pytest.approx(np.array([2, 1]) / np.sqrt(5))
    assert_contains(
        ANSWERS[0],
        f"lambda_1 = {lambda_1:.0f}$",
        f"lambda_2 = {lambda_2:.0f}$",
        f"= {lambda_1 / covariance.trace():.2f}$",
        f"= {(x - mean) @ w:.2f}$",
        "= ({:.0f}, {:.0f})".format(*reconstruction),
        f"= {np.sum((x - reconstruction) ** 2):.0f}$ (2). Give",
    )


def test_component_count_and_loading_match_computation():
    eigenvalues = np.array(re.findall(r"\d\.\d\d", QUESTIONS[0]), dtype=float)
    cumulative_pve = eigenvalues.cumsum() / eigenvalues.sum()
    assert cumulative_pve[0] < 0.85 < cumulative_pve[1]
    assert_contains(
        ANSWERS[0], f"{cumulative_pve[1]:.1%}", f"= {-0.5 * eigenvalues[0] ** 0.5:.1f}$"
    )


def test_fisher_answers_match_computation():
    first_mean, second_mean, S_W = parse_matrices(QUESTIONS[1])
    difference = second_mean - first_mean
    S_B = 11 * 11 / 22 * difference @ difference.T
    w = np.linalg.solve(S_W, difference).ravel()
    assert_contains(
        ANSWERS[1],
        f"= {S_B[0, 0]}$",
        f"proportional to $({-w[0] / w[1]:.0f}, -1)",
        f"= {w @ S_B @ w / (w @ S_W @ w):.2f}$",
        f"= {S_B[0, 0] / S_W[0, 0]:.2f}$",
    )


def test_bayes_answers_match_computation():
    assert_contains(QUESTIONS[2], "N(1, 2)", "N(5, 2)", r"\pi_1 = 0.75", "x = 4)")

    def compute_log_odds(x):
        return np.diff(np.log([0.75, 0.25] * stats.norm.pdf(x, [1, 5], np.sqrt(2)))).item()

    assert_contains(
        ANSWERS[2],
        f"x = {optimize.brentq(compute_log_odds, 0, 9):.2f}$",
        f"${compute_log_odds(4):.3f}$",
        f"${stats.logistic.cdf(compute_log_odds(4)):.3f}$",
    )


def test_parameter_counts_match_computation():
    class_count, feature_count = map(
        int, re.search(r"(\d+) classes, (\d+) f", QUESTIONS[3]).groups()
    )
    entry_count = len(np.triu_indices(feature_count)[0])
    assert_contains(ANSWERS[3], f"estimates ${entry_count}$", f"QDA ${class_count * entry_count}$")


def test_confusion_matrix_answers_match_computation():
    counts = np.array(re.findall(r"\| (\d+) \| (\d+) \|", QUESTIONS[4]), dtype=int)
    specificity, sensitivity = counts.diagonal() / counts.sum(axis=1)
    assert_contains(
        ANSWERS[4],
        f"Accuracy ${counts.trace() / counts.sum():.3f}$",
        f"sensitivity ${sensitivity:.2f}$",
        f"specificity ${specificity:.2f}$",
        f"accuracy of ${counts[0].sum() / counts.sum():.2f}$",
        f"balanced accuracy is ${(sensitivity + specificity) / 2:.2f}$",
    )
