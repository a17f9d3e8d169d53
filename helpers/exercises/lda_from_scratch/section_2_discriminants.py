"""Whitening, the discriminant directions and the scores."""

from typing import Any

import numpy as np

from helpers._typing import Array
from helpers.exercises.lda_from_scratch.registry import lesson
from helpers.exercises.lda_from_scratch.section_1_scatter import (
    between_scatter,
    class_summary,
    fisher_ratio,
    within_scatter,
)
from helpers.exercises.samples import make_classes, make_correlated_data
from helpers.teaching.checker.comparison import is_close, normalize_scale, normalize_sign

LDA_CLASS_NAMES = ["LDA", "LinearDiscriminantAnalysis"]


def _remove_rotation(M: Any, *_inputs: Any) -> Any:
    """Return M Mᵀ, which is the same for every square `M` that whitens a given covariance."""
    M = np.asarray(M)
    return M @ M.T if M.ndim == 2 and len(set(M.shape)) == 1 else M


@lesson.exercise(
    cases=lambda: [(np.cov(make_correlated_data(30, p).T),) for p in (3, 5)],
    example=lambda: (np.array([[5.0, 4], [4, 5]]),),
    view=_remove_rotation,
    hint="Each column of M is one eigenvector, rescaled. Dividing a matrix by a 1-D array divides "
    "each column by its own number.",
    plan=[
        "Get the eigenvalues and eigenvectors from `np.linalg.eigh`. Their order does not matter.",
        "The eigenvalues are variances. Turn them into standard deviations.",
        "Divide each eigenvector, a column, by its standard deviation.",
    ],
)
def whitening_matrix(covariance: Array) -> Array:
    eigenvalues, eigenvectors = np.linalg.eigh(covariance)
    standard_deviations = np.sqrt(eigenvalues)
    return eigenvectors / standard_deviations


@whitening_matrix.mistake(
    "That divides by each variance, λ, as the inverse of the covariance does. Divide each "
    "eigenvector by the standard deviation, √λ."
)
def divide_by_eigenvalues(covariance: Array) -> Array:
    eigenvalues, eigenvectors = np.linalg.eigh(covariance)
    return eigenvectors / eigenvalues


@whitening_matrix.mistake("That makes the wide directions wider still. Divide by √λ.")
def multiply_by_standard_deviations(covariance: Array) -> Array:
    eigenvalues, eigenvectors = np.linalg.eigh(covariance)
    return eigenvectors * np.sqrt(eigenvalues)


@whitening_matrix.mistake(
    "Your matrix is orthogonal, so the cloud keeps its shape. Return M itself: the eigenvectors, "
    "each divided by √λ."
)
def omit_rescaling(covariance: Array) -> Array:
    return np.linalg.eigh(covariance).eigenvectors


@whitening_matrix.mistake(
    "You divided by the standard deviations of the original features. After the rotation, the "
    "variances are the eigenvalues, not the diagonal of the covariance matrix."
)
def rescale_by_diagonal(covariance: Array) -> Array:
    return omit_rescaling(covariance) / np.sqrt(np.diag(covariance))


@whitening_matrix.mistake("That standardises the features, which leaves them correlated.")
def omit_rotation(covariance: Array) -> Array:
    return np.diag(1 / np.sqrt(np.diag(covariance)))


@whitening_matrix.mistake(
    "Each row of your matrix is divided by a √λ, but each column should be. Is it transposed, or "
    "did you divide along the wrong axis?"
)
def rescale_rows(covariance: Array) -> Array:
    eigenvalues, eigenvectors = np.linalg.eigh(covariance)
    return eigenvectors / np.sqrt(eigenvalues)[:, None]


@whitening_matrix.mistake(
    "The eigenvalues no longer match their eigenvectors. If you reverse one, reverse the other."
)
def reverse_eigenvectors_only(covariance: Array) -> Array:
    eigenvalues, eigenvectors = np.linalg.eigh(covariance)
    return eigenvectors[:, ::-1] / np.sqrt(eigenvalues)


