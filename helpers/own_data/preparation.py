"""Turn any table into measurements, labels and a design, accounting for every column and row."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from helpers.cleaning import DropDuplicates
from helpers.own_data import column_roles, design, encoding, labels, leakage, outliers
from helpers.own_data.column_roles import Role, Roles
from helpers.own_data.design import Design
from helpers.own_data.labels import USED
from helpers.own_data.questions import Question
from helpers.own_data.text import format_cells, format_items, number_rows, to_text

MAX_EXPANDED_ROW_COUNT = 1_000_000

ColumnNames = str | Iterable[str] | None


class MissingLabelError(ValueError):
    """The table was prepared for PCA alone."""


@dataclass(frozen=True)
class Prepared:
    """The result of `prepare`. Rows keep their number: 1 is the first row below the header."""

    X: pd.DataFrame  # the measurements of the rows that classifiers use, not yet imputed
    y: pd.Series | None
    measurements: pd.DataFrame  # as X, but of every row that PCA uses
    labels: pd.Series | None  # of every row
    all_categories: pd.DataFrame  # of every row
    ids: pd.DataFrame  # the columns that name, group or date every row
    columns: pd.Series  # what was done with each column
    rows: pd.Series  # what was done with each row
    design: Design | None
    questions: list[Question]  # doubts about the cells; the design holds its own
    cleaning_notes: list[str]
    warnings: list[str]  # notes that belong beside any result
    missing: dict[str, list[float]]  # values that were replaced by NaN
    log_offsets: dict[str, float]  # these columns hold log(x + offset)
    scale: bool
    table: pd.DataFrame  # with `settings`, the arguments of `prepare`
    settings: dict[str, Any]

    @property
    def categories(self) -> pd.DataFrame:
        """The categorical columns of the rows of `X`."""
        return self.all_categories.loc[self.X.index]

    @property
    def groups(self) -> np.ndarray | None:
        """Codes for `compare`, such that dependent rows share a fold."""
        return self.design.get_fold_groups() if self.design else None

    @property
    def notes(self) -> list[str]:
        """What was changed, what deserves attention, and every open question."""
        questions = [self.design.question] if self.design and self.design.question else []
        return [*self.cleaning_notes, *self.warnings, *map(str, questions + self.questions)]

    @property
    def reading_notes(self) -> list[str]:
        """What `read_table` set aside or decided."""
        return list(self.table.attrs.get("notes", []))

    @cached_property
    def levels(self) -> encoding.Levels:
        """The most frequent values of each categorical column, the reference level first."""
        return encoding.get_levels(self.categories)

    @cached_property
    def features(self) -> pd.DataFrame:
        """`X` beside the indicator columns of `categories`."""
        return encoding.encode_features(self.X, self.categories, self.levels)

    def require_label(self) -> tuple[pd.Series, Design]:
        if self.y is None or self.design is None:
            raise MissingLabelError("There is no label. Name the column of classes in LABEL.")
        return self.y, self.design

    def names(self, rows: pd.Index) -> pd.Series:
        """Each row's number, and its name if a text column names every row."""
        row_labels = pd.Series(rows.map("row {}".format), rows)
        for name, column in self.ids.items():
            if column.dtype.kind in "OM" and column.is_unique and not column.hasnans:
                return to_text(self.ids.loc[rows, name]) + " (" + row_labels + ")"
        return row_labels

    def ranges(self) -> pd.DataFrame:
        """Each measurement's count of missing values, minimum and maximum."""
        X = self.measurements
        return pd.DataFrame({"missing": X.isna().sum(), "minimum": X.min(), "maximum": X.max()})


def tally(statuses: pd.Series) -> pd.DataFrame:
    """Count `Prepared.columns` or `Prepared.rows` by status, and list the first of each."""
    members = statuses.groupby(statuses).groups
    order = sorted(members, key=lambda text: (not text.startswith(USED), text.startswith("left")))
    rows = [(len(members[status]), format_items(members[status])) for status in order]
    return pd.DataFrame(rows, order, [statuses.name, "which"])


