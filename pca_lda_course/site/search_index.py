"""Split a page into passages, the units that `scripts/search.js` ranks and links to."""

import copy

from bs4 import BeautifulSoup, Tag

HEADING_TAGS = ["h1", "h2", "h3", "h4"]
PASSAGE_TAGS = [*HEADING_TAGS, "p", "tr", "dt", "summary", "pre"]
# A search must not reveal an answer, or lead to code that only draws.
EXCLUDED_SELECTOR = """
    .site-note, details.solution, .tag_quiz, .tag_hide-input details, table.dataframe,
    :is(.tag_exercise, .tag_task, .tag_yours) .cell_output
"""


def extract_passages(body: BeautifulSoup, page_url: str) -> list[dict[str, str]]:
    """Return the passages of a page, and give each one's element in `body` an id to link to.

    A passage's `term` is what it defines: bold text, a glossary entry or a name in the reference.
    """
    excluded_ids = {
        id(element) for root in body.select(EXCLUDED_SELECTOR) for element in root(PASSAGE_TAGS)
    }
    passages: list[dict[str, str]] = []
    headings: dict[str, str] = {}
    for element in body(PASSAGE_TAGS):
        if id(element) in excluded_ids or element.find_parent(["tr", "summary"]):
            continue
        is_glossary_entry = element.name == "tr" and "glossary" in page_url
        term_elements = element.select(
            "td:first-child" if is_glossary_entry else "strong, .descname"
        )
        snippet = _create_snippet(element)
        if element.name in HEADING_TAGS:
            headings["page" if element.name == "h1" else "section"] = snippet.get_text()
        element_id = element.attrs.setdefault("id", f"passage-{len(passages)}")
        passages.append(
            {
                "url": f"{page_url}#{element_id}",
                "title": " › ".join(headings.values()),
                "tag": element.name,
                "term": "; ".join(term_element.get_text() for term_element in term_elements),
                "html": snippet.decode_contents().strip(),
            }
        )
    return passages


def _create_snippet(element: Tag) -> Tag:
    """Return a copy of `element` with only inline markup, and without links or images."""
    snippet = copy.copy(element)
    for child in snippet.select(".headerlink, .viewcode-link, img"):
        child.decompose()
    for cell in snippet.select(":is(td, th):not(:last-child)"):
        cell.append(" · ")
    for child in snippet.select("a, p, td, th, span:not(.math)"):
        child.unwrap()
    return snippet
