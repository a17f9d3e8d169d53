"""Lesson 03b: solutions, known mistakes and the task."""

from typing import Any

import numpy as np

from helpers._typing import Array
from helpers.exercises import create_lesson
from helpers.exercises.lda_from_scratch import class_summary, lda_scores, lda_weights
from helpers.exercises.lda_from_scratch.section_2_discriminants import (
    LDA_CLASS_NAMES,
    make_split_cases,
    make_split_example,
)
from helpers.exercises.samples import make_correlated_data
from helpers.teaching.checker.comparison import normalize_scale

lesson = create_lesson("lda_as_a_classifier")
check, passed, conclude, quiz = lesson.check, lesson.passed, lesson.conclude, lesson.quiz
use_solutions = lesson.use_solutions


def _make_center_cases() -> list[tuple[Array, Array, Array]]:
    """Return cases of the form (observations, class centres, priors)."""
    return [
        (
            make_correlated_data(n, p) / 3,
            make_correlated_data(len(priors), p, seed=1) / 3,
            np.array(priors),
        )
        for n, p, priors in [(6, 2, [0.6, 0.3, 0.1]), (5, 3, [0.1, 0.2, 0.3, 0.4])]
    ]


@lesson.exercise(
    cases=lambda: [
        (X, means, np.cov(make_correlated_data(30, X.shape[1]).T), priors)
        for X, means, priors in _make_center_cases()
    ],
    example=lambda: (
        np.array([[5.0], [0]]),
        np.array([[2.0], [6]]),
        np.array([[4.0]]),
        np.array([0.5, 0.5]),
    ),
    hint="Take one class at a time. `np.linalg.solve(covariance, mean)` is Σ⁻¹μₖ, and it appears "
    "in two of the three terms.",
    plan=[
        "For each class, compute `weights`, which is Σ⁻¹μₖ.",
        "The constant is the logarithm of the prior minus half of `mean @ weights`.",
        "`X @ weights` plus the constant is δₖ for every row.",
        "Put the K results side by side with `np.column_stack`.",
    ],
)
def compute_discriminants(X: Array, means: Array, covariance: Array, priors: Array) -> Array:
    columns = []
    for mean, prior in zip(means, priors):
        weights = np.linalg.solve(covariance, mean)
        intercept = np.log(prior) - mean @ weights / 2
        columns.append(X @ weights + intercept)
    return np.column_stack(columns)


@compute_discriminants.mistake("The priors play no part in your answer. Add log πₖ.")
def omit_log_prior(X: Array, means: Array, covariance: Array, priors: Array) -> Array:
    return compute_discriminants(X, means, covariance, np.ones(len(priors)))


@compute_discriminants.mistake("δₖ is a logarithm, so the prior must enter as its logarithm.")
def add_prior(X: Array, means: Array, covariance: Array, priors: Array) -> Array:
    return compute_discriminants(X, means, covariance, np.exp(priors))


@compute_discriminants.mistake("You multiplied by the covariance matrix. δₖ needs its inverse.")
def omit_inverse(X: Array, means: Array, covariance: Array, priors: Array) -> Array:
    return compute_discriminants(X, means, np.linalg.inv(covariance), priors)


@compute_discriminants.mistake(
    "The term −½ μₖᵀΣ⁻¹μₖ is missing. It does not depend on x, but it differs between the classes."
)
def omit_mean_term(X: Array, means: Array, covariance: Array, priors: Array) -> Array:
    return X @ np.linalg.solve(covariance, means.T) + np.log(priors)


@compute_discriminants.mistake("The term μₖᵀΣ⁻¹μₖ needs its factor of ½.")
def omit_half_in_mean_term(X: Array, means: Array, covariance: Array, priors: Array) -> Array:
    arguments = X, means, covariance, priors
    return 2 * compute_discriminants(*arguments) - omit_mean_term(*arguments)


@compute_discriminants.mistake(
    "That is log πₖ − ½dₖ², which gives the same predictions. This exercise asks for the linear "
    "form, without the term −½ xᵀΣ⁻¹x that all the classes share."
)
def keep_quadratic_term(X: Array, means: Array, covariance: Array, priors: Array) -> Array:
    quadratic_term = np.sum(X @ np.linalg.inv(covariance) * X, axis=1, keepdims=True)
    return compute_discriminants(X, means, covariance, priors) - quadratic_term / 2


@compute_discriminants.mistake(
    "The constant needs the inverse covariance too: it is −½ μₖᵀΣ⁻¹μₖ + log πₖ."
)
def omit_inverse_in_constant(X: Array, means: Array, covariance: Array, priors: Array) -> Array:
    return X @ np.linalg.solve(covariance, means.T) - np.sum(means**2, axis=1) / 2 + np.log(priors)


