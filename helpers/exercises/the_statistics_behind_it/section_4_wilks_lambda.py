"""Lesson 12, sections 4 to 7: Wilks' lambda, its test, and the task."""

import itertools
from typing import Any

import numpy as np

from helpers._typing import Array
from helpers.exercises.samples import make_classes, make_correlated_data
from helpers.exercises.the_statistics_behind_it.registry import lesson


def _make_labelled_cases() -> list[tuple[Array, Any]]:
    X, y = make_classes((9, 20), 2)
    return [make_classes((25, 12, 6), 4), (X, 3 + 4 * y)]


@lesson.exercise(
    cases=_make_labelled_cases,
    example=lambda: (np.array([[1.0], [4], [4], [4], [8], [9]]), np.repeat([0, 1], 3)),
    hint="A scatter matrix is `D.T @ D`, where the rows of D are deviations from a mean.",
    plan=[
        "Subtract the overall mean from X, and form `S_T`.",
        "Start `S_W` at zero. For each class in `np.unique(y)`, subtract its own mean from its "
        "rows and add their scatter.",
        "Divide `np.linalg.det(S_W)` by the determinant of `S_T`.",
    ],
    forbidden=["get_summary", "MANOVA"],
)
def compute_wilks_lambda(X: Array, y: Any) -> float:
    deviations = X - X.mean(axis=0)
    S_T = deviations.T @ deviations
    S_W = np.zeros_like(S_T)
    for k in np.unique(y):
        residuals = X[y == k] - X[y == k].mean(axis=0)
        S_W += residuals.T @ residuals
    return np.linalg.det(S_W) / np.linalg.det(S_T)


@compute_wilks_lambda.mistake("The ratio is inverted: the within-class scatter goes on top.")
def invert_ratio(X: Array, y: Any) -> float:
    return 1 / compute_wilks_lambda(X, y)


@compute_wilks_lambda.mistake(
    "Those are covariance matrices, whose divisors differ. Use the scatter matrices, undivided."
)
def use_covariances(X: Array, y: Any) -> float:
    n, p = X.shape
    return compute_wilks_lambda(X, y) * ((n - 1) / (n - len(np.unique(y)))) ** p


@compute_wilks_lambda.mistake("That is a ratio of traces, which ignores the correlations.")
def use_traces(X: Array, y: Any) -> float:
    within_trace = sum(np.sum(y == k) * X[y == k].var(axis=0).sum() for k in np.unique(y))
    return within_trace / (len(X) * X.var(axis=0).sum())


@compute_wilks_lambda.mistake(
    "You added the classes' determinants. Add their scatter matrices, and take one determinant."
)
def add_class_determinants(X: Array, y: Any) -> float:
    scatters = [np.cov(X[y == k].T) * (np.sum(y == k) - 1) for k in np.unique(y)]
    return np.linalg.det(scatters).sum() / np.linalg.det(np.cov(X.T) * (len(X) - 1))


@compute_wilks_lambda.mistake(
    "You divided the logarithms of the determinants. Subtract them instead, and apply `exp`."
)
def divide_log_determinants(X: Array, y: Any) -> float:
    log_det_total = np.linalg.slogdet(np.cov(X.T) * (len(X) - 1))[1]
    return 1 + np.log(compute_wilks_lambda(X, y)) / log_det_total


@compute_wilks_lambda.mistake(
    "You divided the matrices entry by entry. Take each determinant first, and then divide."
)
def divide_matrices_elementwise(X: Array, y: Any) -> float:
    S_W = np.sum([np.cov(X[y == k].T) * (np.sum(y == k) - 1) for k in np.unique(y)], axis=0)
    return np.linalg.det(S_W / (np.cov(X.T) * (len(X) - 1)))


@compute_wilks_lambda.mistake(
    "Those are covariance matrices, each with its own divisor. Lambda compares scatter matrices: "
    "multiply each by its number of rows minus 1."
)
def sum_class_covariances(X: Array, y: Any) -> float:
    S_W = sum(np.cov(X[y == k], rowvar=False) for k in np.unique(y))
    return np.linalg.det(S_W) / np.linalg.det(np.cov(X, rowvar=False))


def _make_permutation_case(
    n: int, p: int, permutation_count: int, seed: int
) -> tuple[Array, Any, Any]:
    rng = np.random.default_rng(seed)
    permutations = rng.permuted(np.tile(np.arange(n), (permutation_count, 1)), axis=1)
    permutations[0] = np.arange(n)  # A tie, which counts as "at least as extreme".
    y = np.arange(n) % 3
    return make_correlated_data(n, p, seed) + 0.3 * y[:, None], y, permutations


@lesson.exercise(
    cases=lambda: [_make_permutation_case(20, 2, 40, 1), _make_permutation_case(25, 3, 30, 2)],
    example=lambda: (
        np.array([[1.0], [2], [6], [9]]),
        np.array([0, 0, 1, 1]),
        np.array([[0, 2, 1, 3], [1, 0, 3, 2], [0, 3, 2, 1]]),
    ),
    hint="A large difference between the means gives a small lambda. Ties count as extreme.",
    plan=[
        "Compute lambda for the real labels.",
        "For each row `indices` of `permutations`, compute lambda for X and `y[indices]`.",
        "Count those that are less than or equal to the real one: that is b.",
        "Return (b + 1) / (B + 1).",
    ],
)
def compute_permutation_p_value(X: Array, y: Any, permutations: Any) -> float:
    observed_lambda = compute_wilks_lambda(X, y)
    null_lambdas = np.array([compute_wilks_lambda(X, y[indices]) for indices in permutations])
    extreme_count = np.sum(null_lambdas <= observed_lambda)
    return (extreme_count + 1) / (len(permutations) + 1)


