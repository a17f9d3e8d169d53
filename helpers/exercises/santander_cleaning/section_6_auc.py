"""Lesson 04: the AUC, and the task that uses it."""

from typing import Any

import numpy as np

from helpers._typing import Array
from helpers.exercises.santander_cleaning.registry import lesson
from helpers.teaching.checker.comparison import is_close


def _make_auc_cases() -> list[tuple[Array, Any]]:
    """Return two cases with many misordered pairs. The second also has ties."""
    rng = np.random.default_rng(0)
    y_true = rng.permutation(np.repeat([0, 1], [30, 13]))
    y_score = rng.beta(2 + y_true, 5)
    return [(y_score, y_true), (y_score.round(1), y_true)]


@lesson.exercise(
    cases=_make_auc_cases,
    example=lambda: (np.array([0.4, 0.3, 0.2, 0.2]), np.array([1, 0, 1, 0])),
    hint="`y_score[y_true == 1]` holds the positives, and `y_score[y_true == 0]` the negatives. "
    "Two nested loops over them visit every pair.",
    plan=[
        "Loop over the values of the positives, and inside that over the values of the negatives.",
        "Append 1 to a list if the first is higher, 0.5 if they are equal, and 0 otherwise.",
        "Return the mean of the list.",
    ],
)
def auc(y_score: Array, y_true: Any) -> float:
    pair_values = []
    for positive_score in y_score[y_true == 1]:
        for negative_score in y_score[y_true == 0]:
            pair_values.append(
                (positive_score > negative_score) + 0.5 * (positive_score == negative_score)
            )
    return float(np.mean(pair_values))


@auc.mistake("That is 1 minus the AUC. A pair counts when the positive has the higher value.")
def swap_classes(y_score: Array, y_true: Any) -> float:
    return 1 - auc(y_score, y_true)


@auc.mistake(
    "It is right until two values are equal. A tie counts as one half.",
    symptom=lambda area, y_score, y_true: any(
        is_close(area, comparison(y_score[y_true == 1, None], y_score[y_true == 0]).mean())
        for comparison in (np.greater, np.greater_equal)
    ),
)
def ignore_ties(y_score: Array, y_true: Any) -> float:
    return np.mean(y_score[y_true == 1, None] > y_score[y_true == 0])


@auc.mistake("That is the sum over pairs. Divide it by the number of pairs.")
def sum_pair_values(y_score: Array, y_true: Any) -> float:
    return auc(y_score, y_true) * np.sum(y_true == 1) * np.sum(y_true == 0)


@auc.mistake(
    "The sum is right, but not its divisor. The number of pairs is the number of positives times "
    "the number of negatives.",
    symptom=lambda area, y_score, y_true: any(
        is_close(area * divisor, sum_pair_values(y_score, y_true))
        for n in [len(y_true)]
        for divisor in (n, n**2, n * (n - 1) / 2, np.sum(y_true == 1), np.sum(y_true == 0))
    ),
)
def use_wrong_pair_count(y_score: Array, y_true: Any) -> float:
    return sum_pair_values(y_score, y_true) / len(y_true)


@auc.mistake("Misordered pairs are missing from your mean. Each one counts as 0.")
def omit_misordered_pairs(y_score: Array, y_true: Any) -> float:
    return auc(y_score, y_true) / np.mean(y_score[y_true == 1, None] >= y_score[y_true == 0])


@auc.mistake(
    "Each observation was put in one pair at most. Every positive must be compared with every "
    "negative, which takes two loops."
)
def zip_classes(y_score: Array, y_true: Any) -> float:
    return float(
        np.mean(
            [(1 + np.sign(a - b)) / 2 for a, b in zip(y_score[y_true == 1], y_score[y_true == 0])]
        )
    )


@auc.mistake(
    "That is the accuracy at a threshold of 0.5. The AUC uses no threshold: it compares positives "
    "with negatives."
)
def return_accuracy(y_score: Array, y_true: Any) -> float:
    return float(np.mean((y_score > 0.5) == y_true))


@auc.mistake(
    "`y_score[y_true]` reads the 0s and 1s as indices. Select with a mask, `y_true == 1`.",
    source_pattern=r"(?s)\A(?!.*(bool|y_true = )).*\[~?y_true\]",
)
def index_with_labels(y_score: Array, y_true: Any) -> float:
    differences = y_score[y_true][:, None] - y_score[1 - y_true]
    return float(np.mean(np.sign(differences) + 1) / 2)


