import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from helpers.santander import load, loading, read_real

TABLE = pd.DataFrame(
    np.random.default_rng(0).integers(2, size=(30, 371)),
    columns=["ID", *(f"var{i}" for i in range(369)), "TARGET"],
).assign(ID=range(30))


def encode_csv(table, **options):
    return table.to_csv(**{"index": False, "lineterminator": "\n", **options}).encode()


def create_zip(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


TRAIN_CSV, TEST_CSV = encode_csv(TABLE), encode_csv(TABLE.drop(columns="TARGET"))
TRAIN_ZIP = create_zip({"train.csv": TRAIN_CSV})
COMPETITION_ZIP_NAME = "santander-customer-satisfaction.zip"
VALID_FILES = {
    "plain": ("train.csv", TRAIN_CSV),
    "renamed": ("santander.csv", TRAIN_CSV),
    "Windows": ("train.csv", b"\xef\xbb\xbf" + TRAIN_CSV.replace(b"\n", b"\r\n")),
    "zipped": ("train.csv.zip", TRAIN_ZIP),
    "macOS": (
        "train.csv.zip",
        create_zip({"__MACOSX/._train.csv": b"\0", "a/train.csv": TRAIN_CSV}),
    ),
    "competition": (
        COMPETITION_ZIP_NAME,
        create_zip({"test.csv": TEST_CSV, "train.csv": TRAIN_CSV}),
    ),
    "nested": (COMPETITION_ZIP_NAME, create_zip({"train.csv.zip": TRAIN_ZIP})),
    "unpacked": ("santander-customer-satisfaction/train.csv", TRAIN_CSV),
}
INVALID_FILES = {
    "test.csv has no TARGET": ("test.csv", TEST_CSV),
    "holds none of": ("other.csv", TRAIN_CSV),
    "no TARGET column": ("train.csv", TEST_CSV),
    "holds no train.csv": (COMPETITION_ZIP_NAME, create_zip({"test.csv": TEST_CSV})),
    "incomplete zip": ("train.csv.zip", TRAIN_ZIP[:-50]),
    "damaged or incomplete zip": ("train.csv.zip", TRAIN_ZIP[:99] + bytes(99) + TRAIN_ZIP[198:]),
    "incomplete: it has 20 rows": ("train.csv", encode_csv(TABLE[:20])),
    "incomplete: it has 0 rows": ("train.csv", encode_csv(TABLE[:0])),
    "incomplete: row 30": ("train.csv", TRAIN_CSV[:-9]),
    "it has 60 rows": ("train.csv", encode_csv(TABLE.loc[TABLE.index.repeat(2)])),
    "empty": ("train.csv", b""),
    "not a CSV": ("train.csv", bytes(range(128, 256))),
    "comma-separated": ("train.csv", encode_csv(TABLE, sep=";")),
    "372 columns": ("train.csv", encode_csv(TABLE, index=True)),
    "text among the numbers in column var1": ("train.csv", encode_csv(TABLE.assign(var1="x"))),
    "other than 0 and 1": ("train.csv", encode_csv(TABLE.assign(TARGET=2))),
    "order of ID": ("train.csv", encode_csv(TABLE[::-1])),
}


@pytest.fixture
def write_file(tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "REAL_ROW_COUNT", len(TABLE))

    def write_file(name, content):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
        return tmp_path

    return write_file


@pytest.mark.parametrize("case", VALID_FILES)
def test_read_real_accepts_each_download_format(write_file, case):
    X, y = read_real(write_file(*VALID_FILES[case]), rows=12)
    pd.testing.assert_frame_equal(X, TABLE[:12].drop(columns="TARGET").astype(float))
    pd.testing.assert_series_equal(y, TABLE["TARGET"][:12])


@pytest.mark.parametrize("message", INVALID_FILES)
def test_invalid_file_error_names_cause_and_remedy(write_file, message):
    with pytest.raises((ValueError, FileNotFoundError), match=f"{message}.*Download"):
        load("real", write_file(*INVALID_FILES[message]))


def test_load_selects_table_by_argument(write_file, tmp_path, monkeypatch):
    write_file("data/train.csv", TRAIN_CSV)
    (tmp_path / "notebooks").mkdir()
    monkeypatch.chdir(tmp_path / "notebooks")
    assert len(load("real")[0]) == len(TABLE)
    assert len(load("simulated")[0]) == 20_000
    with pytest.raises(ValueError, match='"simulated" or "real"'):
        load("Real")