def prepare(
    table: pd.DataFrame,
    label: str | None = None,
    ignore: ColumnNames = (),
    groups: ColumnNames | Literal[False] = None,
    *,
    time: str | Literal[False] | None = None,
    ids: ColumnNames = (),
    categories: ColumnNames = (),
    measurements: ColumnNames = (),
    log: ColumnNames = (),
    frequency: str | None = None,
    missing: Mapping[str, list[float]] | list[float] | str | None = None,
    ignore_rows: Iterable[int] | None = None,
    scale: bool = True,
) -> Prepared:
    """Give every column and row a role, and settle the design. Nothing is imputed or scaled yet.

    groups: the column or columns that name the sampling unit, or False if each row is one.
    time: the column that orders a series, "row" for the file's order, or False if there is none.
    ids, categories, measurements: columns that have that role, whatever their cells suggest.
    log: measurements to replace by their natural logarithm.
    frequency: a column that holds the number of cases in each row.
    missing: codes for a missing value, as a list or by column; "outliers" for all flagged values.
    ignore_rows: the numbers of rows that are not samples.
    scale: whether PCA standardises the columns. Predictions do not depend on it.

    Where `groups`, `time`, `missing` or `ignore_rows` is None, a check may raise a question.
    """
    settings = dict(locals())
    source_table, table = settings.pop("table"), number_rows(table)
    label = None if label is None else column_roles.resolve_label(table, label)
    stated_columns = {
        parameter: column_roles.resolve_columns(table, parameter, settings[parameter])
        for parameter in column_roles.SETTING_ROLES
    }
    if stated_columns["groups"] and (stated_columns["time"] or time == "row"):
        raise ValueError(
            "GROUPS and TIME cannot both be set. For subjects that were followed over time, set "
            "GROUPS alone: each subject's whole series then stays in one fold."
        )
    if scale not in (True, False):
        raise ValueError(f"SCALE must be True or False; got {scale!r}.")
    ignored_rows = _resolve_rows(table, ignore_rows)
    for name in stated_columns["frequency"]:
        table, ignored_rows = _expand_frequencies(table.drop(index=ignored_rows), name), []
        # The copies of a row are separate cases, so their similarity is no sign of dependence.
        settings |= {"groups": groups or False, "time": time or False}
    samples = table.drop(index=ignored_rows) if ignored_rows else table
    roles = Roles(samples, label, stated_columns)
    questions = column_roles.ask_about_identifiers(samples, roles)

    X, notes = _parse_cells(table, roles)
    all_labels = None
    if label is not None:
        is_categorical = label in stated_columns["categories"]
        all_labels, label_notes = labels.parse_labels(table[label], is_categorical)
        notes += label_notes
        questions[:0] = column_roles.ask_about_frequency(samples, roles)

    gap_ratios = outliers.screen_outliers(X.drop(index=ignored_rows), all_labels)
    if ignore_rows is None and not stated_columns["frequency"]:
        id_table = table[roles.select_columns(Role.IDENTIFIER)]
        ignored_rows, row_questions = outliers.find_outlying_rows(gap_ratios, X.shape[1], id_table)
        gap_ratios = gap_ratios.drop(index=ignored_rows)
        questions += row_questions
    X = X.drop(index=ignored_rows) if ignored_rows else X
    missing_values, value_questions = outliers.find_missing_values(X, gap_ratios, missing)
    X = _drop_redundant_columns(encoding.mask_values(X, missing_values), roles)
    log_names = [name for name in stated_columns["log"] if name in X]
    log_offsets = {name: encoding.choose_log_offset(X[name]) for name in log_names}
    X = encoding.apply_log_transform(X, log_offsets)

    statuses = _get_row_statuses(table, X, roles)
    y, study_design, warnings = None, None, []
    if all_labels is not None:
        statuses = labels.exclude_small_classes(statuses, all_labels)
        statuses, study_design = _resolve_design(table, X, all_labels, statuses, roles, settings)
        y = labels.convert_numeric_labels(all_labels[statuses == USED])
        X = _select_measurements(X, roles)
        warnings = _list_warnings(X.loc[y.index], y, all_labels, roles)
        sparse_table = table.loc[y.index, roles.select_columns(Role.SPARSE)]
        notes += leakage.describe_informative_missingness(sparse_table.join(X), y)

    return Prepared(
        X=X[statuses[X.index] == USED],
        y=y,
        measurements=X[X.notna().any(axis="columns") | X.columns.empty],
        labels=all_labels,
        all_categories=table[roles.select_columns(Role.CATEGORY)],
        ids=table[roles.select_columns(Role.IDENTIFIER, Role.GROUPS, Role.TIME, Role.DATE)],
        columns=_describe_columns(roles, X, log_names),
        rows=statuses,
        design=study_design,
        questions=questions + value_questions,
        cleaning_notes=notes + _describe_skewness(X.drop(columns=log_names, errors="ignore")),
        warnings=warnings,
        missing=missing_values,
        log_offsets={name: offset for name, offset in log_offsets.items() if name in X},
        scale=scale,
        table=source_table,
        settings=settings,
    )


