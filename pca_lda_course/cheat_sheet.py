"""The server's /cheat-sheet page, which exists because JupyterLab cannot print a Markdown file."""

from jupyter_server.base.handlers import JupyterHandler
from nbconvert import HTMLExporter
from nbformat import v4
from tornado.web import authenticated

from pca_lda_course.course import SOURCE_DIRECTORY

# Without the scripts that nbconvert loads from the internet, and with the print dialog.
TEMPLATE = """{% extends "lab/index.html.j2" %}
{% block html_head_js %}{% endblock %}
{% block html_head_js_mathjax %}{% endblock %}
{% block html_head_js_mermaidjs %}{% endblock %}
{% block footer_js %}<script>addEventListener("load", () => print())</script>{% endblock %}"""


class CheatSheetHandler(JupyterHandler):
    @authenticated
    def get(self) -> None:
        source = (SOURCE_DIRECTORY / "docs" / "cheat-sheet.md").read_text("utf-8")
        notebook = v4.new_notebook(cells=[v4.new_markdown_cell(source)])
        resources = {"metadata": {"name": "Cheat sheet"}}
        exporter = HTMLExporter(config=self.config, raw_template=TEMPLATE)
        html, _ = exporter.from_notebook_node(notebook, resources)
        self.finish(html)


default_handlers = [("/cheat-sheet", CheatSheetHandler)]
