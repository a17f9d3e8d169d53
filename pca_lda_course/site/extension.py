"""The Sphinx extension: it replaces each lesson by its page, and adds the browser's assets."""

import hashlib
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import nbformat
from bs4 import BeautifulSoup
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.util import logging

from pca_lda_course import course, notebooks
from pca_lda_course.site import (
    archives,
    execution,
    formulas,
    license_notices,
    links,
    pages,
    search_index,
    vendor,
)

VENDOR_DIRECTORY = "_static/vendor"
MAX_KERNEL_COUNT = 4  # Each may take 700 MB.
logger = logging.getLogger(__name__)


class SiteBuild:
    """The state of one build. Its methods handle Sphinx's events, in the order of definition."""

    def __init__(self) -> None:
        self._lessons: dict[str, NotebookNode] = {}
        self._sources: dict[str, str] = {}
        self._passages: list[dict[str, str]] = []
        self._npm_packages: set[Path] = set()
        self._runtime_urls: dict[str, Any] = {}

    def reset_builder(self, app: Sphinx) -> None:
        assert isinstance(app.builder, StandaloneHTMLBuilder)
        app.builder.search = False  # Sphinx's index is of pages, and ours of passages.
        # Another configuration's `_sources` would hold the notebooks as saved, with their answers.
        for directory in (pages.ASSET_DIRECTORY, VENDOR_DIRECTORY, "_sources"):
            shutil.rmtree(app.outdir / directory, ignore_errors=True)

    def prepare_libraries(self, app: Sphinx) -> None:
        output_directory = Path(app.outdir, VENDOR_DIRECTORY)
        node_modules = vendor.install_npm_packages(_get_cache_directory(app, "downloads"))
        self._npm_packages = vendor.bundle_scripts(node_modules, output_directory)
        self._npm_packages.add(node_modules / "katex")
        katex_directory = vendor.copy_package("katex", node_modules, output_directory)
        for name in (f"vendor/{katex_directory}/dist/katex.min.css", "course.css", "print.css"):
            app.add_css_file(name)
        for name in (f"vendor/{katex_directory}/dist/katex.min.js", "vendor/page.js"):
            app.add_js_file(name, loading_method="defer")
        worker_script = (vendor.SITE_PACKAGE_DIRECTORY / "scripts/worker.js").read_bytes()
        checker_archive = archives.create_checker_archive()
        self._runtime_urls = {
            "data-pyodide": vendor.copy_package("pyodide", node_modules, output_directory),
            "data-numpy": Path(shutil.copy(_fetch_numpy(app), output_directory)).name,
            "data-checker": _write_versioned_file(
                output_directory / "checker.zip", checker_archive
            ),
            "data-worker": _write_versioned_file(output_directory / "worker.js", worker_script),
        }

    def prepare_lessons(self, app: Sphinx) -> None:
        names = app.config.course_lessons

        def record_lesson(name: str) -> execution.Recording:
            path = course.get_lesson_path(name, Path(app.srcdir))
            self._lessons[name] = notebook = execution.read_blank_notebook(path)
            saved_cell_count = len(notebooks.parse_notebook(path.read_bytes()).cells)
            if added_count := saved_cell_count - len(notebook.cells):
                logger.info(f"{name}: omitting {added_count} cell(s) added since its last refresh")
            recording = execution.execute_lesson(
                notebook, name, _get_cache_directory(app, "lessons")
            )
            logger.info(f"{name}: outputs and frames are ready")
            return recording

        logger.info("executing the lessons that have changed, and rendering their frames...")
        with ThreadPoolExecutor(min(os.process_cpu_count() or 1, MAX_KERNEL_COUNT)) as executor:
            recordings = list(executor.map(record_lesson, names))
        for name, recording in zip(names, recordings):
            page = pages.LessonPage(name, self._lessons[name], recording, Path(app.outdir))
            self._sources[f"notebooks/{name}"] = nbformat.writes(page.build(names))

    def get_outdated_docs(self, _app: Sphinx, environment: Any, *_changes: Any) -> list[str]:
        """Return every page: Sphinx cannot see their dependencies, and the index needs them all."""
        return list(environment.found_docs)

    def replace_source(self, app: Sphinx, docname: str, source: list[str]) -> None:
        names = app.config.course_lessons
        source[0] = self._sources.get(docname) or links.rewrite_links(source[0], docname, names)

    def process_page(
        self, app: Sphinx, docname: str, _template: str, context: dict[str, Any], doctree: Any
    ) -> None:
        """Add the page's own script, and index its passages."""
        if docname in self._sources:
            app.add_js_file("vendor/lesson.js", loading_method="defer", **self._runtime_urls)
        elif docname == "search":
            app.add_js_file("vendor/search.js", loading_method="defer")
        if doctree:
            body = BeautifulSoup(context["body"], "html.parser")
            self._passages += search_index.extract_passages(body, f"{docname}.html")
            for summary in body.select("summary[aria-label]"):
                del summary["aria-label"]  # MyST-NB's generic label would mask the visible text.
            context["body"] = str(body)

    def write_site_files(self, app: Sphinx, error: Exception | None) -> None:
        if error:
            return
        root = Path(app.outdir)
        shutil.copyfile(root / f"{app.config.root_doc}.html", root / "index.html")
        # Half a megabyte on every page, for icons that the theme's font also has.
        (root / "_static/scripts/fontawesome.js").write_text("")
        (root / "passages.json").write_text(json.dumps(self._passages))
        course_archive = archives.create_course_archive(self._lessons)
        (root / f"{archives.COURSE_ARCHIVE_STEM}.zip").write_bytes(course_archive)

    def write_license_notices(self, app: Sphinx, error: Exception | None) -> None:
        if error:
            return
        root = Path(app.outdir)
        notices = license_notices.format_notices(
            self._npm_packages, _fetch_numpy(app), root / "_static/scripts"
        )
        (root / "licenses.txt").write_text(notices, "utf-8")