def _resolve_rows(table: pd.DataFrame, rows: Any) -> list[int]:
    row_numbers = [] if rows is None else np.ravel(rows).tolist()
    if not set(row_numbers) <= set(table.index):
        raise ValueError(f"IGNORE_ROWS must hold row numbers from 1 to {len(table)}; got {rows!r}.")
    return row_numbers


def _expand_frequencies(table: pd.DataFrame, name: str) -> pd.DataFrame:
    counts = pd.to_numeric(table[name], errors="coerce")
    if not ((counts >= 0) & (counts % 1 == 0)).all() or counts.sum() > MAX_EXPANDED_ROW_COUNT:
        raise ValueError(
            f"FREQUENCY must name a column of non-negative integers that sum to at most "
            f"{MAX_EXPANDED_ROW_COUNT:,}; {name!r} has {format_items(table[name].unique(), 5)}."
        )
    return number_rows(table.loc[table.index.repeat(counts.astype(int))])


def _parse_cells(table: pd.DataFrame, roles: Roles) -> tuple[pd.DataFrame, list[str]]:
    """Return the measurements, with notes. Categories are normalised in `table` itself."""
    columns, notes = {}, []
    for name in roles.select_columns(Role.MEASUREMENT):
        columns[name], censored_cells, text_cells = encoding.parse_measurement(table[name])
        if len(censored_cells):
            notes.append(
                f"In {name!r}, {format_cells(censored_cells)} are censored. A value below a limit "
                "was replaced by half of the limit, and a value above one by the limit."
            )
        if len(text_cells):
            notes.append(f"In {name!r}, these count as missing: {format_cells(text_cells)}.")
    for name in roles.select_columns(Role.CATEGORY):
        table[name], spelling_notes = labels.normalize_spellings(to_text(table[name]))
        notes += spelling_notes
    if sparse_names := roles.select_columns(Role.SPARSE):
        notes.append(
            f"Left out, because most values are missing: {format_items(sparse_names, 5)}. To use "
            "such a column, name it in MEASUREMENTS or CATEGORIES."
        )
    return pd.DataFrame(columns, table.index), notes


def _drop_redundant_columns(X: pd.DataFrame, roles: Roles) -> pd.DataFrame:
    """Return X without constant and duplicate columns, and record those in `roles`."""
    roles.set_role(X.columns[~(X.max() > X.min())], Role.CONSTANT)
    X = _select_measurements(X, roles)
    if X.shape[1]:
        roles.set_role(X.columns[~DropDuplicates().fit(X).get_support()], Role.DUPLICATE)
    return _select_measurements(X, roles)


def _select_measurements(X: pd.DataFrame, roles: Roles) -> pd.DataFrame:
    if not roles.select_columns(Role.MEASUREMENT, Role.CATEGORY):
        role_text = "; ".join(f"{name!r} ({role.value})" for name, role in list(roles.items())[:10])
        raise ValueError(
            f"No measurement or category is left to analyse: {role_text}. If one of these is a "
            "measurement, name it in MEASUREMENTS."
        )
    return X[roles.select_columns(Role.MEASUREMENT)]


def _get_row_statuses(table: pd.DataFrame, X: pd.DataFrame, roles: Roles) -> pd.Series:
    is_observed = X.join(table[roles.select_columns(Role.CATEGORY)]).notna()
    is_usable = (is_observed[X.columns] if X.shape[1] else is_observed).any(axis="columns")
    if Role.LABEL in roles.values():
        is_usable |= is_observed.mean(axis="columns") >= 0.5
    statuses = is_usable.map({True: USED, False: "left out: no measurements"})
    return statuses.reindex(table.index, fill_value="left out: not a sample").rename("rows")


