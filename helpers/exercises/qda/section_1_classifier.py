"""The quadratic discriminant function and the posteriors."""

from typing import Any

import numpy as np

from helpers._typing import Array
from helpers.exercises.qda.registry import lesson
from helpers.exercises.samples import make_classes, make_correlated_data
from helpers.teaching.checker.comparison import is_close


def _make_gaussian_case(n: int, p: int) -> tuple[Array, Array, Array]:
    """Return X of shape (n, p), and the mean and covariance of another sample."""
    X_train = make_correlated_data(5 * p, p, seed=1)
    return make_correlated_data(n, p), X_train.mean(axis=0), np.cov(X_train.T)


def _make_example_covariance() -> Array:
    return np.array([[5.0, 4], [4, 5]])


@lesson.exercise(
    cases=lambda: [_make_gaussian_case(7, 3), _make_gaussian_case(4, 5)],
    example=lambda: (
        np.array([[4.0, 5], [4, -1], [1, 2]]),
        np.array([1.0, 2]),
        _make_example_covariance(),
    ),
    hint="You have the formula for one row. A loop over the rows is a perfectly good answer.",
    plan=[
        "Subtract `mean` from X, to get every row's deviation.",
        "Invert the covariance once, with `np.linalg.inv`.",
        "For each deviation `d`, compute `d @ inverse @ d`, and collect the results in an array.",
    ],
)
def mahalanobis_squared(X: Array, mean: Array, covariance: Array) -> Array:
    deviations = X - mean
    inverse = np.linalg.inv(covariance)
    return np.array([d @ inverse @ d for d in deviations])


@mahalanobis_squared.mistake(
    "A deviation along a direction of large variance should count for less, not more. "
    "The inverse is missing."
)
def omit_inverse(X: Array, mean: Array, covariance: Array) -> Array:
    return mahalanobis_squared.solution(X, mean, np.linalg.inv(covariance))


@mahalanobis_squared.mistake("That is every row against every other. You need only its diagonal.")
def pair_all_rows(X: Array, mean: Array, covariance: Array) -> Array:
    return (X - mean) @ np.linalg.inv(covariance) @ (X - mean).T


@mahalanobis_squared.mistake(
    "You paired every row with every other, and added up. Each row's distance uses only its own "
    "deviation, on both sides of the inverse."
)
def sum_all_pairs(X: Array, mean: Array, covariance: Array) -> Array:
    return pair_all_rows(X, mean, covariance).sum(axis=1)


@mahalanobis_squared.mistake(
    "The inverse has been applied twice. It is not the whitening matrix M but M Mᵀ, so it goes "
    "once, between the deviation and itself."
)
def apply_inverse_twice(X: Array, mean: Array, covariance: Array) -> Array:
    return mahalanobis_squared(X, mean, covariance @ covariance)


@mahalanobis_squared.mistake("That formula is for one row at a time. Loop over the rows.")
def apply_formula_to_matrix(X: Array, mean: Array, covariance: Array) -> Array:
    return (X - mean) @ np.linalg.inv(covariance) @ (X - mean)


@mahalanobis_squared.mistake("That is the distance from the origin. Measure from `mean`.")
def omit_centering(X: Array, mean: Array, covariance: Array) -> Array:
    return mahalanobis_squared.solution(X, 0 * mean, covariance)


@mahalanobis_squared.mistake(
    "That divides each column by its own variance, and ignores how the columns vary together. "
    "Use the inverse of the whole matrix."
)
def ignore_correlations(X: Array, mean: Array, covariance: Array) -> Array:
    return mahalanobis_squared(X, mean, np.diag(np.diag(covariance)))


@mahalanobis_squared.mistake(
    "The deviation appears on both sides of the inverse, and you used it on one."
)
def omit_second_deviation(X: Array, mean: Array, covariance: Array) -> Array:
    return (X - mean) @ np.linalg.inv(covariance).sum(axis=1)


@mahalanobis_squared.mistake("That is one number per feature. Sum along each row, with `axis=1`.")
def sum_over_rows(X: Array, mean: Array, covariance: Array) -> Array:
    return np.sum((X - mean) @ np.linalg.inv(covariance) * (X - mean), axis=0)


