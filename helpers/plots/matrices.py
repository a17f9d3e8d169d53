"""Heat maps and image grids."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers.plots.style import apply_settings, escape_text, get_axes


def heatmap(
    table: Any, ax: Axes | None = None, *, meaning: str | None = None, **settings: Any
) -> Axes:
    """A matrix as colours, with names and numbers where they fit. `meaning` labels the colorbar.

    The scale runs from -1 (blue) to 1 (red), and widens to cover larger values. Counts start at 0.
    """
    import seaborn  # Slow to import, and most lessons draw no heat map.

    table = pd.DataFrame(table)
    values = table.to_numpy(dtype=float)
    is_count = all(dtype.kind in "iu" for dtype in table.dtypes) and values.min() >= 0
    colour_limit = np.abs(values[np.isfinite(values)]).max(initial=1)
    has_unit_diagonal = np.allclose([colour_limit, *values.diagonal()], 1)
    is_correlation = table.index.equals(table.columns) and has_unit_diagonal
    default_label = "correlation" if is_correlation else "value"
    seaborn.heatmap(
        table.rename(index=escape_text, columns=escape_text).round(2) + 0.0,
        ax=(ax := get_axes(ax)),
        vmin=0 if is_count else -colour_limit,
        vmax=colour_limit,
        cmap="Blues" if is_count else "RdBu_r",
        annot=table.size <= 64,
        fmt=".0f" if is_count else ".2f",
        xticklabels=table.shape[1] <= 20,
        yticklabels=table.shape[0] <= 20,
        cbar_kws={"label": meaning or ("count" if is_count else default_label)},
    )
    ax.tick_params(axis="y", labelrotation=0)
    return apply_settings(ax, False, settings)


def images(
    rows: Mapping[str, ArrayLike], ax: Axes | None = None, *, signed: bool = False, **settings: Any
) -> Axes:
    """Named rows of 8 × 8 digit images. `signed` shows positive in red and negative in blue."""
    tiles = np.array([np.reshape(row, (-1, 8, 8)) for row in rows.values()], dtype=float)
    padded_tiles = np.pad(tiles, [(0, 0), (0, 0), (1, 1), (1, 1)], constant_values=np.nan)
    mosaic = np.vstack([np.hstack(list(row)) for row in padded_tiles])
    colour_limit = np.abs(tiles).max()
    vmin, vmax, colormap = (-colour_limit, colour_limit, "RdBu_r") if signed else (0, 16, "gray_r")
    ax = get_axes(ax)
    ax.imshow(mosaic, cmap=colormap, vmin=vmin, vmax=vmax, interpolation="nearest")
    ax.set_xticks([])
    ax.set_yticks(10 * np.arange(len(rows)) + 4.5, list(map(escape_text, rows)))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return apply_settings(ax, False, settings)
