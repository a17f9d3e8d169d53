import numpy as np
import pytest
from numpy.testing import assert_allclose

from helpers import plots
from helpers.plots.style import COLOURS
from helpers.teaching.figure import render_figure


def test_arrows_draws_and_labels_vectors():
    ax = plots.arrows({"u": (3, 1), "v": (-1, 2)}, origin=(5, 7))
    image = render_figure(ax.figure)
    for name, endpoint, text in zip("uv", [(8, 8), (4, 9)], ax.texts, strict=True):
        assert (text.get_text(), text.xy) == (name, endpoint) and ax.viewLim.contains(*endpoint)
        for fraction, is_drawn in [(0.1, True), (0.9, True), (-0.03, False)]:
            x, y = ax.transData.transform(
                fraction * np.array(endpoint) + (1 - fraction) * np.array([5, 7])
            )
            assert (sum(image.getpixel((int(x), int(image.height - y)))) < 500) == is_drawn
    assert ax.texts[0].get_window_extent().x0 > ax.transData.transform((8, 8))[0]
    assert ax.texts[0].get_color() != ax.texts[1].get_color()


def test_line_has_given_direction_and_point():
    ax = plots.line([2, 1], through=[1, 3], name="PC1", style=":")
    assert ax.lines[0].get_linestyle() == ":"
    direction = np.subtract(ax.lines[0].get_xy2(), ax.lines[0].get_xy1())
    assert ax.lines[0].get_xy1() == (1, 3) and direction[1] / direction[0] == pytest.approx(0.5)
    assert ax.get_legend().get_texts()[0].get_text() == "PC1"


def test_shadows_draws_orthogonal_projections():
    ax = plots.shadows([[0, 6], [5, 1]], [4, 2], through=[0, 1])
    for x, y in (ax.lines[0].get_xy1(), ax.lines[0].get_xy2()):
        assert y == pytest.approx(1 + x / 2)
    assert_allclose(ax.lines[-1].get_xydata(), [[2, 2], [4, 3]])
    assert_allclose(ax.collections[0].get_segments(), [[[0, 6], [2, 2]], [[5, 1], [4, 3]]])


def test_grid_transforms_lines_and_unit_square():
    ax = plots.grid([[2, 1], [0, 3]], reach=5)
    assert_allclose(ax.patches[0].get_xy()[:4], [[0, 0], [2, 0], [3, 3], [1, 3]])
    original_points, transformed_points = (
        np.vstack(lines.get_segments()).T for lines in ax.collections
    )
    assert_allclose(
        transformed_points, [2 * original_points[0] + original_points[1], 3 * original_points[1]]
    )
    assert ax.axis() == (-5, 5, -5, 5) and (ax.get_xlabel(), ax.get_ylabel()) == ("x₁", "x₂")


def test_ellipse_has_mahalanobis_radius_two_and_class_colour():
    covariance = np.array([[3.0, 1.0], [1.0, 2.0]])
    [line] = plots.ellipse([5, 7], covariance, group=2).lines
    outline = line.get_xydata() - [5, 7]
    assert_allclose(np.sum(outline @ np.linalg.inv(covariance) * outline, axis=1), 4)
    assert_allclose(outline[0], outline[-1])
    assert line.get_color() == COLOURS[2]


def test_aspect_is_equal():
    axes = [plots.arrows({"v": (1, 2)}), plots.line((1, 2)), plots.grid(np.eye(2))]
    assert {ax.get_aspect() for ax in [*axes, plots.ellipse((0, 0), np.eye(2))]} == {1}
