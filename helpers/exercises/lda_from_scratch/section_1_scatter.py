"""Fisher's criterion and the scatter matrices."""

from typing import Any

import numpy as np

from helpers._typing import Array
from helpers.exercises.lda_from_scratch.registry import lesson
from helpers.exercises.samples import make_classes
from helpers.teaching.checker.comparison import is_close

LABEL_HINT = "It works only when the labels are 0, 1, 2 and so on. Loop over `np.unique(y)`."


def _make_cases() -> list[tuple[Array, Any]]:
    X, y = make_classes((9, 20), 2)
    return [make_classes((25, 12, 6), 4), (X, 3 + 4 * y)]


def _make_example() -> tuple[Array, Any]:
    return np.array([[0.0, 1], [2, 3], [5, 0], [6, 3], [7, 0]]), np.array([1, 1, 2, 2, 2])


def _split_by_class(X: Array, y: Any) -> list[Array]:
    return [X[y == k] for k in np.unique(y)]


@lesson.exercise(
    cases=lambda: [(X[:, 0], y) for X, y in _make_cases()],
    example=lambda: (np.array([0.0, 2, 5, 6, 7]), np.array([1, 1, 2, 2, 2])),
    hint="Loop over `np.unique(y)`; `z[y == k]` holds the scores of class k.",
    plan=[
        "Start `ss_between` and `ss_within` at 0.",
        "For each class, select its scores and take their mean.",
        "Add to `ss_between` the class size times (the class mean minus the overall mean) squared.",
        "Add to `ss_within` the sum of the squared deviations from the class mean.",
        "After the loop, divide.",
    ],
)
def fisher_ratio(z: Array, y: Any) -> float:
    ss_between = ss_within = 0
    for k in np.unique(y):
        z_k = z[y == k]
        ss_between += len(z_k) * (z_k.mean() - z.mean()) ** 2
        ss_within += np.sum((z_k - z_k.mean()) ** 2)
    return ss_between / ss_within


def _compute_ss_within(z: Array, y: Any) -> float:
    return sum(len(z_k) * z_k.var() for z_k in _split_by_class(z, y))


def _compute_ss_between(z: Array, y: Any) -> float:
    return len(z) * z.var() - _compute_ss_within(z, y)


@fisher_ratio.mistake(
    "You divided by the total scatter. For `ss_within`, take deviations from each class's own mean."
)
def divide_by_total_scatter(z: Array, y: Any) -> float:
    return _compute_ss_between(z, y) / (len(z) * z.var())


@fisher_ratio.mistake("The ratio is upside down. The between-class scatter is the numerator.")
def invert_ratio(z: Array, y: Any) -> float:
    return 1 / fisher_ratio(z, y)


@fisher_ratio.mistake("In `ss_between`, each class's term must be multiplied by its size, nₖ.")
def omit_class_sizes(z: Array, y: Any) -> float:
    return np.sum((class_summary(z, y)[0] - z.mean()) ** 2) / _compute_ss_within(z, y)


@fisher_ratio.mistake(
    "The plain average of the class means is not the mean of all scores when class sizes differ."
)
def average_class_means(z: Array, y: Any) -> float:
    means, counts = class_summary(z, y)
    return counts @ (means - means.mean()) ** 2 / _compute_ss_within(z, y)


@fisher_ratio.mistake(LABEL_HINT, symptom=lambda J, z, y: y.min() > 0 and np.isnan(J))
def count_labels_from_zero(z: Array, y: Any) -> float:
    return np.nan if y.min() else fisher_ratio(z, y)


@fisher_ratio.mistake(
    "Only the last class counts in your answer. Start both totals at 0 before the loop, and add "
    "each class's term with `+=`."
)
def score_last_class_only(z: Array, y: Any) -> float:
    z_k = z[y == y.max()]
    return (z_k.mean() - z.mean()) ** 2 / z_k.var()


