"""The descriptive tables of a discriminant analysis, fitted on every labelled row."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers.lda import LDA
from helpers.own_data import inference
from helpers.own_data.assessment import Verdict
from helpers.own_data.encoding import Standardizer, standardize
from helpers.own_data.model_selection import LDA_SHRINKAGES, list_candidates
from helpers.own_data.preparation import Prepared

MAX_DISCRIMINANT_COUNT = 10


@dataclass(frozen=True)
class Discriminants:
    """`training` and `held_out` come from a fit without the first fold, the rest from every row."""

    summary: pd.DataFrame  # eigenvalues, canonical correlations, and Wilks' tests where valid
    coefficients: pd.DataFrame  # standardised by the pooled within-class standard deviations
    structure: pd.DataFrame  # pooled within-class correlations of variables with scores
    scores: pd.DataFrame
    training: pd.DataFrame
    held_out: pd.DataFrame
    shrinkage: float  # 0 unless the covariance had to be regularised


def find_discriminants(verdict: Verdict) -> Discriminants | None:
    """Return None if LDA cannot be fitted, as when a column is constant within every class."""
    for model_name in list_candidates(None, *verdict.data.features.shape)[:-1]:
        try:
            return _fit_discriminants(verdict, LDA(shrinkage=LDA_SHRINKAGES[model_name]))
        except ValueError:  # The within-class covariance is singular.
            continue
    return None


def _fit_discriminants(verdict: Verdict, lda: LDA) -> Discriminants:
    features, y = verdict.data.features, verdict.design.y
    X, (train, test) = features.to_numpy(), verdict.held_out.folds[0]
    Z = Standardizer.fit(X[train]).transform(X)
    fold_scores = _label_axes(lda.fit(Z[train], y[train]).transform(Z), features.index)
    scores = _label_axes(lda.fit_transform(standardize(X), y), features.index)
    # An axis has no inherent sign, so the fold's axes are aligned with the full fit's.
    fold_scores *= np.where(fold_scores.corrwith(scores)[fold_scores.columns] < 0, -1, 1)
    summary = lda.get_summary().head(MAX_DISCRIMINANT_COUNT).dropna(axis="columns", how="all")
    if not verdict.design.is_independent:
        summary = summary.drop(columns=["wilks_lambda", "chi2", "df", "p_value"], errors="ignore")
    variables = features.columns.rename("variable")
    return Discriminants(
        summary=summary.rename_axis("discriminant"),
        coefficients=_label_axes(lda.standardized_scalings_, variables),
        structure=_label_axes(lda.structure_coefficients_, variables),
        scores=scores,
        training=fold_scores.iloc[train],
        held_out=fold_scores.iloc[test],
        shrinkage=lda.shrinkage_,
    )


def _label_axes(matrix: np.ndarray, index: pd.Index) -> pd.DataFrame:
    frame = pd.DataFrame(matrix[:, :MAX_DISCRIMINANT_COUNT], index)
    return frame.rename(columns=lambda axis: f"LD{axis + 1}")


def describe_classes(data: Prepared) -> pd.DataFrame:
    """Return each measurement's mean and SD per class, with a one-way ANOVA and Holm's p-value.

    With groups, all of these describe the group means. A series, or groups that span classes,
    would invalidate the ANOVA, which is then omitted.
    """
    (labels, design), X = data.require_label(), data.X
    if design.groups is not None and design.is_exchangeable:
        units = design.get_units()[0]
        X, labels = X.groupby(units).mean(), labels.groupby(units).first()
    X_by_class = X.groupby(labels)
    means, stds = X_by_class.mean(), X_by_class.std()
    columns: dict[str, pd.Series] = {}
    for label in means.index:
        columns |= {f"mean ({label})": means.loc[label], f"SD ({label})": stds.loc[label]}
    summary = pd.DataFrame(columns)
    if design.is_exchangeable:
        summary = summary.join(inference.run_anova(X, labels.to_numpy()))
        summary["p_holm"] = inference.apply_holm_correction(summary["p_value"])
    return summary.rename_axis("variable")