@compute_discriminants.mistake(
    "That is the class with the largest δ. Return the values themselves, one column per class."
)
def return_class_indices(X: Array, means: Array, covariance: Array, priors: Array) -> Array:
    return compute_discriminants(X, means, covariance, priors).argmax(axis=1)


# No case underflows: saved notebooks hold correct answers that do not shift the logarithms.
@lesson.exercise(
    cases=_make_center_cases,
    example=lambda: (np.array([[1.0], [0], [2]]), np.array([[0.0], [2]]), np.array([0.75, 0.25])),
    hint="Take one class at a time. `Z - centroid` subtracts that centroid from every row at once.",
    plan=[
        "For each centroid, square `Z - centroid` and sum along each row: n squared distances.",
        "Put the K results side by side with `np.column_stack`.",
        "Subtract half of that from the logarithms of the priors.",
        "Subtract each row's maximum, and apply `np.exp`.",
        "Divide each row by its sum. `keepdims=True` keeps the maxima and sums as a column.",
    ],
)
def posteriors(Z: Array, centroids: Array, priors: Array) -> Array:
    columns = []
    for centroid in centroids:
        columns.append(((Z - centroid) ** 2).sum(axis=1))
    squared_distances = np.column_stack(columns)
    delta = np.log(priors) - squared_distances / 2
    numerators = np.exp(delta - delta.max(axis=1, keepdims=True))
    return numerators / numerators.sum(axis=1, keepdims=True)


def _compute_likelihoods(Z: Array, centroids: Array, power: int = 2) -> Array:
    return np.exp(-(np.linalg.norm(Z[:, None] - centroids, axis=2) ** power) / 2)


def _normalize_rows(matrix: Array) -> Array:
    return matrix / matrix.sum(axis=1, keepdims=True)


@posteriors.mistake("The priors play no part in your answer. Add log πₖ to each class's value.")
def ignore_priors(Z: Array, centroids: Array, priors: Array) -> Array:
    return _normalize_rows(_compute_likelihoods(Z, centroids))


@posteriors.mistake("Your posteriors are too extreme: the ½ in front of d² is missing.")
def omit_half(Z: Array, centroids: Array, priors: Array) -> Array:
    return _normalize_rows(priors * _compute_likelihoods(Z, centroids) ** 2)


@posteriors.mistake("The discriminant values are logarithms. Apply `np.exp` before you divide.")
def omit_exponential(Z: Array, centroids: Array, priors: Array) -> Array:
    return _normalize_rows(np.log(priors * _compute_likelihoods(Z, centroids)))


@posteriors.mistake(
    "The normal density depends on the squared distance, and you used the distance."
)
def use_unsquared_distance(Z: Array, centroids: Array, priors: Array) -> Array:
    return _normalize_rows(priors * _compute_likelihoods(Z, centroids, power=1))


@posteriors.mistake("The farthest class wins in your answer. The term ½d² must be subtracted.")
def omit_minus_sign(Z: Array, centroids: Array, priors: Array) -> Array:
    return _normalize_rows(priors / _compute_likelihoods(Z, centroids))


@posteriors.mistake(
    "You multiplied by the logarithm of the prior. Add that logarithm before `np.exp`."
)
def multiply_by_log_priors(Z: Array, centroids: Array, priors: Array) -> Array:
    return _normalize_rows(np.log(priors) * _compute_likelihoods(Z, centroids))


@posteriors.mistake("You added the prior itself to −½d². Add its logarithm.")
def add_priors_to_exponent(Z: Array, centroids: Array, priors: Array) -> Array:
    return posteriors(Z, centroids, np.exp(priors))


@posteriors.mistake(
    "Your columns sum to 1. Bayes' theorem divides by a sum over the classes, so each row should: "
    "sum along the other axis.",
    symptom=lambda P, *_: np.ndim(P) == 2 and np.allclose(np.sum(P, axis=0), 1),
)
def normalize_columns(Z: Array, centroids: Array, priors: Array) -> Array:
    return _normalize_rows(_compute_likelihoods(Z, centroids).T).T


@posteriors.mistake(
    "Each observation belongs to exactly one class, so each row must sum to 1. Yours do not.",
    symptom=lambda P, Z, centroids, priors: (
        np.shape(P) == (len(Z), len(priors)) and not np.allclose(np.sum(P, axis=1), 1)
    ),
)
def omit_normalization(Z: Array, centroids: Array, priors: Array) -> Array:
    return priors * _compute_likelihoods(Z, centroids)


