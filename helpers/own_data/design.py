"""The study design: which rows are dependent, and so how to split and permute them.

The user states it. Where they have not, standard checks may raise a question, never an answer.
"""

import re
import warnings
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.stats import norm

from helpers._splitting import DEFAULT_FOLD_COUNT, Folds, make_blocked_folds, make_folds
from helpers._typing import Array
from helpers.lda import LDA
from helpers.own_data import inference
from helpers.own_data.column_roles import is_integral
from helpers.own_data.encoding import standardize
from helpers.own_data.leakage import SCREENING_ALPHA, is_nested
from helpers.own_data.questions import Answer, Question
from helpers.own_data.text import format_items, to_text, to_text_columns
from helpers.pca import PCA
from helpers.permutation import permute_labels

GAP_FRACTION = 0.04  # of the rows, withheld on each side of a test block
MIN_CROSSED_GROUP_COUNT = 10  # Fewer allow too few permutations of whole cells.
MAX_ENUMERATED_UNIT_COUNT = 45  # More, with two per class, have over 1,000 permutations.
MAX_FOLD_GROUP_COUNT = 500  # scikit-learn assigns groups to folds one at a time.
UNIT_NAME_PATTERN = re.compile(
    r"(subj|subject|patient|participant|person|individual|animal|mouse|rat|donor|speaker)"
    r"[ _.]?(no|nr|number|code|name)?\.?",
    re.IGNORECASE,
)
IID_SETTINGS = {"groups": False, "time": False}


@dataclass(frozen=True)
class Design:
    """Each array has one entry per row of `Prepared.X`."""

    y: np.ndarray  # class indices
    ranks: np.ndarray  # positions in an order that does not depend on the file's
    description: str
    groups: np.ndarray | None = None
    order: np.ndarray | None = None  # row indices, earliest first
    question: Question | None = None

    @property
    def is_independent(self) -> bool:
        return self.groups is None and self.order is None

    @property
    def is_exchangeable(self) -> bool:
        """Whether any two sampling units may exchange labels: no series, and no crossed group."""
        return self.order is None and not self.get_units()[1].any()

    @property
    def is_confounded(self) -> bool:
        """Whether the classes recur too seldom in a series to be told from a drift."""
        if self.order is None:
            return False
        return inference.count_runs(self.y[self.order]) < 2 * (int(self.y.max()) + 1)

    @property
    def clusters(self) -> np.ndarray:
        """Codes of the sets of rows that count as independent: rows, groups or blocks."""
        if self.order is not None:
            return np.argsort(self.order) * DEFAULT_FOLD_COUNT // len(self.y)
        return self.ranks if self.groups is None else self.groups

    def get_units(self) -> tuple[np.ndarray, np.ndarray]:
        """Return each row's unit of permutation, and the stratum within which that unit moves.

        Groups of one class are units in stratum 0. Any other group is its own stratum, whose units
        are its classes if such groups are many and the classes balanced, or else its rows.
        """
        if self.groups is None:
            return self.ranks, np.zeros(len(self.y), int)
        is_crossed = pd.Series(self.y).groupby(self.groups).transform("nunique").to_numpy() > 1
        units, class_sizes = self.groups * (int(self.y.max()) + 1) + self.y, np.bincount(self.y)
        crossed_count = len(np.unique(self.groups[is_crossed]))
        if crossed_count < MIN_CROSSED_GROUP_COUNT or class_sizes.max() > 2 * class_sizes.min():
            units = np.where(is_crossed, -1 - self.ranks, units)
        return np.unique(units, return_inverse=True)[1], is_crossed * (self.groups + 1)

    @property
    def permutation_scheme(self) -> str:
        if self._has_label_runs():
            return "circular shifts of the labels in time"
        if self.groups is None:
            return "permutations of the labels"
        scope_text = "between whole groups" if self.is_exchangeable else "within groups"
        return f"permutations of the labels {scope_text}"

    def make_labelings(self, permutation_count: int) -> np.ndarray:
        """Return `y` and then at most `permutation_count` permutations under the null, as rows.

        Where no more than that exist, each is returned once, so that the test is exact.
        """
        rng, y = np.random.default_rng(0), self.y.astype(np.uint8)
        if self.order is not None and self._has_label_runs():
            y_ordered, positions = y[self.order], np.argsort(self.order)
            shifts = rng.permutation(np.arange(1, len(y)))[:permutation_count]
            return np.array([y, *(np.roll(y_ordered, shift)[positions] for shift in shifts)])
        units, strata = self.get_units()
        first_rows = np.unique(units, return_index=True)[1]
        y_units, blocks = y[first_rows], strata[first_rows] if strata.any() else None
        if len(y_units) <= MAX_ENUMERATED_UNIT_COUNT:
            # With 30 draws for each, the chance of missing one that exists is below 1e-10.
            draws = permute_labels(y_units, None, blocks, 30 * (permutation_count + 1), rng)
            draws = pd.DataFrame(np.vstack([y_units, draws])).drop_duplicates().to_numpy()
            return draws[: permutation_count + 1, units]
        batch_sizes = map(len, np.array_split(range(permutation_count), 10))
        batches = [permute_labels(y_units, None, blocks, size, rng) for size in batch_sizes]
        return np.vstack([y, np.vstack(batches)[:, units]])

    def make_folds(self, fold_count: int = DEFAULT_FOLD_COUNT, repeat_count: int = 1) -> Folds:
        """Return stratified, grouped or blocked folds. Blocked folds are never repeated."""
        if self.order is not None:
            blocks = np.argsort(self.order) * fold_count // len(self.y)
            # Where one block would hold most of a class, each class is split separately.
            is_concentrated = pd.crosstab(self.y, blocks, normalize="index").max(axis=None) > 0.5
            strata = self.y if is_concentrated else None
            gap_size = int(GAP_FRACTION * len(self.y))
            return make_blocked_folds(self.order, fold_count, gap_size, strata)
        row_order = np.argsort(self.ranks)
        groups = None if self.groups is None else self.groups[row_order] % MAX_FOLD_GROUP_COUNT
        folds = make_folds(row_order, self.y[row_order], fold_count, groups, n_repeats=repeat_count)
        return [(row_order[train], row_order[test]) for train, test in folds]

    def get_fold_groups(self) -> np.ndarray | None:
        """Return `groups` for `helpers.compare`: the groups, or each row's block of a series."""
        if self.order is None:
            return None if self.groups is None else self.groups % MAX_FOLD_GROUP_COUNT
        block_codes = np.zeros(len(self.y), int)
        for index, (_, test) in enumerate(self.make_folds()):
            block_codes[test] = index
        return block_codes

    def _has_label_runs(self) -> bool:
        if self.order is None:
            return False
        return inference.run_runs_test(self.y[self.order]) < inference.SIGNIFICANCE_LEVEL


