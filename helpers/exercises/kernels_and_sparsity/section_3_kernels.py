"""Lesson 08, section 3: the kernel trick, and new observations."""

from typing import Any

import numpy as np

from helpers._typing import Array
from helpers.exercises.kernels_and_sparsity.registry import lesson
from helpers.exercises.kernels_and_sparsity.section_2_gram_matrix import (
    compute_gram,
    gram_scores,
    make_example_data,
    omit_centering,
    omit_scaling,
)
from helpers.exercises.samples import make_correlated_data
from helpers.teaching.checker.comparison import is_close, normalize_sign


@lesson.exercise(
    cases=lambda: [
        (make_correlated_data(5, 2), make_correlated_data(3, 2, seed=1), 1.5),
        (make_correlated_data(2, 3), make_correlated_data(6, 3), 5.0),
    ],
    example=lambda: (np.array([[0.0, 0], [3, 4]]), np.array([[0.0, 0], [3, 4], [6, 8]]), 5.0),
    plan=[
        "Start an empty list, and loop over the rows of A.",
        "Subtract the row from B, square, and sum along each row. Append those len(B) numbers.",
        "Make an array of the list, divide it by minus twice the squared width, and take `np.exp`.",
    ],
    hint="For one row `a`, `((B - a) ** 2).sum(axis=1)` is its squared distance to every row of B.",
)
def gaussian_kernel(A: Array, B: Array, width: float) -> Array:
    squared_distances = np.array([((B - a) ** 2).sum(axis=1) for a in A])
    return np.exp(-squared_distances / (2 * width**2))


@gaussian_kernel.mistake("Similarity should fall with distance, and yours rises. Check the sign.")
def omit_minus_sign(A: Array, B: Array, width: float) -> Array:
    return 1 / gaussian_kernel.solution(A, B, width)


@gaussian_kernel.mistake("The formula has the squared distance, and you used the distance.")
def use_unsquared_distance(A: Array, B: Array, width: float) -> Array:
    return np.exp(-np.linalg.norm(A[:, None] - B, axis=2) / (2 * width**2))


@gaussian_kernel.mistake(
    "The differences were added up before they were squared, so opposite ones cancel. Square "
    "each, and then add."
)
def sum_before_squaring(A: Array, B: Array, width: float) -> Array:
    return gaussian_kernel.solution(A.sum(axis=1)[:, None], B.sum(axis=1)[:, None], width)


@gaussian_kernel.mistake("`/ 2 * width**2` multiplies by the squared width. Add brackets.")
def omit_parentheses(A: Array, B: Array, width: float) -> Array:
    return gaussian_kernel.solution(A, B, 1 / width)


@gaussian_kernel.mistake(
    "The exponent is off by a constant factor. It divides the sum of the squared differences by "
    "twice the square of the width.",
    symptom=lambda G, A, B, width: any(
        is_close(G, gaussian_kernel.solution(A, B, width) ** power) for power in (2, 0.5, width)
    ),
)
def use_wrong_divisor(A: Array, B: Array, width: float) -> Array:
    return gaussian_kernel.solution(A, B, width) ** 2


@gaussian_kernel.mistake(
    "`A - B` pairs each row only with the row at the same index. You need every row of A with "
    "every row of B, so take one row of A at a time."
)
def subtract_whole_matrices(A: Array, B: Array, width: float) -> Any:
    return np.exp(-np.sum((A - B) ** 2) / (2 * width**2))


@gaussian_kernel.mistake("The division by twice the squared width belongs inside `exp`.")
def divide_outside_exponential(A: Array, B: Array, width: float) -> Array:
    return gaussian_kernel(A, B, np.sqrt(0.5)) / (2 * width**2)


@gaussian_kernel.mistake(
    "You used the rows' dot products. The formula needs their squared distances."
)
def use_dot_products(A: Array, B: Array, width: float) -> Array:
    return np.exp(-A @ B.T / (2 * width**2))


@gaussian_kernel.mistake(
    "The sum of the squared differences is the squared distance already, and you squared it again."
)
def square_distance_twice(A: Array, B: Array, width: float) -> Array:
    return np.exp(-2 * width**2 * np.log(gaussian_kernel(A, B, width)) ** 2)


@lesson.exercise(
    cases=lambda: [
        (make_correlated_data(9, 3), 2, 2.5),
        (make_correlated_data(7, 2, seed=1), 3, 1.5),
    ],
    example=lambda: (np.array([[0.0, 0], [0, 0], [30, 40]]), 1, 1.0),
    view=normalize_sign,
    forbidden=["PCA", "KernelPCA"],
    hint="A Gram matrix compares the rows of X with the rows of X.",
    plan=[
        "Call `gaussian_kernel` with X as both A and B.",
        "Hand the result to `gram_scores`, which does the centring.",
    ],
)
def kernel_pca(X: Array, m: int, width: float) -> Array:
    G = gaussian_kernel(X, X, width)
    return gram_scores(G, m)


@kernel_pca.mistake("That is ordinary PCA. Fill the Gram matrix with the kernel's values.")
def omit_kernel(X: Array, m: int, width: float) -> Array:
    return gram_scores.solution(compute_gram(X), m)


