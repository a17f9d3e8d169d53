"""The `pca-lda-course` command."""

import argparse
import io
import os
import sys
from pathlib import Path
from urllib.parse import quote

from pca_lda_course import course
from pca_lda_course.contents import LESSONS
from pca_lda_course.progress import Progress, read_progress

# The kernel specification and JupyterLab's default settings. binder/start names it too.
JUPYTER_DIRECTORY = Path(__file__).with_name("jupyter")
# Settings that hold absolute URLs, which are wrong behind the URL prefix of Binder or a hub.
LOCAL_CONFIG_DIRECTORY = JUPYTER_DIRECTORY / "local"

USAGE = """\
pca-lda-course [JUPYTERLAB OPTION ...]
       pca-lda-course fresh LESSON
       pca-lda-course mark DIRECTORY
       pca-lda-course refresh [NOTEBOOK ...]"""

DESCRIPTION = f"""\
Open the course in JupyterLab, where you left off, and list what you have passed.

In a checkout, this opens the checkout's own lessons. Installed from a wheel or a
git URL, it first copies the lessons, data and docs into ./{course.COPY_DIRECTORY_NAME}.
Start it from the same directory, or from inside the copy, to carry on: missing
files are restored, and no file is ever overwritten.

  fresh LESSON    put an unedited copy of a lesson beside yours, as in: fresh 2
  mark DIRECTORY  for teachers: run and mark students' notebooks (see mark --help)
  refresh         for authors: re-run lessons and save their outputs

Any other argument is passed to JupyterLab, such as --no-browser or --port=8890."""


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):  # The console's encoding may not cover a path.
        sys.stdout.reconfigure(errors="backslashreplace")
    match arguments:
        # Subcommands are imported on demand, so that --help is quick.
        case ["mark", *subcommand_arguments]:
            from pca_lda_course.marking import command

            command.main(subcommand_arguments)
        case ["refresh", *subcommand_arguments]:
            from pca_lda_course import refresh

            refresh.main(subcommand_arguments)
        case ["fresh", *subcommand_arguments]:
            run_fresh(subcommand_arguments)
        case _:
            launch_lab(arguments)


def launch_lab(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        usage=USAGE,
        description=DESCRIPTION,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument(
        "--notebook-dir",
        "--ServerApp.root_dir",
        type=lambda text: Path(text).expanduser().resolve(),
        metavar="DIRECTORY",
        help="look for the lessons here, and make it the root of JupyterLab's file browser",
    )
    options, lab_arguments = parser.parse_known_args(arguments)
    directory = course.find_course_directory(options.notebook_dir or Path.cwd())
    root, lessons_directory = options.notebook_dir or directory, directory / "notebooks"
    if not lessons_directory.is_relative_to(root):
        parser.error(f"--notebook-dir must contain {lessons_directory}; got {root}")
    prepare_directory(directory)
    course.trust_lessons(course.get_lesson_names())
    print(f"Your lessons are in {lessons_directory}")
    progress = read_progress(directory)
    print_progress(progress, directory)
    if progress.find_last_saved():
        page_options = [
            "--LabApp.default_url=/resume",
            f"--ServerApp.extra_services={__package__}.resume",
        ]
    else:
        first_lesson = course.get_lesson_path(LESSONS[0], directory).relative_to(root)
        page_options = [f"--LabApp.default_url=/lab/tree/{quote(first_lesson.as_posix())}"]
    for name, directories in {
        "JUPYTER_PATH": [JUPYTER_DIRECTORY],
        "JUPYTER_CONFIG_PATH": [JUPYTER_DIRECTORY, LOCAL_CONFIG_DIRECTORY],
    }.items():
        entries = [os.environ.get(name), *map(str, directories)]  # The user's own come first.
        os.environ[name] = os.pathsep.join(filter(None, entries))

    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={root}",
            *page_options,
            f"--ServerApp.extra_services={__package__}.cheat_sheet",
            f"--ServerApp.extra_static_paths={JUPYTER_DIRECTORY / 'static'}",
            *lab_arguments,
        ]
    )


def print_progress(progress: Progress, directory: Path) -> None:
    """Print the scores, and the lessons that are corrupt or outdated, with the remedy."""
    for lesson, score in progress.compute_started_scores().items():
        print(f"  {lesson:32} {score}")
    lesson_by_path = {
        course.get_lesson_path(name, directory): name for name in course.get_lesson_names()
    }
    for path in progress.corrupt_paths:
        print(f"{path.name} is damaged, and Jupyter cannot open it.")
        if path in lesson_by_path:
            lesson_id = course.get_lesson_id(lesson_by_path[path])
            print(f"  For a new copy: pca-lda-course fresh {lesson_id}")
        print('  To recover your work, see "A damaged lesson" in docs/troubleshooting.md')
    if lesson_ids := list(map(course.get_lesson_id, progress.find_outdated_lessons())):
        print(f"Updated since your copy: {', '.join(lesson_ids)}.")
        print(f"  To get the new version beside yours: pca-lda-course fresh {lesson_ids[0]}")
    if saved_lesson := progress.find_last_saved():
        print(f"Carrying on in {saved_lesson.path.name}")
    sys.stdout.flush()


def run_fresh(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="pca-lda-course fresh", description="Put an unedited copy of a lesson beside yours."
    )
    parser.add_argument("lesson", help="its number or name, such as 2, 3b or the_audit")
    try:
        lesson = course.resolve_lesson(parser.parse_args(arguments).lesson)
    except LookupError as error:
        parser.error(str(error))
    directory = course.find_course_directory(Path.cwd())
    prepare_directory(directory)
    try:
        print(f"A fresh copy is in {course.create_fresh_copy(lesson, directory)}")
    except (LookupError, OSError) as error:
        sys.exit(f"Cannot make a fresh copy: {error}")


def prepare_directory(directory: Path) -> None:
    """Restore the files that `directory` lacks, and exit if it is not writable."""
    try:
        if not course.IS_CHECKOUT and (file_count := course.copy_missing_files(directory)):
            print(f"Copied {file_count} of the course's files into {directory}")
        course.check_writable(directory / "notebooks")
        course.back_up_lessons()
    except OSError as error:
        sys.exit(
            f"Cannot write in {directory}: {error.strerror}. Your work could not be saved there. "
            "Start the course in a writable directory, such as your home directory."
        )
