"""The pipeline of lesson 04: split, filter features, reduce dimensions, fit a random forest."""

from typing import Literal, NamedTuple, Self

import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import VarianceThreshold
from sklearn.model_selection import train_test_split
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from helpers.cleaning import DropCorrelated, DropDuplicates
from helpers.lda import LDA
from helpers.pca import PCA


class Split(NamedTuple):
    """A training set and a test set."""

    X_train: pd.DataFrame
    X_test: pd.DataFrame
    y_train: pd.Series
    y_test: pd.Series

    def through(self, step: BaseEstimator) -> Self:
        """Return both sets, transformed by a clone of `step` fitted on the training set."""
        step = clone(step).set_output(transform="pandas")
        X_train = step.fit_transform(self.X_train, self.y_train)
        return self._replace(X_train=X_train, X_test=step.transform(self.X_test))


def split(X: pd.DataFrame, y: pd.Series) -> Split:
    """Return a split with 20% of the rows in the test set, stratified by `y`."""
    return Split(*train_test_split(X, y, test_size=0.2, random_state=0, stratify=y))


def cleaning_pipeline(compare_with: Literal["kept", "all"] = "all") -> Pipeline:
    """Return the unfitted feature filters. `compare_with` is passed to `DropCorrelated`."""
    steps = [
        ("variance", VarianceThreshold(0.01)),
        ("duplicates", DropDuplicates()),
        ("scale", StandardScaler()),
        ("correlation", DropCorrelated(0.7, compare_with)),
    ]
    return Pipeline(steps).set_output(transform="pandas")


def funnel(pipeline: Pipeline) -> pd.Series:
    """Return the number of features before a fitted `pipeline` and after each of its filters."""
    filters = {name: step for name, step in pipeline.steps if hasattr(step, "get_support")}
    feature_counts = {name: step.get_support().sum() for name, step in filters.items()}
    return pd.Series({"raw": pipeline.n_features_in_, **feature_counts}, name="columns")


def versions(raw: Split) -> dict[str, Split]:
    """Return the seven feature sets: raw, cleaned, one LDA axis and 1 to 4 components."""
    cleaned_split = raw.through(cleaning_pipeline())
    splits = {"raw columns": raw, "cleaned columns": cleaned_split}
    splits["LDA axis"] = cleaned_split.through(LDA(1))
    for n_components, name in enumerate(["1 PC", "2 PCs", "3 PCs", "4 PCs"], start=1):
        splits[name] = cleaned_split.through(PCA(n_components))
    return splits


def forest(min_samples_leaf: int = 1) -> RandomForestClassifier:
    """Return an unfitted, seeded random forest of 100 trees that uses every core."""
    return RandomForestClassifier(100, min_samples_leaf=min_samples_leaf, random_state=0, n_jobs=-1)
