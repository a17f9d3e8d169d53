"""Convert a column to class labels, and find the rows whose class can be tested."""

import pandas as pd

from helpers._splitting import DEFAULT_FOLD_COUNT
from helpers.own_data.text import fold_spelling, format_count, format_items, to_text

USED = "used"
MAX_CLASS_COUNT = 100
NA_LABELS = ("na", "n/a", "nan", "null", "?", "-99", "-999")


def parse_labels(column: pd.Series, is_categorical: bool) -> tuple[pd.Series, list[str]]:
    """Return the labels as text, with notes. If `is_categorical`, every value is a class."""
    labels, notes = normalize_spellings(to_text(column))
    if is_categorical:
        return labels, notes
    if column.dtype.kind in "iuf":
        _reject_continuous_label(column)
    if na_names := [name for name in labels.dropna().unique() if fold_spelling(name) in NA_LABELS]:
        notes.append(
            f"In {column.name!r}, {format_items(na_names)} is read as a missing label. If it is a "
            f"class, set CATEGORIES = [{column.name!r}]."
        )
    return labels.mask(labels.isin(na_names)), notes


def normalize_spellings(column: pd.Series) -> tuple[pd.Series, list[str]]:
    """Replace each rare spelling by the one common spelling that it resembles.

    Where two spellings are common, as with AA and Aa, case matters and nothing is merged.
    """
    replacements, notes = {}, []
    for _, counts in column.value_counts().groupby(fold_spelling):
        mode, variant_counts = counts.index[0], counts.iloc[1:]
        if (variant_counts < min(DEFAULT_FOLD_COUNT, counts.iloc[0] / 2)).all():
            for variant, count in variant_counts.items():
                replacements[variant] = mode
                count_text = format_count(count, "row")
                notes.append(f"In {column.name!r}, {variant!r} is read as {mode!r} ({count_text}).")
        else:
            notes.append(
                f"In {column.name!r}, {format_items(counts.index)} are different values. If they "
                "mean the same, spell them alike in the file."
            )
    return column.replace(replacements), notes


def convert_numeric_labels(labels: pd.Series) -> pd.Series:
    """scikit-learn's class weights fail on "1", so it becomes 1, or among words "class 1"."""
    if labels.str.fullmatch(r"0|-?[1-9][0-9]{0,14}").all():
        return labels.astype("int64")
    return labels.mask(labels.str.fullmatch(r"[+-]?\d[\d_]*"), "class " + labels)


def exclude_rows(statuses: pd.Series, mask: pd.Series, reason: str) -> pd.Series:
    """Return `statuses` with the used rows in `mask` excluded from the supervised analysis."""
    return statuses.mask((statuses == USED) & mask, f"in PCA only: {reason}")


def exclude_small_classes(statuses: pd.Series, labels: pd.Series) -> pd.Series:
    """Exclude unlabelled rows, and classes that cannot put a row in every fold."""
    if 0 < labels.count() == labels.nunique() < len(labels) / 2:
        raise ValueError(
            f"{labels.name!r} names each class once, and is empty in the other rows. If a name "
            "also applies to the rows below it, copy it down in the file."
        )
    statuses = exclude_rows(statuses, labels.isna(), "no label")
    class_sizes = labels[statuses == USED].value_counts()
    # Where most classes are small, the number of folds is reduced instead.
    for min_size in (DEFAULT_FOLD_COUNT, 2):
        valid_sizes = class_sizes[class_sizes >= min_size]
        if 2 <= len(valid_sizes) <= MAX_CLASS_COUNT and valid_sizes.sum() >= class_sizes.sum() / 2:
            is_small = ~labels.isin(valid_sizes.index)
            return exclude_rows(statuses, is_small, f"fewer than {min_size} rows")
    raise ValueError(
        f"{labels.name!r} cannot be the label: most rows must fall into two or more classes of "
        f"several rows each, and at most {MAX_CLASS_COUNT} classes; got {len(class_sizes):,} "
        f"different values in {class_sizes.sum():,} rows. Choose another column, or set "
        "LABEL = None for PCA alone."
    )


def exclude_ungrouped_rows(statuses: pd.Series, labels: pd.Series, groups: pd.Series) -> pd.Series:
    """Exclude rows without a group, and classes that lie within a single group."""
    statuses = exclude_rows(statuses, groups.isna(), "no group")
    group_counts = groups[statuses == USED].groupby(labels).nunique()
    if (group_counts > 1).sum() < 2:
        raise ValueError(
            f"With {groups.name} as GROUPS, fewer than two classes occur in two or more groups, so "
            "no class can be both learnt and tested. Each class needs replicate groups."
        )
    is_unreplicated = labels.isin(group_counts.index[group_counts == 1])
    return exclude_rows(statuses, is_unreplicated, "the class has only one group")


def _reject_continuous_label(column: pd.Series) -> None:
    counts = column.value_counts()
    values = counts.index.to_numpy()
    if len(values) <= 10:
        return
    is_numbering = values.min() in (0, 1) and values.max() <= len(values) and counts.min() > 1
    is_discrete = (values % 1 == 0).all() and counts.median() >= 3
    if not (is_discrete and (len(values) <= 25 or is_numbering)):
        raise ValueError(
            f"{column.name!r} looks like a measurement, not a class: it has {len(values):,} "
            f"different numbers from {values.min():g} to {values.max():g}. Choose another column, "
            "set LABEL = None for PCA alone, or cut it into classes with pd.qcut. If the "
            f"numbers do name classes, set CATEGORIES = [{column.name!r}]."
        )
