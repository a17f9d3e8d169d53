"""Lesson 04: the four cleaning steps, and the repaired correlation filter."""

from typing import Any

import numpy as np

from helpers._typing import Array
from helpers.exercises.samples import make_correlated_data
from helpers.exercises.santander_cleaning.registry import lesson
from helpers.teaching.checker.comparison import is_close


def _make_data_with_variances(*variances: float) -> Array:
    X = make_correlated_data(40, len(variances))
    return 3 + (X - X.mean(axis=0)) / X.std(axis=0) * np.sqrt(variances)


@lesson.exercise(
    cases=lambda: [
        (_make_data_with_variances(3, 0.004, 0, 0.02, 9), threshold) for threshold in (0.01, 0, 2)
    ],
    example=lambda: (np.array([[1.0, 5, 0], [5, 5, 1]]), 0.75),
    hint="`X.var(axis=0)` has one variance per column. Comparing an array with a number gives an "
    "array of True and False.",
)
def varies(X: Array, threshold: float) -> Any:
    variances = X.var(axis=0)
    return variances > threshold


@varies.mistake("The threshold is on the variance, and you compared the standard deviation.")
def compare_standard_deviation(X: Array, threshold: float) -> Any:
    return X.std(axis=0) > threshold


@varies.mistake(
    "The answer should change with `threshold`. Use the argument, and not a fixed number."
)
def hard_code_threshold(X: Array, threshold: float) -> Any:
    return varies(X, 0.01)


@varies.mistake("With a threshold of 0, a constant feature should be dropped, and yours stays.")
def include_threshold_value(X: Array, threshold: float) -> Any:
    return X.var(axis=0) >= threshold


@varies.mistake("The mask is inverted. True means keep the feature, and False means drop it.")
def invert_variance_mask(X: Array, threshold: float) -> Any:
    return X.var(axis=0) <= threshold


@varies.mistake("You compared the sum of squared deviations. Divide it by n to get the variance.")
def compare_sum_of_squares(X: Array, threshold: float) -> Any:
    return len(X) * X.var(axis=0) > threshold


def _make_duplicate_cases() -> list[tuple[Array]]:
    a, b, c = make_correlated_data(7, 3).round().T
    return [(np.column_stack(columns),) for columns in ([a, b, a, a[::-1], c, c], [b, b, b, 2 * b])]


@lesson.exercise(
    cases=_make_duplicate_cases,
    example=lambda: (np.array([[1.0, 2, 1], [2, 1, 2]]),),
    hint="`np.array_equal(X[:, i], X[:, j])` compares two columns. For column `j`, try every `i` "
    "in `range(j)`.",
    plan=[
        "Start an empty list, and loop over the column indices `j`.",
        "For each `i` before `j`, ask whether columns `i` and `j` are equal in every row.",
        "Append True if none of them was, and False otherwise.",
    ],
)
def first_copies(X: Array) -> Any:
    mask = []
    for j in range(X.shape[1]):
        matches = [np.array_equal(X[:, i], X[:, j]) for i in range(j)]
        mask.append(not any(matches))
    return np.array(mask)


@first_copies.mistake(
    "You dropped every duplicate, so that information is gone. Keep the first one."
)
def drop_every_duplicate(X: Array) -> Any:
    return first_copies(X) & keep_last_duplicate(X)


@first_copies.mistake("The mask is inverted. True means keep the feature, and False means drop it.")
def invert_duplicate_mask(X: Array) -> Any:
    return ~first_copies(X)


@first_copies.mistake("You kept the last of each group of duplicates. Keep the first.")
def keep_last_duplicate(X: Array) -> Any:
    return first_copies(X[:, ::-1])[::-1]


@first_copies.mistake(
    "You find a duplicate only next to its original. Compare with every earlier column, "
    "and do not let a later comparison undo a match."
)
def compare_adjacent_columns(X: Array) -> Any:
    return np.r_[True, np.diff(X, axis=1).any(axis=0)]


@first_copies.mistake(
    "Two columns can have the same sum and still differ. Compare them row by row."
)
def compare_column_sums(X: Array) -> Any:
    return first_copies(X.sum(axis=0, keepdims=True))


@first_copies.mistake(
    "Nothing is left, not even the first column, which has no earlier one to equal. Check that no "
    "column is compared with itself."
)
def match_column_with_itself(X: Array) -> Any:
    return np.zeros(X.shape[1], dtype=bool)


