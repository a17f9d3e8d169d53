"""Compare the estimators' CPU time with scikit-learn's, on the same tables."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn import decomposition
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.tables import CLASS_COUNT, get_input_formats, simulate_classes
from benchmarks.timing import Report, measure_speedup
from helpers import LDA, PCA, QDA

MIN_AGREEMENT = 0.9


class EstimatorPair(NamedTuple):
    name: str
    subject: Any
    reference: Any
    methods: tuple[str, ...] = ()  # Timed as well as `fit`.


def iter_pairs(row_count: int, column_count: int, input_format: str) -> Iterator[EstimatorPair]:
    """Yield the estimators that are well defined on a table of this shape."""
    yield EstimatorPair("PCA", PCA(), decomposition.PCA(), ("transform",))
    yield EstimatorPair("PCA(2)", PCA(2), decomposition.PCA(2, random_state=0))
    if row_count <= column_count + CLASS_COUNT:
        if input_format == "array":  # scikit-learn is slow here, so only one format is timed.
            reference = LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto")
            yield EstimatorPair("LDA with auto shrinkage", LDA(shrinkage="auto"), reference)
        return
    yield EstimatorPair("PCA against full", PCA(), decomposition.PCA(svd_solver="full"))
    methods = ("transform", "predict", "predict_proba")
    yield EstimatorPair("LDA", LDA(ddof=0), LinearDiscriminantAnalysis(), methods)
    yield EstimatorPair("LDA against lsqr", LDA(ddof=0), LinearDiscriminantAnalysis(solver="lsqr"))
    if row_count // CLASS_COUNT > column_count:
        yield EstimatorPair("QDA", QDA(ddof=0), QuadraticDiscriminantAnalysis(), ("predict_proba",))
    subject = make_pipeline(StandardScaler(), PCA(2), LDA(ddof=0))
    steps = StandardScaler(), decomposition.PCA(2, svd_solver="full"), LinearDiscriminantAnalysis()
    yield EstimatorPair("Scale, PCA(2), LDA", subject, make_pipeline(*steps))


def are_results_equal(pair: EstimatorPair, X: Any) -> bool:
    if isinstance(pair.subject, PCA):
        actual, expected = (
            pair.subject.explained_variance_ratio_,
            pair.reference.explained_variance_ratio_,
        )
        # For a few components of a big table, scikit-learn's default solver is approximate.
        return np.allclose(actual, expected[: len(actual)], 0, 1e-6 if len(actual) > 2 else 1e-3)
    if getattr(pair.subject, "shrinkage", None):  # scikit-learn shrinks per class, before pooling.
        return np.mean(pair.subject.predict(X) == pair.reference.predict(X)) >= MIN_AGREEMENT
    return np.allclose(pair.subject.predict_proba(X), pair.reference.predict_proba(X), 0, 1e-6)


def iter_speedups(pair: EstimatorPair, X: Any, y: np.ndarray) -> Iterator[tuple[str, float]]:
    for method in ("fit", *pair.methods):
        arguments = (X, y) if method == "fit" else (X,)
        calls = [
            partial(getattr(model, method), *arguments) for model in (pair.subject, pair.reference)
        ]
        yield f"{pair.name} {method}", measure_speedup(*calls)
    if not are_results_equal(pair, X[:5000]):
        raise AssertionError(f"The results differ: {pair.name}, on a table of shape {X.shape}.")


def run_benchmark(shapes: Mapping[str, tuple[int, ...]]) -> Report:
    speedups_by_shape = {}
    for shape_name, (row_count, column_count) in shapes.items():
        table, y = simulate_classes(row_count, column_count)
        speedups: dict[str, list[float]] = {}
        for input_format, X in get_input_formats(table).items():
            for pair in iter_pairs(row_count, column_count, input_format):
                for operation, speedup in iter_speedups(pair, X, y):
                    speedups.setdefault(operation, []).append(speedup)
        heading = f"{shape_name}, {row_count:,} × {column_count:,}"
        speedups_by_shape[heading] = {
            operation: " / ".join(map("{:.1f}".format, values))
            for operation, values in speedups.items()
        }
    title = "scikit-learn's time over ours on simulated tables: array / DataFrame"
    yield title, pd.DataFrame(speedups_by_shape).fillna("")
