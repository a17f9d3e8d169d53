"""Parse the text of a cell: missing-value markers, numbers and their units."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta

import numpy as np
import pandas as pd

ALWAYS_NA_VALUES = {"", "NaN", "nan", "#N/A", "<NA>"}
NA_VALUES = ALWAYS_NA_VALUES | {"NA", "N/A", "n/a", "na", "n.a.", "NAN", "NULL", "null", "None"}
NA_VALUES |= {"?", ".", "..", "-", "--", "–", "—", "−"}
UNIT_PATTERN = (
    r"[%‰$€£¥₹]|° ?[CF]?|[pnµμumcdk]?(?:[mglL]|mol|Hz|Pa)[²³23]?|[nµμum]M|m?s|h|min|pp[mb]|lbs?"
)
AMBIGUOUS_NUMBER_REGEX = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # 3,750 is 3.75 or 3750

# The typographic minus, and full-width signs and digits.
_ASCII_TRANSLATION = str.maketrans("−–－＋．０１２３４５６７８９", "---+.0123456789")
_ACCOUNTING_NEGATIVE_REGEX = re.compile(r"\((.*\d[.,]\d.*)\)|(.*\d[.,]\d+)-")
# Any word after a space may be a unit, but only a known unit without a space: 2B is an identifier.
_QUANTITY_REGEX = re.compile(
    r"([+-]?)([$€£¥₹]|[A-Z]{3} (?=.*[.,]))? ?([+-]?[.,]?\d(?:[\d.,'’]| \d)*(?:[eE][+-]?\d+)?)"
    rf"( ?(?:{UNIT_PATTERN})(?:/\w+)?| (?![AP]M$|[A-Z][a-z]{{2}})[^\W\d][\w/²³]{{0,11}})?"
)
_NUMBER_REGEX_BY_DECIMAL = {
    decimal: re.compile(
        rf"[+-]?((\d+[{decimal}]?\d*|[{decimal}]\d+)([eE][+-]?\d+)?"
        rf"|[1-9]\d{{0,2}}([{thousands} '’]\d{{2,3}})*[{thousands} '’]\d{{3}}([{decimal}]\d+)?)"
    )
    for decimal, thousands in (".,", ",.")
}


def normalize_text(cell: object) -> str:
    """Return the text of `cell` in Unicode NFC, with whitespace collapsed."""
    if isinstance(cell, str):
        return " ".join(unicodedata.normalize("NFC", cell).replace("\u200b", "").split())
    if pd.isna(cell):
        return ""
    if isinstance(cell, timedelta):
        return f"{cell.total_seconds()} s"
    return str(cell).removesuffix(" 00:00:00" if isinstance(cell, datetime) else ".0")


def split_unit(text: str) -> tuple[str, str]:
    """Split "-$1,200.50" or "39.1 mm" into digits and unit. Both are empty for other text."""
    if text.lstrip("-").replace(".", "", 1).isdigit() and text.isascii():
        return text, ""
    text = text if text.isascii() else text.translate(_ASCII_TRANSLATION)
    if negative_match := _ACCOUNTING_NEGATIVE_REGEX.fullmatch(text):
        text = "-" + (negative_match[1] or negative_match[2])
    if not (match := _QUANTITY_REGEX.fullmatch(text)):
        return "", ""
    sign, currency, digits, unit = match.groups("")
    return sign + digits, (currency + unit).strip()


def is_number(text: str) -> bool:
    """Return whether `text` is a number, with or without a unit or a censoring sign (<0.1)."""
    return bool(split_unit(text.lstrip("<>≤≥ "))[0])


def _parse_number(digits: str, decimal: str) -> float:
    """Return the value of `digits` with the decimal mark `decimal`, or NaN if it is invalid."""
    if not _NUMBER_REGEX_BY_DECIMAL[decimal].fullmatch(digits):
        return np.nan
    for separator in ".,'’ ".replace(decimal, ""):
        digits = digits.replace(separator, "")
    value = float(digits.replace(",", "."))
    return value if abs(value) < np.inf else np.nan


def infer_decimal_mark(cells: Iterable[object]) -> str | None:
    """Return the decimal mark that the text in `cells` determines, or None if it is ambiguous."""
    vote_counts: Counter[str] = Counter()
    ambiguous_counts: Counter[str] = Counter()
    texts = [cell for cell in cells if isinstance(cell, str) and ("." in cell or "," in cell)]
    has_one_mark = len({".", ","}.intersection("".join(texts))) == 1
    for text in texts:
        if vote_counts and has_one_mark:
            break
        digits, unit = split_unit(normalize_text(text))
        valid_marks = [mark for mark in ".," if _NUMBER_REGEX_BY_DECIMAL[mark].fullmatch(digits)]
        if len(valid_marks) == 1 and "." in digits and "," in digits:
            return valid_marks[0]
        if len(valid_marks) == 1 or (valid_marks and unit in ("$", "£")):
            vote_counts[valid_marks[0]] += 1
        elif AMBIGUOUS_NUMBER_REGEX.fullmatch(digits):
            ambiguous_counts[digits[-4]] += 1
    # Ambiguous cells count too, so that one mistyped 2,5 cannot turn a column of 6.132 into 6132.
    return max(".,", key=(vote_counts + ambiguous_counts).__getitem__) if vote_counts else None


def parse_numbers(cells: Iterable[object], decimal: str) -> tuple[np.ndarray, str]:
    """Return each cell's value and the most frequent unit. A cell in another unit gives NaN."""
    quantities = []
    for cell in cells:
        digits, unit = split_unit(normalize_text(cell))
        quantities.append((_parse_number(digits, decimal if isinstance(cell, str) else "."), unit))
    unit_counts = Counter(unit for value, unit in quantities if abs(value) > 0 or unit)
    modal_unit = max(sorted(unit_counts), key=unit_counts.__getitem__, default="")
    values = [value if unit == modal_unit or value == 0 else np.nan for value, unit in quantities]
    return np.array(values), modal_unit


def as_numbers(column: pd.Series) -> pd.Series:
    """Return `column` as floats, with NaN where a cell is not a number."""
    if column.dtype.kind in "biuf":
        return column.astype(float)
    codes, unique_cells = pd.factorize(column.to_numpy(object), use_na_sentinel=False)
    values, _ = parse_numbers(unique_cells, infer_decimal_mark(unique_cells) or ".")
    return pd.Series(values[codes], column.index, name=column.name)
