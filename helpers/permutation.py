"""The permutation test of a classifier's score (Ojala and Garriga, 2010), for LDA."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import check_consistent_length

from helpers._numerics import validation
from helpers._numerics.batched_lda import BatchedLDA
from helpers._numerics.class_statistics import Shrinkage
from helpers._numerics.labels import encode_labels
from helpers._splitting import Folds, make_folds
from helpers._typing import Array

TIE_TOLERANCE = 1e-12  # Statistics that differ by less are tied.


class PermutationResult(NamedTuple):
    """The observed `score`, its `null_scores` and `p_value`, and the `predictions` per fold."""

    score: float
    null_scores: Array
    p_value: float
    predictions: list[NDArray[Any]]
    folds: Folds


def run_permutation_test(
    X: Any,
    y: Any,
    *,
    cv: Any = None,
    groups: Any = None,
    n_permutations: int = 999,
    random_state: Any = 0,
    shrinkage: Shrinkage = None,
    strata: Any = None,
) -> PermutationResult:
    """Test whether LDA predicts y better than chance, refitting it on each permutation of y.

    The score is the balanced accuracy of all held-out predictions, under equal priors. Every
    permutation uses the same folds. The p-value is `(b + 1) / (n_permutations + 1)`, where b null
    scores are at least as high as the observed score.

    cv: a number of stratified folds (5 by default), a splitter or a list of splits.
    groups, strata: see `permute_labels`. The default folds also keep each group together.
    shrinkage: as in `LDA`. A shrunk model is slower to refit.
    """
    if not validation.is_positive_integer(n_permutations):
        raise ValueError(f"n_permutations must be a positive integer; got {n_permutations!r}.")
    validation.check_shrinkage(shrinkage)
    check_consistent_length(X, y, groups, strata)
    X_array = validation.to_float_array(X, 2, "run_permutation_test")
    classes, codes = encode_labels(y, len(X_array))
    codes = codes.astype(np.min_scalar_type(len(classes)))
    folds = make_folds(X, codes, cv, groups)
    epsilons = validation.get_column_epsilons(X, X_array)
    column_names = X.columns if isinstance(X, pd.DataFrame) else None
    model = BatchedLDA(X_array, classes[codes], folds, epsilons, column_names, shrinkage)

    predictions = model.predict(codes[None])
    score = score_predictions(codes[None], predictions, folds, len(classes))[0]
    rng, batch_scores = np.random.default_rng(random_state), []
    for start in range(0, n_permutations, model.batch_size):
        batch_size = min(model.batch_size, n_permutations - start)
        permuted_codes = permute_labels(codes, groups, strata, batch_size, rng)
        y_pred = model.predict(permuted_codes)
        batch_scores.append(score_predictions(permuted_codes, y_pred, folds, len(classes)))
    null_scores = np.concatenate(batch_scores)
    p_value = compute_p_value(np.r_[score, null_scores])
    predicted_labels = [classes[fold_predictions[0]] for fold_predictions in predictions]
    return PermutationResult(float(score), null_scores, p_value, predicted_labels, folds)


def compute_p_value(statistics: Array) -> float:
    """Return the proportion of `statistics` that reach the first, which is the observed one."""
    return float(np.mean(statistics >= statistics[0] - TIE_TOLERANCE))


def permute_labels(
    y: Any,
    groups: Any = None,
    strata: Any = None,
    n_permutations: int = 999,
    random_state: Any = 0,
) -> NDArray[Any]:
    """Return shape (n_permutations, n): y permuted in exchangeable blocks (Winkler et al., 2015).

    groups: if each group has one label, whole groups exchange labels. Otherwise labels are
        permuted within each group.
    strata: labels never move between rows, or groups, of different strata.
    """
    y, rng = np.asarray(y), np.random.default_rng(random_state)
    if groups is None and strata is None:
        return rng.permuted(np.tile(y, (n_permutations, 1)), axis=1)
    block_ids = _encode_values(np.zeros(len(y)) if strata is None else strata)
    unit_ids = np.arange(len(y)) if groups is None else _encode_values(groups)
    first_indices = np.unique(unit_ids, return_index=True)[1]
    if np.any(y != y[first_indices][unit_ids]):
        block_ids = block_ids * len(first_indices) + unit_ids
        unit_ids = first_indices = np.arange(len(y))
    elif np.any(block_ids != block_ids[first_indices][unit_ids]):
        raise ValueError("Each group must lie within one stratum, but some span several.")
    unit_block_ids = _encode_values(block_ids[first_indices])
    # Sorting by block plus a random fraction shuffles the units within each block.
    sort_keys = unit_block_ids + rng.random((n_permutations, len(first_indices)))
    ranks = np.argsort(np.argsort(unit_block_ids, kind="stable"))
    return y[first_indices][sort_keys.argsort(axis=1)][:, ranks[unit_ids]]


def predict_labelings(
    X: Array, labelings: NDArray[Any], fold: tuple[Any, Any], shrinkage: Shrinkage = None
) -> NDArray[Any]:
    """Return shape (len(labelings), n_test): LDA's predictions, refitted on each labelling.

    Each row of `labelings` holds class indices, and the first is the observed one.
    """
    epsilons = validation.get_column_epsilons(X, X)
    model = BatchedLDA(X, labelings[0], [fold], epsilons, None, shrinkage)
    batches = np.split(labelings, range(model.batch_size, len(labelings), model.batch_size))
    return np.vstack([model.predict(batch)[0] for batch in batches])


def _encode_values(values: Any) -> NDArray[np.intp]:
    return pd.factorize(np.asarray(values), use_na_sentinel=False)[0]


def score_predictions(
    codes: NDArray[Any], predictions: list[NDArray[Any]], folds: Folds, class_count: int
) -> Array:
    """Return the balanced accuracy for each row of `codes`, over the classes that are tested."""
    y_true = codes.take(np.concatenate([test for _, test in folds]), axis=1)
    is_correct = y_true == np.hstack(predictions)
    class_sizes, correct_counts = np.empty((2, class_count, len(codes)))
    for k in range(class_count):
        class_mask = y_true == k
        class_sizes[k] = np.count_nonzero(class_mask, axis=1)
        correct_counts[k] = np.count_nonzero(class_mask & is_correct, axis=1)
    recalls = correct_counts / np.maximum(class_sizes, 1)
    return recalls.sum(axis=0) / np.count_nonzero(class_sizes, axis=0)
