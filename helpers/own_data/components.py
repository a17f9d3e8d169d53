"""PCA of a prepared table, with tests of its components' significance and stability."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers._numerics.linalg import compute_eigenpairs
from helpers._progress import create_progress_bar
from helpers._typing import Array
from helpers.own_data import encoding
from helpers.own_data.inference import ROUNDOFF_TOLERANCE, SIGNIFICANCE_LEVEL
from helpers.own_data.preparation import Prepared
from helpers.own_data.text import format_count
from helpers.pca import PCA
from helpers.permutation import compute_p_value

MAX_COMPONENT_COUNT = 10
PERMUTATION_COUNT = 99
BOOTSTRAP_COUNT = 50
MIN_STABILITY = 0.9
MAX_SAMPLE_CELLS, MAX_SAMPLE_COLUMNS = 200_000, 1000  # The tests decompose this many 1,000 times.
INFLUENTIAL_ROW_COUNT = 5
MIN_FLOAT = np.finfo(float).tiny  # prevents division by zero


@dataclass(frozen=True)
class Components:
    """The leading principal components, as labelled tables."""

    data: Prepared
    summary: pd.DataFrame  # eigenvalues, proportions of variance, and the two tests
    weights: pd.DataFrame  # the eigenvectors
    loadings: pd.DataFrame  # each column's correlation with each component's scores
    scores: pd.DataFrame
    null_proportions: pd.Series  # the proportion that each tested component had to exceed
    sample_shape: tuple[int, ...]  # the rows and columns that the tests used
    mostly_imputed: pd.Series  # whether more than half of a row's values are imputed
    extremes: pd.DataFrame  # the rows that contribute most to a component's variance

    @property
    def significant_count(self) -> int:
        """The number of leading components that pass the sequential permutation test."""
        return int(self.summary["significant"].sum())

    @property
    def sentence(self) -> str:
        """The findings in words."""
        summary, top_row = self.summary.head(self.significant_count), self.extremes.iloc[0]
        text = f"Significant principal components: {', '.join(summary.index) or 'none'}"
        if len(summary) == MAX_COMPONENT_COUNT:
            text += " (no more were tested)"
        if len(summary):
            stable_names = summary.index[summary["stable"]]
            text += (
                f", with {summary['proportion'].sum():.1%} of the variance. Stable under the "
                f"bootstrap: {', '.join(stable_names) or 'none'}"
            )
        if len(summary) and self.data.design and not self.data.design.is_independent:
            text += ". Both tests assume independent rows, so they may be optimistic here"
        text += (
            f". The most influential row is {top_row.name}, with {top_row['contribution']:.1%} "
            f"of the variance of {top_row['component']}."
        )
        if imputed_count := self.mostly_imputed.sum():
            count_text = format_count(imputed_count, "row")
            text += f" More than half of the values are imputed in {count_text}."
        # With a label, the verdict asks them.
        return "\n".join([text, *map(str, self.data.questions if self.data.y is None else [])])


def find_components(data: Prepared) -> Components:
    """Impute column means, standardise if `data.scale`, and keep at most ten components.

    A table without measurements is described by the indicator columns of its categories.
    """
    X, variable_codes = data.measurements, np.arange(data.X.shape[1])
    if data.X.columns.empty:
        categories = data.all_categories.loc[X.index]
        levels = encoding.get_levels(categories)
        variable_codes = encoding.get_variable_codes(X, levels, drop_first=False)
        X = encoding.encode_features(X, categories, levels, drop_first=False)
    standardizer = encoding.Standardizer.fit(X.to_numpy())
    if not data.scale:
        standardizer = standardizer._replace(scale=np.ones(X.shape[1]))
    Z = standardizer.transform(X.to_numpy())
    pca = PCA(n_components=min(MAX_COMPONENT_COUNT, len(X) - 1, X.shape[1])).fit(Z)
    # Collinear columns leave components that hold only rounding error.
    m = int(np.sum(pca.explained_variance_ > 1e-20 * pca.explained_variance_[0]))
    summary = pca.get_summary().head(m).rename_axis("component")
    weights = pd.DataFrame(pca.components_[:m].T, X.columns.rename("variable"), summary.index)
    scores = pd.DataFrame(Z @ weights.to_numpy(), X.index, summary.index)

    rng = np.random.default_rng(0)
    column_indices = rng.permutation(X.shape[1])[:MAX_SAMPLE_COLUMNS]
    row_indices = rng.permutation(len(X))[: MAX_SAMPLE_CELLS // len(column_indices)]
    sample = Z[np.ix_(row_indices, column_indices)]
    test_results = _test_components(sample - sample.mean(axis=0), variable_codes[column_indices], m)
    test_results = test_results.set_axis(summary.index[: len(test_results)]).reindex(summary.index)
    summary["p_value"] = test_results["p_value"]
    summary["significant"] = summary["p_value"] <= SIGNIFICANCE_LEVEL
    summary["stability"] = _compute_stability(sample, m, data.scale)
    summary["stable"] = summary["stability"] >= MIN_STABILITY
    residual_ratio = 1 - summary["cumulative"] + summary["proportion"]
    top_scores = scores.iloc[:, : max(2, summary["significant"].sum())]
    return Components(
        data=data,
        summary=summary,
        weights=weights,
        loadings=(weights * summary["eigenvalue"] ** 0.5).div(Z.std(axis=0, ddof=1), axis="index"),
        scores=scores,
        null_proportions=(test_results["critical_value"] * residual_ratio).dropna(),
        sample_shape=sample.shape,
        mostly_imputed=(X.isna().mean(axis="columns") > 0.5).rename("mostly imputed"),
        extremes=_find_influential_rows(data, X, Z, top_scores, weights),
    )


def _decompose_matrix(X: Array, m: int) -> tuple[Array, Array]:
    """Return the leading proportions of variance and directions of a centred matrix."""
    is_wide = X.shape[1] > len(X)
    gram = X @ X.T if is_wide else X.T @ X
    eigenvalues, eigenvectors = compute_eigenpairs(gram, m)
    directions = X.T @ eigenvectors if is_wide else eigenvectors
    norms = np.linalg.norm(directions, axis=0) + MIN_FLOAT
    return eigenvalues / (np.trace(gram) + MIN_FLOAT), directions / norms


def _test_components(X: Array, variable_codes: np.ndarray, m: int) -> pd.DataFrame:
    """Test each component on the permuted residuals of the earlier ones (Vitale et al., 2017).

    The statistic is the component's proportion of the residual variance. The indicator columns of
    one category are permuted together. Testing stops at the first p-value above the level.
    """
    rng, results = np.random.default_rng(0), []
    directions = _decompose_matrix(X, m)[1]
    scores = X @ directions
    scores /= np.linalg.norm(scores, axis=0) + MIN_FLOAT
    variable_codes = np.unique(variable_codes, return_inverse=True)[1]
    row_indices = np.indices((len(X), int(variable_codes.max()) + 1))[0]
    for index in create_progress_bar(range(m), "Testing components"):
        V, U = directions[:, :index], scores[:, :index]
        residuals = X - X @ V @ V.T
        statistics = [_decompose_matrix(residuals, 1)[0][0]]
        for _ in range(PERMUTATION_COUNT):
            permutations = rng.permuted(row_indices, axis=0)[:, variable_codes]
            X_null = np.take_along_axis(residuals, permutations, axis=0)
            # Projecting out the earlier components restores the rank of the residuals.
            X_null -= X_null @ V @ V.T
            X_null -= U @ (U.T @ X_null)
            statistics.append(_decompose_matrix(X_null, 1)[0][0])
        if np.ptp(statistics) < 1e-9:  # The last component holds all the residual variance.
            break
        p_value = compute_p_value(np.round(statistics, 9))
        results.append((p_value, np.quantile(statistics[1:], 1 - SIGNIFICANCE_LEVEL)))
        if p_value > SIGNIFICANCE_LEVEL:
            break
    return pd.DataFrame(results, columns=["p_value", "critical_value"], dtype=float)


def _compute_stability(X: Array, m: int, scale: bool) -> Array:
    """Return the 10th percentile of the correlation between bootstrap and original scores."""
    rng, correlations = np.random.default_rng(0), []
    X = X - X.mean(axis=0)
    scores = X @ _decompose_matrix(X, m)[1]
    for _ in create_progress_bar(range(BOOTSTRAP_COUNT), "Bootstrapping"):
        X_bootstrap = rng.choice(X, len(X))
        is_constant = np.ptp(X_bootstrap, axis=0) <= ROUNDOFF_TOLERANCE
        std = np.where(is_constant, np.inf, X_bootstrap.std(axis=0)) if scale else 1
        directions = _decompose_matrix((X_bootstrap - X_bootstrap.mean(axis=0)) / std, m)[1]
        bootstrap_scores = X @ (directions.T / std).T
        norms = (
            np.linalg.norm(scores, axis=0) * np.linalg.norm(bootstrap_scores, axis=0) + MIN_FLOAT
        )
        correlations.append(np.abs(np.sum(scores * bootstrap_scores, axis=0)) / norms)
    return np.quantile(correlations, 0.1, axis=0)


def _find_influential_rows(
    prepared: Prepared, X: pd.DataFrame, Z: Array, scores: pd.DataFrame, weights: pd.DataFrame
) -> pd.DataFrame:
    contributions = scores**2 / (scores**2).sum()
    top_contributions = contributions.max(axis="columns").nlargest(INFLUENTIAL_ROW_COUNT)
    extremes = top_contributions.to_frame("contribution")
    extremes["component"] = contributions.loc[extremes.index].idxmax(axis="columns")
    extremes["main variable"] = [
        (weights[component] * Z[X.index.get_loc(row)]).abs().idxmax()
        for row, component in extremes["component"].items()
    ]
    cell_values = [X.at[cell] for cell in extremes["main variable"].items()]
    extremes["value"] = [  # as in the file, so that it can be looked up
        np.exp(value) - prepared.log_offsets[name] if name in prepared.log_offsets else value
        for name, value in zip(extremes["main variable"], cell_values)
    ]
    return extremes.set_axis(prepared.names(extremes.index).tolist())
