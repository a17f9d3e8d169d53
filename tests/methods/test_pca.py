import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import decomposition

from helpers import PCA, datasets


@st.composite
def draw_matrices(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, p = draw(st.integers(3, 40)), draw(st.integers(1, 40))
    return rng.normal(size=(n, p)) * rng.uniform(0.2, 5, p) + rng.normal(size=p)


@given(draw_matrices())
def test_fit_matches_sklearn_full_solver(X):
    pca = PCA().fit(X)
    reference = decomposition.PCA(pca.n_components_, svd_solver="full").fit(X)
    assert pca.n_components_ == min(len(X) - 1, X.shape[1])
    assert_allclose(pca.explained_variance_, reference.explained_variance_, rtol=1e-7)
    assert_allclose(pca.explained_variance_ratio_, reference.explained_variance_ratio_, rtol=1e-7)
    assert_allclose(np.abs(pca.transform(X)), np.abs(reference.transform(X)), atol=1e-7)


@given(draw_matrices(), st.data())
def test_reconstruction_error_equals_discarded_variance(X, data):
    variances = PCA().fit(X).explained_variance_
    k = data.draw(st.integers(1, len(variances)))
    pca = PCA(k).fit(X)
    reconstruction_error = np.square(X - pca.inverse_transform(pca.transform(X))).sum() / (
        len(X) - 1
    )
    assert_allclose(reconstruction_error, variances[k:].sum(), atol=1e-9)


@given(draw_matrices(), st.sampled_from([1e6, -1e9, 1e12]))
def test_fit_is_invariant_to_offset(X, offset):
    X = np.round(X * 64) / 64  # Exactly representable after the offset too.
    expected = PCA(1).fit(X).explained_variance_
    assert_allclose(PCA(1).fit(X + offset).explained_variance_, expected, rtol=1e-7)


@pytest.mark.parametrize("shape", [(900, 420), (420, 900)])
def test_lanczos_matches_full_decomposition(shape):
    X = np.random.default_rng(4).normal(size=shape)
    truncated_pca, full_pca = PCA(3).fit(X), PCA().fit(X)
    assert_allclose(truncated_pca.components_, full_pca.components_[:3], atol=1e-10)
    assert_allclose(truncated_pca.explained_variance_ratio_, full_pca.explained_variance_ratio_[:3])


@pytest.mark.parametrize(
    "leading_variances", [[1] * 400, [9, 9, 9, 9, 8, 7, 6, 5], [3, 2, 2, 2, 2, 2], [2] * 8]
)
def test_truncated_fit_handles_repeated_eigenvalues(leading_variances):
    variances = np.r_[leading_variances, np.linspace(0.2, 0.1, 400 - len(leading_variances))]
    X = np.vstack([np.diag(variances**0.5), -np.diag(variances**0.5)])
    pca = PCA(4).fit(X)
    assert_allclose(pca.explained_variance_ratio_, variances[:4] / variances.sum())
    assert_allclose(np.cov(pca.transform(X).T), np.diag(pca.explained_variance_), atol=1e-12)


def test_pca_matches_r_on_iris():
    X, _ = datasets.iris()
    variances = PCA().fit((X - X.mean()) / X.std()).explained_variance_
    assert_allclose(np.sqrt(variances), [1.7083611, 0.9560494, 0.3830886, 0.1439265], atol=1e-7)


@pytest.mark.parametrize("singular_values", [[1, 1e-3, 1e-7, 1e-10], [1e4, 1, 1e-2, 1e-5]])
@pytest.mark.parametrize(("n", "p"), [(3000, 4), (5, 30)])
def test_fit_recovers_small_singular_values(singular_values, n, p):
    rng = np.random.default_rng(1)
    noise = rng.normal(size=(n, 4))
    scores = np.linalg.qr(noise - noise.mean(axis=0)).Q * singular_values
    X = scores @ np.linalg.qr(rng.normal(size=(p, 4))).Q.T
    assert_allclose(
        PCA().fit(X).explained_variance_ * (n - 1), np.square(singular_values), rtol=1e-4
    )


@pytest.mark.parametrize("scale", [1e8, 1e14])
def test_large_scale_column_preserves_small_eigenvalues(scale):
    X = np.random.default_rng(2).normal(size=(200, 6))
    X -= X.mean(axis=0)
    scaled_column, other_columns = X[:, 3], np.delete(X, 3, axis=1)
    residuals = other_columns - np.outer(
        scaled_column, scaled_column @ other_columns / (scaled_column @ scaled_column)
    )
    variances = PCA().fit(X * [1, 1, 1, scale, 1, 1]).explained_variance_
    assert_allclose(variances[1:], PCA().fit(residuals).explained_variance_, rtol=1e-9)


def test_components_are_orthonormal_for_rank_deficient_data():
    components = PCA().fit(datasets.digits()[0]).components_
    assert_allclose(components @ components.T, np.eye(64), atol=1e-12)


def test_component_signs_are_invariant_to_row_order():
    rng = np.random.default_rng(3)
    X_petal = datasets.iris()[0].to_numpy()[:, 2:]
    X_petal = (X_petal - X_petal.mean(axis=0)) / X_petal.std(axis=0)
    for _ in range(10):
        components = PCA().fit(rng.permutation(X_petal)).components_
        assert_allclose(components * np.sqrt(2), [[1, 1], [1, -1]])


def test_fractional_n_components_keeps_minimum_count():
    assert [
        PCA(proportion).fit(datasets.iris()[0]).n_components_ for proportion in (0.9, 0.95, 0.999)
    ] == [1, 2, 4]


@pytest.mark.parametrize("n_components", [0, -1, 5, 1.0, 2.5, True, "mle"])
def test_invalid_n_components_raises(n_components):
    with pytest.raises(ValueError, match="n_components"):
        PCA(n_components).fit(datasets.iris()[0])
