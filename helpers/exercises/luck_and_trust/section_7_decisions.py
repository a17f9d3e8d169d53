"""Lesson 10, sections 7 and 9: decisions under costs, and the task."""

from typing import Any

import numpy as np

from helpers._typing import Array
from helpers.exercises.luck_and_trust.registry import lesson


def _make_probabilities(n: int) -> tuple[Array, Any]:
    rng = np.random.default_rng(n)
    probabilities = rng.beta(1, 2, n)
    return probabilities, (rng.random(n) < probabilities).astype(int)


def _sum_costs(is_flagged: Any, y: Any, cost_fp: float, cost_fn: float) -> float:
    return float(np.where(is_flagged, cost_fp * (y == 0), cost_fn * (y == 1)).sum())


@lesson.exercise(
    cases=lambda: [
        (*_make_probabilities(200), 2.0, 7.0),
        (*_make_probabilities(150), 5.0, 3.0),
        (*_make_probabilities(90), 1.5, 11.0),
    ],
    example=lambda: (np.array([0.1, 0.1, 0.3, 0.6]), np.array([0, 1, 0, 1]), 1.0, 4.0),
    hint="A false positive is flagged and has y equal to 0. A false negative is not flagged and "
    "has y equal to 1. `~mask` negates a mask.",
)
def total_cost(probabilities: Array, y: Any, cost_fp: float, cost_fn: float) -> float:
    threshold = cost_fp / (cost_fp + cost_fn)
    is_flagged = probabilities > threshold
    false_positive_count = np.sum(is_flagged & (y == 0))
    false_negative_count = np.sum(~is_flagged & (y == 1))
    return cost_fp * false_positive_count + cost_fn * false_negative_count


@total_cost.mistake("That uses a threshold of one half, whatever the costs are.")
def threshold_at_one_half(q: Array, y: Any, cost_fp: float, cost_fn: float) -> float:
    return _sum_costs(q > 0.5, y, cost_fp, cost_fn)


@total_cost.mistake("Your threshold rises with the cost of a false negative. It should fall.")
def swap_costs_in_threshold(q: Array, y: Any, cost_fp: float, cost_fn: float) -> float:
    return _sum_costs(q > cost_fn / (cost_fp + cost_fn), y, cost_fp, cost_fn)


@total_cost.mistake("The threshold's denominator is the sum of both costs, not `cost_fn` alone.")
def threshold_at_cost_ratio(q: Array, y: Any, cost_fp: float, cost_fn: float) -> float:
    return _sum_costs(q > cost_fp / cost_fn, y, cost_fp, cost_fn)


@total_cost.mistake("The threshold is right, but each kind of error is given the other's cost.")
def swap_costs_in_total(q: Array, y: Any, cost_fp: float, cost_fn: float) -> float:
    return _sum_costs(q > cost_fp / (cost_fp + cost_fn), y, cost_fn, cost_fp)


@total_cost.mistake("One fifth was the threshold for costs of 1 and 4. Compute it from the costs.")
def hard_code_threshold(q: Array, y: Any, cost_fp: float, cost_fn: float) -> float:
    return _sum_costs(q > 0.2, y, cost_fp, cost_fn)


@total_cost.mistake("That is the expected cost. Use y to count the errors that really occurred.")
def return_expected_cost(q: Array, y: Any, cost_fp: float, cost_fn: float) -> float:
    return np.minimum(q * cost_fn, (1 - q) * cost_fp).sum()


@total_cost.mistake("That gives every decision a cost. Count only those that y shows to be wrong.")
def count_correct_decisions(q: Array, y: Any, cost_fp: float, cost_fn: float) -> float:
    return np.where(q > cost_fp / (cost_fp + cost_fn), cost_fp, cost_fn).sum()


@total_cost.mistake(
    "`y` holds the integers 0 and 1, which `~` turns into −1 and −2. Write `y == 0`.",
    source_pattern=r"(?s)\A(?!.*(bool|\by = )).*~y\b",
)
def invert_integer_labels(probabilities: Array, y: Any, cost_fp: float, cost_fn: float) -> float:
    is_flagged = probabilities > cost_fp / (cost_fp + cost_fn)
    return np.where(is_flagged, cost_fp * ~y, cost_fn * y).sum()


@total_cost.mistake(
    "Every positive is charged `cost_fn`. Only those that were not flagged are false negatives."
)
def charge_true_positives(probabilities: Array, y: Any, cost_fp: float, cost_fn: float) -> float:
    is_flagged = probabilities > cost_fp / (cost_fp + cost_fn)
    return cost_fp * np.sum(is_flagged & (y == 0)) + cost_fn * np.sum(y == 1)


@total_cost.mistake(
    "Nothing is flagged, so your threshold is 1 or more. Check the parentheses round its "
    "denominator."
)
def flag_nothing(probabilities: Array, y: Any, cost_fp: float, cost_fn: float) -> float:
    return cost_fn * np.sum(y == 1)


@total_cost.mistake(
    "`cost_fn` is charged for the true negatives. A false negative has y = 1 and is not flagged."
)
def charge_true_negatives(probabilities: Array, y: Any, cost_fp: float, cost_fn: float) -> float:
    is_flagged = probabilities > cost_fp / (cost_fp + cost_fn)
    return cost_fp * np.sum(is_flagged & (y == 0)) + cost_fn * np.sum(~is_flagged & (y == 0))