def _divide_by_variances(z: Array, y: Any, ddof: int) -> float:
    return _compute_ss_between(z, y) / sum(z_k.var(ddof=ddof) for z_k in _split_by_class(z, y))


VARIANCE_HINT = (
    "You added the class variances. A variance is a sum of squared deviations divided by {}, and "
    "`ss_within` needs the sums themselves."
)


@fisher_ratio.mistake(VARIANCE_HINT.format("nₖ"))
def sum_biased_variances(z: Array, y: Any) -> float:
    return _divide_by_variances(z, y, ddof=0)


@fisher_ratio.mistake(VARIANCE_HINT.format("nₖ − 1"))
def sum_unbiased_variances(z: Array, y: Any) -> float:
    return _divide_by_variances(z, y, ddof=1)


@fisher_ratio.mistake(
    "You multiplied each class's variance by nₖ, but that variance was divided by nₖ − 1. It is "
    "simpler to add the squared deviations directly."
)
def multiply_variances_by_class_size(z: Array, y: Any) -> float:
    ss_within = sum(len(z_k) * z_k.var(ddof=1) for z_k in _split_by_class(z, y))
    return _compute_ss_between(z, y) / ss_within


@fisher_ratio.mistake(
    "That is the F statistic, which divides each scatter by its degrees of freedom. J is the "
    "ratio of the scatters themselves."
)
def compute_f_statistic(z: Array, y: Any) -> float:
    K = len(np.unique(y))
    return fisher_ratio(z, y) * (len(z) - K) / (K - 1)


@fisher_ratio.mistake(
    "That is the total scatter over the within-class scatter, which is J + 1. The numerator is "
    "the between-class scatter."
)
def use_total_as_numerator(z: Array, y: Any) -> float:
    return fisher_ratio(z, y) + 1


@fisher_ratio.mistake(
    "You added one ratio per class. Add up `between` and `within` separately, and divide once."
)
def sum_class_ratios(z: Array, y: Any) -> float:
    class_scores = [z[y == k] for k in np.unique(y)]
    return sum((z_k.mean() - z.mean()) ** 2 / z_k.var() for z_k in class_scores)


@lesson.exercise(
    cases=_make_cases,
    example=_make_example,
    hint="`X[y == k]` holds the rows of class k. Subtract their own mean, and you have that "
    "class's matrix of deviations.",
    plan=[
        "Start from a p × p matrix of zeros, where p is `X.shape[1]`.",
        "For each class in `np.unique(y)`, select its rows and subtract their column means.",
        "Add that matrix's transpose times itself to the total.",
    ],
)
def within_scatter(X: Array, y: Any) -> Array:
    S_W = np.zeros((X.shape[1], X.shape[1]))
    for k in np.unique(y):
        X_k = X[y == k]
        deviations = X_k - X_k.mean(axis=0)
        S_W += deviations.T @ deviations
    return S_W


@within_scatter.mistake(
    "You added the classes' covariance matrices, which gives a small class as much weight as a "
    "large one. Add sums of products, not averages.",
    symptom=lambda S, X, y: is_close(
        S, sum(np.cov(X_k.T, ddof=0) for X_k in _split_by_class(X, y))
    ),
)
def sum_covariances(X: Array, y: Any) -> Array:
    return np.sum([np.cov(X_k.T) for X_k in _split_by_class(X, y)], axis=0)


@within_scatter.mistake("`np.cov` divides by nₖ − 1, so multiplying by nₖ does not undo it.")
def multiply_covariances_by_class_size(X: Array, y: Any) -> Array:
    return np.sum([len(X_k) * np.cov(X_k.T) for X_k in _split_by_class(X, y)], axis=0)


@within_scatter.mistake(
    "Each class's scatter is counted once per observation, and should be counted once. Loop over "
    "`np.unique(y)`, not over `y`, and do not multiply by the class size."
)
def weight_scatter_by_class_size(X: Array, y: Any) -> Array:
    X_by_class = _split_by_class(X, y)
    return np.sum([len(X_k) * (len(X_k) - 1) * np.cov(X_k.T) for X_k in X_by_class], axis=0)


