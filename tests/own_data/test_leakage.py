import numpy as np
import pandas as pd
import pytest

from helpers import datasets
from helpers.own_data import prepare


@pytest.mark.parametrize("class_count", [2, 20])
def test_label_copy_is_excluded_and_noisy_copy_is_reported(make_table, class_count):
    table = make_table([400 // class_count] * class_count)
    codes = pd.factorize(table["label"])[0] * 7 % 23
    prepared = prepare(table.assign(recoded=codes, noisy=codes + table["x0"] / 100), "label")
    assert "encodes the label" in prepared.columns["recoded"] and "recoded" not in prepared.X
    assert prepared.warnings[1].startswith("Possible data leakage: 'noisy' alone")


@pytest.mark.parametrize("load_dataset", [datasets.iris, datasets.wine, datasets.breast_cancer])
def test_good_predictors_are_not_reported(load_dataset):
    X, y = load_dataset()
    prepared = prepare(X.join(y), y.name)
    assert not prepared.warnings and list(prepared.X) == list(X)


@pytest.mark.parametrize(("class_sizes", "column_count"), [([6, 6], 300), ([6, 1994], 3)])
def test_chance_separation_is_not_reported(make_table, class_sizes, column_count):
    assert not prepare(make_table(class_sizes, column_count), "label").warnings


def test_predictive_category_is_kept_and_renamed_label_is_not(make_table):
    rng = np.random.default_rng(0)
    towns = rng.integers(10, size=400)
    table = make_table([400]).assign(town=[f"T{number}" for number in towns])
    table["label"] = np.where(rng.random(400) < 0.15 + 0.7 * (towns % 2), "a", "b")
    prepared = prepare(table.assign(colour=table["label"].map({"a": "red", "b": "blue"})), "label")
    assert list(prepared.categories) == ["town"] and prepared.design.is_independent
    assert "encodes the label" in prepared.columns["colour"]
