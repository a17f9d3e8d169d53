"""Simulate a table with the Santander table's shape and defects, and its ground truth."""

from typing import NamedTuple

import numpy as np
import pandas as pd

ROW_COUNT = 20_000
POSITIVE_COUNT = 800
MISSING_CODE = -999_999
OVERFLOW_CODE = 9_999_999_999

# Each kind of simulated column, and the pipeline step that should drop it.
FILTER_STEP_BY_KIND = {
    "ID": "",
    "original": "",
    "coded gaps": "",  # An original in which a sentinel code stands for "missing".
    "rare amount": "",  # Over 99% zeros, but with a large variance.
    "constant": "variance",
    "rare flag": "variance",
    "small unit": "variance",  # Varies in every row, on a tiny scale.
    "duplicate": "duplicates",
    "near copy": "correlation",
    "copy of a copy": "correlation",  # Only with compare_with="all": its one partner is dropped.
}


class SimulatedTable(NamedTuple):
    X: pd.DataFrame
    y: pd.Series
    truth: pd.DataFrame  # One row per column: its `kind`, its `source` and the step `dropped_by`.


def simulate(seed: int = 0) -> SimulatedTable:
    """Return 20,000 simulated customers: an ID, 369 columns of mostly zeros, and 4% unsatisfied."""
    rng = np.random.default_rng(seed)
    columns: dict[str, np.ndarray] = {}
    truth_rows = []

    def add_column(kind: str, values: np.ndarray, source: str = "") -> str:
        name = f"var{len(columns)}" if columns else "ID"
        columns[name] = values.astype(np.float32)
        truth_rows.append((name, kind, source, FILTER_STEP_BY_KIND[kind]))
        return name

    def draw_indicator(probability: float | np.ndarray) -> np.ndarray:
        return rng.random(ROW_COUNT) < probability

    def draw_amount() -> np.ndarray:
        return rng.lognormal(rng.uniform(3, 8), 0.5, ROW_COUNT).round()

    # Active customers use more products of every kind, which correlates the columns weakly.
    activity = rng.gamma(1, 1, ROW_COUNT)
    age = 18 + rng.gamma(3, 7, ROW_COUNT).round()
    add_column("ID", rng.integers(1, 4, ROW_COUNT).cumsum())
    add_column("original", age)
    add_column("original", draw_amount())
    is_missing = draw_indicator(0.002)
    add_column("coded gaps", np.where(is_missing, MISSING_CODE, rng.integers(1, 6, ROW_COUNT)))
    product_names = []
    for index in range(21):
        quantity = (1, 1 + rng.poisson(1, ROW_COUNT), draw_amount())[index % 3]
        is_used = draw_indicator(rng.uniform(0.03, 0.25) * activity)
        product_names.append(add_column("original", is_used * quantity))

    def draw_near_copy(source: str) -> np.ndarray:
        """Return the column `source`, rescaled, with a random subset of its rows set to zero."""
        is_retained = ~draw_indicator(rng.uniform(0.02, 0.25))
        return columns[source] * is_retained * rng.choice([1, 2, 3, -1])

    kind_counts = {"constant": 40, "rare flag": 100, "small unit": 3, "rare amount": 12}
    kind_counts |= {"coded gaps": 3, "duplicate": 30, "near copy": 145, "chain": 4}
    for kind in rng.permutation(np.repeat([*kind_counts], [*kind_counts.values()])).tolist():
        source = product_names[rng.integers(len(product_names))]
        match kind:
            case "constant":
                add_column(kind, np.zeros(ROW_COUNT))
            case "rare flag":
                add_column(kind, draw_indicator(rng.uniform(0.001, 0.007)))
            case "small unit":
                add_column(kind, rng.uniform(0, 0.1, ROW_COUNT).round(4))
            case "rare amount":
                add_column(kind, draw_indicator(rng.uniform(0.002, 0.007)) * draw_amount())
            case "coded gaps":
                name = add_column(kind, np.zeros(ROW_COUNT))
                columns[name] = np.where(draw_indicator(0.003), OVERFLOW_CODE, draw_indicator(0.03))
            case "duplicate":
                add_column(kind, columns[source], source)
            case "near copy":
                add_column(kind, draw_near_copy(source), source)
            case "chain":
                # Adjacent columns share four of five terms (r = .8); the first and last, three.
                terms = rng.random((7, ROW_COUNT)) < 0.02
                first_name = add_column("original", terms[:5].sum(axis=0))
                second_name = add_column("near copy", terms[1:6].sum(axis=0), first_name)
                add_column("copy of a copy", terms[2:].sum(axis=0), second_name)

    # Age, activity and six products shift the log-odds; logistic noise dominates.
    uses_product = np.array([columns[name] > 0 for name in product_names[:6]]).T
    product_effect = uses_product @ [-1.2, 0.9, -0.9, 0.7, -0.7, 0.5]
    latent_score = 0.06 * age - np.minimum(activity, 2) + product_effect
    latent_score += rng.logistic(size=ROW_COUNT)
    is_unsatisfied = latent_score >= np.sort(latent_score)[-POSITIVE_COUNT]
    X = pd.DataFrame(np.array([*columns.values()], float).T, columns=list(columns), copy=False)
    y = pd.Series(is_unsatisfied.astype(int), name="TARGET")
    truth = pd.DataFrame(truth_rows, columns=["column", "kind", "source", "dropped_by"])
    return SimulatedTable(X, y, truth.set_index("column"))
