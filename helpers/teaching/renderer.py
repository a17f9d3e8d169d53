"""Render one figure repeatedly, by Matplotlib's blitting: the axes are drawn once and reused."""

from collections.abc import Callable
from typing import Any, cast

import matplotlib.pyplot as plt
from matplotlib import ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from PIL import Image

from helpers import plots
from helpers.plots.fonts import assign_fonts, suppress_font_warnings
from helpers.teaching.figure import render_figure, to_image

DrawFunction = Callable[..., object]

STYLE_GETTERS = ("get_color", "get_facecolor", "get_edgecolor", "get_linestyle", "get_marker")


class FrameRenderer:
    """Axes whose layout suits the first frame, `draw`, and which are reset before each frame.

    The reset covers the artists, titles, labels, limits, scales, tick positions, aspect and
    background. Other styling, such as `tick_params`, persists, so set it alike in every frame.
    """

    def __init__(self, draw: DrawFunction, panel_count: int = 1, height: float = 4.0) -> None:
        self._panel_count, self._height = panel_count, height
        self._figure, self._axes = self._create_figure()
        self._canvas = FigureCanvasAgg(self._figure)
        draw(*self._axes)
        self._figure.draw_without_rendering()
        self._figure.set_layout_engine("none")
        self._can_blit = self._has_only_simple_axes()
        self._first_titles = [ax.get_title() for ax in self._axes]
        self._changing_titles: set[Artist] = set()
        self._background_cache: tuple[str, Any] = ("", None)
        self._legend_cache: dict[Axes | None, tuple[str, Any]] = {}

    def render(self, draw: DrawFunction) -> Image.Image:
        """Return the picture that `draw(*axes)` draws."""
        if self._can_blit:
            for ax in self._axes:
                _reset_axes(ax)
            draw(*self._axes)
            self._can_blit = self._has_only_simple_axes()
        if self._can_blit:
            with suppress_font_warnings():
                return self._blit_frame()
        figure, axes = self._create_figure()
        draw(*axes)
        return render_figure(figure)

    def _create_figure(self) -> tuple[Figure, list[Axes]]:
        axes = plots.panels(self._panel_count, self._height)
        plt.close(figure := cast(Figure, axes[0].figure))  # Otherwise Jupyter would display it.
        return figure, axes

    def _has_only_simple_axes(self) -> bool:
        """Return False for what `_reset_axes` cannot undo, such as a colorbar or a twin axis."""
        return set(self._figure.get_children()) == {self._figure.patch, *self._axes} and not any(
            ax.child_axes or ax.xaxis.have_units() or ax.yaxis.have_units() for ax in self._axes
        )

    def _blit_frame(self) -> Image.Image:
        foreground_artists = []
        for ax, first_title in zip(self._axes, self._first_titles):
            ax.apply_aspect()
            if ax.get_title() != first_title:
                self._changing_titles.add(ax.title)
            artists = [artist for artist in ax.get_children() if self._is_foreground(ax, artist)]
            foreground_artists += sorted(artists, key=Artist.get_zorder)
        self._restore_background(foreground_artists)
        for artist in foreground_artists:
            assign_fonts(artist)
            if isinstance(artist, Legend):
                self._blit_legend(artist)
            else:
                self._figure.draw_artist(artist)
        return to_image(self._canvas)

    def _is_foreground(self, ax: Axes, artist: Artist) -> bool:
        if artist is ax.patch or not artist.get_visible():
            return False
        if isinstance(artist, Axis):  # Grid lines lie above some of the data.
            return ax.axison and bool(artist.get_tick_params().get("gridOn"))
        if artist is ax.title:
            return artist in self._changing_titles
        return (ax.axison and ax.get_frame_on()) or artist not in ax.spines.values()

    def _restore_background(self, foreground_artists: list[Artist]) -> None:
        cache_key = repr([len(self._changing_titles), *map(_get_axes_state, self._axes)])
        if cache_key == self._background_cache[0]:
            self._canvas.restore_region(self._background_cache[1])
            return
        for artist in foreground_artists:  # `set_animated` would not hide an image.
            artist.set_visible(False)
        try:
            self._canvas.draw()
        finally:
            for artist in foreground_artists:
                artist.set_visible(True)
        self._background_cache = cache_key, self._canvas.copy_from_bbox(self._figure.bbox)

    def _blit_legend(self, legend: Legend) -> None:
        """Draw `legend` opaque, so that its pixels can be reused while it is unchanged."""
        extent = legend.get_window_extent()
        handle_styles = [
            getattr(handle, getter_name)()
            for handle in legend.legend_handles
            for getter_name in STYLE_GETTERS
            if hasattr(handle, getter_name)
        ]
        labels = [text.get_text() for text in [legend.get_title(), *legend.get_texts()]]
        cache_key = repr([extent.bounds, labels, handle_styles])
        previous_key, region = self._legend_cache.get(legend.axes, ("", None))
        frame = legend.get_frame()
        frame.set(alpha=1, visible=True, boxstyle="square,pad=0", bounds=extent.bounds)
        if cache_key == previous_key:
            self._figure.draw_artist(frame)
            self._canvas.restore_region(region)
            return
        self._figure.draw_artist(legend)
        self._legend_cache[legend.axes] = cache_key, self._canvas.copy_from_bbox(extent.padded(-2))


def _reset_axes(ax: Axes) -> None:
    """Return `ax` to its initial state, in a small fraction of the time that `ax.clear` takes."""
    artist_lists = ax.lines, ax.collections, ax.patches, ax.texts, ax.images, ax.tables, ax.artists
    for artist in [artist for artists in artist_lists for artist in artists]:
        artist.remove()
    if legend := ax.get_legend():
        legend.remove()
    ax.containers.clear()
    ax.relim()
    ax.set_prop_cycle(None)
    ax.set_axis_on()
    ax.set_frame_on(True)
    for location in ("left", "center", "right"):
        if ax.get_title(location):
            ax.set_title("", loc=location)
    if (ax.get_xscale(), ax.get_yscale()) != ("linear", "linear"):
        ax.set(xscale="linear", yscale="linear")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_label_text("")
        axis.set_major_locator(ticker.AutoLocator())
        axis.set_major_formatter(ticker.ScalarFormatter())
        axis.set_minor_locator(ticker.NullLocator())
    ax.set_xlim(0, 1, auto=True)
    ax.set_ylim(0, 1, auto=True)
    ax.set_aspect("auto")
    ax.set_facecolor(plt.rcParams["axes.facecolor"])
    ax.margins(plt.rcParams["axes.xmargin"], plt.rcParams["axes.ymargin"])


def _get_axes_state(ax: Axes) -> list[object]:
    """Return the properties that determine the background of `ax`."""
    state: list[object] = [ax.bbox.bounds, ax.viewLim.bounds]
    state += [ax.axison, ax.get_frame_on(), ax.get_facecolor()]
    for axis in (ax.xaxis, ax.yaxis):
        tick_locations = axis.get_majorticklocs()
        state += [axis.get_scale(), axis.get_visible(), axis.get_tick_params()]
        state += [axis.get_label_text(), list(tick_locations), list(axis.get_minorticklocs())]
        state += axis.get_major_formatter().format_ticks(list(tick_locations))
    return state
