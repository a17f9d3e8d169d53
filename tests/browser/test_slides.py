"""Lessons presented with RISE at 1280 x 720, as docs/teaching.md describes."""

import importlib.util
import os

import nbformat
import pytest
from playwright.sync_api import expect

from pca_lda_course.contents import LESSONS
from pca_lda_course.course import SOURCE_DIRECTORY, get_lesson_path

requires_rise = pytest.mark.skipif(
    not importlib.util.find_spec("jupyterlab_rise") and not os.environ.get("COURSE_SLIDES"),
    reason="needs the `slides` extra; set COURSE_SLIDES=required to fail without it",
)

SLIDE_SELECTOR = ".slides > section > section"
# reveal.js lays out only the nearest slides, and navigating to each one is slow. It hides
# the others again whenever it synchronises, so an observer reverts that.
DISPLAY_SLIDES_SCRIPT = """async () => {
    const sections = document.querySelectorAll('.slides section');
    const displaySections = () => sections.forEach(section => {
        if (section.hidden) section.hidden = false;
        if (section.style.display !== 'block') section.style.display = 'block';
    });
    displaySections();
    const observer = new MutationObserver(displaySections);
    sections.forEach(section => observer.observe(section, {attributeFilter: ['hidden', 'style']}));
    await document.fonts.ready;
    await new Promise(resolve => requestAnimationFrame(() => requestAnimationFrame(resolve)));
}"""
# MathJax clips its own stretched braces, and CodeMirror clips its screen reader announcements.
CLIPPED_SLIDES_SCRIPT = """slides => slides
    .filter(slide => [slide, ...slide.querySelectorAll('*')].some(element =>
        (element.scrollHeight > element.clientHeight + 4
            || element.scrollWidth > element.clientWidth + 4)
        && getComputedStyle(element).overflow !== 'visible'
        && !element.closest('mjx-container *, .cm-announced')))
    .map(slide => [slides.indexOf(slide) + 1, slide.innerText.slice(0, 40)])"""
NOTES = [r"The first note has $\sqrt{x}$.", "The second note has **none**."]


def open_slides(page, server, name):
    page.set_viewport_size({"width": 1280, "height": 720})
    assert page.goto(f"{server['url']}rise/notebooks/{name}.ipynb?token={server['token']}").ok
    expect(page.locator(".reveal.ready")).to_be_attached()
    return page


def navigate_to_tagged_cell(page, notebook, tag):
    """Show the slide that holds the first cell with `tag`, and return that cell's locator."""
    index = next(
        index for index, cell in enumerate(notebook.cells) if tag in cell.metadata.get("tags", [])
    )
    cell = page.locator(".jp-Cell").nth(index)
    cell.evaluate("cell => { location.hash = '#/' + cell.closest('section').id }")
    expect(cell.locator("xpath=../..")).to_contain_class("present")
    return cell


@pytest.fixture
def page(lab_page, open_lesson):
    """`open_lesson` shuts down the kernels afterwards."""
    return lab_page


@pytest.fixture
def first_lesson(home):
    return nbformat.read(get_lesson_path(LESSONS[0], home / "course"), as_version=4)


@pytest.mark.parametrize("name", LESSONS)
def test_lessons_have_no_subslides(name):
    """With sub-slides, RISE's arrow keys skip to the next heading."""
    cells = nbformat.read(get_lesson_path(name, SOURCE_DIRECTORY), as_version=4).cells
    slide_types = {cell.metadata.get("slideshow", {}).get("slide_type") for cell in cells}
    assert "slide" in slide_types and "subslide" not in slide_types


@requires_rise
@pytest.mark.parametrize(
    "name",
    ["02_pca_from_scratch", "03_lda_from_scratch", "03b_lda_as_a_classifier", "05_pca_vs_lda"],
)
def test_slides_fit_and_hide_folded_code_and_notes(page, server, name):
    open_slides(page, server, name).evaluate(DISPLAY_SLIDES_SCRIPT)
    slides = page.locator(f"{SLIDE_SELECTOR}:visible")
    assert slides.count() > 30
    assert slides.evaluate_all(CLIPPED_SLIDES_SCRIPT) == []
    expect(page.locator(".jp-InputPlaceholder:visible, .notes:visible")).to_have_count(0)