@mahalanobis_squared.mistake(
    "You used only the diagonal of the inverse. The formula has a term for every pair of features."
)
def use_diagonal_of_inverse(X: Array, mean: Array, covariance: Array) -> Array:
    return (X - mean) ** 2 @ np.diag(np.linalg.inv(covariance))


def _make_prior_cases() -> list[tuple[Array, Array, Array, float]]:
    small_scale_case = make_correlated_data(3, 120) / 100, np.full(120, 0.06), np.eye(120) / 1e4
    return [(*_make_gaussian_case(7, 3), 0.2), (*small_scale_case, 0.7)]


def _remove_constant(delta: Any, X: Array, *class_parameters: Any) -> Any:
    """Return `delta` without the 2π term, if it includes one: both forms are correct."""
    delta_shifted = np.asarray(delta) + X.shape[1] / 2 * np.log(2 * np.pi)
    return (
        delta_shifted
        if is_close(delta_shifted, class_score.solution(X, *class_parameters))
        else delta
    )


@lesson.exercise(
    cases=_make_prior_cases,
    view=_remove_constant,
    example=lambda: (
        np.array([[4.0, 5], [1, 2]]),
        np.array([1.0, 2]),
        _make_example_covariance(),
        0.5,
    ),
    hint="There are three terms, and only one differs from row to row. `np.linalg.slogdet` returns "
    "a sign and then the logarithm of the determinant; you want the second.",
    plan=[
        "Get the squared distances from `mahalanobis_squared`, as an array.",
        "Get the logarithm of the determinant from `np.linalg.slogdet`.",
        "Start from the logarithm of the prior, and subtract half of each.",
    ],
)
def class_score(X: Array, mean: Array, covariance: Array, prior: float) -> Array:
    squared_distances = np.array(mahalanobis_squared(X, mean, covariance))
    log_determinant = np.linalg.slogdet(covariance)[1]
    return np.log(prior) - log_determinant / 2 - squared_distances / 2


def _compute_terms(X: Array, mean: Array, covariance: Array) -> tuple[Array, float]:
    return mahalanobis_squared.solution(X, mean, covariance), np.linalg.slogdet(covariance)[1]


@class_score.mistake("The log-determinant is missing, which favours classes of large variance.")
def omit_log_determinant(X: Array, mean: Array, covariance: Array, prior: float) -> Array:
    return -_compute_terms(X, mean, covariance)[0] / 2 + np.log(prior)


@class_score.mistake("`slogdet` returns a sign and then the logarithm. You used the sign.")
def use_determinant_sign(X: Array, mean: Array, covariance: Array, prior: float) -> Array:
    return omit_log_determinant(X, mean, covariance, prior) - 1 / 2


@class_score.mistake("The prior plays no part in your answer.")
def omit_log_prior(X: Array, mean: Array, covariance: Array, prior: float) -> Array:
    return class_score.solution(X, mean, covariance, 1)


@class_score.mistake("δ is a logarithm, so the prior must enter as its logarithm.")
def add_prior(X: Array, mean: Array, covariance: Array, prior: float) -> Array:
    return omit_log_prior(X, mean, covariance, prior) + prior


@class_score.mistake("You used the determinant itself. δ needs its logarithm.")
def subtract_determinant(X: Array, mean: Array, covariance: Array, prior: float) -> Array:
    return omit_log_determinant(X, mean, covariance, prior) - np.linalg.det(covariance) / 2


@class_score.mistake("The log-determinant has the wrong sign. A wider density is lower.")
def add_log_determinant(X: Array, mean: Array, covariance: Array, prior: float) -> Array:
    return class_score(X, mean, covariance, prior) + _compute_terms(X, mean, covariance)[1]


def _is_half_missing(delta: Any, X: Array, mean: Array, covariance: Array, prior: float) -> bool:
    squared_distances, log_determinant = _compute_terms(X, mean, covariance)
    return any(
        is_close(delta, np.log(prior) - a * squared_distances - b * log_determinant)
        for a, b in [(1, 1), (1, 0.5), (0.5, 1)]
    )


