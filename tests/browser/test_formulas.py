"""Every formula of the course renders, and fits a window 960 pixels wide."""

import nbformat
from playwright.sync_api import expect

from pca_lda_course.course import get_lesson_names

OVERFLOW_SCRIPT = """cells => cells.flatMap(cell => [...cell.querySelectorAll('mjx-math')]
    .filter(math => math.getBoundingClientRect().right > cell.getBoundingClientRect().right)
    .map(() => cell.textContent.slice(0, 80)))"""


def test_formulas_render_and_fit_beside_file_browser(home, open_lesson):
    directory = home / "course/notebooks"
    cells = [
        nbformat.v4.new_markdown_cell(cell.source.replace("<details>", "<details open>"))
        for name in get_lesson_names()
        for cell in nbformat.read(directory / f"{name}.ipynb", as_version=4).cells
        if cell.cell_type == "markdown" and "$" in cell.source
    ]
    notebook = nbformat.read(directory / "00_start_here.ipynb", as_version=4)
    notebook.cells = cells
    nbformat.write(notebook, directory / "formulas.ipynb")
    page = open_lesson("formulas")
    page.set_viewport_size({"width": 960, "height": 900})
    expect(page.locator("#filebrowser")).to_be_visible()
    rendered_cells = page.locator(".jp-NotebookPanel:visible .jp-RenderedMarkdown")
    expect(rendered_cells.filter(has=page.locator("mjx-math"))).to_have_count(len(cells))
    expect(page.locator("mjx-merror")).to_have_count(0)
    assert rendered_cells.evaluate_all(OVERFLOW_SCRIPT) == []
