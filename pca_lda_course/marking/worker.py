"""Run a submission in a process that is replaced when the student's code hangs or kills it."""

import contextlib
import importlib
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import psutil
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from helpers import teaching
from helpers.exercises import get_module_name
from helpers.teaching.checker.exception_hints import TIMEOUT
from pca_lda_course.course import SOURCE_DIRECTORY, get_lesson_names
from pca_lda_course.marking.execution import Failure, Mark, SubmissionRunner, open_shell
from pca_lda_course.marking.submission import Submission

MAX_MEMORY_BYTES = 2 * 2**30
STARTUP_TIMEOUT_SECONDS = 120
POLL_INTERVAL_SECONDS = 0.1
PRELOADED_MODULES = [
    *(f"helpers.{name}" for name in ("pca", "lda", "qda", "compare", "datasets", "plots")),
    *(f"helpers.exercises.{get_module_name(name)}" for name in get_lesson_names()),
    *(f"sklearn.{name}" for name in ("discriminant_analysis", "ensemble", "neighbors")),
    "helpers.teaching.explorer",
    "seaborn",
]

# On Linux the imports are done once, and each worker is forked from the process that did them.
CONTEXT: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
if sys.platform == "linux":
    CONTEXT.set_forkserver_preload([__name__, *PRELOADED_MODULES])


class WorkerFailure(Exception):
    """The worker crashed or exceeded a limit. The arguments are those of `Failure`."""


class MarkingInterrupted(Exception):
    """`stop_event` was set before the submission was marked."""


def run_submission(
    submission: Submission, timeout_seconds: float, stop_event: threading.Event
) -> list[Mark]:
    """Return the marks. After a step ends its worker, a new worker runs all the other steps."""
    aborted_steps: dict[str, Failure] = {}
    while True:
        step = None
        with _start_worker(submission, aborted_steps) as (process, connection):
            try:
                message = _receive_message(process, connection, STARTUP_TIMEOUT_SECONDS, stop_event)
                while isinstance(message, str):
                    step = message
                    message = _receive_message(process, connection, timeout_seconds, stop_event)
                return message
            except WorkerFailure as error:
                if stop_event.is_set():  # Ctrl+C also reaches a worker that is still starting.
                    raise MarkingInterrupted from None
                if step is None or step in aborted_steps:
                    raise
                name, description = error.args
                aborted_steps[step] = Failure(name, f"{description} It was running {step}.")


@contextlib.contextmanager
def _start_worker(
    submission: Submission, aborted_steps: dict[str, Failure]
) -> Iterator[tuple[Any, Any]]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        shutil.copytree(SOURCE_DIRECTORY / "data", Path(directory, "data"))
        (working_directory := Path(directory, "notebooks")).mkdir()
        receiver, sender = CONTEXT.Pipe(duplex=False)
        arguments = submission, aborted_steps, working_directory, sender
        process = CONTEXT.Process(target=_run_worker, args=arguments)
        with receiver:
            with sender:
                process.start()
            try:
                yield process, receiver
            finally:
                for tree_process in _get_process_tree(process):
                    with contextlib.suppress(psutil.Error):
                        tree_process.kill()
                process.join()


def _run_worker(
    submission: Submission, aborted_steps: dict[str, Failure], directory: Path, sender: Any
) -> None:
    """Send the name of each step as it starts, and then the list of marks."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The command handles Ctrl+C.
    # threadpoolctl limits only the libraries that are loaded, and `spawn` preloads none.
    for name in PRELOADED_MODULES:
        importlib.import_module(name)
    threadpool_limits(1)  # The other cores are marking other notebooks.
    tqdm.set_lock(threading.RLock())  # Its default lock leaks a semaphore when this is killed.
    os.chdir(directory)
    sys.path.append(str(directory))  # As in a kernel, for modules that the notebook writes.
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    warnings.simplefilter("ignore")
    _disable_rendering()
    with open_shell() as shell:
        runner = SubmissionRunner(submission, shell, sender.send, aborted_steps)
        sender.send(runner.run_cells())


def _disable_rendering() -> None:
    """Replace the course's display functions, whose images no check reads, in this process."""
    vars(teaching).update(
        show=lambda drawing, *args, **kwargs: plt.close(drawing.get_figure(root=True)),
        explore=lambda *args, **kwargs: lambda draw: draw,
        animate=lambda *args, **kwargs: lambda draw: None,
    )


def _receive_message(
    process: Any, connection: Any, timeout_seconds: float, stop_event: threading.Event
) -> Any:
    deadline = time.monotonic() + timeout_seconds
    try:
        while not stop_event.is_set():
            if connection.poll(POLL_INTERVAL_SECONDS):
                return connection.recv()
            if time.monotonic() > deadline:
                raise WorkerFailure(TIMEOUT.name, f"Stopped after {timeout_seconds:g} seconds.")
            if _get_memory_bytes(process) > MAX_MEMORY_BYTES:
                description = f"Stopped at {MAX_MEMORY_BYTES / 2**30:g} GB."
                raise WorkerFailure("memory limit", description)
    except EOFError, OSError:
        raise WorkerFailure("crash", "The Python process ended.") from None
    raise MarkingInterrupted


def _get_process_tree(process: Any) -> list[psutil.Process]:
    # On Windows a virtual environment's Python is a launcher, with the interpreter as its child.
    try:
        root = psutil.Process(process.pid)
        return [*root.children(recursive=True), root]
    except psutil.Error:
        return []


def _get_memory_bytes(process: Any) -> int:
    try:
        return max(
            (tree_process.memory_info().rss for tree_process in _get_process_tree(process)),
            default=0,
        )
    except psutil.Error:
        return 0
