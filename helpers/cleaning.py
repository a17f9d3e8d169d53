"""Three feature selectors that drop uninformative columns, and record the reason for each."""

from collections.abc import Hashable, Iterator
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from helpers._base import TabularEstimator, reset_on_fit_error
from helpers._numerics.correlation import (
    NumericColumn,
    get_column_key,
    iter_correlations,
    read_column,
)
from helpers._numerics.validation import fill_masked

# A column's index, the reason to drop it, and the index of the earlier column that it matched.
_DroppedColumn = tuple[int, str, int | None]


class _ColumnSelector(SelectorMixin, TabularEstimator):
    """After `fit`, `dropped_` has a row for each dropped column: its `reason` and its `match`."""

    def _find_dropped_columns(self, columns: list[NumericColumn]) -> Iterator[_DroppedColumn]:
        raise NotImplementedError

    @reset_on_fit_error
    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Choose the columns to drop, from these rows alone."""
        if isinstance(X, pd.DataFrame) and len(X) > 1 and not X.empty:
            table = validate_data(self, X, skip_check_array=True)
        else:
            X = fill_masked(X)
            X_array = validate_data(self, X, ensure_all_finite="allow-nan", ensure_min_samples=2)
            table = pd.DataFrame(X_array, copy=False)
        self._check_columns(X, reset=True)
        dropped_columns = list(
            self._find_dropped_columns([read_column(column) for _, column in table.items()])
        )
        if len(dropped_columns) == table.shape[1]:
            raise ValueError(
                f"{self!r} would drop every column (the first: {dropped_columns[0][1]}). "
                "Check that the table has columns that vary."
            )
        column_names = list(getattr(X, "columns", (f"x{i}" for i in range(table.shape[1]))))
        self.support_ = np.ones(table.shape[1], dtype=bool)
        self.support_[[index for index, _, _ in dropped_columns]] = False
        self.dropped_ = pd.DataFrame(
            [
                (column_names[i], reason, "" if match_index is None else column_names[match_index])
                for i, reason, match_index in dropped_columns
            ],
            columns=["column", "reason", "match"],
        ).set_index("column")
        return self

    def transform(self, X: ArrayLike) -> Any:
        """Return the columns of X that were kept."""
        self._check_fitted()
        self._check_columns(X, reset=False)
        return super().transform(fill_masked(X))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return the names of the columns that were kept, as text."""
        self._check_fitted()
        if input_features is None and self._has_non_string_columns():
            input_features = list(map(str, self._columns))
        return super().get_feature_names_out(input_features)

    def _get_support_mask(self) -> np.ndarray:
        self._check_fitted()
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class DropConstant(_ColumnSelector):
    """Drop a column whose mode fills at least `max_share` of its non-missing rows.

    Unlike a variance, this proportion does not depend on the unit. Empty columns are dropped too.
    """

    def __init__(self, max_share: float = 1.0) -> None:
        self.max_share = max_share

    def _find_dropped_columns(self, columns: list[NumericColumn]) -> Iterator[_DroppedColumn]:
        if not 0 < self.max_share <= 1:
            raise ValueError(f"max_share must be above 0 and at most 1; got {self.max_share}.")
        for index, (values, _) in enumerate(columns):
            if len(values) == 0:
                yield index, "empty", None
            elif values.min() == values.max():
                yield index, "constant", None
            elif self.max_share < 1:
                mode_count = np.unique(values, return_counts=True)[1].max()
                if mode_count / len(values) >= self.max_share:
                    yield index, f"one value in {mode_count:,} of {len(values):,} rows", None


class DropDuplicates(_ColumnSelector):
    """Drop a column that has the same values, and the same missing rows, as an earlier one."""

    def _find_dropped_columns(self, columns: list[NumericColumn]) -> Iterator[_DroppedColumn]:
        # Looking each column up in a dict takes one pass, where comparing pairs takes many.
        first_indices: dict[Hashable, int] = {}
        for index, column in enumerate(columns):
            first_index = first_indices.setdefault(get_column_key(column), index)
            if first_index != index:
                yield index, "duplicate", first_index


class DropCorrelated(_ColumnSelector):
    """Drop a column whose correlation with an earlier one exceeds `threshold`, in either sign.

    `compare_with="kept"` looks only at earlier columns that stay, so each dropped column leaves a
    partner behind. `"all"` looks at every earlier column, as the usual double loop does. The match
    reported is the strongest. Each correlation uses the rows where both have a value.
    """

    def __init__(
        self, threshold: float = 0.7, compare_with: Literal["kept", "all"] = "kept"
    ) -> None:
        self.threshold = threshold
        self.compare_with = compare_with

    def _find_dropped_columns(self, columns: list[NumericColumn]) -> Iterator[_DroppedColumn]:
        if not 0 <= self.threshold <= 1:
            raise ValueError(f"threshold must be between 0 and 1; got {self.threshold}.")
        if self.compare_with not in ("kept", "all"):
            raise ValueError(f'compare_with must be "kept" or "all"; got {self.compare_with!r}.')
        is_candidate = np.ones(len(columns), dtype=bool)
        for index, r in enumerate(iter_correlations(columns), start=1):
            magnitudes = np.abs(r) * is_candidate[:index]
            match_index = int(magnitudes.argmax())
            if magnitudes[match_index] > self.threshold:
                is_candidate[index] = self.compare_with == "all"
                yield index, f"correlated, r = {r[match_index]:.3f}", match_index
