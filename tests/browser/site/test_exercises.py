import json
import os
import re
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from helpers.exercises import get_lesson
from pca_lda_course import course, notebooks
from pca_lda_course.marking.notebook import mark_notebook

START_PAGE, PCA_PAGE = "notebooks/00_start_here", "notebooks/02_pca_from_scratch"
CLASSIFIER_PAGE = "notebooks/03b_lda_as_a_classifier"
SOLUTION = "def total_ink(X):\n    return X.sum(axis=1)\n\n\ncheck(total_ink)"
UNINTERRUPTIBLE_LOOP = "import itertools\nsum(itertools.repeat(0))"
DESCRIPTION_PATTERN = re.compile(r'<script type="application/json">(.*?)</script>')
VERSION_2_STORAGE = json.loads(
    (course.SOURCE_DIRECTORY / "tests/saved_lessons/version_2/local_storage.json").read_bytes()
)


def get_cell(page, name="total_ink"):
    return page.locator(".exercise", has=page.locator(f"[data-exercise={name}]"))


def get_code(cell):
    cell.scroll_into_view_if_needed()
    return "\n".join(cell.locator(".cm-line").all_text_contents())


def set_code(cell, code):
    cell.get_by_role("textbox").press("ControlOrMeta+a")
    cell.page.keyboard.insert_text(code)


def start_cell(cell, code=None):
    if code is not None:
        set_code(cell, code)
    cell.get_by_role("button", name="Run this cell").click()


def run_cell(cell, code=None):
    """Run `cell`, and return the text of its output."""
    start_cell(cell, code)
    expect(cell.locator(".busy")).to_have_count(0)
    return cell.locator("[data-exercise]").inner_text()


def get_passed_count(page):
    return int(re.search(r"(\d+) of \d+ passed", page.locator("#lesson").inner_text())[1])


def read_description(page):
    return json.loads(page.locator("#lesson script").text_content())


@pytest.fixture(scope="module")
def exercise_definitions():
    """The built site's exercises, as pairs of a lesson's name and a definition from its page."""
    directory = Path(os.environ["COURSE_SITE"], "notebooks")
    return [
        (description["name"], definition)
        for path in sorted(directory.rglob("*.html"))
        for description in map(json.loads, DESCRIPTION_PATTERN.findall(path.read_text("utf-8")))
        for definition in description["exercises"]
    ]


def test_exercise_reports_mistake_timeout_and_pass_across_reload(open_page):
    page = open_page(START_PAGE, "phone")
    cell = get_cell(page)
    assert not page.workers
    start_cell(cell, SOLUTION.replace("axis=1", "axis=0"))
    expect(cell.get_by_role("status")).to_contain_text("of 3")
    output = cell.locator("[data-exercise]")
    expected = get_lesson(START_PAGE).exercises["total_ink"].check(lambda X: X.sum(axis=0))
    expect(output).to_contain_text(expected.message.replace("`", ""))
    output.get_by_text("Hint").tap()
    expect(output.locator("details > div > p").first).to_be_visible()

    infinite_loop = "def total_ink(X):\n    while True:\n        pass\n"
    assert "still running" in run_cell(cell, infinite_loop)
    assert "Correct." in run_cell(cell, SOLUTION)
    page.reload()
    assert get_code(cell) == SOLUTION
    expect(output).to_contain_text("Correct.")
    assert get_passed_count(page) == 1
    set_code(cell, infinite_loop)
    expect(output).to_be_hidden()
    assert get_passed_count(page) == 0


def test_cell_state_does_not_leak_between_runs(open_page):
    page = open_page(START_PAGE)
    cell, markup = get_cell(page), "<img src=x id=typed></div>"
    output = run_cell(cell, "np.cumsum([6, 3, 1])")
    assert "[ 6,  9, 10]" in output and "Error" not in output
    assert "exists in JupyterLab" in run_cell(cell, "datasets.iris()")
    run_cell(cell, "np.sum = np.allclose = 0")
    assert "Correct." in run_cell(cell, "def total_ink(X):\n    return np.sum(X, axis=1)")

    run_cell(cell, f"def total_ink(X):\n    print('{markup}')\n    raise ValueError('{markup}')")
    for _ in range(2):  # Before and after a reload, the markup is displayed as text.
        assert cell.locator("[data-exercise]").inner_text().count(markup) >= 2
        assert page.locator("#typed").count() == 0
        page.reload()


