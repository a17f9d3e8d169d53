"""The input handling that all of the course's estimators share."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import validate_data

from helpers._numerics.validation import format_columns, to_float_array
from helpers._typing import Array


def reset_on_fit_error[FitMethod: Callable[..., Any]](fit: FitMethod) -> FitMethod:
    """Decorate `fit` so that an exception leaves the estimator unfitted."""

    @wraps(fit)
    def fit_or_reset(self: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            return fit(self, *args, **kwargs)
        except BaseException:
            for name in [name for name in vars(self) if name.endswith("_")]:
                delattr(self, name)
            raise

    return cast(FitMethod, fit_or_reset)


class TabularEstimator(BaseEstimator):
    """An estimator that requires the columns that it saw in `fit`, whatever their names' type."""

    _columns: Any  # The DataFrame's columns in `fit`, or None for an array.

    def _check_fitted(self) -> None:
        if not hasattr(self, "n_features_in_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")

    def _validate_features(self, X: Any, *, reset: bool = False) -> Array:
        """Return X as a float array. Record its columns if `reset`, and otherwise check them."""
        if not reset:
            self._check_fitted()
        X_array = to_float_array(X, 2 if reset else 1, type(self).__name__)
        X_with_names = X if hasattr(X, "columns") else X_array
        validate_data(self, X_with_names, reset=reset, skip_check_array=True)
        self._check_columns(X, reset=reset)
        return X_array

    def _check_columns(self, X: Any, *, reset: bool) -> None:
        """Record or check the column names. scikit-learn does so only where they are strings."""
        if reset:
            self._columns = X.columns if isinstance(X, pd.DataFrame) else None
        elif (
            isinstance(X, pd.DataFrame)
            and self._has_non_string_columns()
            and list(map(str, X.columns)) != list(map(str, self._columns))
        ):
            raise ValueError(
                "X must have the columns that it had in fit, in the same order: "
                f"{format_columns(self._columns, np.ones(len(self._columns), bool))}."
            )

    def _has_non_string_columns(self) -> bool:
        return self._columns is not None and not hasattr(self, "feature_names_in_")
