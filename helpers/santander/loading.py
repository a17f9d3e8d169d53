"""Find, read and validate a local copy of Kaggle's Santander table."""

import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import IO, Literal

import pandas as pd

from helpers.datasets import LabelledTable
from helpers.santander.simulation import ROW_COUNT, simulate

REAL_ROW_COUNT = 76_020
FEATURE_COUNT = 370
# The most specific names come first, since many competitions have a train.csv.
FILE_NAMES = (
    "santander-customer-satisfaction.zip",
    "santander-customer-satisfaction/train.csv",  # Some browsers unpack a download.
    "santander.csv",
    "train.csv.zip",
    "train.csv",
)
_DOWNLOAD_HINT = (
    "Download the data of Kaggle's Santander Customer Satisfaction competition, and put the zip "
    "or its train.csv, unchanged, in the data folder."
)


def load(table: Literal["simulated", "real"], folder: str | Path = "../data") -> LabelledTable:
    """Return 20,000 rows and their TARGET (1 = unsatisfied), simulated or read from `folder`."""
    if table == "simulated":
        return simulate()[:2]
    if table == "real":
        return read_real(folder)
    raise ValueError(f'table must be "simulated" or "real", got {table!r}.')


def read_real(path: str | Path, rows: int = ROW_COUNT) -> LabelledTable:
    """Return the first `rows` rows of the real table. `path` is its file or its directory."""
    file_path = _find_file(Path(path).expanduser())
    try:
        with file_path.open("rb") as stream:
            table = _read_stream(stream, file_path.name, rows)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise ValueError(f"{file_path} is a damaged or incomplete zip. {_DOWNLOAD_HINT}") from error
    except (UnicodeDecodeError, pd.errors.ParserError, pd.errors.EmptyDataError) as error:
        raise ValueError(
            f"{file_path} is empty, damaged or not a CSV file. {_DOWNLOAD_HINT}"
        ) from error
    except ValueError as error:  # Its message continues a sentence that starts with the path.
        raise ValueError(f"{file_path} {error}. {_DOWNLOAD_HINT}") from None
    # Copying consolidates the 370 columns into one block, which is faster to process.
    return table.drop(columns="TARGET").astype(float).copy(), table["TARGET"].astype(int)


def _find_file(path: Path) -> Path:
    for candidate_path in (path, *(path / name for name in FILE_NAMES)):
        if candidate_path.is_file():
            return candidate_path
    if not path.is_dir():
        raise FileNotFoundError(f"{path.resolve()} does not exist. {_DOWNLOAD_HINT}")
    hint = " Its test.csv has no TARGET column." if any(path.glob("test.csv*")) else ""
    raise FileNotFoundError(
        f"{path.resolve()} holds none of {', '.join(FILE_NAMES)}.{hint} {_DOWNLOAD_HINT}"
    )


def _read_stream(stream: IO[bytes], file_name: str, row_limit: int) -> pd.DataFrame:
    if not file_name.lower().endswith(".zip"):
        return _read_csv(stream, row_limit)
    with zipfile.ZipFile(stream) as archive:
        for member_name in archive.namelist():
            if PurePosixPath(member_name).name in FILE_NAMES:
                with archive.open(member_name) as member_stream:
                    return _read_stream(member_stream, member_name, row_limit)
    raise ValueError("holds no train.csv, the only file of the competition with a TARGET")


def _read_csv(stream: IO[bytes], row_limit: int) -> pd.DataFrame:
    """Validate every row in chunks, and return the first `row_limit` rows."""
    leading_chunks, row_count = [], 0
    with pd.read_csv(stream, chunksize=5_000, low_memory=False) as chunks:
        for chunk in chunks:
            _validate_chunk(chunk)
            if row_count < row_limit:
                leading_chunks.append(chunk[: row_limit - row_count])
            row_count += len(chunk)
    if row_count != REAL_ROW_COUNT:
        cause = "is incomplete" if row_count < REAL_ROW_COUNT else "is not the competition's table"
        raise ValueError(f"{cause}: it has {row_count:,} rows, not {REAL_ROW_COUNT:,}")
    return pd.concat(leading_chunks)


def _validate_chunk(chunk: pd.DataFrame) -> None:
    if chunk.shape[1] == 1:
        raise ValueError("is not a comma-separated table")
    if "TARGET" not in chunk:
        raise ValueError("has no TARGET column, so it is test.csv or some other table")
    if chunk.shape[1] != FEATURE_COUNT + 1 or "ID" not in chunk:
        raise ValueError(
            f"has {chunk.shape[1]} columns, not ID, {FEATURE_COUNT - 1} more and TARGET"
        )
    if (is_incomplete := chunk.isna().any(axis=1)).any():
        raise ValueError(
            f"is incomplete: row {is_incomplete.argmax() + chunk.index[0] + 1} has missing values"
        )
    if len(chunk) and len(text_names := chunk.select_dtypes(exclude="number").columns):
        raise ValueError(f"has text among the numbers in column {text_names[0]}")
    if not chunk["TARGET"].isin([0, 1]).all():
        raise ValueError("has a TARGET other than 0 and 1")
    if not chunk["ID"].is_monotonic_increasing:
        raise ValueError("is no longer in order of ID, so its first rows are different ones")
