import nbclient
import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    GroupShuffleSplit,
    KFold,
    LeaveOneGroupOut,
    LeaveOneOut,
    LeavePGroupsOut,
    RepeatedKFold,
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
)
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers import LDA, datasets
from helpers.compare import (
    BASELINE,
    FIT_ERROR_COLUMN,
    compare,
    first_fold,
    fold_scores,
    head_to_head,
    summarise,
)

X, y = datasets.wine()
MODELS = {"LDA": LinearDiscriminantAnalysis(), "1-NN": KNeighborsClassifier(1)}


@pytest.mark.parametrize("scoring", [None, "accuracy", "roc_auc_ovr"])
def test_scores_match_cross_val_score(scoring):
    metric = scoring or "balanced_accuracy"
    splitter = StratifiedKFold(5, shuffle=True, random_state=0)
    expected = cross_val_score(MODELS["1-NN"], X, y, cv=splitter, scoring=metric)
    scores = fold_scores(MODELS, X, y, scoring=scoring)
    summary = compare(MODELS, X, y, scoring=scoring)
    np.testing.assert_allclose(scores["1-NN"], expected)
    np.testing.assert_allclose(
        summary.loc["1-NN"], [expected.mean(), expected.std(ddof=1), expected.min(), expected.max()]
    )
    assert list(summary.index) == [BASELINE, "LDA", "1-NN"]
    assert summary.columns.name == f"{metric.replace('_', ' ')}, 5 folds"
    pd.testing.assert_frame_equal(summarise(scores), summary)
    assert not hasattr(MODELS["LDA"], "classes_")


@pytest.mark.parametrize("groups", [None, np.arange(len(X)) // 4])
def test_first_fold_matches_fold_scores(groups):
    train, test = first_fold(X, y, groups)
    model = KNeighborsClassifier(1).fit(X.iloc[train], y.iloc[train])
    scores = fold_scores(MODELS, X, y, groups=groups, scoring="accuracy")
    assert model.score(X.iloc[test], y.iloc[test]) == scores.loc[1, "1-NN"]


def test_majority_classifier_scores_at_baseline():
    assert compare({}, X, np.arange(len(X)) < 10).loc[BASELINE, "mean"] == 0.5


def test_pipeline_is_refitted_per_fold():
    noise = np.random.default_rng(0).normal(size=(100, 70))
    model = make_pipeline(LinearDiscriminantAnalysis(), KNeighborsClassifier())
    assert compare({"model": model}, noise, [0, 1] * 50).loc["model", "mean"] < 0.65


def test_failed_fit_reports_cause_and_nan_score():
    # The first three training sets have 142 rows, and the last two 143.
    summary = compare({"greedy": KNeighborsClassifier(143, algorithm="kd_tree"), **MODELS}, X, y)
    assert "n_neighbors" in summary.loc["greedy", FIT_ERROR_COLUMN]
    assert summary.loc["greedy"].drop(FIT_ERROR_COLUMN).isna().all()
    assert summary.loc["LDA", "mean"] > 0.95
    assert summary.loc["LDA", FIT_ERROR_COLUMN] == ""


def test_small_classes_reduce_fold_count_or_are_excluded():
    labels = y.copy()
    labels[:3], labels[3] = "rare", "lone"
    summary = compare(MODELS, X, labels)
    assert summary.columns.name == "balanced accuracy, 3 folds (untested classes left out: lone)"
    assert summary.loc[BASELINE, "mean"] == 0.25


@pytest.mark.parametrize("cv", [None, LeaveOneGroupOut()])
def test_train_and_test_groups_are_disjoint(cv):
    groups = np.arange(20).repeat(5)
    labels = groups % 2  # Each group's nearest other groups are of the other class.
    features = groups[:, None].astype(float)
    models = {"1-NN": KNeighborsClassifier(1)}
    assert compare(models, features, labels).loc["1-NN", "mean"] == 1
    assert compare(models, features, labels, cv=cv, groups=groups).loc["1-NN", "mean"] < 0.5


@pytest.mark.parametrize("dtype", ["category", "object", "Int64", "float64"])
def test_scores_are_invariant_to_label_dtype_and_index(dtype):
    codes = pd.Series(y.factorize()[0], index=y.index[::-1])
    pd.testing.assert_frame_equal(compare(MODELS, X, codes.astype(dtype)), compare(MODELS, X, y))


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"y": y.where(y.index > 1)}, "no label in 2"),
        ({"y": X["alcohol"]}, "measurements"),
        ({"y": ["a"] * len(X)}, "two classes"),
        ({"y": y[:10]}, "inconsistent"),
        ({"y": X}, "one label per row"),
        ({"cv": 1}, "2 or more"),
        ({"groups": [0] * len(X)}, "one group"),
        ({"scoring": "acuracy"}, "acuracy"),
        ({"models": {BASELINE: MODELS["LDA"]}}, "taken"),
    ],
)
def test_invalid_input_raises_with_cause(overrides, message):
    with pytest.raises(ValueError, match=message):
        compare(**{"models": MODELS, "X": X, "y": y, **overrides})


