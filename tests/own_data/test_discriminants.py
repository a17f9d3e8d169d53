import numpy as np
import pytest

from benchmarks.error_rates import make_subjects
from helpers.own_data import assess, describe_classes, find_discriminants, prepare


def test_tables_match_r_on_iris(iris_verdict):
    """The expected values are those that R's candisc prints."""
    discriminants = find_discriminants(iris_verdict)
    assert discriminants.summary["eigenvalue"].tolist() == pytest.approx(
        [32.19193, 0.28539], abs=1e-5
    )
    assert discriminants.summary["canonical_correlation"].tolist() == pytest.approx(
        [0.9848, 0.4712], abs=1e-4
    )
    assert discriminants.coefficients["LD1"].tolist() == pytest.approx(
        [-0.427, -0.521, 0.947, 0.575], abs=1e-3
    )


def test_structure_coefficients_are_within_class_correlations(iris_verdict):
    discriminants, prepared = find_discriminants(iris_verdict), iris_verdict.data
    X, scores = (
        table - table.groupby(prepared.y).transform("mean")
        for table in (prepared.X, discriminants.scores)
    )
    np.testing.assert_allclose(discriminants.structure["LD2"], X.corrwith(scores["LD2"]))


def test_class_means_and_anova_match_r_on_iris(iris_verdict):
    """R: summary(aov(as.matrix(iris[1:4]) ~ Species, iris))."""
    table = describe_classes(iris_verdict.data)
    assert table["F"].tolist() == pytest.approx([119.26, 49.16, 1180.16, 960.01], abs=0.01)
    assert table.iloc[0, :2].tolist() == pytest.approx([5.006, 0.3525], abs=1e-4)


def test_grouped_rows_are_tested_by_group():
    prepared = prepare(make_subjects(np.random.default_rng(0), 1), "label", groups="source")
    assert set(describe_classes(prepared)["df2"]) == {28}
    assert "p_value" not in find_discriminants(assess(prepared)).summary


def test_shrunk_discriminants_report_shrinkage_and_no_tests(make_table):
    discriminants = find_discriminants(assess(prepare(make_table([8, 8], 20), "label")))
    assert discriminants.shrinkage > 0 and list(discriminants.summary) == [
        "eigenvalue",
        "proportion",
    ]
