import numpy as np
import pandas as pd
import pytest

from helpers import plots
from helpers.teaching.figure import render_figure


def get_pixel_colour(ax, x, y):
    image = render_figure(ax.figure)
    x, y = ax.transData.transform((x, y))
    return image.getpixel((int(x), int(image.height - y)))


def test_heatmap_uses_fixed_diverging_scale():
    table = pd.DataFrame([[0.5, -0.8, -0.001], [0.1, 0.2, 0.3]], ["r", "s"], ["a", "b", "c"])
    ax = plots.heatmap(table, meaning="loading")
    assert [text.get_text() for text in ax.get_xticklabels()] == ["a", "b", "c"]
    assert [text.get_text() for text in ax.get_yticklabels()] == ["r", "s"]
    assert [text.get_text() for text in ax.texts][:3] == ["0.50", "-0.80", "0.00"]
    positive_colour, negative_colour = (
        get_pixel_colour(ax, 0.1, 0.1),
        get_pixel_colour(ax, 1.1, 0.1),
    )
    assert positive_colour[0] > positive_colour[2] and negative_colour[0] < negative_colour[2]
    assert ax.collections[0].get_clim() == (-1, 1)
    assert ax.figure.axes[1].get_ylabel() == "loading"


def test_images_positions_tiles_and_row_labels():
    pixels = np.zeros((2, 64))
    pixels[1, 8 * 2 + 5] = 16
    ax = plots.images({"blank": 0 * pixels, "inked": pixels})
    assert np.argwhere(ax.images[0].get_array().filled(0)).tolist() == [[11 + 2, 11 + 5]]
    assert get_pixel_colour(ax, 16, 13) == (0, 0, 0)
    assert get_pixel_colour(ax, 15, 13) == (255, 255, 255)
    assert ax.yaxis_inverted()
    label_positions = {text.get_text(): text.get_position()[1] for text in ax.get_yticklabels()}
    assert label_positions == {"blank": 4.5, "inked": 14.5}


def test_signed_images_are_red_for_positive_and_white_at_zero():
    ax = plots.images({"axis": np.r_[1.0, -3, np.zeros(62)]}, signed=True)
    red, _, blue = get_pixel_colour(ax, 1, 1)
    assert red > blue and ax.images[0].get_clim() == (-3, 3)


@pytest.mark.parametrize(
    ("values", "expected_limits", "expected_label"),
    [
        ([[50, 0], [2, 48]], (0, 50), "count"),
        ([[4.0, -7], [-7, 16]], (-16, 16), "value"),
        ([[1.0, 0.2], [0.2, 1]], (-1, 1), "correlation"),
    ],
)
def test_heatmap_infers_scale_and_label(values, expected_limits, expected_label):
    [mesh] = plots.heatmap(values).collections
    assert (mesh.get_clim(), mesh.colorbar.ax.get_ylabel()) == (expected_limits, expected_label)
