"""Lesson 09 in JupyterLab, with mistakes in the settings cell."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

NOTEBOOK_EXPRESSION = "jupyterapp.shell.currentWidget.content"


def run_all_cells(page):
    """Run the notebook, and return its last cell."""
    execution_count = f"{NOTEBOOK_EXPRESSION}.widgets.at(-1).model.executionCount"
    previous_count = page.evaluate(execution_count) or 0
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    page.wait_for_function(f"![null, {previous_count}].includes({execution_count})")
    return page.locator(".jp-CodeCell").last


def replace_line(page, prefix, line):
    settings_cell = page.locator(".jp-CodeCell", has_text="NEW_ROWS = None")
    settings_cell.locator(".cm-line", has_text=prefix).first.click()
    page.keyboard.press("End")
    page.keyboard.press("Shift+Home")
    page.keyboard.insert_text(line)
    # The editor scrolls to its cursor a frame later, which would undo the next command's scroll.
    page.evaluate(
        "async () => { for (const _ of Array(5)) await new Promise(requestAnimationFrame) }"
    )


@pytest.fixture
def page(open_lesson):
    page = open_lesson("09_your_own_data")
    page.evaluate("jupyterapp.commands.execute('notebook:clear-all-cell-outputs')")
    return page


def test_settings_errors_are_visible_and_recoverable(page):
    """The first error occurs in a new kernel."""
    for line, expected_message in [
        (r'LABEL = "C:\Users\me"', "The settings cell has a mistake"),
        ("LABEL = risk", "'risk' is not defined"),
        ('LABEL = "diagnosis"', "LABEL = None"),
    ]:
        replace_line(page, "LABEL =", line)
        alert = run_all_cells(page).get_by_role("alert")
        expect(alert).to_contain_text(expected_message)
        expect(alert).to_be_in_viewport()

    replace_line(page, "LABEL =", "LABEL = None")
    expect(run_all_cells(page).get_by_text("Significant principal")).to_be_in_viewport()
    expect(page.locator(".jp-OutputArea").get_by_role("alert")).to_have_count(0)


def test_failed_settings_cell_leaves_no_stale_result(page, server):
    replace_line(page, "LABEL =", "LABEL = None")  # PCA alone is quicker.
    expect(run_all_cells(page)).to_contain_text("Significant principal")
    results_directory = Path(server["root_dir"], "notebooks", "results")
    directories = set(results_directory.iterdir())

    replace_line(page, "IGNORE =", 'SHEET = "2026"')
    active_source = f"{NOTEBOOK_EXPRESSION}.activeCell.model.sharedModel.source"
    while not page.evaluate(active_source).startswith("The folder is beside"):
        page.keyboard.press("Shift+Enter")
    save_cell = page.locator(".jp-CodeCell", has_text="save_results(FILE")
    expect(save_cell.get_by_role("alert")).to_contain_text("sets SHEET twice")
    expect(page.get_by_alt_text("A biplot")).to_have_count(0)
    assert set(results_directory.iterdir()) == directories
