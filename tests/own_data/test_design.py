import numpy as np
import pandas as pd
import pytest

from benchmarks.error_rates import (
    make_class_sorted_table,
    make_crossed_subjects,
    make_independent_table,
    make_series,
    make_subjects,
    make_unnamed_subjects,
)
from helpers.own_data import prepare


def get_design(simulate_table, seed=0, effect=0, **settings):
    return prepare(simulate_table(np.random.default_rng(seed), effect), "label", **settings).design


def make_numbered_subjects(rng, effect):
    table = make_subjects(rng, effect)
    return table.assign(source=table["source"].str[1:].astype(int)).sample(frac=1, random_state=0)


def make_mislabelled_subjects(rng, effect):
    table = make_subjects(rng, effect)
    table.loc[0, "label"] = "a" if table.at[0, "label"] == "b" else "b"
    return table


def make_dated_series(rng, effect):
    days = pd.date_range("2021-03-01", periods=200).strftime("%d/%m/%Y")
    return make_series(rng, effect).assign(day=days).sample(frac=1, random_state=0)


def make_indexed_series(rng, effect):
    days = pd.date_range("2020-01-01", periods=200, name="day")
    return make_series(rng, effect).set_axis(days).sample(frac=1, random_state=0)


def make_separated_integers(rng, effect):
    return make_independent_table(rng, 12).round({"x0": 0})


@pytest.mark.parametrize(
    ("simulate_table", "expected_answer"),
    [
        (make_subjects, "GROUPS = 'source'"),
        (make_numbered_subjects, "GROUPS = 'source'"),
        (make_mislabelled_subjects, "GROUPS = 'source'"),
        (make_crossed_subjects, "GROUPS = 'subject'"),
        (make_unnamed_subjects, "TIME = 'row'"),
        (make_series, "TIME = 'row'"),
        (make_dated_series, "TIME = 'day'"),
        (make_indexed_series, "TIME = 'day'"),
    ],
)
def test_dependent_rows_raise_question(simulate_table, expected_answer):
    design = get_design(simulate_table)
    assert expected_answer in str(design.question) and not design.is_independent
    stated_design = get_design(simulate_table, groups=False, time=False)
    assert stated_design.question is None and stated_design.is_independent


@pytest.mark.parametrize(
    "simulate_table", [make_independent_table, make_class_sorted_table, make_separated_integers]
)
@pytest.mark.parametrize("effect", [0, 2])
def test_independent_rows_raise_no_question(simulate_table, effect):
    design = get_design(simulate_table, effect=effect)
    assert design.question is None and design.is_independent


def test_ignored_column_still_raises_question():
    assert "'source'" in get_design(make_subjects, ignore="source").question.text


def test_stated_groups_exclude_unreplicated_class_and_ungrouped_row(make_table):
    table = make_table().assign(batch=[f"{'bB'[i % 2]}{i // 6}" for i in range(60)])
    table.loc[:5, "label"] = "local"
    table.loc[59, "batch"] = None
    prepared = prepare(table, "label", groups="Batch")
    assert "only one group" in prepared.rows[1] and prepared.rows[60] == "in PCA only: no group"
    assert list(prepared.groups) == [i // 6 for i in range(53)]
    assert list(prepared.ids) == ["batch"] and "the groups" in prepared.columns["batch"]


def test_groups_can_combine_label_with_another_column(make_table):
    table = make_table().assign(plot=np.arange(60) % 4)
    assert len(set(prepare(table, "label", groups=["label", "plot"]).groups)) == 8


def test_repeated_rows_share_a_group_unless_rounding_explains_them(make_table):
    groups = prepare(pd.concat([make_table()] * 2), "label").groups
    assert len(set(groups)) == 60 and list(groups[:60]) == list(groups[60:])
    assert prepare(make_table([250, 250]).round(1), "label").groups is None


def test_groups_stay_whole_in_folds_and_permutations():
    design = get_design(make_numbered_subjects, groups="source")
    for train, test in design.make_folds(repeat_count=2):
        assert not np.isin(design.groups[test], design.groups[train]).any()
    labelings = design.make_labelings(20)
    labels_by_group = pd.DataFrame(labelings.T).groupby(design.groups)
    assert (labels_by_group.nunique() == 1).all(axis=None) and (
        labels_by_group.first().sum() == 15
    ).all()
    assert (labelings[0] == design.y).all() and len(np.unique(labelings, axis=0)) == 21


def test_crossed_subjects_exchange_whole_cells():
    design = get_design(make_crossed_subjects, groups="subject")
    is_swapped = pd.DataFrame((design.make_labelings(20)[1:] != design.y).T)
    assert set(is_swapped.groupby(design.groups).mean().to_numpy().ravel()) == {0, 1}


def test_series_is_split_into_blocks_with_gap_and_shifted():
    design = get_design(make_dated_series, time="day")
    positions = np.argsort(design.order)
    train, test = design.make_folds()[2]
    assert sorted(positions[test]) == list(range(80, 120))
    assert sorted(positions[train]) == [*range(72), *range(128, 200)]
    series = design.make_labelings(20)[:, design.order]
    assert np.ptp(np.count_nonzero(series != np.roll(series, 1, axis=1), axis=1)) == 0


def test_rare_class_in_one_period_is_in_every_training_set(make_table):
    table = make_table([200]).assign(label=["a"] * 97 + ["b"] * 6 + ["a"] * 97)
    design = prepare(table, "label", time="row").design
    assert all(design.y[train].sum() >= 4 for train, _ in design.make_folds())


def test_short_series_is_shifted_once_by_each_offset():
    design = get_design(make_series, time="row")
    labelings = design.make_labelings(999)
    assert len(labelings) == len(np.unique(labelings, axis=0)) == len(design.y)
