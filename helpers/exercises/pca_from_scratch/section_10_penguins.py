"""Lesson 02's task: PCA of the Palmer penguins."""

from typing import Any

import numpy as np

from helpers._typing import Array
from helpers.exercises.pca_from_scratch.going_deeper_practice import standardise
from helpers.exercises.pca_from_scratch.registry import lesson
from helpers.exercises.pca_from_scratch.section_4_six_steps import components_needed, principal_axes


@lesson.task(
    hint="Millimetres and grams are different units, so standardise. `components_[0]` lists PC1's "
    "weights in the order of the features.",
    plan=[
        "Standardise the four features, and fit a PCA that keeps every component.",
        "Read the first PVE, and find where the cumulative PVE reaches 0.9.",
        "Print the names of the features beside the weights of PC1.",
        "Keep the Gentoo rows, standardise them afresh, fit again, and look at the signs.",
    ],
    tolerance={"share": 0.01},
    moral="Within a species, a bigger bird is bigger in every way. But Gentoos are both the "
    "largest species and the one with the shallowest bills, so in the whole data set PC1 mostly "
    "says Gentoo or not. A component describes the mixture of observations that it was fitted to, "
    "and need not hold within any one group.",
)
def penguin_axes() -> dict[str, Any]:
    from sklearn.preprocessing import StandardScaler

    from helpers import PCA, datasets

    penguin_features = ["bill length", "bill depth", "flipper length", "body mass"]
    penguins = datasets.penguins().dropna(subset=penguin_features)
    X_penguins = penguins[penguin_features].to_numpy()
    penguin_pca = PCA().fit(StandardScaler().fit_transform(X_penguins))
    penguin_pve = penguin_pca.explained_variance_ratio_
    penguin_signs = np.sign(penguin_pca.components_[0])
    opposite_sign_index = np.argmax(penguin_signs != np.median(penguin_signs))

    X_gentoo = X_penguins[penguins["species"] == "Gentoo"]
    gentoo_signs = np.sign(PCA().fit(StandardScaler().fit_transform(X_gentoo)).components_[0])
    has_same_sign = gentoo_signs[opposite_sign_index] == np.median(gentoo_signs)
    return {
        "share": penguin_pve[0],
        "needed": int(np.argmax(np.cumsum(penguin_pve) >= 0.9)) + 1,
        "odd_column": penguin_features[opposite_sign_index],
        "among_gentoos": "same" if has_same_sign else "opposite",
    }


def _load_measurements() -> Any:
    from helpers import datasets

    return datasets.penguins().select_dtypes("number").dropna()


def _decompose_correlations() -> tuple[Array, Array]:
    return principal_axes(standardise(_load_measurements().to_numpy()))


@penguin_axes.mistake(
    "That is what the raw data give, where body mass in grams has nearly all the variance."
)
def omit_standardization() -> dict[str, Any]:
    eigenvalues = principal_axes(_load_measurements().to_numpy())[0]
    return {
        "share": eigenvalues[0] / eigenvalues.sum(),
        "needed": components_needed(eigenvalues, 0.9),
    }


@penguin_axes.mistake("That is PC1's eigenvalue. Divide it by the sum of all the eigenvalues.")
def report_eigenvalue() -> dict[str, Any]:
    return {"share": _decompose_correlations()[0][0]}


@penguin_axes.mistake("That is the PVE of the last component. PC1 has the largest eigenvalue.")
def report_last_component() -> dict[str, Any]:
    eigenvalues = _decompose_correlations()[0]
    return {"share": eigenvalues[-1] / eigenvalues.sum()}


@penguin_axes.mistake("That is the cumulative PVE of two components. Report PC1's alone.")
def report_two_components() -> dict[str, Any]:
    eigenvalues = _decompose_correlations()[0]
    return {"share": eigenvalues[:2].sum() / eigenvalues.sum()}


@penguin_axes.mistake(
    "That many components explain less than 90%. Print the cumulative PVE, and count from 1."
)
def report_index() -> dict[str, Any]:
    return {"needed": components_needed(_decompose_correlations()[0], 0.9) - 1}


@penguin_axes.mistake(
    "That holds for the three species together. Fit a new PCA to the Gentoo rows alone, and print "
    "its weights."
)
def pool_species() -> dict[str, Any]:
    weights = _decompose_correlations()[1][:, 0]
    return {"among_gentoos": "opposite" if weights.min() < 0 < weights.max() else "same"}


@penguin_axes.mistake(
    "That feature has the largest weight in the raw data's PC1, but we want the one whose sign "
    "differs. PC1's weights are a row of `components_`, and a column of your own `eigenvectors`."
)
def report_largest_weight() -> dict[str, Any]:
    return {"odd_column": _load_measurements().var().idxmax()}
