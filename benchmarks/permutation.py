"""Compare `run_permutation_test` with scikit-learn's equivalent, on the same tables and folds."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import StratifiedKFold, cross_val_predict, permutation_test_score

from benchmarks.tables import CLASS_COUNT, simulate_classes
from benchmarks.timing import Report, measure_speedup
from helpers import run_permutation_test

SHAPES = [(60, 3), (300, 6), (2_000, 50), (1_500, 300), (30_000, 4), (30_000, 100)]
PERMUTATION_COUNT = 999
# scikit-learn's time is proportional to its number of labellings, so only ten are timed.
REFERENCE_PERMUTATION_COUNT = 9


def run_benchmark() -> Report:
    model = LinearDiscriminantAnalysis(priors=np.full(CLASS_COUNT, 1 / CLASS_COUNT))
    cv, speedups = StratifiedKFold(5), {}
    for row_count, column_count in SHAPES:
        X, y = simulate_classes(row_count, column_count)
        run_helpers = partial(run_permutation_test, X, y, cv=cv, n_permutations=PERMUTATION_COUNT)
        options = {"scoring": "balanced_accuracy", "n_permutations": REFERENCE_PERMUTATION_COUNT}
        run_sklearn = partial(permutation_test_score, model, X, y, cv=cv, **options)
        result, y_pred = run_helpers(n_permutations=1), cross_val_predict(model, X, y, cv=cv)
        test_indices = np.concatenate([test for _, test in result.folds])
        if not np.array_equal(np.concatenate(result.predictions), y_pred[test_indices]):
            raise AssertionError(f"The predictions differ on a table of shape {X.shape}.")
        extrapolation_factor = (PERMUTATION_COUNT + 1) / (REFERENCE_PERMUTATION_COUNT + 1)
        speedups[f"{row_count:,} × {column_count}"] = extrapolation_factor * measure_speedup(
            run_helpers, run_sklearn
        )
    yield "permutation_test_score's time over ours", pd.DataFrame([speedups], ["999 permutations"])
