"""Bars, curves and histograms."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import ArrayLike
from sklearn.base import is_classifier
from sklearn.utils.validation import check_is_fitted

from helpers.plots.style import (
    ACCENT_COLOURS,
    COLOURS,
    apply_settings,
    escape_text,
    get_axes,
    iter_class_styles,
    panels,
)


def bars(
    values: pd.Series,
    ax: Axes | None = None,
    *,
    interval: pd.DataFrame | None = None,
    fmt: str = "{:.2f}",
    **settings: Any,
) -> Axes:
    """One horizontal bar for each entry, with its name and its value.

    `interval` has two columns, the low and the high end of a line drawn over each bar.
    """
    ax, positions = get_axes(ax), -np.arange(len(values))
    container = ax.barh(positions, values, color=COLOURS[0])
    value_labels = ax.bar_label(container, list(map(fmt.format, values)), padding=3, fontsize=9)
    if interval is not None:  # An error bar could not show an interval that excludes its value.
        ax.hlines(positions, *interval.to_numpy().T, color="black")
        for label, value, bounds in zip(value_labels, values, interval.to_numpy()):
            find_extremum = np.nanmin if value < 0 else np.nanmax
            label.xy = find_extremum([value, *bounds]), label.xy[1]
    ax.set_yticks(positions, [escape_text(name) for name in values.index])
    ax.margins(x=0.18)
    return apply_settings(ax, False, settings)


def curves(
    table: pd.DataFrame,
    ax: Axes | None = None,
    *,
    spread: pd.DataFrame | None = None,
    mark: float | None = None,
    first_class: int = 0,
    legend: bool | str = True,
    **settings: Any,
) -> Axes:
    """Each column against the index, with a band of ± `spread` and a vertical line at `mark`.

    Where the columns are classes, `first_class` skips the colours of those that are left out.
    """
    ax, x = get_axes(ax), table.index.infer_objects().to_numpy()
    marker = "o" if len(x) <= 20 else ""
    styles = zip(cycle(COLOURS[first_class:]), cycle(["-", "--", "-."]))
    for (name, y), (colour, line_style) in zip(table.items(), styles):
        label = escape_text(name)
        ax.plot(x, y.to_numpy(), color=colour, ls=line_style, marker=marker, ms=4, label=label)
        if spread is not None:
            ax.fill_between(x, y - spread[name], y + spread[name], color=colour, alpha=0.15, lw=0)
    if mark is not None:
        ax.axvline(mark, color=ACCENT_COLOURS[0], lw=1)
    if x.dtype.kind == "i":
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    ax.set_xlabel(escape_text(table.index.name or ""))
    return apply_settings(ax, legend if table.shape[1] > 1 else False, settings)


def folds(scores: pd.DataFrame, ax: Axes | None = None, **settings: Any) -> Axes:
    """One row of dots per column of scores, one dot per fold or seed, with a bar at the mean."""
    ax = ax or panels(height=1.3 + 0.4 * scores.shape[1], width=7.5)[0]
    positions = -np.arange(scores.shape[1])
    jitter = np.linspace(-0.2, 0.2, len(scores))[:, None]  # So that equal scores stay visible.
    ax.scatter(scores, positions + jitter, s=16, color=COLOURS[0], alpha=0.6, lw=0)
    ax.vlines(scores.mean(), positions - 0.35, positions + 0.35, color=ACCENT_COLOURS[0])
    ax.set_yticks(positions, [escape_text(name) for name in scores.columns])
    return apply_settings(ax, False, {"xlabel": escape_text(scores.columns.name or "")} | settings)


def histograms(
    values: ArrayLike,
    labels: ArrayLike,
    ax: Axes | None = None,
    *,
    density: bool = False,
    legend: bool | str = True,
    **settings: Any,
) -> Axes:
    """One histogram per class, on shared bins. `density` gives every class the same area."""
    ax, values = get_axes(ax), np.ravel(values)
    bin_edges = np.histogram_bin_edges(values, bins=30, range=settings.get("xlim"))
    for name, row_mask, colour, _ in iter_class_styles(labels):
        heights = np.histogram(values[row_mask], bin_edges, density=density)[0]  # type: ignore[call-overload]
        # Outlined as one polygon, a histogram draws many times faster than as separate bars.
        outline = bin_edges.repeat(2), np.r_[0, heights.repeat(2), 0]
        ax.fill_between(*outline, facecolor=(colour, 0.45), edgecolor=colour, label=name)
    ax.set_ylim(bottom=0)
    return apply_settings(ax, legend, {"ylabel": "density" if density else "count"} | settings)


def scree(ratios: Any, ax: Axes | None = None, **settings: Any) -> Axes:
    """Each component's proportion as a bar, and the cumulative proportion as a line.

    `ratios` is a fitted PCA or LDA, or its `explained_variance_ratio_`.
    """
    axis_labels = {"xlabel": "component", "ylabel": "proportion of variance"}
    if hasattr(ratios, "fit"):
        check_is_fitted(ratios)
        if is_classifier(ratios):
            axis_labels = {"xlabel": "discriminant", "ylabel": "proportion of trace"}
        ratios = ratios.explained_variance_ratio_
    ratios = np.asarray(ratios)
    if ratios.sum() > 1.05:  # The upper limit of the y-axis, which leaves room for rounded values.
        raise ValueError(
            f"ratios must be proportions that sum to at most 1; got a sum of {ratios.sum():.3g}. "
            "Divide eigenvalues by their total."
        )
    ax = get_axes(ax)
    component_numbers = np.arange(1, len(ratios) + 1)
    ax.bar(component_numbers, ratios, color=COLOURS[0], label="individual")
    ax.plot(component_numbers, ratios.cumsum(), ".-", color=ACCENT_COLOURS[0], label="cumulative")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    limits = {"ylim": (0, 1.05), "xlim": (0.4, len(ratios) + 0.6)}
    return apply_settings(ax, "center right", axis_labels | limits | settings)
