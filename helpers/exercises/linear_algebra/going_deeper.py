"""Lesson 01, going deeper: broadcasting, rotations, the characteristic equation and iteration."""

import numpy as np

from helpers._typing import Array
from helpers.exercises.linear_algebra.registry import (
    Eigenpairs,
    lesson,
    make_symmetric_cases,
    normalize_eigenvector_signs,
)
from helpers.exercises.samples import make_correlated_data
from helpers.teaching.checker.comparison import is_close, normalize_sign


@lesson.exercise(
    cases=lambda: [(np.abs(make_correlated_data(n, p)),) for n, p in [(5, 3), (4, 4)]],
    example=lambda: (np.array([[1.0, 3], [2, 2], [8, 2]]),),
    hint="A row's sum adds across the columns, which is `axis=1`. "
    "`keepdims=True` then gives the sums the shape (n, 1), one per row.",
)
def row_shares(X: Array) -> Array:
    row_sums = X.sum(axis=1, keepdims=True)
    return X / row_sums


@row_shares.mistake("Now each column adds up to 1. For the row sums, use the other `axis`.")
def divide_by_column_sums(X: Array) -> Array:
    return X / X.sum(axis=0)


@row_shares.mistake("The whole array adds up to 1, but each row should. Give `sum` an `axis`.")
def divide_by_grand_total(X: Array) -> Array:
    return X / X.sum()


@row_shares.mistake(
    "The row sums have shape (n,), which broadcasting lines up with the p columns. "
    "Give them the shape (n, 1)."
)
def omit_keepdims(X: Array) -> Array:
    return X / X.sum(axis=1)


@row_shares.mistake("You divided by each row's mean. Divide by its sum.")
def divide_by_row_means(X: Array) -> Array:
    return X / X.mean(axis=1, keepdims=True)


@row_shares.mistake("You subtracted each row's sum. Divide by it.")
def subtract_row_sums(X: Array) -> Array:
    return X - X.sum(axis=1, keepdims=True)


@row_shares.mistake("You divided each row by its norm. Divide it by its sum.")
def divide_by_row_norms(X: Array) -> Array:
    return X / np.linalg.norm(X, axis=1, keepdims=True)


@row_shares.mistake(
    "The sums have one axis too many. Use `keepdims=True` or `[:, None]`, but not both."
)
def add_two_axes(X: Array) -> Array:
    return X / X.sum(axis=1, keepdims=True)[:, None]


@row_shares.mistake(
    "The row sums have shape (1, n), a row. To pair one with each row of X, they need shape (n, 1)."
)
def reshape_sums_to_row(X: Array) -> Array:
    return X / X.sum(axis=1).reshape(1, -1)


@lesson.exercise(
    cases=lambda: [(30.0,), (115.0,), (-200.0,)],
    example=lambda: (30.0,),
    hint="(1, 0) lands on the unit vector at that angle, (cos, sin). (0, 1) starts a quarter turn "
    "further on and stays a quarter turn ahead: sketch it. `np.radians` converts degrees.",
)
def rotation(degrees: float) -> Array:
    angle = np.radians(degrees)
    first_column = [np.cos(angle), np.sin(angle)]  # the image of (1, 0)
    second_column = [-np.sin(angle), np.cos(angle)]  # the image of (0, 1)
    return np.column_stack([first_column, second_column])


@rotation.mistake("`np.cos` and `np.sin` expect radians, and you gave them degrees.")
def omit_radian_conversion(degrees: float) -> Array:
    return rotation.solution(np.degrees(degrees))


@rotation.mistake("That rotates clockwise. The images of (1, 0) and (0, 1) must be columns.")
def rotate_clockwise(degrees: float) -> Array:
    return rotation.solution(-degrees)


@rotation.mistake(
    "A minus sign is missing. Turned a little anticlockwise, (0, 1) moves to the left."
)
def omit_minus_sign(degrees: float) -> Array:
    return rotation.solution(degrees) * [[1, -1], [1, 1]]


@rotation.mistake(
    "Your matrix has zeros off its diagonal, so it stretches the axes and rotates nothing. "
    "(1, 0) should land on (cosine, sine), the whole first column.",
    symptom=lambda M, degrees: np.shape(M) == (2, 2) and M[0][1] == M[1][0] == 0,
)
def return_diagonal_matrix(degrees: float) -> Array:
    return np.diag(rotation.solution(degrees)[:, 0])


@rotation.mistake("The sine and cosine are swapped. At 0 degrees, (1, 0) must stay where it is.")
def swap_sine_and_cosine(degrees: float) -> Array:
    return rotation(90 - degrees)


@rotation.mistake(
    "That rotates by half the angle. A full turn is 2π radians, so multiply the degrees by π / 180."
)
def halve_angle(degrees: float) -> Array:
    return rotation(degrees / 2)


@rotation.mistake(
    "The second column points the opposite way, which makes a reflection. (0, 1) lands on (−sine, "
    "cosine)."
)
def negate_wrong_entry(degrees: float) -> Array:
    return rotation(degrees) * [1, -1]


@rotation.mistake("You added 90 to an angle in radians. A quarter turn is π / 2 radians.")
def add_degrees_to_radians(degrees: float) -> Array:
    angles = np.radians(degrees) + np.array([0, 90])
    return np.array([np.cos(angles), np.sin(angles)])