@requires_rise
def test_keys_move_to_adjacent_slides(page, server):
    slide_number = open_slides(page, server, LESSONS[0]).locator(".slide-number-a")
    keys = ["Space"] * 6 + ["ArrowLeft", "ArrowLeft", "Space", "ArrowRight", "Shift+Space"]
    for key, expected in zip(keys, [2, 3, 4, 5, 6, 7, 6, 5, 6, 7, 6], strict=True):
        page.keyboard.press(key)
        expect(slide_number).to_have_text(str(expected))


@requires_rise
def test_speaker_view_shows_each_note_once_with_formulas(page, server, home, first_lesson):
    first_lesson.cells = [
        nbformat.v4.new_markdown_cell(source, metadata={"slideshow": {"slide_type": slide_type}})
        for source, slide_type in zip(["Title", *NOTES], ["slide", "notes", "notes"])
    ]
    nbformat.write(first_lesson, home / "course/notebooks/notes.ipynb")
    open_slides(page, server, "notes").locator(".jp-MarkdownOutput").first.click()
    expect(page.locator(".notes mjx-math")).to_be_attached()
    with page.expect_popup() as popup:
        page.keyboard.press("t")
    notes = popup.value.locator(".speaker-controls-notes .value")
    expect(notes.locator("mjx-math")).to_be_visible()  # An unstyled formula has no width.
    popup.value.wait_for_function(
        "[...document.fonts].some(font => /MJX/.test(font.family) && font.status === 'loaded')"
    )
    expect(notes.locator(".cm-editor:visible")).to_have_count(0)
    assert [notes.inner_text().count(word) for word in ("first", "second", "sqrt")] == [1, 1, 0]


@requires_rise
def test_quiz_slider_and_exercise_are_interactive_on_slides(open_lesson, server, first_lesson):
    page = open_lesson(LESSONS[0])
    for command in ("notebook:run-all-cells", "docmanager:save"):
        page.evaluate("name => jupyterapp.commands.execute(name).then(() => {})", command)
    slide_number = open_slides(page, server, LESSONS[0]).locator(".slide-number-a")

    option = navigate_to_tagged_cell(page, first_lesson, "quiz").locator("details").last
    expect(option.locator("p")).to_be_hidden()
    option.locator("summary").click()
    expect(option.locator("p")).to_be_in_viewport(ratio=1)

    explorer = navigate_to_tagged_cell(page, first_lesson, "explorer")
    image, handle = explorer.locator(".explorer img"), explorer.locator(".noUi-handle").first
    expect(image).to_be_in_viewport(ratio=1)
    expect(explorer.locator(".explorer-still")).to_be_hidden()
    expect(handle).not_to_have_css("background-color", "rgb(255, 255, 255)")
    initial_slide_number, track = slide_number.inner_text(), explorer.locator(".noUi-base").first
    for move_slider in (track.click, lambda: page.keyboard.press("ArrowRight")):
        previous_frame = image.get_attribute("src")
        move_slider()
        expect(image).not_to_have_attribute("src", previous_frame)
        expect(slide_number).to_have_text(initial_slide_number)

    exercise = navigate_to_tagged_cell(page, first_lesson, "exercise")
    initial_slide_number = slide_number.inner_text()
    exercise.locator(".cm-line", has_text="return ...").click()
    page.keyboard.press("End")
    for key in ("Backspace", "Backspace", "Backspace", "0"):
        page.keyboard.press(key)
    page.keyboard.press("Shift+Enter")
    expect(exercise.get_by_text("Not yet.")).to_be_in_viewport()
    expect(slide_number).to_have_text(initial_slide_number)
    page.keyboard.press("Space")
    expect(slide_number).to_have_text(str(int(initial_slide_number) + 1))
