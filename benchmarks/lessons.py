"""Measure each lesson's run time, memory and slider redraw times in a new process."""

import io
import json
import subprocess
import time
from threading import Event, Thread
from typing import Any

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import psutil
from nbclient import NotebookClient

from benchmarks.timing import Report, time_interleaved
from helpers.teaching.explorer import Explorer
from pca_lda_course.course import SOURCE_DIRECTORY, get_lesson_names

RedrawRatios = dict[str, float]  # By slider, its median redraw time over that of a plain frame.

POSITION_COUNT = 12
# Added as a last cell. The kernel's own clock leaves out the browser's part of a redraw.
PROBE_SOURCE = f"""import sys
sys.path.insert(0, {str(SOURCE_DIRECTORY)!r})
from benchmarks.lessons import time_sliders
time_sliders(dict(globals()))"""


def draw_baseline_frame() -> None:
    """Create and save a default figure with 200 scattered points: the unit of redraw time."""
    figure, ax = plt.subplots()
    ax.scatter(*np.random.default_rng(0).normal(size=(2, 200)))
    figure.savefig(io.BytesIO(), format="png")
    plt.close(figure)


def time_sliders(variables: dict[str, Any]) -> None:
    """Move every slider from end to end, and print its redraw time over a plain frame's."""
    redraw_ratios: RedrawRatios = {}
    explorers = {name: value for name, value in variables.items() if isinstance(value, Explorer)}
    for name, explorer in explorers.items():
        for label, control in explorer.controls.items():
            redraw_seconds = []
            for index in np.linspace(
                0, len(control.options) - 1, POSITION_COUNT, dtype=int
            ).tolist():
                if index != control.index:
                    start_time = time.process_time()
                    control.index = index
                    redraw_seconds.append(time.process_time() - start_time)
            [baseline_seconds] = time_interleaved(draw_baseline_frame, clock=time.process_time)
            redraw_ratios[f"{name}: {label}"] = np.median(redraw_seconds) / baseline_seconds
    print(json.dumps(redraw_ratios))


class MemoryMonitor(Thread):
    """Records the peak resident memory of any child process, sampled every 10 ms."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.peak_bytes, self.stop_event = 0, Event()

    def run(self) -> None:
        kernel_processes = psutil.Process().children(recursive=True)
        while not self.stop_event.wait(0.01):
            self.peak_bytes = max(
                self.peak_bytes, *(process.memory_info().rss for process in kernel_processes)
            )


def run_lesson(lesson: str) -> tuple[dict[str, float], RedrawRatios]:
    """Return the run time, peak memory and file size of `lesson`, and its redraw ratios."""
    path = SOURCE_DIRECTORY / "notebooks" / f"{lesson}.ipynb"
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(notebook, resources={"metadata": {"path": path.parent}})
    client.reset_execution_trackers()
    start_time = time.perf_counter()
    with client.setup_kernel(stderr=subprocess.DEVNULL):
        (memory_monitor := MemoryMonitor()).start()
        for index, cell in enumerate(notebook.cells):
            client.execute_cell(cell, index)
        elapsed_seconds = time.perf_counter() - start_time
        memory_monitor.stop_event.set()
        notebook.cells.append(probe_cell := nbformat.v4.new_code_cell(PROBE_SOURCE))
        client.execute_cell(probe_cell, len(notebook.cells) - 1)
    resource_usage = {
        "seconds": elapsed_seconds,
        "peak MB": memory_monitor.peak_bytes / 1e6,
        "saved MB": path.stat().st_size / 1e6,
    }
    return resource_usage, json.loads(probe_cell.outputs[-1].text.splitlines()[-1])


def run_benchmark() -> Report:
    resource_usage: dict[str, dict[str, float]] = {}
    redraw_ratios: dict[str, float] = {}
    for lesson in get_lesson_names():
        resource_usage[lesson], ratios = run_lesson(lesson)
        redraw_ratios |= {f"{lesson.split('_')[0]} {name}": ratio for name, ratio in ratios.items()}
    table = pd.DataFrame(resource_usage).T
    table.loc["all"] = table.agg({"seconds": "sum", "peak MB": "max", "saved MB": "sum"})
    yield "Lessons", table
    percentages = 100 * pd.Series(redraw_ratios).sort_values(ascending=False)
    percentages["median slider"] = percentages.median()
    yield "Median redraw time", percentages.to_frame("% of a plain frame")
