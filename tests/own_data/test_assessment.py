import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_predict
from sklearn.naive_bayes import GaussianNB

from benchmarks.error_rates import make_series, make_subjects
from helpers.own_data import assess, model_selection, prepare


def test_leave_one_out_confusion_matches_r(iris_verdict):
    """R: table(iris$Species, MASS::lda(Species ~ ., iris, CV = TRUE)$class)."""
    assert iris_verdict.confusion.to_numpy().tolist() == [[50, 0, 0], [0, 48, 2], [0, 1, 49]]
    assert iris_verdict.metrics.tolist() == pytest.approx([0.98, 0.98, 0.97])


def test_score_confusion_and_metrics_agree(make_table):
    verdict = assess(prepare(make_table([90, 30], effect=2), "label"))
    held_out, metrics = verdict.held_out, verdict.metrics
    assert verdict.found and verdict.classes_differ and verdict.baseline == 0.5
    assert verdict.model == "LDA" and verdict.interval[0] < verdict.score < verdict.interval[1]
    assert verdict.recall["rows"].to_dict() == {"a": 90, "b": 30}
    assert verdict.recall["recall"].mean() == pytest.approx(verdict.score)
    assert metrics["sensitivity"] == verdict.recall.at["b", "recall"]
    assert metrics["Cohen's kappa"] == pytest.approx(
        cohen_kappa_score(held_out.y_true, held_out.y_pred)
    )
    assert metrics["ROC AUC"] == pytest.approx(0.92, abs=0.05)


def test_result_is_invariant_to_row_order_and_units(make_table):
    table = make_table(effect=0.8)
    shuffled_table = table.sample(frac=1, random_state=0).assign(x1=1000 * table["x1"])
    expected, actual = (assess(prepare(source, "label")) for source in (table, shuffled_table))
    assert (expected.score, expected.p_value) == pytest.approx((actual.score, actual.p_value))


@pytest.mark.parametrize("model", ["LDA", "shrinkage LDA", "QDA"])
def test_null_scores_equal_refitted_scores(make_table, model):
    table = make_table()
    table.loc[:9, "x1"] = np.nan
    prepared = prepare(table, "label")
    X, labelings, folds = (
        prepared.X.to_numpy(),
        prepared.design.make_labelings(3),
        prepared.design.make_folds(),
    )
    expected = [model_selection.cross_validate(model, X, y, folds).score for y in labelings[1:]]
    assert model_selection.compute_null_scores(model, X, labelings, folds) == pytest.approx(
        expected
    )


def test_held_out_labels_do_not_affect_predictions(make_table):
    prepared = prepare(make_table(), "label")
    X, y, folds = prepared.X.to_numpy(), prepared.design.y, prepared.design.make_folds()[:1]
    y_flipped = np.where(np.isin(np.arange(60), folds[0][1]), 1 - y, y)
    expected, actual = (
        model_selection.cross_validate("LDA", X, labels, folds) for labels in (y, y_flipped)
    )
    np.testing.assert_array_equal(expected.probabilities, actual.probabilities)


def test_caller_can_choose_model_and_splitter(make_table):
    table, cv = make_table(effect=2), KFold(2, shuffle=True, random_state=1)
    verdict = assess(prepare(table, "label"), GaussianNB(), cv)
    y_pred = cross_val_predict(GaussianNB(), table.iloc[:, :3], table["label"], cv=cv)
    assert verdict.score == pytest.approx(np.mean(y_pred == table["label"]))
    assert verdict.model == "GaussianNB()" and "KFold" in verdict.validation


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"model": "SVM"}, "MODEL must be"),
        ({"cv": 1}, "CV must be"),
        ({"cv": LeaveOneOut()}, "same row or group"),
    ],
)
def test_invalid_model_or_splitter_is_rejected(arguments, message):
    prepared = prepare(make_subjects(np.random.default_rng(0), 0), "label", groups="source")
    with pytest.raises(ValueError, match=message):
        assess(prepared, **arguments)


def test_shrinkage_is_used_only_for_few_rows_per_column(make_table):
    table = make_table([80, 80])
    table["x1"] = table["x0"] + 0.02 * table["x1"] + 0.08 * (table["label"] == "b")
    tall_verdict = assess(prepare(table, "label"))
    wide_verdict = assess(prepare(make_table([9, 9], 9), "label"))
    assert tall_verdict.model == "LDA" and tall_verdict.score > 0.93
    assert wide_verdict.model == "shrinkage LDA"
    assert "18 rows for 9 predictors" in wide_verdict.model_note


def test_three_units_per_class_cannot_reach_significance(make_table):
    verdict = assess(prepare(make_table([3, 3], 2, effect=50), "label"), cv="leave-one-out")
    assert verdict.score == 1 and verdict.found is False and "only 6 units" in verdict.sentence


def test_few_units_give_an_exact_p_value(make_table):
    verdict = assess(prepare(make_table([5, 3], 1, effect=50), "label"), cv="leave-one-out")
    assert len(verdict.null_scores) == 55 and verdict.p_value == pytest.approx(1 / 56)