@within_scatter.mistake("That is the total scatter. Centre each class on its own mean.")
def center_on_overall_mean(X: Array, y: Any) -> Array:
    return np.cov(X.T) * (len(X) - 1)


@within_scatter.mistake("That is the last class's scatter alone. Add each class to a total.")
def keep_last_class_only(X: Array, y: Any) -> Array:
    return within_scatter(X[y == y.max()], y[y == y.max()])


@within_scatter.mistake("The rows were not centred. Subtract each class's mean from its rows.")
def omit_centering(X: Array, y: Any) -> Array:
    return X.T @ X


@within_scatter.mistake("That is the pooled covariance. A scatter matrix has no divisor.")
def return_pooled_covariance(X: Array, y: Any) -> Array:
    return within_scatter(X, y) / (len(X) - len(np.unique(y)))


@within_scatter.mistake(
    "You added inner products, each of which is one number. On a 1-D array `.T` does nothing, so "
    "`d.T @ d` and `d @ d.T` are both the dot product. For one deviation `d`, use "
    "`np.outer(d, d)`.",
    symptom=lambda S, X, y: np.allclose(S, np.trace(within_scatter(X, y))),
)
def sum_inner_products(X: Array, y: Any) -> Array:
    return np.full((X.shape[1], X.shape[1]), np.trace(within_scatter(X, y)))


@within_scatter.mistake(LABEL_HINT, symptom=lambda S, X, y: y.min() > 0 and not np.any(S))
def assume_labels_from_zero(X: Array, y: Any) -> Array:
    is_in_range = y < len(np.unique(y))
    return within_scatter(X[is_in_range], y[is_in_range])


@within_scatter.mistake("That is one scatter matrix per class. Add them up.")
def return_class_matrices(X: Array, y: Any) -> Array:
    return np.array([within_scatter(X[y == k], y[y == k]) for k in np.unique(y)])


@within_scatter.mistake(
    "You added up every entry of the classes' matrices. Add the matrices to one another: `np.sum` "
    "needs `axis=0` for that."
)
def sum_all_entries(X: Array, y: Any) -> Array:
    return within_scatter(X, y).sum()


def _append_array_flag(summary: Any, *_inputs: Any) -> Any:
    """Return `summary` and whether it holds arrays: lists would break the later exercises."""
    means, counts = summary
    return means, counts, all(isinstance(field, np.ndarray) for field in summary)


@lesson.exercise(
    cases=_make_cases,
    example=_make_example,
    hint="Collect one mean and one count for each class in `np.unique(y)`. `np.array` turns a list "
    "of K means into an array with K rows.",
    view=_append_array_flag,
)
def class_summary(X: Array, y: Any) -> tuple[Array, Any]:
    means, counts = [], []
    for k in np.unique(y):
        X_k = X[y == k]
        means.append(X_k.mean(axis=0))
        counts.append(len(X_k))
    return np.array(means), np.array(counts)


@class_summary.mistake("Those are the class proportions. Return the number of rows in each class.")
def return_proportions(X: Array, y: Any) -> tuple[Array, Array]:
    means, counts = class_summary(X, y)
    return means, counts / len(X)


@class_summary.mistake("You counted each class's entries, rows times columns. Count only its rows.")
def count_entries(X: Array, y: Any) -> tuple[Array, Array]:
    means, counts = class_summary(X, y)
    return means, counts * X.shape[1]


@class_summary.mistake(
    "Each class gets one number, the mean of all its entries. Take one mean per feature, with "
    "`axis=0`."
)
def average_all_entries(X: Array, y: Any) -> tuple[Array, Array]:
    means, counts = class_summary(X, y)
    return means.mean(axis=1), counts