@posteriors.mistake(
    "The distances are squared twice. The sum of the squared differences is d² already."
)
def square_distances_twice(Z: Array, centroids: Array, priors: Array) -> Array:
    delta = np.log(priors) - np.sum((Z[:, None] - centroids) ** 2, axis=2) ** 2 / 2
    return np.exp(delta - np.logaddexp.reduce(delta, axis=1, keepdims=True))


@lesson.exercise(
    cases=make_split_cases,
    example=make_split_example,
    forbidden=LDA_CLASS_NAMES,
    hint="`posteriors` needs three things. A centroid is the score of a class mean, so "
    "`lda_scores` can give you two of them.",
    plan=[
        "Get the class means and counts of the training set from `class_summary`.",
        "Get the scores of `X_test` from `lda_scores`.",
        "Call `lda_scores` again, with the class means as the test rows: those are the centroids.",
        "The priors are the counts divided by their sum.",
        "Pass the three to `posteriors`.",
    ],
)
def lda_posteriors(X_train: Array, y_train: Any, X_test: Array) -> Array:
    means, counts = class_summary(X_train, y_train)
    Z_test = lda_scores(X_train, y_train, X_test)
    centroids = lda_scores(X_train, y_train, means)
    priors = counts / counts.sum()
    return posteriors(Z_test, centroids, priors)


def _classify_with_weights(W: Array, X_train: Array, y_train: Any, X_test: Array) -> Array:
    means, counts = class_summary(X_train, y_train)
    return posteriors(X_test @ W, means @ W, counts)


@lda_posteriors.mistake(
    "You gave every class the same prior. Use its proportion of the training set."
)
def use_equal_priors(X_train: Array, y_train: Any, X_test: Array) -> Array:
    counts = class_summary(X_train, y_train)[1]
    return _normalize_rows(lda_posteriors(X_train, y_train, X_test) / counts)


@lda_posteriors.mistake(
    "You measured Euclidean distances in the original features, which are not whitened. Project "
    "the test rows and the class means on the discriminants first."
)
def use_euclidean_distance(X_train: Array, y_train: Any, X_test: Array) -> Array:
    return _classify_with_weights(np.eye(X_train.shape[1]), X_train, y_train, X_test)


CENTERING_HINT = (
    "The training mean has been subtracted from the {} once more than from the {}. Treat both "
    "alike, and remember that `lda_scores` does its own centring."
)


@lda_posteriors.mistake(CENTERING_HINT.format("test rows", "class means"))
def center_test_rows_only(X_train: Array, y_train: Any, X_test: Array) -> Array:
    return lda_posteriors(X_train, y_train, X_test - X_train.mean(axis=0))


@lda_posteriors.mistake(CENTERING_HINT.format("class means", "test rows"))
def center_class_means_only(X_train: Array, y_train: Any, X_test: Array) -> Array:
    return lda_posteriors(X_train, y_train, X_test + X_train.mean(axis=0))


@lda_posteriors.mistake(
    "Your centroids are the class means in the original features, but Z holds scores. Project the "
    "means too, just as you did the test rows."
)
def omit_projection_of_means(X_train: Array, y_train: Any, X_test: Array) -> Array:
    return posteriors(lda_scores(X_train, y_train, X_test), *class_summary(X_train, y_train))


@lda_posteriors.mistake(
    "The labels belong to the training set, so they cannot select among the test rows. Everything "
    "that is learnt, the centroids included, comes from the training set."
)
def fit_centroids_on_test_set(X_train: Array, y_train: Any, X_test: Array) -> Array:
    Z_test = lda_scores(X_train, y_train, X_test)
    return posteriors(Z_test, *class_summary(Z_test, y_train))


@lda_posteriors.mistake(
    "Your directions have norm 1, so distances along them are not in pooled standard deviations. "
    "Use `lda_scores`, whose scale comes from the whitening."
)
def use_unit_norm_directions(X_train: Array, y_train: Any, X_test: Array) -> Array:
    W = normalize_scale(lda_weights(X_train, y_train))
    return _classify_with_weights(W, X_train, y_train, X_test)


@lda_posteriors.mistake(
    "That is one value per row. Return a probability for every class, in shape (n_test, K).",
    symptom=lambda P, X_train, y_train, X_test: np.shape(P) == (len(X_test),),
)
def return_predictions(X_train: Array, y_train: Any, X_test: Array) -> Array:
    return lda_posteriors(X_train, y_train, X_test).argmax(axis=1)


