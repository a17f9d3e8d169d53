"""Lesson 09's figures, kept legible for any number of rows, columns and classes."""

from collections.abc import Mapping
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.stats import chi2
from sklearn.metrics import ConfusionMatrixDisplay, roc_curve

from helpers import plots
from helpers.own_data.assessment import Verdict
from helpers.own_data.components import Components
from helpers.own_data.discriminants import Discriminants
from helpers.plots.labels import LabelPlacer
from helpers.plots.style import ACCENT_COLOURS, COLOURS, GREY, escape_text

MAX_POINT_COUNT = 2000
MAX_LEGEND_ENTRIES = 40
MAX_ANNOTATED_CLASSES = 8
MAX_BAR_COUNT = 10
MAX_ARROW_COUNT = 40


def draw_scores(panels: Mapping[str, pd.DataFrame], y: pd.Series | None) -> Axes:
    """One titled panel for each table of scores, on shared axes: its first two columns.

    A single column is drawn as one strip per class, and unlabelled rows in grey. A long table is
    sampled, as its title then says, but its extreme rows are always drawn.
    """
    y = pd.Series([], dtype="str") if y is None else y
    all_codes, classes = pd.factorize(y, sort=True)
    K = len(classes)
    class_names = [
        escape_text(fill(_truncate_label(name, 48), 26) if K <= 8 else _truncate_label(name))
        for name in (classes if K <= MAX_LEGEND_ENTRIES else [])
    ]
    height = max(4, 0.2 * len(class_names))
    axes = plots.panels(len(panels), height=height, width=6 + 2.5 * len(panels))
    for ax, (title, scores) in zip(axes, panels.items()):
        codes = pd.Series(all_codes, y.index).reindex(scores.index, fill_value=-1)
        codes = _sample_rows(scores, codes)
        points = scores.loc[codes.index].iloc[:, :2]
        if scores.shape[1] == 1:
            points[""] = np.random.default_rng(0).uniform(-0.3, 0.3, len(codes)) - codes
            ax.set_yticks(-np.arange(len(class_names)), class_names)
        if K:
            # One invisible point per class keeps the colours equal in a panel that lacks a class.
            class_points = points[codes >= 0].reset_index(drop=True)
            class_points = class_points.reindex(range(len(class_points) + K))
            plots.scatter(class_points, np.r_[codes[codes >= 0], range(K)], ax, legend=False)
        if (codes < 0).any():
            plots.scatter(points[codes < 0], ax=ax, legend=False)
        ax.set_title(title + _describe_sample(points, scores))
        if ax is not axes[0]:
            ax.sharex(axes[0])
            ax.sharey(axes[0])
            ax.autoscale()
        ax.label_outer()
    if class_names and scores.shape[1] > 1:
        legend_labels = [*class_names, "no label"][: len(ax.collections)]
        placement: dict[str, Any] = {"loc": "center left", "bbox_to_anchor": (1, 0.5)}
        ax.legend(ax.collections, legend_labels, labelspacing=0.2, **placement)
    return ax


def draw_largest(panels: Mapping[str, pd.Series], xlabel: str | None = None) -> Axes:
    """One titled panel for each series: its ten entries of largest magnitude."""
    bar_count = min(MAX_BAR_COUNT, max(map(len, panels.values())))
    axes = plots.panels(len(panels), height=1.3 + 0.3 * bar_count, width=5 * len(panels))
    for ax, (title, values) in zip(axes, panels.items()):
        top_values = values.sort_values(key=abs, ascending=False, kind="stable").head(bar_count)
        if len(values) > bar_count:
            title += f" ({bar_count} largest of {len(values):,})"
        top_values = top_values.rename(_truncate_label)
        plots.bars(top_values, ax, title=title, xlabel=xlabel or values.name)
        ax.margins(x=0.25)
    return ax