@class_summary.mistake(
    "The means and counts are right, but later exercises do arithmetic on them. Turn each into an "
    "array with `np.array`.",
    symptom=lambda summary, X, y: is_close(tuple(summary), class_summary(X, y)),
)
def return_lists(X: Array, y: Any) -> tuple[Any, Any]:
    means, counts = class_summary(X, y)
    return list(means), counts.tolist()


@class_summary.mistake(
    "Every count is n, the number of all rows. `len` of a mask counts False as well as True: use "
    "its sum."
)
def count_mask_entries(X: Array, y: Any) -> tuple[Array, Any]:
    means, counts = class_summary(X, y)
    return means, np.full_like(counts, len(X))


@lesson.exercise(
    cases=lambda: [class_summary(X, y) for X, y in _make_cases()],
    example=lambda: (np.array([[1.0, 2], [5, 6]]), np.array([3, 1])),
    hint="A class's mean times its count is the sum of its rows. For a deviation `d`, "
    "`np.outer(d, d)` is its p × p outer product.",
    plan=[
        "For the overall mean, add up count times class mean, and divide by the total count.",
        "Start from a p × p matrix of zeros.",
        "For each class, subtract the overall mean from the class mean.",
        "Add the count times the outer product of that deviation with itself.",
    ],
)
def between_scatter(means: Array, counts: Array) -> Array:
    overall_mean = counts @ means / counts.sum()
    S_B = np.zeros((len(overall_mean), len(overall_mean)))
    for class_mean, count in zip(means, counts):
        deviation = class_mean - overall_mean
        S_B += count * np.outer(deviation, deviation)
    return S_B


def _center_means(means: Array, counts: Array) -> Array:
    return means - counts @ means / counts.sum()


@between_scatter.mistake(
    "Each class counts once here, but it should count once per observation: multiply by nₖ.",
    symptom=lambda S, means, counts: is_close(S, np.cov(means.T) * (len(means) - 1)),
)
def omit_class_weights(means: Array, counts: Array) -> Array:
    return _center_means(means, counts).T @ _center_means(means, counts)


@between_scatter.mistake(
    "The plain average of the class means is not the mean of all rows when class sizes differ."
)
def use_unweighted_overall_mean(means: Array, counts: Array) -> Array:
    deviations = means - means.mean(axis=0)
    return deviations.T * counts @ deviations


@between_scatter.mistake(
    "For the overall mean you divided by K. Count times mean adds up all the rows, so divide by n."
)
def divide_sum_by_class_count(means: Array, counts: Array) -> Array:
    deviations = means - counts @ means / len(counts)
    return deviations.T * counts @ deviations


@between_scatter.mistake("Subtract the overall mean from each class mean before the outer product.")
def omit_overall_mean(means: Array, counts: Array) -> Array:
    return means.T * counts @ means


@between_scatter.mistake(
    "The counts have been squared. Weight each outer product once, not both of its factors."
)
def square_counts(means: Array, counts: Array) -> Array:
    return _center_means(means, counts).T * counts**2 @ _center_means(means, counts)


@between_scatter.mistake(
    "You took inner products, each of which is one number. On a 1-D array `.T` does nothing, so "
    "`d.T @ d` and `d @ d.T` are both the dot product. You need `np.outer`.",
    symptom=lambda S, means, counts: np.allclose(S, np.trace(between_scatter(means, counts))),
)
def use_inner_product(means: Array, counts: Array) -> Array:
    return np.trace(between_scatter(means, counts))


@between_scatter.mistake(
    "That is S_B divided by n. Weight each class by its count, and not by its proportion."
)
def weight_by_proportions(means: Array, counts: Array) -> Array:
    return between_scatter(means, counts) / counts.sum()


@between_scatter.mistake(
    "Your overall mean is one number. It needs one entry per feature, so sum with `axis=0`."
)
def sum_all_mean_entries(means: Array, counts: Array) -> Array:
    deviations = means - np.sum(counts @ means) / counts.sum()
    return deviations.T * counts @ deviations
