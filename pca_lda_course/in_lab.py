"""The output of notebooks/my_progress.ipynb."""

from pathlib import Path
from urllib.parse import quote

import ipywidgets
from IPython.display import Markdown, display

from pca_lda_course import course
from pca_lda_course.progress import read_progress


def show_progress() -> None:
    """Display a table of what has been passed, with a link to where each lesson was left."""
    directory = course.find_course_directory(Path.cwd())
    progress, root = read_progress(directory), directory / "notebooks"
    paragraphs = []
    if last_saved_lesson := progress.find_last_saved():
        paragraphs.append(
            f"**[Carry on in {last_saved_lesson.lesson}]({last_saved_lesson.get_link(root)})**"
        )
    for path in progress.corrupt_paths:
        paragraphs.append(
            f"`{path.name}` is damaged and cannot be opened. Take a fresh copy below."
        )
    if outdated_lessons := progress.find_outdated_lessons():
        paragraphs.append(
            f"Updated since your copy: {', '.join(outdated_lessons)}. "
            "A fresh copy, below, is the new version. Your passes still count."
        )
    rows = ["| Lesson | Progress | Still to do |", "| :-- | :-- | :-- |"]
    for lesson in course.get_lesson_names():
        score, saved_lesson = progress.compute_score(lesson), progress.find_last_saved(lesson)
        url = saved_lesson.get_link(root) if saved_lesson else f"{lesson}.ipynb"
        remaining_text = ", ".join(f"`{name}`" for name in score.remaining_names) or "nothing"
        is_started = saved_lesson or score.passed_names
        rows.append(
            f"| [{lesson}]({url}) | {score} | {remaining_text if is_started else 'not begun'} |"
        )
    display(Markdown("\n\n".join([*paragraphs, "\n".join(rows)])))


def fresh(lesson: int | str | None = None) -> None:
    """Link to an unedited copy of `lesson`. Without `lesson`, display a menu and a button."""
    if lesson is not None:
        display(_create_copy_link(lesson))
        return
    dropdown = ipywidgets.Dropdown(options=course.get_lesson_names(), description="Lesson")
    button = ipywidgets.Button(description="Make a fresh copy")
    output = ipywidgets.Output()

    def handle_click(_button: ipywidgets.Button) -> None:
        output.outputs = ()
        output.append_display_data(_create_copy_link(dropdown.value))

    button.on_click(handle_click)
    display(ipywidgets.VBox([ipywidgets.HBox([dropdown, button]), output]))


def _create_copy_link(lesson: int | str) -> Markdown:
    directory = course.find_course_directory(Path.cwd())
    try:
        path = course.create_fresh_copy(course.resolve_lesson(lesson), directory)
    except (LookupError, OSError) as error:
        return Markdown(f"Cannot make a fresh copy: {error}")
    url = quote(path.relative_to(directory / "notebooks").as_posix())
    return Markdown(f"**[Open the fresh copy, `{path.name}`]({url})**")
