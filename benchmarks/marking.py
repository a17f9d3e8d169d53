"""Compare `mark` on simulated submissions with executing the same notebooks sequentially."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import pandas as pd
from nbclient import NotebookClient

from benchmarks.timing import Report
from helpers.exercises import get_lesson
from pca_lda_course import notebooks
from pca_lda_course.course import SOURCE_DIRECTORY

LESSONS = ["02_pca_from_scratch", "03_lda_from_scratch", "05_pca_vs_lda", "06_qda"]
STUDENT_COUNT = 4


def make_submission(lesson: str, has_mistakes: bool) -> nbformat.NotebookNode:
    """Return `lesson` with every problem answered. `has_mistakes` swaps an `axis` argument."""
    notebook = nbformat.read(SOURCE_DIRECTORY / "notebooks" / f"{lesson}.ipynb", as_version=4)
    exercises, tasks = get_lesson(lesson).exercises, get_lesson(lesson).tasks
    for cell in notebooks.get_problem_cells(notebook):
        [name] = notebooks.CHECK_CALL_PATTERN.findall(cell.source)
        if name in tasks:
            cell.source = tasks[name].source
        else:
            answer = exercises[name].source.replace("axis=0", "axis=1", int(has_mistakes))
            cell.source = f"{answer}\ncheck({name})"
    return notebook


def run_benchmark() -> Report:
    submissions = [
        make_submission(lesson, student_index % 2 == 1)
        for student_index in range(STUDENT_COUNT)
        for lesson in LESSONS
    ]
    with tempfile.TemporaryDirectory() as directory:
        for index, notebook in enumerate(submissions):
            nbformat.write(notebook, Path(directory, f"{index}.ipynb"))
        command = [
            sys.executable,
            "-c",
            "from pca_lda_course.cli import main; main()",
            "mark",
            ".",
        ]
        start_time = time.perf_counter()
        subprocess.run(command, cwd=directory, check=True, capture_output=True)
        mark_end_time = time.perf_counter()
        for notebook in submissions:
            client = NotebookClient(notebook, resources={"metadata": {"path": directory}})
            client.execute(stderr=subprocess.DEVNULL)
        mark_seconds, full_run_seconds = (
            mark_end_time - start_time,
            time.perf_counter() - mark_end_time,
        )
    row = {
        "mark, seconds": mark_seconds,
        "whole, seconds": full_run_seconds,
        "ratio": full_run_seconds / mark_seconds,
    }
    yield "Marking", pd.DataFrame([row], [f"{len(submissions)} notebooks"])