@lesson.task(
    hint="`cross_val_predict` returns one column per class, in sorted order. With True for "
    "malignant, its probability is column 1.",
    plan=[
        "`X_cancer, diagnosis = datasets.breast_cancer()`; "
        "`is_malignant = diagnosis == 'malignant'`.",
        "For each classifier, take column 1 of "
        "`cross_val_predict(model, X_cancer, is_malignant, cv=5, method='predict_proba')`.",
        "Flag those above the threshold. Add 1 per false positive and 9 per false negative.",
        "Count the malignant masses to which naive Bayes gave a probability below 0.01.",
    ],
    tolerance={"threshold": 0.002, "lda_cost": 2},
    moral="The lower threshold more than halves LDA's cost. It does little for naive Bayes, which "
    "gives a probability near 0 to most of the cancers that it misses. Radius, perimeter and area "
    "are highly correlated, and naive Bayes treats them as independent evidence, so it is "
    "overconfident. The threshold formula needs calibrated probabilities.",
)
def costly_misses() -> dict[str, Any]:
    from sklearn.model_selection import cross_val_predict
    from sklearn.naive_bayes import GaussianNB

    from helpers import LDA, datasets

    X_cancer, diagnosis = datasets.breast_cancer()
    is_malignant = (diagnosis == "malignant").to_numpy()
    threshold = 1 / (1 + 9)
    probabilities, costs = {}, {}
    for name, model in {"LDA": LDA(), "naive": GaussianNB()}.items():
        posteriors = cross_val_predict(model, X_cancer, is_malignant, cv=5, method="predict_proba")
        probabilities[name] = posteriors[:, 1]
        is_flagged = probabilities[name] > threshold
        false_positive_count = np.sum(is_flagged & ~is_malignant)
        false_negative_count = np.sum(~is_flagged & is_malignant)
        costs[name] = float(false_positive_count + 9 * false_negative_count)
    return {
        "threshold": threshold,
        "lda_cost": costs["LDA"],
        "naive_cost": costs["naive"],
        "dismissed": np.sum(is_malignant & (probabilities["naive"] < 0.01)),
    }


def _predict_posteriors(is_held_out: bool = True) -> tuple[dict[str, Array], Any]:
    """Return each classifier's posteriors, keyed by its finding's name, and the labels."""
    from sklearn.model_selection import cross_val_predict
    from sklearn.naive_bayes import GaussianNB

    from helpers import LDA, datasets

    X, diagnosis = datasets.breast_cancer()
    y = (diagnosis == "malignant").to_numpy()
    return {
        name: cross_val_predict(model, X, y, cv=5, method="predict_proba")
        if is_held_out
        else model.fit(X, y).predict_proba(X)
        for name, model in {"lda_cost": LDA(), "naive_cost": GaussianNB()}.items()
    }, y


def _compute_costs(
    threshold: float = 0.1,
    class_index: int = 1,
    is_held_out: bool = True,
    costs: tuple[float, float] = (1, 9),
) -> dict[str, Any]:
    posteriors, y = _predict_posteriors(is_held_out)
    return {
        name: _sum_costs(posterior_matrix[:, class_index] > threshold, y, *costs)
        for name, posterior_matrix in posteriors.items()
    }


@costly_misses.mistake("Those costs come from a threshold of one half, which `predict` uses.")
def use_default_threshold() -> dict[str, Any]:
    return _compute_costs(threshold=0.5)


@costly_misses.mistake("A threshold of one half is best only when the two errors cost the same.")
def assume_equal_costs() -> dict[str, Any]:
    return {"threshold": 0.5}


@costly_misses.mistake(
    "1/9 is the ratio of the costs, which is the threshold for the odds, q / (1 − q). For the "
    "probability q, divide the cost of a false positive by the sum of both costs."
)
def use_cost_ratio() -> dict[str, Any]:
    return {"threshold": 1 / 9}


@costly_misses.mistake("One fifth was the threshold for costs of 1 and 4. Here they are 1 and 9.")
def reuse_lesson_threshold() -> dict[str, Any]:
    return {"threshold": 0.2}


@costly_misses.mistake("A costly false negative should lower the threshold, and yours is raised.")
def raise_threshold() -> dict[str, Any]:
    return {"threshold": 0.9, **_compute_costs(threshold=0.9)}


@costly_misses.mistake("You thresholded the probability of benign. Take the other column.")
def use_benign_column() -> dict[str, Any]:
    return _compute_costs(class_index=0)


@costly_misses.mistake("Those probabilities are for the training data. Use `cross_val_predict`.")
def predict_training_data() -> dict[str, Any]:
    return _compute_costs(is_held_out=False)


@costly_misses.mistake("The costs are swapped. It is the missed malignant mass that costs 9.")
def swap_error_costs() -> dict[str, Any]:
    return _compute_costs(costs=(9, 1))


@costly_misses.mistake("That count includes the benign masses. Count only the malignant ones.")
def count_benign_masses() -> dict[str, Any]:
    return {"dismissed": np.sum(_predict_posteriors()[0]["naive_cost"][:, 1] < 0.01)}