def test_difference_due_to_a_category_names_that_column(make_table):
    table = make_table([100, 100])
    is_north = np.random.default_rng(1).random(200) < 0.3 + 0.4 * (table["label"] == "b")
    verdict = assess(prepare(table.assign(site=np.where(is_north, "north", "south")), "label"))
    assert verdict.classes_differ and "includes the categorical 'site'" in verdict.sentence


@pytest.mark.parametrize("class_names", [(0, 1), (False, True), ("No", "Yes")])
def test_indicator_label_is_positive_even_if_more_frequent(make_table, class_names):
    table = make_table([20, 60], effect=2).replace(dict(zip("ab", class_names)))
    verdict = assess(prepare(table, "label"))
    assert str(verdict.classes[verdict.positive_index]) == str(class_names[1])
    assert verdict.metrics["sensitivity"] == verdict.recall["recall"].iloc[1]


def test_singular_qda_error_names_a_setting(make_table):
    with pytest.raises(ValueError, match="singular.*MODEL = 'regularised QDA'"):
        assess(prepare(make_table([40, 6], 6), "label"), "QDA")


def test_open_question_gives_outcome_of_each_answer():
    table = make_subjects(np.random.default_rng(0), 0, subject_count=6, rows_per_subject=15)
    verdict = assess(prepare(table, "label"))
    assert verdict.found is None and verdict.classes_differ is None
    assert "GROUPS = 'source'. That gives" in verdict.sentence
    assert "GROUPS = False and TIME = False. That gives" in verdict.sentence


@pytest.mark.parametrize(
    ("simulate_table", "design"),
    [(make_subjects, {"groups": "source"}), (make_series, {"time": "row"})],
)
def test_stated_design_detects_effect_but_not_dependence(simulate_table, design):
    null_verdict, effect_verdict = (
        assess(prepare(simulate_table(np.random.default_rng(0), effect), "label", **design))
        for effect in (0, 3)
    )
    assert null_verdict.found is False
    assert null_verdict.classes_differ is False
    assert null_verdict.interval[0] < 0.5
    assert effect_verdict.found
    assert effect_verdict.classes_differ
    assert effect_verdict.importance.idxmax() == "x0"


@pytest.mark.parametrize("periods", ["ab", "aba", "abcd"])
def test_class_confounded_with_time_is_not_significant(periods):
    values = np.random.default_rng(0).normal(size=(180, 4)).cumsum(axis=0)
    table = pd.DataFrame(values).assign(label=np.repeat(list(periods), 180 // len(periods)))
    verdict = assess(prepare(table, "label", time="row"))
    assert verdict.found is False and verdict.classes_differ is False
    assert verdict.sentence.startswith("Whether the classes of 'label' differ cannot be tested")
    assert "p =" not in verdict.sentence


def test_class_sorted_table_states_assumption(make_table):
    verdict = assess(prepare(make_table(effect=3).sort_values("label"), "label"), cv=2)
    assert verdict.found and "assumes no drift" in verdict.sentence


def test_clearly_better_model_is_named(make_table):
    table = make_table([200])
    table["label"] = np.where(table["x0"] * table["x1"] > 0, "a", "b")
    verdict = assess(prepare(table, "label"), cv=KFold(8))
    assert "is clearly better than LDA" in verdict.sentence
    assert verdict.models.at["QDA", "lower"] > 0
    assert verdict.models.at["logistic regression", "lower"] < 0


def test_importance_names_real_variables_and_their_direction(make_table):
    table, rng = make_table([450, 150], 10, effect=-1.5), np.random.default_rng(1)
    table["smoker"] = np.where(rng.random(600) < 0.1 + 0.5 * (table["label"] == "b"), "yes", "no")
    verdict = assess(prepare(table, "label"))
    directions = verdict.columns.query("lower > 0")["direction"].to_dict()
    assert directions == {"x0": "higher in a", "smoker": "smoker = yes is more common in b"}


def test_many_small_classes_raise_no_warning(make_table, recwarn):
    assert assess(prepare(make_table([3] * 22, effect=20), "label")).score > 0.9
    assert not recwarn.list


def test_answer_that_confounds_class_with_time_is_described():
    values = np.random.default_rng(0).normal(size=(180, 4)).cumsum(axis=0)
    verdict = assess(prepare(pd.DataFrame(values).assign(label=np.repeat(["a", "b"], 90)), "label"))
    assert "TIME = 'row'. Class would be confounded with time" in verdict.sentence


def test_answer_that_raises_error_leaves_question_open(make_table):
    table = make_table(effect=3).assign(x1=lambda table: table["x1"] + 10)
    table.loc[0, "x1"] = -999
    verdict = assess(prepare(table, "label", log="x1"))
    assert verdict.found is None
    assert "MISSING = []. The analysis would stop: 'x1' is -999 in row 1" in verdict.sentence
