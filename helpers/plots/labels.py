"""Position annotations so that they do not overlap."""

from collections.abc import Sequence
from typing import cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

from helpers.plots.style import GREY


class LabelPlacer(LineCollection):
    """Moves each annotation to the nearest free position, and draws a leader line to its point.

    This happens while drawing, because only then are the extents known. Earlier annotations have
    priority, and one for which there is no free position is hidden.
    """

    def __init__(self, ax: Axes, annotations: Sequence[Annotation]) -> None:
        super().__init__([], color=GREY, linewidth=0.6, zorder=3)
        self._ax = ax
        self._initial_positions = {annotation: annotation.xyann for annotation in annotations}
        for annotation in annotations:
            annotation.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        ax, pixels_per_point = self._ax, cast(float, renderer.points_to_pixels(1))
        legend, leader_lines = ax.get_legend(), []
        anchors = ax.transData.transform([annotation.xy for annotation in self._initial_positions])
        occupied_boxes = [Bbox([anchor, anchor]) for anchor in anchors]
        occupied_boxes += [legend.get_window_extent(renderer)] if legend else []
        for anchor, (annotation, offset) in zip(anchors, self._initial_positions.items()):
            annotation.set(visible=True, position=offset)
            extent = annotation.get_window_extent(renderer).padded(1.5 * pixels_per_point)
            shift = _find_smallest_shift(extent, occupied_boxes, ax.bbox, step=3 * pixels_per_point)
            if shift is None or not ax.viewLim.contains(*annotation.xy):
                annotation.set_visible(False)
                continue
            annotation.xyann = tuple(offset + shift / pixels_per_point)
            occupied_boxes.append(box := extent.translated(*shift))
            leader_lines.append([anchor, anchor.clip(box.min, box.max)])
        self.set_segments([ax.transData.inverted().transform(line) for line in leader_lines])
        super().draw(renderer)


def _find_smallest_shift(
    box: Bbox, occupied_boxes: list[Bbox], bounds: Bbox, step: float
) -> np.ndarray | None:
    """Return the smallest shift that puts `box` inside `bounds` and outside `occupied_boxes`."""
    lower_corner, upper_corner = box.get_points()
    min_steps = np.ceil((bounds.min - lower_corner) / step)
    max_steps = np.floor((bounds.max - upper_corner) / step)
    shifts = step * np.dstack(np.meshgrid(*map(np.arange, min_steps, max_steps + 1))).reshape(-1, 2)
    for occupied_box in occupied_boxes:
        is_after = lower_corner + shifts > occupied_box.max
        is_before = upper_corner + shifts < occupied_box.min
        shifts = shifts[(is_after | is_before).any(axis=1)]
    return shifts[np.hypot(*shifts.T).argmin()] if len(shifts) else None
