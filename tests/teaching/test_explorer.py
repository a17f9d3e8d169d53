import base64
import gc
import io
import subprocess
import sys
import weakref
from types import SimpleNamespace

import matplotlib.pyplot as plt
import pytest
from PIL import Image

from helpers.teaching import animate, animation, explore, explorer, slider
from helpers.teaching.explorer_html import WIDGET_MIME_TYPE


@pytest.fixture(autouse=True)
def outputs(monkeypatch):
    plt.switch_backend("agg")
    outputs = []
    for module in (explorer, animation):
        monkeypatch.setattr(module, "display", lambda output, raw: outputs.append(output))
    yield outputs
    assert not plt.get_fignums()  # Jupyter would show any figure that was left open.


def get_red_level(image):
    """`image` is a file's bytes or an HTML tag. JPEG moves a level by up to 1."""
    if isinstance(image, str):
        image = base64.b64decode(image.split("base64,")[1].split('"')[0])
    return pytest.approx(
        Image.open(io.BytesIO(image)).convert("RGB").getpixel((300, 100))[0], abs=1
    )


def draw_red_background(ax, red):
    ax.set_facecolor((red / 255, 0, 0))


def test_slider_starts_at_nearest_value():
    assert slider([0.1, 0.2, 0.4], start=0.33).value == 0.4
    assert slider([3, 1]).value == 3
    assert slider(["a", "b"], start="b").value == "b"


def test_saved_output_is_first_frame_with_alt_text(outputs):
    explore('A "red" <b>.', red=slider([5, 9], start=9, label="<red>"))(draw_red_background)
    static_view, live_view = outputs
    assert get_red_level(static_view["text/html"]) == 9
    assert 'alt="A &quot;red&quot; &lt;b&gt;."' in static_view["text/html"]
    assert "&lt;red&gt; = 9" in static_view["text/html"]
    assert WIDGET_MIME_TYPE in live_view


def test_saved_caption_includes_slider_at_first_value(outputs):
    explore("Red.", red=slider([5, 9]))(draw_red_background)
    assert "Shown at red = 5." in outputs[0]["text/html"]


def test_png_does_not_modify_controls():
    red_explorer = explore("Red.", red=slider([5, 9, 70]))(draw_red_background)
    red_explorer.controls["red"].index = 1
    assert get_red_level(red_explorer.png(red=70)) == 70
    assert get_red_level(red_explorer.png()) == 9 == get_red_level(red_explorer.frame_html)


def test_exception_replaces_frame_until_next_update():
    @explore("A line.", divisor=slider([0, 1, 2], start=1))
    def line_explorer(ax, divisor):
        ax.plot([0, 1 / divisor])

    with pytest.raises(ZeroDivisionError):
        line_explorer.controls["divisor"].value = 0
    assert (
        "ZeroDivisionError" in line_explorer.frame_html and "<img" not in line_explorer.frame_html
    )
    line_explorer.controls["divisor"].value = 2
    assert 'alt="A line."' in line_explorer.frame_html


@pytest.mark.parametrize(
    "later_source", ["X = None", "X += 100", "del X", "get_value = get_cached = None"]
)
@pytest.mark.parametrize(
    "expression", ["X[k]", "get_value(k)", "get_cached(k)", "getters['a'](k)", "get_array()[k]"]
)
def test_frame_is_isolated_from_later_cells(expression, later_source):
    namespace = {"__name__": "__main__", "explore": explore, "slider": slider}
    cell_source = f"""
import functools
import numpy as np
X = np.array([10, 20])
def get_value(k): return X[k]
get_cached = functools.cache(lambda k: get_value(k))
getters = dict(a=lambda k: get_cached(k))
get_array = functools.partial(get_value, slice(None))

@explore("Red.", height=2.5, k=slider([0, 1]))
def red_explorer(ax, k):
    ax.set_facecolor(({expression} / 255, 0, 0))
"""
    exec(cell_source, namespace)
    exec(later_source, namespace)
    namespace["red_explorer"].controls["k"].value = 1
    assert get_red_level(namespace["red_explorer"].frame_html) == 20


def test_rerunning_a_cell_frees_only_its_own_explorers(monkeypatch):
    def run_cell(cell_id, request_id, explorer_count=1):
        shell = SimpleNamespace(
            parent_header={"msg_id": request_id, "metadata": {"cellId": cell_id}}
        )
        monkeypatch.setattr(explorer, "get_ipython", lambda: shell)
        return [
            weakref.ref(explore("Red.", red=slider([5, 9]))(draw_red_background))
            for _ in range(explorer_count)
        ]

    references = run_cell("a", 1) + run_cell("b", 2) + run_cell("a", 3, explorer_count=2)
    gc.collect()
    assert [reference() is None for reference in references] == [True, False, False, False]


def test_animate_sweeps_t_from_0_to_1(outputs):
    animate("Redder.")(lambda ax, t: draw_red_background(ax, 255 * t))
    base64_data = outputs[0]["text/html"].split("base64,")[1].split('"')[0]
    gif, red_levels = Image.open(io.BytesIO(base64.b64decode(base64_data))), []
    for frame_index in range(gif.n_frames):
        gif.seek(frame_index)
        red_levels.append(gif.convert("RGB").getpixel((300, 100))[0])
    assert (
        red_levels == sorted(red_levels)
        and red_levels[0] < 5
        and red_levels[-1] > 250
        and len(red_levels) > 20
    )


def test_import_and_plot_preserve_global_settings():
    program = """
import gc, matplotlib
matplotlib.use("agg")
before = dict(matplotlib.rcParams), gc.get_freeze_count()
from helpers import plots
from helpers.teaching import animate, explore, show
plots.save_vector(plots.panels()[0].figure)
assert (dict(matplotlib.rcParams), gc.get_freeze_count()) == before
"""
    subprocess.run([sys.executable, "-c", program], check=True)