@class_score.mistake("Two of the three terms carry a ½. Check both.", symptom=_is_half_missing)
def omit_half(X: Array, mean: Array, covariance: Array, prior: float) -> Array:
    return (
        class_score.solution(X, mean, covariance, prior)
        - _compute_terms(X, mean, covariance)[0] / 2
    )


@class_score.mistake(
    "Right on a small table, but infinite on one with 120 columns. There the determinant is too "
    "small to store, so it is 0 before you take its logarithm. Get the logarithm directly.",
    symptom=lambda delta, X, *_: X.shape[1] > 100 and bool(np.isinf(delta).any()),
)
def underflow_determinant(X: Array, mean: Array, covariance: Array, prior: float) -> Array:
    return omit_log_determinant(X, mean, covariance, prior) - np.log(np.linalg.det(covariance)) / 2


@class_score.mistake(
    "`slogdet` returns two values, a sign and the logarithm. Take the second, `[1]`."
)
def multiply_slogdet_pair(X: Array, mean: Array, covariance: Array, prior: float) -> Array:
    result: Any = np.linalg.slogdet(covariance)
    return 0.5 * result


@class_score.mistake(
    "You used the product of the variances for the determinant, which ignores the correlations."
)
def use_variances_for_determinant(X: Array, mean: Array, covariance: Array, prior: float) -> Array:
    log_determinant = np.linalg.slogdet(np.diag(np.diag(covariance)))[1]
    return np.log(prior) - (log_determinant + mahalanobis_squared(X, mean, covariance)) / 2


@class_score.mistake("`mahalanobis_squared` is already squared, and you squared it again.")
def square_distance_twice(X: Array, mean: Array, covariance: Array, prior: float) -> Array:
    d2 = np.array(mahalanobis_squared(X, mean, covariance))
    return class_score(X, mean, covariance, prior) + (d2 - d2**2) / 2


@class_score.mistake(
    "`slogdet` already gives the logarithm of the determinant, and you took the logarithm again."
)
def take_logarithm_twice(X: Array, mean: Array, covariance: Array, prior: float) -> Array:
    log_determinant = np.linalg.slogdet(covariance)[1]
    correction = (log_determinant - np.log(log_determinant)) / 2
    return class_score(X, mean, covariance, prior) + correction


@lesson.exercise(
    cases=lambda: [
        (-make_correlated_data(5, 3) / 3,),
        (make_correlated_data(3, 4) + [[-2000], [0], [900]] - [0, 9000, 0, 0],),
    ],
    example=lambda: (np.array([[-1000.0, -1000], [0, np.log(3)]]),),
    hint="Each row needs its own shift and its own sum. `keepdims=True` keeps one number per row "
    "as a column, ready to be subtracted or divided by.",
    plan=[
        "Find each row's largest value, as a column.",
        "Subtract it, and apply `np.exp`.",
        "Divide each row by its own total.",
    ],
)
def to_posteriors(delta: Array) -> Array:
    row_maxima = delta.max(axis=1, keepdims=True)
    numerators = np.exp(delta - row_maxima)
    return numerators / numerators.sum(axis=1, keepdims=True)


@to_posteriors.mistake(
    "It is right for mild values, but gives NaN for extreme ones, where `exp` returns 0 or "
    "infinity. Shift each row by its own largest value first.",
    symptom=lambda P, delta: np.abs(delta).max() > 700 and bool(np.isnan(P).any()),
)
def omit_shift(delta: Array) -> Array:
    return np.exp(delta) / np.exp(delta).sum(axis=1, keepdims=True)


@to_posteriors.mistake(
    "Even mild values give NaN, as they do when a shift such as 1000 makes `exp` overflow. No one "
    "number suits every row: subtract each row's own largest value.",
    symptom=lambda P, delta: np.abs(delta).max() < 700 and bool(np.isnan(P).all()),
)
def use_fixed_shift(delta: Array) -> Array:
    return omit_shift(delta + 1000)


@to_posteriors.mistake("Your columns add up to 1, but it is each row that should.")
def normalize_columns(delta: Array) -> Array:
    return to_posteriors.solution(delta.T).T


