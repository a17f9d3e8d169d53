"""The counselling service, the archive, the field station and the call centre."""

from typing import Any

import numpy as np

from helpers.exercises.the_audit.registry import (
    REPORTED_ESTIMATE_HINT,
    compute_cv_score,
    create_lda,
    register_audit,
)


@register_audit(
    hint="Consider one held-out observation. Which training observations are nearest to it?",
    plan=[
        "Count the duplicate rows in the table that the model receives.",
        "Split the original `survey` into folds, with each person once.",
        "In each fold, oversample only the training set. Fit, and test on the rest.",
    ],
    tolerance={"honest": 0.04},
    moral="Each observation of the minority class had duplicates in the training set, and they "
    "were its nearest neighbours. Oversampling is part of fitting, so it belongs inside "
    "each fold.",
)
def audit_counsellors() -> dict[str, Any]:
    import numpy as np
    from sklearn.metrics import balanced_accuracy_score
    from sklearn.model_selection import StratifiedKFold
    from sklearn.neighbors import KNeighborsClassifier

    from helpers import datasets

    survey = datasets.big_five().dropna()
    X_survey, is_positive = survey.filter(regex="^[ACEO]").to_numpy(), survey["N4"].to_numpy() == 6
    fold_scores = []
    for train_indices, test_indices in StratifiedKFold(
        n_splits=5, shuffle=True, random_state=0
    ).split(X_survey, is_positive):
        repeated_indices = np.repeat(train_indices, np.where(is_positive[train_indices], 10, 1))
        model = KNeighborsClassifier().fit(
            X_survey[repeated_indices], is_positive[repeated_indices]
        )
        fold_scores.append(
            balanced_accuracy_score(
                is_positive[test_indices], model.predict(X_survey[test_indices])
            )
        )
    return {"flaw": "copied rows", "honest": np.mean(fold_scores)}


def _score_oversampled_knn(repeat_count: int) -> dict[str, Any]:
    from sklearn.neighbors import KNeighborsClassifier

    from helpers import datasets

    survey = datasets.big_five().dropna()
    oversampled_survey = survey.loc[
        survey.index.repeat(np.where(survey["N4"] == 6, repeat_count, 1))
    ]
    X, y = oversampled_survey.filter(regex="^[ACEO]"), oversampled_survey["N4"] == 6
    return {"honest": compute_cv_score(KNeighborsClassifier(), X, y, "balanced_accuracy")}


@audit_counsellors.mistake(REPORTED_ESTIMATE_HINT + "Is each held-out person new to the model?")
def oversample_before_split() -> dict[str, Any]:
    return _score_oversampled_knn(10)


@audit_counsellors.mistake(
    "That is about the score without oversampling: a valid estimate, but for another "
    "method. Keep the step, and apply it to each fold's training set alone."
)
def omit_oversampling() -> dict[str, Any]:
    return _score_oversampled_knn(1)


@audit_counsellors.mistake(
    "Close: one step does come too early. But it estimates no parameters. What does it do?"
)
def diagnose_preprocessing_leakage() -> dict[str, Any]:
    return {"flaw": "fitted before the split"}


@audit_counsellors.mistake("Close, but these rows are more than related. Where do they come from?")
def diagnose_group_leakage() -> dict[str, Any]:
    return {"flaw": "related rows"}


@register_audit(
    hint="An estimate can also be too low. Does the first column of the test scores measure "
    "the same direction as the first column of the training scores?",
    plan=[
        "Fit one PCA on each half, and compare their components.",
        "Fit PCA on the training set, and only `transform` the test set with it.",
    ],
    tolerance={"honest": 0.025},
    moral="The second `fit_transform` found a different basis, with components rotated, "
    "reordered or reversed in sign. LDA was fitted in one basis and tested in another. A "
    "pipeline prevents this: it calls only `transform` on new data.",
)
def audit_archive() -> dict[str, Any]:
    from sklearn.decomposition import PCA
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA
    from sklearn.model_selection import train_test_split
    from sklearn.pipeline import make_pipeline

    from helpers import datasets

    X_digits, y_digits = datasets.digits()
    X_train, X_test, y_train, y_test = train_test_split(
        X_digits, y_digits, test_size=0.5, stratify=y_digits, random_state=0
    )
    corrected_score = (
        make_pipeline(PCA(n_components=20), LDA()).fit(X_train, y_train).score(X_test, y_test)
    )
    return {"flaw": "refitted on new rows", "honest": corrected_score}


