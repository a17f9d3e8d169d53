"""The simulated table matches its ground truth, and shows each pitfall of lesson 04."""

import numpy as np
import pandas as pd
import pytest

from helpers import santander
from helpers.cleaning import DropConstant


@pytest.fixture(scope="module")
def simulation():
    return santander.simulate()


@pytest.fixture(scope="module")
def raw_split(simulation):
    return santander.split(simulation.X, simulation.y)


@pytest.fixture(scope="module")
def pipeline(raw_split):
    return santander.cleaning_pipeline().fit(raw_split.X_train)


def get_columns_of_kind(simulation, kind):
    return set(simulation.truth.index[simulation.truth["kind"] == kind])


def test_simulate_is_seeded_and_has_real_shape(simulation):
    assert simulation.X.shape == (20_000, 370)
    assert simulation.y.mean() == 0.04
    assert (simulation.X == 0).mean(axis=None) > 0.8
    assert list(simulation.truth.index) == list(simulation.X)
    X, y = santander.load("simulated")
    assert X.equals(simulation.X) and y.equals(simulation.y)
    assert not santander.simulate(seed=1).y.equals(y)


@pytest.mark.parametrize("name", ["variance", "duplicates", "correlation"])
def test_dropped_columns_match_ground_truth(simulation, pipeline, name):
    step = pipeline[name]
    dropped_columns = step.feature_names_in_[~step.get_support()]
    assert list(dropped_columns) == list(
        simulation.truth.index[simulation.truth["dropped_by"] == name]
    )


def test_duplicates_match_source_columns(simulation, pipeline):
    matches = pipeline["duplicates"].dropped_["match"]
    assert matches.to_dict() == simulation.truth.loc[matches.index, "source"].to_dict()


def test_variance_filter_depends_on_scale(simulation, raw_split, pipeline):
    frequency_filter_columns = set(
        DropConstant(0.99).fit(raw_split.X_train).get_feature_names_out()
    )
    variance_filter_columns = set(pipeline["variance"].get_feature_names_out())
    assert (
        variance_filter_columns - frequency_filter_columns
        == get_columns_of_kind(simulation, "rare amount")
        != set()
    )
    assert (
        frequency_filter_columns - variance_filter_columns
        == get_columns_of_kind(simulation, "small unit")
        != set()
    )


def test_compare_with_all_drops_chained_correlations(simulation, raw_split, pipeline):
    kept_only_pipeline = santander.cleaning_pipeline("kept").fit(raw_split.X_train)
    retained_columns = set(kept_only_pipeline.get_feature_names_out()) - set(
        pipeline.get_feature_names_out()
    )
    assert retained_columns == get_columns_of_kind(simulation, "copy of a copy") != set()
    assert santander.funnel(kept_only_pipeline).tolist() == [370, 227, 197, 48]


def test_pipeline_retains_id_and_sentinel_codes(simulation, pipeline):
    retained_columns = simulation.X[pipeline.get_feature_names_out()]
    assert retained_columns["ID"].is_unique
    assert retained_columns["var3"].min() == santander.MISSING_CODE
    assert retained_columns.max(axis=None) == santander.OVERFLOW_CODE


def test_through_fits_on_training_set_only(raw_split):
    subset = raw_split._replace(X_train=raw_split.X_train[:2000], y_train=raw_split.y_train[:2000])
    noise = pd.DataFrame(
        np.random.default_rng(0).normal(size=(50, 370)), columns=raw_split.X_test.columns
    )
    step = santander.cleaning_pipeline()
    assert subset.through(step).X_train.equals(subset._replace(X_test=noise).through(step).X_train)
