import re
import zipfile

import pytest
from playwright.sync_api import expect

from pca_lda_course.course import SOURCE_DIRECTORY

PCA_PAGE, LDA_PAGE = "notebooks/02_pca_from_scratch", "notebooks/03_lda_from_scratch"
OPEN_DETAILS_SCRIPT = (
    "document.querySelectorAll('article details').forEach(details => details.open = true)"
)
LOAD_IMAGES_SCRIPT = """Promise.all([...document.images].map(image => {
    image.loading = 'eager';
    return image.decode();
})).then(() => document.fonts.ready).then(() => null)"""
BYTE_COUNT_SCRIPT = """performance.getEntries()
    .reduce((sum, entry) => sum + (entry.decodedBodySize ?? 0), 0)"""
OVERFLOW_SCRIPT = """selector => [...document.querySelectorAll(selector)]
    .filter(node => node.scrollWidth > node.clientWidth + 1).map(node => node.textContent)"""
AXE_VIOLATIONS_SCRIPT = """options => axe.run({...options, resultTypes: ['violations']})
    .then(({violations}) => violations
        .filter(({impact}) => ['serious', 'critical'].includes(impact))
        .map(({id, nodes}) => `${id} (${nodes.length}): ${nodes[0].html.slice(0, 200)}`))"""
LAB_INSTRUCTION_PATTERN = r"Shift ?\+ ?Enter|Ctrl\+S|(Run|Kernel) →|[Rr]un (this|the next) cell"
MAX_PAGE_BYTES = 2_500_000


@pytest.fixture(scope="session")
def axe_script():
    from pca_lda_course.site import vendor  # Needs the `site` extra.

    node_modules = vendor.install_npm_packages(SOURCE_DIRECTORY / "site/cache/downloads")
    return (node_modules / "axe-core/axe.min.js").read_text("utf-8")


def open_expanded_page(open_page, docname, device):
    page = open_page(docname, device)
    page.evaluate(OPEN_DETAILS_SCRIPT)
    page.evaluate(LOAD_IMAGES_SCRIPT)
    return page


def test_page_has_no_overflow_on_mobile_or_in_print(open_page, docname):
    page = open_expanded_page(open_page, docname, "phone")
    assert page.evaluate(BYTE_COUNT_SCRIPT) < MAX_PAGE_BYTES
    assert page.locator(".katex-error, .math:not(:has(.katex))").all_inner_texts() == []
    assert page.evaluate(OVERFLOW_SCRIPT, "div.math, .tag_task .cell_input pre") == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    assert page.locator("article img:is(:not([alt]), [alt$='.png'], [alt*='<Figure'])").all() == []
    if docname.startswith("notebooks"):
        paragraphs = page.locator("article p:not(.exercise *, .tag_yours *)").all_inner_texts()
        assert [text for text in paragraphs if re.search(LAB_INSTRUCTION_PATTERN, text)] == []
    page.set_viewport_size({"width": 680, "height": 1000})  # A4, less its margins.
    page.emulate_media(media="print")
    assert page.evaluate(OVERFLOW_SCRIPT, "article pre") == []


@pytest.mark.parametrize(
    ("page_name", "device"),
    [
        ("index", "desktop"),
        ("search", "desktop"),
        ("docs/reference", "phone"),
        ("notebooks/00_start_here", "desktop"),
        ("notebooks/05_pca_vs_lda", "phone"),
    ],
)
def test_page_has_no_serious_axe_violation(open_page, axe_script, page_name, device):
    page = open_expanded_page(open_page, page_name, device)
    page.evaluate(axe_script)
    assert page.evaluate(AXE_VIOLATIONS_SCRIPT, {}) == []
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.evaluate("document.getAnimations().forEach(animation => animation.finish())")
    assert page.evaluate(AXE_VIOLATIONS_SCRIPT, {"runOnly": ["color-contrast"]}) == []


def test_wide_formula_is_wrapped_or_scaled(open_page):
    page = open_expanded_page(open_page, LDA_PAGE, "phone")
    page.set_viewport_size({"width": 300, "height": 600})
    expect(page.locator("div.math:is(.wrapped, [style*=font-size])").first).to_be_attached()


def test_figure_enlarges_on_tap(open_page):
    page = open_page(PCA_PAGE, "phone")
    image = page.locator(".explorer img").first
    image.tap()
    assert image.bounding_box()["width"] == int(image.get_attribute("width"))
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    page.get_by_role("button", name="Fit figure").press("Enter")
    assert image.bounding_box()["width"] < page.viewport_size["width"]


