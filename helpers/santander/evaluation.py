"""Score a model on the test set, with bootstrap confidence intervals."""

import time
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from helpers.santander.pipeline import Split


class Outcome(NamedTuple):
    """A fitted model and its predictions for the test set."""

    model: BaseEstimator
    actual: np.ndarray
    predicted: np.ndarray
    risk: np.ndarray  # Predicted probability of class 1 (unsatisfied).
    seconds: float  # CPU time of fitting, summed over the cores.


def evaluate(model: BaseEstimator, data: Split) -> Outcome:
    """Fit a clone of `model` on the training set of `data`, and predict its test set."""
    start_time = time.process_time()
    model = clone(model).fit(data.X_train, data.y_train)
    seconds = time.process_time() - start_time
    # Threads sum the trees' probabilities in arbitrary order, so ties would not be reproducible.
    model.set_params(**{name: 1 for name in model.get_params() if name.endswith("n_jobs")})
    y_pred, y_score = model.predict(data.X_test), model.predict_proba(data.X_test)[:, 1]
    return Outcome(model, np.asarray(data.y_test), y_pred, y_score, seconds)


def score_table(outcomes: Mapping[str, Outcome]) -> pd.DataFrame:
    """Return one row per model: accuracy, ROC AUC with its 95% interval, recall and CPU time."""
    rows_by_model = {}
    for name, outcome in outcomes.items():
        is_predicted_positive, is_positive = outcome.predicted == 1, outcome.actual == 1
        rows_by_model[name] = {
            "accuracy": np.mean(is_predicted_positive == is_positive),
            **_estimate_with_interval("AUC", _score_pairs(outcome)),
            "recall": is_predicted_positive[is_positive].mean(),
            "found": is_predicted_positive[is_positive].sum(),
            "false alarms": is_predicted_positive[~is_positive].sum(),
            "seconds": outcome.seconds,
        }
    return pd.DataFrame.from_dict(rows_by_model, orient="index")


def auc_gaps(outcomes: Mapping[str, Outcome], reference: str) -> pd.DataFrame:
    """Return each model's AUC minus that of `reference`, with a paired 95% bootstrap interval."""
    y_true, reference_scores = outcomes[reference].actual, _score_pairs(outcomes[reference])
    if not all(np.array_equal(outcome.actual, y_true) for outcome in outcomes.values()):
        raise ValueError("All outcomes must come from the same test set as `reference`.")
    rows_by_model = {
        name: _estimate_with_interval("gap", _score_pairs(outcome) - reference_scores)
        for name, outcome in outcomes.items()
        if name != reference
    }
    return pd.DataFrame.from_dict(rows_by_model, orient="index")


def _score_pairs(outcome: Outcome) -> np.ndarray:
    """Score each (positive, negative) pair: 1 if the positive ranks higher, ½ for a tie, else 0.

    The mean of this matrix is the ROC AUC.
    """
    is_positive = outcome.actual == 1
    return (1 + np.sign(outcome.risk[is_positive, None] - outcome.risk[~is_positive])) / 2


@lru_cache(maxsize=1)
def _draw_bootstrap_counts(*class_sizes: int) -> list[np.ndarray]:
    """Return 1,000 bootstrap samples per class, as the number of draws of each observation."""
    rng = np.random.default_rng(0)
    return [
        np.array([np.bincount(rng.integers(n, size=n), minlength=n) for _ in range(1000)], float)
        for n in class_sizes
    ]


def _estimate_with_interval(name: str, pair_scores: np.ndarray) -> dict[str, float]:
    positive_counts, negative_counts = _draw_bootstrap_counts(*pair_scores.shape)
    resample_sums = np.einsum("ij,ij->i", positive_counts, negative_counts @ pair_scores.T)
    interval = np.quantile(resample_sums / pair_scores.size, [0.025, 0.975])
    return {name: pair_scores.mean(), f"{name} low": interval[0], f"{name} high": interval[1]}
