"""Mark one submitted file, or report why it cannot be marked."""

import threading
from pathlib import Path

from pca_lda_course.marking.execution import MAX_DETAIL_LENGTH, Mark
from pca_lda_course.marking.submission import read_submission
from pca_lda_course.marking.worker import MarkingInterrupted, WorkerFailure, run_submission

INTERRUPTED_MESSAGE = "Marking was interrupted before this."


def mark_notebook(
    path: Path, timeout_seconds: float, stop_event: threading.Event | None = None
) -> list[Mark]:
    """Return a mark for each exercise and task in the file, or a single `not marked` row."""
    stop_event = stop_event or threading.Event()
    if stop_event.is_set():
        return _reject_file(INTERRUPTED_MESSAGE)
    if ".ipynb" not in path.name.lower() or path.suffix.lower() == ".zip":
        advice = "Unpack it" if path.suffix.lower() == ".zip" else "Ask for the .ipynb file"
        return _reject_file(f"Not a notebook. {advice}, and mark again.")
    try:
        submission = read_submission(path.read_bytes())
    except Exception as error:  # nbformat raises many types, depending on the damage.
        return _reject_file(f"Not a readable notebook: {error}")
    if not submission.lesson_by_problem:
        return _reject_file("It holds no exercise of any lesson.")
    try:
        return run_submission(submission, timeout_seconds, stop_event)
    except MarkingInterrupted:
        return _reject_file(INTERRUPTED_MESSAGE)
    except WorkerFailure as error:
        return _reject_file(f"The notebook could not be run. {error.args[1]}")


def _reject_file(reason: str) -> list[Mark]:
    return [Mark("", "", "not marked", detail=reason[:MAX_DETAIL_LENGTH])]
