"""Arrows, lines, grids and ellipses. Angles matter here, so both axes get the same scale."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from helpers.plots.style import ACCENT_COLOURS, COLOURS, GREY, apply_settings, escape_text, get_axes

ARROW_STYLE: dict[str, Any] = {"units": "inches", "width": 0.022, "scale_units": "xy", "scale": 1}


def arrows(
    vectors: Mapping[str, ArrayLike],
    origin: ArrayLike = (0, 0),
    ax: Axes | None = None,
    *,
    colour: str | None = None,
    **settings: Any,
) -> Axes:
    """Named vectors as arrows from `origin`, each with its name at its tip."""
    ax, start_point = get_axes(ax), np.asarray(origin, dtype=float)
    colours = cycle([colour] if colour else ACCENT_COLOURS)
    for (name, vector), arrow_colour in zip(vectors.items(), colours):
        offset = np.asarray(vector, dtype=float)
        ax.quiver(*start_point, *offset, color=arrow_colour, angles="xy", zorder=4, **ARROW_STYLE)
        unit_offset = offset / (np.linalg.norm(offset) or 1)
        ax.annotate(
            escape_text(name),
            tuple(start_point + offset),
            xytext=tuple(4 * unit_offset),
            textcoords="offset points",
            ha=("right", "center", "left")[1 + round(unit_offset[0])],
            va=("top", "center", "bottom")[1 + round(unit_offset[1])],
            color=arrow_colour,
            bbox={"facecolor": "white", "alpha": 0.7, "pad": 0.5, "lw": 0},
            zorder=5,
        )
        ax.update_datalim([start_point, start_point + 1.25 * offset])
    ax.autoscale_view()
    return apply_settings(ax, False, {"aspect": "equal"} | settings)


def line(
    direction: ArrayLike,
    through: ArrayLike = (0, 0),
    ax: Axes | None = None,
    *,
    name: str | None = None,
    colour: str = ACCENT_COLOURS[0],
    style: str = "-",
    legend: bool | str = True,
    **settings: Any,
) -> Axes:
    """An infinite line along `direction`."""
    ax, start_point = get_axes(ax), np.asarray(through, dtype=float)
    # Both points count as data for the limits, so the second is close to the first.
    second_point = start_point + 1e-3 * np.asarray(direction) / np.linalg.norm(direction)
    ax.axline(tuple(start_point), tuple(second_point), color=colour, ls=style, lw=1.3, label=name)
    return apply_settings(ax, legend if name else False, {"aspect": "equal"} | settings)


def shadows(
    points: ArrayLike,
    direction: ArrayLike,
    through: ArrayLike = (0, 0),
    ax: Axes | None = None,
    **settings: Any,
) -> Axes:
    """A line, each point's projection on it, and its residual."""
    points, line_point = np.atleast_2d(points), np.asarray(through)
    unit_direction = np.asarray(direction) / np.linalg.norm(direction)
    projections = line_point + np.outer((points - line_point) @ unit_direction, unit_direction)
    ax = line(unit_direction, line_point, ax, **settings)
    segments = list(np.stack([points, projections], axis=1))
    residual_lines = LineCollection(segments, color=ACCENT_COLOURS[1], lw=0.8, zorder=0)
    ax.add_collection(residual_lines, autolim=False)
    ax.plot(*projections.T, ".", color=COLOURS[0], zorder=3)
    return ax


def grid(matrix: ArrayLike, ax: Axes | None = None, reach: float = 4, **settings: Any) -> Axes:
    """The square grid in grey, and in blue where a 2 × 2 matrix sends it and its unit square."""
    ax, matrix = get_axes(ax), np.asarray(matrix, dtype=float)
    vertical_lines = np.array([[[x, -20], [x, 20]] for x in range(-20, 21)])
    lines = np.vstack([vertical_lines, vertical_lines[:, :, ::-1]])
    for segments, colour, lw in [(lines, "#DDDDDD", 0.6), (lines @ matrix.T, COLOURS[4], 0.8)]:
        collection = LineCollection(list(segments), color=colour, lw=lw, zorder=0)
        ax.add_collection(collection, autolim=False)
    ax.fill(*(matrix @ [[0, 1, 1, 0], [0, 0, 1, 1]]), color=COLOURS[0], alpha=0.35, lw=0)
    defaults = {"xlim": (-reach, reach), "ylim": (-reach, reach), "xlabel": "x₁", "ylabel": "x₂"}
    return apply_settings(ax, False, {"aspect": "equal"} | defaults | settings)


def ellipse(
    mean: ArrayLike,
    covariance: ArrayLike,
    ax: Axes | None = None,
    *,
    group: int | None = None,
    **settings: Any,
) -> Axes:
    """The contour at Mahalanobis distance 2 from `mean`, in the colour of class number `group`."""
    ax, angles = get_axes(ax), np.linspace(0, 2 * np.pi, 100)
    eigenvalues, eigenvectors = np.linalg.eigh(np.asarray(covariance))
    outline = 2 * eigenvectors * np.sqrt(eigenvalues.clip(min=0)) @ [np.cos(angles), np.sin(angles)]
    colour = GREY if group is None else COLOURS[group % len(COLOURS)]
    ax.plot(*(outline.T + np.asarray(mean)).T, color=colour, lw=1.5)
    return apply_settings(ax, False, {"aspect": "equal"} | settings)
