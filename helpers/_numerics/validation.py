"""Convert user input to arrays, or raise a ValueError that names the cause."""

import math
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_array

from helpers._typing import Array

type ColumnNames = pd.Index | None

FLOAT_DTYPES = [np.float64, np.float32, np.float16]
EPSILONS = {dtype: float(np.finfo(dtype).eps) for dtype in FLOAT_DTYPES}
MAX_LISTED_COLUMNS = 5


def fill_masked(X: Any) -> Any:
    """Return X with NaN in place of each masked value."""
    if isinstance(X, list | tuple) and any(map(np.ma.isMaskedArray, X)):
        X = np.ma.array(X)
    is_masked = isinstance(X, np.ma.MaskedArray) and X.mask.any()
    return X.astype(float).filled(np.nan) if is_masked else X


def to_float_array(X: Any, min_row_count: int, caller_name: str) -> Array:
    """Return X as a 2-D float array. `check_finite` finds NaN and infinity without another pass."""
    X_array = fill_masked(X)
    if isinstance(X, pd.DataFrame):
        if not all(dtype.kind in "fiub" for dtype in set(X.dtypes.to_numpy())):
            _check_numeric_columns(X)
            X_array = X.astype(object).where(X.notna(), np.nan)
        X_array = X_array.to_numpy(float)
    is_matrix = type(X_array) is np.ndarray and X_array.ndim == 2 and X_array.size
    if is_matrix and X_array.dtype in FLOAT_DTYPES and len(X_array) >= min_row_count:
        return X_array
    return check_array(
        X_array,
        dtype=FLOAT_DTYPES,
        ensure_all_finite=False,
        ensure_min_samples=min_row_count,
        estimator=caller_name,
        input_name="X",
    )


def _check_numeric_columns(table: pd.DataFrame) -> None:
    numeric_types = {"floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty"}
    for name, column in table.items():
        values = column.cat.categories if column.dtype == "category" else column
        inferred_type = pd.api.types.infer_dtype(values)
        if inferred_type not in numeric_types:
            raise ValueError(
                f"Column {name!r} holds {inferred_type} values, not numbers. "
                "Drop it, or encode it as numbers first."
            )


def get_column_epsilons(X: Any, X_array: Array) -> Array:
    """Return the machine epsilon of each column's dtype in X, which was converted to `X_array`."""
    dtypes = X.dtypes.to_numpy() if isinstance(X, pd.DataFrame) else [X_array.dtype]
    scalar_types = (getattr(dtype, "numpy_dtype", dtype).type for dtype in dtypes)
    return np.array([EPSILONS.get(scalar_type, math.ulp(1)) for scalar_type in scalar_types])


def format_columns(column_names: ColumnNames, mask: np.ndarray) -> str:
    """Return a phrase such as "columns 'a', 'b'", with indices where there are no names."""
    labels = (np.flatnonzero(mask) if column_names is None else column_names[mask]).tolist()
    omitted_count = len(labels) - MAX_LISTED_COLUMNS
    suffix = f" and {omitted_count} more" if omitted_count > 0 else ""
    noun = "column" if len(labels) == 1 else "columns"
    return f"{noun} {', '.join(map(repr, labels[:MAX_LISTED_COLUMNS]))}{suffix}"


def check_finite(X: Array, result: Array, column_names: ColumnNames) -> Array:
    """Return `result`, which depends on every value of X, or raise if it is not finite."""
    if np.isfinite(result).all():
        return result
    for predicate, description, remedy in (
        (np.isnan, "NaN (a missing value)", "Drop those rows, or fill them with SimpleImputer."),
        (np.isinf, "infinity", "Look for a division by zero or the log of zero."),
    ):
        if (mask := predicate(X)).any():
            row_index = mask.any(axis=1).argmax()
            location = f"{format_columns(column_names, mask.any(axis=0))}, first in row {row_index}"
            raise ValueError(f"X contains {description} in {location}. {remedy}")
    raise ValueError("X holds values too large to square in float64. Change their units.")


def resolve_priors(priors: Any, classes: list[Any]) -> Array:
    """Return one prior per class. A dict or Series is matched by label, a list by position."""
    ordered_priors = priors
    if isinstance(priors, Mapping | pd.Series):
        prior_by_label = dict(priors.items())
        has_default_index = isinstance(getattr(priors, "index", None), pd.RangeIndex)
        if set(prior_by_label) == set(classes) and len(priors) == len(classes):
            ordered_priors = [prior_by_label[label] for label in classes]
        elif not (has_default_index and list(prior_by_label) == list(range(len(classes)))):
            raise ValueError(f"priors name {list(priors.keys())}, but the classes are {classes}.")
    prior_array = np.asarray(ordered_priors)
    has_valid_shape = prior_array.shape == (len(classes),) and prior_array.dtype.kind in "fiu"
    if not (has_valid_shape and (prior_array >= 0).all() and abs(prior_array.sum() - 1) < 1e-6):
        raise ValueError(
            f"priors must be one probability for each of the classes {classes}, "
            f"by name or in that order, summing to 1; got {priors!r}."
        )
    return prior_array / prior_array.sum()


def check_shrinkage(shrinkage: Any) -> None:
    if shrinkage not in (None, "auto") and not is_proportion(shrinkage):
        raise ValueError(
            f'shrinkage must be None, "auto" or a number from 0 to 1; got {shrinkage!r}.'
        )


def is_positive_integer(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= 1


def is_proportion(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and 0 <= float(value) <= 1
