"""Lesson 10, section 6: calibration."""

from typing import Any

import numpy as np

from helpers._typing import Array
from helpers.exercises.luck_and_trust.registry import lesson

type Curve = tuple[Array, Array]


def _make_predictions(n: int, edges: list[float]) -> tuple[Array, Any, Array]:
    """Return overconfident predictions, some of whose probabilities equal an entry of `edges`."""
    rng = np.random.default_rng(n)
    probabilities = np.r_[edges[1:], rng.uniform(edges[0], 1, n)]
    return probabilities, rng.random(len(probabilities)) < probabilities**2, np.array(edges)


@lesson.exercise(
    cases=lambda: [
        _make_predictions(60, [0.2, 0.5, 0.8, 1]),
        _make_predictions(90, [0, 0.25, 0.5, 0.75, 1]),
    ],
    example=lambda: (
        np.array([0.6, 0.8, 0.9, 1]),
        np.array([True, False, True, True]),
        np.array([0.5, 0.8, 1]),
    ),
    hint="Join two comparisons with `&`, each in its own brackets. The mean of a mask is a "
    "proportion.",
    plan=[
        "Loop over the bins. Bin b runs from `edges[b]` to `edges[b + 1]`.",
        "Make a mask of the probabilities that are above the lower edge and at most the upper one.",
        "Append the bin's mean of `probabilities` to one list, and of `is_correct` to another.",
    ],
    forbidden=["calibration_curve"],
)
def reliability(probabilities: Array, is_correct: Any, edges: Array) -> Curve:
    mean_probabilities, accuracies = [], []
    for b in range(len(edges) - 1):
        in_bin = (probabilities > edges[b]) & (probabilities <= edges[b + 1])
        mean_probabilities.append(probabilities[in_bin].mean())
        accuracies.append(is_correct[in_bin].mean())
    return np.array(mean_probabilities), np.array(accuracies)


@reliability.mistake("Use the mean probability of the bin's observations, not the bin's midpoint.")
def use_bin_midpoints(probabilities: Array, is_correct: Any, edges: Array) -> Curve:
    return (edges[:-1] + edges[1:]) / 2, reliability.solution(probabilities, is_correct, edges)[1]


@reliability.mistake(
    "A probability exactly on an edge belongs to the bin below it. Otherwise 1 has no bin."
)
def include_lower_edge(probabilities: Array, is_correct: Any, edges: Array) -> Curve:
    return reliability.solution(probabilities, is_correct, edges - 1e-12)


@reliability.mistake("Divide a bin's correct predictions by the size of that bin, not by n.")
def divide_by_sample_size(probabilities: Array, is_correct: Any, edges: Array) -> Curve:
    mean_probabilities, accuracies = reliability.solution(probabilities, is_correct, edges)
    counts = np.diff([np.sum(probabilities <= edge) for edge in edges])
    return mean_probabilities, accuracies * counts / len(is_correct)


@reliability.mistake("Average the probabilities of all the bin's predictions, correct or not.")
def average_correct_predictions_only(probabilities: Array, is_correct: Any, edges: Array) -> Curve:
    means, _ = reliability.solution(probabilities[is_correct], is_correct[is_correct], edges)
    return means, reliability.solution(probabilities, is_correct, edges)[1]


@reliability.mistake(
    "There is one bin fewer than there are edges, so the last edge starts no bin. Loop to "
    "`len(edges) - 1`."
)
def loop_over_every_edge(probabilities: Array, is_correct: Any, edges: Array) -> Curve:
    return reliability(probabilities, is_correct, np.append(edges, edges[len(edges)]))


def _make_posteriors(n: int, class_count: int) -> tuple[Array, Any]:
    rng = np.random.default_rng(n)
    return rng.dirichlet(np.ones(class_count), n), rng.integers(class_count, size=n)


@lesson.exercise(
    cases=lambda: [_make_posteriors(9, 3), _make_posteriors(14, 4)],
    example=lambda: (np.array([[0.5, 0.5], [0.9, 0.1]]), np.array([0, 1])),
    hint="Observation i's true class has the probability `posteriors[i, y[i]]`. A loop will do.",
    forbidden=["log_loss"],
)
def mean_surprise(posteriors: Array, y: Any) -> float:
    true_class_probabilities = [posteriors[i, y[i]] for i in range(len(y))]
    losses = -np.log(true_class_probabilities)
    return losses.mean()


@mean_surprise.mistake("That takes each row's largest posterior. Take that of the true class.")
def use_predicted_class(posteriors: Array, y: Any) -> float:
    return mean_surprise.solution(posteriors, posteriors.argmax(axis=1))


@mean_surprise.mistake("Take each probability's logarithm first, and the mean afterwards.")
def average_before_logarithm(posteriors: Array, y: Any) -> float:
    return -np.log(posteriors[np.arange(len(y)), y].mean())


@mean_surprise.mistake("`posteriors[:, y]` takes a whole column for each label. Take one entry.")
def select_whole_columns(posteriors: Array, y: Any) -> float:
    return -np.log(posteriors[:, y]).mean()


@mean_surprise.mistake("`posteriors[y]` selects rows. A label is a column index in its own row.")
def index_rows_by_label(posteriors: Array, y: Any) -> float:
    return -np.log(posteriors[y]).mean()


@mean_surprise.mistake("That is the sum of the losses. Return their mean.")
def sum_losses(posteriors: Array, y: Any) -> float:
    return len(y) * mean_surprise.solution(posteriors, y)


@mean_surprise.mistake("That logarithm has base 2. Use the natural logarithm, `np.log`.")
def use_base_two(posteriors: Array, y: Any) -> float:
    return mean_surprise.solution(posteriors, y) / np.log(2)


@mean_surprise.mistake(
    "You divided by the number of classes. Divide by the number of observations."
)
def divide_by_class_count(posteriors: Array, y: Any) -> float:
    return mean_surprise(posteriors, y) * len(y) / posteriors.shape[1]