def _resolve_design(
    table: pd.DataFrame,
    X: pd.DataFrame,
    all_labels: pd.Series,
    statuses: pd.Series,
    roles: Roles,
    settings: dict[str, Any],
) -> tuple[pd.Series, Design]:
    """Return the rows' statuses and the design. Columns that lose their role change in `roles`."""
    y, predictor_roles = all_labels[statuses == USED], (Role.CATEGORY, Role.MEASUREMENT)
    stated_predictors = roles.stated_roles.keys() & roles.select_columns(*predictor_roles)
    group_names, time_names = roles.stated_columns["groups"], roles.stated_columns["time"]
    groups, question = None, None
    if settings["groups"] is None and not settings["time"]:
        groups = design.find_repeated_rows(X.loc[y.index])
        row_index = y.index if groups is None else groups.drop_duplicates().index
        names = roles.select_columns(Role.IDENTIFIER, Role.IGNORED, *predictor_roles)
        candidates = table.loc[row_index, [name for name in names if name not in stated_predictors]]
        id_names = roles.select_columns(Role.IDENTIFIER)
        group_names, question = design.find_group_column(
            candidates, id_names, X.loc[row_index], y[row_index]
        )
        roles.set_role(group_names, Role.GROUPS)
    if group_names:
        groups = design.combine_groups(table[group_names])
        statuses = labels.exclude_ungrouped_rows(statuses, all_labels, groups)
    for name in time_names:
        statuses = labels.exclude_rows(statuses, table[name].isna(), "no time")

    y = all_labels[statuses == USED]
    categories = table.loc[y.index, roles.select_columns(Role.CATEGORY)]
    X = _select_measurements(X, roles).loc[y.index]
    copy_names = leakage.find_label_copies(X, categories, y)
    roles.set_role(set(copy_names) - stated_predictors, Role.LABEL_COPY)
    levels = encoding.get_levels(categories[roles.select_columns(Role.CATEGORY)])
    features = encoding.encode_features(_select_measurements(X, roles), categories, levels)
    date_names = roles.select_columns(Role.DATE) if settings["time"] is None else []
    sort_keys = table.loc[y.index, time_names or date_names]
    if not time_names:
        sort_keys = sort_keys.assign(row=y.index)
    groups = None if groups is None else groups[y.index]
    study_design = design.create_design(features, y, groups, sort_keys, settings["time"])
    return statuses, replace(study_design, question=question or study_design.question)


def _list_warnings(X: pd.DataFrame, y: pd.Series, all_labels: pd.Series, roles: Roles) -> list[str]:
    warnings = []
    if excluded_classes := sorted(set(all_labels.dropna()) - set(all_labels[y.index])):
        warnings.append(
            f"Too few rows or groups to be tested: {format_items(excluded_classes, 10)}."
        )
    if copy_names := roles.select_columns(Role.LABEL_COPY):
        warnings.append(
            f"Left out, because each determines the label: {format_items(copy_names, 5)}. To use "
            "one as a predictor, name it in MEASUREMENTS or CATEGORIES."
        )
    if leak_names := leakage.find_leaking_features(X, y):
        warnings.append(
            f"Possible data leakage: {format_items(leak_names, 5)} alone separates the classes. "
            "If it was derived from the label, or recorded after it, name it in IGNORE."
        )
    return warnings


def _describe_columns(roles: Roles, X: pd.DataFrame, log_names: list[str]) -> pd.Series:
    descriptions = pd.Series({name: role.value for name, role in roles.items()}, name="columns")
    descriptions[X.columns.intersection(log_names)] += ", as its logarithm"
    descriptions[X.columns[X.dropna(how="all").isna().any()]] += ", with missing values to impute"
    return descriptions


def _describe_skewness(X: pd.DataFrame) -> list[str]:
    X = X.loc[:, (X.min() >= 0) & (X.skew() > 2)]
    X = X.loc[:, (X.max() > 10 * X.median()) & (X.nunique() > 10)]
    note = (
        f"Strongly skewed: {format_items(X.columns, 8)}. A few large values will dominate "
        "PCA and LDA. To use logarithms, name those columns in LOG."
    )
    return [note] if X.shape[1] else []
