"""Cross-validate one classifier, test it by permutation, and compare it with others."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.base import BaseEstimator, clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneGroupOut

from helpers._progress import create_progress_bar
from helpers._splitting import DEFAULT_FOLD_COUNT, Folds, make_folds
from helpers._typing import Array
from helpers.lda import LDA
from helpers.own_data.design import Design
from helpers.own_data.encoding import Standardizer
from helpers.own_data.inference import SIGNIFICANCE_LEVEL, compute_class_weights
from helpers.permutation import predict_labelings, score_predictions
from helpers.qda import QDA

PLAIN_LDA, SHRINKAGE_LDA, LOGISTIC_REGRESSION = "LDA", "shrinkage LDA", "logistic regression"
LDA_SHRINKAGES: dict[Any, Any] = {PLAIN_LDA: None, SHRINKAGE_LDA: "auto"}
MODEL_NAMES = [*LDA_SHRINKAGES, LOGISTIC_REGRESSION, "QDA", "regularised QDA", "random forest"]
MIN_ROWS_PER_FEATURE = 3  # Below this, the pooled covariance is too noisy to invert unshrunk.
REPEAT_COUNT = 5
MAX_SMALL_ROW_COUNT, MAX_SMALL_FIT_COST = 2000, 2e6  # Larger problems are resampled less.

type Model = str | BaseEstimator  # one of `MODEL_NAMES`, or the caller's classifier


def fit_estimator(model: Model, Z: Array, y: np.ndarray) -> BaseEstimator:
    """Return `model` fitted to standardised rows. The named ones weight the classes equally."""
    class_sizes = np.unique(y, return_counts=True)[1]
    priors = np.full(len(class_sizes), 1 / len(class_sizes))
    # Each tree draws about as many rows from every class as the rarest class has.
    sample_size = int(np.clip(len(class_sizes) * class_sizes.min(), min(len(y), 100), 2000))
    estimators = [
        *(LDA(priors=priors, shrinkage=shrinkage) for shrinkage in LDA_SHRINKAGES.values()),
        LogisticRegression(class_weight="balanced", tol=1e-3),
        QDA(priors=priors),
        QDA(priors=priors, shrinkage=0.1),
        RandomForestClassifier(
            50, class_weight="balanced", max_samples=sample_size, random_state=0
        ),
    ]
    estimator = estimators[MODEL_NAMES.index(model)] if isinstance(model, str) else clone(model)
    # A solver that stops early, or a class of two rows, is judged by its held-out score.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return estimator.fit(Z, y)


class FittedPipeline:
    """Imputation, scaling and `model`, all fitted to the rows `train` of X and y."""

    def __init__(self, model: Model, X: Array, y: np.ndarray, train: Any = slice(None)) -> None:
        self._standardizer, self._class_count = Standardizer.fit(X[train]), y.max() + 1
        self._estimator = fit_estimator(model, self._standardizer.transform(X[train]), y[train])

    def predict_proba(self, X: Array) -> Array:
        """Return one column per class, including classes that the training rows lacked."""
        Z, probabilities = self._standardizer.transform(X), np.zeros((len(X), self._class_count))
        if len(X):
            probabilities[:, self._estimator.classes_] = self._estimator.predict_proba(Z)
        return probabilities


def list_candidates(model: Model | None, n: int, p: int) -> list[Model]:
    """Return the models to try in turn. A later one is used only if the others cannot be fitted."""
    if model is None:
        return [*[PLAIN_LDA] * (n >= MIN_ROWS_PER_FEATURE * p), SHRINKAGE_LDA, LOGISTIC_REGRESSION]
    if not (model in MODEL_NAMES or hasattr(model, "predict_proba")):
        raise ValueError(
            f"MODEL must be None, one of {MODEL_NAMES}, or a classifier with predict_proba; "
            f"got {model!r}."
        )
    return [model]


def choose_resampling(model: Model, n: int, p: int) -> tuple[int, int]:
    """Return the numbers of repeats and of permutations, by the cost of refitting `model`."""
    if model == PLAIN_LDA:
        return (REPEAT_COUNT, 999) if n <= MAX_SMALL_ROW_COUNT else (1, 99)
    is_small = model == SHRINKAGE_LDA and n * p * min(n, p) <= MAX_SMALL_FIT_COST
    return (REPEAT_COUNT, 199) if is_small else (1, 99)


def resolve_folds(cv: Any, X: Array, design: Design, repeat_count: int) -> tuple[Folds, str]:
    """Return the folds for the `cv` argument of `assess`, and their description."""
    is_ordered, is_grouped = design.order is not None, design.groups is not None
    if cv is None or isinstance(cv, int) and cv >= 2:
        repeat_count = 1 if is_ordered else repeat_count
        folds = design.make_folds(cv or DEFAULT_FOLD_COUNT, repeat_count)
        fold_type = "blocked" if is_ordered else "grouped" if is_grouped else "stratified"
        description = f"{fold_type} {len(folds) // repeat_count}-fold cross-validation"
        if repeat_count > 1:
            description += f", repeated {repeat_count} times"
    elif cv == "leave-one-out":
        folds = make_folds(X, design.y, LeaveOneGroupOut(), design.clusters)
        unit_name = "block" if is_ordered else "group" if is_grouped else ""
        description = f"leave-one-{unit_name}-out cross-validation".replace("--", "-")
    elif isinstance(cv, str | int):
        raise ValueError(f"CV must be None, 2 or more, 'leave-one-out' or a splitter; got {cv!r}.")
    else:
        with warnings.catch_warnings(action="ignore"):  # Splitters warn if they ignore `groups`.
            folds = make_folds(X, design.y, cv, design.groups)
        description = f"cross-validation with {cv if hasattr(cv, 'split') else 'the given splits'}"
        groups = design.clusters if is_grouped and not design.question else design.ranks
        if any(np.isin(groups[test], groups[train]).any() for train, test in folds):
            raise ValueError(f"CV must not train and test on the same row or group; got {cv!r}.")
    if any(len(np.unique(design.y[train])) < 2 for train, _ in folds):
        raise ValueError(
            f"With {description}, a fold has fewer than two classes in its training rows."
        )
    return folds, description


@dataclass(frozen=True)
class HeldOutPredictions:
    """One entry per test row of each fold. With repeated folds, a row occurs once per repeat."""

    model: Model
    folds: Folds
    row_indices: np.ndarray
    y_true: np.ndarray
    probabilities: Array

    @property
    def y_pred(self) -> np.ndarray:
        return self.probabilities.argmax(axis=1)

    @property
    def is_correct(self) -> Array:
        return (self.y_pred == self.y_true).astype(float)

    @property
    def score(self) -> float:
        return float(np.average(self.is_correct, weights=compute_class_weights(self.y_true)))


def cross_validate(model: Model, X: Array, y: np.ndarray, folds: Folds) -> HeldOutPredictions:
    """Impute, scale and fit on each fold's training rows, and predict its test rows."""
    probabilities = [
        FittedPipeline(model, X, y, train).predict_proba(X[test])
        for train, test in create_progress_bar(folds, "Cross-validating")
    ]
    row_indices = np.concatenate([test for _, test in folds])
    return HeldOutPredictions(model, folds, row_indices, y[row_indices], np.vstack(probabilities))


