"""The methods paragraphs of a report. Each sentence describes this run."""

import platform
from importlib.metadata import version

from helpers.own_data import components as pca
from helpers.own_data import model_selection
from helpers.own_data.assessment import Verdict
from helpers.own_data.components import Components
from helpers.own_data.design import GAP_FRACTION
from helpers.own_data.discriminants import Discriminants
from helpers.own_data.importance import MAX_VARIABLE_COUNT
from helpers.own_data.preparation import Prepared
from helpers.own_data.text import format_count, format_items

REFERENCES = [
    "Alexandari et al. (2020). Maximum likelihood with bias-corrected calibration is hard-to-beat "
    "at label shift adaptation. Proceedings of Machine Learning Research 119, 222–232.",
    "Breiman (2001). Random forests. Machine Learning 45, 5–32.",
    "Fisher (1936). The use of multiple measurements in taxonomic problems. Annals of Eugenics 7, "
    "179–188.",
    "Korn and Graubard (1998). Confidence intervals for proportions with small expected number of "
    "positive counts estimated from survey data. Survey Methodology 24, 193–201.",
    "Ledoit and Wolf (2004). A well-conditioned estimator for large-dimensional covariance "
    "matrices. Journal of Multivariate Analysis 88, 365–411.",
    "Mardia (1970). Measures of multivariate skewness and kurtosis with applications. Biometrika "
    "57, 519–530.",
    "Nadeau and Bengio (2003). Inference for the generalization error. Machine Learning 52, "
    "239–281.",
    "Ojala and Garriga (2010). Permutation tests for studying classifier performance. Journal of "
    "Machine Learning Research 11, 1833–1863.",
    "Pedregosa et al. (2011). Scikit-learn: machine learning in Python. Journal of Machine "
    "Learning Research 12, 2825–2830.",
    "Roberts et al. (2017). Cross-validation strategies for data with temporal, spatial, "
    "hierarchical, or phylogenetic structure. Ecography 40, 913–929.",
    "Vitale et al. (2017). Selecting the number of factors in principal component analysis by "
    "permutation testing: numerical and practical aspects. Journal of Chemometrics 31, e2937.",
    "Winkler et al. (2015). Multi-level block permutation. NeuroImage 123, 253–268.",
]


def select_references(text: str) -> list[str]:
    """Return the references that `text` cites, as in (Fisher 1936)."""
    return [entry for entry in REFERENCES if entry.split(")")[0].replace("(", "") in text]


def describe_transforms(prepared: Prepared) -> dict[str, str]:
    """Return the formula of each transformed variable."""
    return {
        name: f"ln({name} + {offset:g})" if offset else f"ln({name})"
        for name, offset in prepared.log_offsets.items()
    }


def describe_data(prepared: Prepared) -> str:
    X, category_names = prepared.measurements, prepared.all_categories.columns
    text = f"The table had {format_count(len(prepared.rows), 'row')}."
    if frequency_name := prepared.settings["frequency"]:
        text = f"The counts in {frequency_name!r} were expanded to {len(prepared.rows):,} rows."
    for status, count in prepared.rows[prepared.rows != "used"].value_counts().items():
        text += f" Rows {status.replace(': ', ' (')}): {count:,}."
    if X.shape[1]:
        count_text = format_count(X.shape[1], "numeric variable")
        text += f" It had {count_text}: {format_items(X.columns)}."
    if len(category_names):
        text += f" The categorical variables were {format_items(category_names)}."
    for name, values in list(prepared.missing.items())[:10]:
        text += f" In {name!r}, {format_items(values, 5)} counted as missing."
    text += "".join(f" {note}" for note in prepared.cleaning_notes if " are censored. " in note)
    if transforms := describe_transforms(prepared):
        text += f" These transforms were analysed: {format_items(transforms.values())}."
    if (counts := X.isna().sum()).any():
        largest_counts = counts[counts > 0].nlargest(5).items()
        text += (
            f" Missing numeric values ({counts.sum():,}, {counts.sum() / X.size:.1%}) were imputed "
            f"by the mean, most in {', '.join(f'{name!r} ({n:,})' for name, n in largest_counts)}."
        )
    return text