@audit_archive.mistake(REPORTED_ESTIMATE_HINT + "Is it likely that 20 components lose so much?")
def refit_pca_on_test_set() -> dict[str, Any]:
    from sklearn.decomposition import PCA
    from sklearn.model_selection import train_test_split

    from helpers import datasets

    X, y = datasets.digits()
    X_train, X_test, y_train, y_test = train_test_split(
        X, y, test_size=0.5, stratify=y, random_state=0
    )
    model = create_lda().fit(PCA(n_components=20).fit_transform(X_train), y_train)
    return {"honest": model.score(PCA(n_components=20).fit_transform(X_test), y_test)}


@audit_archive.mistake(
    "The split does come first, and LDA is not fitted on the test set. But how many times "
    "is PCA fitted?"
)
def diagnose_leakage_in_pca() -> dict[str, Any]:
    return {"flaw": "fitted before the split"}


@audit_archive.mistake("The pixels all share one unit, so PCA has no need of scaling here.")
def diagnose_unscaled_pixels() -> dict[str, Any]:
    return {"flaw": "unscaled columns"}


@register_audit(
    hint="Fitting LDA is deterministic. So what changes from run to run?",
    plan=[
        "Look at all 40 accuracies, and not only at the one reported.",
        "Each is a noisy estimate from 20 birds. Take their mean, or cross-validate.",
    ],
    tolerance={"honest": 0.04},
    moral="Every run used the same method, and the seed only chose the split. The maximum of 40 "
    "noisy estimates is optimistically biased: this is selection bias.",
)
def audit_field_station() -> dict[str, Any]:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA
    from sklearn.model_selection import ShuffleSplit, cross_val_score

    from helpers import datasets

    penguins = datasets.penguins().dropna().query("species == 'Adelie'")
    splits = ShuffleSplit(n_splits=40, test_size=20, random_state=0)
    fold_scores = cross_val_score(LDA(), penguins[["flipper length"]], penguins["sex"], cv=splits)
    return {"flaw": "best of many", "honest": fold_scores.mean()}


@audit_field_station.mistake(REPORTED_ESTIMATE_HINT + "How did the other 39 runs do?")
def report_maximum_accuracy() -> dict[str, Any]:
    from sklearn.model_selection import ShuffleSplit, cross_val_score

    from helpers import datasets

    penguins = datasets.penguins().dropna().query("species == 'Adelie'")
    splits = [
        next(ShuffleSplit(1, test_size=20, random_state=n).split(penguins)) for n in range(40)
    ]
    fold_scores = cross_val_score(
        create_lda(), penguins[["flipper length"]], penguins["sex"], cv=splits
    )
    return {"honest": fold_scores.max()}


@audit_field_station.mistake(
    "Accuracy suits this question, because the classes are balanced. Which of the "
    "accuracies is reported?"
)
def diagnose_wrong_metric() -> dict[str, Any]:
    return {"flaw": "wrong measure"}


@register_audit(
    hint="Who will be speaking when the model is in use? Who is speaking in a held-out fold?",
    plan=[
        "Count the speakers, and the observations per speaker.",
        "Hold out whole speakers: `LeaveOneGroupOut`, with `groups=`.",
    ],
    tolerance={"honest": 0.08},  # The published split of the speakers gives 0.47.
    moral="Each speaker said each word six times, so shuffled folds test on speakers who are in "
    "the training set. That estimates the accuracy for these 15 people. For new callers, "
    "use grouped cross-validation.",
)
def audit_call_centre() -> dict[str, Any]:
    import pandas as pd
    from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis as QDA
    from sklearn.model_selection import LeaveOneGroupOut, cross_val_score

    from helpers import datasets

    subsets = zip(datasets.vowels("train"), datasets.vowels("test"))
    X_vowels, y_vowels, speakers = [pd.concat(pair) for pair in subsets]
    corrected_score = cross_val_score(
        QDA(), X_vowels, y_vowels, groups=speakers, cv=LeaveOneGroupOut()
    ).mean()
    return {"flaw": "related rows", "honest": corrected_score}


@audit_call_centre.mistake(
    REPORTED_ESTIMATE_HINT + "Are the held-out speakers as new as a caller will be?"
)
def ignore_speaker_groups() -> dict[str, Any]:
    import pandas as pd
    from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

    from helpers import datasets

    X_vowels, y_vowels, _ = map(pd.concat, zip(datasets.vowels("train"), datasets.vowels("test")))
    return {"honest": compute_cv_score(QuadraticDiscriminantAnalysis(), X_vowels, y_vowels)}


@audit_call_centre.mistake("Close, but no row is an exact copy. What do the similar ones share?")
def diagnose_duplicates() -> dict[str, Any]:
    return {"flaw": "copied rows"}
