"""An explorer's frame matches its slider's value across page reloads and kernel restarts."""

import base64
import io
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image
from playwright.sync_api import expect

# The frame's grey level is the slider's value. JPEG preserves a uniform grey exactly.
EXPLORER_SOURCE = """import time
from helpers.teaching import explore, slider

scale = 255

@explore("A grey level.", level=slider(range(201), start=10))
def draw_grey(ax, level):
    time.sleep(0.1)
    ax.set_facecolor((level / scale,) * 3 + (1 + 0 / (level - 1),))"""
SESSION_EXPRESSION = "jupyterapp.shell.currentWidget.sessionContext"
GREY_LEVEL_PREDICATE = """level => {
    const image = document.querySelector('.explorer img');
    if (!image?.naturalWidth) return false;
    const context = new OffscreenCanvas(1, 1).getContext('2d');
    context.drawImage(image, -300, -200);
    return context.getImageData(0, 0, 1, 1).data[0] === level;
}"""


def run_command(page, name):
    page.evaluate("name => jupyterapp.commands.execute(name).then(() => {})", name)


def wait_for_matching_frame(page):
    """Wait until the only visible frame matches the slider, and return the slider's value."""
    value = round(float(page.locator(".noUi-handle").get_attribute("aria-valuenow")))
    page.wait_for_function(GREY_LEVEL_PREDICATE, arg=value)
    expect(page.locator("img[alt='A grey level.']:visible")).to_have_count(1)
    expect(page.locator(".explorer-cover")).to_be_hidden()
    return value


def press_key(page, key):
    page.locator(".noUi-handle").press(key)
    return wait_for_matching_frame(page)


def get_track_point(page, fraction):
    track = page.locator(".noUi-base").bounding_box()
    return track["x"] + fraction * track["width"], track["y"] + track["height"] / 2


@pytest.fixture
def page(server, open_lesson):
    cells = [
        new_markdown_cell("# A section"),
        new_code_cell(EXPLORER_SOURCE),
        new_code_cell("scale = 1"),
    ]
    cells[1].metadata.jupyter = {"source_hidden": True}
    kernelspec = {"name": "python3", "display_name": "Python 3"}
    notebook = new_notebook(cells=cells, metadata={"kernelspec": kernelspec})
    nbformat.write(notebook, Path(server["root_dir"], "notebooks", "shade.ipynb"))
    page = open_lesson("shade")
    run_command(page, "notebook:run-all-cells")
    assert wait_for_matching_frame(page) == 10
    return page


def test_frame_updates_after_rerun_reload_and_reopen(page):
    assert press_key(page, "ArrowRight") == 11
    run_command(page, "notebook:run-all-cells")
    page.wait_for_function(GREY_LEVEL_PREDICATE, arg=10)
    assert press_key(page, "ArrowLeft") == 9
    run_command(page, "docmanager:save")
    page.reload()
    assert wait_for_matching_frame(page) == 9
    assert press_key(page, "ArrowLeft") == 8
    run_command(page, "docmanager:save")
    run_command(page, "application:close")
    expect(page.locator(".explorer")).to_have_count(0)
    page.evaluate(
        "void jupyterapp.commands.execute('docmanager:open', {path: 'notebooks/shade.ipynb'})"
    )
    assert wait_for_matching_frame(page) == 8
    assert press_key(page, "ArrowLeft") == 7


def test_arrow_keys_move_slider_without_collapsing_section(page):
    page.mouse.click(*get_track_point(page, 0.5))
    value_after_click = wait_for_matching_frame(page)
    assert 95 < value_after_click < 105
    page.keyboard.press("ArrowLeft")
    assert wait_for_matching_frame(page) == value_after_click - 1
    page.keyboard.press("Home")
    for _ in range(3):
        page.keyboard.press("ArrowLeft")
    assert wait_for_matching_frame(page) == 0

    page.keyboard.press("ArrowRight")  # Drawing fails at 1.
    expect(page.locator(".explorer")).to_contain_text("ZeroDivisionError")
    expect(page.locator("img[alt='A grey level.']:visible")).to_have_count(0)
    page.keyboard.press("ArrowRight")
    assert wait_for_matching_frame(page) == 2


def test_save_and_run_shortcuts_work_while_slider_has_focus(page, server):
    path = Path(server["root_dir"], "notebooks", "shade.ipynb")
    assert press_key(page, "ArrowRight") == 11
    with page.expect_response(
        lambda response: response.request.method == "PUT" and "shade.ipynb" in response.url
    ):
        page.keyboard.press("Control+s")
    assert nbformat.read(path, as_version=4).cells[1].outputs
    page.locator(".noUi-handle").click()
    page.keyboard.press("Shift+Enter")
    page.wait_for_function("jupyterapp.shell.currentWidget.content.activeCellIndex === 2")


def test_drag_drops_intermediate_frames(page):
    page.evaluate("""() => {
        window.updateCount = 0;
        const observeUpdates = () => new MutationObserver(() => updateCount++).observe(
            document.querySelector('.explorer .widget-html-content'), {childList: true});
        document.addEventListener('mouseup', observeUpdates, {once: true, capture: true});
    }""")
    page.locator(".noUi-handle").hover()
    page.mouse.down()
    page.mouse.move(*get_track_point(page, 0.9), steps=60)
    page.mouse.up()
    assert wait_for_matching_frame(page) > 170
    assert page.evaluate("updateCount") <= 3  # One in transit, one rendering, and the last.
    page.keyboard.press("ArrowLeft")
    assert wait_for_matching_frame(page) > 170


@pytest.mark.parametrize("session_method", ["restartKernel", "shutdown"])
def test_dead_kernel_covers_frame_and_reload_shows_static_view(page, session_method):
    assert press_key(page, "ArrowRight") == 11
    page.evaluate(f"{SESSION_EXPRESSION}.{session_method}()")
    page.locator(".noUi-handle").press("ArrowRight")
    expect(page.get_by_text("run this cell again")).to_be_visible()

    run_command(page, "docmanager:save")
    page.reload()
    expect(page.get_by_text("model not found")).to_be_attached()
    expect(page.get_by_text("model not found")).to_be_hidden()
    expect(page.get_by_text("Shown at level = 10.")).to_be_visible()
    image = page.get_by_alt_text("A grey level.")
    expect(image).to_be_visible()
    png = base64.b64decode(image.get_attribute("src").split(",")[1])
    assert Image.open(io.BytesIO(png)).convert("RGB").getpixel((300, 200)) == (10, 10, 10)
