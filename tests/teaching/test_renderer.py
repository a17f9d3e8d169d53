"""A blitted frame equals a new figure, whatever the earlier frames drew."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.axis import XAxis
from matplotlib.ticker import PercentFormatter

from helpers import plots
from helpers.teaching.figure import render_figure
from helpers.teaching.renderer import FrameRenderer

CHANGES = {
    "limits": lambda ax: ax.set_xlim(0.91, 3.1),
    "more data": lambda ax: ax.plot([0, 50]),
    "titles": lambda ax: (ax.set_title("Left", loc="left"), ax.figure.suptitle("Top")),
    "text": lambda ax: ax.text(1.13, 2.07, "Åg λ₁\nW", size=20, color="red", alpha=0.6),
    "cut text": lambda ax: ax.text(2.9, 2, "runs off the edge", clip_on=True),
    "formula": lambda ax: ax.set_title(r"$\frac{a}{b}$"),
    "label": lambda ax: ax.set_xlabel("other"),
    "ticks": lambda ax: ax.set_xticks([1, 2], ["a", "b"]),
    "minor ticks": lambda ax: ax.minorticks_on(),
    "format": lambda ax: ax.yaxis.set_major_formatter(PercentFormatter(1)),
    "image": lambda ax: ax.imshow([[0, 1]], aspect="auto"),
    "log": lambda ax: ax.set_yscale("log"),
    "upside down": lambda ax: ax.invert_yaxis(),
    "aspect": lambda ax: ax.set_aspect("equal"),
    "margins": lambda ax: ax.margins(0.3),
    "axis off": lambda ax: ax.axis("off"),
    "no frame": lambda ax: ax.set_frame_on(False),
    "centre title": lambda ax: ax.set_title("Centre"),
    "left title": lambda ax: ax.set_title("Left", loc="left"),
    "background": lambda ax: ax.set_facecolor("grey"),
    "categories": lambda ax: ax.bar(["a", "b"], [1, 2]),
    "twin": lambda ax: ax.twinx().plot([-9, 9], [0, 1]),
    "inset": lambda ax: ax.inset_axes((0.1, 0.5, 0.3, 0.3)).plot([0, 1]),
    "colour bar": lambda ax: ax.figure.colorbar(ax.scatter([1, 2], [1, 2], c=[0, 1])),
}


def draw_baseline(ax):
    ax.plot([1, 2, 3], [1, 3, 2])
    ax.set(xlabel="x", title="Title")


def render_new_figure(draw):
    """Extra axes get a layout of their own. Otherwise the first frame's layout is kept."""
    [ax] = plots.panels(height=2)
    draw(ax)
    has_extra_axes = len(ax.figure.get_children()) > 2 or ax.child_axes or ax.xaxis.have_units()
    if has_extra_axes:
        plt.close("all")
        return np.array(render_figure(ax.figure), dtype=int)
    [ax] = plots.panels(height=2)
    draw_baseline(ax)
    ax.figure.draw_without_rendering()
    position = ax.get_position(original=True)
    [ax] = plots.panels(height=2)
    ax.figure.set_layout_engine("none")
    ax.set_position(position)
    draw(ax)
    plt.close("all")
    return np.array(render_figure(ax.figure), dtype=int)


@pytest.fixture
def renderer():
    plt.switch_backend("agg")
    return FrameRenderer(draw_baseline, height=2)


@pytest.fixture(scope="module")
def baseline_image():
    plt.switch_backend("agg")
    return render_new_figure(draw_baseline)


@pytest.mark.parametrize("apply_change", CHANGES.values(), ids=CHANGES)
def test_frame_matches_new_figure_before_and_after_change(renderer, baseline_image, apply_change):
    def draw_with_change(ax):
        draw_baseline(ax)
        apply_change(ax)

    expected = render_new_figure(draw_with_change)
    assert np.abs(expected - baseline_image).max() > 100
    for draw, expected_image in [
        (draw_with_change, expected),
        (draw_with_change, expected),
        (draw_baseline, baseline_image),
    ]:
        difference = np.array(renderer.render(draw)) - expected_image
        assert np.abs(difference).max() <= 3  # Alpha blending has rounding error.


def test_unchanged_axis_is_not_redrawn(renderer, monkeypatch):
    def draw_named_ticks(ax):
        ax.set_xticks([0, 1], ["a", "b"])

    first_frame = renderer.render(draw_named_ticks)
    monkeypatch.setattr(XAxis, "draw", lambda *_: pytest.fail("drawn again"))
    assert renderer.render(draw_named_ticks) == first_frame


def test_cached_legend_follows_its_labels_and_colours(renderer):
    def render_with_legend(label, colour):
        return renderer.render(lambda ax: ax.legend(ax.plot([], color=colour), [label]))

    first_frame = render_with_legend("a", "red")
    assert render_with_legend("a", "red") == first_frame
    assert render_with_legend("a", "blue") != first_frame
    assert render_with_legend("b", "red") != first_frame
    assert render_with_legend("a", "red") == first_frame


def test_grid_is_drawn_above_an_image(renderer):
    def draw_grid(ax):
        ax.imshow([[0, 1]], aspect="auto")
        ax.grid(color="red", linewidth=3)

    for _ in range(2):
        assert (np.array(renderer.render(draw_grid)) == (255, 0, 0)).all(axis=2).any()
