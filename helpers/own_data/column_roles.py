"""Give each column a role, from the settings or else from its name and cells."""

import re
from collections.abc import Iterable
from enum import Enum
from typing import Any

import numpy as np
import pandas as pd

from helpers.own_data.questions import Answer, Question
from helpers.own_data.text import find_column, format_cells, format_items
from helpers.tables import as_numbers

MIN_SCREENING_ROW_COUNT = 10
DATE_PATTERN = re.compile(
    r"(\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}|\d{1,2}[- ][A-Za-z]{3,9}[- ]\d{2,4}|\d{4}-[01]\d"
    r"|[A-Za-z]{3,9} (\d{1,2}, )?(19|20)\d\d|\d{4}-?Q[1-4]|\d{1,2}:\d\d)([ T:].*)?"
)
DATE_NAME_PATTERN = re.compile(r"(?<![a-z])(date|datetime|timestamp)(?![a-z])", re.IGNORECASE)
ID_NAME_PATTERN = re.compile(r"(?<![A-Za-z])[iI][dD](?![A-Za-z])|[a-z]I[dD]$|^row ?names?$")
SERIAL_NAME_PATTERN = re.compile(
    r"(?<![a-z])(code|no|nr|number|key|serial|index|row|obs|sample|case|unnamed)\.?$", re.IGNORECASE
)


class Role(Enum):
    """Each value is the description in `Prepared.columns`."""

    MEASUREMENT = "used"
    CATEGORY = "categorical: a predictor, but not in PCA"
    LABEL = "the label"
    GROUPS = "the groups: rows that share a value share a fold"
    TIME = "the time: it orders the rows"
    FREQUENCY = "the frequency: each row is repeated that many times"
    IDENTIFIER = "left out: an identifier"
    DATE = "left out: dates or times"
    CONSTANT = "left out: constant or empty"
    SPARSE = "left out: more than half of the values are missing"
    IGNORED = "left out: named in IGNORE"
    DUPLICATE = "left out: equal to an earlier column"
    LABEL_COPY = "left out: it encodes the label"


SETTING_ROLES = {
    "ignore": Role.IGNORED,
    "ids": Role.IDENTIFIER,
    "categories": Role.CATEGORY,
    "measurements": Role.MEASUREMENT,
    "log": Role.MEASUREMENT,
    "frequency": Role.FREQUENCY,
    "groups": Role.GROUPS,
    "time": Role.TIME,
}
StatedColumns = dict[str, list[str]]  # the columns that each setting names


class Roles(dict[str, Role]):
    """The role of each column, in the table's order: as stated, or else as inferred."""

    def __init__(self, table: pd.DataFrame, label: str | None, columns: StatedColumns) -> None:
        self.stated_columns, self.stated_roles = columns, _get_stated_roles(label, columns)
        for name in table:
            self[name] = self.stated_roles.get(name) or _infer_role(table[name])

    def select_columns(self, *roles: Role) -> list[str]:
        return [name for name, role in self.items() if role in roles]

    def set_role(self, names: Iterable[str], role: Role) -> None:
        self.update(dict.fromkeys(names, role))


def resolve_columns(table: pd.DataFrame, parameter: str, names: Any) -> list[str]:
    """Return the columns that a setting names. None and False name no column."""
    if names is None or names is False or parameter == "time" and names == "row":
        return []
    if names is True:
        raise ValueError(f"{parameter.upper()} must name a column, or be None; got True.")
    if isinstance(names, str) or not isinstance(names, Iterable):
        names = [names]
    columns = [find_column(table, name, f"for {parameter.upper()}") for name in names]
    if parameter in ("time", "frequency") and len(columns) > 1:
        raise ValueError(f"{parameter.upper()} must name one column; got {columns}.")
    return columns


def resolve_label(table: pd.DataFrame, label: object) -> str:
    advice = " For PCA alone, set LABEL = None. If each sample is a column, transpose the table."
    return find_column(table, label, "for LABEL", advice)


def _get_stated_roles(label: str | None, stated_columns: StatedColumns) -> dict[str, Role]:
    roles = {} if label is None else {label: Role.LABEL}
    for parameter, role in SETTING_ROLES.items():
        is_design = role in (Role.GROUPS, Role.TIME)
        allows_label = role is Role.CATEGORY or is_design and len(stated_columns[parameter]) > 1
        for name in stated_columns[parameter]:
            previous_role = roles.setdefault(name, role)
            if is_design and previous_role in (Role.IGNORED, Role.IDENTIFIER):
                roles[name] = role
            elif previous_role is not role and not (previous_role is Role.LABEL and allows_label):
                raise ValueError(
                    f"{name!r} is both in {parameter.upper()} and has the role "
                    f"{previous_role.name.lower()!r}. Choose one."
                )
    return roles


def _infer_role(column: pd.Series) -> Role:
    name, values = str(column.name), column.dropna()
    if values.empty or values.eq(values.iloc[0]).all():
        return Role.CONSTANT
    if len(values) < len(column) / 2:
        return Role.SPARSE
    if column.dtype.kind in "Mm":
        return Role.DATE
    if column.dtype.kind in "biuf":
        return _infer_numeric_role(name, values.to_numpy(float))
    return _infer_text_role(name, values.astype("str"))


