"""Render check results and quizzes as HTML. `<details>` needs neither a kernel nor a script."""

import re
from collections.abc import Sequence
from html import escape

from helpers.teaching.checker.problem import CheckResult, Problem
from helpers.teaching.quiz import Option

# Progress is read from these words in saved notebooks, so they must not change.
HEADINGS = {
    "passed": ("Correct.", "#009E73"),
    "wrong": ("Not yet.", "#D55E00"),
    "not attempted": ("Not attempted yet.", "#999999"),
}


def render_feedback(problem: Problem, result: CheckResult) -> dict[str, str]:
    """Return a MIME bundle of `result`, then the hint, the plan and the solution, nested."""
    heading, colour = HEADINGS[result.status]
    help_html = _render_details("Solution", _render_code(problem.source)) if problem.source else ""
    if result.status != "passed":
        if problem.plan:
            plan_html = "".join(f"<li>{_render_text(step)}</li>" for step in problem.plan)
            help_html = _render_details("Still stuck? The plan", f"<ol>{plan_html}</ol>{help_html}")
        if problem.hint:
            help_html = _render_details("Hint", f"<p>{_render_text(problem.hint)}</p>{help_html}")
    message, _, example = result.message.partition("\n```\n")
    body = f"<p><b>{heading}</b> {_render_text(message)}</p>"
    body += _render_code(example.removesuffix("\n```")) if example else ""
    return _render_box(body + help_html, colour, f"{heading} {result.message}")


def render_quiz(question: str, options: Sequence[Option]) -> dict[str, str]:
    body = f"<p><b>Quiz.</b> {_render_text(question)} <i>Decide, then click your answer.</i></p>"
    for option in options:
        heading = "Right." if option.is_correct else "Not quite."
        explanation_html = f"<p><b>{heading}</b> {_render_text(option.explanation)}</p>"
        body += _render_details(_render_text(option.text), explanation_html)
    return _render_box(body, "#0072B2", f"Quiz. {question}")


def _render_text(text: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(text)).replace("\n", "<br>")


def _render_code(text: str) -> str:
    return f"<pre><code>{escape(text)}</code></pre>"


def _render_details(summary: str, content: str) -> str:
    return (
        f'<details style="margin:0.3em 0"><summary style="cursor:pointer">{summary}</summary>'
        f'<div style="margin:0.3em 1.2em">{content}</div></details>'
    )


def _render_box(body: str, colour: str, plain_text: str) -> dict[str, str]:
    style = f"border-left:4px solid {colour};padding:0.2em 1em;max-width:52em"
    # The classes keep MathJax away from a "$" in a learner's error message.
    html = f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{body}</div>'
    return {"text/html": html, "text/plain": plain_text}
