"""Time the course: `python -m benchmarks [PART ...]`. Close other programs first."""

import argparse
import os
import platform
from pathlib import Path

import numpy as np
import pandas as pd
import sklearn

from benchmarks import cleaning, estimators, lessons, marking, permutation
from benchmarks.tables import SHAPES

BENCHMARK_NAMES = ["lessons", "marking", "estimators", "permutation", "cleaning"]


def format_markdown(table: pd.DataFrame) -> str:
    """Return the table as docs/performance.md shows it, ready to paste."""
    rows = [["", *table.columns], [":--", *["--:"] * table.shape[1]], *table.round(1).itertuples()]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "parts", nargs="*", help=f"any of {', '.join(BENCHMARK_NAMES)} (default: all)"
    )
    parser.add_argument(
        "--shape",
        nargs=2,
        type=int,
        metavar=("ROWS", "COLUMNS"),
        help="time the estimators on this shape instead of the usual five",
    )
    parser.add_argument("--santander", type=Path, help="the real table, instead of the simulated")
    options = parser.parse_args()
    if unknown_names := set(options.parts) - set(BENCHMARK_NAMES):
        parser.error(
            f"parts must be among {', '.join(BENCHMARK_NAMES)}; got {unknown_names.pop()!r}."
        )

    shapes = {"chosen": tuple(options.shape)} if options.shape else SHAPES
    runners = {
        "estimators": lambda: estimators.run_benchmark(shapes),
        "cleaning": lambda: cleaning.run_benchmark(options.santander),
        "permutation": permutation.run_benchmark,
        "lessons": lessons.run_benchmark,
        "marking": marking.run_benchmark,
    }
    print(
        f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, "
        f"NumPy {np.__version__}, scikit-learn {sklearn.__version__}, pandas {pd.__version__}"
    )
    for benchmark_name in sorted(options.parts or BENCHMARK_NAMES, key=BENCHMARK_NAMES.index):
        for title, table in runners[benchmark_name]():
            print(f"\n{title}\n\n{format_markdown(table)}", flush=True)


if __name__ == "__main__":
    main()
