"""Lesson 09: the exercise, the task and the quizzes."""

from typing import Any

import numpy as np

from helpers._typing import Array
from helpers.exercises import create_lesson
from helpers.exercises.samples import make_correlated_data

lesson = create_lesson("your_own_data")
check, conclude, quiz = lesson.check, lesson.conclude, lesson.quiz


def _make_incomplete_tables() -> list[tuple[Array, Array]]:
    cases = []
    for n_train, n_test, p in [(12, 7, 3), (20, 6, 5)]:
        X_train, X_test = make_correlated_data(n_train, p), make_correlated_data(n_test, p, seed=1)
        for X in (X_train, X_test):
            X[np.arange(p), np.arange(p)] = np.nan
        cases.append((X_train, X_test))
    return cases


@lesson.exercise(
    cases=_make_incomplete_tables,
    example=lambda: (
        np.array([[1.0, 10.0], [3.0, np.nan], [8.0, 30.0]]),
        np.array([[np.nan, 50.0], [7.0, np.nan]]),
    ),
    hint="`np.nanmean(..., axis=0)` gives each column's mean and skips its missing values. "
    "`np.isnan` finds them, and `np.where(condition, a, b)` takes `a` where the condition holds, "
    "else `b`.",
)
def fill_gaps(X_train: Array, X_test: Array) -> Array:
    means = np.nanmean(X_train, axis=0)
    return np.where(np.isnan(X_test), means, X_test)


def _impute(X: Array, fill_values: Array | float) -> Array:
    return np.where(np.isnan(X), fill_values, X)


@fill_gaps.mistake(
    "Your means include the test rows. That is data leakage: use only the training rows."
)
def use_means_of_all_rows(X_train: Array, X_test: Array) -> Array:
    return _impute(X_test, np.nanmean(np.vstack([X_train, X_test]), axis=0))


@fill_gaps.mistake(
    "Those are the test rows' own means. What would you do if one new row arrived by itself?"
)
def use_test_means(X_train: Array, X_test: Array) -> Array:
    return _impute(X_test, np.nanmean(X_test, axis=0))


@fill_gaps.mistake(
    "The values are still missing. A plain `mean` is `nan` if the column holds one `nan`, and "
    "`== np.nan` is never true, even of `nan`."
)
def propagate_nan(X_train: Array, X_test: Array) -> Array:
    return _impute(X_test, X_train.mean(axis=0))


@fill_gaps.mistake("That is one mean for the whole table. Each column has its own unit and mean.")
def use_grand_mean(X_train: Array, X_test: Array) -> Array:
    return _impute(X_test, float(np.nanmean(X_train)))


@fill_gaps.mistake("You imputed 0, which may be far from any real measurement.")
def impute_zero(X_train: Array, X_test: Array) -> Array:
    return _impute(X_test, 0)


@fill_gaps.mistake("Your means count each missing value as 0, which drags them towards 0.")
def count_missing_as_zero(X_train: Array, X_test: Array) -> Array:
    return _impute(X_test, _impute(X_train, 0).mean(axis=0))


@fill_gaps.mistake("You dropped each incomplete training row, and with it its other values.")
def use_complete_rows_only(X_train: Array, X_test: Array) -> Array:
    return _impute(X_test, X_train[~np.isnan(X_train).any(axis=1)].mean(axis=0))


@fill_gaps.mistake("Those are the training rows. Learn from them, but return the test rows.")
def return_training_rows(X_train: Array, X_test: Array) -> Array:
    return _impute(X_train, np.nanmean(X_train, axis=0))


@fill_gaps.mistake(
    "A row with a missing value is overwritten in every column. Index the column too, as in "
    "`[is_missing, j]`."
)
def overwrite_whole_rows(X_train: Array, X_test: Array) -> Array:
    X_imputed = X_test.copy()
    for j, mean in enumerate(np.nanmean(X_train, axis=0)):
        X_imputed[np.isnan(X_test[:, j])] = mean
    return X_imputed


@lesson.task(
    hint="`X.drop(columns=name)` leaves one column out, and `compare({'LDA': LDA()}, X, y)` gives "
    "the balanced accuracy in its row `'LDA'` and column `'mean'`.",
    plan=[
        "Keep the four measurements and the species, and drop the rows with missing values.",
        "Loop over the columns. Cross-validate LDA on the other three.",
        "The most missed column is the one whose absence leaves the *lowest* balanced accuracy.",
    ],
    tolerance={"without_it": 0.04},
    moral="Flipper length, bill depth and body mass all pick out the Gentoos, so each can stand in "
    "for the others. Only bill length tells an Adélie from a Chinstrap.",
)
def spare_a_column() -> dict[str, Any]:
    from helpers import LDA, compare, datasets

    penguin_table = datasets.penguins().drop(columns=["island", "sex"]).dropna()
    X_penguins, y_penguins = penguin_table.drop(columns="species"), penguin_table["species"]
    ablation_scores = {}
    for name in X_penguins:
        comparison = compare({"LDA": LDA()}, X_penguins.drop(columns=name), y_penguins)
        ablation_scores[name] = comparison.loc["LDA", "mean"]
    top_feature = min(ablation_scores, key=ablation_scores.__getitem__)
    return {"most_missed": top_feature, "without_it": ablation_scores[top_feature]}


def _load_penguins() -> tuple[Any, Any]:
    from helpers import datasets

    penguin_table = datasets.penguins().drop(columns=["island", "sex"]).dropna()
    return penguin_table.drop(columns="species"), penguin_table["species"]


@spare_a_column.mistake(
    "That column has the largest Fisher's ratio, which judges it alone. Take it away, though, "
    "and see whether the others can do its work."
)
def rank_by_univariate_f() -> dict[str, Any]:
    from sklearn.feature_selection import f_classif

    X, y = _load_penguins()
    return {"most_missed": X.columns[f_classif(X, y)[0].argmax()]}


@spare_a_column.mistake(
    "That is about what LDA scores when it loses little or nothing. Report the *lowest* of the "
    "four balanced accuracies."
)
def select_highest_score() -> dict[str, Any]:
    from helpers import LDA, compare

    X, y = _load_penguins()
    scores = {name: compare({"LDA": LDA()}, X.drop(columns=name), y)["mean"]["LDA"] for name in X}
    return {"without_it": max(scores.values())}


@spare_a_column.mistake(
    "That looks like plain accuracy, which the two large species dominate. Average the three "
    "species' recalls instead."
)
def report_plain_accuracy() -> dict[str, Any]:
    from helpers import LDA, compare

    X, y = _load_penguins()
    comparison = compare({"LDA": LDA()}, X.drop(columns="bill length"), y, scoring="accuracy")
    return {"without_it": comparison.loc["LDA", "mean"]}