def test_earlier_cell_failure_is_reported_and_stop_preserves_code(open_page, device):
    page = open_page(PCA_PAGE, device)
    first_cell, second_cell = (
        get_cell(page, definition["name"]) for definition in read_description(page)["exercises"][:2]
    )
    first_name = first_cell.locator("[data-exercise]").get_attribute("data-exercise")
    page.on("dialog", lambda dialog: pytest.fail(dialog.message))
    set_code(first_cell, "def broken(")
    assert re.search(f"earlier exercise {first_name}.*SyntaxError", run_cell(second_cell, "1"))
    set_code(first_cell, UNINTERRUPTIBLE_LOOP)
    start_cell(second_cell)
    expect(second_cell.get_by_role("status")).to_contain_text(first_name)
    second_cell.get_by_role("button", name="Stop").dblclick()
    expect(second_cell.get_by_role("status")).to_contain_text(re.compile(f"Stopped.*{first_name}"))
    assert get_code(second_cell) == "1"


def test_changing_an_answer_invalidates_its_dependents(open_page):
    page, exercises = open_page(PCA_PAGE), get_lesson(PCA_PAGE).exercises
    page.on("dialog", lambda dialog: dialog.accept())
    axes_cell, scores_cell = get_cell(page, "principal_axes"), get_cell(page, "pca_scores")
    for name in ("standardise", "principal_axes", "pca_scores"):
        assert "Correct." in run_cell(get_cell(page, name), exercises[name].source)
    axes_cell.get_by_role("button", name="Start again").click()
    page.reload()
    assert get_passed_count(page) == 1
    expect(scores_cell.get_by_text("Correct.")).to_be_hidden()
    expect(scores_cell).to_contain_text("builds on principal_axes")


def test_deleting_a_helper_function_invalidates_its_caller(open_page):
    page = open_page(PCA_PAGE)
    axes_cell, scores_cell = get_cell(page, "principal_axes"), get_cell(page, "pca_scores")
    exercises = get_lesson(PCA_PAGE).exercises
    set_code(axes_cell, exercises["principal_axes"].source.replace("principal_axes", "find_axes"))
    code = exercises["pca_scores"].source.replace("principal_axes", "find_axes")
    assert "Correct." in run_cell(scores_cell, code)
    set_code(axes_cell, "pass")
    assert get_passed_count(page) == 0


def test_use_solutions_satisfies_dependencies(open_page, exercise_definitions):
    name, exercise_name = next(
        (lesson_name, definition["name"])
        for lesson_name, definition in exercise_definitions
        if any(statement.startswith("use_solutions(") for statement in definition["setup"])
    )
    page = open_page(f"notebooks/{name}")
    source = get_lesson(name).exercises[exercise_name].source
    output = run_cell(get_cell(page, exercise_name), source)
    assert "Using the course's" in output and "Correct." in output
    assert get_passed_count(page) == 1


def test_every_version_2_answer_has_an_editor(exercise_definitions):
    loaded_keys = {
        f"pca-lda-course/{lesson_name}/{definition['name']}"
        for current_name, definition in exercise_definitions
        for lesson_name in [current_name, *definition["formerLessons"]]
    }
    answer_keys = {key for key, value in VERSION_2_STORAGE.items() if value.startswith("{")}
    assert answer_keys - loaded_keys == set()


def test_version_2_answers_open_and_download_for_marking(open_page, site_url, tmp_path):
    page = open_page(PCA_PAGE, storage=VERSION_2_STORAGE)
    assert get_passed_count(page) == sum(
        f"/{PCA_PAGE.split('/')[1]}/" in key for key in VERSION_2_STORAGE
    )
    page.on("dialog", lambda dialog: dialog.accept())
    get_cell(page, "principal_axes").get_by_role("button", name="Start again").click()
    expect(get_cell(page, "reduce_table")).to_contain_text("builds on principal_axes")

    page.goto(f"{site_url}{CLASSIFIER_PAGE}.html")  # These exercises were stored under lesson 03.
    cell = get_cell(page, "lda_posteriors")
    assert get_code(cell).startswith("def lda_posteriors(train, y, new):")
    assert "Correct." in run_cell(cell)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").first.click()
    expect(page.locator("#lesson")).to_contain_text("into pca-lda-course/notebooks")
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    assert path.name == "03b_lda_as_a_classifier.ipynb"
    nbformat.validate(notebook := notebooks.parse_notebook(path.read_bytes()))
    assert "passed" in map(notebooks.get_saved_status, notebook.cells)
    statuses = {mark.exercise: mark.status for mark in mark_notebook(path, 120)}
    assert statuses["posteriors"] == statuses["lda_posteriors"] == "passed"
    assert set(statuses.values()) == {"passed", "not attempted"}


