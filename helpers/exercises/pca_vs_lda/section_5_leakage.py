"""Lesson 05, sections 5 and 8: cross-validation without leakage, and the task."""

from typing import Any

import numpy as np

from helpers._typing import Array
from helpers.exercises.pca_vs_lda.registry import lesson
from helpers.exercises.samples import make_classes


def _make_fold_cases() -> list[tuple[Array, Any, Any]]:
    samples = make_classes((17, 24, 35), 25), make_classes((30, 18), 12)
    return [(X, y, np.arange(len(y)) % fold_count) for (X, y), fold_count in zip(samples, (4, 5))]


@lesson.exercise(
    cases=_make_fold_cases,
    # One feature. The observation at 20 lies among the other class.
    example=lambda: (
        np.array([[1.0], [2], [3], [4], [5], [20], [21], [22], [23], [24], [25], [26]]),
        np.repeat([0, 1], 6),
        np.arange(12) % 3,
    ),
    needs="scikit-learn",
    forbidden=["Pipeline", "make_pipeline"],
    hint="Inside the loop, `is_test = fold_ids == fold_id` is a mask and `~is_test` is its "
    "opposite. Every method with `fit` in its name may see only `X[~is_test]` and `y[~is_test]`.",
    plan=[
        "Loop over `np.unique(fold_ids)`, and make the mask of the held-out fold.",
        "Fit `LDA(n_components=1)` on the other folds, and transform them with it.",
        "Fit k-NN on those scores.",
        "Transform the held-out fold with the same LDA, and compute k-NN's accuracy on it.",
        "After the loop, return the mean of the accuracies.",
    ],
)
def honest_accuracy(X: Array, y: Any, fold_ids: Any) -> float:
    from sklearn.neighbors import KNeighborsClassifier

    from helpers import LDA

    accuracies = []
    for fold_id in np.unique(fold_ids):
        is_test = fold_ids == fold_id
        X_train, y_train = X[~is_test], y[~is_test]
        lda = LDA(n_components=1).fit(X_train, y_train)
        knn = KNeighborsClassifier(n_neighbors=5).fit(lda.transform(X_train), y_train)
        y_pred = knn.predict(lda.transform(X[is_test]))
        accuracies.append(np.mean(y_pred == y[is_test]))
    return float(np.mean(accuracies))


def _score_folds(
    X: Array,
    y: Any,
    fold_ids: Any,
    *,
    lda_subset: str = "train",
    knn_subset: str = "train",
    scored_subset: str = "test",
) -> Array:
    """Return each fold's accuracy. Each subset is "train", "test" or "all"."""
    from sklearn.neighbors import KNeighborsClassifier

    from helpers import LDA

    accuracies = []
    for fold_id in np.unique(fold_ids):
        masks = {"train": fold_ids != fold_id, "test": fold_ids == fold_id, "all": slice(None)}
        Z = LDA(n_components=1).fit(X[masks[lda_subset]], y[masks[lda_subset]]).transform(X)
        knn = KNeighborsClassifier(n_neighbors=5).fit(Z[masks[knn_subset]], y[masks[knn_subset]])
        accuracies.append(knn.score(Z[masks[scored_subset]], y[masks[scored_subset]]))
    return np.array(accuracies)


@honest_accuracy.mistake(
    "This is data leakage: LDA saw the held-out labels. Fit it on the training folds only."
)
def reduce_before_splitting(X: Array, y: Any, fold_ids: Any) -> float:
    return _score_folds(X, y, fold_ids, lda_subset="all").mean()


@honest_accuracy.mistake(
    "k-NN was fitted on the held-out fold too, so each test observation votes for itself."
)
def fit_knn_on_all_folds(X: Array, y: Any, fold_ids: Any) -> float:
    return _score_folds(X, y, fold_ids, knn_subset="all").mean()


@honest_accuracy.mistake("That is the training accuracy. Score the held-out fold.")
def score_training_folds(X: Array, y: Any, fold_ids: Any) -> float:
    return _score_folds(X, y, fold_ids, scored_subset="train").mean()


@honest_accuracy.mistake(
    "LDA was fitted on the held-out fold, which is far too small for it. Fit on the other folds, "
    "and only `transform` this one."
)
def fit_lda_on_test_fold(X: Array, y: Any, fold_ids: Any) -> float:
    return _score_folds(X, y, fold_ids, lda_subset="test").mean()


@honest_accuracy.mistake("That is the accuracy of LDA's own classifier. Fit k-NN on its scores.")
def omit_knn(X: Array, y: Any, fold_ids: Any) -> float:
    from sklearn.model_selection import PredefinedSplit, cross_val_score

    from helpers import LDA

    return cross_val_score(LDA(), X, y, cv=PredefinedSplit(fold_ids)).mean()


@honest_accuracy.mistake(
    "k-NN used the original features. Fitting LDA leaves `X` unchanged: give k-NN the scores that "
    "`transform` returns."
)
def omit_transform(X: Array, y: Any, fold_ids: Any) -> float:
    from sklearn.model_selection import PredefinedSplit, cross_val_score
    from sklearn.neighbors import KNeighborsClassifier

    knn = KNeighborsClassifier(n_neighbors=5)
    return cross_val_score(knn, X, y, cv=PredefinedSplit(fold_ids)).mean()


@honest_accuracy.mistake("That is the error rate. The accuracy counts the correct predictions.")
def return_error_rate(X: Array, y: Any, fold_ids: Any) -> float:
    return 1 - _score_folds(X, y, fold_ids).mean()