def test_progress_is_shown_only_on_request(capsys):
    compare(MODELS, X, y)
    assert capsys.readouterr() == ("", "")
    compare(MODELS, X, y, progress=True)
    assert "0/15" in capsys.readouterr().err


def test_progress_bar_clears_notebook_output():
    source = (
        "from helpers.compare import compare\n"
        "table = compare({}, [[0]] * 10, [0, 1] * 5, progress=True)"
    )
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    nbclient.execute(notebook)
    assert [output.get("data") for output in notebook.cells[0].outputs] == [{}]


def test_head_to_head_counts_folds_and_ignores_rounding():
    scores = pd.DataFrame({"a": [0.1 + 0.2, 0.9, 0.5, 0.8], "b": [0.3, 0.5, 0.6, 0.7]})
    assert head_to_head(scores, "a").loc["b"].tolist() == pytest.approx([0.1, 2, 1, 1])


def make_grouped_data(*group_counts, rows_per_group=4):
    """Return noise features in groups that each have one class."""
    labels = np.repeat(np.arange(len(group_counts)), np.array(group_counts) * rows_per_group)
    noise = np.random.default_rng(0).normal(size=(len(labels), 2))
    return noise, labels, np.arange(len(labels)) // rows_per_group


@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
@pytest.mark.parametrize("group_counts", [(3, 3), (8, 2), (4, 3, 2), (3, 3, 1)])
@pytest.mark.parametrize(
    "cv",
    [
        None,
        LeaveOneOut(),
        LeaveOneGroupOut(),
        KFold(4),
        LeavePGroupsOut(2),
        RepeatedKFold(n_splits=6, n_repeats=2, random_state=0),
        GroupShuffleSplit(15, test_size=2, random_state=0),
    ],
)
def test_baseline_score_is_reciprocal_of_class_count(group_counts, cv):
    noise, labels, groups = make_grouped_data(*group_counts, rows_per_group=2)
    scores = fold_scores({}, noise, labels, cv=cv, groups=groups)
    np.testing.assert_allclose(scores[BASELINE], 1 / len(group_counts))


@pytest.mark.parametrize("splitter", [LeaveOneOut(), KFold(7)])
def test_pooled_folds_match_overall_balanced_accuracy(splitter):
    noise, labels, _ = make_grouped_data(5, 3, rows_per_group=3)
    splits = list(splitter.split(noise))
    y_pred = cross_val_predict(MODELS["1-NN"], noise, labels, cv=splits)
    scores = fold_scores({"1-NN": MODELS["1-NN"]}, noise, labels, cv=iter(splits))
    summary = summarise(scores)
    assert summary.loc["1-NN", "mean"] == pytest.approx(balanced_accuracy_score(labels, y_pred))
    assert scores["1-NN"].between(0, 1).all()
    assert f"{len(splits)} folds pooled into {len(scores)}" in summary.columns.name


@pytest.mark.parametrize("scoring", ["roc_auc", "recall_macro", "accuracy"])
def test_other_metrics_handle_folds_with_missing_class(scoring):
    noise, labels, groups = make_grouped_data(3, 3)
    X_separated = noise + 20 * labels[:, None]
    summary = compare(
        MODELS, X_separated, labels, cv=LeaveOneGroupOut(), groups=groups, scoring=scoring
    )
    assert summary["mean"].tolist() == [0.5, 1, 1]


def test_groups_are_routed_to_nested_search():
    noise, labels, groups = make_grouped_data(5, 5)
    inner_cv = GroupKFold(2)
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 3]}, cv=inner_cv)
    models = {"bare": search, "scaled": make_pipeline(StandardScaler(), search), **MODELS}
    summary = compare(models, noise + 20 * labels[:, None], labels, cv=2, groups=groups)
    assert summary["mean"].tolist() == [0.5, 1, 1, 1, 1]


def test_interval_labels_are_accepted():
    assert compare(MODELS, X, pd.qcut(X["proline"], 3)).loc["1-NN", "mean"] > 0.9


def test_head_to_head_ignores_unfitted_model():
    scores = pd.DataFrame({"a": [0.9, 0.8], "b": np.nan})
    assert head_to_head(scores, "a").loc["b", ["wins", "ties", "loses"]].sum() == 0


@pytest.mark.parametrize("metric", ["f1", "precision"])
def test_leave_one_out_scores_all_predictions_together(metric):
    labels = np.repeat([0, 1], [20, 14])
    features = np.random.default_rng(3).normal(size=(34, 2)) + 0.7 * labels[:, None]
    y_pred = cross_val_predict(LDA(), features, labels, cv=LeaveOneOut())
    expected = getattr(metrics, f"{metric}_score")(labels, y_pred, average="macro")
    summary = compare({"LDA": LDA()}, features, labels, cv=LeaveOneOut(), scoring=f"{metric}_macro")
    assert summary.loc["LDA", "mean"] == pytest.approx(expected)
