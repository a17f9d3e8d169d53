"""A self-contained HTML report, with numbered tables and figures."""

import base64
from collections.abc import Iterable
from html import escape
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes

from helpers import plots
from helpers.own_data import methods, pictures
from helpers.own_data.assessment import Verdict
from helpers.own_data.components import Components
from helpers.own_data.discriminants import Discriminants, describe_classes
from helpers.own_data.preparation import Prepared, tally
from helpers.own_data.text import format_p_columns

MAX_TABLE_ROWS = 30
STYLESHEET = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 56em; margin: 2em auto; padding: 0 1em }
figure { margin: 1.5em 0; overflow-x: auto; break-inside: avoid } img { max-width: 100% }
figcaption, table { font-size: 14px }
table { border-collapse: collapse; margin-top: .4em; border-block: 1px solid }
thead { border-bottom: 1px solid } th, td { padding: .2em .7em; text-align: right }
tbody th { text-align: left; font-weight: normal }
"""


class Report:
    """The page under construction, and the tables and figures to save beside it, by file stem."""

    def __init__(self, title: str, prepared: Prepared) -> None:
        self.tables: dict[str, pd.DataFrame] = {}
        self.figures: dict[str, bytes] = {}
        self._title, self._transforms = title, methods.describe_transforms(prepared)
        self._elements, self._table_count = [f"<h1>{escape(title)}</h1>"], 0

    def add_section(self, heading: str, paragraphs: Iterable[str] = ()) -> None:
        lines = [line for paragraph in paragraphs for line in paragraph.splitlines()]
        self._elements += [f"<h2>{heading}</h2>", *(f"<p>{escape(line)}</p>" for line in lines)]

    def add_table(
        self, name: str | None, table: pd.DataFrame, caption: str, formatter: Any = "{:z.3f}".format
    ) -> None:
        if table.index.name == "variable":
            table = table.rename(index=self._transforms)
        if name:
            self.tables[name] = table
        if len(table) > MAX_TABLE_ROWS:
            selection_text = "first"
            if (first_column := table.columns[0]) in ("PC1", "LD1", "F"):
                table = table.sort_values(first_column, key=abs, ascending=False)
                selection_text = f"largest in {first_column}:"
            caption += f" The {selection_text} {MAX_TABLE_ROWS} of {len(table):,}; "
            caption += f"{name}.csv has all."
        table = format_p_columns(table.head(MAX_TABLE_ROWS)).rename_axis(index=None, columns=None)
        with pd.option_context("display.max_colwidth", None):
            html = table.to_html(border=0, na_rep="", float_format=formatter)
        self._table_count += 1
        caption_html = f"<b>Table {self._table_count}.</b> {escape(caption)}"
        self._elements.append(f"<figure><figcaption>{caption_html}</figcaption>{html}</figure>")

    def add_figure(self, name: str, ax: Axes, caption: str) -> None:
        figure = ax.get_figure(root=True)
        assert figure is not None
        plt.close(figure)  # Otherwise Jupyter would display it.
        self.figures[name] = plots.save_vector(figure)
        data_uri = f"data:image/svg+xml;base64,{base64.b64encode(self.figures[name]).decode()}"
        self._elements.append(
            f'<figure><img alt="{escape(caption)}" src="{data_uri}"><figcaption>'
            f"<b>Figure {len(self.figures)}.</b> {escape(caption)}</figcaption></figure>"
        )

    def to_html(self) -> str:
        return (
            f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{escape(self._title)}'
            f"</title><style>{STYLESHEET}</style>\n{'\n'.join(self._elements)}</html>\n"
        )


def build_report(
    source_name: str,
    components: Components,
    verdict: Verdict | None,
    discriminants: Discriminants | None,
    predictions: pd.DataFrame | None,
) -> Report:
    prepared = components.data
    report = Report(f"An analysis of {source_name}", prepared)
    findings = [verdict.sentence, verdict.sentence_on_columns] if verdict else []
    findings.append(components.sentence)
    report.add_section("Findings", findings)
    notes = [note for note in prepared.notes if note[:80] not in " ".join(findings)]
    report.add_section("Data", prepared.reading_notes + notes)
    report.add_table(None, tally(prepared.columns), "The role of each column.")
    report.add_table(None, tally(prepared.rows), "The use of each row. Row 1 is below the header.")
    _add_components(report, components)
    paragraphs = [methods.describe_data(prepared), methods.describe_pca(components)]
    if verdict is not None:
        _add_class_differences(report, verdict, discriminants)
        _add_classification(report, verdict)
        paragraphs.append(methods.describe_comparison(verdict, discriminants))
        paragraphs.append(methods.describe_classification(verdict, predictions is not None))
    if predictions is not None:
        rows_text = predictions.attrs.get("source", "the new or unlabelled rows")
        report.add_section("Predictions", predictions.attrs.get("notes", []))
        report.add_table("predictions", predictions, f"Predictions for {rows_text}.")
    paragraphs.append(methods.describe_software())
    report.add_section("Methods", paragraphs)
    report.add_section("References", methods.select_references(" ".join(paragraphs)))
    return report


def _add_components(report: Report, components: Components) -> None:
    report.add_section("Principal components")
    caption = (
        "Eigenvalues, proportions of variance, and sequential tests, which stop at the first "
        "failure. Stability is the correlation with the scores that 90% of bootstrap samples reach."
    )
    report.add_table("eigenvalues", components.summary, caption)
    caption = "Variance explained by each component, with the critical values of its test."
    report.add_figure("scree", pictures.draw_scree(components), caption)
    caption = "Loadings: correlations between the variables and the component scores."
    report.add_table("loadings", components.loadings, caption)
    report.add_table("weights", components.weights, "Weights: eigenvectors of unit norm.")
    caption = "Weights of the leading components."
    report.add_figure("weights", pictures.draw_weights(components), caption)
    report.add_figure("rows", pictures.draw_rows(components), "Scores on the leading components.")
    if len(components.summary) > 1:
        caption = "Biplot of scores (points) and weights (arrows, all scaled by one factor)."
        report.add_figure("biplot", pictures.draw_biplot(components), caption)
    caption = "The rows with the largest contributions to the variance of a component."
    report.add_table(None, components.extremes, caption)


def _add_class_differences(report: Report, verdict: Verdict, lda: Discriminants | None) -> None:
    (y, design), class_summary = verdict.data.require_label(), describe_classes(verdict.data)
    report.add_section("Differences between the classes")
    means = class_summary.iloc[:, : 2 * y.nunique()]
    anova_results = class_summary.iloc[:, 2 * y.nunique() :]
    caption = "Means and standard deviations per class"
    if anova_results.empty:
        caption += ". There is no test per variable, because it would assume independent rows"
    elif design.groups is not None:
        caption += " of the group means"
    if len(means):
        report.add_table("class-means", means, caption + ".", _format_significant)
    if not anova_results.empty:
        caption = "One-way ANOVAs of those means, with Holm-adjusted p-values."
        report.add_table("class-tests", anova_results, caption, _format_significant)
    if lda is None:
        return
    shrinkage_note = f" Regularised (shrinkage {lda.shrinkage:.2g})." if lda.shrinkage else ""
    caption = "Canonical discriminant functions."
    if "chi2" in lda.summary:
        caption += " Bartlett's chi2 tests each with all later ones, assuming normality."
    report.add_table("lda-summary", lda.summary, caption + shrinkage_note)
    caption = "Standardised coefficients: weights times pooled within-class standard deviations."
    report.add_table("lda-coefficients", lda.coefficients, caption + shrinkage_note)
    caption = "Structure coefficients: pooled within-class correlations with the scores."
    report.add_table("lda-structure", lda.structure, caption + shrinkage_note)
    caption = (
        "Discriminant scores of the rows used in the fit, with class centroids (crosses) and the "
        "regions that hold 95% of each class under normality. The axes were fitted to these rows, "
        "so the separation is optimistic, the more so with many variables: see the next figure."
    )
    report.add_figure("canonical", pictures.draw_canonical(lda, y), caption + shrinkage_note)
    caption = "Discriminant scores of the first fold's training rows and held-out rows."
    report.add_figure("lda", pictures.draw_discriminants(lda, y), caption)


def _add_classification(report: Report, verdict: Verdict) -> None:
    report.add_section("Classification", [verdict.sentence_on_models])
    method_text, is_binary = f"{verdict.model}, by {verdict.validation}", len(verdict.classes) == 2
    caption = f"Performance of {method_text}."
    if is_binary:
        caption += f" The positive class is {verdict.classes[verdict.positive_index]}."
    report.add_table("metrics", verdict.metrics.to_frame(), caption)
    confusion = verdict.confusion.rename(columns="predicted {}".format)
    caption = "Confusion matrix of held-out rows; the rows are the true classes."
    if confusion.to_numpy().dtype.kind == "f":
        caption += " Counts are means over the repeats."
    report.add_table("confusion", confusion, caption, "{:.1f}".format)
    report.add_table("recall", verdict.recall, "Recall per class.")
    caption = "Left: balanced accuracy and its null distribution. Right: confusion matrix."
    report.add_figure("verdict", pictures.draw_verdict(verdict), caption)
    if is_binary:
        report.add_figure("roc", pictures.draw_roc(verdict), "ROC curve of held-out predictions.")
    caption = f"Paired differences from {verdict.model}, with simultaneous 95% confidence limits."
    report.add_table("models", verdict.models, caption)
    caption = "Permutation importance on held-out rows, with simultaneous 95% confidence limits."
    report.add_table("importance", verdict.columns, caption)
    report.add_figure("importance", pictures.draw_importance(verdict), caption)


def _format_significant(value: float) -> str:
    return f"{value:#.4g}" if abs(value) < 999 else f"{value:.0f}"
