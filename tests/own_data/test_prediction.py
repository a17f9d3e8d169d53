import numpy as np
import pytest

from helpers import read_table
from helpers.own_data import assess, prepare


@pytest.fixture(scope="module")
def table(make_table):
    """Class b is rare, lower in x0, and more often from the north."""
    table, rng = make_table([2700, 300], effect=-1.5), np.random.default_rng(2)
    is_north = rng.random(3000) < 0.2 + 0.5 * (table["label"] == "b")
    sites = np.where(is_north, "north", rng.choice(["south", "west"], 3000))
    return table.assign(x1=np.exp(table["x1"]), site=sites, tag=[f"T{i}" for i in range(3000)])


@pytest.fixture(scope="module")
def verdict(table):
    return assess(prepare(table[:1000], "label", log="x1", missing={"x0": [-999]}))


def test_predict_proba_is_calibrated(verdict, table):
    new_rows = table[1000:]
    probabilities = verdict.predict_proba(new_rows.drop(columns="label"))
    assert probabilities.index.equals(new_rows.index) and list(probabilities) == ["a", "b"]
    for mask in probabilities["b"] < 0.2, probabilities["b"] >= 0.2:
        frequency = (new_rows["label"][mask] == "b").mean()
        assert probabilities["b"][mask].mean() == pytest.approx(frequency, rel=0.3)


def test_predicted_class_follows_assessed_rule(verdict, table):
    y_pred = verdict.predict(table[1000:])["predicted class"].to_numpy()
    recall = np.mean(y_pred[table["label"][1000:] == "b"] == "b")
    assert recall == pytest.approx(verdict.recall.at["b", "recall"], abs=0.1)


def test_new_row_is_parsed_like_training_rows(verdict, table):
    row = table[:1].assign(site="north")

    def predict(**cells):
        return verdict.predict_proba(row.assign(**cells)).iloc[0, 1]

    assert predict(site="North ") == predict() > predict(site="moon") > predict(site="south")
    assert predict(site="moon") == predict(site=None) and predict(x0=-999) == predict(x0=np.nan)
    assert verdict.predict(row.assign(site="moon", x2=None))["values imputed"].item() == 2
    renamed_prediction = verdict.predict(row.iloc[:, ::-1].rename(columns=str.upper))
    assert renamed_prediction["P(b)"].item() == predict()
    assert renamed_prediction["TAG"].item() == "T0"


def test_row_far_from_training_data_is_flagged(verdict, table):
    predictions = verdict.predict(table[1000:1003].assign(x2=[0, 30, 0], x0=[0, -30, 0]))
    assert predictions["out of range"].tolist() == ["", "x0, x2", ""]
    assert "1 row" in predictions.attrs["notes"][0]


@pytest.mark.parametrize(
    ("corrupt_rows", "message"),
    [
        (lambda rows: rows.drop(columns="x2"), "no column 'x2' in the new rows"),
        (lambda rows: rows.assign(x0="tall"), "'x0' must hold numbers; got 'tall' .row 1"),
        (lambda rows: rows.assign(x1=-2.0), "'x1' is -2 in row 1, which has no logarithm"),
    ],
)
def test_invalid_new_rows_are_rejected(verdict, table, corrupt_rows, message):
    with pytest.raises(ValueError, match=message):
        verdict.predict_proba(corrupt_rows(table[:1]))


@pytest.mark.parametrize("name", ["dose", "Dose"])
def test_different_unit_is_rejected(make_table, tmp_path, name):
    table = make_table().assign(dose=[f"{index / 7:.2f} mg" for index in range(60)])
    table.to_csv(tmp_path / "old.csv", index=False)
    new_rows = table.drop(columns="dose").assign(**{name: table["dose"].str.replace("mg", "g")})
    new_rows.to_csv(tmp_path / "new.csv", index=False)
    verdict = assess(prepare(read_table(tmp_path / "old.csv"), "label"))
    with pytest.raises(ValueError, match="is in 'g'"):
        verdict.predict(read_table(tmp_path / "new.csv"))


def test_category_of_unlabelled_rows_only_is_ignored(make_table):
    table = make_table([20, 20])
    table.loc[20:, ["label", "site"]] = [[None, "north"], [None, "south"]] * 10
    verdict = assess(prepare(table, "label"))
    assert not verdict.importance["site"] > 0 and len(verdict.predict()) == 20
