"""Aggregate results on the real table, whose rows may not be redistributed."""

import json
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from helpers.cleaning import DropConstant
from helpers.datasets import DATA_DIRECTORY
from helpers.pca import PCA
from helpers.santander.evaluation import auc_gaps, score_table
from helpers.santander.loading import REAL_ROW_COUNT, read_real
from helpers.santander.pipeline import cleaning_pipeline, funnel
from helpers.santander.simulation import MISSING_CODE, OVERFLOW_CODE
from helpers.santander.study import MODELS, Study

RESULTS_FILE = DATA_DIRECTORY / "santander-results.json"


class ReferenceResults(NamedTuple):
    totals: pd.DataFrame  # Counts and percentages, in one column named "value".
    columns: pd.DataFrame  # Columns left after each step, for three pipelines of the pipeline.
    scores: pd.DataFrame  # As `score_table`, with time as a multiple of the raw forest's.
    gaps: pd.DataFrame  # As `auc_gaps`, against the forest on the cleaned columns.


def compute_results(path: Path) -> ReferenceResults:
    """Run the pipeline and its audit on the real table. `path` is its file or directory."""
    study = Study("real", path)
    totals = _compute_totals(*read_real(path, rows=REAL_ROW_COUNT), study)
    outcomes = study.outcomes(*MODELS)
    scores = score_table(outcomes)
    scores["time ratio"] = (scores.pop("seconds") / outcomes["raw columns"].seconds).round(2)
    pipelines = {
        "all earlier": study.cleaning,
        "kept only": cleaning_pipeline("kept").fit(study.raw.X_train),
        "without ID": cleaning_pipeline().fit(study.raw.X_train.drop(columns="ID")),
    }
    feature_counts = pd.DataFrame({name: funnel(pipeline) for name, pipeline in pipelines.items()})
    return ReferenceResults(totals, feature_counts, scores, auc_gaps(outcomes, "cleaned columns"))


def _compute_totals(X: pd.DataFrame, y: pd.Series, study: Study) -> pd.DataFrame:
    raw_split, cleaned_split = study.raw, study.versions["cleaned columns"]
    passes_variance = study.cleaning["variance"].get_support()
    is_near_constant = ~DropConstant(0.99).fit(raw_split.X_train).get_support()
    variance_ratio = PCA(2).fit(cleaned_split.X_train).explained_variance_ratio_.sum()
    is_duplicate = pd.concat([X.drop(columns="ID"), y], axis=1).duplicated()
    totals = {
        "whole table: rows": len(X),
        "whole table: % unsatisfied": 100 * y.mean(),
        "whole table: % of cells zero": 100 * (X == 0).mean(axis=None),
        f"whole table: rows with {MISSING_CODE}": (X == MISSING_CODE).any(axis=1).sum(),
        f"whole table: columns with {OVERFLOW_CODE}": (X == OVERFLOW_CODE).any().sum(),
        "whole table: repeated rows, ID aside": is_duplicate.sum(),
        "training rows": len(raw_split.y_train),
        "test rows": len(raw_split.y_test),
        "unsatisfied test rows": raw_split.y_test.sum(),
        "columns 99% one value": is_near_constant.sum(),
        "of those, kept by the variance filter": (is_near_constant & passes_variance).sum(),
        "ID columns left after cleaning": "ID" in cleaned_split.X_train,
        "% of variance in 2 PCs": 100 * variance_ratio,
    }
    return pd.DataFrame({"value": totals}, dtype=float)


def save_results(results: ReferenceResults, file: Path = RESULTS_FILE) -> None:
    tables = {name: table.round(5).to_dict("index") for name, table in results._asdict().items()}
    file.write_text(json.dumps(tables, indent=2) + "\n", encoding="utf-8")


def real_results(file: Path = RESULTS_FILE) -> ReferenceResults:
    """Return the results that `python -m helpers.santander PATH` saved in `file`."""
    tables = json.loads(file.read_text(encoding="utf-8"))
    return ReferenceResults(
        *(pd.DataFrame.from_dict(tables[name], "index") for name in ReferenceResults._fields)
    )
