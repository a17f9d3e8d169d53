import numpy as np
import pandas as pd
import pytest

from helpers.own_data import assess, prepare


def test_identifiers_dates_and_duplicates_are_not_measurements(make_table):
    rng = np.random.default_rng(1)
    integers = rng.integers(40_000, 45_000, (4, 60))
    table = make_table().assign(
        patientId=integers[0],
        start_date=integers[1],
        acid=integers[2],
        signup=rng.choice([20230105, 20240229], 60),
        ticket_price=integers[3],
        acid_again=integers[2],
        order=rng.permutation(60),
        sparse=[1.5, 2.5] + [np.nan] * 58,
    )
    assert list(prepare(table, "label").X) == ["x0", "x1", "x2", "acid", "ticket_price"]


def test_booleans_counts_doses_and_sorted_sizes_are_measurements(make_table):
    rng = np.random.default_rng(0)
    columns = {
        "flies": pd.array([True, False, None] * 20, dtype="boolean"),
        "leaf no.": rng.poisson(9, 60),
        "dose": np.arange(60) % 12 + 1,
        "population": np.sort(rng.lognormal(12, 1, 60)).round(),
    }
    assert list(prepare(make_table().assign(**columns), "label").X)[3:] == list(columns)


@pytest.mark.parametrize(("span", "offset"), [(80, 80), (80, 500), (50_000, 60_000)])
def test_possible_identifier_that_predicts_leaves_question_open(make_table, span, offset):
    table = make_table([50, 50]).sort_values("label")
    numbers = np.random.default_rng(0).choice(span, 50, replace=False)
    table = table.assign(tube=np.r_[numbers, numbers + offset]).sort_index()
    verdict = assess(prepare(table, "label"))
    assert verdict.found is None and "IDS = ['tube']" in verdict.sentence
    assert "tube" in prepare(table, "label", measurements="tube").X
    assert not prepare(table, "label", ids="tube").questions


def test_possible_identifier_that_changes_nothing_keeps_conclusion(make_table):
    table = make_table(effect=3).assign(tube=np.random.default_rng(0).permutation(60))
    prepared = prepare(table, "label")
    assert len(prepared.questions) == 1 and assess(prepared).found is True


def test_frequency_column_is_queried_and_expanded():
    index = pd.MultiIndex.from_product([list("pqrs"), list("uv"), list("ab")])
    table = index.to_frame(index=False, name=["site", "dose", "label"])
    table["cases"] = np.where((table["dose"] == "u") == (table["label"] == "a"), 9, 3)
    assert "FREQUENCY = 'cases'" in str(prepare(table, "label").questions[0])
    verdict = assess(prepare(table, "label", frequency="cases"))
    assert len(verdict.data.y) == 96 and verdict.score == pytest.approx(0.75) and verdict.found


def test_roles_are_invariant_to_row_order(penguins):
    sorted_table = penguins.sort_values("Body Mass (g)")
    assert prepare(sorted_table, "Sex").columns.equals(prepare(penguins, "Sex").columns)
