"""The server's /resume page: JupyterLab, opened at the cell where the learner stopped."""

from pathlib import Path
from typing import Any

from jupyterlab_server.handlers import LabHandler
from tornado.escape import json_encode
from tornado.web import authenticated

from pca_lda_course.course import find_course_directory
from pca_lda_course.progress import read_progress

# JupyterLab resolves the URL's cell id before the notebook is open, so the navigation is repeated.
RESUME_SCRIPT = """<script>{
  const { url, fileName, status } = %s;
  history.replaceState({}, "", url);
  const timer = setInterval(() => {
    const label = document.querySelector(".jp-mod-current .lm-TabBar-tabLabel");
    if (label?.textContent !== fileName) return;
    clearInterval(timer);
    history.replaceState({}, "", url);
    dispatchEvent(new PopStateEvent("popstate"));

    const banner = document.createElement("div");
    banner.role = "status";
    banner.textContent = status;
    banner.style = `position: fixed; top: 0; right: 1em; z-index: 100; pointer-events: none;
      max-width: calc(100vw - 42em); overflow: hidden; white-space: nowrap;
      font: var(--jp-ui-font-size1) / 27px var(--jp-ui-font-family);
      color: var(--jp-ui-font-color1)`;
    document.body.append(banner);
  }, 200);
}</script></body>"""


class ResumeHandler(LabHandler):
    @authenticated
    def get(self, *_args: Any, **_kwargs: Any) -> None:
        root = Path(self.contents_manager.root_dir)
        progress = read_progress(find_course_directory(root))
        if (saved_lesson := progress.find_last_saved()) is None:
            return self.redirect(f"{self.base_url}lab")
        score = progress.compute_score(saved_lesson.lesson)
        self.script_arguments = {
            "url": f"{self.base_url}lab/tree/{saved_lesson.get_link(root)}",
            "fileName": saved_lesson.path.name,
            "status": f"Resumed {saved_lesson.lesson} with {score}",
        }
        super().get("lab", None, f"/tree/{saved_lesson.path.relative_to(root).as_posix()}")

    def render_template(self, name: str, **variables: Any) -> str:
        html = super().render_template(name, **variables)
        if name != "index.html":
            return html
        return html.replace("</body>", RESUME_SCRIPT % json_encode(self.script_arguments))


default_handlers = [("/resume", ResumeHandler, {"name": "lab"})]
