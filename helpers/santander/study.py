"""Lesson 04's results for one table, computed lazily and cached."""

from functools import cached_property
from pathlib import Path
from typing import Literal

import pandas as pd
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import Pipeline

from helpers.lda import LDA
from helpers.santander.evaluation import Outcome, evaluate
from helpers.santander.loading import load
from helpers.santander.pipeline import Split, cleaning_pipeline, forest, split, versions

_FEATURE_SETS = ["raw columns", "cleaned columns", "LDA axis", "1 PC", "2 PCs", "3 PCs", "4 PCs"]
_REGULARIZED_FEATURE_SETS = ["raw columns", "cleaned columns", "LDA axis", "2 PCs"]
# Each name's estimator and feature set.
MODELS = {
    "always satisfied": (DummyClassifier(), "raw columns"),
    **{name: (forest(), name) for name in _FEATURE_SETS},
    "LDA as classifier": (LDA(), "cleaned columns"),
    **{f"{name}, leaves of 50": (forest(50), name) for name in _REGULARIZED_FEATURE_SETS},
}

# Run All scrolls at an unpredictable time, and later cells may fail too. The first error therefore
# stays in view until the next input event.
_KEEP_IN_VIEW_SCRIPT = """
if (!window.isTableErrorPinned) {
  window.isTableErrorPinned = true;
  const controller = new AbortController();
  const options = { capture: true, signal: controller.signal };
  const scrollToError = () => element.scrollIntoView({ block: "center" });
  const removeListeners = () => {
    controller.abort();
    window.isTableErrorPinned = false;
  };
  addEventListener("scroll", scrollToError, options);
  for (const type of ["keydown", "pointerdown", "wheel"])
    addEventListener(type, removeListeners, options);
  requestAnimationFrame(scrollToError);
}"""


class TableLoadError(ValueError):
    """A notebook shows only the message, and scrolls to it, as Run All scrolls to the end."""

    def _render_traceback_(self) -> list[str]:
        from IPython.display import display

        display({"application/javascript": _KEEP_IN_VIEW_SCRIPT, "text/plain": ""}, raw=True)
        return [f"The table was not loaded. {self}"]


class Study:
    """The pipeline on the "simulated" or the "real" table. Each result is computed on first use.

    The constructor never raises, so an assignment always replaces the previous study. If the
    table cannot be read, every result raises that error, and no stale result is shown.
    """

    def __init__(self, table: Literal["simulated", "real"], folder: str | Path = "../data") -> None:
        self.name = f"{table} table"
        self._table_name, self._directory = table, folder
        self._outcomes: dict[str, Outcome] = {}

    @cached_property
    def raw(self) -> Split:
        """The training and test rows."""
        try:
            return split(*load(self._table_name, self._directory))
        except (OSError, ValueError) as error:
            remedy = 'To go on without it, type TABLE = "simulated".'
            raise TableLoadError(f"{error}\n{remedy}") from None

    @cached_property
    def cleaning(self) -> Pipeline:
        """The four cleaning steps, fitted on the training rows."""
        return cleaning_pipeline().fit(self.raw.X_train)

    @cached_property
    def correlations(self) -> pd.DataFrame:
        """The correlation matrix of the features that reach the last cleaning step."""
        Z = self.cleaning[:-1].transform(self.raw.X_train)
        return Z.T @ Z / len(Z)

    @cached_property
    def versions(self) -> dict[str, Split]:
        """The raw, the cleaned and the five projected tables."""
        return versions(self.raw)

    def outcome(self, name: str) -> Outcome:
        """Return the outcome of the model `name`: "2 PCs" is the forest on that feature set."""
        if name not in self._outcomes:
            model, feature_set = MODELS[name]
            self._outcomes[name] = evaluate(model, self.versions[feature_set])
        return self._outcomes[name]

    def outcomes(self, *names: str) -> dict[str, Outcome]:
        """Return several outcomes by name, as `score_table` and `auc_gaps` take them."""
        return {name: self.outcome(name) for name in names}