@whitening_matrix.mistake(
    "You took the square roots of the covariance's entries, and some are negative. Only the "
    "eigenvalues need square roots, and they are all positive.",
    symptom=lambda M, covariance: covariance.min() < 0 and is_close(np.isnan(M), covariance < 0),
)
def take_elementwise_roots(covariance: Array) -> Array:
    return 1 / np.sqrt(covariance)


@whitening_matrix.mistake(
    "`@` with a vector adds the scaled eigenvectors up into one vector. Keep them as separate "
    "columns: divide entry by entry, and broadcasting scales each column."
)
def sum_scaled_eigenvectors(covariance: Array) -> Array:
    return whitening_matrix(covariance).sum(axis=1)


@whitening_matrix.mistake(
    "`**` works entry by entry, so a negative power turns the zeros of a diagonal matrix into "
    "infinity. Take the power of the eigenvalues first, and apply `np.diag` afterwards.",
    source_pattern=r"(?s)(\w+) = np\.diag\(\w+\).*\b\1 \*\* \(-",
)
def invert_zeros_of_diagonal(covariance: Array) -> Array:
    eigenvalues, eigenvectors = np.linalg.eigh(covariance)
    return eigenvectors @ np.diag(eigenvalues) ** -0.5


def _make_cases() -> list[tuple[Array, Any]]:
    X, y = make_classes((9, 20), 3)
    return [make_classes((25, 12, 8), 5), (X, 3 + 4 * y), make_classes((10, 14, 6, 9), 2)]


@lesson.exercise(
    cases=_make_cases,
    example=lambda: (
        np.array([[1.0, 3], [4, 3], [4, 6], [4, 1], [8, 6], [9, 5]]),
        np.repeat([0, 1], 3),
    ),
    view=normalize_sign,
    forbidden=LDA_CLASS_NAMES,
    hint="Your four functions give the means, the counts, both scatter matrices and M. Take n and "
    "K from the arguments: `len(X)` and `len(counts)`.",
    plan=[
        "Call `class_summary`, `within_scatter` and `between_scatter`.",
        "Divide S_W by n − K, and pass that to `whitening_matrix` to get M.",
        "Give `np.linalg.eigh` the whitened S_B, with `M.T` on its left and `M` on its right.",
        "`eigh` puts the smallest first. Reverse the columns, and keep the first K − 1.",
        "Multiply those by M, on their left, to return to the original features.",
    ],
)
def lda_weights(X: Array, y: Any) -> Array:
    means, counts = class_summary(X, y)
    n, K = len(X), len(counts)
    S_W = within_scatter(X, y)
    S_B = between_scatter(means, counts)
    pooled_covariance = S_W / (n - K)
    M = whitening_matrix(pooled_covariance)
    eigenvectors = np.linalg.eigh(M.T @ S_B @ M).eigenvectors
    U = eigenvectors[:, ::-1]  # largest eigenvalue first
    return M @ U[:, : K - 1]


def _compute_matrices(X: Array, y: Any) -> tuple[Array, Array, int]:
    """Return the whitening matrix, S_B and K − 1."""
    means, counts = class_summary(X, y)
    M = whitening_matrix(within_scatter(X, y) / (len(X) - len(counts)))
    return M, between_scatter(means, counts), len(counts) - 1


def _sort_eigenvectors(matrix: Array) -> Array:
    return np.linalg.eigh(matrix).eigenvectors[:, ::-1]


def _change_divisor(X: Array, y: Any, divisor: int) -> Array:
    return lda_weights(X, y) * np.sqrt(divisor / (len(X) - len(np.unique(y))))


@lda_weights.mistake(
    "The directions are right, but the weights are too small. You whitened by S_W itself; whiten "
    "by the pooled covariance."
)
def whiten_by_scatter(X: Array, y: Any) -> Array:
    return _change_divisor(X, y, 1)


@lda_weights.mistake(
    "Very close. The pooled covariance divides S_W by n − K: one less for each class mean.",
    symptom=lambda W, X, y: is_close(
        normalize_sign(W), normalize_sign(_change_divisor(X, y, len(X) - 1))
    ),
)
def use_wrong_divisor(X: Array, y: Any) -> Array:
    return _change_divisor(X, y, len(X))


