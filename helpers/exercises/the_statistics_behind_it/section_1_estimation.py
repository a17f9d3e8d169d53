"""Lesson 12, sections 1 to 3: Lagrange multipliers, likelihood and least squares."""

import numpy as np

from helpers._typing import Array
from helpers.exercises.samples import make_classes, make_correlated_data
from helpers.exercises.the_statistics_behind_it.registry import lesson


def _make_covariance(p: int, seed: int) -> Array:
    return np.cov(make_correlated_data(20, p, seed).T)


@lesson.exercise(
    cases=lambda: [
        (_make_covariance(p, 0), _make_covariance(p, 1), np.arange(1.0, p + 1)) for p in (3, 5)
    ],
    example=lambda: (np.array([[5.0, 2], [2, 2]]), np.eye(2), np.array([1.0, 1])),
    hint="For a 1-D array `w`, wᵀAw is `w @ A @ w`, which is one number.",
    plan=[
        "Divide `w @ A @ w` by the same form with B. That is the multiplier.",
        "From `A @ w`, subtract the multiplier times `B @ w`.",
    ],
)
def compute_lagrange_residual(A: Array, B: Array, w: Array) -> Array:
    multiplier = (w @ A @ w) / (w @ B @ w)
    return A @ w - multiplier * (B @ w)


@compute_lagrange_residual.mistake(
    "The multiplier is a ratio. wᵀAw alone is right only if wᵀBw happens to be 1."
)
def omit_denominator(A: Array, B: Array, w: Array) -> Array:
    return A @ w - (w @ A @ w) * (B @ w)


@compute_lagrange_residual.mistake("The constraint's gradient points along Bw, not along w.")
def omit_constraint_matrix(A: Array, B: Array, w: Array) -> Array:
    return A @ w - (w @ A @ w) / (w @ B @ w) * w


@compute_lagrange_residual.mistake("That is the multiplier. Use it to compute the residual vector.")
def return_multiplier(A: Array, B: Array, w: Array) -> float:
    return float((w @ A @ w) / (w @ B @ w))


@compute_lagrange_residual.mistake(
    "The multiplier is inverted. The quadratic form of A goes above the line, and that of B below."
)
def invert_multiplier(A: Array, B: Array, w: Array) -> Array:
    return A @ w - (w @ B @ w) / (w @ A @ w) * (B @ w)


@compute_lagrange_residual.mistake("The multiplier's denominator is wᵀBw, and you divided by wᵀw.")
def use_euclidean_denominator(A: Array, B: Array, w: Array) -> Array:
    return A @ w - (w @ A @ w) / (w @ w) * (B @ w)


@compute_lagrange_residual.mistake("That is the norm of the residual. Return the vector itself.")
def return_norm(A: Array, B: Array, w: Array) -> Array:
    return np.linalg.norm(compute_lagrange_residual(A, B, w), axis=0)


@compute_lagrange_residual.mistake(
    "Your residual is always 0, as when the multiplier has one entry per feature. It is one "
    "number, a ratio of two quadratic forms such as `w @ A @ w`.",
    symptom=lambda answer, A, B, w: np.allclose(answer, 0) and np.shape(answer) == w.shape,
)
def divide_elementwise(A: Array, B: Array, w: Array) -> Array:
    return A @ w - (A @ w) / (B @ w) * (B @ w)


@compute_lagrange_residual.mistake(
    "`w * A * w` multiplies entry by entry, and gives a matrix. A quadratic form is `w @ A @ w`."
)
def multiply_elementwise(A: Array, B: Array, w: Array) -> Array:
    return A @ w - (w * A * w) / (w * B * w) * (B @ w)


@lesson.exercise(
    cases=lambda: [
        (make_correlated_data(n, p), np.arange(4.0, p + 4), _make_covariance(p, 1))
        for n, p in [(9, 3), (6, 4)]
    ],
    example=lambda: (np.array([[1.0], [4], [4], [7]]), np.array([4.0]), np.array([[4.5]])),
    hint="With `D = X - mean`, row i's squared distance is `D[i] @ np.linalg.solve(covariance, "
    "D[i])`. `np.linalg.slogdet(covariance)[1]` is the log-determinant.",
    plan=[
        "Subtract the given mean from the rows.",
        "Compute each row's squared Mahalanobis distance: an array of n numbers.",
        "To each, add p times log(2π), and the log-determinant.",
        "Sum over the rows, and multiply by −½.",
    ],
    forbidden=["multivariate_normal", "logpdf"],
)
def compute_log_likelihood(X: Array, mean: Array, covariance: Array) -> float:
    deviations = X - mean
    squared_distances = np.sum(deviations @ np.linalg.inv(covariance) * deviations, axis=1)
    log_determinant = np.linalg.slogdet(covariance)[1]
    terms = X.shape[1] * np.log(2 * np.pi) + log_determinant + squared_distances
    return -np.sum(terms) / 2


@compute_log_likelihood.mistake(
    "The term p log(2π) is missing. It cancels between classes, but the likelihood includes it."
)
def omit_normalizing_constant(X: Array, mean: Array, covariance: Array) -> float:
    return compute_log_likelihood(X, mean, covariance) + X.size * np.log(2 * np.pi) / 2


