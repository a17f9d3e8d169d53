"""The project "From a blank page": the training set, and the evaluation on the test set."""

import contextlib
import numbers
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from helpers.exercises import create_lesson
from helpers.teaching.checker.problem import CheckResult
from helpers.teaching.checker.task_checker import Task, run_analysis

lesson = create_lesson("from_a_blank_page")
conclude = lesson.conclude

MIN_BALANCED_ACCURACY = 0.70  # Required by the project's brief.
LEAKAGE_THRESHOLD = 0.995
MAX_OVERESTIMATE, MAX_UNDERESTIMATE = 0.05, 0.10  # Tolerances of `forecast`.


def _split_records() -> tuple[Any, Any]:
    """Return the training set and the test set, as DataFrames.

    With so few cases, a random split would reject valid estimates by chance. So the test set is a
    systematic sample: every third row in order of diagnosis, FTI and TSH. Duplicated rows all stay
    in the training set.
    """
    from helpers import datasets

    X, y = datasets.thyroid()
    table = X.assign(diagnosis=y)
    unique_rows = table[~table.duplicated(keep=False)]
    test_index = unique_rows.sort_values(["diagnosis", "FTI", "TSH"], kind="stable").index[1::3]
    train_table, test_table = table.drop(test_index).reset_index(drop=True), table.loc[test_index]
    train_table.insert(0, "record", np.arange(len(train_table)) + 1)
    test_table.insert(0, "record", np.arange(len(test_table)) + 1 + len(train_table))
    return train_table, test_table


def records() -> Any:
    """Return the training set: one row per patient, with the label in `diagnosis`."""
    return _split_records()[0]


def _predict_labels(model: Any, table: Any) -> Any:
    X = table.drop(columns="diagnosis")
    return np.asarray(model.predict(X[list(getattr(model, "feature_names_in_", X.columns))]))


def _compute_recalls(model: Any, table: Any) -> Any:
    return (table["diagnosis"] == _predict_labels(model, table)).groupby(table["diagnosis"]).mean()


class HoldoutTask(Task):
    """A task whose findings are a fitted `model` and `forecast`, its estimated test score."""

    def check(self, findings: Mapping[str, Any]) -> CheckResult:
        submitted_findings = {name: value for name, value in findings.items() if value is not ...}
        if not submitted_findings:
            return super().check(submitted_findings)
        if set(submitted_findings) != {"model", "forecast"}:
            return CheckResult(
                "wrong", "Submit two findings: `model` and `forecast`.", "unfinished"
            )
        model, estimated_score = submitted_findings["model"], submitted_findings["forecast"]
        if not (isinstance(estimated_score, numbers.Real) and 0 <= float(estimated_score) <= 1):
            message = "`forecast` should be one number between 0 and 1, such as 0.25 for 25%."
            return CheckResult("wrong", message, "wrong type")
        if not hasattr(model, "predict"):
            message = "`model` should be the fitted pipeline itself, which has a `predict` method."
            return CheckResult("wrong", message, "wrong type")
        with warnings.catch_warnings(action="ignore"):
            return self._evaluate_model(model, float(estimated_score))

    def _evaluate_model(self, model: Any, estimated_score: float) -> CheckResult:
        from sklearn.exceptions import NotFittedError

        train_table, test_table = _split_records()
        try:
            y_pred = _predict_labels(model, test_table)
        except NotFittedError:
            return self._report_mistake(submit_unfitted_model)
        except Exception as error:
            error_text = f"{type(error).__name__}: {error}".splitlines()[0][:200]
            return self._report_mistake(
                preprocess_outside_pipeline, f"Its `predict` raised {error_text}\n"
            )
        if y_pred.shape != (len(test_table),) or not set(y_pred) <= set(train_table["diagnosis"]):
            return self._report_mistake(predict_encoded_labels)
        if (y_pred != _predict_labels(model, test_table.assign(record=1))).any():
            return self._report_mistake(use_record_number)

        recalls = _compute_recalls(model, test_table)
        case_count = (test_table["diagnosis"] == "hypothyroid").sum()
        test_score = recalls.mean()
        summary = (
            f"On {len(test_table):,} test patients it detects "
            f"{recalls['hypothyroid'] * case_count:.0f} of the {case_count} cases, with a "
            f"specificity of {recalls['negative']:.1%}. That is a balanced accuracy of "
            f"{test_score:.3f}, and you estimated {estimated_score:.3f}.\n"
        )
        if test_score >= LEAKAGE_THRESHOLD:
            return self._report_mistake(fit_on_test_set, summary)
        if test_score < MIN_BALANCED_ACCURACY:
            return self._report_mistake(score_below_minimum, summary)
        # Feedback on a wrong `forecast` omits the test score, which could otherwise be copied.
        if estimated_score < test_score - MAX_UNDERESTIMATE:
            return self._report_mistake(underestimate_score)
        if estimated_score <= test_score + min(MAX_OVERESTIMATE, (1 - test_score) / 2):
            return CheckResult("passed", summary + self.moral)
        with contextlib.suppress(Exception):  # The model may reject unseen training rows.
            if abs(estimated_score - _compute_recalls(model, train_table).mean()) <= 0.005:
                return self._report_mistake(report_training_score)
        if abs(estimated_score - (y_pred == test_table["diagnosis"]).mean()) <= 0.01:
            return self._report_mistake(report_accuracy)
        return self._report_mistake(overestimate_score)

    def _report_mistake(self, example: Any, prefix: str = "") -> CheckResult:
        [mistake] = [candidate for candidate in self.mistakes if candidate.example is example]
        return CheckResult("wrong", prefix + mistake.hint, mistake.name)