def _has_zero_criterion(W: Array, X: Array, y: Any) -> bool:
    return fisher_ratio(X @ np.asarray(W)[:, 0], y) < 1e-12


def _whitens_total_scatter(W: Array, X: Array, y: Any) -> bool:
    S_T = np.cov(X.T) * (len(X) - 1)
    divisors = (1, len(X), len(X) - 1, len(X) - len(np.unique(y)))
    identity = np.eye(lda_weights(X, y).shape[1])
    is_whitened = any(
        is_close(np.transpose(W) @ S_T @ W / divisor, identity) for divisor in divisors
    )
    return is_whitened and not _has_zero_criterion(W, X, y)  # Where J is 0, S_T and S_W agree.


@lda_weights.mistake(
    "You whitened by the total scatter, which includes the differences between the class means. "
    "Whiten by the pooled within-class covariance.",
    symptom=_whitens_total_scatter,
)
def whiten_by_total_covariance(X: Array, y: Any) -> Array:
    W = lda_weights(X, y)
    return W / (X @ W).std(axis=0, ddof=1)


@lda_weights.mistake(
    "The directions are right, but not their norms. Whitening sets those, so that the scores have "
    "a pooled variance of 1; do not rescale the result, and check what you whitened by.",
    symptom=lambda W, X, y: is_close(normalize_scale(W), normalize_scale(lda_weights(X, y))),
)
def normalize_columns(X: Array, y: Any) -> Array:
    return normalize_scale(lda_weights(X, y))


@lda_weights.mistake(
    "Those columns are orthonormal, like the eigenvectors in the whitened space. W must apply to "
    "the original features, so it has to include the whitening.",
    symptom=lambda W, X, y: (
        np.shape(W) == lda_weights(X, y).shape
        and np.allclose(np.transpose(W) @ W, np.eye(np.shape(W)[1]))
    ),
)
def omit_back_transformation(X: Array, y: Any) -> Array:
    M, S_B, m = _compute_matrices(X, y)
    return _sort_eigenvectors(M.T @ S_B @ M)[:, :m]


@lda_weights.mistake(
    "There are too many directions. Beyond K − 1, every class mean gets the same score.",
    symptom=lambda W, X, y: len(W) == X.shape[1] and np.shape(W)[1] >= len(np.unique(y)),
)
def keep_all_eigenvectors(X: Array, y: Any) -> Array:
    M, S_B, _ = _compute_matrices(X, y)
    return M @ _sort_eigenvectors(M.T @ S_B @ M)


@lda_weights.mistake(
    "On your first direction all the class means get the same score: it is the worst, not the "
    "best. `eigh` puts the smallest eigenvalue first.",
    symptom=_has_zero_criterion,
)
def keep_smallest_eigenvalues(X: Array, y: Any) -> Array:
    return keep_all_eigenvectors(X, y)[:, ::-1][:, : len(np.unique(y)) - 1]


@lda_weights.mistake(
    "You took the eigenvectors of S_B as it is. Whitening moves the class means too, so S_B needs "
    "M on both sides first."
)
def omit_whitening_of_means(X: Array, y: Any) -> Array:
    M, S_B, m = _compute_matrices(X, y)
    return M @ _sort_eigenvectors(S_B)[:, :m]


@lda_weights.mistake("The transpose is on the wrong side of S_B. The order is `M.T`, S_B, `M`.")
def transpose_right_factor(X: Array, y: Any) -> Array:
    M, S_B, m = _compute_matrices(X, y)
    return M @ _sort_eigenvectors(M @ S_B @ M.T)[:, :m]


def _weight_classes_equally(X: Array, y: Any, center: Array) -> Array:
    M, _, m = _compute_matrices(X, y)
    deviations = (class_summary(X, y)[0] - center) @ M
    return M @ _sort_eigenvectors(deviations.T @ deviations)[:, :m]


