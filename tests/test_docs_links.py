"""The teachers' pages and the glossary link to files and sections that exist.

Links are written with JupyterLab's anchors, and the site's build translates them.
"""

import functools
import re
from urllib.parse import unquote

import pytest

from pca_lda_course import notebooks
from pca_lda_course.contents import LESSONS, PROJECTS
from pca_lda_course.course import SOURCE_DIRECTORY

DOCS_DIRECTORY = SOURCE_DIRECTORY / "docs"
GLOSSARY_ENTRIES = re.findall(
    r"^\| (.+?) \| .+ \| (.+) \|$",
    (DOCS_DIRECTORY / "glossary.md").read_text("utf-8"),
    re.MULTILINE,
)[2:]


def find_links(page_name):
    """Return the text, the path and the anchor of each link within the course."""
    text = (DOCS_DIRECTORY / page_name).read_text("utf-8")
    matches = re.findall(r"\[([^\]]+)\]\((?!https?:)([^)#]*)#?([^)]*)\)", text)
    return [
        (label, DOCS_DIRECTORY / (path or page_name), unquote(anchor))
        for label, path, anchor in matches
    ]


@functools.cache
def find_anchors(path):
    """JupyterLab names a heading after its text, with hyphens for spaces."""
    text = path.read_text("utf-8")
    if path.suffix == ".ipynb":
        cells = notebooks.parse_notebook(text.encode()).cells
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return [heading.replace(" ", "-") for heading in re.findall(r"^#+ (.+)", text, re.MULTILINE)]


@pytest.mark.parametrize("page_name", ["teaching.md", "lesson-notes.md"])
def test_links_resolve_to_file_and_unique_heading(page_name):
    broken_links = [
        label
        for label, path, anchor in find_links(page_name)
        if not path.is_file() or (anchor and find_anchors(path).count(anchor) != 1)
    ]
    assert find_links(page_name) and broken_links == []


@pytest.mark.parametrize("page_name", ["teaching.md", "lesson-notes.md"])
def test_docs_list_every_lesson_and_project(page_name):
    linked_paths = {path.resolve() for _, path, _ in find_links(page_name)}
    course_paths = {
        (SOURCE_DIRECTORY / "notebooks" / f"{name}.ipynb").resolve() for name in LESSONS + PROJECTS
    }
    assert course_paths - linked_paths == set()


def test_glossary_entries_link_to_unique_headings():
    broken_terms = []
    for term, link in GLOSSARY_ENTRIES:
        # Any other character would be percent-encoded, which JupyterLab does not undo.
        match = re.fullmatch(r"\[(\d\db?)\]\(([^#]+)(?:#([\w.,:?'-]+))?\)", link, re.ASCII)
        lesson_id, path, anchor = match.groups()
        is_unique = anchor is None or find_anchors(DOCS_DIRECTORY / path).count(anchor) == 1
        if not is_unique or f"/{lesson_id}_" not in path:
            broken_terms.append(term)
    assert GLOSSARY_ENTRIES and broken_terms == []


def test_glossary_terms_are_sorted():
    terms = [term.lower() for term, _ in GLOSSARY_ENTRIES]
    assert terms == sorted(set(terms))
