"""Sliders, and a figure that is redrawn when they move."""

from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from typing import Any

import ipywidgets
from IPython import get_ipython
from IPython.display import display

from helpers.teaching import explorer_html
from helpers.teaching.figure import create_mime_bundle, encode_image, encode_png, format_image_tag
from helpers.teaching.renderer import DrawFunction, FrameRenderer
from helpers.teaching.snapshot import copy_function

# A live frame is transient, and JPEG encodes it in a quarter of the time that PNG takes.
JPEG_OPTIONS = {"quality": 95, "subsampling": 0}

_open_explorers: list[Explorer] = []


def slider(values: Sequence[Any], start: Any = None, label: str = "") -> ipywidgets.SelectionSlider:
    """Return a slider over `values`, set to the one nearest `start` (by default the first).

    `label` defaults to the slider's keyword in `explore`.
    """
    options = [(value if isinstance(value, str) else f"{value:.6g}", value) for value in values]
    if start is None:
        start = values[0]
    elif not isinstance(start, str):
        start = min(values, key=lambda value: abs(value - start))
    return ipywidgets.SelectionSlider(
        options=options,
        value=start,
        description=label,
        style={"description_width": "10em"},
        layout={"width": "34em", "max_width": "95%"},
    )


def _get_displayed_value(control: Any) -> Any:
    if isinstance(control, ipywidgets.SelectionSlider):
        option = control.options[control.index]  # `label` starts empty on the first option.
        return option[0] if isinstance(option, tuple) else option
    return control.value


class Explorer:
    """`controls` holds the sliders by name, and `frame_html` the picture for their values."""

    def __init__(
        self,
        draw: DrawFunction,
        alt: str,
        panel_count: int,
        height: float,
        controls: dict[str, Any],
    ) -> None:
        self.controls, self.alt, self._draw = controls, alt, copy_function(draw)
        self._renderer = FrameRenderer(self._bind_values(), panel_count, height)
        self._frame_widget, self._css_class = ipywidgets.HTML(), f"explorer-{id(self)}"
        self._update_frame()
        for name, control in controls.items():
            control.description = control.description or name.replace("_", " ")
            # The browser sends a slider's next value only after the callback returns, and drops
            # those in between. Rendering synchronously therefore keeps frames from queueing.
            control.observe(self._update_frame, names="value")

        bundle = create_mime_bundle(self.png(), alt)
        readouts = {
            widget.description: _get_displayed_value(widget) for widget in controls.values()
        }
        bundle["text/html"] = explorer_html.render_static_view(bundle["text/html"], readouts)
        display(bundle, raw=True)
        self._container = ipywidgets.VBox([*controls.values(), self._frame_widget])
        self._container.add_class("explorer").add_class(self._css_class)
        widget_view = self._container._repr_mimebundle_()[explorer_html.WIDGET_MIME_TYPE]
        display({explorer_html.WIDGET_MIME_TYPE: widget_view, "text/plain": ""}, raw=True)
        self._replace_previous_explorers(getattr(draw, "__qualname__", ""))

    def png(self, **values: Any) -> bytes:
        """Return the picture for these values of the controls, without moving any control."""
        return encode_png(self._renderer.render(self._bind_values(**values)))

    def close(self) -> None:
        """Release the figure and the widgets, which ipywidgets would otherwise keep alive."""
        _open_explorers.remove(self)
        active_controls = [
            control for explorer in _open_explorers for control in explorer.controls.values()
        ]
        for control in self.controls.values():
            control.unobserve(self._update_frame, names="value")
        for widget in [self._container, self._frame_widget, *self.controls.values()]:
            if widget not in active_controls:
                widget.close()

    def _replace_previous_explorers(self, function_name: str) -> None:
        """Close the explorers that an earlier execution of the same cell created."""
        parent_header = getattr(get_ipython(), "parent_header", None) or {}
        self._cell_key = parent_header.get("metadata", {}).get("cellId"), function_name
        self._request_id = parent_header.get("msg_id") or object()
        _open_explorers.append(self)
        for explorer in list(_open_explorers):
            if explorer._cell_key == self._cell_key and explorer._request_id != self._request_id:
                explorer.close()

    def _bind_values(self, **values: Any) -> DrawFunction:
        current_values = {name: control.value for name, control in self.controls.items()}
        return partial(self._draw, **current_values | values)

    def _update_frame(self, _change: object = None) -> None:
        try:
            image = self._renderer.render(self._bind_values())
            jpeg_bytes = encode_image(image, "jpeg", **JPEG_OPTIONS)
            self.frame_html = format_image_tag(jpeg_bytes, "jpeg", self.alt)
        except BaseException as error:
            # JupyterLab sends a callback's errors to a log that is normally closed.
            message = f"No picture for these values. {type(error).__name__}: {error}"
            self.frame_html = escape(message)
            raise
        finally:
            slider_indices = {
                row_number: control.index
                for row_number, control in enumerate(self.controls.values(), start=1)
                if isinstance(control, ipywidgets.SelectionSlider)
            }
            self._frame_widget.value = explorer_html.render_live_view(
                self.frame_html, self._css_class, slider_indices
            )


def explore(
    alt: str, panels: int = 1, height: float = 4.0, **controls: Any
) -> Callable[[DrawFunction], Explorer]:
    """Decorate a function that draws on `panels` axes, to redraw it whenever a slider moves.

    The function takes the axes first, then each control's value by keyword. It keeps a copy of
    the notebook's variables as they were when its cell ran. Fixed limits and labels redraw
    fastest. Styling such as `tick_params` persists, so set it alike in every frame.
    """
    return lambda draw: Explorer(draw, alt, panels, height, controls)