def thyroid_screen() -> dict[str, Any]:
    import numpy as np
    from sklearn.compose import make_column_transformer
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.impute import SimpleImputer
    from sklearn.model_selection import StratifiedKFold, cross_val_score
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    table = records().drop(columns="record").drop_duplicates()
    X, y = table.drop(columns="diagnosis"), table["diagnosis"]
    numeric_pipeline = make_pipeline(
        SimpleImputer(strategy="median"), FunctionTransformer(np.log1p)
    )
    preprocessor = make_column_transformer((numeric_pipeline, ["TSH", "T3", "TT4", "T4U", "FTI"]))
    model = make_pipeline(preprocessor, LinearDiscriminantAnalysis(priors=[0.5, 0.5]))
    cv = StratifiedKFold(n_splits=5, shuffle=True, random_state=0)
    cv_score = cross_val_score(model, X, y, cv=cv, scoring="balanced_accuracy").mean()
    model.fit(X, y)
    return {"model": model, "forecast": cv_score}


screening_task = lesson.tasks["thyroid_screen"] = HoldoutTask(
    solution=thyroid_screen,
    hint="Get something small working first: two or three blood tests, a `SimpleImputer` and LDA, "
    "in one pipeline. Then improve it. Ask of each feature whether it describes the patient.",
    plan=[
        "Count the classes, the missing values and the duplicate rows. Plot each feature by class.",
        "Drop any column that describes the filing and not the patient, then the duplicates.",
        "In a `ColumnTransformer`, impute the blood tests with medians and take `np.log1p`.",
        "Put LDA after it. Equal priors suit a metric that weights both classes equally.",
        'Estimate with `cross_val_score`, shuffled folds and `scoring="balanced_accuracy"`.',
        "Fit the pipeline on the whole training set, and submit it.",
    ],
    moral="Your estimate was close. With so few cases, each false negative costs about 0.01, so a "
    "small difference means little. The test set has now been used: if you tune the model to it, "
    "you need a new test set.",
)


def _get_solution_model() -> Any:
    return run_analysis(thyroid_screen)["model"]


def _fit_tree(table: Any, columns: list[str], labels: Any = None) -> Any:
    from sklearn.tree import DecisionTreeClassifier

    labels = table["diagnosis"] if labels is None else labels
    return DecisionTreeClassifier(random_state=0).fit(table[columns], labels)


