"""Convert an executed lesson to the notebook that Sphinx renders, and write its assets."""

import ast
import base64
import copy
import hashlib
import io
import json
import posixpath
import re
import shutil
from collections.abc import Collection
from html import escape
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from PIL import Image

from helpers.exercises import get_lesson
from helpers.teaching import feedback_html
from helpers.teaching.checker.problem import CheckResult
from pca_lda_course import notebooks
from pca_lda_course.contents import LESSONS
from pca_lda_course.site import links
from pca_lda_course.site.execution import Recording, get_tags

ASSET_DIRECTORY = "_static/lessons"
INSTALLATION_PAGE = "docs/installing.html"
EMBEDDED_IMAGE_PATTERN = re.compile(r'<img src="data:image/(png|gif);base64,([^"]+)"')
SESSION_BREAK_PATTERN = re.compile(r"\*\*End of sitting \d+\.\*\*")


class LessonPage:
    """The page of the lesson `name`. `site_directory` is Sphinx's output directory."""

    def __init__(
        self, name: str, notebook: NotebookNode, recording: Recording, site_directory: Path
    ) -> None:
        self._name, self._notebook, self._recording = name, notebook, recording
        self._lesson, self._docname = get_lesson(name), f"notebooks/{name}"
        self._blank_content = nbformat.writes(notebook).encode()
        # The URL changes with the content, so that a browser's cache cannot mix two builds.
        version = _hash_bytes(recording.directory.name.encode() + self._blank_content)
        self._asset_directory = site_directory / ASSET_DIRECTORY / name / version
        self._asset_url = self._get_relative_url(f"{ASSET_DIRECTORY}/{name}/{version}")
        self._exercises: list[dict[str, Any]] = []
        self._pending_setup: list[str] = []
        self._lab_only_count = 0

    def build(self, lesson_names: Collection[str]) -> NotebookNode:
        """Write the page's assets, and return the notebook to render."""
        self._asset_directory.mkdir(parents=True)
        (self._asset_directory / "blank.ipynb").write_bytes(self._blank_content)
        shutil.copy(self._recording.directory / "variables.bin", self._asset_directory)
        page_notebook = copy.deepcopy(self._notebook)
        for cell_index, cell in enumerate(notebooks.get_code_cells(page_notebook)):
            self._convert_code_cell(cell, cell_index)
        page_notebook.cells = [
            cell for cell in map(_replace_lab_only_cell, page_notebook.cells) if cell
        ]
        for cell in page_notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = links.rewrite_links(cell.source, self._docname, lesson_names)
            if "problem" in get_tags(cell):
                cell.source = cell.source.replace("<details>", '<details class="solution">')
        page_notebook.cells.insert(1, nbformat.v4.new_markdown_cell(self._render_introduction()))
        page_notebook.metadata.pop(notebooks.METADATA_KEY, None)
        return page_notebook

    def _convert_code_cell(self, cell: NotebookNode, cell_index: int) -> None:
        tags = get_tags(cell)
        if tags & {"exercise", "task"}:
            self._convert_problem_cell(cell, cell_index)
        else:
            self._pending_setup += _extract_setup_statements(cell.source)
        if "explorer" in tags:
            streams = [output for output in cell.outputs if output.output_type == "stream"]
            cell.outputs = [*streams, _create_html_output(self._render_explorer(cell_index))]
        elif solved_outputs := self._recording.solved_outputs[cell_index]:
            note = self._create_note("This output uses the course's solution. Run it with yours")
            cell.outputs = [note, *solved_outputs]
        elif "settings" in tags:
            cell.outputs.insert(0, self._create_note("This page shows the example. Change it"))
        elif "quiz" in tags:
            cell.metadata.tags = ["quiz", "remove-input"]
        if "hide-input" in tags:
            comment = cell.source.partition("\n")[0].removeprefix("# ")
            prompt = f"Code: {comment}" if cell.source.startswith("# ") else "Code"
            cell.metadata.mystnb = {"code_prompt_show": prompt, "code_prompt_hide": "Hide the code"}
        for output in cell.outputs:
            if html := _get_output_html(output):
                output.data = {"text/html": EMBEDDED_IMAGE_PATTERN.sub(self._extract_image, html)}

    def _convert_problem_cell(self, cell: NotebookNode, cell_index: int) -> None:
        name = next(iter(notebooks.CHECK_CALL_PATTERN.findall(cell.source)), "")
        exercise = self._lesson.exercises.get(name)
        if exercise and not exercise.needs:
            self._exercises.append(
                {
                    "name": name,
                    "cellId": cell.id,
                    "cellIndex": cell_index,
                    "stub": cell.source,
                    "setup": self._pending_setup,
                    # The lessons under whose names an earlier site may have stored the answer.
                    "formerLessons": [
                        lesson_name
                        for lesson_name in LESSONS
                        if lesson_name != self._name
                        and get_lesson(lesson_name).get_problem(name) is exercise
                    ],
                }
            )
            self._pending_setup = []
            feedback = "".join(map(_get_output_html, cell.outputs))
            cell.outputs = [_create_html_output(f'<div data-exercise="{name}">{feedback}</div>')]
            return
        self._lab_only_count += 1
        problem_type = "exercise" if exercise else "task"
        libraries = exercise.needs if exercise else "pandas and scikit-learn"
        cell.outputs = [
            self._create_note(
                f"This {problem_type} needs {libraries}, which this page lacks. Do it"
            )
        ]
        if problem := self._lesson.get_problem(name):
            result = CheckResult("not attempted", "You can read the help for it here.")
            feedback = feedback_html.render_feedback(problem, result)["text/html"]
            cell.outputs.append(_create_html_output(feedback))

    def _render_explorer(self, cell_index: int) -> str:
        frame_directory = self._recording.directory / "frames" / str(cell_index)
        shutil.copytree(frame_directory, self._asset_directory / str(cell_index))
        description = json.loads(frame_directory.with_suffix(".json").read_bytes())
        sliders = description["sliders"]
        initial_file_name = "-".join(str(slider["start"]) for slider in sliders) + ".png"
        image_tag = _format_image_tag_start(
            f"{self._asset_url}/{cell_index}/{initial_file_name}",
            (frame_directory / initial_file_name).read_bytes(),
        )
        note = "<p>The sliders take larger steps here than in JupyterLab.</p>"
        return (
            f'<div class="explorer">{"".join(map(_render_slider, sliders))}'
            f'{image_tag} alt="{escape(description["alt"])}"><p role="status"></p>'
            f"{note if any(slider['is_subsampled'] for slider in sliders) else ''}</div>"
        )

    def _extract_image(self, match: re.Match[str]) -> str:
        """Save an embedded image as a file, and return the start of a tag that refers to it."""
        content = base64.b64decode(match[2])
        file_name = f"{_hash_bytes(content)}.{match[1]}"
        (self._asset_directory / file_name).write_bytes(content)
        return _format_image_tag_start(f"{self._asset_url}/{file_name}", content)

    def _render_introduction(self) -> str:
        description = {
            "name": self._name,
            "assetUrl": self._asset_url,
            "installationUrl": self._get_relative_url(INSTALLATION_PAGE),
            "exercises": self._exercises,
            "labOnlyCount": self._lab_only_count,
        }
        text = (
            "You can move the sliders and do the exercises here. To run or change the other code"
            if self._exercises
            else "To run or change the code"
        )
        description_json = json.dumps(description).replace("<", "\\u003c")
        return (
            f'<div class="site-note" id="lesson"><p>{text}, open the lesson '
            f"{self._render_lab_link()}.</p>"
            "<noscript><p>Sliders, exercises and formulas need JavaScript.</p></noscript>"
            f'<script type="application/json">{description_json}</script></div>'
        )

    def _create_note(self, text: str) -> NotebookNode:
        html = f'<div class="site-note"><p>{escape(text)} {self._render_lab_link()}.</p></div>'
        return _create_html_output(html)

    def _render_lab_link(self) -> str:
        return f'<a href="{self._get_relative_url(INSTALLATION_PAGE)}">in JupyterLab</a>'

    def _get_relative_url(self, site_path: str) -> str:
        return posixpath.relpath(site_path, posixpath.dirname(self._docname))


