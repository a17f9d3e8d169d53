import os

import pandas as pd
import pytest

from helpers.santander import real_results
from helpers.santander.__main__ import main

# Accuracy and ROC AUC, measured with scikit-learn's own PCA and LDA and pandas for the cleaning.
REFERENCE = {
    "always satisfied": (0.95925, 0.5),
    "raw columns": (0.9585, 0.746),
    "cleaned columns": (0.9585, 0.749),
    "LDA axis": (0.93025, 0.608),
    "1 PC": (0.9245, 0.555),
    "2 PCs": (0.956, 0.622),
    "3 PCs": (0.9575, 0.675),
    "4 PCs": (0.9583, 0.691),
    "LDA as classifier": (0.95675, 0.76),
}


def assert_matches_reference(results):
    assert results.columns.to_dict("list") == {
        "all earlier": [370, 245, 227, 79],
        "kept only": [370, 245, 227, 84],
        "without ID": [369, 244, 226, 78],
    }
    for name, (accuracy, auc) in REFERENCE.items():
        assert results.scores.loc[name, "accuracy"] == pytest.approx(accuracy, abs=0.002)
        assert results.scores.loc[name, "AUC"] == pytest.approx(auc, abs=0.01)
    totals = results.totals["value"]
    assert totals["columns 99% one value"] == 223
    assert totals["of those, kept by the variance filter"] == 98
    assert totals["whole table: repeated rows, ID aside"] == 4807


def test_saved_results_match_reference():
    assert_matches_reference(real_results())


@pytest.mark.skipif(
    not os.environ.get("SANTANDER_FILE"), reason="SANTANDER_FILE does not name the real table"
)
def test_main_reproduces_saved_results(tmp_path):
    output_path = tmp_path / "results.json"
    main([os.environ["SANTANDER_FILE"], "--output", str(output_path)])
    recomputed_results = real_results(output_path)
    assert_matches_reference(recomputed_results)
    for tables in zip(recomputed_results, real_results()):
        tables_without_timings = (
            table.drop(columns="time ratio", errors="ignore") for table in tables
        )
        pd.testing.assert_frame_equal(*tables_without_timings, atol=0.002, rtol=0)


@pytest.mark.parametrize(("name", "message"), [("a.json", "does not exist"), ("a.csv", ".json")])
def test_main_rejects_invalid_path_without_writing(tmp_path, capsys, name, message):
    with pytest.raises(SystemExit, match="2"):
        main([str(tmp_path / "train.csv"), "--output", str(tmp_path / name)])
    assert message in capsys.readouterr().err
    assert not any(tmp_path.iterdir())