@first_copies.mistake(
    "A feature is dropped if it agrees with an earlier one in a single row. A duplicate agrees in "
    "all rows: use `.all()` or `np.array_equal`."
)
def match_any_entry(X: Array) -> Any:
    return np.array([not np.any(X[:, :j] == X[:, [j]]) for j in range(X.shape[1])])


@first_copies.mistake(
    "Your mask has one entry per row. The features are the columns, `X[:, j]`, and there are "
    "`X.shape[1]` of them."
)
def compare_rows(X: Array) -> Any:
    return first_copies(X.T)


@first_copies.mistake(
    "The mask has no entry for the first column. That column is always kept, so start with True."
)
def omit_first_entry(X: Array) -> Any:
    return first_copies(X)[1:]


def _standardize(X: Array, X_reference: Array, ddof: int = 0) -> Array:
    return (X - X_reference.mean(axis=0)) / X_reference.std(axis=0, ddof=ddof)


def _normalize_divisor(answer: Any, X_train: Array, X_test: Array) -> Any:
    """Rescale an `answer` computed with ddof=1 to ddof=0, so that both divisors pass."""
    X_train_scaled, X_test_scaled = map(np.asarray, answer)
    factor = (
        np.sqrt(1 - 1 / len(X_train)) if np.allclose(X_train_scaled.std(axis=0, ddof=1), 1) else 1
    )
    return X_train_scaled / factor, X_test_scaled / factor


def _is_standardized_by(answer: Any, X_test: Array, X_reference: Array) -> bool:
    return any(is_close(answer[1], _standardize(X_test, X_reference, ddof)) for ddof in (0, 1))


@lesson.exercise(
    cases=lambda: [
        (make_correlated_data(30, 3), make_correlated_data(8, 3, seed=1)),
        (make_correlated_data(12, 5), make_correlated_data(4, 5, seed=1)),
    ],
    example=lambda: (np.array([[1.0, 10], [3, 30]]), np.array([[4.0, 20]])),
    view=_normalize_divisor,
    hint="Compute the means and standard deviations once. Which set are you allowed to learn "
    "them from?",
)
def scale_both(X_train: Array, X_test: Array) -> tuple[Array, Array]:
    mean = X_train.mean(axis=0)
    std = X_train.std(axis=0)
    return (X_train - mean) / std, (X_test - mean) / std


@scale_both.mistake(
    "The test set was standardised with its own means and standard deviations. A customer's values "
    "would then depend on the other test customers, and a single one could not be scaled at all.",
    symptom=lambda answer, X_train, X_test: _is_standardized_by(answer, X_test, X_test),
)
def fit_on_test_set(X_train: Array, X_test: Array) -> tuple[Array, Array]:
    return _standardize(X_train, X_train), _standardize(X_test, X_test)


@scale_both.mistake(
    "The means and standard deviations came from both sets together, so the test set influenced "
    "the training data. It is no longer unseen.",
    symptom=lambda answer, X_train, X_test: _is_standardized_by(
        answer, X_test, np.vstack([X_train, X_test])
    ),
)
def fit_on_both_sets(X_train: Array, X_test: Array) -> tuple[Array, Array]:
    X_all = np.vstack([X_train, X_test])
    return _standardize(X_train, X_all), _standardize(X_test, X_all)


@scale_both.mistake(
    "The test set came back unchanged. It needs the means and standard deviations that the "
    "training set had before it was standardised.",
    symptom=lambda answer, X_train, X_test: is_close(answer[1], X_test),
)
def leave_test_set_unscaled(X_train: Array, X_test: Array) -> tuple[Array, Array]:
    return _standardize(X_train, X_train), X_test


@scale_both.mistake("Each feature needs its own mean and standard deviation. Is `axis=0` missing?")
def omit_axis(X_train: Array, X_test: Array) -> tuple[Array, Array]:
    return (X_train - X_train.mean()) / X_train.std(), (X_test - X_train.mean()) / X_train.std()


@scale_both.mistake("You divided by the variance. A z-score divides by the standard deviation.")
def divide_by_variance(X_train: Array, X_test: Array) -> tuple[Array, Array]:
    mean, variance = X_train.mean(axis=0), X_train.var(axis=0)
    return (X_train - mean) / variance, (X_test - mean) / variance


@scale_both.mistake(
    "The features are divided by their standard deviations, but not centred. Subtract the training "
    "mean first."
)
def omit_centering(X_train: Array, X_test: Array) -> tuple[Array, Array]:
    return X_train / X_train.std(axis=0), X_test / X_train.std(axis=0)