def _replace_lab_only_cell(cell: NotebookNode) -> NotebookNode | None:
    """Return the site's version of `cell`, or None if it applies only to JupyterLab."""
    if "lab-only" not in get_tags(cell):
        return cell
    if match := SESSION_BREAK_PATTERN.search(cell.source):
        cell.source = f'<div class="site-note">\n\n{match[0]} A good place for a break.\n\n</div>'
        return cell
    return None


def _extract_setup_statements(source: str) -> list[str]:
    """Return the imports, plain functions and `use_solutions` calls that answers may build on."""
    try:
        statements = ast.parse(source).body
    except SyntaxError:  # IPython's own syntax.
        return []
    setup_statements = []
    for statement in statements:
        match statement:
            case (
                ast.Import()
                | ast.ImportFrom()
                | ast.FunctionDef(decorator_list=[])
                | ast.Expr(ast.Call(ast.Name("use_solutions")))
            ):
                setup_statements.append(ast.unparse(statement))
    return setup_statements


def _get_output_html(output: NotebookNode) -> str:
    """Return the HTML of `output`, if any. A bare PNG takes its `text/plain` as alt text."""
    data = output.get("data", {})
    if "image/png" in data and "text/html" not in data:
        alt = escape(f"The figure that the code above draws. {data.get('text/plain', '')}")
        return f'<img src="data:image/png;base64,{data["image/png"]}" alt="{alt}">'
    return data.get("text/html", "")


def _render_slider(slider: dict[str, Any]) -> str:
    labels, start_index = slider["labels"], slider["start"]
    return (
        f'<label><span>{escape(slider["name"])}</span><input type="range" autocomplete="off" '
        f'max="{len(labels) - 1}" value="{start_index}" data-labels="{escape(json.dumps(labels))}">'
        f'<span aria-hidden="true">{escape(labels[start_index])}</span></label>'
    )


def _format_image_tag_start(url: str, content: bytes) -> str:
    """Return an unclosed `<img`, with the dimensions that prevent a layout shift."""
    width, height = Image.open(io.BytesIO(content)).size
    return f'<img loading="lazy" src="{url}" width="{width}" height="{height}"'


def _create_html_output(html: str) -> NotebookNode:
    return nbformat.v4.new_output("display_data", {"text/html": html})


def _hash_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
