import math

import ipywidgets
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.teaching import explore, slider
from pca_lda_course.site import frames


def test_select_stops_keeps_all_options_below_the_limit():
    assert frames.select_stops([181], [90]) == [list(range(181))]


def test_select_stops_keeps_a_regular_stride_and_the_start():
    assert frames.select_stops([9] * 4, [8, 5, 4, 6])[:2] == [[0, 2, 4, 6, 8], [0, 2, 4, 5, 6, 8]]


@given(st.lists(st.integers(1, 500), min_size=1, max_size=2), st.data())
def test_select_stops_caps_the_frame_count(option_counts, data):
    start_indices = [data.draw(st.integers(0, option_count - 1)) for option_count in option_counts]
    stops_per_slider = frames.select_stops(option_counts, start_indices)
    assert math.prod(map(len, stops_per_slider)) <= frames.MAX_FRAME_COUNT
    for stops, option_count, start_index in zip(stops_per_slider, option_counts, start_indices):
        assert start_index in stops and len(stops) >= min(option_count, frames.MIN_STOP_COUNT)


def test_render_frames_matches_the_explorer_png(tmp_path):
    @explore("A bar.", size=slider([1, 2.5], start=2.5, label="how tall"), hue=slider(["r", "b"]))
    def draw_bar(ax, size, hue):
        ax.bar([0], [size], color=hue)
        ax.set_ylim(0, 3)

    sliders = frames.render_frames(draw_bar, directory := tmp_path / "frames")
    assert sliders[0] == {
        "name": "how tall",
        "labels": ["1", "2.5"],
        "start": 1,
        "is_subsampled": False,
    }
    assert (directory / "0-1.png").read_bytes() == draw_bar.png(size=1, hue="b")
    assert len({file.read_bytes() for file in directory.iterdir()}) == 4


def test_render_frames_rejects_a_control_without_options(tmp_path):
    explorer = explore("Nothing.", size=ipywidgets.FloatSlider())(lambda ax, size: None)
    with pytest.raises(TypeError, match="`size` has none"):
        frames.render_frames(explorer, tmp_path / "frames")
