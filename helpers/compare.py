"""Cross-validated scores, always beside a baseline that predicts the most frequent class."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import UndefinedMetricWarning
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import get_scorer
from sklearn.model_selection import cross_validate
from sklearn.utils import check_consistent_length
from sklearn.utils.metadata_routing import get_routing_for_object

from helpers._numerics.labels import encode_labels
from helpers._progress import create_progress_bar
from helpers._splitting import Folds, make_folds, pool_folds
from helpers._typing import Array

BASELINE = "baseline (commonest class)"
FIT_ERROR_COLUMN = "why not fitted"

Scoring = str | Callable[..., float] | None


def compare(
    models: Mapping[str, BaseEstimator],
    X: ArrayLike,
    y: ArrayLike,
    *,
    cv: Any = None,
    groups: ArrayLike | None = None,
    scoring: Scoring = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Return one row per model, the baseline first: the mean score, its spread and its range.

    Each model is copied and fitted afresh in every fold, and all get the same folds. A model that
    cannot be fitted keeps its row, with the reason. The table's corner names the score.

    A fold that lacks a class, as with leave-one-out or few groups, cannot be scored alone. The
    mean is then the score of all the held-out predictions together. For balanced accuracy the
    spread comes from pools of folds that each test every class; other metrics have no spread.

    cv: a number of shuffled, stratified folds (5 by default), a scikit-learn splitter or a list of
        (train, test) splits. The number is lowered to the size of the smallest class. A class of
        one row cannot be both learnt and tested: it is left out, and the table says so.
    groups: rows that share a group stay in one fold. A search inside a model gets them too.
    scoring: a scikit-learn scorer or its name. The default is balanced accuracy, the mean of the
        classes' recalls, which a model cannot raise by ignoring a rare class.
    progress: show a bar that disappears at the end.
    """
    return summarise(
        fold_scores(models, X, y, cv=cv, groups=groups, scoring=scoring, progress=progress)
    )