def draw_scree(components: Components) -> Axes:
    """Each component's proportion of variance, with the critical values of the sequential test."""
    ax, summary = plots.panels(height=3.4)[0], components.summary
    x, thresholds = np.arange(1, len(summary) + 1), 100 * components.null_proportions
    for label, mask, colour in [
        ("significant", summary["significant"], COLOURS[0]),
        ("not significant, or not tested", ~summary["significant"], GREY),
    ]:
        if mask.any():
            ax.bar(x[mask], 100 * summary["proportion"][mask], color=colour, label=label)
    label = "95th percentile under the null"
    ax.plot(x[: len(thresholds)], thresholds, "_--", ms=16, color=ACCENT_COLOURS[1], label=label)
    ax.set(title="Scree plot", xlabel="component", ylabel="variance explained (%)", xticks=x)
    ax.legend()
    return ax


def draw_rows(components: Components, axes: tuple[int, int] = (1, 2)) -> Axes:
    """The scores on two components, with extreme rows named and mostly imputed rows ringed."""
    scores = _select_axes(components.scores, components.summary, axes)
    labels, y = components.data.labels, components.data.y
    if labels is not None and y is not None:
        # The tested classes come first, in their order, so that they keep their colours.
        sorted_labels = pd.concat([labels[y.sort_values().index], labels.dropna().sort_values()])
        labels = labels.astype(pd.CategoricalDtype(sorted_labels.unique()))
    ax = draw_scores({"Principal component scores": scores}, labels)
    if scores.shape[1] == 1:
        return ax
    if components.mostly_imputed.any():
        x1, x2 = scores[components.mostly_imputed].head(MAX_POINT_COUNT).to_numpy().T
        ax.scatter(x1, x2, s=70, facecolors="none", edgecolors=ACCENT_COLOURS[0], lw=0.7, zorder=3)
        ax.set_title(ax.get_title() + "\nRinged rows are mostly imputed")
    extreme_rows = (scores / scores.std()).abs().max(axis="columns").nlargest(5).index
    style: dict[str, Any] = {"textcoords": "offset points", "size": 9, "zorder": 5}
    annotations = [
        ax.annotate(escape_text(_truncate_label(name)), scores.loc[row], (4, 4), **style)
        for row, name in components.data.names(extreme_rows).items()
    ]
    ax.add_collection(LabelPlacer(ax, annotations), autolim=False)
    ax.margins(0.1)
    return ax


def draw_weights(components: Components, axes: tuple[int, int] = (1, 2)) -> Axes:
    """The weights of two components: as bars, or as curves if the columns form a spectrum."""
    weights = _select_axes(components.weights, components.summary, axes)
    if not _is_spectrum(components):
        return draw_largest({name: weights[name] for name in weights}, "weight")
    positions = pd.to_numeric(weights.index.str.extract(r"(\d+\.?\d*)\D*$", expand=False))
    if positions.hasnans or not positions.is_unique:
        positions = pd.RangeIndex(1, len(weights) + 1, name="column number")
    weights = weights.set_axis(positions).sort_index()
    return plots.curves(weights, title="Principal component weights", ylabel="weight")


