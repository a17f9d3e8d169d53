import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from helpers.cleaning import DropConstant, DropCorrelated, DropDuplicates

SELECTOR_CLASSES = [DropConstant, DropDuplicates, DropCorrelated]
A, B = np.random.default_rng(0).normal(size=(2, 200))


def get_kept_columns(selector, **columns):
    return "".join(selector.fit(pd.DataFrame(columns)).get_feature_names_out())


@parametrize_with_checks([selector_class() for selector_class in SELECTOR_CLASSES])
def test_selector_passes_sklearn_checks(estimator, check):
    check(estimator)


def test_pipeline_keeps_names_and_records_drop_reasons():
    table = pd.DataFrame(
        {"a": A, "flat": 7, "void": np.nan, "rare": A.max() == A, "b": B, "twin": B, "minus": -A}
    )
    pipeline = make_pipeline(DropConstant(0.99), DropDuplicates(), DropCorrelated())
    pipeline.set_output(transform="pandas").fit(table)
    pd.testing.assert_frame_equal(pipeline.transform(table[:1]), table[["a", "b"]][:1])
    assert list(pd.concat(step.dropped_ for step in pipeline).itertuples(name=None)) == [
        ("flat", "constant", ""),
        ("void", "empty", ""),
        ("rare", "one value in 199 of 200 rows", ""),
        ("twin", "duplicate", "b"),
        ("minus", "correlated, r = -1.000", "a"),
    ]


def test_array_columns_are_named_by_index():
    assert DropDuplicates().fit(np.c_[A, B, B]).dropped_["match"].to_dict() == {"x2": "x1"}


def test_drop_constant_ignores_missing_values_units_and_signed_zeros():
    sparse_column = [np.nan] * 190 + [0.0] * 5 + [-0.0] * 4 + [1e6]
    assert get_kept_columns(DropConstant(0.9), a=A * 1e-200, b=sparse_column) == "a"
    assert get_kept_columns(DropConstant(0.91), a=A * 1e-200, b=sparse_column) == "ab"
    assert get_kept_columns(DropConstant(), a=[1, 2, 3], b=[0.0, -0.0, np.nan], c=[None] * 3) == "a"


def test_drop_duplicates_compares_values_and_missing_rows_across_dtypes():
    assert (
        get_kept_columns(DropDuplicates(), a=[0, 1], b=[-0.0, 1], c=[False, True], d=[1, 0]) == "ad"
    )
    assert (
        get_kept_columns(DropDuplicates(), a=[1, np.nan], b=[1, -np.nan], c=[np.nan, 1], d=[1, 0])
        == "acd"
    )
    assert (
        get_kept_columns(DropDuplicates(), a=[2**60, 1], b=[2.0**60, 1], c=[2**60 + 1, 1]) == "ac"
    )


@pytest.mark.parametrize("dtype", ["int64", "uint64", "Int64", "object"])
def test_drop_duplicates_distinguishes_integers_beyond_float_precision(dtype):
    def make_integers(*offsets):
        suffix = [None] if dtype in ("Int64", "object") else [2**62]
        return pd.Series([2**62 + offset for offset in offsets] + suffix, dtype=dtype)

    columns = {
        "a": [0.0, 0.5, 1, 0],
        "b": make_integers(0, 1, 2),
        "c": make_integers(1, 2, 0),
        "d": make_integers(0, 1, 2),
    }
    assert get_kept_columns(DropConstant(), **columns) == "abcd"
    assert get_kept_columns(DropDuplicates(), **columns) == "abc"
    assert get_kept_columns(DropCorrelated(0.99), **columns) == "ac"


@pytest.mark.parametrize("column", [A + 1e12, A * 1e200, A * -1e-200, (A * 30).astype("int8")])
def test_drop_correlated_is_invariant_to_offset_and_scale(column):
    assert get_kept_columns(DropCorrelated(0.99), a=A, b=B + 1e12, c=column) == "ab"


def test_drop_correlated_ignores_sentinel_paired_with_missing_value():
    assert get_kept_columns(DropCorrelated(0.99), a=np.r_[A, 1e18], b=np.r_[A, np.nan]) == "a"
    assert get_kept_columns(DropCorrelated(0.3), a=np.r_[A, 1e18], b=np.r_[B, np.nan]) == "ab"


def test_drop_correlated_keeps_pairs_with_undefined_correlation():
    sparse_column = np.r_[1, 2, [np.nan] * 198]
    assert (
        get_kept_columns(DropCorrelated(0), a=A, b=0.1, c=0.1, d=np.nan, e=sparse_column) == "abcde"
    )
    assert get_kept_columns(DropCorrelated(1), a=A, b=3 * A) == "ab"


@given(st.integers(0, 999), st.sampled_from([0, 0.2, 0.7]), st.sampled_from(["kept", "all"]))
def test_drop_correlated_matches_pandas_loop(seed, missing_rate, compare_with):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(30, 3)) @ rng.normal(size=(3, 8))).clip(lower=0)
    table = table.mask(rng.random(table.shape) < missing_rate)
    r, expected_indices = table.corr(min_periods=3).abs(), []
    for j in table:
        candidate_indices = expected_indices if compare_with == "kept" else range(j)
        if not any(r[i][j] > 0.7 for i in candidate_indices):
            expected_indices.append(j)
    selector = DropCorrelated(0.7, compare_with).fit(table)
    assert selector.get_support(indices=True).tolist() == expected_indices


@pytest.mark.parametrize(
    ("selector", "column", "message"),
    [
        (DropConstant(), [1, 1], "every column"),
        (DropConstant(99), [1, 2], "max_share"),
        (DropCorrelated(70), [1, 2], "threshold"),
        (DropCorrelated(compare_with="any"), [1, 2], "compare_with"),
        *[
            (selector_class(), ["x", "y"], "'a' is not numeric")
            for selector_class in SELECTOR_CLASSES
        ],
        *[
            (selector_class(), [1, np.inf], "'a' holds infinity")
            for selector_class in SELECTOR_CLASSES
        ],
        *[(selector_class(), [], "0 sample") for selector_class in SELECTOR_CLASSES],
    ],
)
def test_invalid_input_raises_with_cause(selector, column, message):
    with pytest.raises(ValueError, match=message):
        get_kept_columns(selector, a=column)
