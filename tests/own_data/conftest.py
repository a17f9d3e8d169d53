import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from helpers import datasets, read_table
from helpers.own_data import assess, prepare


@pytest.fixture(autouse=True)
def close_figures():
    plt.switch_backend("agg")
    yield
    plt.close("all")


@pytest.fixture(scope="session")
def make_table():
    """Return a factory of noise tables, with classes a, b, ... in random order."""

    def create_table(class_sizes=(30, 30), column_count=3, effect=0, seed=0):
        rng = np.random.default_rng(seed)
        codes = rng.permutation(np.repeat(np.arange(len(class_sizes)), class_sizes))
        values = rng.normal(size=(len(codes), column_count))
        values[:, 0] += effect * codes
        return pd.DataFrame(values).add_prefix("x").assign(label=[chr(97 + k) for k in codes])

    return create_table


@pytest.fixture(scope="session")
def penguins():
    return read_table(datasets.DATA_DIRECTORY / "penguins-raw.csv")


@pytest.fixture(scope="session")
def iris_verdict():
    X, y = datasets.iris()
    prepared = prepare(X.assign(species=y), "species", groups=False, time=False)
    return assess(prepared, cv="leave-one-out")