def fold_scores(
    models: Mapping[str, BaseEstimator],
    X: ArrayLike,
    y: ArrayLike,
    *,
    cv: Any = None,
    groups: ArrayLike | None = None,
    scoring: Scoring = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Return the scores behind `compare`: one row per fold (or pool), one column per model.

    `summarise` turns this into `compare`'s table, and `head_to_head` into paired differences.
    """
    if not isinstance(models, Mapping):
        raise TypeError('models must be a dict of names and models, such as {"LDA": LDA()}.')
    if BASELINE in models:
        raise ValueError(f"The name {BASELINE!r} is taken: that model is always added.")
    check_consistent_length(X, y, groups)
    classes, codes = encode_labels(y, np.shape(X)[0])
    labels = _to_sklearn_labels(classes)[codes]
    folds = make_folds(X, labels, cv, groups)
    class_counts = np.array([np.bincount(codes[test], minlength=len(classes)) for _, test in folds])
    is_tested = class_counts.sum(axis=0) > 0
    if is_tested.sum() < 2:
        raise ValueError("The folds must test at least two classes between them.")
    class_counts = class_counts[:, is_tested]

    scoring, has_all_classes = scoring or "balanced_accuracy", class_counts.all()
    is_balanced_accuracy = scoring == "balanced_accuracy"
    scorer = _compute_recalls if is_balanced_accuracy else get_scorer(scoring)
    if has_all_classes or scoring == "accuracy":  # Accuracy is defined on any set of classes.
        pools = [[index] for index in range(len(folds))]
    else:  # F1, precision and AUC are not averages over rows, so small pools would bias them.
        pools = pool_folds(class_counts) if is_balanced_accuracy else [list(range(len(folds)))]
    baseline = DummyClassifier()
    if not has_all_classes:  # Holding a class out makes it rarer, so a refit would avoid it.
        tested_labels = labels[is_tested[codes]]
        baseline = FrozenEstimator(baseline.fit(tested_labels, tested_labels))

    models = {BASELINE: baseline, **models}
    scores = pd.DataFrame(np.nan, pd.RangeIndex(1, len(pools) + 1, name="fold"), list(models))
    fit_errors: dict[str, str] = {}
    with create_progress_bar(
        None, "Fitting", 0, total=len(folds) * len(models), unit="fit", disable=not progress
    ) as progress_bar:
        for name, model in models.items():
            pool_scores: Any = []
            try:
                for pool in pools:
                    scorer_args = _fit_folds(model, X, labels, groups, [folds[i] for i in pool])
                    with warnings.catch_warnings():
                        if name == BASELINE:  # It predicts one class, so precision is undefined.
                            warnings.simplefilter("ignore", UndefinedMetricWarning)
                        pool_scores.append(scorer(*scorer_args))
                    progress_bar.update(len(pool))
            except Exception as error:  # It gets no score: the easier folds would be optimistic.
                if name == BASELINE:  # Then the fault is in the scoring, not in a model.
                    raise
                fit_errors[name] = " ".join(str(error).split()) or type(error).__name__
                continue
            if is_balanced_accuracy and not has_all_classes:
                pool_counts = np.array([class_counts[pool].sum(axis=0) for pool in pools])
                pool_scores = _combine_recalls(np.array(pool_scores), pool_counts)
            scores[name] = [np.mean(score) for score in pool_scores]

    metric_name = scoring.replace("_", " ") if isinstance(scoring, str) else None
    scores.columns.name = metric_name or getattr(scoring, "__name__", "score")
    scores.attrs = {"reasons": fit_errors, "left out": classes[~is_tested].tolist()}
    if len(pools) < len(folds):
        scores.attrs["pooled from"] = len(folds)
    return scores


def summarise(scores: pd.DataFrame) -> pd.DataFrame:
    """Return `compare`'s table, from `fold_scores`. The spread is the folds' standard deviation."""
    summary = scores.agg(["mean", "std", "min", "max"], skipna=False).T
    summary.columns = ["mean", "spread", "worst fold", "best fold"]
    if fit_errors := scores.attrs.get("reasons"):
        summary[FIT_ERROR_COLUMN] = [fit_errors.get(name, "") for name in summary.index]
    title = f"{scores.columns.name}, {len(scores)} folds"
    if fold_count := scores.attrs.get("pooled from"):
        title = f"{scores.columns.name}, {fold_count} folds pooled into {len(scores)}"
    if untested_classes := scores.attrs.get("left out"):
        title += f" (untested classes left out: {', '.join(map(str, untested_classes))})"
    summary.attrs = {}
    return summary.rename_axis(index=None, columns=title)


def first_fold(
    X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Return the indices of the training rows and of the test rows in `compare`'s first fold."""
    classes, codes = encode_labels(y, np.shape(X)[0])
    return make_folds(X, _to_sklearn_labels(classes)[codes], None, groups)[0]


def head_to_head(scores: pd.DataFrame, name: str) -> pd.DataFrame:
    """Compare the column `name` of `fold_scores` with each of the others, fold by fold."""
    differences = -scores.drop(columns=[name, BASELINE], errors="ignore").sub(scores[name], axis=0)
    signs = np.sign(differences.round(9))
    outcome_masks = {"wins": signs > 0, "ties": signs == 0, "loses": signs < 0}
    outcome_counts = {outcome: mask.sum() for outcome, mask in outcome_masks.items()}
    summary = pd.DataFrame({"mean lead": differences.mean(), **outcome_counts})
    return summary.rename_axis(index=None, columns=f"{name} against")


class _FoldEnsemble(ClassifierMixin, BaseEstimator):
    """The models of several folds as one classifier. Each predicts its own fold's test rows."""

    def __init__(self, models: Any, test_sets: Any) -> None:
        self.models, self.test_sets = models, test_sets
        self.classes_ = models[0].classes_

    def predict(self, X: Any) -> np.ndarray:
        return self._call_models("predict")

    def predict_proba(self, X: Any) -> np.ndarray:
        return self._call_models("predict_proba")

    def _call_models(self, method_name: str) -> np.ndarray:
        methods = [getattr(model, method_name) for model in self.models]
        return np.concatenate([method(X_test) for method, X_test in zip(methods, self.test_sets)])


def _combine_recalls(recalls: Array, class_counts: np.ndarray) -> Array:
    """Return each pool's balanced accuracy, such that their mean is that of all predictions.

    Both arguments have shape (pools, K). A pool with fewer rows of a class than the largest pool
    is padded to that count with the class's overall recall.
    """
    overall_recalls = np.average(recalls, axis=0, weights=class_counts)
    deviations = (recalls - overall_recalls) * class_counts / class_counts.max(axis=0)
    return (overall_recalls + deviations).mean(axis=1)


def _to_sklearn_labels(classes: np.ndarray) -> np.ndarray:
    """Return classes that scikit-learn accepts: `pd.qcut`'s intervals, for one, become strings."""
    return classes.astype(str) if classes.dtype.kind in "OMm" else classes


def _fit_folds(
    model: Any, X: Any, y: np.ndarray, groups: Any, folds: Folds
) -> tuple[Any, Any, Any]:
    """Fit a copy in each fold. Return what a scorer takes: a model, test rows and their labels."""
    fold_results = []

    def record_fold(*scorer_args: Any) -> float:
        fold_results.append(scorer_args)
        return 0

    needs_groups = groups is not None and _has_group_splitter(model)
    fit_params = {"groups": np.asarray(groups)} if needs_groups else None
    with config_context(enable_metadata_routing=needs_groups):
        cross_validate(
            model, X, y, cv=folds, scoring=record_fold, params=fit_params, error_score="raise"
        )
    if len(folds) == 1:
        return fold_results[0]
    models, test_sets, test_labels = zip(*fold_results)
    return _FoldEnsemble(models, test_sets), test_sets, np.concatenate(test_labels)


def _has_group_splitter(model: BaseEstimator) -> bool:
    splitters = [value for value in model.get_params().values() if hasattr(value, "get_n_splits")]
    return any(get_routing_for_object(cv).consumes("split", ["groups"]) for cv in splitters)


def _compute_recalls(model: BaseEstimator, X: ArrayLike, y: np.ndarray) -> list[float]:
    is_correct = np.ravel(model.predict(X)) == y
    return [is_correct[y == label].mean() for label in np.unique(y)]
