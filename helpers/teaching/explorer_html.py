"""An explorer's HTML, CSS and JavaScript, which must work without a kernel.

An explorer has two outputs. The static view is plain HTML, so it is saved with the notebook. The
live view is a widget, so it survives a reload of the page. Exactly one of them is in view.
"""

from collections.abc import Mapping
from html import escape

WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"

# While there is no live explorer, this also hides JupyterLab's "model not found".
SINGLE_VIEW_CSS = """<style>
.jp-OutputArea:has(.explorer) > :has(.explorer-still),
.jp-OutputArea-child:has(.explorer-still) + :not(:has(.explorer)) { display: none }
</style>"""

# A click on a slider's track leaves the focus on the cell, where arrow keys fold the section.
# So do arrow keys that the slider passes on because it is at its end.
# In a slide show, they would turn the slide, both as a shortcut and through reveal.js.
# Shortcuts are suppressed for those keys only, so that Ctrl+S and Shift+Enter still work.
ARROW_KEY_SCRIPT = """
if (!document.hasExplorerListeners) {
  document.hasExplorerListeners = true;
  const findSlider = event => event.target.closest?.('.explorer .slider-container');
  document.addEventListener('click', event => {
    findSlider(event)?.querySelector('.noUi-handle').focus({preventScroll: true});
  }, true);
  window.addEventListener('keydown', event => {
    if (!findSlider(event)) return;
    const isSliderKey = /^(Arrow|Page|Home|End)/.test(event.key);
    event.target.toggleAttribute('data-lm-suppress-shortcuts', isSliderKey);
    if (isSliderKey) event.preventDefault();
  }, true);
  document.body.addEventListener('keydown', event => {
    if (findSlider(event) && event.key.startsWith('Arrow')) event.stopPropagation();
  });
}"""

STALE_FRAME_MESSAGE = (
    "Waiting for Python. If the picture does not come back, choose "
    "Run → Run All Above Selected Cell, then run this cell again."
)


def render_static_view(image_tag: str, control_values: Mapping[str, str]) -> str:
    """Return the first frame, captioned with each slider's value."""
    values_text = "; ".join(f"{name} = {value}" for name, value in control_values.items())
    caption = escape(f"Shown at {values_text}. Run this cell in JupyterLab to move the sliders.")
    return f'<div class="explorer-still">{image_tag}<p>{caption}</p>{SINGLE_VIEW_CSS}</div>'


def render_live_view(image_tag: str, css_class: str, slider_indices: Mapping[int, int]) -> str:
    """Return a frame that is covered once a slider has differed from it for half a second.

    `css_class` identifies the explorer, and `slider_indices` has each slider's index by its row.
    """
    stale_selector = ", ".join(
        f'> :nth-child({row_number}) .noUi-handle:not([aria-valuenow="{index}.0"])'
        for row_number, index in slider_indices.items()
    )
    overlay_html = f"""<style>
    @keyframes explorer-stale {{ to {{ visibility: visible }} }}
    .{css_class}:has({stale_selector}) .explorer-cover {{
        animation: explorer-stale 0s 0.5s forwards }}
    </style><div class="explorer-cover" style="visibility:hidden; position:absolute; inset:0;
    align-content:center; text-align:center; background:var(--jp-layout-color0)">
    {STALE_FRAME_MESSAGE}</div>"""
    # Scripts in a widget's HTML are not run, but an image's handler is.
    image_tag = image_tag.replace("<img ", f'<img onload="{escape(ARROW_KEY_SCRIPT)}" ', 1)
    return f'<div style="position:relative">{image_tag}{overlay_html}</div>'