@scale_both.mistake(
    "`/` is applied before `-`, so only the mean is divided. Put parentheses round the difference.",
    source_pattern=r"X_train - [\w.]+(\(axis=0\))? / ",
)
def divide_mean_only(X_train: Array, X_test: Array) -> tuple[Array, Array]:
    shift = X_train.mean(axis=0) / X_train.std(axis=0)
    return X_train - shift, X_test - shift


def _make_correlation_cases() -> list[tuple[Array, float]]:
    """Return cases with r(0, 2) near -1, r(1, 3) and r(3, 4) near 0.8, and r(1, 4) near 0.6."""
    sources = np.random.default_rng(0).normal(size=(8, 400))
    moving_sums = [sources[start : start + 5].sum(axis=0) for start in range(3)]
    columns = [sources[7], moving_sums[0], 0.1 * sources[0] - sources[7], *moving_sums[1:]]
    X = 3 * np.column_stack(columns) + 10
    return [(X, 0.7), (X, 0.9), (X[:, [0, 2, 1, 3, 4]], 0.7), (X[:, [3, 0, 2, 4, 1]], 0.5)]


def _compute_keep_mask(r: Any, threshold: float) -> Any:
    return ~(np.tril(r, -1) > threshold).any(axis=1)


@lesson.exercise(
    cases=_make_correlation_cases,
    example=lambda: (np.array([[1.0, 0, 6], [2, 1, 4], [3, 0, 2]]), 0.7),
    hint="If `r` is the correlation matrix, `r[j, :j]` holds column `j`'s correlations with "
    "the earlier ones. `np.all` of an empty array is True.",
    plan=[
        "Compute the correlation matrix, and take its absolute value.",
        "Loop over the column indices `j`, and take the first `j` entries of row `j`.",
        "Keep column `j` if all of them are at most the threshold.",
    ],
)
def unlike_earlier(X: Any, threshold: float) -> Any:
    r = np.abs(np.corrcoef(X, rowvar=False))
    mask = []
    for j in range(len(r)):
        earlier_correlations = r[j, :j]
        mask.append(np.all(earlier_correlations <= threshold))
    return np.array(mask)


_ABSOLUTE_VALUE_HINT = (
    "A feature that falls whenever another rises is redundant too, and you kept it. "
    "Its correlation is negative: take `np.abs` of the whole matrix before anything else."
)


@unlike_earlier.mistake(_ABSOLUTE_VALUE_HINT)
def omit_absolute_value(X: Array, threshold: float) -> Any:
    return _compute_keep_mask(np.corrcoef(X.T), threshold)


@unlike_earlier.mistake(
    "Nothing is left, not even the first column, which has no earlier one. Check that no column is "
    "compared with itself: that correlation is always 1."
)
def include_diagonal(X: Array, threshold: float) -> Any:
    return np.zeros(X.shape[1], dtype=bool)


@unlike_earlier.mistake("Of a correlated pair, the earlier one should stay and the later one go.")
def drop_earlier_feature(X: Array, threshold: float) -> Any:
    return unlike_earlier(X[:, ::-1], threshold)[::-1]


@unlike_earlier.mistake(
    "Only the first column is left. Keep a column when every earlier |r| is at most the "
    "threshold, and check that those are correlations and not covariances."
)
def keep_first_feature_only(X: Array, threshold: float) -> Any:
    return np.arange(X.shape[1]) == 0


@unlike_earlier.mistake(
    "That is one answer for each row. `np.corrcoef` compares rows unless given `rowvar=False`.",
    symptom=lambda mask, X, threshold: len(mask) == len(X),
)
def correlate_rows(X: Array, threshold: float) -> Any:
    return unlike_earlier(X.T, threshold)


@unlike_earlier.mistake(
    "Every feature is kept. One earlier |r| above the threshold is enough to drop a feature: it "
    "need not be correlated with all the earlier ones."
)
def drop_no_feature(X: Any, threshold: float) -> Any:
    r = np.abs(np.corrcoef(X, rowvar=False))
    return np.array([j == 0 or not np.all(r[j, :j] > threshold) for j in range(len(r))])


@unlike_earlier.mistake(
    "Both features of a correlated pair are dropped. Compare each only with those before it, so "
    "that the first is kept."
)
def drop_both_features(X: Any, threshold: float) -> Any:
    r = np.abs(np.corrcoef(X, rowvar=False))
    return np.all(r - np.eye(len(r)) <= threshold, axis=0)


@unlike_earlier.mistake(
    "Each feature is compared only with its neighbour on the left. Compare it with every earlier "
    "one."
)
def compare_with_previous_feature(X: Any, threshold: float) -> Any:
    return np.append(True, np.abs(np.diag(np.corrcoef(X, rowvar=False), 1)) <= threshold)


