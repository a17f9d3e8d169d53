"""Lesson 04, when the learner selects the real table and has not downloaded it."""

import re

import nbformat
from playwright.sync_api import expect

from pca_lda_course import course, notebooks

LESSON = course.resolve_lesson(4)
NOTEBOOK_EXPRESSION = "jupyterapp.shell.currentWidget.content"
SIMULATED_SETTING = 'TABLE = "simulated"'


def run_cell(page, index, source=None):
    page.evaluate(
        f"""async ([index, source]) => {{
            if (source) {NOTEBOOK_EXPRESSION}.model.cells.get(index).sharedModel.setSource(source);
            {NOTEBOOK_EXPRESSION}.activeCellIndex = index;
            await jupyterapp.commands.execute('notebook:run-cell');
        }}""",
        [index, source],
    )


def test_missing_table_error_is_visible_and_recoverable(browser, home, server, open_lesson):
    # Scrolling depends on the windowing mode, so restore JupyterLab's default.
    url = f"{server['url']}lab/api/settings/@jupyterlab/notebook-extension:tracker"
    request = browser.new_context().request
    assert request.put(url, params={"token": server["token"]}, data={"raw": "{}"}).ok
    path = course.get_lesson_path(LESSON, home / "course")
    for download_pattern in ("train.csv*", "santander.csv", "santander*.zip"):
        for table_path in (home / "course/data").glob(download_pattern):
            table_path.unlink()
    notebook = nbformat.read(path, as_version=4)
    [settings_cell] = notebooks.get_tagged_cells(notebook, "settings")
    index, simulated_source = notebook.cells.index(settings_cell), settings_cell.source
    settings_cell.source = simulated_source.replace(SIMULATED_SETTING, 'TABLE = "real"', 1)
    nbformat.write(notebook, path)

    page = open_lesson(LESSON)
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    output = page.locator(f'[data-windowed-list-index="{index}"] .jp-OutputArea')
    error_message = output.get_by_text(SIMULATED_SETTING).last
    expect(error_message).to_be_in_viewport()
    # Run All scrolls to the last cell, and on a busy machine it does so late.
    page.evaluate(f"{NOTEBOOK_EXPRESSION}.outerNode.scrollTop += 5000")
    page.evaluate(
        "new Promise(resolve => requestAnimationFrame(() => requestAnimationFrame(resolve)))"
    )
    expect(error_message).to_be_in_viewport()
    # The learner's own scrolling is not undone.
    page.mouse.move(800, 450)
    page.mouse.wheel(0, 3000)
    expect(error_message).not_to_be_in_viewport()

    run_cell(page, index, simulated_source)
    expect(output).to_contain_text("simulated")
    expect(output).not_to_contain_text(SIMULATED_SETTING)

    # The kernel now holds the simulated table, whose results must not be shown as the real one's.
    run_cell(page, index, settings_cell.source)
    study_name = re.search(r"(\w+) = (?:santander\.)?Study\(", simulated_source)[1]
    dependent_index = next(
        cell_index
        for cell_index, cell in enumerate(notebook.cells)
        if cell_index > index and cell.cell_type == "code" and f"{study_name}." in cell.source
    )
    run_cell(page, dependent_index)
    dependent_output = page.locator(
        f'[data-windowed-list-index="{dependent_index}"] .jp-OutputArea'
    )
    expect(dependent_output).to_contain_text(SIMULATED_SETTING)