NUMERIC_FEATURES = ["age", "TSH", "T3", "TT4", "FTI"]


@screening_task.mistake(
    "The model has not been fitted. `cross_val_score` fits clones and discards them, so "
    "finish with `model.fit(X, y)` on the whole training set."
)
def submit_unfitted_model() -> dict[str, Any]:
    from sklearn.base import clone

    return {"model": clone(_get_solution_model())}


@screening_task.mistake(
    "The test set has the format of `records()`, without `diagnosis`: a DataFrame with "
    "text and missing values. Fit on a DataFrame, and impute, encode and scale inside the "
    "pipeline. That also prevents leakage from held-out folds."
)
def preprocess_outside_pipeline() -> dict[str, Any]:
    import pandas as pd

    return {"model": _fit_tree(pd.get_dummies(records(), columns=["sex"]), ["TSH", "sex_F"])}


@screening_task.mistake(
    "It should predict `hypothyroid` or `negative` for each patient. Fit it on the "
    "`diagnosis` column as it is: scikit-learn accepts strings as labels."
)
def predict_encoded_labels() -> dict[str, Any]:
    return {"model": _fit_tree(records(), NUMERIC_FEATURES, records()["diagnosis"] == "negative")}


@screening_task.mistake(
    "Changing a patient's `record` number changes your model's prediction. The archive "
    "was sorted by diagnosis before it was numbered, so that feature is target leakage in "
    "every fold. A new patient just gets the next number."
)
def use_record_number() -> dict[str, Any]:
    return {"model": _fit_tree(records(), ["record", *NUMERIC_FEATURES])}


@screening_task.mistake(
    "That score is implausibly high, which suggests that the model was fitted on the test "
    "set too. Fit on `records()` alone, and not on the file in the data folder."
)
def fit_on_test_set() -> dict[str, Any]:
    return {"model": _fit_tree(_split_records()[1], NUMERIC_FEATURES)}


@screening_task.mistake(
    f"The clinic needs {MIN_BALANCED_ACCURACY:.0%}. If cross-validation gave far more, look for "
    "preprocessing outside the pipeline, which the test set does not receive. Otherwise, look at "
    "the features' distributions, and at the priors."
)
def score_below_minimum() -> dict[str, Any]:
    return {"model": _fit_tree(records(), ["age"])}


@screening_task.mistake(
    "The test score is much higher than your estimate. Give your best estimate, and not a "
    "lower bound: cross-validate the pipeline that you submit, and take the mean over the "
    "folds."
)
def underestimate_score() -> dict[str, Any]:
    return {"forecast": 0.5}


@screening_task.mistake(
    "Your estimate is too high, and it matches the model's score on its training set. "
    "Only held-out data measure generalisation. If you did cross-validate, were rows "
    "copied before the split?"
)
def report_training_score() -> dict[str, Any]:
    model = _fit_tree(records(), NUMERIC_FEATURES)
    return {"model": model, "forecast": _compute_recalls(model, records()).mean()}


@screening_task.mistake(
    "Your estimate is too high, and it is close to the plain accuracy, which under class "
    "imbalance hardly reflects false negatives. Did you pass "
    '`scoring="balanced_accuracy"`? If so, check that no row was copied before the split.'
)
def report_accuracy() -> dict[str, Any]:
    model, table = _fit_tree(records(), ["FTI"]), records()
    return {
        "model": model,
        "forecast": (_predict_labels(model, table) == table["diagnosis"]).mean(),
    }


@screening_task.mistake(
    "Your estimate is too high: the test score is clearly lower. Were rows copied, "
    "features selected or steps fitted before the split? Is it the maximum of many "
    "scores, or from one small split? Cross-validate the whole procedure, including the "
    "model selection."
)
def overestimate_score() -> dict[str, Any]:
    return {"model": _fit_tree(records(), ["TT4"]), "forecast": 0.93}
