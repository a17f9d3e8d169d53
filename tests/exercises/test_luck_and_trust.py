import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix, log_loss

from helpers.exercises.luck_and_trust import lesson
from helpers.exercises.luck_and_trust.section_7_decisions import costly_misses


def p_value(observed_score, null_scores):
    return np.mean([score >= observed_score for score in [observed_score, *null_scores]])


def swap_group_labels(y, groups, order):
    label_by_group = dict(zip(groups, y))
    return [label_by_group[order[group]] for group in groups]


def reliability(probabilities, is_correct, edges):
    table = pd.DataFrame({"probability": probabilities, "accuracy": is_correct})
    means = table.groupby(pd.cut(probabilities, edges), observed=True).mean()
    return means["probability"], means["accuracy"]


def mean_surprise(posteriors, y):
    return -(np.eye(posteriors.shape[1])[y] * np.log(posteriors)).sum() / len(y)


def total_cost(probabilities, y, cost_fp, cost_fn):
    errors = confusion_matrix(y, probabilities * cost_fn >= (1 - probabilities) * cost_fp)
    return errors[0, 1] * cost_fp + errors[1, 0] * cost_fn


def test_check_accepts_solutions_and_identifies_mistakes(exercise, assert_feedback):
    assert_feedback(exercise)


def test_mean_surprise_equals_sklearn_log_loss():
    exercise = lesson.exercises["mean_surprise"]
    for posteriors, y in exercise.cases():
        labels = range(posteriors.shape[1])
        assert np.isclose(exercise(posteriors, y), log_loss(y, posteriors, labels=labels))


@pytest.mark.parametrize("threshold", [1 / 9, 0.11, 0.111])
def test_task_identifies_cost_ratio_as_threshold(threshold):
    for findings in ({}, costly_misses.solution()):
        result = costly_misses.check(findings | {"threshold": threshold})
        assert (result.status, result.mistake) == ("wrong", "use cost ratio")