@lesson.exercise(
    cases=lambda: [
        (np.array(entries),)
        for entries in ([[4.0, 1], [2, 3]], [[1.5, 2], [3, -0.5]], [[-3.0, 0.5], [1, -6]])
    ],
    example=lambda: (np.array([[5.0, 2], [2, 2]]),),
    forbidden=["eig", "eigh", "eigvals", "eigvalsh"],
    hint="(a − λ)(d − λ) has four terms: ad, −aλ, −dλ and λ². Collect those with a single λ, and "
    "those with none.",
    plan=[
        "s is the trace: the sum of the two entries on the diagonal.",
        "q is the determinant.",
        "Take the square root of s² − 4q. In Python a square is `s**2`.",
        "Add it to s and halve for the larger eigenvalue; subtract it and halve for the smaller.",
    ],
)
def two_eigenvalues(A: Array) -> tuple[float, float]:
    a, b = A[0]
    c, d = A[1]
    s = a + d
    q = a * d - b * c
    root = np.sqrt(s**2 - 4 * q)
    return (s + root) / 2, (s - root) / 2


@two_eigenvalues.mistake("Those are the entries on the diagonal. b and c matter too, through q.")
def return_diagonal_entries(A: Array) -> tuple[float, float]:
    return A.diagonal().max(), A.diagonal().min()


@two_eigenvalues.mistake("The signs are reversed. The equation has −sλ, so s itself has no minus.")
def negate_trace(A: Array) -> tuple[float, float]:
    return two_eigenvalues(-A)


@two_eigenvalues.mistake("In q, the product bc is subtracted from ad, and you have added it.")
def add_off_diagonal_product(A: Array) -> tuple[float, float]:
    return two_eigenvalues(A * [[1, -1], [1, 1]])


@two_eigenvalues.mistake("Only the square root was halved. Put brackets round s ± the root.")
def halve_only_root(A: Array) -> tuple[float, float]:
    lambda_1, lambda_2 = two_eigenvalues(A)
    return lambda_1 + A.trace() / 2, lambda_2 + A.trace() / 2


@two_eigenvalues.mistake("Both are twice too large. The quadratic formula ends by dividing by 2.")
def omit_halving(A: Array) -> tuple[float, float]:
    lambda_1, lambda_2 = two_eigenvalues(A)
    return 2 * lambda_1, 2 * lambda_2


@two_eigenvalues.mistake("Under the root, 4q is subtracted from s², and you added it.")
def add_in_discriminant(A: Array) -> tuple[float, float]:
    s = np.trace(A)
    root = np.sqrt(s**2 + 4 * np.linalg.det(A))
    return (s + root) / 2, (s - root) / 2


@lesson.exercise(
    cases=make_symmetric_cases,
    example=lambda: (np.array([[4.0, 0], [0, 2]]),),
    view=normalize_eigenvector_signs,
    tolerance=1e-4,
    hint="Run the same loop with `np.linalg.inv(A)` in place of `A`. When `v` has converged, "
    "measure how much `A` itself stretches it.",
    plan=[
        "Invert A once, before the loop.",
        "In the loop, replace v by the inverse times v, then divide v by its norm.",
        "After the loop v has norm 1, so the norm of `A @ v` is the eigenvalue.",
    ],
)
def weakest(A: Array) -> Eigenpairs:
    A_inverse = np.linalg.inv(A)
    v = np.arange(1.0, len(A) + 1)
    for _ in range(100):
        v = A_inverse @ v
        v = v / np.linalg.norm(v)
    return np.linalg.norm(A @ v), v


@weakest.mistake(
    "That eigenvector has the largest eigenvalue. Which matrix reverses the order?",
    symptom=lambda answer, A: is_close(
        normalize_sign(answer[1]), normalize_sign(np.linalg.eigh(A).eigenvectors[:, -1]), 1e-4
    ),
)
def return_largest_eigenpair(A: Array) -> Eigenpairs:
    eigenvalues, eigenvectors = np.linalg.eigh(A)
    return eigenvalues[-1], eigenvectors[:, -1]


def _iterate_on_reciprocals(A: Array) -> Array:
    return weakest.solution(np.linalg.inv(1 / A))[1]


@weakest.mistake(
    "`1 / A` inverts each entry on its own. The inverse is `np.linalg.inv(A)`.",
    symptom=lambda answer, A: is_close(
        normalize_sign(answer[1]), normalize_sign(_iterate_on_reciprocals(A)), 1e-2
    ),
)
def invert_elementwise(A: Array) -> Eigenpairs:
    v = _iterate_on_reciprocals(A)
    return v @ A @ v, v


@weakest.mistake("The vector is right, but that is its eigenvalue under the inverse, not under A.")
def return_reciprocal_eigenvalue(A: Array) -> Eigenpairs:
    eigenvalue, eigenvector = weakest.solution(A)
    return 1 / eigenvalue, eigenvector


@weakest.mistake(
    "That is the same eigenvalue once for each entry of the vector. Return it as one number."
)
def return_eigenvalue_array(A: Array) -> Eigenpairs:
    eigenvalue, eigenvector = weakest.solution(A)
    return np.full(len(A), eigenvalue), eigenvector


@weakest.mistake(
    "Your vector is not a unit vector. Divide it by its norm after every step.",
    symptom=lambda answer, A: (
        len(answer[1]) == len(A) and not is_close(np.linalg.norm(answer[1]), 1.0)
    ),
)
def omit_rescaling(A: Array) -> Eigenpairs:
    eigenvalue, eigenvector = weakest.solution(A)
    return eigenvalue, eigenvector / eigenvalue**100


@weakest.mistake(
    "The vector is right, but your eigenvalue is 1, which is the norm of any unit vector. Apply A "
    "to the vector, and take the norm of that."
)
def return_norm_of_vector(A: Array) -> Eigenpairs:
    return 1.0, weakest(A)[1]


@weakest.mistake(
    "That is the result of a single step. Each iteration must start from the previous one's vector."
)
def iterate_once(A: Array) -> Eigenpairs:
    v = np.linalg.solve(A, np.arange(1.0, len(A) + 1))
    v = v / np.linalg.norm(v)
    return np.linalg.norm(A @ v), v
