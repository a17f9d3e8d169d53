"""Lesson 05, section 2: when PCA chooses the wrong direction."""

import numpy as np

from helpers.exercises.pca_vs_lda.registry import lesson


@lesson.exercise(
    cases=lambda: [(3.0, 0.5), (2.0, 1.5), (5.0, 3.0)],
    example=lambda: (5.0, 4.0),
    hint="The total variance of x₂ is its variance within classes plus the variance of the class "
    "means. Each mean is half the gap from the overall mean. Equate that with the variance of x₁.",
    plan=[
        "The variance of x₂ is std_2² + (gap / 2)², and the variance of x₁ is std_1².",
        "Set them equal, and solve for (gap / 2)².",
        "Take the square root, and double it.",
    ],
)
def flipping_gap(std_1: float, std_2: float) -> float:
    half_distance = np.sqrt(std_1**2 - std_2**2)
    return 2 * half_distance


@flipping_gap.mistake(
    "That is each class mean's distance from the overall mean. The gap is from mean to mean."
)
def halve_mean_difference(std_1: float, std_2: float) -> float:
    return np.sqrt(std_1**2 - std_2**2)


@flipping_gap.mistake("The within-class variance of x₂ is part of its total variance too.")
def omit_within_class_variance(std_1: float, std_2: float) -> float:
    return 2 * std_1


@flipping_gap.mistake("Variances add; standard deviations do not. Square them first.")
def add_standard_deviations(std_1: float, std_2: float) -> float:
    return 2 * (std_1 - std_2)


@flipping_gap.mistake("The arguments are standard deviations. Square them to get the variances.")
def treat_arguments_as_variances(std_1: float, std_2: float) -> float:
    return 2 * np.sqrt(std_1 - std_2)


@flipping_gap.mistake(
    "The class means add (gap / 2)² to the variance: every observation's class mean is that far "
    "from the overall mean, and in a very large sample n − 1 is as good as n."
)
def treat_means_as_two_observations(std_1: float, std_2: float) -> float:
    return np.sqrt(2 * (std_1**2 - std_2**2))


@flipping_gap.mistake("That is the square of the gap. Take its square root.")
def omit_square_root(std_1: float, std_2: float) -> float:
    return 4 * (std_1**2 - std_2**2)


@flipping_gap.mistake(
    "Check the sign. x₂ already has its within-class variance, so the class means need to supply "
    "only the difference between the two variances."
)
def add_both_variances(std_1: float, std_2: float) -> float:
    return 2 * np.sqrt(std_1**2 + std_2**2)
