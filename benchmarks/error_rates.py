"""Measure lesson 09's error rates on simulated tables: `python -m benchmarks.error_rates`.

With `effect=0`, nothing in a table predicts its label. The figures are in docs/your-own-data.md.
"""

import argparse
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import balanced_accuracy_score

from helpers.own_data import assess, find_components, prepare

FIRST_SEED = 50_000  # The tests use smaller seeds.
TEST_SET_SCALE = 20  # The true score is measured on a table this many times as long.

Generator = np.random.Generator


def make_table(values: np.ndarray, y: np.ndarray, shift: float, **columns: Any) -> pd.DataFrame:
    """Return a table whose first feature has a class difference of `shift`."""
    values[:, 0] += shift * (y == 1)
    return pd.DataFrame(values).add_prefix("x").assign(**columns, label=np.array(list("abc"))[y])


def make_independent_table(
    rng: Generator,
    effect: float,
    scale: int = 1,
    sizes: tuple[int, ...] = (50, 50),
    column_count: int = 6,
    is_skewed: bool = False,
) -> pd.DataFrame:
    y = rng.permutation(np.repeat(np.arange(len(sizes)), np.multiply(sizes, scale)))
    values = rng.normal(size=(len(y), column_count))
    return make_table(np.exp(values) / 2 if is_skewed else values, y, effect)


def make_class_sorted_table(rng: Generator, effect: float, scale: int = 1) -> pd.DataFrame:
    return make_independent_table(rng, effect, scale).sort_values("label")


def make_subjects(
    rng: Generator,
    effect: float,
    scale: int = 1,
    subject_count: int = 30,
    rows_per_subject: int = 5,
) -> pd.DataFrame:
    """Return `subject_count` subjects of one class each, with an intraclass correlation of 0.5."""
    subject_ids = np.arange(subject_count * scale).repeat(rows_per_subject)
    values = rng.normal(size=(subject_count * scale, 5))[subject_ids] + rng.normal(
        size=(len(subject_ids), 5)
    )
    y = (rng.permutation(subject_count * scale) % 2)[subject_ids]
    return make_table(values / np.sqrt(2), y, effect, source=[f"s{index}" for index in subject_ids])


def make_unnamed_subjects(
    rng: Generator, effect: float, scale: int = 1, is_shuffled: bool = False
) -> pd.DataFrame:
    table = make_subjects(rng, effect, scale).drop(columns="source")
    return table.sample(frac=1, random_state=rng) if is_shuffled else table


def make_crossed_subjects(rng: Generator, effect: float, scale: int = 1) -> pd.DataFrame:
    """Return subjects that occur in both classes, each with a random response of its own."""
    subject_ids, y = np.arange(20 * scale).repeat(8), np.arange(160 * scale) % 2
    intercepts, slopes = rng.normal(size=(2, 20 * scale, 5))[:, subject_ids]
    values = intercepts + slopes * (y[:, None] - 0.5) + rng.normal(size=intercepts.shape)
    return make_table(values / 1.5, y, effect, subject=subject_ids + 1)


def make_series(rng: Generator, effect: float, scale: int = 1) -> pd.DataFrame:
    """Return AR(1) features with coefficient 0.9, whose label switches with probability 0.1."""
    values = rng.normal(size=(200 * scale, 5))
    for index in range(1, len(values)):
        values[index] = 0.9 * values[index - 1] + np.sqrt(1 - 0.9**2) * values[index]
    return make_table(values, np.cumsum(rng.random(len(values)) < 0.1) % 2, effect)


