"""Lesson 03's exercises. Each function named after an exercise is another correct answer."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import linalg, stats

from helpers import LDA, PCA, datasets
from helpers.exercises.lda_from_scratch import lesson

X_IRIS, Y_IRIS = datasets.iris()[0].to_numpy(), np.repeat([0, 1, 2], 50)


def fisher_ratio(z, y):
    groups = [z[y == k] for k in set(y)]
    return stats.f_oneway(*groups).statistic * (len(groups) - 1) / (len(z) - len(groups))


def within_scatter(X, y):
    return sum(rows.cov() * (len(rows) - 1) for _, rows in pd.DataFrame(X).groupby(y)).to_numpy()


def class_summary(X, y):
    labels, counts = np.unique(y, return_counts=True)
    return [(y == labels[:, None]) @ X / counts[:, None], counts]


def between_scatter(means, counts):
    return np.cov(np.repeat(means, counts, axis=0).T, ddof=0) * sum(counts)


def whitening_matrix(covariance):
    return np.linalg.inv(np.linalg.cholesky(covariance)).T


def lda_weights(X, y):
    K = len(set(y))
    pooled_covariance = within_scatter(X, y) / (len(X) - K)
    return -linalg.eigh(np.cov(X.T), pooled_covariance)[1][:, ::-1][:, : K - 1]


def lda_scores(X_train, y_train, X_test):
    W = lda_weights(X_train, y_train)
    return X_test @ W - (X_train @ W).mean(axis=0)


def rescale_axes(W, covariance):
    return np.transpose([w / np.sqrt(w @ covariance @ w) for w in W.T])


def lda_axes(S_W, S_B, K):
    return -5 * linalg.eigh(S_B, S_W)[1][:, ::-1][:, : K - 1]


def test_check_accepts_solutions_and_identifies_mistakes(exercise, assert_feedback):
    assert_feedback(exercise)


@pytest.mark.parametrize(
    "replacement", [within_scatter, class_summary, between_scatter, whitening_matrix, lda_weights]
)
def test_solutions_compose_with_any_correct_answer(replacement):
    namespace = {"np": np}
    for exercise in lesson.exercises.values():
        exec(exercise.source, namespace)
    namespace[replacement.__name__] = replacement
    scores = namespace["lda_scores"](X_IRIS, Y_IRIS, X_IRIS)
    assert np.allclose(np.abs(scores), np.abs(LDA().fit_transform(X_IRIS, Y_IRIS)))


def test_rescaled_eigenvectors_equal_the_whitened_weights():
    S_W, S_B = within_scatter(X_IRIS, Y_IRIS), between_scatter(*class_summary(X_IRIS, Y_IRIS))
    for find_axes, rescale in itertools.product(
        [lda_axes, lesson.exercises["lda_axes"]], [rescale_axes, lesson.exercises["rescale_axes"]]
    ):
        W = rescale(find_axes(S_W, S_B, 3), S_W / 147)
        assert np.allclose(np.abs(W), np.abs(lda_weights(X_IRIS, Y_IRIS)))


def test_lda_weights_rejects_another_scale():
    result = lesson.exercises["lda_weights"].check(lambda X, y: 2 * lda_weights(X, y))
    assert result.status == "wrong"


def test_lda_weights_diagnoses_unweighted_means():
    def run_pca_on_means(X, y):
        means, counts = class_summary(X, y)
        M = whitening_matrix(within_scatter(X, y) / (len(X) - len(counts)))
        return M @ PCA().fit(means @ M).components_.T

    result = lesson.exercises["lda_weights"].check(run_pca_on_means)
    assert result.mistake == "run pca on unweighted means"


def test_within_scatter_diagnoses_inner_products():
    def sum_dot_products(X, y):
        S_W = np.zeros((X.shape[1], X.shape[1]))
        for x, label in zip(X, y):
            mean = X[y == label].mean(axis=0)
            S_W += (x - mean).T @ (x - mean)
        return S_W

    result = lesson.exercises["within_scatter"].check(sum_dot_products)
    assert result.mistake == "sum inner products"
    assert "`.T` does nothing" in result.message


def test_fisher_ratio_diagnoses_variance_times_class_size():
    def use_sample_variances(z, y):
        groups = [z[y == k] for k in set(y)]
        ss_between = sum(len(group) * (group.mean() - z.mean()) ** 2 for group in groups)
        return ss_between / sum(len(group) * group.var(ddof=1) for group in groups)

    result = lesson.exercises["fisher_ratio"].check(use_sample_variances)
    assert result.mistake == "multiply variances by class size"


def test_penguin_task_rejects_overall_standard_deviations():
    penguins = datasets.penguins().drop(columns=["island", "sex"]).dropna()
    X = penguins.drop(columns="species")
    lda = LDA().fit(X, penguins["species"])
    coefficient = np.abs(lda.scalings_[:, 0] * X.std()).max()
    result = lesson.tasks["penguin_discriminants"].check({"largest_coefficient": coefficient})
    assert (result.status, result.mistake) == ("wrong", "use overall standard deviations")
