"""Display a figure with alt text."""

import base64
import io
from html import escape
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image


def render_figure(figure: Figure) -> Image.Image:
    canvas = figure.canvas
    canvas = canvas if isinstance(canvas, FigureCanvasAgg) else FigureCanvasAgg(figure)
    canvas.draw()
    return to_image(canvas)


def to_image(canvas: FigureCanvasAgg) -> Image.Image:
    return Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba()).convert("RGB")


def quantize_image(image: Image.Image) -> Image.Image:
    # Pillow's faster octree method merges pale tints that must stay distinct.
    return image.quantize(method=Image.Quantize.MAXCOVERAGE)


def encode_image(image: Image.Image, image_format: str, **options: Any) -> bytes:
    image.save(buffer := io.BytesIO(), image_format, **options)
    return buffer.getvalue()


def encode_png(image: Image.Image) -> bytes:
    """Return a 256-colour PNG, which is a third of the size of a full-colour one."""
    return encode_image(quantize_image(image), "png")


def format_image_tag(content: bytes, image_format: str, alt: str) -> str:
    data_url = f"data:image/{image_format};base64,{base64.b64encode(content).decode()}"
    return f'<img src="{data_url}" alt="{escape(alt)}" style="max-width:100%">'


def create_mime_bundle(png: bytes, alt: str) -> dict[str, str]:
    """Return `png` as notebook output. Only the HTML representation can carry alt text."""
    html = format_image_tag(png, "png", alt)
    return {"image/png": base64.b64encode(png).decode(), "text/html": html, "text/plain": alt}


def show(drawing: Axes | Figure, alt: str) -> None:
    """Display the figure that `drawing` belongs to, with the alt text `alt`."""
    figure = drawing.get_figure(root=True)
    assert figure is not None
    plt.close(figure)  # Otherwise Jupyter would display it a second time.
    display(create_mime_bundle(encode_png(render_figure(figure)), alt), raw=True)
