"""Conventions and input validation that PCA, LDA and QDA share."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from helpers import LDA, PCA, QDA, datasets

X_IRIS, Y_IRIS = datasets.iris()
parametrize_estimators = pytest.mark.parametrize("model_class", [PCA, LDA, QDA])


def get_output(model, X):
    return model.transform(X) if isinstance(model, PCA) else model.predict_proba(X)


@estimator_checks.parametrize_with_checks(
    [PCA(), LDA(), QDA(), LDA(shrinkage="auto"), QDA(shrinkage=0.2, pooling=0.5)]
)
def test_estimator_passes_sklearn_checks(estimator, check):
    check(estimator)


@parametrize_estimators
def test_estimator_validates_column_names(model_class):
    estimator_checks.check_dataframe_column_names_consistency(model_class.__name__, model_class())


def test_pipeline_supports_grid_search_and_dataframe_output():
    pipeline = make_pipeline(PCA(), LDA()).set_output(transform="pandas")
    search = GridSearchCV(pipeline, {"pca__n_components": [1, 4]}).fit(X_IRIS, Y_IRIS)
    assert search.best_params_ == {"pca__n_components": 4}
    assert list(search.transform(X_IRIS).columns) == ["lda0", "lda1"]


@parametrize_estimators
@pytest.mark.parametrize(
    "convert_input",
    [
        lambda X: X.to_numpy().astype("uint8"),
        lambda X: X.to_numpy().astype("float32"),
        lambda X: X.astype("Int64"),
        lambda X: X.astype(object),
        lambda X: X.astype({"sepal width": "int16", "petal width": "float32"}),
        lambda X: X.to_numpy().tolist(),
        lambda X: np.ascontiguousarray(X),
        lambda X: np.repeat(X.to_numpy(), 2, axis=1)[:, ::2],
    ],
)
def test_fit_is_invariant_to_dtype_and_layout(model_class, convert_input):
    X_millimetres = (X_IRIS * 10).round()
    expected = get_output(model_class().fit(X_millimetres, Y_IRIS), X_millimetres)
    X_converted = convert_input(X_millimetres)
    assert_allclose(
        get_output(model_class().fit(X_converted, Y_IRIS), X_converted), expected, atol=1e-9
    )


@parametrize_estimators
@pytest.mark.parametrize(("value", "cause"), [(np.nan, "NaN"), (-np.inf, "infinity")])
def test_non_finite_error_names_row_and_column(model_class, value, cause):
    X_finite = X_IRIS.assign(constant=0.0)
    X_non_finite = X_finite.copy()
    X_non_finite.loc[77, "constant"] = value
    with pytest.raises(ValueError, match=f"{cause}.*'constant'.*row 77"):
        model_class().fit(X_non_finite, Y_IRIS)
    with pytest.raises(ValueError, match=f"{cause}.*'constant'.*row 0"):
        get_output(model_class().fit(X_finite, Y_IRIS), X_non_finite.loc[[77]])


@parametrize_estimators
@pytest.mark.parametrize("column", ["blue", pd.Timestamp("2020-01-01"), Y_IRIS.astype("category")])
def test_non_numeric_error_names_column(model_class, column):
    with pytest.raises(ValueError, match="'note'.*not numbers"):
        model_class().fit(X_IRIS.assign(note=column), Y_IRIS)


@parametrize_estimators
@pytest.mark.parametrize(
    ("X", "cause"),
    [
        (X_IRIS[:0], "0 sample"),
        (X_IRIS * 0 + 0.1, "constant"),
        (X_IRIS * 1e200, "too large"),
        (X_IRIS * 1e-200, "too small"),
    ],
)
def test_degenerate_input_raises(model_class, X, cause):
    with pytest.raises(ValueError, match=cause):
        model_class().fit(X, Y_IRIS[: len(X)])


@parametrize_estimators
def test_predict_raises_after_failed_refit(model_class):
    model = model_class().fit(X_IRIS, Y_IRIS)
    with pytest.raises(ValueError, match="NaN"):
        model.fit(X_IRIS * np.nan, Y_IRIS)
    with pytest.raises(NotFittedError):
        get_output(model, X_IRIS)


def make_fragmented_frame(X):
    """Return a DataFrame with one block per column, as `read_csv` does."""
    return pd.DataFrame({f"c{j}": column.copy() for j, column in enumerate(X.T)}, copy=False)


@parametrize_estimators
@pytest.mark.parametrize("offset", [0, 10, 1e9])
def test_mixed_dtype_frame_matches_array(model_class, offset):
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=50_000)
    X = (rng.integers(4, size=(50_000, 6)) + y[:, None]).astype(float)
    X_frame = make_fragmented_frame(X + offset).astype({"c1": "int64", "c4": "uint32"})
    model = model_class().fit(X_frame, y)
    assert_allclose(get_output(model, X_frame), get_output(model_class().fit(X, y), X), atol=1e-6)
    X_frame.loc[49_999, "c5"] = np.nan
    with pytest.raises(ValueError, match="NaN.*'c5'.*row 49999"):
        get_output(model, X_frame)


@parametrize_estimators
@pytest.mark.parametrize(
    ("convert_input", "copy_count"),
    [(np.asarray, 0), (pd.DataFrame, 0), (make_fragmented_frame, 1)],
)
def test_tall_fit_copies_only_fragmented_frame(model_class, convert_input, copy_count):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60_000, 50)), rng.integers(3, size=60_000)
    X_converted = convert_input(X)
    tracemalloc.start()
    model_class().fit(X_converted, y)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < X.nbytes * (copy_count + 1 / 4)


def test_estimators_import_without_matplotlib_or_jupyter():
    code = "import sys, helpers; print({'matplotlib', 'IPython', 'ipywidgets'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
