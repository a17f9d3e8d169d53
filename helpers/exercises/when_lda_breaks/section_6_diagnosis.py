"""Lesson 07, section 6: one task per mystery table."""

from typing import Any

import numpy as np

from helpers.exercises.when_lda_breaks.registry import lesson
from helpers.teaching.checker.task_checker import Task


def _register_wrong_diagnoses(task: Task, **hints: str) -> None:
    """Add one mistake per diagnosis in `hints`. Call it first: the earliest match is shown."""
    for name, hint in hints.items():

        def diagnose(diagnosis: str = name.replace("_", " ")) -> dict[str, Any]:
            return {"ailment": diagnosis}

        diagnose.__name__ = f"diagnose_{name}"
        task.mistake(hint)(diagnose)


def _score_unrepaired(letter: str) -> float:
    from helpers import LDA, compare
    from helpers.exercises.mystery_tables import mystery

    return compare({"LDA": LDA()}, *mystery(letter))["mean"]["LDA"]


_UNREPAIRED_HINT = "That is about what LDA gives with no repair. Measure after one that helps."
_SAMPLE_SIZE_HINT = "There are many observations per feature, and shrinkage changes little."
_NO_OUTLIERS_HINT = "No value is more than 10 MADs from its column's median."
_MEANS_DIFFER_HINT = "LDA is well above the baseline, so the class means do differ."
_NO_CATEGORIES_HINT = "Every feature is a measurement, with many distinct values."
_CORRECT_LABELS_HINT = (
    "A suspect label need not be wrong. Does `recheck` change any of those labels?"
)
_NO_SKEW_HINT = "No feature has a long tail that would explain the errors. Look at the histograms."


@lesson.task(
    hint="Compare each column's largest value with its median: `X.describe()`.",
    plan=[
        "Flag the rows with extreme values, and print them.",
        "Decide whether such values are possible.",
        "Drop or correct those rows, and run `compare` again.",
    ],
    tolerance={"repaired": 0.03},
    moral="We moved the decimal point in three penguins' bill lengths. Three values were enough to "
    "make LDA ignore the feature that separates Adelie from Chinstrap.",
)
def mystery_a() -> dict[str, Any]:
    from helpers import LDA, compare
    from helpers.exercises.mystery_tables import mystery

    X_a, y_a = mystery("A")
    absolute_deviations = (X_a - X_a.median()).abs()
    is_outlier = (absolute_deviations > 10 * absolute_deviations.median()).any(axis=1)
    comparison = compare({"LDA": LDA()}, X_a[~is_outlier], y_a[~is_outlier])
    return {"ailment": "outliers", "repaired": comparison["mean"]["LDA"]}


_register_wrong_diagnoses(
    mystery_a,
    skew="A skewed feature thins out gradually. Is this tail unbroken? Print its largest values.",
    healthy="Look at the largest value of each column. Could a penguin be like that?",
    wrong_labels=_CORRECT_LABELS_HINT,
    too_few_rows=_SAMPLE_SIZE_HINT,
    categories=_NO_CATEGORIES_HINT,
    equal_means=_MEANS_DIFFER_HINT,
)


@mystery_a.mistake(_UNREPAIRED_HINT)
def keep_outliers() -> dict[str, Any]:
    return {"repaired": _score_unrepaired("A")}


@mystery_a.mistake(
    "That is better, but the outliers still do harm, as they do after a logarithm. Look at "
    "them: if they are impossible, correct or remove them."
)
def log_transform_outliers() -> dict[str, Any]:
    from helpers import LDA, compare
    from helpers.exercises.mystery_tables import mystery

    X, y = mystery("A")
    return {"repaired": compare({"LDA": LDA()}, np.log(X), y)["mean"]["LDA"]}


@lesson.task(
    hint="Compare the accuracy on the training set with the cross-validated one.",
    plan=[
        "A fold trains on four fifths of the rows. Work out n − K for a fold, and compare with p.",
        "Try either repair of section 1, inside `compare`.",
    ],
    tolerance={"repaired": 0.07},
    moral="These are Khan's tumours, cut down to 44 genes. The within-class scatter has an "
    "inverse, so there is no error, but a fold has barely more degrees of freedom than features.",
)
def mystery_b() -> dict[str, Any]:
    from helpers import LDA, compare
    from helpers.exercises.mystery_tables import mystery

    X_b, y_b = mystery("B")  # n = 63, p = 44
    comparison = compare({"shrunk": LDA(shrinkage="auto")}, X_b, y_b)
    return {"ailment": "too few rows", "repaired": comparison["mean"]["shrunk"]}


_register_wrong_diagnoses(
    mystery_b,
    healthy="LDA is perfect on its training set. Is it on held-out data?",
    wrong_labels=_CORRECT_LABELS_HINT,
    outliers=_NO_OUTLIERS_HINT,
    skew="A few features are skewed, but these values are logarithms already. Look at `X.shape`.",
    categories=_NO_CATEGORIES_HINT,
    equal_means="With equal means, no hyperparameter of LDA would help. Have you tried one?",
)


@mystery_b.mistake(_UNREPAIRED_HINT)
def omit_regularization() -> dict[str, Any]:
    return {"repaired": _score_unrepaired("B")}


@mystery_b.mistake(
    "That is too good. It is the training accuracy, or lesson 05's data leakage. Put every step "
    "in the model that you hand to `compare`."
)
def reduce_before_splitting() -> dict[str, Any]:
    from helpers import LDA, compare
    from helpers.exercises.mystery_tables import mystery

    X, y = mystery("B")
    return {"repaired": compare({"LDA": LDA()}, LDA().fit_transform(X, y), y)["mean"]["LDA"]}


