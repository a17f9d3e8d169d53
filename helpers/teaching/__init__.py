"""How a figure, an explorer, an exercise and a quiz work. Nothing here knows any lesson."""

from typing import TYPE_CHECKING

from helpers._lazy import export_names

if TYPE_CHECKING:  # For type checkers and editors, which do not run `export_names`.
    from helpers.teaching.animation import animate as animate
    from helpers.teaching.explorer import explore as explore
    from helpers.teaching.explorer import slider as slider
    from helpers.teaching.figure import show as show
    from helpers.teaching.lesson import Lesson as Lesson
    from helpers.teaching.source import show_source as show_source

export_names(
    __name__,
    show="figure",
    show_source="source",
    animate="animation",
    explore="explorer",
    slider="explorer",
    Lesson="lesson",
)