@lda_weights.mistake(
    "Your PCA of the class means counts each mean once. It must count each once per observation, "
    "so that a large class has more weight than a small one. S_B does that: take the eigenvectors "
    "of the whitened S_B.",
    symptom=lambda W, X, y: is_close(
        normalize_sign(W), normalize_sign(_weight_classes_equally(X, y, X.mean(axis=0)))
    ),
)
def run_pca_on_unweighted_means(X: Array, y: Any) -> Array:
    return _weight_classes_equally(X, y, class_summary(X, y)[0].mean(axis=0))


@lda_weights.mistake(
    "You translated back with `M.T`. A whitened direction u is `M @ u` in the original features."
)
def transpose_back_transformation(X: Array, y: Any) -> Array:
    M, _, _ = _compute_matrices(X, y)
    return M.T @ np.linalg.solve(M, lda_weights(X, y))


@lda_weights.mistake(
    "You always keep two directions. There are K − 1 of them, so take that number from the labels."
)
def keep_two_discriminants(X: Array, y: Any) -> Array:
    return np.resize(lda_weights(X, y).T, (2, X.shape[1])).T


def make_split_cases() -> list[tuple[Array, Any, Array]]:
    """Return cases of the form (X_train, y_train, X_test)."""
    return [(X[4:], y[4:], X[:4]) for X, y in _make_cases()]


def make_split_example() -> tuple[Array, Any, Array]:
    """Return one feature with class means 2 and 6, pooled variance 4, and class sizes 3 and 1."""
    return np.array([[0.0], [2], [4], [6]]), np.array([1, 1, 1, 2]), np.array([[4.0], [7]])


@lesson.exercise(
    cases=make_split_cases,
    example=make_split_example,
    view=normalize_sign,
    forbidden=LDA_CLASS_NAMES,
    hint="Two things are learnt from the training set: its mean and W. They are then applied to "
    "`X_test`.",
)
def lda_scores(X_train: Array, y_train: Any, X_test: Array) -> Array:
    W = lda_weights(X_train, y_train)
    training_mean = X_train.mean(axis=0)
    return (X_test - training_mean) @ W


@lda_scores.mistake("The rows were not centred. Subtract the training mean before you project.")
def project_uncentered_rows(X_train: Array, y_train: Any, X_test: Array) -> Array:
    return X_test @ lda_weights(X_train, y_train)


@lda_scores.mistake(
    "You centred the test rows on their own mean, so a row's score would depend on the other test "
    "rows. Use the training mean."
)
def center_on_test_mean(X_train: Array, y_train: Any, X_test: Array) -> Array:
    return (X_test - X_test.mean(axis=0)) @ lda_weights(X_train, y_train)


@lda_scores.mistake(
    "You subtracted the array of class means, but a test row's class is not known. Every row is "
    "centred on the same point: the mean of the training set."
)
def center_on_class_means(X_train: Array, y_train: Any, X_test: Array) -> Array:
    return (X_test - class_summary(X_train, y_train)[0]) @ lda_weights(X_train, y_train)


@lda_scores.mistake("You centred on the plain average of the class means. Use the training mean.")
def center_on_average_of_means(X_train: Array, y_train: Any, X_test: Array) -> Array:
    means, _ = class_summary(X_train, y_train)
    return (X_test - means.mean(axis=0)) @ lda_weights(X_train, y_train)


@lda_scores.mistake("Those are the scores of the training set. Return those of the test rows.")
def project_training_set(X_train: Array, y_train: Any, X_test: Array) -> Array:
    return lda_scores(X_train, y_train, X_train)


@lda_scores.mistake(
    "You divided by the standard deviations. W was learnt in the original units, so only centre "
    "the rows."
)
def standardize_test_rows(X_train: Array, y_train: Any, X_test: Array) -> Array:
    return (X_test - X_train.mean(axis=0)) / X_train.std(axis=0) @ lda_weights(X_train, y_train)


@lda_scores.mistake(
    "`@` is applied before `-`, so only the mean is projected. Put parentheses round the "
    "difference."
)
def project_mean_only(X_train: Array, y_train: Any, X_test: Array) -> Array:
    return X_test - X_train.mean(axis=0) @ lda_weights(X_train, y_train)
