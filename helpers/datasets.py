"""The real tables that the lessons use. data/README.md gives each one's origin and licence."""

from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.utils import Bunch

LabelledTable = tuple[pd.DataFrame, pd.Series]

# A wheel carries the data inside the package; a checkout keeps it beside the package.
DATA_DIRECTORY = Path(__file__).with_name("data")
if not DATA_DIRECTORY.is_dir():
    DATA_DIRECTORY = Path(__file__).parent.with_name("data")


def _unpack_bunch(bunch: Bunch, label_name: str) -> LabelledTable:
    return bunch.data, pd.Series(np.asarray(bunch.target_names)[bunch.target], name=label_name)


def iris() -> LabelledTable:
    """150 flowers: four measurements in centimetres, and the species."""
    X, species = _unpack_bunch(datasets.load_iris(as_frame=True), "species")
    return X.rename(columns=lambda name: name.removesuffix(" (cm)")), species


def wine() -> LabelledTable:
    """178 wines: 13 chemical measurements in assorted units, and the grape cultivar."""
    X, codes = datasets.load_wine(return_X_y=True, as_frame=True)
    X = X.rename(columns={"od280/od315_of_diluted_wines": "od280/od315"})
    return X, ("cultivar " + (codes + 1).astype(str)).rename("cultivar")


def digits() -> LabelledTable:
    """1,797 handwritten digits: 8 × 8 pixels from 0 (blank) to 16 (full ink), and the digit."""
    return _unpack_bunch(datasets.load_digits(as_frame=True), "digit")


def breast_cancer() -> LabelledTable:
    """569 breast masses: 30 measurements of cell nuclei, and the diagnosis."""
    return _unpack_bunch(datasets.load_breast_cancer(as_frame=True), "diagnosis")


def penguins() -> pd.DataFrame:
    """344 Palmer penguins: species, island, sex and four measurements, a few of them missing."""
    column_names = {
        "Species": "species",
        "Island": "island",
        "Sex": "sex",
        "Culmen Length (mm)": "bill length",
        "Culmen Depth (mm)": "bill depth",
        "Flipper Length (mm)": "flipper length",
        "Body Mass (g)": "body mass",
    }
    table = pd.read_csv(DATA_DIRECTORY / "penguins-raw.csv")
    table = table[list(column_names)].rename(columns=column_names)
    return table.assign(species=table["species"].str.split().str[0], sex=table["sex"].str.lower())


def _load_split(file_name: str, part: str) -> pd.DataFrame:
    if part not in ("train", "test"):
        raise ValueError(f'part must be "train" or "test", not {part!r}.')
    table = pd.read_csv(DATA_DIRECTORY / file_name)
    return table[table["part"] == part].drop(columns="part").reset_index(drop=True).copy()


def vowels(part: Literal["train", "test"]) -> tuple[pd.DataFrame, pd.Series, pd.Series]:
    """Deterding's 11 vowels: 10 sound measurements, the word that was spoken, and the speaker.

    Eight speakers give the 528 training rows, and seven others the 462 test rows.
    """
    table = _load_split("vowels.csv", part)
    return table.drop(columns=["word", "speaker"]), table["word"], table["speaker"]


def khan(part: Literal["train", "test"]) -> LabelledTable:
    """Khan's tumours, 63 for training and 20 for testing: 2,308 genes, and the tumour type."""
    table = _load_split("khan.csv.gz", part)
    return table.drop(columns="tumour"), table["tumour"]


def big_five() -> pd.DataFrame:
    """2,800 people rate 25 statements about themselves from 1 (very inaccurate) to 6.

    A column's letter is the trait that it was written to measure: Agreeableness,
    Conscientiousness, Extraversion, Neuroticism or Openness. A few answers are missing.
    """
    return pd.read_csv(DATA_DIRECTORY / "big-five.csv")


def _load_labelled_table(file_name: str, label_name: str) -> LabelledTable:
    table = pd.read_csv(DATA_DIRECTORY / file_name)
    return table.drop(columns=label_name), table[label_name]


def thyroid() -> LabelledTable:
    """3,163 patient records: history and blood tests, many missing, and a rare diagnosis."""
    return _load_labelled_table("thyroid.csv", "diagnosis")


def glass() -> LabelledTable:
    """214 glass fragments: refractive index and eight oxides (% by weight), and one of six uses."""
    return _load_labelled_table("glass.csv", "use")


def vehicles() -> LabelledTable:
    """846 silhouettes of four model vehicles: 18 measurements of shape, and the vehicle."""
    return _load_labelled_table("vehicles.csv", "vehicle")


def skulls() -> LabelledTable:
    """150 Egyptian skulls: four measurements in millimetres, and one of five epochs."""
    return _load_labelled_table("skulls.csv", "epoch")


def tecator() -> tuple[pd.DataFrame, pd.DataFrame]:
    """215 meat samples: absorbance at 100 wavelengths, and % of water, fat and protein.

    As published, 22 rows repeat another row exactly.
    """
    table, response_names = pd.read_csv(DATA_DIRECTORY / "tecator.csv"), ["water", "fat", "protein"]
    return table.drop(columns=response_names), table[response_names]
