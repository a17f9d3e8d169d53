"""Font fallback: labels in any script, drawn with the installed fonts."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.text import Text

DEFAULT_FAMILY = "DejaVu Sans"


@cache
def _list_installed_fonts() -> list[font_manager.FontEntry]:
    """Return the fonts, regular weights first. Matplotlib's cache lacks newer ones."""
    manager = font_manager.fontManager
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
        with suppress(OSError, RuntimeError):  # Not every font can be scaled, or read.
            manager.addfont(path)
    # A "last resort" font has a box for every character.
    fonts = [
        font for font in manager.ttflist if "lastresort" not in font.name.replace(" ", "").lower()
    ]
    return sorted(fonts, key=lambda font: (font.weight != 400, "Sans" not in font.name, font.name))


def _has_glyph(path: str, character: str) -> bool:
    with suppress(OSError, RuntimeError):  # The font may have been removed since it was listed.
        return font_manager.get_font(path).get_char_index(ord(character)) != 0
    return False


@cache
def _find_family(character: str) -> str | None:
    if not character.isprintable() or _has_glyph(font_manager.findfont(DEFAULT_FAMILY), character):
        return DEFAULT_FAMILY
    return next(
        (font.name for font in _list_installed_fonts() if _has_glyph(font.fname, character)), None
    )


@cache
def _print_missing_font_notice() -> None:
    print(
        "This computer has no font for some characters in your labels, so figures show boxes "
        "for them. No result is affected. To see them, install a font for that script, such as "
        "one of the free Noto fonts, and restart the kernel."
    )


def _iter_descendants(artist: Artist) -> Iterator[Artist]:
    """Yield `artist` and its descendants. `findobj` would build every tick, which is slow."""
    yield artist
    if isinstance(artist, Axis):
        if artist.units is not None:
            artist.get_ticklabels()  # Names of categories reach their ticks only when asked for.
        children = [artist.label, artist.offsetText, *artist.majorTicks, *artist.minorTicks]
    else:
        children = artist.get_children()
    for child in children:
        yield from _iter_descendants(child)


def assign_fonts(root: Artist) -> bool:
    """Give each text the fonts that its characters need, and return whether all have one."""
    has_all_glyphs = True
    for text in (artist for artist in _iter_descendants(root) if isinstance(artist, Text)):
        families = {_find_family(character) for character in text.get_text()}
        has_all_glyphs &= None not in families
        fallback_families = set(filter(None, families)) - {DEFAULT_FAMILY, *text.get_fontfamily()}
        if fallback_families:
            text.set_fontfamily([*text.get_fontfamily(), *sorted(fallback_families)])
    if not has_all_glyphs:
        _print_missing_font_notice()
    return has_all_glyphs


@contextmanager
def suppress_font_warnings() -> Iterator[None]:
    """Suppress the warnings for missing glyphs, and for fonts that have only one weight."""

    def should_log_record(record: logging.LogRecord) -> bool:
        return "font weight" not in record.getMessage()

    logger = logging.getLogger(font_manager.__name__)
    logger.addFilter(should_log_record)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings(
                "ignore", "Glyph .* missing|Matplotlib currently does not support"
            )
            yield
    finally:
        logger.removeFilter(should_log_record)
