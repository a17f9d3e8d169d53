import numpy as np
import pytest
from scipy import stats


@pytest.fixture(scope="module", params=[1, 2])
def variables(request, run_reseeded):
    return run_reseeded("12_the_statistics_behind_it", request.param)


def test_maximum_likelihood_variance_is_biased(variables):
    assert list(variables["average_estimates"].values()) == pytest.approx([0.75, 1], abs=0.01)


def test_lda_advantage_is_small_and_limited_to_gaussian_classes(variables):
    gaussian_difference, contaminated_difference = variables["error_summary"]["mean"]
    assert -0.03 < gaussian_difference < 0 and contaminated_difference > 0.1


def test_permutation_distribution_follows_bartletts_approximation(variables):
    assert stats.kstest(variables["null_chi2"], stats.chi2(16).cdf).statistic < 0.06
    assert max(variables["null_chi2"]) < variables["skull_chi2"]


def test_skull_accuracy_is_slightly_above_chance(variables):
    assert 0.24 < np.mean(variables["skull_scores"]) < 0.32


def test_qda_does_not_outperform_lda_on_iris(variables):
    assert variables["iris_scores"]["QDA"].mean() <= variables["iris_scores"]["LDA"].mean()


def test_held_out_likelihood_finds_the_simulated_rank(variables):
    assert variables["best_rank"] == 3


def test_problem_solution_matches_computation(read_solutions):
    [solution] = read_solutions("12_the_statistics_behind_it")
    lambdas = 1 / np.cumprod([1.25, 2])[::-1]
    first_chi2, second_chi2 = -(60 - 1 - (3 + 3) / 2) * np.log(lambdas)
    expected = [
        f"= {lambdas[0]:.3f}",
        f"= {0.5**0.5:.3f}",
        f"= {first_chi2:.1f}",
        f"= {second_chi2:.1f}",
    ]
    expected += [f"exceeds {stats.chi2.isf(0.05, df):.2f}" for df in (6, 2)]
    assert [text for text in expected if text not in solution] == []
