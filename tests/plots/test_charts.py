import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import same_color
from numpy.testing import assert_allclose

from helpers import LDA, PCA, datasets, plots
from helpers.plots.style import COLOURS


def get_tick_labels_by_position(ax):
    return {text.get_position()[1]: text.get_text() for text in ax.get_yticklabels()}


def test_bars_draws_labels_lengths_and_intervals():
    values = pd.Series({"a": 0.5, "b": -2.0, "c": 1.0})
    interval = pd.DataFrame([[0.4, 0.8], [-3, -1.5], [1, 1.1]])
    ax = plots.bars(values, interval=interval, fmt="{:.1f}")
    tick_labels = get_tick_labels_by_position(ax)
    assert [tick_labels[y] for y in sorted(tick_labels, reverse=True)] == ["a", "b", "c"]
    bar_widths = {tick_labels[round(bar.get_center()[1])]: bar.get_width() for bar in ax.patches}
    assert bar_widths == dict(values)
    value_labels = {tick_labels[round(text.xy[1])]: text.get_text() for text in ax.texts}
    assert value_labels == {"a": "0.5", "b": "-2.0", "c": "1.0"}
    assert_allclose(np.array(ax.collections[0].get_segments())[:, :, 0], interval)


def test_curves_draws_columns_bands_and_mark():
    table = pd.DataFrame({"a": [1.0, 4], "b": [7.0, 5]}, pd.Index([2, 3], name="m"))
    ax = plots.curves(table, spread=table[["b", "a"]] / 10, mark=2.5, first_class=1)
    *curves, marker_line = ax.lines
    for name, curve, band, colour in zip("ab", curves, ax.collections, COLOURS[1:3], strict=True):
        assert_allclose(curve.get_xydata().T, [table.index, table[name]])
        assert curve.get_label() == name and same_color(curve.get_color(), colour)
        band_bounds = np.unique(band.get_paths()[0].vertices[:, 1])
        assert_allclose(band_bounds, np.unique([0.9 * table[name], 1.1 * table[name]]))
    assert curves[0].get_linestyle() != curves[1].get_linestyle()
    assert list(marker_line.get_xdata()) == [2.5, 2.5] and ax.get_xlabel() == "m"
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["a", "b"]
    assert all(tick == round(tick) for tick in ax.get_xticks())
    assert plots.curves(table[["a"]]).get_legend() is None


def test_folds_aligns_scores_and_means_with_labels():
    scores = pd.DataFrame({"a": [0.1, 0.2, 0.9], "b": [0.5, 0.5, 0.8]})
    ax = plots.folds(scores.rename_axis(columns="accuracy"))
    tick_labels, (markers, mean_lines) = get_tick_labels_by_position(ax), ax.collections
    actual = sorted((tick_labels[round(y)], x) for x, y in markers.get_offsets().tolist())
    assert actual == [(name, x) for name in scores for x in scores[name]]
    assert len(np.unique(markers.get_offsets(), axis=0)) == 6
    midpoints = np.mean(mean_lines.get_segments(), axis=1)
    assert {tick_labels[round(y)]: x for x, y in midpoints} == pytest.approx({"a": 0.4, "b": 0.6})
    assert ax.get_xlabel() == "accuracy"


@pytest.mark.parametrize(("density", "ylabel"), [(False, "count"), (True, "density")])
def test_histograms_count_each_class_on_shared_bins(density, ylabel):
    ax = plots.histograms([2.5, 2.6, 7.5, 9.5], list("bbba"), density=density, xlim=(0, 30))
    expected_counts = {"a": {9.5: 1}, "b": {2.5: 2, 7.5: 1}}
    for (name, counts), collection, colour in zip(expected_counts.items(), ax.collections, COLOURS):
        assert collection.get_label() == name and same_color(collection.get_edgecolor()[0], colour)
        for x in np.arange(30) + 0.5:
            height = counts.get(x, 0) / (sum(counts.values()) if density else 1)
            is_inside = collection.get_paths()[0].contains_points(
                [(x, height - 0.01), (x, height + 0.01)]
            )
            assert list(is_inside) == [height > 0, False]
    assert len(ax.collections) == 2 and ax.get_ylabel() == ylabel and ax.get_ylim()[0] == 0


def test_scree_draws_individual_and_cumulative_proportions():
    ax = plots.scree([0.6, 0.3, 0.1])
    bar_tops = [(bar.get_center()[0], bar.get_height()) for bar in ax.patches]
    assert_allclose(bar_tops, [(1, 0.6), (2, 0.3), (3, 0.1)])
    assert_allclose(ax.lines[0].get_xydata(), [(1, 0.6), (2, 0.9), (3, 1)])
    assert ax.lines[0].get_label() == "cumulative"
    assert "100%" in [text.get_text() for text in ax.get_yticklabels()]


@pytest.mark.parametrize(("model", "label"), [(PCA(), "variance"), (LDA(), "trace")])
def test_scree_accepts_fitted_model(model, label):
    ax = plots.scree(model.fit(*datasets.iris()))
    assert_allclose([bar.get_height() for bar in ax.patches], model.explained_variance_ratio_)
    assert ax.get_ylabel() == f"proportion of {label}"


def test_scree_rejects_eigenvalues():
    with pytest.raises(ValueError, match="got a sum of 4.4"):
        plots.scree([4.2, 0.2])


def test_bars_draws_interval_that_excludes_value():
    ax = plots.bars(pd.Series({"a": 1.0}), interval=pd.DataFrame([[2, 3]]))
    assert_allclose(ax.collections[0].get_segments()[0][:, 0], [2, 3])
