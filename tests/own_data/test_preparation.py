import numpy as np
import pandas as pd
import pytest

from helpers.own_data import prepare, tally


def test_prepare_accounts_for_every_column_and_row(penguins):
    prepared = prepare(penguins, "species ", ignore="comments", groups=False, time=False)
    assert list(prepared.columns.index) == list(penguins)
    assert list(prepared.X) == [name for name in penguins if "(" in name]
    reasons = {"Sample Number": "identifier", "Individual ID": "identifier", "Region": "constant"}
    for name, reason in (reasons | {"Date Egg": "dates", "Comments": "IGNORE"}).items():
        assert prepared.columns[name].startswith("left out") and reason in prepared.columns[name]
    assert list(prepared.categories) == ["studyName", "Island", "Clutch Completion", "Sex"]
    assert prepared.columns["Delta 15 N (o/oo)"] == "used, with missing values to impute"
    assert tally(prepared.columns)["columns"].sum() == 17
    assert tally(prepared.rows)["rows"].to_dict() == {"used": 342, "left out: no measurements": 2}
    assert tally(prepared.rows)["which"].iloc[1] == "4, 272"
    assert prepared.X.isna().sum().sum() == 23 and prepared.notes == []


def test_unlabelled_rows_are_used_in_pca_only(penguins):
    prepared = prepare(penguins, "Sex")
    assert tally(prepared.rows).loc["in PCA only: no label", "rows"] == 9
    assert (len(prepared.X), len(prepared.measurements), prepared.labels.count()) == (333, 342, 333)
    unlabelled_prepared = prepare(penguins, None)
    assert unlabelled_prepared.y is None and unlabelled_prepared.X.shape == (342, 6)


def test_prepare_does_not_modify_table(make_table):
    table = make_table().assign(site=["North"] + ["north"] * 29 + ["south"] * 30)
    original_table = table.copy()
    prepare(table, "label", missing=[table.at[0, "x0"]])
    pd.testing.assert_frame_equal(table, original_table)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"label": "Speceis"}, "Did you mean 'Species'"),
        ({"ignore": ["Body mass"]}, r"for IGNORE. Did you mean 'Body Mass \(g\)'"),
        ({"ignore": ["Species"]}, "both"),
        ({"label": "Body Mass (g)"}, "measurement, not a class"),
        ({"label": "Culmen Depth (mm)"}, "measurement, not a class"),
        ({"label": "Region"}, "two or more classes"),
        ({"groups": "Island"}, "two or more groups"),
        ({"groups": "Species"}, "both"),
        ({"groups": "Iland"}, "Did you mean 'Island'"),
        ({"groups": True}, "GROUPS must name a column"),
        ({"groups": "Island", "time": "Date Egg"}, "cannot both be set"),
        ({"time": ["Date Egg", "Island"]}, "TIME must name one column"),
        ({"ignore_rows": [0]}, "from 1 to 344"),
        ({"scale": "no"}, "SCALE must be"),
        ({"missing": "all"}, "MISSING must be"),
        ({"frequency": "Culmen Depth (mm)"}, "non-negative integers"),
    ],
)
def test_invalid_setting_is_named(penguins, settings, message):
    with pytest.raises(ValueError, match=message):
        prepare(penguins, **{"label": "Species"} | settings)


def test_table_without_features_is_rejected(penguins):
    with pytest.raises(ValueError, match="No measurement or category.*'Region'"):
        prepare(penguins[["Species", "Region"]], "Species")


def test_transposed_table_is_rejected_with_remedy(make_table):
    with pytest.raises(ValueError, match="transpose"):
        prepare(make_table().T, "label")


def test_stated_roles_override_inferred_ones(make_table):
    table = make_table().assign(day=range(60), region=np.arange(60) % 7, area=np.arange(60) % 9)
    prepared = prepare(
        table, "label", ids="x2", categories="region", measurements="day", log="area"
    )
    assert list(prepared.X) == ["x0", "x1", "day", "area"]
    assert list(prepared.ids) == ["x2"] and list(prepared.categories) == ["region"]
    np.testing.assert_allclose(prepared.X["area"], np.log1p(table["area"]))
    with pytest.raises(ValueError, match="no logarithm"):
        prepare(table, "label", log="x0")


def test_log_offset_follows_scale_of_column(make_table):
    table = make_table()
    table["x0"] = np.r_[0, 1e-6 * np.exp(table["x0"][1:])]
    assert prepare(table, log="x0").log_offsets == {"x0": table["x0"][1:].min() / 2}


def test_word_among_numbers_needs_a_stated_role(make_table):
    table = make_table().round(3).astype({"x1": "str"})
    table.loc[4, "x1"] = "lost"
    with pytest.raises(ValueError, match=r"'x1' holds numbers, but also 'lost' \(row 5\)"):
        prepare(table, "label")
    assert "x1" not in prepare(table, "label", ignore="x1").X
    prepared = prepare(table, "label", measurements="x1")
    assert list(prepared.X.index[prepared.X["x1"].isna()]) == [5] and "'lost'" in prepared.notes[0]


def test_censored_value_is_replaced_by_half_of_limit(make_table):
    table = make_table().round(3).astype({"x1": "str"})
    table.loc[:1, "x1"] = ["<0.2", "> 2.5"]
    assert list(prepare(table, measurements="x1").X["x1"][:2]) == [0.1, 2.5]
    table.loc[4, "x1"] = "<LOD"
    with pytest.raises(ValueError, match="detection limit"):
        prepare(table, measurements="x1")


def test_informative_missingness_and_skewness_are_reported(make_table):
    table = make_table([100, 100])
    table.loc[table.index[table["label"] == "a"][:41], "x0"] = np.nan
    table.loc[:40, "x1"] = np.nan
    table["x2"] = np.exp(1.5 * table["x2"])
    missingness, skewness = prepare(table, "label", missing=[]).notes
    assert "in 'x0': 'x0' lacks 41% of a and 0% of b" in missingness
    assert skewness.startswith("Strongly skewed: 'x2'.")
    assert len(prepare(table, "label", log="x2").notes) == 1
