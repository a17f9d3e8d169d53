"""The static site: `sphinx-build -W -c docs . site/html`.

The whole project is the source directory, so relative links work as they do in JupyterLab.
"""

import re
import textwrap
import tomllib
from pathlib import Path
from typing import Any

from pca_lda_course.contents import PROJECTS
from pca_lda_course.site.archives import COURSE_ARCHIVE_STEM

ROOT = Path(__file__).parent.parent
PAGES = sorted(f"docs/{page.stem}" for page in ROOT.glob("docs/*.md"))
OTHER_PAGES = ["data/README", "CHANGELOG"]
# A page that is named in neither list goes under "Reference".
LEARNER_PAGES = ["installing", "cheat-sheet", "glossary", "troubleshooting"]
TEACHER_PAGES = ["teaching", "lesson-notes", "homework", "hosting"]
# A code span, or else a character that reStructuredText would read as markup.
MARKUP_PATTERN = re.compile(r"(`[^`]*`)|[_*|]")

project = html_title = "PCA and LDA from scratch"
root_doc = "README"
include_patterns = [f"{page}.md" for page in [root_doc, *OTHER_PAGES, *PAGES]]
exclude_patterns = [".*", "site"]
extensions = [
    "pca_lda_course.site.extension",
    "sphinx.ext.autodoc",
    "sphinx.ext.viewcode",
    "sphinx.ext.githubpages",
]

myst_enable_extensions = ["dollarmath", "html_image"]
myst_dmath_double_inline = True
myst_heading_anchors = 4

default_role = "literal"
highlight_language = "text"
autodoc_preserve_defaults = True
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_inherit_docstrings = False

html_theme = "sphinx_book_theme"
html_sourcelink_suffix = ""
html_show_copyright = False
html_context = {"default_mode": "auto"}
html_theme_options: dict[str, Any] = {
    "back_to_top_button": False,  # On a phone it covers the text.
    "footer_content_items": ["licenses-link.html"],
    "navbar_persistent": [],
    "use_download_button": False,
    "use_fullscreen_button": False,
}

_urls = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"].get("urls", {})
if "Repository" in _urls:
    html_theme_options |= {
        "repository_url": _urls["Repository"].removesuffix("/").removesuffix(".git"),
        "repository_branch": "HEAD",
        "use_repository_button": True,
        "launch_buttons": {
            "binderhub_url": "https://mybinder.org",
            "notebook_interface": "jupyterlab",
        },
    }


def add_toctrees(app: Any, name: str, source: list[str]) -> None:
    """Give the README the table of contents that fills the sidebar."""
    if name != root_doc:
        return
    learner_pages, teacher_pages = (
        [f"docs/{page}" for page in group if f"docs/{page}" in PAGES]
        for group in (LEARNER_PAGES, TEACHER_PAGES)
    )
    notebook_names = app.config.course_lessons
    sections = {
        "Lessons": [f"notebooks/{name}" for name in notebook_names if name not in PROJECTS],
        "Projects": [f"notebooks/{name}" for name in notebook_names if name in PROJECTS],
        "For learners": learner_pages,
        "For teachers": teacher_pages,
        "Reference": [*sorted({*PAGES} - {*learner_pages, *teacher_pages}), *OTHER_PAGES],
    }
    for caption, pages in sections.items():
        source[0] += "\n".join(["\n\n```{toctree}", ":hidden:", f":caption: {caption}", "", *pages])
        source[0] += "\n```\n"


def add_site_introduction(app: Any, docname: str, source: list[str]) -> None:
    """Tell a reader who has only the site where to start, and where to get the course."""
    archive_url = "../" * docname.count("/") + f"{COURSE_ARCHIVE_STEM}.zip"
    link = f'<a href="{archive_url}" download>download the course</a>'
    if docname == root_doc:
        title, summary, body = source[0].split("\n\n", 2)
        introduction = (
            f"**[Start the course here](notebooks/{app.config.course_lessons[0]}.ipynb), with "
            "nothing to install.** Sliders move and exercises are checked in your browser. For the "
            f"tasks, the projects and your own data, {link}, unzip it and install it as below."
        )
        source[0] = "\n\n".join([title, summary, introduction, body])
    elif docname == "docs/installing":
        title, body = source[0].split("\n\n", 1)
        introduction = (
            f"First {link} and unzip it. Open a terminal in the new `{COURSE_ARCHIVE_STEM}` "
            "folder, and run one of the commands below.\n\n"
            "To bring your answers from this site, press *Download with your answers* in a lesson, "
            f"and move that file into `{COURSE_ARCHIVE_STEM}/notebooks` (for a project, "
            "`notebooks/projects`). It replaces the blank notebook. If you have already worked in "
            "that one, rename it first."
        )
        source[0] = "\n\n".join([title, introduction, body])


def skip_sklearn_member(
    _app: Any, _object_type: str, _name: str, member: Any, *_args: Any
) -> bool | None:
    """Skip the members inherited from scikit-learn, which documents them itself."""
    return (getattr(member, "__module__", None) or "").startswith("sklearn") or None


def escape_docstring(
    _app: Any, _object_type: str, _name: str, _member: Any, _options: Any, lines: Any
) -> None:
    """Convert a plain-text docstring to reStructuredText. Indented paragraphs keep their layout."""
    paragraphs = [
        "::\n\n" + textwrap.indent(text, "    ")
        if "\n " in f"\n{text}"
        else MARKUP_PATTERN.sub(lambda match: match[1] or f"\\{match[0]}", text)
        for text in "\n".join(lines).split("\n\n")
    ]
    lines[:] = "\n\n".join(paragraphs).split("\n")


def setup(app: Any) -> None:
    app.connect("autodoc-process-docstring", escape_docstring)
    app.connect("autodoc-skip-member", skip_sklearn_member)
    app.connect("source-read", add_toctrees)
    app.connect("source-read", add_site_introduction)
