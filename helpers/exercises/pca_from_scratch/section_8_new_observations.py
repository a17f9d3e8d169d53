"""Lesson 02, section 8: the scores of a test set."""

import numpy as np

from helpers._typing import Array
from helpers.exercises.pca_from_scratch.registry import (
    LIBRARY_ESTIMATORS,
    UNPACK_HINT,
    lesson,
    make_example_data,
)
from helpers.exercises.pca_from_scratch.section_4_six_steps import principal_axes
from helpers.exercises.samples import make_correlated_data
from helpers.teaching.checker.comparison import normalize_sign


@lesson.exercise(
    cases=lambda: [
        (make_correlated_data(30, 5), make_correlated_data(7, 5, seed=1), 2),
        (make_correlated_data(20, 4), make_correlated_data(3, 4, seed=1), 3),
    ],
    example=lambda: (make_example_data(), np.array([[6.0, 5], [4, 9]]), 1),
    view=normalize_sign,
    forbidden=LIBRARY_ESTIMATORS,
    hint="Fitting uses only the training set, and estimates two things: a mean and a matrix W. "
    "Apply those two to the test set.",
    plan=[
        "Call `principal_axes` on the training set. It returns two arrays.",
        "W is the first m columns of the eigenvector matrix.",
        "Subtract the training set's column means from the test set.",
        "Multiply the result by W.",
    ],
)
def pca_scores(X_train: Array, X_test: Array, m: int) -> Array:
    eigenvalues, eigenvectors = principal_axes(X_train)
    W = eigenvectors[:, :m]
    return (X_test - X_train.mean(axis=0)) @ W


def _compute_ascending_eigenvectors(X: Array) -> Array:
    return np.linalg.eigh(np.cov(X, rowvar=False)).eigenvectors


@pca_scores.mistake("The directions are right, but the test set was never centred.")
def omit_centering(X_train: Array, X_test: Array, m: int) -> Array:
    return pca_scores(X_train, X_test + X_train.mean(axis=0), m)


@pca_scores.mistake(
    "You centred the test set on its own mean. A single new observation would then always score "
    "0. The mean is one of the things that PCA estimates from the training set."
)
def center_on_test_mean(X_train: Array, X_test: Array, m: int) -> Array:
    return pca_scores(X_train, X_test - X_test.mean(axis=0) + X_train.mean(axis=0), m)


@pca_scores.mistake(
    "You kept the directions of least variance. `eigh` puts them first, but `principal_axes` has "
    "already put them last."
)
def keep_smallest_components(X_train: Array, X_test: Array, m: int) -> Array:
    return (X_test - X_train.mean(axis=0)) @ _compute_ascending_eigenvectors(X_train)[:, :m]


@pca_scores.mistake("You reversed the rows of the eigenvector matrix. The vectors are its columns.")
def reverse_eigenvector_rows(X_train: Array, X_test: Array, m: int) -> Array:
    return (X_test - X_train.mean(axis=0)) @ _compute_ascending_eigenvectors(X_train)[::-1, :m]


@pca_scores.mistake(
    "The matrix on the right of `@` has m rows, but W must have shape (p, m). The eigenvectors "
    "are columns: `[:, :m]` keeps m of them, ready to use, whereas `[:m]` takes rows."
)
def multiply_by_m_rows(X_train: Array, X_test: Array, m: int) -> Array:
    return (X_test - X_train.mean(axis=0)) @ principal_axes(X_train)[1][:m]


@pca_scores.mistake("`[:m]` takes rows. The eigenvectors are columns, so keep `[:, :m]`.")
def transpose_first_rows(X_train: Array, X_test: Array, m: int) -> Array:
    return (X_test - X_train.mean(axis=0)) @ principal_axes(X_train)[1][:m].T


@pca_scores.mistake("You took rows of the eigenvector matrix. The vectors are its columns.")
def transpose_last_rows(X_train: Array, X_test: Array, m: int) -> Array:
    return (X_test - X_train.mean(axis=0)) @ _compute_ascending_eigenvectors(X_train)[::-1][:m].T


@pca_scores.mistake(UNPACK_HINT)
def index_tuple_as_matrix(X_train: Array, X_test: Array, m: int) -> Array:
    return (X_test - X_train.mean(axis=0)) @ principal_axes(X_train)[:, :m]


@pca_scores.mistake("`[:, m]` is the one column at index m. Keep all the columns before it.")
def select_one_column(X_train: Array, X_test: Array, m: int) -> Array:
    return pca_scores(X_train, X_test, m + 1)[:, m]


@pca_scores.mistake("You kept all p components. Keep only the first m eigenvectors.")
def keep_all_components(X_train: Array, X_test: Array, m: int) -> Array:
    return pca_scores(X_train, X_test, X_train.shape[1])


@pca_scores.mistake("You standardised both data sets. This function should only centre them.")
def standardize_inputs(X_train: Array, X_test: Array, m: int) -> Array:
    return pca_scores(*[(X - X.mean(axis=0)) / X.std(axis=0, ddof=1) for X in (X_train, X_test)], m)


@pca_scores.mistake("The directions came from a training set that was not centred.")
def fit_uncentered_data(X_train: Array, X_test: Array, m: int) -> Array:
    return (X_test - X_train.mean(axis=0)) @ np.linalg.svd(X_train).Vh[:m].T


@pca_scores.mistake("The test set helped to choose the directions. Fit the training set alone.")
def fit_both_sets(X_train: Array, X_test: Array, m: int) -> Array:
    return pca_scores(np.vstack([X_train, X_test]), X_test, m)


@pca_scores.mistake("Those are the scores of the training set. Project the test set.")
def score_training_set(X_train: Array, X_test: Array, m: int) -> Array:
    return pca_scores(X_train, X_train, m)


@pca_scores.mistake("You left out the first component. Indices start at 0, so keep `[:, :m]`.")
def skip_first_component(X_train: Array, X_test: Array, m: int) -> Array:
    return pca_scores(X_train, X_test, m + 1)[:, 1:]


@pca_scores.mistake("`[:, m:]` drops the first m columns. `[:, :m]` keeps them.")
def keep_remaining_components(X_train: Array, X_test: Array, m: int) -> Array:
    return pca_scores(X_train, X_test, X_train.shape[1])[:, m:]


@pca_scores.mistake(
    "Those are the centred observations, reconstructed from their scores. Stop at the scores."
)
def return_reconstruction(X_train: Array, X_test: Array, m: int) -> Array:
    return pca_scores(X_train, X_test, m) @ principal_axes(X_train)[1][:, :m].T


@pca_scores.mistake(
    "You passed a covariance matrix to `principal_axes`. It takes the data, and computes that "
    "matrix itself."
)
def pass_covariance_as_data(X_train: Array, X_test: Array, m: int) -> Array:
    return (X_test - X_train.mean(axis=0)) @ principal_axes(np.cov(X_train.T))[1][:, :m]


@pca_scores.mistake(
    "`@` is applied before `-`, so only the mean is projected. Put parentheses round the "
    "difference."
)
def project_mean_only(X_train: Array, X_test: Array, m: int) -> Array:
    return X_test - X_train.mean(axis=0) @ principal_axes(X_train)[1][:, :m]


@pca_scores.mistake(
    "You subtracted each test row's own mean. Subtract the training mean of each feature."
)
def center_test_rows(X_train: Array, X_test: Array, m: int) -> Array:
    W = principal_axes(X_train)[1][:, :m]
    return (X_test - X_test.mean(axis=1, keepdims=True)) @ W