def compute_null_scores(model: Model, X: Array, labelings: np.ndarray, folds: Folds) -> Array:
    """Return the score of `model`, refitted on each labelling but the first, the observed one."""
    predictions, class_count = [], int(labelings[0].max()) + 1
    for train, test in create_progress_bar(folds, "Refitting on permuted labels"):
        Z = Standardizer.fit(X[train]).transform(X)
        if isinstance(model, str) and model in LDA_SHRINKAGES:
            y_pred = predict_labelings(Z, labelings, (train, test), LDA_SHRINKAGES[model])
        else:
            y_pred = np.array([_fit_predict(model, Z, y, train, test) for y in labelings])
        predictions.append(y_pred)
    return score_predictions(labelings, predictions, folds, class_count)[1:]


def _fit_predict(model: Model, Z: Array, y: np.ndarray, train: Any, test: Any) -> np.ndarray:
    try:
        return fit_estimator(model, Z[train], y[train]).predict(Z[test])
    except ValueError:  # A permutation can leave a class too few training rows.
        return np.full(len(test), np.bincount(y[train]).argmax())


def compare_models(reference: HeldOutPredictions, X: Array, y: np.ndarray) -> pd.DataFrame:
    """Return each model's score and its paired difference from `reference`, on the same folds.

    The intervals are Nadeau and Bengio's corrected t intervals, with Bonferroni's correction. A
    model with a singular covariance is omitted.
    """
    folds, results = reference.folds, {str(reference.model): [reference.score, 0, 0, 0]}
    alternatives = [name for name in MODEL_NAMES if name != reference.model]
    fold_indices = np.repeat(np.arange(len(folds)), [len(test) for _, test in folds])
    size_ratio = len(fold_indices) / sum(len(train) for train, _ in folds)
    critical_value = stats.t.isf(SIGNIFICANCE_LEVEL / 2 / len(alternatives), len(folds) - 1)
    weights = compute_class_weights(reference.y_true) * len(folds)
    for name in alternatives:
        try:
            result = cross_validate(name, X, y, folds)
        except ValueError:
            continue
        row_differences = weights * (result.is_correct - reference.is_correct)
        differences = np.bincount(fold_indices, row_differences)
        mean = differences.mean()
        margin = critical_value * stats.tstd(differences) * np.sqrt(1 / len(folds) + size_ratio)
        results[name] = [result.score, mean, mean - margin, mean + margin]
    columns = ["balanced accuracy", "difference", "lower", "upper"]
    return pd.DataFrame.from_dict(results, orient="index", columns=columns).rename_axis("model")