@compute_log_likelihood.mistake(
    "The log-determinant is missing. Without it, a wider distribution would always win."
)
def omit_log_determinant(X: Array, mean: Array, covariance: Array) -> float:
    log_determinant = np.linalg.slogdet(covariance)[1]
    return compute_log_likelihood(X, mean, covariance) + len(X) * log_determinant / 2


@compute_log_likelihood.mistake("The first two terms count once for every row, not once in all.")
def add_constants_once(X: Array, mean: Array, covariance: Array) -> float:
    log_density_at_mean = compute_log_likelihood(mean[None], mean, covariance)
    return compute_log_likelihood(X, mean, covariance) - (len(X) - 1) * log_density_at_mean


@compute_log_likelihood.mistake("Measure from the `mean` that is passed in, not from X's own mean.")
def use_sample_mean(X: Array, mean: Array, covariance: Array) -> float:
    return compute_log_likelihood(X, X.mean(axis=0), covariance)


@compute_log_likelihood.mistake(
    "The determinant enters through its logarithm, and you added the determinant itself."
)
def add_determinant(X: Array, mean: Array, covariance: Array) -> float:
    determinant_error = np.linalg.det(covariance) - np.linalg.slogdet(covariance)[1]
    return compute_log_likelihood(X, mean, covariance) - len(X) * determinant_error / 2


@compute_log_likelihood.mistake(
    "You summed an n × n matrix, which pairs every row with every other. The squared distances "
    "are its diagonal."
)
def sum_all_pairs(X: Array, mean: Array, covariance: Array) -> float:
    products = (X - mean) @ np.linalg.solve(covariance, (X - mean).T)
    return compute_log_likelihood(X, mean, covariance) - (products.sum() - products.trace()) / 2


@compute_log_likelihood.mistake(
    "The log determinant is halved twice. The factor of one half applies once, to the whole sum."
)
def halve_log_determinant_twice(X: Array, mean: Array, covariance: Array) -> float:
    correction = len(X) * np.linalg.slogdet(covariance)[1] / 4
    return compute_log_likelihood(X, mean, covariance) + correction


def _make_coded_classes(class_sizes: tuple[int, int], p: int) -> tuple[Array, Array]:
    X, y = make_classes(class_sizes, p)
    return X, y.astype(float)


@lesson.exercise(
    cases=lambda: [_make_coded_classes((9, 20), 3), _make_coded_classes((14, 6), 4)],
    example=lambda: (np.array([[1.0], [2], [6]]), np.array([0.0, 0, 1])),
    hint="The matrix on the left is the centred X, transposed, times itself: shape (p, p).",
    plan=[
        "Subtract the column means from X, and the mean from y.",
        "Form the (p, p) matrix on the left and the (p,) vector on the right.",
        "Pass both to `np.linalg.solve`.",
    ],
    forbidden=["LinearRegression"],
)
def fit_least_squares(X: Array, y: Array) -> Array:
    X_centered = X - X.mean(axis=0)
    y_centered = y - y.mean()
    return np.linalg.solve(X_centered.T @ X_centered, X_centered.T @ y_centered)


@fit_least_squares.mistake(
    "X is not centred, so the fit is forced through the origin.",
    symptom=lambda beta, X, y: np.allclose(beta, np.linalg.lstsq(X, y - y.mean())[0]),
)
def omit_centering(X: Array, y: Array) -> Array:
    return np.linalg.lstsq(X, y)[0]


@fit_least_squares.mistake("That is the right side of the normal equations. Now solve them.")
def return_right_side(X: Array, y: Array) -> Array:
    return X.T @ (y - y.mean())


@fit_least_squares.mistake(
    "The left side is a covariance matrix and the right side a sum. Divide both, or neither."
)
def divide_one_side(X: Array, y: Array) -> Array:
    return fit_least_squares(X, y) * (len(X) - 1)


@fit_least_squares.mistake(
    "`solve` needs a square matrix, and X is (n, p). The normal equations multiply both sides by "
    "Xᵀ, which gives a (p, p) matrix."
)
def solve_rectangular_system(X: Array, y: Array) -> Array:
    return np.linalg.solve(X, y)


@fit_least_squares.mistake(
    "Those are the slopes of one feature at a time, which ignore the correlations between "
    "features. Solve with the whole of XᵀX."
)
def regress_each_feature(X: Array, y: Array) -> Array:
    return X.T @ (y - y.mean()) / (len(X) * X.var(axis=0))


@fit_least_squares.mistake(
    "The first entry is the intercept. Centring removes it: return one coefficient per feature."
)
def include_intercept(X: Array, y: Array) -> Array:
    return np.linalg.lstsq(np.column_stack([np.ones(len(X)), X]), y)[0]


@fit_least_squares.mistake(
    "Those are the coefficients of the standardised features. Only centre X."
)
def standardize_features(X: Array, y: Array) -> Array:
    return fit_least_squares(X / X.std(axis=0), y)
