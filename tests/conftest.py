import contextlib
import functools
import re
import shutil
import warnings
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from hypothesis import settings
from IPython.core.interactiveshell import InteractiveShell
from sklearn.ensemble import RandomForestClassifier

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


ROOT = Path(__file__).parents[1]
SEED_PATTERN = re.compile(r"(default_rng\(|RandomState\(|random_state=|\bseed=)(\d+)\b")
LEARNER_TAGS = {"quiz", "exercise", "task", "yours"}
# nbval renders every figure once, so the other runs of a lesson need not.
FIGURE_STUBS = {
    "show": lambda drawing, alt: plt.close("all"),
    "animate": lambda alt: lambda draw: draw,
}


@contextlib.contextmanager
def execute_sources(sources, directory, stubs):
    """Run `sources` beside a copy of data/, and yield their variables. `stubs` replace imports."""
    (directory / "notebooks").mkdir()
    shutil.copytree(ROOT / "data", directory / "data")
    plt.switch_backend("agg")
    InteractiveShell.instance()
    variables = {}
    try:
        with (
            contextlib.chdir(directory / "notebooks"),
            np.printoptions(),
            warnings.catch_warnings(),
        ):
            warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
            for source in sources:
                exec(source, variables)
                variables.update(stubs)
            yield variables
    finally:
        InteractiveShell.clear_instance()
        plt.close("all")


def read_code_cells(path):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]


@pytest.fixture(scope="module")
def small_forests():
    """Limit random forests to two trees, for tests that do not depend on their scores."""
    fit = RandomForestClassifier.fit

    def fit_small_forest(forest, X, y):
        return fit(forest.set_params(n_estimators=2, n_jobs=1), X, y)

    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(RandomForestClassifier, "fit", fit_small_forest)
        yield


@pytest.fixture(scope="session")
def run_lesson(tmp_path_factory):
    """`with run_lesson(path) as variables` runs all of a notebook's code in this process."""

    def run_notebook(path):
        sources = [cell.source for cell in read_code_cells(path)]
        return execute_sources(sources, tmp_path_factory.mktemp("course"), FIGURE_STUBS)

    return run_notebook


@pytest.fixture(scope="session")
def run_reseeded(tmp_path_factory):
    """`run_reseeded(name, offset)` returns a notebook's variables, with every seed shifted.

    It runs the notebook's own cells, apart from the learner's and the explorers.
    """

    @functools.cache
    def run_notebook(name, offset):
        sources = [
            cell.source
            for cell in read_code_cells(ROOT / "notebooks" / f"{name}.ipynb")
            if not LEARNER_TAGS.intersection(cell.metadata.get("tags", []))
        ]
        reseeded_sources = [
            SEED_PATTERN.sub(lambda match: f"{match[1]}{int(match[2]) + 1000 * offset}", source)
            for source in sources
        ]
        assert reseeded_sources != sources, f"{name} has no seed to replace"
        stubs = FIGURE_STUBS | {"explore": lambda *args, **kwargs: lambda draw: draw}
        with execute_sources(
            reseeded_sources, tmp_path_factory.mktemp("course"), stubs
        ) as variables:
            return variables

    return run_notebook
