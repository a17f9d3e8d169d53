"""The winery, the pathology laboratory, the post office and the hospital."""

from typing import Any

from helpers.exercises.the_audit.registry import (
    REPORTED_ESTIMATE_HINT,
    compute_cv_score,
    create_lda,
    register_audit,
)


@register_audit(
    hint="The report speaks of three tests. Inspect the features that the model receives.",
    plan=[
        "Print `measurements.head()`, and count its columns.",
        "Plot each feature against the cultivar. Would a new bottle have all of them?",
        "Cross-validate again with the three tests alone.",
    ],
    tolerance={"honest": 0.04},
    moral="This is target leakage: the wines are sorted by cultivar, so the row number reveals "
    "the label. Cross-validation cannot detect it, because the held-out folds contain "
    "that feature too.",
)
def audit_winery() -> dict[str, Any]:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA
    from sklearn.model_selection import StratifiedKFold, cross_val_score

    from helpers import datasets

    wines, cultivar = datasets.wine()
    X_wine = wines[["ash", "magnesium", "malic_acid"]]  # Excludes the row number.
    cv = StratifiedKFold(n_splits=5, shuffle=True, random_state=0)
    corrected_score = cross_val_score(LDA(), X_wine, cultivar, cv=cv).mean()
    return {"flaw": "leaky column", "honest": corrected_score}


@audit_winery.mistake(
    REPORTED_ESTIMATE_HINT + "Can three cheap tests be that good? See what each adds."
)
def keep_row_number() -> dict[str, Any]:
    from helpers import datasets

    wines, cultivar = datasets.wine()
    wine_table = wines[["ash", "magnesium", "malic_acid"]].reset_index()
    return {"honest": compute_cv_score(create_lda(), wine_table, cultivar)}


@audit_winery.mistake(
    "The order of the rows matters here, but not to the folds: they are shuffled."
)
def diagnose_unshuffled_folds() -> dict[str, Any]:
    return {"flaw": "unshuffled folds"}


@audit_winery.mistake(
    "LDA's predictions do not depend on the units, so standardising would change nothing."
)
def diagnose_unscaled_features() -> dict[str, Any]:
    return {"flaw": "unscaled columns"}


@register_audit(
    hint="Go through the steps in turn. Which were fitted on the labels of held-out observations?",
    plan=[
        "Permute the labels and rerun the report. A valid estimate would fall to chance.",
        "Put every step, including k-nearest neighbours, in one pipeline.",
        "Cross-validate that pipeline on the raw measurements.",
    ],
    tolerance={"honest": 0.1},
    moral="With nearly as many features as observations, LDA can separate almost any labels, "
    "and it was fitted on all of them. Only the last step was cross-validated. Here the "
    "extra features cause overfitting: try without them.",
)
def audit_pathology() -> dict[str, Any]:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA
    from sklearn.model_selection import StratifiedKFold, cross_val_score
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import PolynomialFeatures, StandardScaler

    from helpers import datasets

    X_cancer, diagnosis = datasets.breast_cancer()
    polynomial_features = PolynomialFeatures(degree=2, include_bias=False)
    full_pipeline = make_pipeline(
        StandardScaler(), polynomial_features, LDA(), KNeighborsClassifier()
    )
    cv = StratifiedKFold(n_splits=5, shuffle=True, random_state=0)
    corrected_score = cross_val_score(full_pipeline, X_cancer, diagnosis, cv=cv).mean()
    return {"flaw": "fitted before the split", "honest": corrected_score}


@audit_pathology.mistake(
    "That is near the report's own estimate, and near that of a simpler model. Estimate "
    "the accuracy of the report's whole pipeline, with no step left out, on observations "
    "that no step was fitted on."
)
def score_simpler_model() -> dict[str, Any]:
    from helpers import datasets

    return {"honest": compute_cv_score(create_lda(), *datasets.breast_cancer())}


@audit_pathology.mistake(
    "Close. k-nearest neighbours is tested on held-out observations. Is every step?"
)
def diagnose_training_accuracy() -> dict[str, Any]:
    return {"flaw": "tested on the training rows"}


@audit_pathology.mistake(
    "The index does reveal the label, but it is not one of the measured features. Which "
    "step put the label into it?"
)
def diagnose_target_leakage() -> dict[str, Any]:
    return {"flaw": "leaky column"}


