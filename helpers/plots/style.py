"""The style that all figures share."""

import io
from collections.abc import Iterator
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.legend import Legend
from matplotlib.text import Text
from numpy.typing import ArrayLike, NDArray

from helpers.plots.fonts import assign_fonts, suppress_font_warnings

# Okabe and Ito's colour-blind-safe palette, extended with four of Paul Tol's muted colours.
COLOURS = [
    *["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"],
    *["#332288", "#999933", "#882255", "#44AA99", "#000000"],
]
MARKERS = "o^sDvP<X>*"  # One fewer than the colours, so that 110 classes all differ.
# Directions and other marks drawn over the data avoid the first classes' colours.
ACCENT_COLOURS = ["#222222", "#D55E00", "#882255", "#332288"]
GREY = "#8A8A8A"
LEGEND_OUTSIDE = "beside"  # A legend location, outside the axes.


class StyledAxes(Axes):
    """Axes with the course's style, so that no rcParams have to change."""

    def clear(self) -> None:
        super().clear()
        self.set_title("")
        self.set_prop_cycle(None)
        self.spines[["right", "top"]].set_visible(False)

    def set_prop_cycle(self, *args: Any, **kwargs: Any) -> None:
        args = (plt.cycler(color=COLOURS),) if args == (None,) else args
        super().set_prop_cycle(*args, **kwargs)

    def set_title(self, label: str, *args: Any, **kwargs: Any) -> Text:
        font_options = {} if args or {"size", "fontdict"} & kwargs.keys() else {"fontsize": 11}
        # A fixed y disables the automatic positioning, which is slow.
        return super().set_title(label, *args, **{"y": 1.0, **font_options, **kwargs})

    def legend(self, *args: Any, **kwargs: Any) -> Legend:
        defaults = {"fontsize": 9, "framealpha": 0.9, "markerscale": 1.3}
        return super().legend(*args, **defaults | kwargs)


class FontFallbackFigure(Figure):
    """A figure that finds fonts for its labels, however it is shown or saved."""

    def draw(self, renderer: RendererBase) -> None:
        assign_fonts(self)
        with suppress_font_warnings():
            super().draw(renderer)

    def get_tightbbox(self, *args: Any, **kwargs: Any) -> Any:
        with suppress_font_warnings():
            return super().get_tightbbox(*args, **kwargs)


def panels(count: int = 1, height: float = 4.0, width: float | None = None) -> list[Axes]:
    """Return the axes of a new figure, `count` of them side by side. Sizes are in inches."""
    figure_size = (width or (6.4 if count == 1 else 9.6), height)
    engine = ConstrainedLayoutEngine(h_pad=0.08, w_pad=0.08, compress=True)
    figure = plt.figure(figsize=figure_size, dpi=100, layout=engine, FigureClass=FontFallbackFigure)
    return list(figure.subplots(1, count, squeeze=False, subplot_kw={"axes_class": StyledAxes})[0])


def save_vector(figure: Figure) -> bytes:
    """Return the figure as an SVG file, the same bytes for the same drawing.

    Glyphs become paths. If no installed font has one, they stay text for the viewer's fonts.
    """
    buffer, font_type = io.BytesIO(), "path" if assign_fonts(figure) else "none"
    with (
        plt.rc_context({"svg.hashsalt": "figure", "svg.fonttype": font_type}),
        suppress_font_warnings(),
    ):
        figure.savefig(buffer, format="svg", metadata={"Date": None})
    return buffer.getvalue()


def get_axes(ax: Axes | None) -> Axes:
    return panels()[0] if ax is None else ax


def escape_text(text: object) -> str:
    """Return text that Matplotlib will show as written, not as a formula or a hidden label."""
    text = str(text).replace("$", r"\$")
    return f" {text}" if text.startswith("_") else text


def iter_class_styles(labels: ArrayLike) -> Iterator[tuple[str, NDArray[np.bool_], str, str]]:
    """Yield each class's name, row mask, colour and marker, in the sorted order that models use."""
    labels = np.asarray(labels)
    for k, label in enumerate(np.unique(labels)):
        colour, marker = COLOURS[k % len(COLOURS)], MARKERS[k % len(MARKERS)]
        yield escape_text(label), labels == label, colour, marker


def apply_settings(ax: Axes, legend: Any, settings: dict[str, Any]) -> Axes:
    """Apply the caller's settings. `legend` may be False, "beside" or a location: "upper left"."""
    ax.set(**settings)
    entry_count = len(ax.get_legend_handles_labels()[1]) if legend else 0
    if entry_count and legend == LEGEND_OUTSIDE or entry_count > 6 and legend is True:
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), ncols=1 + entry_count // 17)
    elif entry_count:
        ax.legend(loc="best" if legend is True else legend)
    return ax
