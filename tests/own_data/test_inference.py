import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers import datasets
from helpers.own_data import inference
from helpers.own_data.encoding import standardize


def test_rao_f_matches_r_on_iris(iris_verdict):
    """R: summary(manova(as.matrix(iris[1:4]) ~ Species, iris), test = "Wilks")."""
    assert iris_verdict.wilks.statistic == pytest.approx(0.023439, abs=1e-6)
    f_test = inference.compute_rao_f(iris_verdict.wilks.statistic, 150, 4, 3)
    assert f_test == pytest.approx((199.145, 8, 288), abs=1e-3)


def test_wilks_test_matches_statsmodels_for_five_classes():
    """The expected values are those of statsmodels' MANOVA."""
    X = datasets.wine()[0]
    y = pd.qcut(X.iloc[:, 0], 5, labels=False).to_numpy()
    result = inference.run_wilks_test(standardize(X.to_numpy()[:, 1:5]), y[None], False)
    assert result.statistic == pytest.approx(0.625567, abs=1e-6)
    f_test = inference.compute_rao_f(result.statistic, 178, 4, 5)
    assert f_test == pytest.approx((5.39378, 16, 519.9962), abs=1e-4)


@pytest.mark.parametrize("is_normal", [True, False])
def test_wilks_test_permutes_only_non_normal_data(is_normal):
    rng, y = np.random.default_rng(0), np.arange(80) % 2
    X = rng.normal(size=(80, 3)) if is_normal else rng.lognormal(size=(80, 3))
    labelings = np.vstack([y, rng.permuted(np.tile(y, (999, 1)), axis=1)])
    result, permutation_result = (
        inference.run_wilks_test(X, labelings, is_exchangeable) for is_exchangeable in (True, False)
    )
    assert (result.f_test is not None) == is_normal
    assert result.p_value == pytest.approx(permutation_result.p_value, abs=0.05)


def test_anova_matches_scipy_with_missing_values(make_table):
    table = make_table([20, 30, 10], effect=0.5)
    table.loc[:6, "x0"] = np.nan
    expected = stats.f_oneway(*(rows.dropna() for _, rows in table.groupby("label")["x0"]))
    result = inference.run_anova(table[["x0"]], table["label"].to_numpy()).iloc[0]
    assert (result["F"], result["p_value"]) == pytest.approx(tuple(expected))


def test_holm_adjustment_matches_statsmodels():
    adjusted_p_values = inference.apply_holm_correction(pd.Series([0.01, 0.04, 0.03, 0.005]))
    assert adjusted_p_values.tolist() == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_runs_test_matches_statsmodels():
    y = np.array(list("000001111001111100000111"), dtype=int)
    assert 2 * inference.run_runs_test(y) == pytest.approx(0.003478, abs=1e-6)


@pytest.mark.parametrize("success_count", [0, 13, 20])
def test_interval_equals_clopper_pearson_for_independent_rows(success_count):
    interval = inference.compute_korn_graubard_interval(success_count / 20, 0, 19, 20)
    assert interval == pytest.approx(tuple(stats.binomtest(success_count, 20).proportion_ci()))


def test_interval_widens_with_clustering():
    y, is_correct = np.arange(400) // 200, (np.arange(400) // 20 % 5 > 0).astype(float)
    row_interval, cluster_interval = (
        inference.compute_korn_graubard_interval(
            *inference.compute_balanced_mean(is_correct, y, np.arange(400) // cluster_size), 400
        )
        for cluster_size in (1, 20)
    )
    assert (
        np.ptp(cluster_interval) > 3 * np.ptp(row_interval)
        and cluster_interval[0] < 0.8 < cluster_interval[1]
    )
