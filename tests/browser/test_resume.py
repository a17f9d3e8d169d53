"""Resuming a lesson after a relaunch or a reload, with JupyterLab's default settings."""

import nbformat
from playwright.sync_api import expect

from pca_lda_course import course, notebooks

LESSON, OTHER_LESSON = course.resolve_lesson(1), course.resolve_lesson(0)
NOTEBOOK_EXPRESSION = "jupyterapp.shell.currentWidget.content"


def wait_for_notebook(page, stem):
    # Restored tabs open too, and one of them may briefly be the current one.
    page.wait_for_function(
        """name => {
            const widget = window.jupyterapp?.shell.currentWidget;
            return widget?.context?.path.endsWith(name)
                && widget.sessionContext.session?.kernel?.status === 'idle';
        }""",
        arg=f"/{stem}.ipynb",
    )


def open_page(browser, server, stem, url_path=""):
    page = browser.new_page(viewport={"width": 1300, "height": 900})
    page.set_default_timeout(120_000)
    page.goto(f"{server['url']}{url_path}?token={server['token']}")
    wait_for_notebook(page, stem)
    return page


def open_notebook(page, stem):
    execute_command(page, "docmanager:open", path=f"notebooks/{stem}.ipynb")
    wait_for_notebook(page, stem)


def execute_command(page, name, **arguments):
    script = "([name, args]) => jupyterapp.commands.execute(name, args).then(() => null)"
    page.evaluate(script, [name, arguments])


def select_cell(page, index, source=None):
    page.evaluate(
        f"""([index, source]) => {{
            if (source) {NOTEBOOK_EXPRESSION}.model.cells.get(index).sharedModel.setSource(source);
            {NOTEBOOK_EXPRESSION}.activeCellIndex = index;
        }}""",
        [index, source],
    )


def find_tagged_indices(path, tag):
    cells = nbformat.read(path, as_version=4).cells
    return [index for index, cell in enumerate(cells) if tag in cell.metadata.get("tags", [])]


def run_all_above(page):
    execute_command(page, "notebook:run-all-above")
    page.wait_for_function(  # The command resolves at the first error, but execution continues.
        f"""[...{NOTEBOOK_EXPRESSION}.model.cells].slice(0, {NOTEBOOK_EXPRESSION}.activeCellIndex)
            .every(cell => cell.type !== 'code' || cell.executionCount > 0)"""
    )


def test_second_launch_resumes_at_unfinished_exercise(
    browser, home, start_command, locate_current_panel
):
    path = course.get_lesson_path(LESSON, home / "course")
    cells = nbformat.read(path, as_version=4).cells
    indices = find_tagged_indices(path, "exercise")[:3]
    passed_name, invalid_name, unfinished_name = (
        notebooks.CHECK_CALL_PATTERN.findall(cells[index].source)[0] for index in indices
    )
    with start_command(home) as server:
        page = open_page(browser, server, OTHER_LESSON)
        open_notebook(page, LESSON)
        select_cell(
            page,
            indices[0],
            f"from helpers.exercises import get_lesson\ndef {passed_name}(*args):\n"
            f"    return get_lesson('{LESSON}').exercises['{passed_name}'].solution(*args)\n"
            f"check({passed_name})",
        )
        select_cell(page, indices[1], f"def {invalid_name}(X:\n\ncheck({invalid_name})")
        run_all_above(page)
        select_cell(
            page,
            indices[2],
            f"def {unfinished_name}(*args):\n    return 0\ncheck({unfinished_name})",
        )
        execute_command(page, "docmanager:save")
        open_notebook(page, OTHER_LESSON)
        execute_command(page, "docmanager:save")  # As autosave does, with nothing edited or run.
        page.close()
    renamed_path = path.rename(path.with_stem("my copy"))

    with start_command(home) as server:
        page = open_page(browser, server, "my copy")
        panel = locate_current_panel(page)
        page.wait_for_function(f"{NOTEBOOK_EXPRESSION}.activeCellIndex === {indices[2] - 1}")
        expect(panel.locator(f'[data-windowed-list-index="{indices[2] - 1}"]')).to_be_in_viewport()
        exercise = panel.locator(".jp-CodeCell", has_text=f"def {unfinished_name}(*args)")
        expect(exercise).to_be_in_viewport()
        expect(page.get_by_role("status").filter(has_text="with 1 of")).to_be_in_viewport()

        select_cell(page, indices[2])
        execute_command(page, "notebook:run-cell")
        expect(exercise.get_by_text("Run All Above Selected Cell")).to_be_in_viewport()
        run_all_above(page)
        execute_command(page, "notebook:run-cell")
        expect(exercise).to_contain_text("Not yet.")
        execute_command(page, "docmanager:save")
        saved_cells = nbformat.read(renamed_path, as_version=4).cells[: indices[2]]
        assert [indices[1]] == [
            index
            for index, cell in enumerate(saved_cells)
            if any("ename" in output for output in cell.get("outputs", []))
        ]

        open_notebook(page, "my_progress")
        execute_command(page, "notebook:run-all-cells")
        panel = locate_current_panel(page)
        row = panel.locator("tr", has_text=LESSON)
        expect(row).to_contain_text("1 of")
        expect(row.get_by_text(passed_name, exact=True)).to_have_count(0)
        panel.locator(".widget-dropdown select").select_option(label=LESSON)
        panel.get_by_role("button", name="Make a fresh copy").click()
        panel.get_by_role("link", name="Open the fresh copy").click()
        wait_for_notebook(page, LESSON)
        assert notebooks.is_published(nbformat.read(path, as_version=4))
        page.close()


def test_sliders_survive_reload_of_partly_run_lesson(
    browser, home, start_command, locate_current_panel
):
    path = home / "course/notebooks/partly_run.ipynb"
    path.write_bytes(course.read_published_lesson(OTHER_LESSON))
    stem, index = path.stem, find_tagged_indices(path, "explorer")[0]
    with start_command(home) as server:
        page = open_page(browser, server, stem, f"lab/tree/notebooks/{stem}.ipynb")
        select_cell(page, index + 1)
        run_all_above(page)
        execute_command(page, "docmanager:save")
        page.reload()
        wait_for_notebook(page, stem)
        page.evaluate(f"{NOTEBOOK_EXPRESSION}.scrollToItem({index}, 'center')")
        explorer = locate_current_panel(page).locator(".explorer").first
        initial_source = explorer.locator("img").get_attribute("src")
        explorer.locator(".noUi-handle").first.press("ArrowRight")
        expect(explorer.locator("img")).not_to_have_attribute("src", initial_source)
        page.close()
