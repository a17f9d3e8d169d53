"""Regularised discriminant analysis, and the task on the digits."""

from typing import Any

import numpy as np

from helpers._typing import Array
from helpers.exercises.qda.registry import lesson
from helpers.exercises.samples import make_correlated_data
from helpers.teaching.checker.comparison import is_close


def _make_covariances(counts: list[int], p: int) -> tuple[Array, Any]:
    return np.array([np.cov(make_correlated_data(count, p).T) for count in counts]), np.array(
        counts
    )


@lesson.exercise(
    cases=lambda: [
        (*_make_covariances([30, 8, 12], 2), 0.3),
        (*_make_covariances([9, 40], 4), 0.8),
    ],
    example=lambda: (np.array([[[1.0]], [[13.0]]]), np.array([2, 3]), 0.5),
    hint="A class's covariance times one less than its count is its scatter matrix, and those add "
    "up to S_W.",
    plan=[
        "Add up (count − 1) times covariance over the classes: that is S_W.",
        "Divide by n − K, where n is the total count, to get the pooled covariance.",
        "Blend. A p × p matrix added to a K × p × p array is added to each of its K layers.",
    ],
)
def blend_covariances(covariances: Array, counts: Array, pooling: float) -> Array:
    S_W = np.zeros(covariances.shape[1:])
    for covariance, count in zip(covariances, counts):
        S_W += (count - 1) * covariance
    pooled_covariance = S_W / (counts.sum() - len(counts))
    return (1 - pooling) * covariances + pooling * pooled_covariance


def _blend_with_weights(covariances: Array, weights: Array | None, pooling: float) -> Array:
    return (1 - pooling) * covariances + pooling * np.average(covariances, axis=0, weights=weights)


@blend_covariances.mistake(
    "Your pooled covariance is the plain average, which gives a small class as much weight as a "
    "large one. Go through S_W."
)
def average_covariances(covariances: Array, counts: Array, pooling: float) -> Array:
    return _blend_with_weights(covariances, None, pooling)


@blend_covariances.mistake(
    "Very close. A covariance was divided by one less than its class's count, so multiply by that.",
    symptom=lambda blended_covariances, covariances, counts, pooling: is_close(
        blended_covariances,
        (1 - pooling) * covariances
        + pooling * np.tensordot(counts, covariances, 1) / (counts.sum() - len(counts)),
    ),
)
def weight_by_counts(covariances: Array, counts: Array, pooling: float) -> Array:
    return _blend_with_weights(covariances, counts, pooling)


@blend_covariances.mistake("The blend runs backwards. A pooling of 0 should change nothing.")
def reverse_blend(covariances: Array, counts: Array, pooling: float) -> Array:
    return blend_covariances(covariances, counts, 1 - pooling)


@blend_covariances.mistake(
    "`counts` has one entry per class, which is the first axis, but broadcasting pairs it with the "
    "last. Loop over the classes, or write `counts[:, None, None]`."
)
def broadcast_counts_along_columns(covariances: Array, counts: Array, pooling: float) -> Array:
    return covariances * (counts - 1)


@blend_covariances.mistake(
    "You shrank towards the identity matrix. Pooling shrinks towards the pooled covariance."
)
def blend_with_identity(covariances: Array, counts: Array, pooling: float) -> Array:
    return (1 - pooling) * covariances + pooling * np.eye(covariances.shape[1])


@blend_covariances.mistake("The pooled covariance divides S_W by n − K, and you divided by n − 1.")
def subtract_one_from_total(covariances: Array, counts: Array, pooling: float) -> Array:
    pooled_covariance = np.tensordot(counts - 1, covariances, axes=1) / (counts.sum() - 1)
    return (1 - pooling) * covariances + pooling * pooled_covariance


@lesson.task(
    hint="Make every choice on the first 1,000 rows. If a model cannot be fitted, read why: "
    "`compare` gives the reason.",
    plan=[
        "`X_digits, y_digits = datasets.digits()`. Slice each with `[:1000]` for training.",
        "Make a dictionary of three models, such as `QDA(pooling=0.5)`.",
        'Pass it and the training rows to `compare`, with `scoring="accuracy"`.',
        "`forecast` is 1 minus the best mean accuracy.",
        "Fit that model on the training rows. The error is 1 minus its `score` on the others.",
    ],
    tolerance={"forecast": 0.009, "error": 0.005},
    moral="Plain QDA cannot be fitted: some pixels never vary within one digit, so that digit's "
    "covariance has no inverse. Pooling repairs that, and beats LDA. But cross-validation was too "
    "optimistic. These digits were written by just 13 people, so suspect groups. The "
    "table does not say who wrote which: when you collect data, record that.",
)
def digit_shapes() -> dict[str, Any]:
    from helpers import QDA, datasets
    from helpers.compare import fold_scores

    X_digits, y_digits = datasets.digits()
    digit_models = {f"pooling {pooling}": QDA(pooling=pooling) for pooling in (0, 0.5, 1)}
    digit_scores = fold_scores(digit_models, X_digits[:1000], y_digits[:1000], scoring="accuracy")
    cv_errors = 1 - digit_scores[list(digit_models)].mean()
    best_model = digit_models[cv_errors.idxmin()].fit(X_digits[:1000], y_digits[:1000])
    return {
        "pooling": best_model.pooling,
        "forecast": cv_errors.min(),
        "error": 1 - best_model.score(X_digits[1000:], y_digits[1000:]),
    }


def _compute_digit_error(training_rows: slice, test_rows: slice, pooling: float = 0.5) -> float:
    from helpers import QDA, datasets

    X, y = datasets.digits()
    return 1 - QDA(pooling=pooling).fit(X[training_rows], y[training_rows]).score(
        X[test_rows], y[test_rows]
    )


_TRAINING_ROWS, _TEST_ROWS = slice(1000), slice(1000, None)


@digit_shapes.mistake(
    "That is the error on the very rows that the model was fitted to. Cross-validate instead."
)
def report_training_error() -> dict[str, Any]:
    return {"forecast": _compute_digit_error(_TRAINING_ROWS, _TRAINING_ROWS)}


@digit_shapes.mistake("That model had already seen the test rows. Fit it on the first 1,000 only.")
def fit_on_all_rows() -> dict[str, Any]:
    return {"error": _compute_digit_error(slice(None), _TEST_ROWS)}


@digit_shapes.mistake("That is the cross-validated accuracy. The error rate is 1 minus it.")
def report_accuracy_as_error_estimate() -> dict[str, Any]:
    return {"forecast": 1 - digit_shapes.solution()["forecast"]}


@digit_shapes.mistake("That is LDA. See how the blend does in the same folds.")
def select_lda() -> dict[str, Any]:
    return {"pooling": 1, "error": _compute_digit_error(_TRAINING_ROWS, _TEST_ROWS, pooling=1)}


@digit_shapes.mistake("That is the accuracy. The error is 1 minus it.")
def report_test_accuracy() -> dict[str, Any]:
    return {"error": 1 - _compute_digit_error(_TRAINING_ROWS, _TEST_ROWS)}


@digit_shapes.mistake(
    "`forecast` should come from shuffled folds of the first 1,000 rows, as `compare` makes "
    "them. Yours is about the error on later rows; unshuffled folds can give that too."
)
def report_test_error_as_estimate() -> dict[str, Any]:
    return {"forecast": _compute_digit_error(_TRAINING_ROWS, _TEST_ROWS)}
