"""The tables and attributes that a report quotes."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import decomposition

from helpers import LDA, PCA, QDA, datasets

X, y = datasets.iris()


def test_lda_summary_matches_published_iris_values():
    expected = [
        [32.192, 0.991, 0.985, 0.023, 546.115, 8, 0],
        [0.285, 0.009, 0.471, 0.778, 36.530, 3, 0],
    ]
    assert_allclose(LDA().fit(X, y).get_summary(), expected, atol=1e-3)


@pytest.mark.parametrize("model", [LDA(ddof=0), LDA(priors=[0.8, 0.1, 0.1]), LDA(n_components=1)])
def test_wilks_test_ignores_divisor_priors_and_redundant_columns(model):
    summary = model.fit(X.assign(total=X.sum(axis=1), constant=1), y).get_summary()
    assert_allclose(summary, LDA().fit(X, y).get_summary().head(model.n_components_), atol=1e-9)


def test_lda_summary_omits_wilks_test_with_shrinkage():
    summary = LDA(shrinkage=0.1).fit(X, y).get_summary()
    assert summary.dropna(axis=1).columns.tolist() == ["eigenvalue", "proportion"]


def test_lda_coefficients_match_published_iris_values():
    model = LDA().fit(X, y)
    assert_allclose(model.standardized_scalings_[:, 0], [-0.427, -0.521, 0.947, 0.575], atol=1e-3)
    assert_allclose(model.structure_coefficients_[:, 0], [0.223, -0.119, 0.706, 0.633], atol=1e-3)


@pytest.mark.parametrize("feature_count", [4, 50])
def test_shrunk_covariance_and_structure_coefficients_match_reference(feature_count):
    rng = np.random.default_rng(0)
    labels = np.repeat([0, 1, 2], [12, 9, 6])
    features = rng.normal(size=(27, feature_count)) * rng.uniform(1, 9, feature_count)
    residuals = features - np.array([features[labels == k].mean(axis=0) for k in range(3)])[labels]
    pooled_covariance = residuals.T @ residuals / 24
    shrinkage_target = np.diag(pooled_covariance.diagonal())

    lda = LDA(shrinkage=0.2).fit(features, labels)
    assert_allclose(lda.covariance_, 0.8 * pooled_covariance + 0.2 * shrinkage_target)
    correlations = np.corrcoef(residuals.T, (residuals @ lda.scalings_).T)
    assert_allclose(lda.structure_coefficients_, correlations[:feature_count, feature_count:])

    qda = QDA(shrinkage=0.2, pooling=0.5).fit(features, labels)
    for k, covariance in enumerate(qda.covariance_):
        class_covariance = np.cov(features[labels == k].T)
        expected = 0.4 * (class_covariance + pooled_covariance) + 0.2 * shrinkage_target
        assert_allclose(covariance, expected)


def test_pca_summary_matches_published_iris_values():
    summary = PCA(n_components=2).fit(X).get_summary()
    assert summary.index.tolist() == ["PC1", "PC2"]
    assert_allclose(summary, [[4.2282, 0.9246, 0.9246], [0.2427, 0.0531, 0.9777]], atol=1e-4)


def test_whitened_pca_matches_scikit_learn_and_inverts():
    model, reference = PCA(whiten=True).fit(X), decomposition.PCA(whiten=True).fit(X)
    assert_allclose(model.singular_values_, reference.singular_values_)
    assert_allclose(np.abs(model.transform(X)), np.abs(reference.transform(X)), atol=1e-9)
    assert_allclose(model.inverse_transform(model.transform(X)), X)


def test_whitening_does_not_amplify_a_component_without_variance():
    scores = PCA(whiten=True).fit_transform(X.assign(total=X.sum(axis=1), constant=3))
    assert_allclose(scores.std(axis=0, ddof=1), [1, 1, 1, 1, 0, 0])
