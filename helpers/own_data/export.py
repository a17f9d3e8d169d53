"""Save results as files that are safe to open in a spreadsheet, and that overwrite nothing."""

import hashlib
import re
from itertools import count
from os import PathLike
from pathlib import Path

import pandas as pd

from helpers._files import create_file, escape_formula, write_unique_file
from helpers._progress import create_progress_bar
from helpers.own_data.assessment import Verdict
from helpers.own_data.components import Components
from helpers.own_data.discriminants import find_discriminants
from helpers.own_data.preparation import Prepared
from helpers.own_data.report import build_report
from helpers.own_data.text import to_text_columns

# In many locales, a spreadsheet also starts a new cell after a semicolon, tab or line break.
EMBEDDED_FORMULA_PATTERN = re.compile(r'([;\t\r\n][\s"]*)(?=[=+\-@])')

FilePath = str | PathLike[str]


def save_results(
    source: FilePath,
    components: Components,
    verdict: Verdict | None = None,
    predictions: pd.DataFrame | None = None,
    folder: FilePath = "results",
) -> Path:
    """Write the tables, the figures and report.html to a new directory, and return its path.

    It is named after `source`, with a number if that name holds a different result.
    """
    prepared = components.data
    if verdict is not None and verdict.data is not prepared:
        raise ValueError("The components and the verdict come from different runs. Run both again.")
    discriminants = None if verdict is None else find_discriminants(verdict)
    predictions = predictions if predictions is not None and len(predictions) else None
    report = build_report(Path(source).name, components, verdict, discriminants, predictions)
    scores = components.mostly_imputed.to_frame().join(components.scores)
    tables = report.tables | {
        "columns": prepared.columns.rename("role").rename_axis("column").to_frame(),
        "scores": _add_row_names(scores, prepared, prepared.labels),
    }
    if discriminants is not None:
        tables["lda-scores"] = _add_row_names(discriminants.scores, prepared, prepared.y)
    table_names = create_progress_bar(list(tables), "Saving")
    contents = {f"{name}.csv": _to_csv(tables[name]) for name in table_names}
    contents |= {f"{name}.svg": content for name, content in report.figures.items()}
    contents["report.html"] = report.to_html().encode()

    stem = Path(source).stem
    for suffix_number in count(1):
        directory = Path(folder, stem if suffix_number == 1 else f"{stem}-{suffix_number}")
        is_identical = all(_has_content(directory / name, contents[name]) for name in contents)
        if is_identical or not directory.exists():
            break
    for name, content in contents.items():
        create_file(directory / name, content)
    return directory


def save_projection(
    scores: pd.DataFrame, data: Prepared, source: FilePath, folder: FilePath = "results"
) -> Path:
    """Write each row's number, IDs, label and scores, and return the file's path.

    The name comes from the source's name and the contents, so the same result always has the
    same name and no file is ever overwritten.
    """
    if not scores.index.equals(data.X.index):
        raise ValueError("scores must have the rows of data.X: give it index=data.X.index.")
    content = _to_csv(_add_row_names(scores, data, data.y))
    digest = hashlib.sha256(content).hexdigest()[:8]
    path = Path(folder, f"{Path(source).stem}-projection-{digest}.csv")
    return path if _has_content(path, content) else write_unique_file(path, content)


def _add_row_names(scores: pd.DataFrame, prepared: Prepared, y: pd.Series | None) -> pd.DataFrame:
    row_names = pd.concat([to_text_columns(prepared.ids), y], axis="columns")
    return pd.concat([row_names.loc[scores.index], scores], axis="columns")


def _escape_cell(cell: object) -> object:
    cell = escape_formula(cell)
    return EMBEDDED_FORMULA_PATTERN.sub(r"\1'", cell) if isinstance(cell, str) else cell


def _to_csv(table: pd.DataFrame) -> bytes:
    table = table.reset_index(allow_duplicates=True).rename(columns=_escape_cell)
    for index, dtype in enumerate(table.dtypes):
        if dtype.kind == "O":
            table.isetitem(index, table.iloc[:, index].map(_escape_cell))
    # The byte-order mark tells Excel that the text is UTF-8.
    return table.to_csv(index=False, lineterminator="\n").encode("utf-8-sig")


def _has_content(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content
