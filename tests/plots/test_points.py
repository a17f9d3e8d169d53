from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex, to_rgb
from matplotlib.quiver import Quiver
from numpy.testing import assert_allclose

from helpers import LDA, PCA, datasets, plots
from helpers.plots.style import COLOURS
from helpers.teaching.figure import quantize_image, render_figure

POINTS = pd.DataFrame({"across": [1.0, 2, 3], "up": [7.0, 5, 6], "unused": 0})


def test_scatter_styles_each_class():
    ax = plots.scatter(POINTS, ["b", "a", "b"])
    collection_a, collection_b = ax.collections
    assert (collection_a.get_label(), collection_a.get_offsets().tolist()) == ("a", [[2, 5]])
    assert (collection_b.get_label(), collection_b.get_offsets().tolist()) == (
        "b",
        [[1, 7], [3, 6]],
    )
    assert [
        to_hex(collection.get_facecolor()[0]).upper() for collection in (collection_a, collection_b)
    ] == COLOURS[:2]
    assert len(collection_a.get_paths()[0]) != len(collection_b.get_paths()[0])
    assert collection_a.get_zorder() > collection_b.get_zorder()  # The rarer is on top.
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("across", "up")


def test_scatter_without_labels_has_no_legend():
    ax = plots.scatter(POINTS.to_numpy())
    assert_allclose(ax.collections[0].get_offsets(), POINTS.iloc[:, :2])
    assert ax.get_legend() is None


@pytest.mark.parametrize("column", [POINTS[["up"]], POINTS["up"], [[7], [5], [6]], [7, 5, 6]])
def test_scatter_draws_one_column_as_strip_plot(column):
    ax = plots.scatter(column, ["b", "a", "b"])
    tick_labels = {text.get_position()[1]: text.get_text() for text in ax.get_yticklabels()}
    points = np.vstack([collection.get_offsets() for collection in ax.collections]).tolist()
    assert {x: tick_labels[round(y)] for x, y in points} == {7: "b", 5: "a", 6: "b"}


def test_invalid_input_raises_with_cause():
    with pytest.raises(ValueError, match="no rows"):
        plots.scatter(POINTS[:0])
    with pytest.raises(ValueError, match="two columns"):
        plots.biplot(POINTS[["up"]], POINTS[["up"]])


def test_biplot_scales_arrows_uniformly():
    directions = pd.DataFrame([[0.1, 0.2], [-0.8, 0.3], [0.4, 0]], list("aba"), ["PC1", "PC2"])
    ax = plots.biplot(POINTS, directions)
    endpoints = [(arrow.U[0], arrow.V[0]) for arrow in ax.findobj(Quiver)]
    assert_allclose(endpoints, directions.iloc[[1, 2, 0]] / 0.8 * 0.85 * 7)
    assert [(text.get_text(), text.xy) for text in ax.texts] == list(zip("baa", endpoints))
    assert (ax.get_xlabel(), ax.get_ylabel(), ax.get_aspect()) == ("PC1", "PC2", 1)


def test_biplot_labels_only_longest_arrows():
    directions = pd.DataFrame([[1, 0.5]] * 15 + [[-0.2, 0.1]])
    ax = plots.biplot(POINTS, directions)
    assert_allclose(ax.collections[1].get_segments(), [[(0, 0), (-0.2 * 5.95, 0.1 * 5.95)]])
    render_figure(ax.figure)
    assert np.hypot(*ax.texts[0].xyann) < 10


@pytest.mark.parametrize(("feature_count", "separation"), [(6, 0), (13, 1), (600, 0.05)])
def test_biplot_labels_are_visible_and_disjoint(feature_count, separation):
    rng = np.random.default_rng(feature_count)
    weights = [1, 0.3] + separation * rng.normal(size=(feature_count, 2))
    directions = pd.DataFrame(weights, [f"measurement {j}" for j in range(feature_count)])
    scores = rng.normal(size=(60, 2)) * [3, 0.5]
    ax = plots.biplot(scores, directions, np.arange(60) % 3, legend="upper right")
    assert render_figure(ax.figure).size == (640, 400)
    expected_labels = np.hypot(directions[0], directions[1]).nlargest(15).index
    assert {text.get_text() for text in ax.texts if text.get_visible()} == set(expected_labels)
    boxes = [artist.get_window_extent() for artist in [*ax.texts, ax.get_legend()]]
    assert not any(box_a.overlaps(box_b) for box_a, box_b in combinations(boxes, 2))
    assert all(ax.bbox.contains(*corner) for box in boxes for corner in box.corners())
    for text, (start, end) in zip(ax.texts, ax.collections[-1].get_segments(), strict=True):
        assert_allclose(start, text.xy)
        assert text.get_window_extent().padded(3).contains(*ax.transData.transform(end))


def test_regions_colours_match_predictions():
    X, species = datasets.iris()
    X_petal = X.iloc[:, 2:]
    ax = plots.regions(LDA().fit(X_petal, species), X_petal, species, legend=False)
    for collection in ax.collections:
        collection.set_visible(False)
    image = quantize_image(render_figure(ax.figure)).convert("RGB")
    for point, colour in zip([(1.5, 0.2), (5, 0.5), (6, 2.3)], COLOURS):
        x, y = ax.transData.transform(point)
        expected_colour = 255 * (0.8 + 0.2 * np.array(to_rgb(colour)))
        assert_allclose(image.getpixel((int(x), int(image.height - y))), expected_colour, atol=10)


def test_biplot_draws_the_chosen_components_of_a_fitted_model():
    X, _ = datasets.iris()
    pca = PCA().fit(X)
    ax = plots.biplot(pca, X, components=(3, 1))
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("PC3", "PC1")
    assert_allclose(ax.collections[0].get_offsets(), pca.transform(X)[:, [2, 0]])
    assert {text.get_text() for text in ax.texts} == set(X.columns)


def test_biplot_accepts_arrays_and_lda():
    X, y = datasets.iris()
    assert plots.biplot(LDA().fit(X, y), X, y).get_xlabel() == "LD1"
    assert plots.biplot(X.to_numpy(), np.eye(4)).get_ylabel() == "component 2"


def test_regions_rejects_labels_that_lack_a_predicted_class():
    X, y = datasets.iris()
    X = X.iloc[:, :2]
    with pytest.raises(ValueError, match="'virginica'"):
        plots.regions(LDA().fit(X, y), X[:100], y[:100])


def test_regions_draws_only_predicted_classes_along_a_boundary():
    X = np.array([[0, 0], [1, 1], [9, 0], [10, 1], [5, 0.5]])
    y = np.array([0, 0, 2, 2, 1])
    ax = plots.regions(LDA(shrinkage=1).fit(X[:4], y[:4]), X, y)
    region_colours = np.unique(np.vstack(ax.images[0].get_array().data), axis=0)
    expected = np.unique([to_rgb(COLOURS[0]), to_rgb(COLOURS[2])], axis=0)
    assert_allclose(region_colours, 0.8 + 0.2 * expected)