# Each scenario is a generator, the effect in standard deviations, and the stated design.
SCENARIOS: dict[str, tuple[Callable[..., pd.DataFrame], float, dict[str, Any]]] = {
    "50 + 50 rows, 6 columns": (make_independent_table, 1, {}),
    "10 + 10 rows, 4 columns": (
        partial(make_independent_table, sizes=(10, 10), column_count=4),
        2,
        {},
    ),
    "3 classes of 30": (partial(make_independent_table, sizes=(30, 30, 30)), 1, {}),
    "180 + 20 rows": (partial(make_independent_table, sizes=(180, 20)), 1, {}),
    "log-normal columns": (partial(make_independent_table, is_skewed=True), 1, {}),
    "15 + 15 rows, 40 columns": (
        partial(make_independent_table, sizes=(15, 15), column_count=40),
        3,
        {},
    ),
    "sorted by class": (make_class_sorted_table, 1, {}),
    "30 subjects, stated": (make_subjects, 1.5, {"groups": "source"}),
    "30 subjects, not stated": (make_subjects, 1.5, {}),
    "3 + 3 subjects, stated": (
        partial(make_subjects, subject_count=6, rows_per_subject=15),
        3,
        {"groups": "source"},
    ),
    "3 + 3 subjects, not stated": (
        partial(make_subjects, subject_count=6, rows_per_subject=15),
        3,
        {},
    ),
    "20 subjects in both classes, stated": (make_crossed_subjects, 1, {"groups": "subject"}),
    "20 subjects in both classes, not stated": (make_crossed_subjects, 1, {}),
    "series, stated": (make_series, 1.5, {"time": "row"}),
    "series, not stated": (make_series, 1.5, {}),
    "subjects without a column, adjacent": (make_unnamed_subjects, 1.5, {}),
    "subjects without a column, shuffled": (
        partial(make_unnamed_subjects, is_shuffled=True),
        1.5,
        {},
    ),
}


def run_trial(name: str, has_effect: bool, seed: int) -> dict[str, bool]:
    """Assess one table. The interval should cover the refitted classifier's score on new data."""
    make_data, effect, design = SCENARIOS[name]
    rng = np.random.default_rng([seed, has_effect, *name.encode()])
    assessment = assess(prepare(make_data(rng, effect * has_effect), "label", **design))
    true_score = assessment.baseline
    if has_effect:
        test_table = make_data(rng, effect, TEST_SET_SCALE)
        y_pred = assessment.predict(test_table)["predicted class"]
        true_score = balanced_accuracy_score(test_table["label"], y_pred)
    return {
        "found": assessment.found is True,
        "classes differ": assessment.classes_differ is True,
        "undecided": assessment.found is None,
        "coverage": assessment.interval[0] <= true_score <= assessment.interval[1],
    }


def count_components(factor_count: int, seed: int) -> int:
    """Return `significant_count` for 200 rows of 12 items that load unequally on the factors."""
    rng = np.random.default_rng([seed, factor_count])
    values = rng.normal(size=(200, 12))
    if factor_count:
        factors = rng.normal(size=(200, factor_count)).repeat(12 // factor_count, axis=1)
        values += factors * rng.uniform(0.7, 1.4, 12)
    return find_components(prepare(pd.DataFrame(values))).significant_count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--null-count", type=int, default=200, help="tables without an effect")
    parser.add_argument("--effect-count", type=int, default=50, help="tables with an effect")
    parser.add_argument("--match", default="", help="run the scenarios whose name contains this")
    arguments = parser.parse_args()
    trial_counts = {False: arguments.null_count, True: arguments.effect_count}
    for name in (name for name in SCENARIOS if arguments.match in name):
        for has_effect, trial_count in trial_counts.items():
            trials = [
                run_trial(name, has_effect, FIRST_SEED + index) for index in range(trial_count)
            ]
            rates = pd.DataFrame(trials).mean().map("{:.1%}".format).to_dict()
            print(name, "with an effect" if has_effect else "without", rates, flush=True)
    for factor_count in (0, 1, 3) if arguments.match in "components" else ():
        seeds = range(FIRST_SEED, FIRST_SEED + arguments.null_count)
        component_counts = [count_components(factor_count, seed) for seed in seeds]
        print(
            factor_count, "factors: tables by number of components", np.bincount(component_counts)
        )


if __name__ == "__main__":
    main()
