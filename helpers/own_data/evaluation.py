"""Do the classes differ, and how well can they be predicted? See docs/your-own-data.md."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from helpers.own_data import inference, model_selection
from helpers.own_data.encoding import standardize
from helpers.own_data.importance import compute_importance
from helpers.own_data.inference import SIGNIFICANCE_LEVEL, WilksTest
from helpers.own_data.model_selection import Model
from helpers.own_data.prediction import Predictor
from helpers.own_data.preparation import Prepared
from helpers.own_data.text import fold_spelling
from helpers.permutation import compute_p_value

INDICATOR_LABELS = {("0", "1"), ("false", "true"), ("no", "yes")}
SINGULAR_COVARIANCE_MESSAGE = (
    "A covariance matrix is singular: there are too few training rows for the variables, or a "
    "variable is constant within a class. Set MODEL = None, or MODEL = 'regularised QDA'."
)


class Evaluation:
    """The statistics of one classifier on one prepared table. The arguments are those of `assess`.

    `validation` describes the folds. `null_scores` and `p_value` belong to the permutation test of
    `score`, and `wilks` is the test of the class means.
    """

    def __init__(self, data: Prepared, model: Model | None, cv: Any) -> None:
        labels, design = data.require_label()
        self.data, self.design = data, design
        self.classes = pd.factorize(labels, sort=True)[1].rename(labels.name)
        X = data.features.to_numpy()
        self._candidates = model_selection.list_candidates(model, *X.shape)
        for candidate in self._candidates:
            repeat_count, permutation_count = model_selection.choose_resampling(candidate, *X.shape)
            folds, self.validation = model_selection.resolve_folds(cv, X, design, repeat_count)
            try:
                self.held_out = model_selection.cross_validate(candidate, X, design.y, folds)
                break
            except ValueError as error:
                if candidate is self._candidates[-1]:
                    # The estimator's own message would name classes and columns by their indices.
                    cause = SINGULAR_COVARIANCE_MESSAGE if candidate in ("LDA", "QDA") else error
                    raise ValueError(f"MODEL = {candidate!r} cannot be fitted. {cause}") from error
        labelings = design.make_labelings(999 if len(X) <= 10_000 else permutation_count)
        self.null_scores = model_selection.compute_null_scores(
            candidate, X, labelings[: permutation_count + 1], folds
        )
        self.p_value = compute_p_value(np.r_[self.score, self.null_scores])
        self.wilks = self._test_class_means(labelings)
        if design.is_confounded:
            self.p_value, self.wilks = 1.0, self.wilks._replace(p_value=1.0)
        self._is_above_chance = self.p_value <= SIGNIFICANCE_LEVEL and self.score > self.baseline
        self._means_differ = self.wilks.p_value <= SIGNIFICANCE_LEVEL

    @property
    def model(self) -> str:
        """The name of the classifier behind the score, the confusion matrix and the predictions."""
        return str(self.held_out.model)

    @property
    def score(self) -> float:
        """The balanced accuracy: the mean of the classes' recalls on held-out rows."""
        return self.held_out.score

    @property
    def baseline(self) -> float:
        """The balanced accuracy of guessing."""
        return 1 / len(np.unique(self.held_out.y_true))

    @cached_property
    def interval(self) -> tuple[float, float]:
        """The 95% Korn–Graubard interval of `score`, on at most the number of sampling units."""
        held_out, design, rows = self.held_out, self.design, np.unique(self.held_out.row_indices)
        unit_counts = pd.Series(design.get_units()[0][rows]).groupby(design.y[rows]).nunique()
        clusters = design.clusters[held_out.row_indices]
        estimate = inference.compute_balanced_mean(held_out.is_correct, held_out.y_true, clusters)
        max_sample_size = len(unit_counts) ** 2 / (1 / unit_counts).sum()
        return inference.compute_korn_graubard_interval(*estimate, max_sample_size)

    @property
    def confusion(self) -> pd.DataFrame:
        """Held-out counts by true class (rows) and predicted class, averaged over any repeats."""
        held_out, K = self.held_out, len(self.classes)
        weights = 1 / np.bincount(held_out.row_indices)[held_out.row_indices]
        counts = np.bincount(K * held_out.y_true + held_out.y_pred, weights, K * K).reshape(K, K)
        confusion = pd.DataFrame(counts.round(10), self.classes, self.classes.rename("predicted"))
        return confusion.astype(int) if weights.min() == 1 else confusion

    @property
    def recall(self) -> pd.DataFrame:
        """Each class's number of rows, and the proportion of them that was predicted correctly."""
        class_sizes = self.confusion.sum(axis="columns").round().astype(int)
        return pd.DataFrame({"rows": class_sizes, "recall": np.diag(self.confusion) / class_sizes})

    @property
    def positive_index(self) -> int:
        """Of two classes, the index of the positive one: 1, True or yes; else the less frequent."""
        is_indicator = tuple(map(fold_spelling, self.classes)) in INDICATOR_LABELS
        return int(is_indicator or np.mean(self.design.y) <= 0.5)

    @property
    def metrics(self) -> pd.Series:
        """Balanced accuracy, accuracy and kappa; for two classes, sensitivity, specificity, AUC."""
        joint_proportions = self.confusion.to_numpy() / self.confusion.to_numpy().sum()
        accuracy = np.trace(joint_proportions)
        chance_agreement = joint_proportions.sum(axis=0) @ joint_proportions.sum(axis=1)
        metrics = {"balanced accuracy": self.score, "accuracy": accuracy}
        metrics["Cohen's kappa"] = (accuracy - chance_agreement) / (1 - chance_agreement)
        if len(self.classes) == 2:
            held_out, k, recalls = self.held_out, self.positive_index, self.recall["recall"]
            metrics["sensitivity"], metrics["specificity"] = recalls.iloc[k], recalls.iloc[1 - k]
            metrics["ROC AUC"] = roc_auc_score(held_out.y_true == k, held_out.probabilities[:, k])
        return pd.Series(metrics, name="value").rename_axis("metric")

    @cached_property
    def models(self) -> pd.DataFrame:
        """Other classifiers on the same folds, with paired differences and their 95% limits."""
        X = self.data.features.to_numpy()
        return model_selection.compare_models(self.held_out, X, self.design.y)

    @property
    def not_fitted(self) -> list[str]:
        """The classifiers that are missing from `models`, because a covariance is singular."""
        return sorted(set(model_selection.MODEL_NAMES) - set(self.models.index))

    @cached_property
    def columns(self) -> pd.DataFrame:
        """Each variable's permutation importance, its simultaneous 95% limits and its direction."""
        return compute_importance(self.data, self.held_out)

    @property
    def importance(self) -> pd.Series:
        """The fall in the true class's probability when a variable is permuted, largest first."""
        return self.columns["importance"]

    def predict(self, rows: pd.DataFrame | None = None) -> pd.DataFrame:
        """Each row's IDs, predicted class, probabilities, and imputed or out-of-range values.

        The predicted class follows the assessed rule, which by default gives every class the same
        prior. Without `rows`, the table's own unlabelled rows are predicted.
        """
        return self._predictor.predict(rows)

    def predict_proba(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Each class's calibrated probability, if the classes stay as frequent as in the table."""
        probabilities = self.predict(rows)[self.classes.map("P({})".format)]
        return pd.DataFrame(probabilities.to_numpy(), rows.index, self.classes)

    @cached_property
    def _predictor(self) -> Predictor:
        return Predictor(self.data, self.held_out, self.classes)

    def _test_class_means(self, labelings: np.ndarray) -> WilksTest:
        """Apply Wilks' test to the means of the sampling units, centred within their strata."""
        units, strata = self.design.get_units()
        first_rows = np.unique(units, return_index=True)[1]
        means = pd.DataFrame(standardize(self.data.features.to_numpy())).groupby(units).mean()
        if strata.any():
            means -= means.groupby(strata[first_rows]).transform("mean")
        is_exchangeable = self.design.is_exchangeable
        return inference.run_wilks_test(means.to_numpy(), labelings[:, first_rows], is_exchangeable)