def draw_biplot(components: Components, axes: tuple[int, int] = (1, 2)) -> Axes:
    """Scores as points and weights as arrows. With a single component, `draw_weights`."""
    scores = _select_axes(components.scores, components.summary, axes)
    if scores.shape[1] == 1:
        return draw_weights(components)
    weights = _select_axes(components.weights, components.summary, axes)
    labels, ax = components.data.y, plots.panels(height=5.5, width=8.5)[0]
    if labels is None or labels.nunique() > len(COLOURS):
        labels, row_index = None, _sample_rows(scores, pd.Series(0, scores.index)).index
    else:
        labels = _sample_rows(scores, labels[labels.index.intersection(scores.index)])
        row_index = labels.index
    title = "Biplot" + _describe_sample(scores.loc[row_index], scores)
    squared_norms = (weights**2).sum(axis="columns")
    if _is_spectrum(components):  # Its longest arrows are neighbours, which all point alike.
        top_names = squared_norms.nlargest(3).index
        weights = weights.loc[weights.index[:: len(weights) // 8].union(top_names)]
    elif len(weights) > MAX_ARROW_COUNT:
        title += f", with the {MAX_ARROW_COUNT} longest of {len(weights):,} arrows"
        weights = weights.loc[squared_norms.nlargest(MAX_ARROW_COUNT).index]
    if labels is not None and labels.dtype.kind == "O":
        labels = labels.map(_truncate_label)
    return plots.biplot(
        scores.loc[row_index], weights.rename(_truncate_label), labels, ax, title=title
    )


def draw_verdict(verdict: Verdict) -> Axes:
    """The score beside its null distribution, and the confusion matrix."""
    confusion, colour = verdict.confusion, ACCENT_COLOURS[1]
    height = float(np.clip(1.5 + 0.35 * len(confusion), 3.4, 7))
    null_ax, matrix_ax = plots.panels(2, height=height, width=10)
    title = "Permutation test (provisional)" if verdict.question else "Permutation test"
    if verdict.design.is_confounded:
        title = "No test: class is confounded with time"
        null_ax.yaxis.set_visible(False)
    else:
        null_ax.hist(verdict.null_scores, 60, range=(0, 1), color=GREY, label="permuted labels")
    null_ax.axvline(verdict.score, color=colour, label="observed")
    null_ax.axvspan(*verdict.interval, color=colour, alpha=0.15, lw=0, label="95% CI")
    null_ax.set(title=title, xlabel="balanced accuracy", ylabel="permutations", xlim=(0, 1.02))
    null_ax.margins(y=0.3)
    null_ax.legend(loc="upper center", ncols=3, columnspacing=1, handlelength=1)

    class_names = [escape_text(_truncate_label(name, 22)) for name in confusion.index]
    proportions = confusion.div(confusion.sum(axis="columns"), axis="index").to_numpy()
    ConfusionMatrixDisplay(proportions, display_labels=class_names).plot(
        ax=matrix_ax,
        cmap="Blues",
        colorbar=len(class_names) > MAX_ANNOTATED_CLASSES,
        include_values=len(class_names) <= MAX_ANNOTATED_CLASSES,
        values_format=".0%",
        im_kw={"vmin": 0, "vmax": 1, "aspect": "auto"},
        xticks_rotation="vertical" if sum(map(len, class_names)) > 30 else "horizontal",
    )
    if len(class_names) > MAX_LEGEND_ENTRIES:
        matrix_ax.set(xticks=[], yticks=[])
    matrix_ax.set_title("Confusion matrix, per true class")
    matrix_ax.set(xlabel="predicted class", ylabel="true class")
    return matrix_ax


def draw_roc(verdict: Verdict) -> Axes:
    """The ROC curve of the held-out predictions, for two classes."""
    if len(verdict.classes) != 2:
        raise ValueError(f"A ROC curve needs two classes; got {len(verdict.classes)}.")
    held_out, k, metrics = verdict.held_out, verdict.positive_index, verdict.metrics
    ax = plots.panels(height=4, width=4.6)[0]
    roc_points = roc_curve(held_out.y_true == k, held_out.probabilities[:, k])[:2]
    ax.plot(*roc_points, label=f"AUC = {metrics['ROC AUC']:.2f}")
    ax.plot([0, 1], [0, 1], "--", color=GREY, label="chance")
    operating_point = 1 - metrics["specificity"], metrics["sensitivity"]
    ax.plot(*operating_point, "o", color=ACCENT_COLOURS[1], label="the assessed rule")
    title = f"ROC curve for {escape_text(_truncate_label(verdict.classes[k]))}"
    ax.set(title=title, xlabel="1 − specificity", ylabel="sensitivity", aspect="equal")
    ax.legend(loc="lower right")
    return ax


def draw_importance(verdict: Verdict) -> Axes:
    """The ten most important variables, with simultaneous 95% confidence intervals."""
    importances = verdict.columns.dropna(subset="importance").rename(_truncate_label)
    title = "Permutation importance"
    if len(importances) > MAX_BAR_COUNT:
        title += f" ({MAX_BAR_COUNT} largest of {len(importances)} tested)"
    importances = importances.head(MAX_BAR_COUNT)
    ax = plots.panels(height=1.3 + 0.3 * len(importances), width=7.5)[0]
    ax.set(title=title, xlabel="fall in the true class's probability")
    intervals = importances[["lower", "upper"]]
    return plots.bars(importances["importance"], ax, interval=intervals, fmt="{:z.2f}")


def draw_canonical(
    discriminants: Discriminants, y: pd.Series, axes: tuple[int, int] = (1, 2)
) -> Axes:
    """Every row on two discriminants, with class centroids and 95% normal data ellipses.

    With a single discriminant, a bar marks each class's central 95% under normality.
    """
    scores = _select_axes(discriminants.scores, discriminants.summary, axes)
    ax = draw_scores({"Discriminant scores, with centroids and 95% regions": scores}, y)
    quantile = chi2.ppf(0.95, scores.shape[1])
    for k, (_, class_scores) in enumerate(scores.groupby(y)):
        centroid = np.r_[class_scores.mean(), -k][:2]  # With one discriminant, strip k is at -k.
        if scores.shape[1] == 1:
            margin = np.sqrt(quantile * class_scores.var().item())
            ax.errorbar(centroid[0], -k, xerr=margin, color=ACCENT_COLOURS[0], capsize=6, zorder=4)
        else:  # `ellipse` draws the contour at squared distance 4.
            plots.ellipse(centroid, class_scores.cov() * quantile / 4, ax, group=k, aspect="auto")
        colour = COLOURS[k % len(COLOURS)]
        ax.plot(*centroid, "X", ms=10, color=colour, mec=ACCENT_COLOURS[0], zorder=5)
    return ax


def draw_discriminants(discriminants: Discriminants, y: pd.Series) -> Axes:
    """The discriminant scores of one fold's training rows, beside those of its held-out rows."""
    panels = {"Training rows": discriminants.training, "Held-out rows": discriminants.held_out}
    return draw_scores(panels, y)


def _is_spectrum(components: Components) -> bool:
    """Return whether there are many columns, each strongly correlated with the next."""
    X = components.data.measurements.head(500)
    Z = (X - X.mean()) / X.std()
    return X.shape[1] >= 30 and (Z * Z.shift(axis="columns")).mean().median() >= 0.7


def _select_axes(table: pd.DataFrame, summary: pd.DataFrame, axes: tuple[int, int]) -> pd.DataFrame:
    """Return the columns numbered `axes`, each named with its proportion."""
    axis_numbers = axes[:1] if axes == (1, 2) and table.shape[1] == 1 else axes
    if not 1 <= min(axis_numbers) <= max(axis_numbers) <= table.shape[1]:
        raise ValueError(f"axes must be two numbers from 1 to {table.shape[1]}; got {axes}.")
    table = table.iloc[:, [number - 1 for number in axis_numbers]]
    return table.rename(columns=lambda name: f"{name} ({summary.at[name, 'proportion']:.1%})")


def _sample_rows(scores: pd.DataFrame, codes: pd.Series) -> pd.Series:
    """Return about `MAX_POINT_COUNT` of `codes`, with 30 per class and the extreme scores."""
    codes = codes.sample(frac=1, random_state=0)
    ranks = scores.iloc[:, :2].abs().rank(ascending=False, method="first").min(axis="columns")
    is_required = (codes.groupby(codes).cumcount() < 30) | (ranks[codes.index] <= 20)
    return codes[is_required | (np.arange(len(codes)) < MAX_POINT_COUNT)]


def _describe_sample(sample: pd.DataFrame, scores: pd.DataFrame) -> str:
    return f" ({len(sample):,} of {len(scores):,} rows)" if len(sample) < len(scores) else ""


def _truncate_label(name: object, max_length: int = 30) -> str:
    """Long names often differ only at one end, so both ends are kept."""
    name = str(name)
    return name if len(name) <= max_length else f"{name[: max_length - 11]}…{name[-10:]}"
