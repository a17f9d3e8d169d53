"""Compare the units of new rows with those of a reference table."""

import re
from collections.abc import Hashable, Iterable

import pandas as pd

from helpers.tables.number_parsing import UNIT_PATTERN, normalize_text, split_unit

_NAME_UNIT_REGEX = re.compile(
    rf"(.+?)(?:[ _.,]+(?:in )?| ?[(\[])((?:{UNIT_PATTERN})(?:/\w+)*)[)\]]?"
)


def check_units(
    rows: pd.DataFrame, reference: pd.DataFrame, columns: Iterable[Hashable] | None = None
) -> None:
    """Raise ValueError if `rows` states a unit that differs from the unit in `reference`.

    A unit is stated in the cells, in a units row or in the column name. `columns` names the
    columns of `reference` to check, by default all.
    """
    names_by_stem = {_split_name(name)[0]: name for name in rows if name not in reference}
    for name in reference if columns is None else columns:
        new_name = name if name in rows else names_by_stem.get(_split_name(name)[0])
        if new_name is None:
            continue
        expected_units = _get_units(reference, name)
        new_units = _get_units(rows, new_name) - expected_units
        if new_units and (expected_units or reference[name].dtype.kind in "iuf"):
            unit_text = f"in {min(expected_units)!r}" if expected_units else "with no stated unit"
            raise ValueError(
                f"Column {new_name!r} of the new rows is in {min(new_units)!r}, but the training "
                f"table has {name!r} {unit_text}. Convert the values, and write the unit as the "
                "training table does."
            )


def _split_name(name: Hashable) -> tuple[str, str]:
    """Split "mass (g)" or "mass_g" into "mass" and "g"."""
    match = _NAME_UNIT_REGEX.fullmatch(str(name))
    return (match[1], match[2]) if match else (str(name), "")


def _get_units(table: pd.DataFrame, name: Hashable) -> set[str]:
    units = {table.attrs.get("units", {}).get(name, "")}
    if table.dtypes[name].kind == "O":
        units |= {split_unit(normalize_text(cell))[1] for cell in table[name].unique()}
    units = units - {""} or {_split_name(name)[1]} - {""}
    return {re.sub(r"(?<!mo)l\b", "L", re.sub(r"μ|\bu(?=[gmlL])", "µ", unit)) for unit in units}
