"""A cross-validated estimate passes with any reasonable model, and a leaky one fails."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis as QDA
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from helpers.exercises.from_a_blank_page import _split_records, records, screening_task

TRAIN_TABLE = records().drop(columns="record")
MODELS = {
    "LDA": [LDA()],
    "PCA and LDA": [PCA(n_components=5), LDA()],
    "QDA": [QDA(reg_param=0.1)],
    "logistic regression": [LogisticRegression(class_weight="balanced")],
    "neighbours": [KNeighborsClassifier()],
    "forest": [RandomForestClassifier(n_estimators=15, random_state=0)],
}


def build_submission(steps, table=TRAIN_TABLE, seed=0, scoring="balanced_accuracy"):
    numeric_pipeline = make_pipeline(SimpleImputer(), StandardScaler())
    encoder = OneHotEncoder(drop="if_binary", handle_unknown="ignore", sparse_output=False)
    preprocessor = make_column_transformer(
        (numeric_pipeline, make_column_selector(dtype_include="number")),
        (encoder, ["sex", "on_thyroxine"]),
    )
    model, X, y = (
        make_pipeline(preprocessor, *steps),
        table.drop(columns="diagnosis"),
        table["diagnosis"],
    )
    cv = StratifiedKFold(5, shuffle=True, random_state=seed)
    estimated_score = cross_val_score(model, X, y, cv=cv, scoring=scoring).mean()
    return {"model": model.fit(X, y), "forecast": estimated_score}


@pytest.mark.parametrize(("seed", "name"), list(enumerate(MODELS)))
def test_cross_validated_estimate_passes(seed, name):
    result = screening_task.check(build_submission(MODELS[name], seed=seed))
    assert result.status == "passed", result.message


def test_leakage_and_wrong_metric_are_diagnosed():
    positive_rows = TRAIN_TABLE[TRAIN_TABLE["diagnosis"] == "hypothyroid"]
    oversampled_result = screening_task.check(
        build_submission([KNeighborsClassifier()], pd.concat([TRAIN_TABLE, *[positive_rows] * 18]))
    )
    assert oversampled_result.status == "wrong" and "copied" in oversampled_result.message
    assert screening_task.check(build_submission([LDA()], records())).mistake == "use record number"
    assert (
        screening_task.check(build_submission([LDA()], scoring="accuracy")).mistake
        == "report accuracy"
    )


def test_wrong_estimate_does_not_reveal_test_score():
    findings = build_submission([LDA()])
    for estimated_score in (0.5, 0.99):
        result = screening_task.check(findings | {"forecast": estimated_score})
        assert result.status == "wrong" and not any(map(str.isdigit, result.message))


@pytest.mark.parametrize(
    "findings",
    [
        {"forecast": 0.9},
        {"model": 0.9, "forecast": 0.9},
        {"model": LDA, "forecast": 0.9},
        {"model": LDA(), "forecast": 90},
        {"model": LDA(), "forecast": np.ones(5)},
        {
            "model": DummyClassifier().fit(TRAIN_TABLE[["age"]], TRAIN_TABLE["diagnosis"]),
            "forecast": 0.5,
        },
    ],
)
def test_invalid_submission_is_rejected(findings):
    assert screening_task.check(findings).status == "wrong"


def test_training_and_test_sets_are_disjoint():
    train_table, test_table = (subset.drop(columns="record") for subset in _split_records())
    assert len(train_table) + len(test_table) == 3163
    assert train_table.merge(test_table).empty
