"""Compare the three cleaning steps with a reference implementation in pandas."""

from pathlib import Path

import pandas as pd
from sklearn.feature_selection import VarianceThreshold
from sklearn.pipeline import make_pipeline

from benchmarks.timing import Report, measure_speedup
from helpers import DropConstant, DropCorrelated, DropDuplicates, santander


def clean_with_pandas(X: pd.DataFrame) -> list[str]:
    X = X.loc[:, VarianceThreshold().fit(X).get_support()]
    X = X.loc[:, ~X.T.duplicated()]
    correlations, dropped_columns = X.corr(), set()
    for i in range(len(correlations)):
        for j in range(i):
            if abs(correlations.iloc[i, j]) > 0.7:
                dropped_columns.add(correlations.columns[i])
    return [name for name in X if name not in dropped_columns]


def clean_with_helpers(X: pd.DataFrame) -> list[str]:
    pipeline = make_pipeline(DropConstant(), DropDuplicates(), DropCorrelated(0.7, "all"))
    return list(pipeline.fit(X).get_feature_names_out())


def run_benchmark(santander_path: Path | None) -> Report:
    X = santander.split(
        *santander.load("real" if santander_path else "simulated", santander_path or "")
    ).X_train
    retained_columns: dict[str, list[str]] = {}
    speedup = measure_speedup(
        lambda: retained_columns.update(actual=clean_with_helpers(X)),
        lambda: retained_columns.update(expected=clean_with_pandas(X)),
    )
    if retained_columns["actual"] != retained_columns["expected"]:
        raise AssertionError("The pipeline and the pandas reference retain different columns.")
    name = f"Three cleaning steps, {'real' if santander_path else 'simulated'} Santander table"
    table = pd.DataFrame({"ratio": speedup}, [name])
    yield "The usual recipe's time over ours", table