@kernel_pca.mistake(
    "The kernel's values are dot products already. You treated them as a data matrix, and took "
    "dot products again."
)
def treat_kernel_as_data(X: Array, m: int, width: float) -> Array:
    return gram_scores.solution(compute_gram(gaussian_kernel.solution(X, X, width)), m)


@kernel_pca.mistake(
    "The kernel matrix was not centred. Centring X is not enough: the data have another mean in "
    "feature space."
)
def omit_kernel_centering(X: Array, m: int, width: float) -> Array:
    return omit_centering(gaussian_kernel.solution(X, X, width), m)


@kernel_pca.mistake("Your columns are unit eigenvectors. `gram_scores` scales them into scores.")
def return_unit_eigenvectors(X: Array, m: int, width: float) -> Array:
    return omit_scaling(gaussian_kernel.solution(X, X, width), m)


@kernel_pca.mistake(
    "These are the scores of a kernel that finds no two rows similar: the distances are too large "
    "for the width. Check that `gaussian_kernel` gets the rows of X and `width`, both unchanged."
)
def use_too_narrow_kernel(X: Array, m: int, width: float) -> Array:
    return kernel_pca.solution(X, m, 0.5 / width**2)


@kernel_pca.mistake(
    "Leave X in its own units. Whether to standardise is the caller's choice.",
    symptom=lambda Z, X, m, width: is_close(
        np.abs(Z), np.abs(kernel_pca.solution(X / X.std(axis=0), m, width))
    ),
)
def standardize_input(X: Array, m: int, width: float) -> Array:
    return kernel_pca.solution(X / X.std(axis=0, ddof=1), m, width)


@kernel_pca.mistake(
    "You have a row of scores for each column of X. A Gram matrix compares rows, so X needs no "
    "`.T` on its way to the kernel.",
    symptom=lambda Z, X, m, width: len(Z) == X.shape[1],
)
def transpose_input(X: Array, m: int, width: float) -> Array:
    return kernel_pca.solution(X.T, m, width)


def _make_gram_pairs() -> list[tuple[Array, Array]]:
    pairs = [
        (make_correlated_data(3, 2, seed=1), make_correlated_data(7, 2)),
        (make_correlated_data(6, 4, seed=1), make_correlated_data(5, 4)),
    ]
    return [(X_new @ X_train.T, X_train @ X_train.T) for X_new, X_train in pairs]


@lesson.exercise(
    cases=_make_gram_pairs,
    example=lambda: (
        np.array([[2.0, 2]]) @ make_example_data().T,
        compute_gram(make_example_data()),
    ),
    plan=[
        "a·μ is the mean of a's row of `G_new`. Keep these means as a column.",
        "μ·b is the mean of b's column of `G`, and μ·μ is the mean of all of `G`.",
        "From `G_new`, subtract the first two and add the third.",
    ],
    hint="Multiply out (a − μ)·(b − μ), where a is a new row and μ the training mean. Which of "
    "the four terms involve a? Only those can come from `G_new`.",
)
def centre_new(G_new: Array, G: Array) -> Array:
    return G_new - G_new.mean(axis=1, keepdims=True) - G.mean(axis=0) + G.mean()


@centre_new.mistake(
    "You centred the new rows on their own mean, so a score would depend on the other new rows. "
    "Two of the terms must come from the training matrix G."
)
def center_on_new_mean(G_new: Array, G: Array) -> Array:
    return centre_new.solution(G_new, G_new)


@centre_new.mistake(
    "Every entry is off by the same amount, so look at the last term. μ·μ is added, and it is the "
    "average of all the entries of the training matrix G.",
    symptom=lambda answer, G_new, G: (
        np.shape(answer) == G_new.shape and np.ptp(answer - centre_new.solution(G_new, G)) < 1e-6
    ),
)
def use_wrong_overall_mean(G_new: Array, G: Array) -> Array:
    return centre_new.solution(G_new, G) - G.mean() + G_new.mean()


@centre_new.mistake(
    "You took the column means of `G_new`, which use the new rows' mean. μ is the training mean, "
    "so μ·b comes from the columns of G."
)
def use_new_column_means(G_new: Array, G: Array) -> Array:
    return centre_new.solution(G_new, G) + G.mean(axis=0) - G_new.mean(axis=0)


@centre_new.mistake("One term is missing: μ·μ has been taken away twice, so add it back once.")
def omit_overall_mean(G_new: Array, G: Array) -> Array:
    return centre_new.solution(G_new, G) - G.mean()


@centre_new.mistake(
    "That centres the new rows but not the training rows that they are dotted with."
)
def center_one_side_only(G_new: Array, G: Array) -> Array:
    return G_new - G.mean(axis=0)


@centre_new.mistake(
    "All three signs are reversed. Subtract the two means, and add the overall mean."
)
def reverse_signs(G_new: Array, G: Array) -> Array:
    return 2 * G_new - centre_new(G_new, G)


@centre_new.mistake(
    "The terms from G are missing. If you centred G first, its means are all 0: take them from G "
    "as it is."
)
def use_centered_training_matrix(G_new: Array, G: Array) -> Array:
    return G_new - G_new.mean(axis=1, keepdims=True)
