"""Permutation importance of each variable, measured on held-out rows."""

import numpy as np
import pandas as pd
from scipy import stats

from helpers._progress import create_progress_bar
from helpers._typing import Array
from helpers.own_data.encoding import get_variable_codes
from helpers.own_data.inference import SIGNIFICANCE_LEVEL, compute_balanced_mean, run_anova
from helpers.own_data.model_selection import FittedPipeline, HeldOutPredictions
from helpers.own_data.preparation import Prepared

MAX_VARIABLE_COUNT = 100
MAX_TEST_ROWS_PER_CLASS = 500


def compute_importance(prepared: Prepared, held_out: HeldOutPredictions) -> pd.DataFrame:
    """Return each variable's importance with simultaneous 95% limits, the largest first.

    Importance is the class-averaged fall in the true class's predicted probability when the
    variable's held-out values are replaced by those of random training rows.
    """
    (labels, design), features = prepared.require_label(), prepared.features
    variable_codes = get_variable_codes(prepared.X, prepared.levels)
    anova = run_anova(features, design.y)
    eta_squared = anova["eta_squared"].fillna(0).groupby(variable_codes)
    tested_codes = eta_squared.max().nlargest(MAX_VARIABLE_COUNT).index
    column_masks = [variable_codes == code for code in tested_codes]
    rows, losses = _compute_losses(features.to_numpy(), design.y, column_masks, held_out)

    variables = pd.Index([*prepared.X, *prepared.categories], name="variable")
    importances = pd.DataFrame(np.nan, variables, ["importance", "lower", "upper"])
    for code, loss in zip(tested_codes, losses):
        mean, se, df = compute_balanced_mean(loss, design.y[rows], design.clusters[rows])
        margin = se * stats.t.isf(SIGNIFICANCE_LEVEL / 2 / len(variables), df)
        importances.iloc[code] = [mean, mean - margin, mean + margin]
    # For a category, the indicator that differs most between the classes stands for it.
    top_features = eta_squared.idxmax()
    class_means = features[top_features].groupby(labels).mean().fillna(-np.inf)
    directions = [
        f"higher in {label}" if name in prepared.X else f"{name} is more common in {label}"
        for name, label in class_means.idxmax().items()
    ]
    is_significant = anova.loc[top_features, "p_value"] <= SIGNIFICANCE_LEVEL
    # That test assumes independent rows. Without them, the direction only describes the means.
    is_significant |= not design.is_independent
    descriptions = np.where(is_significant, directions, "no clear difference alone")
    importances["direction"] = pd.Series(descriptions, variables[top_features.index])
    return importances.sort_values("importance", ascending=False)


def _compute_losses(
    X: Array, y: np.ndarray, column_masks: list[np.ndarray], held_out: HeldOutPredictions
) -> tuple[np.ndarray, Array]:
    """Return the indices of the tested rows, and their losses, of shape (column_masks, rows)."""
    rng, row_indices, losses = np.random.default_rng(0), [], []
    for train, test in create_progress_bar(held_out.folds, "Permuting each variable"):
        pipeline = FittedPipeline(held_out.model, X, y, train)
        test = rng.permutation(test)
        test = test[pd.Series(test).groupby(y[test]).cumcount() < MAX_TEST_ROWS_PER_CLASS]
        X_test, X_random = X[test], X[rng.choice(train, len(test))]
        baseline, *permuted_probabilities = [
            pipeline.predict_proba(np.where(mask, X_random, X_test))[np.arange(len(test)), y[test]]
            for mask in [np.zeros(X.shape[1], bool), *column_masks]  # The baseline replaces none.
        ]
        row_indices.append(test)
        losses.append(baseline - np.array(permuted_probabilities))
    return np.concatenate(row_indices), np.hstack(losses)