def describe_pca(components: Components) -> str:
    prepared, shape = components.data, (len(components.scores), len(components.weights))
    column_type = "numeric variable" if prepared.X.shape[1] else "indicator column"
    matrix_type = "correlation" if prepared.scale else "covariance"
    text = (
        f"Principal components were computed from the {matrix_type} "
        f"matrix of {format_count(shape[1], column_type)} in {shape[0]:,} rows. They were tested "
        f"sequentially at the 5% level, each against {pca.PERMUTATION_COUNT} column-wise "
        "permutations of the residuals of the earlier ones (Vitale et al. 2017). A component was "
        f"called stable if its scores correlated by at least {pca.MIN_STABILITY} with the original "
        f"ones in 90% of {pca.BOOTSTRAP_COUNT} bootstrap samples."
    )
    if components.sample_shape != shape:
        template = " Both tests used a random sample of {:,} rows and {:,} columns."
        text += template.format(*components.sample_shape)
    return text


def describe_comparison(verdict: Verdict, discriminants: Discriminants | None) -> str:
    prepared, design = verdict.data, verdict.design
    class_sizes = prepared.require_label()[0].value_counts().sort_index()
    class_list = ", ".join(f"{name} (n = {size:,})" for name, size in class_sizes.items())
    text = f"The classes of {verdict.classes.name!r} were {class_list}. {design.description}"
    if verdict.question:
        text += " This is provisional: see the question under Findings."
    if prepared.categories.shape[1]:
        text += " Categorical variables were coded as indicators against their most frequent level."
    if design.is_confounded:
        text += " Class was confounded with time, so neither the means nor the score were tested."
    else:
        text += _describe_wilks_test(verdict)
    if discriminants is not None:
        text += " Canonical discriminants (Fisher 1936) were fitted to all labelled rows"
        if discriminants.shrinkage:
            text += f", with shrinkage {discriminants.shrinkage:.2g} (Ledoit and Wolf 2004)"
        text += "."
    return text


def _describe_wilks_test(verdict: Verdict) -> str:
    design, wilks = verdict.design, verdict.wilks
    text = " Equality of the class means was tested by Wilks' lambda"
    if design.groups is not None:
        text += " on the means of the sampling units"
    if wilks.component_count:
        text += f", after reduction to {format_count(wilks.component_count, 'principal component')}"
    if wilks.f_test:
        text += ", with Rao's F; multivariate kurtosis did not reject normality (Mardia 1970)"
    else:
        text += f", with a p-value from {design.permutation_scheme}"
        if design.is_exchangeable:
            text += ", because kurtosis rejected normality (Mardia 1970)"
    return f"{text}."


def describe_classification(verdict: Verdict, has_predictions: bool) -> str:
    design, model = verdict.design, verdict.model
    text = f"The classifier was {model}"
    if model == model_selection.SHRINKAGE_LDA:
        text += " (Ledoit and Wolf 2004)"
    if model in model_selection.MODEL_NAMES:
        text += ", with equal class priors"
    text += f". {verdict.model_note} It was evaluated by {verdict.validation}"
    if verdict.validation.startswith("blocked"):
        text += f", withholding {GAP_FRACTION:.0%} of the rows on each side (Roberts et al. 2017)"
    is_imputed = verdict.data.features.isna().any(axis=None)
    text += ". Imputation and scaling" if is_imputed else ". Scaling"
    text += " used the training rows only. "
    if not design.is_confounded:
        text += (
            "The balanced accuracy of the held-out predictions was tested by refitting the "
            f"classifier on {len(verdict.null_scores)} {design.permutation_scheme} (Ojala and "
            f"Garriga 2010{'' if design.groups is None else '; Winkler et al. 2015'}). "
        )
    text += (
        "The confidence interval of the balanced accuracy is a Clopper–Pearson interval on the "
        "effective sample size (Korn and Graubard 1998). "
        "Other classifiers were compared on the same folds by corrected paired t intervals "
        "(Nadeau and Bengio 2003); they used fixed hyperparameters (logistic regression: C = 1; "
        "regularised QDA: shrinkage 0.1; random forest: 50 trees). Permutation importance (Breiman "
        "2001) was measured on held-out rows"
    )
    if len(verdict.columns) > MAX_VARIABLE_COUNT:
        text += f", for the {MAX_VARIABLE_COUNT} variables with the largest eta squared"
    text += ". The last two sets of intervals have Bonferroni's correction."
    if has_predictions:
        text += (
            " For new rows, the classifier was refitted on all labelled rows, and calibrated on "
            "held-out predictions by bias-corrected temperature scaling (Alexandari et al. 2020)."
        )
    return " ".join(text.split())


def describe_software() -> str:
    packages = ["pca-lda-course", "numpy", "scipy", "pandas", "scikit-learn"]
    version_text = ", ".join(f"{name} {version(name)}" for name in packages)
    return (
        f"The software was Python {platform.python_version()} with {version_text} (Pedregosa et "
        "al. 2011). All random seeds were fixed."
    )