def is_integral(column: Any) -> bool:
    """Return whether every value that is not missing is a whole number."""
    values = np.asarray(column, dtype=float)
    return bool(np.all((values == values.round()) | np.isnan(values)))


def _infer_numeric_role(name: str, values: np.ndarray) -> Role:
    if DATE_NAME_PATTERN.search(name) and values.min() > 10_000:  # a spreadsheet's serial date
        return Role.DATE
    if not is_integral(values) or np.isinf(values).any():
        return Role.MEASUREMENT
    year, month, day = values // 10_000, values // 100 % 100, values % 100
    if np.all((year >= 1900) & (year <= 2100) & (month <= 12) & (day <= 31)):
        return Role.DATE
    if ID_NAME_PATTERN.search(name):
        return Role.IDENTIFIER
    if len(values) < MIN_SCREENING_ROW_COUNT:
        return Role.MEASUREMENT
    levels, counts = np.unique(values, return_counts=True)
    has_serial_name = bool(SERIAL_NAME_PATTERN.search(name))
    has_many_levels = len(levels) > max(20, len(values) / 4)  # A factor repeats a few levels.
    is_counter = np.mean(np.diff(values) == 1) >= 0.8 and (has_many_levels or has_serial_name)
    # A counter that restarts has k + 1 at most as often as k, in any order of the rows.
    is_numbering = len(levels) > max(20, 0.9 * levels[-1]) and levels[0] in (0, 1)
    if has_serial_name and is_numbering:
        is_counter |= np.mean(np.diff(counts) <= 0) >= 0.9
    # A measurement that takes this many adjacent integers would also repeat some of them.
    is_dense = np.sum(np.diff(levels) == 1) >= min(0.8 * (len(values) - 1), 15)
    is_serial = len(levels) == len(values) and (is_dense or has_serial_name)
    return Role.IDENTIFIER if is_counter or is_serial else Role.MEASUREMENT


def _infer_text_role(name: str, values: pd.Series) -> Role:
    if values.head(1000).str.fullmatch(DATE_PATTERN).mean() > 0.9:
        return Role.DATE
    if ID_NAME_PATTERN.search(name):
        return Role.IDENTIFIER
    text_cells, distinct_count = values[as_numbers(values).isna()], values.nunique()
    has_few_markers = text_cells.nunique() <= 3 < distinct_count / 4
    if len(text_cells) and (len(text_cells) <= len(values) / 10 or has_few_markers):
        raise ValueError(
            f"{name!r} holds numbers, but also {format_cells(text_cells)}. Correct those cells, or "
            f"set MEASUREMENTS = [{name!r}] to use the numbers, CATEGORIES = [{name!r}] if the "
            f"numbers are names, or IGNORE = [{name!r}]."
        )
    return Role.IDENTIFIER if distinct_count > len(values) / 2 else Role.CATEGORY


def ask_about_identifiers(table: pd.DataFrame, roles: Roles) -> list[Question]:
    """Ask about integer columns that may either number the rows or measure them."""
    candidates = [
        name
        for name in _list_unstated_integers(table, roles, Role.MEASUREMENT, Role.IDENTIFIER)
        if not ID_NAME_PATTERN.search(name) and not SERIAL_NAME_PATTERN.search(name)
        if roles[name] is Role.IDENTIFIER or table[name].is_unique
    ]
    # Many such columns are a table of large counts.
    if len(candidates) > 3 or len(table) < MIN_SCREENING_ROW_COUNT:
        candidates = [name for name in candidates if roles[name] is Role.IDENTIFIER]
    ids, measurements = roles.stated_columns["ids"], roles.stated_columns["measurements"]
    return [
        Question(
            f"Is {name!r} an identifier? Its values are whole numbers that seldom or never repeat.",
            [
                Answer("If it numbers the rows", {"ids": [*ids, name]}),
                Answer("If it was measured", {"measurements": [*measurements, name]}),
            ],
            "it is left out" if roles[name] is Role.IDENTIFIER else "it is used as a measurement",
        )
        for name in candidates
    ]


def ask_about_frequency(table: pd.DataFrame, roles: Roles) -> list[Question]:
    """Ask about a column of counts beside factors whose combinations each fill one row."""
    used_columns = roles.select_columns(Role.MEASUREMENT, Role.CATEGORY, Role.LABEL)
    if roles.stated_columns["frequency"] or not 2 <= len(used_columns) <= 10:
        return []
    for name in reversed(_list_unstated_integers(table, roles, Role.MEASUREMENT)):
        factors = table[used_columns].drop(columns=name)
        is_crossed = factors.nunique().astype(float).prod() <= 2 * len(table)
        if is_crossed and table[name].min() >= 0 and not factors.duplicated().any():
            measurements = [*roles.stated_columns["measurements"], name]
            answers = [
                Answer("If it counts cases", {"frequency": name}),
                Answer("If it was measured", {"measurements": measurements}),
            ]
            text = (
                f"Is {name!r} the number of cases in each row? Every combination of "
                f"{format_items(factors.columns)} occurs only once."
            )
            return [Question(text, answers, "it is used as a measurement")]
    return []


def _list_unstated_integers(table: pd.DataFrame, roles: Roles, *role_filter: Role) -> list[str]:
    names = [name for name in roles.select_columns(*role_filter) if name not in roles.stated_roles]
    return [name for name in names if table[name].dtype.kind in "iuf" and is_integral(table[name])]
