"""File → Print in JupyterLab's own print frame, which runs no scripts."""

import re

import nbformat
import numpy as np
import pandas as pd
from playwright.sync_api import expect

PRINTABLE_WIDTH = 698  # Portrait A4 within nbconvert's margins, in CSS pixels.
OVERFLOW_SCRIPT = """body => [...body.querySelectorAll('pre, table, math, img')]
    .filter(element => element.getBoundingClientRect().right > innerWidth + 1
        || (element.matches('pre') && element.scrollWidth > element.clientWidth + 1))
    .map(element => element.textContent.slice(0, 80))"""


def print_notebook(page):
    """Run File → Print offline, and return the body of the print frame, laid out as on paper."""
    page.route("https://**", lambda route: route.abort())
    page.emulate_media(media="print")
    page.locator("iframe[srcdoc]").evaluate_all("frames => frames.forEach(frame => frame.remove())")
    page.evaluate("void jupyterapp.commands.execute('apputils:print')")
    frame = page.locator("iframe[srcdoc]")
    frame.evaluate(
        "(frame, width) => { frame.style = `width: ${width}px; height: 1000px; border: 0` }",
        PRINTABLE_WIDTH,
    )
    assert "allow-scripts" not in frame.get_attribute("sandbox")
    expect(frame.content_frame.locator("style[media=print]")).to_be_attached()
    return frame.content_frame.locator("body")


def test_print_renders_formulas_without_overflow(open_lesson):
    body = print_notebook(open_lesson("02_pca_from_scratch"))
    expect(body.locator("math[display=block]").first).to_be_visible()
    assert not re.search(r"\$|\\[a-z]{3}", "".join(body.locator("p").all_inner_texts()))
    assert body.evaluate(OVERFLOW_SCRIPT) == []
    expect(body.locator(".celltag_exercise .jp-InputArea").first).to_be_visible()
    expect(body.locator(".celltag_quiz .jp-InputArea:visible")).to_have_count(0)
    expect(body.locator(".celltag_quiz summary").first).to_be_visible()


def test_wide_table_prints_every_column(home, open_lesson):
    values = np.random.default_rng(0).normal(size=(5, 20)).round(2)
    table = pd.DataFrame(values).add_prefix("a_long_column_name_")
    notebook = nbformat.read(home / "course/notebooks/00_start_here.ipynb", as_version=4)
    output = nbformat.v4.new_output("display_data", {"text/html": table.to_html()})
    notebook.cells = [nbformat.v4.new_code_cell("table", outputs=[output])]
    nbformat.write(notebook, home / "course/notebooks/wide_table.ipynb")
    body = print_notebook(open_lesson("wide_table"))
    expect(body.locator("td:visible")).to_have_count(table.size)
    assert body.evaluate(OVERFLOW_SCRIPT) == []


def test_cheat_sheet_prints_on_one_page(open_lesson):
    page = open_lesson("my_progress")
    page.context.add_init_script("window.print = () => { window.hasPrinted = true }")
    page.get_by_role("menuitem", name="File").click()
    with page.expect_popup() as popup:
        page.get_by_role("menuitem", name="Print the Cheat Sheet").click()
    popup.value.wait_for_function("window.hasPrinted")
    expect(popup.value.locator("table math").first).to_be_visible()
    for paper_format in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", popup.value.pdf(format=paper_format))) == 1


def test_markdown_file_opens_rendered(open_lesson):
    page = open_lesson("my_progress")
    page.evaluate("void jupyterapp.commands.execute('docmanager:open', {path: 'docs/teaching.md'})")
    expect(page.locator(".jp-MarkdownViewer h1")).to_be_visible()
