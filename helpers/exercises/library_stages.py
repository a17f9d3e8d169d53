"""The stages of "Your own library": each one's requirement, and the values that it compares."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.datasets import load_iris
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import Pipeline

from helpers.exercises.samples import make_classes, make_correlated_data
from helpers.teaching.checker.class_checker import Stage
from helpers.teaching.checker.comparison import normalize_sign

Observations = dict[str, Any]


def make_data(p: int = 3) -> tuple[Any, Any, Any]:
    """Return `X`, `y` and four test observations. The labels first occur in unsorted order."""
    X, y = make_classes((16, 9, 12), p)
    labels = np.array(["oak", "ash", "elm"])[(y - y[0]) % 3]
    return X, labels, X[:4] + make_correlated_data(4, p) / 10


def fit_estimator(estimator_class: Any, **parameters: Any) -> tuple[Any, Any]:
    X, y, X_test = make_data()
    model = estimator_class(**parameters)
    model.fit(X, y)
    return model, X_test


def raises_exception(
    exception_type: type[Exception], function: Callable[..., Any], *arguments: Any
) -> bool:
    try:
        function(*arguments)
    except Exception as error:
        return isinstance(error, exception_type)
    return False


def create_hyperparameter_stage(name: str, default: Any, other_value: Any) -> Stage:
    def collect_values(estimator_class: Any) -> Observations:
        cloned_model = clone(estimator_class(**{name: other_value}))
        actual_default = estimator_class().get_params()[name]
        return {
            f"whether `{name}` defaults to {default}": actual_default == default,
            f"`{name}` in a copy made by `clone`": getattr(cloned_model, name),
            "whether a new model is free of attributes that end in `_`": not any(
                attribute.endswith("_") for attribute in vars(cloned_model)
            ),
        }

    requirement = (
        f"write `__init__(self, {name}={default})`, which stores `{name}` under the same name."
    )
    return Stage("hyperparameters", requirement, collect_values)


def observe_pca_fit(estimator_class: Any) -> Observations:
    X, _, _ = make_data()
    truncated_pca, full_pca = estimator_class(n_components=2), estimator_class()
    return_value = truncated_pca.fit(X)
    full_pca.fit(X)
    return {
        "whether `fit` returns `self`": return_value is truncated_pca,
        "`mean_`": truncated_pca.mean_,
        "`explained_variance_`, with 2 of 3 components": truncated_pca.explained_variance_,
        "`explained_variance_ratio_`": truncated_pca.explained_variance_ratio_,
        "`components_` (up to sign)": normalize_sign(np.transpose(truncated_pca.components_)).T,
        "`explained_variance_`, when `n_components` is None": full_pca.explained_variance_,
    }


def observe_scores(estimator_class: Any) -> Observations:
    observations = {}
    for m in (None, 1):
        model, X_test = fit_estimator(estimator_class, n_components=m)
        description = f"4 test observations' scores, with `n_components={m}` (up to sign)"
        observations[description] = normalize_sign(model.transform(X_test))
    return observations


def observe_pca_scores(estimator_class: Any) -> Observations:
    model, X_test = fit_estimator(estimator_class, n_components=2)
    X_reconstructed = model.inverse_transform(model.transform(X_test))
    return observe_scores(estimator_class) | {
        "4 observations reconstructed from 2 components": X_reconstructed
    }


def observe_class_statistics(estimator_class: Any) -> Observations:
    X, y, _ = make_data()
    model = estimator_class()
    return {
        "whether `fit` returns `self`": model.fit(X, y) is model,
        "`classes_`": model.classes_,
        "`priors_`": model.priors_,
        "`means_`": model.means_,
    }


def observe_discriminants(estimator_class: Any) -> Observations:
    univariate_lda = estimator_class().fit(*make_data(p=1)[:2])
    return {
        "`scalings_`, for 3 classes and 3 features (up to sign)": normalize_sign(
            fit_estimator(estimator_class)[0].scalings_
        ),
        "`scalings_`, for 3 classes and 1 feature": normalize_sign(univariate_lda.scalings_),
    }


def observe_covariances(estimator_class: Any) -> Observations:
    observations = {}
    for pooling in (0.0, 0.25):
        model, _ = fit_estimator(estimator_class, pooling=pooling)
        observations[f"`covariances_`, with `pooling={pooling}`"] = model.covariances_
    return observations


def create_prediction_stage(**other_parameters: Any) -> Stage:
    def collect_values(estimator_class: Any) -> Observations:
        model, X_test = fit_estimator(estimator_class)
        other_model, _ = fit_estimator(estimator_class, **other_parameters)
        return {
            "4 test observations' posteriors": model.predict_proba(X_test),
            f"the posteriors, with `{other_parameters}`": other_model.predict_proba(X_test),
            "a distant observation's posteriors": model.predict_proba(X_test[:1] * 300),
            "what `predict` returns": model.predict(make_data()[0][:12]),
        }

    requirement = (
        "`predict_proba(self, X)` returns posteriors, shape (n, K), even far from every "
        "class. `predict(self, X)` returns the label with the largest posterior."
    )
    return Stage("predictions", requirement, collect_values)


def observe_conventions(estimator_class: Any) -> Observations:
    X, y, X_test = make_data()
    method_names = [
        name for name in ("transform", "predict_proba", "predict") if hasattr(estimator_class, name)
    ]

    def compute_output(model: Any, X: Any) -> Any:
        return np.abs(getattr(model, method_names[0])(X))

    X_copy, X_test_copy, model = X.copy(), X_test.copy(), estimator_class()
    compute_output(model.fit(X_copy, y), X_test_copy)
    is_input_unchanged = (X_copy == X).all() and (X_test_copy == X_test).all()
    default_parameters = estimator_class().get_params()
    observations = {
        "whether it leaves its input unchanged": is_input_unchanged,
        "whether `fit` preserves the hyperparameters": model.get_params() == default_parameters,
    }
    for name in method_names:
        method, unfitted_method = getattr(model, name), getattr(estimator_class(), name)
        observations |= {
            f"whether `{name}` before `fit` raises `NotFittedError`": raises_exception(
                NotFittedError, unfitted_method, X_test
            ),
            f"whether `{name}` raises `ValueError` for too few columns": raises_exception(
                ValueError, method, X_test[:, :1]
            ),
        }
    if "predict" in method_names:
        observations["whether `fit` raises `ValueError` for a singular covariance"] = (
            raises_exception(ValueError, estimator_class().fit, np.c_[X, X[:, 0] / 3 + X[:, 1]], y)
        )
    X, y, X_test = make_data(p=4)
    return observations | {
        "its result once refitted on another data set": compute_output(model.fit(X, y), X_test)
    }


def create_grid_search_stage(parameter_name: str, parameter_values: list[Any]) -> Stage:
    def collect_values(estimator_class: Any) -> Observations:
        X, y, _ = make_data()
        table = pd.DataFrame(X, index=np.arange(len(X))[::-1], columns=list("abc"))
        steps = [("yours", estimator_class())]
        steps += [("centroid", NearestCentroid())] if hasattr(estimator_class, "transform") else []
        search = GridSearchCV(
            Pipeline(steps),
            {f"yours__{parameter_name}": parameter_values},
            cv=2,
            error_score="raise",
        )
        search.fit(table, pd.Series(y, table.index))
        return {
            "whether scikit-learn recognises it as a classifier": is_classifier(estimator_class()),
            "the accuracy at each grid point": search.cv_results_["mean_test_score"],
        }

    requirement = (
        f"it works on a DataFrame, in a `Pipeline`, while `GridSearchCV` varies `{parameter_name}`."
    )
    return Stage("grid search", requirement, collect_values)


def observe_pca_on_iris(estimator_class: Any) -> Observations:
    X, _ = load_iris(return_X_y=True)
    X_standardized = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    eigenvalues = estimator_class().fit(X_standardized).explained_variance_
    return {"the scores' standard deviations": np.sqrt(eigenvalues)}


def observe_classifier_on_iris(estimator_class: Any) -> Observations:
    X, y = load_iris(return_X_y=True)
    return {"flower 71's posteriors": estimator_class().fit(X, y).predict_proba(X[70:71])}


CONVENTIONS_REQUIREMENT = (
    "it changes neither its input nor its hyperparameters, starts afresh at each "
    "`fit`, and raises an error if it is not fitted or is given the wrong columns."
)
CLASSIFIER_CONVENTIONS_STAGE = Stage(
    "conventions",
    f"{CONVENTIONS_REQUIREMENT} `fit` raises `ValueError` if a covariance is singular.",
    observe_conventions,
)
CLASS_STATISTICS_STAGE = Stage(
    "classes",
    "`fit(self, X, y)` stores `classes_` (sorted), `priors_` and `means_`, and returns `self`.",
    observe_class_statistics,
)

PCA_STAGES = [
    create_hyperparameter_stage("n_components", None, 2),
    Stage(
        "fit",
        "`fit(self, X, y=None)` stores `mean_`, `explained_variance_`, "
        "`explained_variance_ratio_` and `components_`, and returns `self`.",
        observe_pca_fit,
    ),
    Stage(
        "scores",
        "`transform(self, X)` returns scores, and `inverse_transform(self, Z)` reconstructs X.",
        observe_pca_scores,
    ),
    Stage("conventions", CONVENTIONS_REQUIREMENT, observe_conventions),
    create_grid_search_stage("n_components", [1, 2]),
    Stage(
        "agreement with R", "on standardised Iris it agrees with R's `prcomp`.", observe_pca_on_iris
    ),
]
LDA_STAGES = [
    create_hyperparameter_stage("n_components", None, 1),
    CLASS_STATISTICS_STAGE,
    Stage(
        "discriminants",
        "`fit` also stores `scalings_`, with one discriminant per column. It must accept "
        "a single feature too, for which `np.cov` gives a number and not a matrix.",
        observe_discriminants,
    ),
    Stage(
        "scores", "`transform(self, X)` returns the first `n_components` scores.", observe_scores
    ),
    create_prediction_stage(n_components=1),
    CLASSIFIER_CONVENTIONS_STAGE,
    create_grid_search_stage("n_components", [1, 2]),
    Stage("agreement with R", "on Iris it agrees with R's `lda`.", observe_classifier_on_iris),
]
QDA_STAGES = [
    create_hyperparameter_stage("pooling", 0.0, 0.5),
    CLASS_STATISTICS_STAGE,
    Stage(
        "covariances",
        "`fit` also stores `covariances_`, regularised by `pooling`.",
        observe_covariances,
    ),
    create_prediction_stage(pooling=0.25),
    CLASSIFIER_CONVENTIONS_STAGE,
    create_grid_search_stage("pooling", [0.0, 1.0]),
    Stage("agreement with R", "on Iris it agrees with R's `qda`.", observe_classifier_on_iris),
]
