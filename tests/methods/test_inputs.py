"""Inputs with labels, masks and missing values, and use in meta-estimators."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import ensemble, feature_selection, multiclass
from sklearn.calibration import CalibratedClassifierCV
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from helpers import LDA, PCA, QDA, DropConstant, DropCorrelated, DropDuplicates, compare, datasets
from helpers._numerics import correlation

X, y = datasets.iris()
SELECTOR_CLASSES = [DropConstant, DropDuplicates, DropCorrelated]
parametrize_classifiers = pytest.mark.parametrize("model_class", [LDA, QDA])


def call_estimator(model, X):
    return model.predict(X) if isinstance(model, QDA) else model.transform(X)


def measure_peak_bytes(function):
    tracemalloc.start()
    function()
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak_bytes


@parametrize_classifiers
@pytest.mark.parametrize("container_type", [dict, pd.Series])
@pytest.mark.parametrize("classes", [["a", "b", "c"], [0, 1, 2], [1, 5, 10]])
def test_named_priors_are_matched_by_label(model_class, container_type, classes):
    labels = np.repeat(classes, 50)
    priors = container_type(dict(zip(classes[::-1], [0.7, 0.2, 0.1])))
    assert_allclose(model_class(priors=priors).fit(X, labels).priors_, [0.1, 0.2, 0.7])
    invalid_priors = container_type({classes[0]: 0.5, classes[1]: 0.3, "z": 0.2})
    with pytest.raises(ValueError, match="priors name.*'z'"):
        model_class(priors=invalid_priors).fit(X, labels)


def test_unnamed_priors_are_matched_by_position():
    assert_allclose(LDA(priors=pd.Series([0.1, 0.2, 0.7])).fit(X, y).priors_, [0.1, 0.2, 0.7])


@pytest.mark.parametrize("model_class", [PCA, LDA, QDA])
@pytest.mark.parametrize(
    "X_missing",
    [
        np.ma.masked_equal(X.to_numpy(), 7.9),
        list(np.ma.masked_equal(X.to_numpy(), 7.9)),
        X.astype("Float64").mask(X == 7.9),
        X.astype(object).mask(X == 7.9, pd.NA),
    ],
)
def test_masked_or_missing_value_raises(model_class, X_missing):
    with pytest.raises(ValueError, match="missing.*row 131"):
        model_class().fit(X_missing, y)
    X_complete = X if isinstance(X_missing, pd.DataFrame) else np.ma.array(X)
    with pytest.raises(ValueError, match="missing.*row 131"):
        call_estimator(model_class().fit(X_complete, y), X_missing)


def test_selectors_treat_masked_value_as_missing():
    X_masked = np.ma.masked_equal([[1, 7], [-999, 7], [3, -999]], -999)
    assert_allclose(DropConstant().fit_transform(X_masked), [[1], [np.nan], [3]])


@pytest.mark.parametrize(
    "labels",
    [
        *[[*y[:-1], missing_value] for missing_value in (np.nan, None, pd.NA)],
        pd.Series([*y[:-1], None], dtype="category"),
        pd.array([0, 1] * 74 + [0, None], dtype="Int64"),
        np.ma.masked_equal([0, 1] * 74 + [0, -1], -1),
    ],
)
def test_missing_label_raises(labels):
    for function in (LDA().fit, QDA().fit, lambda X, y: compare({}, X, y)):
        with pytest.raises(ValueError, match="row 149 has no label"):
            function(X, labels)


def test_integer_column_names_are_preserved():
    X_spectra = X.set_axis([400, 410, 420, 430], axis=1)
    selector = DropCorrelated().set_output(transform="pandas").fit(X_spectra)
    assert selector.dropped_["match"].to_dict() == {420: 400, 430: 400}
    assert list(selector.transform(X_spectra)) == ["400", "410"]
    with pytest.raises(ValueError, match="columns 420, 430"):
        PCA().fit(X_spectra.mask(X_spectra == 1.9))


@pytest.mark.parametrize("model_class", [PCA, LDA, QDA, *SELECTOR_CLASSES])
def test_reordered_integer_columns_raise(model_class):
    X_spectra = X.set_axis([400, 410, 420, 430], axis=1)
    with pytest.raises(ValueError, match="same order"):
        call_estimator(model_class().fit(X_spectra, y), X_spectra.iloc[:, ::-1])


@pytest.mark.parametrize("model_class", [PCA, LDA, QDA, *SELECTOR_CLASSES])
def test_failed_refit_resets_estimator(model_class):
    model = model_class().fit(X, y)
    with pytest.raises(ValueError, match="infinity"):
        model.fit(X * np.inf, y)
    assert [name for name in vars(model) if name.endswith("_")] == []
    assert not hasattr(model, "coef_")
    for function in (check_is_fitted, lambda model: call_estimator(model, X)):
        with pytest.raises(NotFittedError):
            function(model)


@pytest.mark.parametrize("start_index", [0, 50])
def test_lda_coefficients_reproduce_decision_function(start_index):
    lda = LDA().fit(X[start_index:], y[start_index:])
    expected = lda.decision_function(X).reshape(len(X), -1)
    assert_allclose(X.to_numpy() @ lda.coef_.T + lda.intercept_, expected, atol=1e-9)


@pytest.mark.parametrize(
    "selector",
    [
        feature_selection.RFE(LDA(), n_features_to_select=1),
        feature_selection.SelectFromModel(LDA(), max_features=1),
        feature_selection.SequentialFeatureSelector(QDA(), n_features_to_select=1, cv=2),
    ],
)
def test_sklearn_selector_finds_informative_feature(selector):
    features = np.random.default_rng(0).normal(size=(150, 3))
    features[:, 1] += np.repeat([0, 3, 6], 50)
    assert selector.fit(features, y).get_support(indices=True).tolist() == [1]


@parametrize_classifiers
@pytest.mark.parametrize(
    "make_meta_estimator",
    [
        lambda model: ensemble.BaggingClassifier(model, 3, random_state=0),
        lambda model: ensemble.VotingClassifier([("model", model)], voting="soft"),
        lambda model: ensemble.StackingClassifier([("model", model)], LDA(shrinkage=0.1), cv=2),
        multiclass.OneVsOneClassifier,
        CalibratedClassifierCV,
    ],
)
def test_meta_estimators_accept_the_classifiers(model_class, make_meta_estimator):
    assert make_meta_estimator(model_class()).fit(X, y).score(X, y) > 0.85


@pytest.mark.parametrize("missing_rate", [0, 0.2])
def test_blockwise_correlations_match_pandas(missing_rate, monkeypatch):
    monkeypatch.setattr(correlation, "MAX_PAIRS_PER_BLOCK", 30)
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(30, 10))).mask(rng.random((30, 10)) < missing_rate)
    actual = correlation.iter_correlations([correlation.read_column(table[j]) for j in table])
    expected = table.corr().to_numpy()[np.tril_indices(10, -1)]
    assert_allclose(np.concatenate(list(actual)), expected, atol=1e-11)


@pytest.mark.parametrize(
    "model", [PCA(), LDA(shrinkage="auto"), QDA(shrinkage=0.1), DropCorrelated()]
)
def test_fit_memory_is_bounded_on_wide_data(model):
    X_wide = np.random.default_rng(0).normal(size=(60, 3000))
    assert measure_peak_bytes(lambda: model.fit(X_wide, np.arange(60) % 20)) < 3000**2 * 8 / 3


def test_qda_fits_ill_conditioned_class():
    rng = np.random.default_rng(0)
    X_aligned, labels = rng.normal(size=(80, 2)), np.repeat([0, 1], 40)
    X_aligned[:40, 1] *= 1e-8
    X_rotated = X_aligned @ [[0.6, 0.8], [-0.8, 0.6]]
    expected = QDA().fit(X_aligned, labels).decision_function(X_aligned[:40])
    assert_allclose(
        QDA().fit(X_rotated, labels).decision_function(X_rotated[:40]), expected, rtol=1e-6
    )
