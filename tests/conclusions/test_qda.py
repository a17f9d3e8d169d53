"""Lesson 06's conclusions hold on other seeds, and its problems' solutions are correct."""

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.model_selection import StratifiedKFold, cross_val_score

from helpers import LDA, QDA, datasets
from helpers.exercises.qda import digit_shapes

NOTEBOOK = "06_qda"


@pytest.fixture(params=[1, 2])
def variables(request, run_reseeded):
    return run_reseeded(NOTEBOOK, request.param)


def compute_cv_error(model, X, y, seed=1):
    cv = StratifiedKFold(5, shuffle=True, random_state=seed)
    return 1 - cross_val_score(model, np.asarray(X), np.asarray(y, dtype=str), cv=cv).mean()


def test_qda_has_less_bias_and_more_variance(variables):
    bias, variance = (variables["decomposition"][name] for name in ("bias²", "variance"))
    assert bias[10, "QDA"] < bias[10, "LDA"]
    assert variance[10, "QDA"] > variance[10, "LDA"]
    assert bias[200, "LDA"] > 5 * variance[200].max()


def test_qda_outperforms_lda_only_with_large_n_and_unequal_covariances(variables):
    differences_unequal, differences_equal = (
        curve["LDA"] - curve["QDA"] for curve in variables["learning_curves"].values()
    )
    assert differences_unequal[12] < -0.03 < 0.03 < differences_unequal[320]
    assert differences_equal.max() < 0.002


def test_only_qda_separates_the_crossed_classes(variables):
    X, y = variables["X_crossed"], variables["y_crossed"]
    assert compute_cv_error(QDA(), X, y) < 0.2 < 0.35 < compute_cv_error(LDA(), X, y)


def test_shuffled_folds_underestimate_the_error_on_new_speakers(variables):
    error = compute_cv_error(QDA(), variables["X_vowel"], variables["y_vowel"])
    assert error < 0.13 < 0.5 < variables["grouped_errors"]["QDA"].mean()


def test_rda_outperforms_qda_on_every_held_out_speaker(variables):
    assert (variables["grouped_scores"][0.5] > variables["grouped_scores"][0.0]).all()


def test_posteriors_equal_scikit_learn_with_ddof_0(variables):
    qda, X_test = QDA(ddof=0).fit(variables["X_train"], variables["y_train"]), variables["X_test"]
    assert np.allclose(qda.predict_proba(X_test), variables["model"].predict_proba(X_test))


@pytest.mark.parametrize("seed", range(1, 5))
def test_digits_task_passes_with_any_shuffle(seed):
    X, y = (frame[:1000] for frame in datasets.digits())
    errors = {pooling: compute_cv_error(QDA(pooling=pooling), X, y, seed) for pooling in (0.5, 1)}
    pooling = min(errors, key=errors.get)
    result = digit_shapes.check({"pooling": pooling, "forecast": errors[pooling], "error": 0.06})
    assert result.status == "passed"


def test_learner_cell_reproduces_qda(run_learner_cells):
    assert "150 flowers: 0.000000" in run_learner_cells(NOTEBOOK)


def test_problem_solutions_match_computed_values(read_solutions):
    solution_1, solution_2, _ = read_solutions(NOTEBOOK)
    density = stats.norm(0, [1, 2]).pdf
    assert f"±{optimize.brentq(lambda x: np.diff(density(x))[0], 0, 5):.3f}" in solution_1
    assert f"posterior is {density(0)[0] / density(0).sum():.3f}" in solution_1
    shared_count, matrix_count = 4 * 20 + 3, np.tri(20, dtype=int).sum()
    for covariance_count in (matrix_count, 4 * matrix_count, 4 * 20):
        assert f"has {shared_count + covariance_count}" in solution_2
