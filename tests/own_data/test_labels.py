import numpy as np
import pandas as pd
import pytest

from helpers.own_data import prepare


def test_rare_spellings_are_merged(make_table):
    table = make_table().assign(label=["class 0", "class 1"] * 30)
    table.loc[[0, 2, 4], "label"] = ["CLASS 0", " class0", "class 0."]
    prepared = prepare(table, "label")
    assert prepared.y.value_counts().to_dict() == {"class 0": 30, "class 1": 30}
    assert "'CLASS 0' is read as 'class 0'" in prepared.notes[0]


@pytest.mark.parametrize(
    "class_sizes", [{"AA": 30, "Aa": 24, "aa": 6}, {"hid": 30, "hId": 30}, {"1.1": 30, "1.10": 30}]
)
def test_common_spellings_are_different_classes(make_table, class_sizes):
    prepared = prepare(
        make_table().assign(label=np.repeat(list(class_sizes), list(class_sizes.values()))), "label"
    )
    assert prepared.y.value_counts().to_dict() == class_sizes
    assert ("are different values" in str(prepared.notes)) == ("1.1" not in class_sizes)


def test_rare_spelling_is_not_merged_where_case_matters(make_table):
    prepared = prepare(make_table().assign(label=["AA"] * 30 + ["Aa"] * 28 + ["aa"] * 2), "label")
    assert prepared.y.value_counts().tolist() == [30, 28] and "'aa'" in prepared.warnings[0]


@pytest.mark.parametrize("class_count", [2, 20, 40])
def test_numbers_can_name_classes(make_table, class_count):
    table = make_table([200]).assign(label=np.arange(200.0) % class_count)
    assert set(prepare(table, "label").y) == set(range(class_count))


def test_na_label_is_missing_unless_label_is_categorical(make_table):
    table = make_table().assign(label=["EU", "SA", "NA"] * 20)
    assert set(prepare(table, "label").y) == {"EU", "SA"}
    assert set(prepare(table, "label", categories="label").y) == {"EU", "SA", "NA"}


def test_small_class_is_excluded_unless_all_are_small(make_table):
    table = make_table().assign(only_in_rare=[1, 2] + [0] * 58)
    table.loc[:1, "label"] = "rare"
    prepared = prepare(table, "label")
    assert list(prepared.X.index) == list(range(3, 61)) and "'rare'" in prepared.warnings[0]
    assert len(prepared.measurements) == 60 and prepared.columns["only_in_rare"] == "used"
    assert len(prepare(make_table([3, 3, 3]), "label").X) == 9


def test_label_on_first_rows_only_is_rejected(make_table):
    with pytest.raises(ValueError, match="copy it down"):
        prepare(make_table().assign(label=pd.Series({0: "oak", 30: "ash"})), "label")


def test_too_many_classes_are_rejected(make_table):
    with pytest.raises(ValueError, match="at most 100 classes"):
        prepare(make_table([600]).assign(label=[f"c{k % 120}" for k in range(600)]), "label")