def test_progress_counts_lab_only_problems(open_page):
    page = open_page(docname := "notebooks/05_pca_vs_lda", storage=VERSION_2_STORAGE)
    notebook = notebooks.parse_notebook((course.SOURCE_DIRECTORY / f"{docname}.ipynb").read_bytes())
    problem_count, cell_count = (
        len(notebooks.get_problem_cells(notebook)),
        page.locator(".exercise").count(),
    )
    expected = f"2 of {cell_count} passed here; {problem_count - cell_count} more need JupyterLab"
    expect(page.locator("#lesson")).to_contain_text(expected)
    expect(page.locator(".bd-docs-nav a.current")).to_have_attribute(
        "data-passed", f"2/{problem_count}"
    )


# Run as a cell, this checks the whole course on Pyodide's 32-bit Python and its own NumPy.
CHECK_ALL_SOURCE = """
import hashlib, json
from helpers.exercises import get_lesson
digests = {}
for lesson_name in %r:
    for name, exercise in get_lesson(lesson_name).exercises.items():
        if not exercise.needs:
            attempts = [exercise.solution, *(mistake.example for mistake in exercise.mistakes)]
            results = [(result.status, result.mistake) for result in map(exercise.check, attempts)]
            digests[name] = hashlib.md5(repr(results).encode()).hexdigest()[:6]
"""


def test_verdicts_in_pyodide_match_cpython(open_page):
    lesson_names = [
        name
        for name in course.get_lesson_names()
        if any(not exercise.needs for exercise in get_lesson(name).exercises.values())
    ]
    code = CHECK_ALL_SOURCE % lesson_names
    exec(code, namespace := {})
    # The timeout watches only the cell's own namespace, so `exec` in a new one is exempt.
    source = f"exec({code + 'print(json.dumps(digests))'!r}, {{}})\n"
    start_cell(cell := get_cell(open_page(START_PAGE)), source)
    output = cell.locator(".stdout, .stderr").last.inner_text()
    assert json.loads(output.splitlines()[0]) == namespace["digests"]


@pytest.mark.parametrize(
    "blocked_url", ["worker-*.js", "pyodide.asm.wasm", "pyodide.asm.mjs", "*.whl"]
)
def test_failed_python_download_is_reported(open_page, blocked_url):
    page = open_page(START_PAGE)
    page.context.route(f"**/{blocked_url}", lambda route: route.abort())
    start_cell(cell := get_cell(page), SOLUTION)
    expect(cell.get_by_role("status")).to_contain_text("Python could not load")
    assert get_code(cell) == SOLUTION
    if blocked_url == "worker-*.js":
        page.context.unroute(f"**/{blocked_url}")
        assert "Correct." in run_cell(cell)


def test_undo_history_is_per_editor(open_page):
    page = open_page(PCA_PAGE)
    first_cell, second_cell = get_cell(page, "principal_axes"), get_cell(page, "pca_scores")
    stub = get_code(second_cell)
    set_code(first_cell, "answer = 1")
    second_cell.get_by_role("textbox").press_sequentially("abc")
    for _ in range(8):
        page.keyboard.press("ControlOrMeta+z")
    page.reload()
    assert (get_code(first_cell), get_code(second_cell)) == ("answer = 1", stub)


def test_editor_handles_indentation_and_keyboard_focus(open_page):
    page = open_page(START_PAGE)
    cell = get_cell(page)
    run_button = cell.get_by_role("button", name="Run this cell")
    cell.get_by_role("textbox").press("Tab")  # Before any edit, Tab moves on.
    expect(run_button).to_be_focused()
    set_code(cell, "if a:")
    page.keyboard.type("\nif b:\nc\n")
    expect(cell.get_by_text("Esc, then Tab")).to_be_visible()
    for key in ["Backspace", "d", "Enter", "e", "Tab", "Shift+Tab", "Shift+Tab", "Escape", "Tab"]:
        page.keyboard.press(key)
    assert get_code(cell) == "if a:\n    if b:\n        c\n    d\ne"
    expect(run_button).to_be_focused()
    expect(run_button).to_have_css("outline-style", "solid")


def test_tabs_share_answers_and_reset_needs_confirmation(open_page):
    first_page = open_page(START_PAGE)
    (second_page := first_page.context.new_page()).goto(first_page.url)
    set_code(get_cell(first_page), SOLUTION)
    expect(cell := get_cell(second_page)).to_contain_text("X.sum(axis=1)")
    cell.get_by_role("button", name="Start again").click()  # Playwright dismisses the dialog.
    assert get_code(cell) == SOLUTION
    second_page.on("dialog", lambda dialog: dialog.accept())
    cell.get_by_role("button", name="Start again").click()
    assert "return ..." in get_code(cell)


def test_storage_failure_is_reported(open_page):
    page = open_page(START_PAGE)
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    set_code(get_cell(page), SOLUTION)
    expect(get_cell(page).get_by_role("status")).to_contain_text("not keeping your answers")
