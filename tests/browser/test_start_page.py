"""Lesson 00 at the first launch."""

import nbformat
import pytest
from playwright.sync_api import expect

from pca_lda_course import course

LESSON, NEXT_LESSON = course.get_lesson_names()[:2]
CELLS = nbformat.read(course.get_lesson_path(LESSON, course.SOURCE_DIRECTORY), as_version=4).cells


@pytest.fixture(scope="module")
def page(browser, server):
    page = browser.new_page(viewport={"width": 1300, "height": 900})
    page.set_default_timeout(120_000)
    page.goto(f"{server['url']}?token={server['token']}")
    return page


@pytest.fixture
def panel(page, locate_current_panel):
    """The start page, whose tab is selected again after each test."""
    wait_for_path(page, f"{LESSON}.ipynb")
    yield locate_current_panel(page)
    page.locator(".lm-DockPanel-tabBar").get_by_text(f"{LESSON}.ipynb").click()


@pytest.fixture
def executed_panel(page, panel):
    """The start page, after Run All."""
    if not panel.locator(".noUi-handle").count():
        page.wait_for_function(
            "jupyterapp.shell.currentWidget.sessionContext.session?.kernel?.status === 'idle'"
        )
        assert page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    return panel


def wait_for_path(page, suffix):
    script = "suffix => window.jupyterapp?.shell.currentWidget?.context?.path.endsWith(suffix)"
    page.wait_for_function(script, arg=suffix)


def locate_tagged_cell(panel, tag):
    index = next(i for i, cell in enumerate(CELLS) if tag in cell.metadata.get("tags", []))
    return panel.locator(".jp-Cell").nth(index)


def test_server_is_local_and_requires_token(browser, server):
    assert server["hostname"] == "localhost" and server["token"]
    assert browser.new_context().request.get(f"{server['url']}api/contents").status == 403


def test_saved_figure_is_visible_before_execution(panel):
    image = panel.locator(".jp-OutputArea img[alt]").first
    expect(image).to_be_visible()
    assert image.get_attribute("alt") and image.evaluate("image => image.naturalWidth") > 100


def test_formulas_render(panel):
    expect(panel.locator("mjx-container").first).to_be_visible()
    expect(panel.locator(".jp-RenderedMarkdown", has_text=r"\Sigma")).to_have_count(0)
    expect(panel.locator("mjx-merror")).to_have_count(0)


def test_quiz_opens_before_execution(panel):
    option = locate_tagged_cell(panel, "quiz").locator("details").first
    expect(option.locator("p")).to_be_hidden()
    option.locator("summary").click()
    expect(option.locator("p")).to_be_visible()


def test_lesson_runs_without_error_or_news_prompt(page, executed_panel):
    expect(executed_panel.locator(".noUi-handle").first).to_be_visible()
    assert not executed_panel.locator('[data-mime-type="application/vnd.jupyter.stderr"]').count()
    assert not page.locator(".jp-toast-message").count()


def test_slider_updates_figure(executed_panel):
    explorer = executed_panel.locator(".explorer").first
    initial_source = explorer.locator("img").get_attribute("src")
    explorer.locator(".noUi-handle").first.press("ArrowRight")
    expect(explorer.locator("img")).not_to_have_attribute("src", initial_source)


@pytest.mark.parametrize(
    ("answer", "expected"), [("X.sum(axis=0)", "Not yet."), ("X.sum(axis=1)", "Correct.")]
)
def test_typed_answer_is_checked(page, executed_panel, answer, expected):
    cell = executed_panel.locator(".jp-CodeCell", has_text="check(total_ink)")
    cell.locator(".cm-line", has_text="return ").last.click()
    page.keyboard.press("End")
    page.keyboard.press("Shift+Home")
    page.keyboard.type(f"return {answer}")
    page.keyboard.press("Shift+Enter")
    expect(cell.locator(".jp-OutputArea-output")).to_contain_text(expected)


def test_link_opens_next_lesson(page, panel, locate_current_panel):
    panel.locator(f'a[href*="{NEXT_LESSON}.ipynb"]').first.click()
    wait_for_path(page, f"{NEXT_LESSON}.ipynb")
    expect(locate_current_panel(page).locator("h1").first).to_be_visible()


def test_link_opens_rendered_docs_page(page, panel):
    panel.locator('a[href*="glossary.md"]').first.click()
    expect(page.locator(".jp-MarkdownViewer h1", has_text="glossary")).to_be_visible()


def test_glossary_link_opens_section_in_jupyterlab(page, panel):
    page.evaluate("""async () => {
        await jupyterapp.commands.execute('markdownviewer:open', {path: 'docs/glossary.md'});
    }""")
    # This heading has an apostrophe, which the link has to carry.
    page.locator(".jp-MarkdownViewer tr", has_text="Bayes' theorem").get_by_role("link").click()
    expect(page.locator(".jp-Notebook :is(h2, h3)", has_text="Bayes' theorem")).to_be_in_viewport()