@lda_posteriors.mistake("You used LD1 alone. The distances need every discriminant.")
def use_first_discriminant_only(X_train: Array, y_train: Any, X_test: Array) -> Array:
    return _classify_with_weights(lda_weights(X_train, y_train)[:, :1], X_train, y_train, X_test)


@lda_posteriors.mistake("Those are the training set's posteriors. Return those of the test rows.")
def classify_training_set(X_train: Array, y_train: Any, X_test: Array) -> Array:
    return lda_posteriors(X_train, y_train, X_train)


@lda_posteriors.mistake(
    "`posteriors` takes the logarithm of the priors itself. Pass it the proportions.",
    source_pattern=r"(?s)(\w+) = np\.log\(.*\bposteriors\(.*, \1\)",
)
def pass_log_priors(X_train: Array, y_train: Any, X_test: Array) -> Array:
    means, counts = class_summary(X_train, y_train)
    Z, centroids = (lda_scores(X_train, y_train, rows) for rows in (X_test, means))
    log_priors = np.log(counts / counts.sum())
    return posteriors(Z, centroids, log_priors)


@lesson.task(
    hint="Section 7 does the same for the breast masses. Check `classes_` to see which column of "
    "`predict_proba` is Chinstrap's.",
    plan=[
        '`penguins = datasets.penguins().dropna(subset=["flipper length"])`; drop the Gentoos.',
        'Fit `LDA()` to `penguins[["flipper length"]]` and the `species` column.',
        "Take Chinstrap's column of `predict_proba`, and compare it with each threshold.",
        "The sensitivity is the mean of those predictions among the true Chinstraps.",
        "The specificity is 1 minus their mean among the Adelies.",
    ],
    tolerance={"default_sensitivity": 0.006, "sensitivity": 0.006, "specificity": 0.006},
    moral="Chinstraps are the rarer class and the two species overlap, so the default threshold "
    "misses most of them. The lower threshold finds far more, at the price of more false "
    "positives. These are training rates: a test set would be needed to report them.",
)
def find_chinstraps() -> dict[str, Any]:
    from helpers import LDA, datasets

    penguins = datasets.penguins().dropna(subset=["flipper length"])
    penguins = penguins[penguins["species"] != "Gentoo"]
    X_flipper, is_chinstrap = penguins[["flipper length"]], penguins["species"] == "Chinstrap"
    chinstrap_posterior = LDA().fit(X_flipper, is_chinstrap).predict_proba(X_flipper)[:, 1]
    return {
        "default_sensitivity": np.mean(chinstrap_posterior[is_chinstrap] > 0.5),
        "sensitivity": np.mean(chinstrap_posterior[is_chinstrap] > 0.25),
        "specificity": np.mean(chinstrap_posterior[~is_chinstrap] <= 0.25),
    }


def _predict_chinstraps(threshold: float, priors: list[float] | None = None) -> tuple[Any, Any]:
    """Return the true and the predicted masks of Chinstrap penguins."""
    from helpers import LDA, datasets

    penguins = datasets.penguins().query("species != 'Gentoo'").dropna(subset=["flipper length"])
    X, y_true = penguins[["flipper length"]], (penguins["species"] == "Chinstrap").to_numpy()
    return y_true, LDA(priors=priors).fit(X, y_true).predict_proba(X)[:, 1] > threshold


@find_chinstraps.mistake(
    "That is the accuracy, over both species. The sensitivity counts only the true Chinstraps."
)
def report_accuracy() -> dict[str, Any]:
    y_true, y_pred = _predict_chinstraps(0.5)
    return {"default_sensitivity": np.mean(y_true == y_pred)}


@find_chinstraps.mistake(
    "You divided by the number of predicted Chinstraps, which gives the precision. Divide by the "
    "number of true Chinstraps."
)
def report_precision() -> dict[str, Any]:
    y_true, y_pred = _predict_chinstraps(0.25)
    return {"sensitivity": y_true[y_pred].mean()}


@find_chinstraps.mistake("That is the false positive rate. The specificity is 1 minus it.")
def report_false_positive_rate() -> dict[str, Any]:
    y_true, y_pred = _predict_chinstraps(0.25)
    return {"specificity": y_pred[~y_true].mean()}


@find_chinstraps.mistake(
    "That is the sensitivity with equal priors, or with a lower threshold. `default_sensitivity` "
    "is for `LDA()` as it is, with a threshold of 0.5."
)
def fit_with_equal_priors() -> dict[str, Any]:
    y_true, y_pred = _predict_chinstraps(0.5, priors=[0.5, 0.5])
    return {"default_sensitivity": y_pred[y_true].mean()}
