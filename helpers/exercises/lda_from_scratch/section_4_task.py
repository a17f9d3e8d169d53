"""The task: interpret the first discriminant of the penguins."""

from typing import Any

import numpy as np

from helpers.exercises.lda_from_scratch.registry import lesson


@lesson.task(
    hint="Section 6 does each of these for Wine. Compare weights only after multiplying each by "
    "its feature's pooled within-class standard deviation, and ignore signs when you rank.",
    plan=[
        "`penguins = datasets.penguins().dropna(subset=feature_names)`, with the four names.",
        "Fit `LDA()` to `penguins[feature_names]` and the `species` column.",
        "Its `explained_variance_ratio_` holds the proportions.",
        "Take column 0 of `standardized_scalings_` and of `structure_coefficients_`.",
        "Rank their absolute values, with `np.argmin` and `np.argmax`.",
    ],
    tolerance={"share": 0.006, "largest_coefficient": 0.02},
    optional=["largest_coefficient"],
    moral="Bill depth contributes most given the other features, while flipper length, taken "
    "alone, is most correlated with LD1. Bill length matters least to LD1, but look at your plot: "
    "it takes LD2, which is mostly bill length, to tell Adelie from Chinstrap.",
)
def penguin_discriminants() -> dict[str, Any]:
    from helpers import LDA, datasets

    feature_names = ["bill length", "bill depth", "flipper length", "body mass"]
    penguins = datasets.penguins().dropna(subset=feature_names)
    penguin_lda = LDA().fit(penguins[feature_names], penguins["species"])
    penguin_coefficients = np.abs(penguin_lda.standardized_scalings_[:, 0])
    penguin_correlations = np.abs(penguin_lda.structure_coefficients_[:, 0])
    return {
        "share": penguin_lda.explained_variance_ratio_[0],
        "adds_least": feature_names[np.argmin(penguin_coefficients)],
        "largest_coefficient": penguin_coefficients.max(),
        "follows_best": feature_names[np.argmax(penguin_correlations)],
    }


def _load_penguins() -> tuple[Any, Any]:
    from helpers import datasets

    penguins = datasets.penguins().drop(columns=["island", "sex"]).dropna()
    return penguins.drop(columns="species"), penguins["species"]


def _fit_lda() -> Any:
    from helpers import LDA

    return LDA().fit(*_load_penguins())


def _get_top_feature() -> str:
    lda = _fit_lda()
    return lda.feature_names_in_[np.abs(lda.standardized_scalings_[:, 0]).argmax()]


@penguin_discriminants.mistake(
    "That feature has the smallest raw weight, but only because it is measured in small units and "
    "so has large values. Standardise the coefficients."
)
def compare_raw_weights() -> dict[str, Any]:
    lda = _fit_lda()
    return {"adds_least": lda.feature_names_in_[np.abs(lda.scalings_[:, 0]).argmin()]}


@penguin_discriminants.mistake(
    "That feature has the largest standardised coefficient, which measures its contribution given "
    "the others. Its correlation with the scores is its structure coefficient."
)
def confuse_coefficient_with_correlation() -> dict[str, Any]:
    return {"follows_best": _get_top_feature()}


@penguin_discriminants.mistake(
    "LD1 uses that feature most, not least. Rank the standardised coefficients by absolute value: "
    "a large negative one counts as much as a large positive one."
)
def rank_signed_coefficients() -> dict[str, Any]:
    return {"adds_least": _get_top_feature()}


@penguin_discriminants.mistake(
    "That multiplies the weight by the feature's overall standard deviation, which includes the "
    "differences between the species. Use the pooled within-class one."
)
def use_overall_standard_deviations() -> dict[str, Any]:
    X, _ = _load_penguins()
    return {"largest_coefficient": np.abs(_fit_lda().scalings_[:, 0] * X.std()).max()}


@penguin_discriminants.mistake("That is LD2's proportion. The question asks for LD1's.")
def report_second_discriminant() -> dict[str, Any]:
    return {"share": _fit_lda().explained_variance_ratio_[1]}


@penguin_discriminants.mistake(
    "That is PC1's proportion of variance explained. The question asks for LD1's proportion of "
    "trace."
)
def report_pca_proportion() -> dict[str, Any]:
    from helpers import PCA

    return {"share": PCA().fit(_load_penguins()[0]).explained_variance_ratio_[0]}