@lesson.task(
    hint="Take the four steps of section 3, and add two more pairs of a name and a step. The "
    "predicted probability of a 5 is column 1 of what `predict_proba` returns.",
    plan=[
        "Load and split. Keep the four cleaning steps in a list.",
        "Make a `Pipeline` of that list plus PCA and LDA, and fit it on the training set.",
        "`pipeline[:4].transform(X_digits).shape[1]` counts the features that reach PCA.",
        "On the test set, the accuracy needs `predict`, and the AUC needs `predict_proba`.",
        "Fit a second pipeline without PCA. Guessing has an AUC of 0.5: compare the two leads.",
    ],
    tolerance={"accuracy": 0.01, "auc": 0.015, "auc_without_pca": 0.015},
    moral="Nine digits in ten are not a 5, so the accuracy is that of the baseline. The pixels "
    "pick out the fives almost perfectly, and two components are hardly better than guessing.",
)
def find_the_fives() -> dict[str, Any]:
    from sklearn.feature_selection import VarianceThreshold
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import train_test_split
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import StandardScaler

    from helpers import LDA, PCA, DropCorrelated, DropDuplicates, datasets

    X_digits, y_digits = datasets.digits()
    is_five = y_digits == 5
    X_digits_train, X_digits_test, is_five_train, is_five_test = train_test_split(
        X_digits, is_five, test_size=0.2, random_state=0, stratify=is_five
    )
    cleaning_steps = [
        ("variance", VarianceThreshold(threshold=0.01)),
        ("duplicates", DropDuplicates()),
        ("scale", StandardScaler()),
        ("correlation", DropCorrelated(threshold=0.7, compare_with="all")),
    ]
    pca_pipeline = Pipeline([*cleaning_steps, ("pca", PCA(n_components=2)), ("lda", LDA())])
    pca_pipeline.fit(X_digits_train, is_five_train)
    pca_auc = roc_auc_score(is_five_test, pca_pipeline.predict_proba(X_digits_test)[:, 1])
    lda_pipeline = Pipeline([*cleaning_steps, ("lda", LDA())]).fit(X_digits_train, is_five_train)
    lda_auc = roc_auc_score(is_five_test, lda_pipeline.predict_proba(X_digits_test)[:, 1])
    return {
        "columns": pca_pipeline[:4].transform(X_digits_test).shape[1],
        "accuracy": np.mean(pca_pipeline.predict(X_digits_test) == is_five_test),
        "auc": pca_auc,
        "auc_without_pca": lda_auc,
        "lost": "most" if pca_auc - 0.5 < (lda_auc - 0.5) / 2 else "little",
    }


def _fit_digit_pipelines() -> tuple[Any, Any, Any]:
    """Return the split digits, and the pipelines fitted with and without PCA."""
    from sklearn.pipeline import make_pipeline

    from helpers import LDA, PCA, datasets, santander

    X, y = datasets.digits()
    split = santander.split(X, (y == 5).astype(int))
    pca_pipeline = make_pipeline(santander.cleaning_pipeline(), PCA(n_components=2), LDA())
    lda_pipeline = make_pipeline(santander.cleaning_pipeline(), LDA())
    for model in (pca_pipeline, lda_pipeline):
        model.fit(split.X_train, split.y_train)
    return split, pca_pipeline, lda_pipeline


@find_the_fives.mistake(
    "That many features survive when the cleaning sees all the data. Fit it on the training set."
)
def clean_before_splitting() -> dict[str, Any]:
    from helpers import datasets, santander

    return {"columns": santander.cleaning_pipeline().fit_transform(datasets.digits()[0]).shape[1]}


@find_the_fives.mistake(
    "That is the AUC of the labels from `predict`, which hide the ranking. Use the predicted "
    "probabilities, column 1 of `predict_proba`."
)
def rank_by_predicted_labels() -> dict[str, Any]:
    split, pca_pipeline, _ = _fit_digit_pipelines()
    return {"auc": auc(pca_pipeline.predict(split.X_test), split.y_test.to_numpy())}


@find_the_fives.mistake("That is the AUC on the training set. Measure it on the test set.")
def score_training_set() -> dict[str, Any]:
    split, pca_pipeline, _ = _fit_digit_pipelines()
    return {"auc": auc(pca_pipeline.predict_proba(split.X_train)[:, 1], split.y_train.to_numpy())}


@find_the_fives.mistake(
    "That reverses the ranking. Column 0 of `predict_proba` is the probability of not "
    "being a 5; you want column 1."
)
def use_negative_class_column() -> dict[str, Any]:
    split, _, lda_pipeline = _fit_digit_pipelines()
    y_score = lda_pipeline.predict_proba(split.X_test)[:, 0]
    return {"auc_without_pca": auc(y_score, split.y_test.to_numpy())}


@find_the_fives.mistake(
    "The accuracy is high, but so is that of the baseline. Compare how far each AUC lies above 0.5."
)
def compare_by_accuracy() -> dict[str, Any]:
    return {"lost": "little"}