@honest_accuracy.mistake(
    "That is the accuracy of one fold alone. Collect every fold's, and return their mean after "
    "the loop has ended.",
    symptom=lambda accuracy, X, y, fold_ids: any(
        np.isclose(accuracy, _score_folds(X, y, fold_ids)[[0, -1]])
    ),
)
def return_single_fold(X: Array, y: Any, fold_ids: Any) -> float:
    return _score_folds(X, y, fold_ids)[0]


@honest_accuracy.mistake(
    "k-NN was fitted on LDA's scores, and then given the original features. Send the held-out fold "
    "through `transform` too."
)
def omit_test_transform(X: Array, y: Any, fold_ids: Any) -> float:
    from sklearn.neighbors import KNeighborsClassifier

    return KNeighborsClassifier().fit(X[:, :1], y).score(X, y)


@honest_accuracy.mistake("Those are the accuracies of the folds. Return their mean.")
def return_fold_accuracies(X: Array, y: Any, fold_ids: Any) -> Array:
    return _score_folds(X, y, fold_ids)


@honest_accuracy.mistake(
    "That is the sum of the folds' accuracies. Divide it by the number of folds."
)
def sum_fold_accuracies(X: Array, y: Any, fold_ids: Any) -> float:
    return _score_folds(X, y, fold_ids).sum()


@lesson.task(
    hint="Each model is a `make_pipeline` that ends in `KNeighborsClassifier(n_neighbors=5)`. Give "
    "it to `cross_val_score` with `cv=penguin_cv`, and take the mean.",
    plan=[
        "Cross-validate `LDA(n_components=1)` followed by k-NN.",
        "For m from 1 to 4, cross-validate `StandardScaler()`, `PCA(n_components=m)` and k-NN.",
        "Find the first m whose accuracy is at least LDA's minus 0.03.",
        "Plot the first two standardised components twice, coloured by species and by sex.",
    ],
    tolerance={"lda": 0.02, "pca": 0.025},
    moral="The largest variance belongs to another label: PC1 sets the large Gentoo penguins "
    "apart. PCA needs three components to capture sex, and LDA needs one discriminant.",
)
def penguin_sex() -> dict[str, Any]:
    from sklearn.model_selection import StratifiedKFold, cross_val_score
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    from helpers import LDA, PCA, datasets

    penguins = datasets.penguins().dropna()
    X_penguins = penguins[["bill length", "bill depth", "flipper length", "body mass"]]
    y_sex, y_species = penguins["sex"], penguins["species"]
    penguin_cv = StratifiedKFold(n_splits=5, shuffle=True, random_state=0)

    def score_penguins(steps: list, labels: object) -> float:
        pipeline = make_pipeline(*steps, KNeighborsClassifier(n_neighbors=5))
        return cross_val_score(pipeline, X_penguins, labels, cv=penguin_cv).mean()

    lda_accuracy = score_penguins([LDA(n_components=1)], y_sex)
    pca_accuracy = {
        m: score_penguins([StandardScaler(), PCA(n_components=m)], y_sex) for m in (1, 2, 3, 4)
    }
    # A plot shows which label PC1 follows. So does predicting the other label from it.
    species_accuracy = score_penguins([StandardScaler(), PCA(n_components=1)], y_species)
    return {
        "lda": lda_accuracy,
        "pca": pca_accuracy[1],
        "components": min(m for m in pca_accuracy if pca_accuracy[m] >= lda_accuracy - 0.03),
        "pc1_follows": "species" if species_accuracy > pca_accuracy[1] else "sex",
    }


def _score_first_component(label: str, *, standardize: bool = True, shuffle: bool = True) -> float:
    from sklearn.model_selection import StratifiedKFold, cross_val_score
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    from helpers import PCA, datasets

    penguins = datasets.penguins().dropna()
    steps = StandardScaler(with_std=standardize), PCA(n_components=1)
    model = make_pipeline(*steps, KNeighborsClassifier(n_neighbors=5))
    cv = StratifiedKFold(n_splits=5, shuffle=True, random_state=0) if shuffle else 5
    return cross_val_score(model, penguins.select_dtypes("number"), penguins[label], cv=cv).mean()


@penguin_sex.mistake(
    "That is PCA on the raw measurements, where body mass in grams dominates the variance. Put "
    "`StandardScaler()` before it."
)
def omit_standardization() -> dict[str, Any]:
    return {"pca": _score_first_component("sex", standardize=False)}


@penguin_sex.mistake(
    "That is what unshuffled folds give. The table is sorted by species, so each fold is then "
    "unlike its training set. Pass the shuffled folds of step 2 as `cv`."
)
def omit_shuffling() -> dict[str, Any]:
    return {"pca": _score_first_component("sex", shuffle=False)}


@penguin_sex.mistake('That is how well PC1 predicts the species. The label to predict is `"sex"`.')
def predict_species() -> dict[str, Any]:
    return {"pca": _score_first_component("species")}


@penguin_sex.mistake(
    "Four components do match LDA, but fewer are enough. Find the smallest number that comes "
    "within 0.03 of it."
)
def keep_all_components() -> dict[str, Any]:
    return {"components": 4}


@penguin_sex.mistake(
    "Males do lie a little further along PC1. Now colour the same plot by species: which "
    "colouring explains the two separate clusters?"
)
def color_by_sex_only() -> dict[str, Any]:
    return {"pc1_follows": "sex"}
