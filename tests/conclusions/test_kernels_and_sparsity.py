import numpy as np
import pytest


@pytest.fixture(scope="module", params=[1, 2])
def variables(request, run_reseeded):
    return run_reseeded("08_kernels_and_sparsity", request.param)


def test_only_nonlinear_methods_separate_the_rings(variables):
    lda_accuracy, *nonlinear_accuracies = variables["accuracy_summary"][
        "simulated rings", "mean accuracy"
    ]
    assert lda_accuracy < 0.6 and min(nonlinear_accuracies) > 0.98


def test_kernel_lda_has_highest_accuracy_on_moons(variables):
    lda_accuracy, qda_accuracy, cubic_accuracy, kernel_accuracy = variables["accuracy_summary"][
        "simulated moons", "mean accuracy"
    ]
    assert max(lda_accuracy, qda_accuracy) + 0.03 < cubic_accuracy < kernel_accuracy - 0.02


def test_too_many_kernel_components_overfit(variables):
    means = variables["accuracy_by_count"].mean()
    assert means.loc[150, "training"] > means.loc[20, "training"]
    assert means.loc[150, "test"] < means.loc[20, "test"] - 0.02


def test_sparse_pca_zeroes_most_weights_and_explains_less_variance(variables):
    dense_pve, sparse_pve = (
        metrics["proportion of variance"] for metrics in variables["sparsity_metrics"].values()
    )
    assert np.mean(variables["W_sparse"] == 0) > 0.5
    assert 0.55 < sparse_pve < dense_pve
