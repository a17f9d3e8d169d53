import pandas as pd
from sklearn.metrics import roc_auc_score

from helpers import DropCorrelated


def varies(X, threshold):
    return list(pd.DataFrame(X).var() > threshold)


def first_copies(X):
    return ~pd.DataFrame(X.T).duplicated()


def scale_both(X_train, X_test):
    return [(X - X_train.mean(axis=0)) / X_train.std(axis=0, ddof=1) for X in (X_train, X_test)]


def unlike_earlier(X, threshold):
    return DropCorrelated(threshold, compare_with="all").fit(X).get_support()


def auc(y_score, y_true):
    return roc_auc_score(y_true, y_score)


def unlike_kept(X, threshold):
    return DropCorrelated(threshold).fit(X).get_support()


def test_check_accepts_solutions_and_identifies_mistakes(exercise, assert_feedback):
    assert_feedback(exercise)