def _get_cache_directory(app: Sphinx, name: str) -> Path:
    return Path(app.srcdir, app.config.course_cache, name)


def _fetch_numpy(app: Sphinx) -> Path:
    return vendor.fetch_download(vendor.NUMPY_WHEEL, _get_cache_directory(app, "downloads"))


def _write_versioned_file(path: Path, content: bytes) -> str:
    """Write `content` to `path`, with its hash added to the stem, and return the file's name."""
    path = path.with_stem(f"{path.stem}-{hashlib.sha256(content).hexdigest()[:12]}")
    path.write_bytes(content)
    return path.name


def _update_config(_app: Sphinx, config: Any) -> None:
    config.include_patterns += [f"notebooks/{name}.ipynb" for name in config.course_lessons]
    config.html_static_path += [str(vendor.SITE_PACKAGE_DIRECTORY / "static")]
    config.templates_path += [str(vendor.SITE_PACKAGE_DIRECTORY / "templates")]
    config.html_additional_pages = {"search": "search.html"}
    config.html_copy_source = False  # The saved notebooks may hold answers.
    config.html_math_renderer = "katex"
    config.nb_execution_mode = "off"


def setup(app: Sphinx) -> dict[str, Any]:
    app.setup_extension("myst_nb")
    app.add_config_value("course_lessons", course.get_lesson_names(), "env")
    app.add_config_value("course_cache", "site/cache", "")
    app.add_html_math_renderer(
        "katex", (formulas.visit_inline_math, None), (formulas.visit_block_math, None)
    )
    build = SiteBuild()
    app.connect("config-inited", _update_config)
    app.connect("builder-inited", build.reset_builder)
    app.connect("builder-inited", build.prepare_libraries)
    app.connect("builder-inited", build.prepare_lessons)
    app.connect("env-get-outdated", build.get_outdated_docs)
    app.connect("source-read", build.replace_source)
    app.connect("html-page-context", build.process_page)
    app.connect("build-finished", build.write_site_files)
    app.connect("build-finished", build.write_license_notices)
    return {"parallel_read_safe": True, "parallel_write_safe": False}