def combine_groups(group_table: pd.DataFrame) -> pd.Series:
    """Return one code per combination of values, or NaN where a value is missing."""
    keys = [column.str.casefold() for _, column in to_text_columns(group_table).items()]
    return group_table.groupby(keys).ngroup().rename(format_items(group_table.columns))


def find_group_column(
    candidates: pd.DataFrame, id_names: list[str], X: pd.DataFrame, y: pd.Series
) -> tuple[list[str], Question | None]:
    """Return at most one column that may name sampling units, and the question that settles it.

    It is nested in the label, or it is an identifier within whose values residuals correlate.
    """
    level_counts = candidates.nunique()
    level_counts = level_counts[level_counts.between(4, len(y) - 3)].sort_values(kind="stable")
    for name in level_counts.index:
        column = candidates[name]
        is_identifier = name in id_names or UNIT_NAME_PATTERN.fullmatch(name)
        if is_nested(column, y, len(level_counts)) and (is_identifier or _is_nominal(column, y)):
            evidence = "Rows that share a value have the same class."
        elif is_identifier and _has_intraclass_correlation(column, X, y):
            evidence = "Rows that share a value are more alike than other rows."
        else:
            continue
        if (column.groupby(y).nunique() > 1).sum() >= 2:
            text = f"Do rows with the same {name!r} come from one subject or unit? {evidence}"
            answers = [
                Answer("If they do", {"groups": name}),
                Answer("If every row is a separate, independent unit", IID_SETTINGS),
            ]
            return [name], Question(text, answers, "those rows are kept together")
    return [], None


def _is_nominal(column: pd.Series, y: pd.Series) -> bool:
    """Return False for a measurement whose ties share a class because it separates the classes."""
    if column.dtype.kind not in "iuf":
        return True
    level_counts, level_classes = column.value_counts(), y.groupby(column).first().to_numpy()
    is_interleaved = inference.count_runs(level_classes) > len(level_classes) / 4 + y.nunique()
    is_replicated = is_integral(column) and level_counts.min() > 1
    return bool(level_counts.median() >= 2 and (is_interleaved or is_replicated))


