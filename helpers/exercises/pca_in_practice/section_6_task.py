"""Lesson 11, section 6: the task on detecting cancer."""

from typing import Any

import numpy as np

from helpers.exercises.pca_in_practice.registry import lesson
from helpers.exercises.pca_in_practice.section_3_distances import two_distances


@lesson.task(
    hint="The means, the standard deviations and the components all come from the first 200 "
    "benign observations. Only the two cutoffs come from the other benign ones.",
    plan=[
        "`X_benign = X_cancer[diagnosis == 'benign']`. The training set is `X_benign[:200]`.",
        "Standardise all three parts with the training set's means and standard deviations.",
        "Fit `PCA(n_components=3)` to the training set. W is `components_.T`, and the eigenvalues "
        "are `explained_variance_`.",
        "Compute both distances for the other benign observations, and their 0.95 quantiles.",
        "Compute both distances for the malignant observations, and take the mean of each mask.",
    ],
    tolerance={"along": 0.02, "away": 0.02, "either": 0.02},
    moral="Without seeing one malignant mass, PCA flags most of them. Many have a large "
    "orthogonal distance, but more have a large score distance: they are extreme in the ways in "
    "which benign masses vary. With two cutoffs, up to one benign mass in ten is flagged too. If "
    "you have labels, LDA does better. Anomaly detection is for faults of which you have no "
    "examples.",
)
def unlike_benign() -> dict[str, Any]:
    from helpers import PCA, datasets

    X_cancer, diagnosis = (frame.to_numpy() for frame in datasets.breast_cancer())
    X_reference = X_cancer[diagnosis == "benign"][:200]
    X_cancer = (X_cancer - X_reference.mean(axis=0)) / X_reference.std(axis=0)
    X_benign, X_malignant = X_cancer[diagnosis == "benign"], X_cancer[diagnosis == "malignant"]
    benign_pca = PCA(n_components=3).fit(X_benign[:200])

    cancer_distances = []
    for X_subset in (X_benign[200:], X_malignant):
        Z_subset = benign_pca.transform(X_subset)
        score_distances = np.sqrt((Z_subset**2 / benign_pca.explained_variance_).sum(axis=1))
        orthogonal_distances = np.linalg.norm(
            X_subset - benign_pca.inverse_transform(Z_subset), axis=1
        )
        cancer_distances.append(np.column_stack([score_distances, orthogonal_distances]))
    is_flagged = cancer_distances[1] > np.quantile(cancer_distances[0], 0.95, axis=0)
    return {
        "along": is_flagged[:, 0].mean(),
        "away": is_flagged[:, 1].mean(),
        "either": is_flagged.any(axis=1).mean(),
    }


def _flag_malignant(
    standardise: bool = True, fit_all_rows: bool = False, use_training_cutoffs: bool = False
) -> Any:
    """Return shape (2, n_malignant): whether each distance exceeds its cutoff."""
    from helpers import PCA, datasets

    X, diagnosis = (frame.to_numpy() for frame in datasets.breast_cancer())
    benign_indices = np.flatnonzero(diagnosis == "benign")
    train_indices = np.arange(len(X)) if fit_all_rows else benign_indices[:200]
    X = X / X[train_indices].std(axis=0) if standardise else X
    pca = PCA(n_components=3).fit(X[train_indices])
    distances = np.array(two_distances(X, pca.mean_, pca.components_.T, pca.explained_variance_))
    cutoff_indices = train_indices if use_training_cutoffs else benign_indices[200:]
    cutoffs = np.quantile(distances[:, cutoff_indices], 0.95, axis=1, keepdims=True)
    return distances[:, diagnosis == "malignant"] > cutoffs


def _compute_proportions(is_flagged: Any) -> dict[str, Any]:
    score_distance_rate, orthogonal_distance_rate = is_flagged.mean(axis=1)
    return {
        "along": score_distance_rate,
        "away": orthogonal_distance_rate,
        "either": is_flagged.any(axis=0).mean(),
    }


@unlike_benign.mistake("The features are not standardised, so the areas dominate the components.")
def omit_standardization() -> dict[str, Any]:
    return _compute_proportions(_flag_malignant(standardise=False))


@unlike_benign.mistake("Your PCA was fitted to the malignant observations too. Use the 200 benign.")
def fit_all_observations() -> dict[str, Any]:
    return _compute_proportions(_flag_malignant(fit_all_rows=True))


@unlike_benign.mistake("Your cutoffs come from the training set. Use the other 157 benign masses.")
def use_training_quantiles() -> dict[str, Any]:
    return _compute_proportions(_flag_malignant(use_training_cutoffs=True))


@unlike_benign.mistake("`along` is for the score distance, and `away` for the orthogonal distance.")
def swap_distances() -> dict[str, Any]:
    return _compute_proportions(_flag_malignant()[::-1])


@unlike_benign.mistake(
    "That proportion exceeds both cutoffs. For `either`, join the masks with `|`."
)
def require_both_cutoffs() -> dict[str, Any]:
    return {"either": _flag_malignant().all(axis=0).mean()}
