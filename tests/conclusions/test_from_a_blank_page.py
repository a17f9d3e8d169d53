"""The worked solution's conclusions hold on other folds."""

import pytest

from helpers.exercises.from_a_blank_page import lesson


@pytest.mark.parametrize("seed_offset", [1, 2])
def test_conclusions_hold_on_other_seeds(seed_offset, run_reseeded):
    lesson.verdicts.clear()
    variables = run_reseeded("projects/solutions/from_a_blank_page", seed_offset)
    assert lesson.verdicts["thyroid_screen"].status == "passed"

    mean_scores = variables["mean_scores"]  # Rows: priors. Columns: raw, logarithms.
    assert (mean_scores[1] > mean_scores[0]).all()
    assert (mean_scores[:, 1] > mean_scores[:, 0]).all()
    assert variables["fold_scores"]["sensitivity"].mean() == pytest.approx(0.9, abs=0.05)
    assert variables["fold_scores"]["precision"].mean() == pytest.approx(2 / 3, abs=0.07)
