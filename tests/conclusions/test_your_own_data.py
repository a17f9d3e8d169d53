"""Lesson 09's conclusions do not depend on one seed or one split."""

import pytest
from sklearn.model_selection import StratifiedKFold

from helpers import LDA, compare, datasets
from helpers.exercises.your_own_data import spare_a_column
from helpers.own_data import assess, prepare


@pytest.fixture(params=[1, 2])
def variables(request, run_reseeded):
    return run_reseeded("09_your_own_data", request.param)


def test_pseudoreplication_makes_null_diet_significant(variables):
    mice, assessment = variables["mice"], variables["mice_verdict"]
    assert prepare(mice, "diet").design.question is not None
    ungrouped_result = assess(prepare(mice, "diet", groups=False, time=False))
    assert ungrouped_result.p_value < 0.01 and assessment.found is False
    assert assessment.null_scores.std() > 2.5 * ungrouped_result.null_scores.std()


def test_penguin_descriptions_match_results(variables):
    components, coefficients = variables["components"], variables["coefficients"]
    assert components.significant_count > 2
    assert components.summary.at["PC2", "cumulative"] == pytest.approx(0.8, abs=0.01)
    gentoo_coefficients = coefficients.filter(like="Gentoo", axis="index").iloc[0]
    assert (
        abs(gentoo_coefficients["standardised"]) > 0.9
        and abs(gentoo_coefficients["structure"]) < 0.05
    )
    assert (coefficients["structure"][:4] > 0).all()


@pytest.mark.parametrize("seed", [1, 2])
def test_lda_scores_near_90_percent_and_no_model_outperforms_it(run_reseeded, seed):
    data = run_reseeded("09_your_own_data", 1)["data"]
    assessment = assess(data, cv=StratifiedKFold(5, shuffle=True, random_state=seed))
    assert (
        assessment.found
        and 0.87 < assessment.score < 0.94
        and (assessment.models["lower"] <= 0).all()
    )
    assert assessment.columns.at["Body Mass (g)", "direction"] == "higher in MALE"


@pytest.mark.parametrize("seed", [1, 2])
def test_task_answer_holds_on_other_folds(seed):
    table = datasets.penguins().drop(columns=["island", "sex"]).dropna()
    X, y = table.drop(columns="species"), table["species"]
    cv = StratifiedKFold(5, shuffle=True, random_state=seed)
    scores = {
        name: compare({"LDA": LDA()}, X.drop(columns=name), y, cv=cv)["mean"]["LDA"] for name in X
    }
    findings = {"most_missed": min(scores, key=scores.get), "without_it": min(scores.values())}
    assert spare_a_column.check(findings).status == "passed"
