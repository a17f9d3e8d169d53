"""Published results, which lessons 05 to 07 reproduce."""

import numpy as np
import pytest
from sklearn.model_selection import LeaveOneGroupOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from helpers import LDA, PCA, QDA, datasets


def compute_accuracy(steps, X, y, has_leakage=False):
    if has_leakage:
        steps, X = [], make_pipeline(*steps).fit_transform(X, y)
    return cross_val_score(make_pipeline(*steps, KNeighborsClassifier(5)), X, y, cv=5).mean()


def make_log_pca_steps(n_components):
    return [FunctionTransformer(np.log), StandardScaler(), PCA(n_components)]


@pytest.mark.parametrize(
    ("make_steps", "has_leakage", "expected"),
    [
        (make_log_pca_steps, True, [0.8733, 0.9000, 0.9267]),
        (make_log_pca_steps, False, [0.8400, 0.8933, 0.9267]),
        (lambda n_components: [PCA(n_components)], False, [0.9200, 0.9667, 0.9733]),
        (lambda n_components: [LDA(n_components)], True, [0.9667, 0.9800]),
        (lambda n_components: [LDA(n_components)], False, [0.9667, 0.9733]),
    ],
)
def test_iris_accuracies_match_reference(make_steps, has_leakage, expected):
    actual = [
        compute_accuracy(make_steps(n_components + 1), *datasets.iris(), has_leakage)
        for n_components in range(len(expected))
    ]
    assert actual == pytest.approx(expected, abs=5e-5)


def test_adversarial_accuracies_match_reference():
    rng = np.random.RandomState(42)
    X = np.vstack(
        [np.c_[rng.normal(0, 3, 150), rng.normal(class_mean, 0.5, 150)] for class_mean in (-1, 1)]
    )
    step_lists = [PCA(1)], [StandardScaler(), PCA(1)], [LDA(1)]
    actual = [compute_accuracy(steps, X, np.repeat([0, 1], 150)) for steps in step_lists]
    assert actual == pytest.approx([0.457, 0.737, 0.973], abs=5e-4)


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (LDA(), {"train": 0.32, "test": 0.56}),
        (QDA(), {"train": 0.01, "test": 0.53}),
        (QDA(pooling=0.5), {"test": 0.46}),
        (make_pipeline(LDA(2), NearestCentroid()), {"test": 0.49}),
    ],
)
def test_vowel_error_rates_match_published_values(model, expected):
    model.fit(*datasets.vowels("train")[:2])
    actual = {split: 1 - model.score(*datasets.vowels(split)[:2]) for split in expected}
    assert actual == pytest.approx(expected, abs=0.005)


def test_grouped_folds_reveal_qda_overfitting():
    X, y, speakers = datasets.vowels("train")
    scores = cross_val_score(QDA(), X, y, groups=speakers, cv=LeaveOneGroupOut())
    assert 1 - scores.mean() == pytest.approx(0.61, abs=0.005)


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (LDA(shrinkage="auto"), 1),
        (make_pipeline(PCA(20), LDA()), 1),
        (make_pipeline(PCA(59), LDA()), 0.6),
    ],
)
def test_khan_accuracies_match_reference(model, expected):
    assert model.fit(*datasets.khan("train")).score(*datasets.khan("test")) == expected
