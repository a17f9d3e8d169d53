"""An animation as a GIF, which needs no video encoder and plays in a notebook that is not run."""

from collections.abc import Callable

import numpy as np
from IPython.display import display
from matplotlib.axes import Axes
from PIL import Image

from helpers.teaching.figure import encode_image, format_image_tag, quantize_image
from helpers.teaching.renderer import FrameRenderer

FRAME_COUNT = 24
DURATIONS_MS = [1500, *[90] * (FRAME_COUNT - 2), 2500]


def animate(alt: str) -> Callable[[Callable[[Axes, float], object]], None]:
    """Decorate `draw(ax, t)`, to play it as `t` goes from 0 to 1, with a pause at each end."""

    def display_animation(draw: Callable[[Axes, float], object]) -> None:
        renderer = FrameRenderer(lambda ax: draw(ax, 0.0))

        def render_frame(t: float) -> Image.Image:
            return quantize_image(renderer.render(lambda ax: draw(ax, t)))

        times = (1 - np.cos(np.linspace(0, np.pi, FRAME_COUNT))) / 2  # Ease in and out.
        first_frame, *later_frames = map(render_frame, times)
        gif_bytes = encode_image(
            first_frame, "gif", append_images=later_frames, duration=DURATIONS_MS, loop=0
        )
        display({"text/html": format_image_tag(gif_bytes, "gif", alt), "text/plain": alt}, raw=True)

    return display_animation