@compute_permutation_p_value.mistake(
    "That counts the wrong tail. Evidence of a difference is a small lambda."
)
def count_upper_tail(X: Array, y: Any, permutations: Any) -> float:
    null_lambdas = np.array([compute_wilks_lambda(X, y[indices]) for indices in permutations])
    return (np.sum(null_lambdas >= compute_wilks_lambda(X, y)) + 1) / (len(permutations) + 1)


@compute_permutation_p_value.mistake(
    "That is b / B, which can be zero. The real labelling counts as one more possibility."
)
def omit_observed_labelling(X: Array, y: Any, permutations: Any) -> float:
    permutation_count = len(permutations)
    return (
        compute_permutation_p_value(X, y, permutations) * (permutation_count + 1) - 1
    ) / permutation_count


@compute_permutation_p_value.mistake(
    "The numerator is 1 too small. It counts the observed labelling, and also any shuffle whose "
    "lambda equals the real one."
)
def undercount_by_one(X: Array, y: Any, permutations: Any) -> float:
    null_lambdas = np.array([compute_wilks_lambda(X, y[indices]) for indices in permutations])
    return (np.sum(null_lambdas < compute_wilks_lambda(X, y)) + 1) / (len(permutations) + 1)


@compute_permutation_p_value.mistake(
    "Every shuffle counts as extreme, so the p-value is 1. Print the shuffles' lambdas: each "
    "should come from the unshuffled X and the shuffled labels, `y[indices]`."
)
def count_every_permutation(X: Array, y: Any, permutations: Any) -> float:
    return 1.0


@compute_permutation_p_value.mistake(
    "The observed labelling counts in the denominator too: divide by B + 1."
)
def add_one_to_numerator_only(X: Array, y: Any, permutations: Any) -> float:
    return compute_permutation_p_value(X, y, permutations) * (1 + 1 / len(permutations))


@compute_permutation_p_value.mistake(
    "That is the number of extreme shuffles. The p-value is (count + 1) / (B + 1)."
)
def return_extreme_count(X: Array, y: Any, permutations: Any) -> float:
    return round(compute_permutation_p_value(X, y, permutations) * (len(permutations) + 1)) - 1


@compute_permutation_p_value.mistake(
    "You permuted the rows of X along with the labels, so every observation keeps its label and "
    "lambda never changes. Permute only `y`.",
    source_pattern=r"\(X\[(.+)\], y\[\1\]\)",
)
def permute_rows_with_labels(X: Array, y: Any, permutations: Any) -> float:
    observed = compute_wilks_lambda(X, y)
    null_lambdas = np.array([compute_wilks_lambda(X[rows], y[rows]) for rows in permutations])
    return (np.sum(null_lambdas < observed) + 1) / (len(permutations) + 1)


@compute_permutation_p_value.mistake(
    "You replaced `y` by its permutation, so the next one starts from shuffled labels. Apply each"
    " to the original `y`."
)
def compose_permutations(X: Array, y: Any, permutations: Any) -> float:
    orders = itertools.accumulate(permutations, lambda order, rows: order[rows])
    return compute_permutation_p_value(X, y, np.array(list(orders)))


@lesson.task(
    hint="`LDA().fit(X, y).get_summary()` has one row per discriminant. Which row tests them all?",
    plan=[
        "Call `dropna()` on the table, and keep the rows whose `species` is `'Adelie'`.",
        "`select_dtypes('number')` gives the four measurements.",
        "Fit LDA with `island` as the label, and read the first row of its summary.",
        "Do the same with `sex`.",
        "Decide what a p-value above 5% allows you to say.",
    ],
    tolerance={"island_lambda": 0.002, "island_p_value": 0.01, "sex_lambda": 0.002},
    moral="The sexes differ clearly. For the islands, these penguins show no difference, which "
    "does not prove that there is none. With all three species the islands differ strongly, but "
    "only because different species live on them.",
)
def adelie_islands() -> dict[str, Any]:
    from helpers import LDA, datasets

    adelie = datasets.penguins().dropna().query("species == 'Adelie'")
    X_adelie = adelie.select_dtypes("number")
    island_summary = LDA().fit(X_adelie, adelie["island"]).get_summary()
    sex_summary = LDA().fit(X_adelie, adelie["sex"]).get_summary()
    return {
        "island_lambda": island_summary["wilks_lambda"].iloc[0],
        "island_p_value": island_summary["p_value"].iloc[0],
        "sex_lambda": sex_summary["wilks_lambda"].iloc[0],
        "islands": "not shown",
    }


def _test_island_means(penguins: Any, row_index: int = 0) -> dict[str, Any]:
    from helpers import LDA

    summary = LDA().fit(penguins.select_dtypes("number"), penguins["island"]).get_summary()
    row = summary.iloc[row_index]
    return {"island_lambda": row["wilks_lambda"], "island_p_value": row["p_value"]}


@adelie_islands.mistake(
    "That uses all three species. They live on different islands, so the test finds the species."
)
def include_all_species() -> dict[str, Any]:
    from helpers import datasets

    return _test_island_means(datasets.penguins().dropna()) | {"islands": "different"}


@adelie_islands.mistake("That row tests LD2 alone. The first row tests all the discriminants.")
def read_second_row() -> dict[str, Any]:
    from helpers import datasets

    return _test_island_means(
        datasets.penguins().dropna().query("species == 'Adelie'"), row_index=1
    )


@adelie_islands.mistake(
    "A large p-value does not prove the null hypothesis. A small difference could have been missed."
)
def accept_null_hypothesis() -> dict[str, Any]:
    return {"islands": "equal"}