@unlike_earlier.mistake("You compared r² with the threshold, which is meant for |r|.")
def compare_squared_correlation(X: Any, threshold: float) -> Any:
    return unlike_earlier(X, np.sqrt(threshold))


@unlike_earlier.mistake(
    "A feature is never compared with its neighbour on the left. `range(j)` already ends at j − 1."
)
def skip_previous_feature(X: Any, threshold: float) -> Any:
    return ~(np.tril(np.abs(np.corrcoef(X, rowvar=False)), -2) > threshold).any(axis=1)


@unlike_earlier.mistake(
    "Each feature is compared with the first one only. Leave the inner loop only after a high "
    "correlation."
)
def compare_with_first_feature(X: Any, threshold: float) -> Any:
    return np.r_[True, np.abs(np.corrcoef(X, rowvar=False))[0, 1:] <= threshold]


@unlike_earlier.mistake(
    "You took the absolute value after the maximum, which has already passed over the negative "
    "correlations. Take it first."
)
def take_absolute_value_of_maximum(X: Any, threshold: float) -> Any:
    r = np.corrcoef(X, rowvar=False)
    return np.array([j == 0 or abs(r[j, :j].max()) <= threshold for j in range(len(r))])


@lesson.exercise(
    cases=_make_correlation_cases,
    # The middle column is the sum of the outer two, which are uncorrelated.
    example=lambda: (np.array([[0.0, 0, 0], [1, 1, 0], [0, 1, 1], [1, 2, 1]]), 0.6),
    hint="Go from left to right with a list of the indices kept so far. `r[j, kept]` holds "
    "column `j`'s correlations with just those.",
)
def unlike_kept(X: Any, threshold: float) -> Any:
    r = np.abs(np.corrcoef(X, rowvar=False))
    mask = np.zeros(len(r), dtype=bool)
    for j in range(len(r)):
        mask[j] = np.all(r[j, mask] <= threshold)
    return mask


@unlike_kept.mistake("A feature was dropped because of one that had itself been dropped.")
def compare_with_dropped_features(X: Array, threshold: float) -> Any:
    return unlike_earlier(X, threshold)


@unlike_kept.mistake("You compare with the last kept feature only. Compare with all of them.")
def compare_with_last_kept_feature(X: Array, threshold: float) -> Any:
    r, kept_indices = np.abs(np.atleast_2d(np.corrcoef(X.T))), [0]
    for j in range(1, len(r)):
        if r[j, kept_indices[-1]] <= threshold:
            kept_indices.append(j)
    return np.isin(range(len(r)), kept_indices)


@unlike_kept.mistake(_ABSOLUTE_VALUE_HINT)
def use_signed_correlation(X: Array, threshold: float) -> Any:
    r, mask = np.atleast_2d(np.corrcoef(X.T)), np.zeros(X.shape[1], dtype=bool)
    for j in range(len(r)):
        mask[j] = np.all(r[j, mask] <= threshold)
    return mask


@unlike_kept.mistake(
    "No feature is ever dropped. Print the columns that each is compared with: they should be all "
    "those kept so far, and one high |r| among them is enough."
)
def keep_every_feature(X: Any, threshold: float) -> Any:
    return np.ones(X.shape[1], dtype=bool)


@unlike_kept.mistake(
    "Nothing is kept, not even the first feature. Check that no feature is compared with itself: "
    "that correlation is always 1. Start from a mask that is all False."
)
def compare_with_itself(X: Any, threshold: float) -> Any:
    return np.zeros(X.shape[1], dtype=bool)


@unlike_kept.mistake(
    "You compare with the first few columns, whether or not they were kept. Loop over the kept "
    "indices themselves, and not over `range(len(...))` of their list."
)
def index_by_list_position(X: Any, threshold: float) -> Any:
    r, mask = np.abs(np.corrcoef(X, rowvar=False)), np.zeros(X.shape[1], dtype=bool)
    for j in range(len(r)):
        mask[j] = np.all(r[j, : mask.sum()] <= threshold)
    return mask


@unlike_kept.mistake(
    "A feature stays if just one of the kept features is unlike it. It must be unlike all of them."
)
def require_one_low_correlation(X: Any, threshold: float) -> Any:
    r, mask = np.abs(np.corrcoef(X, rowvar=False)), np.zeros(X.shape[1], dtype=bool)
    for j in range(len(r)):
        mask[j] = j == 0 or np.any(r[j, mask] <= threshold)
    return mask
