"""`pca-lda-course mark`: mark a directory of notebooks, and write two tables."""

import argparse
import os
import re
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from helpers._files import escape_formula, write_unique_file
from pca_lda_course.course import check_writable
from pca_lda_course.marking.execution import Mark
from pca_lda_course.marking.notebook import mark_notebook
from pca_lda_course.notebooks import is_hidden

MAX_WORKER_COUNT = 4  # Each may take 2 GB.
OUTPUT_FILE_PATTERN = re.compile(r"(marks|mistakes)(-\d+)?\.csv")
SECURITY_WARNING = (
    "This runs the students' code on this computer, with your permissions. "
    "Mark only notebooks that you trust, or use a spare account or a virtual machine."
)


def main(arguments: list[str]) -> None:
    options = _parse_arguments(arguments)
    try:
        check_writable(options.output)
    except OSError as error:
        sys.exit(f"Cannot write in {options.output}: {error.strerror}. Choose another --output.")
    print(SECURITY_WARNING, end="\n\n", flush=True)

    stop_event = threading.Event()
    # Ctrl+C only asks the work to stop, so that the marks so far are still saved.
    previous_handler = signal.signal(signal.SIGINT, lambda *_: stop_event.set())
    try:
        _write_report(_mark_files(options, stop_event), options.output)
    finally:
        signal.signal(signal.SIGINT, previous_handler)
    if stop_event.is_set():
        print("Interrupted. What was not reached is listed as `not marked`.")
        sys.exit(128 + signal.SIGINT)


def _mark_files(options: argparse.Namespace, stop_event: threading.Event) -> list[tuple[str, ...]]:
    rows = []
    with ThreadPoolExecutor(min(os.process_cpu_count() or 1, MAX_WORKER_COUNT)) as pool:
        results = pool.map(
            lambda path: mark_notebook(path, options.timeout, stop_event), options.files
        )
        progress_bar = tqdm(results, "Marking", len(options.files), leave=False, unit="file")
        for marks, path in zip(progress_bar, options.files):
            submission = path.relative_to(options.directory).as_posix()
            if not stop_event.is_set():
                progress_bar.write(f"{submission}: {_format_summary(marks)}")
                sys.stdout.flush()
            rows += [(submission, *mark) for mark in marks]
    return rows


def _write_report(rows: list[tuple[str, ...]], output_directory: Path) -> None:
    table = pd.DataFrame(rows, columns=["submission", *Mark._fields])
    mistake_counts = count_mistakes(table)
    if not mistake_counts.empty:
        print(f"\nCommonest mistakes:\n{mistake_counts.head(10).to_string(index=False)}")
    print(f"\nMarks:    {_save_table(table, output_directory / 'marks.csv')}")
    print(f"Mistakes: {_save_table(mistake_counts, output_directory / 'mistakes.csv')}")


def _parse_arguments(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="pca-lda-course mark",
        description="Write a table of who passed which exercise, and one of the commonest "
        f"mistakes. No submission is changed. {SECURITY_WARNING}",
    )
    parser.add_argument(
        "directory", type=Path, help="the notebooks, under any names and subdirectories"
    )
    parser.add_argument(
        "--output", type=Path, default="results", help="the tables' directory (default: results)"
    )
    parser.add_argument(
        "--timeout",
        type=float,
        default=30,
        help="the seconds that one cell may take (default: 30)",
    )
    options = parser.parse_args(arguments)
    if not options.timeout > 0:
        parser.error(f"--timeout must be greater than 0; got {options.timeout:g}.")
    if not options.directory.is_dir():
        parser.error(f"{options.directory} is not a directory. If it is a zip, unpack it first.")
    options.files = find_files(options.directory)
    if not options.files:
        parser.error(f"{options.directory} holds no .ipynb files.")
    return options


def find_files(directory: Path) -> list[Path]:
    return sorted(
        path
        for path in directory.rglob("*")
        if path.is_file()
        and not is_hidden(path, directory)
        and not OUTPUT_FILE_PATTERN.fullmatch(path.name)
    )


def count_mistakes(marks: pd.DataFrame) -> pd.DataFrame:
    marks_with_mistake = marks[marks["mistake"] != ""]
    counts = marks_with_mistake.groupby(["lesson", "exercise", "mistake"]).size()
    return counts.sort_values(ascending=False, kind="stable").reset_index(name="submissions")


def _format_summary(marks: list[Mark]) -> str:
    if not marks[0].lesson:
        return f"not marked. {marks[0].detail}"
    passed_count = sum(mark.status == "passed" for mark in marks)
    lessons = ", ".join(dict.fromkeys(mark.lesson for mark in marks))
    return f"{passed_count} of {len(marks)} passed in {lessons}"


def _save_table(table: pd.DataFrame, path: Path) -> Path:
    text = table.map(escape_formula).to_csv(index=False, lineterminator="\r\n")
    # The byte-order mark tells Excel that the text is UTF-8.
    return write_unique_file(path, text.encode("utf-8-sig", errors="replace"))
