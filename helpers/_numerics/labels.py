"""Validate and encode class labels, for the classifiers and for cross-validation."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils.validation import column_or_1d


def encode_labels(y: Any, row_count: int) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """Return the sorted classes and each row's class index. Raise ValueError if y is invalid."""
    if y is None:
        raise ValueError("This classifier requires y to be passed, but the target y is None.")
    if isinstance(y, np.ma.MaskedArray) and y.mask.any():
        y = np.where(y.mask, None, y.data)  # type: ignore[call-overload]
    # Without dtype=object, NumPy converts a NaN or a number in a list of strings to a string.
    y = np.asarray(y, dtype=object if isinstance(y, list | tuple) else None)
    if y.shape[1:] == (1,):
        y = column_or_1d(y, warn=True)
    if y.ndim != 1:
        raise ValueError(f"y should be a 1d array, one label per row, not of shape {y.shape}.")
    if len(y) != row_count:
        raise ValueError(f"The lengths are inconsistent: X has {row_count} rows, y has {len(y)}.")
    codes, unique_labels = pd.factorize(y, size_hint=64)
    if missing_count := np.count_nonzero(codes < 0):
        raise ValueError(
            f"y contains NaN, so there is no label in {missing_count} of its rows "
            f"(row {codes.argmin()} has no label). Drop those rows first."
        )
    label_list = unique_labels.tolist()
    if len({isinstance(label, str) for label in label_list}) > 1:
        raise ValueError("Unknown label type: y mixes text and numbers. Use one or the other.")
    if any(isinstance(label, Real) and not float(label).is_integer() for label in label_list):
        raise ValueError(
            "Unknown label type: continuous. y holds measurements, not classes. "
            "Cut it into classes with pd.qcut."
        )
    if len(unique_labels) < 2:
        description = f"one class, {str(unique_labels[0])!r}" if len(unique_labels) else "no labels"
        raise ValueError(f"y holds {description}. At least two classes are needed.")
    order = unique_labels.argsort()
    classes = unique_labels[order]
    if classes.dtype == object and isinstance(classes[0], Real | np.bool_):
        classes = np.array(classes.tolist())  # scikit-learn's scores refuse numbers as objects.
    return classes, order.argsort()[codes]