def test_slider_responds_to_keyboard_and_pointer(open_page, device):
    page = open_page(LDA_PAGE, device)
    explorer = page.locator(".explorer").first
    slider, image = explorer.get_by_role("slider").first, explorer.locator("img")
    read_frame_script = (
        "image => image.decode().then(() => fetch(image.src)).then(frame => frame.text())"
    )
    slider.press("Home")
    first_frame = image.evaluate(read_frame_script)
    slider.press("ArrowRight")
    second_frame = image.evaluate(read_frame_script)
    expect(slider).to_have_css("outline-style", "solid")
    position = {"x": slider.bounding_box()["width"] * 0.7, "y": 15}
    (slider.tap if device == "phone" else slider.click)(position=position)
    assert len({first_frame, second_frame, image.evaluate(read_frame_script)}) == 3
    name, value = explorer.locator("label").first.locator("span").all()
    expect(value).to_have_text(slider.get_attribute("aria-valuetext"))
    if device == "phone":  # The name has a line of its own, above the track.
        assert (
            name.bounding_box()["y"] + name.bounding_box()["height"] <= slider.bounding_box()["y"]
        )


def test_failed_frame_download_is_reported(open_page):
    page = open_page(LDA_PAGE)
    page.route("**/*.png", lambda route: route.abort())
    (explorer := page.locator(".explorer").first).get_by_role("slider").first.press("End")
    expect(explorer.get_by_role("status")).to_contain_text("did not load")


def test_quiz_answer_persists_across_reload(open_page):
    page = open_page(PCA_PAGE)
    page.locator(".tag_quiz summary").nth(1).click()
    page.wait_for_function("Object.values(localStorage).some(value => value.includes('Quiz.'))")
    page.reload()
    expect(page.locator(".tag_quiz details").nth(1)).to_have_attribute("open", "")
    expect(page.locator(".tag_quiz details[open]")).to_have_count(1)


def test_demonstration_cell_renders_figure(open_page):
    expect(open_page(PCA_PAGE).locator(".tag_yours img").first).to_be_visible()


@pytest.mark.parametrize(
    ("query", "stem", "device"),
    [
        ("loadings", "loading", "desktop"),
        ("k-fold", "fold", "desktop"),
        ("standardize", "standardis", "phone"),
        ("posteriors", "posterior", "desktop"),
        ("whitening", "whiten", "phone"),
    ],
)
def test_first_search_result_is_the_definition(open_page, site_url, query, stem, device):
    page = open_page("search", device)
    page.locator(".bd-search-container").get_by_role("searchbox").fill(query)
    page.keyboard.press("Enter")
    page.locator("#passage-results a").first.press("Enter")
    expect(passage := page.locator("article :target")).to_be_focused()
    expect(passage).to_be_in_viewport()
    terms = passage.locator("strong, td:first-child").all_inner_texts()
    assert stem in " ".join(terms).lower()


def test_glossary_link_scrolls_to_its_section(open_page, device):
    page = open_page("docs/glossary", device)
    page.locator(f"article a[href*='{LDA_PAGE}.html#']").last.click()
    expect(page.locator("section:target > :is(h2, h3)")).to_be_in_viewport()


def test_contents_drawer_closes_on_navigation(open_page):
    page = open_page(LDA_PAGE, "phone")
    page.locator(".secondary-toggle:visible").tap()
    page.locator("dialog[open] a.nav-link:visible").last.tap()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("section:target > :is(h2, h3)")).to_be_in_viewport()


def test_jupyterlab_link_targets_course_download(open_page):
    page = open_page(PCA_PAGE)
    page.locator(".tag_task").get_by_role("link", name="in JupyterLab").first.click()
    with page.expect_download() as download:
        page.get_by_role("link", name="download the course").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert f"pca-lda-course/{PCA_PAGE}.ipynb" in archive.namelist()


def test_footer_links_to_licenses(open_page):
    page = open_page("index")
    page.get_by_role("link", name="Licences of the libraries").click()
    text = page.locator("pre").inner_text()
    for name in ["Mozilla Public License", "CPython", "katex", "@codemirror/view", "NumPy"]:
        assert name in text


@pytest.mark.parametrize("paper_format", ["A4", "Letter"])
def test_cheat_sheet_prints_on_one_page(open_page, paper_format):
    page = open_page("docs/cheat-sheet")
    page.evaluate(LOAD_IMAGES_SCRIPT)
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper_format))) == 1