def _has_intraclass_correlation(column: pd.Series, X: pd.DataFrame, y: pd.Series) -> bool:
    """Test the first principal component of the within-class residuals by one-way ANOVA."""
    X = X.drop(columns=[column.name], errors="ignore")
    residuals = standardize((X - X.groupby(y).transform("mean")).to_numpy())
    if not residuals.any():
        return False
    scores = pd.DataFrame(PCA(n_components=1).fit_transform(residuals))[column.notna().to_numpy()]
    anova = inference.run_anova(scores, column.dropna().to_numpy())
    return bool(anova["p_value"].item() < SCREENING_ALPHA)


def find_repeated_rows(X: pd.DataFrame) -> pd.Series | None:
    """Return a code per distinct row if many rows repeat measurements that are continuous."""
    hashes = pd.util.hash_pandas_object(X, index=False) if X.shape[1] > 1 else pd.Series([0])
    if (repeat_rate := hashes.duplicated().mean()) < 0.05 or is_integral(X):
        return None
    X_shuffled = pd.DataFrame(np.random.default_rng(0).permuted(X.to_numpy(), axis=0))
    # Rounding alone repeats some rows; independent columns show how many.
    is_excessive = repeat_rate > 10 * X_shuffled.duplicated().mean()
    return hashes.rename("rows with identical measurements") if is_excessive else None


def create_design(
    features: pd.DataFrame,
    y: pd.Series,
    groups: pd.Series | None,
    sort_keys: pd.DataFrame,
    time: str | bool | None,
) -> Design:
    """Return the design. `sort_keys` holds the stated time, or the columns that may be one."""
    codes = pd.factorize(y, sort=True)[0]
    ranks = np.argsort(np.lexsort([*features.iloc[:, :20].to_numpy().T, codes]))
    design = Design(codes, ranks, "The rows were treated as independent observations.")
    if groups is not None:
        description = f"The sampling units were the {groups.nunique():,} groups of {groups.name}."
        return replace(design, description=description, groups=pd.factorize(groups, sort=True)[0])
    if time is False:
        return design
    residuals = None
    for name, column in sort_keys.items():
        order = _sort_by_time(column)
        source_name = "the file" if name == "row" else repr(name)
        description = f"The rows were treated as a series, in the order of {source_name}."
        if time is not None:
            return replace(design, description=description, order=order)
        if inference.run_runs_test(codes[order]) >= SCREENING_ALPHA:
            continue
        residuals = _compute_residuals(features, codes) if residuals is None else residuals
        correlation = residuals[order[1:]] @ residuals[order[:-1]] / (residuals @ residuals or 1)
        if norm.sf(correlation * np.sqrt(len(y))) < SCREENING_ALPHA:
            question = Question(
                f"Is each row an independent observation? In the order of {source_name}, the "
                "classes come in runs and adjacent rows are alike (autocorrelation "
                f"{correlation:.2f}). If several rows come from one subject, name the subjects' "
                "column in GROUPS.",
                [
                    Answer("If they are separate units that were only sorted", IID_SETTINGS),
                    Answer("If they follow one another in time or space", {"time": name}),
                ],
                "neighbouring rows are kept together",
            )
            return replace(design, description=description, order=order, question=question)
    return design


def _compute_residuals(features: pd.DataFrame, y: np.ndarray) -> Array:
    """Return the scores on the first discriminant, minus their class means."""
    Z = standardize(features.to_numpy())
    try:
        scores = LDA(n_components=1, shrinkage="auto").fit_transform(Z, y)[:, 0]
    except ValueError:  # A column is constant within every class.
        scores = Z.mean(axis=1)
    return scores - (np.bincount(y, scores) / np.bincount(y))[y]


def _sort_by_time(column: pd.Series) -> np.ndarray:
    """Return the row indices in time order. Text that is no date sorts as text."""
    if column.dtype.kind == "O":
        with warnings.catch_warnings(action="ignore"):  # pandas reports the format that it infers.
            month_first_dates, day_first_dates = (
                pd.to_datetime(column, errors="coerce", dayfirst=is_day_first, utc=True)
                for is_day_first in (False, True)
            )
        dates = max(month_first_dates, day_first_dates, key=pd.Series.count)
        column = dates if dates.count() else to_text(column)
    return column.reset_index(drop=True).sort_values(kind="stable").index.to_numpy()
