"""Predict new rows with the assessed classifier, refitted on every labelled row."""

import numpy as np
import pandas as pd
from scipy import optimize, special, stats

from helpers._typing import Array
from helpers.own_data import encoding, text
from helpers.own_data.model_selection import FittedPipeline, HeldOutPredictions
from helpers.own_data.preparation import Prepared
from helpers.own_data.text import fold_spelling
from helpers.tables import check_units

MIN_PROBABILITY = 1e-6  # A forest's 0 and QDA's 1e-200 both mean only "very unlikely".
OUT_OF_RANGE_ALPHA = 0.001  # the probability that an ordinary row is flagged as out of range


class Predictor:
    def __init__(self, prepared: Prepared, held_out: HeldOutPredictions, classes: pd.Index) -> None:
        self._prepared, self._classes = prepared, classes
        X, y = prepared.features.to_numpy(), prepared.require_label()[1].y
        self._pipeline = FittedPipeline(held_out.model, X, y)
        self._calibration = _fit_calibration(held_out.probabilities, held_out.y_true, len(classes))

    def predict(self, rows: pd.DataFrame | None) -> pd.DataFrame:
        prepared, classes = self._prepared, self._classes
        if rows is None:
            assert prepared.labels is not None
            X = prepared.measurements[prepared.labels[prepared.measurements.index].isna()]
            categories, ids = prepared.all_categories.loc[X.index], prepared.ids.loc[X.index]
        else:
            rows = text.number_rows(rows)
            X, categories = _parse_new_rows(rows, prepared)
            id_names = set(map(fold_spelling, prepared.ids.columns))
            ids = rows[[name for name in rows if fold_spelling(name) in id_names]]
        features = encoding.encode_features(X, categories, prepared.levels)
        posteriors = self._pipeline.predict_proba(features.to_numpy())
        logits = self._calibration[0] * np.log(posteriors + MIN_PROBABILITY) + self._calibration[1:]
        variable_codes = encoding.get_variable_codes(X, prepared.levels)
        is_missing = features.iloc[:, np.unique(variable_codes, return_index=True)[1]].isna()
        columns = [
            text.to_text_columns(ids),
            pd.Series(classes[posteriors.argmax(axis=1)], X.index, name="predicted class"),
            pd.DataFrame(special.softmax(logits, axis=1), X.index, classes.map("P({})".format)),
            is_missing.sum(axis="columns").astype(int).rename("values imputed"),
            _flag_out_of_range(X, prepared.X),
        ]
        predictions = pd.concat(columns, axis="columns")
        notes = [] if rows is None else list(rows.attrs.get("notes", []))
        if flagged_count := (predictions["out of range"] != "").sum():
            count_text = text.format_count(flagged_count, "row")
            notes.append(f"Outside the training range, so unreliable: {count_text}.")
        predictions.attrs = {"notes": notes}
        return predictions


def _parse_new_rows(rows: pd.DataFrame, prepared: Prepared) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the measurements and categories of new rows, converted like the training rows."""
    # `check_units` matches names exactly, so the reference takes the new rows' spelling.
    names_by_key = {fold_spelling(name): name for name in rows}
    new_names = {name: names_by_key.get(fold_spelling(name), name) for name in prepared.X}
    reference = prepared.table.rename(columns=str).rename(columns=new_names)
    units = prepared.table.attrs.get("units", {})
    reference.attrs["units"] = {new_names.get(name, name): units[name] for name in units}
    check_units(rows, reference, new_names.values())
    context = "in the new rows, and the model needs it"
    advice = " Add it, even if its cells stay empty, or name it in IGNORE."
    measurements, categories = {}, {}
    for name in prepared.X:
        column = rows[text.find_column(rows, name, context, advice)]
        measurements[name], _, text_cells = encoding.parse_measurement(column)
        if len(text_cells):
            cell_list = text.format_cells(text_cells)
            raise ValueError(f"In the new rows, {name!r} must hold numbers; got {cell_list}.")
    for name, levels in prepared.levels.items():
        column = text.to_text(rows[text.find_column(rows, name, context, advice)])
        levels_by_key = {fold_spelling(level): level for level in levels}
        matched_levels = column.map(fold_spelling).map(levels_by_key)
        categories[name] = column.where(column.isin(levels), matched_levels)
    X = encoding.mask_values(pd.DataFrame(measurements, rows.index), prepared.missing)
    X = encoding.apply_log_transform(X, prepared.log_offsets)
    return X, pd.DataFrame(categories, rows.index)


def _flag_out_of_range(X: pd.DataFrame, X_train: pd.DataFrame) -> pd.Series:
    """Name the values outside the training range and a simultaneous prediction interval."""
    n = len(X_train)
    z_limit = stats.t.isf(OUT_OF_RANGE_ALPHA / 2 / max(X.shape[1], 1), n - 1) * np.sqrt(1 + 1 / n)
    is_extreme = (X - X_train.mean()).abs().gt(z_limit * X_train.std())
    is_outside = is_extreme & (X.lt(X_train.min()) | X.gt(X_train.max()))
    flags = [", ".join(X.columns[mask][:5]) for mask in is_outside.to_numpy(bool)]
    return pd.Series(flags, X.index, "str", "out of range")


def _fit_calibration(probabilities: Array, y: np.ndarray, class_count: int) -> Array:
    """Return the inverse temperature and class offsets of bias-corrected temperature scaling."""
    log_probabilities = np.log(probabilities + MIN_PROBABILITY)
    priors = (np.bincount(y, minlength=class_count) + 1) / (len(y) + class_count)
    # Smoothing the targets by one observation keeps a faultless model from claiming certainty.
    targets = (len(y) * np.eye(class_count)[y] + priors) / (len(y) + 1)

    def compute_loss(parameters: Array) -> tuple[float, Array]:
        log_p = special.log_softmax(parameters[0] * log_probabilities + parameters[1:], axis=1)
        errors = np.exp(log_p) - targets
        gradient = np.r_[np.sum(errors * log_probabilities), errors.sum(axis=0)]
        return -np.sum(targets * log_p) / len(y), gradient / len(y)

    bounds = [(0, None)] + [(None, None)] * class_count
    return optimize.minimize(compute_loss, np.r_[1, np.log(priors)], jac=True, bounds=bounds).x