@to_posteriors.mistake("Your whole table adds up to 1, but each row should. Give `sum` an axis.")
def normalize_whole_array(delta: Array) -> Array:
    return to_posteriors.solution(delta.reshape(1, -1)).reshape(delta.shape)


@to_posteriors.mistake("Discriminant values are logarithms. Undo that before you divide.")
def omit_exponential(delta: Array) -> Array:
    return delta / delta.sum(axis=1, keepdims=True)


@to_posteriors.mistake(
    "Each row's largest value is 1, but it is the row's sum that should be 1. Divide by that sum."
)
def omit_normalization(delta: Array) -> Array:
    return np.exp(delta - delta.max(axis=1, keepdims=True))


@to_posteriors.mistake(
    "You subtracted the row's maximum after `exp`. Subtract it before, where it cancels in the "
    "ratio."
)
def shift_after_exponential(delta: Array) -> Array:
    numerators = np.exp(delta) - np.exp(delta).max(axis=1, keepdims=True)
    return numerators / numerators.sum(axis=1, keepdims=True)


def _make_split_cases() -> list[tuple[Array, Any, Array]]:
    (X, y), (X_binary, y_binary) = make_classes((30, 14, 20), 3), make_classes((15, 40), 2)
    return [
        (X[6:], y[6:], X[:6]),
        (X_binary[3:], 5 + y_binary[3:], X_binary[:3] * [[1], [1], [60]]),
    ]


def _make_split_example() -> tuple[Array, Any, Array]:
    """Return two classes with one mean and a scale ratio of 2, and a test row at the mean."""
    corners = np.array([[-1.0, -1], [-1, 1], [1, -1], [1, 1]])
    return np.vstack([corners, 2 * corners]) + 3, np.repeat([1, 2], 4), np.array([[3.0, 3]])


@lesson.exercise(
    cases=_make_split_cases,
    example=_make_split_example,
    forbidden=["QDA", "QuadraticDiscriminantAnalysis"],
    hint="Each class's training rows give the mean, covariance and prior that `class_score` "
    "needs. It then gives one column of the table that `to_posteriors` needs.",
    plan=[
        "For each class in `np.unique(y_train)`, pick out its training rows.",
        "Take their mean, their covariance (`np.cov` with `rowvar=False`) and their proportion.",
        "Pass `X_test` and those three to `class_score`, and collect the results in a list.",
        "Put the results side by side with `np.column_stack`, and pass that to `to_posteriors`.",
    ],
)
def qda_posteriors(X_train: Array, y_train: Any, X_test: Array) -> Array:
    columns = []
    for k in np.unique(y_train):
        X_k = X_train[y_train == k]
        mean = X_k.mean(axis=0)
        covariance = np.cov(X_k, rowvar=False)
        prior = len(X_k) / len(X_train)
        columns.append(class_score(X_test, mean, covariance, prior))
    return to_posteriors(np.column_stack(columns))


def _compute_discriminants(
    X_train: Array, y_train: Any, X_test: Array, ddof: int = 1, **shared_estimates: Any
) -> Array:
    """Return δ, using the mean, covariance or prior in `shared_estimates` for every class."""
    columns = []
    for X_k in (X_train[y_train == k] for k in np.unique(y_train)):
        estimates = {
            "mean": X_k.mean(axis=0),
            "covariance": np.cov(X_k.T, ddof=ddof),
            "prior": len(X_k) / len(X_train),
        }
        columns.append(class_score(X_test, **estimates | shared_estimates))
    return np.column_stack(columns)


@qda_posteriors.mistake("Those are LDA's answers. Each class needs a covariance of its own.")
def use_pooled_covariance(X_train: Array, y_train: Any, X_test: Array) -> Array:
    deviations = np.vstack(
        [X_train[y_train == k] - X_train[y_train == k].mean(axis=0) for k in np.unique(y_train)]
    )
    pooled_covariance = deviations.T @ deviations / (len(X_train) - len(np.unique(y_train)))
    return to_posteriors(
        _compute_discriminants(X_train, y_train, X_test, covariance=pooled_covariance)
    )


