"""LDA and QDA against the formulas, scikit-learn and R, and on degenerate inputs."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import log_softmax
from scipy.stats import multivariate_normal
from sklearn import discriminant_analysis
from sklearn.covariance import ledoit_wolf_shrinkage

from helpers import LDA, QDA, datasets

parametrize_classifiers = pytest.mark.parametrize("model_class", [LDA, QDA])
seeds = st.integers(0, 2**32)


def make_classes(seed=0, class_sizes=(40, 25, 15), p=4):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(np.arange(len(class_sizes)), class_sizes))
    noise = rng.normal(size=(len(y), p)) * rng.uniform(0.5, 2, (len(class_sizes), p))[y]
    return noise + noise[:, :1] * 0.5 + rng.normal(size=(len(class_sizes), p))[y], y


def compute_reference_log_posteriors(X, y, X_test, pooling, shrinkage):
    class_samples = [X[y == k] for k in np.unique(y)]
    S_W = sum((len(X_class) - 1) * np.cov(X_class.T) for X_class in class_samples)
    pooled_covariance = S_W / (len(X) - len(class_samples))
    shrinkage_target, scores = np.diag(pooled_covariance.diagonal()), []
    for X_class in class_samples:
        covariance = (1 - pooling) * np.cov(X_class.T) + pooling * pooled_covariance
        covariance = (1 - shrinkage) * covariance + shrinkage * shrinkage_target
        distribution = multivariate_normal(X_class.mean(axis=0), covariance)
        scores.append(distribution.logpdf(X_test) + np.log(len(X_class)))
    return log_softmax(scores, axis=0).T


@given(seeds, st.sampled_from([2, 9, 30, 100]), st.floats(0, 1), st.floats(0.01, 1))
def test_regularized_log_posteriors_match_reference(seed, p, pooling, shrinkage):
    X, y = make_classes(seed, p=p)
    X_test = np.random.default_rng(seed).normal(size=(5, p))
    for model, pooling_weight in [
        (LDA(shrinkage=shrinkage), 1),
        (QDA(shrinkage=shrinkage, pooling=pooling), pooling),
    ]:
        expected = compute_reference_log_posteriors(X, y, X_test, pooling_weight, shrinkage)
        assert_allclose(model.fit(X, y).predict_log_proba(X_test), expected, rtol=1e-7, atol=1e-8)


@given(seeds, st.floats(0, 1))
def test_pooled_log_posteriors_match_reference(seed, pooling):
    X, y = make_classes(seed)
    expected = compute_reference_log_posteriors(X, y, X, pooling, 0)
    assert_allclose(QDA(pooling=pooling).fit(X, y).predict_log_proba(X), expected, atol=1e-8)


@pytest.mark.parametrize("X, y", [datasets.wine(), make_classes(class_sizes=(9000, 4000), p=40)])
def test_predict_proba_matches_sklearn(X, y):
    for model, reference in [
        (LDA(ddof=0), discriminant_analysis.LinearDiscriminantAnalysis()),
        (QDA(ddof=0), discriminant_analysis.QuadraticDiscriminantAnalysis()),
    ]:
        expected = reference.fit(X, y).predict_proba(X)
        assert_allclose(model.fit(X, y).predict_proba(X), expected, atol=1e-9)


def test_lda_axes_match_sklearn_in_high_dimensions():
    rng = np.random.default_rng(0)
    y = np.arange(1500) % 4
    X = rng.normal(size=(1500, 420)) + rng.normal(size=(4, 420))[y]
    model, reference = LDA().fit(X, y), discriminant_analysis.LinearDiscriminantAnalysis().fit(X, y)
    assert_allclose(model.explained_variance_ratio_, reference.explained_variance_ratio_)
    correlations = np.corrcoef(model.transform(X).T, reference.transform(X).T).diagonal(3)
    assert_allclose(np.abs(correlations), 1)


def test_lda_matches_r_on_iris():
    X, species = datasets.iris()
    lda = LDA().fit(X, species)
    expected_scalings = [
        [-0.8293776, -1.5344731, 2.2012117, 2.8104603],
        [-0.0241021, -2.1645212, 0.9319212, -2.8391879],
    ]
    assert_allclose(lda.scalings_.T, expected_scalings, atol=1e-7)
    assert_allclose(lda.explained_variance_ratio_, [0.9912, 0.0088], atol=5e-5)
    assert_allclose(lda.predict_proba(X)[70, 1], 0.2532282, atol=1e-7)


@given(seeds)
def test_lda_scores_have_identity_within_class_covariance(seed):
    X, y = make_classes(seed)
    scores = LDA().fit_transform(X, y)
    residuals = scores - pd.DataFrame(scores).groupby(y).transform("mean").to_numpy()
    assert_allclose(residuals.T @ residuals / (len(X) - 3), np.eye(2), atol=1e-9)
    X_rescaled = X * [-1e6, 1, 1e-5, 3]
    assert_allclose(LDA().fit(X_rescaled[::-1], y[::-1]).transform(X_rescaled), scores, atol=1e-8)


@parametrize_classifiers
@pytest.mark.parametrize("p", [6, 200])
def test_auto_shrinkage_is_ledoit_wolf_on_standardised_residuals(model_class, p):
    X, y = make_classes(p=p)
    residuals = X - pd.DataFrame(X).groupby(y).transform("mean").to_numpy()
    expected = ledoit_wolf_shrinkage(residuals / residuals.std(axis=0), assume_centered=True)
    model = model_class(shrinkage="auto").fit(np.c_[X, np.ones(len(X))], y)
    assert_allclose(model.shrinkage_, expected)


@parametrize_classifiers
@pytest.mark.parametrize("shrinkage", [None, 0.3, "auto"])
@given(seed=seeds, exponents=st.lists(st.integers(-30, 30), min_size=4, max_size=4))
def test_fit_is_invariant_to_scale_offset_and_constant_columns(
    model_class, shrinkage, seed, exponents
):
    X, y = make_classes(seed)
    X_transformed = np.c_[
        (X + [0, 1e8, -2027, 0]) * 10.0 ** np.array(exponents), np.full(len(X), 0.1)
    ]
    expected = model_class(shrinkage=shrinkage).fit(X, y).predict_proba(X)
    actual = model_class(shrinkage=shrinkage).fit(X_transformed, y).predict_proba(X_transformed)
    assert_allclose(actual, expected, atol=1e-6)


@parametrize_classifiers
@pytest.mark.parametrize(("dtype", "offset"), [("f8", 0), ("f8", 1e8), ("f4", 0), ("f4", 300)])
@given(seed=seeds)
def test_fit_is_invariant_to_redundant_columns(model_class, dtype, offset, seed):
    X, y = make_classes(seed)
    X = (X + offset).astype(dtype)
    X_redundant = np.c_[X, X[:, 1], X.sum(axis=1), X[:, 2] * 1.8 + 32]
    expected = model_class().fit(X, y).predict_proba(X)
    tolerance = 1e-3 if dtype == "f4" else 1e-6
    assert_allclose(
        model_class().fit(X_redundant, y).predict_proba(X_redundant), expected, atol=tolerance
    )


@parametrize_classifiers
def test_fit_is_invariant_to_full_one_hot_set_and_duplicates(model_class):
    X, y = make_classes()
    X_one_hot = np.eye(3)[np.arange(len(X)) % 3]
    X_full_rank, X_redundant = np.c_[X, X_one_hot[:, 1:]], np.c_[np.tile(X, 30), X_one_hot]
    expected = model_class().fit(X_full_rank, y).predict_proba(X_full_rank)
    assert_allclose(
        model_class().fit(X_redundant, y).predict_proba(X_redundant), expected, atol=1e-9
    )


@parametrize_classifiers
def test_float32_sum_of_float64_columns_is_redundant(model_class):
    X, y = make_classes()
    X_frame = pd.DataFrame(X).assign(total=X.sum(axis=1).astype("f4")).rename(columns=str)
    expected = model_class().fit(X, y).predict_proba(X)
    assert_allclose(model_class().fit(X_frame, y).predict_proba(X_frame), expected, atol=1e-6)


@parametrize_classifiers
@pytest.mark.parametrize("signal_scale", [1e-4, 1e-7, 1e-10])
def test_nearly_collinear_signal_is_retained(model_class, signal_scale):
    X, y = make_classes()
    X_collinear = np.c_[X[:, :3], X[:, 0] + signal_scale * X[:, 3], X[:, 1]]
    expected = model_class().fit(X, y).predict_proba(X)
    assert_allclose(
        model_class().fit(X_collinear, y).predict_proba(X_collinear), expected, atol=1e-4
    )


@parametrize_classifiers
def test_priors_add_a_constant_to_the_log_odds(model_class):
    X, y = make_classes(class_sizes=(60, 20))
    default_log_odds, equal_prior_log_odds = (
        model_class(priors=priors).fit(X, y).decision_function(X) for priors in (None, [0.5, 0.5])
    )
    assert_allclose(equal_prior_log_odds - default_log_odds, np.log(3))
    assert set(model_class(priors=[0, 1]).fit(X, y).predict(X)) == {1}


def test_lda_predict_proba_is_invariant_to_n_components():
    X, y = make_classes()
    assert_allclose(LDA(1).fit(X, y).predict_proba(X), LDA().fit(X, y).predict_proba(X))


def test_lda_handles_equal_means_and_singleton_class():
    X = [[1, 0], [-1, 0], [0, 1], [0, -1]]
    assert LDA().fit(X, [0, 0, 1, 1]).explained_variance_ratio_ == [0]
    assert LDA().fit([*X, [9, 9]], [0, 0, 0, 0, 1]).predict([[8, 8]]) == [1]


@parametrize_classifiers
def test_zero_within_class_variance_error_names_columns(model_class):
    X, y = make_classes()
    X_frame = pd.DataFrame(X, columns=list("abcd"))
    with pytest.raises(ValueError, match="'code'.*reveals the label"):
        model_class(shrinkage=0.5).fit(X_frame.assign(code=0.1 * y), y)
    with pytest.raises(ValueError, match="columns 'b', 'e' is constant.*shrinkage"):
        model_class().fit(X_frame.assign(e=X_frame["b"] + y), y)


@parametrize_classifiers
@pytest.mark.parametrize("p", [78, 79, 500])
def test_wide_data_error_suggests_shrinkage(model_class, p):
    with pytest.raises(ValueError, match=f"80 rows in 3 classes are too few for {p}.*shrinkage"):
        model_class().fit(*make_classes(p=p))


@pytest.mark.parametrize(
    ("class_size", "make_singular", "cause"),
    [
        (1, lambda rows: rows, "at least 5 rows and has 1"),
        (4, lambda rows: rows, "at least 5 rows and has 4"),
        (9, lambda rows: rows * [1, 1, 0, 1] + 0.1, "zero variance in column 2"),
        (9, lambda rows: rows[:, [0, 1, 2, 0]], "combination of columns 0, 3"),
    ],
)
def test_qda_rejects_singular_class_unless_regularized(class_size, make_singular, cause):
    X, y = make_classes(class_sizes=(40, class_size))
    X[y == 1] = make_singular(X[y == 1])
    labels = np.array(["usual", "odd"])[y]
    with pytest.raises(ValueError, match=f"class 'odd'.*{cause}"):
        QDA().fit(X, labels)
    for regularized_model in (QDA(shrinkage=0.2), QDA(pooling=0.2)):
        assert np.isfinite(regularized_model.fit(X, labels).predict_log_proba(X)).all()


@parametrize_classifiers
@pytest.mark.parametrize(
    "parameters",
    [
        {"priors": [0.5, 0.5]},
        {"priors": [0.5, 0.5, 0.5]},
        {"priors": [1.2, -0.1, -0.1]},
        {"priors": "equal"},
        {"shrinkage": 1.5},
        {"shrinkage": "oas"},
        {"ddof": 2},
    ],
)
def test_invalid_parameter_error_names_parameter(model_class, parameters):
    with pytest.raises(ValueError, match=next(iter(parameters))):
        model_class(**parameters).fit(*make_classes())


@parametrize_classifiers
@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (["a"] * 80, "one class"),
        (pd.Series(["a", "b", None, "a"] * 20), "row 2 has no label"),
        (np.linspace(0, 1, 80), "continuous"),
        (pd.Series(["a", 1] * 40), "mixes text and numbers"),
        ([0, 1], "80 rows"),
    ],
)
def test_invalid_labels_raise(model_class, labels, cause):
    with pytest.raises(ValueError, match=cause):
        model_class().fit(make_classes()[0], labels)


@pytest.mark.parametrize("class_count", [2, 3, 255, 300])
def test_predict_breaks_ties_by_class_order(class_count):
    y = np.repeat(np.arange(class_count), 2)
    X = (y // 2 * 10 + np.tile([-1.0, 1.0], class_count))[:, None]  # Classes tie in pairs.
    assert (LDA().fit(X, y).predict(X) == y // 2 * 2).all()


@parametrize_classifiers
def test_distant_class_does_not_reduce_posterior_precision(model_class):
    X, y = make_classes()
    X_near, X_far = (X + np.outer(y == 0, [distance, 0, 0, 0]) for distance in (1e2, 1e9))
    expected = model_class().fit(X_near, y).predict_proba(X_near)
    assert_allclose(model_class().fit(X_far, y).predict_proba(X_far), expected, atol=1e-5)
