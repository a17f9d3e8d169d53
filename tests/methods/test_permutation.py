import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import LeaveOneOut, RepeatedStratifiedKFold, ShuffleSplit

from helpers import LDA, datasets, run_permutation_test
from helpers._numerics import batched_lda
from helpers.permutation import permute_labels


def simulate_classes(class_sizes, feature_count, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(np.arange(len(class_sizes)), class_sizes))
    X = rng.normal(size=(len(y), feature_count)) + rng.normal(size=(len(y), 1)) + 0.5 * y[:, None]
    return (X + 1000) * rng.lognormal(0, 3, feature_count), y


def refit_and_score(X, y, folds, make_model):
    y_true, y_pred = [], []
    for train, test in folds:
        class_count = len(np.unique(y[train]))
        model = make_model(priors=np.full(class_count, 1 / class_count)).fit(X[train], y[train])
        y_true.extend(y[test])
        y_pred.extend(model.predict(X[test]))
    return balanced_accuracy_score(y_true, y_pred)


@pytest.mark.parametrize(
    ("feature_count", "shrinkage"),
    [(1, None), (5, None), (5, 0.3), (5, "auto"), (80, 0.1), (80, "auto")],
)
@pytest.mark.parametrize(
    "cv",
    [
        None,
        RepeatedStratifiedKFold(n_splits=2, n_repeats=2, random_state=0),
        ShuffleSplit(2, train_size=0.4, test_size=0.5, random_state=0),
    ],
    ids=["default", "repeated", "subsampled"],
)
def test_scores_match_refitted_lda(feature_count, shrinkage, cv):
    X, y = simulate_classes([25, 15, 12], feature_count)
    result = run_permutation_test(X, y, cv=cv, n_permutations=4, shrinkage=shrinkage)
    expected = [
        refit_and_score(
            X, labels, result.folds, lambda priors: LDA(priors=priors, shrinkage=shrinkage)
        )
        for labels in [y, *permute_labels(y, n_permutations=4)]
    ]
    assert_allclose([result.score, *result.null_scores], expected)


def test_leave_one_out_predictions_match_sklearn():
    X, y = (pandas_object.to_numpy() for pandas_object in datasets.iris())
    result = run_permutation_test(X, y, cv=LeaveOneOut(), n_permutations=19)
    model = LinearDiscriminantAnalysis(priors=np.full(3, 1 / 3))
    for (train, test), y_pred in list(zip(result.folds, result.predictions))[60:90]:
        assert_array_equal(y_pred, model.fit(X[train], y[train]).predict(X[test]))
    assert (result.score, result.p_value) == pytest.approx((0.98, 1 / 20))


def test_null_scores_handle_class_absent_from_training_fold():
    X, y = simulate_classes([10, 10, 2], 2)
    result = run_permutation_test(X, y, n_permutations=20)
    expected = [
        refit_and_score(X, labels, result.folds, LDA)
        for labels in permute_labels(y, n_permutations=20)
    ]
    assert_allclose(result.null_scores, expected)


def test_scores_are_invariant_to_redundant_columns_and_batch_size(monkeypatch):
    X, y = simulate_classes([20, 30], 3)
    expected = run_permutation_test(X, y, n_permutations=30).null_scores
    monkeypatch.setattr(batched_lda, "MAX_BATCH_ELEMENTS", 700)
    X_redundant = np.c_[X, X[:, 0] + X[:, 1], np.ones(len(X))]
    assert_allclose(run_permutation_test(X_redundant, y, n_permutations=30).null_scores, expected)


def test_p_value_is_bounded_by_group_assignment_count():
    X, _ = simulate_classes([60], 2)
    groups = np.repeat(np.arange(6), 10)
    y = groups // 3
    result = run_permutation_test(X + 50 * X.std(axis=0) * y[:, None], y, groups=groups, cv=3)
    assert result.score == 1
    assert result.p_value == pytest.approx(2 / 20, abs=0.03)  # 2 of the 20 assignments tie.


@given(st.integers(0, 100), st.booleans())
def test_permute_labels_preserves_groups_and_strata(seed, is_stratified):
    rng = np.random.default_rng(seed)
    groups = rng.permutation(np.r_[np.arange(12), rng.integers(12, size=30)])
    y, strata = groups % 3, groups // 6 if is_stratified else None
    permuted_labels = permute_labels(y, groups, strata, 20, seed)
    group_labels = permuted_labels[:, np.unique(groups, return_index=True)[1]]
    assert_array_equal(permuted_labels, group_labels[:, groups])
    assert (permuted_labels != y).any()
    for block in np.split(group_labels, 2 if is_stratified else 1, axis=1):
        assert (np.sort(block) == np.repeat([0, 1, 2], block.shape[1] // 3)).all()


def test_permute_labels_shuffles_within_mixed_groups():
    groups, y = np.tile([0, 1, 2], 4), np.array(list("aacaacbdcbdd"))
    permuted_labels = permute_labels(y, groups, n_permutations=20)
    assert (permuted_labels != y).any()
    for group in range(3):
        assert (np.sort(permuted_labels[:, groups == group]) == np.sort(y[groups == group])).all()


@pytest.mark.parametrize(
    ("feature_count", "options", "message"),
    [
        (2, {"n_permutations": 0}, "n_permutations must be a positive integer; got 0"),
        (2, {"shrinkage": 2}, "shrinkage must be"),
        (40, {}, 'singular. Set shrinkage="auto"'),
    ],
)
def test_invalid_input_raises_with_cause(feature_count, options, message):
    with pytest.raises(ValueError, match=message):
        run_permutation_test(*simulate_classes([10, 10], feature_count), **options)
