"""Scatter plots, biplots and decision regions."""

from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from numpy.typing import ArrayLike

from helpers.plots.geometry import arrows
from helpers.plots.labels import LabelPlacer
from helpers.plots.style import (
    ACCENT_COLOURS,
    GREY,
    LEGEND_OUTSIDE,
    apply_settings,
    escape_text,
    get_axes,
    iter_class_styles,
)

MAX_LABEL_COUNT = 15


def scatter(
    points: Any,
    labels: ArrayLike | None = None,
    ax: Axes | None = None,
    *,
    legend: bool | str = True,
    **settings: Any,
) -> Axes:
    """The first two columns, with a colour and marker per class. A DataFrame names the axes.

    A single column is drawn as one strip of points per class.
    """
    if not len(points):
        raise ValueError("There are no rows to draw.")
    ax, columns = get_axes(ax), np.asarray(points, dtype=float).reshape(len(points), -1).T
    if isinstance(points, pd.DataFrame | pd.Series):
        ax.set(**dict(zip(["xlabel", "ylabel"], map(escape_text, pd.DataFrame(points).columns))))
    x, y = columns[0], columns[1] if len(columns) > 1 else _jitter_by_class(ax, labels, len(points))
    marker_style: dict[str, Any] = {"s": np.clip(300 / len(x) ** 0.5, 7, 32), "alpha": 0.8, "lw": 0}
    if labels is None:
        ax.scatter(x, y, color=GREY, **marker_style)
    else:
        for name, row_mask, colour, marker in iter_class_styles(labels):
            # Rare classes go on top, where they can be seen.
            marker_style |= {"c": colour, "marker": marker, "zorder": 2 - row_mask.mean() / 2}
            ax.scatter(x[row_mask], y[row_mask], label=name, **marker_style)
    return apply_settings(ax, legend, settings)


def _jitter_by_class(ax: Axes, labels: ArrayLike | None, point_count: int) -> np.ndarray:
    """Return each point's y: its class's position, jittered so that equal values stay visible."""
    labels = [""] * point_count if labels is None else labels
    classes, codes = np.unique(np.asarray(labels), return_inverse=True)
    ax.set_yticks(-np.arange(len(classes)), [escape_text(label) for label in classes])
    return np.random.default_rng(0).uniform(-0.3, 0.3, point_count) - codes


def biplot(
    scores: Any,
    directions: Any,
    labels: ArrayLike | None = None,
    ax: Axes | None = None,
    *,
    components: tuple[int, int] = (1, 2),
    legend: bool | str = True,
    **settings: Any,
) -> Axes:
    """Scores as points, and each row of `directions` as an arrow, all scaled by one factor.

    `biplot(model, X)` takes both from a fitted PCA (its eigenvectors) or LDA (its structure
    coefficients). `components` chooses the two axes, counted from 1.

    Names never overlap. Beyond the 15 longest arrows, the rest are faint lines without names.
    """
    if hasattr(scores, "fit"):
        scores, directions = _get_scores_and_directions(scores, directions)
    elif not isinstance(directions, pd.DataFrame):
        directions = pd.DataFrame(directions).rename(
            index=lambda index: f"x{index}", columns=lambda index: f"component {index + 1}"
        )
    component_count = min(np.shape(scores)[1], directions.shape[1])
    if len(components) != 2 or not 1 <= min(components) <= max(components) <= component_count:
        raise ValueError(
            "A biplot needs two columns of scores and two of directions: components must be two "
            f"numbers from 1 to {component_count}; got {components}."
        )
    column_indices = np.subtract(components, 1)
    scores, directions = np.asarray(scores)[:, column_indices], directions.iloc[:, column_indices]
    # A legend that searched for the best location would move whenever a name did.
    ax = scatter(scores, labels, ax, legend=LEGEND_OUTSIDE if legend is True else legend)
    endpoints, max_score = directions.to_numpy(), np.nanmax(np.abs(scores))
    endpoints = endpoints * 0.85 * max_score / (np.abs(endpoints).max() or 1)
    length_order = np.argsort(-np.hypot(*endpoints.T), kind="stable")
    longest_indices, unlabelled_indices = np.split(length_order, [MAX_LABEL_COUNT])
    segments = [[(0, 0), endpoint] for endpoint in endpoints[unlabelled_indices]]
    ax.add_collection(LineCollection(segments, color=GREY, lw=0.5, alpha=0.3), autolim=False)
    # The margin leaves room for the names.
    ax.update_datalim([*1.6 * endpoints, (-max_score / 2,) * 2, (max_score / 2,) * 2])
    for index in longest_indices:
        arrows({directions.index[index]: endpoints[index]}, ax=ax, colour=ACCENT_COLOURS[0])
    annotations: list[Any] = list(ax.texts)[-len(longest_indices) :]
    for annotation in annotations:
        annotation.set(fontsize=9, text=fill(annotation.get_text(), 32))
    ax.add_collection(LabelPlacer(ax, annotations), autolim=False)
    axis_labels = dict(zip(["xlabel", "ylabel"], map(escape_text, directions.columns)))
    return apply_settings(ax, False, axis_labels | settings)


def _get_scores_and_directions(model: Any, X: Any) -> tuple[np.ndarray, pd.DataFrame]:
    scores = np.asarray(model.transform(X))
    is_pca = hasattr(model, "components_")
    weights = model.components_.T if is_pca else model.structure_coefficients_
    feature_names = getattr(X, "columns", [f"x{index}" for index in range(len(weights))])
    axis_names = [f"{'PC' if is_pca else 'LD'}{index + 1}" for index in range(weights.shape[1])]
    return scores, pd.DataFrame(weights, feature_names, axis_names).dropna()


def regions(
    model: Any, points: Any, labels: ArrayLike, ax: Axes | None = None, **settings: Any
) -> Axes:
    """The points, over the class that a fitted two-column `model` predicts at each position."""
    # DecisionBoundaryDisplay's contourf interpolates class indices, so it draws a strip of class 1
    # between classes 0 and 2. Its pcolormesh does not, but renders more slowly than an image.
    ax = scatter(points, labels, ax, **settings)
    left, right, bottom, top = ax.axis()
    x, y = np.meshgrid(np.linspace(left, right, 200), np.linspace(bottom, top, 200))
    X_grid: Any = np.column_stack([x.ravel(), y.ravel()])
    if hasattr(model, "feature_names_in_"):
        X_grid = pd.DataFrame(X_grid, columns=model.feature_names_in_)
    y_pred = model.predict(X_grid)
    class_indices = pd.Index(np.unique(labels)).get_indexer(y_pred).reshape(x.shape)
    if (class_indices < 0).any():
        missing_classes = np.setdiff1d(y_pred, labels).tolist()
        raise ValueError(
            f"labels must include every class that model predicts; {missing_classes} is absent."
        )
    class_colours = np.array([to_rgb(colour) for _, _, colour, _ in iter_class_styles(labels)])
    ax.imshow(
        0.8 + 0.2 * class_colours[class_indices],
        extent=(left, right, bottom, top),
        origin="lower",
        aspect=ax.get_aspect(),
        interpolation="bilinear",
    )
    return ax