@register_audit(
    hint="Read the claim again. Out of which digits is it 91 in 100?",
    plan=[
        "Compute the accuracy of a baseline that never predicts a nine.",
        "Count the true nines, and how many are detected in held-out folds.",
        'That proportion is the recall, which `scoring="recall"` gives.',
    ],
    tolerance={"honest": 0.04},
    moral="Nine digits in ten are not nines, so the majority-class baseline has an accuracy of "
    "90%. The accuracy was computed correctly, but the client asked for the recall.",
)
def audit_post_office() -> dict[str, Any]:
    from sklearn.decomposition import PCA
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA
    from sklearn.model_selection import StratifiedKFold, cross_val_score
    from sklearn.pipeline import make_pipeline

    from helpers import datasets

    X_digits, y_digits = datasets.digits()
    nine_detector = make_pipeline(PCA(n_components=5), LDA())
    cv = StratifiedKFold(n_splits=5, shuffle=True, random_state=0)
    corrected_score = cross_val_score(
        nine_detector, X_digits, y_digits == 9, cv=cv, scoring="recall"
    ).mean()
    return {"flaw": "wrong measure", "honest": corrected_score}


def _score_nine_detector(scoring: str) -> dict[str, Any]:
    from sklearn.decomposition import PCA
    from sklearn.pipeline import make_pipeline

    from helpers import datasets

    X_digits, y_digits = datasets.digits()
    return {
        "honest": compute_cv_score(
            make_pipeline(PCA(n_components=5), create_lda()), X_digits, y_digits == 9, scoring
        )
    }


@audit_post_office.mistake(
    REPORTED_ESTIMATE_HINT + "What is the accuracy of a baseline that never predicts a nine?"
)
def report_accuracy() -> dict[str, Any]:
    return _score_nine_detector("accuracy")


@audit_post_office.mistake(
    "That is about the balanced accuracy, the mean of the sensitivity and the "
    "specificity. The client asked about the nines alone."
)
def report_balanced_accuracy() -> dict[str, Any]:
    return _score_nine_detector("balanced_accuracy")


@audit_post_office.mistake(
    "That is about the precision: the proportion of predicted nines that are nines. The "
    "client asked what proportion of the true nines are detected."
)
def report_precision() -> dict[str, Any]:
    return _score_nine_detector("precision")


@register_audit(
    hint="For each step, ask what it estimates, and from which observations. Then test your "
    "suspicion.",
    plan=[
        "Rank one observation alone. Do its ranks depend on the others?",
        "Permute the labels and rerun the report. Leakage would keep the score high.",
        'Fit the pipeline on these data, and test it on `datasets.khan("test")`.',
    ],
    tolerance={"honest": 0.05},
    moral="Each observation is ranked separately, so that step estimates nothing, and feature "
    "selection is inside the cross-validation. A high score calls for a check, but does "
    "not prove a flaw. Nor do 63 samples, most of them cell lines, prove that the error "
    "rate is zero.",
)
def audit_hospital() -> dict[str, Any]:
    from sklearn.decomposition import PCA
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA
    from sklearn.feature_selection import SelectKBest
    from sklearn.model_selection import StratifiedKFold, cross_val_score
    from sklearn.pipeline import make_pipeline

    from helpers import datasets

    genes, tumour = datasets.khan("train")
    ranks = genes.rank(axis=1).to_numpy()  # Each observation is ranked separately.
    gene_pipeline = make_pipeline(SelectKBest(k=50), PCA(n_components=5), LDA())
    cv = StratifiedKFold(n_splits=5, shuffle=True, random_state=0)
    corrected_score = cross_val_score(gene_pipeline, ranks, tumour, cv=cv).mean()
    return {"flaw": "none", "honest": corrected_score}


@audit_hospital.mistake(
    "One step does precede the cross-validation. But does it estimate anything from other "
    "observations, or from the labels? Move it inside, and see whether the score changes."
)
def diagnose_leakage_in_ranking() -> dict[str, Any]:
    return {"flaw": "fitted before the split"}


@audit_hospital.mistake(
    "It does select the best 50 of many genes. On which observations are they selected, "
    "and on which is the selection tested?"
)
def diagnose_selection_bias() -> dict[str, Any]:
    return {"flaw": "best of many"}