@qda_posteriors.mistake(
    "Every class got the covariance of all the training data. Use only that class's rows."
)
def use_total_covariance(X_train: Array, y_train: Any, X_test: Array) -> Array:
    return to_posteriors(
        _compute_discriminants(X_train, y_train, X_test, covariance=np.cov(X_train.T))
    )


@qda_posteriors.mistake(
    "Every class got the mean of all the training data. Use only that class's rows."
)
def use_overall_mean(X_train: Array, y_train: Any, X_test: Array) -> Array:
    return to_posteriors(
        _compute_discriminants(X_train, y_train, X_test, mean=X_train.mean(axis=0))
    )


@qda_posteriors.mistake(
    "You gave every class the same prior. Use its proportion of the training set."
)
def use_equal_priors(X_train: Array, y_train: Any, X_test: Array) -> Array:
    return to_posteriors(_compute_discriminants(X_train, y_train, X_test, prior=1))


@qda_posteriors.mistake(
    "The columns are right but out of order. `np.unique(y_train)` gives the classes sorted.",
    symptom=lambda P, *arguments: is_close(np.sort(P), np.sort(qda_posteriors(*arguments))),
)
def reverse_class_order(X_train: Array, y_train: Any, X_test: Array) -> Array:
    return qda_posteriors(X_train, y_train, X_test)[:, ::-1]


def _is_nan_only_in_far_row(P: Any, *arguments: Any) -> bool:
    is_nan_row = np.isnan(P).any(axis=1)
    is_correct = is_close(np.asarray(P)[~is_nan_row], qda_posteriors(*arguments)[~is_nan_row])
    return bool(is_nan_row.any() and not is_nan_row.all() and is_correct)


@qda_posteriors.mistake(
    "A row far from every class gives NaN. Shift each row's values by their largest before `exp`.",
    symptom=_is_nan_only_in_far_row,
)
def underflow_far_row(X_train: Array, y_train: Any, X_test: Array) -> Array:
    return omit_shift(_compute_discriminants(X_train, y_train, X_test))


@qda_posteriors.mistake("Very close. Divide each class's scatter by one less than its rows.")
def divide_by_class_size(X_train: Array, y_train: Any, X_test: Array) -> Array:
    return to_posteriors(_compute_discriminants(X_train, y_train, X_test, ddof=0))


@qda_posteriors.mistake(
    "You used each class's scatter matrix. To get its covariance, divide by one less than its rows."
)
def use_scatter_matrix(X_train: Array, y_train: Any, X_test: Array) -> Array:
    columns = [
        class_score(X_test, X_k.mean(axis=0), np.cov(X_k.T) * (len(X_k) - 1), len(X_k))
        for X_k in (X_train[y_train == k] for k in np.unique(y_train))
    ]
    return to_posteriors(np.column_stack(columns))


@qda_posteriors.mistake(
    "You normalised over the observations, not over the classes. `to_posteriors` "
    "needs one column per class, which `np.column_stack` gives and `np.array` does not.",
    symptom=lambda P, *arguments: is_close(P, to_posteriors(_compute_discriminants(*arguments).T)),
)
def stack_classes_as_rows(X_train: Array, y_train: Any, X_test: Array) -> Array:
    return to_posteriors(_compute_discriminants(X_train, y_train, X_test).T).T


@qda_posteriors.mistake("Those are the discriminant values. Turn them into posteriors.")
def return_discriminants(X_train: Array, y_train: Any, X_test: Array) -> Array:
    return _compute_discriminants(X_train, y_train, X_test)


@qda_posteriors.mistake("Those are the training rows' posteriors. Return those of `X_test`.")
def classify_training_set(X_train: Array, y_train: Any, X_test: Array) -> Array:
    return qda_posteriors(X_train, y_train, X_train)


@qda_posteriors.mistake(
    "Every posterior is NaN, as happens when a logarithm is taken twice. `class_score` takes the "
    "prior itself, and not its logarithm."
)
def pass_log_prior(X_train: Array, y_train: Any, X_test: Array) -> Array:
    return np.full((len(X_test), len(np.unique(y_train))), np.nan)
