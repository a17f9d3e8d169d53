import numpy as np
import pandas as pd
import pytest
from matplotlib import font_manager

from helpers import plots
from helpers.plots import fonts
from helpers.plots.style import COLOURS
from helpers.teaching.figure import create_mime_bundle, encode_png, render_figure


@pytest.fixture
def restricted_fonts(monkeypatch):
    """A computer with only matplotlib's STIX, which has one hiragana and no Chinese."""
    stix_fonts = [font for font in font_manager.fontManager.ttflist if font.name == "STIXGeneral"]
    monkeypatch.setattr(fonts, "_list_installed_fonts", lambda: stix_fonts)
    for cached_function in (fonts._find_family, fonts._print_missing_font_notice):
        cached_function.cache_clear()
    yield
    fonts._find_family.cache_clear()


def test_panels_apply_course_style():
    left_ax, ax = plots.panels(2, height=3)
    assert render_figure(ax.figure).size == (960, 300) and left_ax.bbox.x1 < ax.bbox.x0
    assert [ax.plot([0], label="a")[0].get_color() for _ in range(2)] == COLOURS[:2]
    assert [side for side in ax.spines if ax.spines[side].get_visible()] == ["left", "bottom"]
    assert ax.set_title("a").get_fontsize() == 11 and ax.legend().get_texts()[0].get_size() == 9
    assert ax.set_title("a", fontsize=20).get_fontsize() == 20
    assert ax.legend(fontsize=6).get_texts()[0].get_size() == 6


def test_settings_are_applied_and_long_legend_is_outside():
    ax = plots.scatter(np.eye(7), range(7), title="Seven", xlim=(-2, 3))
    render_figure(ax.figure)
    assert (ax.get_title(), ax.get_xlim()) == ("Seven", (-2, 3))
    assert ax.get_legend().get_window_extent().x0 > ax.bbox.x1


def test_legend_location_is_respected():
    ax = plots.scatter(np.eye(2), ["a", "b"], legend="lower right")
    x, y = ax.transAxes.inverted().transform(ax.get_legend().get_window_extent().min)
    assert x > 0.5 > y


def test_labels_are_escaped():
    special_labels = [r"$\nonsense{$", "_hidden"]
    table = pd.DataFrame([[0, 1], [1, 0]], special_labels, special_labels)
    ax = plots.scatter(table, special_labels)
    assert len(ax.get_legend().get_texts()) == 2
    for plot_ax in (
        ax,
        plots.bars(table.iloc[0]),
        plots.heatmap(table),
        plots.biplot(table, table),
    ):
        assert (
            'alt="&lt;b&gt;"'
            in create_mime_bundle(encode_png(render_figure(plot_ax.figure)), "<b>")["text/html"]
        )


def test_missing_glyph_uses_fallback_font(restricted_fonts, capsys):
    [ax] = plots.panels()
    ax.bar(["a", "の"], [1, 2])
    ax.set_title("の")
    assert b"STIXGeneral" in plots.save_vector(ax.figure)
    for text in (ax.title, ax.get_xticklabels()[1]):
        assert "STIXGeneral" in text.get_fontfamily()
    assert capsys.readouterr().out == ""


def test_unavailable_glyph_prints_one_notice_and_stays_text_in_svg(restricted_fonts, capsys):
    names = ["雄", "हिन्दी"]
    table = pd.DataFrame(np.eye(2), names, names)
    for ax in (plots.heatmap(table), plots.biplot(table, table, names)):
        render_figure(ax.figure)
        assert ">雄</text>" in plots.save_vector(ax.figure).decode()
    assert capsys.readouterr().out.count("no font") == 1


def test_save_vector_is_deterministic():
    first_svg, repeated_svg, different_svg = (
        plots.save_vector(plots.scree([proportion, 0.1]).figure) for proportion in (0.9, 0.9, 0.8)
    )
    assert (
        first_svg == repeated_svg != different_svg
        and b"<svg" in first_svg
        and b"<image" not in first_svg
    )
