"""Match names to columns, and format values for messages."""

import unicodedata
from collections.abc import Collection
from difflib import get_close_matches

import pandas as pd


def fold_spelling(text: object) -> str:
    """Return `text` without case, whitespace or a final full stop, for comparing spellings."""
    return "".join(unicodedata.normalize("NFKC", str(text)).casefold().split()).removesuffix(".")


def find_column(table: pd.DataFrame, name: object, context: str, advice: str = "") -> str:
    """Return the column that matches `name`, or raise a ValueError that suggests the closest."""
    if str(name) in table.columns:
        return str(name)
    key = fold_spelling(name)
    matches = [column for column in table.columns if fold_spelling(column) == key]
    if len(matches) == 1:
        return matches[0]
    names_by_key = {fold_spelling(column): column for column in table.columns}
    close_keys = [candidate for candidate in names_by_key if candidate.startswith(key)]
    close_keys = close_keys or get_close_matches(key, names_by_key, n=1, cutoff=0.5)
    suggestion = f" Did you mean {names_by_key[close_keys[0]]!r}?" if close_keys else ""
    raise ValueError(
        f"There is no column {name!r} {context}.{suggestion}{advice} "
        f"The columns are {format_items(table.columns)}."
    )


def format_items(items: Collection[object], max_count: int = 20) -> str:
    """Return the first `max_count` items, and the number of the others."""
    head_items = pd.Index(list(items)[:max_count]).tolist()
    remainder_text = f" and {len(items) - max_count:,} more" if len(items) > max_count else ""
    return ", ".join(map(repr, head_items)) + remainder_text


def format_cells(cells: pd.Series) -> str:
    """Return the first values of `cells`, and their row numbers."""
    noun = "row" if len(cells) == 1 else "rows"
    return f"{format_items(cells.unique(), 5)} ({noun} {format_items(cells.index, 5)})"


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_p_value(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def format_p_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Return `table` with its p-values as text, as journals print them."""
    text_columns = {
        name: [format_p_value(p).lstrip("p =") if p >= 0 else "" for p in table[name]]
        for name in table.columns.intersection(["p_value", "p_holm"])
    }
    return table.assign(**text_columns)


def number_rows(table: pd.DataFrame) -> pd.DataFrame:
    """Return `table` indexed from 1. An index of names or dates becomes a column."""
    if table.index.dtype.kind in "OM":
        table = table.reset_index(names=[name or "row name" for name in table.index.names])
    return table.rename(columns=str).set_axis(pd.RangeIndex(1, len(table) + 1, name="row"))


def to_text(column: pd.Series) -> pd.Series:
    """Return `column` as strings, so that 3, 3.0 and " 3" are equal."""
    text = column.astype("str").str.strip()
    if column.dtype.kind == "f":
        text = text.str.removesuffix(".0")
    return text.mask(text == "")


def to_text_columns(table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({name: to_text(column) for name, column in table.items()}, table.index)