@lesson.task(
    hint="A diagnosis needs evidence, and a repair that gains more than the folds vary.",
    plan=[
        "Go down the whole list, and write down what each test finds.",
        "Have the suspect labels rechecked, and count how many change.",
    ],
    tolerance={"repaired": 0.03},
    moral="These are the Gentoo penguins of known sex, as published. Some large females look like "
    "small males. Overlapping classes are not a fault, and no repair removes the Bayes error.",
)
def mystery_c() -> dict[str, Any]:
    from helpers import LDA, compare
    from helpers.exercises.mystery_tables import mystery

    X_c, y_c = mystery("C")  # no diagnostic on the list detects a fault
    comparison = compare({"LDA": LDA()}, X_c, y_c)
    return {"ailment": "healthy", "repaired": comparison["mean"]["LDA"]}


_register_wrong_diagnoses(
    mystery_c,
    wrong_labels=_CORRECT_LABELS_HINT,
    outliers=_NO_OUTLIERS_HINT,
    skew=_NO_SKEW_HINT,
    too_few_rows=_SAMPLE_SIZE_HINT,
    categories=_NO_CATEGORIES_HINT,
    equal_means=_MEANS_DIFFER_HINT,
)


@mystery_c.mistake(
    "That is higher than these rows allow. Deleting or relabelling the suspect rows gives such a "
    "figure, but only by removing the hard cases."
)
def delete_misclassified_rows() -> dict[str, Any]:
    from sklearn.model_selection import cross_val_predict

    from helpers import LDA, compare
    from helpers.exercises.mystery_tables import mystery

    X, y = mystery("C")
    is_correct = cross_val_predict(LDA(), X, y, cv=5) == y
    return {"repaired": compare({"LDA": LDA()}, X[is_correct], y[is_correct])["mean"]["LDA"]}


@lesson.task(
    hint="Plot the rows on LD1 and LD2. Are the errors on the borders, or deep in another class?",
    plan=[
        "Make a mask of the rows whose cross-validated prediction differs from their label.",
        "Give the mask to `recheck`, and count the labels that change.",
        "Run `compare` with the labels that it returns.",
    ],
    tolerance={"repaired": 0.02},
    moral="We gave every tenth wine another cultivar's label. Most of the apparent errors were "
    "LDA being right and the label wrong, which only a second look at the wines could prove. "
    "If you deleted the suspect rows, your figure is as high but unearned: use `recheck`.",
)
def mystery_d() -> dict[str, Any]:
    from sklearn.model_selection import cross_val_predict

    from helpers import LDA, compare
    from helpers.exercises.mystery_tables import mystery, recheck

    X_d, y_d = mystery("D")
    is_suspect = cross_val_predict(LDA(), X_d, y_d, cv=5) != y_d
    y_corrected = recheck("D", is_suspect)  # corrects most of the suspect labels
    comparison = compare({"LDA": LDA()}, X_d, y_corrected)
    return {"ailment": "wrong labels", "repaired": comparison["mean"]["LDA"]}


_register_wrong_diagnoses(
    mystery_d,
    healthy="The features are sound. Have you tried the last test on the list?",
    outliers=_NO_OUTLIERS_HINT,
    skew=_NO_SKEW_HINT,
    too_few_rows=_SAMPLE_SIZE_HINT,
    categories=_NO_CATEGORIES_HINT,
    equal_means=_MEANS_DIFFER_HINT,
)


@mystery_d.mistake(_UNREPAIRED_HINT)
def keep_wrong_labels() -> dict[str, Any]:
    return {"repaired": _score_unrepaired("D")}


@mystery_d.mistake(
    "The right labels give more. Overwriting labels with LDA's predictions gives about that, as "
    "does rechecking too few. Hand every suspect row to `recheck`."
)
def overwrite_labels_with_predictions() -> dict[str, Any]:
    from sklearn.model_selection import cross_val_predict

    from helpers import LDA, compare
    from helpers.exercises.mystery_tables import mystery

    X, y = mystery("D")
    y_pred = cross_val_predict(LDA(), X, y, cv=5)
    return {"repaired": compare({"LDA": LDA()}, X, y_pred)["mean"]["LDA"]}


@lesson.task(
    hint="Ask of each feature whether twice the number would mean twice as much of something.",
    plan=[
        "Count each feature's distinct values.",
        "One-hot encode the categorical feature, and keep the other features.",
    ],
    tolerance={"repaired": 0.03},
    moral="We replaced the names of the penguins' three islands by codes. Every Chinstrap lives on "
    "the middle one, and Adelies live on all three, so the two species had nearly the same mean.",
)
def mystery_e() -> dict[str, Any]:
    import pandas as pd

    from helpers import LDA, compare
    from helpers.exercises.mystery_tables import mystery

    X_e, y_e = mystery("E")
    X_one_hot = pd.get_dummies(X_e, columns=["site"], dtype=int)  # site has only three values
    comparison = compare({"LDA": LDA()}, X_one_hot, y_e)
    return {"ailment": "categories", "repaired": comparison["mean"]["LDA"]}


_register_wrong_diagnoses(
    mystery_e,
    equal_means="Two species do have nearly equal means here, but that is the symptom. One feature "
    "could tell them apart, in another form. Look at `X.nunique()`.",
    healthy="One species is almost never predicted. Look at `X.nunique()`.",
    wrong_labels=_CORRECT_LABELS_HINT,
    outliers=_NO_OUTLIERS_HINT,
    skew=_NO_SKEW_HINT,
    too_few_rows=_SAMPLE_SIZE_HINT,
)


@mystery_e.mistake(
    "That is about what LDA gives with one feature left as it is, or dropped. That feature holds "
    "something useful: put it in a form that LDA can use."
)
def treat_codes_as_numeric() -> dict[str, Any]:
    return {"repaired": _score_unrepaired("E")}
