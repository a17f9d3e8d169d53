import numpy as np
import pytest

from helpers.own_data import assess, prepare


@pytest.mark.parametrize(
    ("low", "high", "value", "is_flagged", "is_masked"),
    [
        (-5, 5, -999, True, True),
        (1, 5, 99, True, True),
        (0, 10, 4321, True, True),
        (20, 30, 250, True, True),
        (1, 5, -9, True, False),
        (18, 90, 99, False, False),
        (1, 15, -1, False, False),
        (-900, 900, -999, False, False),
    ],
)
def test_isolated_value_is_flagged(make_table, low, high, value, is_flagged, is_masked):
    table = make_table().assign(x0=np.random.default_rng(0).uniform(low, high, 60))
    table.loc[:1, "x0"] = value
    prepared = prepare(table, "label")
    assert (f"MISSING = {{'x0': [{value:.1f}]}}" in " ".join(prepared.notes)) == is_flagged
    assert prepared.X["x0"].isna().sum() == 2 * is_masked


@pytest.mark.parametrize(
    ("missing", "count"), [([], 0), ([0.5], 2), ({"X1": [0.5]}, 1), ("outliers", 1)]
)
def test_missing_setting_settles_question(make_table, missing, count):
    table = make_table()
    table.loc[0, ["x0", "x1", "x2"]] = 999, 0.5, 0.5
    prepared = prepare(table, "label", missing=missing)
    assert prepared.X.isna().sum().sum() == count and not prepared.questions


def test_distant_rare_class_is_not_flagged(make_table):
    assert not prepare(make_table([90, 10], effect=200), "label").questions


def test_row_that_is_extreme_in_most_columns_is_queried(make_table):
    table = make_table().drop(columns="label").add(20).assign(name=[f"S{i}" for i in range(60)])
    table.loc[60] = [0.1, 0.2, 20, "blank"]
    prepared = prepare(table)
    assert len(prepared.X) == 60
    assert "'blank'" in prepared.notes[0]
    assert "IGNORE_ROWS = [61]" in prepared.notes[0]
    assert len(prepare(table, ignore_rows=[]).X) == 61
    assert not prepare(table, ignore_rows=[61]).questions


def test_outlier_that_decides_conclusion_leaves_question_open(make_table):
    table = make_table(effect=2)
    table.loc[table["label"].eq("a").idxmax(), "x0"] = 999
    assert assess(prepare(table, "label")).classes_differ is None
    assert assess(prepare(table, "label", missing=[999])).classes_differ is True
