import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path

from helpers.own_data import find_components, find_discriminants, pictures, prepare


def test_draw_rows_names_outlier_and_rings_imputed_row():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(5000, 4))).add_prefix("x")
    table.loc[4321, ["x1", "x2"]] = 60, 50
    table.loc[7, ["x0", "x1", "x2"]] = np.nan
    table["plant"] = [f"P{i}" for i in range(5000)]
    components = find_components(prepare(table, ignore_rows=[], missing=[]))
    assert components.extremes.index[0] == "P4321 (row 4322)"
    assert components.extremes["contribution"].iloc[0] > 0.3
    ax = pictures.draw_rows(components)
    points, ringed_points = (collection.get_offsets() for collection in ax.collections[:2])
    assert len(points) < 2100 and points[:, 0].max() == components.scores.loc[4322, "PC1"]
    np.testing.assert_allclose(ringed_points, components.scores.loc[[8], ["PC1", "PC2"]])
    assert ax.texts[0].get_text() == "P4321 (row 4322)" and "of 5,000 rows" in ax.get_title()


def test_draw_weights_plots_spectrum_over_wavelengths():
    rng, wavelengths = np.random.default_rng(0), np.arange(400, 600, 2)
    values = rng.normal(size=(30, 2)) @ np.sin(np.outer([1, 2], wavelengths) / 40)
    values += 0.02 * rng.normal(size=values.shape)
    table = pd.DataFrame(values, columns=[f"{wavelength} nm" for wavelength in wavelengths])
    components = find_components(prepare(table, missing=[]))
    curve = pictures.draw_weights(components).lines[0]
    np.testing.assert_array_equal(curve.get_xydata(), np.c_[wavelengths, components.weights["PC1"]])


def test_axes_argument_selects_components(iris_verdict):
    components = find_components(iris_verdict.data)
    ax = pictures.draw_biplot(components, axes=(3, 1))
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("PC3 (3.7%)", "PC1 (73.0%)")
    with pytest.raises(ValueError, match="from 1 to 4"):
        pictures.draw_rows(components, axes=(1, 5))


def test_scree_bars_exceed_null_line_only_if_significant(iris_verdict):
    components = find_components(iris_verdict.data)
    ax = pictures.draw_scree(components)
    exceeds_threshold = [
        bar.get_height() > y + 1e-9 for bar, y in zip(ax.patches, ax.lines[0].get_ydata())
    ]
    assert exceeds_threshold == components.summary.dropna(subset="p_value")["significant"].tolist()


def test_ellipse_holds_95_percent_of_class(iris_verdict):
    discriminants, y = find_discriminants(iris_verdict), iris_verdict.data.y
    ellipse, centroid = pictures.draw_canonical(discriminants, y).lines[:2]
    rows = discriminants.scores[y == "setosa"]
    sample = np.random.default_rng(0).multivariate_normal(rows.mean(), rows.cov(), 10_000)
    assert Path(ellipse.get_xydata()).contains_points(sample).mean() == pytest.approx(
        0.95, abs=0.01
    )
    np.testing.assert_allclose(centroid.get_xydata()[0], rows.mean())
