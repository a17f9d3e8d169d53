import numpy as np
import pandas as pd
import pytest

from helpers import datasets
from helpers.own_data import find_components, prepare


def run_pca(values, **settings):
    return find_components(prepare(pd.DataFrame(values), **settings))


def test_tables_describe_correlation_matrix():
    X = datasets.iris()[0]
    components = run_pca(X)
    np.testing.assert_allclose(components.summary["eigenvalue"], np.linalg.eigvalsh(X.corr())[::-1])
    np.testing.assert_allclose(
        components.loadings["PC2"], components.data.X.corrwith(components.scores["PC2"])
    )
    covariance_eigenvalues = run_pca(X, scale=False).summary["eigenvalue"]
    np.testing.assert_allclose(covariance_eigenvalues, np.linalg.eigvalsh(X.cov())[::-1])


def test_eigenvalues_sum_to_column_count_despite_missing_values():
    X = datasets.iris()[0]
    X.iloc[::3, 0] = np.nan
    assert run_pca(X).summary["eigenvalue"].sum() == pytest.approx(4)


@pytest.mark.parametrize(("level_count", "repeat_count"), [(20, 3), (32, 6), (37, 6)])
def test_balanced_category_has_equal_components(level_count, repeat_count):
    components = run_pca({"site": [f"site {i}" for i in range(level_count)] * repeat_count})
    np.testing.assert_allclose(components.summary["proportion"], [1 / (level_count - 1)] * 10)
    assert components.significant_count == 0


@pytest.mark.parametrize("shape", [(200, 10), (30, 60)])
@pytest.mark.parametrize("strengths", [[], [3], [1, 0.8], [30, 1]])
def test_significant_count_equals_factor_count(shape, strengths):
    counts = []
    for seed in range(3):
        rng = np.random.default_rng(seed)
        directions = rng.choice([-1, 1], (len(strengths), shape[1]))
        values = rng.normal(size=(shape[0], len(strengths))) * strengths @ directions
        counts.append(run_pca(values + rng.normal(size=shape)).significant_count)
    assert np.median(counts) == len(strengths)


def test_unequal_noise_adds_no_components():
    rng = np.random.default_rng(0)
    responses = rng.normal(size=(2000, 4)).repeat(5, axis=1)
    responses += rng.uniform(0.4, 1.6, 20) * rng.normal(size=responses.shape)
    assert run_pca(responses).significant_count == 4


def test_indicators_of_one_category_form_no_component():
    table = pd.DataFrame(np.random.default_rng(0).choice(list("xyz"), (200, 3)))
    assert run_pca(table).significant_count == 0
    table.loc[:150, 1] = table[0]
    assert run_pca(table).significant_count >= 2


def test_equal_components_are_significant_but_unstable():
    rng = np.random.default_rng(0)
    factors = np.linalg.qr(rng.normal(size=(300, 2)))[0] * 300**0.5
    summary = run_pca(factors.repeat(4, axis=1) + 0.2 * rng.normal(size=(300, 8))).summary
    assert summary["significant"][:2].all() and not summary["stable"][:2].any()


def test_last_component_is_not_tested():
    p_values = run_pca(datasets.iris()[0].iloc[:, 2:]).summary["p_value"]
    assert p_values["PC1"] == 0.01 and np.isnan(p_values["PC2"])


def test_extreme_value_is_reported_without_its_log_transform():
    X = datasets.iris()[0]
    extremes = run_pca(X, log=list(X)).extremes
    for name, row in extremes.iterrows():
        expected = X.at[int(name.removeprefix("row ")) - 1, row["main variable"]]
        assert row["value"] == pytest.approx(expected)
